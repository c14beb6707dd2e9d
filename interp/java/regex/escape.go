package regex

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

func (p *parser) escapedAtom() piece {
	switch c := p.peekAt(0); {
	case strings.ContainsRune("AzZbBG", c):
		return p.anchor(p.next())
	case p.accept("R"):
		return shared(`(?:\r\n|`+shorthand('v', 0).String()+`)`, false)
	case p.accept("k<"):
		name := p.groupName()
		if !slices.Contains(p.names, name) {
			p.fail(p.at-1, "named capturing group <%s> does not exist", name)
		}
		return p.reference(slices.Index(p.names, name) + 1)
	case c >= '1' && c <= '9':
		group := int(p.next() - '0')
		for isDigit(p.peekAt(0)) && group*10+int(p.peekAt(0)-'0') <= len(p.names) {
			group = group*10 + int(p.next()-'0')
		}
		return p.reference(group)
	}
	set, _ := p.escape()
	return setPiece(set)
}

func (p *parser) reference(group int) piece {
	p.backtracks = true
	switch {
	case group > len(p.names):
		return shared(charSet{}.String(), false)
	case p.flags&CaseInsensitive != 0:
		return shared(fmt.Sprintf(`(?i:\k<%d>)`, group), true)
	}
	return shared(fmt.Sprintf(`\k<%d>`, group), true)
}

// escape reads what follows a backslash. The rune is end when the escape stands for a class.
func (p *parser) escape() (charSet, rune) {
	c := p.next()
	if set := shorthand(c, p.flags); set != nil {
		return set, end
	}
	switch control := strings.IndexRune("tnrfae", c); {
	case c == end:
		p.fail(len(p.text), "Unexpected internal error")
	case c == 'p':
		return p.property(), end
	case c == 'P':
		return p.property().complement(), end
	case control >= 0:
		c = rune("\t\n\r\f\a\x1b"[control])
	case c == 'c' && p.peekAt(0) != end:
		c = p.next() ^ 64
	case c == '0' && p.peekAt(0) > '3':
		c = p.code(8, 1, 2, "octal")
	case c == '0':
		c = p.code(8, 1, 3, "octal")
	case c == 'x' && p.accept("{"):
		if c = p.code(16, 1, 7, "hexadecimal"); c > unicode.MaxRune || !p.accept("}") {
			p.fail(p.at, "Unclosed hexadecimal escape sequence")
		}
	case c == 'x':
		c = p.code(16, 2, 2, "hexadecimal")
	case c == 'u':
		c = p.code(16, 4, 4, "Unicode")
		if c >= 0xD800 && c < 0xDC00 && p.accept(`\u`) {
			c = utf16.DecodeRune(c, p.code(16, 4, 4, "Unicode"))
		}
	case c <= unicode.MaxASCII && (unicode.IsLetter(c) || isDigit(c)):
		p.fail(p.at-1, "Illegal/unsupported escape sequence")
	}
	return single(c).folded(p.flags), c
}

func (p *parser) code(radix, least, most int, kind string) rune {
	start := p.at
	value, _ := p.number(radix, most)
	if p.at-start < least {
		p.fail(p.at, "Illegal %s escape sequence", kind)
	}
	return rune(value)
}

func (p *parser) property() charSet {
	name := string(p.next())
	if name == "{" {
		length := slices.Index(p.text[p.at:], '}')
		if length < 0 {
			p.fail(len(p.text), "Unclosed character family")
		}
		name = string(p.text[p.at : p.at+length])
		p.at += length + 1
	}
	set := property(name, p.flags)
	if len(set) == 0 {
		p.fail(p.at-1, "Unknown character property name {%s}", name)
	}
	if short := strings.TrimPrefix(name, "Is"); short == "Lu" || short == "Ll" {
		return set.folded(p.flags | UnicodeCase)
	}
	return set.folded(p.flags &^ UnicodeCase)
}

// class reads a bracketed class after its [.
func (p *parser) class() charSet {
	defer p.nest()()
	negated := p.accept("^")
	whole, members := charSet{}.complement(), charSet{}
	for first, seen := true, false; ; first = false {
		switch c := p.peek(); {
		case c == end:
			p.fail(len(p.text)-1, "Unclosed character class")
		case c == ']' && !first:
			p.at++
			if seen {
				whole = whole.intersect(members)
			}
			if negated {
				return whole.complement()
			}
			return whole
		case p.accept("&&"):
			if seen {
				whole, members, seen = whole.intersect(members), nil, false
			}
		case p.accept("["):
			members, seen = members.union(p.class()), true
		default:
			members, seen = members.union(p.classRange()), true
		}
	}
}

func (p *parser) classRange() charSet {
	set, low := p.classMember()
	if low == end || p.peek() != '-' || p.peekAt(1) == ']' || p.peekAt(1) == '[' {
		return set
	}
	p.at++
	_, high := p.classMember()
	if high < low {
		p.fail(p.at-1, "Illegal character range")
	}
	return charSet{{low, high}}.folded(p.flags)
}

func (p *parser) classMember() (charSet, rune) {
	c := p.next()
	if c == '\\' {
		return p.escape()
	}
	return single(c).folded(p.flags), c
}
