package tree

import (
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
	_ "github.com/jobscript/jobscript/interp/java/routines" // declares ParserUtils
	"github.com/jobscript/jobscript/interp/text"
)

// Document is the value of an id_Document column. Its nodes never change.
type Document struct {
	node *Node
}

// ParseDocument reads XML. It copies the text, and its error is a [SyntaxError].
func ParseDocument(xml string) (*Document, error) {
	var parser xmlParser
	node, err := parser.parseText(strings.Clone(xml), new(arena))
	if err != nil {
		return nil, err
	}
	return &Document{node}, nil
}

// DocumentFromJSON converts JSON as Talend does for XPath: keys become elements, inside root unless there is only one.
func DocumentFromJSON(json string) (*Document, error) {
	nodes := new(arena)
	value, err := parseJSON(strings.Clone(json), nodes)
	if err != nil {
		return nil, err
	}
	node, _, err := nodes.toXML(value)
	if err != nil {
		return nil, err
	}
	return &Document{node}, nil
}

// Node returns the document node.
func (d *Document) Node() *Node { return d.node }

// Root returns the root element, or nil.
func (d *Document) Root() *Node { return d.node.firstElement() }

// JSON converts the document as Get Nodes does.
func (d *Document) JSON() string { return string(appendNodes(nil, []*Node{d.node}, false, false)) }

// JavaClass implements [lang.Instance].
func (d *Document) JavaClass() *lang.Class { return lang.DocumentClass }

func (d *Document) String() string { return d.node.XML() }

var (
	nodeClass     = lang.DeclareImmutable("org.dom4j.Node")
	dom4jDocument = lang.DeclareImmutable("org.dom4j.Document", "org.dom4j.Node")
	elementClass  = lang.DeclareImmutable("org.dom4j.Element", "org.dom4j.Node")
	malformedXML  = lang.Declare("org.dom4j.DocumentException", "java.lang.Exception")
)

// JavaClass implements [lang.Instance].
func (n *Node) JavaClass() *lang.Class {
	switch n.kind {
	case documentNode:
		return dom4jDocument
	case elementNode:
		return elementClass
	}
	return nodeClass
}

func init() {
	text.ParseDocument = func(xml string) (lang.Object, error) { return ParseDocument(xml) }
	lang.LookupClass("routines.system.ParserUtils").Define(func(m *lang.Members) {
		m.Static("routines.system.Document parseTo_Document(String xml)", lang.Fn1(func(xml lang.Opt[string]) lang.Object {
			if !xml.Valid {
				return nil
			}
			return mustParse(xml.V)
		})).Describe("Parses XML. Null gives null.")
	})
	lang.DocumentClass.Define(func(m *lang.Members) {
		m.New("()", lang.Fn0(func() *Document { return &Document{&Node{kind: documentNode}} }))
		m.Method("org.dom4j.Document getDocument()", lang.Fn1((*Document).Node)).Effects = 0
		m.Method("void setDocument(org.dom4j.Document document)", lang.Do2(func(_ *lang.Env, d *Document, n *Node) { d.node = n }))
	})
	lang.Declare("org.dom4j.DocumentHelper").Define(func(m *lang.Members) {
		m.Static("org.dom4j.Document parseText(String xml)", lang.Fn1(func(xml string) *Node { return mustParse(xml).node }))
	})
	nodeClass.Define(defineNode)
	dom4jDocument.Define(func(m *lang.Members) {
		m.Method("org.dom4j.Element getRootElement()", lang.Fn1(func(n *Node) lang.Object { return orNull(n.firstElement()) }))
	})
	elementClass.Define(defineElement)
}

func mustParse(xml string) *Document {
	d, err := ParseDocument(xml)
	if err != nil {
		lang.Throw(malformedXML, "%v", err)
	}
	return d
}

func orNull(n *Node) lang.Object {
	if n == nil {
		return nil
	}
	return n
}

func mustCompile(source string) *xmlPath {
	path, err := compileXPath(source)
	if err != nil {
		lang.Throw(lang.IllegalArgument, "%v", err)
	}
	return path
}

func listOf(nodes []*Node) *lang.List { return &lang.List{Items: lang.NewArray(nil, nodes).Items} }

func defineNode(m *lang.Members) {
	m.Method("String asXML()", lang.Fn1((*Node).XML))
	m.Method("String getName()", lang.Fn1(func(n *Node) string { return localName(n.name) }))
	m.Method("String getText()", lang.Fn1((*Node).ownText))
	m.Method("String getStringValue()", lang.Fn1((*Node).value))
	m.Method("String valueOf(String xpath)", lang.Fn2(func(n *Node, source string) string {
		match, scalar, _ := mustCompile(source).first(n)
		if match != nil {
			return match.value()
		}
		return scalar
	}))
	m.Method("org.dom4j.Node selectSingleNode(String xpath)", lang.Fn2(func(n *Node, source string) lang.Object {
		match, _, _ := mustCompile(source).first(n)
		return orNull(match)
	}))
	m.Method("java.util.List<org.dom4j.Node> selectNodes(String xpath)", lang.Fn2(func(n *Node, source string) *lang.List {
		return listOf(mustCompile(source).all(n, nil))
	}))
}

func defineElement(m *lang.Members) {
	child := func(n *Node, name string) *Node {
		for element := range n.elements() {
			if localName(element.name) == name {
				return element
			}
		}
		return nil
	}
	textOf := func(n *Node) lang.Opt[string] {
		if n == nil {
			return lang.Opt[string]{}
		}
		return lang.Some(n.ownText())
	}
	m.Method("org.dom4j.Element element(String name)", lang.Fn2(func(n *Node, name string) lang.Object { return orNull(child(n, name)) }))
	m.Method("String elementText(String name)", lang.Fn2(func(n *Node, name string) lang.Opt[string] { return textOf(child(n, name)) }))
	m.Method("String attributeValue(String name)", lang.Fn2(func(n *Node, name string) lang.Opt[string] { return textOf(n.attribute(name)) }))
}
