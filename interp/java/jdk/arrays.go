package jdk

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() { lang.Declare("java.util.Arrays").Define(defineArrays) }

// arrayItems returns the items of any array; those of a byte[] are a copy.
func arrayItems(array lang.Object) []lang.Object {
	data, isBytes := array.([]byte)
	if !isBytes {
		return lang.Cast[*lang.Array](array).Items
	}
	items := make([]lang.Object, len(data))
	for i, b := range data {
		items[i] = int8(b)
	}
	return items
}

func arrayHash(array lang.Object) int32 {
	if array == nil {
		return 0
	}
	return (&lang.List{Items: arrayItems(array)}).HashCode()
}

func arrayText(array lang.Object) string {
	if array == nil {
		return "null"
	}
	return lang.Bracketed(slices.Values(arrayItems(array)))
}

func deepText(o lang.Object) string {
	if lang.TypeOf(o).Elem == nil {
		return lang.ToString(o)
	}
	var texts []lang.Object
	for _, item := range arrayItems(o) {
		texts = append(texts, deepText(item))
	}
	return lang.Bracketed(slices.Values(texts))
}

func arraysEqual(a, b lang.Object) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return slices.EqualFunc(arrayItems(a), arrayItems(b), lang.Equals)
}

func copyRange[T any](items []T, from, to int32, filler T) []T {
	if from > to {
		lang.Throw(lang.IllegalArgument, "%d > %d", from, to)
	}
	if from < 0 || int(from) > len(items) {
		lang.Throw(lang.ArrayIndexOutOfBounds, "Array index out of range: %d", from)
	}
	part := slices.Repeat([]T{filler}, int(to-from))
	copy(part, items[from:])
	return part
}

func copyArray(array notNull, from, to int32) lang.Object {
	if data, isBytes := array.([]byte); isBytes {
		return copyRange(data, from, to, 0)
	}
	a := lang.Cast[*lang.Array](array)
	return &lang.Array{Elem: a.Elem, Items: copyRange(a.Items, from, to, a.Elem.Zero())}
}

func sortArray(_ *lang.Env, array notNull) {
	if data, isBytes := array.([]byte); isBytes {
		slices.SortFunc(data, func(a, b byte) int { return cmp.Compare(int8(a), int8(b)) })
		return
	}
	sortItems(arrayItems(array), nil)
}

func fillArray(array, value lang.Object) {
	if data, isBytes := array.([]byte); isBytes {
		copy(data, bytes.Repeat([]byte{byte(value.(int8))}, len(data)))
		return
	}
	items := arrayItems(array)
	copy(items, slices.Repeat([]lang.Object{retained(value)}, len(items)))
}

func defineArraysOf[T any](m *lang.Members, elem string) {
	array := elem + "[]"
	m.Static("String toString("+array+" array)", lang.Fn1(arrayText)).Describe("The items, as in [a, b].")
	m.Static("int hashCode("+array+" array)", lang.Fn1(arrayHash))
	m.Static("boolean equals("+array+" a, "+array+" b)", lang.Fn2(arraysEqual))
	m.Static(array+" copyOfRange("+array+" array, int from, int to)", lang.Fn3(copyArray))
	m.Static(array+" copyOf("+array+" array, int length)", lang.Fn2(func(a notNull, length int32) lang.Object {
		if length < 0 {
			lang.Throw(lang.NegativeArraySize, "%d", length)
		}
		return copyArray(a, 0, length)
	}))
	m.Static("int binarySearch("+array+" array, "+elem+" item)", lang.Fn2(func(a notNull, item T) int32 { return searchItems(arrayItems(a), item) }))
	m.Static("void sort("+array+" array)", lang.Do1(sortArray)).With(lang.Mutates)
	m.Static("void fill("+array+" array, "+elem+" value)", lang.Do2(func(_ *lang.Env, a notNull, value T) { fillArray(a, value) })).With(lang.Mutates)
}

func defineArrays(m *lang.Members) {
	defineArraysOf[lang.Object](m, "T")
	defineArraysOf[bool](m, "boolean")
	defineArraysOf[int8](m, "byte")
	defineArraysOf[int16](m, "short")
	defineArraysOf[lang.Char](m, "char")
	defineArraysOf[int32](m, "int")
	defineArraysOf[int64](m, "long")
	defineArraysOf[float32](m, "float")
	defineArraysOf[float64](m, "double")
	m.Static("List<T> asList(T... items)", lang.Fn1(func(items *lang.Array) *lang.List { return &lang.List{Items: items.Items, Fixed: true} })).
		Describe("The items as a list whose size cannot change.")
	m.Static("String deepToString(Object[] array)", lang.Fn1(deepText))
	m.Static("void sort(T[] array, Comparator<T> order)", lang.Do2(func(_ *lang.Env, a *lang.Array, order lang.Object) { sortItems(a.Items, order) })).With(lang.Mutates)
}

func copyBetween[T any](source []T, from int32, target []T, to, length int32) {
	if min(from, to, length) < 0 || int(from)+int(length) > len(source) || int(to)+int(length) > len(target) {
		lang.Throw(lang.ArrayIndexOutOfBounds, "arraycopy: %d items from index %d of %d to index %d of %d", length, from, len(source), to, len(target))
	}
	copy(target[to:], source[from:from+length])
}

// arrayCopy is System.arraycopy.
func arrayCopy(source notNull, from int32, target notNull, to, length int32) lang.Void {
	a, b := lang.TypeOf(source), lang.TypeOf(target)
	if a.Elem == nil || b.Elem == nil || !a.SubtypeOf(b) && !b.SubtypeOf(a) {
		lang.Throw(arrayStore, "arraycopy: type mismatch: can not copy %s into %s", a, b)
	}
	if data, isBytes := source.([]byte); isBytes {
		copyBetween(data, from, target.([]byte), to, length)
	} else {
		copyBetween(arrayItems(source), from, arrayItems(target), to, length)
	}
	return lang.Void{}
}
