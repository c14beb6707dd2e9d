package jdk

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	timeZoneClass   = lang.DeclareImmutable("java.util.TimeZone")
	zoneIDClass     = lang.DeclareImmutable("java.time.ZoneId")
	zoneOffsetClass = lang.DeclareImmutable("java.time.ZoneOffset", "ZoneId")
	unknownZone     = lang.Declare("java.time.zone.ZoneRulesException", "DateTimeException")
)

func init() {
	timeZoneClass.Define(defineTimeZone)
	zoneIDClass.Define(defineZoneID)
	zoneOffsetClass.Define(defineZoneOffset)
}

// timeZone is java.util.TimeZone.
type timeZone struct {
	id       string
	location *time.Location
}

func defaultTimeZone() *timeZone { return &timeZone{dates.ZoneID(time.Local), time.Local} }

func timeZoneOf(id string) *timeZone {
	location, canonical := dates.Zone(id)
	return &timeZone{canonical, location}
}

// JavaClass implements [lang.Instance].
func (z *timeZone) JavaClass() *lang.Class { return timeZoneClass }

// Equals implements [lang.Equaler].
func (z *timeZone) Equals(other lang.Object) bool {
	y, ok := other.(*timeZone)
	return ok && y.id == z.id
}

// HashCode implements [lang.Equaler].
func (z *timeZone) HashCode() int32 { return lang.HashString(z.id) }

func (z *timeZone) toZoneID() *zoneID { return &zoneID{dates.ZoneID(z.location), z.location} }

func defineTimeZone(m *lang.Members) {
	m.Constant("int SHORT", int32(0))
	m.Constant("int LONG", int32(1))
	m.Static("TimeZone getDefault()", lang.Fn0(defaultTimeZone))
	m.Static("TimeZone getTimeZone(String id)", lang.Fn1(timeZoneOf))
	m.Static("TimeZone getTimeZone(ZoneId zone)", lang.Fn1((*zoneID).toTimeZone))
	m.Method("String getID()", lang.Fn1(func(z *timeZone) string { return z.id }))
	m.Method("ZoneId toZoneId()", lang.Fn1((*timeZone).toZoneID))
	m.Method("int getRawOffset()", lang.Fn1(func(z *timeZone) int32 { return int32(dates.RawOffset(z.location)) }))
	m.Method("int getOffset(long millis)", lang.Fn2(func(z *timeZone, millis int64) int32 { return int32(dates.Offset(z.location, millis)) }))
	m.Method("int getDSTSavings()", lang.Fn1(func(z *timeZone) int32 { return int32(dates.YearlySavings(z.location)) }))
	m.Method("boolean useDaylightTime()", lang.Fn1(func(z *timeZone) bool { return dates.YearlySavings(z.location) != 0 }))
	m.Method("boolean inDaylightTime(Date date)", lang.Fn2(func(z *timeZone, d lang.Date) bool {
		return dates.Savings(z.location, d.Millis) != 0
	}))
	m.Method("String getDisplayName()", lang.Fn1(func(z *timeZone) string { return dates.ZoneName(z.location, false, true) }))
	m.Method("String getDisplayName(boolean daylight, int style)", lang.Fn3(func(z *timeZone, daylight bool, style int32) string {
		return dates.ZoneName(z.location, daylight, style == 1)
	}))
}

// zoneID is java.time.ZoneId, and ZoneOffset if its id is an offset.
type zoneID timeZone

var utcOffset = &zoneID{"Z", time.UTC}

func systemZone() *zoneID { return defaultTimeZone().toZoneID() }

func (z *zoneID) isOffset() bool { return z.id == "Z" || z.id[0] == '+' || z.id[0] == '-' }

// JavaClass implements [lang.Instance].
func (z *zoneID) JavaClass() *lang.Class {
	if z.isOffset() {
		return zoneOffsetClass
	}
	return zoneIDClass
}

func (z *zoneID) String() string { return z.id }

