package code

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	metadataClass     = lang.Declare("routines.system.DynamicMetadata")
	metadataListClass = lang.Declare("routines.system.DynamicMetadataList", "Iterable<DynamicMetadata>")
)

func init() {
	lang.DynamicClass.Define(defineDynamic)
	metadataClass.Define(defineMetadata)
	metadataListClass.Define(defineMetadataList)
}

// reshapes marks a change to the columns, which the rows of a batch share.
const reshapes = lang.RowByRow

func defineDynamic(m *lang.Members) {
	type dynamic = *batch.Dynamic
	m.New("()", lang.Fn0(batch.NewDynamic))
	m.Method("int getColumnCount()", lang.Fn1(columnCount)).ReadOnly().Describe("The number of columns.")
	m.Method("int getIndex(String name)", lang.Fn2(func(d dynamic, name string) int32 { return int32(d.Vector.Layout.Index(name)) })).
		ReadOnly().Describe("The position of a column, or -1.")
	m.Method("DynamicMetadata getColumnMetadata(int index)", lang.Fn2(columnMetadata)).ReadOnly().Describe("The name and type of a column.")
	m.Method("Object getColumnValue(int index)", lang.Fn2(func(d dynamic, i int32) lang.Object { return d.Vector.Fields[checked(d, i)].Get(d.Row) })).
		ReadOnly().Describe("The value of a column.")
	m.Method("Object getColumnValue(String name)", lang.Fn2(func(d dynamic, name string) lang.Object {
		if i := d.Vector.Layout.Index(name); i >= 0 {
			return d.Vector.Fields[i].Get(d.Row)
		}
		return nil
	})).ReadOnly().Describe("The value of a column; null if there is none of that name.")
	m.Method("void setColumnValue(int index, Object value)", lang.Do3(setColumnValue)).Describe("Changes the value of a column.")
	m.Method("void addColumnValue(Object value)", lang.Do2(func(env *lang.Env, d dynamic, value lang.Object) {
		setColumnValue(env, d, columnCount(d)-int32(d.Vector.Unfilled), value)
		d.Vector.Unfilled--
	})).With(reshapes).Describe("Gives a value to the first column that has none yet.")
	m.Method("void clearColumnValues()", lang.Do1(func(_ *lang.Env, d dynamic) {
		for _, field := range d.Vector.Fields {
			field.SetDefault(d.Row)
		}
		d.Vector.Unfilled = len(d.Vector.Fields)
	})).With(reshapes).Describe("Empties every column, for addColumnValue.")
	for _, name := range []string{"clone", "copy"} {
		m.Method("Dynamic "+name+"()", lang.Fn1(dynamic.Clone)).ReadOnly().Describe("A copy that does not change with the row.")
	}
	m.Method("String toString(String separator)", lang.Fn2(dynamic.Join)).ReadOnly().Describe("The values with a separator between them.")
	m.Method("DynamicMetadataList "+lang.FieldPrefix+"metadatas()", lang.Fn1(func(d dynamic) metadataList { return metadataList{d} })).ReadOnly()
}

func columnCount(d *batch.Dynamic) int32 { return int32(len(d.Vector.Layout)) }

func checked(d *batch.Dynamic, index int32) int {
	if index < 0 || index >= columnCount(d) {
		lang.Throw(lang.IndexOutOfBounds, "Index %d out of bounds for length %d", index, columnCount(d))
	}
	return int(index)
}

func columnMetadata(d *batch.Dynamic, index int32) *metadata {
	return &metadata{d.Vector, checked(d, index)}
}

func setColumnValue(_ *lang.Env, d *batch.Dynamic, index int32, value lang.Object) {
	field := d.Vector.Fields[checked(d, index)]
	if value != nil && field.Type.Kind == lang.KindString { // Talend keeps any object, and writes its text
		value = lang.ToString(value)
	}
	field.Set(d.Row, lang.Detach(value))
}

// metadataList is the field metadatas. Its changes reach the Dynamic value.
type metadataList struct{ of *batch.Dynamic }

func (metadataList) JavaClass() *lang.Class { return metadataListClass }

func (l metadataList) All() iter.Seq[lang.Object] {
	return func(yield func(lang.Object) bool) {
		for i := int32(0); i < columnCount(l.of) && yield(columnMetadata(l.of, i)); {
			i++
		}
	}
}

