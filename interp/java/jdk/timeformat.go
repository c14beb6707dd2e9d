package jdk

import (
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	timeFormatterClass     = lang.DeclareImmutable("java.time.format.DateTimeFormatter")
	dateTimeParseException = lang.Declare("java.time.format.DateTimeParseException", "DateTimeException")
)

func init() { timeFormatterClass.Define(defineTimeFormatter) }

// The ISO formats use two letters that Java's patterns lack: f for a fraction with its point and no trailing zeros, and
// r for a zone that is not an offset.
const (
	isoDate     = "uuuu-MM-dd"
	isoTime     = "HH:mm[:ssf]"
	isoDateTime = isoDate + "'T'" + isoTime
	isoZoned    = isoDateTime + "XXXXX['['r']']"
	isoInstant  = "instant"
)

// timeFormatter is java.time.format.DateTimeFormatter.
type timeFormatter struct {
	pattern  string
	elements []timeElement
	words    *dates.Locale
	zone     *zoneID
	strict   bool
}

// timeElement is a run of one pattern letter, literal text (letter 0) or an optional section (letter '[').
type timeElement struct {
	letter   byte
	count    int
	text     string
	optional []timeElement
}

// JavaClass implements [lang.Instance].
func (f *timeFormatter) JavaClass() *lang.Class { return timeFormatterClass }

// timeLetter gives a pattern letter its field and the longest run of it that is supported.
func timeLetter(letter byte) (field string, maxCount int) {
	switch letter {
	case 'G':
		return "ERA", 3
	case 'u':
		return "YEAR", 19
	case 'y':
		return "YEAR_OF_ERA", 19
	case 'Y', 'w', 'W':
		return "EPOCH_DAY", map[byte]int{'Y': 19, 'w': 2, 'W': 1}[letter]
	case 'Q', 'q':
		return "QUARTER_OF_YEAR", 3
	case 'M', 'L':
		return "MONTH_OF_YEAR", 4
	case 'd':
		return "DAY_OF_MONTH", 2
	case 'D':
		return "DAY_OF_YEAR", 3
	case 'E', 'e':
		return "DAY_OF_WEEK", 4
	case 'a':
		return "AMPM_OF_DAY", 1
	case 'h':
		return "CLOCK_HOUR_OF_AMPM", 2
	case 'K':
		return "HOUR_OF_AMPM", 2
	case 'k':
		return "CLOCK_HOUR_OF_DAY", 2
	case 'H':
		return "HOUR_OF_DAY", 2
	case 'm':
		return "MINUTE_OF_HOUR", 2
	case 's':
		return "SECOND_OF_MINUTE", 2
	case 'S', 'n', 'f':
		return "NANO_OF_SECOND", 9
	case 'X', 'x', 'Z':
		return "OFFSET_SECONDS", 5
	case 'V', 'z', 'r':
		return "", 4
	}
	return "", 0
}

func (e *timeElement) field() string {
	field, _ := timeLetter(e.letter)
	return field
}

const maxOptionalDepth = 100

// splitTimePattern reads elements up to the end of the pattern or of an optional section.
func splitTimePattern(pattern string, depth int, iso bool) (elements []timeElement, rest string) {
	for rest = pattern; rest != ""; {
		e, c, size := timeElement{text: rest[:1]}, rest[0], 1
		switch {
		case c == ']' && depth > 0:
			return elements, rest[1:]
		case c == ']':
			lang.Throw(lang.IllegalArgument, "Pattern invalid as it contains ] without previous [")
		case c == '[' && depth == maxOptionalDepth:
			lang.Throw(lang.IllegalArgument, "a pattern may nest only %d optional sections", maxOptionalDepth)
		case c == '[':
			e.optional, rest = splitTimePattern(rest[1:], depth+1, iso)
			e.letter, size = c, 0
		case c == '{' || c == '}' || c == '#':
			lang.Throw(lang.IllegalArgument, "Pattern includes reserved character: '%c'", c)
		case c == '\'':
			e.text, size = quotedTimeText(rest, pattern)
		case c|0x20 >= 'a' && c|0x20 <= 'z':
			size = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			e = timeElement{letter: c, count: size}
			checkTimeLetter(e, iso)
		}
		elements, rest = append(elements, e), rest[size:]
	}
	return elements, ""
}

func quotedTimeText(rest, pattern string) (text string, size int) {
	for end := 1; end < len(rest); end++ {
		switch {
		case strings.HasPrefix(rest[end:], "''"):
			end++
		case rest[end] == '\'' && end == 1:
			return "'", 2
		case rest[end] == '\'':
			return strings.ReplaceAll(rest[1:end], "''", "'"), end + 1
		}
	}
	panic(lang.NewThrowable(lang.IllegalArgument, "Pattern ends with an incomplete string literal: %s", pattern))
}

