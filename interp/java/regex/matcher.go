package regex

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// Matcher walks the matches of a pattern in one text. Its positions are byte offsets.
type Matcher struct {
	Pattern *Pattern
	Text    string

	matched     bool
	start, stop int
	groups      []int // the bounds of groups 1 and up; -1 for a group that took no part
	appended    int
	checked     bool // whether agrees is known
	agrees      bool
	runes       []rune
	offsets     []int // of each of runes, and of the end
}

// Matcher starts a search of text.
func (p *Pattern) Matcher(text string) Matcher { return Matcher{Pattern: p, Text: text, start: -1} }

// Matches matches all of the text.
func (m *Matcher) Matches() bool { return m.search(0, entirely) }

// LookingAt matches at the start of the text.
func (m *Matcher) LookingAt() bool { return m.search(0, atStart) }

// Find moves to the next match.
func (m *Matcher) Find() bool {
	from := m.stop
	if m.start == m.stop {
		_, size := utf8.DecodeRuneInString(m.Text[from:])
		from += max(size, 1)
	}
	return m.FindFrom(from)
}

// FindFrom moves to the first match at or after an offset.
func (m *Matcher) FindFrom(offset int) bool {
	m.matched = false
	return offset <= len(m.Text) && m.search(offset, anywhere)
}

// Span returns the bounds of a group of the current match, where 0 is the whole; -1 if the group took no part.
func (m *Matcher) Span(group int) (start, stop int) {
	switch {
	case !m.matched:
		lang.Throw(lang.IllegalState, "No match found")
	case group < 0 || group > len(m.Pattern.names):
		lang.Throw(lang.IndexOutOfBounds, "No group %d", group)
	case group == 0:
		return m.start, m.stop
	}
	return m.groups[2*group-2], m.groups[2*group-1]
}

// Group returns the text of a group of the current match, or null if it took no part.
func (m *Matcher) Group(group int) lang.Opt[string] {
	start, stop := m.Span(group)
	if start < 0 {
		return lang.Opt[string]{}
	}
	return lang.Some(m.Text[start:stop])
}

func (m *Matcher) search(from int, where anchoring) bool {
	p := m.Pattern
	if p.whole.literal == "" && p.whole.set == nil {
		bounds := m.searchEngines(from, where)
		if m.matched = bounds != nil; m.matched {
			m.start, m.stop, m.groups = bounds[0], bounds[1], bounds[2:]
		}
		return m.matched
	}
	start, stop := p.scan(m.Text[from:])
	m.matched = start >= 0 && (where == anywhere || start == 0 && (where == atStart || stop == len(m.Text)))
	if m.matched {
		m.start, m.stop = from+start, from+stop
	}
	return m.matched
}

// scan finds a pattern that needs no engine: plain text, or characters of one set.
func (p *Pattern) scan(text string) (start, stop int) {
	if p.whole.literal != "" {
		start = strings.Index(text, p.whole.literal)
		return start, start + len(p.whole.literal)
	}
	start = -1
	for i, c := range text {
		member := c < utf8.RuneSelf && p.asciiMembers[c] || c >= utf8.RuneSelf && p.whole.set.contains(c)
		if start >= 0 && (!member || !p.whole.run) {
			return start, i
		}
		if member && start < 0 {
			start = i
		}
	}
	return start, len(text)
}

// linearAgrees reports whether Go's anchors mean the same as Java's in this text.
func (m *Matcher) linearAgrees() bool {
	if !m.checked {
		const otherTerminators = "\r\u0085\u2028\u2029"
		p := m.Pattern
		last, _ := utf8.DecodeLastRuneInString(m.Text)
		m.checked = true
		m.agrees = !p.backtracks &&
			(!p.dollar && !p.lines || last != '\n' && !strings.ContainsRune(otherTerminators, last)) &&
			(!p.lines || m.Text != "" && !strings.ContainsAny(m.Text, otherTerminators)) &&
			(!p.boundary || lang.IsASCII(m.Text))
	}
	return m.agrees
}

