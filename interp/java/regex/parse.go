package regex

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

const (
	end        = -1
	maxNesting = 250
)

// piece is part of a pattern, translated for both engines.
type piece struct {
	linear, backtracking string
	mayBeEmpty           bool
	set                  charSet // when the piece is one character of a set
	run                  bool    // or, as in \s+, as many of them as there are
	literal              string  // when the piece is plain text
}

func shared(text string, mayBeEmpty bool) piece {
	return piece{linear: text, backtracking: text, mayBeEmpty: mayBeEmpty}
}

func setPiece(set charSet) piece {
	p := shared(set.String(), false)
	p.set = set
	if len(set) == 1 && set[0].low == set[0].high && !utf16.IsSurrogate(set[0].low) {
		p.literal = string(set[0].low)
	}
	return p
}

func (p piece) within(before, after string) piece {
	return piece{linear: before + p.linear + after, backtracking: before + p.backtracking + after, mayBeEmpty: p.mayBeEmpty}
}

func join(pieces []piece, separator string) piece {
	if len(pieces) == 1 {
		return pieces[0]
	}
	var linear, backtracking, literal []string
	for _, p := range pieces {
		linear, backtracking, literal = append(linear, p.linear), append(backtracking, p.backtracking), append(literal, p.literal)
	}
	joined := piece{linear: strings.Join(linear, separator), backtracking: strings.Join(backtracking, separator)}
	if separator != "" {
		joined.mayBeEmpty = slices.ContainsFunc(pieces, func(p piece) bool { return p.mayBeEmpty })
		return joined
	}
	joined.mayBeEmpty = !slices.ContainsFunc(pieces, func(p piece) bool { return !p.mayBeEmpty })
	if !slices.Contains(literal, "") {
		joined.literal = strings.Join(literal, "")
	}
	return joined
}

// traits records the constructs on which Go's engine and Java's can disagree.
type traits struct {
	backtracks bool // lookaround, back references, atomic groups
	looksBack  bool // ^ or \b, which need the text before the starting point
	dollar     bool
	lines      bool
	boundary   bool
	emptyLoop  bool // a loop whose body can match nothing: the same texts match, but not at the same bounds
}

type syntaxError struct {
	description string
	index       int
}

type parser struct {
	traits
	text  []rune
	at    int
	depth int
	flags Flags
	names []string // of the groups so far, from group 1
}

// fail abandons the parse; Compile recovers.
func (p *parser) fail(index int, format string, args ...any) {
	panic(syntaxError{fmt.Sprintf(format, args...), index})
}

func (p *parser) peek() rune {
	for p.flags&Comments != 0 && p.at < len(p.text) && strings.ContainsRune(" \t\n\v\f\r#", p.text[p.at]) {
		for comment := p.text[p.at] == '#'; comment && p.at < len(p.text)-1 && p.text[p.at] != '\n'; {
			p.at++
		}
		p.at++
	}
	return p.peekAt(0)
}

func (p *parser) peekAt(ahead int) rune {
	if p.at+ahead >= len(p.text) {
		return end
	}
	return p.text[p.at+ahead]
}

func (p *parser) next() rune {
	c := p.peekAt(0)
	p.at++
	return c
}

func (p *parser) accept(text string) bool {
	for i, c := range text {
		if p.peekAt(i) != c {
			return false
		}
	}
	p.at += len(text)
	return true
}

func (p *parser) nest() (leave func()) {
	if p.depth++; p.depth > maxNesting {
		p.fail(p.at, "Groups nest deeper than %d", maxNesting)
	}
	return func() { p.depth-- }
}

// expandQuotes rewrites \Q...\E as escaped characters.
func expandQuotes(pattern []rune) []rune {
	var out []rune
	quoted := false
	for i := 0; i < len(pattern); i++ {
		c, escape := pattern[i], pattern[i] == '\\' && i+1 < len(pattern)
		switch {
		case escape && (!quoted && pattern[i+1] == 'Q' || quoted && pattern[i+1] == 'E'):
			quoted = !quoted
			i++
		case quoted:
			out = append(out, []rune(fmt.Sprintf(`\x{%X}`, c))...)
		case escape:
			out = append(out, c, pattern[i+1])
			i++
		default:
			out = append(out, c)
		}
	}
	return out
}

func (p *parser) alternatives() piece {
	var choices []piece
	for more := true; more; more = p.accept("|") {
		var sequence []piece
		for c := p.peek(); c != end && c != '|' && c != ')'; c = p.peek() {
			sequence = append(sequence, p.repeated(p.atom()))
		}
		choices = append(choices, join(sequence, ""))
	}
	return join(choices, "|")
}

func (p *parser) atom() piece {
	switch c := p.next(); c {
	case '(':
		return p.group()
	case '[':
		return setPiece(p.class())
	case '.':
		if p.flags&DotAll != 0 {
			return setPiece(charSet{}.complement())
		}
		return setPiece(p.terminators().complement())
	case '^', '$':
		return p.anchor(c)
	case '*', '+', '?':
		p.fail(p.at-1, "Dangling meta character '%c'", c)
	case '{':
		p.at--
		return shared("", true)
	case '\\':
		return p.escapedAtom()
	}
	return setPiece(single(p.text[p.at-1]).folded(p.flags))
}

func (p *parser) terminators() charSet {
	if p.flags&UnixLines != 0 {
		return single('\n')
	}
	return ranges("\n\n\r\r\u0085\u0085\u2028\u2029")
}

