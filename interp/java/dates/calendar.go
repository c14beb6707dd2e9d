package dates

import (
	"errors"
	"time"
)

// Field numbers the parts of a date as java.util.Calendar does.
type Field int32

// The fields. Months count from 0, and weekdays from 1 for Sunday.
const (
	Era Field = iota
	Year
	Month
	WeekOfYear
	WeekOfMonth
	DayOfMonth
	DayOfYear
	DayOfWeek
	DayOfWeekInMonth
	AmPm
	HourOfHalfDay
	HourOfDay
	MinuteOfHour
	SecondOfMinute
	Millisecond
	ZoneOffset
	DSTOffset
	FieldCount
)

// String returns the name of Calendar's constant.
func (f Field) String() string {
	return [...]string{
		"ERA", "YEAR", "MONTH", "WEEK_OF_YEAR", "WEEK_OF_MONTH", "DAY_OF_MONTH", "DAY_OF_YEAR", "DAY_OF_WEEK",
		"DAY_OF_WEEK_IN_MONTH", "AM_PM", "HOUR", "HOUR_OF_DAY", "MINUTE", "SECOND", "MILLISECOND", "ZONE_OFFSET", "DST_OFFSET",
	}[f]
}

// A stamp orders the fields by when they were set: of two that conflict, the later wins.
const (
	unset    = 0
	computed = 1
)

// Calendar is java.util.GregorianCalendar. With only Zone and Weeks set, it is a cleared calendar.
type Calendar struct {
	Zone  *time.Location
	Weeks WeekRules

	values    [FieldCount]int32
	stamps    [FieldCount]int32
	lastStamp int32
	millis    int64
	resolved  bool // millis reflects every Set
	expanded  bool // values reflect millis
	rolled    bool
	rolledAt  Field
}

// NewCalendar returns a calendar at an instant, with the week rules of the United States.
func NewCalendar(millis int64, zone *time.Location) Calendar {
	return Calendar{Zone: zone, Weeks: WeekRules{FirstDay: 1, MinDays: 1}, millis: millis, resolved: true}
}

// SetMillis moves the calendar to an instant.
func (c *Calendar) SetMillis(millis int64) {
	*c = Calendar{Zone: c.Zone, Weeks: c.Weeks, millis: millis, resolved: true}
}

// SetRules changes the zone and the week rules. The instant stays, unless fields were set since it was last read.
func (c *Calendar) SetRules(zone *time.Location, weeks WeekRules) {
	c.Zone, c.Weeks = zone, weeks
	if c.resolved {
		c.SetMillis(c.millis)
	}
}

// Set changes a field. Values out of range roll over when the calendar is next read.
func (c *Calendar) Set(f Field, value int32) {
	if c.resolved {
		c.expand()
	}
	c.lastStamp = max(c.lastStamp, computed) + 1
	c.values[f], c.stamps[f], c.resolved = value, c.lastStamp, false
}

// Clear unsets a field.
func (c *Calendar) Clear(f Field) {
	c.Set(f, 0)
	c.stamps[f] = unset
}

// Get reads a field.
func (c *Calendar) Get(f Field) int32 {
	c.Millis()
	c.expand()
	return c.values[f]
}

// Millis returns the instant.
func (c *Calendar) Millis() int64 {
	if !c.resolved {
		c.resolve()
	}
	return c.millis
}

// Check returns what a calendar that is not lenient would throw: the name of a field that had to roll over.
func (c *Calendar) Check() error {
	if c.Millis(); c.rolled {
		return errors.New(c.rolledAt.String())
	}
	return nil
}

// expand works out every field from the instant.
func (c *Calendar) expand() {
	if c.expanded {
		return
	}
	for f := range FieldCount {
		c.stamps[f] = computed
	}
	m := momentAt(c.millis, Offset(c.Zone, c.millis))
	for f := range ZoneOffset {
		c.values[f] = m.get(f, c.Weeks)
	}
	savings := Savings(c.Zone, c.millis)
	c.values[ZoneOffset], c.values[DSTOffset], c.expanded = int32(m.offset-savings), int32(savings), true
}

