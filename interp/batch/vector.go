package batch

import (
	"slices"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// Storage says which slice of a Vector holds its values.
type Storage uint8

// The storages.
const (
	InInts Storage = iota
	InFloats
	InStrings
	InDates
	InDecimals
	InObjects
	InFields
)

// Vector is one column of a batch. Null and the one slice that Storage names have an item for each row.
// A null's item is the zero value.
type Vector struct {
	Type    *lang.Type
	Storage Storage
	Null    []bool

	Ints     []int64   // boolean (0 or 1), byte, short, char, int and long
	Floats   []float64 // float and double
	Strings  []string
	Dates    []lang.Date
	Decimals []lang.Decimal
	Objects  []lang.Object

	// A Dynamic column is a vector for each of the columns in Layout. Both are empty until the columns are known.
	Layout Schema
	Fields []*Vector
	// Unfilled is how many of the last fields Java has yet to give a value with addColumnValue.
	Unfilled int
}

// StorageOf returns where a vector of type t keeps its values.
func StorageOf(t *lang.Type) Storage {
	switch {
	case t.Kind <= lang.KindLong:
		return InInts
	case t.Kind <= lang.KindDouble:
		return InFloats
	case t.Class == lang.DynamicClass:
		return InFields
	}
	return InStrings + Storage(t.Kind-lang.KindString)
}

// NewVector returns an empty vector.
func NewVector(t *lang.Type) *Vector { return &Vector{Type: t, Storage: StorageOf(t)} }

// Len is the number of rows.
func (v *Vector) Len() int { return len(v.Null) }

// Resized returns s with length n. It keeps the items of s; those beyond are stale.
func Resized[T any](s []T, n int) []T { return slices.Grow(s, max(n-len(s), 0))[:n] }

// Resize sets the number of rows. Existing rows stay; added ones hold stale values until they are set.
func (v *Vector) Resize(n int) {
	v.Null = Resized(v.Null, n)
	switch v.Storage {
	case InInts:
		v.Ints = Resized(v.Ints, n)
	case InFloats:
		v.Floats = Resized(v.Floats, n)
	case InStrings:
		v.Strings = Resized(v.Strings, n)
	case InDates:
		v.Dates = Resized(v.Dates, n)
	case InDecimals:
		v.Decimals = Resized(v.Decimals, n)
	case InObjects:
		v.Objects = Resized(v.Objects, n)
	case InFields:
		for _, field := range v.Fields {
			field.Resize(n)
		}
	}
}

// SetLayout gives a Dynamic vector its columns. If they are new, every field of every row becomes null.
func (v *Vector) SetLayout(layout Schema) {
	if len(layout) == len(v.Layout) && (len(layout) == 0 || &layout[0] == &v.Layout[0] || layout.Matches(v.Layout)) {
		return
	}
	v.Layout, v.Fields = layout, make([]*Vector, len(layout))
	for i := range layout {
		v.Fields[i] = NewVector(layout[i].Type)
		v.Fields[i].Resize(v.Len())
		for row := range v.Len() {
			v.Fields[i].SetDefault(row)
		}
	}
}

// SetDefault sets a row to Talend's type default: null, or for a primitive 0, false or a space.
func (v *Vector) SetDefault(row int) {
	v.Null[row] = !v.Type.IsPrimitive()
	switch v.Storage {
	case InInts:
		v.Ints[row] = 0
		if v.Type == lang.CharType {
			v.Ints[row] = ' '
		}
	case InFloats:
		v.Floats[row] = 0
	case InStrings:
		v.Strings[row] = ""
	case InDates:
		v.Dates[row] = lang.Date{}
	case InDecimals:
		v.Decimals[row] = lang.Decimal{}
	case InObjects:
		v.Objects[row] = nil
	case InFields:
		for _, field := range v.Fields {
			field.SetDefault(row)
		}
	}
}

// Get returns a row's value, boxed. It allocates, so hot loops read the slices instead.
func (v *Vector) Get(row int) lang.Object {
	if v.Null[row] {
		return nil
	}
	switch v.Type.Kind {
	case lang.KindBoolean:
		return v.Ints[row] != 0
	case lang.KindByte:
		return int8(v.Ints[row])
	case lang.KindShort:
		return int16(v.Ints[row])
	case lang.KindChar:
		return lang.Char(v.Ints[row])
	case lang.KindInt:
		return int32(v.Ints[row])
	case lang.KindLong:
		return v.Ints[row]
	case lang.KindFloat:
		return float32(v.Floats[row])
	case lang.KindDouble:
		return v.Floats[row]
	case lang.KindString:
		return v.Strings[row]
	case lang.KindDate:
		return v.Dates[row]
	case lang.KindDecimal:
		return v.Decimals[row]
	}
	if v.Storage == InFields {
		return &Dynamic{Vector: v, Row: row}
	}
	return v.Objects[row]
}

// Set stores a boxed value; nil stores the type default. A value of another type throws ClassCastException.
func (v *Vector) Set(row int, value lang.Object) {
	if value == nil {
		v.SetDefault(row)
		return
	}
	v.Null[row] = false
	switch v.Type.Kind {
	case lang.KindBoolean:
		v.Ints[row] = Bit(lang.Cast[bool](value))
	case lang.KindByte:
		v.Ints[row] = int64(lang.Cast[int8](value))
	case lang.KindShort:
		v.Ints[row] = int64(lang.Cast[int16](value))
	case lang.KindChar:
		v.Ints[row] = int64(lang.Cast[lang.Char](value))
	case lang.KindInt:
		v.Ints[row] = int64(lang.Cast[int32](value))
	case lang.KindLong:
		v.Ints[row] = lang.Cast[int64](value)
	case lang.KindFloat:
		v.Floats[row] = float64(lang.Cast[float32](value))
	case lang.KindDouble:
		v.Floats[row] = lang.Cast[float64](value)
	case lang.KindString:
		v.Strings[row] = lang.Cast[string](value)
	case lang.KindDate:
		v.Dates[row] = lang.Cast[lang.Date](value)
	case lang.KindDecimal:
		v.Decimals[row] = lang.Cast[lang.Decimal](value)
	default:
		if v.Storage == InFields {
			dynamic := lang.Cast[*Dynamic](value)
			v.Copy(row, dynamic.Vector, dynamic.Row)
		} else {
			v.Objects[row] = value
		}
	}
}

// Bit is how a boolean is kept in Ints.
func Bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// Copy sets a row to a row of a vector of the same kind. A null becomes the type default.
func (v *Vector) Copy(row int, from *Vector, fromRow int) {
	if from.Null[fromRow] && v.Storage != InFields {
		v.SetDefault(row)
		return
	}
	v.Null[row] = from.Null[fromRow]
	switch v.Storage {
	case InInts:
		v.Ints[row] = from.Ints[fromRow]
	case InFloats:
		v.Floats[row] = from.Floats[fromRow]
	case InStrings:
		v.Strings[row] = from.Strings[fromRow]
	case InDates:
		v.Dates[row] = from.Dates[fromRow]
	case InDecimals:
		v.Decimals[row] = from.Decimals[fromRow]
	case InObjects:
		v.Objects[row] = from.Get(fromRow)
	case InFields:
		if len(from.Layout) == 0 {
			v.SetDefault(row)
			return
		}
		v.SetLayout(from.Layout)
		for i, field := range v.Fields {
			field.Copy(row, from.Fields[i], fromRow)
		}
	}
}

// Gather makes v the given rows of a vector with the same storage, in that order.
func (v *Vector) Gather(from *Vector, rows []int32) {
	v.Null = Gathered(v.Null, from.Null, rows)
	switch v.Storage {
	case InInts:
		v.Ints = Gathered(v.Ints, from.Ints, rows)
	case InFloats:
		v.Floats = Gathered(v.Floats, from.Floats, rows)
	case InStrings:
		v.Strings = Gathered(v.Strings, from.Strings, rows)
	case InDates:
		v.Dates = Gathered(v.Dates, from.Dates, rows)
	case InDecimals:
		v.Decimals = Gathered(v.Decimals, from.Decimals, rows)
	case InObjects:
		v.Objects = Gathered(v.Objects, from.Objects, rows)
	case InFields:
		v.SetLayout(from.Layout)
		for i, field := range v.Fields {
			field.Gather(from.Fields[i], rows)
		}
	}
}

// Gathered returns the given items of from, reusing the memory of to.
func Gathered[T any](to, from []T, rows []int32) []T {
	to = Resized(to[:0], len(rows))
	for i, row := range rows {
		to[i] = from[row]
	}
	return to
}

// Dynamic is the value of a Dynamic column as Java sees it: a view of one row, so that changes reach the batch.
type Dynamic struct {
	Vector *Vector
	Row    int
	owned  bool
}

// NewDynamic returns a value without columns that belongs to no batch.
func NewDynamic() *Dynamic {
	d := &Dynamic{Vector: NewVector(lang.DynamicClass.Type()), owned: true}
	d.Vector.Resize(1)
	return d
}

// Clone returns a copy that belongs to no batch.
func (d *Dynamic) Clone() *Dynamic {
	clone := NewDynamic()
	clone.Vector.SetLayout(d.Vector.Layout)
	for i, field := range clone.Vector.Fields {
		field.Set(0, lang.Detach(d.Vector.Fields[i].Get(d.Row)))
	}
	return clone
}

// Detached returns a value that outlives the batch.
func (d *Dynamic) Detached() lang.Object {
	if d.owned {
		return d
	}
	return d.Clone()
}

// JavaClass implements [lang.Instance].
func (d *Dynamic) JavaClass() *lang.Class { return lang.DynamicClass }

// Join returns the values as text with a separator between them.
func (d *Dynamic) Join(separator string) string {
	var text []byte
	for i, field := range d.Vector.Fields {
		if i > 0 {
			text = append(text, separator...)
		}
		if !field.Null[d.Row] {
			text = append(text, lang.ToString(field.Get(d.Row))...)
		}
	}
	return string(text)
}

func (d *Dynamic) String() string { return d.Join(" - ") }
