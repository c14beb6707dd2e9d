package lang

import "reflect"

// Code is a compiled expression: a closure that returns an unboxed Go value.
type Code interface {
	// Discard evaluates the expression for its effects.
	Discard() func()
	// After runs first, then the expression.
	After(first func()) Code
	// Marking sets *site to n, then runs the expression.
	Marking(site *int, n int) Code
	boxed() func() Object
}

// Eval is the Code whose result has the Go type T.
type Eval[T any] func() T

// Discard implements [Code].
func (e Eval[T]) Discard() func() { return func() { e() } }

// After implements [Code].
func (e Eval[T]) After(first func()) Code {
	return Eval[T](func() T {
		first()
		return e()
	})
}

// Marking implements [Code].
func (e Eval[T]) Marking(site *int, n int) Code {
	return Eval[T](func() T {
		*site = n
		return e()
	})
}

func (e Eval[T]) boxed() func() Object {
	var zero T
	switch Object(zero).(type) {
	case Void:
		return func() Object { e(); return nil }
	case []byte:
		return func() Object {
			if v := Object(e()); v.([]byte) != nil {
				return v
			}
			return nil
		}
	}
	if rep := repByOptType[reflect.TypeFor[T]()]; rep != nil {
		return rep.boxOpt(e)
	}
	if reflect.TypeFor[T]().Kind() == reflect.Pointer {
		null := Object(zero)
		return func() Object {
			if v := Object(e()); v != null {
				return v
			}
			return nil
		}
	}
	return func() Object { return e() }
}

// Nullable is the Code of a variable that may be null. It can also be read with a null check built in, which saves
// a call for each dereference.
type Nullable[T any] struct {
	Eval[Opt[T]]
	NotNull func(onNull func()) Eval[T]
}

// As adapts c to return the Go type T. Asking for a type that cannot be null adds a null check.
func As[T any](c Code) func() T {
	want := reflect.TypeFor[T]()
	if e, ok := c.(Eval[T]); ok && want.Kind() != reflect.Pointer { // a nil pointer is null
		return e
	}
	if rep := repByType[want]; rep != nil {
		return rep.Require(c, ThrowNull).(Eval[T])
	}
	if rep := repByOptType[want]; rep != nil {
		return rep.optional(c).(Eval[T])
	}
	boxed := c.boxed()
	if e, ok := Code(Eval[Object](boxed)).(Eval[T]); ok {
		return e
	}
	return func() T { return Cast[T](boxed()) }
}

// Cell is a variable.
type Cell interface {
	Load() Code
	Store(value Code) func()
}

// Rep builds Code for the values of one Kind.
type Rep interface {
	// Constant always returns value.
	Constant(value Object) Code
	// Require returns c as a value that is not null, calling onNull, which must throw, otherwise.
	Require(c Code, onNull func()) Code
	// IsNull tests c for null.
	IsNull(c Code) func() bool
	// Choose is the conditional operator.
	Choose(condition func() bool, then, otherwise Code) Code
	// NewCell makes a variable.
	NewCell(nullable bool) Cell

	// RequireAll is Require for many rows.
	RequireAll(l Lifted) Lifted

	liftedValues(l Lifted) Lifted
	liftedOptions(l Lifted) Lifted
	optional(c Code) Code
	boxOpt(c Code) func() Object
}

var (
	reps         [KindObject + 1]Rep
	repByType    = map[reflect.Type]Rep{}
	repByOptType = map[reflect.Type]Rep{}
)

// RepOf returns the Rep of a kind.
func RepOf(kind Kind) Rep { return reps[kind] }

func init() {
	reps[KindVoid], reps[KindObject] = objectRep{}, objectRep{}
	registerRep[bool]()
	registerRep[int8]()
	registerRep[int16]()
	registerRep[Char]()
	registerRep[int32]()
	registerRep[int64]()
	registerRep[float32]()
	registerRep[float64]()
	registerRep[string]()
	registerRep[Date]()
	registerRep[Decimal]()
}

func registerRep[T any]() {
	var zero T
	rep := valueRep[T]{}
	reps[KindOf(zero)], repByType[reflect.TypeFor[T]()], repByOptType[reflect.TypeFor[Opt[T]]()] = rep, rep, rep
}
