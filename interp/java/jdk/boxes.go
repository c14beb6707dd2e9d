package jdk

import (
	"cmp"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
)

type integer interface{ int8 | int16 | int32 | int64 }

type floating interface{ float32 | float64 }

func appendInteger[T integer](text []byte, v T) []byte { return strconv.AppendInt(text, int64(v), 10) }
func appendFloat32(text []byte, v float32) []byte      { return lang.AppendFloat(text, float64(v), 32) }
func appendFloat64(text []byte, v float64) []byte      { return lang.AppendFloat(text, v, 64) }

// numeric is a Number of this library that is not a box.
type numeric interface{ number() lang.Object }

// LongValue is Number.longValue.
func LongValue(number lang.Object) int64 {
	switch v := number.(type) {
	case int8:
		return int64(v)
	case int16:
		return int64(v)
	case int32:
		return int64(v)
	case float32, float64:
		return lang.DoubleToLong(DoubleValue(v))
	case lang.Decimal:
		return v.Int64()
	case numeric:
		return LongValue(v.number())
	}
	return lang.Cast[int64](number)
}

// DoubleValue is Number.doubleValue.
func DoubleValue(number lang.Object) float64 {
	switch v := number.(type) {
	case float32:
		return float64(v)
	case float64:
		return v
	case lang.Decimal:
		return v.Float64()
	case numeric:
		return DoubleValue(v.number())
	}
	return float64(LongValue(number))
}

func intValue(number lang.Object) int32 {
	if kind := lang.KindOf(number); kind == lang.KindFloat || kind == lang.KindDouble {
		return lang.DoubleToInt(DoubleValue(number))
	}
	return int32(LongValue(number))
}

func floatValue(number lang.Object) float32 {
	switch v := number.(type) {
	case int64:
		return float32(v)
	case lang.Decimal:
		return v.Float32()
	case numeric:
		return floatValue(v.number())
	}
	return float32(DoubleValue(number))
}

func init() {
	lang.NumberClass.Define(func(m *lang.Members) { defineConversions(m, intValue, LongValue, floatValue, DoubleValue) })
	lang.ByteClass.Define(func(m *lang.Members) {
		defineIntegerBox[int8](m, lang.ByteType, "parseByte", 8)
		m.Static("int toUnsignedInt(byte value)", lang.Fn1(func(v int8) int32 { return int32(uint8(v)) }))
	})
	lang.ShortClass.Define(func(m *lang.Members) { defineIntegerBox[int16](m, lang.ShortType, "parseShort", 16) })
	lang.IntegerClass.Define(func(m *lang.Members) {
		defineIntegerBox[int32](m, lang.IntType, "parseInt", 32)
		defineBitMethods[int32](m, "int", 32)
		m.Static("long toUnsignedLong(int value)", lang.Fn1(func(v int32) int64 { return int64(uint32(v)) }))
	})
	lang.LongClass.Define(func(m *lang.Members) {
		defineIntegerBox[int64](m, lang.LongType, "parseLong", 64)
		defineBitMethods[int64](m, "long", 64)
	})
	lang.FloatClass.Define(defineFloat)
	lang.DoubleClass.Define(defineDouble)
	lang.BooleanClass.Define(defineBoolean)
}

func defineConversions[T any](m *lang.Members, toInt func(T) int32, toLong func(T) int64, toFloat func(T) float32, toDouble func(T) float64) {
	m.Method("byte byteValue()", lang.Fn1(func(v T) int8 { return int8(toInt(v)) }))
	m.Method("short shortValue()", lang.Fn1(func(v T) int16 { return int16(toInt(v)) }))
	m.Method("int intValue()", lang.Fn1(toInt)).Describe("The number as an int, without its fraction.")
	m.Method("long longValue()", lang.Fn1(toLong)).Describe("The number as a long, without its fraction.")
	m.Method("float floatValue()", lang.Fn1(toFloat))
	m.Method("double doubleValue()", lang.Fn1(toDouble)).Describe("The nearest double.")
}

// defineBox adds what the boxes of all primitives share.
func defineBox[T any](m *lang.Members, t *lang.Type, appendText func([]byte, T) []byte, compare func(a, b T) int32) {
	name, box := t.String(), t.Boxed().String()
	m.New("("+name+" value)", lang.Fn1(itself[T]))
	m.Static(box+" valueOf("+name+" value)", lang.Fn1(itself[T]))
	m.Static("String toString("+name+" value)", textOf(appendText)).Describe("The value as text.")
	m.Method("String toString()", textOf(appendText)).Describe("The value as text.")
	m.Static("int hashCode("+name+" value)", lang.Fn1(func(v T) int32 { return lang.HashCode(v) }))
	m.Static("int compare("+name+" a, "+name+" b)", lang.Fn2(compare)).Describe("Negative, 0 or positive as a is below, equal to or above b.")
	m.Method("int compareTo("+box+" other)", lang.Fn2(compare))
	m.Method("boolean equals("+box+" other)", lang.Fn2(func(v T, other lang.Opt[T]) bool { return other.Valid && compare(v, other.V) == 0 }))
}

