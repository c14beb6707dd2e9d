// Package lang is the run-time model of Java: types, values, exceptions, and the table of classes and functions that
// the checker, both evaluators and the editor share.
//
// A Java value is a plain Go value: bool, int8, int16, [Char], int32, int64, float32, float64, string, [Date],
// [Decimal], []byte, *[Array], or a type that implements [Instance]. Where a value type may be null it is wrapped in
// [Opt]; as an [Object], null is nil.
package lang

import "strings"

// Kind is the Go representation of a Java type. A primitive and its box share a kind.
type Kind uint8

// The kinds. The numeric ones are in the order of Java's widening conversions.
const (
	KindVoid Kind = iota
	KindBoolean
	KindByte
	KindShort
	KindChar
	KindInt
	KindLong
	KindFloat
	KindDouble
	KindString
	KindDate
	KindDecimal
	KindObject
)

// IsNumeric reports whether k is a primitive number or char, boxed or not.
func (k Kind) IsNumeric() bool { return k >= KindByte && k <= KindDouble }

// IsIntegral reports whether k is byte, short, char, int or long, boxed or not.
func (k Kind) IsIntegral() bool { return k >= KindByte && k <= KindLong }

// Type is a static Java type. Exactly one of Class, Elem and Variable is set, except for primitives and null.
type Type struct {
	Kind     Kind
	Class    *Class
	Args     []*Type // the type arguments of Class; none for a raw type
	Elem     *Type   // set for an array
	Variable string  // set for a type variable in a signature
	name     string
}

// The primitive types, and the type of the null literal.
var (
	VoidType    = &Type{Kind: KindVoid, name: "void"}
	BooleanType = &Type{Kind: KindBoolean, name: "boolean"}
	ByteType    = &Type{Kind: KindByte, name: "byte"}
	ShortType   = &Type{Kind: KindShort, name: "short"}
	CharType    = &Type{Kind: KindChar, name: "char"}
	IntType     = &Type{Kind: KindInt, name: "int"}
	LongType    = &Type{Kind: KindLong, name: "long"}
	FloatType   = &Type{Kind: KindFloat, name: "float"}
	DoubleType  = &Type{Kind: KindDouble, name: "double"}
	NullType    = &Type{Kind: KindObject, name: "null"}
)

var primitives = [...]*Type{VoidType, BooleanType, ByteType, ShortType, CharType, IntType, LongType, FloatType, DoubleType}

// The reference types that the language itself and column types refer to.
var (
	ObjectType  = ObjectClass.Type()
	StringType  = StringClass.Type()
	DateType    = DateClass.Type()
	DecimalType = DecimalClass.Type()
	BytesType   = ArrayOf(ByteType)
)

// Primitive returns the primitive type with that keyword, or nil.
func Primitive(keyword string) *Type {
	for _, t := range primitives {
		if t.name == keyword {
			return t
		}
	}
	return nil
}

// ArrayOf returns the type elem[].
func ArrayOf(elem *Type) *Type { return &Type{Kind: KindObject, Elem: elem} }

// IsPrimitive reports whether t cannot be null.
func (t *Type) IsPrimitive() bool { return t.Kind <= KindDouble && t.Class == nil }

// Boxed returns Integer for int and so on, and t itself for a reference type.
func (t *Type) Boxed() *Type {
	if t.IsPrimitive() && t.Kind != KindVoid {
		return valueClasses[t.Kind].Type()
	}
	return t
}

// Unboxed returns int for Integer and so on, and t itself for any other type.
func (t *Type) Unboxed() *Type {
	if t.Kind <= KindDouble {
		return primitives[t.Kind]
	}
	return t
}

// Same reports whether t and u are one type once type arguments are erased.
func (t *Type) Same(u *Type) bool {
	if t.Elem != nil && u.Elem != nil {
		return t.Elem.Same(u.Elem)
	}
	return t == u || t.Class != nil && t.Class == u.Class
}

// SubtypeOf reports whether a reference of type t is also one of type u, ignoring type arguments.
func (t *Type) SubtypeOf(u *Type) bool {
	switch {
	case t.IsPrimitive() || u.IsPrimitive():
		return t == u
	case t == NullType || u.Class == ObjectClass || u.Variable != "":
		return true
	case t.Elem != nil && u.Elem != nil:
		return t.Elem.SubtypeOf(u.Elem)
	}
	return t.Class != nil && u.Class != nil && t.Class.Extends(u.Class)
}

// Substitute replaces type variables. One that has no binding becomes Object.
func (t *Type) Substitute(bindings map[string]*Type) *Type {
	switch {
	case t.Variable != "":
		if bound := bindings[t.Variable]; bound != nil {
			return bound
		}
		return ObjectType
	case t.Elem != nil:
		return ArrayOf(t.Elem.Substitute(bindings))
	case len(t.Args) == 0:
		return t
	}
	args := make([]*Type, len(t.Args))
	for i, arg := range t.Args {
		args[i] = arg.Substitute(bindings)
	}
	return t.Class.Of(args...)
}

// Bindings maps the type parameters of t's class to t's arguments.
func (t *Type) Bindings() map[string]*Type {
	bindings := map[string]*Type{}
	if t.Class != nil && len(t.Args) == len(t.Class.Params) {
		for i, param := range t.Class.Params {
			bindings[param] = t.Args[i]
		}
	}
	return bindings
}

// As views t as its supertype of class c, with the type arguments carried over; nil if it has none such.
func (t *Type) As(c *Class) *Type {
	if t.Class == nil || !t.Class.Extends(c) {
		return nil
	}
	if t.Class == c {
		return t
	}
	for _, super := range t.Class.Supers() {
		if super.Class.Extends(c) {
			return super.Substitute(t.Bindings()).As(c)
		}
	}
	return ObjectType
}

// Zero is the value of a field of type t that was never assigned.
func (t *Type) Zero() Object {
	if !t.IsPrimitive() {
		return nil
	}
	return [...]Object{nil, false, int8(0), int16(0), Char(0), int32(0), int64(0), float32(0), float64(0)}[t.Kind]
}

func (t *Type) String() string {
	switch {
	case t.Elem != nil:
		return t.Elem.String() + "[]"
	case t.Class == nil:
		return t.name + t.Variable
	case len(t.Args) == 0:
		return t.Class.SimpleName()
	}
	args := make([]string, len(t.Args))
	for i, arg := range t.Args {
		args[i] = arg.String()
	}
	return t.Class.SimpleName() + "<" + strings.Join(args, ", ") + ">"
}
