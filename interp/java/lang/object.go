package lang

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strconv"
)

// TypeOf returns the run-time type of a value.
func TypeOf(o Object) *Type {
	switch v := o.(type) {
	case nil:
		return NullType
	case Instance:
		return v.JavaClass().Type()
	case *Array:
		return ArrayOf(v.Elem)
	case []byte:
		return BytesType
	case Date:
		return [...]*Class{DateClass, SQLDateClass, SQLTimeClass, TimestampClass, DateClass}[v.Flavor].Type()
	}
	return valueClasses[KindOf(o)].Type()
}

// KindOf returns the representation of a boxed value.
func KindOf(o Object) Kind {
	switch o.(type) {
	case bool:
		return KindBoolean
	case int8:
		return KindByte
	case int16:
		return KindShort
	case Char:
		return KindChar
	case int32:
		return KindInt
	case int64:
		return KindLong
	case float32:
		return KindFloat
	case float64:
		return KindDouble
	case string:
		return KindString
	case Date:
		return KindDate
	case Decimal:
		return KindDecimal
	}
	return KindObject
}

// RuntimeName is what Class.getName returns for t.
func RuntimeName(t *Type) string {
	switch {
	case t.Class != nil:
		return t.Class.Name
	case t.Elem == nil:
		return t.String()
	case t.Elem.IsPrimitive():
		return "[" + string("VZBSCIJFD"[t.Elem.Kind])
	case t.Elem.Elem != nil:
		return "[" + RuntimeName(t.Elem)
	}
	return "[L" + RuntimeName(t.Elem) + ";"
}

// Cast converts a reference to the Go type T, throwing as a Java cast and dereference would.
func Cast[T any](o Object) T {
	v, ok := o.(T)
	if !ok {
		if o == nil {
			ThrowNull()
		}
		var zero T
		target := "the type that this method needs"
		if KindOf(zero) != KindObject {
			target = RuntimeName(TypeOf(zero))
		}
		ThrowClassCast(o, target)
	}
	return v
}

// ThrowClassCast throws the exception of a failed cast to the class of that name.
func ThrowClassCast(o Object, target string) {
	Throw(ClassCast, "class %s cannot be cast to class %s", RuntimeName(TypeOf(o)), target)
}

// ToString is String.valueOf.
func ToString(o Object) string {
	switch v := o.(type) {
	case nil:
		return "null"
	case string:
		return v
	case bool:
		return strconv.FormatBool(v)
	case int8, int16, int32, int64:
		return strconv.FormatInt(reflect.ValueOf(v).Int(), 10)
	case Char:
		return string(AppendChar(nil, v))
	case float32:
		return string(AppendFloat(nil, float64(v), 32))
	case float64:
		return string(AppendFloat(nil, v, 64))
	case fmt.Stringer:
		return v.String()
	}
	return RuntimeName(TypeOf(o)) + "@" + strconv.FormatUint(uint64(uint32(HashCode(o))), 16)
}

// Identical is Java's == on references, except that strings and boxed numbers compare by value.
func Identical(a, b Object) bool {
	if KindOf(a) != KindObject {
		return Equals(a, b)
	}
	if x, ok := a.([]byte); ok {
		y, ok := b.([]byte)
		return ok && len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0])
	}
	return a == b
}

// Equals is Objects.equals.
func Equals(a, b Object) bool {
	switch x := a.(type) {
	case float32, float64:
		return KindOf(a) == KindOf(b) && Compare(a, b) == 0
	case Date:
		y, ok := b.(Date)
		return ok && x.Millis == y.Millis
	case Decimal:
		y, ok := b.(Decimal)
		return ok && x.Scale() == y.Scale() && x.Cmp(y) == 0
	case Equaler:
		return x.Equals(b)
	case []byte:
		return Identical(a, b)
	}
	return a == b
}

// HashCode is Objects.hashCode.
func HashCode(o Object) int32 {
	switch v := o.(type) {
	case nil:
		return 0
	case string:
		return HashString(v)
	case bool:
		if v {
			return 1231
		}
		return 1237
	case int8, int16, int32:
		return int32(reflect.ValueOf(v).Int())
	case Char:
		return int32(v)
	case int64:
		return HashLong(v)
	case float32:
		if math.IsNaN(float64(v)) {
			return 0x7fc00000
		}
		return int32(math.Float32bits(v))
	case float64:
		return HashLong(DoubleBits(v))
	case Date:
		return HashLong(v.Millis)
	case interface{ HashCode() int32 }:
		return v.HashCode()
	}
	if v := reflect.ValueOf(o); v.Kind() == reflect.Pointer || v.Kind() == reflect.Slice {
		return int32(v.Pointer()>>3) & math.MaxInt32
	}
	return HashString(fmt.Sprint(o))
}

// HashLong is Long.hashCode.
func HashLong(v int64) int32 { return int32(v ^ int64(uint64(v)>>32)) }

// DoubleBits is Double.doubleToLongBits.
func DoubleBits(v float64) int64 {
	if math.IsNaN(v) {
		return 0x7ff8000000000000
	}
	return int64(math.Float64bits(v))
}

// CompareDoubles is Double.compare: -0.0 is below 0.0 and NaN above everything.
func CompareDoubles(a, b float64) int32 {
	switch {
	case a < b:
		return -1
	case a > b:
		return 1
	}
	return int32(cmp.Compare(DoubleBits(a), DoubleBits(b)))
}

// Compare is a.compareTo(b).
func Compare(a, b Object) int32 {
	switch x := a.(type) {
	case string:
		return CompareStrings(x, Cast[string](b))
	case bool:
		return int32(cmp.Compare(HashCode(Cast[bool](b)), HashCode(x)))
	case int8:
		return int32(x) - int32(Cast[int8](b))
	case int16:
		return int32(x) - int32(Cast[int16](b))
	case Char:
		return int32(x) - int32(Cast[Char](b))
	case int32:
		return int32(cmp.Compare(x, Cast[int32](b)))
	case int64:
		return int32(cmp.Compare(x, Cast[int64](b)))
	case float32:
		return CompareDoubles(float64(x), float64(Cast[float32](b)))
	case float64:
		return CompareDoubles(x, Cast[float64](b))
	case Date:
		return int32(cmp.Compare(x.Millis, Cast[Date](b).Millis))
	case Decimal:
		return int32(x.Cmp(Cast[Decimal](b)))
	case nil:
		ThrowNull()
	case Comparer:
		return x.CompareTo(b)
	}
	ThrowClassCast(a, ComparableClass.Name)
	return 0
}

// DoubleToLong is Java's (long) cast, which saturates where Go's is undefined.
func DoubleToLong(v float64) int64 {
	switch {
	case math.IsNaN(v):
		return 0
	case v >= math.MaxInt64:
		return math.MaxInt64
	case v <= math.MinInt64:
		return math.MinInt64
	}
	return int64(v)
}

// DoubleToInt is Java's (int) cast.
func DoubleToInt(v float64) int32 {
	return int32(min(max(DoubleToLong(v), math.MinInt32), math.MaxInt32))
}
