package routines

import (
	"strconv"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var talendDateClass = lang.Declare("routines.TalendDate")

func init() {
	talendDateClass.Define(defineDateFormatting)
	talendDateClass.Define(defineDateParsing)
}

const dateTimePattern = "yyyy-MM-dd HH:mm:ss"

// patternSite remembers the last pattern that one call in a job used.
type patternSite struct {
	source  string
	pattern *dates.Pattern
	zoned   bool // the pattern has z or Z
}

func (s *patternSite) get(source string) *dates.Pattern {
	if s.pattern == nil || source != s.source {
		s.load(source)
	}
	return s.pattern
}

func (s *patternSite) load(source string) {
	s.pattern = jdk.DatePattern(source)
	s.source, s.zoned = s.pattern.String(), s.pattern.Uses('z') || s.pattern.Uses('Z')
}

func inUTC(lang.Date) *time.Location { return time.UTC }

// zoneOf returns the zone in which formatDate shows a date.
func zoneOf(d lang.Date) *time.Location {
	if d.Flavor == lang.ZonedDate {
		return dates.FixedZone(int64(d.Offset) * dates.Minute)
	}
	return time.Local
}

func formatIn(env *lang.Env, p *dates.Pattern, d lang.Date, zone *time.Location) string {
	return env.Keep(p.Append(env.Text(), d.Millis, zone))
}

func defineDateFormatting(m *lang.Members) {
	formatter := func(zone func(lang.Date) *time.Location) lang.Impl {
		return lang.Site2(func(env *lang.Env) func(string, lang.Date) string {
			var site patternSite
			return func(pattern string, d lang.Date) string { return formatIn(env, site.get(pattern), d, zone(d)) }
		})
	}
	m.Static("String formatDate(String pattern, Date date)", formatter(zoneOf)).
		Describe("Formats a date with a SimpleDateFormat pattern. A null date throws.")
	m.Static("String formatDateInUTC(String pattern, Date date)", formatter(inUTC)).
		Describe("Formats a date as it reads in UTC.")
	m.Static("String formatDateInTimeZone(String pattern, Date date, String zoneId)",
		lang.EnvFn3(func(env *lang.Env, pattern string, d lang.Date, id string) string {
			zone, _ := dates.Zone(id)
			return formatIn(env, jdk.DatePattern(pattern), d, zone)
		})).Describe("Formats a date as it reads in a zone. An unknown zone means GMT.")
	m.Static("String formatDateLocale(String pattern, Date date, String languageOrCountry)",
		lang.EnvFn3(func(env *lang.Env, pattern string, d lang.Date, code maybeText) string {
			return formatIn(env, localized(jdk.DatePattern(pattern), code.V), d, time.Local)
		})).Describe("Formats a date with the month and day names of a language or country.")
	m.Static("String formatDatetimeoffset(Date date)", lang.EnvFn1(func(env *lang.Env, d lang.Date) string {
		text := formatIn(env, jdk.DatePattern("yyyy-MM-dd HH:mm:ss.SSSZ"), d, zoneOf(d))
		return text[:len(text)-2] + ":" + text[len(text)-2:]
	})).Describe("Formats a date as yyyy-MM-dd HH:mm:ss.SSS+hh:mm.")
	m.Static("String getDate(String pattern)", lang.EnvFn1(func(env *lang.Env, pattern maybeText) string {
		rewritten := replaceInTurn(pattern.Or(dateTimePattern), "CC", "yy", "YY", "yy", "DD", "dd", "hh", "HH")
		return formatIn(env, jdk.DatePattern(rewritten), now(), time.Local)
	})).With(lang.Volatile).Describe("Formats the current time. CC and YY mean yy, DD means dd and hh means HH.")
	m.Static("String TO_CHAR(Date date, String format)", lang.EnvFn2(dateToChar)).
		Describe("Formats a date with an Oracle-style format. Null gives null.")
}

func replaceInTurn(text string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		text = strings.ReplaceAll(text, pairs[i], pairs[i+1])
	}
	return text
}