func defineParsing[T any](m *lang.Members, t *lang.Type, parseName string, parse func(lang.Opt[string]) T) {
	m.New("(String text)", lang.Fn1(parse))
	m.Static(t.Boxed().String()+" valueOf(String text)", lang.Fn1(parse)).Describe("The value that the text spells.")
	m.Static(t.String()+" "+parseName+"(String text)", lang.Fn1(parse)).Describe("The value that the text spells.")
}

func checkRadix(radix int32) {
	if radix < 2 {
		lang.Throw(lang.NumberFormat, "radix %d less than Character.MIN_RADIX", radix)
	}
	if radix > 36 {
		lang.Throw(lang.NumberFormat, "radix %d greater than Character.MAX_RADIX", radix)
	}
}

// printingRadix is 10 in place of a radix that is out of range.
func printingRadix(radix int32) int {
	if radix < 2 || radix > 36 {
		return 10
	}
	return int(radix)
}

func defineIntegerBox[T integer](m *lang.Members, t *lang.Type, parseName string, size int) {
	name, box := t.String(), t.Boxed().String()
	parse := func(text lang.Opt[string], radix int32) T {
		if !text.Valid {
			lang.Throw(lang.NumberFormat, "Cannot parse null string")
		}
		checkRadix(radix)
		return T(orThrow(lang.ParseInteger(text.V, int(radix), size)))
	}
	defineBox(m, t, appendInteger[T], func(a, b T) int32 {
		if size < 32 {
			return int32(a) - int32(b)
		}
		return int32(cmp.Compare(a, b))
	})
	defineParsing(m, t, parseName, func(text lang.Opt[string]) T { return parse(text, 10) })
	defineConversions(m, func(v T) int32 { return int32(v) }, func(v T) int64 { return int64(v) },
		func(v T) float32 { return float32(v) }, func(v T) float64 { return float64(v) })
	m.Static(name+" "+parseName+"(String text, int radix)", lang.Fn2(parse))
	m.Static(box+" valueOf(String text, int radix)", lang.Fn2(parse))
	m.Static(box+" decode(String text)", lang.Fn1(func(text string) T { return T(orThrow(lang.DecodeInteger(text, size))) }))
	m.Constant(name+" MIN_VALUE", T(1)<<(size-1))
	m.Constant(name+" MAX_VALUE", ^(T(1) << (size - 1)))
	m.Constant("int SIZE", int32(size))
	m.Constant("int BYTES", int32(size/8))
}

func defineBitMethods[T int32 | int64](m *lang.Members, name string, size int) {
	unsigned := func(v T) uint64 { return uint64(v) << (64 - size) >> (64 - size) }
	for method, radix := range map[string]int{"toBinaryString": 2, "toOctalString": 8, "toUnsignedString": 10, "toHexString": 16} {
		m.Static("String "+method+"("+name+" value)", lang.Fn1(func(v T) string { return strconv.FormatUint(unsigned(v), radix) }))
	}
	m.Static("String toString("+name+" value, int radix)", lang.Fn2(func(v T, radix int32) string {
		return strconv.FormatInt(int64(v), printingRadix(radix))
	}))
	for method, count := range map[string]func(T) int{
		"signum":                func(v T) int { return cmp.Compare(v, 0) },
		"bitCount":              func(v T) int { return bits.OnesCount64(unsigned(v)) },
		"numberOfLeadingZeros":  func(v T) int { return size - bits.Len64(unsigned(v)) },
		"numberOfTrailingZeros": func(v T) int { return min(bits.TrailingZeros64(unsigned(v)), size) },
	} {
		m.Static("int "+method+"("+name+" value)", lang.Fn1(func(v T) int32 { return int32(count(v)) }))
	}
	m.Static(name+" highestOneBit("+name+" value)", lang.Fn1(func(v T) T { return v & (1 << max(bits.Len64(unsigned(v))-1, 0)) }))
	m.Static(name+" lowestOneBit("+name+" value)", lang.Fn1(func(v T) T { return v & -v }))
	m.Static(name+" reverse("+name+" value)", lang.Fn1(func(v T) T { return T(bits.Reverse64(unsigned(v)) >> (64 - size)) }))
	m.Static(name+" rotateLeft("+name+" value, int distance)", lang.Fn2(func(v T, distance int32) T {
		n := int(distance) & (size - 1)
		return v<<n | T(unsigned(v)>>(size-n))
	}))
	defineSum[T](m, name)
}

