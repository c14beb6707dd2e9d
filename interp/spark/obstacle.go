package spark

import (
	"cmp"
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// obstacle says why a component cannot run on workers, or returns "".
func (p *plan) obstacle(n *component.Node) string {
	if reason := p.ownObstacle(n); reason != "" {
		return reason
	}
	if slices.ContainsFunc(n.Out, func(l *component.Link) bool { return l.Kind.CarriesRows() && l.Kind != component.MainLink }) {
		return "it feeds a lookup or a merge"
	}
	for _, feeder := range lookupNodes(n) {
		if len(feeder.Out) > 1 {
			return "its lookup " + feeder.Name + " has other links too"
		}
		if reason := p.ownObstacle(feeder); reason != "" {
			return "workers cannot load its lookup " + feeder.Name + ": " + reason
		}
	}
	return ""
}

func (p *plan) ownObstacle(n *component.Node) string {
	switch {
	case n.Traits.Partitioning == nil:
		return n.Type + " is not distributed"
	case kindOf(n) == component.Whole:
		return n.Traits.Partitioning.Why
	case n.Traits.Mode != component.Parallel:
		return "it takes its rows in order, on one thread"
	case n.Timed:
		return "its begin and end are timed"
	case kindOf(n) == component.Assembled && len(rowLinks(n.Out)) > 0:
		return "it passes its rows on"
	}
	for _, link := range slices.Concat(n.In, n.Out) {
		switch {
		case link.Kind == component.IterateLink:
			return "it has an iterate link"
		case link.From == n && link.Kind.FiresEarly() && kindOf(n) != component.Assembled:
			return "it has an OnComponentOk or Run if trigger"
		case link.From == n && link.Condition.Unit != nil && len(link.Condition.Unit.Columns) > 0:
			return "the condition of its trigger reads the last row"
		case !link.Kind.CarriesRows():
		case link.Watched || link.Counted:
			return "another component watches or meters " + link.Name
		case slices.ContainsFunc(link.Schema, func(c batch.Column) bool { return !travels(c.Type) }):
			return link.Name + " has a Dynamic or object column, which cannot leave its process"
		}
	}
	return cmp.Or(effectObstacle(effectsOf(n)), p.stateObstacle(n))
}

// travels reports whether values of a type can be encoded for another process.
func travels(t *lang.Type) bool {
	return batch.StorageOf(t) != batch.InObjects && batch.StorageOf(t) != batch.InFields
}

func effectsOf(n *component.Node) lang.Effects {
	return n.Traits.Effects | n.JavaEffects | setupEffects(n)
}

// setupEffects are those of the Java that does not run for each row.
func setupEffects(n *component.Node) (effects lang.Effects) {
	for _, snippet := range n.Job.Java {
		if isWorkOf(n, snippet) && !snippet.PerRow {
			effects |= snippet.Effects
		}
	}
	return effects
}

// isWorkOf leaves out the conditions of triggers, which the driver evaluates.
func isWorkOf(n *component.Node, snippet *component.Snippet) bool {
	return snippet.Node == n && !slices.ContainsFunc(n.Job.Links, func(l *component.Link) bool { return l.Condition.Unit == snippet.Unit })
}

func effectObstacle(effects lang.Effects) string {
	switch {
	case effects.Has(lang.WritesShared):
		return "its Java changes a sequence, globalMap or other shared state"
	case effects.Has(lang.CarriesOver | lang.RowByRow):
		return "its Java depends on the order of the rows"
	case effects.Has(lang.Prints | lang.External):
		return "its Java prints or reaches outside, which a retried task would do twice"
	case effects.Has(lang.Volatile):
		return "its Java reads the clock, random numbers or the environment, which differ between tasks"
	}
	return ""
}

// stateObstacle allows one kind of shared state: context variables that hold plain values and stay as they are.
func (p *plan) stateObstacle(n *component.Node) (reason string) {
	walkJava(n, func(e typed.Expr) {
		switch e := e.(type) {
		case *typed.ContextVar:
			if v := n.Job.Variables[e.Slot]; !travels(v.Type) {
				reason = "context." + v.Name + " is an object, which cannot leave its process"
			} else if p.unsteady != nil {
				reason = "it reads context." + v.Name + ", which " + p.unsteady.Name + " may change meanwhile"
			}
		case *typed.Call:
			if e.Func.Effects.Has(lang.ReadsShared) {
				reason = "its Java reads " + e.Func.Name + ", which only the driver has"
			}
		case *typed.Local:
			if e.Variable.Shared || e.Variable.Routine != nil {
				reason = "its Java reads the variable " + e.Variable.Name + ", which only the driver has"
			}
		}
	})
	return reason
}

// mayChangeContext takes a component that does not say what it does to be one that could.
func mayChangeContext(n *component.Node) (may bool) {
	walkJava(n, func(e typed.Expr) {
		switch e := e.(type) {
		case *typed.Assign:
			_, isVariable := e.Target.(*typed.ContextVar)
			may = may || isVariable
		case *typed.Call:
			may = may || e.Func.Effects.Has(lang.ReadsShared) && e.Func != typed.GlobalMap
		}
	})
	return may || n.Traits.Effects.Has(lang.WritesShared) || n.Traits.Mode == component.RowByRow
}

func usesGlobalMap(n *component.Node) (uses bool) {
	walkJava(n, func(e typed.Expr) {
		call, ok := e.(*typed.Call)
		uses = uses || ok && call.Func == typed.GlobalMap
	})
	return uses
}

// walkJava visits the expressions of a component and of the routines that they call.
func walkJava(n *component.Node, visit func(typed.Expr)) {
	seen := map[*typed.Method]bool{}
	var deep func(typed.Expr)
	deep = func(e typed.Expr) {
		visit(e)
		if call, ok := e.(*typed.Invoke); ok && !seen[call.Method] && call.Method.Body != nil {
			seen[call.Method] = true
			typed.WalkStmt(call.Method.Body, deep)
		}
	}
	for _, snippet := range n.Job.Java {
		if isWorkOf(n, snippet) {
			snippet.Walk(deep)
		}
	}
}
