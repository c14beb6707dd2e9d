package dates

import (
	"math"
	"strings"
	"sync"
	"time"
)

// Parsed is the result of reading a date from the start of a text.
type Parsed struct {
	Millis int64
	// Length is the number of bytes read or, after a failure, the place of the fault.
	Length int
	// RolledOver is set if only a lenient parser accepts the text, as for 31 February.
	RolledOver bool
	// Offset is the offset from UTC that the text stated, if it did, without daylight saving.
	Offset int64
	// NamedZone is the zone that the text named, as in PST, if it did.
	NamedZone *time.Location
}

// twoDigitYearsStart is the first instant that a two-digit year can mean: 80 years ago.
var twoDigitYearsStart = sync.OnceValue(func() time.Time { return time.Now().AddDate(-80, 0, 0) })

type parser struct {
	*Pattern
	calendar  Calendar
	text      string
	at        int
	weekYear  bool // the year counts whole weeks
	ambiguous bool // the year has two digits and is the one in which their century starts
	rolled    bool
	namedZone bool
}

// Parse is SimpleDateFormat.parse: it reads a date from the start of text and ignores what follows.
func (p *Pattern) Parse(text string, zone *time.Location, strict bool) (result Parsed, ok bool) {
	if p.layout != nil {
		if millis, ok := p.layout.parse(text, tableOf(zone)); ok {
			return Parsed{Millis: millis, Length: len(text)}, true
		}
	}
	if p.separated {
		if millis, ok := p.parseSeparated(text, tableOf(zone)); ok {
			return Parsed{Millis: millis, Length: len(text)}, true
		}
	}
	r := parser{Pattern: p, text: text, calendar: Calendar{Zone: zone, Weeks: p.locale.Weeks}}
	for i := range p.elements {
		if !r.read(&p.elements[i]) {
			return Parsed{Length: r.at}, false
		}
	}
	c := r.settle()
	if r.ambiguous && c.millis < twoDigitYearsStart().UnixMilli() {
		r.calendar.values[Year] += 100
		c = r.settle()
	}
	result = Parsed{Millis: c.millis, Length: r.at, RolledOver: r.rolled || c.rolled, Offset: int64(c.values[ZoneOffset])}
	if r.namedZone {
		result.NamedZone, result.Offset = c.Zone, Offset(c.Zone, c.millis)-Savings(c.Zone, c.millis)
	}
	return result, !strict || !result.RolledOver
}

// settle returns the calendar of the fields that were read.
func (r *parser) settle() Calendar {
	c := r.calendar
	if r.weekYear {
		// A week date overrides the month and the day.
		week, day := int64(c.valueOr(WeekOfYear, 1)), c.valueOr(DayOfWeek, c.Weeks.FirstDay)
		if day < 1 || day > 7 { // it still counts from Monday
			weeks, rest := FloorDiv(int64(day)-1, 7)
			week, day = week+weeks, int32(rest+1)%7+1
		}
		first := weekdayOnOrBefore(c.Weeks.firstWeek(civilDays(int64(c.values[Year]), 1, 1))+6, day)
		m := momentAt((first+7*(week-1))*Day, 0)
		for _, f := range [...]Field{Era, Year, Month, DayOfMonth} {
			c.Set(f, m.get(f, c.Weeks))
		}
	}
	c.resolve()
	return c
}

func (r *parser) read(e *element) bool {
	if e.letter == 0 {
		for i := range len(e.text) {
			if r.at == len(r.text) || r.text[r.at] != e.text[i] {
				return false
			}
			r.at++
		}
		return true
	}
	start := r.at
	for r.at < len(r.text) && (r.text[r.at] == ' ' || r.text[r.at] == '\t') {
		r.at++
	}
	switch {
	case r.at == len(r.text):
		r.at = start
		return false
	case e.field == ZoneOffset:
		return r.readZone(e)
	case !e.isNumber():
		r.at = start // Java skips blanks only before numbers and zones
		return r.readWord(e)
	case !e.abuts:
		return r.readNumber(e, len(r.text))
	}
	return start+e.count <= len(r.text) && r.readNumber(e, start+e.count)
}

