package typed

import (
	"math"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// This file is the operators' part of the function table.

type (
	integer interface{ int32 | int64 }
	float   interface{ float32 | float64 }
	numeric interface{ integer | float }
)

func operator(name string, result *lang.Type, impl lang.Impl) *lang.Func {
	return &lang.Func{Name: name, Static: true, Result: result, Impl: impl}
}

// numericOperator returns a binary operator on two operands of one promoted kind; nil Bind if there is none.
func numericOperator(op string, kind lang.Kind) lang.Impl {
	switch kind {
	case lang.KindInt:
		return integerOperator[int32](op, 31)
	case lang.KindLong:
		return integerOperator[int64](op, 63)
	case lang.KindFloat:
		return floatOperator[float32](op)
	}
	return floatOperator[float64](op)
}

func commonOperator[T numeric](op string) lang.Impl {
	switch op {
	case "+":
		return lang.Fn2(func(a, b T) T { return a + b })
	case "-":
		return lang.Fn2(func(a, b T) T { return a - b })
	case "*":
		return lang.Fn2(func(a, b T) T { return a * b })
	case "<":
		return lang.Fn2(func(a, b T) bool { return a < b })
	case "<=":
		return lang.Fn2(func(a, b T) bool { return a <= b })
	case ">":
		return lang.Fn2(func(a, b T) bool { return a > b })
	case ">=":
		return lang.Fn2(func(a, b T) bool { return a >= b })
	case "==":
		return lang.Fn2(func(a, b T) bool { return a == b })
	case "negate":
		return lang.Fn1(func(a T) T { return -a })
	}
	return lang.Impl{}
}

func integerOperator[T integer](op string, shiftMask T) lang.Impl {
	switch op {
	case "/":
		return lang.Fn2(func(a, b T) T { return a / divisor(b) })
	case "%":
		return lang.Fn2(func(a, b T) T { return a % divisor(b) })
	case "&":
		return lang.Fn2(func(a, b T) T { return a & b })
	case "|":
		return lang.Fn2(func(a, b T) T { return a | b })
	case "^":
		return lang.Fn2(func(a, b T) T { return a ^ b })
	case "~":
		return lang.Fn1(func(a T) T { return ^a })
	case "<<":
		return lang.Fn2(func(a, b T) T { return a << (b & shiftMask) })
	case ">>":
		return lang.Fn2(func(a, b T) T { return a >> (b & shiftMask) })
	case ">>>":
		unused := 63 - shiftMask
		return lang.Fn2(func(a, b T) T { return T(uint64(a) << unused >> unused >> (b & shiftMask)) })
	}
	return commonOperator[T](op)
}

func divisor[T integer](b T) T {
	if b == 0 {
		lang.Throw(lang.Arithmetic, "/ by zero")
	}
	return b
}

func floatOperator[T float](op string) lang.Impl {
	switch op {
	case "/":
		return lang.Fn2(func(a, b T) T { return a / b })
	case "%":
		return lang.Fn2(func(a, b T) T { return T(math.Mod(float64(a), float64(b))) })
	}
	return commonOperator[T](op)
}

func booleanOperator(op string) lang.Impl {
	switch op {
	case "&":
		return lang.Fn2(func(a, b bool) bool { return a && b })
	case "|":
		return lang.Fn2(func(a, b bool) bool { return a || b })
	case "^":
		return lang.Fn2(func(a, b bool) bool { return a != b })
	case "==":
		return lang.Fn2(func(a, b bool) bool { return a == b })
	case "!":
		return lang.Fn1(func(a bool) bool { return !a })
	}
	return lang.Impl{}
}

// referenceEquality is == on references; strings and boxed numbers compare by value.
func referenceEquality(a, b lang.Kind) lang.Impl {
	if a == lang.KindString && b == lang.KindString {
		return lang.Fn2(func(a, b lang.Opt[string]) bool { return a.Valid == b.Valid && (!a.Valid || a.V == b.V) })
	}
	return lang.Fn2(lang.Identical)
}

// primitiveConversion converts to any numeric kind from int and above, and to int from below.
func primitiveConversion(from, to lang.Kind) lang.Impl {
	switch from {
	case lang.KindByte:
		return lang.Fn1(func(v int8) int32 { return int32(v) })
	case lang.KindShort:
		return lang.Fn1(func(v int16) int32 { return int32(v) })
	case lang.KindChar:
		return lang.Fn1(func(v lang.Char) int32 { return int32(v) })
	case lang.KindInt:
		return conversionFrom(to, func(v int32) int32 { return v }, func(v int32) int64 { return int64(v) })
	case lang.KindLong:
		return conversionFrom(to, func(v int64) int32 { return int32(v) }, func(v int64) int64 { return v })
	case lang.KindFloat:
		return conversionFrom(to,
			func(v float32) int32 { return lang.DoubleToInt(float64(v)) }, func(v float32) int64 { return lang.DoubleToLong(float64(v)) })
	}
	return conversionFrom(to, lang.DoubleToInt, lang.DoubleToLong)
}

func conversionFrom[T numeric](to lang.Kind, toInt func(T) int32, toLong func(T) int64) lang.Impl {
	switch to {
	case lang.KindByte:
		return lang.Fn1(func(v T) int8 { return int8(toInt(v)) })
	case lang.KindShort:
		return lang.Fn1(func(v T) int16 { return int16(toInt(v)) })
	case lang.KindChar:
		return lang.Fn1(func(v T) lang.Char { return lang.Char(toInt(v)) })
	case lang.KindInt:
		return lang.Fn1(toInt)
	case lang.KindLong:
		return lang.Fn1(toLong)
	case lang.KindFloat:
		return lang.Fn1(func(v T) float32 { return float32(v) })
	}
	return lang.Fn1(func(v T) float64 { return float64(v) })
}

// stringConversion is the conversion that + applies to an operand that is not a String.
func stringConversion(kind lang.Kind) lang.Impl {
	switch kind {
	case lang.KindInt:
		return lang.EnvFn1(integerText[int32])
	case lang.KindLong:
		return lang.EnvFn1(integerText[int64])
	case lang.KindDouble:
		return lang.EnvFn1(func(env *lang.Env, v lang.Opt[float64]) string {
			if !v.Valid {
				return "null"
			}
			return env.Keep(lang.AppendFloat(env.Text(), v.V, 64))
		})
	}
	return lang.Fn1(lang.ToString)
}

func integerText[T integer](env *lang.Env, v lang.Opt[T]) string {
	if !v.Valid {
		return "null"
	}
	return env.Keep(lang.AppendInteger(env.Text(), int64(v.V)))
}

// Concat is + on any number of strings.
var Concat = operator("concat", lang.StringType, lang.Impl{Bind: func(env *lang.Env, args []lang.Code) lang.Code {
	operands, values := make([]func() lang.Opt[string], len(args)), make([]string, len(args))
	for i, arg := range args {
		operands[i] = lang.As[lang.Opt[string]](arg)
	}
	return lang.Eval[string](func() string {
		for i, operand := range operands { // before the arena is opened, since an operand may use it
			values[i] = operand().Or("null")
		}
		text := env.Text()
		for _, value := range values {
			text = lang.AppendText(text, value)
		}
		return env.Keep(text)
	})
}, Lift: liftConcat})

func liftConcat(env *lang.Env, args []lang.Lifted) lang.Lifted {
	operands, spelled := make([]lang.Values[string], len(args)), make([][]string, len(args))
	for i, arg := range args {
		operands[i] = lang.WithNulls[string](arg)
	}
	var (
		joiner  lang.Joiner
		ends    []int
		results []string
	)
	return lang.Values[string](func(n int) ([]string, []bool) {
		joiner.Reset(n)
		for i, operand := range operands {
			values, null := operand(n)
			if null != nil && lang.FirstNull(null[:n]) >= 0 {
				spelled[i] = spellNulls(spelled[i], values[:n], null)
				values = spelled[i]
			}
			joiner.Add(values, "")
		}
		ends, results = batch.Resized(ends[:0], n), batch.Resized(results[:0], n)
		text, start, out := env.Keep(joiner.Append(env.Reserve(joiner.Room()), ends)), 0, results
		for row, end := range ends {
			out[row], start = text[start:end], end
		}
		return out, nil
	})
}

func spellNulls(reuse, values []string, null []bool) []string {
	reuse = append(reuse[:0], values...)
	for row := range reuse {
		if null[row] {
			reuse[row] = "null"
		}
	}
	return reuse
}

func instanceOf(t *lang.Type) *lang.Func {
	return operator("instanceof", lang.BooleanType, lang.Fn1(func(o lang.Object) bool { return o != nil && lang.TypeOf(o).SubtypeOf(t) }))
}

func checkedCast(t *lang.Type) *lang.Func {
	return operator("cast", t, lang.Fn1(func(o lang.Object) lang.Object {
		if o != nil && !lang.TypeOf(o).SubtypeOf(t) {
			lang.ThrowClassCast(o, lang.RuntimeName(t))
		}
		return o
	}))
}
