package jdk

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// maxTextBytes is the size at which a JVM, too, refuses to make a string.
const maxTextBytes = 1<<31 - 1

// byteOffset converts a UTF-16 index. An index inside a surrogate pair gives the end of the pair, and inPair.
// The offset is -1 for an index beyond the end.
func byteOffset(s string, index int) (offset int, inPair bool) {
	if index <= len(s) && lang.IsASCII(s[:index]) {
		return index, false
	}
	for ; index > 0 && offset < len(s); index-- {
		if s[offset] >= 0xF0 {
			index--
		}
		for offset++; offset < len(s) && !utf8.RuneStart(s[offset]); {
			offset++
		}
	}
	if index > 0 {
		return -1, false
	}
	return offset, index < 0
}

// clampedOffset is byteOffset for methods that accept any index.
func clampedOffset(s string, index int32) int {
	if offset, _ := byteOffset(s, max(int(index), 0)); offset >= 0 {
		return offset
	}
	return len(s)
}

// charIndex converts the byte offset that a search returned.
func charIndex(s string, offset int) int32 {
	if offset < 0 {
		return -1
	}
	return textLength(s[:offset])
}

func textLength(s string) int32 { return int32(lang.Length(s)) }

// Substring is String.substring. The result is a view into s.
func Substring(s string, begin, end int32) string {
	if begin >= 0 && begin <= end {
		if int(end) <= len(s) && lang.IsASCII(s[:end]) {
			return s[begin:end]
		}
		from, splitsFirst := byteOffset(s, int(begin))
		to, splitsLast := byteOffset(s, int(end))
		if to >= 0 && (splitsFirst || splitsLast) {
			return lang.FromChars(lang.Chars(s)[begin:end])
		}
		if to >= 0 {
			return s[from:to]
		}
	}
	panic(lang.NewThrowable(lang.StringIndexOutOfBounds, "begin %d, end %d, length %d", begin, end, lang.Length(s)))
}

// CharAt is String.charAt.
func CharAt(s string, index int32) lang.Char {
	if index >= 0 && int(index) < len(s) && lang.IsASCII(s[:index+1]) {
		return lang.Char(s[index])
	}
	if index < 0 || index >= textLength(s) {
		lang.Throw(lang.StringIndexOutOfBounds, "String index out of range: %d", index)
	}
	offset, inPair := byteOffset(s, int(index))
	if inPair {
		return lang.Chars(s[max(offset-4, 0):offset])[1]
	}
	if r, size := utf8.DecodeRuneInString(s[offset:]); size > 1 && r <= 0xFFFF {
		return lang.Char(r)
	}
	return lang.Chars(s[offset:min(offset+4, len(s))])[0]
}

func codePointAt(s string, index int32) int32 {
	if index < 0 || index >= textLength(s) {
		lang.Throw(lang.StringIndexOutOfBounds, "index %d, length %d", index, lang.Length(s))
	}
	c := rune(CharAt(s, index))
	if utf16.IsSurrogate(c) && index+1 < textLength(s) {
		if pair := utf16.DecodeRune(c, rune(CharAt(s, index+1))); pair != utf8.RuneError {
			return pair
		}
	}
	return c
}

// codePointText is the string of one code point, or of half a surrogate pair.
func codePointText(c int32) string {
	if utf16.IsSurrogate(c) {
		return string(lang.AppendChar(nil, lang.Char(c)))
	}
	return string(c)
}

func indexFrom(s, part string, from int32) int32 {
	offset := clampedOffset(s, from)
	i := strings.Index(s[offset:], part)
	if i < 0 {
		return -1
	}
	return charIndex(s, offset+i)
}

func lastIndexFrom(s, part string, from int32) int32 {
	if from < 0 {
		return -1
	}
	offset, inPair := byteOffset(s, min(int(from), lang.Length(s)))
	if inPair {
		offset--
	}
	return charIndex(s, strings.LastIndex(s[:min(offset+len(part), len(s))], part))
}

// ToUpperCase is String.toUpperCase.
func ToUpperCase(env *lang.Env, s string) string { return changeCase(env, s, 'a', DefaultLocale) }

// ToLowerCase is String.toLowerCase.
func ToLowerCase(env *lang.Env, s string) string { return changeCase(env, s, 'A', DefaultLocale) }

// changeCase changes the letters of the alphabet that starts at first to the other case.
func changeCase(env *lang.Env, s string, first byte, locale *Locale) string {
	dotted := locale != DefaultLocale && (locale.Language == "tr" || locale.Language == "az")
	text, seen := env.Text(), uint64(0)
	// Eight letters at a time: in ASCII, each sum carries into a byte's top bit exactly when the byte is past a bound.
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for at := 0; at < len(s); at += 8 {
		word := lang.Word(s[at:min(at+8, len(s))])
		letters := (word + ones*uint64(0x80-first)) &^ (word + ones*uint64(0x80-first-26)) & tops
		text, seen = binary.LittleEndian.AppendUint64(text, word^letters>>2), seen|word
	}
	if seen&tops == 0 && !dotted {
		return env.Keep(text[:len(s)])
	}
	simple, caser := unicode.ToUpper, cases.Upper
	if first == 'A' {
		simple, caser = unicode.ToLower, cases.Lower
	}
	text = text[:0]
	for _, r := range s {
		// Other letters may depend on their neighbours, or become several.
		if dotted || r == 'ß' || r >= 'İ' && (r < 0x150 || r > 0x17F) && (r < 0x400 || r > 0x4FF) {
			return caser(locale.tag()).String(s)
		}
		text = utf8.AppendRune(text, simple(r))
	}
	return env.Keep(text)
}

func foldCase(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

func compareIgnoringCase(a, b string) int32 {
	for a != "" && b != "" {
		x, sizeA := utf8.DecodeRuneInString(a)
		y, sizeB := utf8.DecodeRuneInString(b)
		if x != y && foldCase(x) != foldCase(y) {
			return foldCase(x) - foldCase(y)
		}
		a, b = a[sizeA:], b[sizeB:]
	}
	return textLength(a) - textLength(b)
}

// Replace is String.replace.
func Replace(env *lang.Env, s, old, replacement string) string {
	if old == "" {
		return strings.ReplaceAll(s, old, replacement)
	}
	i := strings.Index(s, old)
	if i < 0 {
		return s
	}
	text := env.Text()
	for ; i >= 0; i = strings.Index(s, old) {
		text, s = append(append(text, s[:i]...), replacement...), s[i+len(old):]
	}
	return env.Keep(append(text, s...))
}

func repeatText(s string, count int32) string {
	if count < 0 {
		lang.Throw(lang.IllegalArgument, "count is negative: %d", count)
	}
	if int64(len(s))*int64(count) > maxTextBytes {
		lang.Throw(lang.OutOfMemory, "Required length exceeds implementation limit")
	}
	return strings.Repeat(s, int(count))
}

// isWhitespace is Character.isWhitespace, which leaves out the no-break spaces.
func isWhitespace(r rune) bool {
	return r >= '\t' && r <= '\r' || r >= 0x1C && r <= ' ' || r > 0xA0 && r != 0x2007 && r != 0x202F && unicode.Is(unicode.Z, r)
}
