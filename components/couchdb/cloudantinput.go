package couchdb

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func cloudantInputSpec() *component.Spec {
	return &component.Spec{
		Name: "tCloudantInput",
		Doc: "Reads databases of one Cloudant server: a row for each document, and a column for each field. A Dynamic column " +
			"takes the other fields of the first document; fields that only later documents have are reported as dropped data.",
		Settings: cloudantSettings(
			component.String("DATABASES", "", "The databases, separated by commas. They are read in this order.").Needed(),
			component.ColumnName("DATABASE_COLUMN", "A column to fill with the name of each document's database."),
			pageSizeSetting,
			component.Flag("DIE_ON_ERROR", false, "Fails at a document whose field does not fit its column."),
		),
		Outputs:     []component.Connector{component.Flow, component.Reject},
		Nulls:       component.AnyNulls,
		NeedsOutput: true,
		DefaultSchema: func(*component.Node) batch.Schema {
			return batch.Schema{batch.NewColumn("fields", lang.DynamicClass.Type())}
		},
		Globals: []component.Global{component.LinesOut},
		Traits:  component.Traits{Mode: component.InOrder},
		Example: cloudantExample(),
		Check:   checkCloudantInput,
	}
}

func parseDatabases(list string) ([]string, error) {
	names := strings.FieldsFunc(list, func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
	if len(names) == 0 {
		return nil, errors.New("name at least one database")
	}
	for _, name := range names {
		if _, err := databaseName(name); err != nil {
			return nil, err
		}
	}
	return names, nil
}

func checkCloudantInput(n *component.Node) component.Opener {
	connect, names, pageSize := checkCloudant(n), component.Parsed(n.Settings, "DATABASES", parseDatabases), store.Positive(n.Settings, "PAGE_SIZE")
	defaults, dieOnError, nameColumn := n.Defaults(n.Schema), n.Flag("DIE_ON_ERROR"), -1
	if n.Plain("DATABASE_COLUMN") != "" {
		nameColumn = n.Column("DATABASE_COLUMN", n.Schema)
	}
	return func(r *component.Run) (component.Operator, error) {
		s, err := connect(r)
		if err != nil {
			return nil, err
		}
		in := &cloudantInput{
			Run: r, pageSize: pageSize.Or(r, defaultPageSize), out: r.Main.Emitter(), rejects: r.Rejects(n.Schema, dieOnError),
			nameColumn: nameColumn, dynamic: n.Schema.Dynamic(), slots: map[string]int{},
		}
		for i := range n.Schema {
			if i != in.dynamic {
				in.addField(&n.Schema[i], defaults[i].Get(r), i)
			}
		}
		return in, in.find(s, names.Get(r))
	}
}

type cloudantInput struct {
	component.NoEnd
	*component.Run
	databases           []*database
	pageSize            int
	out                 *component.Emitter
	rejects             *component.Rejects
	nameColumn, dynamic int

	fields    []documentField
	slots     map[string]int // the position in fields of each name
	laidOut   bool
	documents int64
}

// documentField fills one column, or one of the Dynamic column's.
type documentField struct {
	valueReader
	vector *batch.Vector
	value  gjson.Result
	isName bool
}

func (in *cloudantInput) addField(column *batch.Column, byDefault lang.Object, index int) {
	if index != in.nameColumn {
		in.slots[fieldName(column)] = len(in.fields)
	}
	in.fields = append(in.fields, documentField{valueReader: newValueReader(in.Run, column, byDefault), vector: in.out.Cols[index], isName: index == in.nameColumn})
}

// find makes sure of every database before any row is read.
func (in *cloudantInput) find(s *server, names []string) error {
	for _, name := range names {
		db := s.database(name)
		found, err := db.isReadable(in.Run)
		if err != nil {
			return err
		}
		if found {
			in.databases = append(in.databases, db)
		}
	}
	return nil
}

func (in *cloudantInput) Produce() error {
	for _, db := range in.databases {
		all := &query{db: db, options: map[string]json.RawMessage{"include_docs": json.RawMessage("true")}, limit: unlimited, pageSize: in.pageSize}
		for row, err := range all.rows(in.Run) {
			if err == nil && !strings.HasPrefix(row.id, "_design/") {
				err = in.emit(db, row)
			}
			if err != nil || in.Stopped() {
				return err
			}
		}
	}
	return nil
}

func (in *cloudantInput) emit(db *database, from *viewRow) error {
	document, origin := gjson.Parse(lang.View(from.doc)), in.documents
	if !document.IsObject() { // deleted while it was being read
		return nil
	}
	if in.documents++; in.dynamic >= 0 && !in.laidOut {
		in.layOut(document)
	}
	var others []string
	for name, value := range document.ForEach {
		if slot, known := in.slots[name.Str]; known {
			in.fields[slot].value = value
		} else if in.dynamic >= 0 && value.Type != gjson.Null {
			others = append(others, name.Str)
		}
	}
	row := in.out.Add(origin)
	if in.dynamic >= 0 {
		in.out.Cols[in.dynamic].Null[row] = false
	}
	var bad error
	for i := range in.fields {
		field := &in.fields[i]
		if field.isName {
			field.value = gjson.Result{Type: gjson.String, Str: db.name}
		}
		bad, field.value = cmp.Or(bad, field.read(field.vector, row, field.value)), gjson.Result{}
	}
	if bad != nil {
		bad = fmt.Errorf("document %q of %s: %w", from.id, db.name, bad)
		return in.rejects.Add(in.out.Batch, row, bad, "", bad.Error())
	}
	if others != nil {
		in.Drop(origin, component.LostPart{Err: fmt.Errorf("document %q of %s has fields that the first document lacks: %s; declare columns for them",
			from.id, db.name, strings.Join(others, ", "))})
	}
	in.out.Emit()
	return nil
}

// layOut gives the Dynamic column the fields of the first document that no other column takes.
func (in *cloudantInput) layOut(first gjson.Result) {
	var layout batch.Schema
	for name, value := range first.ForEach {
		if _, taken := in.slots[name.Str]; !taken {
			in.slots[name.Str], layout = len(in.fields)+len(layout), append(layout, columnFor(name.Str, value))
		}
	}
	dynamic := in.out.Cols[in.dynamic]
	dynamic.SetLayout(layout)
	for i := range layout {
		in.fields = append(in.fields, documentField{valueReader: newValueReader(in.Run, &layout[i], nil), vector: dynamic.Fields[i]})
	}
	in.laidOut = true
}
