package lang

import (
	"iter"
	"slices"

	"github.com/jobscript/jobscript/interp/java/decimal"
)

// Object is any Java reference; nil is null.
type Object interface{}

// Void is the result of a function that returns nothing.
type Void struct{}

// Char is Java's char, one UTF-16 code unit.
type Char uint16

// Decimal is java.math.BigDecimal.
type Decimal = decimal.Decimal

// Date is java.util.Date, held as a value.
type Date struct {
	Millis int64 // since 1970-01-01 UTC
	Flavor DateFlavor
	Offset int16 // minutes east of UTC, for a ZonedDate
	Nanos  int32 // beyond Millis, for a Timestamp on its way from one database to another
}

// DateFlavor tells the subclasses of java.util.Date apart; they print differently.
type DateFlavor uint8

// The flavors. A ZonedDate is Talend's date that remembers the offset it was parsed with.
const (
	PlainDate DateFlavor = iota
	SQLDate
	SQLTime
	Timestamp
	ZonedDate
)

// Opt is a value that may be null. Its zero value is null.
type Opt[T any] struct {
	V     T
	Valid bool
}

// Some returns a value that is not null.
func Some[T any](v T) Opt[T] { return Opt[T]{V: v, Valid: true} }

// Get returns the value, or throws NullPointerException.
func (o Opt[T]) Get() T {
	if !o.Valid {
		ThrowNull()
	}
	return o.V
}

// Or returns the value, or fallback for null.
func (o Opt[T]) Or(fallback T) T {
	if o.Valid {
		return o.V
	}
	return fallback
}

// Object returns the value as a reference.
func (o Opt[T]) Object() Object {
	if o.Valid {
		return o.V
	}
	return nil
}

// Instance is a value of a library class. It may also implement [fmt.Stringer] for toString, and [Equaler],
// [Comparer] and [Iterable].
type Instance interface {
	JavaClass() *Class
}

// Equaler overrides equals and hashCode.
type Equaler interface {
	Equals(other Object) bool
	HashCode() int32
}

// Comparer is java.lang.Comparable.
type Comparer interface {
	CompareTo(other Object) int32
}

// Iterable is what an enhanced for loop walks.
type Iterable interface {
	All() iter.Seq[Object]
}

// Array is any Java array except byte[], which is a Go []byte.
type Array struct {
	Elem  *Type
	Items []Object
}

// All implements [Iterable].
func (a *Array) All() iter.Seq[Object] { return slices.Values(a.Items) }

// NewArray makes a Java array of boxed copies of items.
func NewArray[T any](elem *Type, items []T) *Array {
	a := &Array{Elem: elem, Items: make([]Object, len(items))}
	for i, item := range items {
		a.Items[i] = item
	}
	return a
}

// Enum is a constant of a library enum. Each constant exists once.
type Enum struct {
	Class   *Class
	Name    string
	Ordinal int32
}

// JavaClass implements [Instance].
func (e *Enum) JavaClass() *Class { return e.Class }

func (e *Enum) String() string { return e.Name }

// CompareTo implements [Comparer].
func (e *Enum) CompareTo(other Object) int32 { return e.Ordinal - Cast[*Enum](other).Ordinal }

// List is every java.util.List, and the value of an id_List column.
type List struct {
	Items []Object
	Class *Class // nil for ArrayList
	// Fixed lists cannot change their size; Frozen ones cannot change at all.
	Fixed, Frozen bool
}

// JavaClass implements [Instance].
func (l *List) JavaClass() *Class {
	if l.Class != nil {
		return l.Class
	}
	return ArrayListClass
}

// All implements [Iterable].
func (l *List) All() iter.Seq[Object] {
	return func(yield func(Object) bool) {
		size := len(l.Items)
		for i := 0; i != len(l.Items); i++ {
			if len(l.Items) != size {
				panic(&Throwable{Class: ConcurrentModification})
			}
			if !yield(l.Items[i]) {
				return
			}
		}
	}
}

func (l *List) String() string { return Bracketed(slices.Values(l.Items)) }

// Equals implements [Equaler].
func (l *List) Equals(other Object) bool {
	m, ok := other.(*List)
	return ok && slices.EqualFunc(l.Items, m.Items, Equals)
}

// HashCode implements [Equaler].
func (l *List) HashCode() int32 {
	hash := int32(1)
	for _, item := range l.Items {
		hash = 31*hash + HashCode(item)
	}
	return hash
}

// Bracketed prints items as Java's collections do: [a, b].
func Bracketed(items iter.Seq[Object]) string {
	text, separator := []byte{'['}, ""
	for item := range items {
		text = append(append(text, separator...), ToString(item)...)
		separator = ", "
	}
	return string(append(text, ']'))
}

// Map is java.util.Map. The library builds every Map method on these.
type Map interface {
	Instance
	Len() int
	Get(key Object) (value Object, found bool)
	Put(key, value Object) (previous Object)
	Remove(key Object) (previous Object)
	// Entries walks a snapshot, in the map's own order.
	Entries() iter.Seq2[Object, Object]
}
