// Package tree is what the components that read and write XML and JSON share.
//
// To make rows of documents, call [CheckMapping] in the component's Check, [Mapping.Open] when it begins, and
// [Extraction.For] on each lane; then hand each document to [Extractor.Text]. [CheckField] and [CheckFile] are whole
// components built on that.
//
// To make documents of rows, declare [TemplateSettings], call [CheckTemplate], and feed a [Builder]:
//
//	if b.Rows() > 0 && (len(b.GroupBy) == 0 || !b.Continues(in, row)) {
//		json, err := b.JSONText() // or b.Document(), b.AppendXML(...)
//	}
//	b.Add(in, row)
//
// [ParseDocument] and [DocumentFromJSON] make the value of a Document column.
package tree

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/components/internal/separators"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Language is a way to query a document.
type Language uint8

// The languages.
const (
	XPath Language = iota
	// XPathOverJSON converts JSON to XML first.
	XPathOverJSON
	JSONPath
	// JSONPathColumns has no loop: row n holds the nth result of each column's query.
	JSONPathColumns
)

// Options say where a component keeps its queries, and how they apply.
type Options struct {
	Language Language
	// Loop names the setting with the loop query, and Table one declared with [Queries].
	Loop, Table string
	// Schema is that of the main output. From is the schema of the rows that documents arrive with, if they do: a
	// column without a query copies the column of its name. Without From, the column's name is its query.
	Schema, From batch.Schema
	// ErrorField names the REJECT column that gets the document.
	ErrorField string
	DieOnError bool
	// DollarIsDocument starts a column's JsonPath at the document, not the item, if it begins with $.
	DollarIsDocument bool
	// KeepsArray makes one item of all that a JsonPath loop gives.
	KeepsArray       bool
	IgnoreNamespaces bool
	StrictDates      bool
	Separators       separators.Checked
	// Limit is the most loop items to read; unset or negative is all. With it a component cannot be Parallel.
	Limit component.Value[int]
}

// The cells that a table of [Queries] may have besides the query.
var (
	GetNodes = component.Flag("NODECHECK", false, "Get Nodes: the value is the whole node, as XML or JSON, instead of its text.")
	IsArray  = component.Flag("ISARRAY", false, "Collects every match: a List, or `[a, b]` in a String.")
)

// Queries declares a table with a query for each column.
func Queries(name, doc string) component.Setting {
	return component.Table(name, doc, component.SchemaColumn, component.String("QUERY", "", "The column's query."), GetNodes, IsArray)
}

// Mapping is the checked queries of a component.
type Mapping struct {
	Options
	loop    component.Value[string]
	columns []mapped
}

type mapped struct {
	query             component.Value[string]
	fallback          component.Value[lang.Object]
	source            int // in From, or -1
	getNodes, isArray bool
}

// CheckMapping reads a component's queries.
func CheckMapping(n *component.Node, options Options) *Mapping {
	m := &Mapping{Options: options}
	if m.Language != JSONPathColumns {
		m.loop = m.checkQuery(n.Settings, m.Loop)
		if loop, known := m.loop.Constant(); known && m.Language == XPathOverJSON && !strings.HasPrefix(loop, "/") {
			n.Warnf(n.At(m.Loop), "bad-setting", "%s should start with /, since Talend may put root before it", m.Loop)
		}
	}
	rows := n.PerColumn(m.Table, m.Schema)
	for i, row := range rows {
		column := &m.Schema[i]
		c := mapped{query: m.checkQuery(row, "QUERY"), fallback: n.Default(column), source: -1}
		if m.Language <= XPathOverJSON {
			c.getNodes, c.isArray = row.Flag(GetNodes.Name), row.Flag(IsArray.Name)
		}
		holdsList := column.Type.Class == lang.ListClass || column.Type.Class == lang.ObjectClass
		switch {
		case column.IsDynamic() && (c.query.IsSet() || m.From == nil):
			n.Errorf(column.Span, "dynamic-column", "a query cannot fill a Dynamic column").About(n.Type + " with a Dynamic column")
		case c.isArray && !holdsList && column.Type.Kind != lang.KindString:
			row.Invalid(IsArray.Name, "%s must be a String, a List or an Object", column.Name)
		}
		m.columns = append(m.columns, c)
	}
	carry := n.NewCarry(m.From, m.Schema, func(i int) int {
		if m.columns[i].query.IsSet() {
			return -1
		}
		return m.From.Index(m.Schema[i].Name)
	})
	for i, source := range carry.Sources {
		m.columns[i].source = source
	}
	return m
}

