package xlsx

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// scanner walks the tags of a piece of XML without copying. It ignores namespaces, and knows no entities but XML's own.
type scanner struct {
	doc string
	// start and end bound the current tag.
	start, end      int
	prefix, name    string
	attributes      []attribute
	closing, single bool
}

type attribute struct{ name, value string }

// next moves to the next tag. It returns false if the text ends first.
func (s *scanner) next() bool {
	doc, at := s.doc, s.end
	for {
		if at >= len(doc) || doc[at] != '<' {
			skip := strings.IndexByte(doc[at:], '<')
			if skip < 0 {
				return false
			}
			at += skip
		}
		if at+1 == len(doc) {
			return false
		}
		if doc[at+1] != '!' && doc[at+1] != '?' {
			return s.tag(at)
		}
		size := asideLength(doc[at:])
		if size < 0 {
			return false
		}
		at += size
	}
}

const cdataStart, cdataEnd = "<![CDATA[", "]]>"

// asideLength measures the comment, CDATA section or declaration that text starts with; -1 if it does not end.
func asideLength(text string) int {
	end := ">"
	if strings.HasPrefix(text, "<!--") {
		end = "-->"
	} else if strings.HasPrefix(text, cdataStart) {
		end = cdataEnd
	}
	if at := strings.Index(text, end); at >= 0 {
		return at + len(end)
	}
	return -1
}

func (s *scanner) tag(start int) bool {
	doc, at := s.doc, start+1
	if s.closing = doc[at] == '/'; s.closing {
		at++
	}
	first, local := at, at
	for ; at < len(doc) && doc[at] > ' ' && doc[at] != '>' && doc[at] != '/'; at++ {
		if doc[at] == ':' {
			local = at + 1
		}
	}
	s.prefix, s.name, s.attributes = doc[first:local], doc[local:at], s.attributes[:0]
	for local = at; at < len(doc); at++ {
		switch c := doc[at]; {
		case c == '>':
			s.start, s.end, s.single = start, at+1, doc[at-1] == '/'
			return true
		case c == '"' || c == '\'':
			name, value := doc[local:at], at+1
			for name != "" && (name[len(name)-1] == '=' || name[len(name)-1] <= ' ') {
				name = name[:len(name)-1]
			}
			for at++; at < len(doc) && doc[at] != c; {
				at++
			}
			s.attributes, local = append(s.attributes, attribute{name, doc[value:at]}), at+1
		case c == ':' || c <= ' ' && local == at:
			local = at + 1
		}
	}
	return false
}

// opens reports whether the current tag starts an element of that name.
func (s *scanner) opens(name string) bool { return !s.closing && s.name == name }

// closes reports whether the current tag ends an element of that name.
func (s *scanner) closes(name string) bool { return (s.closing || s.single) && s.name == name }

// get returns an attribute of the current tag.
func (s *scanner) get(name string) string {
	for _, a := range s.attributes {
		if a.name == name {
			return html.UnescapeString(a.value)
		}
	}
	return ""
}

// number returns an attribute that is a whole number, or else 0.
func (s *scanner) number(name string) int {
	n, _ := strconv.Atoi(s.get(name))
	return n
}

// text returns the characters after the current tag, up to the next. It is incomplete only if next will return false.
func (s *scanner) text() string {
	if s.single {
		return ""
	}
	rest, joined := s.doc[s.end:], ""
	for {
		at, plain := 0, true
		for ; at < len(rest) && rest[at] != '<'; at++ {
			plain = plain && rest[at] != '&' && rest[at] != '\r'
		}
		piece := rest[:at]
		if !plain {
			piece = html.UnescapeString(strings.ReplaceAll(strings.ReplaceAll(piece, "\r\n", "\n"), "\r", "\n"))
		}
		if joined != "" {
			piece = joined + piece
		}
		if joined, rest = piece, rest[at:]; len(rest) < 2 || rest[1] != '!' {
			return joined
		}
		size := asideLength(rest)
		if size < 0 {
			return joined
		}
		if strings.HasPrefix(rest, cdataStart) {
			joined += rest[len(cdataStart) : size-len(cdataEnd)]
		}
		rest = rest[size:]
	}
}

// richText reads the runs of text in the element that the current tag starts.
func (s *scanner) richText(phonetic bool) (text string, ok bool) {
	name, skips, sounded := s.name, false, false
	for !s.closes(name) {
		switch {
		case !s.next():
			return "", false
		case s.name == "rPh":
			if skips = !s.closes("rPh") && !phonetic; phonetic && !sounded && text != "" {
				text, sounded = text+" ", true
			}
		case !s.opens("t") || skips:
		case text == "":
			text = s.text()
		default:
			text += s.text()
		}
	}
	return unescapeUnits(text), true
}

const unitLength = len("_x000D_")

// unitAt reads the _xHHHH_ that stands for a character that XML cannot hold.
func unitAt(text string) (unit rune, ok bool) {
	if len(text) < unitLength || text[:2] != "_x" || text[unitLength-1] != '_' {
		return 0, false
	}
	n, err := strconv.ParseUint(text[2:unitLength-1], 16, 16)
	return rune(n), err == nil
}

func unescapeUnits(text string) string {
	if len(text) < unitLength || !strings.Contains(text, "_x") {
		return text
	}
	var out []byte
	for text != "" {
		unit, ok := unitAt(text)
		if !ok {
			out, text = append(out, text[0]), text[1:]
			continue
		}
		text = text[unitLength:]
		if low, ok := unitAt(text); ok && utf16.IsSurrogate(unit) {
			unit, text = utf16.DecodeRune(unit, low), text[unitLength:]
		}
		out = utf8.AppendRune(out, unit)
	}
	return string(out)
}

// appendEscaped appends text for an element or an attribute.
func appendEscaped(dst []byte, text string) []byte {
	const hex = "0123456789ABCDEF"
	done := 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c > '<' && c != '>' && c != '_' && c != 0xEF || c < '<' && c >= ' ' && c != '&' && c != '"' {
			continue
		}
		dst, done = append(dst, text[done:i]...), i+1
		switch _, isUnit := unitAt(text[i:]); {
		case c == '<' || c == '>' || c == '&' || c == '"' || c == '\t' || c == '\n' || c == '\r':
			dst = append(strconv.AppendInt(append(dst, "&#"...), int64(c), 10), ';')
		case c < ' ' || isUnit:
			dst = append(dst, '_', 'x', '0', '0', hex[c>>4], hex[c&15], '_')
		case strings.HasPrefix(text[i:], "\uFFFE") || strings.HasPrefix(text[i:], "\uFFFF"):
			dst, done = append(dst, '_', 'x', 'F', 'F', 'F', hex[text[i+2]&15], '_'), i+3
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, text[done:]...)
}

func escaped(text string) string { return string(appendEscaped(nil, text)) }
