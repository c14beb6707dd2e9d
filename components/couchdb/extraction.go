package couchdb

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

func extractionSettings() []component.Setting {
	return []component.Setting{
		component.Flag("IS_VIRTUAL_COMPONENT", true, "Extract JSON field: applies LOOP_QUERY and MAPPING, if there is a query in them."),
		component.Choice("JSONFIELD", "The part of each row that holds the JSON.", "jsonDoc", "value", "key", "id"),
		component.String("LOOP_QUERY", `"/"`, "The XPath of the nodes that each make a row."),
		tree.Queries("MAPPING", "The XPath of each column, from the loop node. A column without one is id, key, value or jsonDoc."),
	}
}

// extraction is how XPath makes rows of one part of the reply's rows.
type extraction struct {
	*tree.Mapping
	part int
}

func hasQuery(row component.Settings) bool { return strings.TrimSpace(row.Plain("QUERY")) != "" }

// checkExtraction returns nil if there is nothing to extract, which spares converting each document.
func checkExtraction(n *component.Node) *extraction {
	if !n.Flag("IS_VIRTUAL_COMPONENT") || !slices.ContainsFunc(n.Table("MAPPING"), hasQuery) && strings.TrimSpace(n.Plain("LOOP_QUERY")) == `"/"` {
		warnOfUnfilled(n, func(int) bool { return false })
		return nil
	}
	field := n.Choice("JSONFIELD")
	if replySchema(n).Index(field) < 0 && !n.Flag("ADD_OPTION") {
		n.Invalid("JSONFIELD", "the query does not fill %s; see ISREDUCE and INCLUDE_DOCS", field)
	}
	queries := n.PerColumn("MAPPING", n.Schema)
	warnOfUnfilled(n, func(column int) bool { return hasQuery(queries[column]) })
	// The parts that columns copy arrive with those columns' own types.
	from := batch.Schema{}
	for i, column := range n.Schema {
		if partNamed(column.Name) >= 0 && !hasQuery(queries[i]) {
			from = append(from, column)
		}
	}
	return &extraction{tree.CheckMapping(n, tree.Options{
		Language: tree.XPathOverJSON, Loop: "LOOP_QUERY", Table: "MAPPING", Schema: n.Schema, From: from,
		ErrorField: "errorJSONField", DieOnError: n.Flag("DIE_ON_ERROR"),
	}), partNamed(field)}
}

func warnOfUnfilled(n *component.Node, queried func(column int) bool) {
	for i, column := range n.Schema {
		if partNamed(column.Name) < 0 && !queried(i) {
			n.Warnf(column.Span, "schema-mismatch", "nothing fills the column %s: give it a QUERY in MAPPING, or name it id, key, value or jsonDoc", column.Name)
		}
	}
}

// extractor is an extraction that has begun.
type extractor struct {
	*tree.Extractor
	part int
}

// extract sends the rows of one reply row, whose copied parts are in the only row of parts. Null makes no rows.
func (x *extractor) extract(from *viewRow, parts *batch.Batch) error {
	value := from.part(x.part)
	if value.Type == gjson.Null {
		return nil
	}
	return x.Text(bareText(value), parts, 0)
}
