package routines

import (
	"slices"
	"strings"
	"unicode"

	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
)

var stringHandlingClass = lang.Declare("routines.StringHandling")

func init() {
	stringHandlingClass.Define(defineTextEdits)
	stringHandlingClass.Define(defineTextSearches)
	stringHandlingClass.Define(defineTrimAndPad)
}

// nullSafe wraps a function of a text, for which null gives null.
func nullSafe(f func(*lang.Env, string) string) lang.Impl {
	return lang.EnvFn1(func(env *lang.Env, text maybeText) maybeText {
		if text.Valid {
			text.V = f(env, text.V)
		}
		return text
	})
}

func length(text string) int32 { return int32(lang.Length(text)) }

func isBlank(r rune) bool { return r <= ' ' }

func defineTextEdits(m *lang.Members) {
	edit := func(name, doc string, f func(*lang.Env, string) string) {
		m.Static("String "+name+"(String text)", nullSafe(f)).Describe(doc + " Null gives null.")
	}
	quoted := func(quote byte) func(*lang.Env, string) string {
		return func(env *lang.Env, text string) string {
			return env.Keep(append(append(append(env.Text(), quote), text...), quote))
		}
	}
	edit("UPCASE", "Converts a text to upper case.", jdk.ToUpperCase)
	edit("DOWNCASE", "Converts a text to lower case.", jdk.ToLowerCase)
	edit("DQUOTE", "Puts double quotes around a text, and escapes nothing.", quoted('"'))
	edit("SQUOTE", "Puts single quotes around a text, and escapes nothing.", quoted('\''))
	edit("TRIM", "Removes blanks from both ends.", func(_ *lang.Env, text string) string { return lang.Trim(text) })
	edit("FTRIM", "Removes blanks from the front.", func(_ *lang.Env, text string) string { return strings.TrimLeftFunc(text, isBlank) })
	edit("BTRIM", "Removes blanks from the back only.", func(_ *lang.Env, text string) string { return strings.TrimRightFunc(text, isBlank) })
	for _, name := range [...]string{"CHANGE", "EREPLACE"} {
		m.Static("String "+name+"(String text, String regex, String replacement)", replacing(func(text, _, _ maybeText, _ *regex.Site) maybeText {
			return text
		})).Describe("Replaces every match of a regular expression. If any argument is null, the text is returned.")
	}
	m.Static("String LEFT(String text, int count)", lang.Fn2(func(text maybeText, count int32) maybeText {
		if text.Valid {
			text.V = jdk.Substring(text.V, 0, min(length(text.V), count))
		}
		return text
	})).Describe("Returns the first characters of a text, or all of a shorter one. Null gives null.")
	m.Static("String RIGHT(String text, int count)", lang.Fn2(func(text maybeText, count int32) maybeText {
		if n := length(text.V); text.Valid {
			text.V = jdk.Substring(text.V, n-min(n, count), n)
		}
		return text
	})).Describe("Returns the last characters of a text, or all of a shorter one. Null gives null.")
	m.Static("String SUBSTR(String text, int start, Integer length)", lang.Fn3(substr)).
		Describe("Returns part of a text, counted from 1, or from the end if negative. Null or empty gives null.")
	m.Static("String SPACE(int count)", lang.Fn1(func(count int32) string { return filler(" ", count) })).Describe("Returns that many spaces.")
	m.Static("String STR(char letter, int count)", lang.Fn2(func(letter lang.Char, count int32) string {
		return filler(lang.ToString(letter), count)
	})).Describe("Repeats a character.")
	m.Static("String TO_CHAR(Object number)", lang.Fn1(numberToChar)).
		Describe("Writes a number without an exponent if it is between 1e-16 and 1e16. Null gives null.")
}

// replacing is String.replaceAll, with its own rule for when an argument is null.
func replacing(onNull func(text, pattern, replacement maybeText, site *regex.Site) maybeText) lang.Impl {
	return lang.Site3(func(env *lang.Env) func(text, pattern, replacement maybeText) maybeText {
		var site regex.Site
		return func(text, pattern, replacement maybeText) maybeText {
			if !text.Valid || !pattern.Valid || !replacement.Valid {
				return onNull(text, pattern, replacement, &site)
			}
			return lang.Some(site.Pattern(pattern.V).Replace(&env.Arena, text.V, replacement.V, true))
		}
	})
}

