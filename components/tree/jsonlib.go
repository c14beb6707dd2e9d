package tree

import (
	"fmt"
	"strings"
)

// libWriter turns XML into JSON by the rules of the json-lib library, which Talend's JSON trees go through. The
// attributes class (array, object) and type (string, number, integer, float, boolean) are hints, not data.
type libWriter struct {
	text []byte
	// quoteNull keeps the text null a string.
	quoteNull bool
	err       error
}

func hint(n *Node, name string) string {
	if a := n.attribute(name); a != nil {
		return strings.ToLower(strings.TrimSpace(a.text))
	}
	return ""
}

func isHint(attribute string) bool {
	return attribute == "class" || attribute == "type" || isNamespace(attribute)
}

func hasData(n *Node) bool {
	for a := n.attributes; a != nil; a = a.next {
		if !isHint(a.name) {
			return true
		}
	}
	return false
}

// isList reports whether an element without a class becomes an array: it is empty, or repeats one element.
func isList(n *Node) bool {
	if hasData(n) || n.first != nil && n.first == n.last {
		return false
	}
	for child := range n.children() {
		if child.kind != elementNode || child.name != n.first.name {
			return false
		}
	}
	return true
}

func (w *libWriter) root(n *Node, removeRoot bool) {
	if !removeRoot {
		w.text = append(appendQuoted(append(w.text, '{'), n.name), ':')
	}
	switch {
	case n.first == nil && !hasData(n):
		w.text = append(w.text, "null"...)
	case hint(n, "class") == "array" || isList(n) || !hasData(n) && n.firstElement() == nil:
		w.array(n)
	default:
		w.object(n)
	}
	if !removeRoot {
		w.text = append(w.text, '}')
	}
}

func (w *libWriter) value(n *Node) {
	class, typ := hint(n, "class"), hint(n, "type")
	switch {
	case n.first == nil && (hint(n, "null") == "true" || class == "object" && !hasData(n)):
		w.text = append(w.text, "null"...)
	case class == "array":
		w.array(n)
	case class == "object":
		w.object(n)
	case typ == "boolean":
		w.text = fmt.Append(w.text, strings.EqualFold(n.value(), "true"))
	case typ == "number" || typ == "integer" || typ == "float":
		w.number(n)
	case class == "string":
		w.string(n.value())
	case isList(n):
		w.array(n)
	case hasData(n) || n.firstElement() != nil:
		w.object(n)
	default:
		w.string(n.value())
	}
}

func (w *libWriter) number(n *Node) {
	number := strings.TrimSpace(n.value())
	if whole, fraction, found := strings.Cut(number, "."); found && isWhole(fraction) {
		number = number[:len(whole)+len(strings.TrimRight(number[len(whole):], ".0"))]
	}
	for len(number) > 1 && number[0] == '0' && number[1] != '.' {
		number = number[1:]
	}
	if number == "" || number[0] != '-' && number[0]-'0' > 9 || !isJSON(number) {
		w.err = fmt.Errorf("%s: %q is not a JSON number", n.name, n.value())
	}
	w.text = append(w.text, number...)
}

// string embeds text that is itself JSON, which is how jobs nest one tWriteJSONField in another.
func (w *libWriter) string(value string) {
	if value == "null" && !w.quoteNull || value != "" && (value[0] == '{' || value[0] == '[') && isJSON(value) {
		w.text = appendCompacted(w.text, value)
	} else {
		w.text = appendQuoted(w.text, value)
	}
}

func (w *libWriter) array(n *Node) {
	w.text = append(w.text, '[')
	count := 0
	for child := range n.children() {
		if child.kind == elementNode {
			w.text = comma(w.text, count)
			w.value(child)
			count++
		} else if child.isText() && strings.TrimSpace(child.text) != "" {
			w.text = comma(w.text, count)
			w.string(child.text)
			count++
		}
	}
	w.text = append(w.text, ']')
}

func (w *libWriter) object(n *Node) {
	w.text = append(w.text, '{')
	start := len(w.text)
	key := func(name string) { w.text = append(appendQuoted(comma(w.text, len(w.text)-start), name), ':') }
	for a := n.attributes; a != nil; a = a.next {
		if !isHint(a.name) {
			key("@" + a.name)
			w.string(a.text)
		}
	}
	if own := n.ownText(); strings.TrimSpace(own) != "" {
		key("#text")
		w.string(own)
	}
	for child := range n.elements() {
		if namesake(child, func(n *Node) *Node { return n.prev }) == nil {
			key(child.name)
			w.accumulate(child)
		}
	}
	w.text = append(w.text, '}')
}

// accumulate writes an element, or an array of it and its later siblings of the same name.
func (w *libWriter) accumulate(first *Node) {
	forward := func(n *Node) *Node { return n.next }
	if namesake(first, forward) == nil {
		w.value(first)
		return
	}
	w.text = append(w.text, '[')
	for n := first; n != nil; n = namesake(n, forward) {
		w.value(n)
		w.text = append(w.text, ',')
	}
	w.text[len(w.text)-1] = ']'
}

func namesake(n *Node, step func(*Node) *Node) *Node {
	other := step(n)
	for other != nil && other.name != n.name {
		other = step(other)
	}
	return other
}
