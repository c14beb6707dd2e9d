package tree

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// wrapping is what Talend puts around JSON so that its XML has one root. The loop query gets the same prefix.
type wrapping uint8

const (
	unwrapped wrapping = iota
	inRoot
	inRootObject
)

var loopPrefixes = [...]string{unwrapped: "", inRoot: "root", inRootObject: "root/object"}

// toXML converts a JSON value as Talend does, with the StAXON library, before it applies XPath.
func (a *arena) toXML(value *Node) (document *Node, w wrapping, err error) {
	document = a.node(documentNode, "", "")
	switch only := value.first; {
	case value.kind == arrayNode:
		return document, inRootObject, a.addMember(document.add(a.node(elementNode, "root", "")), "object", value)
	case value.kind != objectNode:
		return nil, unwrapped, errors.New("XPath needs a JSON object or array")
	case only != nil && only == value.last && (only.kind != arrayNode || only.first == only.last):
		return document, unwrapped, a.addMember(document, only.name, only)
	}
	return document, inRoot, a.addMember(document, "root", value)
}

func (a *arena) addMember(parent *Node, key string, value *Node) error {
	name, isAttribute := strings.CutPrefix(key, "@")
	switch {
	case key == "$" && value.kind > arrayNode:
		parent.add(a.node(textNode, "", value.text))
	case !IsName(name):
		return fmt.Errorf("the key %.40q is not an XML name, so XPath cannot read this JSON: set READ_BY to JSONPATH", key)
	case isAttribute && (parent.first != nil || value.kind <= arrayNode):
		return fmt.Errorf("for XPath, the key %q must come first in its object and hold a simple value", key)
	case isAttribute:
		a.setAttribute(parent, name, value.text)
	case value.kind == arrayNode:
		for item := range value.children() {
			if item.kind == arrayNode {
				return fmt.Errorf("%q holds an array in an array, which XPath cannot read: set READ_BY to JSONPATH", key)
			} else if err := a.addMember(parent, key, item); err != nil {
				return err
			}
		}
	default:
		element := parent.add(a.node(elementNode, name, ""))
		if value.text != "" {
			element.add(a.node(textNode, "", value.text))
		}
		for member := range value.children() {
			if err := a.addMember(element, member.name, member); err != nil {
				return err
			}
		}
	}
	return nil
}

// appendNodes is Get Nodes: it turns elements back into JSON under their name, or with bare, only their content.
func appendNodes(text []byte, nodes []*Node, asArray, bare bool) []byte {
	first := nodes[0]
	if root := first.firstElement(); first.kind == documentNode && root != nil {
		first, nodes = root, []*Node{root}
	}
	if bare {
		return appendContent(text, first)
	}
	return append(appendRun(append(text, '{'), nodes, asArray), '}')
}

func appendRun(text []byte, run []*Node, asArray bool) []byte {
	if text = append(appendQuoted(text, run[0].name), ':'); !asArray {
		return appendContent(text, run[0])
	}
	text = append(text, '[')
	for i, n := range run {
		text = appendContent(comma(text, i), n)
	}
	return append(text, ']')
}

func appendContent(text []byte, n *Node) []byte {
	own, elements := n.ownText(), slices.Collect(n.elements())
	switch {
	case n.attributes == nil && elements == nil && own == "":
		return append(text, "null"...)
	case n.attributes == nil && elements == nil:
		return appendQuoted(text, own)
	}
	text = append(text, '{')
	for a := n.attributes; a != nil; a = a.next {
		text = append(appendQuoted(append(appendQuoted(text, "@"+a.name), ':'), a.text), ',')
	}
	if own != "" {
		text = append(appendQuoted(append(text, `"$":`...), own), ',')
	}
	for len(elements) > 0 {
		length := 1
		for length < len(elements) && elements[length].name == elements[0].name {
			length++
		}
		text, elements = append(appendRun(text, elements[:length], length > 1), ','), elements[length:]
	}
	return append(text[:len(text)-1], '}')
}

// appendQuoted writes a JSON string as json-lib does, which escapes / only after <.
func appendQuoted(text []byte, value string) []byte {
	start := len(text)
	text, _ = jsontext.AppendQuote(text, lang.Bytes(value)) // a byte that is not UTF-8 becomes U+FFFD
	if strings.Contains(value, "</") {
		return append(text[:start], strings.ReplaceAll(string(text[start:]), "</", `<\/`)...)
	}
	return text
}
