package xml

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jobscript/jobscript/components/mapper"
	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

var xmlMap = &component.Spec{
	Name: "tXMLMap",
	Doc: "A tMap whose tables may have a Document column, which is read or built as a tree. Each tree has one loop element. " +
		"docs/json-and-xml.md lists the keys of its `addMapperData`.",
	Settings: []component.Setting{
		component.Flag("DIE_ON_ERROR", true, "Fails at the first exception. Otherwise the row goes to the error table, or is dropped."),
		component.Inert("MAP", "KEEP_ORDER_FOR_DOCUMENT"),
	},
	Input:   component.Rows | component.Lookups,
	Outputs: []component.Connector{{Name: "FLOW", Many: true, Named: true}},
	Globals: []component.Global{component.LinesIn},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tFixedFlowInput", NAME: "orders" }
  setSettings { USE_INLINECONTENT: "true", INLINECONTENT: "<order id='7'><sku>bolt</sku><sku>nut</sku></order>" }
  addSchema { NAME: "orders" addColumn { NAME: "doc", TYPE: "id_Document" } }
}
addComponent {
  setComponentDefinition { TYPE: "tXMLMap", NAME: "picking" }
  addSchema { NAME: "list" addColumn { NAME: "doc", TYPE: "id_Document" } }
  addMapperData {
    addInputTree { NAME: "in"
      addNode { NAME: "doc", TYPE: "id_Document"
        addNode { NAME: "order"
          addNode { NAME: "id", NODETYPE: "ATTRIBUT" }
          addNode { NAME: "sku", LOOP: true } } } }
    addOutputTree { NAME: "list", ALLINONE: true
      addNode { NAME: "doc", TYPE: "id_Document"
        addNode { NAME: "picks"
          addNode { NAME: "pick", LOOP: true, EXPRESSION: "[in.doc:/order/sku].toUpperCase()"
            addNode { NAME: "for", NODETYPE: "ATTRIBUT", EXPRESSION: "[in.doc:/order/@id]" } } } } }
  }
}
addComponent { setComponentDefinition { TYPE: "tLogRow", NAME: "log" } }
addConnection { TYPE: "FLOW", NAME: "in", SOURCE: "orders", TARGET: "picking" }
addConnection { TYPE: "FLOW", NAME: "list", SOURCE: "picking", TARGET: "log" }
`,
		Prints: `<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<picks><pick for="7">BOLT</pick><pick for="7">NUT</pick></picks>` + "\n",
	},
	Check: checkMap,
}

// treeMap is a checked tXMLMap: a tMap between flat rows, with the input trees flattened before it and the output
// trees built after it.
type treeMap struct {
	node, flat *component.Node
	open       component.Opener
	inputs     []*inputTree
	outputs    []*outputTree
	tables     *grammar.Node // the tMap's addMapperData
	// references has the column that stands for each [link.column:/path].
	references map[string]string
}

func checkMap(n *component.Node) component.Opener {
	data := n.Syntax.Child("addMapperData")
	if data == nil || n.Input == nil {
		n.Errorf(n.Span, "mapper-table", "%s needs an input and addMapperData", n.Name)
		return nil
	}
	m := &treeMap{node: n, tables: grammar.NewBlock(data.Key, data.KeySpan), references: map[string]string{}}
	settings := grammar.NewBlock("setSettings", n.Span, m.entry("DIE_ON_ERROR", strconv.FormatBool(n.Flag("DIE_ON_ERROR"))))
	m.flat = component.NewNode(n.Job, mapper.Specs()[0], source.At(n.Span, n.Name), grammar.NewBlock("addComponent", n.Span, settings, m.tables))
	m.flat.Type, m.flat.Scope, m.flat.Subjob, m.flat.Prefix = n.Type, n.Scope, n.Subjob, n.Prefix
	for _, link := range n.In {
		if link.Kind.CarriesRows() {
			m.checkInput(link, treeNamed(data, "addInputTree", link))
		}
	}
	for _, syntax := range data.Children {
		switch syntax.Key {
		case "addInputTree":
			m.addInputTable(syntax)
		case "addVarTable":
			m.addTable("addVarTable", syntax, m.columns(syntax))
		case "addOutputTree":
			m.checkOutput(syntax)
		}
	}
	for _, link := range n.Out {
		if link.Kind.CarriesRows() && treeNamed(data, "addOutputTree", link) == nil {
			n.Errorf(link.Span, "mapper-table", "%s has no output tree %s", n.Name, link.Name)
		}
	}
	m.open = m.flat.Spec.Check(m.flat)
	n.PutsAs(m.flat)
	n.Traits, n.JavaEffects, n.HasRowJava = m.flat.Traits, n.JavaEffects|m.flat.JavaEffects, m.flat.HasRowJava
	if slices.ContainsFunc(m.outputs, (*outputTree).spansRows) {
		n.Traits.Mode, n.Traits.Forgets = min(n.Traits.Mode, component.InOrder), false
	}
	for _, input := range m.inputs {
		if input.flat.Loader != nil {
			input.link.Reloads = input.flat.Reloads
			n.Lookup(input.link, input.flat.Loader.Traits, input.openLoader)
		}
	}
	return m.begin
}

func treeNamed(data *grammar.Node, function string, link *component.Link) *grammar.Node {
	for syntax := range data.All(function) {
		if name := syntax.Get("NAME"); name == link.Name || function == "addOutputTree" && name == link.Syntax.Get("METANAME") {
			return syntax
		}
	}
	return nil
}

// twin returns a link of the tMap inside.
func twin(link *component.Link, schema batch.Schema) *component.Link {
	flat := *link
	flat.Row = &typed.Row{Name: link.Name, Span: link.Span, Schema: schema}
	return &flat
}

func (m *treeMap) entry(key, value string) *grammar.Node {
	return grammar.NewEntry(key, source.At(m.node.Span, value))
}

// addTable gives the tMap a table with the entries of a tree.
func (m *treeMap) addTable(function string, syntax *grammar.Node, columns []*grammar.Node) {
	table := grammar.NewBlock(function, syntax.KeySpan)
	for _, child := range syntax.Children {
		switch child.Key {
		case "addNode":
		case "ERRORREJECT":
			table.Children = append(table.Children, grammar.NewEntry("ISERRORREJECTTABLE", child.Value))
		case "EXPRESSIONFILTER":
			table.Children = append(table.Children, grammar.NewEntry(child.Key, m.java(child.Value)))
		case "addGlobalMapKey":
			table.Children = append(table.Children, child.With(m.expressionOf(child)))
		default:
			table.Children = append(table.Children, child)
		}
	}
	table.Children = append(table.Children, columns...)
	m.tables.Children = append(m.tables.Children, table)
}

func (m *treeMap) expressionOf(node *grammar.Node) *grammar.Node {
	return grammar.NewEntry("EXPRESSION", m.java(node.Text("EXPRESSION")))
}

// column turns a node into a column, which unlike that of a schema is nullable unless it says otherwise.
func (m *treeMap) column(node *grammar.Node) *grammar.Node {
	column := grammar.NewBlock("addColumn", node.KeySpan, m.entry("NULLABLE", "true")).With(node.Children...)
	return column.With(m.expressionOf(node), m.entry("DEFAULTVALUE", ""))
}

func (m *treeMap) columns(syntax *grammar.Node) []*grammar.Node {
	var columns []*grammar.Node
	for node := range syntax.All("addNode") {
		if node.Child("addNode") == nil {
			columns = append(columns, m.column(node))
		}
	}
	return columns
}

var reference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|//.*|/\*(?s:.*?)\*/|\[[\pL\d_$]+\.[\pL\d_$]+:/[^\[\]\s]*\]`)
})

