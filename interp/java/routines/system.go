package routines

import (
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
)

// These classes serve Talend's generated code, and jobs borrow them.
func init() {
	lang.Declare("routines.system.ParserUtils").Define(defineParserUtils)
	lang.Declare("routines.system.FormatterUtils").Define(defineFormatterUtils)
	lang.Declare("routines.system.StringUtils").Define(defineStringUtils)
}

type maybeChar = lang.Opt[lang.Char]

// defineParser adds parseTo_ for a primitive type, for which null throws, and for its box, for which null gives null.
func defineParser[T any](m *lang.Members, t *lang.Type, parse func(string) T) {
	for _, to := range [...]*lang.Type{t, t.Boxed()} {
		impl := lang.Fn1(parse)
		if !to.IsPrimitive() {
			impl = lift(conversion{from: lang.StringType, to: to}, parse)
		}
		m.Static(to.String()+" parseTo_"+to.String()+"(String text)", impl).Describe("Parses a value as a file's " + to.String() + " column is parsed.")
	}
}

func defineParserUtils(m *lang.Members) {
	defineParser(m, lang.BooleanType, func(text string) bool { return text == "1" || strings.EqualFold(text, "true") })
	defineParser(m, lang.CharType, func(text string) lang.Char { return jdk.CharAt(text, 0) })
	defineParser(m, lang.ByteType, func(text string) int8 { return int8(must(lang.DecodeInteger(text, 8))) })
	defineParser(m, lang.ShortType, parseShort)
	defineParser(m, lang.IntType, parseInt)
	defineParser(m, lang.LongType, parseLong)
	defineParser(m, lang.FloatType, parseFloat)
	defineParser(m, lang.DoubleType, parseDouble)
	m.Static("BigDecimal parseTo_BigDecimal(String text)", conversion{from: lang.StringType, to: lang.DecimalType}.impl()).
		Describe("Parses a BigDecimal. Null gives null.")
	m.Static("String parseTo_String(String text)", lang.Fn1(same[maybeText])).Describe("Returns the text.")
	const dateDoc = "Parses a whole text as a date. Null or blank gives null."
	m.Static("Date parseTo_Date(String text, String pattern, boolean lenient)", lang.Fn3(parseDateField)).Describe(dateDoc)
	m.Static("Date parseTo_Date(String text, String pattern)", lang.Fn2(func(text, pattern maybeText) maybeDate {
		return parseDateField(text, pattern, true)
	})).Describe(dateDoc)
	m.Static("Date parseTo_Date(Long seconds)", lang.Fn1(func(seconds int64) lang.Date { return lang.Date{Millis: seconds * dates.Second} })).
		Describe("Returns the date that many seconds after 1970.")
	m.Static("String parseTo_Number(String text, Character thousands, Character point)", lang.Fn3(func(text maybeText, thousands, point maybeChar) maybeText {
		text.V = replaceChar(replaceChar(text.V, thousands, ""), point, ".")
		return text
	})).Describe("Rewrites a number that has other separators into Java's form.")
}

func replaceChar(text string, old maybeChar, replacement string) string {
	if !old.Valid {
		return text
	}
	return strings.ReplaceAll(text, lang.ToString(old.V), replacement)
}

func parseDateField(text, pattern maybeText, lenient bool) maybeDate {
	if text.V = lang.Trim(text.V); vacant(text) {
		return maybeDate{}
	}
	millis, err := jdk.DatePattern(pattern.Or(defaultDatePattern)).ParseField(text.V, time.Local, !lenient)
	if err != nil && err != dates.ErrImpossible { //nolint:errorlint // it is never wrapped
		lang.Throw(lang.RuntimeException, "%v", err)
	}
	return lang.Some(lang.Date{Millis: millis})
}