// Equals implements [lang.Equaler].
func (z *zoneID) Equals(other lang.Object) bool {
	y, ok := other.(*zoneID)
	return ok && y.id == z.id
}

// HashCode implements [lang.Equaler].
func (z *zoneID) HashCode() int32 { return lang.HashString(z.id) }

func (z *zoneID) toTimeZone() *timeZone { return &timeZone{dates.ZoneID(z.location), z.location} }

func offsetSeconds(t time.Time) int64 {
	_, seconds := t.Zone()
	return int64(seconds)
}

func zoneOffsetOf(seconds int64) *zoneID {
	sign, size := '+', max(seconds, -seconds)
	switch {
	case size == 0:
		return utcOffset
	case size > 18*3600:
		lang.Throw(dateTimeException, "Zone offset not in valid range: -18:00 to +18:00")
	case seconds < 0:
		sign = '-'
	}
	id := fmt.Sprintf("%c%02d:%02d:%02d", sign, size/3600, size/60%60, size%60)
	return &zoneID{strings.TrimSuffix(id, ":00"), dates.FixedZone(seconds * dates.Second)}
}

func parseZoneOffset(id string) *zoneID {
	if id == "Z" {
		return utcOffset
	}
	if len(id) >= 2 && (id[0] == '+' || id[0] == '-') {
		digits := id[1:]
		if len(digits) == 1 {
			digits = "0" + digits
		} else if len(digits) == 5 && digits[2] == ':' || len(digits) == 8 && digits[2] == ':' && digits[5] == ':' {
			digits = strings.ReplaceAll(digits, ":", "")
		}
		n, err := strconv.ParseUint((digits + "0000")[:6], 10, 32)
		if seconds := int64(n/10000*3600 + n/100%100*60 + n%100); err == nil && len(digits)%2 == 0 && len(digits) <= 6 && n/100%100 < 60 && n%100 < 60 {
			if id[0] == '-' {
				seconds = -seconds
			}
			return zoneOffsetOf(seconds)
		}
	}
	panic(lang.NewThrowable(dateTimeException, "Invalid ID for ZoneOffset, invalid format: %s", id))
}

func parseZoneID(id string) *zoneID {
	sign := strings.IndexAny(id, "+-")
	switch prefix := id[:max(sign, 0)]; {
	case len(id) <= 1 || sign == 0:
		return parseZoneOffset(id)
	case prefix == "UTC" || prefix == "GMT" || prefix == "UT":
		offset := parseZoneOffset(id[sign:])
		return &zoneID{prefix + strings.TrimPrefix(offset.id, "Z"), offset.location}
	}
	location, found := dates.Region(id)
	if !found {
		lang.Throw(unknownZone, "Unknown time-zone ID: %s", id)
	}
	return &zoneID{location.String(), location}
}

func defineZoneID(m *lang.Members) {
	m.Static("ZoneId of(String id)", lang.Fn1(parseZoneID))
	m.Static("ZoneId systemDefault()", lang.Fn0(systemZone))
	m.Method("String getId()", lang.Fn1((*zoneID).String))
}

func defineZoneOffset(m *lang.Members) {
	m.Constant("ZoneOffset UTC", utcOffset)
	m.Static("ZoneOffset of(String id)", lang.Fn1(parseZoneOffset))
	m.Static("ZoneOffset ofHours(int hours)", lang.Fn1(func(hours int32) *zoneID { return zoneOffsetOf(3600 * int64(hours)) }))
	m.Static("ZoneOffset ofHoursMinutes(int hours, int minutes)", lang.Fn2(func(hours, minutes int32) *zoneID {
		return zoneOffsetOf(3600*int64(hours) + 60*int64(minutes))
	}))
	m.Static("ZoneOffset ofTotalSeconds(int seconds)", lang.Fn1(func(seconds int32) *zoneID { return zoneOffsetOf(int64(seconds)) }))
	m.Method("int getTotalSeconds()", lang.Fn1(func(z *zoneID) int32 { return int32(offsetSeconds(time.Unix(0, 0).In(z.location))) }))
}
