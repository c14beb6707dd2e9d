package text

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Formatter appends the text of a row's value, which must not be null. It is safe from several threads.
type Formatter func(dst []byte, v *batch.Vector, row int) []byte

// NewFormatter returns how Talend writes a column to a file.
func NewFormatter(column *batch.Column, options Options) Formatter {
	kind := column.Type.Kind
	if options.Thousands+options.Decimal != "" && (kind.IsNumeric() && kind != lang.KindChar || kind == lang.KindDecimal) {
		plain := NewFormatter(column, Options{NoExponent: true})
		return func(dst []byte, v *batch.Vector, row int) []byte {
			return AppendGrouped(dst, plain(make([]byte, 0, 32), v, row), options)
		}
	}
	switch kind {
	case lang.KindString:
		return func(dst []byte, v *batch.Vector, row int) []byte { return lang.AppendText(dst, v.Strings[row]) }
	case lang.KindBoolean:
		return func(dst []byte, v *batch.Vector, row int) []byte { return strconv.AppendBool(dst, v.Ints[row] != 0) }
	case lang.KindChar:
		return func(dst []byte, v *batch.Vector, row int) []byte { return lang.AppendChar(dst, lang.Char(v.Ints[row])) }
	case lang.KindByte, lang.KindShort, lang.KindInt, lang.KindLong:
		return func(dst []byte, v *batch.Vector, row int) []byte { return lang.AppendInteger(dst, v.Ints[row]) }
	case lang.KindFloat:
		return floatFormatter(32, options.NoExponent)
	case lang.KindDouble:
		return floatFormatter(64, options.NoExponent)
	case lang.KindDecimal:
		return decimalFormatter(column.Precision)
	case lang.KindDate:
		if column.Pattern != "" {
			return dateFormatter(column.Pattern)
		}
	}
	return func(dst []byte, v *batch.Vector, row int) []byte {
		value := v.Get(row)
		raw, isBytes := value.([]byte)
		switch {
		case !isBytes || column.Type.Elem == nil:
			return append(dst, lang.ToString(value)...)
		case options.Charset == nil:
			return append(dst, bytes.ToValidUTF8(raw, []byte("\uFFFD"))...)
		}
		dst, _ = options.Charset.Decode(dst, raw)
		return dst
	}
}

// Formatters is NewFormatter for each column.
func Formatters(schema batch.Schema, options Options) []Formatter {
	formatters := make([]Formatter, len(schema))
	for i := range schema {
		formatters[i] = NewFormatter(&schema[i], options)
	}
	return formatters
}

func floatFormatter(bits int, noExponent bool) Formatter {
	return func(dst []byte, v *batch.Vector, row int) []byte {
		start, value := len(dst), v.Floats[row]
		dst = lang.AppendFloat(dst, value, bits)
		if size := math.Abs(value); noExponent && (size >= 1e7 || size < 1e-3) {
			if exact, err := decimal.Parse(string(dst[start:])); err == nil && bytes.IndexByte(dst[start:], 'E') > 0 {
				return exact.AppendPlain(dst[:start])
			}
		}
		return dst
	}
}

func decimalFormatter(precision int) Formatter {
	return func(dst []byte, v *batch.Vector, row int) []byte {
		value := v.Decimals[row]
		if precision >= 0 && int(value.Scale()) != precision {
			var err error
			if value, err = value.SetScale(int32(precision), decimal.HalfUp); err != nil {
				lang.Throw(lang.Arithmetic, "%v", err)
			}
		}
		if unscaled, small := value.Small(); small && unscaled >= 0 && value.Scale() == 2 { // money
			return append(lang.AppendInteger(dst, unscaled/100), '.', byte('0'+unscaled/10%10), byte('0'+unscaled%10))
		}
		return value.AppendPlain(dst)
	}
}

func dateFormatter(pattern string) Formatter {
	format, err := dates.Compile(pattern)
	return func(dst []byte, v *batch.Vector, row int) []byte {
		if err != nil {
			lang.Throw(lang.IllegalArgument, "%v", err)
		}
		return format.Append(dst, v.Dates[row].Millis, time.Local)
	}
}

// AppendGrouped appends a plain number with the advanced separators.
func AppendGrouped(dst, number []byte, options Options) []byte {
	whole, fraction, hasPoint := bytes.Cut(number, []byte{'.'})
	for i, digit := range whole {
		if i > 0 && (len(whole)-i)%3 == 0 && whole[i-1]-'0' <= 9 {
			dst = append(dst, options.Thousands...)
		}
		dst = append(dst, digit)
	}
	if hasPoint {
		dst = append(append(dst, options.Decimal...), fraction...)
	}
	return dst
}
