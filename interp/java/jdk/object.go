// Package jdk is the part of the Java class library that jobs use. Importing it fills the function table of [lang].
package jdk

import (
	"strings"
	"sync"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// notNull is the Go type of a parameter that takes any object, and throws NullPointerException on null.
type notNull interface{}

// retained returns o in a form that may outlive its row: a string may be a view into a buffer that is reused.
func retained(o lang.Object) lang.Object {
	if text, ok := o.(string); ok {
		return strings.Clone(text)
	}
	return o
}

func orThrow[T any](value T, thrown *lang.Throwable) T {
	if thrown != nil {
		panic(thrown)
	}
	return value
}

func throwBare(class *lang.Class) { panic(&lang.Throwable{Class: class}) }

func itself[T any](v T) T { return v }

// optionalText is null unless present.
func optionalText(text string, present bool) lang.Opt[string] {
	return lang.Opt[string]{V: text, Valid: present}
}

// valuesOf unboxes the items of an array.
func valuesOf[T any](array *lang.Array) []T {
	values := make([]T, len(array.Items))
	for i, item := range array.Items {
		values[i] = lang.Cast[T](item)
	}
	return values
}

// defineEnum adds the constants of an enum, with values and valueOf.
func defineEnum(m *lang.Members, constants []*lang.Enum) {
	class := constants[0].Class
	for _, constant := range constants {
		m.Constant(class.Name+" "+constant.Name, constant)
	}
	m.Static(class.Name+"[] values()", lang.Fn0(func() *lang.Array { return lang.NewArray(class.Type(), constants) }))
	m.Static(class.Name+" valueOf(String name)", lang.Fn1(func(name string) *lang.Enum {
		for _, constant := range constants {
			if constant.Name == name {
				return constant
			}
		}
		panic(lang.NewThrowable(lang.IllegalArgument, "No enum constant %s.%s", class.Name, name))
	}))
}

// declareEnum declares an enum with the constants in names, and returns a function that gives them.
func declareEnum(class *lang.Class, names string) func() []*lang.Enum {
	constants := sync.OnceValue(func() (list []*lang.Enum) {
		for name := range strings.FieldsSeq(names) {
			list = append(list, &lang.Enum{Class: class, Name: name, Ordinal: int32(len(list))})
		}
		return list
	})
	class.Define(func(m *lang.Members) { defineEnum(m, constants()) })
	return constants
}

var (
	classClass    = lang.DeclareImmutable("java.lang.Class")
	objectsClass  = lang.Declare("java.util.Objects")
	optionalClass = lang.DeclareImmutable("java.util.Optional<T>")
)

// classValue is a java.lang.Class.
type classValue struct{ name, simpleName string }

// ClassOf returns the java.lang.Class of a type, for getClass and class literals.
func ClassOf(t *lang.Type) lang.Object {
	if t.Class != nil {
		t = t.Class.Type()
	}
	return classValue{lang.RuntimeName(t), t.String()}
}

func (classValue) JavaClass() *lang.Class { return classClass }
func (c classValue) String() string       { return "class " + c.name }

type plainObject struct{ _ byte } // not empty, so that each has its own address

func (*plainObject) JavaClass() *lang.Class { return lang.ObjectClass }

type optionalValue struct{ value lang.Object }

func (optionalValue) JavaClass() *lang.Class { return optionalClass }

func (o optionalValue) String() string {
	if o.value == nil {
		return "Optional.empty"
	}
	return "Optional[" + lang.ToString(o.value) + "]"
}

func (o optionalValue) HashCode() int32 { return lang.HashCode(o.value) }

func (o optionalValue) Equals(other lang.Object) bool {
	p, ok := other.(optionalValue)
	return ok && lang.Equals(o.value, p.value)
}

func init() {
	lang.ObjectClass.Define(defineObject)
	objectsClass.Define(defineObjects)
	optionalClass.Define(defineOptional)
	classClass.Define(func(m *lang.Members) {
		m.Method("String getName()", lang.Fn1(func(c classValue) string { return c.name }))
		m.Method("String getSimpleName()", lang.Fn1(func(c classValue) string { return c.simpleName }))
	})
	lang.ComparableClass.Define(func(m *lang.Members) {
		m.Method("int compareTo(T other)", lang.Fn2(lang.Compare)).ReadOnly()
	})
	lang.EnumClass.Define(func(m *lang.Members) {
		m.Method("String name()", lang.Fn1(func(e *lang.Enum) string { return e.Name }))
		m.Method("int ordinal()", lang.Fn1(func(e *lang.Enum) int32 { return e.Ordinal }))
		m.Method("int compareTo(Enum other)", lang.Fn2(lang.Compare))
	})
}

func defineObject(m *lang.Members) {
	m.New("()", lang.Fn0(func() *plainObject { return &plainObject{} }))
	m.Method("String toString()", lang.Fn1(func(o notNull) string { return lang.ToString(o) })).Describe("The value as text.")
	m.Method("boolean equals(Object other)", lang.Fn2(func(o notNull, other lang.Object) bool { return lang.Equals(o, other) })).
		Describe("Whether the other value has the same class and content.")
	m.Method("int hashCode()", lang.Fn1(func(o notNull) int32 { return lang.HashCode(o) }))
	m.Method("Class getClass()", lang.Fn1(func(o notNull) lang.Object { return ClassOf(lang.TypeOf(o)) }))
}

func defineObjects(m *lang.Members) {
	orElse := func(o, fallback lang.Object) lang.Object {
		if o == nil {
			return fallback
		}
		return o
	}
	m.Static("boolean equals(Object a, Object b)", lang.Fn2(lang.Equals)).Describe("Whether a equals b; two nulls are equal.")
	m.Static("boolean isNull(Object value)", lang.Fn1(func(o lang.Object) bool { return o == nil }))
	m.Static("boolean nonNull(Object value)", lang.Fn1(func(o lang.Object) bool { return o != nil }))
	m.Static("int hashCode(Object value)", lang.Fn1(lang.HashCode))
	m.Static("int hash(Object... values)", lang.Fn1(arrayHash))
	m.Static("String toString(Object value)", lang.Fn1(lang.ToString))
	m.Static("String toString(Object value, String ifNull)", lang.Fn2(func(o lang.Object, ifNull lang.Opt[string]) lang.Opt[string] {
		if o == nil {
			return ifNull
		}
		return lang.Some(lang.ToString(o))
	})).Describe("The value as text, or ifNull.")
	m.Static("T requireNonNull(T value)", lang.Fn1(func(o notNull) lang.Object { return o }))
	m.Static("T requireNonNull(T value, String message)", lang.Fn2(func(o lang.Object, message lang.Opt[string]) lang.Object {
		if o == nil {
			panic(newException(lang.NullPointer, message, nil))
		}
		return o
	}))
	m.Static("T requireNonNullElse(T value, T fallback)", lang.Fn2(func(o, fallback lang.Object) lang.Object {
		return lang.Cast[notNull](orElse(o, fallback))
	}))
}

func defineOptional(m *lang.Members) {
	get := lang.Fn1(func(o optionalValue) lang.Object {
		if o.value == nil {
			lang.Throw(NoSuchElement, "No value present")
		}
		return o.value
	})
	m.Static("Optional<T> empty()", lang.Fn0(func() optionalValue { return optionalValue{} }))
	m.Static("Optional<T> of(T value)", lang.Fn1(func(o notNull) optionalValue { return optionalValue{retained(o)} }))
	m.Static("Optional<T> ofNullable(T value)", lang.Fn1(func(o lang.Object) optionalValue { return optionalValue{retained(o)} }))
	m.Method("boolean isPresent()", lang.Fn1(func(o optionalValue) bool { return o.value != nil }))
	m.Method("boolean isEmpty()", lang.Fn1(func(o optionalValue) bool { return o.value == nil }))
	m.Method("T get()", get)
	m.Method("T orElseThrow()", get)
	m.Method("T orElse(T fallback)", lang.Fn2(func(o optionalValue, fallback lang.Object) lang.Object {
		if o.value == nil {
			return fallback
		}
		return o.value
	})).Describe("The value, or fallback if there is none.")
}