func substr(text maybeText, start int32, count maybeInt) maybeText {
	if vacant(text) {
		return maybeText{}
	}
	n := length(text.V)
	switch {
	case start > n || count.Valid && count.V <= 0:
		return lang.Some("")
	case start > 0:
		start--
	case start < 0:
		start = max(n+start, 0)
	}
	if count.Valid {
		n = min(n, start+count.V)
	}
	return lang.Some(jdk.Substring(text.V, start, n))
}

func numberToChar(number lang.Object) maybeText {
	if number == nil {
		return maybeText{}
	}
	text := lang.ToString(number)
	if n := jdk.ParseDecimal(text); n.Abs().Cmp(decimal.New(1, -16)) < 0 && n.Abs().Cmp(decimal.New(1, 16)) > 0 {
		text = string(n.AppendPlain(nil))
	}
	return lang.Some(text)
}

func defineTextSearches(m *lang.Members) {
	m.Static("int LEN(String text)", lang.Fn1(func(text maybeText) int32 {
		if !text.Valid {
			return -1
		}
		return length(text.V)
	})).Describe("Returns the length of a text; -1 for null.")
	m.Static("int INDEX(String text, String part)", lang.Fn2(func(text, part maybeText) int32 {
		if at := strings.Index(text.V, part.V); at >= 0 && text.Valid && part.Valid {
			return length(text.V[:at])
		}
		return -1
	})).Describe("Returns where a part first occurs, counted from 0; -1 if it does not, or for null.")
	m.Static("int COUNT(String text, String part)", lang.Fn2(count)).Describe("Counts the occurrences of a part, overlapping ones too. Null gives 0.")
	m.Static("boolean ALPHA(String text)", lang.Fn1(func(text maybeText) bool { return text.Valid && slices.IsSorted(lang.Chars(text.V)) })).
		Describe("Tests whether the characters are in ascending order. For letters, use IS_ALPHA.")
	m.Static("boolean IS_ALPHA(String text)", lang.Fn1(func(text maybeText) bool {
		return text.Valid && !strings.ContainsFunc(text.V, func(r rune) bool { return r > 0xFFFF || !unicode.IsLetter(r) })
	})).Describe("Tests whether every character is a letter. Null gives false.")
	const instrDoc = "Finds an occurrence of a part, counted from 1 at the start; a negative start searches backwards. 0 means none."
	m.Static("Integer INSTR(String text, String part, Integer start, Integer occurrence)", lang.Fn4(instrText)).Describe(instrDoc)
	m.Static("Integer INSTR(byte[] bytes, byte[] part, Integer start, Integer occurrence)", lang.Fn4(instrBytes)).Describe(instrDoc)
}

func count(text, part maybeText) (n int32) {
	if !text.Valid || !part.Valid {
		return 0
	}
	if part.V == "" {
		lang.Throw(lang.IllegalArgument, "StringHandling.COUNT cannot count an empty text; in Talend this call never returns")
	}
	for found, rest := strings.Index(text.V, part.V), text.V; found >= 0; found = strings.Index(rest, part.V) {
		n, rest = n+1, rest[found+1:]
	}
	return n
}

func instrArguments(start, occurrence maybeInt) (from, nth int32) {
	if from, nth = start.Or(1), occurrence.Or(1); nth <= 0 {
		lang.Throw(lang.IllegalArgument, "The occurrence argument can only accept a positive integer greater than 0.")
	}
	return from + flag(from == 0), nth
}

// findNth returns the position, from 1, of the nth occurrence, overlapping ones too; 0 if there is none.
func findNth[T comparable](items, part []T, nth int32) int32 {
	for i := 0; i+len(part) <= len(items); i++ {
		if nth -= flag(slices.Equal(items[i:i+len(part)], part)); nth == 0 {
			return int32(i) + 1
		}
	}
	return 0
}