func (m *Matcher) searchEngines(from int, where anchoring) []int {
	p, base, variant := m.Pattern, from, where
	if from > 0 && p.looksBack {
		_, size := utf8.DecodeLastRuneInString(m.Text[:from])
		base, variant = from-size, afterFirst
	}
	if !m.linearAgrees() || p.linear[variant]() == nil {
		return m.backtrack(from, where)
	}
	bounds := p.linear[variant]().FindStringSubmatchIndex(m.Text[base:])
	if bounds == nil {
		return nil
	}
	if variant == afterFirst {
		bounds = bounds[2:]
	}
	for i, offset := range bounds {
		if offset >= 0 {
			bounds[i] += base
		}
	}
	if p.emptyLoop {
		return m.backtrack(bounds[0], where)
	}
	return bounds
}

func (m *Matcher) backtrack(from int, where anchoring) (bounds []int) {
	if m.offsets == nil {
		m.runes = []rune(m.Text)
		m.offsets = make([]int, 0, len(m.runes)+1)
		for offset := range m.Text {
			m.offsets = append(m.offsets, offset)
		}
		m.offsets = append(m.offsets, len(m.Text))
	}
	engine, err := m.Pattern.backtracking[where]()
	if err == nil {
		first, _ := slices.BinarySearch(m.offsets, from)
		offsets := m.offsets
		err = engine.FindRunesMatches(m.runes, first, func(match regexp2.MatchView) bool {
			for group := range match.GroupCount() {
				if index, length, ok := match.GroupRange(group); ok {
					bounds = append(bounds, offsets[index], offsets[index+length])
				} else {
					bounds = append(bounds, -1, -1)
				}
			}
			return false
		})
	}
	if err != nil {
		lang.Throw(lang.ErrorClass, "the regular expression %s backtracks too much on a text of %d characters (the limit is %s): "+
			"avoid nested repetition", m.Pattern.Source, len(m.runes), TimeLimit)
	}
	return bounds
}

// AppendReplacement appends the text since the last replacement, then replacement with its $1, ${name} and
// backslashes expanded.
func (m *Matcher) AppendReplacement(out []byte, replacement string) []byte {
	start, stop := m.Span(0)
	out, m.appended = append(out, m.Text[min(m.appended, start):start]...), stop
	for i := 0; i < len(replacement); i++ {
		switch c := replacement[i]; c {
		case '\\':
			if i++; i == len(replacement) {
				lang.Throw(lang.IllegalArgument, "character to be escaped is missing")
			}
			out = append(out, replacement[i])
		case '$':
			group, length := m.Pattern.readReference(replacement[i+1:])
			out, i = append(out, m.Group(group).V...), i+length
		default:
			out = append(out, c)
		}
	}
	return out
}

// readReference reads the group number or {name} at the start of text.
func (p *Pattern) readReference(text string) (group, length int) {
	switch {
	case text == "":
		lang.Throw(lang.IllegalArgument, "Illegal group reference: group index is missing")
	case text[0] == '{':
		name, _, closed := strings.Cut(text[1:], "}")
		if !closed {
			lang.Throw(lang.IllegalArgument, "named capturing group is missing trailing '}'")
		}
		if name == "" || !slices.Contains(p.names, name) {
			lang.Throw(lang.IllegalArgument, "No group with name {%s}", name)
		}
		return p.GroupNumber(name), len(name) + 2
	case !isDigit(rune(text[0])):
		lang.Throw(lang.IllegalArgument, "Illegal group reference")
	}
	group, length = int(text[0]-'0'), 1
	for length < len(text) && isDigit(rune(text[length])) && group*10+int(text[length]-'0') <= len(p.names) {
		group, length = group*10+int(text[length]-'0'), length+1
	}
	return group, length
}

// AppendTail appends the text after the last replacement.
func (m *Matcher) AppendTail(out []byte) []byte { return append(out, m.Text[m.appended:]...) }

// QuoteReplacement is Matcher.quoteReplacement.
func QuoteReplacement(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `$`, `\$`)
}
