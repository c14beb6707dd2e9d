package group

import (
	"math"
	"strconv"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

// isNumber is Talend's idea of a number, which leaves out char.
func isNumber(t *lang.Type) bool {
	return t.Kind.IsNumeric() && t.Kind != lang.KindChar || t.Kind == lang.KindDecimal
}

// isFractional reports whether t is Float, Double or BigDecimal.
func isFractional(t *lang.Type) bool { return isNumber(t) && !t.Kind.IsIntegral() }

func sameType(a, b *lang.Type) bool { return a.Unboxed().Same(b.Unboxed()) }

// narrowed is Java's cast of a long.
func narrowed(v int64, to lang.Kind) int64 {
	switch to {
	case lang.KindByte:
		return int64(int8(v))
	case lang.KindShort:
		return int64(int16(v))
	case lang.KindChar:
		return int64(uint16(v))
	case lang.KindInt:
		return int64(int32(v))
	}
	return v
}

// truncated is Java's cast of a double.
func truncated(v float64, to lang.Kind) int64 {
	if to == lang.KindLong {
		return lang.DoubleToLong(v)
	}
	return narrowed(int64(lang.DoubleToInt(v)), to)
}

func wholeAt(v *batch.Vector, row int, to lang.Kind) int64 {
	switch v.Storage {
	case batch.InFloats:
		return truncated(v.Floats[row], to)
	case batch.InDecimals:
		return narrowed(v.Decimals[row].Int64(), to)
	}
	return narrowed(v.Ints[row], to)
}

func doubleAt(v *batch.Vector, row int) float64 {
	switch v.Storage {
	case batch.InInts:
		return float64(v.Ints[row])
	case batch.InDecimals:
		return v.Decimals[row].Float64()
	}
	return v.Floats[row]
}

func floatAt(v *batch.Vector, row int) float64 {
	switch v.Storage {
	case batch.InInts:
		return float64(float32(v.Ints[row]))
	case batch.InDecimals:
		return float64(v.Decimals[row].Float32())
	}
	return float64(float32(v.Floats[row]))
}

func decimalAt(v *batch.Vector, row int, throughText bool) (lang.Decimal, error) {
	switch {
	case v.Storage == batch.InDecimals:
		return v.Decimals[row], nil
	case v.Storage == batch.InInts:
		return decimal.New(v.Ints[row], 0), nil
	case !throughText:
		return decimal.FromFloat(v.Floats[row])
	case v.Type.Kind == lang.KindDouble:
		return decimal.ValueOfFloat(v.Floats[row])
	}
	var scratch [32]byte
	return decimal.Parse(string(lang.AppendFloat(scratch[:0], v.Floats[row], 32)))
}

// javaText is String.valueOf. Unlike most formatters, it takes a null.
func javaText(to []byte, v *batch.Vector, row int) []byte {
	switch kind := v.Type.Kind; {
	case v.Null[row]:
		return append(to, "null"...)
	case kind == lang.KindString:
		return append(to, v.Strings[row]...)
	case kind == lang.KindInt || kind == lang.KindLong:
		return strconv.AppendInt(to, v.Ints[row], 10)
	case kind == lang.KindDouble:
		return lang.AppendFloat(to, v.Floats[row], 64)
	case kind == lang.KindDecimal:
		return v.Decimals[row].Append(to)
	}
	return append(to, lang.ToString(v.Get(row))...)
}

// patternedText is javaText, except that a date with a pattern follows it.
func patternedText(column *batch.Column) text.Formatter {
	if column.Type.Kind != lang.KindDate || column.Pattern == "" {
		return javaText
	}
	return orNull(text.NewFormatter(column, text.Options{}))
}

func orNull(format text.Formatter) text.Formatter {
	return func(to []byte, v *batch.Vector, row int) []byte {
		if v.Null[row] {
			return javaText(to, v, row)
		}
		return format(to, v, row)
	}
}

// conversion turns a column of keys or results into a column of the output.
type conversion struct {
	column *batch.Column
	// parser is set if the value goes through its text. Otherwise a number is cast.
	parser *text.Parser
	// exact makes a BigDecimal of a double's binary value, and not of its text.
	exact bool
}

// apply returns from itself if it will do, or else fills to.
func (c *conversion) apply(from, to *batch.Vector, arena *lang.Arena) *batch.Vector {
	same := sameType(from.Type, to.Type)
	if same && from.Type.IsPrimitive() == to.Type.IsPrimitive() {
		return from
	}
	to.Resize(from.Len())
	for row := range from.Len() {
		switch {
		case same:
			to.Copy(row, from, row)
		case c.parser != nil:
			c.parse(arena.Keep(javaText(arena.Text(), from, row)), from.Null[row], to, row)
		case from.Null[row]:
			to.SetDefault(row)
		default:
			c.cast(from, to, row)
		}
	}
	return to
}

func (c *conversion) parse(value string, null bool, to *batch.Vector, row int) {
	if null && to.Type.Kind == lang.KindDate {
		to.SetDefault(row)
	} else if err := c.parser.Parse(to, row, value); err != nil {
		lang.Throw(lang.NumberFormat, "%s: %q is no %s", c.column.Name, value, to.Type)
	}
}

func (c *conversion) cast(from, to *batch.Vector, row int) {
	switch to.Null[row] = false; to.Type.Kind {
	case lang.KindFloat:
		to.Floats[row] = floatAt(from, row)
	case lang.KindDouble:
		to.Floats[row] = doubleAt(from, row)
	case lang.KindDecimal:
		var err error
		if to.Decimals[row], err = decimalAt(from, row, !c.exact); err != nil && math.IsInf(from.Floats[row], 0) {
			lang.Throw(lang.NumberFormat, "%s is infinite, which is no BigDecimal", c.column.Name)
		}
		to.Null[row] = err != nil
	default:
		to.Ints[row] = wholeAt(from, row, to.Type.Kind)
	}
}

// hashCode is what a key's field adds to its hash code in Talend's code. Unless it is boxed, a number is cast to int.
func hashCode(v *batch.Vector, row int, boxed bool) int32 {
	switch kind := v.Type.Kind; {
	case v.Null[row]:
		return 0
	case kind == lang.KindString:
		return lang.HashString(v.Strings[row])
	case kind.IsNumeric() && (!boxed || kind <= lang.KindInt):
		return int32(wholeAt(v, row, lang.KindInt))
	case kind == lang.KindLong:
		return lang.HashLong(v.Ints[row])
	case kind == lang.KindDate:
		return lang.HashLong(v.Dates[row].Millis)
	case v.Storage == batch.InFields:
		return combinedHash(v.Fields, row, func(int) bool { return true })
	}
	value := v.Get(row)
	content, isBytes := value.([]byte)
	if !isBytes {
		return lang.HashCode(value)
	}
	hash := int32(1)
	for _, b := range content {
		hash = 31*hash + int32(int8(b))
	}
	return hash
}

func combinedHash(columns []*batch.Vector, row int, boxed func(column int) bool) int32 {
	hash := int32(1)
	for i, v := range columns {
		hash = 31*hash + hashCode(v, row, boxed(i))
	}
	return hash
}
