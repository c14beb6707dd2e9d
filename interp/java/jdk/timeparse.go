package jdk

import (
	"cmp"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var parsedClass = lang.NewClass("java.time.format.Parsed", "TemporalAccessor")

// timeParser holds the state of one DateTimeFormatter.parse.
type timeParser struct {
	*timeFormatter
	text   string
	at     int
	fields map[string]int64
	named  *zoneID // the zone that the text names
}

// parseAs parses a whole text to a value of a kind, or to whatever parts it has if kind is nil.
func (f *timeFormatter) parseAs(text string, kind *temporalKind) (t *temporal) {
	p := timeParser{timeFormatter: f, text: text, fields: map[string]int64{}}
	if !p.readAll(f.elements) {
		lang.Throw(dateTimeParseException, "Text '%s' could not be parsed at index %d", text, lang.Length(text[:p.at]))
	}
	if p.at < len(text) {
		lang.Throw(dateTimeParseException, "Text '%s' could not be parsed, unparsed text found at index %d", text, lang.Length(text[:p.at]))
	}
	cause := lang.Try(func() {
		if t = p.resolve(); kind != nil {
			t = kind.from(t)
		}
	})
	if cause != nil {
		thrown := lang.NewThrowable(dateTimeParseException, "Text '%s' could not be parsed: %s", text, cause.Message.V)
		thrown.Cause = cause
		panic(thrown)
	}
	return t
}

func (p *timeParser) readAll(elements []timeElement) bool {
	for i := range elements {
		e := &elements[i]
		if e.letter != '[' {
			if !p.read(e, elements[i+1:]) {
				return false
			}
			continue
		}
		attempt := *p
		if attempt.fields = maps.Clone(p.fields); attempt.readAll(e.optional) {
			*p = attempt
		}
	}
	return true
}

// take stores a field that took length bytes. It fails if there were none, or if the field had another value.
func (p *timeParser) take(field string, value int64, length int) bool {
	if earlier, found := p.fields[field]; length == 0 || found && earlier != value {
		return false
	}
	p.fields[field], p.at = value, p.at+length
	return true
}

func (p *timeParser) read(e *timeElement, following []timeElement) bool {
	rest := p.text[p.at:]
	if names, first := e.names(p.words); names != nil {
		value, length := first, 0
		for i, name := range names {
			if len(name) > length && strings.HasPrefix(rest, name) {
				value, length = first+int64(i), len(name)
			}
		}
		return p.take(e.field(), value, length)
	}
	switch e.letter {
	case 0:
		if !strings.HasPrefix(rest, e.text) {
			return false
		}
		p.at += len(e.text)
		return true
	case 'f':
		digits := leadingDigits(strings.TrimPrefix(rest, "."), 9)
		return !strings.HasPrefix(rest, ".") || p.take(e.field(), fractionNanos(digits), len(digits)+1)
	case 'X', 'x', 'Z':
		return p.readOffset(e, rest)
	case 'V', 'r', 'z':
		return p.readZone(e, rest)
	case 'Y', 'w', 'W', 'e':
		lang.Throw(lang.UnsupportedOperation, "parsing the week-based pattern letter %c is not supported", e.letter)
	}
	return p.readNumber(e, rest, following)
}

func leadingDigits(text string, limit int) string {
	return text[:max(min(len(text)-len(strings.TrimLeft(text, "0123456789")), limit), 0)]
}

func fractionNanos(digits string) int64 {
	nanos, _ := strconv.ParseInt((digits + "000000000")[:9], 10, 64) // only digits
	return nanos
}

// fixedWidth returns the number of digits that the element always has, or 0.
func (e *timeElement) fixedWidth() int {
	if e.letter == 'S' || e.letter == 'D' && e.count == 3 || e.count == 2 && strings.IndexByte("uyQqMLdhKkHms", e.letter) >= 0 {
		return e.count
	}
	return 0
}

func (p *timeParser) readNumber(e *timeElement, rest string, following []timeElement) bool {
	sign, width := "", e.fixedWidth()
	if width == 0 && rest != "" && (rest[0] == '-' || rest[0] == '+' && e.isYear() && e.count >= 4) {
		sign = rest[:1]
	}
	digits := leadingDigits(rest[len(sign):], cmp.Or(width, len(rest)))
	if width == 0 {
		// Numbers of fixed width that follow at once keep their digits.
		reserved := 0
		for i := 0; i < len(following) && following[i].fixedWidth() > 0; i++ {
			reserved += following[i].fixedWidth()
		}
		digits = leadingDigits(digits, max(len(digits)-reserved, e.count))
	}
	value, err := strconv.ParseInt(sign+digits, 10, 64)
	switch {
	case err != nil || len(digits) < e.count, e.isYear() && e.count >= 4 && sign != "-" && (len(digits) > e.count) != (sign == "+"):
		return false
	case e.letter == 'S':
		value = fractionNanos(digits)
	case e.isYear() && e.count == 2:
		value += 2000
	}
	return p.take(e.field(), value, len(sign)+len(digits))
}

// readOffset takes the longest text that the element could have written.
func (p *timeParser) readOffset(e *timeElement, rest string) bool {
	for length := min(len(rest), len("+hh:mm:ss")); length > 0; length-- {
		var zone *zoneID
		if lang.Try(func() { zone = parseZoneOffset(rest[:length]) }) != nil {
			continue
		}
		seconds := offsetSeconds(time.Unix(0, 0).In(zone.location))
		// Any digits for zero, or whole hours with their minutes, are read although they are never written.
		long := timeElement{letter: 'x', count: e.count}
		if e.count == 1 || e.letter == 'Z' && e.count < 4 {
			long.count = 2
		}
		if text := rest[:length]; text == e.offsetText(seconds) || text[1:] == long.offsetText(seconds)[1:] ||
			e.count == 1 && e.letter != 'Z' && length == len("+hh") {
			return p.take(e.field(), seconds, length)
		}
	}
	return false
}

func (p *timeParser) readZone(e *timeElement, rest string) bool {
	length := 0
	if e.letter == 'z' {
		var location *time.Location
		if location, _, length = dates.MatchZoneName(rest, time.UTC); length > 0 {
			p.named = &zoneID{dates.ZoneID(location), location}
		}
	}
	end := strings.IndexAny(rest+" ", " ],)")
	if end > length && lang.Try(func() { p.named = parseZoneID(rest[:end]) }) == nil {
		length = end
	}
	p.at += length
	return length > 0
}

// resolve combines the fields as ResolverStyle SMART or STRICT does, and throws if they are out of range or disagree.
func (p *timeParser) resolve() *temporal {
	t := &temporal{temporalKind: &temporalKind{class: parsedClass}, at: time.Unix(0, 0).UTC(), loose: p.fields}
	p.resolveDate(t)
	for name, value := range p.fields {
		if chronoFieldNamed(name).needs&hasDate == 0 || name == "DAY_OF_MONTH" || name == "YEAR_OF_ERA" {
			continue
		}
		if actual, _ := t.lookup(name); actual != checkField(name, value) {
			lang.Throw(dateTimeException, "Conflict found: Field %s %d differs from %s %d derived from %s", camelCase(name), actual, camelCase(name), value, t)
		}
	}
	p.resolveClock(t)
	delete(t.loose, "CLOCK_HOUR_OF_AMPM") // Java does not keep it without AM or PM
	zone := cmp.Or(p.named, p.zone)
	seconds, stated := p.fields["OFFSET_SECONDS"]
	if t.has(hasDate|hasClock) && (stated || zone != nil) {
		if t.parts |= hasOffset | hasInstant; zone != nil {
			t.parts |= hasRegion
		}
		wallZone := zone
		if stated {
			wallZone = zoneOffsetOf(seconds)
		}
		t.zone = cmp.Or(zone, wallZone)
		t.at = zonedKind.ofWall(t.at, wallZone).at.In(t.zone.location)
	}
	return t
}

func (p *timeParser) resolveDate(t *temporal) {
	year, found := p.fields["YEAR"]
	if ofEra, stated := p.fields["YEAR_OF_ERA"]; stated && !found {
		era, hasEra := p.fields["ERA"]
		if year, found = checkField("YEAR_OF_ERA", ofEra), hasEra || !p.strict; hasEra && era == 0 {
			year = 1 - year
		}
	}
	if !found {
		return
	}
	month, hasMonthField := p.fields["MONTH_OF_YEAR"]
	day, hasDayField := p.fields["DAY_OF_MONTH"]
	yearDay, hasYearDay := p.fields["DAY_OF_YEAR"]
	switch {
	case hasMonthField && hasDayField:
		if !p.strict {
			last := daysInMonth(int(year), time.Month(checkField("MONTH_OF_YEAR", month)))
			day = min(checkField("DAY_OF_MONTH", day), int64(last))
		}
		t.at, t.parts = checkedDate(year, month, day), hasDate
	case hasYearDay:
		t.at, t.parts = checkedYearDay(year, yearDay), hasDate
	case hasMonthField:
		t.at, t.parts = checkedDate(year, month, 1), hasYear|hasMonth
	default:
		t.at, t.parts = checkedDate(year, 1, 1), hasYear
	}
}

// resolveHour returns the hour of the day from whichever fields give it.
func (p *timeParser) resolveHour() (hour int64, found bool) {
	checked := func(name string, span int64) (int64, bool) {
		value, stated := p.fields[name]
		if stated && (value != 0 || p.strict) {
			checkField(name, value)
		}
		return value % span, stated
	}
	half, hasHalf := p.fields["AMPM_OF_DAY"]
	if hour, found = p.fields["HOUR_OF_DAY"]; !found {
		hour, found = checked("CLOCK_HOUR_OF_DAY", 24)
	}
	if found && hasHalf && hour%24/12 != half {
		lang.Throw(dateTimeException, "Conflict found: Field AmPmOfDay %d differs from AmPmOfDay %d", hour%24/12, half)
	}
	for _, name := range [...]string{"CLOCK_HOUR_OF_AMPM", "HOUR_OF_AMPM"} {
		if inHalf, stated := checked(name, 12); stated && hasHalf && !found {
			hour, found = 12*half+inHalf, true
		}
	}
	return hour, found
}

func (p *timeParser) resolveClock(t *temporal) {
	hour, found := p.resolveHour()
	if !found {
		return
	}
	clock := checkedClock(0, int32(p.fields["MINUTE_OF_HOUR"]), int32(p.fields["SECOND_OF_MINUTE"]), int32(p.fields["NANO_OF_SECOND"]))
	if hour != 24 || clock != 0 || p.strict {
		checkField("HOUR_OF_DAY", hour)
	}
	t.at, t.parts = t.at.Add(time.Duration(hour)*time.Hour+clock), t.parts|hasClock
}
