package jdk

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	calendarClass  = lang.Declare("java.util.Calendar", "Comparable<Calendar>")
	gregorianClass = lang.Declare("java.util.GregorianCalendar", "Calendar")
)

func init() {
	calendarClass.Define(defineCalendarConstants)
	calendarClass.Define(defineCalendarFields)
	calendarClass.Define(defineCalendar)
	gregorianClass.Define(defineGregorianCalendar)
}

type calendar struct {
	dates.Calendar
	zone   *timeZone
	strict bool
}

func newCalendar(zone *timeZone, locale *Locale) *calendar {
	c := &calendar{Calendar: dates.NewCalendar(time.Now().UnixMilli(), zone.location), zone: zone}
	c.Weeks = dates.WeekRulesOf(locale.Country)
	return c
}

// JavaClass implements [lang.Instance].
func (c *calendar) JavaClass() *lang.Class { return gregorianClass }

// CompareTo implements [lang.Comparer].
func (c *calendar) CompareTo(other lang.Object) int32 {
	return int32(cmp.Compare(c.peek(), lang.Cast[*calendar](other).peek()))
}

// Equals implements [lang.Equaler].
func (c *calendar) Equals(other lang.Object) bool {
	d, ok := other.(*calendar)
	return ok && c.peek() == d.peek() && c.zone.Equals(d.zone) && c.Weeks == d.Weeks && c.strict == d.strict
}

// HashCode implements [lang.Equaler].
func (c *calendar) HashCode() int32 { return lang.HashLong(c.peek()) }

// peek returns the instant and leaves fields that were set as they are.
func (c *calendar) peek() int64 {
	clone := c.Calendar
	return clone.Millis()
}

// millis returns the instant, throwing if a strict calendar holds an impossible date.
func (c *calendar) millis() int64 {
	if err := c.Check(); err != nil && c.strict {
		lang.Throw(lang.IllegalArgument, "%v", err)
	}
	return c.Millis()
}

func setCalendarParts(c *dates.Calendar, parts ...int32) {
	fields := [...]dates.Field{
		dates.Year, dates.Month, dates.DayOfMonth, dates.HourOfDay, dates.MinuteOfHour, dates.SecondOfMinute, dates.Millisecond,
	}
	for i, part := range parts {
		c.Set(fields[i], part)
	}
}

// trailingInts wraps a function whose last count arguments are ints. If receiver is not nil, one of that type comes first.
func trailingInts[R any](receiver reflect.Type, count int, f func(receiver lang.Object, ints []int32) R) lang.Impl {
	params := slices.Repeat([]reflect.Type{reflect.TypeFor[int32]()}, count)
	if receiver != nil {
		params = slices.Insert(params, 0, receiver)
	}
	bind := func(_ *lang.Env, args []lang.Code) lang.Code {
		first := func() lang.Object { return nil }
		if receiver != nil {
			first, args = lang.As[lang.Object](args[0]), args[1:]
		}
		var getters []func() int32
		for _, arg := range args {
			getters = append(getters, lang.As[int32](arg))
		}
		return lang.Eval[R](func() R {
			self, ints := first(), make([]int32, count)
			for i, get := range getters {
				ints[i] = get()
			}
			return f(self, ints)
		})
	}
	return lang.Impl{GoType: reflect.FuncOf(params, []reflect.Type{reflect.TypeFor[R]()}, false), Bind: bind}
}

func defineCalendarConstants(m *lang.Members) {
	for f := range dates.FieldCount {
		m.Constant("int "+f.String(), int32(f))
	}
	for i, month := range dates.US().Months {
		m.Constant("int "+strings.ToUpper(month), int32(i))
	}
	for i, day := range dates.US().Weekdays {
		m.Constant("int "+strings.ToUpper(day), int32(i+1))
	}
	for name, value := range map[string]int32{"DATE": int32(dates.DayOfMonth), "AM": 0, "PM": 1, "SHORT": 1, "LONG": 2} {
		m.Constant("int "+name, value)
	}
}

func calendarField(number int32) dates.Field {
	if number < 0 || number >= int32(dates.FieldCount) {
		lang.Throw(lang.ArrayIndexOutOfBounds, "Index %d out of bounds for length %d", number, dates.FieldCount)
	}
	return dates.Field(number)
}

