package jdk

import (
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	dateFormatClass       = lang.Declare("java.text.DateFormat")
	simpleDateFormatClass = lang.Declare("java.text.SimpleDateFormat", "DateFormat")
	parsePositionClass    = lang.Declare("java.text.ParsePosition")
)

func init() {
	dateFormatClass.Define(defineDateFormat)
	dateFormatClass.Define(defineDateFormatStyles)
	simpleDateFormatClass.Define(defineSimpleDateFormat)
	parsePositionClass.Define(defineParsePosition)
}

// DatePattern compiles a SimpleDateFormat pattern, throwing IllegalArgumentException for a bad one.
func DatePattern(pattern string) *dates.Pattern {
	p, err := dates.Compile(pattern)
	if err != nil {
		lang.Throw(lang.IllegalArgument, "%v", err)
	}
	return p
}

// dateLocale returns the date words of a locale. A language that we lack throws only if its words are needed.
func dateLocale(locale *Locale, needsWords bool) *dates.Locale {
	language := "en"
	if needsWords {
		language = locale.Language
	}
	l, err := dates.LocaleOf(language, locale.Country)
	if err != nil {
		lang.Throw(lang.UnsupportedOperation, "%v", err)
	}
	return l
}

func localizedDatePattern(pattern string, locale *Locale) *dates.Pattern {
	p := DatePattern(pattern)
	if *locale == *DefaultLocale {
		return p
	}
	return p.In(dateLocale(locale, p.HasWords()))
}

type dateFormat struct {
	pattern *dates.Pattern
	locale  *Locale
	zone    *timeZone
	strict  bool
}

func newDateFormat(pattern string, locale *Locale) *dateFormat {
	return &dateFormat{pattern: localizedDatePattern(pattern, locale), locale: locale, zone: defaultTimeZone()}
}

// JavaClass implements [lang.Instance].
func (f *dateFormat) JavaClass() *lang.Class { return simpleDateFormatClass }

func (f *dateFormat) format(env *lang.Env, millis int64) string {
	return env.Keep(f.pattern.Append(env.Text(), millis, f.zone.location))
}

// parse reads a date. As in Java, a zone named in the text becomes the format's own.
func (f *dateFormat) parse(text string) (dates.Parsed, bool) {
	parsed, ok := f.pattern.Parse(text, f.zone.location, f.strict)
	if parsed.NamedZone != nil && parsed.NamedZone != f.zone.location {
		f.zone = &timeZone{dates.ZoneID(parsed.NamedZone), parsed.NamedZone}
	}
	return parsed, ok
}

func (f *dateFormat) parseOrThrow(text string) lang.Date {
	parsed, ok := f.parse(text)
	if !ok || parsed.Length == 0 {
		lang.Throw(lang.ParseException, "%v", dates.Unparsable(text))
	}
	return lang.Date{Millis: parsed.Millis}
}

func (f *dateFormat) parseAt(text string, position *parsePosition) lang.Opt[lang.Date] {
	chars := lang.Chars(text)
	rest := lang.FromChars(chars[min(max(int(position.index), 0), len(chars)):])
	parsed, ok := f.parse(rest)
	end := position.index + int32(lang.Length(rest[:parsed.Length]))
	if !ok {
		position.errorIndex = end
		return lang.Opt[lang.Date]{}
	}
	position.index = end
	return lang.Some(lang.Date{Millis: parsed.Millis})
}

func defineDateFormat(m *lang.Members) {
	m.Method("String format(Date date)", lang.EnvFn2(func(env *lang.Env, f *dateFormat, d lang.Date) string {
		return f.format(env, d.Millis)
	})).ReadOnly()
	m.Method("String format(Object value)", lang.EnvFn2(func(env *lang.Env, f *dateFormat, value lang.Object) string {
		switch v := value.(type) {
		case lang.Date:
			return f.format(env, v.Millis)
		case int64:
			return f.format(env, v)
		case int32:
			return f.format(env, int64(v))
		case float64:
			return f.format(env, lang.DoubleToLong(v))
		case lang.Decimal:
			return f.format(env, v.Int64())
		}
		panic(lang.NewThrowable(lang.IllegalArgument, "Cannot format given Object as a Date"))
	})).ReadOnly()
	m.Method("Date parse(String text)", lang.Fn2((*dateFormat).parseOrThrow))
	m.Method("Date parse(String text, ParsePosition position)", lang.Fn3((*dateFormat).parseAt))
	m.Method("Object parseObject(String text)", lang.Fn2(func(f *dateFormat, text string) lang.Object { return f.parseOrThrow(text) }))
	m.Method("Object clone()", lang.Fn1(func(f *dateFormat) lang.Object { return new(*f) })).ReadOnly()
	m.Method("boolean isLenient()", lang.Fn1(func(f *dateFormat) bool { return !f.strict })).ReadOnly()
	m.Method("void setLenient(boolean lenient)", lang.Do2(func(_ *lang.Env, f *dateFormat, lenient bool) { f.strict = !lenient }))
	m.Method("TimeZone getTimeZone()", lang.Fn1(func(f *dateFormat) *timeZone { return f.zone })).ReadOnly()
	m.Method("void setTimeZone(TimeZone zone)", lang.Do2(func(_ *lang.Env, f *dateFormat, zone *timeZone) { f.zone = zone }))
}