func defineSum[T int32 | int64 | floating](m *lang.Members, name string) {
	defineMinMax[T](m, name)
	m.Static(name+" sum("+name+" a, "+name+" b)", lang.Fn2(func(a, b T) T { return a + b }))
}

func defineMinMax[T int32 | int64 | floating](m *lang.Members, name string) {
	m.Static(name+" min("+name+" a, "+name+" b)", lang.Fn2(func(a, b T) T { return min(a, b) })).Describe("The smaller of a and b.")
	m.Static(name+" max("+name+" a, "+name+" b)", lang.Fn2(func(a, b T) T { return max(a, b) })).Describe("The larger of a and b.")
}

func defineFloatingBox[T floating](m *lang.Members, t *lang.Type, size int, appendText func([]byte, T) []byte) {
	name := t.String()
	defineBox(m, t, appendText, func(a, b T) int32 { return lang.CompareDoubles(float64(a), float64(b)) })
	defineParsing(m, t, "parse"+t.Boxed().String(), func(text lang.Opt[string]) T { return T(orThrow(lang.ParseFloat(text.Get(), size))) })
	defineConversions(m, func(v T) int32 { return lang.DoubleToInt(float64(v)) }, func(v T) int64 { return lang.DoubleToLong(float64(v)) },
		func(v T) float32 { return float32(v) }, func(v T) float64 { return float64(v) })
	defineSum[T](m, name)
	isNaN := lang.Fn1(func(v T) bool { return math.IsNaN(float64(v)) })
	isInfinite := lang.Fn1(func(v T) bool { return math.IsInf(float64(v), 0) })
	m.Static("boolean isNaN("+name+" value)", isNaN)
	m.Method("boolean isNaN()", isNaN)
	m.Static("boolean isInfinite("+name+" value)", isInfinite)
	m.Method("boolean isInfinite()", isInfinite)
	m.Static("boolean isFinite("+name+" value)", lang.Fn1(func(v T) bool { return isFinite(float64(v)) }))
	m.Constant(name+" NaN", T(math.NaN()))
	m.Constant(name+" POSITIVE_INFINITY", T(math.Inf(1)))
	m.Constant(name+" NEGATIVE_INFINITY", T(math.Inf(-1)))
	m.Constant("int SIZE", int32(size))
	m.Constant("int BYTES", int32(size/8))
}

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func defineFloat(m *lang.Members) {
	defineFloatingBox(m, lang.FloatType, 32, appendFloat32)
	m.New("(double value)", lang.Fn1(func(v float64) float32 { return float32(v) }))
	m.Constant("float MAX_VALUE", float32(math.MaxFloat32))
	m.Constant("float MIN_VALUE", float32(math.SmallestNonzeroFloat32))
	m.Static("int floatToIntBits(float value)", lang.Fn1(func(v float32) int32 { return lang.HashCode(v) }))
	m.Static("float intBitsToFloat(int bits)", lang.Fn1(func(v int32) float32 { return math.Float32frombits(uint32(v)) }))
}

func defineDouble(m *lang.Members) {
	defineFloatingBox(m, lang.DoubleType, 64, appendFloat64)
	m.Constant("double MAX_VALUE", math.MaxFloat64)
	m.Constant("double MIN_VALUE", math.SmallestNonzeroFloat64)
	m.Static("long doubleToLongBits(double value)", lang.Fn1(lang.DoubleBits))
	m.Static("double longBitsToDouble(long bits)", lang.Fn1(func(v int64) float64 { return math.Float64frombits(uint64(v)) }))
}

func defineBoolean(m *lang.Members) {
	defineBox(m, lang.BooleanType, strconv.AppendBool, func(a, b bool) int32 { return lang.Compare(a, b) })
	defineParsing(m, lang.BooleanType, "parseBoolean", func(text lang.Opt[string]) bool { return text.Valid && strings.EqualFold(text.V, "true") })
	m.Method("boolean booleanValue()", lang.Fn1(itself[bool]))
	m.Static("boolean logicalAnd(boolean a, boolean b)", lang.Fn2(func(a, b bool) bool { return a && b }))
	m.Static("boolean logicalOr(boolean a, boolean b)", lang.Fn2(func(a, b bool) bool { return a || b }))
	m.Static("boolean logicalXor(boolean a, boolean b)", lang.Fn2(func(a, b bool) bool { return a != b }))
	m.Constant("Boolean TRUE", true)
	m.Constant("Boolean FALSE", false)
}
