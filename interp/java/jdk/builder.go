package jdk

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	builderClass   = lang.Declare("java.lang.StringBuilder", "CharSequence")
	bufferClass    = lang.Declare("java.lang.StringBuffer", "CharSequence")
	joinerClass    = lang.Declare("java.util.StringJoiner")
	tokenizerClass = lang.Declare("java.util.StringTokenizer")
)

// builder is a StringBuilder or StringBuffer.
type builder struct {
	class *lang.Class
	chars []lang.Char
}

func (b *builder) JavaClass() *lang.Class { return b.class }
func (b *builder) String() string         { return lang.FromChars(b.chars) }

func (b *builder) append(text string) *builder {
	b.checkRoom(len(text))
	b.chars = slices.Grow(b.chars, len(text))
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			b.chars = append(b.chars, lang.Chars(text[i:])...)
			break
		}
		b.chars = append(b.chars, lang.Char(text[i]))
	}
	return b
}

func (b *builder) checkRoom(more int) {
	if len(b.chars)+more > maxTextBytes/2 {
		lang.Throw(lang.OutOfMemory, "Required length exceeds implementation limit")
	}
}

func (b *builder) checkIndex(index int32) int {
	if index < 0 || int(index) >= len(b.chars) {
		lang.Throw(lang.StringIndexOutOfBounds, "index %d, length %d", index, len(b.chars))
	}
	return int(index)
}

func (b *builder) span(start, end int32) []lang.Char {
	if start < 0 || start > end || int(end) > len(b.chars) {
		lang.Throw(lang.StringIndexOutOfBounds, "start %d, end %d, length %d", start, end, len(b.chars))
	}
	return b.chars[start:end]
}

func (b *builder) replace(start, end int32, text string) *builder {
	replaced := b.span(start, min(end, int32(len(b.chars))))
	b.chars = slices.Replace(b.chars, int(start), int(start)+len(replaced), lang.Chars(text)...)
	return b
}

func (b *builder) insert(offset int32, text string) *builder {
	if offset < 0 || int(offset) > len(b.chars) {
		lang.Throw(lang.StringIndexOutOfBounds, "offset %d, length %d", offset, len(b.chars))
	}
	return b.replace(offset, offset, text)
}

func (b *builder) reverse() *builder {
	slices.Reverse(b.chars)
	for i := 1; i < len(b.chars); i++ {
		if utf16.DecodeRune(rune(b.chars[i]), rune(b.chars[i-1])) != utf8.RuneError {
			b.chars[i-1], b.chars[i] = b.chars[i], b.chars[i-1]
			i++
		}
	}
	return b
}

func (b *builder) setLength(length int32) {
	if length < 0 {
		lang.Throw(lang.StringIndexOutOfBounds, "String index out of range: %d", length)
	}
	kept := min(int(length), len(b.chars))
	b.checkRoom(int(length) - kept)
	b.chars = append(b.chars[:kept], make([]lang.Char, int(length)-kept)...)
}

func init() {
	for _, class := range []*lang.Class{builderClass, bufferClass} {
		class.Define(func(m *lang.Members) { defineBuilder(m, class) })
	}
	joinerClass.Define(defineJoiner)
	tokenizerClass.Define(defineTokenizer)
}

func defineBuilder(m *lang.Members, class *lang.Class) {
	self := class.Name
	m.New("()", lang.Fn0(func() *builder { return &builder{class: class} }))
	m.New("(int capacity)", lang.Fn1(func(capacity int32) *builder {
		if capacity < 0 {
			lang.Throw(lang.NegativeArraySize, "%d", capacity)
		}
		return &builder{class: class}
	}))
	m.New("(String text)", lang.Fn1(func(text string) *builder { return (&builder{class: class}).append(text) }))
	m.New("(CharSequence text)", lang.Fn1(func(text notNull) *builder { return (&builder{class: class}).append(lang.ToString(text)) }))
	m.Method(self+" append(String text)", lang.Fn2(func(b *builder, text lang.Opt[string]) *builder { return b.append(text.Or("null")) })).
		Describe("Adds text at the end.")
	m.Method(self+" append(Object value)", lang.Fn2(func(b *builder, v lang.Object) *builder { return b.append(lang.ToString(v)) }))
	m.Method(self+" append(char value)", lang.Fn2(func(b *builder, c lang.Char) *builder { b.chars = append(b.chars, c); return b }))
	m.Method(self+" append(char[] chars)", lang.Fn2(func(b *builder, chars *lang.Array) *builder { return b.append(charsText(chars)) }))
	m.Method(self+" append(char[] chars, int offset, int count)", lang.Fn4(func(b *builder, chars *lang.Array, offset, count int32) *builder {
		return b.append(charsSpan(chars, offset, count))
	}))
	m.Method(self+" append(CharSequence text, int start, int end)", lang.Fn4(func(b *builder, text lang.Object, start, end int32) *builder {
		return b.append(Substring(lang.ToString(text), start, end))
	}))
	m.Method(self+" appendCodePoint(int codePoint)", lang.Fn2(func(b *builder, c int32) *builder { return b.append(codePointText(c)) }))
	m.Method(self+" insert(int offset, Object value)", lang.Fn3(func(b *builder, offset int32, v lang.Object) *builder {
		return b.insert(offset, lang.ToString(v))
	}))
	m.Method(self+" insert(int offset, char[] chars)", lang.Fn3(func(b *builder, offset int32, chars *lang.Array) *builder {
		return b.insert(offset, charsText(chars))
	}))
	m.Method(self+" replace(int start, int end, String text)", lang.Fn4((*builder).replace))
	m.Method(self+" delete(int start, int end)", lang.Fn3(func(b *builder, start, end int32) *builder { return b.replace(start, end, "") }))
	m.Method(self+" deleteCharAt(int index)", lang.Fn2(func(b *builder, i int32) *builder { return b.replace(int32(b.checkIndex(i)), i+1, "") }))
	m.Method(self+" reverse()", lang.Fn1((*builder).reverse))
	m.Method("void setLength(int length)", lang.Do2(func(_ *lang.Env, b *builder, length int32) { b.setLength(length) }))
	m.Method("void setCharAt(int index, char value)", lang.Do3(func(_ *lang.Env, b *builder, i int32, c lang.Char) { b.chars[b.checkIndex(i)] = c }))
	for signature, impl := range map[string]lang.Impl{
		"int length()":                         lang.Fn1(func(b *builder) int32 { return int32(len(b.chars)) }),
		"char charAt(int index)":               lang.Fn2(func(b *builder, i int32) lang.Char { return b.chars[b.checkIndex(i)] }),
		"String substring(int start)":          lang.Fn2(func(b *builder, start int32) string { return lang.FromChars(b.span(start, int32(len(b.chars)))) }),
		"String substring(int start, int end)": lang.Fn3(func(b *builder, start, end int32) string { return lang.FromChars(b.span(start, end)) }),
		"int indexOf(String part)":             lang.Fn2(func(b *builder, part string) int32 { return indexFrom(b.String(), part, 0) }),
		"int indexOf(String part, int from)":   lang.Fn3(func(b *builder, part string, from int32) int32 { return indexFrom(b.String(), part, from) }),
		"int lastIndexOf(String part)":         lang.Fn2(func(b *builder, part string) int32 { return lastIndexFrom(b.String(), part, int32(len(b.chars))) }),
		"int compareTo(" + self + " other)":    lang.Fn2(func(a, b *builder) int32 { return lang.CompareStrings(a.String(), b.String()) }),
	} {
		m.Method(signature, impl).ReadOnly()
	}
}

