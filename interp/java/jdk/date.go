package jdk

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() {
	lang.DateClass.Define(defineDate)
	lang.SQLDateClass.Define(defineSQLDate)
	lang.SQLTimeClass.Define(defineSQLTime)
	lang.TimestampClass.Define(defineTimestamp)
}

// dateAt returns the instant of a local date and time, given from the year down, with the month from 0.
func dateAt(flavor lang.DateFlavor, parts ...int32) lang.Date {
	c := dates.Calendar{Zone: time.Local}
	setCalendarParts(&c, parts...)
	return lang.Date{Millis: c.Millis(), Flavor: flavor}
}

func defineFromMillis(m *lang.Members, flavor lang.DateFlavor) {
	m.New("(long millis)", lang.Fn1(func(millis int64) lang.Date { return lang.Date{Millis: millis, Flavor: flavor} }))
}

// A date is a value here, so the setters of java.util.Date are left out.
func defineDate(m *lang.Members) {
	m.New("()", lang.Fn0(func() lang.Date { return lang.Date{Millis: time.Now().UnixMilli()} })).With(lang.Volatile)
	defineFromMillis(m, lang.PlainDate)
	for _, params := range datePartLists {
		m.New(params, intsImpl(params, func(parts []int32) lang.Date {
			parts[0] += 1900
			return dateAt(lang.PlainDate, parts...)
		}))
	}
	m.Static("Date from(Instant instant)", lang.Fn1(func(t *temporal) lang.Date { return lang.Date{Millis: t.at.UnixMilli()} }))
	m.Method("long getTime()", lang.Fn1(func(d lang.Date) int64 { return d.Millis }))
	m.Method("boolean before(Date other)", lang.Fn2(func(a, b lang.Date) bool { return a.Millis < b.Millis }))
	m.Method("boolean after(Date other)", lang.Fn2(func(a, b lang.Date) bool { return a.Millis > b.Millis }))
	m.Method("int compareTo(Date other)", lang.Fn2(func(a, b lang.Date) int32 { return int32(cmp.Compare(a.Millis, b.Millis)) }))
	m.Method("Object clone()", lang.Fn1(func(d lang.Date) lang.Object { return d }))
	m.Method("Instant toInstant()", lang.Fn1(func(d lang.Date) *temporal {
		if d.Flavor == lang.SQLDate || d.Flavor == lang.SQLTime {
			panic(&lang.Throwable{Class: lang.UnsupportedOperation})
		}
		return instantAt(time.UnixMilli(d.Millis))
	}))
	m.Method("int getTimezoneOffset()", lang.Fn1(func(d lang.Date) int32 { return int32(-dates.Offset(time.Local, d.Millis) / dates.Minute) }))
	m.Method("String toGMTString()", lang.Fn1(func(d lang.Date) string {
		return dates.MustCompile("d MMM yyyy HH:mm:ss 'GMT'").Format(d.Millis, time.UTC)
	}))
	m.Method("String toLocaleString()", lang.Fn1(func(d lang.Date) string {
		return dates.MustCompile("MMM d, y, h:mm:ss a").Format(d.Millis, time.Local)
	}))
	getter := func(name string, field dates.Field, base int32) {
		m.Method("int "+name+"()", lang.Fn1(func(d lang.Date) int32 {
			if d.Flavor == lang.SQLDate && field >= dates.HourOfDay || d.Flavor == lang.SQLTime && field < dates.HourOfDay {
				panic(&lang.Throwable{Class: lang.IllegalArgument})
			}
			return dates.Part(field, d.Millis, time.Local) - base
		}))
	}
	getter("getYear", dates.Year, 1900)
	getter("getMonth", dates.Month, 0)
	getter("getDate", dates.DayOfMonth, 0)
	getter("getDay", dates.DayOfWeek, 1)
	getter("getHours", dates.HourOfDay, 0)
	getter("getMinutes", dates.MinuteOfHour, 0)
	getter("getSeconds", dates.SecondOfMinute, 0)
}

var datePartLists = [...]string{
	"(int year, int month, int day)",
	"(int year, int month, int day, int hour, int minute)",
	"(int year, int month, int day, int hour, int minute, int second)",
}

// intsImpl wraps a static function of as many ints as params lists, which may be more than lang.Fn5 takes.
func intsImpl[R any](params string, f func([]int32) R) lang.Impl {
	return trailingInts(nil, strings.Count(params, "int "), func(_ lang.Object, ints []int32) R { return f(ints) })
}

