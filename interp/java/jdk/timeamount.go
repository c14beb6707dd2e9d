package jdk

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	_             = lang.DeclareImmutable("java.time.temporal.TemporalAmount")
	durationClass = lang.DeclareImmutable("java.time.Duration", "TemporalAmount", "Comparable<Duration>")
	periodClass   = lang.DeclareImmutable("java.time.Period", "TemporalAmount")
)

func init() {
	durationClass.Define(defineDuration)
	periodClass.Define(definePeriod)
}

// temporalAmount is a Duration or a Period.
type temporalAmount interface {
	addTo(t *temporal, sign int64) *temporal
}

func timesExact(a, b int64) int64 {
	if a != 0 && a*b/a != b {
		lang.Throw(lang.Arithmetic, "long overflow")
	}
	return a * b
}

// duration is java.time.Duration. nanos is never negative.
type duration struct{ seconds, nanos int64 }

func newDuration(seconds, nanos int64) duration {
	carry, nanos := dates.FloorDiv(nanos, 1e9)
	return duration{seconds + carry, nanos}
}

func durationOf(amount int64, u *chronoUnit) duration {
	switch {
	case u.months != 0:
		panic(lang.NewThrowable(unsupportedTemporal, "Unit must not have an estimated duration"))
	case u.nanos >= 1e9:
		return duration{timesExact(amount, u.nanos/1e9), 0}
	}
	perSecond := 1e9 / u.nanos
	return newDuration(amount/perSecond, amount%perSecond*u.nanos)
}

func durationBetween(from, to time.Time) duration {
	return newDuration(to.Unix()-from.Unix(), int64(to.Nanosecond()-from.Nanosecond()))
}

func (d duration) after(at time.Time) time.Time {
	return time.Unix(at.Unix()+d.seconds, int64(at.Nanosecond())+d.nanos).UTC()
}
func (d duration) plus(e duration) duration { return newDuration(d.seconds+e.seconds, d.nanos+e.nanos) }
func (d duration) negated() duration        { return newDuration(-d.seconds, -d.nanos) }

// in counts the whole units in d, toward zero.
func (d duration) in(u *chronoUnit) int64 {
	switch {
	case d.seconds < 0 && d.negated().seconds >= 0:
		return -d.negated().in(u)
	case u.nanos >= 1e9:
		return d.seconds / (u.nanos / 1e9)
	}
	return timesExact(d.seconds, 1e9/u.nanos) + d.nanos/u.nanos
}

func (d duration) scaled(times, divisor int64) duration {
	if divisor == 0 {
		lang.Throw(lang.Arithmetic, "Cannot divide by zero")
	}
	total, billion := big.NewInt(d.seconds), big.NewInt(1e9)
	total.Mul(total, billion).Add(total, big.NewInt(d.nanos)).Mul(total, big.NewInt(times)).Quo(total, big.NewInt(divisor))
	seconds, nanos := total.DivMod(total, billion, new(big.Int))
	if !seconds.IsInt64() {
		lang.Throw(lang.Arithmetic, "Exceeds capacity of Duration")
	}
	return duration{seconds.Int64(), nanos.Int64()}
}

func (d duration) addTo(t *temporal, sign int64) *temporal {
	if d == (duration{}) {
		return t
	}
	return t.plus(sign*d.seconds, secondsUnit).plus(sign*d.nanos, nanosUnit)
}

// JavaClass implements [lang.Instance].
func (d duration) JavaClass() *lang.Class { return durationClass }

// CompareTo implements [lang.Comparer].
func (d duration) CompareTo(other lang.Object) int32 {
	e := lang.Cast[duration](other)
	return int32(cmp.Or(cmp.Compare(d.seconds, e.seconds), int(d.nanos-e.nanos)))
}

func (d duration) String() string {
	sign, text := "", "PT"
	if d.seconds < 0 {
		sign, d = "-", d.negated()
	}
	if hours := d.seconds / 3600; hours != 0 {
		text += fmt.Sprintf("%s%dH", sign, hours)
	}
	if minutes := d.seconds / 60 % 60; minutes != 0 {
		text += fmt.Sprintf("%s%dM", sign, minutes)
	}
	if d.seconds%60 != 0 || d.nanos != 0 || text == "PT" {
		text += strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%s%d.%09d", sign, d.seconds%60, d.nanos), "0"), ".") + "S"
	}
	return text
}

