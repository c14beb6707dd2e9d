package tree

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

type cell = lang.Opt[string]

// Builder makes documents of rows, one at a time. It copies what it keeps of them.
type Builder struct {
	*Template
	formats  []text.Formatter
	fallback []cell
	cells    []cell // of the current row
	previous []cell
	in       *batch.Batch
	row      int

	nodes    *arena
	document *Node
	open     []level
	rows     int
	merging  bool
	streams  bool
	parser   xmlParser
	json     libWriter
}

// level is an open element of the spine. What rows add to it goes before split, or last if that is nil.
type level struct {
	node, split *Node
	keys        []cell
}

// NewBuilder returns a builder for one thread.
func (t *Template) NewBuilder(r *component.Run) *Builder {
	b := Builder{Template: t, formats: make([]text.Formatter, len(t.schema)), fallback: make([]cell, len(t.schema))}
	for _, column := range t.used {
		described := t.schema[column]
		if !t.Rounds {
			described.Precision = batch.Unset
		}
		b.formats[column] = Formatter(&described, t.Separators.Options(r))
		if value := t.defaults[column].Get(r); value != nil {
			b.fallback[column] = lang.Some(lang.ToString(value))
		}
	}
	return b.Fork()
}

// Fork returns an empty builder for another thread.
func (b *Builder) Fork() *Builder {
	return &Builder{
		Template: b.Template, formats: b.formats, fallback: b.fallback, nodes: new(arena), document: &Node{kind: documentNode},
		cells: make([]cell, len(b.schema)), previous: make([]cell, len(b.schema)),
	}
}

// Formatter is [text.NewFormatter], except that a Document is written without its declaration.
func Formatter(column *batch.Column, options text.Options) text.Formatter {
	if column.Type.Class != lang.DocumentClass {
		return text.NewFormatter(column, options)
	}
	return func(dst []byte, v *batch.Vector, row int) []byte {
		return Style{}.Append(dst, v.Objects[row].(*Document).node)
	}
}

// Rows is the number of rows in the document so far.
func (b *Builder) Rows() int { return b.rows }

func (b *Builder) format(in *batch.Batch, row int, columns []int) {
	for _, column := range columns {
		if from := in.Cols[column]; from.Null[row] {
			b.cells[column] = b.fallback[column]
		} else {
			b.cells[column] = lang.Some(b.nodes.Keep(b.formats[column](b.nodes.Text(), from, row)))
		}
	}
}

// Continues reports whether a row has the same GroupBy values as the one added last.
func (b *Builder) Continues(in *batch.Batch, row int) bool {
	b.format(in, row, b.GroupBy)
	return !b.LoopsOnRoot() && !slices.ContainsFunc(b.GroupBy, func(column int) bool { return b.cells[column] != b.previous[column] })
}

// Add puts a row in the document.
func (b *Builder) Add(in *batch.Batch, row int) { b.add(in, row) }

// add reports whether the row left a loop element.
func (b *Builder) add(in *batch.Batch, row int) bool {
	b.format(in, row, b.used)
	b.in, b.row, b.rows = in, row, b.rows+1
	for _, column := range b.GroupBy {
		b.previous[column] = b.cells[column]
	}
	same := 0
	for same < len(b.open) && slices.EqualFunc(b.keys[same], b.open[same].keys, func(key groupKey, was cell) bool { return b.cells[key.column] == was }) {
		same++
	}
	b.closeTo(same)
	for len(b.open) < len(b.spine)-1 {
		b.openLevel()
	}
	loop, _ := b.build(b.nodes, b.spine[len(b.open)], nil)
	if b.isSkipped(loop) && len(b.open) > 0 {
		return false
	}
	b.attach(loop)
	return true
}

func (b *Builder) attach(n *Node) {
	if len(b.open) == 0 {
		b.document.add(n)
	} else {
		parent := b.open[len(b.open)-1]
		parent.node.insert(n, parent.split)
	}
}

func (b *Builder) isSkipped(n *Node) bool {
	return b.SkipEmpty && n.first == nil && n.attributes == nil && !n.started
}