func (c *Calendar) resolve() {
	wall := c.resolveDay()*Day + c.resolveTime()
	offset := tableOf(c.Zone).atWall(wall)
	shown := Offset(c.Zone, wall-offset) // differs in a gap
	if ownZone, ownSavings := c.stamps[ZoneOffset] > computed, c.stamps[DSTOffset] > computed; ownZone || ownSavings {
		savings := Savings(c.Zone, wall-offset)
		standard := shown - savings
		if ownZone {
			standard = int64(c.values[ZoneOffset])
		}
		if ownSavings {
			savings = int64(c.values[DSTOffset])
		}
		offset, shown = standard+savings, standard+savings
	}
	c.millis, c.resolved, c.expanded, c.rolled = wall-offset, true, false, false
	m := momentAt(c.millis, shown)
	for f := range ZoneOffset {
		if c.stamps[f] > computed && c.values[f] != m.get(f, c.Weeks) {
			c.rolled, c.rolledAt = true, f
			break
		}
	}
}

func (c *Calendar) valueOr(f Field, fallback int32) int32 {
	if c.stamps[f] == unset {
		return fallback
	}
	return c.values[f]
}

// pairStamp is the stamp of two fields that only mean something together.
func (c *Calendar) pairStamp(a, b Field) int32 {
	if c.stamps[a] == unset || c.stamps[b] == unset {
		return unset
	}
	return max(c.stamps[a], c.stamps[b])
}

func (c *Calendar) resolveTime() int64 {
	hours := int64(c.values[HourOfHalfDay]) + 12*int64(c.values[AmPm])
	if stamp := c.stamps[HourOfDay]; stamp != unset && stamp >= c.pairStamp(HourOfHalfDay, AmPm) {
		hours = int64(c.values[HourOfDay])
	}
	return hours*Hour + int64(c.values[MinuteOfHour])*Minute + int64(c.values[SecondOfMinute])*Second +
		int64(c.values[Millisecond])
}

// decidingField picks the field that names the day, by Calendar's rules of precedence.
func (c *Calendar) decidingField() Field {
	s := &c.stamps
	inMonth, ordinal := c.pairStamp(WeekOfMonth, DayOfWeek), c.pairStamp(DayOfWeekInMonth, DayOfWeek)
	best := max(s[DayOfMonth], s[DayOfYear], inMonth, ordinal, c.pairStamp(WeekOfYear, DayOfWeek))
	if best == unset {
		inMonth, ordinal = s[WeekOfMonth], max(s[DayOfWeekInMonth], s[DayOfWeek])
		best = max(inMonth, ordinal, s[WeekOfYear])
	}
	switch {
	case best == s[DayOfMonth]:
		return DayOfMonth
	case best == inMonth && s[WeekOfMonth] >= s[WeekOfYear], best == ordinal && s[DayOfWeekInMonth] >= s[WeekOfYear]:
		if best == inMonth && (best != ordinal || s[WeekOfMonth] >= s[DayOfWeekInMonth]) {
			return WeekOfMonth
		}
		return DayOfWeekInMonth
	case best == s[DayOfYear]:
		return DayOfYear
	}
	return WeekOfYear
}

func (c *Calendar) resolveDay() int64 {
	year := int64(c.valueOr(Year, 1970))
	if c.valueOr(Era, 1) == 0 {
		year = 1 - year
	}
	carry, monthIndex := FloorDiv(int64(c.values[Month]), 12)
	monthYear, month := year+carry, int(monthIndex)+1
	dayOfWeek := c.valueOr(DayOfWeek, c.Weeks.FirstDay)
	inWeek := func(periodStart int64, week int32) int64 {
		return weekdayOnOrBefore(c.Weeks.firstWeek(periodStart)+6, dayOfWeek) + 7*(int64(week)-1)
	}
	switch c.decidingField() {
	case DayOfMonth:
		return civilDays(monthYear, month, int(c.valueOr(DayOfMonth, 1)))
	case WeekOfMonth:
		return inWeek(civilDays(monthYear, month, 1), c.values[WeekOfMonth])
	case DayOfWeekInMonth:
		ordinal := int64(c.valueOr(DayOfWeekInMonth, 1))
		span := 7 * ordinal
		if ordinal < 0 {
			span += int64(MonthLength(monthYear, month)) + 7
		}
		return weekdayOnOrBefore(civilDays(monthYear, month, 1)+span-1, dayOfWeek)
	case DayOfYear:
		return civilDays(year, 1, 1) + int64(c.values[DayOfYear]) - 1
	}
	return inWeek(civilDays(year, 1, 1), c.values[WeekOfYear])
}
