package xml

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// inputTree is an input of a tXMLMap. Its flat link has the link's columns, and one for each node that Java reads.
type inputTree struct {
	link, flat *component.Link
	document   int // -1 without a tree
	nodes      []inputNode
	// readers has the loop and, if that is optional, each element above it to try in turn.
	readers []treeReader
}

type inputNode struct {
	syntax *grammar.Node
	path   []string
	column string
}

type treeReader struct {
	node    *component.Node
	mapping *tree.Mapping
}

func (m *treeMap) checkInput(link *component.Link, syntax *grammar.Node) {
	input := &inputTree{link: link, flat: twin(link, link.Schema)}
	m.inputs, m.flat.In, input.flat.To = append(m.inputs, input), append(m.flat.In, input.flat), m.flat
	if m.flat.AddRow(link.Name, input.flat.Row); link == m.node.Input {
		m.flat.Input = input.flat
	}
	var root *grammar.Node
	if input.document, root = m.documentOf(syntax, link.Schema); root == nil {
		return
	}
	var loops []inputNode
	prefixed := false
	m.walk(root, nil, func(node inputNode) {
		if prefixed = prefixed || strings.Contains(node.syntax.Get("NAME"), ":"); m.node.IsTrue(node.syntax, "LOOP") {
			loops = append(loops, node)
		}
		m.addNode(input, node)
	})
	if len(loops) > 1 {
		m.refuseLoops(syntax)
	}
	loop := append(loops, inputNode{syntax: root, path: []string{root.Get("NAME")}})[0]
	for depth := len(loop.path); depth > 0 && (depth == len(loop.path) || m.node.IsTrue(loop.syntax, "OPTIONAL")); depth-- {
		input.readers = append(input.readers, m.checkReader(input, loop.path[:depth], prefixed))
	}
}

func (m *treeMap) walk(node *grammar.Node, above []string, visit func(inputNode)) {
	name := node.Get("NAME")
	if isNamespace(node) {
		return
	} else if isAttribute(node) {
		name = "@" + name
	}
	path := append(slices.Clip(above), name)
	visit(inputNode{syntax: node, path: path})
	for _, child := range m.children(node) {
		m.walk(child, path, visit)
	}
}

// addNode gives a node a column if it is a join key, or some expression names it.
func (m *treeMap) addNode(input *inputTree, node inputNode) {
	path := input.link.Schema[input.document].Name + ":/" + strings.Join(node.path, "/")
	name := "[" + input.link.Name + "." + path + "]"
	isKey := input.link != m.node.Input && !node.syntax.Text("EXPRESSION").IsBlank()
	if _, repeated := m.references[name]; repeated || !isKey && !mentions(m.node.Syntax.Child("addMapperData"), name) {
		return
	}
	node.column = strings.NewReplacer(":", "$", "/", "$", "@", "$", "-", "_", ".", "_").Replace(path)
	if input.flat.Schema.Index(node.column) >= 0 {
		m.node.Errorf(node.syntax.KeySpan, "duplicate-name", "%s differs from another node only in punctuation, which is not supported", name)
	}
	m.references[name], input.nodes = input.link.Name+"."+node.column, append(input.nodes, node)
	column := grammar.NewBlock("addColumn", node.syntax.KeySpan, m.entry("NULLABLE", "true")).With(node.syntax.Children...).
		With(m.entry("NAME", node.column), m.entry("DEFAULTVALUE", ""))
	input.flat.Schema = slices.Concat(input.flat.Schema, m.node.Columns(grammar.NewBlock("addSchema", column.KeySpan, column)))
}

func mentions(syntax *grammar.Node, name string) bool {
	return strings.Contains(syntax.Value.Value, name) || slices.ContainsFunc(syntax.Children, func(child *grammar.Node) bool { return mentions(child, name) })
}

