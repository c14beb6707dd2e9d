// Package regex is Java's dialect of regular expressions. A search runs in linear time, on Go's engine, wherever that
// gives Java's answer. Otherwise it backtracks, and throws java.lang.Error after [TimeLimit].
package regex

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// Flags are those of java.util.regex.Pattern, with the same values.
type Flags int32

// The flags.
const (
	UnixLines Flags = 1 << iota
	CaseInsensitive
	Comments
	Multiline
	Literal
	DotAll
	UnicodeCase
	CanonicalEquivalence
	UnicodeClasses
)

// TimeLimit bounds one backtracking search.
const TimeLimit = 5 * time.Second

// The classes of this package.
var (
	PatternClass  = lang.DeclareImmutable("java.util.regex.Pattern")
	PatternSyntax = lang.Declare("java.util.regex.PatternSyntaxException", "IllegalArgumentException")
)

// Pattern is a compiled expression. It is safe from several threads.
type Pattern struct {
	Source string
	Flags  Flags

	traits
	whole        piece
	names        []string
	asciiMembers [utf8.RuneSelf]bool // of whole.set
	linear       [anchorings]func() *regexp.Regexp
	backtracking [anchorings]func() (*regexp2.Regexp, error)
}

// anchoring says where a match must lie.
type anchoring uint8

const (
	anywhere anchoring = iota
	atStart
	entirely
	afterFirst // anywhere after the first character, which only gives ^ and \b their context
	anchorings
)

type cacheKey struct {
	source string
	flags  Flags
}

const cacheSize = 512

var cache struct {
	sync.RWMutex
	patterns map[cacheKey]*Pattern
}

// Compile is Pattern.compile. It keeps recent patterns, and does not keep source.
func Compile(source string, flags Flags) (*Pattern, *lang.Throwable) {
	cache.RLock()
	p := cache.patterns[cacheKey{source, flags}]
	cache.RUnlock()
	if p != nil {
		return p, nil
	}
	p, thrown := translate(strings.Clone(source), flags)
	if thrown != nil {
		return nil, thrown
	}
	cache.Lock()
	defer cache.Unlock()
	if cache.patterns == nil || len(cache.patterns) >= cacheSize {
		cache.patterns = map[cacheKey]*Pattern{}
	}
	cache.patterns[cacheKey{p.Source, flags}] = p
	return p, nil
}

// MustCompile is Compile for running Java: it throws the exception.
func MustCompile(source string, flags Flags) *Pattern {
	p, thrown := Compile(source, flags)
	if thrown != nil {
		panic(thrown)
	}
	return p
}

// Site remembers the last pattern of one call site, on one thread. Its zero value is ready.
type Site struct{ last *Pattern }

// Pattern is MustCompile without flags.
func (s *Site) Pattern(source string) *Pattern {
	if s.last == nil || s.last.Source != source {
		s.last = MustCompile(source, 0)
	}
	return s.last
}

func translate(source string, flags Flags) (p *Pattern, thrown *lang.Throwable) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case syntaxError:
			thrown = failure.in(source)
		default:
			panic(failure)
		}
	}()
	text := source
	if flags&Literal != 0 {
		text = Quote(source)
	}
	reader := parser{text: expandQuotes([]rune(text)), flags: flags}
	if flags&UnicodeClasses != 0 {
		reader.flags |= UnicodeCase
	}
	if flags&CanonicalEquivalence != 0 {
		reader.fail(-1, "CANON_EQ is not supported")
	}
	whole := reader.alternatives()
	if reader.peek() != end {
		reader.fail(reader.at-1, "Unmatched closing ')'")
	}
	p = &Pattern{Source: source, Flags: flags, traits: reader.traits, whole: whole, names: reader.names}
	p.prepareEngines()
	if p.backtracks {
		if _, err := p.backtracking[anywhere](); err != nil {
			reader.fail(-1, "This pattern is not supported")
		}
	}
	return p, nil
}

