package tree

import (
	"strconv"
	"strings"
)

// Style is a way to lay out XML. The zero Style adds no white space.
type Style struct {
	// Indent puts each element on a line of its own.
	Indent bool
	// Trim drops the white space around text, and shortens what is inside it to one space.
	Trim bool
	// ExpandEmpty writes <a></a> for <a/>.
	ExpandEmpty bool
	// Plain escapes as Talend's own writers do, where the default is dom4j's way.
	Plain bool
}

// Declaration is the first line of a document, without its line end.
func Declaration(encoding string) string { return `<?xml version="1.0" encoding="` + encoding + `"?>` }

// XML returns a node as dom4j's asXML does.
func (n *Node) XML() string {
	switch n.kind {
	case documentNode:
		return string(Style{}.Append([]byte(Declaration("UTF-8")+"\n"), n))
	case attributeNode:
		return n.name + `="` + n.text + `"`
	case elementNode:
		return string(Style{}.Append(nil, n.withNamespaces()))
	}
	return string(Style{}.Append(nil, n))
}

// withNamespaces returns an element that declares the namespaces that it would inherit and that it uses.
func (n *Node) withNamespaces() *Node {
	var nodes arena
	alone := n
	for above := n.parent; above != nil; above = above.parent {
		for a := above.attributes; a != nil; a = a.next {
			if !isNamespace(a.name) || alone.attribute(a.name) != nil || !n.uses(strings.TrimPrefix(a.name[len("xmlns"):], ":")) {
				continue
			}
			if alone == n {
				alone = nodes.copy(n)
			}
			inherited := nodes.node(attributeNode, a.name, a.text)
			inherited.inherited, inherited.next, alone.attributes = true, alone.attributes, inherited
		}
	}
	return alone
}

func prefixOf(name string) string { return name[:max(strings.IndexByte(name, ':'), 0)] }

func (n *Node) uses(prefix string) bool {
	for a := n.attributes; a != nil && prefix != ""; a = a.next {
		if prefixOf(a.name) == prefix {
			return true
		}
	}
	for child := range n.elements() {
		if child.uses(prefix) {
			return true
		}
	}
	return prefixOf(n.name) == prefix
}

// Append writes a node, or the content of a document.
func (s Style) Append(text []byte, n *Node) []byte { return s.appendNode(text, n, 0) }

func (s Style) appendNode(text []byte, n *Node, depth int) []byte {
	switch n.kind {
	case documentNode:
		for child := range n.children() {
			text = s.appendNode(text, child, 0)
		}
	case elementNode:
		return s.appendElement(text, n, depth)
	case cdataNode:
		return append(append(append(text, "<![CDATA["...), n.text...), "]]>"...)
	case commentNode:
		return append(append(append(s.newLine(text, depth), "<!--"...), n.text...), "-->"...)
	case verbatimNode:
		if text = append(text, n.text...); s.Indent {
			text = append(text, '\n')
		}
	case textNode:
		return s.appendText(text, n)
	}
	return text
}

// appendText pads the text beside an element with a space, as dom4j's pretty printer does.
func (s Style) appendText(text []byte, n *Node) []byte {
	content, pads := n.text, s.Indent && !s.Plain && n.text != ""
	if s.Trim {
		if content = strings.Join(strings.FieldsFunc(content, isSpace), " "); pads && n.prev != nil && isSpace(rune(n.text[0])) {
			text = append(text, ' ')
		}
	}
	if text = s.escape(text, content, false); pads && n.next != nil && isSpace(rune(n.text[len(n.text)-1])) {
		text = append(text, ' ')
	}
	return text
}

func isSpace(r rune) bool { return r == ' ' || r == '\t' || r == '\n' || r == '\r' }

func (s Style) newLine(text []byte, depth int) []byte {
	if s.Indent {
		text = append(text, '\n')
		for range depth {
			text = append(text, ' ', ' ')
		}
	}
	return text
}

func (s Style) appendElement(text []byte, n *Node, depth int) []byte {
	nested := n.started
	if !n.started {
		var declares bool
		if text, declares = s.appendTag(text, n, depth); n.first == nil && !declares && !s.ExpandEmpty {
			return append(text, '/', '>')
		}
		text = append(text, '>')
	}
	for child := n.first; child != nil; child = child.next {
		text, nested = s.appendNode(text, child, depth+1), nested || child.kind == elementNode || child.kind == commentNode
	}
	if nested {
		text = s.newLine(text, depth)
	}
	return append(append(append(text, '<', '/'), n.name...), '>')
}

// appendTag writes a start tag up to its closing bracket. Namespaces come first, and dom4j counts them as content.
func (s Style) appendTag(text []byte, n *Node, depth int) (_ []byte, declares bool) {
	text = append(append(s.newLine(text, depth), '<'), n.name...)
	for pass := 0; pass < 2 && n.attributes != nil; pass++ {
		for a := n.attributes; a != nil; a = a.next {
			if isNamespace(a.name) == (pass == 0) {
				text = append(append(append(text, ' '), a.name...), '=', '"')
				text, declares = append(s.escape(text, a.text, true), '"'), declares || pass == 0 && !a.inherited
			}
		}
	}
	return text, declares
}

// Escape appends text with the five special characters replaced, as Talend's own writers do.
func Escape(text []byte, value string) []byte { return Style{Plain: true}.escape(text, value, true) }

// IsCDATA reports whether a value is one whole CDATA section, which Talend writes as it is.
func IsCDATA(value string) bool {
	return strings.HasPrefix(value, "<![CDATA[") && strings.Index(value, "]]>") == len(value)-len("]]>")
}

const escapedBelow64 = (1<<' '-1)&^(1<<'\t'|1<<'\n'|1<<'\r') | 1<<'<' | 1<<'>' | 1<<'&' | 1<<'"' | 1<<'\''

func (s Style) escape(text []byte, value string, attribute bool) []byte {
	from := 0
	for i := range len(value) {
		c := value[i]
		if uint64(escapedBelow64)>>c&1 == 0 {
			continue
		}
		switch text, from = append(text, value[from:i]...), i+1; {
		case c == '<':
			text = append(text, "&lt;"...)
		case c == '>':
			text = append(text, "&gt;"...)
		case c == '&':
			text = append(text, "&amp;"...)
		case c == '"' && (attribute || s.Plain):
			text = append(text, "&quot;"...)
		case c == '\'' && s.Plain:
			text = append(text, "&apos;"...)
		case c < ' ' && !s.Plain:
			text = append(strconv.AppendInt(append(text, "&#"...), int64(c), 10), ';')
		default:
			text = append(text, c)
		}
	}
	return append(text, value[from:]...)
}
