package typed

import (
	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// maxArrayLength makes an absurd size a Java error instead of the end of the process.
const maxArrayLength = 1 << 28

func checkedIndex(index int32, length int) int32 {
	if uint(index) >= uint(length) {
		lang.Throw(lang.ArrayIndexOutOfBounds, "Index %d out of bounds for length %d", index, length)
	}
	return index
}

func arrayLength(t *lang.Type) *lang.Func {
	if t.Elem == lang.ByteType {
		return operator("length", lang.IntType, lang.Fn1(func(a []byte) int32 { return int32(len(a)) }))
	}
	return operator("length", lang.IntType, lang.Fn1(func(a *lang.Array) int32 { return int32(len(a.Items)) }))
}

const indexOperator = "[]"

func arrayLoad(t *lang.Type) *lang.Func {
	if t.Elem == lang.ByteType {
		return operator(indexOperator, t.Elem, lang.Fn2(func(a []byte, i int32) int8 { return int8(a[checkedIndex(i, len(a))]) }))
	}
	return operator(indexOperator, t.Elem, lang.Fn2(func(a *lang.Array, i int32) lang.Object { return a.Items[checkedIndex(i, len(a.Items))] }))
}

func arrayStore(t *lang.Type) *lang.Func {
	return operator("[]=", t.Elem, lang.Fn3(func(array lang.Object, i int32, v lang.Object) lang.Object {
		storeItem(array, i, v)
		return v
	})).With(lang.Mutates)
}

func storeItem(array lang.Object, i int32, v lang.Object) {
	if bytes, ok := array.([]byte); ok {
		bytes[checkedIndex(i, len(bytes))] = byte(v.(int8))
	} else {
		items := lang.Cast[*lang.Array](array).Items
		items[checkedIndex(i, len(items))] = v
	}
}

func makeArray(t *lang.Type, sizes []int32) lang.Object {
	switch size := sizes[0]; {
	case size < 0:
		lang.Throw(lang.NegativeArraySize, "%d", size)
	case size > maxArrayLength:
		lang.Throw(lang.OutOfMemory, "an array may have %d items at most", maxArrayLength)
	case t.Elem == lang.ByteType:
		return make([]byte, size)
	}
	array := &lang.Array{Elem: t.Elem, Items: make([]lang.Object, sizes[0])}
	for i := range array.Items {
		if array.Items[i] = t.Elem.Zero(); len(sizes) > 1 {
			array.Items[i] = makeArray(t.Elem, sizes[1:])
		}
	}
	return array
}

// variadic wraps a function of any number of arguments of the Go type T.
func variadic[T any](f func([]T) lang.Object) lang.Impl {
	return lang.Impl{Bind: func(_ *lang.Env, args []lang.Code) lang.Code {
		operands, values := make([]func() T, len(args)), make([]T, len(args))
		for i, arg := range args {
			operands[i] = lang.As[T](arg)
		}
		return lang.Eval[lang.Object](func() lang.Object {
			for i, operand := range operands {
				values[i] = operand()
			}
			return f(values)
		})
	}}
}

func arrayOf(t *lang.Type, items []Expr, at Range) Expr {
	return call(operator("array", t, variadic(func(items []lang.Object) lang.Object {
		array := makeArray(t, []int32{int32(len(items))})
		for i, item := range items {
			storeItem(array, int32(i), item)
		}
		return array
	})), at, items...)
}

func (c *checker) newArray(creation *java.Creation, at Range) Expr {
	t := withDims(c.typeOf(creation.Type), len(creation.Sizes)+len(creation.ExtraDims))
	if creation.Items != nil {
		return c.initializer(creation.Items, t)
	}
	sizes := make([]Expr, len(creation.Sizes))
	for i, size := range creation.Sizes {
		sizes[i] = c.assignable(c.expr(size), lang.IntType)
	}
	return call(operator("array", t, variadic(func(sizes []int32) lang.Object { return makeArray(t, sizes) })), at, sizes...)
}

func (c *checker) initializer(init *java.Initializer, t *lang.Type) Expr {
	if !init.IsArray {
		return c.assignable(c.expr(init.Value), t)
	}
	if t.Elem == nil {
		panic(c.mistyped(c.at(&init.Node), "items in braces make an array, but %s is needed", t))
	}
	items := make([]Expr, len(init.Items))
	for i, item := range init.Items {
		items[i] = c.initializer(item, t.Elem)
	}
	return arrayOf(t, items, c.at(&init.Node))
}

func (c *checker) index(array Expr, index *java.Expr, at Range) Expr {
	t := array.Info().Type
	if t.Elem == nil {
		panic(c.mistyped(at, "%s is %s, not an array", array.Info().Text(), article(t)))
	}
	return call(arrayLoad(t), at, array, c.assignable(c.expr(index), lang.IntType))
}

func withDims(t *lang.Type, dims int) *lang.Type {
	for range dims {
		t = lang.ArrayOf(t)
	}
	return t
}
