package lint

import (
	"slices"

	"github.com/jobscript/jobscript/interp/component"
)

// unreachableComponents finds the subjobs whose triggers can never fire. It reports only the first of a chain.
func unreachableComponents(p *pass) {
	neverFires := func(link *component.Link) bool {
		holds, constant := link.Condition.Constant()
		starved := link.From.Input == nil && link.From.Spec.Input&component.Rows != 0 && link.From.Spec.Input&component.MaybeRows == 0
		return constant && !holds || starved && link.Kind.IsTrigger()
	}
	for _, n := range p.Nodes {
		if len(n.In) > 0 && !slices.ContainsFunc(n.In, func(link *component.Link) bool { return !neverFires(link) }) {
			p.found.Warnf(n.Span, "unreachable", "%s never runs, because its link from %s cannot fire", n.Name, n.In[0].From.Name)
		}
	}
}
