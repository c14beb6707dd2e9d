package jdk

import (
	"iter"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
)

func init() {
	for _, define := range []func(*lang.Members){defineStringMakers, defineStringTests, defineStringSearch, defineStringChanges, defineStringRegex} {
		lang.StringClass.Define(define)
	}
	lang.CharSequenceClass.Define(func(m *lang.Members) {
		m.Method("int length()", lang.Fn1(func(s notNull) int32 { return textLength(lang.ToString(s)) })).ReadOnly()
		m.Method("boolean isEmpty()", lang.Fn1(func(s notNull) bool { return lang.ToString(s) == "" })).ReadOnly()
		m.Method("char charAt(int index)", lang.Fn2(func(s notNull, i int32) lang.Char { return CharAt(lang.ToString(s), i) })).ReadOnly()
		m.Method("CharSequence subSequence(int begin, int end)", lang.Fn3(func(s notNull, begin, end int32) lang.Object {
			return Substring(lang.ToString(s), begin, end)
		})).ReadOnly()
	})
}

func charsText(chars *lang.Array) string { return lang.FromChars(valuesOf[lang.Char](chars)) }

func checkSpan(offset, count int32, length int) {
	if offset < 0 || count < 0 || int(offset)+int(count) > length {
		lang.Throw(lang.StringIndexOutOfBounds, "offset %d, count %d, length %d", offset, count, length)
	}
}

func charsSpan(chars *lang.Array, offset, count int32) string {
	checkSpan(offset, count, len(chars.Items))
	return charsText(&lang.Array{Items: chars.Items[offset : offset+count]})
}

func bytesSpan(data []byte, offset, count int32) []byte {
	checkSpan(offset, count, len(data))
	return data[offset : offset+count]
}

func joinTexts(separator notNull, items iter.Seq[lang.Object]) string {
	var texts []string
	for item := range items {
		texts = append(texts, lang.ToString(item))
	}
	return strings.Join(texts, lang.ToString(separator))
}

// textOf is String.valueOf for a primitive, which needs no box.
func textOf[T any](appendText func([]byte, T) []byte) lang.Impl {
	return lang.EnvFn1(func(env *lang.Env, v T) string { return env.Keep(appendText(env.Text(), v)) })
}