func (b *Builder) closeTo(depth int) {
	for len(b.open) > depth {
		if n := b.open[len(b.open)-1].node; b.isSkipped(n) && len(b.open) > 1 {
			n.detach()
		}
		b.open = b.open[:len(b.open)-1]
	}
}

func (b *Builder) openLevel() {
	depth := len(b.open)
	var opened level
	for _, key := range b.keys[depth] {
		opened.keys = append(opened.keys, b.cells[key.column])
	}
	if opened.node = b.existing(depth); opened.node != nil {
		opened.split = splitOf(opened.node, b.spine[depth], b.spine[depth+1])
	} else {
		nodes := b.nodes
		if b.streams { // the rows' nodes are reused as soon as they are written
			nodes = new(arena)
		}
		opened.node, opened.split = b.build(nodes, b.spine[depth], b.spine[depth+1])
		b.attach(opened.node)
	}
	b.open = append(b.open, opened)
}

// build makes an element without its child skip, and returns the node that would follow that child.
func (b *Builder) build(nodes *arena, shape, skip *Shape) (element, split *Node) {
	element = nodes.node(elementNode, shape.Name, "")
	if shape.Column >= 0 {
		b.fill(nodes, element, shape)
	} else if shape.Value != "" {
		b.addMarkup(nodes, element, shape.Value)
	}
	for _, attribute := range shape.Attributes {
		value := cell{V: attribute.Value, Valid: attribute.Value != "" || b.UnmappedAttributes}
		if attribute.Column >= 0 {
			value = b.cells[attribute.Column]
			value.Valid = value.Valid || b.EmptyAttributes
		}
		if value.Valid && (value.V != "" || !isNamespace(attribute.Name)) {
			nodes.setAttribute(element, attribute.Name, value.V)
		}
	}
	passed := false
	for _, child := range shape.Children {
		if child == skip {
			passed = true
		} else if n, _ := b.build(nodes, child, nil); !b.isSkipped(n) {
			if element.add(n); passed && split == nil {
				split = n
			}
		}
	}
	return element, split
}

func (b *Builder) fill(nodes *arena, element *Node, shape *Shape) {
	value, from := b.cells[shape.Column], b.in.Cols[shape.Column]
	if b.JSON != nil && b.hint(nodes, element, shape) || !value.Valid {
		return
	}
	if from.Storage == batch.InObjects {
		if document, ok := from.Objects[b.row].(*Document); ok && b.EmbedDocuments && document.Root() != nil {
			element.add(nodes.copy(document.Root()))
			return
		} else if from.Type.Class == lang.ObjectClass {
			b.addMarkup(nodes, element, value.V)
			return
		}
	}
	if IsCDATA(value.V) {
		element.add(nodes.node(cdataNode, "", value.V[len("<![CDATA["):len(value.V)-len("]]>")]))
	} else if value.V != "" || b.JSON == nil {
		element.add(nodes.node(textNode, "", value.V))
	}
}

// hint tells the JSON writer a column's type. It reports whether it has also added the content.
func (b *Builder) hint(nodes *arena, element *Node, shape *Shape) bool {
	from := b.in.Cols[shape.Column]
	k := from.Type.Kind
	switch {
	case !b.cells[shape.Column].Valid:
		if b.JSON.AllowEmpty {
			nodes.setAttribute(element, "null", "true")
		}
	case from.Storage == batch.InObjects:
		items, ok := from.Objects[b.row].(lang.Iterable)
		if ok && slices.ContainsFunc(shape.Attributes, func(a *Shape) bool { return a.Name == "class" && a.Value == "array" }) {
			for item := range items.All() {
				element.add(nodes.node(elementNode, "element", "")).add(nodes.node(textNode, "", strings.Clone(lang.ToString(item))))
			}
			return true
		}
	case k == lang.KindString && b.JSON.AllowEmpty:
		nodes.setAttribute(element, "class", "string")
	case b.JSON.QuoteAll || slices.ContainsFunc(shape.Attributes, func(a *Shape) bool { return !isHint(a.Name) }):
	case k == lang.KindBoolean:
		nodes.setAttribute(element, "type", "boolean")
	case k.IsNumeric() && k != lang.KindChar || k == lang.KindDecimal:
		nodes.setAttribute(element, "type", "number")
	}
	return false
}

