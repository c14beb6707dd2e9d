// Package hashorder predicts the order in which Java 8 and later iterate over a HashMap or HashSet.
package hashorder

const (
	// DefaultCapacity is the number of buckets of new HashMap().
	DefaultCapacity = 16

	treeifyThreshold   = 8
	untreeifyThreshold = 6
	minTreeifyCapacity = 64
	none               = -1
)

// Order takes the hash codes of distinct keys, in the order in which they were put into a new HashMap, and returns
// their indexes in iteration order.
func Order(hashes []int32) []int { return OrderWith(hashes, DefaultCapacity, nil) }

// OrderWith is Order for new HashMap(capacity). compare is compareTo of the keys with those indexes; it may be nil, and
// matters only when more than eight keys share a bucket and some of them a hash code.
func OrderWith(hashes []int32, capacity int, compare func(i, j int) int) []int {
	t := NewTable(capacity, compare)
	t.nodes = make([]node, 0, len(hashes))
	for _, hash := range hashes {
		t.Add(hash)
	}
	return t.Order()
}

// Table has the shape of a HashMap's table, with numbers in place of keys.
type Table struct {
	nodes   []node
	free    []int32
	buckets []int32
	size    int
	compare func(i, j int) int
	// shift is how many low bits all the hash codes share, in the table of a [Shard].
	shift uint
}

type node struct {
	hash uint32
	next int32
	tree *treeLinks // set while the bucket is a tree
}

// NewTable returns the table of new HashMap(capacity). See [OrderWith] for compare.
func NewTable(capacity int, compare func(i, j int) int) *Table {
	size := 1
	for size < capacity {
		size *= 2
	}
	return &Table{buckets: emptyBuckets(size), compare: compare}
}

func emptyBuckets(size int) []int32 {
	buckets := make([]int32, size)
	for i := range buckets {
		buckets[i] = none
	}
	return buckets
}

// Spread mixes a hash code as Java does before its low bits choose a bucket.
func Spread(hash int32) uint32 { return uint32(hash) ^ uint32(hash)>>16 }

func (t *Table) bucket(hash uint32) *int32 {
	return &t.buckets[hash>>t.shift&uint32(len(t.buckets)-1)]
}

// Find returns the number of the key with that hash code for which matches is true, or -1.
func (t *Table) Find(hash int32, matches func(id int) bool) int {
	mixed := Spread(hash)
	for id := *t.bucket(mixed); id != none; id = t.nodes[id].next {
		if t.nodes[id].hash == mixed && matches(int(id)) {
			return int(id)
		}
	}
	return none
}

// NextID is the number that Add gives the next key: the count of keys so far, unless one was removed.
func (t *Table) NextID() int {
	if n := len(t.free); n > 0 {
		return int(t.free[n-1])
	}
	return len(t.nodes)
}

// Add puts a key that is not in the table.
func (t *Table) Add(hash int32) {
	id := int32(t.NextID())
	if int(id) == len(t.nodes) {
		t.nodes = append(t.nodes, node{})
	} else {
		t.free = t.free[:len(t.free)-1]
	}
	t.nodes[id] = node{hash: Spread(hash), next: none}
	switch head, crowded := t.link(id); {
	case !crowded:
	case len(t.buckets) < minTreeifyCapacity:
		t.grow()
	default:
		t.treeify(head)
	}
	if t.size++; t.size > len(t.buckets)*3/4 {
		t.grow()
	}
}

// link puts a node in its bucket, and reports whether that is now a list that is too long.
func (t *Table) link(id int32) (head *int32, crowded bool) {
	head = t.bucket(t.nodes[id].hash)
	if *head != none && t.nodes[*head].tree != nil {
		t.addToTree(head, id)
		return head, false
	}
	link, length := head, 0
	for ; *link != none; length++ {
		link = &t.nodes[*link].next
	}
	*link = id
	return head, length >= treeifyThreshold
}

// Remove takes out the key with that number. A tree is rebuilt, where Java would rebalance it.
func (t *Table) Remove(id int) {
	head := t.bucket(t.nodes[id].hash)
	link := head
	for int(*link) != id {
		link = &t.nodes[*link].next
	}
	*link = t.nodes[id].next
	t.free, t.size = append(t.free, int32(id)), t.size-1
	if t.nodes[id].tree != nil {
		t.reshape(head)
	}
}

func (t *Table) grow() {
	old := t.buckets
	t.buckets = emptyBuckets(2 * len(old))
	for i, first := range old {
		low, high := &t.buckets[i], &t.buckets[i+len(old)]
		for id := first; id != none; id = t.nodes[id].next {
			if t.nodes[id].hash>>t.shift&uint32(len(old)) == 0 {
				*low, low = id, &t.nodes[id].next
			} else {
				*high, high = id, &t.nodes[id].next
			}
		}
		*low, *high = none, none
		if first != none && t.nodes[first].tree != nil && t.buckets[i] != none && t.buckets[i+len(old)] != none {
			t.reshape(&t.buckets[i])
			t.reshape(&t.buckets[i+len(old)])
		}
	}
}

// reshape makes a list or a new tree of what is left of a tree.
func (t *Table) reshape(head *int32) {
	length := 0
	for id := *head; id != none; id = t.nodes[id].next {
		t.nodes[id].tree = nil
		length++
	}
	if length > untreeifyThreshold {
		t.treeify(head)
	}
}

// Order returns the numbers of the keys in iteration order.
func (t *Table) Order() []int {
	order := make([]int, 0, t.size)
	for _, id := range t.buckets {
		for ; id != none; id = t.nodes[id].next {
			order = append(order, int(id))
		}
	}
	return order
}