// movableField is calendarField for add, roll and the ranges.
func movableField(number int32) dates.Field {
	switch {
	case number == int32(dates.Era):
		lang.Throw(lang.UnsupportedOperation, "only get and set are supported for Calendar.ERA")
	case number < 0 || number >= int32(dates.ZoneOffset):
		panic(&lang.Throwable{Class: lang.IllegalArgument})
	}
	return dates.Field(number)
}

func defineCalendarFields(m *lang.Members) {
	m.Method("int get(int field)", lang.Fn2(func(c *calendar, field int32) int32 {
		c.millis()
		return c.Get(calendarField(field))
	}))
	m.Method("void set(int field, int value)", lang.Do3(func(_ *lang.Env, c *calendar, field, value int32) {
		c.Set(calendarField(field), value)
	}))
	for _, params := range datePartLists {
		m.Method("void set"+params, trailingInts(reflect.TypeFor[*calendar](), strings.Count(params, "int "),
			func(c lang.Object, parts []int32) lang.Void {
				setCalendarParts(&lang.Cast[*calendar](c).Calendar, parts...)
				return lang.Void{}
			}))
	}
	m.Method("void add(int field, int amount)", lang.Do3(func(_ *lang.Env, c *calendar, field, amount int32) {
		c.millis()
		c.Add(movableField(field), amount)
	}))
	m.Method("void roll(int field, int amount)", lang.Do3(rollCalendar))
	m.Method("void roll(int field, boolean up)", lang.Do3(func(env *lang.Env, c *calendar, field int32, up bool) {
		amount := int32(-1)
		if up {
			amount = 1
		}
		rollCalendar(env, c, field, amount)
	}))
	m.Method("void clear()", lang.Do1(func(_ *lang.Env, c *calendar) { c.Calendar = dates.Calendar{Zone: c.Zone, Weeks: c.Weeks} }))
	m.Method("void clear(int field)", lang.Do2(func(_ *lang.Env, c *calendar, field int32) { c.Clear(calendarField(field)) }))
	m.Method("int getActualMinimum(int field)", lang.Fn2(func(c *calendar, field int32) int32 {
		clone := c.Calendar
		least, _ := clone.Range(movableField(field))
		return least
	}))
	m.Method("int getActualMaximum(int field)", lang.Fn2(func(c *calendar, field int32) int32 {
		clone := c.Calendar
		_, greatest := clone.Range(movableField(field))
		return greatest
	}))
	m.Method("String getDisplayName(int field, int style, Locale locale)", lang.Fn4(calendarDisplayName))
}

func rollCalendar(_ *lang.Env, c *calendar, number, amount int32) {
	field := movableField(number)
	if field == dates.WeekOfYear || field == dates.WeekOfMonth {
		lang.Throw(lang.UnsupportedOperation, "Calendar.roll is not supported for %s; use add", field)
	}
	c.millis()
	c.Roll(field, amount)
}

func calendarDisplayName(c *calendar, field, style int32, locale *Locale) lang.Opt[string] {
	letters := map[dates.Field]string{dates.Era: "G", dates.Month: "M", dates.DayOfWeek: "E", dates.AmPm: "a"}
	letter, named := letters[calendarField(field)]
	if !named {
		return lang.Opt[string]{}
	}
	// The second field keeps the month's name in the form that it has inside a date.
	text := localizedDatePattern(strings.Repeat(letter, int(2+min(max(style, 1), 2)))+"|s", locale).Format(c.millis(), c.Zone)
	return lang.Some(text[:strings.IndexByte(text, '|')])
}

// defineCalendarMakers adds the four ways to make a calendar at the present time.
func defineCalendarMakers(add func(params string, impl lang.Impl) *lang.Func) {
	add("()", lang.Fn0(func() *calendar { return newCalendar(defaultTimeZone(), DefaultLocale) })).With(lang.Volatile)
	add("(TimeZone zone)", lang.Fn1(func(z *timeZone) *calendar { return newCalendar(z, DefaultLocale) })).With(lang.Volatile)
	add("(Locale locale)", lang.Fn1(func(l *Locale) *calendar { return newCalendar(defaultTimeZone(), l) })).With(lang.Volatile)
	add("(TimeZone zone, Locale locale)", lang.Fn2(newCalendar)).With(lang.Volatile)
}

