// Package batch holds rows as reusable batches of typed columns.
package batch

import (
	"maps"
	"slices"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Unset is the Length or Precision of a column that has none.
const Unset = -1

// Column describes one column.
type Column struct {
	Name      string
	Type      *lang.Type // int for an id_Integer that is not nullable, Integer for one that is
	Nullable  bool
	Key       bool
	Length    int
	Precision int
	Pattern   string      // of a date, as SimpleDateFormat reads it
	Default   source.Text // Java; blank for none
	DBName    string      // the name in a database, if it differs
	DBType    string
	DBMS      string      // of a Dynamic column's field: the kind of database that DBType comes from
	Span      source.Span // of the name
}

// Schema is the columns of a flow.
type Schema []Column

var typeByID = map[string]*lang.Type{
	"id_Boolean": lang.BooleanType, "id_Byte": lang.ByteType, "id_Short": lang.ShortType, "id_Character": lang.CharType,
	"id_Integer": lang.IntType, "id_Long": lang.LongType, "id_Float": lang.FloatType, "id_Double": lang.DoubleType,
	"id_String": lang.StringType, "id_Date": lang.DateType, "id_BigDecimal": lang.DecimalType, "id_byte[]": lang.BytesType,
	"id_Object": lang.ObjectType, "id_List": lang.ListClass.Type(), "id_Document": lang.DocumentClass.Type(),
	"id_Dynamic": lang.DynamicClass.Type(),
}

// TypeOf returns the Java type of a column type such as id_Integer; nil if there is no such type.
func TypeOf(id string, nullable bool) *lang.Type {
	t := typeByID[id]
	if t != nil && nullable {
		return t.Boxed()
	}
	return t
}

// TypeIDs lists the column types.
func TypeIDs() []string { return slices.Sorted(maps.Keys(typeByID)) }

// NewColumn returns a nullable column, or one that is not if t is primitive.
func NewColumn(name string, t *lang.Type) Column {
	return Column{Name: name, Type: t, Nullable: !t.IsPrimitive(), Length: Unset, Precision: Unset}
}

// TypeID returns the column's type as a script spells it.
func (c *Column) TypeID() string {
	for id, t := range typeByID {
		if t.Same(c.Type.Unboxed()) {
			return id
		}
	}
	return "id_Object"
}

// IsDynamic reports whether the column stands for columns that are known only at run time.
func (c *Column) IsDynamic() bool { return c.Type.Class == lang.DynamicClass }

// IsText reports whether the column takes text as it is: a String or an Object.
func (c *Column) IsText() bool {
	return c.Type.Kind == lang.KindString || c.Type.Class == lang.ObjectClass
}

// Index returns the position of the column with that name, or -1.
func (s Schema) Index(name string) int {
	for i := range s {
		if s[i].Name == name {
			return i
		}
	}
	return -1
}

// Names lists the names of the columns.
func (s Schema) Names() []string {
	names := make([]string, len(s))
	for i := range s {
		names[i] = s[i].Name
	}
	return names
}

// Dynamic returns the position of the Dynamic column, or -1.
func (s Schema) Dynamic() int {
	return slices.IndexFunc(s, func(c Column) bool { return c.IsDynamic() })
}

// Matches reports whether two schemas have the same names and kinds in the same order.
func (s Schema) Matches(other Schema) bool {
	return slices.EqualFunc(s, other, func(a, b Column) bool { return a.Name == b.Name && a.Type.Kind == b.Type.Kind })
}
