// Package spark runs the heavy parts of a job on a Spark cluster.
//
// The job runs as always in this process, the driver. Before a subjob begins, the components that can be shared out
// run in stages, with this program as the worker of each partition. Workers change nothing that the job names: they
// leave files in a work folder, and the driver then takes those of the attempts that Spark accepted.
package spark

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jobscript/jobscript/interp/component"
)

// plan says where the components of one subjob run.
type plan struct {
	// stages come after those that feed them. With none, the driver runs the whole subjob.
	stages []*stage
	// reasons says why components stay on the driver. Those that merely follow one have none.
	reasons map[*component.Node]string
	// unsteady is a component of the driver that may change the context while the subjob runs.
	unsteady *component.Node
}

// stage is what one worker process runs: a source or a component that needs its rows regrouped, and what follows it.
type stage struct {
	nodes []*component.Node
	// shuffles lead to later stages, and returns to the driver.
	shuffles, returns []*component.Link
	feeder            *stage
	// joins are the lookups that can be partitioned if they are large.
	joins []*join
	// reorderedBy is the component, here or earlier, from which on the order is not that of a local run.
	reorderedBy *component.Node
}

// join is a lookup whose flow, up to its link, can be a stage of its own.
type join struct {
	component.Join
	*stage
}

func joinsOf(n *component.Node) (joins []*join) {
	for _, j := range n.Traits.Partitioning.Joins {
		s := &stage{}
		for link := j.Link; link != nil; link = link.From.Input {
			s.nodes = slices.Insert(s.nodes, 0, link.From)
		}
		if kindOf(s.head()) == component.Split && !slices.ContainsFunc(s.nodes, regroups) {
			joins = append(joins, &join{j, s})
		}
	}
	return joins
}

func (s *stage) head() *component.Node { return s.nodes[0] }

func kindOf(n *component.Node) component.PartitionKind {
	if n.Traits.Partitioning == nil {
		return component.Whole
	}
	return n.Traits.Partitioning.Kind
}

func regroups(n *component.Node) bool {
	return kindOf(n) == component.ByKey || kindOf(n) == component.ByOrder
}

func rowLinks(links []*component.Link) []*component.Link {
	return slices.DeleteFunc(slices.Clone(links), func(l *component.Link) bool { return !l.Kind.CarriesRows() })
}

func members(start *component.Node) []*component.Node {
	return slices.DeleteFunc(slices.Clone(start.Job.Nodes), func(n *component.Node) bool { return n.Subjob != start })
}

func newPlan(start *component.Node) *plan {
	p := &plan{reasons: map[*component.Node]string{}}
	for _, n := range members(start) {
		if mayChangeContext(n) {
			p.unsteady = n
		}
	}
	reason := p.obstacle(start)
	if kindOf(start) != component.Split {
		reason = cmp.Or(reason, "it is no source that can be read in pieces")
	}
	if reason == "" {
		p.addStage(start, nil)
		reason = p.hazard(start)
	}
	if reason != "" {
		return &plan{reasons: map[*component.Node]string{start: reason}}
	}
	return p
}

func (p *plan) addStage(head *component.Node, feeder *stage) {
	s := &stage{feeder: feeder}
	if kindOf(head) == component.ByKey {
		s.reorderedBy = head
	} else if feeder != nil {
		s.reorderedBy = feeder.reorderedBy
	}
	p.stages = append(p.stages, s)
	p.grow(s, head)
}

func (p *plan) grow(s *stage, n *component.Node) {
	s.nodes, s.joins = append(s.nodes, n), append(s.joins, joinsOf(n)...)
	for _, link := range rowLinks(n.Out) {
		next := link.To
		reason := p.obstacle(next)
		if reason == "" && kindOf(next) == component.ByKey {
			if strict := p.needsOrderAfter(next); strict != nil {
				reason = fmt.Sprintf("sharing it out changes the order of its rows, which could change what %s does", strict.Name)
			}
		}
		switch {
		case reason != "":
			p.reasons[next], s.returns = reason, append(s.returns, link)
		case regroups(next):
			s.shuffles = append(s.shuffles, link)
			p.addStage(next, s)
		default:
			p.grow(s, next)
		}
	}
}

// needsOrderAfter finds a component downstream whose rows, and not only their order, may depend on the order of n's.
func (p *plan) needsOrderAfter(n *component.Node) *component.Node {
	for _, link := range rowLinks(n.Out) {
		if kindOf(link.To) == component.ByKey || p.obstacle(link.To) != "" {
			return link.To
		}
		if further := p.needsOrderAfter(link.To); further != nil {
			return further
		}
	}
	return nil
}

// lookupNodes lists the components that feed the lookups of some nodes, directly or not.
func lookupNodes(of ...*component.Node) (nodes []*component.Node) {
	for _, n := range of {
		for _, link := range n.Inputs(component.LookupLink) {
			nodes = append(nodes, feeders(link)...)
		}
	}
	return nodes
}

// feeders lists the components whose rows end up in a link.
func feeders(link *component.Link) (nodes []*component.Node) {
	for ; link != nil; link = link.From.Input {
		nodes = append(append(nodes, link.From), lookupNodes(link.From)...)
	}
	return nodes
}

func (s *stage) components() []*component.Node {
	return slices.Concat(s.nodes, lookupNodes(s.nodes...))
}

// distributed lists the components that workers run.
func (p *plan) distributed() (nodes []*component.Node) {
	for _, s := range p.stages {
		nodes = append(nodes, s.components()...)
	}
	return nodes
}

// stageAt finds the stage, or the flow of a join, that starts at a component.
func (p *plan) stageAt(head string) *stage {
	for _, s := range p.stages {
		if s.head().Name == head {
			return s
		}
		for _, j := range s.joins {
			if j.head().Name == head {
				return j.stage
			}
		}
	}
	return nil
}
