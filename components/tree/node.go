package tree

import (
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// MaxDepth is how deeply elements, objects and arrays may nest.
const MaxDepth = 1000

var errTooDeep = fmt.Errorf("the nesting is deeper than the limit of %d levels", MaxDepth)

type kind uint8

const (
	documentNode kind = iota
	elementNode
	attributeNode
	textNode
	cdataNode
	commentNode
	verbatimNode // a processing instruction or document type, with its brackets

	objectNode
	arrayNode
	stringNode
	numberNode
	literalNode // true or false
	nullNode
	unparsedNode // valid JSON text
)

// Node is a part of an XML document, or a JSON value.
type Node struct {
	name, text              string // an XML name keeps its prefix; a member of an object has its key
	parent                  *Node
	first, last, next, prev *Node
	attributes              *Node
	line                    int32 // 0 if unknown
	kind                    kind
	started                 bool // its start tag has been written
	wrapped                 bool // the document is JSON that needed a root
	inherited               bool // the attribute repeats an ancestor's namespace
}

func (n *Node) children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for child := n.first; child != nil && yield(child); child = child.next {
		}
	}
}

func (n *Node) elements() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for child := n.first; child != nil; child = child.next {
			if child.kind == elementNode && !yield(child) {
				return
			}
		}
	}
}

func (n *Node) firstElement() *Node {
	for child := range n.elements() {
		return child
	}
	return nil
}

func (n *Node) top() *Node {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

func (n *Node) add(child *Node) *Node {
	child.parent, child.prev = n, n.last
	if n.last == nil {
		n.first = child
	} else {
		n.last.next = child
	}
	n.last = child
	return child
}

// insert puts child before another child, or last if that is nil.
func (n *Node) insert(child, before *Node) {
	if before == nil {
		n.add(child)
		return
	}
	child.parent, child.prev, child.next = n, before.prev, before
	if before.prev == nil {
		n.first = child
	} else {
		before.prev.next = child
	}
	before.prev = child
}

func (n *Node) detach() {
	if n.prev == nil {
		n.parent.first = n.next
	} else {
		n.prev.next = n.next
	}
	if n.next == nil {
		n.parent.last = n.prev
	} else {
		n.next.prev = n.prev
	}
	n.parent, n.prev, n.next = nil, nil, nil
}

func (n *Node) attribute(name string) *Node {
	a := n.attributes
	for a != nil && a.name != name {
		a = a.next
	}
	return a
}

func (n *Node) isText() bool { return n.kind == textNode || n.kind == cdataNode }

func isNamespace(attribute string) bool {
	return attribute == "xmlns" || strings.HasPrefix(attribute, "xmlns:")
}

// isNil reports whether an element says xsi:nil="true".
func (n *Node) isNil() bool {
	for a := n.attributes; a != nil; a = a.next {
		if a.text == "true" && localName(a.name) == "nil" {
			return true
		}
	}
	return false
}

// value is XPath's string value: all the text below a node.
func (n *Node) value() string {
	switch {
	case n.first == nil:
		return n.text
	case n.first == n.last && n.first.isText():
		return n.first.text
	}
	return lang.View(n.appendValue(nil))
}

func (n *Node) appendValue(text []byte) []byte {
	for child := range n.children() {
		if child.isText() {
			text = append(text, child.text...)
		} else {
			text = child.appendValue(text)
		}
	}
	return text
}

// ownText leaves out the text of child elements.
func (n *Node) ownText() string {
	text := n.text
	for child := range n.children() {
		if child.isText() {
			text += child.text
		}
	}
	return text
}

func localName(name string) string { return name[strings.IndexByte(name, ':')+1:] }

// arena makes nodes and text without an allocation each. Its text is never overwritten.
type arena struct {
	lang.Arena
	slabs [][]Node
	taken int // slabs in use
	free  []Node
}

func (a *arena) node(k kind, name, text string) *Node {
	if len(a.free) == 0 {
		if a.taken == len(a.slabs) {
			a.slabs = append(a.slabs, make([]Node, 8<<min(a.taken, 7)))
		}
		a.free, a.taken = a.slabs[a.taken], a.taken+1
	}
	n := &a.free[0]
	a.free, n.kind, n.name, n.text = a.free[1:], k, name, text
	return n
}

// reset lets the nodes made so far be used again.
func (a *arena) reset() {
	for i, slab := range a.slabs[:a.taken] {
		if i == a.taken-1 {
			slab = slab[:len(slab)-len(a.free)]
		}
		clear(slab)
	}
	a.taken, a.free = 0, nil
}

func (a *arena) setAttribute(element *Node, name, value string) {
	link := &element.attributes
	for ; *link != nil; link = &(*link).next {
		if (*link).name == name {
			(*link).text = value
			return
		}
	}
	*link = a.node(attributeNode, name, value)
	(*link).parent = element
}

func (a *arena) copy(n *Node) *Node {
	twin := a.node(n.kind, n.name, n.text)
	for attribute := n.attributes; attribute != nil; attribute = attribute.next {
		a.setAttribute(twin, attribute.name, attribute.text)
	}
	for child := range n.children() {
		twin.add(a.copy(child))
	}
	return twin
}

// position is a place in a text; both numbers start at zero.
type position struct{ line, column int }

func (p position) after(text string) position {
	if lines := strings.Count(text, "\n"); lines > 0 {
		p.line, p.column, text = p.line+lines, 0, text[strings.LastIndexByte(text, '\n')+1:]
	}
	if lang.IsASCII(text) {
		p.column += len(text)
	} else {
		p.column += utf8.RuneCountInString(text)
	}
	return p
}

// SyntaxError is malformed XML or JSON.
type SyntaxError struct {
	File         string // blank for text from a column
	Line, Column int
	Language     string
	Reason       string
}

func (p position) malformed(language, reason string) *SyntaxError {
	return &SyntaxError{Line: p.line + 1, Column: p.column + 1, Language: language, Reason: reason}
}

func (e *SyntaxError) Error() string {
	if e.File != "" {
		return fmt.Sprintf("%s:%d:%d: malformed %s: %s", e.File, e.Line, e.Column, e.Language, e.Reason)
	}
	return fmt.Sprintf("malformed %s at line %d, column %d: %s", e.Language, e.Line, e.Column, e.Reason)
}
