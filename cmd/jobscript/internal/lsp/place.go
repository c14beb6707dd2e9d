package lsp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// path leads from the root to an entry or function.
type path []*grammar.Node

// pathTo returns the nodes around an offset. The end of an entry, or of a function that is not closed, is inside it.
func pathTo(root *grammar.Node, offset int) path {
	p := path{root}
	for {
		i := slices.IndexFunc(p.last().Children, func(n *grammar.Node) bool {
			closed := n.IsBlock && strings.HasSuffix(n.Span.Text(), "}")
			return n.Span.Start <= offset && (offset < n.Span.End || offset == n.Span.End && !closed)
		})
		if i < 0 {
			return p
		}
		p = append(p, p.last().Children[i])
	}
}

func (p path) last() *grammar.Node { return p[len(p)-1] }

// parent returns the function that the last node stands in; the root has none.
func (p path) parent() *grammar.Node {
	if len(p) < 2 {
		return &grammar.Node{}
	}
	return p[len(p)-2]
}

// top returns the top-level function.
func (p path) top() *grammar.Node { return p[min(1, len(p)-1)] }

func (p path) inSettings() bool {
	return len(p) > 2 && p[1].Key == "addComponent" && p[2].Key == "setSettings"
}

func definitionOf(function *grammar.Node) *grammar.Node {
	return function.Child("setComponentDefinition")
}

// componentName names the component that the path is in, or that its connection leaves.
func (p path) componentName() string {
	return cmp.Or(definitionOf(p.top()).Get("NAME"), p.top().Get("SOURCE"))
}

func (a *analysis) specAt(p path) *component.Spec {
	return a.options.Catalog[definitionOf(p.top()).Get("TYPE")]
}

// settingAt returns the declaration of the setting or cell that ends the path, or nil.
func (a *analysis) settingAt(p path) *component.Setting {
	spec := a.specAt(p)
	if spec == nil || !p.inSettings() || len(p) < 4 {
		return nil
	}
	setting := cmp.Or(spec.Setting(p[3].Key), (&component.Spec{Settings: component.Common}).Setting(p[3].Key))
	switch {
	case setting == nil || len(p) == 4:
		return setting
	case len(setting.Cells) == 0:
		return &component.Setting{Name: p.last().Key, Kind: component.JavaSetting, Doc: "The value of this column."}
	}
	return (&component.Spec{Settings: setting.Cells}).Setting(p.last().Key)
}

// isJava reports whether the entry that ends the path holds Java.
func (a *analysis) isJava(p path) bool {
	if p.last().IsBlock {
		return false
	}
	if !p.inSettings() {
		return slices.Contains([]string{"EXPRESSION", "EXPRESSIONFILTER", "CONDITION", "DEFAULTVALUE", "NUMBER_PARALLEL"}, p.last().Key)
	}
	setting := a.settingAt(p)
	if setting == nil {
		return a.specAt(p) == nil // nearly every setting is
	}
	return slices.Contains([]component.SettingKind{component.JavaSetting, component.CodeSetting, component.ImportSetting}, setting.Kind)
}

// scopeAt returns what Java can name in the entry that ends the path.
func (x *index) scopeAt(p path) *typed.Scope {
	if snippet := x.javaAt[p.last().Value.Span]; snippet != nil {
		return snippet.Scope
	}
	if n := x.nodes[p.componentName()]; n != nil && n.Scope != nil {
		return n.Scope
	}
	return &typed.Scope{Context: x.job.Variables}
}
