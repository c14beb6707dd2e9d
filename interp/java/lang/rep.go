package lang

type valueRep[T any] struct{}

func (valueRep[T]) Constant(value Object) Code {
	if value == nil {
		return Eval[Opt[T]](func() Opt[T] { return Opt[T]{} })
	}
	v := value.(T)
	return Eval[T](func() T { return v })
}

func (r valueRep[T]) Require(c Code, onNull func()) Code {
	switch c := c.(type) {
	case Eval[T]:
		return c
	case Nullable[T]:
		return c.NotNull(onNull)
	}
	optional := r.optional(c).(Eval[Opt[T]])
	return Eval[T](func() T {
		v := optional()
		if !v.Valid {
			onNull()
		}
		return v.V
	})
}

func (valueRep[T]) optional(c Code) Code {
	switch c := c.(type) {
	case Eval[Opt[T]]:
		return c
	case Nullable[T]:
		return c.Eval
	case Eval[T]:
		return Eval[Opt[T]](func() Opt[T] { return Opt[T]{c(), true} })
	}
	boxed := c.boxed()
	return Eval[Opt[T]](func() Opt[T] {
		switch v := boxed().(type) {
		case nil:
			return Opt[T]{}
		case T:
			return Opt[T]{v, true}
		default:
			return Some(Cast[T](v))
		}
	})
}

func (valueRep[T]) boxOpt(c Code) func() Object {
	optional := c.(Eval[Opt[T]])
	return func() Object { return optional().Object() }
}

func (valueRep[T]) IsNull(c Code) func() bool {
	optional := As[Opt[T]](c)
	return func() bool { return !optional().Valid }
}

func (valueRep[T]) Choose(condition func() bool, then, otherwise Code) Code {
	_, thenPlain := then.(Eval[T])
	if _, otherwisePlain := otherwise.(Eval[T]); thenPlain && otherwisePlain {
		return choose[T](condition, then, otherwise)
	}
	return choose[Opt[T]](condition, then, otherwise)
}

func choose[T any](condition func() bool, then, otherwise Code) Code {
	a, b := As[T](then), As[T](otherwise)
	return Eval[T](func() T {
		if condition() {
			return a()
		}
		return b()
	})
}

func (valueRep[T]) NewCell(nullable bool) Cell {
	if nullable {
		return &nullableCell[T]{}
	}
	return &cell[T]{}
}

type cell[T any] struct{ value T }

func (c *cell[T]) Load() Code { return Eval[T](func() T { return c.value }) }

func (c *cell[T]) Store(value Code) func() {
	get := As[T](value)
	return func() { c.value = get() }
}

type nullableCell[T any] struct{ cell[Opt[T]] }

func (c *nullableCell[T]) Load() Code {
	return Nullable[T]{
		Eval: func() Opt[T] { return c.value },
		NotNull: func(onNull func()) Eval[T] {
			return func() T {
				if !c.value.Valid {
					onNull()
				}
				return c.value.V
			}
		},
	}
}

func (c *nullableCell[T]) Store(value Code) func() {
	if get, plain := value.(Eval[T]); plain {
		return func() { c.value = Opt[T]{get(), true} }
	}
	return c.cell.Store(value)
}

type objectRep struct{}

func (objectRep) Constant(value Object) Code { return Eval[Object](func() Object { return value }) }

func (objectRep) Require(c Code, onNull func()) Code {
	boxed := c.boxed()
	return Eval[Object](func() Object {
		v := boxed()
		if v == nil {
			onNull()
		}
		return v
	})
}

func (objectRep) IsNull(c Code) func() bool {
	boxed := c.boxed()
	return func() bool { return boxed() == nil }
}

func (objectRep) Choose(condition func() bool, then, otherwise Code) Code {
	return choose[Object](condition, then, otherwise)
}

func (objectRep) NewCell(bool) Cell           { return &cell[Object]{} }
func (objectRep) optional(c Code) Code        { return c }
func (objectRep) boxOpt(c Code) func() Object { return c.boxed() }
