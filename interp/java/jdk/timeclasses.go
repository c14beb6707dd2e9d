package jdk

import (
	"reflect"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() {
	accessorClass.Define(defineTemporalAccessor)
	for _, k := range [...]*temporalKind{
		yearKind, yearMonthKind, localDateKind, localTimeKind, localDateTimeKind, instantKind, offsetKind, zonedKind,
	} {
		k.class.Define(func(m *lang.Members) {
			k.defineMakers(m)
			k.defineFields(m)
			k.defineArithmetic(m)
			k.defineConversions(m)
		})
	}
	yearKind.class.Define(defineYear)
	yearMonthKind.class.Define(defineYearMonth)
	localDateKind.class.Define(defineLocalDate)
	localTimeKind.class.Define(defineLocalTime)
	localDateTimeKind.class.Define(defineLocalDateTime)
	instantKind.class.Define(defineInstant)
}

// timeText returns the text of a CharSequence.
func timeText(text lang.Object) string {
	if text == nil {
		lang.ThrowNull()
	}
	return lang.ToString(text)
}

func defineTemporalAccessor(m *lang.Members) {
	m.Method("int get(TemporalField field)", lang.Fn2(func(t *temporal, f *lang.Enum) int32 { return int32(t.get(f.Name)) }))
	m.Method("long getLong(TemporalField field)", lang.Fn2(func(t *temporal, f *lang.Enum) int64 { return t.get(f.Name) }))
	m.Method("boolean isSupported(TemporalField field)", lang.Fn2(func(t *temporal, f *lang.Enum) bool {
		_, found := t.lookup(f.Name)
		return found
	}))
}

// zoneType is the class of the zone that makes a value of this kind.
func (k *temporalKind) zoneType() string {
	if k == offsetKind {
		return "ZoneOffset"
	}
	return "ZoneId"
}

func (k *temporalKind) defineMakers(m *lang.Members) {
	name := k.name()
	now := func(zone *zoneID) *temporal { return k.ofInstant(time.Now().Round(0), zone) }
	m.Static(name+" now()", lang.Fn0(func() *temporal { return now(systemZone()) })).With(lang.Volatile)
	m.Static(name+" from(TemporalAccessor value)", lang.Fn1(k.from))
	m.Static(name+" parse(CharSequence text)", lang.Site1(func(*lang.Env) func(lang.Object) *temporal {
		iso := isoFormatter(k.iso)
		return func(text lang.Object) *temporal { return iso.parseAs(timeText(text), k) }
	}))
	if k == instantKind {
		return
	}
	m.Static(name+" now(ZoneId zone)", lang.Fn1(now)).With(lang.Volatile)
	m.Static(name+" parse(CharSequence text, DateTimeFormatter formatter)", lang.Fn2(func(text lang.Object, f *timeFormatter) *temporal {
		return f.parseAs(timeText(text), k)
	}))
	m.Method("String format(DateTimeFormatter formatter)", lang.Fn2(func(t *temporal, f *timeFormatter) string { return f.format(t) }))
	if k.has(hasDay) || k.has(hasClock) {
		m.Static(name+" ofInstant(Instant instant, ZoneId zone)", lang.Fn2(func(t *temporal, zone *zoneID) *temporal {
			return k.ofInstant(t.at, zone)
		}))
	}
	if k.has(hasOffset) {
		k.defineZonedMakers(m)
	}
}

const dateTimeParams = "int year, int month, int day, int hour, int minute, int second, int nano"

func checkedDateTime(parts []int32) time.Time {
	return checkedDate(int64(parts[0]), int64(parts[1]), int64(parts[2])).Add(checkedClock(parts[3:]...))
}

func joinDateAndTime(date, clock *temporal) time.Time {
	return date.at.Add(time.Duration(nanoOfDay(clock.at)))
}

func (k *temporalKind) defineZonedMakers(m *lang.Members) {
	name, zoneParam := k.name(), k.zoneType()+" zone)"
	m.Static(name+" of(LocalDateTime time, "+zoneParam, lang.Fn2(func(t *temporal, zone *zoneID) *temporal { return k.ofWall(t.at, zone) }))
	m.Static(name+" of(LocalDate date, LocalTime time, "+zoneParam, lang.Fn3(func(date, clock *temporal, zone *zoneID) *temporal {
		return k.ofWall(joinDateAndTime(date, clock), zone)
	}))
	local := intsImpl(dateTimeParams, checkedDateTime)
	inZone := lang.Fn2(func(wall time.Time, zone *zoneID) *temporal { return k.ofWall(wall, zone) })
	m.Static(name+" of("+dateTimeParams+", "+zoneParam, lang.Impl{
		GoType: reflect.TypeFor[func(_, _, _, _, _, _, _ int32, _ *zoneID) *temporal](),
		Bind: func(env *lang.Env, args []lang.Code) lang.Code {
			return inZone.Bind(env, []lang.Code{local.Bind(env, args[:7]), args[7]})
		},
	})
}

func (k *temporalKind) defineFields(m *lang.Members) {
	name := k.name()
	for field, suffix := range map[string]string{
		"YEAR": "Year", "MONTH_OF_YEAR": "Month", "DAY_OF_MONTH": "DayOfMonth", "DAY_OF_YEAR": "DayOfYear",
		"HOUR_OF_DAY": "Hour", "MINUTE_OF_HOUR": "Minute", "SECOND_OF_MINUTE": "Second", "NANO_OF_SECOND": "Nano",
	} {
		if !k.has(chronoFieldNamed(field).needs) || k == yearKind {
			continue
		}
		m.Method(name+" with"+suffix+"(int value)", lang.Fn2(func(t *temporal, value int32) *temporal { return t.with(field, int64(value)) }))
		if suffix == "Month" {
			suffix = "MonthValue"
			m.Method("Month getMonth()", lang.Fn1(func(t *temporal) *lang.Enum { return monthEnum.at(t.get(field) - 1) }))
		}
		m.Method("int get"+suffix+"()", lang.Fn1(func(t *temporal) int32 { return int32(t.get(field)) }))
	}
	m.Method(name+" with(TemporalField field, long value)", lang.Fn3(func(t *temporal, f *lang.Enum, value int64) *temporal {
		return t.with(f.Name, value)
	}))
	m.Method(name+" with(TemporalAdjuster adjuster)", lang.Fn2(adjustTemporal))
	if k.has(hasDay) {
		m.Method("DayOfWeek getDayOfWeek()", lang.Fn1(func(t *temporal) *lang.Enum { return dayOfWeekEnum.at(t.get("DAY_OF_WEEK") - 1) }))
	}
	if k == localDateKind || k == yearMonthKind {
		m.Method("int lengthOfMonth()", lang.Fn1(func(t *temporal) int32 { return int32(daysInMonth(t.at.Year(), t.at.Month())) }))
		m.Method("int lengthOfYear()", lang.Fn1(lengthOfYear))
		m.Method("boolean isLeapYear()", lang.Fn1(func(t *temporal) bool { return lengthOfYear(t) == 366 }))
	}
}

func lengthOfYear(t *temporal) int32 { return int32(337 + daysInMonth(t.at.Year(), time.February)) }

func (k *temporalKind) defineArithmetic(m *lang.Members) {
	name := k.name()
	for verb, sign := range map[string]int64{"plus": 1, "minus": -1} {
		for i := range chronoUnits[:11] {
			if u := &chronoUnits[i]; k.supports(u) {
				m.Method(name+" "+verb+camelCase(u.name)+"(long amount)", lang.Fn2(func(t *temporal, n int64) *temporal { return t.plus(sign*n, u) }))
			}
		}
		m.Method(name+" "+verb+"(long amount, TemporalUnit unit)", lang.Fn3(func(t *temporal, n int64, u *lang.Enum) *temporal {
			return t.plus(sign*n, chronoUnitOf(u))
		}))
		m.Method(name+" "+verb+"(TemporalAmount amount)", lang.Fn2(func(t *temporal, amount lang.Object) *temporal {
			return lang.Cast[temporalAmount](amount).addTo(t, sign)
		}))
	}
	m.Method("long until(Temporal end, TemporalUnit unit)", lang.Fn3(func(t, end *temporal, u *lang.Enum) int64 { return t.until(end, chronoUnitOf(u)) }))
	for test, order := range map[string]int{"isBefore": -1, "isEqual": 0, "isAfter": 1} {
		m.Method("boolean "+test+"("+name+" other)", lang.Fn2(func(t, u *temporal) bool { return t.at.Compare(u.at) == order }))
	}
	if k.supports(nanosUnit) {
		m.Method(name+" truncatedTo(TemporalUnit unit)", lang.Fn2(func(t *temporal, unit *lang.Enum) *temporal {
			u := chronoUnitOf(unit)
			if !u.isClock() && u != daysUnit {
				lang.Throw(unsupportedTemporal, "Unit is too large to be used for truncation")
			}
			return t.withWall(t.wall().Add(-time.Duration(nanoOfDay(t.wall()) % u.nanos)))
		}))
	}
}

func (k *temporalKind) defineConversions(m *lang.Members) {
	if !k.has(hasDate | hasClock) {
		return
	}
	for _, to := range [...]*temporalKind{localDateKind, localTimeKind, localDateTimeKind, instantKind, offsetKind, zonedKind} {
		if to != k && k.has(to.parts&^hasRegion) {
			m.Method(to.name()+" to"+to.name()+"()", lang.Fn1(to.from))
		}
	}
	if !k.has(hasOffset) {
		return
	}
	name, noun := k.name(), "Zone"
	if k == offsetKind {
		noun = "Offset"
		m.Method("ZonedDateTime atZoneSameInstant(ZoneId zone)", sameInstant(zonedKind))
	} else {
		m.Method("ZoneId getZone()", lang.Fn1(func(t *temporal) *zoneID { return t.zone }))
	}
	m.Method(name+" with"+noun+"SameInstant("+k.zoneType()+" zone)", sameInstant(k))
	m.Method(name+" with"+noun+"SameLocal("+k.zoneType()+" zone)", sameWall(k))
	m.Method("ZoneOffset getOffset()", lang.Fn1(func(t *temporal) *zoneID { return zoneOffsetOf(offsetSeconds(t.at)) }))
	m.Method("long toEpochSecond()", lang.Fn1(func(t *temporal) int64 { return t.at.Unix() }))
}

func sameInstant(k *temporalKind) lang.Impl {
	return lang.Fn2(func(t *temporal, zone *zoneID) *temporal { return k.ofInstant(t.at, zone) })
}

func sameWall(k *temporalKind) lang.Impl {
	return lang.Fn2(func(t *temporal, zone *zoneID) *temporal { return k.ofWall(t.wall(), zone) })
}

// paramRuns returns the first least, least+1 and so on of a list of parameters.
func paramRuns(params string, least int) (runs []string) {
	for all := strings.Split(params, ", "); least <= len(all); least++ {
		runs = append(runs, "("+strings.Join(all[:least], ", ")+")")
	}
	return runs
}

func (k *temporalKind) ofDate(year, month, day int32) *temporal {
	return k.ofWall(checkedDate(int64(year), int64(month), int64(day)), nil)
}

func defineYear(m *lang.Members) {
	m.Static("Year of(int year)", lang.Fn1(func(year int32) *temporal { return yearKind.ofDate(year, 1, 1) }))
	m.Static("boolean isLeap(long year)", lang.Fn1(func(year int64) bool { return daysInMonth(int(year), time.February) == 29 }))
	m.Method("boolean isLeap()", lang.Fn1(func(t *temporal) bool { return lengthOfYear(t) == 366 }))
	m.Method("int length()", lang.Fn1(lengthOfYear))
	m.Method("int getValue()", lang.Fn1(func(t *temporal) int32 { return int32(t.at.Year()) }))
}

func defineYearMonth(m *lang.Members) {
	m.Static("YearMonth of(int year, int month)", lang.Fn2(func(year, month int32) *temporal { return yearMonthKind.ofDate(year, month, 1) }))
	m.Static("YearMonth of(int year, Month month)", lang.Fn2(func(year int32, month *lang.Enum) *temporal {
		return yearMonthKind.ofDate(year, month.Ordinal+1, 1)
	}))
	m.Method("LocalDate atDay(int day)", lang.Fn2(func(t *temporal, day int32) *temporal {
		return localDateKind.ofDate(int32(t.at.Year()), int32(t.at.Month()), day)
	}))
	m.Method("LocalDate atEndOfMonth()", lang.Fn1(func(t *temporal) *temporal { return localDateKind.ofWall(t.at.AddDate(0, 1, -1), nil) }))
}

func defineLocalDate(m *lang.Members) {
	m.Constant("LocalDate EPOCH", localDateKind.ofDate(1970, 1, 1))
	m.Constant("LocalDate MIN", localDateKind.ofDate(-999999999, 1, 1))
	m.Constant("LocalDate MAX", localDateKind.ofDate(999999999, 12, 31))
	m.Static("LocalDate of(int year, int month, int day)", lang.Fn3(localDateKind.ofDate))
	m.Static("LocalDate of(int year, Month month, int day)", lang.Fn3(func(year int32, month *lang.Enum, day int32) *temporal {
		return localDateKind.ofDate(year, month.Ordinal+1, day)
	}))
	m.Static("LocalDate ofYearDay(int year, int day)", lang.Fn2(func(year, day int32) *temporal {
		return localDateKind.ofWall(checkedYearDay(int64(year), int64(day)), nil)
	}))
	m.Static("LocalDate ofEpochDay(long day)", lang.Fn1(func(day int64) *temporal {
		return localDateKind.ofWall(time.Unix(checkField("EPOCH_DAY", day)*secondsPerDay, 0).UTC(), nil)
	}))
	m.Method("long toEpochDay()", lang.Fn1(func(t *temporal) int64 { return epochDay(t.at) }))
	m.Method("Period until(LocalDate end)", lang.Fn2(periodBetween))
	m.Method("LocalDateTime atStartOfDay()", lang.Fn1(func(t *temporal) *temporal { return localDateTimeKind.ofWall(t.at, nil) }))
	m.Method("ZonedDateTime atStartOfDay(ZoneId zone)", sameWall(zonedKind))
	m.Method("LocalDateTime atTime(LocalTime time)", lang.Fn2(localDateTimeOf))
	for i, params := range paramRuns(clockParams, 2) {
		m.Method("LocalDateTime atTime"+params, trailingInts(reflect.TypeFor[*temporal](), i+2, func(t lang.Object, parts []int32) *temporal {
			return localDateTimeKind.ofWall(lang.Cast[*temporal](t).at.Add(checkedClock(parts...)), nil)
		}))
	}
}

func localDateTimeOf(date, clock *temporal) *temporal {
	return localDateTimeKind.ofWall(joinDateAndTime(date, clock), nil)
}

const clockParams = "int hour, int minute, int second, int nano"

func localTimeOf(clock time.Duration) *temporal {
	return localTimeKind.ofWall(time.Unix(0, int64(clock)).UTC(), nil)
}

func defineLocalTime(m *lang.Members) {
	for name, clock := range map[string]time.Duration{"MIN": 0, "MIDNIGHT": 0, "NOON": 12 * time.Hour, "MAX": 24*time.Hour - 1} {
		m.Constant("LocalTime "+name, localTimeOf(clock))
	}
	for _, params := range paramRuns(clockParams, 2) {
		m.Static("LocalTime of"+params, intsImpl(params, func(parts []int32) *temporal { return localTimeOf(checkedClock(parts...)) }))
	}
	m.Static("LocalTime ofSecondOfDay(long second)", lang.Fn1(func(second int64) *temporal {
		return localTimeOf(time.Duration(checkField("SECOND_OF_DAY", second)) * time.Second)
	}))
	m.Method("int toSecondOfDay()", lang.Fn1(func(t *temporal) int32 { return int32(t.at.Unix()) }))
	m.Method("long toNanoOfDay()", lang.Fn1(func(t *temporal) int64 { return nanoOfDay(t.at) }))
	m.Method("LocalDateTime atDate(LocalDate date)", lang.Fn2(func(clock, date *temporal) *temporal { return localDateTimeOf(date, clock) }))
}

func defineLocalDateTime(m *lang.Members) {
	for _, params := range paramRuns(dateTimeParams, 5) {
		m.Static("LocalDateTime of"+params, intsImpl(params, func(parts []int32) *temporal {
			return localDateTimeKind.ofWall(checkedDateTime(parts), nil)
		}))
	}
	m.Static("LocalDateTime of(LocalDate date, LocalTime time)", lang.Fn2(localDateTimeOf))
	m.Static("LocalDateTime ofEpochSecond(long second, int nano, ZoneOffset offset)", lang.Fn3(func(second int64, nano int32, zone *zoneID) *temporal {
		return localDateTimeKind.ofInstant(time.Unix(second, checkField("NANO_OF_SECOND", int64(nano))), zone)
	}))
	m.Method("ZonedDateTime atZone(ZoneId zone)", sameWall(zonedKind))
	m.Method("OffsetDateTime atOffset(ZoneOffset offset)", sameWall(offsetKind))
	m.Method("Instant toInstant(ZoneOffset offset)", lang.Fn2(func(t *temporal, zone *zoneID) *temporal {
		return instantAt(offsetKind.ofWall(t.at, zone).at)
	}))
	m.Method("long toEpochSecond(ZoneOffset offset)", lang.Fn2(func(t *temporal, zone *zoneID) int64 {
		return offsetKind.ofWall(t.at, zone).at.Unix()
	}))
}

func defineInstant(m *lang.Members) {
	m.Constant("Instant EPOCH", instantAt(time.Unix(0, 0)))
	m.Static("Instant ofEpochMilli(long millis)", lang.Fn1(func(millis int64) *temporal { return instantAt(time.UnixMilli(millis)) }))
	m.Static("Instant ofEpochSecond(long second)", lang.Fn1(func(second int64) *temporal { return instantAt(time.Unix(second, 0)) }))
	m.Static("Instant ofEpochSecond(long second, long nanos)", lang.Fn2(func(second, nanos int64) *temporal { return instantAt(time.Unix(second, nanos)) }))
	m.Method("long toEpochMilli()", lang.Fn1(func(t *temporal) int64 { return t.at.UnixMilli() }))
	m.Method("long getEpochSecond()", lang.Fn1(func(t *temporal) int64 { return t.at.Unix() }))
	m.Method("int getNano()", lang.Fn1(func(t *temporal) int32 { return int32(t.at.Nanosecond()) }))
	m.Method("ZonedDateTime atZone(ZoneId zone)", sameInstant(zonedKind))
	m.Method("OffsetDateTime atOffset(ZoneOffset offset)", sameInstant(offsetKind))
}