func defineStringMakers(m *lang.Members) {
	m.New("()", lang.Fn0(func() string { return "" }))
	m.New("(String text)", lang.Fn1(itself[string]))
	m.New("(CharSequence builder)", lang.Fn1(func(b notNull) string { return lang.ToString(b) }))
	m.New("(char[] chars)", lang.Fn1(charsText))
	m.New("(char[] chars, int offset, int count)", lang.Fn3(charsSpan))
	m.New("(byte[] bytes)", lang.Fn1(func(data []byte) string { return decodeText(data, defaultCharset()) }))
	m.New("(byte[] bytes, int offset, int count)", lang.Fn3(func(data []byte, offset, count int32) string {
		return decodeText(bytesSpan(data, offset, count), defaultCharset())
	}))
	m.Method("byte[] getBytes()", lang.Fn1(func(s string) []byte { return encodeText(s, defaultCharset()) })).Describe("The text in UTF-8.")
	for _, encoding := range encodingParams {
		m.New("(byte[] bytes, "+encoding+")", lang.Fn2(func(data []byte, c notNull) string { return decodeText(data, charsetOf(c)) }))
		m.New("(byte[] bytes, int offset, int count, "+encoding+")", lang.Fn4(func(data []byte, offset, count int32, c notNull) string {
			return decodeText(bytesSpan(data, offset, count), charsetOf(c))
		}))
		m.Method("byte[] getBytes("+encoding+")", lang.Fn2(func(s string, c notNull) []byte { return encodeText(s, charsetOf(c)) }))
	}
	m.Static("String valueOf(Object value)", lang.Fn1(lang.ToString)).Describe(`The value as text; "null" for null.`)
	m.Static("String valueOf(boolean value)", lang.Fn1(func(v bool) string { return lang.ToString(v) }))
	m.Static("String valueOf(char value)", textOf(lang.AppendChar))
	m.Static("String valueOf(int value)", textOf(appendInteger[int32]))
	m.Static("String valueOf(long value)", textOf(appendInteger[int64]))
	m.Static("String valueOf(float value)", textOf(appendFloat32))
	m.Static("String valueOf(double value)", textOf(appendFloat64))
	for _, name := range []string{"valueOf", "copyValueOf"} {
		m.Static("String "+name+"(char[] chars)", lang.Fn1(charsText))
		m.Static("String "+name+"(char[] chars, int offset, int count)", lang.Fn3(charsSpan))
	}
	m.Static("String join(CharSequence separator, CharSequence... items)", lang.Fn2(func(separator notNull, items *lang.Array) string {
		return joinTexts(separator, items.All())
	})).Describe("The items with a separator between them.")
	m.Static("String join(CharSequence separator, Iterable items)", lang.Fn2(func(separator notNull, items lang.Iterable) string {
		return joinTexts(separator, items.All())
	}))
	format := lang.Site2(func(env *lang.Env) func(string, lang.Object) string {
		var site formatSite
		return func(pattern string, args lang.Object) string { return site.format(env, DefaultLocale, pattern, args) }
	})
	m.Static("String format(String format, Object... args)", format).Describe("Fills in a format such as %s, %05d or %.2f.")
	m.Method("String formatted(Object... args)", format)
	m.Static("String format(Locale locale, String format, Object... args)", lang.Site3(func(env *lang.Env) func(lang.Object, string, lang.Object) string {
		var site formatSite
		return func(locale lang.Object, pattern string, args lang.Object) string {
			return site.format(env, localeOrDefault(locale), pattern, args)
		}
	}))
	m.Constant("Comparator<String> CASE_INSENSITIVE_ORDER", &comparator{func(a, b lang.Object) int32 {
		return compareIgnoringCase(lang.Cast[string](a), lang.Cast[string](b))
	}})
}

func regionMatches(s string, ignoreCase bool, at int32, other string, otherAt, length int32) bool {
	if at < 0 || otherAt < 0 || int(at)+int(length) > lang.Length(s) || int(otherAt)+int(length) > lang.Length(other) {
		return false
	}
	if length <= 0 {
		return true
	}
	a, b := Substring(s, at, at+length), Substring(other, otherAt, otherAt+length)
	return a == b || ignoreCase && compareIgnoringCase(a, b) == 0
}

func defineStringTests(m *lang.Members) {
	m.Method("int length()", lang.Fn1(textLength)).Describe("The number of UTF-16 characters.")
	m.Method("boolean isEmpty()", lang.Fn1(func(s string) bool { return s == "" })).Describe("Whether the length is 0.")
	m.Method("boolean isBlank()", lang.Fn1(func(s string) bool { return strings.TrimLeftFunc(s, isWhitespace) == "" })).
		Describe("Whether there is nothing but white space.")
	m.Method("boolean equals(String other)", lang.Fn2(func(s string, other lang.Opt[string]) bool { return other.Valid && s == other.V })).
		Describe("Whether the other text is the same; false for null.")
	m.Method("boolean equalsIgnoreCase(String other)", lang.Fn2(func(s string, other lang.Opt[string]) bool {
		return other.Valid && compareIgnoringCase(s, other.V) == 0
	})).Describe("Whether the other text is the same but for case; false for null.")
	m.Method("boolean contentEquals(CharSequence other)", lang.Fn2(func(s string, other notNull) bool { return s == lang.ToString(other) }))
	m.Method("int compareTo(String other)", lang.Fn2(lang.CompareStrings)).Describe("Negative, 0 or positive, in order of character code.")
	m.Method("int compareToIgnoreCase(String other)", lang.Fn2(compareIgnoringCase))
	m.Method("int hashCode()", lang.Fn1(lang.HashString))
	m.Method("boolean contains(String part)", lang.Fn2(strings.Contains)).Describe("Whether part occurs in the text.")
	m.Method("boolean contains(CharSequence part)", lang.Fn2(func(s string, part notNull) bool { return strings.Contains(s, lang.ToString(part)) }))
	m.Method("boolean startsWith(String prefix)", lang.Fn2(strings.HasPrefix)).Describe("Whether the text starts with prefix.")
	m.Method("boolean startsWith(String prefix, int at)", lang.Fn3(func(s, prefix string, at int32) bool {
		return regionMatches(s, false, at, prefix, 0, textLength(prefix))
	}))
	m.Method("boolean endsWith(String suffix)", lang.Fn2(strings.HasSuffix)).Describe("Whether the text ends with suffix.")
	m.Method("boolean regionMatches(int at, String other, int otherAt, int length)", lang.Fn5(func(s string, at int32, other string, otherAt, length int32) bool {
		return regionMatches(s, false, at, other, otherAt, length)
	}))
	m.Method("boolean regionMatches(boolean ignoreCase, int at, String other, int otherAt, int length)", lang.Fn6(regionMatches))
}

