package lang

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"
)

// Lifted is an expression that is computed for many rows at once, a function at a time. That saves most of the calls
// that closures make. It is only right for code without effects, and an exception does not say which row threw it.
type Lifted interface {
	// byRow returns the expression as Code for the row that *row is on, once prepare has run.
	byRow() (prepare func(n int), row *int, code Code)
}

// Values is the Lifted whose results have the Go type T. The slices are reused; null is nil if no row can be null.
type Values[T any] func(n int) (values []T, null []bool)

func (v Values[T]) byRow() (func(int), *int, Code) {
	var values []T
	var null []bool
	row := new(0)
	prepare := func(n int) { values, null = v(n) }
	if repByType[reflect.TypeFor[T]()] == nil {
		return prepare, row, Eval[T](func() T { return values[*row] })
	}
	return prepare, row, Eval[Object](func() Object {
		if null != nil && null[*row] {
			return nil
		}
		return values[*row]
	})
}

// EachRow lifts any Code by running it for each row, which it finds through Row. A nil Row means a constant.
type EachRow struct {
	Code Code
	Row  *int
}

func (e EachRow) byRow() (func(int), *int, Code) { return func(int) {}, e.Row, e.Code }

// FirstNull returns the index of the first true, or -1.
func FirstNull(null []bool) int {
	return bytes.IndexByte(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(null))), len(null)), 1)
}

func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Each adapts l to give values of the Go type T, as [As] does for Code.
func Each[T any](l Lifted) func(n int) []T {
	want := reflect.TypeFor[T]()
	if _, rowwise := l.(EachRow); !rowwise && repByOptType[want] != nil {
		l = repByOptType[want].liftedOptions(l)
	} else if !rowwise && repByType[want] != nil {
		l = repByType[want].liftedValues(l)
	}
	if exact, ok := l.(Values[T]); ok {
		return func(n int) []T {
			values, null := exact(n)
			if null != nil && FirstNull(null[:n]) >= 0 {
				ThrowNull()
			}
			return values[:n]
		}
	}
	prepare, row, code := l.byRow()
	get := As[T](code)
	var values []T
	return func(n int) []T {
		if row == nil {
			for len(values) < n {
				values = append(values, get())
			}
			return values[:n]
		}
		prepare(n)
		values = sized(values, n)
		for i := range values {
			*row = i
			values[i] = get()
		}
		return values
	}
}

// WithNulls adapts l to give values of the value type T and, apart, which are null. A null's value is zero.
func WithNulls[T any](l Lifted) Values[T] {
	if exact, ok := l.(Values[T]); ok {
		return exact
	}
	if rowwise, ok := l.(EachRow); ok {
		if _, plain := rowwise.Code.(Eval[T]); plain {
			each := Each[T](l)
			return func(n int) ([]T, []bool) { return each(n), nil }
		}
	}
	var options func(n int) []Opt[T]
	if exact, ok := l.(Values[Opt[T]]); ok {
		options = func(n int) []Opt[T] { values, _ := exact(n); return values }
	} else {
		prepare, row, code := l.byRow()
		each := Each[Opt[T]](EachRow{code, row})
		options = func(n int) []Opt[T] { prepare(n); return each(n) }
	}
	var values []T
	var null []bool
	return func(n int) ([]T, []bool) {
		values, null = sized(values, n), sized(null, n)
		for i, option := range options(n) {
			if values[i], null[i] = option.V, !option.Valid; !option.Valid {
				values[i] = *new(T)
			}
		}
		return values, null
	}
}

// Mapped applies f to the values that are not null.
func Mapped[A, R any](l Lifted, f func(A) R) Values[R] {
	arg := WithNulls[A](l)
	var results []R
	return func(n int) ([]R, []bool) {
		values, null := arg(n)
		results = sized(results, n)
		out := results
		for i, value := range values[:len(out)] {
			if null == nil || !null[i] {
				out[i] = f(value)
			} else {
				out[i] = *new(R)
			}
		}
		return out, null
	}
}

func (valueRep[T]) liftedValues(l Lifted) Lifted { return WithNulls[T](l) }

func (valueRep[T]) liftedOptions(l Lifted) Lifted {
	if exact, ok := l.(Values[Opt[T]]); ok {
		return exact
	}
	arg := WithNulls[T](l)
	var options []Opt[T]
	return Values[Opt[T]](func(n int) ([]Opt[T], []bool) {
		values, null := arg(n)
		options = sized(options, n)
		out := options
		for i, value := range values[:len(out)] {
			out[i] = Opt[T]{value, null == nil || !null[i]}
		}
		return out, nil
	})
}

func (valueRep[T]) RequireAll(l Lifted) Lifted {
	each := Each[T](l)
	return Values[T](func(n int) ([]T, []bool) { return each(n), nil })
}

func (objectRep) liftedValues(l Lifted) Lifted  { return l }
func (objectRep) liftedOptions(l Lifted) Lifted { return l }

func (objectRep) RequireAll(Lifted) Lifted { panic("lang: objects are not lifted") }
