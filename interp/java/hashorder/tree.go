package hashorder

import "cmp"

// A crowded bucket is a red-black tree. It is still walked as a list, but a new key follows its parent in the tree,
// and the root comes first.
type treeLinks struct {
	id       int32
	parent   *treeLinks
	children [2]*treeLinks
	previous int32 // in the list
	red      bool
}

func (t *Table) treeify(head *int32) {
	var root *treeLinks
	previous := int32(none)
	for id := *head; id != none; previous, id = id, t.nodes[id].next {
		root = rebalance(t.attach(root, id))
		t.nodes[id].tree.previous = previous
	}
	t.moveToFront(head, root)
}

func (t *Table) addToTree(head *int32, id int32) {
	leaf := t.attach(t.nodes[*head].tree, id)
	t.linkAfter(id, &t.nodes[leaf.parent.id].next, leaf.parent.id)
	t.moveToFront(head, rebalance(leaf))
}

// linkAfter puts id in the list at link, which belongs to previous.
func (t *Table) linkAfter(id int32, link *int32, previous int32) {
	if *link != none {
		t.nodes[*link].tree.previous = id
	}
	t.nodes[id].next, t.nodes[id].tree.previous = *link, previous
	*link = id
}

func (t *Table) moveToFront(head *int32, root *treeLinks) {
	if root.id == *head {
		return
	}
	next := t.nodes[root.id].next
	if t.nodes[root.previous].next = next; next != none {
		t.nodes[next].tree.previous = root.previous
	}
	t.linkAfter(root.id, head, none)
}

// attach adds id as a red leaf.
func (t *Table) attach(root *treeLinks, id int32) *treeLinks {
	leaf := &treeLinks{id: id, red: true}
	t.nodes[id].tree = leaf
	link := &root
	for *link != nil {
		leaf.parent = *link
		order := cmp.Compare(int32(t.nodes[id].hash), int32(t.nodes[leaf.parent.id].hash))
		if order == 0 && t.compare != nil {
			order = t.compare(int(id), int(leaf.parent.id))
		}
		if link = &leaf.parent.children[1]; order < 0 {
			link = &leaf.parent.children[0]
		}
	}
	*link = leaf
	return leaf
}

func (n *treeLinks) side() int {
	if n.parent.children[0] == n {
		return 0
	}
	return 1
}

// rise rotates n above its parent.
func (n *treeLinks) rise() {
	parent, side := n.parent, n.side()
	if parent.parent != nil {
		parent.parent.children[parent.side()] = n
	}
	inner := n.children[1-side]
	if parent.children[side] = inner; inner != nil {
		inner.parent = parent
	}
	n.children[1-side], n.parent, parent.parent = parent, parent.parent, n
}

// rebalance restores the red-black rules above a new leaf, and returns the root.
func rebalance(n *treeLinks) *treeLinks {
	for n.parent != nil && n.parent.red {
		parent, grandparent := n.parent, n.parent.parent
		if uncle := grandparent.children[1-parent.side()]; uncle != nil && uncle.red {
			parent.red, uncle.red, grandparent.red = false, false, true
			n = grandparent
			continue
		}
		if n.side() != parent.side() {
			n.rise()
			parent = n
		}
		parent.rise()
		parent.red, grandparent.red = false, true
		break
	}
	for n.parent != nil {
		n = n.parent
	}
	n.red = false
	return n
}