// The styles of DateFormat, from FULL to SHORT, in the default locale.
var (
	dateStyles = [...]string{"EEEE, MMMM d, y", "MMMM d, y", "MMM d, y", "M/d/yy"}
	timeStyles = [...]string{"h:mm:ss a zzzz", "h:mm:ss a z", "h:mm:ss a", "h:mm a"}
)

func defineDateFormatStyles(m *lang.Members) {
	const long, medium, short = 1, 2, 3
	for name, style := range map[string]int32{"FULL": 0, "LONG": long, "MEDIUM": medium, "DEFAULT": medium, "SHORT": short} {
		m.Constant("int "+name, style)
	}
	pick := func(styles [4]string, style int32) string {
		if style < 0 || style > short {
			lang.Throw(lang.IllegalArgument, "Illegal date style %d", style)
		}
		return styles[style]
	}
	for name, styles := range map[string][4]string{"getDateInstance": dateStyles, "getTimeInstance": timeStyles} {
		m.Static("DateFormat "+name+"()", lang.Fn0(func() *dateFormat { return newDateFormat(styles[medium], DefaultLocale) }))
		m.Static("DateFormat "+name+"(int style)", lang.Fn1(func(style int32) *dateFormat {
			return newDateFormat(pick(styles, style), DefaultLocale)
		}))
	}
	both := func(dateStyle, timeStyle int32) *dateFormat {
		joint := ", "
		if dateStyle <= long {
			joint = " 'at' "
		}
		return newDateFormat(pick(dateStyles, dateStyle)+joint+pick(timeStyles, timeStyle), DefaultLocale)
	}
	m.Static("DateFormat getDateTimeInstance(int dateStyle, int timeStyle)", lang.Fn2(both))
	m.Static("DateFormat getDateTimeInstance()", lang.Fn0(func() *dateFormat { return both(medium, medium) }))
	m.Static("DateFormat getInstance()", lang.Fn0(func() *dateFormat { return both(short, short) }))
}

func defineSimpleDateFormat(m *lang.Members) {
	m.New("()", lang.Fn0(func() *dateFormat { return newDateFormat("M/d/yy, h:mm a", DefaultLocale) }))
	m.New("(String pattern)", lang.Site1(func(*lang.Env) func(string) *dateFormat {
		last := *newDateFormat("", DefaultLocale)
		return func(pattern string) *dateFormat {
			if pattern != last.pattern.String() {
				last.pattern = DatePattern(pattern)
			}
			return new(last)
		}
	}))
	m.New("(String pattern, Locale locale)", lang.Fn2(newDateFormat))
	m.Method("String toPattern()", lang.Fn1(func(f *dateFormat) string { return f.pattern.String() })).ReadOnly()
	m.Method("void applyPattern(String pattern)", lang.Do2(func(_ *lang.Env, f *dateFormat, pattern string) {
		f.pattern = localizedDatePattern(pattern, f.locale)
	}))
}

type parsePosition struct{ index, errorIndex int32 }

// JavaClass implements [lang.Instance].
func (p *parsePosition) JavaClass() *lang.Class { return parsePositionClass }

func defineParsePosition(m *lang.Members) {
	m.New("(int index)", lang.Fn1(func(index int32) *parsePosition { return &parsePosition{index, -1} }))
	m.Method("int getIndex()", lang.Fn1(func(p *parsePosition) int32 { return p.index })).ReadOnly()
	m.Method("int getErrorIndex()", lang.Fn1(func(p *parsePosition) int32 { return p.errorIndex })).ReadOnly()
	m.Method("void setIndex(int index)", lang.Do2(func(_ *lang.Env, p *parsePosition, index int32) { p.index = index }))
	m.Method("void setErrorIndex(int index)", lang.Do2(func(_ *lang.Env, p *parsePosition, index int32) { p.errorIndex = index }))
}
