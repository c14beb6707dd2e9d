package tree

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/antchfx/xpath"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// xmlPath is a compiled XPath for one thread. A plain path, such as ../a/b/@c, is walked directly, since the library
// allocates at each step.
type xmlPath struct {
	source string
	expr   *xpath.Expr // nil for a plain path

	absolute  bool
	ups       int
	names     []string
	attribute string
}

func compileXPath(source string) (*xmlPath, error) {
	p := &xmlPath{source: source}
	if p.parsePlain(strings.TrimSpace(source)) {
		return p, nil
	}
	expr, err := xpath.Compile(source)
	if err != nil {
		return nil, fmt.Errorf("%q is not an XPath expression: %w", source, err)
	}
	return &xmlPath{source: source, expr: expr}, nil
}

func (p *xmlPath) parsePlain(source string) bool {
	if source, p.absolute = strings.CutPrefix(source, "/"); source == "" {
		return p.absolute
	}
	for step := range strings.SplitSeq(source, "/") {
		name, isAttribute := strings.CutPrefix(step, "@")
		switch {
		case p.attribute != "":
			return false
		case step == ".":
		case step == ".." && len(p.names) == 0:
			p.ups++
		case !IsName(name):
			return false
		case isAttribute:
			p.attribute = name
		default:
			p.names = append(p.names, name)
		}
	}
	return true
}

var (
	literalOrPrefix = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`('[^']*'|"[^"]*"|[\pL_][\pL\d_.-]*::)|[\pL_][\pL\d_.-]*:`)
	})
	leavesContext = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.\.|::|(^|[^\pL\d_.\])/])/|\blang\b`) })
)

func withoutPrefixes(source string) string { return literalOrPrefix().ReplaceAllString(source, "$1") }

// reach is how many levels above its context an expression needs whole elements; MaxDepth if that is not known.
func (p *xmlPath) reach() int {
	switch {
	case p.absolute || p.expr != nil && leavesContext().MatchString(p.source):
		return MaxDepth
	case len(p.names) == 0 && p.attribute != "":
		return 0
	}
	return p.ups
}

// each calls yield for the matches, until it returns false. If the result is no set of nodes, it is returned as text.
func (p *xmlPath) each(context *Node, yield func(*Node) bool) (text string, scalar bool) {
	if p.expr != nil {
		return p.evaluate(context, yield)
	}
	if context = p.origin(context); context != nil {
		p.descend(context, p.names, yield)
	}
	return "", false
}

func (p *xmlPath) origin(context *Node) *Node {
	if p.absolute {
		context = context.top()
	}
	for i := 0; i < p.ups && context != nil; i++ {
		context = context.parent
	}
	return context
}

func (p *xmlPath) descend(n *Node, names []string, yield func(*Node) bool) bool {
	if len(names) == 0 {
		if p.attribute != "" {
			n = n.attribute(p.attribute)
		}
		return n == nil || yield(n)
	}
	for child := n.first; child != nil; child = child.next {
		if child.name == names[0] && !p.descend(child, names[1:], yield) {
			return false
		}
	}
	return true
}

func (p *xmlPath) first(context *Node) (match *Node, text string, scalar bool) {
	text, scalar = p.each(context, func(n *Node) bool { match = n; return false })
	return match, text, scalar
}

func (p *xmlPath) all(context *Node, matches []*Node) []*Node {
	p.each(context, func(n *Node) bool { matches = append(matches, n); return true })
	return matches
}

func (p *xmlPath) evaluate(context *Node, yield func(*Node) bool) (text string, scalar bool) {
	defer func() { // the library panics on an argument of the wrong type
		if failure := recover(); failure != nil {
			lang.Throw(lang.IllegalArgument, "the XPath %s failed: %v", p.source, failure)
		}
	}()
	switch result := p.expr.Evaluate(&navigator{context}).(type) {
	case *xpath.NodeIterator:
		for result.MoveNext() && yield(result.Current().(*navigator).at) {
		}
		return "", false
	case int:
		return lang.ToString(float64(result)), true
	default:
		return lang.ToString(result), true
	}
}

// navigator shows nodes to the XPath library.
type navigator struct{ at *Node }

func (v *navigator) NodeType() xpath.NodeType {
	switch v.at.kind {
	case documentNode:
		return xpath.RootNode
	case elementNode:
		return xpath.ElementNode
	case attributeNode:
		return xpath.AttributeNode
	case textNode, cdataNode:
		return xpath.TextNode
	}
	return xpath.CommentNode
}

func (v *navigator) NamespaceURL() string {
	declaration := strings.TrimSuffix("xmlns:"+v.Prefix(), ":")
	for n := v.at; n != nil; n = n.parent {
		if a := n.attribute(declaration); a != nil {
			return a.text
		}
	}
	return ""
}

func (v *navigator) LocalName() string         { return localName(v.at.name) }
func (v *navigator) Prefix() string            { return prefixOf(v.at.name) }
func (v *navigator) Value() string             { return v.at.value() }
func (v *navigator) Copy() xpath.NodeNavigator { return &navigator{v.at} }
func (v *navigator) MoveToRoot()               { v.at = v.at.top() }
func (v *navigator) MoveToParent() bool        { return v.move(v.at.parent) }
func (v *navigator) MoveToChild() bool         { return v.move(v.at.first) }
func (v *navigator) MoveToNext() bool          { return v.at.kind != attributeNode && v.move(v.at.next) }
func (v *navigator) MoveToPrevious() bool      { return v.move(v.at.prev) }
func (v *navigator) MoveToFirst() bool         { return v.at.prev != nil && v.move(v.at.parent.first) }

func (v *navigator) MoveTo(other xpath.NodeNavigator) bool { return v.move(other.(*navigator).at) }

func (v *navigator) MoveToNextAttribute() bool {
	a := v.at.attributes
	if v.at.kind == attributeNode {
		a = v.at.next
	}
	for a != nil && isNamespace(a.name) {
		a = a.next
	}
	return v.move(a)
}

func (v *navigator) move(to *Node) bool {
	if to != nil {
		v.at = to
	}
	return to != nil
}
