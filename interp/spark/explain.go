package spark

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp/component"
)

// Explain describes the stages of each subjob, and why the other components run on the driver.
func Explain(job *component.Job) string {
	var text strings.Builder
	for _, start := range job.Nodes {
		if start.Subjob != start {
			continue
		}
		p, left := newPlan(start), members(start)
		fmt.Fprintf(&text, "subjob %s\n", start.Name)
		for i, s := range p.stages {
			fmt.Fprintf(&text, "  stage %d, %s: %s\n", i+1, p.division(s), names(s.nodes))
			for _, n := range s.nodes {
				for _, link := range n.Inputs(component.LookupLink) {
					how := "loaded by each worker"
					if slices.ContainsFunc(s.joins, func(j *join) bool { return j.Link == link }) {
						how += " if small, and else partitioned by key"
					}
					fmt.Fprintf(&text, "    lookup %s, %s: %s\n", link.Name, how, names(feeders(link)))
				}
			}
			for _, note := range s.orderNotes() {
				fmt.Fprintf(&text, "    %s\n", note)
			}
			left = slices.DeleteFunc(left, func(n *component.Node) bool { return slices.Contains(s.components(), n) })
		}
		for _, n := range left {
			fmt.Fprintf(&text, "  driver: %s: %s\n", n.Name, cmp.Or(p.reasons[n], "it follows or feeds a component of the driver"))
		}
	}
	return text.String()
}

func (p *plan) division(s *stage) string {
	from := slices.Index(p.stages, s.feeder) + 1
	switch kindOf(s.head()) {
	case component.ByKey:
		return fmt.Sprintf("rows of stage %d by key", from)
	case component.ByOrder:
		return fmt.Sprintf("rows of stage %d by sort order", from)
	}
	return "pieces of the input"
}

// orderNotes names the outputs whose rows may be in another order than in a local run.
func (s *stage) orderNotes() (notes []string) {
	for _, n := range s.nodes {
		if s.reorderedBy == nil || kindOf(n) != component.Assembled {
			continue
		}
		which := "its rows"
		if kindOf(s.head()) == component.ByOrder {
			which = "rows that tie in " + s.head().Name
		}
		notes = append(notes, fmt.Sprintf("%s may get %s in another order than in a local run, since %s is shared out", n.Name, which, s.reorderedBy.Name))
	}
	return notes
}

func names(nodes []*component.Node) string {
	var list []string
	for _, n := range nodes {
		list = append(list, n.Name)
	}
	return strings.Join(list, ", ")
}