func checkTimeLetter(e timeElement, iso bool) {
	switch _, maxCount := timeLetter(e.letter); {
	case strings.IndexByte("ABFNOcgpv", e.letter) >= 0, e.letter == 'Z' && e.count == 4,
		strings.IndexByte("GQqMLEe", e.letter) >= 0 && e.count > maxCount && e.count <= 5:
		lang.Throw(lang.UnsupportedOperation, "%s in a DateTimeFormatter pattern is not supported", strings.Repeat(string(e.letter), e.count))
	case maxCount == 0 || !iso && (e.letter == 'f' || e.letter == 'r'):
		lang.Throw(lang.IllegalArgument, "Unknown pattern letter: %c", e.letter)
	case e.count > maxCount:
		lang.Throw(lang.IllegalArgument, "Too many pattern letters: %c", e.letter)
	}
}

func newTimeFormatter(pattern string, locale *Locale) *timeFormatter {
	f := &timeFormatter{pattern: strings.Clone(pattern)}
	f.elements, _ = splitTimePattern(f.pattern, 0, false)
	return f.in(locale)
}

func isoFormatter(pattern string) *timeFormatter {
	f := &timeFormatter{pattern: pattern, words: dates.US(), strict: true}
	if pattern == isoInstant {
		pattern = instantKind.iso
	}
	f.elements, _ = splitTimePattern(pattern, 0, true)
	return f
}

func (f *timeFormatter) in(locale *Locale) *timeFormatter {
	localized := *f
	localized.words = dateLocale(locale, f.hasWords(f.elements))
	return &localized
}

func (f *timeFormatter) hasWords(elements []timeElement) bool {
	for _, e := range elements {
		if names, _ := e.names(dates.US()); names != nil || f.hasWords(e.optional) {
			return true
		}
	}
	return false
}

// names returns the words for the element's values and the value of the first; nil if it is not written in words.
func (e *timeElement) names(l *dates.Locale) (names []string, first int64) {
	switch {
	case e.letter == 'G':
		return l.Eras, 0
	case e.letter == 'a':
		return l.DayHalves, 0
	case e.count < 3 && e.letter != 'E':
		return nil, 0
	case e.letter|0x20 == 'q':
		return []string{"Q1", "Q2", "Q3", "Q4"}, 1
	case e.letter|0x20 == 'e':
		if names = l.ShortWeekdays; e.count == 4 {
			names = l.Weekdays
		}
		return append(names[1:7:7], names[0]), 1
	case e.letter != 'M' && e.letter != 'L':
		return nil, 0
	case e.count == 4:
		return l.Months, 1
	case e.letter == 'L':
		return l.LoneShortMonths, 1
	}
	return l.ShortMonths, 1
}

func (f *timeFormatter) format(t *temporal) string {
	if f.pattern == isoInstant {
		return instantAt(time.Unix(t.get("INSTANT_SECONDS"), t.get("NANO_OF_SECOND"))).String()
	}
	if f.zone != nil && t.has(hasInstant) {
		t = zonedKind.ofInstant(t.at, f.zone)
	}
	text, missing := f.appendAll(nil, f.elements, t)
	if missing != nil {
		panic(missing)
	}
	return lang.View(text)
}

// appendAll writes elements, or returns the exception for the first field that the value lacks.
func (f *timeFormatter) appendAll(text []byte, elements []timeElement, t *temporal) ([]byte, *lang.Throwable) {
	for i := range elements {
		switch e := &elements[i]; {
		case e.letter == 0:
			text = append(text, e.text...)
		case e.letter == '[':
			if longer, missing := f.appendAll(text, e.optional, t); missing == nil {
				text = longer
			}
		case e.field() != "":
			value, found := t.lookup(e.field())
			if !found {
				return nil, unsupportedField(e.field())
			}
			text = f.appendField(text, e, value, t)
		case t.zone == nil || e.letter == 'r' && t.zone.isOffset() || e.letter != 'r' && !t.has(hasRegion):
			return nil, lang.NewThrowable(dateTimeException, "Unable to extract ZoneId from temporal %s", t)
		case e.letter == 'z' && !t.zone.isOffset():
			location := t.zone.location
			text = append(text, dates.ZoneName(location, dates.Savings(location, t.at.UnixMilli()) != 0, e.count == 4)...)
		default:
			text = append(text, t.zone.id...)
		}
	}
	return text, nil
}