func (e syntaxError) in(source string) *lang.Throwable {
	if e.index < 0 {
		return lang.NewThrowable(PatternSyntax, "%s\n%s", e.description, source)
	}
	message := fmt.Sprintf("%s near index %d\n%s", e.description, e.index, source)
	if e.index < lang.Length(source) {
		message += "\n" + strings.Repeat(" ", e.index) + "^"
	}
	return lang.NewThrowable(PatternSyntax, "%s", message)
}

func (p *Pattern) prepareEngines() {
	for c := range p.asciiMembers {
		p.asciiMembers[c] = p.whole.set.contains(rune(c))
	}
	for where, around := range [anchorings][2]string{{}, {`\A(?:`, `)`}, {`\A(?:`, `)\z`}, {`\A(?s:..*?)(`, `)`}} {
		text := p.whole.within(around[0], around[1])
		p.linear[where] = sync.OnceValue(func() *regexp.Regexp {
			engine, _ := regexp.Compile(text.linear) // nil for counts above Go's limit of 1,000
			return engine
		})
		p.backtracking[where] = sync.OnceValues(func() (*regexp2.Regexp, error) {
			engine, err := regexp2.Compile(text.backtracking)
			if err == nil {
				engine.MatchTimeout = TimeLimit
			}
			return engine, err
		})
	}
}

// JavaClass implements [lang.Instance].
func (p *Pattern) JavaClass() *lang.Class { return PatternClass }

func (p *Pattern) String() string { return p.Source }

// GroupCount is the number of capturing groups.
func (p *Pattern) GroupCount() int { return len(p.names) }

// GroupNumber returns the number of a named group, throwing IllegalArgumentException if there is none.
func (p *Pattern) GroupNumber(name string) int {
	i := slices.Index(p.names, name)
	if i < 0 || name == "" {
		lang.Throw(lang.IllegalArgument, "No group with name <%s>", name)
	}
	return i + 1
}

// Quote is Pattern.quote.
func Quote(text string) string { return `\Q` + strings.ReplaceAll(text, `\E`, `\E\\E\Q`) + `\E` }

// Matches reports whether all of text matches.
func (p *Pattern) Matches(text string) bool {
	m := p.Matcher(text)
	if p.whole.set == nil && p.whole.literal == "" && m.linearAgrees() && p.linear[entirely]() != nil {
		return p.linear[entirely]().MatchString(text)
	}
	return m.Matches()
}

// Find reports whether any part of text matches.
func (p *Pattern) Find(text string) bool {
	m := p.Matcher(text)
	return m.Find()
}

// Split is String.split. The parts are views into text.
func (p *Pattern) Split(text string, limit int) []string {
	return p.SplitInto(make([]string, 0, 4), text, limit)
}

// SplitInto is Split that reuses the memory of buffer.
func (p *Pattern) SplitInto(buffer []string, text string, limit int) []string {
	parts, from := buffer[:0], 0
	for m := p.Matcher(text); (limit <= 0 || len(parts) < limit-1) && m.Find(); {
		if m.stop > 0 {
			parts, from = append(parts, text[from:m.start]), m.stop
		}
	}
	parts = append(parts, text[from:])
	for limit == 0 && from > 0 && len(parts) > 0 && parts[len(parts)-1] == "" {
		parts = parts[:len(parts)-1]
	}
	return parts
}

// ReplaceAll is String.replaceAll.
func (p *Pattern) ReplaceAll(text, replacement string) string {
	return p.Replace(nil, text, replacement, true)
}

// ReplaceFirst is String.replaceFirst.
func (p *Pattern) ReplaceFirst(text, replacement string) string {
	return p.Replace(nil, text, replacement, false)
}

// Replace replaces the first match or all of them, building the result in arena unless that is nil.
func (p *Pattern) Replace(arena *lang.Arena, text, replacement string, all bool) string {
	m := p.Matcher(text)
	if !m.Find() {
		return text
	}
	var out []byte
	if arena != nil {
		out = arena.Text()
	}
	for more := true; more; more = all && m.Find() {
		out = m.AppendReplacement(out, replacement)
	}
	if out = m.AppendTail(out); arena != nil {
		return arena.Keep(out)
	}
	return lang.View(out)
}