func (p *parser) anchor(c rune) piece {
	terminator, crlf, notInCRLF := p.terminators().String(), `\r\n|`, `(?!(?<=\r)\n)`
	if p.flags&UnixLines != 0 {
		crlf, notInCRLF = "", ""
	}
	anchor, multiline := shared(`\z`, true), p.flags&Multiline != 0
	switch {
	case c == 'z':
	case c == '^' && multiline:
		p.looksBack, p.lines = true, true
		anchor.linear, anchor.backtracking = `(?m:^)`, `(?:\A|(?<=`+terminator+`)`+notInCRLF+`)(?!\z)`
	case c == '$' && multiline:
		p.lines = true
		anchor.linear, anchor.backtracking = `(?m:$)`, notInCRLF+`(?=`+terminator+`|\z)`
	case c == '^' || c == 'A':
		p.looksBack, anchor = true, shared(`\A`, true)
	case c == '$' || c == 'Z':
		p.dollar, anchor.backtracking = true, notInCRLF+`(?=(?:`+crlf+terminator+`)?\z)`
	case c == 'G':
		p.backtracks, anchor.backtracking = true, `\G`
	default:
		const word = `[\p{L}\p{Nd}\p{Mn}_]`
		const edge = `(?<=` + word + `)(?!` + word + `)|(?<!` + word + `)(?=` + word + `)`
		p.looksBack, p.boundary = true, true
		anchor.linear, anchor.backtracking = `\b`, `(?:`+edge+`)`
		if c == 'B' {
			anchor.linear, anchor.backtracking = `\B`, `(?!`+edge+`)`
		}
	}
	return anchor
}

func (p *parser) group() piece {
	defer p.nest()()
	outer, open := p.flags, "(?:"
	special := []string{"?=", "?!", "?<=", "?<!", "?>"}
	switch i := slices.IndexFunc(special, p.accept); {
	case i >= 0:
		p.backtracks, open = true, "("+special[i]
	case p.accept("?<"):
		name := p.groupName()
		if slices.Contains(p.names, name) {
			p.fail(p.at-1, "Named capturing group <%s> is already defined", name)
		}
		p.names, open = append(p.names, name), "("
	case p.accept("?"):
		if p.inlineFlags(); p.accept(")") {
			return shared("", true)
		}
		if !p.accept(":") {
			p.fail(p.at, "Unknown inline modifier")
		}
	default:
		p.names, open = append(p.names, ""), "("
	}
	body := p.alternatives()
	if !p.accept(")") {
		p.fail(len(p.text), "Unclosed group")
	}
	p.flags = outer
	return body.within(open, ")")
}

func (p *parser) groupName() string {
	start := p.at
	for c := p.peekAt(0); c|0x20 >= 'a' && c|0x20 <= 'z' || p.at > start && isDigit(c); c = p.peekAt(0) {
		p.at++
	}
	if p.at == start {
		p.fail(p.at, "capturing group name does not start with a Latin letter")
	}
	if !p.accept(">") {
		p.fail(p.at, "named capturing group is missing trailing '>'")
	}
	return string(p.text[start : p.at-1])
}

func isDigit(c rune) bool { return c >= '0' && c <= '9' }

func (p *parser) inlineFlags() {
	meanings := [...]Flags{CaseInsensitive, UnixLines, Multiline, DotAll, UnicodeCase, Comments, UnicodeClasses | UnicodeCase}
	for on := true; ; p.at++ {
		switch i := strings.IndexRune("idmsuxU", p.peekAt(0)); {
		case on && p.peekAt(0) == '-':
			on = false
		case i < 0:
			return
		case on:
			p.flags |= meanings[i]
		default:
			p.flags &^= meanings[i]
		}
	}
}

func (p *parser) repeated(body piece) piece {
	c := p.peek()
	if !strings.ContainsRune("*+?{", c) {
		return body
	}
	p.at++
	quantifier, optional := string(c), c != '+'
	if c == '{' {
		quantifier, optional = p.bounds()
	}
	p.emptyLoop = p.emptyLoop || body.mayBeEmpty && c != '?'
	loop := body.within("(?:", ")"+quantifier)
	loop.mayBeEmpty = body.mayBeEmpty || optional
	switch p.peek(); {
	case p.accept("?"):
		return loop.within("", "?")
	case p.accept("+"):
		p.backtracks = true
		return loop.within("(?>", ")")
	case c == '+':
		loop.set, loop.run = body.set, true
	}
	return loop
}

func (p *parser) bounds() (quantifier string, optional bool) {
	least, found := p.number(10, 11)
	if !found {
		p.fail(p.at, "Illegal repetition")
	}
	most := least
	if p.accept(",") {
		p.peek()
		most, found = p.number(10, 11)
	}
	if !p.accept("}") {
		p.fail(p.at, "Unclosed counted closure")
	}
	if found && most < least || max(least, most) >= 1<<31 {
		p.fail(p.at-1, "Illegal repetition range")
	}
	if !found {
		return fmt.Sprintf("{%d,}", least), least == 0
	}
	return fmt.Sprintf("{%d,%d}", least, most), least == 0
}

// number reads up to most digits.
func (p *parser) number(radix, most int) (value int, found bool) {
	for range most {
		digit, err := strconv.ParseUint(string(p.peekAt(0)), radix, 8)
		if err != nil {
			break
		}
		value, found = value*radix+int(digit), true
		p.at++
	}
	return value, found
}
