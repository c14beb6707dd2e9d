package jdk

import (
	"strconv"
	"unicode"

	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() { lang.CharacterClass.Define(defineCharacter) }

// digitValue is Character.digit.
func digitValue(c rune, radix int32) int32 {
	if c >= 'Ａ' && c <= 'ｚ' {
		c -= 'Ａ' - 'A'
	}
	if radix < 2 || radix > 36 {
		return -1
	}
	v, thrown := lang.ParseInteger(string(c), int(radix), 32)
	if thrown != nil {
		return -1
	}
	return int32(v)
}

func checkedCodePoint(c int32) string {
	if c < 0 || c > unicode.MaxRune {
		lang.Throw(lang.IllegalArgument, "Not a valid Unicode code point: 0x%X", uint32(c))
	}
	return codePointText(c)
}

func defineCharacter(m *lang.Members) {
	defineBox(m, lang.CharType, lang.AppendChar, func(a, b lang.Char) int32 { return int32(a) - int32(b) })
	m.Method("char charValue()", lang.Fn1(itself[lang.Char]))
	m.Constant("char MIN_VALUE", lang.Char(0))
	m.Constant("char MAX_VALUE", lang.Char(0xFFFF))
	m.Constant("int MIN_RADIX", int32(2))
	m.Constant("int MAX_RADIX", int32(36))
	in := func(tables ...*unicode.RangeTable) func(rune) bool {
		return func(c rune) bool { return unicode.In(c, tables...) }
	}
	for name, test := range map[string]func(rune) bool{
		"isDigit": unicode.IsDigit, "isLetter": unicode.IsLetter, "isWhitespace": isWhitespace, "isISOControl": unicode.IsControl,
		"isLetterOrDigit": in(unicode.L, unicode.Nd), "isAlphabetic": in(unicode.L, unicode.Nl, unicode.Other_Alphabetic),
		"isUpperCase": in(unicode.Lu, unicode.Other_Uppercase), "isLowerCase": in(unicode.Ll, unicode.Other_Lowercase),
		"isSpaceChar": in(unicode.Z), "isSurrogate": in(unicode.Cs),
		"isJavaIdentifierStart": in(unicode.L, unicode.Nl, unicode.Sc, unicode.Pc),
		"isJavaIdentifierPart":  in(unicode.L, unicode.Nl, unicode.Sc, unicode.Pc, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Cf),
		"isHighSurrogate":       func(c rune) bool { return c&^0x3FF == 0xD800 },
		"isLowSurrogate":        func(c rune) bool { return c&^0x3FF == 0xDC00 },
	} {
		m.Static("boolean "+name+"(char c)", lang.Fn1(func(c lang.Char) bool { return test(rune(c)) }))
		m.Static("boolean "+name+"(int codePoint)", lang.Fn1(test))
	}
	for name, change := range map[string]func(rune) rune{"toUpperCase": unicode.ToUpper, "toLowerCase": unicode.ToLower, "toTitleCase": unicode.ToTitle} {
		m.Static("char "+name+"(char c)", lang.Fn1(func(c lang.Char) lang.Char { return lang.Char(change(rune(c))) }))
		m.Static("int "+name+"(int codePoint)", lang.Fn1(change))
	}
	m.Static("int digit(int c, int radix)", lang.Fn2(digitValue))
	m.Static("int getNumericValue(int c)", lang.Fn1(func(c int32) int32 { return digitValue(c, 36) })).
		Describe("0 to 9 for a digit, 10 to 35 for a Latin letter, otherwise -1.")
	m.Static("char forDigit(int digit, int radix)", lang.Fn2(func(digit, radix int32) lang.Char {
		if digit < 0 || digit >= radix || radix < 2 || radix > 36 {
			return 0
		}
		return lang.Char(strconv.FormatInt(int64(digit), 36)[0])
	}))
	m.Static("String toString(int codePoint)", lang.Fn1(checkedCodePoint))
	m.Static("char[] toChars(int codePoint)", lang.Fn1(func(c int32) *lang.Array { return lang.NewArray(lang.CharType, lang.Chars(checkedCodePoint(c))) }))
	m.Static("int charCount(int codePoint)", lang.Fn1(func(c int32) int32 { return textLength(string(c)) }))
}
