package typed

import (
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
)

func constant(value lang.Object, at Range) *Const {
	return &Const{Node{lang.TypeOf(value).Unboxed(), at}, value}
}

// literal reads a literal; negated admits the one value that is in range only after a minus sign.
func (c *checker) literal(text string, at Range, negated bool) *Const {
	switch {
	case text == "null":
		return constant(nil, at)
	case text == "true" || text == "false":
		return constant(text == "true", at)
	case text[0] == '"' && c.scope.Qualify != nil:
		return constant(c.scope.Qualify(c.unescape(text, at)), at)
	case text[0] == '"':
		return constant(c.unescape(text, at), at)
	case text[0] == '\'':
		chars := lang.Chars(c.unescape(text, at))
		if len(chars) != 1 {
			panic(c.stop(at, "java-syntax", "single quotes hold exactly one character; a String needs double quotes"))
		}
		return constant(chars[0], at)
	}
	value, ok := number(strings.ToLower(strings.ReplaceAll(text, "_", "")), negated)
	if !ok {
		panic(c.stop(at, "java-syntax", "%s is not a valid number, or is too large for its type (a long ends in L)", text))
	}
	return constant(value, at)
}

func number(text string, negated bool) (lang.Object, bool) {
	hex := strings.HasPrefix(text, "0x")
	if strings.ContainsAny(text, ".p") || !hex && strings.ContainsAny(text, "efd") {
		if strings.HasSuffix(text, "f") {
			v, err := strconv.ParseFloat(strings.TrimSuffix(text, "f"), 32)
			return float32(v), err == nil
		}
		v, err := strconv.ParseFloat(strings.TrimSuffix(text, "d"), 64)
		return v, err == nil
	}
	digits, long := strings.CutSuffix(text, "l")
	bits := 32
	if long {
		bits = 64
	}
	v, err := strconv.ParseUint(digits, 0, bits)
	limit := uint64(1) << (bits - 1)
	ok := err == nil && (text[0] == '0' || v < limit || v == limit && negated)
	if long {
		return int64(v), ok
	}
	return int32(v), ok
}

func (c *checker) unescape(quoted string, at Range) string {
	rest := strings.ReplaceAll(quoted[1:len(quoted)-1], "\r\n", "\n")
	if !strings.Contains(rest, `\`) {
		return rest
	}
	var text []byte
	for {
		before, escape, found := strings.Cut(rest, `\`)
		if text = append(text, before...); !found {
			return string(text)
		}
		char, size := escaped(escape)
		if size == 0 {
			start := max(at.End-len(escape)-2, at.Start)
			panic(c.stop(Range{c.source, start, start + 2}, "java-syntax",
				`\%.1s is not an escape in Java: write a backslash as \\ (in a script, \\\\)`, escape))
		}
		text, rest = lang.AppendChar(text, char), escape[size:]
	}
}

// escaped reads what follows a backslash; size is 0 if it is no escape.
func escaped(text string) (char lang.Char, size int) {
	if i := strings.IndexByte(`btnfrs"'\`, text[0]); i >= 0 {
		return lang.Char("\b\t\n\f\r \"'\\"[i]), 1
	}
	if digits := strings.TrimLeft(text, "u"); text[0] == 'u' && len(digits) >= 4 {
		if v, err := strconv.ParseUint(digits[:4], 16, 16); err == nil {
			return lang.Char(v), len(text) - len(digits) + 4
		}
	}
	for size < min(len(text), 3) && text[size]-'0' < 8 && char < 040 {
		char, size = char*8+lang.Char(text[size]-'0'), size+1
	}
	return char, size
}
