package jdk

import (
	"cmp"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	dateTimeException   = lang.Declare("java.time.DateTimeException", "RuntimeException")
	unsupportedTemporal = lang.Declare("java.time.temporal.UnsupportedTemporalTypeException", "DateTimeException")
	accessorClass       = lang.DeclareImmutable("java.time.temporal.TemporalAccessor")
	_                   = lang.DeclareImmutable("java.time.temporal.Temporal", "TemporalAccessor", "TemporalAdjuster")
)

// timeParts says which parts of a date and time a value has.
type timeParts uint8

const (
	hasYear timeParts = 1 << iota
	hasMonth
	hasDay
	hasClock
	hasOffset
	hasInstant
	hasRegion

	hasDate = hasYear | hasMonth | hasDay
)

// temporalKind is one of the date and time classes of java.time. They differ only in their parts.
type temporalKind struct {
	class *lang.Class
	parts timeParts
	iso   string // the formatter that parse uses by default
}

func declareTemporal(name string, parts timeParts, iso string) *temporalKind {
	return &temporalKind{lang.DeclareImmutable("java.time."+name, "Temporal", "Comparable<"+name+">"), parts, iso}
}

var (
	yearKind          = declareTemporal("Year", hasYear, "u")
	yearMonthKind     = declareTemporal("YearMonth", hasYear|hasMonth, "uuuu-MM")
	localDateKind     = declareTemporal("LocalDate", hasDate, isoDate)
	localTimeKind     = declareTemporal("LocalTime", hasClock, isoTime)
	localDateTimeKind = declareTemporal("LocalDateTime", hasDate|hasClock, isoDateTime)
	instantKind       = declareTemporal("Instant", hasInstant, isoDateTime+"XXXXX")
	offsetKind        = declareTemporal("OffsetDateTime", hasDate|hasClock|hasOffset|hasInstant, isoDateTime+"XXXXX")
	zonedKind         = declareTemporal("ZonedDateTime", hasDate|hasClock|hasOffset|hasInstant|hasRegion, isoZoned)
)

func (k *temporalKind) name() string             { return k.class.SimpleName() }
func (k *temporalKind) has(parts timeParts) bool { return k.parts&parts == parts }

// temporal is a value of any temporalKind, or the result of parsing. Without a zone it is held in UTC, and the parts
// that it lacks are those of 1970-01-01T00:00.
type temporal struct {
	*temporalKind
	at    time.Time
	zone  *zoneID
	loose map[string]int64 // parsed fields that make up no whole date or time
}

func instantAt(at time.Time) *temporal { return &temporal{temporalKind: instantKind, at: at.UTC()} }

// wall returns what a clock shows, as a time in UTC.
func (t *temporal) wall() time.Time {
	return t.at.UTC().Add(time.Duration(offsetSeconds(t.at)) * time.Second)
}

// ofInstant returns the value of this kind that an instant has in a zone.
func (k *temporalKind) ofInstant(at time.Time, zone *zoneID) *temporal {
	t := &temporal{temporalKind: k, at: at.In(zone.location), zone: zone}
	switch {
	case k == instantKind:
		return instantAt(at)
	case k == offsetKind:
		t.zone = zoneOffsetOf(offsetSeconds(t.at))
		t.at = at.In(t.zone.location)
	case k != zonedKind:
		return k.ofWall(t.wall(), nil)
	}
	return t
}

// ofWall returns the value of this kind that a clock shows. In an overlap it takes the earlier instant, and in a gap
// it moves forward.
func (k *temporalKind) ofWall(wall time.Time, zone *zoneID) *temporal {
	if k.has(hasOffset) {
		offsetAt := func(at time.Time) time.Duration {
			return time.Duration(offsetSeconds(at.In(zone.location))) * time.Second
		}
		offset, later := offsetAt(wall.Add(-24*time.Hour)), offsetAt(wall.Add(24*time.Hour))
		if offsetAt(wall.Add(-offset)) != offset && offsetAt(wall.Add(-later)) == later {
			offset = later
		}
		return k.ofInstant(wall.Add(-offset), zone)
	}
	year, month, day := wall.Date()
	clock := time.Duration(nanoOfDay(wall))
	switch k {
	case localDateKind:
		clock = 0
	case localTimeKind:
		year, month, day = 1970, 1, 1
	case yearMonthKind:
		day, clock = 1, 0
	case yearKind:
		month, day, clock = 1, 1, 0
	}
	checkField("YEAR", int64(year))
	return &temporal{temporalKind: k, at: time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Add(clock)}
}

// withWall is ofWall in the value's own zone. It keeps the offset where it can.
func (t *temporal) withWall(wall time.Time) *temporal {
	if t.temporalKind == zonedKind {
		if same := zonedKind.ofInstant(wall.Add(t.at.Sub(t.wall())), t.zone); same.wall().Equal(wall) {
			return same
		}
	}
	return t.ofWall(wall, t.zone)
}