func instrText(text, part maybeText, start, occurrence maybeInt) maybeInt {
	n := length(text.V)
	if vacant(text) || vacant(part) || n == 1 {
		return maybeInt{}
	}
	from, nth := instrArguments(start, occurrence)
	if from > 0 {
		return lang.Some(findNth(lang.Chars(jdk.Substring(text.V, from-1, n)), lang.Chars(part.V), nth))
	}
	rest := jdk.Substring(text.V, 0, n+from+1)
	for ; nth > 0; nth-- {
		at := strings.LastIndex(rest, part.V)
		if at < 0 {
			return lang.Some[int32](0)
		}
		rest = rest[:at]
	}
	return lang.Some(length(rest) + 1)
}

func instrBytes(first, second lang.Object, start, occurrence maybeInt) maybeInt {
	data, _ := first.([]byte)
	part, _ := second.([]byte)
	if second == nil || len(data) <= 1 {
		return maybeInt{}
	}
	from, nth := instrArguments(start, occurrence)
	if len(part) == 0 {
		lang.Throw(lang.ArrayIndexOutOfBounds, "Index 0 out of bounds for length 0")
	}
	if from > 0 {
		return lang.Some(findNth(data[min(int(from-1), len(data)):], part, nth))
	}
	data, part = slices.Clone(data), slices.Clone(part)
	slices.Reverse(data)
	slices.Reverse(part)
	found := findNth(data[min(-int(from)-1, len(data)):], part, nth)
	if found != 0 {
		found = int32(len(data)-len(part)) - found + 2
	}
	return lang.Some(found)
}

// maxFiller is the most characters that one routine repeats.
const maxFiller = 1 << 30

// filler repeats a text, and cuts it to count characters.
func filler(text string, count int32) string {
	if count > maxFiller {
		lang.Throw(lang.OutOfMemory, "Requested array size exceeds VM limit")
	}
	count = max(count, 0)
	return jdk.Substring(strings.Repeat(text, int(count/length(text))+1), 0, count)
}

func defineTrimAndPad(m *lang.Members) {
	for name, trimFunc := range map[string]func(string, func(rune) bool) string{"LTRIM": strings.TrimLeftFunc, "RTRIM": strings.TrimRightFunc} {
		side := map[string]string{"LTRIM": "front", "RTRIM": "back"}[name]
		trim := func(text, set maybeText) maybeText {
			switch {
			case vacant(text):
				return maybeText{}
			case vacant(set):
				return lang.Some(trimFunc(text.V, isBlank))
			}
			return lang.Some(trimFunc(text.V, func(r rune) bool { return strings.ContainsRune(set.V, r) }))
		}
		m.Static("String "+name+"(String text)", lang.Fn1(func(text maybeText) maybeText { return trim(text, maybeText{}) })).
			Describe("Removes blanks from the " + side + ". Null or empty gives null.")
		m.Static("String "+name+"(String text, String characters)", lang.Fn2(trim)).
			Describe("Removes any of the characters from the " + side + ". Null or empty gives null.")
	}
	for name, side := range map[string]string{"LPAD": "front", "RPAD": "back"} {
		doc := "Pads the " + side + " of a text to a length, and never cuts it. Null or empty gives null."
		m.Static("String "+name+"(String text, int length)", lang.EnvFn2(func(env *lang.Env, text maybeText, size int32) maybeText {
			return pad(env, text, size, maybeText{}, name == "LPAD")
		})).Describe(doc)
		m.Static("String "+name+"(String text, int length, String padding)", lang.EnvFn3(func(env *lang.Env, text maybeText, size int32, padding maybeText) maybeText {
			return pad(env, text, size, padding, name == "LPAD")
		})).Describe(doc)
	}
}

func pad(env *lang.Env, text maybeText, size int32, padding maybeText, front bool) maybeText {
	if vacant(text) || size < 1 {
		return maybeText{}
	}
	if vacant(padding) {
		padding.V = " "
	}
	missing, padded := size-length(text.V), env.Text()
	if !front {
		padded = append(padded, text.V...)
	}
	if len(padding.V) == 1 && missing <= maxFiller {
		for range missing {
			padded = append(padded, padding.V[0])
		}
	} else {
		padded = append(padded, filler(padding.V, missing)...)
	}
	if front {
		padded = append(padded, text.V...)
	}
	return lang.Some(env.Keep(padded))
}
