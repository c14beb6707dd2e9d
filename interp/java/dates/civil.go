// Package dates is java.text.SimpleDateFormat and java.util.GregorianCalendar on milliseconds since 1970-01-01 UTC.
package dates

import "time"

// Lengths of time in milliseconds.
const (
	Second = 1000
	Minute = 60 * Second
	Hour   = 60 * Minute
	Day    = 24 * Hour
)

const (
	cutoverYear = 1582
	cutoverDay  = -141427 // 15 October 1582, the first Gregorian day

	// The arithmetic counts years from March, so that the leap day comes last.
	gregorianEpoch = 719468 // days from 1 March of year 0 to 1970
	julianEpoch    = 719470
	daysPerEra     = 146097 // 400 Gregorian years
)

// FloorDiv divides by a positive number, rounding down, and returns the remainder too, which is never negative.
func FloorDiv(a, b int64) (quotient, remainder int64) {
	quotient, remainder = a/b, a%b
	if remainder < 0 {
		return quotient - 1, remainder + b
	}
	return quotient, remainder
}

func floorMod(a, b int64) int64 {
	_, remainder := FloorDiv(a, b)
	return remainder
}

// fromMarch moves a date, whose month counts from 1, to the year that starts in March.
func fromMarch(year int64, month, day int) (marchYear, dayOfYear int64) {
	early := int64(month-3) >> 63 // all ones before March; a branch would mispredict
	return year + early, (979*(int64(month)+12&early)-2919)>>5 + int64(day) - 1
}

func toJanuary(marchYear int64, dayOfYear uint32) (year int64, month, day int) {
	n := 2141*dayOfYear + 197913
	month, day = int(n>>16), int((n&0xFFFF)/2141)+1
	late := int64(12-month) >> 63
	return marchYear - late, month - int(12&late), day
}

func gregorianDays(year int64, month, day int) int64 {
	year, dayOfYear := fromMarch(year, month, day)
	century, _ := FloorDiv(year, 100)
	return 365*year + year>>2 - century + century>>2 + dayOfYear - gregorianEpoch
}

func julianDays(year int64, month, day int) int64 {
	year, dayOfYear := fromMarch(year, month, day)
	return 365*year + year>>2 + dayOfYear - julianEpoch
}

// civilDays counts days from 1970 to a date that is Julian before the cutover. The day may overflow its month.
func civilDays(year int64, month, day int) int64 {
	gregorian := gregorianDays(year, month, day)
	if year >= cutoverYear && gregorian >= cutoverDay {
		return gregorian
	}
	if julian := julianDays(year, month, day); year >= cutoverYear || julian < cutoverDay {
		return julian
	}
	return gregorian
}

// civilDate is the inverse of civilDays. Year 0 is 1 BC.
func civilDate(days int64) (year int64, month, day int) {
	if days < cutoverDay {
		year, rest := FloorDiv(4*(days+julianEpoch)+3, 1461)
		return toJanuary(year, uint32(rest)/4)
	}
	n := uint64(4*(days+gregorianEpoch) + 3)
	inCentury := uint32(n%daysPerEra) | 3
	return toJanuary(int64(100*(n/daysPerEra))+int64(inCentury/1461), inCentury%1461/4)
}

// MonthLength is the number of the last day of a month, counted from 1.
func MonthLength(year int64, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month>>3)&1
	case year%4 == 0 && (year <= cutoverYear || year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

// weekday counts from 1 for Sunday.
func weekday(days int64) int32 { return int32(floorMod(days+4, 7)) + 1 }

func weekdayOnOrBefore(days int64, wanted int32) int64 {
	return days - floorMod(int64(weekday(days)-wanted), 7)
}

// WeekRules say how weeks are numbered.
type WeekRules struct {
	FirstDay int32 // 1 is Sunday
	MinDays  int32 // how many days of a year or month its first week must hold
}

// firstWeek returns the day on which week 1 of the period that begins on periodStart begins.
func (r WeekRules) firstWeek(periodStart int64) int64 {
	start := weekdayOnOrBefore(periodStart+6, r.FirstDay)
	if start-periodStart >= int64(r.MinDays) {
		return start - 7
	}
	return start
}

// weekOfYear returns the week of a day of that year, and the year to which the week belongs.
func (r WeekRules) weekOfYear(year, days int64) (weekYear int64, week int32) {
	for weekYear = year + 1; ; weekYear-- {
		if start := r.firstWeek(civilDays(weekYear, 1, 1)); days >= start {
			return weekYear, int32((days-start)/7) + 1
		}
	}
}

// Number returns the week-based year, its week and the week of the month for a time in UTC, on the Gregorian calendar.
func (r WeekRules) Number(at time.Time) (weekYear, week, weekOfMonth int64) {
	// The calendar repeats every 400 years, which moves the day clear of the cutover.
	year := floorMod(int64(at.Year()), 400) + 2000
	m := momentAt(gregorianDays(year, int(at.Month()), at.Day())*Day, 0)
	weekYear, weekOfYear := r.weekOfYear(year, m.days)
	return weekYear - year + int64(at.Year()), int64(weekOfYear), int64(m.get(WeekOfMonth, r))
}
