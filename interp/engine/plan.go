package engine

import (
	"slices"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// plan says how the rows of one source may travel, up to the next blocking components.
type plan struct {
	nodes    []*component.Node
	rowByRow bool
	recycles bool
	// lookups are those to load before the source, as the root of a subjob or lookup, begins.
	lookups []*component.Link
}

// ordered are the effects that must happen in the order of the rows.
const ordered = lang.WritesShared | lang.Prints | lang.External | lang.CarriesOver | lang.RowByRow

// mayKeep are the effects of Java that could hold on to a string of its row.
const mayKeep = ordered &^ lang.Counts

func (p *process) planOf(source *component.Node) *plan {
	if known, ok := p.plans.Load(source); ok {
		return known.(*plan)
	}
	nodes := Segment(source)
	result := &plan{nodes: nodes, rowByRow: NeedsRowOrder(nodes), recycles: true, lookups: lookupsUnder(source)}
	for _, n := range nodes[1:] {
		result.recycles = result.recycles && n.Traits.Forgets && !n.JavaEffects.Has(mayKeep)
	}
	result.recycles = result.recycles && !result.rowByRow && !source.JavaEffects.Has(mayKeep)
	p.plans.Store(source, result)
	return result
}

// Segment lists a source and the components that its rows reach without waiting, in the order Talend visits them.
func Segment(source *component.Node) []*component.Node {
	nodes := []*component.Node{source}
	for _, link := range source.Out {
		if next := link.Receiver(); link.Streams() && next.Traits.Blocks {
			nodes = append(nodes, next)
		} else if link.Streams() {
			nodes = append(nodes, Segment(next)...)
		}
	}
	return nodes
}

// NeedsRowOrder reports whether anyone could tell batches from Talend's way of taking each row through every branch.
func NeedsRowOrder(segment []*component.Node) bool {
	var printers, writers, sharers int
	irrevocable := false
	for i, n := range segment {
		effects := n.Traits.Effects | n.JavaEffects
		iterates := (i == 0 || !n.Traits.Blocks) && slices.ContainsFunc(n.Out, func(l *component.Link) bool {
			return l.Kind == component.IterateLink || l.Watched
		})
		mayFail := n.HasRowJava || effects.Has(lang.External)
		if n.Traits.Mode == component.RowByRow || effects.Has(lang.RowByRow) || iterates || irrevocable && mayFail {
			return true
		}
		// What a Parallel component does itself waits for its commit, and can still be withheld.
		immediate := n.JavaEffects
		if n.Traits.Mode != component.Parallel {
			immediate = effects
		}
		irrevocable = irrevocable || immediate.Has(lang.WritesShared|lang.Prints|lang.External) && (i > 0 || n.HasRowJava)
		printers += count(effects.Has(lang.Prints))
		writers += count(effects.Has(lang.WritesShared))
		sharers += count(effects.Has(lang.WritesShared | lang.ReadsShared))
	}
	return printers > 1 || writers > 0 && sharers > 1
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// isSerial reports whether a component must see the rows in order, on one lane.
func isSerial(n *component.Node) bool {
	return n.Traits.Mode != component.Parallel || n.JavaEffects.Has(ordered)
}

// triggersBefore reports whether a component of n's subjob that may end before n does starts another subjob then.
func triggersBefore(n *component.Node) bool {
	after := Segment(n)
	return slices.ContainsFunc(n.Job.Links, func(l *component.Link) bool {
		return l.Kind.FiresEarly() && l.From.Subjob == n.Subjob && !slices.Contains(after, l.From)
	})
}

// lookupsUnder lists the load-once lookups of the flows that root drives or that merge with them, in the job's order.
func lookupsUnder(root *component.Node) []*component.Link {
	var links []*component.Link
	for _, n := range root.Job.Nodes {
		for _, link := range n.Out {
			if link.Kind == component.LookupLink && !link.Reloads && link.Loader != nil && drives(root, link.To) {
				links = append(links, link)
			}
		}
	}
	return links
}

func drives(root, n *component.Node) bool {
	own := n.Root()
	if link := own.Joins(); own != root && link != nil && link.Kind == component.MergeLink && link.To.Root() != own {
		return drives(root, link.To)
	}
	return own == root
}