var sqlSyntax = sync.OnceValue(func() [3]*regexp.Regexp {
	const date, clock = `(\d{4})-(0?[1-9]|1[0-2])-(0?[1-9]|[12]\d|3[01])`, `(\d{1,9}):(\d{1,9}):(\d{1,9})`
	return [...]*regexp.Regexp{
		regexp.MustCompile(`^` + date + `$`), regexp.MustCompile(`^` + clock + `$`),
		regexp.MustCompile(`^` + date + ` ` + clock + `(?:\.(\d{1,9}))?$`),
	}
})

// parseSQL reads the JDBC escape format of a date, time or timestamp. Digits beyond the millisecond are dropped.
func parseSQL(flavor lang.DateFlavor, text string) lang.Date {
	groups := sqlSyntax()[flavor-lang.SQLDate].FindStringSubmatch(text)
	switch {
	case groups == nil && flavor == lang.Timestamp:
		lang.Throw(lang.IllegalArgument, "Timestamp format must be yyyy-mm-dd hh:mm:ss[.fffffffff]")
	case groups == nil:
		panic(&lang.Throwable{Class: lang.IllegalArgument})
	case flavor == lang.SQLTime:
		groups = append([]string{"", "1970", "1", "1"}, groups[1:]...)
	case flavor == lang.Timestamp:
		groups[7] = (groups[7] + "000")[:3]
	}
	var parts []int32
	for _, digits := range groups[1:] {
		n, _ := strconv.Atoi(digits) // the syntax allows only short runs of digits
		parts = append(parts, int32(n))
	}
	parts[1]--
	return dateAt(flavor, parts...)
}

// defineSQLBridge adds the conversions between a java.sql class and the java.time class that matches it.
func defineSQLBridge(m *lang.Members, name string, flavor lang.DateFlavor, local *temporalKind) {
	defineFromMillis(m, flavor)
	m.Static(name+" valueOf(String text)", lang.Fn1(func(text lang.Opt[string]) lang.Date {
		if flavor == lang.Timestamp {
			text.V = lang.Trim(text.V)
		}
		return parseSQL(flavor, text.V)
	}))
	m.Static(name+" valueOf("+local.name()+" local)", lang.Fn1(func(t *temporal) lang.Date {
		year, month, day := t.at.Date()
		parts := []int32{int32(year), int32(month - 1), int32(day), int32(t.at.Hour()), int32(t.at.Minute()), int32(t.at.Second())}
		if flavor == lang.Timestamp {
			parts = append(parts, int32(t.at.Nanosecond()/1e6))
		}
		return dateAt(flavor, parts...)
	}))
	m.Method(local.name()+" to"+local.name()+"()", lang.Fn1(func(d lang.Date) *temporal {
		c := dates.NewCalendar(d.Millis, time.Local)
		get := func(f dates.Field) int { return int(c.Get(f)) }
		return local.ofWall(time.Date(get(dates.Year), time.Month(get(dates.Month)+1), get(dates.DayOfMonth),
			get(dates.HourOfDay), get(dates.MinuteOfHour), get(dates.SecondOfMinute), get(dates.Millisecond)*1e6, time.UTC), nil)
	}))
}

func defineSQLDate(m *lang.Members) {
	defineSQLBridge(m, "java.sql.Date", lang.SQLDate, localDateKind)
	m.New(datePartLists[0], lang.Fn3(func(year, month, day int32) lang.Date { return dateAt(lang.SQLDate, year+1900, month, day) }))
}

func defineSQLTime(m *lang.Members) {
	defineSQLBridge(m, "java.sql.Time", lang.SQLTime, localTimeKind)
	m.New("(int hour, int minute, int second)", lang.Fn3(func(hour, minute, second int32) lang.Date {
		return dateAt(lang.SQLTime, 1970, 0, 1, hour, minute, second)
	}))
}

func defineTimestamp(m *lang.Members) {
	defineSQLBridge(m, "java.sql.Timestamp", lang.Timestamp, localDateTimeKind)
	m.Static("java.sql.Timestamp from(Instant instant)", lang.Fn1(func(t *temporal) lang.Date {
		return lang.Date{Millis: t.at.UnixMilli(), Flavor: lang.Timestamp}
	}))
	m.Method("int getNanos()", lang.Fn1(func(d lang.Date) int32 { return int32(time.UnixMilli(d.Millis).Nanosecond()) }))
}
