package routines

import (
	"crypto/rand"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
)

var (
	talendStringClass     = lang.Declare("routines.TalendString")
	talendStringUtilClass = lang.DeclareImmutable("routines.TalendStringUtil<T,Y>")
)

func init() {
	talendStringClass.Define(defineTalendString)
	talendStringUtilClass.Define(defineTalendStringUtil)
}

const firstAccented = 'À'

// unaccented holds what Talend writes for U+00C0 to U+00FF, and one spare entry. The digit 0 for Ø and the B for ß are Talend's.
var unaccented = sync.OnceValue(func() []string {
	return strings.Fields("A A A A A A AE C E E E E I I I I D N O O O O O * 0 U U U U Y _ B " +
		"a a a a a a ae c e e e e i i i i d n o o o o o / 0 u u u u y _ y y")
})

var xmlEscaper = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "'", "&apos;", `"`, "&quot;")
})

func defineTalendString(m *lang.Members) {
	m.Static("String replaceSpecialCharForXML(String text)", lang.Fn1(xmlEscaper().Replace)).
		Describe("Escapes the five characters that are special in XML.")
	m.Static("String checkCDATAForXML(String text)", lang.Fn1(func(text string) string {
		if strings.HasPrefix(text, "<![CDATA[") && strings.HasSuffix(text, "]]>") {
			return text
		}
		return xmlEscaper().Replace(text)
	})).Describe("Escapes a text for XML unless it is a CDATA section.")
	m.Static("String getAsciiRandomString(int length)", lang.Fn1(randomText)).With(lang.Volatile).Describe("Returns random letters and digits.")
	m.Static("String talendTrim(String text, char padding, int align)", lang.Fn3(talendTrim)).
		Describe("Removes a character from the end if align is negative, from the start if positive, and from both if 0.")
	m.Static("String addEscapeChars(String text, char escape)", lang.Fn2(addEscapes)).
		Describe("Puts a character before everything but letters, digits, _ and whitespace.")
	m.Static("String removeAccents(String text)", lang.EnvFn1(removeAccents)).
		Describe("Replaces the letters from À to ÿ with plain ones. Ø becomes the digit 0, and ß becomes B.")
	m.Static("List<String> getMap()", lang.Fn0(func() *lang.List { return &lang.List{Items: lang.NewArray(lang.StringType, unaccented()).Items} })).
		Describe("Returns the replacements that removeAccents uses.")
	m.Static("String unionString(String separator, Object... values)", lang.Fn2(func(separator maybeText, values lang.Object) maybeText {
		if values == nil {
			return maybeText{}
		}
		return lang.Some(join(lang.Cast[*lang.Array](values).Items, separator))
	})).Describe("Joins values with a separator, writing null as null.")
}

func join(values []lang.Object, separator maybeText) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = lang.ToString(value)
	}
	return strings.Join(texts, separator.Or("null"))
}

// randomText draws from a secure source, as Talend does: jobs make passwords with it.
func randomText(size int32) string {
	const alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	var text []byte
	var random [32]byte
	for len(text) < int(size) {
		_, _ = rand.Read(random[:]) // it never fails
		for _, b := range random {
			if int(b%64) < len(alphabet) && len(text) < int(size) {
				text = append(text, alphabet[b%64])
			}
		}
	}
	return lang.View(text)
}

func talendTrim(text maybeText, padding lang.Char, align int32) maybeText {
	isPadding := func(r rune) bool { return r == rune(padding) }
	if align >= 0 {
		text.V = strings.TrimLeftFunc(text.V, isPadding)
	}
	if align > 0 {
		return text
	}
	// Talend uses the regular expression $, which also matches before a last line break.
	for _, lineBreak := range [...]string{"\r\n", "\n", "\r", "\u0085", "\u2028", "\u2029"} {
		if body, found := strings.CutSuffix(text.V, lineBreak); found && !strings.ContainsFunc(lineBreak, isPadding) {
			text.V = strings.TrimRightFunc(body, isPadding) + lineBreak
			return text
		}
	}
	text.V = strings.TrimRightFunc(text.V, isPadding)
	return text
}

func addEscapes(text string, escape lang.Char) string {
	special := regex.MustCompile(`[^\p{L}\p{Nd}_\p{javaWhitespace}]`, 0)
	return special.ReplaceAll(text, regex.QuoteReplacement(lang.ToString(escape))+"$0")
}

func removeAccents(env *lang.Env, text string) string {
	const lead = 0xC3 // the first byte of every letter in the table
	at := strings.IndexByte(text, lead)
	if at < 0 {
		return text
	}
	plain, table := env.Text(), unaccented()
	for ; at >= 0; at = strings.IndexByte(text, lead) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if size == 1 {
			plain = append(plain, text[:at+1]...)
		} else {
			plain = append(append(plain, text[:at]...), table[r-firstAccented]...)
		}
		text = text[at+size:]
	}
	return env.Keep(append(plain, text...))
}

// stringUtil is an instance of TalendStringUtil, whose methods are not static.
type stringUtil struct{}

// JavaClass implements [lang.Instance].
func (*stringUtil) JavaClass() *lang.Class { return talendStringUtilClass }

func defineTalendStringUtil(m *lang.Members) {
	m.New("()", lang.Fn0(func() *stringUtil { return &stringUtil{} })).Describe("Makes the object on which DECODE is called.")
	m.Method("Y DECODE(T value, Y fallback, Map<T,Y> results)", lang.Fn4(func(_ *stringUtil, value, fallback lang.Object, results lang.Map) lang.Object {
		if result, found := results.Get(value); found {
			return result
		}
		return fallback
	})).Describe("Looks a value up in a map, with a fallback.")
	m.Method("Y DECODE(T value, Y fallback, Object... pairs)", lang.Fn4(func(_ *stringUtil, value, result lang.Object, pairs *lang.Array) lang.Object {
		if len(pairs.Items)%2 != 0 {
			lang.Throw(lang.IllegalArgument, "Parameter searchAndResult should be in pair.")
		}
		for i := 0; i < len(pairs.Items); i += 2 {
			if lang.Equals(value, pairs.Items[i]) {
				result = pairs.Items[i+1]
			}
		}
		return result
	})).Describe("Looks a value up in pairs of a key and a result, with a fallback. The last match wins.")
}