// fromOracle rewrites a format by plain replacement, with the faults that Talend has: DD is not padded, HH12 prints
// the hour and then 12, and MS prints seconds.
func fromOracle(format string) string {
	format = replaceInTurn(format, "Y", "y", "RR", "yy", "MONTH", "MMMM", "MON", "MMM", "WW", "w", "W", "F")
	var marked []byte
	for i := 0; i < len(format); i++ {
		switch rest := format[i:]; {
		case rest[0] != 'A' && rest[0] != 'P':
			marked = append(marked, rest[0])
		case len(rest) >= 2 && rest[1] == 'M':
			marked, i = append(marked, 'a'), i+1
		case len(rest) >= 4 && rest[2] == 'M':
			marked, i = append(marked, 'a'), i+3
		default:
			marked = append(marked, rest[0])
		}
	}
	return replaceInTurn(string(marked),
		"DDD", "D", "DD", "d", "HH24", "\x00", "HH", "hh", "\x00", "HH", "MS", "sss", "MI", "mm", "SS", "ss")
}

func dateToChar(env *lang.Env, d maybeDate, format maybeText) maybeText {
	switch {
	case !d.Valid:
		return maybeText{}
	case vacant(format):
		format.V = "MM/DD/YYYY HH24:MI:SS"
	case format.V == "J":
		return lang.Some(strconv.FormatInt(d.V.Millis, 10))
	}
	return lang.Some(formatIn(env, jdk.DatePattern(fromOracle(format.V)), d.V, time.Local))
}

func defineDateParsing(m *lang.Members) {
	for name, zone := range map[string]func() *time.Location{
		"parseDate":      func() *time.Location { return time.Local },
		"parseDateInUTC": func() *time.Location { return time.UTC },
	} {
		doc := "Parses the start of a text. An impossible date rolls over"
		m.Static("Date "+name+"(String pattern, String text)", lang.Site2(func(*lang.Env) func(string, maybeText) lang.Date {
			var site patternSite
			in := zone()
			return func(pattern string, text maybeText) lang.Date { return site.parse(pattern, text, in, true).V }
		})).Describe(doc + ".")
		m.Static("Date "+name+"(String pattern, String text, boolean lenient)", lang.Site3(func(*lang.Env) func(string, maybeText, bool) maybeDate {
			var site patternSite
			return func(pattern string, text maybeText, lenient bool) maybeDate {
				return site.parse(pattern, text, zone(), lenient)
			}
		})).Describe(doc + " if lenient; otherwise it throws, or gives null under yyyy-MM-dd and yyyy-MM-dd HH:mm:ss.")
	}
	m.Static("Date parseDateLocale(String pattern, String text, String languageOrCountry)",
		lang.Fn3(func(pattern string, text, code maybeText) lang.Date {
			site := patternSite{source: pattern, pattern: localized(jdk.DatePattern(pattern), code.V)}
			return site.parse(pattern, text, time.Local, true).V
		})).Describe("Parses a date that has the month and day names of a language or country.")
	m.Static("boolean isDate(String text, String pattern)", lang.Site2(func(env *lang.Env) func(maybeText, maybeText) bool {
		var site patternSite
		return func(text, pattern maybeText) bool {
			if !text.Valid {
				return false
			}
			again, ok := reformat(env, site.get(pattern.Or(dateTimePattern)), text.V, time.Local, false)
			return ok && strings.EqualFold(again, text.V)
		}
	})).Describe("Tests whether parsing a text and formatting it again gives the same text.")
	m.Static("boolean isDate(String text, String pattern, boolean ignoreTimeZone)", lang.EnvFn3(isStrictDate)).
		Describe("Tests whether a text parses strictly and keeps its length when formatted again.")
	m.Static("boolean isDateStrict(String text, String pattern)", lang.Fn2(func(text, pattern maybeText) bool {
		if !text.Valid {
			return false
		}
		if vacant(pattern) {
			lang.Throw(lang.IllegalArgument, "Date format is not defined")
		}
		again, ok := jdk.ReformatTime(text.V, pattern.V)
		return ok && strings.EqualFold(again, text.V)
	})).Describe("Tests whether a text is exactly what a java.time pattern would write.")
	const toDateDoc = "Parses a date with an Oracle-style format. Null or empty gives null."
	m.Static("Date TO_DATE(String text, String format)", lang.Fn2(toDate)).Describe(toDateDoc)
	m.Static("Date TO_DATE(String text)", lang.Fn1(func(text maybeText) maybeDate { return toDate(text, maybeText{}) })).
		Describe("Parses a date as MM/dd/yyyy HH:mm:ss.SSS. Null or empty gives null.")
}