// checkReader describes the flattening as a tExtractXMLField. The prefixes of a tree need not be those of its
// documents, so they are ignored.
func (m *treeMap) checkReader(input *inputTree, loop []string, prefixed bool) treeReader {
	n, table := m.node, grammar.NewBlock("MAPPING", m.node.Span)
	for _, node := range input.nodes {
		shared := 0
		for shared < min(len(loop), len(node.path)) && loop[shared] == node.path[shared] {
			shared++
		}
		query := strings.Join(slices.Concat([]string{"."}, slices.Repeat([]string{".."}, len(loop)-shared), node.path[shared:]), "/")
		table.Children = append(table.Children, m.entry("SCHEMA_COLUMN", node.column), m.entry("QUERY", strconv.Quote(query)))
	}
	settings := grammar.NewBlock("setSettings", n.Span, m.entry("LOOP_QUERY", strconv.Quote("/"+strings.Join(loop, "/"))), table)
	reader := component.NewNode(n.Job, extractField, source.At(n.Span, n.Name), grammar.NewBlock("addComponent", n.Span, settings))
	reader.Type, reader.Scope, reader.Schema = n.Type, n.Scope, input.flat.Schema
	return treeReader{reader, tree.CheckMapping(reader, tree.Options{
		Language: tree.XPath, Loop: "LOOP_QUERY", Table: "MAPPING", Schema: reader.Schema, From: input.link.Schema,
		DieOnError: n.Flag("DIE_ON_ERROR"), IgnoreNamespaces: prefixed,
	})}
}

func (m *treeMap) addInputTable(syntax *grammar.Node) {
	columns := m.columns(syntax)
	for _, input := range m.inputs {
		for _, node := range input.nodes {
			if input.link.Name == syntax.Get("NAME") {
				columns = append(columns, m.column(node.syntax).With(m.entry("NAME", node.column)))
			}
		}
	}
	m.addTable("addInputTable", syntax, columns)
}

// flattening is an inputTree while its component runs.
type flattening struct {
	*inputTree
	extractions []*tree.Extraction
}

func (input *inputTree) open(r *component.Run) flattening {
	f := flattening{inputTree: input}
	for _, reader := range input.readers {
		f.extractions = append(f.extractions, reader.mapping.Open(r))
	}
	return f
}

// on returns a function that flattens the rows of a lane and gives them to next.
func (f flattening) on(l *component.Lane, next component.ProcessFunc) component.ProcessFunc {
	if f.document < 0 {
		return next
	}
	send := func(flat *batch.Batch) {
		if err := next(flat); err != nil {
			panic(&component.Raised{Err: err})
		}
	}
	var lanes []*component.Lane
	var extractors []*tree.Extractor
	for i, extraction := range f.extractions {
		lane := component.NewLane(f.readers[i].node, l.Env, l.Input, detour{l.Traffic, func([]*component.Link) func(*batch.Batch) { return send }})
		lanes, extractors = append(lanes, lane), append(extractors, extraction.For(lane))
	}
	flatten := func(in *batch.Batch, row int) error {
		if in.Cols[f.document].Null[row] {
			return f.nullDocument(l, in.Origin[row])
		}
		for i, x := range extractors {
			before := x.Handled()
			err := x.Value(in, row, f.document)
			if lanes[i].Flush(); err != nil || x.Handled() > before {
				return err
			}
		}
		return nil
	}
	return func(in *batch.Batch) error {
		for row := range l.Rows(in) {
			if err := flatten(in, row); err != nil {
				return err
			}
		}
		return nil
	}
}

func (f flattening) nullDocument(l *component.Lane, origin int64) error {
	err := lang.NewThrowable(lang.NullPointer, "%s.%s is null", f.link.Name, f.link.Schema[f.document].Name)
	if f.readers[0].mapping.DieOnError {
		return err
	}
	l.Drop(origin, err)
	return nil
}

// flatLoader puts the flattening before the tMap's own reader of a lookup.
type flatLoader struct {
	component.Operator
	flattening flattening
}

func (input *inputTree) openLoader(r *component.Run) (component.Operator, error) {
	table, err := input.flat.Loader.Open(r)
	return flatLoader{table, input.open(r)}, err
}

func (f flatLoader) NewLane(l *component.Lane) component.Processor {
	loader := f.Operator.(component.Laned).NewLane(l)
	return struct {
		component.Processor
		component.Committer
	}{f.flattening.on(l, loader.Process), loader.(component.Committer)}
}
