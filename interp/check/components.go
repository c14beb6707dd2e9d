package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
)

// dummy stands in for a deactivated component that lets rows through.
var dummy = &component.Spec{
	Name: "dummy", Input: component.MaybeRows | component.ByName, Outputs: []component.Connector{component.Flow},
	Traits: component.Traits{Mode: component.Parallel, Forgets: true},
	Check:  component.DoNothing,
}

// unknown stands in for a component that was reported, so that its neighbours are still checked.
var unknown = &component.Spec{Input: component.MaybeRows | component.Lookups}

func isFalse(function *grammar.Node, key string) bool {
	return strings.EqualFold(function.Get(key), "false")
}

func (c *checker) components() {
	for syntax := range c.root.All("addComponent") {
		definition := syntax.Child("setComponentDefinition")
		if definition == nil {
			c.diags.Errorf(syntax.KeySpan, "missing-key", "addComponent needs setComponentDefinition")
			continue
		}
		kind, name := c.required(definition, "TYPE"), c.required(definition, "NAME")
		if c.nodes[name.Value] != nil || c.inactive[name.Value] {
			c.diags.Errorf(name.Span, "duplicate-name", "there is already a component named %s", name.Value)
		} else if !name.IsBlank() {
			own := c.overridden(syntax, name.Value)
			c.joblets[own] = c.joblets[syntax]
			if c.component(own, kind, name); syntax == c.early {
				c.job.First = c.nodes[name.Value]
			}
		}
	}
	for _, set := range c.Set {
		if c.nodes[set.Component] == nil && !c.inactive[set.Component] {
			c.diags.Errorf(source.Plain("--set", set.Component).Span, "unresolved-name", "the job has no component %s", set.Component).
				Suggest(set.Component, slices.Collect(maps.Keys(c.nodes)))
		}
	}
}

func (c *checker) component(syntax *grammar.Node, kind, name source.Text) {
	spec, settings := c.Catalog[kind.Value], syntax.Child("setSettings")
	if c.StandIn != nil {
		if standIn := c.StandIn(c.job.Name, name.Value, spec); standIn != nil {
			bare := syntax.With(grammar.NewBlock("setSettings", syntax.KeySpan))
			c.joblets[bare] = c.joblets[syntax]
			spec, syntax = standIn, bare
		}
	}
	switch {
	case isFalse(settings, "ACTIVATE") && settings.Get("DUMMY") == "true":
		spec = dummy
	case isFalse(settings, "ACTIVATE"):
		c.inactive[name.Value] = true
		return
	case spec == nil && slices.Contains(Ports, kind.Value):
		spec = port
	case spec == nil:
		if spec = unknown; !kind.IsBlank() {
			c.diags.Errorf(kind.Span, "unknown-component", "jobscript has no component %s", kind.Value).Suggest(kind.Value, c.Catalog.Names())
		}
	}
	n := component.NewNode(c.job, spec, name, syntax)
	n.Type = kind.Value
	if j := c.joblets[syntax]; j != nil {
		n.Prefix = j.prefix
	}
	c.nodes[n.Name], c.job.Nodes = n, append(c.job.Nodes, n)
}

// overridden returns a component with --set applied, leaving the document as it is.
func (c *checker) overridden(syntax *grammar.Node, name string) *grammar.Node {
	for _, set := range c.Set {
		if set.Component != name {
			continue
		}
		settings := grammar.Node{Key: "setSettings", KeySpan: syntax.KeySpan, IsBlock: true}
		if own := syntax.Child(settings.Key); own != nil {
			settings = *own
		}
		settings.Children = append(slices.Clip(settings.Children), &grammar.Node{
			Key: set.Setting, KeySpan: source.Plain("--set", set.Setting).Span, Value: source.Plain("--set "+name+"."+set.Setting, set.Value),
		})
		changed := *syntax
		changed.Children = append(slices.Clip(syntax.Children), &settings)
		syntax = &changed
	}
	return syntax
}