var (
	durationSyntax = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^([-+]?)P(?:([-+]?\d+)D)?(?:T(?:([-+]?\d+)H)?(?:([-+]?\d+)M)?(?:([-+]?\d+)(?:[.,](\d{0,9}))?S)?)?$`)
	})
	periodSyntax = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^([-+]?)P(?:([-+]?\d+)Y)?(?:([-+]?\d+)M)?(?:([-+]?\d+)W)?(?:([-+]?\d+)D)?$`)
	})
)

// amountParts returns the four signed numbers of an ISO 8601 amount, and all of the syntax's groups.
func amountParts(syntax *regexp.Regexp, text, class string) (parts [4]int64, groups []string) {
	groups = syntax.FindStringSubmatch(text)
	if groups == nil || strings.Join(groups[2:], "") == "" || strings.HasSuffix(text, "T") {
		lang.Throw(dateTimeParseException, "Text cannot be parsed to a %s", class)
	}
	for i, digits := range groups[2:6] {
		n, thrown := lang.ParseInteger(cmp.Or(digits, "0"), 10, 32)
		if parts[i] = n; thrown != nil {
			lang.Throw(dateTimeParseException, "Text cannot be parsed to a %s", class)
		} else if groups[1] == "-" {
			parts[i] = -n
		}
	}
	return parts, groups
}

func parseDuration(text string) duration {
	parts, groups := amountParts(durationSyntax(), text, "Duration")
	nanos, _ := lang.ParseInteger((groups[6] + "000000000")[:9], 10, 64) // the syntax allows only digits
	if (groups[1] == "-") != strings.HasPrefix(groups[5], "-") {
		nanos = -nanos
	}
	return newDuration(parts[0]*secondsPerDay+parts[1]*3600+parts[2]*60+parts[3], nanos)
}

func defineDuration(m *lang.Members) {
	m.Constant("Duration ZERO", duration{})
	for i, perNext := range map[int]int64{0: 1e9, 2: 1e3, 3: 60, 4: 60, 5: 24, 7: 0} {
		u := &chronoUnits[i]
		name := camelCase(u.name)
		count := func(d duration) int64 {
			if u.nanos >= 1e9 {
				d.nanos = 0
			}
			return d.in(u)
		}
		m.Static("Duration of"+name+"(long amount)", lang.Fn1(func(n int64) duration { return durationOf(n, u) }))
		m.Method("Duration plus"+name+"(long amount)", lang.Fn2(func(d duration, n int64) duration { return d.plus(durationOf(n, u)) }))
		m.Method("Duration minus"+name+"(long amount)", lang.Fn2(func(d duration, n int64) duration { return d.plus(durationOf(-n, u)) }))
		m.Method("long to"+name+"()", lang.Fn1(count))
		if u == daysUnit {
			m.Method("long toDaysPart()", lang.Fn1(count))
			continue
		}
		m.Method("int to"+name+"Part()", lang.Fn1(func(d duration) int32 {
			if u.nanos < 1e9 {
				d.seconds = 0
			}
			return int32(count(d) % perNext)
		}))
	}
	m.Static("Duration of(long amount, TemporalUnit unit)", lang.Fn2(func(n int64, u *lang.Enum) duration { return durationOf(n, chronoUnitOf(u)) }))
	m.Static("Duration ofSeconds(long seconds, long nanos)", lang.Fn2(newDuration))
	m.Static("Duration parse(CharSequence text)", lang.Fn1(func(text lang.Object) duration { return parseDuration(timeText(text)) }))
	m.Static("Duration between(Temporal start, Temporal end)", lang.Fn2(func(start, end *temporal) duration {
		if !start.supports(secondsUnit) {
			panic(secondsUnit.unsupported())
		}
		return durationBetween(start.at, start.from(end).at)
	}))
	m.Method("long getSeconds()", lang.Fn1(func(d duration) int64 { return d.seconds }))
	m.Method("int getNano()", lang.Fn1(func(d duration) int32 { return int32(d.nanos) }))
	m.Method("boolean isZero()", lang.Fn1(func(d duration) bool { return d == duration{} }))
	m.Method("boolean isNegative()", lang.Fn1(func(d duration) bool { return d.seconds < 0 }))
	m.Method("Duration negated()", lang.Fn1(duration.negated))
	m.Method("Duration abs()", lang.Fn1(func(d duration) duration { return d.scaled(d.seconds>>63|1, 1) }))
	m.Method("Duration plus(Duration other)", lang.Fn2(duration.plus))
	m.Method("Duration minus(Duration other)", lang.Fn2(func(d, e duration) duration { return d.plus(e.negated()) }))
	m.Method("Duration multipliedBy(long factor)", lang.Fn2(func(d duration, n int64) duration { return d.scaled(n, 1) }))
	m.Method("Duration dividedBy(long divisor)", lang.Fn2(func(d duration, n int64) duration { return d.scaled(1, n) }))
}