func (s *patternSite) parse(pattern string, text maybeText, zone *time.Location, lenient bool) maybeDate {
	p := s.get(pattern)
	parsed, ok := p.ParseLikeTalend(text.V, zone, !lenient)
	switch {
	case !ok && parsed.RolledOver && p.Positional():
		return maybeDate{}
	case !ok || !text.Valid || parsed.Length == 0:
		panic(parseFailure(p, text, parsed))
	case s.zoned:
		return lang.Some(lang.Date{Millis: parsed.Millis, Flavor: lang.ZonedDate, Offset: int16(parsed.Offset / dates.Minute)})
	}
	return lang.Some(lang.Date{Millis: parsed.Millis})
}

func (s *patternSite) parseUnlessBlank(text maybeText, pattern string) maybeDate {
	if !text.Valid || lang.Trim(text.V) == "" {
		return maybeDate{}
	}
	return s.parse(pattern, text, time.Local, true)
}

// parseFailure returns what Talend throws, which differs for its two hand-written parsers.
func parseFailure(p *dates.Pattern, text maybeText, parsed dates.Parsed) *lang.Throwable {
	switch {
	case !text.Valid && !p.Positional():
		return &lang.Throwable{Class: lang.NullPointer}
	case !text.Valid:
		text.V = "null"
	case p.String() == "yyyy-MM-dd" && len(text.V) >= max(4, parsed.Length+2):
		return lang.NewThrowable(lang.RuntimeException, "%v", dates.Unparsable(text.V))
	}
	cause := unparsable(text.V)
	return &lang.Throwable{Class: lang.RuntimeException, Message: lang.Some(cause.String()), Cause: cause}
}

func unparsable(text string) *lang.Throwable {
	return lang.NewThrowable(lang.ParseException, "%v", dates.Unparsable(text))
}

// reformat parses a text and formats the date again. The result is valid only until the arena is next used.
func reformat(env *lang.Env, p *dates.Pattern, text string, zone *time.Location, strict bool) (again string, ok bool) {
	parsed, ok := p.Parse(text, zone, strict)
	if !ok || parsed.Length == 0 {
		return "", false
	}
	if parsed.NamedZone != nil {
		zone = parsed.NamedZone
	}
	return lang.View(p.Append(env.Text(), parsed.Millis, zone)), true
}

func isStrictDate(env *lang.Env, text, pattern maybeText, ignoreTimeZone bool) bool {
	if !text.Valid {
		return false
	}
	zone := time.Local
	if ignoreTimeZone {
		zone = time.UTC
	}
	again, ok := reformat(env, jdk.DatePattern(pattern.Or(dateTimePattern)), text.V, zone, true)
	return ok && lang.Length(again) == lang.Length(text.V)
}

func toDate(text, format maybeText) maybeDate {
	pattern := "MM/dd/yyyy HH:mm:ss.SSS"
	switch {
	case vacant(text):
		return maybeDate{}
	case format.V == "J":
		return lang.Some(lang.Date{Millis: must(lang.ParseInteger(text.V, 10, 64))})
	case !vacant(format):
		pattern = fromOracle(format.V)
	}
	parsed, ok := jdk.DatePattern(pattern).Parse(text.V, time.Local, false)
	if !ok {
		panic(unparsable(text.V))
	}
	return lang.Some(lang.Date{Millis: parsed.Millis})
}
