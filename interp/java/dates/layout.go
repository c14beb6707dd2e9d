package dates

import (
	"encoding/binary"
	"strings"
	"sync"
	"time"
)

// layout is the fast path for patterns such as dd/MM/yyyy HH:mm, in which every character has a fixed place. It handles
// Gregorian dates with four-digit years and fields in range, and leaves the rest to the general code.
type layout struct {
	template string // the text, with a zero for each digit
	words    []layoutWord
	// Where each field starts; -1 if the pattern lacks it.
	year, month, day, hour, minute, second, milli int

	monthStarts *[tabledMonths + 1]int32
}

const (
	firstTabledYear = 1900
	tabledMonths    = 200 * 12
)

// monthStarts counts the days from 1970 to each month of the usual years. Looking one up is faster than working it out.
var monthStarts = sync.OnceValue(func() *[tabledMonths + 1]int32 {
	var starts [tabledMonths + 1]int32
	for i := range starts {
		starts[i] = int32(gregorianDays(int64(firstTabledYear+i/12), i%12+1, 1))
	}
	return &starts
})

// layoutWord checks eight characters at once.
type layoutWord struct {
	at       int
	template uint64
	// After the text is XORed with the template, adding slack must not set the high bit of any byte.
	slack uint64
}

const (
	layoutStart = -12212553600 * Second // 1583
	layoutEnd   = 253402300800 * Second // 10000
)

func newLayout(elements []element) *layout {
	l := &layout{year: -1, month: -1, day: -1, hour: -1, minute: -1, second: -1, milli: -1, monthStarts: monthStarts()}
	places := map[string]*int{
		"yyyy": &l.year, "MM": &l.month, "dd": &l.day, "HH": &l.hour, "mm": &l.minute, "ss": &l.second, "SSS": &l.milli,
	}
	var template, slack []byte
	for _, e := range elements {
		if e.letter == 0 {
			if e.text[0]-'0' <= 9 || e.text[0] == 'E' {
				return nil // it would be read as part of the number before it
			}
			template, slack = append(template, e.text...), append(slack, strings.Repeat("\x7f", len(e.text))...)
			continue
		}
		place := places[strings.Repeat(string(e.letter), e.count)]
		if place == nil || *place >= 0 {
			return nil
		}
		*place = len(template)
		template, slack = append(template, "0000"[:e.count]...), append(slack, "\x76\x76\x76\x76"[:e.count]...)
	}
	l.template = string(template)
	for next := 0; next < len(template) && len(template) >= 8; next += 8 {
		at := min(next, len(template)-8)
		l.words = append(l.words, layoutWord{at, binary.LittleEndian.Uint64(template[at:]), binary.LittleEndian.Uint64(slack[at:])})
	}
	return l
}

func putPair(text []byte, at int, value uint32) {
	if at >= 0 {
		tens := value * 103 >> 10
		text[at+1], text[at] = byte('0'+value-10*tens), byte('0'+tens)
	}
}

// append writes a wall-clock time between layoutStart and layoutEnd.
func (l *layout) append(dst []byte, wall int64) []byte {
	start := len(dst)
	dst = append(dst, l.template...)
	text, sinceStart := dst[start:], uint64(wall-layoutStart)
	year, month, day := civilDate(int64(sinceStart/Day) + layoutStart/Day)
	if l.year >= 0 {
		putPair(text, l.year, uint32(year)/100)
		putPair(text, l.year+2, uint32(year)%100)
	}
	putPair(text, l.month, uint32(month))
	putPair(text, l.day, uint32(day))
	if l.hour&l.minute&l.second&l.milli < 0 {
		return dst
	}
	timeOfDay := uint32(sinceStart % Day)
	putPair(text, l.hour, timeOfDay/Hour)
	putPair(text, l.minute, timeOfDay/Minute%60)
	putPair(text, l.second, timeOfDay/Second%60)
	if l.milli >= 0 {
		text[l.milli] = byte('0' + timeOfDay/100%10)
		putPair(text, l.milli+1, timeOfDay%100)
	}
	return dst
}

func pairAt(text string, at, absent int) int {
	if at < 0 {
		return absent
	}
	return int(text[at]&15)*10 + int(text[at+1]&15)
}

