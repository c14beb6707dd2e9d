// Package rows encodes rows and keys as bytes, for whatever has to hold many: the bytes own their strings, take little
// room, cost the garbage collector nothing, and can be written to disk.
package rows

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"sync"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// AppendKey appends bytes that are equal exactly when Java's equals holds, with null equal to null and byte[] compared
// by content. Keys of several columns can be put end to end. ignoreScale makes 1.0 and 1.00 equal.
func AppendKey(dst []byte, v *batch.Vector, row int, ignoreScale bool) []byte {
	if v.Null[row] {
		return append(dst, 0)
	}
	switch v.Storage {
	case batch.InFloats:
		return binary.LittleEndian.AppendUint64(append(dst, 1), uint64(lang.DoubleBits(v.Floats[row])))
	case batch.InDates:
		return appendInteger(dst, v.Dates[row].Millis)
	case batch.InDecimals:
		if ignoreScale {
			return appendDecimal(dst, v.Decimals[row].StripTrailingZeros())
		}
	case batch.InObjects:
		if raw, ok := v.Objects[row].([]byte); ok {
			return appendString(dst, lang.View(raw))
		}
		return appendString(dst, lang.RuntimeName(lang.TypeOf(v.Objects[row]))+" "+lang.ToString(v.Objects[row]))
	case batch.InFields:
		dst = append(dst, 1)
		for _, field := range v.Fields {
			dst = AppendKey(dst, field, row, ignoreScale)
		}
		return dst
	}
	return (*Codec)(nil).AppendValue(dst, v, row)
}

// Each value starts with a byte that is 0 for null.
const longString = 255

func appendString(dst []byte, s string) []byte {
	if len(s) < longString-1 {
		return lang.AppendText(append(dst, byte(len(s)+1)), s)
	}
	return append(binary.LittleEndian.AppendUint32(append(dst, longString), uint32(len(s))), s...)
}

func readString(src []byte) (s string, rest []byte) {
	size, start := int(src[0])-1, 1
	if src[0] == longString {
		size, start = int(binary.LittleEndian.Uint32(src[1:])), 5
	}
	return lang.View(src[start : start+size]), src[start+size:]
}

// appendInteger writes how many bytes the number needs, with its sign, and then those.
func appendInteger(dst []byte, n int64) []byte {
	size, at := bits.Len64(uint64(n^n>>63))/8+1, len(dst)
	return binary.LittleEndian.AppendUint64(append(dst, byte(size)), uint64(n))[:at+1+size]
}

func readInteger(src []byte) (n int64, rest []byte) {
	word, spare := src[1:cap(src)], 64-8*src[0]
	if len(word) < 8 {
		word = append(make([]byte, 0, 8), word...)[:8]
	}
	return int64(binary.LittleEndian.Uint64(word)) << (spare & 63) >> (spare & 63), src[1+src[0]:]
}

func appendDecimal(dst []byte, d decimal.Decimal) []byte {
	dst = appendInteger(dst, int64(d.Scale()))
	if small, ok := d.Small(); ok {
		return appendInteger(dst, small)
	}
	return appendString(append(dst, 0), d.Unscaled().Text(big.MaxBase))
}

func readDecimal(src []byte) (decimal.Decimal, []byte) {
	scale, src := readInteger(src)
	if src[0] != 0 {
		small, rest := readInteger(src)
		return decimal.New(small, int32(scale)), rest
	}
	digits, rest := readString(src[1:])
	unscaled, _ := new(big.Int).SetString(digits, big.MaxBase)
	return decimal.FromBig(unscaled, int32(scale)), rest
}

// Codec encodes whole values. Java objects and the layouts of Dynamic columns stay in memory, in the Codec, and are
// encoded as indexes. It is safe from several threads, and its zero value is ready.
type Codec struct {
	mu      sync.RWMutex
	objects []lang.Object
	layouts []batch.Schema
}

