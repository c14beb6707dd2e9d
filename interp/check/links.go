package check

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// LinkTypes gives the kind of each link TYPE that is not a row connector.
var LinkTypes = map[string]component.LinkKind{
	"ITERATE": component.IterateLink, "RUN_IF": component.RunIf,
	"SUBJOB_OK": component.SubjobOk, "SUBJOB_ERROR": component.SubjobError,
	"COMPONENT_OK": component.ComponentOk, "COMPONENT_ERROR": component.ComponentError,
	"PARALLELIZE": component.Parallelize, "SYNCHRONIZE": component.Synchronize,
}

var kindOfLineStyle = map[string]component.LinkKind{
	"": component.MainLink, "0": component.MainLink, "8": component.LookupLink, "10": component.MergeLink,
	"1": component.SubjobOk, "3": component.ComponentOk, "4": component.SubjobError, "5": component.ComponentError,
	"6": component.RunIf, "7": component.IterateLink, "12": component.Synchronize, "13": component.Parallelize,
}

func (c *checker) connections() {
	type scopedName struct {
		joblet *joblet
		name   string
	}
	names := map[scopedName]bool{}
	for syntax := range c.root.All("addConnection") {
		from, to := c.endpoint(syntax, "SOURCE"), c.endpoint(syntax, "TARGET")
		if from == nil || to == nil || isFalse(syntax, "ACTIVATE") {
			continue
		}
		link := c.link(syntax, from, to)
		if link == nil {
			continue
		}
		if link.Kind.CarriesRows() {
			name := scopedName{c.joblets[syntax], link.Name}
			if names[name] {
				c.diags.Errorf(link.Span, "duplicate-name", "there is already a link named %s", link.Name)
			}
			names[name] = true
		}
		from.Out, to.In, c.job.Links = append(from.Out, link), append(to.In, link), append(c.job.Links, link)
	}
	for _, n := range c.job.Nodes {
		sortBy(n.Out, "OUTPUTID")
		sortBy(n.In, "MERGEORDER")
		c.chooseInput(n)
	}
}

// sortBy orders the links of each kind by a number, where they all have one, and leaves the others in file order.
func sortBy(links []*component.Link, key string) {
	number := func(l *component.Link) int {
		n, _ := strconv.Atoi(l.Syntax.Get(key))
		return n
	}
	var numbered []*component.Link
	for _, link := range links {
		if number(link) > 0 {
			numbered = append(numbered, link)
		}
	}
	slices.SortStableFunc(numbered, func(a, b *component.Link) int { return cmp.Compare(number(a), number(b)) })
	for i, link := range links {
		if number(link) > 0 {
			next := slices.IndexFunc(numbered, func(l *component.Link) bool { return family(l.Kind) == family(link.Kind) })
			links[i] = numbered[next]
			numbered = slices.Delete(numbered, next, next+1)
		}
	}
}

// family groups the kinds that Studio numbers together.
func family(kind component.LinkKind) component.LinkKind {
	if kind.CarriesRows() {
		return component.MainLink
	}
	return kind
}

func (c *checker) endpoint(syntax *grammar.Node, key string) *component.Node {
	name := c.required(syntax, key)
	n := c.nodes[name.Value]
	if n == nil && !name.IsBlank() && !c.inactive[name.Value] {
		c.diags.Errorf(name.Span, "unresolved-name", "the job has no component %s", name.Value).Suggest(name.Value, slices.Collect(maps.Keys(c.nodes)))
	}
	return n
}

func linkKindOf(syntax *grammar.Node) (kind component.LinkKind, known bool) {
	if kind, known = LinkTypes[syntax.Get("TYPE")]; !known {
		kind, known = kindOfLineStyle[syntax.Get("LINESTYLE")]
	}
	return kind, known
}