// java makes Java of an expression, in which [row1.doc:/a/b] names a node. The column that takes its place is as long,
// so that messages point to the right character.
func (m *treeMap) java(text source.Text) source.Text {
	rewritten := []byte(text.Value)
	for _, at := range reference().FindAllStringIndex(text.Value, -1) {
		name := text.Value[at[0]:at[1]]
		if column, known := m.references[name]; known {
			copy(rewritten[at[0]:], " "+column+" ")
		} else if name[0] == '[' {
			m.node.Errorf(text.Slice(at[0], at[1]), "unresolved-name", "no input tree has the node %s", name)
			return source.At(text.Span, "")
		}
	}
	text.Value = string(rewritten)
	return text
}

// documentOf returns the node of a tree's Document column, and its root element; nil if the table is flat.
func (m *treeMap) documentOf(syntax *grammar.Node, schema batch.Schema) (column int, root *grammar.Node) {
	column = -1
	for node := range syntax.All("addNode") {
		at := schema.Index(node.Get("NAME"))
		switch {
		case node.Child("addNode") == nil:
		case root != nil || len(slices.Collect(node.All("addNode"))) > 1:
			m.node.Errorf(node.KeySpan, "mapper-table", "a table can have one tree, with one root")
		case at < 0 || schema[at].Type.Class != lang.DocumentClass:
			m.node.Errorf(node.KeySpan, "schema-mismatch", "the schema of %s has no Document column %s", syntax.Get("NAME"), node.Get("NAME"))
		default:
			column, root = at, node.Child("addNode")
		}
	}
	return column, root
}

func isAttribute(node *grammar.Node) bool { return strings.HasPrefix(node.Get("NODETYPE"), "ATTRIBUT") }

func isNamespace(node *grammar.Node) bool { return node.Get("NODETYPE") == "NAME_SPACE" }

// isChoice reports whether a node only groups its children in the editor, after a schema's choice or substitution.
func (m *treeMap) isChoice(node *grammar.Node) bool {
	return m.node.IsTrue(node, "CHOICE") || m.node.IsTrue(node, "SUBSTITUTION")
}

func (m *treeMap) children(node *grammar.Node) []*grammar.Node {
	var children []*grammar.Node
	for child := range node.All("addNode") {
		if m.isChoice(child) {
			children = append(children, m.children(child)...)
		} else {
			children = append(children, child)
		}
	}
	return children
}

func (m *treeMap) refuseLoops(syntax *grammar.Node) {
	m.node.Errorf(syntax.KeySpan, "unsupported-setting", "a tree with several loops is not supported: give each loop a tXMLMap of its own").
		About("tXMLMap with several loops")
}