func defineStringSearch(m *lang.Members) {
	m.Method("char charAt(int index)", lang.Fn2(CharAt)).Describe("The character at an index, from 0.")
	m.Method("int codePointAt(int index)", lang.Fn2(codePointAt))
	m.Method("int codePointCount(int begin, int end)", lang.Fn3(func(s string, begin, end int32) int32 {
		if begin < 0 || begin > end || end > textLength(s) {
			throwBare(lang.IndexOutOfBounds)
		}
		count := int32(0)
		for _, c := range lang.Bytes(Substring(s, begin, end)) {
			if utf8.RuneStart(c) {
				count++
			}
		}
		return count
	}))
	m.Method("int indexOf(String part)", lang.Fn2(func(s, part string) int32 { return charIndex(s, strings.Index(s, part)) })).
		Describe("Where part first occurs, from 0; -1 if it does not.")
	m.Method("int indexOf(String part, int from)", lang.Fn3(indexFrom))
	m.Method("int indexOf(int character)", lang.Fn2(func(s string, c int32) int32 { return charIndex(s, strings.IndexRune(s, c)) }))
	m.Method("int indexOf(int character, int from)", lang.Fn3(func(s string, c, from int32) int32 { return indexFrom(s, codePointText(c), from) }))
	m.Method("int lastIndexOf(String part)", lang.Fn2(func(s, part string) int32 { return charIndex(s, strings.LastIndex(s, part)) })).
		Describe("Where part last occurs, from 0; -1 if it does not.")
	m.Method("int lastIndexOf(String part, int from)", lang.Fn3(lastIndexFrom))
	m.Method("int lastIndexOf(int character)", lang.Fn2(func(s string, c int32) int32 { return lastIndexFrom(s, codePointText(c), math.MaxInt32) }))
	m.Method("int lastIndexOf(int character, int from)", lang.Fn3(func(s string, c, from int32) int32 { return lastIndexFrom(s, codePointText(c), from) }))
}

