package dates

import "time"

// moment is an instant as a wall clock shows it.
type moment struct {
	days, year, offset int64
	month, day         int
	time               int32 // milliseconds since midnight
}

func momentAt(millis, offset int64) moment {
	days, timeOfDay := FloorDiv(millis+offset, Day)
	year, month, day := civilDate(days)
	return moment{days, year, offset, month, day, int32(timeOfDay)}
}

// get reads any field but the two offsets.
func (m *moment) get(f Field, weeks WeekRules) int32 {
	switch f {
	case Era:
		return int32(min(max(m.year, 0), 1))
	case Year:
		return int32(max(m.year, 1-m.year))
	case Month:
		return int32(m.month - 1)
	case WeekOfYear:
		_, week := weeks.weekOfYear(m.year, m.days)
		return week
	case WeekOfMonth:
		return int32((m.days - weeks.firstWeek(civilDays(m.year, m.month, 1)) + 7) / 7)
	case DayOfMonth:
		return int32(m.day)
	case DayOfYear:
		return int32(m.days-civilDays(m.year, 1, 1)) + 1
	case DayOfWeek:
		return weekday(m.days)
	case DayOfWeekInMonth:
		return int32(m.days-civilDays(m.year, m.month, 1))/7 + 1
	case AmPm:
		return m.time / (12 * Hour)
	case HourOfHalfDay:
		return m.time / Hour % 12
	case HourOfDay:
		return m.time / Hour
	case MinuteOfHour:
		return m.time / Minute % 60
	case SecondOfMinute:
		return m.time / Second % 60
	default:
		return m.time % Second
	}
}

// Part returns one field of an instant, other than an offset, with the week rules of the United States.
func Part(f Field, millis int64, zone *time.Location) int32 {
	m := momentAt(millis, Offset(zone, millis))
	return m.get(f, WeekRules{FirstDay: 1, MinDays: 1})
}

// WithPart returns an instant with one field, other than an offset, changed. A value out of range rolls over.
func WithPart(millis int64, zone *time.Location, f Field, value int32) int64 {
	c := NewCalendar(millis, zone)
	c.Set(f, value)
	return c.Millis()
}

// Add is Calendar.add for any field but the era and the offsets. Months and years stop at the end of a short month,
// and days keep the time of day.
func Add(millis int64, zone *time.Location, f Field, amount int64) int64 {
	if amount == 0 {
		return millis
	}
	switch f {
	case Year:
		if Part(Era, millis, zone) == 0 {
			amount = -amount
		}
		return addMonths(millis, zone, 12*amount)
	case Month:
		return addMonths(millis, zone, amount)
	case WeekOfYear, WeekOfMonth, DayOfWeekInMonth:
		return addKeepingClock(millis, zone, amount*7*Day)
	case DayOfMonth, DayOfYear, DayOfWeek:
		return addKeepingClock(millis, zone, amount*Day)
	case AmPm:
		return addKeepingClock(millis, zone, amount*12*Hour)
	case HourOfHalfDay, HourOfDay:
		return millis + amount*Hour
	case MinuteOfHour:
		return millis + amount*Minute
	case SecondOfMinute:
		return millis + amount*Second
	default:
		return millis + amount
	}
}

// Add is the function [Add] on a calendar. As in Java, after months or years the weekday is stale until the next read,
// which a following Set of a week shows.
func (c *Calendar) Add(f Field, amount int32) {
	if amount == 0 {
		return
	}
	sum := NewCalendar(Add(c.Millis(), c.Zone, f, int64(amount)), c.Zone)
	if f != Year && f != Month {
		c.SetMillis(sum.millis)
		return
	}
	c.expand()
	for _, part := range [...]Field{Era, Year, Month, DayOfMonth} {
		if value := sum.Get(part); part == f || value != c.values[part] {
			c.Set(part, value)
		}
	}
}

func addMonths(millis int64, zone *time.Location, amount int64) int64 {
	offsets := tableOf(zone)
	m := momentAt(millis, offsets.at(millis))
	year, monthIndex := FloorDiv(12*m.year+int64(m.month-1)+amount, 12)
	month := int(monthIndex) + 1
	wall := civilDays(year, month, min(m.day, MonthLength(year, month)))*Day + int64(m.time)
	return wall - offsets.atWall(wall)
}

func addKeepingClock(millis int64, zone *time.Location, span int64) int64 {
	offsets := tableOf(zone)
	before, moved := offsets.at(millis), millis+span
	adjusted := moved + before - offsets.at(moved)
	wantedDay, _ := FloorDiv(moved+before, Day)
	if day, _ := FloorDiv(adjusted+offsets.at(adjusted), Day); day != wantedDay {
		return moved
	}
	return adjusted
}

// Range returns the least and the greatest value that a field, other than an offset, can have in the calendar's month
// or year.
func (c *Calendar) Range(f Field) (least, greatest int32) {
	m := momentAt(c.Millis(), Offset(c.Zone, c.Millis()))
	on := func(month, day int) *moment {
		other := momentAt(civilDays(m.year, month, day)*Day, 0)
		return &other
	}
	switch f {
	case DayOfMonth, WeekOfMonth, DayOfWeekInMonth:
		last := MonthLength(m.year, m.month)
		if f == DayOfWeekInMonth {
			last -= (last - m.day) % 7
		}
		return on(m.month, 1).get(f, c.Weeks), on(m.month, last).get(f, c.Weeks)
	case DayOfYear:
		return 1, on(12, 31).get(f, c.Weeks)
	case WeekOfYear:
		return 1, max(on(12, 31).get(f, c.Weeks), on(12, 24).get(f, c.Weeks))
	case Year:
		return 1, 292278994
	case DayOfWeek:
		return 1, 7
	default:
		return 0, [FieldCount]int32{
			Era: 1, Month: 11, AmPm: 1, HourOfHalfDay: 11, HourOfDay: 23, MinuteOfHour: 59, SecondOfMinute: 59, Millisecond: 999,
		}[f]
	}
}

// Roll is Calendar.roll for fields other than weeks and offsets: it wraps around and leaves larger fields alone.
func (c *Calendar) Roll(f Field, amount int32) {
	least, greatest := c.Range(f)
	first, value := least, c.Get(f)
	if f == DayOfWeek {
		first = c.Weeks.FirstDay
	}
	span := int64(greatest-least) + 1
	position := floorMod(int64(value-first), span)
	c.SetMillis(Add(c.millis, c.Zone, f, floorMod(position+int64(amount), span)-position))
}
