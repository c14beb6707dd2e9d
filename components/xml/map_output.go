package xml

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

// outputTree is an output of a tXMLMap. Its flat link has the link's columns, then an Object for each node that has an
// expression.
type outputTree struct {
	link, flat *component.Link
	document   int
	template   *tree.Template // nil without a tree
	// leaves has the nodes' values as text, with their date patterns.
	leaves     batch.Schema
	entries    []*grammar.Node
	aggregates []int
	allInOne   bool
	loops      int
}

func (o *outputTree) spansRows() bool {
	return o.template != nil && (o.allInOne || len(o.aggregates) > 0)
}

func (m *treeMap) checkOutput(syntax *grammar.Node) {
	n, columns := m.node, m.columns(syntax)
	at := slices.IndexFunc(n.Out, func(l *component.Link) bool {
		return l.Kind.CarriesRows() && treeNamed(n.Syntax.Child("addMapperData"), "addOutputTree", l) == syntax
	})
	if at < 0 {
		m.addTable("addOutputTable", syntax, columns)
		return
	}
	link := n.Out[at]
	if !slices.ContainsFunc(n.Schemas, func(d component.Declared) bool { return d.Name == link.Name || d.Name == syntax.Get("NAME") }) {
		n.Errorf(syntax.KeySpan, "mapper-table", "the output tree %s needs an addSchema with its name", syntax.Get("NAME"))
		return
	}
	o := &outputTree{link: link, flat: twin(link, link.Schema), allInOne: n.IsTrue(syntax, "ALLINONE")}
	m.outputs, m.flat.Out, o.flat.From = append(m.outputs, o), append(m.flat.Out, o.flat), m.flat
	var root *grammar.Node
	if o.document, root = m.documentOf(syntax, link.Schema); root != nil {
		shape, keepsEmpty := m.shape(o, root), n.IsTrue(syntax, "ENABLEEMPTYELEMENT")
		shape.Repeats = shape.Repeats || o.loops == 0
		o.template = tree.NewTemplate(n, shape, o.leaves, tree.BuildOptions{
			SkipEmpty: !keepsEmpty, EmptyAttributes: keepsEmpty, UnmappedAttributes: keepsEmpty, GroupBy: o.aggregates,
		})
		if o.template == nil || o.loops > 1 {
			m.refuseLoops(syntax)
		}
	}
	m.addTable("addOutputTable", syntax, append(columns, o.entries...))
}

func (m *treeMap) shape(o *outputTree, node *grammar.Node) *tree.Shape {
	n := m.node
	s := &tree.Shape{Name: node.Get("NAME"), Column: -1, Value: node.Get("DEFAULTVALUE"), Repeats: n.IsTrue(node, "GROUP") || n.IsTrue(node, "LOOP")}
	if isNamespace(node) {
		if s.Name = "xmlns:" + s.Name; !tree.IsName(node.Get("NAME")) { // Studio shows "(default)"
			s.Name = "xmlns"
		}
	} else if !tree.IsName(s.Name) {
		n.Errorf(node.Text("NAME").Span, "bad-setting", "%q is not an XML name", s.Name)
	}
	if n.IsTrue(node, "LOOP") {
		o.loops++
	}
	if !node.Text("EXPRESSION").IsBlank() {
		if s.Column = len(o.leaves); n.IsTrue(node, "AGGREGATE") {
			o.aggregates = append(o.aggregates, s.Column)
		}
		entry := m.column(node).With(m.entry("NAME", "$"+strconv.Itoa(s.Column)), m.entry("TYPE", "id_Object"), m.entry("NULLABLE", "true"))
		column := n.Columns(grammar.NewBlock("addSchema", node.KeySpan, entry))[0]
		o.entries, o.flat.Schema = append(o.entries, entry), append(slices.Clip(o.flat.Schema), column)
		column.Type = lang.StringType
		o.leaves = append(o.leaves, column)
	}
	for _, child := range m.children(node) {
		if isAttribute(child) || isNamespace(child) {
			s.Attributes = append(s.Attributes, m.shape(o, child))
		} else {
			s.Children = append(s.Children, m.shape(o, child))
		}
	}
	return s
}

// treeWriter is an output with a tree, on one lane.
type treeWriter struct {
	*outputTree
	builder *tree.Builder
	out     *component.Emitter
	texts   *batch.Batch // the leaves of the current row
	last    *batch.Batch // the other columns come from a document's last row
	dates   []*dates.Pattern
}

func (o *outputTree) newWriter(l *component.Lane, builder *tree.Builder) *treeWriter {
	w := &treeWriter{
		outputTree: o, builder: builder, out: l.To(o.link).Emitter(), texts: batch.New(o.leaves), last: batch.New(o.link.Schema),
		dates: make([]*dates.Pattern, len(o.leaves)),
	}
	w.texts.AddRow(0)
	w.last.AddRow(0)
	return w
}

func (w *treeWriter) write(flat *batch.Batch) {
	for row, origin := range flat.Origin {
		for i, v := range flat.Cols[len(w.link.Schema):] {
			w.texts.Cols[i].Set(0, w.format(i, v.Get(row)))
		}
		if w.builder.Rows() > 0 && !w.builder.Continues(w.texts, 0) {
			w.send(origin)
		}
		w.last.CopyRow(0, flat, row)
		if w.builder.Add(w.texts, 0); !w.spansRows() {
			w.send(origin)
		}
	}
}

// format returns a value's text, or nil. Talend goes by the value's class, whatever type the node has.
func (w *treeWriter) format(leaf int, value lang.Object) lang.Object {
	switch typed := value.(type) {
	case nil, string:
		return value
	case lang.Decimal:
		return string(typed.AppendPlain(nil))
	case []byte:
		return string(typed)
	case lang.Date:
		if w.dates[leaf] == nil {
			pattern, err := dates.Compile(cmp.Or(w.leaves[leaf].Pattern, text.DefaultDatePattern))
			if err != nil {
				lang.Throw(lang.IllegalArgument, "%v", err)
			}
			w.dates[leaf] = pattern
		}
		return string(w.dates[leaf].Append(nil, typed.Millis, time.Local))
	}
	return lang.ToString(value)
}

func (w *treeWriter) send(origin int64) {
	row := w.out.Add(origin)
	w.out.CopyRow(row, w.last, 0)
	w.out.Cols[w.document].Set(row, w.builder.Document())
	w.out.Emit()
}