// AppendRow appends a row of some columns.
func (c *Codec) AppendRow(dst []byte, cols []*batch.Vector, row int) []byte {
	for _, v := range cols {
		switch {
		case v.Null[row]:
			dst = append(dst, 0)
		case v.Storage == batch.InInts:
			dst = appendInteger(dst, v.Ints[row])
		case v.Storage == batch.InStrings && len(v.Strings[row]) < longString-1:
			dst = lang.AppendText(append(dst, byte(len(v.Strings[row])+1)), v.Strings[row])
		default:
			dst = c.AppendValue(dst, v, row)
		}
	}
	return dst
}

// AppendValue appends one value.
func (c *Codec) AppendValue(dst []byte, v *batch.Vector, row int) []byte {
	if v.Null[row] {
		return append(dst, 0)
	}
	switch v.Storage {
	case batch.InInts:
		return appendInteger(dst, v.Ints[row])
	case batch.InStrings:
		return appendString(dst, v.Strings[row])
	case batch.InFloats:
		return binary.LittleEndian.AppendUint64(append(dst, 8), math.Float64bits(v.Floats[row]))
	case batch.InDates:
		d := v.Dates[row]
		if dst = append(appendInteger(dst, d.Millis), byte(d.Flavor)); d.Flavor == lang.ZonedDate {
			dst = binary.LittleEndian.AppendUint16(dst, uint16(d.Offset))
		} else if d.Flavor == lang.Timestamp {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(d.Nanos))
		}
		return dst
	case batch.InDecimals:
		return appendDecimal(dst, v.Decimals[row])
	case batch.InFields:
		return c.AppendRow(appendInteger(dst, c.layoutIndex(v.Layout)), v.Fields, row)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.objects = append(c.objects, lang.Detach(v.Objects[row]))
	return appendInteger(dst, int64(len(c.objects)-1))
}

func (c *Codec) layoutIndex(layout batch.Schema) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.layouts) - 1; last < 0 || !c.layouts[last].Matches(layout) {
		c.layouts = append(c.layouts, layout)
	}
	return int64(len(c.layouts) - 1)
}

// ReadRow decodes into a row of vectors that are already long enough, and returns the rest of src.
// Strings are views into src.
func (c *Codec) ReadRow(src []byte, cols []*batch.Vector, row int) []byte {
	for _, v := range cols {
		if v.Storage == batch.InStrings && src[0]-1 < longString-1 {
			size := int(src[0])
			v.Null[row], v.Strings[row], src = false, lang.View(src[1:size]), src[size:]
		} else if v.Storage == batch.InInts && src[0] != 0 {
			v.Null[row] = false
			v.Ints[row], src = readInteger(src)
		} else {
			src = c.ReadValue(src, v, row)
		}
	}
	return src
}

// ReadValue decodes one value.
func (c *Codec) ReadValue(src []byte, v *batch.Vector, row int) []byte {
	if src[0] == 0 {
		v.SetDefault(row)
		return src[1:]
	}
	v.Null[row] = false
	switch v.Storage {
	case batch.InStrings:
		v.Strings[row], src = readString(src)
		return src
	case batch.InDecimals:
		v.Decimals[row], src = readDecimal(src)
		return src
	}
	n, src := readInteger(src)
	switch v.Storage {
	case batch.InInts:
		v.Ints[row] = n
	case batch.InFloats:
		v.Floats[row] = math.Float64frombits(uint64(n))
	case batch.InDates:
		v.Dates[row] = lang.Date{Millis: n, Flavor: lang.DateFlavor(src[0])}
		switch d := &v.Dates[row]; d.Flavor {
		case lang.ZonedDate:
			d.Offset, src = int16(binary.LittleEndian.Uint16(src[1:])), src[2:]
		case lang.Timestamp:
			d.Nanos, src = int32(binary.LittleEndian.Uint32(src[1:])), src[4:]
		}
		return src[1:]
	case batch.InFields:
		c.mu.RLock()
		v.SetLayout(c.layouts[n])
		c.mu.RUnlock()
		return c.ReadRow(src, v.Fields, row)
	default:
		c.mu.RLock()
		v.Objects[row] = c.objects[n]
		c.mu.RUnlock()
	}
	return src
}
