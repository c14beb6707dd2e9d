package jdk

import (
	"math"
	"strings"
	"sync"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// timeEnum is an enum whose constants are made on first use.
type timeEnum struct {
	class     *lang.Class
	constants func() []*lang.Enum
}

func declareTimeEnum(name string, names func() []string, supers ...string) *timeEnum {
	class := lang.DeclareImmutable(name, append(supers, "Enum", "Comparable<"+name+">")...)
	e := &timeEnum{class, sync.OnceValue(func() (constants []*lang.Enum) {
		for i, constant := range names() {
			constants = append(constants, &lang.Enum{Class: class, Name: strings.ToUpper(constant), Ordinal: int32(i)})
		}
		return constants
	})}
	class.Define(func(m *lang.Members) { defineEnum(m, e.constants()) })
	return e
}

func (e *timeEnum) at(ordinal int64) *lang.Enum { return e.constants()[ordinal] }

func spaceSeparated(names string) func() []string {
	return func() []string { return strings.Fields(names) }
}

func chronoFieldNames(fields []chronoField) func() []string {
	return func() (names []string) {
		for _, f := range fields {
			names = append(names, f.name)
		}
		return names
	}
}

var (
	adjusterClass  = lang.DeclareImmutable("java.time.temporal.TemporalAdjuster")
	adjustersClass = lang.Declare("java.time.temporal.TemporalAdjusters")
	_              = lang.DeclareImmutable("java.time.temporal.TemporalField")
	unitClass      = lang.DeclareImmutable("java.time.temporal.TemporalUnit")

	monthEnum     = declareTimeEnum("java.time.Month", func() []string { return dates.US().Months }, "TemporalAdjuster")
	dayOfWeekEnum = declareTimeEnum("java.time.DayOfWeek",
		spaceSeparated("MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY"), "TemporalAdjuster")
	_ = declareTimeEnum("java.time.format.TextStyle", spaceSeparated("FULL FULL_STANDALONE SHORT SHORT_STANDALONE"))
	_ = declareTimeEnum("java.time.format.ResolverStyle", spaceSeparated("STRICT SMART"))
	_ = declareTimeEnum("java.time.temporal.ChronoField", chronoFieldNames(chronoFields[:len(chronoFields)-isoFieldCount]), "TemporalField")
	_ = declareTimeEnum("java.time.temporal.IsoFields", chronoFieldNames(chronoFields[len(chronoFields)-isoFieldCount:]), "TemporalField")
	_ = declareTimeEnum("java.time.temporal.ChronoUnit", func() (names []string) {
		for _, u := range chronoUnits {
			names = append(names, u.name)
		}
		return names
	}, "TemporalUnit")
	timeUnitEnum = declareTimeEnum("java.util.concurrent.TimeUnit",
		spaceSeparated("NANOSECONDS MICROSECONDS MILLISECONDS SECONDS MINUTES HOURS DAYS"))
)

func init() {
	monthEnum.class.Define(func(m *lang.Members) {
		monthEnum.defineCycle(m, "MONTH_OF_YEAR", "M")
		m.Method("int length(boolean leapYear)", lang.Fn2(func(month *lang.Enum, leapYear bool) int32 {
			if leapYear {
				return int32(daysInMonth(2000, time.Month(month.Ordinal+1)))
			}
			return int32(daysInMonth(2001, time.Month(month.Ordinal+1)))
		}))
	})
	dayOfWeekEnum.class.Define(func(m *lang.Members) { dayOfWeekEnum.defineCycle(m, "DAY_OF_WEEK", "E") })
	unitClass.Define(func(m *lang.Members) {
		m.Method("long between(Temporal start, Temporal end)", lang.Fn3(func(u *lang.Enum, start, end *temporal) int64 {
			return start.until(end, chronoUnitOf(u))
		}))
	})
	adjustersClass.Define(defineAdjusters)
	timeUnitEnum.class.Define(defineTimeUnit)
}

func chronoUnitOf(constant *lang.Enum) *chronoUnit { return &chronoUnits[constant.Ordinal] }

// defineCycle adds what Month and DayOfWeek share.
func (e *timeEnum) defineCycle(m *lang.Members, field, letter string) {
	name, size := e.class.Name, int64(len(e.constants()))
	m.Static(name+" of(int value)", lang.Fn1(func(value int32) *lang.Enum {
		if value < 1 || int64(value) > size {
			lang.Throw(dateTimeException, "Invalid value for %s: %d", camelCase(field), value)
		}
		return e.at(int64(value) - 1)
	}))
	m.Static(name+" from(TemporalAccessor value)", lang.Fn1(func(t *temporal) *lang.Enum { return e.at(t.get(field) - 1) }))
	m.Method("int getValue()", lang.Fn1(func(c *lang.Enum) int32 { return c.Ordinal + 1 }))
	for verb, sign := range map[string]int64{"plus": 1, "minus": -1} {
		m.Method(name+" "+verb+"(long amount)", lang.Fn2(func(c *lang.Enum, n int64) *lang.Enum {
			return e.at((int64(c.Ordinal) + sign*(n%size) + size) % size)
		}))
	}
	m.Method("String getDisplayName(TextStyle style, Locale locale)", lang.Fn3(func(c, style *lang.Enum, locale *Locale) string {
		pattern := [...]string{letter + letter + letter + letter, letter + letter + letter}[style.Ordinal/2]
		if style.Ordinal%2 == 1 {
			pattern = strings.ReplaceAll(pattern, "M", "L")
		}
		return newTimeFormatter(pattern, locale).format(localDateKind.ofDate(2001, 1, 1).with(field, int64(c.Ordinal+1)))
	}))
}

// dayAdjuster is a TemporalAdjuster that moves a value by some days.
type dayAdjuster struct{ days func(at time.Time) int }

// JavaClass implements [lang.Instance].
func (a *dayAdjuster) JavaClass() *lang.Class { return adjusterClass }

func adjustTemporal(t *temporal, adjuster lang.Object) *temporal {
	switch a := adjuster.(type) {
	case *lang.Enum:
		if a.Class == monthEnum.class {
			return t.with("MONTH_OF_YEAR", int64(a.Ordinal+1))
		}
		return t.with("DAY_OF_WEEK", int64(a.Ordinal+1))
	case *temporal:
		switch a.temporalKind {
		case localDateKind:
			return t.with("EPOCH_DAY", epochDay(a.at))
		case localTimeKind:
			return t.with("NANO_OF_DAY", nanoOfDay(a.at))
		}
		panic(lang.NewThrowable(lang.UnsupportedOperation, "with(%s) is not supported", a.name()))
	}
	if !t.has(hasDay) {
		panic(unsupportedField("DAY_OF_MONTH"))
	}
	return t.plus(int64(lang.Cast[*dayAdjuster](adjuster).days(t.at)), daysUnit)
}

func defineAdjusters(m *lang.Members) {
	toMonthEnd := func(at time.Time) int { return daysInMonth(at.Year(), at.Month()) - at.Day() }
	toYearEnd := func(at time.Time) int { return 337 + daysInMonth(at.Year(), time.February) - at.YearDay() }
	for name, days := range map[string]func(time.Time) int{
		"firstDayOfMonth":     func(at time.Time) int { return 1 - at.Day() },
		"lastDayOfMonth":      toMonthEnd,
		"firstDayOfNextMonth": func(at time.Time) int { return toMonthEnd(at) + 1 },
		"firstDayOfYear":      func(at time.Time) int { return 1 - at.YearDay() },
		"lastDayOfYear":       toYearEnd,
		"firstDayOfNextYear":  func(at time.Time) int { return toYearEnd(at) + 1 },
	} {
		m.Static("TemporalAdjuster "+name+"()", lang.Fn0(func() *dayAdjuster { return &dayAdjuster{days} }))
	}
	// Each of these finds a weekday in the seven days from a start.
	for name, start := range map[string]func(time.Time) int{
		"nextOrSame":     func(time.Time) int { return 0 },
		"next":           func(time.Time) int { return 1 },
		"previousOrSame": func(time.Time) int { return -6 },
		"previous":       func(time.Time) int { return -7 },
		"firstInMonth":   func(at time.Time) int { return 1 - at.Day() },
		"lastInMonth":    func(at time.Time) int { return toMonthEnd(at) - 6 },
	} {
		m.Static("TemporalAdjuster "+name+"(DayOfWeek day)", lang.Fn1(func(day *lang.Enum) *dayAdjuster {
			return &dayAdjuster{func(at time.Time) int {
				return start(at) + (int(day.Ordinal+1)-int(at.Weekday())-start(at)+49)%7
			}}
		}))
	}
}

// convertTimeUnits is TimeUnit.convert, which truncates and saturates.
func convertTimeUnits(amount int64, from, to int32) int64 {
	nanos := [...]int64{1, 1e3, 1e6, 1e9, 60e9, 3600e9, nanosPerDay}
	if from <= to {
		return amount / (nanos[to] / nanos[from])
	}
	switch ratio := nanos[from] / nanos[to]; {
	case amount > math.MaxInt64/ratio:
		return math.MaxInt64
	case amount < math.MinInt64/ratio:
		return math.MinInt64
	default:
		return amount * ratio
	}
}

func defineTimeUnit(m *lang.Members) {
	for to, name := range strings.Fields("Nanos Micros Millis Seconds Minutes Hours Days") {
		m.Method("long to"+name+"(long amount)", lang.Fn2(func(u *lang.Enum, amount int64) int64 {
			return convertTimeUnits(amount, u.Ordinal, int32(to))
		}))
	}
	m.Method("long convert(long amount, TimeUnit from)", lang.Fn3(func(u *lang.Enum, amount int64, from *lang.Enum) int64 {
		return convertTimeUnits(amount, from.Ordinal, u.Ordinal)
	}))
	m.Method("void sleep(long amount)", lang.Do2(func(env *lang.Env, u *lang.Enum, amount int64) {
		select {
		case <-time.After(time.Duration(convertTimeUnits(amount, u.Ordinal, 0))):
		case <-env.Ctx.Done():
			panic(lang.Halt{Err: env.Ctx.Err()})
		}
	})).With(lang.External)
}