func defineStringChanges(m *lang.Members) {
	m.Method("String toString()", lang.Fn1(itself[string]))
	m.Method("String intern()", lang.Fn1(itself[string]))
	m.Method("char[] toCharArray()", lang.Fn1(func(s string) *lang.Array { return lang.NewArray(lang.CharType, lang.Chars(s)) }))
	m.Method("String substring(int begin)", lang.Fn2(func(s string, begin int32) string { return Substring(s, begin, textLength(s)) })).
		Describe("The text from an index, counted from 0.")
	m.Method("String substring(int begin, int end)", lang.Fn3(Substring)).Describe("The text from begin up to, and without, end.")
	m.Method("String trim()", lang.Fn1(lang.Trim)).Describe("The text without spaces and control characters at its ends.")
	m.Method("String strip()", lang.Fn1(func(s string) string { return strings.TrimFunc(s, isWhitespace) })).
		Describe("The text without Unicode white space at its ends.")
	m.Method("String stripLeading()", lang.Fn1(func(s string) string { return strings.TrimLeftFunc(s, isWhitespace) }))
	m.Method("String stripTrailing()", lang.Fn1(func(s string) string { return strings.TrimRightFunc(s, isWhitespace) }))
	m.Method("String toUpperCase()", lang.EnvFn1(ToUpperCase)).Describe("The text in capitals.")
	m.Method("String toLowerCase()", lang.EnvFn1(ToLowerCase)).Describe("The text in small letters.")
	m.Method("String toUpperCase(Locale locale)", lang.EnvFn2(func(env *lang.Env, s string, l *Locale) string { return changeCase(env, s, 'a', l) }))
	m.Method("String toLowerCase(Locale locale)", lang.EnvFn2(func(env *lang.Env, s string, l *Locale) string { return changeCase(env, s, 'A', l) }))
	m.Method("String concat(String more)", lang.EnvFn2(func(env *lang.Env, s, more string) string {
		return env.Keep(append(append(env.Text(), s...), more...))
	})).Describe("The text followed by more.")
	m.Method("String repeat(int count)", lang.Fn2(repeatText)).Describe("The text, count times.")
	m.Method("String replace(String old, String replacement)", lang.EnvFn3(Replace)).Describe("Replaces every occurrence of plain text.")
	m.Method("String replace(CharSequence old, CharSequence replacement)", lang.EnvFn3(func(env *lang.Env, s string, old, replacement notNull) string {
		return Replace(env, s, lang.ToString(old), lang.ToString(replacement))
	}))
	m.Method("String replace(char old, char replacement)", lang.EnvFn3(func(env *lang.Env, s string, old, replacement lang.Char) string {
		var from, to [3]byte
		return Replace(env, s, lang.View(lang.AppendChar(from[:0], old)), lang.View(lang.AppendChar(to[:0], replacement)))
	}))
}

func defineStringRegex(m *lang.Members) {
	replace := func(all bool) lang.Impl {
		return lang.Site3(func(env *lang.Env) func(s, pattern, replacement string) string {
			var site regex.Site
			return func(s, pattern, replacement string) string {
				return site.Pattern(pattern).Replace(&env.Arena, s, replacement, all)
			}
		})
	}
	m.Method("String replaceAll(String regex, String replacement)", replace(true)).
		Describe("Replaces every match of a regular expression; $1 is its first group.")
	m.Method("String replaceFirst(String regex, String replacement)", replace(false)).Describe("Replaces the first match of a regular expression.")
	m.Method("boolean matches(String regex)", lang.Site2(func(*lang.Env) func(s, pattern string) bool {
		var site regex.Site
		return func(s, pattern string) bool { return site.Pattern(pattern).Matches(s) }
	})).Describe("Whether the whole text matches a regular expression.")
	m.Method("String[] split(String regex)", lang.Site2(func(*lang.Env) func(s, pattern string) *lang.Array {
		var site regex.Site
		return func(s, pattern string) *lang.Array { return splitText(site.Pattern(pattern), s, 0) }
	})).Describe("The parts between matches of a regular expression, without empty ones at the end.")
	m.Method("String[] split(String regex, int limit)", lang.Site3(func(*lang.Env) func(s, pattern string, limit int32) *lang.Array {
		var site regex.Site
		return func(s, pattern string, limit int32) *lang.Array { return splitText(site.Pattern(pattern), s, limit) }
	})).Describe("At most limit parts; a negative limit keeps empty parts at the end.")
}

// splitText copies s, since the array may outlive the row.
func splitText(p *regex.Pattern, s string, limit int32) *lang.Array {
	return lang.NewArray(lang.StringType, p.Split(strings.Clone(s), int(limit)))
}
