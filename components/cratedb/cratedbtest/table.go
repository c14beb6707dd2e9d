package cratedbtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type column struct {
	name, kind    string
	key, required bool
}

type table struct {
	columns []column
	rows    [][]any
	keys    map[string]bool
	// visible is how many rows there were at the last REFRESH TABLE. Queries see no others.
	visible int
}

func (t *table) positions(names []string) ([]int, *refusal) {
	positions := make([]int, len(names))
	for i, name := range names {
		if positions[i] = slices.IndexFunc(t.columns, func(c column) bool { return c.name == name }); positions[i] < 0 {
			return nil, refuse(4043, "ColumnUnknownException[Column %s unknown]", name)
		}
	}
	return positions, nil
}

func (t *table) insertAll(names, values []string, bulk [][]any) (*result, *refusal) {
	if _, refused := t.positions(names); refused != nil {
		return nil, refused
	}
	if bulk == nil {
		row := make([]any, len(values))
		for i, value := range values {
			if value[0] == '\'' {
				row[i] = unquote(value)
			}
		}
		return &result{}, t.insert(names, row)
	}
	if slices.ContainsFunc(bulk, func(row []any) bool { return len(row) != len(values) }) {
		return nil, refuse(4000, "SQLParseException[the number of arguments is not that of the parameters]")
	}
	outcome := &result{}
	for _, row := range bulk {
		outcome.perRow = append(outcome.perRow, t.insert(names, row))
	}
	return outcome, nil
}

func (t *table) insert(names []string, values []any) *refusal {
	positions, refused := t.positions(names)
	if refused != nil {
		return refused
	} else if len(values) < len(names) {
		return refuse(4000, "SQLParseException[the row has %d values for %d columns]", len(values), len(names))
	}
	row, key := make([]any, len(t.columns)), ""
	for i, position := range positions {
		var fits bool
		if row[position], fits = t.columns[position].cast(values[i]); !fits {
			return refuse(4003, "Cannot cast value `%v` to type `%s`", values[i], strings.ToLower(t.columns[position].kind))
		}
	}
	for i, c := range t.columns {
		if c.required && row[i] == nil {
			return refuse(4000, "SQLParseException[\"%s\" must not be null]", c.name)
		} else if c.key {
			key += fmt.Sprintf("%q", row[i])
		}
	}
	if key != "" && t.keys[key] {
		return refuse(4091, "DuplicateKeyException[A document with the same primary key exists already]")
	}
	t.rows, t.keys[key] = append(t.rows, row), true
	return nil
}

func (c column) cast(value any) (_ any, fits bool) {
	_, isObject := value.(map[string]any)
	_, isNumber := value.(json.Number)
	text := fmt.Sprint(value)
	switch {
	case value == nil || c.kind == "OBJECT" || isObject:
		return value, value == nil || c.kind == "OBJECT" && isObject
	case c.kind == "TEXT":
		return text, true
	case c.kind == "BOOLEAN":
		return text == "true", text == "true" || text == "false"
	case c.kind == "DOUBLE PRECISION" || strings.HasPrefix(c.kind, "NUMERIC"):
		rounded, err := strconv.ParseFloat(text, 64)
		if isNumber { // only a string keeps all its digits
			text = strconv.FormatFloat(rounded, 'f', -1, 64)
		}
		return json.Number(text), err == nil
	}
	_, err := strconv.ParseInt(text, 10, map[bool]int{true: 32, false: 64}[c.kind == "INTEGER"])
	return json.Number(text), err == nil
}

func (t *table) query(names []string) (*result, *refusal) {
	positions, refused := t.positions(names)
	found := &result{rows: make([][]any, t.visible)}
	for _, position := range positions {
		found.columns = append(found.columns, t.columns[position])
		for i := range found.rows {
			found.rows[i] = append(found.rows[i], t.rows[i][position])
		}
	}
	if refused == nil {
		slices.SortStableFunc(found.rows, func(a, b []any) int { return cmp.Compare(fmt.Sprint(a[0]), fmt.Sprint(b[0])) })
	}
	return found, refused
}
