package lang

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Class is a Java class or interface. Its members are defined on first use, which keeps start-up short.
type Class struct {
	Name   string   // fully qualified, with dots for nested classes too
	Params []string // type parameters
	// Immutable classes may be shared between threads. A call on any other class is assumed to change its receiver.
	Immutable bool

	raw        Type
	superNames []string
	supers     []*Type
	supersOnce sync.Once
	defines    []func(*Members)
	members    *Members
	defineOnce sync.Once
}

var (
	classByName   = map[string]*Class{}
	classBySimple = map[string]*Class{}
)

// Declare adds a class to the library, as in Declare("java.util.ArrayList<E>", "List<E>").
// Call it only while packages initialise.
func Declare(name string, supers ...string) *Class {
	name, params, _ := strings.Cut(strings.TrimSuffix(name, ">"), "<")
	c := NewClass(name, supers...)
	c.Params = strings.FieldsFunc(params, func(r rune) bool { return r == ',' || r == ' ' })
	if classByName[name] != nil {
		panic("lang: class declared twice: " + name)
	}
	classByName[name] = c
	if classBySimple[c.SimpleName()] == nil {
		classBySimple[c.SimpleName()] = c
	}
	return c
}

// DeclareImmutable is Declare for a class whose instances never change.
func DeclareImmutable(name string, supers ...string) *Class {
	c := Declare(name, supers...)
	c.Immutable = true
	return c
}

// NewClass makes a class that is not part of the library, such as a user routine.
func NewClass(name string, supers ...string) *Class {
	c := &Class{Name: name, superNames: supers}
	c.raw = Type{Kind: KindObject, Class: c}
	return c
}

func declareValue(kind Kind, name string, supers ...string) *Class {
	c := DeclareImmutable(name, supers...)
	c.raw.Kind = kind
	return c
}

// The classes that the language itself and column types refer to. Their members are defined in the library.
var (
	ObjectClass       = Declare("java.lang.Object")
	NumberClass       = DeclareImmutable("java.lang.Number")
	ComparableClass   = Declare("java.lang.Comparable<T>")
	CharSequenceClass = Declare("java.lang.CharSequence")
	AutoCloseable     = Declare("java.lang.AutoCloseable")
	EnumClass         = DeclareImmutable("java.lang.Enum")
	IterableClass     = Declare("java.lang.Iterable<E>")
	CollectionClass   = Declare("java.util.Collection<E>", "Iterable<E>")
	ListClass         = Declare("java.util.List<E>", "Collection<E>")
	ArrayListClass    = Declare("java.util.ArrayList<E>", "List<E>")
	MapClass          = Declare("java.util.Map<K,V>")
	BooleanClass      = declareValue(KindBoolean, "java.lang.Boolean", "Comparable<Boolean>")
	ByteClass         = declareValue(KindByte, "java.lang.Byte", "Number", "Comparable<Byte>")
	ShortClass        = declareValue(KindShort, "java.lang.Short", "Number", "Comparable<Short>")
	CharacterClass    = declareValue(KindChar, "java.lang.Character", "Comparable<Character>")
	IntegerClass      = declareValue(KindInt, "java.lang.Integer", "Number", "Comparable<Integer>")
	LongClass         = declareValue(KindLong, "java.lang.Long", "Number", "Comparable<Long>")
	FloatClass        = declareValue(KindFloat, "java.lang.Float", "Number", "Comparable<Float>")
	DoubleClass       = declareValue(KindDouble, "java.lang.Double", "Number", "Comparable<Double>")
	StringClass       = declareValue(KindString, "java.lang.String", "CharSequence", "Comparable<String>")
	DateClass         = declareValue(KindDate, "java.util.Date", "Comparable<Date>")
	SQLDateClass      = declareValue(KindDate, "java.sql.Date", "Date")
	SQLTimeClass      = declareValue(KindDate, "java.sql.Time", "Date")
	TimestampClass    = declareValue(KindDate, "java.sql.Timestamp", "Date")
	DecimalClass      = declareValue(KindDecimal, "java.math.BigDecimal", "Number", "Comparable<BigDecimal>")
	DynamicClass      = Declare("routines.system.Dynamic")
	DocumentClass     = Declare("routines.system.Document")
	ContextClass      = Declare("routines.system.ContextProperties")
)

var valueClasses = [...]*Class{
	nil, BooleanClass, ByteClass, ShortClass, CharacterClass, IntegerClass, LongClass, FloatClass, DoubleClass,
	StringClass, DateClass, DecimalClass, ObjectClass,
}

// LookupClass finds a library class by its qualified or simple name; nil if there is none.
func LookupClass(name string) *Class {
	if c := classByName[name]; c != nil {
		return c
	}
	return classBySimple[name]
}

// Classes lists the library in order of name.
func Classes() []*Class {
	return slices.SortedFunc(maps.Values(classByName), func(a, b *Class) int { return strings.Compare(a.Name, b.Name) })
}

// SimpleName is the name without its package.
func (c *Class) SimpleName() string { return c.Name[strings.LastIndexByte(c.Name, '.')+1:] }

// Type returns the raw type of the class.
func (c *Class) Type() *Type { return &c.raw }

// Of returns the class with type arguments.
func (c *Class) Of(args ...*Type) *Type { return &Type{Kind: c.raw.Kind, Class: c, Args: args} }

// Supers lists the direct supertypes, without Object.
func (c *Class) Supers() []*Type {
	c.supersOnce.Do(func() {
		for _, name := range c.superNames {
			c.supers = append(c.supers, ParseType(name))
		}
	})
	return c.supers
}

// Extends reports whether c is super or inherits from it.
func (c *Class) Extends(super *Class) bool {
	return c == super || super == ObjectClass ||
		slices.ContainsFunc(c.Supers(), func(t *Type) bool { return t.Class.Extends(super) })
}

// Lineage lists c and its ancestors, nearest first and Object last.
func (c *Class) Lineage() []*Class {
	classes := []*Class{c}
	for i := 0; i < len(classes); i++ {
		for _, super := range classes[i].Supers() {
			if !slices.Contains(classes, super.Class) {
				classes = append(classes, super.Class)
			}
		}
	}
	if c != ObjectClass {
		classes = append(classes, ObjectClass)
	}
	return classes
}

// Define registers a function that adds members. Call it from init; a class may have several.
func (c *Class) Define(define func(*Members)) { c.defines = append(c.defines, define) }

// Members returns what the class itself declares, without inherited members.
func (c *Class) Members() *Members {
	c.defineOnce.Do(func() {
		c.members = &Members{class: c, Funcs: map[string][]*Func{}, Fields: map[string]*Field{}}
		for _, define := range c.defines {
			define(c.members)
		}
	})
	return c.members
}