// parse reads a text that has exactly the layout's shape and names a time that exists.
func (l *layout) parse(text string, offsets *offsetTable) (millis int64, ok bool) {
	if len(text) != len(l.template) || l.words == nil {
		return 0, false
	}
	var wrong uint64
	for _, w := range l.words {
		difference := binary.LittleEndian.Uint64([]byte(text[w.at:w.at+8])) ^ w.template
		wrong |= difference | (difference + w.slack)
	}
	year, month, day := int64(1970), pairAt(text, l.month, 1), pairAt(text, l.day, 1)
	if l.year >= 0 {
		year = int64(100*pairAt(text, l.year, 0) + pairAt(text, l.year+2, 0))
	}
	var wall int64
	switch at := uint64(year-firstTabledYear)*12 + uint64(month-1); {
	case wrong&0x8080808080808080 != 0 || uint(month-1) >= 12:
		return 0, false
	case at < tabledMonths && uint32(day-1) < uint32(l.monthStarts[at+1]-l.monthStarts[at]):
		wall = int64(int(l.monthStarts[at])+day-1) * Day
	case isGregorianDay(year, month, day):
		wall = gregorianDays(year, month, day) * Day
	default:
		return 0, false
	}
	if l.hour&l.minute&l.second&l.milli >= 0 {
		hour, minute, second := pairAt(text, l.hour, 0), pairAt(text, l.minute, 0), pairAt(text, l.second, 0)
		if hour > 23 || minute > 59 || second > 59 {
			return 0, false
		}
		wall += int64(hour*Hour + minute*Minute + second*Second)
		if l.milli >= 0 {
			wall += int64(100*int(text[l.milli]&15) + pairAt(text, l.milli+1, 0))
		}
	}
	return offsets.instantOf(wall)
}

// ParseExact is [Pattern.ParseField] for the leading texts in which every character is in its fixed place. It returns
// how many those are.
func (p *Pattern) ParseExact(texts []string, zone *time.Location, store func(i int, millis int64)) int {
	if p.layout == nil {
		return 0
	}
	offsets := tableOf(zone)
	for i, text := range texts {
		millis, ok := p.layout.parse(text, offsets)
		if !ok {
			return i
		}
		store(i, millis)
	}
	return len(texts)
}

// parseSeparated is the fast path for numbers of any width between separators, as in M/d/yyyy. Like a layout, it takes
// only a whole text that names a Gregorian time that exists.
func (p *Pattern) parseSeparated(text string, offsets *offsetTable) (millis int64, ok bool) {
	parts := [FieldCount]int32{Year: 1970, Month: 1, DayOfMonth: 1}
	for i := range p.elements {
		e, size := &p.elements[i], 0
		if e.letter == 0 {
			if text == "" || text[0] != e.text[0] {
				return 0, false
			}
			text = text[1:]
			continue
		}
		var value int32
		for ; size < min(len(text), 5) && text[size]-'0' <= 9; size++ {
			value = 10*value + int32(text[size]-'0')
		}
		if size == 0 || size == 5 {
			return 0, false
		}
		parts[e.field], text = value, text[size:]
	}
	year, month, day := int64(parts[Year]), int(parts[Month]), int(parts[DayOfMonth])
	if text != "" || !isGregorianDay(year, month, day) ||
		parts[HourOfDay] > 23 || parts[MinuteOfHour] > 59 || parts[SecondOfMinute] > 59 || parts[Millisecond] > 999 {
		return 0, false
	}
	clock := parts[HourOfDay]*Hour + parts[MinuteOfHour]*Minute + parts[SecondOfMinute]*Second + parts[Millisecond]
	return offsets.instantOf(gregorianDays(year, month, day)*Day + int64(clock))
}

// isSeparated reports whether parseSeparated can read the elements.
func isSeparated(elements []element) bool {
	for _, e := range elements {
		separator := len(e.text) == 1 && e.text[0]-'0' > 9
		if !separator && (e.abuts || !e.isNumber() || strings.IndexByte("yMdHmsS", e.letter) < 0) {
			return false
		}
	}
	return true
}

func isGregorianDay(year int64, month, day int) bool {
	return year > cutoverYear && uint(month-1) < 12 && (uint(day-1) < 28 || day != 0 && day <= MonthLength(year, month))
}
