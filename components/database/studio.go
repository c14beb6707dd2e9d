package database

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
)

// Since version 7, Studio saves the settings of a tJDBC component as one JSON document in PROPERTIES.

// settingPaths gives each setting's place in that document.
const settingPaths = `URL connection.jdbcUrl USER connection.userPassword.userId PASS connection.userPassword.password
	CONNECTION referencedComponent.componentInstanceId SPECIFY_DATASOURCE_ALIAS useDataSource USE_SHARED_CONNECTION shareConnection
	SHARED_CONNECTION_NAME sharedConnectionName IS_USE_AUTO_COMMIT useAutoCommit AUTO_COMMIT autocommit CLOSE closeConnection
	TABLE tableSelection.tablename QUERY sql TRIM_ALL_COLUMN trimStringOrCharColumns DATA_ACTION dataAction CLEAR_TABLE clearDataInTable
	DIE_ON_ERROR dieOnError COMMIT_EVERY commitEvery USE_FIELD_OPTIONS enableFieldOptions USE_BATCH_SIZE useBatch BATCH_SIZE batchSize
	PROPAGATE_RECORD_SET propagateQueryResultSet RECORD_SET_COLUMN useColumn USE_PREPAREDSTATEMENT usePreparedStatement
	SP_NAME spName IS_FUNCTION isFunction RETURN returnResultIn`

// tablePaths has a line for each table: its name, its place, and the place of each cell within that.
const tablePaths = `TRIM_COLUMN trimTable SCHEMA_COLUMN columnName TRIM trim
ADD_COLS additionalColumns NAME names SQL sqlExpressions POS positions REFCOL referenceColumns
FIELD_OPTIONS fieldOptions SCHEMA_COLUMN schemaColumns UPDATE_KEY updateKey DELETE_KEY deletionKey UPDATABLE updatable INSERTABLE insertable
SET_PREPAREDSTATEMENT_PARAMETERS preparedStatementTable PARAMETER_INDEX indexs PARAMETER_TYPE types PARAMETER_VALUE values
SP_ARGS spParameterTable COLUMN schemaColumns TYPE parameterTypes`

// studioDocument is json-io's format, in which an object may stand for an earlier one.
type studioDocument struct {
	root any
	byID map[string]any
}

func (d *studioDocument) index(value any) {
	switch value := value.(type) {
	case map[string]any:
		if id, ok := value["@id"]; ok {
			d.byID[fmt.Sprint(id)] = value
		}
		for _, inner := range value {
			d.index(inner)
		}
	case []any:
		for _, inner := range value {
			d.index(inner)
		}
	}
}

func (d *studioDocument) member(value any, name string) any {
	object, _ := value.(map[string]any)
	if id, ok := object["@ref"]; ok {
		object, _ = d.byID[fmt.Sprint(id)].(map[string]any)
	}
	return object[name]
}

func (d *studioDocument) stored(path string) any {
	value := d.root
	for name := range strings.SplitSeq(path+".storedValue", ".") {
		value = d.member(value, name)
	}
	return value
}

func (d *studioDocument) text(value any) string {
	for _, wrapper := range []string{"value", "name"} {
		if inner := d.member(value, wrapper); inner != nil {
			value = inner
		}
	}
	if _, isObject := value.(map[string]any); isObject || value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func expandStudioProperties(n *component.Node) { n.Values = studioProperties(n) }

// studioProperties returns a component's settings with that document, if any, turned into ordinary ones.
func studioProperties(n *component.Node) *grammar.Node {
	saved := n.Values.Text("PROPERTIES")
	if !strings.HasPrefix(n.Type, "tJDBC") || !strings.HasPrefix(saved.Value, "{") {
		return n.Values
	}
	d, decoder := &studioDocument{byID: map[string]any{}}, json.NewDecoder(strings.NewReader(saved.Value))
	if decoder.UseNumber(); decoder.Decode(&d.root) != nil {
		return n.Values // it is reported as Java that does not parse
	}
	d.index(d.root)
	entry := func(key string, value any) *grammar.Node {
		return &grammar.Node{Key: key, KeySpan: saved.Span, Span: saved.Span, Value: source.At(saved.Span, d.text(value))}
	}
	expanded := *n.Values
	expanded.Children = nil
	for pair := range slices.Chunk(strings.Fields(settingPaths), 2) {
		if value := d.stored(pair[1]); value != nil && n.Spec.Setting(pair[0]) != nil {
			expanded.Children = append(expanded.Children, entry(pair[0], value))
		}
	}
	for line := range strings.Lines(tablePaths) {
		if fields := strings.Fields(line); n.Spec.Setting(fields[0]) != nil {
			table := entry(fields[0], nil)
			table.IsBlock, table.Children = true, d.cells(fields[1], fields[2:], entry)
			expanded.Children = append(expanded.Children, table)
		}
	}
	for _, child := range n.Values.Children { // they come last, so that --set wins
		if child.Key != "PROPERTIES" {
			expanded.Children = append(expanded.Children, child)
		}
	}
	return &expanded
}

func (d *studioDocument) cells(table string, pairs []string, entry func(string, any) *grammar.Node) (cells []*grammar.Node) {
	for row := 0; ; row++ {
		for pair := range slices.Chunk(pairs, 2) {
			items, _ := d.member(d.stored(table+"."+pair[1]), "@items").([]any)
			if row < len(items) {
				cells = append(cells, entry(pair[0], items[row]))
			} else if pair[0] == pairs[0] {
				return cells
			}
		}
	}
}
