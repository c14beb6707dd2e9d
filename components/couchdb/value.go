package couchdb

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

// valueReader stores JSON values in one column.
type valueReader struct {
	*text.Parser
	keepsJSON bool
}

func newValueReader(r *component.Run, column *batch.Column, byDefault lang.Object) valueReader {
	parser := text.NewParser(column, text.Options{Policy: r.Env.Policy})
	parser.Default = byDefault
	return valueReader{parser, store.HoldsJSON(column)}
}

// bareText is a string's own text, and the JSON of anything else.
func bareText(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

// read stores a value; one that is absent counts as null.
func (c valueReader) read(v *batch.Vector, row int, value gjson.Result) error {
	err := c.convert(v, row, value)
	if err != nil {
		return fmt.Errorf("%s: cannot read %.80s as %s: %w", c.Column.Name, cmp.Or(value.Raw, "null"), c.Column.TypeID(), err)
	}
	return nil
}

func (c valueReader) convert(v *batch.Vector, row int, value gjson.Result) error {
	switch kind := v.Type.Kind; {
	case value.Type == gjson.Null && c.Default == nil && v.Type.IsPrimitive():
		return errors.New("the column is not nullable")
	case value.Type == gjson.Null:
		v.Set(row, c.Default)
	case kind == lang.KindString && c.keepsJSON:
		v.Null[row], v.Strings[row] = false, value.Raw
	case kind == lang.KindString:
		v.Null[row], v.Strings[row] = false, bareText(value)
	case kind == lang.KindBoolean && bareText(value) != "true" && bareText(value) != "false":
		return errors.New("it is neither true nor false")
	case kind == lang.KindDate && value.Type == gjson.Number:
		v.Set(row, lang.Date{Millis: value.Int()})
	case kind == lang.KindDate && c.Column.Pattern == "":
		moment, err := time.Parse(time.RFC3339, value.Str)
		if err != nil {
			return errors.New("a date that is not like 2027-01-31T12:00:00Z needs the column's PATTERN")
		}
		v.Set(row, lang.Date{Millis: moment.UnixMilli()})
	case v.Type.Same(lang.BytesType):
		data, err := base64.StdEncoding.DecodeString(bareText(value))
		v.Set(row, data)
		return err
	case v.Type.Class == lang.ObjectClass:
		v.Set(row, boxed(value))
	case v.Type.Class == lang.ListClass && value.IsArray():
		list := &lang.List{}
		for _, item := range value.Array() {
			list.Items = append(list.Items, boxed(item))
		}
		v.Set(row, list)
	default:
		return c.Parse(v, row, bareText(value))
	}
	return nil
}

// boxed returns a value as Java sees it. Nothing is lost: written again, it is the same JSON.
func boxed(value gjson.Result) lang.Object {
	switch value.Type {
	case gjson.Null:
		return nil
	case gjson.True, gjson.False:
		return value.Bool()
	case gjson.String:
		return value.Str
	case gjson.Number:
		if number, err := decimal.Parse(value.Raw); err == nil {
			return number
		}
	}
	return store.JSON(value.Raw)
}

// columnFor returns the column for a field of which one value is known. A whole number says nothing about the next,
// so every number is a BigDecimal.
func columnFor(name string, value gjson.Result) batch.Column {
	column := batch.NewColumn(name, lang.StringType)
	switch value.Type {
	case gjson.Null:
		column.Type = lang.ObjectType
	case gjson.True, gjson.False:
		column.Type = lang.BooleanType.Boxed()
	case gjson.Number:
		column.Type = lang.DecimalType
	case gjson.JSON:
		column.DBType = store.JSONType
	}
	return column
}