func (f *timeFormatter) appendField(text []byte, e *timeElement, value int64, t *temporal) []byte {
	if names, first := e.names(f.words); names != nil {
		return append(text, names[value-first]...)
	}
	switch e.letter {
	case 'X', 'x', 'Z':
		return append(text, e.offsetText(value)...)
	case 'S':
		return dates.AppendPadded(text, value, 9)[:len(text)+e.count]
	case 'f':
		return append(text, strings.TrimRight(string(dates.AppendPadded([]byte{'.'}, value, 9)), ".0")...)
	case 'e':
		value = (value+8-int64(f.words.Weeks.FirstDay))%7 + 1
	case 'Y', 'w', 'W':
		weekYear, week, weekOfMonth := f.words.Weeks.Number(t.wall())
		value = map[byte]int64{'Y': weekYear, 'w': week, 'W': weekOfMonth}[e.letter]
	}
	if e.isYear() && e.count == 2 {
		value = max(value, -value) % 100
	} else if e.isYear() && e.count >= 4 && len(lang.ToString(value)) > e.count && value > 0 {
		text = append(text, '+')
	}
	return dates.AppendPadded(text, value, e.count)
}

func (e *timeElement) isYear() bool { return e.letter == 'u' || e.letter|0x20 == 'y' }

func (e *timeElement) offsetHasColon() bool { return e.count == 5 || e.count == 3 && e.letter != 'Z' }
func (e *timeElement) zeroOffsetIsZ() bool  { return e.letter == 'X' || e.letter == 'Z' && e.count == 5 }

func (e *timeElement) offsetText(seconds int64) string {
	id := zoneOffsetOf(seconds).id
	if seconds == 0 {
		if e.zeroOffsetIsZ() {
			return id
		}
		id = "+00:00"
	}
	if e.count < 4 {
		id = id[:len("+hh:mm")]
	}
	if e.count == 1 && e.letter != 'Z' {
		id = strings.TrimSuffix(id, ":00")
	}
	if e.offsetHasColon() {
		return id
	}
	return strings.ReplaceAll(id, ":", "")
}

func defineTimeFormatter(m *lang.Members) {
	for name, pattern := range map[string]string{
		"ISO_LOCAL_DATE": isoDate, "ISO_LOCAL_TIME": isoTime, "ISO_LOCAL_DATE_TIME": isoDateTime,
		"ISO_DATE": isoDate + "[XXXXX]", "ISO_TIME": isoTime + "[XXXXX]", "ISO_DATE_TIME": isoDateTime + "[XXXXX['['r']']]",
		"ISO_OFFSET_DATE": isoDate + "XXXXX", "ISO_OFFSET_DATE_TIME": offsetKind.iso, "ISO_ZONED_DATE_TIME": isoZoned,
		"ISO_INSTANT": isoInstant, "ISO_ORDINAL_DATE": "uuuu-DDD[XXXXX]", "BASIC_ISO_DATE": "uuuuMMdd[XXXX]",
	} {
		m.Constant("DateTimeFormatter "+name, isoFormatter(pattern))
	}
	m.Static("DateTimeFormatter ofPattern(String pattern)", lang.Site1(func(*lang.Env) func(string) *timeFormatter {
		var last *timeFormatter
		return func(pattern string) *timeFormatter {
			if last == nil || last.pattern != pattern {
				last = newTimeFormatter(pattern, DefaultLocale)
			}
			return last
		}
	}))
	m.Static("DateTimeFormatter ofPattern(String pattern, Locale locale)", lang.Fn2(newTimeFormatter))
	m.Method("DateTimeFormatter withLocale(Locale locale)", lang.Fn2((*timeFormatter).in))
	m.Method("DateTimeFormatter withZone(ZoneId zone)", lang.Fn2(func(f *timeFormatter, zone *zoneID) *timeFormatter {
		zoned := *f
		zoned.zone = zone
		return &zoned
	}))
	m.Method("DateTimeFormatter withResolverStyle(ResolverStyle style)", lang.Fn2(func(f *timeFormatter, style *lang.Enum) *timeFormatter {
		styled := *f
		styled.strict = style.Name == "STRICT"
		return &styled
	}))
	m.Method("String format(TemporalAccessor value)", lang.Fn2((*timeFormatter).format))
	m.Method("TemporalAccessor parse(CharSequence text)", lang.Fn2(func(f *timeFormatter, text lang.Object) *temporal {
		return f.parseAs(timeText(text), nil)
	}))
}

// ReformatTime parses a text with a DateTimeFormatter pattern and formats the result with it again.
func ReformatTime(text, pattern string) (again string, ok bool) {
	f := newTimeFormatter(pattern, DefaultLocale)
	thrown := lang.Try(func() { again = f.format(f.parseAs(text, nil)) })
	if thrown != nil && !thrown.Class.Extends(dateTimeException) {
		panic(thrown)
	}
	return again, thrown == nil
}
