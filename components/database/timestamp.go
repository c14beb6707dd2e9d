package database

import (
	"errors"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

const (
	dayPattern    = "yyyy-MM-dd"
	secondPattern = "yyyy-MM-dd HH:mm:ss"
	// instantPattern marks the fields of a Dynamic column that have an offset.
	instantPattern = "yyyy-MM-dd HH:mm:ssXXX"
)

var (
	dayFormat    = sync.OnceValue(func() *dates.Pattern { return dates.MustCompile(dayPattern) })
	secondFormat = sync.OnceValue(func() *dates.Pattern { return dates.MustCompile(secondPattern) })
)

// appendTimestamp spells a date as SQL does, on the clock of zone.
func appendTimestamp(text []byte, d lang.Date, zone *time.Location, withOffset bool) []byte {
	if d.Flavor == lang.SQLDate {
		return dayFormat().Append(text, d.Millis, zone)
	}
	text = secondFormat().Append(text, d.Millis, zone)
	if _, millis := dates.FloorDiv(d.Millis, dates.Second); millis != 0 || d.Nanos != 0 {
		text = dates.AppendPadded(append(text, '.'), millis*1e6+int64(d.Nanos), 9)
		for text[len(text)-1] == '0' {
			text = text[:len(text)-1]
		}
	}
	if !withOffset {
		return text
	}
	offset, sign := dates.Offset(zone, d.Millis), byte('+')
	if offset < 0 {
		offset, sign = -offset, '-'
	}
	text = dates.AppendPadded(append(text, sign), offset/dates.Hour, 2)
	if offset%dates.Hour != 0 {
		text = dates.AppendPadded(append(text, ':'), offset/dates.Minute%60, 2)
		text = dates.AppendPadded(append(text, ':'), offset/dates.Second%60, 2)
	}
	return text
}

var errNotADate = errors.New("is not a date")

// parseTimestamp reads a date, a time or both, with any fraction and offset, or else a number of milliseconds.
func parseTimestamp(text string, zone *time.Location) (d lang.Date, err error) {
	const day, second = len(dayPattern), len(secondPattern)
	switch {
	case len(text) >= len(time.TimeOnly) && text[2] == ':':
		return parseTimestamp("1970-01-01 "+text, zone)
	case len(text) < day || text[4] != '-':
		d.Millis, err = strconv.ParseInt(text, 10, 64)
	case len(text) == day:
		d.Millis, err = parseClock(dayFormat(), text, zone)
	case len(text) < second:
		return parseTimestamp(text+":00", zone)
	case text[day] == 'T':
		return parseTimestamp(text[:day]+" "+text[day+1:], zone)
	default:
		nanos, rest := cutFraction(text[second:])
		offset, ok := parseOffset(rest)
		if !ok {
			return d, errNotADate
		} else if rest != "" {
			zone = time.UTC
		}
		d.Millis, err = parseClock(secondFormat(), text[:second], zone)
		d.Millis, d.Nanos = d.Millis+nanos/1e6-offset, int32(nanos%1e6)
	}
	if err != nil {
		return d, errNotADate
	}
	return d, nil
}

// parseClock accepts a time that the zone skips, and moves it forward as JDBC does.
func parseClock(format *dates.Pattern, text string, zone *time.Location) (int64, error) {
	millis, err := format.ParseField(text, zone, false)
	if errors.Is(err, dates.ErrImpossible) {
		_, err = format.ParseField(text, time.UTC, false)
	}
	return millis, err
}

func cutFraction(text string) (nanos int64, rest string) {
	if !strings.HasPrefix(text, ".") {
		return 0, text
	}
	i := 1
	for unit := int64(1e8); i < len(text) && text[i]-'0' <= 9; i, unit = i+1, unit/10 {
		nanos += int64(text[i]-'0') * unit
	}
	return nanos, text[i:]
}

// parseOffset reads "", Z, or a sign and hours with any minutes and seconds.
func parseOffset(text string) (millis int64, ok bool) {
	if text == "" || text == "Z" {
		return 0, true
	}
	rest := text[1:]
	for unit := int64(dates.Hour); unit >= dates.Second && len(rest) >= 2 && rest[0]-'0' <= 9 && rest[1]-'0' <= 9; unit /= 60 {
		millis += int64((rest[0]-'0')*10+rest[1]-'0') * unit
		rest = strings.TrimPrefix(rest[2:], ":")
	}
	if text[0] == '-' {
		millis = -millis
	}
	return millis, rest == "" && (text[0] == '+' || text[0] == '-')
}
