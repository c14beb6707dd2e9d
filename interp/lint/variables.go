package lint

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// contextUse is how a job uses its context variables.
type contextUse struct {
	named map[string]bool
	// whole says that the context is also used as a whole, so any variable may be.
	whole bool
}

// contextUse goes by spelling, so that deactivated components and switched-off settings count too.
func (p *pass) contextUse() contextUse {
	use := contextUse{named: map[string]bool{}, whole: p.isJoblet()}
	use.read(p.Document.Root)
	for _, snippet := range p.Java {
		snippet.Walk(func(e typed.Expr) {
			switch e := e.(type) {
			case *typed.ContextVar:
				use.named[p.Variables[e.Slot].Name] = true
			case *typed.Call:
				use.whole = use.whole || e.Func.Name == "context" && e.Func.Owner == nil
			}
		})
	}
	use.whole = use.whole || slices.ContainsFunc(p.Nodes, func(n *component.Node) bool { return n.ReadsContext || n.Open == nil })
	return use
}

func (use contextUse) read(syntax *grammar.Node) {
	for _, after := range strings.Split(syntax.Value.Value, "context.")[1:] {
		use.named[after[:len(after)-len(strings.TrimLeftFunc(after, grammar.IsWordCharacter))]] = true
	}
	for _, child := range syntax.Children {
		if child.IsBlock && child.Key != "ContextType" || strings.Contains(child.Value.Value, "context.") {
			use.read(child)
		}
	}
}

func contextVariables(p *pass) {
	if len(p.Variables) == 0 {
		return
	}
	use, seen := p.contextUse(), map[string]bool{}
	for _, context := range p.Contexts {
		for parameter := range context.Syntax.All("addContextParameter") {
			name := parameter.Text("NAME")
			switch {
			case seen[name.Value] || name.Span.File != p.Document.File:
			case use.named[name.Value] || use.whole:
				p.reportMissingValues(name.Value, context)
			case parameter.Get("REPOSITORYCONTEXTID") == "": // a shared group is imported whole
				d := p.found.Warnf(name.Span, "unused-variable", "nothing reads context.%s", name.Value)
				if p.FromStudio { // where whole contexts are copied from job to job
					d.Severity = source.Hint
				}
			}
			seen[name.Value] = true
		}
	}
}

func (p *pass) reportMissingValues(name string, declaring *component.Context) {
	for _, context := range p.Contexts {
		if _, has := context.Values[name]; !has {
			p.found.Warnf(context.Syntax.Text("NAME").Span, "missing-context-value",
				"the context %s lacks %s, which %s has, so it is null there", context.Name, name, declaring.Name)
		}
	}
}

// harmless are the effects that give no reason to keep a value that nothing reads.
const harmless = lang.Volatile | lang.ReadsShared

// unusedVariables finds the variables of Java code and of mappers that nothing reads.
func unusedVariables(p *pass) {
	incomplete := map[*component.Node]bool{}
	for _, n := range p.Nodes {
		incomplete[n.Subjob] = incomplete[n.Subjob] || !p.isChecked(n)
	}
	for _, n := range p.Nodes {
		if incomplete[n.Subjob] {
			continue
		}
		for _, snippet := range p.javaOf[n] {
			p.unusedLocals(snippet)
		}
		for table := range n.Syntax.Child("addMapperData").All("addVarTable") {
			for column := range table.All("addColumn") {
				name, own := column.Text("NAME"), p.javaAt[column.Text("EXPRESSION").Span]
				if own != nil && own.Effects&^harmless == 0 && !mentions(n.Syntax, "."+name.Value) {
					p.found.Warnf(name.Span, "unused-variable", "nothing reads %s.%s", table.Get("NAME"), name.Value)
				}
			}
		}
	}
}

// studioSample is the code that Studio puts in every new tJava.
const studioSample = `String foo = "bar";`

func (p *pass) unusedLocals(snippet *component.Snippet) {
	if len(snippet.Declared) == 0 || strings.HasPrefix(snippet.Source.Text, studioSample) {
		return
	}
	mentioned := map[string]int{}
	for _, token := range java.Tokens(snippet.Source.Text) { // the tree has lost the mentions of constants
		mentioned[token.Text]++
	}
	for _, v := range snippet.Declared {
		if !v.Shared && mentioned[v.Name] == 1 && isEditable(v.Declared) {
			p.found.Warnf(v.Declared.Span(), "unused-variable", "nothing reads %s", v.Name)
		}
	}
}
