package lsp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
	"github.com/jobscript/jobscript/interp/lint"
)

type symbolKind uint8

// The kinds of symbol. Those up to contextVariable can be renamed.
const (
	componentSymbol symbolKind = iota + 1
	rowSymbol                  // a link, or a mapper's table
	columnSymbol
	contextSymbol
	contextVariable
	localSymbol
	methodSymbol
	classSymbol
	globalKey
	jobSymbol
)

// symbol is something that has a name. A column is owned by a row or a component, and a local by its declaration.
type symbol struct {
	kind  symbolKind
	name  string
	owner owner
}

// owner holds columns: a component, a link, or a table that only its mapper knows.
type owner struct {
	component, row string
	variable       *typed.Variable
}

// mention is a symbol's name in the file.
type mention struct {
	symbol
	span     source.Span
	declares bool
	// What is known about it from the checker, if anything.
	javaType *lang.Type
	method   *lang.Func
	target   source.Span
}

// index lists the names in a document. It reads them from the syntax, and Java's from tokens, so it also covers what
// the checker skipped or could not understand.
type index struct {
	*analysis
	mentions []mention // in order of position
	// java lists the values that hold Java.
	java    []source.Text
	nodes   map[string]*component.Node
	links   map[string]*grammar.Node
	mappers map[string]*grammar.Node
	javaAt  map[source.Span]*component.Snippet
	globals *lint.GlobalMap
	// sameAs joins a column to those that it is passed on as, along the flow.
	sameAs map[symbol]symbol
}

func newIndex(a *analysis) *index {
	x := &index{
		analysis: a, nodes: map[string]*component.Node{}, links: map[string]*grammar.Node{}, mappers: map[string]*grammar.Node{},
		javaAt: map[source.Span]*component.Snippet{}, sameAs: map[symbol]symbol{}, globals: lint.GlobalsOf(a.job),
	}
	root := a.job.Document.Root
	for _, n := range a.job.Nodes {
		x.nodes[n.Name] = n
	}
	for function := range root.All("addComponent") {
		x.mappers[definitionOf(function).Get("NAME")] = function.Child("addMapperData")
	}
	for function := range root.All("addConnection") {
		if carriesRows(function) {
			x.links[function.Get("NAME")] = function
		}
	}
	for _, snippet := range a.job.Java {
		for _, part := range snippet.Source.Parts {
			if part.Quoting != source.Computed {
				x.javaAt[part.Span] = snippet
			}
		}
		snippet.Walk(func(e typed.Expr) { x.addTyped(snippet, e) })
	}
	x.joinColumns()
	x.addChildren(path{root})
	for _, child := range a.job.Children {
		x.add(mention{symbol: symbol{kind: jobSymbol, name: child.Name}, span: child.Span, target: source.Plain(child.Path, "").Span})
	}
	slices.SortStableFunc(x.mentions, func(a, b mention) int { return cmp.Compare(a.span.Start, b.span.Start) })
	x.mentions = slices.CompactFunc(x.mentions, func(a, b mention) bool { return a.span == b.span && a.symbol == b.symbol })
	return x
}

func (x *index) add(m mention) {
	if m.span.File == x.file && m.span.End > m.span.Start {
		x.mentions = append(x.mentions, m)
	}
}

// joinColumns makes one symbol of a column all along its flow. A mapper's tables have columns of their own.
func (x *index) joinColumns() {
	for _, link := range x.job.Links {
		for _, column := range link.Schema {
			for _, end := range []*component.Node{link.From, link.To} {
				a, b := x.canonical(columnOf(owner{row: link.Name}, column.Name)), x.canonical(columnOf(owner{component: end.Name}, column.Name))
				if x.mappers[end.Name] == nil && a != b {
					x.sameAs[a] = b
				}
			}
		}
	}
}

func columnOf(o owner, name string) symbol { return symbol{columnSymbol, name, o} }

func (x *index) canonical(s symbol) symbol {
	next, joined := x.sameAs[s]
	if !joined {
		return s
	}
	x.sameAs[s] = x.canonical(next)
	return x.sameAs[s]
}

// rowNamed returns the link or mapper table that a name means in a component.
func (x *index) rowNamed(componentName, name string) (row owner, ok bool) {
	if x.links[name] != nil {
		return owner{row: name}, true
	}
	if mapper := x.mappers[componentName]; mapper != nil && slices.ContainsFunc(mapper.Children, func(table *grammar.Node) bool { return table.Get("NAME") == name }) {
		return owner{component: componentName, row: name}, true
	}
	return owner{}, false
}

