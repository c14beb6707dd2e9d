package database

import (
	"bytes"
	"encoding/binary"
	"math"
	"time"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// COPY's binary format spares the server a third of its work. It converts nothing, so it serves only where every
// column has the very type of its values.

const binaryHeader, binaryTrailer = "PGCOPY\n\xff\r\n\x00\x00\x00\x00\x00\x00\x00\x00\x00", "\xff\xff"

// binaryEncoder appends a value that is not null.
type binaryEncoder func(to []byte, v *batch.Vector, row int) []byte

var wire = binary.BigEndian

// binaryEncoderFor returns nil if values of a kind have to be converted for the target type.
func binaryEncoderFor(kind lang.Kind, target string, zone *time.Location) binaryEncoder {
	short := kind == lang.KindByte || kind == lang.KindShort
	switch {
	case kind == lang.KindString && (target == "text" || target == "varchar" || target == "bpchar"):
		return func(to []byte, v *batch.Vector, row int) []byte { return lang.AppendText(to, v.Strings[row]) }
	case kind == lang.KindBoolean && target == "bool":
		return func(to []byte, v *batch.Vector, row int) []byte { return append(to, byte(v.Ints[row])) }
	case short && target == "int2":
		return func(to []byte, v *batch.Vector, row int) []byte { return wire.AppendUint16(to, uint16(v.Ints[row])) }
	case (short || kind == lang.KindInt) && target == "int4":
		return func(to []byte, v *batch.Vector, row int) []byte { return wire.AppendUint32(to, uint32(v.Ints[row])) }
	case (short || kind == lang.KindInt || kind == lang.KindLong) && target == "int8":
		return func(to []byte, v *batch.Vector, row int) []byte { return wire.AppendUint64(to, uint64(v.Ints[row])) }
	case kind == lang.KindFloat && target == "float4":
		return func(to []byte, v *batch.Vector, row int) []byte {
			return wire.AppendUint32(to, math.Float32bits(float32(v.Floats[row])))
		}
	case kind == lang.KindDouble && target == "float8":
		return func(to []byte, v *batch.Vector, row int) []byte {
			return wire.AppendUint64(to, math.Float64bits(v.Floats[row]))
		}
	case kind == lang.KindDecimal && target == "numeric":
		return func(to []byte, v *batch.Vector, row int) []byte { return appendNumeric(to, v.Decimals[row]) }
	case kind == lang.KindDate && target == "timestamp":
		return func(to []byte, v *batch.Vector, row int) []byte {
			_, micros := serverClock(v.Dates[row], zone)
			return wire.AppendUint64(to, uint64(micros))
		}
	case kind == lang.KindDate && target == "date":
		return func(to []byte, v *batch.Vector, row int) []byte {
			days, _ := serverClock(v.Dates[row], zone)
			return wire.AppendUint32(to, uint32(days))
		}
	}
	return nil
}

func (p *copyPlan) appendBinaryRow(to []byte, columns []*batch.Vector, row int) []byte {
	to = wire.AppendUint16(to, uint16(len(p.sources)))
	for i, source := range p.sources {
		v, start := columns[source], len(to)
		if to = wire.AppendUint32(to, math.MaxUint32); !v.Null[row] {
			to = p.encoders[i](to, v, row)
			wire.PutUint32(to[start:], uint32(len(to)-start-4))
		}
	}
	return to
}

// appendNumeric writes digits in base 10,000, counted outwards from the point.
func appendNumeric(to []byte, d lang.Decimal) []byte {
	const mostWhole, mostFraction, negative, refused = 131072, 16383, 0x4000, 1
	text, isNegative := bytes.CutPrefix(d.AppendPlain(make([]byte, 0, 48)), []byte{'-'})
	whole, fraction, _ := bytes.Cut(text, []byte{'.'})
	sign := int(batch.Bit(isNegative)) * negative
	if len(whole) > mostWhole || len(fraction) > mostFraction {
		whole, fraction, sign = nil, nil, refused
	}
	before, after := (len(whole)+3)/4, (len(fraction)+3)/4
	for _, field := range [...]int{before + after, before - 1, sign, len(fraction)} {
		to = wire.AppendUint16(to, uint16(field))
	}
	groups := func(digits []byte, from, count int) {
		for ; count > 0; count-- {
			var group uint16
			for end := from + 4; from < end; from++ {
				if group *= 10; from >= 0 && from < len(digits) {
					group += uint16(digits[from] - '0')
				}
			}
			to = wire.AppendUint16(to, group)
		}
	}
	groups(whole, len(whole)-4*before, before)
	groups(fraction, 0, after)
	return to
}

// serverClock counts the days and the microseconds from 2000 to a date on the clock of zone.
func serverClock(d lang.Date, zone *time.Location) (days, micros int64) {
	const year1583, year2000, year10000 = -141349 * dates.Day, 10957 * dates.Day, 2932897 * dates.Day
	wall := d.Millis + dates.Offset(zone, d.Millis)
	if wall < year1583 || wall >= year10000 { // Java's calendar was Julian then, and the server's never is
		spelled, err := time.Parse(time.DateTime, string(secondFormat().Append(nil, d.Millis, zone)))
		if err != nil {
			return math.MaxInt32 - 1, math.MaxInt64 - 1 // which the server refuses as out of range
		}
		_, millis := dates.FloorDiv(wall, dates.Second)
		wall = spelled.UnixMilli() + millis
	}
	if days, _ = dates.FloorDiv(wall-year2000, dates.Day); d.Flavor == lang.SQLDate {
		return days, days * dates.Day * 1000
	}
	return days, (wall-year2000)*1000 + int64(d.Nanos+500)/1000
}
