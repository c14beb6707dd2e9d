package closure

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// access connects the Go type of a Java value to the slice that a vector keeps it in.
type access interface {
	load(c *batch.Cursor, column int, nullable bool) lang.Code
	store(c *batch.Cursor, column int, value lang.Code) func()
	fill(value lang.Code, row *int) func(v *batch.Vector, from, to int)
}

type column struct {
	access
	cursor   *batch.Cursor
	index    int
	nullable bool
}

func columnCell(t *lang.Type, cursor *batch.Cursor, index int) lang.Cell {
	return column{accessOf(t), cursor, index, !t.IsPrimitive()}
}

func (c column) Load() lang.Code              { return c.load(c.cursor, c.index, c.nullable) }
func (c column) Store(value lang.Code) func() { return c.store(c.cursor, c.index, value) }

func accessOf(t *lang.Type) access {
	switch t.Kind {
	case lang.KindBoolean:
		return typedAccess[bool]{
			func(v *batch.Vector, row int) bool { return v.Ints[row] != 0 },
			func(v *batch.Vector, row int, x bool) { v.Ints[row] = batch.Bit(x) },
		}
	case lang.KindByte:
		return integerAccess[int8]()
	case lang.KindShort:
		return integerAccess[int16]()
	case lang.KindChar:
		return integerAccess[lang.Char]()
	case lang.KindInt:
		return integerAccess[int32]()
	case lang.KindLong:
		return integerAccess[int64]()
	case lang.KindFloat:
		return floatAccess[float32]()
	case lang.KindDouble:
		return floatAccess[float64]()
	case lang.KindString:
		return stringAccess{typedAccess[string]{
			func(v *batch.Vector, row int) string { return v.Strings[row] },
			func(v *batch.Vector, row int, x string) { v.Strings[row] = x },
		}}
	case lang.KindDate:
		return typedAccess[lang.Date]{
			func(v *batch.Vector, row int) lang.Date { return v.Dates[row] },
			func(v *batch.Vector, row int, x lang.Date) { v.Dates[row] = x },
		}
	case lang.KindDecimal:
		return typedAccess[lang.Decimal]{
			func(v *batch.Vector, row int) lang.Decimal { return v.Decimals[row] },
			func(v *batch.Vector, row int, x lang.Decimal) { v.Decimals[row] = x },
		}
	}
	return objectAccess{}
}

func integerAccess[T int8 | int16 | lang.Char | int32 | int64]() access {
	return typedAccess[T]{
		func(v *batch.Vector, row int) T { return T(v.Ints[row]) },
		func(v *batch.Vector, row int, x T) { v.Ints[row] = int64(x) },
	}
}

func floatAccess[T float32 | float64]() access {
	return typedAccess[T]{
		func(v *batch.Vector, row int) T { return T(v.Floats[row]) },
		func(v *batch.Vector, row int, x T) { v.Floats[row] = float64(x) },
	}
}

type typedAccess[T any] struct {
	get func(v *batch.Vector, row int) T
	set func(v *batch.Vector, row int, x T)
}

func (a typedAccess[T]) load(c *batch.Cursor, column int, nullable bool) lang.Code {
	get := a.get
	if !nullable {
		return lang.Eval[T](func() T { return get(c.Cols[column], *c.Row) })
	}
	return lang.Nullable[T]{
		Eval: func() lang.Opt[T] {
			v, row := c.Cols[column], *c.Row
			return lang.Opt[T]{V: get(v, row), Valid: !v.Null[row]}
		},
		NotNull: func(onNull func()) lang.Eval[T] {
			return func() T {
				v, row := c.Cols[column], *c.Row
				if v.Null[row] {
					onNull()
				}
				return get(v, row)
			}
		},
	}
}

func (a typedAccess[T]) store(c *batch.Cursor, column int, value lang.Code) func() {
	set := a.set
	if get, plain := value.(lang.Eval[T]); plain {
		return func() {
			x := get()
			v, row := c.Cols[column], *c.Row
			v.Null[row] = false
			set(v, row, x)
		}
	}
	get := lang.As[lang.Opt[T]](value)
	return func() { a.put(c.Cols[column], *c.Row, get()) }
}

func (a typedAccess[T]) put(v *batch.Vector, row int, x lang.Opt[T]) {
	if !x.Valid {
		x = lang.Opt[T]{}
	}
	v.Null[row] = !x.Valid
	a.set(v, row, x.V)
}

func (a typedAccess[T]) fill(value lang.Code, row *int) func(v *batch.Vector, from, to int) {
	if get, plain := value.(lang.Eval[T]); plain {
		return func(v *batch.Vector, from, to int) {
			clear(v.Null[from:to])
			for i := from; i < to; i++ {
				*row = i
				a.set(v, i, get())
			}
		}
	}
	get := lang.As[lang.Opt[T]](value)
	return func(v *batch.Vector, from, to int) {
		for i := from; i < to; i++ {
			*row = i
			a.put(v, i, get())
		}
	}
}

// stringAccess saves a call on each read of the commonest type.
type stringAccess struct{ typedAccess[string] }

func (stringAccess) load(c *batch.Cursor, column int, _ bool) lang.Code {
	return lang.Nullable[string]{
		Eval: func() lang.Opt[string] {
			v, row := c.Cols[column], *c.Row
			return lang.Opt[string]{V: v.Strings[row], Valid: !v.Null[row]}
		},
		NotNull: func(onNull func()) lang.Eval[string] {
			return func() string {
				v, row := c.Cols[column], *c.Row
				if v.Null[row] {
					onNull()
				}
				return v.Strings[row]
			}
		},
	}
}

type objectAccess struct{}

func (objectAccess) load(c *batch.Cursor, column int, _ bool) lang.Code {
	return lang.Eval[lang.Object](func() lang.Object { return c.Cols[column].Get(*c.Row) })
}

func (objectAccess) store(c *batch.Cursor, column int, value lang.Code) func() {
	get := lang.As[lang.Object](value)
	return func() { c.Cols[column].Set(*c.Row, get()) }
}

func (objectAccess) fill(value lang.Code, row *int) func(v *batch.Vector, from, to int) {
	get := lang.As[lang.Object](value)
	return func(v *batch.Vector, from, to int) {
		for i := from; i < to; i++ {
			*row = i
			v.Set(i, get())
		}
	}
}
