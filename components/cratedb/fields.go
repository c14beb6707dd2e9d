package cratedb

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// style avoids two traps: a TIMESTAMP column drops the offset of a string, and a JSON number becomes a double.
var style = store.Style{
	Date:          func(text []byte, date lang.Date) []byte { return strconv.AppendInt(text, date.Millis, 10) },
	QuoteDecimals: true,
}

// mapping pairs a column of the rows with one of the table.
type mapping struct{ from, to string }

// checkMappings returns nil if every column goes to the table's column of its own name.
func checkMappings(n *component.Node, readsRows bool) []mapping {
	if !n.Flag("SPECIFY_FIELDS") {
		if !n.Given("SPECIFY_FIELDS") && n.Given("FIELDS") {
			n.Invalid("FIELDS", "it has no effect unless SPECIFY_FIELDS is true")
		}
		return nil
	}
	var mappings []mapping
	for _, row := range n.Table("FIELDS") {
		m := mapping{from: row.Plain("SCHEMA_COLUMN")}
		if readsRows && n.Schema.Dynamic() < 0 {
			row.Column("SCHEMA_COLUMN", n.Schema)
		}
		m.to = cmp.Or(strings.Trim(row.Plain("DB_COLUMN"), `"`), m.from)
		if m.to == "" || slices.ContainsFunc(mappings, func(other mapping) bool { return other.to == m.to }) {
			row.Invalid("DB_COLUMN", "each row must name a different column of the table")
		}
		mappings = append(mappings, m)
	}
	return mappings
}

// rowEncoder writes rows as JSON: as arrays for bulk_args, or as objects for COPY FROM.
type rowEncoder struct {
	schema   batch.Schema
	mappings []mapping
	objects  bool

	flat    batch.Schema
	columns []*batch.Vector
	fields  []store.Field
}

func (e *rowEncoder) Bind(in *batch.Batch) error {
	flat, columns := batch.Flatten(e.schema, in)
	if e.columns = columns; e.flat != nil {
		if !flat.Matches(e.flat) {
			return fmt.Errorf("the columns changed from %s to %s", strings.Join(e.flat.Names(), ", "), strings.Join(flat.Names(), ", "))
		}
		return nil
	}
	e.flat = flat
	for _, m := range e.mappings {
		column := flat.Index(m.from)
		if column < 0 {
			return fmt.Errorf("FIELDS: the rows have no column %s; they have %s", m.from, strings.Join(flat.Names(), ", "))
		}
		e.fields = append(e.fields, store.NewField(m.to, flat, column, style))
	}
	if e.mappings == nil {
		for i := range flat {
			e.fields = append(e.fields, store.NewField(cmp.Or(flat[i].DBName, flat[i].Name), flat, i, style))
		}
	}
	return nil
}

func (e *rowEncoder) Append(text []byte, row int) (_ []byte, key string, err error) {
	brackets, appendField := "[]", (*store.Field).AppendItem
	if e.objects {
		brackets, appendField = "{}", (*store.Field).AppendMember
	}
	text = append(text, brackets[0])
	for i := 0; i < len(e.fields) && err == nil; i++ {
		text, err = appendField(&e.fields[i], text, e.columns, row)
	}
	return store.Close(text, brackets[1]), "", err
}

func (e *rowEncoder) columnNames() []string {
	names := make([]string, len(e.fields))
	for i := range e.fields {
		names[i] = e.fields[i].Name
	}
	return names
}

func columnList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = pgx.Identifier{name}.Sanitize()
	}
	return "(" + strings.Join(quoted, ", ") + ")"
}

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
