package grammar

import (
	"iter"
	"slices"

	"github.com/jobscript/jobscript/grammar/source"
)

// Node is an entry or a function of a job, whether it was read from a script or from a Studio item.
// The root is a function without a key. Methods accept a nil node, which has nothing in it.
type Node struct {
	Key      string
	KeySpan  source.Span
	Span     source.Span // from the key to the end of the value or the closing brace
	Value    source.Text // of an entry
	IsBlock  bool        // a function or a table
	Children []*Node

	Comments    []string // on the lines before; "" is an empty line
	LineComment string   // after it on the same line
	EndComments []string // before the closing brace
	BlankBefore bool

	// Field is the kind of editor field that Studio saved a setting from, such as TEXT or PASSWORD. Hidden says that
	// Studio was not showing it. Scripts record neither.
	Field  string
	Hidden bool
}

// Parents lists each function of the language with the functions that it may stand in; none means the top level.
var Parents = map[string][]string{
	"ContextType": {}, "addParameters": {}, "addComponent": {}, "addConnection": {}, "addSubjob": {}, "addNote": {},
	"addContextParameter":    {"ContextType"},
	"addElementParameters":   {"addParameters"},
	"addRoutinesParameters":  {"addParameters"},
	"addRoutinesParameter":   {"addRoutinesParameters"},
	"setComponentDefinition": {"addComponent"},
	"setSettings":            {"addComponent", "addNote"},
	"addSchema":              {"addComponent"},
	"addMapperData":          {"addComponent"},
	"addDBMapData":           {"addComponent"},
	"addUiProperties":        {"addMapperData", "addDBMapData"},
	"addInputTable":          {"addMapperData", "addDBMapData"},
	"addVarTable":            {"addMapperData", "addDBMapData"},
	"addOutputTable":         {"addMapperData", "addDBMapData"},
	"addInputTree":           {"addMapperData"},
	"addOutputTree":          {"addMapperData"},
	"addNode":                {"addInputTree", "addOutputTree", "addVarTable", "addNode"},
	"addGlobalMapKey":        {"addInputTable", "addInputTree"},
	"addColumn":              {"addSchema", "addInputTable", "addVarTable", "addOutputTable"},
}

// Child returns the last child with that key, or nil.
func (n *Node) Child(key string) *Node {
	if n != nil {
		for i := len(n.Children) - 1; i >= 0; i-- {
			if n.Children[i].Key == key {
				return n.Children[i]
			}
		}
	}
	return nil
}

// All walks the children with that key.
func (n *Node) All(key string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for _, child := range n.Children {
			if child.Key == key && !yield(child) {
				return
			}
		}
	}
}

// Text returns the value of an entry; for one that is absent, an empty text placed at n's key.
func (n *Node) Text(key string) source.Text {
	if child := n.Child(key); child != nil {
		return child.Value
	}
	if n == nil {
		return source.Text{}
	}
	return source.At(n.KeySpan, "")
}

// Get returns the value of an entry, or "".
func (n *Node) Get(key string) string { return n.Text(key).Value }

// Rows cuts a table's flat list of cells into rows: a key that repeats starts the next one.
func (n *Node) Rows() []*Node {
	if n == nil {
		return nil
	}
	var rows []*Node
	for _, cell := range n.Children {
		if len(rows) == 0 || rows[len(rows)-1].Child(cell.Key) != nil {
			rows = append(rows, &Node{Key: n.Key, KeySpan: cell.KeySpan, Span: cell.Span, IsBlock: true})
		}
		row := rows[len(rows)-1]
		row.Children, row.Span.End = append(row.Children, cell), cell.Span.End
	}
	return rows
}

// NewEntry returns an entry that the program made up, placed at its value.
func NewEntry(key string, value source.Text) *Node {
	return &Node{Key: key, KeySpan: value.Span, Span: value.Span, Value: value}
}

// NewBlock returns a function that the program made up.
func NewBlock(key string, span source.Span, children ...*Node) *Node {
	return &Node{Key: key, KeySpan: span, Span: span, IsBlock: true, Children: children}
}

// With returns a copy with more children, which override those with the same keys.
func (n *Node) With(children ...*Node) *Node {
	extended := *n
	extended.Children = slices.Concat(n.Children, children)
	return &extended
}