func (r *parser) readNumber(e *element, limit int) bool {
	first, negative := r.at, r.text[r.at] == '-'
	if negative {
		first++
	}
	end, number, overflow := first, int64(0), false
	for ; end < limit && r.text[end]-'0' <= 9; end++ {
		overflow = overflow || number > (math.MaxInt64-9)/10
		number = 10*number + int64(r.text[end]-'0')
	}
	if end == first {
		return false
	}
	if overflow {
		number = math.MaxInt32
	}
	if negative {
		number = -number
	}
	r.at, r.rolled = end, r.rolled || number != int64(int32(number))
	r.setNumber(e, int32(number), !negative && end-first == 2)
	return true
}

func (r *parser) setNumber(e *element, value int32, twoDigits bool) {
	switch e.letter {
	case 'y', 'Y':
		r.weekYear = e.letter == 'Y'
		if e.count <= 2 && twoDigits {
			start := int32(twoDigitYearsStart().Year())
			r.ambiguous = value == start%100
			value = start + (value+100-start%100)%100
		}
	case 'M', 'L':
		value--
	case 'k', 'h':
		r.rolled = r.rolled || value < 1 || value > 24 || e.letter == 'h' && value > 12
		if e.letter == 'k' && value == 24 || e.letter == 'h' && value == 12 {
			value = 0
		}
	case 'u':
		if value >= 1 && value <= 7 {
			value = value%7 + 1
		}
	}
	r.calendar.Set(e.field, value)
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// readWord takes the longest name, short or long, that comes next.
func (r *parser) readWord(e *element) bool {
	length := 0
	for _, long := range [...]bool{true, false} {
		names, first := r.names(e, long)
		for i, name := range names {
			if len(name) > length && hasPrefixFold(r.text[r.at:], name) {
				length = len(name)
				r.calendar.Set(e.field, first+int32(i))
			}
		}
	}
	r.at += length
	return length > 0
}

func (r *parser) readZone(e *element) bool {
	rest := r.text[r.at:]
	signed := func(text string) bool { return text != "" && (text[0] == '+' || text[0] == '-') }
	var offset int64
	var length int
	switch {
	case e.letter == 'X' && rest[0] == 'Z':
		length = 1
	case e.letter == 'X' && signed(rest):
		offset, length = readOffset(rest, [...]string{"+hh", "+hhmm", "+hh:mm"}[e.count-1])
	case e.letter == 'X':
	case signed(rest):
		offset, length = readOffset(rest, "+hhmm")
	case hasPrefixFold(rest, "GMT") && signed(rest[3:]):
		if offset, length = readOffset(rest[3:], "+hh:mm"); length == 0 {
			offset, length = readOffset(rest[3:], "+h:mm")
		}
		if length > 0 {
			length += 3
		}
	case hasPrefixFold(rest, "GMT"):
		length = 3
	default:
		return r.readZoneName(rest)
	}
	r.calendar.Set(ZoneOffset, int32(offset))
	r.calendar.Set(DSTOffset, 0)
	r.at += length
	return length > 0
}

func (r *parser) readZoneName(text string) bool {
	zone, daylight, length := MatchZoneName(text, r.calendar.Zone)
	if length == 0 {
		return false
	}
	r.at, r.calendar.Zone, r.namedZone = r.at+length, zone, true
	r.calendar.Clear(ZoneOffset)
	if savings := YearlySavings(zone); !daylight {
		r.calendar.Set(DSTOffset, 0)
	} else if savings != 0 {
		r.calendar.Set(DSTOffset, int32(savings))
	}
	return true
}

// readOffset reads a signed offset of the given shape. length is 0 if the text has another.
func readOffset(text, shape string) (offset int64, length int) {
	if len(text) < len(shape) {
		return 0, 0
	}
	var hours, minutes int64
	for i := 1; i < len(shape); i++ {
		switch digit := int64(text[i] - '0'); {
		case shape[i] == 'h' && digit <= 9:
			hours = 10*hours + digit
		case shape[i] == 'm' && digit <= 9:
			minutes = 10*minutes + digit
		case shape[i] != ':' || text[i] != ':':
			return 0, 0
		}
	}
	if hours > 23 || minutes > 59 {
		return 0, 0
	}
	if offset = hours*Hour + minutes*Minute; text[0] == '-' {
		offset = -offset
	}
	return offset, len(shape)
}
