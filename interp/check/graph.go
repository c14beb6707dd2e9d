package check

import (
	"slices"

	"github.com/jobscript/jobscript/interp/component"
)

// sorted lists the components with each after those that link to it. A link that closes a cycle is reported and removed.
func (c *checker) sorted() []*component.Node {
	const visiting, done = 1, 2
	state := map[*component.Node]int{}
	order := make([]*component.Node, 0, len(c.job.Nodes))
	var visit func(n *component.Node)
	visit = func(n *component.Node) {
		if state[n] != 0 {
			return
		}
		state[n] = visiting
		for _, link := range slices.Clone(n.In) {
			if state[link.From] == visiting {
				c.diags.Errorf(link.Span, "cycle", "this link closes a cycle through %s and %s: repeat work with tLoop or tForeach", link.From.Name, n.Name)
				c.unlink(link)
			}
			visit(link.From)
		}
		state[n], order = done, append(order, n)
	}
	for _, n := range c.job.Nodes {
		visit(n)
	}
	return order
}

func (c *checker) unlink(link *component.Link) {
	for _, list := range []*[]*component.Link{&link.From.Out, &link.To.In, &c.job.Links} {
		*list = slices.DeleteFunc(*list, func(l *component.Link) bool { return l == link })
	}
	if link.To.Input == link {
		link.To.Input = nil
	}
}

func (c *checker) subjobs() {
	for _, n := range c.job.Nodes {
		n.Subjob = subjobOf(n, map[*component.Node]bool{})
	}
}

// subjobOf follows lookups and merges down to the flow that they join. seen guards against a source that feeds both
// sides of a join.
func subjobOf(n *component.Node, seen map[*component.Node]bool) *component.Node {
	root := n.Root()
	if link := root.Joins(); link != nil && !seen[root] {
		seen[root] = true
		return subjobOf(link.To, seen)
	}
	return root
}

// methodRoot is like the subjob, except that a lookup's flow stands on its own.
func methodRoot(n *component.Node) *component.Node {
	root := n.Root()
	if link := root.Joins(); link != nil && link.Kind == component.MergeLink {
		return link.To.Root()
	}
	return root
}