func (m *Mapping) checkQuery(settings component.Settings, name string) component.Value[string] {
	query := component.Parsed(settings, name, func(source string) (_ string, err error) {
		if m.Language <= XPathOverJSON {
			_, err = compileXPath(cmp.Or(strings.TrimSuffix(source, "/"), source))
		} else {
			_, err = compileJSONPath(source)
		}
		return source, err
	})
	if query.Unit != nil && len(query.Unit.Columns) > 0 && m.From != nil {
		settings.Invalid(name, "a query is evaluated once, so it cannot read a column; put tFlowToIterate before this component")
	}
	return query
}

// Copied lists the columns of From that the mapping reads.
func (m *Mapping) Copied() []int {
	var columns []int
	for _, c := range m.columns {
		if c.source >= 0 {
			columns = append(columns, c.source)
		}
	}
	return columns
}

// queries is a Mapping compiled for one thread.
type queries struct {
	*Mapping
	xmlLoops [len(loopPrefixes)]*xmlPath
	jsonLoop *jsonPath
	paths    []query
	// isWhole says that the loop is / over JSON.
	isWhole bool
}

// query has neither path if the column has none.
type query struct {
	xml  *xmlPath
	json *jsonPath
}

func (m *Mapping) compile(loop string, columns []lang.Opt[string]) (*queries, error) {
	q := &queries{Mapping: m, paths: make([]query, len(columns)), isWhole: loop == "/"}
	var problems []error
	parse := func(source string) (parsed query) {
		var err error
		switch {
		case m.Language > XPathOverJSON:
			parsed.json, err = compileJSONPath(source)
		case m.IgnoreNamespaces:
			source = withoutPrefixes(source)
			fallthrough
		default:
			parsed.xml, err = compileXPath(cmp.Or(strings.TrimSuffix(source, "/"), source))
		}
		problems = append(problems, err)
		return parsed
	}
	switch m.Language {
	case XPath:
		q.xmlLoops[unwrapped] = parse(loop).xml
	case XPathOverJSON:
		for w, prefix := range loopPrefixes {
			q.xmlLoops[w] = parse(prefix + loop).xml
		}
	case JSONPath:
		q.jsonLoop = parse(loop).json
	}
	for i, source := range columns {
		if source.Valid {
			q.paths[i] = parse(source.V)
		}
	}
	return q, errors.Join(problems...)
}

func (q *queries) readsDocument(column query) bool {
	return q.DollarIsDocument && column.json != nil && column.json.rooted
}

// loopOverJSON appends the loop items of a JSON document.
func (q *queries) loopOverJSON(items []*Node, value *Node, nodes *arena) (_ []*Node, err error) {
	switch q.Language {
	case XPathOverJSON:
		var w wrapping
		if value, w, err = nodes.toXML(value); err == nil {
			value.wrapped = w != unwrapped
			items = q.xmlLoops[w].all(value, items)
		}
	case JSONPath:
		if items, err = q.jsonLoop.loop(items, value, 0); err == nil && q.KeepsArray {
			items = append(items[:0], q.jsonLoop.unsplit(items, value, nodes))
		}
	default:
		items = q.zip(items, value, nodes)
	}
	return items, err
}

// zip makes an array for each row, whose items are the columns' values.
func (q *queries) zip(items []*Node, value *Node, nodes *arena) []*Node {
	results := make([][]*Node, len(q.paths))
	for i, column := range q.paths {
		results[i] = collect(nil, value, column.json.steps, false)
	}
	for row := 0; slices.ContainsFunc(results, func(values []*Node) bool { return row < len(values) }); row++ {
		item := nodes.node(arrayNode, "", "")
		for _, values := range results {
			if row < len(values) {
				item.add(nodes.copy(values[row]))
			} else {
				item.add(nodes.node(nullNode, "", ""))
			}
		}
		items = append(items, item)
	}
	return items
}
