package group

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// The functions of this file write values as bytes that compare as the values do. None is the start of another, so
// they can be joined, and inverted for a descending order.

// sortsFirst is a null.
const sortsFirst = 0

func appendSortable(key []byte, v *batch.Vector, row int) []byte {
	switch {
	case v.Null[row]:
		return append(key, sortsFirst)
	case v.Storage == batch.InStrings:
		return appendSortableText(key, v.Strings[row])
	case v.Storage == batch.InInts:
		return appendSortableInt(key, v.Ints[row])
	case v.Storage == batch.InDates:
		return appendSortableInt(key, v.Dates[row].Millis)
	case v.Storage == batch.InDecimals:
		return appendSortableDecimal(key, v.Decimals[row])
	}
	value := v.Floats[row]
	if value == 0 && v.Type.IsPrimitive() { // only Double.compareTo tells -0.0 from 0.0
		value = 0
	}
	// The lowest numbers start with a zero byte, like a null, so they are escaped.
	raw := lang.DoubleBits(value)
	ordered := uint64(raw) ^ (uint64(raw>>63) | 1<<63)
	if ordered>>56 <= 1 {
		return binary.BigEndian.AppendUint64(append(key, 1), ordered)
	}
	return binary.BigEndian.AppendUint64(key, ordered)
}

// appendSortableInt writes the sign and the length in one byte, and then the bytes that matter.
func appendSortableInt(key []byte, v int64) []byte {
	size := (bits.Len64(uint64(v^v>>63)) + 7) / 8
	key = append(key, byte(0x80+int64(size)^v>>63))
	return binary.BigEndian.AppendUint64(key, uint64(v)<<(64-8*size))[:len(key)+size]
}

// appendSortableText writes UTF-16 order: a character beyond the basic plane becomes its two surrogates.
func appendSortableText(key []byte, text string) []byte {
	const end, escape = 1, 2
	plain := 0
	for plain < len(text) && text[plain]-(escape+1) < 0xF0-(escape+1) {
		plain++
	}
	key = append(key, text[:plain]...)
	for i := plain; i < len(text); i++ {
		if text[i] <= escape {
			key = append(key, escape, text[i])
		} else if r, size := utf8.DecodeRuneInString(text[i:]); size == utf8.UTFMax {
			high, low := utf16.EncodeRune(r)
			key = lang.AppendChar(key, lang.Char(high))
			key = append(key, lang.AppendChar(make([]byte, 0, 3), lang.Char(low))...)
			i += size - 1
		} else {
			key = append(key, text[i])
		}
	}
	return append(key, end)
}

// appendSortableDecimal writes the sign, the exponent, the first eighteen digits as a number, and any others as text.
func appendSortableDecimal(key []byte, d lang.Decimal) []byte {
	const leading = 18
	if key = append(key, byte(2+d.Sign())); d.Sign() == 0 {
		return key
	}
	from, digits := len(key), int(d.Precision())
	key = appendSortableInt(key, int64(digits)-int64(d.Scale()))
	head, _ := d.Abs().Small()
	var rest []byte
	if digits > leading {
		text := d.Abs().Unscaled().String()
		head, _ = lang.ParseInteger(text[:leading], 10, 64)
		rest = []byte(strings.TrimRight(text[leading:], "0"))
	} else {
		head *= int64(math.Pow10(leading - digits))
	}
	key = append(append(binary.BigEndian.AppendUint64(key, uint64(head)), rest...), 0)
	if d.Sign() < 0 {
		invert(key[from:])
	}
	return key
}

func invert(key []byte) {
	for ; len(key) >= 8; key = key[8:] {
		binary.LittleEndian.PutUint64(key, ^binary.LittleEndian.Uint64(key))
	}
	for i := range key {
		key[i] = ^key[i]
	}
}