type joiner struct {
	separator, prefix, suffix string
	parts                     []string
	ifEmpty                   lang.Opt[string]
}

func (*joiner) JavaClass() *lang.Class { return joinerClass }

func (j *joiner) String() string {
	if len(j.parts) == 0 && j.ifEmpty.Valid {
		return j.ifEmpty.V
	}
	return j.prefix + strings.Join(j.parts, j.separator) + j.suffix
}

// copiedText is the text of a CharSequence that is to be kept.
func copiedText(text lang.Object) string { return strings.Clone(lang.ToString(text)) }

func defineJoiner(m *lang.Members) {
	m.New("(CharSequence separator)", lang.Fn1(func(separator notNull) *joiner { return &joiner{separator: copiedText(separator)} }))
	m.New("(CharSequence separator, CharSequence prefix, CharSequence suffix)", lang.Fn3(func(separator, prefix, suffix notNull) *joiner {
		return &joiner{separator: copiedText(separator), prefix: copiedText(prefix), suffix: copiedText(suffix)}
	}))
	m.Method("StringJoiner add(CharSequence text)", lang.Fn2(func(j *joiner, text lang.Object) *joiner {
		j.parts = append(j.parts, copiedText(text))
		return j
	}))
	m.Method("StringJoiner setEmptyValue(CharSequence text)", lang.Fn2(func(j *joiner, text notNull) *joiner {
		j.ifEmpty = lang.Some(copiedText(text))
		return j
	}))
	m.Method("int length()", lang.Fn1(func(j *joiner) int32 { return textLength(j.String()) })).ReadOnly()
}

type tokenizer struct {
	rest, delimiters string
	withDelimiters   bool
}

func (*tokenizer) JavaClass() *lang.Class { return tokenizerClass }

// take returns the next token, or "" at the end.
func (t *tokenizer) take() (token string) {
	if !t.withDelimiters {
		t.rest = strings.TrimLeft(t.rest, t.delimiters)
	}
	end := strings.IndexAny(t.rest, t.delimiters)
	if end < 0 {
		end = len(t.rest)
	} else if end == 0 {
		_, end = utf8.DecodeRuneInString(t.rest)
	}
	token, t.rest = t.rest[:end], t.rest[end:]
	return token
}

func (t *tokenizer) next() string {
	token := t.take()
	if token == "" {
		throwBare(NoSuchElement)
	}
	return token
}

func defineTokenizer(m *lang.Members) {
	create := func(text, delimiters string, withDelimiters bool) *tokenizer {
		return &tokenizer{strings.Clone(text), strings.Clone(delimiters), withDelimiters}
	}
	hasMore := lang.Fn1(func(t *tokenizer) bool { ahead := *t; return ahead.take() != "" })
	m.New("(String text)", lang.Fn1(func(text string) *tokenizer { return create(text, " \t\n\r\f", false) }))
	m.New("(String text, String delimiters)", lang.Fn2(func(text, delimiters string) *tokenizer { return create(text, delimiters, false) }))
	m.New("(String text, String delimiters, boolean returnDelimiters)", lang.Fn3(create))
	m.Method("boolean hasMoreTokens()", hasMore)
	m.Method("boolean hasMoreElements()", hasMore)
	m.Method("String nextToken()", lang.Fn1((*tokenizer).next))
	m.Method("Object nextElement()", lang.Fn1(func(t *tokenizer) lang.Object { return t.next() }))
	m.Method("String nextToken(String delimiters)", lang.Fn2(func(t *tokenizer, delimiters string) string {
		t.delimiters = strings.Clone(delimiters)
		return t.next()
	}))
	m.Method("int countTokens()", lang.Fn1(func(t *tokenizer) (count int32) {
		for ahead := *t; ahead.take() != ""; {
			count++
		}
		return count
	}))
}
