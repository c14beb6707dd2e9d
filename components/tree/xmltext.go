package tree

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// IsName reports whether XML allows a name for an element or attribute.
func IsName(name string) bool {
	for i, r := range name {
		switch {
		case uint32(r|0x20)-'a' < 26 || r == '_':
		case r-'0' >= 0 && r <= ':' || r == '-' || r == '.':
			if i == 0 {
				return false
			}
		case r < utf8.RuneSelf || !unicode.IsLetter(r) && (i == 0 || !unicode.In(r, unicode.Digit, unicode.Mark) && r != '·'):
			return false
		}
	}
	return name != ""
}

// setting is where a text stands, which decides what is special in it.
type setting uint8

const (
	inText setting = 1 << iota
	inAttribute
	inSection // CDATA or a comment
)

var specialIn = func() (table [256]setting) {
	for c := range ' ' {
		table[c] = inText | inAttribute | inSection
	}
	table['\t'], table['\n'], table['<'], table['&'] = inAttribute, inAttribute, inAttribute, inText|inAttribute
	return table
}()

// decode resolves the references and line ends in a text at an offset in the window.
func (p *xmlParser) decode(raw string, offset int, where setting) (string, error) {
	i := 0
	for i < len(raw) && specialIn[raw[i]]&where == 0 {
		i++
	}
	if i == len(raw) {
		return raw, nil
	}
	text := append(p.nodes.Text(), raw[:i]...)
	for ; i < len(raw); i++ {
		switch c := raw[i]; {
		case specialIn[c]&where == 0:
			text = append(text, c)
		case c == '\r' && strings.HasPrefix(raw[i+1:], "\n"):
		case c == '\r' && where != inAttribute:
			text = append(text, '\n')
		case c == '\r' || c == '\n' || c == '\t':
			text = append(text, ' ')
		case c == '&':
			name, _, closed := strings.Cut(raw[i+1:], ";")
			var problem string
			if text, problem = p.expand(text, name); !closed || problem == notAReference {
				return "", p.errorAt(offset+i, notAReference)
			} else if problem != "" {
				return "", p.errorAt(offset+i, "&%.40s; %s", name, problem)
			}
			i += len(name) + 1
		default:
			return "", p.errorAt(offset+i, "the character %q is not allowed here", c)
		}
	}
	return p.nodes.Keep(text), nil
}

// entities holds those that a document declares itself. Nothing outside the document is ever read.
type entities struct {
	declared map[string]string
	expanded int
}

const (
	maxExpansion  = 50_000_000
	notAReference = "a & in text is written &amp;"
)

func (e *entities) expand(text []byte, name string) (_ []byte, problem string) {
	switch name {
	case "amp":
		return append(text, '&'), ""
	case "lt":
		return append(text, '<'), ""
	case "gt":
		return append(text, '>'), ""
	case "quot":
		return append(text, '"'), ""
	case "apos":
		return append(text, '\''), ""
	}
	if digits, numeric := strings.CutPrefix(name, "#"); numeric {
		base := 10
		if strings.HasPrefix(digits, "x") {
			digits, base = digits[1:], 16
		}
		code, err := strconv.ParseUint(digits, base, 31)
		r := rune(code)
		if err != nil || !utf8.ValidRune(r) || r < ' ' && r != '\t' && r != '\n' && r != '\r' {
			return text, "is not a character that XML allows"
		}
		return utf8.AppendRune(text, r), ""
	}
	value, found := e.declared[name]
	switch e.expanded += len(value); {
	case !IsName(name):
		return text, notAReference
	case !found:
		return text, "is not declared as text in this document, and external entities and DTDs are never loaded"
	case e.expanded > maxExpansion:
		return text, "takes the entities beyond their limit of 50 MB"
	}
	return append(text, value...), ""
}

var entityDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)<!--.*?-->|<!ENTITY\s+(\S+)\s+("[^"<]*"|'[^'<]*')`)
})

func (p *xmlParser) declareEntities(doctype string) error {
	p.declared = map[string]string{}
	for _, at := range entityDeclaration().FindAllStringSubmatchIndex(doctype, -1) {
		if at[2] < 0 {
			continue
		}
		value, err := p.decode(doctype[at[4]+1:at[5]-1], p.mark+at[4]+1, inText)
		if err != nil {
			return err
		}
		p.declared[doctype[at[2]:at[3]]] = value
	}
	return nil
}
