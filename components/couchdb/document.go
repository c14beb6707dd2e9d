package couchdb

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// documentEncoder makes a document of each row. A null column gives no field.
type documentEncoder struct {
	schema batch.Schema
	action string
	// idColumn names the column of the ids. If it is blank, a field called _id serves.
	idColumn string
	// documentColumn, if not blank, names the column that holds the whole document as JSON.
	documentColumn string
	style          func(*batch.Column) (store.Style, error)

	flat         batch.Schema
	columns      []*batch.Vector
	fields       []store.Field
	id, document int
}

func fieldName(column *batch.Column) string { return cmp.Or(column.DBName, column.Name) }

func (e *documentEncoder) Bind(in *batch.Batch) error {
	flat, columns := batch.Flatten(e.schema, in)
	if e.columns = columns; e.flat != nil && flat.Matches(e.flat) {
		return nil
	}
	e.flat, e.fields, e.id, e.document = flat, nil, flat.Index(e.idColumn), flat.Index(e.documentColumn)
	if e.id < 0 && e.idColumn != "" {
		return fmt.Errorf("the rows have no column %s for the id; they have %s", e.idColumn, strings.Join(flat.Names(), ", "))
	}
	for i := range flat {
		switch name := fieldName(&flat[i]); {
		case name == "_id" && e.id < 0:
			e.id = i
		case i == e.id || isManaged(name) || e.document >= 0:
		case slices.ContainsFunc(e.fields, func(f store.Field) bool { return f.Name == name }):
			return fmt.Errorf("two columns would be the field %s", name)
		default:
			style, err := e.style(&flat[i])
			if err != nil {
				return fmt.Errorf("%s: %w", flat[i].Name, err)
			}
			e.fields = append(e.fields, store.NewField(name, flat, i, style))
		}
	}
	return nil
}

// isManaged reports whether a field is the writer's to set. A revision means nothing in another database.
func isManaged(name string) bool { return name == "_id" || name == "_rev" }

func (e *documentEncoder) Append(text []byte, row int) (_ []byte, id string, err error) {
	var whole gjson.Result
	if e.document >= 0 && (e.action != remove || e.id < 0) {
		if whole, err = e.wholeDocument(row); err != nil {
			return text, "", err
		}
	}
	id, given := e.idOf(row, whole)
	switch {
	case given && id == "":
		return text, "", errors.New("the id is empty")
	case !given && e.action != insert:
		return text, "", errors.New("the id is null")
	case e.action == remove:
		return text, id, nil
	}
	start := len(text)
	if text = append(text, '{'); given {
		text, err = store.AppendString(append(text, `"_id":`...), id)
		text = append(text, ',')
	}
	for name, value := range whole.ForEach {
		if whole.Exists() && !isManaged(name.Str) {
			text = append(append(append(append(text, name.Raw...), ':'), value.Raw...), ',')
		}
	}
	for i := 0; i < len(e.fields) && err == nil; i++ {
		if field := &e.fields[i]; !e.columns[field.Column].Null[row] {
			text, err = field.AppendMember(text, e.columns, row)
		}
	}
	text = store.Close(text, '}')
	return text, id, cmp.Or(err, checkAttachments(lang.View(text[start:])))
}

func (e *documentEncoder) wholeDocument(row int) (gjson.Result, error) {
	text := lang.ToString(e.columns[e.document].Get(row))
	if document := gjson.Parse(text); store.IsJSON(text) && document.IsObject() {
		return document, nil
	}
	return gjson.Result{}, fmt.Errorf("%s does not hold a JSON object", e.documentColumn)
}

func (e *documentEncoder) idOf(row int, whole gjson.Result) (id string, given bool) {
	switch {
	case e.id < 0:
		own := whole.Get("_id")
		return strings.Clone(own.String()), own.Type != gjson.Null
	case e.columns[e.id].Null[row]:
		return "", false
	}
	return strings.Clone(lang.ToString(e.columns[e.id].Get(row))), true
}

// checkAttachments keeps out what would make the server fail a request after storing some of it.
func checkAttachments(document string) error {
	if strings.Contains(document, `"_attachments"`) && gjson.Get(document, "_attachments.@values.#(stub==true)").Exists() {
		return errors.New("_attachments names attachments without their data; replicate the database to copy those")
	}
	return nil
}
