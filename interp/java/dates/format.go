package dates

import (
	"strconv"
	"time"
)

// Append appends an instant as it reads in a zone.
func (p *Pattern) Append(dst []byte, millis int64, zone *time.Location) []byte {
	offset := tableOf(zone).at(millis)
	if wall := millis + offset; p.layout != nil && wall >= layoutStart && wall < layoutEnd {
		return p.layout.append(dst, wall)
	}
	m := momentAt(millis, offset)
	for i := range p.elements {
		switch e := &p.elements[i]; {
		case e.letter == 0:
			dst = append(dst, e.text...)
		case e.isNumber():
			dst = AppendPadded(dst, p.number(e, &m), e.count)
		case e.letter == 'z':
			dst = append(dst, ZoneName(zone, Savings(zone, millis) != 0, e.count >= 4)...)
		case e.letter == 'Z':
			dst = appendOffset(dst, offset, "+hhmm")
		case e.letter == 'X' && offset == 0:
			dst = append(dst, 'Z')
		case e.letter == 'X':
			dst = appendOffset(dst, offset, [...]string{"+hh", "+hhmm", "+hh:mm"}[e.count-1])
		default:
			names, first := p.names(e, e.count >= 4)
			dst = append(dst, names[m.get(e.field, p.locale.Weeks)-first]...)
		}
	}
	return dst
}

// Format returns an instant as it reads in a zone.
func (p *Pattern) Format(millis int64, zone *time.Location) string {
	return string(p.Append(make([]byte, 0, 64), millis, zone))
}

func (p *Pattern) number(e *element, m *moment) int64 {
	value := int64(m.get(e.field, p.locale.Weeks))
	switch e.letter {
	case 'Y':
		value, _ = p.locale.Weeks.weekOfYear(m.year, m.days)
		fallthrough
	case 'y':
		if e.count == 2 {
			return value % 100
		}
	case 'M', 'L':
		return value + 1
	case 'k':
		return (value+23)%24 + 1
	case 'h':
		return (value+11)%12 + 1
	case 'u':
		return (value+5)%7 + 1
	}
	return value
}

// names returns the words for a field's values, and the value of the first.
func (p *Pattern) names(e *element, long bool) (names []string, first int32) {
	switch l := p.locale; {
	case e.field == Era:
		return l.Eras, 0
	case e.field == AmPm:
		return l.DayHalves, 0
	case e.field == DayOfWeek && long:
		return l.Weekdays, 1
	case e.field == DayOfWeek:
		return l.ShortWeekdays, 1
	case long:
		return l.Months, 0
	case e.letter == 'L' || p.loneMonth:
		return l.LoneShortMonths, 0
	}
	return p.locale.ShortMonths, 0
}

// AppendPadded appends a number with zeros in front of it, so that it has at least width digits.
func AppendPadded(dst []byte, value int64, width int) []byte {
	size := uint64(value)
	if value < 0 {
		dst, size = append(dst, '-'), -size
	}
	for rest := size / 10; width > 1; width, rest = width-1, rest/10 {
		if rest == 0 {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendUint(dst, size, 10)
}

// appendOffset writes an offset in the shape +hh, +hhmm or +hh:mm.
func appendOffset(dst []byte, offset int64, shape string) []byte {
	sign := byte('+')
	if offset < 0 {
		sign, offset = '-', -offset
	}
	dst = AppendPadded(append(dst, sign), offset/Hour, 2)
	if shape == "+hh" {
		return dst
	}
	return AppendPadded(append(dst, shape[3:len(shape)-2]...), offset/Minute%60, 2)
}