func defineCalendar(m *lang.Members) {
	defineCalendarMakers(func(params string, impl lang.Impl) *lang.Func { return m.Static("Calendar getInstance"+params, impl) })
	m.Method("Date getTime()", lang.Fn1(func(c *calendar) lang.Date { return lang.Date{Millis: c.millis()} }))
	m.Method("long getTimeInMillis()", lang.Fn1((*calendar).millis))
	m.Method("Instant toInstant()", lang.Fn1(func(c *calendar) *temporal { return instantAt(time.UnixMilli(c.millis())) }))
	m.Method("void setTime(Date date)", lang.Do2(func(_ *lang.Env, c *calendar, d lang.Date) { c.SetMillis(d.Millis) }))
	m.Method("void setTimeInMillis(long millis)", lang.Do2(func(_ *lang.Env, c *calendar, millis int64) { c.SetMillis(millis) }))
	for name, sign := range map[string]int32{"before": -1, "after": 1} {
		m.Method("boolean "+name+"(Object other)", lang.Fn2(func(c *calendar, other lang.Object) bool {
			_, isCalendar := other.(*calendar)
			return isCalendar && c.CompareTo(other) == sign
		})).ReadOnly()
	}
	m.Method("Object clone()", lang.Fn1(func(c *calendar) lang.Object { return new(*c) })).ReadOnly()
	m.Method("boolean isLenient()", lang.Fn1(func(c *calendar) bool { return !c.strict })).ReadOnly()
	m.Method("void setLenient(boolean lenient)", lang.Do2(func(_ *lang.Env, c *calendar, lenient bool) { c.strict = !lenient }))
	m.Method("TimeZone getTimeZone()", lang.Fn1(func(c *calendar) *timeZone { return c.zone })).ReadOnly()
	m.Method("void setTimeZone(TimeZone zone)", lang.Do2(func(_ *lang.Env, c *calendar, zone *timeZone) {
		c.zone = zone
		c.SetRules(zone.location, c.Weeks)
	}))
	m.Method("int getFirstDayOfWeek()", lang.Fn1(func(c *calendar) int32 { return c.Weeks.FirstDay })).ReadOnly()
	m.Method("void setFirstDayOfWeek(int day)", lang.Do2(func(_ *lang.Env, c *calendar, day int32) {
		c.SetRules(c.Zone, dates.WeekRules{FirstDay: day, MinDays: c.Weeks.MinDays})
	}))
	m.Method("int getMinimalDaysInFirstWeek()", lang.Fn1(func(c *calendar) int32 { return c.Weeks.MinDays })).ReadOnly()
	m.Method("void setMinimalDaysInFirstWeek(int days)", lang.Do2(func(_ *lang.Env, c *calendar, days int32) {
		c.SetRules(c.Zone, dates.WeekRules{FirstDay: c.Weeks.FirstDay, MinDays: days})
	}))
	m.Method("int getWeekYear()", lang.Fn1(func(c *calendar) int32 {
		switch year, month, week := c.Get(dates.Year), c.Get(dates.Month), c.Get(dates.WeekOfYear); {
		case month == 0 && week > 50:
			return year - 1
		case month == 11 && week == 1:
			return year + 1
		default:
			return year
		}
	}))
}

func defineGregorianCalendar(m *lang.Members) {
	m.Constant("int BC", int32(0))
	m.Constant("int AD", int32(1))
	defineCalendarMakers(m.New)
	for _, params := range datePartLists {
		m.New(params, intsImpl(params, func(parts []int32) *calendar {
			c := &calendar{Calendar: dates.Calendar{Zone: time.Local, Weeks: dates.US().Weeks}, zone: defaultTimeZone()}
			setCalendarParts(&c.Calendar, parts...)
			return c
		}))
	}
	m.Method("boolean isLeapYear(int year)", lang.Fn2(func(_ *calendar, year int32) bool {
		return dates.MonthLength(int64(year), 2) == 29
	})).ReadOnly()
	m.Method("ZonedDateTime toZonedDateTime()", lang.Fn1(func(c *calendar) *temporal {
		return zonedKind.ofInstant(time.UnixMilli(c.millis()), c.zone.toZoneID())
	}))
	m.Static("GregorianCalendar from(ZonedDateTime time)", lang.Fn1(func(t *temporal) *calendar {
		c := &calendar{Calendar: dates.NewCalendar(t.at.UnixMilli(), t.zone.location), zone: t.zone.toTimeZone()}
		c.Weeks = dates.WeekRules{FirstDay: 2, MinDays: 4}
		return c
	}))
}