func (x *index) addChildren(p path) {
	for _, child := range p.last().Children {
		switch p := append(p, child); {
		case child.IsBlock:
			x.addChildren(p)
		case p.inSettings():
			x.addSetting(p)
		case x.isJava(p):
			x.addJava(p)
		default:
			x.addEntry(p)
		}
	}
}

func (x *index) addName(s symbol, text source.Text, declares bool) {
	if text.Quoting != source.Computed {
		s.name = text.Value
		x.add(mention{symbol: s, span: text.Span, declares: declares})
	}
}

func (x *index) addRow(p path, text source.Text, declares bool) {
	if row, ok := x.rowNamed(p.componentName(), text.Value); ok {
		x.addName(symbol{kind: rowSymbol, owner: row}, text, declares || row.component != "" && p.last().Key == "NAME" && p.parent().Key != "addSchema")
	}
}

// addEntry handles the entries outside the settings.
func (x *index) addEntry(p path) {
	value := p.last().Value
	switch entry := p.parent().Key + "." + p.last().Key; entry {
	case "setComponentDefinition.NAME", "addConnection.SOURCE", "addConnection.TARGET", "addSubjob.NAME":
		x.addName(symbol{kind: componentSymbol}, value, entry == "setComponentDefinition.NAME")
	case "ContextType.NAME", ".DEFAULT_CONTEXT":
		x.addName(symbol{kind: contextSymbol}, value, len(p) > 2)
	case "addContextParameter.NAME":
		x.addName(symbol{kind: contextVariable}, value, true)
	case "addConnection.NAME", "addConnection.UNIQUE_NAME":
		if carriesRows(p.parent()) {
			x.addRow(p, value, p.last().Key == "NAME")
		}
	case "addSchema.NAME", "addConnection.METANAME":
		if value.Value == p.componentName() {
			x.addName(symbol{kind: componentSymbol}, value, false)
		} else {
			x.addRow(p, value, false)
		}
	case "addInputTable.NAME", "addOutputTable.NAME", "addVarTable.NAME", "addOutputTable.ISJOINTABLEOF":
		x.addRow(p, value, false)
	case "addColumn.NAME":
		columns := owner{component: p.componentName()}
		if table := p[max(len(p)-3, 0)]; x.mappers[columns.component] != nil {
			columns, _ = x.rowNamed(columns.component, cmp.Or(table.Get("ISJOINTABLEOF"), table.Get("NAME")))
		}
		x.addName(columnOf(columns, ""), value, true)
	}
}

func (x *index) addSetting(p path) {
	entry, setting, own := p.last(), x.settingAt(p), owner{component: p.componentName()}
	if setting != nil && len(p) > 4 && len(x.settingAt(p[:4]).Cells) == 0 {
		x.add(mention{symbol: columnOf(own, entry.Key), span: entry.KeySpan})
	}
	switch {
	case entry.Key == "UNIQUE_NAME" || setting != nil && setting.Kind == component.ComponentSetting:
		x.addName(symbol{kind: componentSymbol}, entry.Value, false)
	case setting != nil && setting.Kind == component.ColumnSetting:
		if row, column, qualified := strings.Cut(entry.Value.Value, "."); qualified {
			x.addQualified(entry.Value, 0, row, column)
		} else {
			x.addName(columnOf(own, ""), entry.Value, false)
		}
	case x.isJava(p):
		x.addJava(p)
	}
}

// addQualified adds the text "link.column" that starts at an offset of a value.
func (x *index) addQualified(value source.Text, at int, link, column string) {
	if row := (owner{row: link}); x.links[link] != nil {
		x.add(mention{symbol: symbol{rowSymbol, link, row}, span: value.Slice(at, at+len(link))})
		at += len(link + ".")
		x.add(mention{symbol: columnOf(row, column), span: value.Slice(at, at+len(column))})
	}
}

// at returns the innermost mention at an offset, or nil.
func (x *index) at(offset int) (found *mention) {
	for i := range x.mentions {
		if m := &x.mentions[i]; m.span.Covers(x.file.Span(offset, offset)) && (found == nil || found.span.Covers(m.span)) {
			found = m
		}
	}
	return found
}

// mentionsOf lists the mentions of a symbol.
func (x *index) mentionsOf(s symbol) []mention {
	s = x.canonical(s)
	return slices.DeleteFunc(slices.Clone(x.mentions), func(m mention) bool { return m.name != s.name || x.canonical(m.symbol) != s })
}