// period is java.time.Period.
type period struct{ years, months, days int32 }

// JavaClass implements [lang.Instance].
func (p period) JavaClass() *lang.Class { return periodClass }

func (p period) totalMonths() int64 { return 12*int64(p.years) + int64(p.months) }

func (p period) addTo(t *temporal, sign int64) *temporal {
	if p.totalMonths() != 0 {
		t = t.plus(sign*p.totalMonths(), monthsUnit)
	}
	if p.days != 0 {
		t = t.plus(sign*int64(p.days), daysUnit)
	}
	return t
}

func (p period) String() string {
	if p == (period{}) {
		return "P0D"
	}
	text := "P"
	for i, n := range [...]int32{p.years, p.months, p.days} {
		if n != 0 {
			text += fmt.Sprintf("%d%c", n, "YMD"[i])
		}
	}
	return text
}

func periodBetween(start, end *temporal) period {
	months, days := start.until(end, monthsUnit), int64(end.at.Day()-start.at.Day())
	switch calendarMonths := 12*(end.at.Year()-start.at.Year()) + int(end.at.Month()-start.at.Month()); {
	case calendarMonths > 0 && days < 0:
		days = start.plus(months, monthsUnit).until(end, daysUnit)
	case calendarMonths < 0 && days > 0:
		days -= int64(daysInMonth(end.at.Year(), end.at.Month()))
	}
	return period{int32(months / 12), int32(months % 12), int32(days)}
}

func definePeriod(m *lang.Members) {
	m.Constant("Period ZERO", period{})
	m.Static("Period of(int years, int months, int days)", lang.Fn3(func(y, mo, d int32) period { return period{y, mo, d} }))
	m.Static("Period between(LocalDate start, LocalDate end)", lang.Fn2(periodBetween))
	m.Static("Period parse(CharSequence text)", lang.Fn1(func(text lang.Object) period {
		parts, _ := amountParts(periodSyntax(), timeText(text), "Period")
		return period{int32(parts[0]), int32(parts[1]), int32(7*parts[2] + parts[3])}
	}))
	add := func(p, q period, n int32) period {
		return period{p.years + n*q.years, p.months + n*q.months, p.days + n*q.days}
	}
	m.Static("Period ofWeeks(int amount)", lang.Fn1(func(n int32) period { return period{days: 7 * n} }))
	for name, one := range map[string]period{"Years": {years: 1}, "Months": {months: 1}, "Days": {days: 1}} {
		m.Static("Period of"+name+"(int amount)", lang.Fn1(func(n int32) period { return add(period{}, one, n) }))
		m.Method("Period plus"+name+"(long amount)", lang.Fn2(func(p period, n int64) period { return add(p, one, int32(n)) }))
		m.Method("Period minus"+name+"(long amount)", lang.Fn2(func(p period, n int64) period { return add(p, one, -int32(n)) }))
		m.Method("int get"+name+"()", lang.Fn1(func(p period) int32 { return p.years*one.years + p.months*one.months + p.days*one.days }))
	}
	m.Method("long toTotalMonths()", lang.Fn1(period.totalMonths))
	m.Method("boolean isZero()", lang.Fn1(func(p period) bool { return p == period{} }))
	m.Method("boolean isNegative()", lang.Fn1(func(p period) bool { return min(p.years, p.months, p.days) < 0 }))
	m.Method("Period negated()", lang.Fn1(func(p period) period { return add(period{}, p, -1) }))
	m.Method("Period normalized()", lang.Fn1(func(p period) period {
		return period{int32(p.totalMonths() / 12), int32(p.totalMonths() % 12), p.days}
	}))
}
