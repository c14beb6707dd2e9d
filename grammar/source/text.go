package source

import (
	"slices"
	"strconv"
	"strings"
)

// Quoting is how a value is spelled in its file.
type Quoting uint8

// The spellings. A Computed value has no character-by-character relation to its span.
const (
	Bare Quoting = iota
	ScriptString
	XMLAttribute
	Computed
)

// Text is a value with its quoting removed, which remembers where each of its bytes came from.
type Text struct {
	Value   string
	Span    Span // inside the quotes
	Quoting Quoting
}

// Plain returns a text that is the whole of a file of its own, such as an expression given on the command line.
func Plain(name, value string) Text {
	return Text{Value: value, Span: (&File{Name: name, Text: value}).Span(0, len(value))}
}

// At returns a text that was made up by the program and is reported at span.
func At(span Span, value string) Text { return Text{Value: value, Span: span, Quoting: Computed} }

// IsBlank reports whether the value is empty or only white space.
func (t Text) IsBlank() bool { return strings.TrimSpace(t.Value) == "" }

// Unquote reads the inside of a script string. An escape that the script language lacks is left for Java.
func Unquote(span Span) Text { return ScriptString.decode(span) }

// UnquoteXML reads the inside of an XML attribute's value.
func UnquoteXML(span Span) Text { return XMLAttribute.decode(span) }

func (q Quoting) decode(span Span) Text {
	raw := span.Text()
	t := Text{Value: raw, Span: span, Quoting: q}
	if plainPrefix(raw) == len(raw) {
		return t
	}
	value := make([]byte, 0, len(raw))
	for len(raw) > 0 {
		size := plainPrefix(raw)
		decoded := raw[:size]
		if size == 0 {
			decoded, size = q.next(raw)
		}
		value, raw = append(value, decoded...), raw[size:]
	}
	t.Value = string(value)
	return t
}

// entity decodes an XML reference at the start of raw. A lone & stands for itself.
func entity(raw string) (decoded string, size int) {
	name, _, closed := strings.Cut(raw[1:min(len(raw), len("&#x0010FFFF;"))], ";")
	if i := slices.Index([]string{"quot", "amp", "lt", "gt", "apos"}, name); closed && i >= 0 {
		return `"&<>'`[i : i+1], len(name) + 2
	}
	digits, numeric := strings.CutPrefix(name, "#")
	base := 10
	if strings.HasPrefix(digits, "x") {
		digits, base = digits[1:], 16
	}
	if code, err := strconv.ParseUint(digits, base, 21); closed && numeric && err == nil {
		return string(rune(code)), len(name) + 2
	}
	return "&", 1
}

// next decodes one byte or escape at the start of raw.
func (q Quoting) next(raw string) (decoded string, size int) {
	switch {
	case q == ScriptString && raw[0] == '\\' && len(raw) > 1:
		if i := strings.IndexByte(`"'\ntrbf`, raw[1]); i >= 0 {
			return "\"'\\\n\t\r\b\f"[i : i+1], 2
		}
	case q == XMLAttribute && raw[0] == '&':
		return entity(raw)
	case q == XMLAttribute && strings.HasPrefix(raw, "\r\n"):
		return "\n", 2
	}
	return raw[:1], 1
}

// plainPrefix is the number of leading bytes that stand for themselves in every quoting.
func plainPrefix(raw string) int {
	for i := range len(raw) {
		if c := raw[i]; c == '\\' || c == '&' || c == '\r' {
			return i
		}
	}
	return len(raw)
}

// Slice returns where Value[start:end] is in the file.
func (t Text) Slice(start, end int) Span {
	if t.Quoting == Computed || !t.Span.IsValid() {
		return t.Span
	}
	raw, at, decoded := t.Span.Text(), 0, 0
	advance := func(target int) int {
		for at < len(raw) && decoded < target {
			if plain := plainPrefix(raw[at:min(len(raw), at+target-decoded)]); plain > 0 {
				at, decoded = at+plain, decoded+plain
				continue
			}
			piece, size := t.Quoting.next(raw[at:])
			at, decoded = at+size, decoded+len(piece)
		}
		return t.Span.Start + at
	}
	first := advance(start)
	return t.Span.File.Span(first, advance(end))
}

// Index is the inverse of Slice: the offset in Value of a file offset inside the span.
func (t Text) Index(offset int) int {
	raw, decoded := t.Span.Text(), 0
	for at := 0; at < min(offset-t.Span.Start, len(raw)); {
		piece, size := t.Quoting.next(raw[at:])
		at, decoded = at+size, decoded+len(piece)
	}
	return min(decoded, len(t.Value))
}
