package jdk

import (
	"math"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// chronoField describes a constant of ChronoField.
type chronoField struct {
	name     string
	needs    timeParts
	min, max int64
	// step is the field's unit in nanoseconds, if the field is a count of equal units that starts again at max.
	step int64
}

var chronoFields = [...]chronoField{
	{"NANO_OF_SECOND", hasClock, 0, 1e9 - 1, 1},
	{"NANO_OF_DAY", hasClock, 0, secondsPerDay*1e9 - 1, 1},
	{"MICRO_OF_SECOND", hasClock, 0, 1e6 - 1, 1e3},
	{"MILLI_OF_SECOND", hasClock, 0, 999, 1e6},
	{"MILLI_OF_DAY", hasClock, 0, secondsPerDay*1e3 - 1, 1e6},
	{"SECOND_OF_MINUTE", hasClock, 0, 59, 1e9},
	{"SECOND_OF_DAY", hasClock, 0, secondsPerDay - 1, 1e9},
	{"MINUTE_OF_HOUR", hasClock, 0, 59, 60e9},
	{"MINUTE_OF_DAY", hasClock, 0, 24*60 - 1, 60e9},
	{"HOUR_OF_AMPM", hasClock, 0, 11, 3600e9},
	{"CLOCK_HOUR_OF_AMPM", hasClock, 1, 12, 3600e9},
	{"HOUR_OF_DAY", hasClock, 0, 23, 3600e9},
	{"CLOCK_HOUR_OF_DAY", hasClock, 1, 24, 3600e9},
	{"AMPM_OF_DAY", hasClock, 0, 1, 12 * 3600e9},
	{"DAY_OF_WEEK", hasDate, 1, 7, 0},
	{"ALIGNED_WEEK_OF_MONTH", hasDate, 1, 5, 0},
	{"DAY_OF_MONTH", hasDate, 1, 31, 0},
	{"DAY_OF_YEAR", hasDate, 1, 366, 0},
	{"EPOCH_DAY", hasDate, -365243219162, 365241780471, 0},
	{"ALIGNED_WEEK_OF_YEAR", hasDate, 1, 53, 0},
	{"MONTH_OF_YEAR", hasMonth, 1, 12, 0},
	{"YEAR_OF_ERA", hasYear, 1, 1e9, 0},
	{"YEAR", hasYear, -1e9 + 1, 1e9 - 1, 0},
	{"ERA", hasYear, 0, 1, 0},
	{"INSTANT_SECONDS", hasInstant, math.MinInt64, math.MaxInt64, 0},
	{"OFFSET_SECONDS", hasOffset, -18 * 3600, 18 * 3600, 0},
	// The rest are the constants of IsoFields.
	{"QUARTER_OF_YEAR", hasMonth, 1, 4, 0},
	{"WEEK_OF_WEEK_BASED_YEAR", hasDate, 1, 53, 0},
	{"WEEK_BASED_YEAR", hasDate, -1e9 + 1, 1e9 - 1, 0},
}

const isoFieldCount = 3

func chronoFieldNamed(name string) *chronoField {
	for i := range chronoFields {
		if chronoFields[i].name == name {
			return &chronoFields[i]
		}
	}
	panic("jdk: no such field: " + name)
}

// camelCase turns DAY_OF_MONTH into DayOfMonth.
func camelCase(constant string) string {
	var name strings.Builder
	for word := range strings.SplitSeq(strings.ReplaceAll(constant, "AMPM", "AM_PM"), "_") {
		name.WriteString(word[:1] + strings.ToLower(word[1:]))
	}
	return name.String()
}

// checkField returns value if it is in the field's range, and throws otherwise.
func checkField(name string, value int64) int64 {
	f := chronoFieldNamed(name)
	if value < f.min || value > f.max {
		limit := lang.ToString(f.max)
		switch name {
		case "DAY_OF_MONTH":
			limit = "28/31"
		case "DAY_OF_YEAR":
			limit = "365/366"
		}
		lang.Throw(dateTimeException, "Invalid value for %s (valid values %d - %s): %d", camelCase(name), f.min, limit, value)
	}
	return value
}

// lookup reads a field, if the value has it.
func (t *temporal) lookup(name string) (value int64, found bool) {
	f := chronoFieldNamed(name)
	if t.class == parsedClass && name == "YEAR_OF_ERA" && !t.has(hasDay) {
		return 0, false // parsing turned it into YEAR
	}
	if !t.has(f.needs) && (!t.has(hasInstant) || !strings.HasSuffix(name, "_OF_SECOND")) {
		value, found = t.loose[name]
		return value, found
	}
	if f.step != 0 {
		span := f.max - f.min + 1
		return (nanoOfDay(t.wall())/f.step+span-f.min)%span + f.min, true
	}
	return t.dateField(name), true
}

func (t *temporal) dateField(name string) int64 {
	var value int
	switch year := t.at.Year(); name {
	case "DAY_OF_WEEK":
		value = (int(t.at.Weekday())+6)%7 + 1
	case "ALIGNED_WEEK_OF_MONTH":
		value = (t.at.Day() + 6) / 7
	case "DAY_OF_MONTH":
		value = t.at.Day()
	case "DAY_OF_YEAR":
		value = t.at.YearDay()
	case "EPOCH_DAY":
		return epochDay(t.wall())
	case "ALIGNED_WEEK_OF_YEAR":
		value = (t.at.YearDay() + 6) / 7
	case "MONTH_OF_YEAR":
		value = int(t.at.Month())
	case "YEAR_OF_ERA":
		value = max(year, 1-year)
	case "YEAR":
		value = year
	case "ERA":
		value = min(max(year, 0), 1)
	case "INSTANT_SECONDS":
		return t.at.Unix()
	case "OFFSET_SECONDS":
		return offsetSeconds(t.at)
	case "QUARTER_OF_YEAR":
		value = int(t.at.Month()+2) / 3
	case "WEEK_OF_WEEK_BASED_YEAR":
		_, value = t.at.ISOWeek()
	case "WEEK_BASED_YEAR":
		value, _ = t.at.ISOWeek()
	}
	return int64(value)
}

func unsupportedField(name string) *lang.Throwable {
	return lang.NewThrowable(unsupportedTemporal, "Unsupported field: %s", camelCase(name))
}

func (t *temporal) get(name string) int64 {
	value, found := t.lookup(name)
	if !found {
		panic(unsupportedField(name))
	}
	return value
}

// with changes one field.
func (t *temporal) with(name string, value int64) *temporal {
	wall, change := t.wall(), checkField(name, value)-t.get(name)
	year, month, day := wall.Date()
	switch f := chronoFieldNamed(name); name {
	case "MICRO_OF_SECOND", "MILLI_OF_SECOND":
		return t.with("NANO_OF_SECOND", value*f.step)
	case "CLOCK_HOUR_OF_AMPM":
		return t.with("HOUR_OF_AMPM", value%12)
	case "CLOCK_HOUR_OF_DAY":
		return t.with("HOUR_OF_DAY", value%24)
	case "YEAR", "YEAR_OF_ERA":
		return t.withWall(onDate(wall, int(value), month, day))
	case "MONTH_OF_YEAR":
		return t.withWall(onDate(wall, year, time.Month(value), day))
	case "DAY_OF_MONTH":
		checkedDate(int64(year), int64(month), value)
	case "DAY_OF_YEAR":
		checkedYearDay(int64(year), value)
	case "DAY_OF_WEEK", "EPOCH_DAY":
	case "ALIGNED_WEEK_OF_MONTH", "ALIGNED_WEEK_OF_YEAR", "WEEK_OF_WEEK_BASED_YEAR":
		change *= 7
	default:
		if f.step == 0 {
			lang.Throw(lang.UnsupportedOperation, "setting the field %s is not supported", name)
		}
		return t.withWall(wall.Add(time.Duration(change * f.step)))
	}
	return t.withWall(wall.AddDate(0, 0, int(change)))
}

func checkedDate(year, month, day int64) time.Time {
	date := time.Date(int(checkField("YEAR", year)), time.Month(checkField("MONTH_OF_YEAR", month)),
		int(checkField("DAY_OF_MONTH", day)), 0, 0, 0, 0, time.UTC)
	switch {
	case int64(date.Day()) == day:
		return date
	case day == 29:
		panic(lang.NewThrowable(dateTimeException, "Invalid date 'February 29' as '%d' is not a leap year", year))
	}
	panic(lang.NewThrowable(dateTimeException, "Invalid date '%s %d'", strings.ToUpper(time.Month(month).String()), day))
}

func checkedYearDay(year, day int64) time.Time {
	date := checkedDate(year, 1, 1).AddDate(0, 0, int(checkField("DAY_OF_YEAR", day))-1)
	if int64(date.Year()) != year {
		lang.Throw(dateTimeException, "Invalid date 'DayOfYear 366' as '%d' is not a leap year", year)
	}
	return date
}

// checkedClock returns the time since midnight of an hour and the smaller parts that follow it.
func checkedClock(parts ...int32) (clock time.Duration) {
	for i, name := range []string{"HOUR_OF_DAY", "MINUTE_OF_HOUR", "SECOND_OF_MINUTE", "NANO_OF_SECOND"}[:len(parts)] {
		clock += time.Duration(checkField(name, int64(parts[i])) * chronoFieldNamed(name).step)
	}
	return clock
}

// chronoUnit describes a constant of ChronoUnit: a length in nanoseconds, or in months.
type chronoUnit struct {
	name          string
	nanos, months int64
}

const nanosPerDay = secondsPerDay * 1e9

var chronoUnits = [...]chronoUnit{
	{"NANOS", 1, 0}, {"MICROS", 1e3, 0}, {"MILLIS", 1e6, 0}, {"SECONDS", 1e9, 0}, {"MINUTES", 60e9, 0}, {"HOURS", 3600e9, 0},
	{"HALF_DAYS", nanosPerDay / 2, 0}, {"DAYS", nanosPerDay, 0}, {"WEEKS", 7 * nanosPerDay, 0},
	{"MONTHS", 0, 1}, {"YEARS", 0, 12}, {"DECADES", 0, 120}, {"CENTURIES", 0, 1200}, {"MILLENNIA", 0, 12000},
}

var (
	nanosUnit, secondsUnit, daysUnit = &chronoUnits[0], &chronoUnits[3], &chronoUnits[7]
	monthsUnit                       = &chronoUnits[9]
)

func (u *chronoUnit) isClock() bool { return u.months == 0 && u.nanos < nanosPerDay }

func (u *chronoUnit) unsupported() *lang.Throwable {
	return lang.NewThrowable(unsupportedTemporal, "Unsupported unit: %s", camelCase(u.name))
}

func (k *temporalKind) supports(u *chronoUnit) bool {
	switch {
	case k == instantKind:
		return u.isClock() || u == daysUnit
	case u.isClock():
		return k.has(hasClock)
	case u.months == 0:
		return k.has(hasDay)
	}
	return k.has(hasMonth) || k.has(hasYear) && u != monthsUnit
}

// plus adds units: clock units on the time line, and the others on the calendar.
func (t *temporal) plus(amount int64, u *chronoUnit) *temporal {
	switch {
	case !t.supports(u):
		panic(u.unsupported())
	case u.months != 0:
		wall := t.wall()
		year, month := dates.FloorDiv(int64(wall.Year())*12+int64(wall.Month()-1)+timesExact(amount, u.months), 12)
		return t.withWall(onDate(wall, int(checkField("YEAR", year)), time.Month(month+1), wall.Day()))
	case u.isClock() && t.has(hasOffset):
		return t.ofInstant(durationOf(amount, u).after(t.at), t.zone)
	}
	return t.withWall(durationOf(amount, u).after(t.wall()))
}

// until counts the whole units from t to end.
func (t *temporal) until(end *temporal, u *chronoUnit) int64 {
	if end = t.from(end); !t.supports(u) {
		panic(u.unsupported())
	}
	if u.isClock() {
		return durationBetween(t.at, end.at).in(u)
	}
	if t.has(hasOffset) {
		end = t.ofInstant(end.at, t.zone)
	}
	from, to := t.wall(), end.wall()
	if u.months == 0 {
		return durationBetween(from, to).in(u)
	}
	// A day that the clock has not completed does not count.
	switch days := epochDay(to) - epochDay(from); {
	case days > 0 && nanoOfDay(to) < nanoOfDay(from):
		to = to.AddDate(0, 0, -1)
	case days < 0 && nanoOfDay(to) > nanoOfDay(from):
		to = to.AddDate(0, 0, 1)
	}
	packed := func(at time.Time) int64 { return (int64(at.Year())*12+int64(at.Month()))*32 + int64(at.Day()) }
	return (packed(to) - packed(from)) / 32 / u.months
}