func defineFormatterUtils(m *lang.Members) {
	formatter := func(zone func(lang.Date) *time.Location) lang.Impl {
		return lang.EnvFn2(func(env *lang.Env, d maybeDate, pattern maybeText) maybeText {
			if !d.Valid {
				return maybeText{}
			}
			return lang.Some(formatIn(env, jdk.DatePattern(pattern.Or(defaultDatePattern)), d.V, zone(d.V)))
		})
	}
	const dateDoc = "Formats a date. Null gives null, and a null pattern means dd-MM-yyyy."
	m.Static("String format(Date date, String pattern)", formatter(zoneOf)).Describe(dateDoc)
	m.Static("String format_Date(Date date, String pattern)", formatter(zoneOf)).Describe(dateDoc)
	m.Static("String format_DateInUTC(Date date, String pattern)", formatter(inUTC)).Describe(dateDoc)
	m.Static("String format(Object value, String pattern)", lang.Fn2(func(value lang.Object, _ maybeText) maybeText { return textOrNull(value) })).
		Describe("Returns a value's text. Null gives null.")
	m.Static("String format(BigDecimal number, String pattern)", lang.Fn2(func(n lang.Opt[lang.Decimal], _ maybeText) maybeText {
		return plainDecimal(n, maybeInt{})
	})).Describe("Writes a number without an exponent. Null gives null.")
	m.Static("String format_BigDecimal(BigDecimal number, Integer scale)", lang.Fn2(plainDecimal)).
		Describe("Writes a number without an exponent, rounded half up to a scale.")
	m.Static("String format_Number(String number, Character thousands, Character point)", lang.Fn3(groupDigits)).
		Describe("Rewrites a number in Java's form with other separators.")
	m.Static("String formatUnwithE(Object number)", lang.Fn1(func(number lang.Object) string {
		text := lang.ToString(number)
		if strings.Contains(text, "E") {
			return string(jdk.ParseDecimal(text).AppendPlain(nil))
		}
		return text
	})).Describe("Writes a number without an exponent.")
}

func textOrNull(value lang.Object) maybeText {
	if value == nil {
		return maybeText{}
	}
	return lang.Some(lang.ToString(value))
}

func plainDecimal(n lang.Opt[lang.Decimal], scale maybeInt) maybeText {
	if !n.Valid {
		return maybeText{}
	}
	scaled, err := n.V.SetScale(scale.Or(n.V.Scale()), decimal.HalfUp)
	if err != nil {
		lang.Throw(lang.Arithmetic, "%v", err)
	}
	return lang.Some(string(scaled.AppendPlain(nil)))
}

func groupDigits(number maybeText, thousands, point maybeChar) maybeText {
	whole, fraction, hasPoint := strings.Cut(number.V, ".")
	for at := len(whole) - 3; thousands.Valid && at > 0 && whole[at-1] != '-'; at -= 3 {
		whole = whole[:at] + lang.ToString(thousands.V) + whole[at:]
	}
	if number.V = whole; hasPoint {
		number.V += lang.ToString(point.Or('.')) + fraction
	}
	return number
}

func defineStringUtils(m *lang.Members) {
	m.Constant("String EMPTY", "")
	m.Static("String valueOf(Object value)", lang.Fn1(textOrNull)).Describe("Returns a value's text. Null gives null.")
	m.Static("String deleteChar(String text, char unwanted)", lang.Fn2(func(text string, c maybeChar) string { return replaceChar(text, c, "") })).
		Describe("Removes every occurrence of a character.")
	m.Static("String[] split(String text, String regex)", lang.Fn2(func(text, pattern string) *lang.Array {
		return lang.NewArray(lang.StringType, regex.MustCompile(pattern, 0).Split(text, 0))
	})).Describe("Splits a text at the matches of a regular expression.")
	m.Static("String[] splitNotRegex(String text, String separator)", lang.Fn2(splitLiterally)).
		Describe("Splits a text at a literal separator. Empty parts at the end become null.")
	m.Static("boolean containsIgnoreCase(String text, String part)", lang.Fn2(func(text, part maybeText) bool {
		fold := func(s string) string { return strings.ToLower(strings.ToUpper(s)) }
		return text.Valid && part.Valid && strings.Contains(fold(text.V), fold(part.V))
	})).Describe("Tests whether a text holds a part, in any case. Null gives false.")
	m.Static("String replaceAll(String text, String regex, String replacement)", replacing(func(text, pattern, replacement maybeText, site *regex.Site) maybeText {
		if !text.Valid && !pattern.Valid || text.Valid && pattern.Valid && site.Pattern(pattern.V).Matches(text.V) {
			return replacement
		}
		return text
	})).Describe("Replaces every match of a regular expression. A null expression matches a null text.")
}

func splitLiterally(text maybeText, separator string) *lang.Array {
	switch {
	case !text.Valid:
		return nil
	case text.V == "":
		return &lang.Array{Elem: lang.StringType}
	case separator == "":
		lang.Throw(lang.IllegalArgument, "StringUtils.splitNotRegex needs a separator; in Talend this call never returns")
	}
	parts := lang.NewArray(lang.StringType, strings.Split(text.V, separator))
	for i := len(parts.Items) - 1; i >= 0 && parts.Items[i] == ""; i-- {
		parts.Items[i] = nil
	}
	return parts
}
