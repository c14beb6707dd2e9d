package closure

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// Lift compiles an expression without effects, of a value type, to compute n rows a function at a time. It reads the
// first n rows of its cursors, which must all share row, and stores the results from an offset on.
// After an exception nothing is known about which row threw.
func (m *Machine) Lift(u *typed.Unit, row *int) func(v *batch.Vector, offset, n int) {
	l := m.newFrame().lift(u.Expr, row)
	switch u.Expr.Info().Type.Kind {
	case lang.KindBoolean:
		return storeAll(l, func(v *batch.Vector, at int, values []bool) {
			for i, value := range values {
				v.Ints[at+i] = batch.Bit(value)
			}
		})
	case lang.KindInt:
		return storeAll(l, func(v *batch.Vector, at int, values []int32) { convertAll(v.Ints[at:], values) })
	case lang.KindLong:
		return storeAll(l, func(v *batch.Vector, at int, values []int64) { copy(v.Ints[at:], values) })
	case lang.KindFloat:
		return storeAll(l, func(v *batch.Vector, at int, values []float32) { convertAll(v.Floats[at:], values) })
	case lang.KindDouble:
		return storeAll(l, func(v *batch.Vector, at int, values []float64) { copy(v.Floats[at:], values) })
	case lang.KindString:
		return storeAll(l, func(v *batch.Vector, at int, values []string) { copy(v.Strings[at:], values) })
	case lang.KindDate:
		return storeAll(l, func(v *batch.Vector, at int, values []lang.Date) { copy(v.Dates[at:], values) })
	}
	return storeAll(l, func(v *batch.Vector, at int, values []lang.Decimal) { copy(v.Decimals[at:], values) })
}

// CanLift reports whether Lift takes expressions of a type.
func CanLift(t *lang.Type) bool {
	return t.Kind == lang.KindBoolean || t.Kind >= lang.KindInt && t.Kind < lang.KindObject
}

func storeAll[T any](l lang.Lifted, put func(v *batch.Vector, at int, values []T)) func(*batch.Vector, int, int) {
	get := lang.WithNulls[T](l)
	return func(v *batch.Vector, offset, n int) {
		values, null := get(n)
		if put(v, offset, values[:n]); null == nil {
			clear(v.Null[offset : offset+n])
		} else {
			copy(v.Null[offset:], null[:n])
		}
	}
}

func convertAll[To, From int32 | int64 | float32 | float64](to []To, from []From) {
	for i, value := range from {
		to[i] = To(value)
	}
}

// lift leaves to closures whatever may skip an operand, and whatever handles objects, which could be shared by rows.
func (f *frame) lift(e typed.Expr, row *int) lang.Lifted {
	if isInvariant(e) {
		return lang.EachRow{Code: f.expr(e)}
	}
	if !CanLift(e.Info().Type) {
		return lang.EachRow{Code: f.expr(e), Row: row}
	}
	switch e := e.(type) {
	case *typed.Column:
		if l := liftColumn(e, f.Cursor(e.Row)); l != nil {
			return l
		}
	case *typed.Retype:
		return f.lift(e.X, row)
	case *typed.NotNull:
		return repOf(e).RequireAll(f.lift(e.X, row))
	case *typed.Call:
		liftable := e.Func.Impl.Lift != nil && !e.Func.Effects.Has(lang.Mutates)
		for _, arg := range e.Args {
			liftable = liftable && (typed.Bare(arg).Info().Type.Kind != lang.KindObject || isInvariant(arg))
		}
		if liftable {
			args := make([]lang.Lifted, len(e.Args))
			for i, arg := range e.Args {
				args[i] = f.lift(arg, row)
			}
			return e.Func.Impl.Lift(f.Env, args)
		}
	}
	return lang.EachRow{Code: f.expr(e), Row: row}
}

func liftColumn(e *typed.Column, c *batch.Cursor) lang.Lifted {
	switch e.Type.Kind {
	case lang.KindInt:
		var narrow []int32
		return columnValues(c, e.Index, func(v *batch.Vector) []int32 {
			narrow = batch.Resized(narrow[:0], v.Len())
			convertAll(narrow, v.Ints)
			return narrow
		})
	case lang.KindLong:
		return columnValues(c, e.Index, func(v *batch.Vector) []int64 { return v.Ints })
	case lang.KindDouble:
		return columnValues(c, e.Index, func(v *batch.Vector) []float64 { return v.Floats })
	case lang.KindString:
		return columnValues(c, e.Index, func(v *batch.Vector) []string { return v.Strings })
	case lang.KindDate:
		return columnValues(c, e.Index, func(v *batch.Vector) []lang.Date { return v.Dates })
	case lang.KindDecimal:
		return columnValues(c, e.Index, func(v *batch.Vector) []lang.Decimal { return v.Decimals })
	}
	return nil
}

func columnValues[T any](c *batch.Cursor, column int, values func(*batch.Vector) []T) lang.Values[T] {
	return func(int) ([]T, []bool) { return values(c.Cols[column]), c.Cols[column].Null }
}
