package routines

import (
	"cmp"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() {
	talendDateClass.Define(defineDateParts)
	talendDateClass.Define(defineDateDifferences)
}

func now() lang.Date { return lang.Date{Millis: time.Now().UnixMilli()} }

func defineDateParts(m *lang.Members) {
	m.Static("Date getCurrentDate()", lang.Fn0(now)).With(lang.Volatile).Describe("Returns the current time.")
	m.Static("Date getRandomDate(String min, String max)", lang.Fn2(randomDate)).With(lang.Volatile).
		Describe("Returns a random time between two days written as yyyy-MM-dd.")
	m.Static("int getPartOfDate(String part, Date date)", lang.Fn2(partOfDate)).
		Describe("Returns a calendar field. MONTH counts from 0, HOUR runs to 11, and an unknown name gives 0.")
	m.Static("Date addDate(Date date, int amount, String unit)", lang.Fn3(addDate)).
		Describe("Adds yyyy, MM, dd, HH, mm, ss or SSS to a date. Null gives null.")
	m.Static("String addDate(String text, String pattern, int amount, String unit)", lang.EnvFn4(addToDateText)).
		Describe("Parses a date, adds to it and formats it again. Null gives null.")
	m.Static("Date ADD_TO_DATE(Date date, String unit, int amount)", lang.Fn3(addOracleUnits)).
		Describe("Adds Oracle-style units such as YYYY, MM, DD or MI to a date. A day is always 24 hours.")
	m.Static("Date setDate(Date date, int value, String unit)", lang.Fn3(setDate)).
		Describe("Sets the yyyy, MM (from 1), dd, HH or mm of a date. Null gives null.")
	m.Static("Date getFirstDayOfMonth(Date date)", lang.Fn1(func(d maybeDate) maybeDate {
		return setDate(d, 1, lang.Some("dd"))
	})).Describe("Moves a date to the first day of its month, keeping the time of day.")
	m.Static("Date getLastDayOfMonth(Date date)", lang.Fn1(func(d maybeDate) maybeDate {
		c := dates.NewCalendar(d.V.Millis, time.Local)
		_, last := c.Range(dates.DayOfMonth)
		return setDate(d, last, lang.Some("dd"))
	})).Describe("Moves a date to the last day of its month, keeping the time of day.")
}

func randomDate(earliest, latest maybeText) lang.Date {
	// Talend gives both bounds the present time of day.
	instant := now().Millis
	timeOfDay := (instant + dates.Offset(time.Local, instant)) % dates.Day
	bound := func(text string) int64 {
		parsed, ok := jdk.DatePattern("yyyy-MM-dd").Parse(text, time.Local, false)
		if !ok || parsed.Length != len(text) || len(text) != 10 || text[4] != '-' || text[7] != '-' {
			lang.Throw(lang.IllegalArgument, `The parameter should be "yyyy-MM-dd"`)
		}
		return parsed.Millis + timeOfDay
	}
	from, to := bound(earliest.Or("1970-01-01")), bound(latest.Or("2099-12-31"))
	return lang.Date{Millis: from + int64(float64(to-from+1)*rand.Float64())}
}

func partOfDate(part maybeText, d maybeDate) int32 {
	if !d.Valid {
		return 0
	}
	if part.V == "TIMEZONE" {
		return int32((dates.Offset(time.Local, d.V.Millis) - dates.Savings(time.Local, d.V.Millis)) / dates.Hour)
	}
	for _, field := range [...]dates.Field{
		dates.Year, dates.Month, dates.DayOfMonth, dates.DayOfWeek, dates.HourOfHalfDay, dates.MinuteOfHour, dates.SecondOfMinute,
		dates.DayOfYear, dates.WeekOfYear, dates.WeekOfMonth, dates.DayOfWeekInMonth,
	} {
		if part.V == field.String() {
			return dates.Part(field, d.V.Millis, time.Local)
		}
	}
	return 0
}

func unsupportedUnit(unit, advice string) *lang.Throwable {
	return lang.NewThrowable(lang.RuntimeException, "Can't support the dateType: %s%s", unit, advice)
}

// unitField reads a unit. Only case tells months from minutes; the other units take any case.
func unitField(unit string) dates.Field {
	switch unit {
	case "yyyy":
		return dates.Year
	case "MM":
		return dates.Month
	case "dd":
		return dates.DayOfMonth
	case "HH", "hh":
		return dates.HourOfDay
	case "mm":
		return dates.MinuteOfHour
	case "ss":
		return dates.SecondOfMinute
	case "SSS", "sss":
		return dates.Millisecond
	}
	for _, known := range [...]string{"yyyy", "dd", "HH", "ss", "SSS"} {
		if strings.EqualFold(unit, known) {
			return unitField(known)
		}
	}
	panic(unsupportedUnit(unit, ""))
}

func addDate(d maybeDate, amount int32, unit maybeText) maybeDate {
	if !d.Valid || !unit.Valid {
		return maybeDate{}
	}
	field := unitField(unit.V)
	if field == dates.HourOfDay && unit.V != "HH" {
		panic(unsupportedUnit(unit.V, ""))
	}
	return lang.Some(lang.Date{Millis: dates.Add(d.V.Millis, time.Local, field, int64(amount))})
}

func addToDateText(env *lang.Env, text, pattern maybeText, amount int32, unit maybeText) maybeText {
	if !text.Valid || !unit.Valid {
		return maybeText{}
	}
	p := jdk.DatePattern(pattern.Get())
	parsed, ok := p.Parse(text.V, time.Local, false)
	if !ok {
		lang.Throw(lang.RuntimeException, "%s can't support the date!", pattern.V)
	}
	sum := addDate(lang.Some(lang.Date{Millis: parsed.Millis}), amount, unit).V
	return lang.Some(formatIn(env, p, sum, cmp.Or(parsed.NamedZone, time.Local)))
}

func addOracleUnits(d maybeDate, unit maybeText, amount int32) maybeDate {
	if !d.Valid || vacant(unit) {
		return maybeDate{}
	}
	field, n := dates.Millisecond, int64(amount)
	switch unit.V {
	case "Y", "YY", "YYY", "YYYY":
		field = dates.Year
	case "MM", "MON", "MONTH":
		field = dates.Month
	case "D", "DD", "DDD", "DAY", "DY":
		n *= dates.Day
	case "HH", "HH12", "HH24":
		n *= dates.Hour
	case "MI":
		n *= dates.Minute
	case "SS":
		n *= dates.Second
	case "MS":
	case "US":
		n /= 1e3
	case "NS":
		n /= 1e6
	default:
		lang.Throw(lang.ParseException, "Please enter a vaild format.") // Talend's spelling
	}
	return lang.Some(lang.Date{Millis: dates.Add(d.V.Millis, time.Local, field, n)})
}

func setDate(d maybeDate, value int32, unit maybeText) maybeDate {
	if !d.Valid || !unit.Valid {
		return maybeDate{}
	}
	field := unitField(unit.V)
	if field > dates.MinuteOfHour {
		panic(unsupportedUnit(unit.V, ""))
	}
	return lang.Some(lang.Date{Millis: dates.WithPart(d.V.Millis, time.Local, field, value-flag(field == dates.Month))})
}

func defineDateDifferences(m *lang.Members) {
	for name, ignoreDST := range map[string]bool{"diffDate": false, "diffDateIgnoreDST": true} {
		note := " A null date means 1970."
		if ignoreDST {
			note = " A change of the clocks does not count."
		}
		m.Static("long "+name+"(Date a, Date b)", lang.Fn2(func(a, b maybeDate) int64 {
			return diffDate(a, b, lang.Some("dd"), ignoreDST)
		})).Describe("Returns a minus b in whole days." + note)
		m.Static("long "+name+"(Date a, Date b, String unit)", lang.Fn3(func(a, b maybeDate, unit maybeText) int64 {
			return diffDate(a, b, unit, ignoreDST)
		})).Describe("Returns a minus b in a unit; yyyy and MM subtract calendar fields." + note)
	}
	m.Static("long diffDate(Date a, Date b, String unit, boolean ignoreDST)", lang.Fn4(diffDate)).
		Describe("Returns a minus b in a unit, with or without changes of the clocks.")
	m.Static("int diffDateFloor(Date a, Date b, String unit)", lang.Fn3(diffDateFloor)).
		Describe("Returns the completed yyyy or MM from b to a, as for an age.")
	m.Static("int compareDate(Date a, Date b)", lang.Fn2(func(a, b maybeDate) int32 { return compareDate(a, b, maybeText{}) })).
		Describe("Returns -1, 0 or 1 as a is before, at or after b. Null is earliest.")
	m.Static("int compareDate(Date a, Date b, String pattern)", lang.Fn3(compareDate)).
		Describe("Returns -1, 0 or 1 from comparing the two dates as formatted texts.")
}

func millisOrEpoch(d maybeDate) int64 { return d.Or(lang.Date{}).Millis }

func partDifference(field dates.Field, a, b int64) int64 {
	return int64(dates.Part(field, a, time.Local) - dates.Part(field, b, time.Local))
}

func monthDifference(a, b int64) int64 {
	return 12*partDifference(dates.Year, a, b) + partDifference(dates.Month, a, b)
}

func diffDate(first, second maybeDate, unit maybeText, ignoreDST bool) int64 {
	a, b := millisOrEpoch(first), millisOrEpoch(second)
	span := a - b
	if ignoreDST {
		span += dates.YearlySavings(time.Local) * int64(flag(dates.Savings(time.Local, a) != 0)-flag(dates.Savings(time.Local, b) != 0))
	}
	switch unitField(unit.Or("SSS")) {
	case dates.Year:
		return partDifference(dates.Year, a, b)
	case dates.Month:
		return monthDifference(a, b)
	case dates.DayOfMonth:
		return span / dates.Day
	case dates.HourOfDay:
		return span / dates.Hour
	case dates.MinuteOfHour:
		return span / dates.Minute
	case dates.SecondOfMinute:
		return span / dates.Second
	default:
		return span
	}
}

func diffDateFloor(first, second maybeDate, unit maybeText) int32 {
	a, b := millisOrEpoch(first), millisOrEpoch(second)
	later, earlier := max(a, b), min(a, b)
	months := monthDifference(later, earlier)
	if dates.Add(earlier, time.Local, dates.Month, months) > later {
		months--
	}
	months *= int64(cmp.Compare(a, b))
	switch name := unit.Or("yyyy"); {
	case name == "MM":
		return int32(months)
	case strings.EqualFold(name, "yyyy"):
		return int32(months / 12)
	}
	panic(unsupportedUnit(unit.V, ` ,please try "yyyy" or "MM"`))
}

func compareDate(a, b maybeDate, pattern maybeText) int32 {
	switch {
	case !a.Valid || !b.Valid:
		return flag(a.Valid) - flag(b.Valid)
	case !pattern.Valid:
		return int32(cmp.Compare(a.V.Millis, b.V.Millis))
	}
	p := jdk.DatePattern(pattern.V)
	return int32(cmp.Compare(lang.CompareStrings(p.Format(a.V.Millis, time.Local), p.Format(b.V.Millis, time.Local)), 0))
}
