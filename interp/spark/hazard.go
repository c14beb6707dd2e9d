package spark

import (
	"slices"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/policy"
)

// hazard says why running part of the subjob ahead of the rest could show, if it could.
func (p *plan) hazard(start *component.Node) string {
	var returns []*component.Link
	for _, s := range p.stages {
		returns = append(returns, s.returns...)
	}
	distributed := p.distributed()
	sinks := len(slices.DeleteFunc(slices.Clone(distributed), func(n *component.Node) bool { return kindOf(n) != component.Assembled }))
	switch {
	case len(returns) > 1:
		return p.withReason(returns[0].To) + " and " + p.withReason(returns[1].To) + " must take each row in turn"
	case len(returns) == 1 && len(distributed) == 1:
		return "all its rows would only come back, for " + p.withReason(returns[0].To)
	case len(returns) == 1 && sinks > 0 && start.Job.Policy.Has(policy.PartialOutput):
		return "if " + returns[0].To.Name + " fails, the outputs are to keep the rows so far"
	}
	for _, n := range members(start) {
		aside := n.Root() != start
		switch {
		case len(n.Inputs(component.MergeLink)) > 0:
			return n.Name + " merges several flows"
		case slices.ContainsFunc(n.Out, func(l *component.Link) bool { return l.Kind.FiresEarly() }) && (aside || sinks+len(returns) > 1):
			return "a trigger of " + n.Name + " fires while other flows of the subjob are under way"
		case setupEffects(n).Has(lang.External) || aside && !slices.Contains(distributed, n) && mayWriteFiles(n):
			return n.Name + " may write files before the first row is read"
		case usesGlobalMap(n):
			return n.Name + " uses globalMap, where it could see how far the others have come"
		}
	}
	return ""
}

func (p *plan) withReason(n *component.Node) string { return n.Name + " (" + p.reasons[n] + ")" }

func mayWriteFiles(n *component.Node) bool {
	return effectsOf(n).Has(lang.External) || n.Input != nil && (kindOf(n) == component.Whole || kindOf(n) == component.Assembled)
}