// addMarkup adds XML content, or text if it is not well formed.
func (b *Builder) addMarkup(nodes *arena, element *Node, content string) {
	if strings.ContainsAny(content, "<&") {
		if parsed, err := b.parser.parseText("<root>"+content+"</root>", nodes); err == nil {
			for root := parsed.first; root.first != nil; {
				child := root.first
				child.detach()
				element.add(child)
			}
			return
		}
	}
	if content != "" {
		element.add(nodes.node(textNode, "", content))
	}
}

// finish returns the document and starts the next.
func (b *Builder) finish() *Node {
	b.closeTo(0)
	document := b.document
	b.document, b.rows = &Node{kind: documentNode}, 0
	return document
}

// Document returns the document and starts the next.
func (b *Builder) Document() *Document {
	b.nodes = &arena{Arena: b.nodes.Arena}
	return &Document{b.finish()}
}

// AppendXML writes what is left of the document, without a declaration, and starts the next.
func (b *Builder) AppendXML(text []byte, style Style) []byte {
	defer b.nodes.reset()
	return style.Append(text, b.finish())
}

// Stream is Add for a document that is written as it grows: it appends all that later rows cannot change.
func (b *Builder) Stream(text []byte, style Style, in *batch.Batch, row int) []byte {
	if b.streams = !b.merging; b.merging {
		b.add(in, row)
		return text
	}
	defer b.nodes.reset()
	if !b.add(in, row) {
		return text
	}
	for depth, open := range b.open {
		if !open.node.started {
			text, _ = style.appendTag(text, open.node, depth)
			text, open.node.started = append(text, '>'), true
		}
		stop := open.split
		if depth+1 < len(b.open) {
			stop = b.open[depth+1].node
		}
		for child := open.node.first; child != stop; child = open.node.first {
			text = style.appendNode(text, child, depth+1)
			child.detach()
		}
	}
	return text
}

// JSONText returns the document, which must have a row, as JSON, and starts the next.
func (b *Builder) JSONText() (string, error) {
	defer b.nodes.reset()
	b.json = libWriter{text: b.nodes.Text(), quoteNull: b.JSON.QuoteAll && b.JSON.QuoteNull}
	b.json.root(b.finish().first, b.JSON.RemoveRoot)
	return b.nodes.Keep(b.json.text), b.json.err
}

// Merge makes each row join the group that has its values, wherever that is. xml, unless blank, is the document so far.
func (b *Builder) Merge(xml string) error {
	if b.merging = true; xml == "" {
		return nil
	}
	document, err := b.parser.parseText(xml, b.nodes)
	if err != nil {
		return err
	} else if name := document.firstElement().name; name != b.spine[0].Name {
		return fmt.Errorf("its root is <%s>, not <%s>", name, b.spine[0].Name)
	}
	b.document = document
	dropIndentation(document)
	return nil
}

func dropIndentation(n *Node) {
	var next *Node
	for child := n.first; child != nil && n.first != n.last; child = next {
		if next = child.next; child.kind == textNode && strings.TrimFunc(child.text, isSpace) == "" {
			child.detach()
		}
	}
	for child := range n.elements() {
		dropIndentation(child)
	}
}

func (b *Builder) existing(depth int) *Node {
	if !b.merging {
		return nil
	}
	parent := b.document
	if depth > 0 {
		parent = b.open[depth-1].node
	}
	for candidate := range parent.elements() {
		if candidate.name == b.spine[depth].Name && !slices.ContainsFunc(b.keys[depth], func(key groupKey) bool {
			match, _, _ := key.path.first(candidate)
			return match == nil && b.cells[key.column].V != "" || match != nil && match.ownText() != b.cells[key.column].V
		}) {
			return candidate
		}
	}
	return nil
}

// splitOf finds where new elements of the shape next go in an element: after their kind, or before what follows it.
func splitOf(element *Node, shape, next *Shape) *Node {
	for child := element.last; child != nil; child = child.prev {
		if child.name == next.Name {
			return child.next
		}
	}
	later := shape.Children[slices.Index(shape.Children, next)+1:]
	for child := range element.elements() {
		if slices.ContainsFunc(later, func(s *Shape) bool { return s.Name == child.name }) {
			return child
		}
	}
	return nil
}