func (c *checker) link(syntax *grammar.Node, from, to *component.Node) *component.Link {
	connector, name, style := c.required(syntax, "TYPE"), syntax.Text("NAME"), syntax.Text("LINESTYLE")
	kind, known := linkKindOf(syntax)
	if !known {
		if from.Spec != unknown && to.Spec != unknown {
			c.diags.Errorf(style.Span, "bad-link", "links with LINESTYLE %s are not supported", style.Value).About("LINESTYLE " + style.Value)
		}
		return nil
	}
	link := &component.Link{Row: &typed.Row{Name: name.Value, Span: name.Span}, Kind: kind, From: from, To: to, Syntax: syntax}
	if !kind.CarriesRows() {
		return link
	}
	c.required(syntax, "NAME")
	if link.Connector = from.Spec.Connector(connector.Value); link.Connector == nil {
		link.Connector = &component.Connector{Name: connector.Value, Many: true}
		if from.Spec != unknown && !connector.IsBlank() {
			choices := slices.Collect(maps.Keys(LinkTypes))
			for _, output := range from.Spec.Outputs {
				choices = append(choices, output.Name)
			}
			c.diags.Errorf(connector.Span, "bad-link", "%s has no %s output", from.Type, connector.Value).
				About(from.Type+" "+connector.Value).Suggest(connector.Value, choices)
		}
	} else if other := from.Output(connector.Value); other != nil && !link.Connector.Many {
		c.diags.Errorf(name.Span, "bad-link", "%s already has the %s link %s: copy the rows with tReplicate", from.Name, connector.Value, other.Name)
	}
	return link
}

// chooseInput settles which link is the main one. A hand-written script need not mark lookups and merges.
func (c *checker) chooseInput(n *component.Node) {
	firstTable := ""
	for _, function := range [...]string{"addInputTable", "addInputTree"} {
		for table := range n.Syntax.Child("addMapperData").All(function) {
			firstTable = cmp.Or(firstTable, table.Get("NAME"))
		}
	}
	for _, link := range n.In {
		if link.Kind == component.MainLink && n.Spec.Input&component.Merges != 0 {
			link.Kind = component.MergeLink
		}
		if link.Streams() && link.Kind != component.LookupLink && (n.Input == nil || link.Name == firstTable) {
			n.Input = link
		}
	}
	for _, link := range n.Inputs(component.MainLink) {
		if link != n.Input && n.Spec.Input&component.Lookups != 0 {
			link.Kind = component.LookupLink
		}
	}
}

// linksFit reports the links that a component cannot take or lacks.
func (c *checker) linksFit(n *component.Node) bool {
	before, takes := len(*c.diags), n.Spec.Input
	const rows = component.Rows | component.MaybeRows
	for _, link := range n.In {
		switch {
		case link.Kind == component.LookupLink && takes&component.Lookups == 0:
			c.diags.Errorf(link.Span, "bad-link", "%s takes no lookup link", n.Type)
		case link.Kind == component.MergeLink && takes&component.Merges == 0:
			c.diags.Errorf(link.Span, "bad-link", "%s takes no merge link", n.Type)
		case link.Kind == component.MainLink && takes&rows == 0:
			c.diags.Errorf(link.Span, "bad-link", "%s takes no rows", n.Type).About(n.Type + " input")
		case link.Kind == component.MainLink && link != n.Input:
			c.diags.Errorf(link.Span, "bad-link", "%s already takes rows from %s: merge the flows with tUnite", n.Name, n.Input.Name)
		case !link.Streams() && n.Input != nil:
			c.diags.Errorf(link.Span, "bad-link", "%s is in the middle of a flow: link to %s, which starts it", n.Name, n.Subjob.Name)
		}
	}
	missing := n.Input == nil && takes&(component.Rows|component.Merges|component.Iterations) != 0 && takes&component.MaybeRows == 0
	idle := n.Spec.NeedsOutput && !slices.ContainsFunc(n.Out, func(l *component.Link) bool { return !l.Kind.IsTrigger() })
	switch {
	case missing && len(n.In) == 0 && c.job.FromStudio, missing && c.lostInput(n):
		// Talend never starts such a component, so the job runs without it.
		c.diags.Warnf(n.Span, "missing-link", "%s has no input link, so it never runs", n.Name)
		return false
	case missing:
		c.diags.Errorf(n.Span, "missing-link", "%s needs an input link", n.Name)
	case idle:
		c.diags.Errorf(n.Span, "missing-link", "%s needs an output link", n.Name)
	}
	return len(*c.diags) == before
}

// lostInput reports whether a component is without input only because what fed it is deactivated.
func (c *checker) lostInput(n *component.Node) bool {
	for syntax := range c.root.All("addConnection") {
		if syntax.Get("TARGET") == n.Name && (c.inactive[syntax.Get("SOURCE")] || isFalse(syntax, "ACTIVATE")) {
			return len(n.In) == len(n.Inputs(component.LookupLink))
		}
	}
	return false
}
