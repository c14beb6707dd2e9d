package lsp

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/check"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/typed"
)

func carriesRows(connection *grammar.Node) bool {
	_, other := check.LinkTypes[connection.Get("TYPE")]
	return !other
}

// addTyped adds the names that only the checker can resolve.
func (x *index) addTyped(snippet *component.Snippet, e typed.Expr) {
	add := func(m mention, name typed.Range) {
		if name.Source != nil && name.Text() == m.name {
			if m.span = name.Span(); m.span.Text() == m.name {
				x.add(m)
			}
		}
	}
	switch e := e.(type) {
	case *typed.Call:
		add(mention{symbol: symbol{kind: methodSymbol, name: e.Func.Name}, method: e.Func}, e.Name)
	case *typed.Invoke:
		f := e.Method.Func
		add(mention{symbol: symbol{kind: methodSymbol, name: f.Name}, method: f, target: snippet.Scope.Declaration(f)}, e.Name)
	case *typed.Local:
		if v := e.Variable; v.Declared.Source != nil && e.End-e.Start >= len(v.Name) {
			add(mention{
				symbol: symbol{localSymbol, v.Name, owner{variable: v}}, javaType: v.Type, target: v.Declared.Span(), declares: e.Range == v.Declared,
			}, typed.Range{Source: e.Source, Start: e.End - len(v.Name), End: e.End})
		}
	}
}

// tokens are those of some Java, without the comments. Outside the list there are empty ones.
type tokens []java.Token

func codeOf(text string) tokens {
	return slices.DeleteFunc(java.Tokens(text), func(t java.Token) bool { return t.Kind == java.CommentToken })
}

func (ts tokens) at(i int) java.Token {
	if i < 0 || i >= len(ts) {
		return java.Token{}
	}
	return ts[i]
}

// isKeyOf reports whether token i is the first argument of a method of that variable.
func (ts tokens) isKeyOf(variable string, i int) bool {
	return ts.at(i).Kind == java.StringToken && ts.at(i-1).Text == "(" && ts.at(i-3).Text == "." && ts.at(i-4).Text == variable
}

func (x *index) addJava(p path) {
	value := p.last().Value
	if value.Quoting == source.Computed {
		return
	}
	x.java = append(x.java, value)
	scope, ts := x.scopeAt(p), codeOf(value.Value)
	add := func(s symbol, token java.Token) {
		if token.Kind == java.NameToken {
			s.name = token.Text
			x.add(mention{symbol: s, span: value.Slice(token.Start, token.End())})
		}
	}
	for i, token := range ts {
		switch inner := strings.Trim(token.Text, `"`); {
		case ts.isKeyOf("globalMap", i):
			x.addKey(value, token.Start+1, inner)
		case ts.isKeyOf("context", i):
			x.add(mention{symbol: symbol{kind: contextVariable, name: inner}, span: value.Slice(token.Start+1, token.Start+1+len(inner))})
		case token.Kind != java.NameToken:
		case ts.at(i-1).Text == "." || ts.at(i+1).Text != ".":
			x.addClass(scope, value, token)
		default:
			member := ts.at(i + 2)
			if ts.at(i+3).Text == "(" {
				member = java.Token{}
			}
			if row, isRow := x.rowNamed(p.componentName(), token.Text); isRow {
				add(symbol{kind: rowSymbol, owner: row}, token)
				add(columnOf(row, ""), member)
			} else if scope.Rows[token.Text] != nil { // input_row or output_row
				add(columnOf(owner{component: p.componentName()}, ""), member)
			} else if token.Text == "context" {
				add(symbol{kind: contextVariable}, member)
			} else {
				x.addClass(scope, value, token)
			}
		}
	}
}

func (x *index) addClass(scope *typed.Scope, value source.Text, token java.Token) {
	if token.Text[0]-'A' >= 26 && !slices.Contains(x.options.Workspace.Routines(), token.Text) {
		return
	}
	if class := scope.Class(token.Text); class != nil {
		x.add(mention{symbol: symbol{kind: classSymbol, name: token.Text}, span: value.Slice(token.Start, token.End()), javaType: class.Type()})
	}
}

// addKey adds a key of globalMap, and the component, link or column that it is named after.
func (x *index) addKey(value source.Text, at int, key string) {
	x.add(mention{symbol: symbol{kind: globalKey, name: key}, span: value.Slice(at, at+len(key))})
	if link, column, qualified := strings.Cut(key, "."); qualified {
		x.addQualified(value, at, link, column)
	}
	for end := strings.LastIndexByte(key, '_'); end > 0; end = strings.LastIndexByte(key[:end], '_') {
		if n := x.nodes[key[:end]]; n != nil && slices.ContainsFunc(n.Globals(), func(g component.Global) bool { return g.Name == key }) {
			x.add(mention{symbol: symbol{kind: componentSymbol, name: n.Name}, span: value.Slice(at, at+end)})
			return
		}
	}
}