// from is the static method of that name: it takes this kind's parts from any value that has them.
func (k *temporalKind) from(t *temporal) *temporal {
	switch {
	case !t.has(k.parts &^ hasRegion):
		panic(lang.NewThrowable(dateTimeException, "Unable to obtain %s from TemporalAccessor: %s of type %s", k.name(), t, t.class.Name))
	case k.has(hasInstant):
		return k.ofInstant(t.at, cmp.Or(t.zone, utcOffset))
	}
	return k.ofWall(t.wall(), nil)
}

const secondsPerDay = 24 * 3600

func epochDay(wall time.Time) int64 {
	days, _ := dates.FloorDiv(wall.Unix(), secondsPerDay)
	return days
}

func nanoOfDay(wall time.Time) int64 {
	return (wall.Unix()-epochDay(wall)*secondsPerDay)*1e9 + int64(wall.Nanosecond())
}

func daysInMonth(year int, month time.Month) int {
	return time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

// onDate moves a wall-clock time to another day, which stops at the end of its month.
func onDate(wall time.Time, year int, month time.Month, day int) time.Time {
	return time.Date(year, month, min(day, daysInMonth(year, month)), 0, 0, 0, 0, time.UTC).Add(time.Duration(nanoOfDay(wall)))
}

// JavaClass implements [lang.Instance].
func (t *temporal) JavaClass() *lang.Class { return t.class }

// Equals implements [lang.Equaler].
func (t *temporal) Equals(other lang.Object) bool {
	u, ok := other.(*temporal)
	return ok && t.class == u.class && t.at.Equal(u.at) && (t.zone == nil || t.zone.Equals(u.zone))
}

// HashCode implements [lang.Equaler].
func (t *temporal) HashCode() int32 {
	year, month, day := t.wall().Date()
	date, clock := int32(year)&^0x7FF^(int32(year)<<11+int32(month)<<6+int32(day)), lang.HashLong(nanoOfDay(t.wall()))
	switch t.temporalKind {
	case instantKind:
		return lang.HashLong(t.at.Unix()) + 51*int32(t.at.Nanosecond())
	case localTimeKind:
		return clock
	case yearMonthKind:
		return int32(year) ^ int32(month)<<27
	case yearKind:
		return int32(year)
	}
	return date ^ clock
}

// CompareTo implements [lang.Comparer]. As in Java, dates give the difference of the first field that differs.
func (t *temporal) CompareTo(other lang.Object) int32 {
	u := lang.Cast[*temporal](other)
	if t.has(hasInstant) {
		return int32(cmp.Or(cmp.Compare(t.at.Unix(), u.at.Unix()), t.at.Nanosecond()-u.at.Nanosecond(), t.wall().Compare(u.wall())))
	}
	return int32(cmp.Or(t.at.Year()-u.at.Year(), int(t.at.Month()-u.at.Month()), t.at.Day()-u.at.Day(), t.at.Compare(u.at)))
}

func (t *temporal) String() string {
	var text []byte
	if t.has(hasYear) || t.temporalKind == instantKind {
		if t.at.Year() > 9999 {
			text = append(text, '+')
		}
		text = dates.AppendPadded(text, int64(t.at.Year()), 4)
	}
	switch {
	case t.temporalKind == instantKind:
		return string(appendNanos(t.at.AppendFormat(text, "-01-02T15:04:05"), t.at.Nanosecond())) + "Z"
	case t.has(hasDate | hasClock):
		text = t.at.AppendFormat(text, "-01-02T")
	case t.has(hasDate):
		text = t.at.AppendFormat(text, "-01-02")
	case t.has(hasMonth):
		text = t.at.AppendFormat(text, "-01")
	}
	if t.has(hasClock) {
		if text = t.at.AppendFormat(text, "15:04"); t.at.Second() != 0 || t.at.Nanosecond() != 0 {
			text = appendNanos(t.at.AppendFormat(text, ":05"), t.at.Nanosecond())
		}
	}
	if t.has(hasOffset) {
		if text = append(text, zoneOffsetOf(offsetSeconds(t.at)).id...); !t.zone.isOffset() {
			text = append(text, "["+t.zone.id+"]"...)
		}
	}
	return string(text)
}

// appendNanos writes a fraction of a second in groups of three digits.
func appendNanos(text []byte, nanos int) []byte {
	fraction := string(dates.AppendPadded([]byte{'.'}, int64(nanos), 9))
	for range 3 {
		fraction = strings.TrimSuffix(fraction, "000")
	}
	return append(text, strings.TrimSuffix(fraction, ".")...)
}
