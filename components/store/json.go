package store

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// JSONType is the database type of a String column that holds JSON text.
const JSONType = "JSON"

// HoldsJSON reports whether the text in a column stands for a JSON value.
func HoldsJSON(column *batch.Column) bool {
	return strings.EqualFold(column.DBType, JSONType) || strings.EqualFold(column.DBType, "JSONB") || strings.EqualFold(column.DBType, "OBJECT")
}

// JSON is an object or an array in an Object column. To Java it is its text.
type JSON string

// JavaClass implements [lang.Instance].
func (JSON) JavaClass() *lang.Class { return lang.ObjectClass }

func (j JSON) String() string { return string(j) }

// Style is how one store wants values written as JSON.
type Style struct {
	// Date appends a date.
	Date func(text []byte, date lang.Date) []byte
	// QuoteDecimals writes decimals as strings, for a server that would round a number.
	QuoteDecimals bool
	// Embeds, if set, reports whether a string is written as the JSON that it holds, provided that it is valid.
	Embeds func(value string) bool
}

// Append appends the value of one row.
func (s *Style) Append(text []byte, v *batch.Vector, row int) ([]byte, error) {
	switch kind := v.Type.Kind; {
	case v.Null[row]:
		return append(text, "null"...), nil
	case v.Storage == batch.InStrings:
		return s.appendText(text, v.Strings[row])
	case v.Storage == batch.InFloats && kind == lang.KindFloat:
		return appendFloat(text, v.Floats[row], 32)
	case v.Storage == batch.InFloats:
		return appendFloat(text, v.Floats[row], 64)
	case v.Storage == batch.InDates:
		return s.Date(text, v.Dates[row]), nil
	case v.Storage == batch.InDecimals:
		return s.appendDecimal(text, v.Decimals[row]), nil
	case v.Storage == batch.InInts && kind != lang.KindBoolean && kind != lang.KindChar:
		return strconv.AppendInt(text, v.Ints[row], 10), nil
	}
	return s.appendObject(text, v.Get(row), 0)
}

func (s *Style) appendText(text []byte, value string) ([]byte, error) {
	if s.Embeds == nil || !s.Embeds(value) || !IsJSON(value) {
		return AppendString(text, value)
	}
	return appendOnOneLine(text, value), nil
}

// IsJSON reports whether text is exactly one JSON value.
func IsJSON(text string) bool { return gjson.Valid(text) && utf8.ValidString(text) }

// appendOnOneLine relies on valid JSON having line breaks only between its tokens.
func appendOnOneLine(text []byte, value string) []byte {
	start := len(text)
	text = append(text, value...)
	for i := start; i < len(text); i++ {
		if text[i] == '\n' || text[i] == '\r' {
			text[i] = ' '
		}
	}
	return text
}

// AppendString appends a JSON string.
func AppendString(text []byte, value string) ([]byte, error) {
	if !utf8.ValidString(value) {
		return text, errors.New("the text is not valid Unicode")
	}
	return gjson.AppendJSONString(text, value), nil
}

func appendFloat(text []byte, value float64, bits int) ([]byte, error) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return text, fmt.Errorf("JSON has no number %s", lang.AppendFloat(nil, value, bits))
	}
	return lang.AppendFloat(text, value, bits), nil
}

func (s *Style) appendDecimal(text []byte, value lang.Decimal) []byte {
	if s.QuoteDecimals {
		return append(value.Append(append(text, '"')), '"')
	}
	return value.Append(text)
}

// maxDepth stops a list or a map that holds itself.
const maxDepth = 1000

// AppendObject appends a Java value.
func (s *Style) AppendObject(text []byte, value lang.Object) ([]byte, error) {
	return s.appendObject(text, value, 0)
}

func (s *Style) appendObject(text []byte, value lang.Object, depth int) ([]byte, error) {
	if depth > maxDepth {
		return text, fmt.Errorf("the value is nested more than %d deep", maxDepth)
	}
	switch v := value.(type) {
	case nil:
		return append(text, "null"...), nil
	case bool:
		return strconv.AppendBool(text, v), nil
	case int8, int16, int32, int64:
		return fmt.Append(text, v), nil
	case float32:
		return appendFloat(text, float64(v), 32)
	case float64:
		return appendFloat(text, v, 64)
	case lang.Decimal:
		return s.appendDecimal(text, v), nil
	case lang.Date:
		return s.Date(text, v), nil
	case []byte:
		return append(base64.StdEncoding.AppendEncode(append(text, '"'), v), '"'), nil
	case JSON:
		return appendOnOneLine(text, string(v)), nil
	case lang.Map:
		return s.appendMap(text, v, depth)
	case lang.Iterable:
		return s.appendList(text, v, depth)
	}
	return AppendString(text, lang.ToString(value))
}

func (s *Style) appendMap(text []byte, entries lang.Map, depth int) (_ []byte, err error) {
	text = append(text, '{')
	for key, value := range entries.Entries() {
		if text, err = AppendString(text, lang.ToString(key)); err != nil {
			return text, err
		}
		if text, err = s.appendObject(append(text, ':'), value, depth+1); err != nil {
			return text, err
		}
		text = append(text, ',')
	}
	return Close(text, '}'), nil
}

func (s *Style) appendList(text []byte, items lang.Iterable, depth int) (_ []byte, err error) {
	text = append(text, '[')
	for item := range items.All() {
		if text, err = s.appendObject(text, item, depth+1); err != nil {
			return text, err
		}
		text = append(text, ',')
	}
	return Close(text, ']'), nil
}

// Close ends an object or an array in which every item was followed by a comma.
func Close(text []byte, bracket byte) []byte {
	if text[len(text)-1] == ',' {
		text = text[:len(text)-1]
	}
	return append(text, bracket)
}

// Field writes one column as a member of a JSON object, or as an item of an array.
type Field struct {
	Name string
	// Column is a position among the flattened columns; see [batch.Flatten].
	Column int
	Style  Style

	label []byte
}

// NewField returns the field of a column. A column that [HoldsJSON] is embedded whatever the style.
func NewField(name string, schema batch.Schema, column int, style Style) Field {
	if HoldsJSON(&schema[column]) {
		style.Embeds = func(string) bool { return true }
	}
	return Field{Name: name, Column: column, Style: style, label: append(gjson.AppendJSONString(nil, name), ':')}
}

// AppendItem appends the value and a comma.
func (f *Field) AppendItem(text []byte, columns []*batch.Vector, row int) ([]byte, error) {
	text, err := f.Style.Append(text, columns[f.Column], row)
	if err != nil {
		return text, fmt.Errorf("%s: %w", f.Name, err)
	}
	return append(text, ','), nil
}

// AppendMember appends the name, the value and a comma.
func (f *Field) AppendMember(text []byte, columns []*batch.Vector, row int) ([]byte, error) {
	return f.AppendItem(append(text, f.label...), columns, row)
}