func defineMetadataList(m *lang.Members) {
	m.Method("int size()", lang.Fn1(func(l metadataList) int32 { return columnCount(l.of) })).ReadOnly()
	m.Method("DynamicMetadata get(int index)", lang.Fn2(func(l metadataList, i int32) *metadata { return columnMetadata(l.of, i) })).ReadOnly()
	m.Method("boolean add(DynamicMetadata column)", lang.Fn2(func(l metadataList, added *metadata) bool {
		v, column := l.of.Vector, *added.column()
		v.Layout, v.Fields = append(slices.Clip(v.Layout), column), append(slices.Clip(v.Fields), nullField(column, v.Len()))
		v.Unfilled++
		return true
	})).With(reshapes).Describe("Adds a copy of the column at the end.")
}

func nullField(column batch.Column, rows int) *batch.Vector {
	field := batch.NewVector(column.Type)
	field.Resize(rows)
	for row := range rows {
		field.SetDefault(row)
	}
	return field
}

// metadata is one column of a Dynamic vector. A new one has a vector to itself.
type metadata struct {
	vector *batch.Vector
	index  int
}

func (*metadata) JavaClass() *lang.Class { return metadataClass }

func (m *metadata) column() *batch.Column { return &m.vector.Layout[m.index] }

// property adds a getter and a setter. A layout may be shared with other batches, so the setter changes a copy.
func property[T any](m *lang.Members, javaType, getter, setter string, get func(*batch.Column) T, set func(*batch.Column, T)) {
	m.Method(javaType+" "+getter+"()", lang.Fn1(func(md *metadata) T { return get(md.column()) })).ReadOnly()
	m.Method("void "+setter+"("+javaType+" value)", lang.Do2(func(_ *lang.Env, md *metadata, value T) {
		v := md.vector
		v.Layout, v.Fields = slices.Clone(v.Layout), slices.Clone(v.Fields)
		if set(md.column(), value); !md.column().Type.Same(v.Fields[md.index].Type) {
			old := v.Fields[md.index]
			v.Fields[md.index] = nullField(*md.column(), v.Len())
			for row := range v.Len() {
				v.Fields[md.index].Set(row, old.Get(row))
			}
		}
	})).With(reshapes)
}

func defineMetadata(m *lang.Members) {
	type column = *batch.Column
	m.New("()", lang.Fn0(func() *metadata {
		v := batch.NewVector(lang.DynamicClass.Type())
		v.SetLayout(batch.Schema{batch.NewColumn("", lang.StringType)})
		return &metadata{vector: v}
	}))
	text := func(name string, field func(column) *string) {
		property(m, "String", "get"+name, "set"+name, func(c column) string { return *field(c) }, func(c column, s string) { *field(c) = strings.Clone(s) })
	}
	number := func(name string, field func(column) *int) {
		property(m, "int", "get"+name, "set"+name, func(c column) int32 { return int32(*field(c)) }, func(c column, n int32) { *field(c) = int(n) })
	}
	flag := func(name string, field func(column) *bool) {
		property(m, "boolean", "is"+name, "set"+name, func(c column) bool { return *field(c) }, func(c column, b bool) { *field(c) = b })
	}
	text("Name", func(c column) *string { return &c.Name })
	text("DbType", func(c column) *string { return &c.DBType })
	text("Format", func(c column) *string { return &c.Pattern })
	number("Length", func(c column) *int { return &c.Length })
	number("Precision", func(c column) *int { return &c.Precision })
	flag("Key", func(c column) *bool { return &c.Key })
	flag("Nullable", func(c column) *bool { return &c.Nullable })
	property(m, "String", "getDbName", "setDbName",
		func(c column) string { return cmp.Or(c.DBName, c.Name) }, func(c column, name string) { c.DBName = strings.Clone(name) })
	property(m, "String", "getType", "setType", column.TypeID, func(c column, id string) {
		if batch.TypeOf(id, true) == nil {
			lang.Throw(lang.IllegalArgument, "there is no column type %s", id)
		}
		c.Type = batch.TypeOf(id, true)
	})
	m.Method("int getColumnPosition()", lang.Fn1(func(md *metadata) int32 { return int32(md.index) })).ReadOnly()
}
