package hashorder

import "math/bits"

// Shards is how many independent parts a large HashMap has. No bucket becomes a tree before the table has this many,
// and from then on keys whose spread hash codes differ in the low bits never meet. So each shard can be worked out
// alone: on its own thread, and in a fraction of the memory.
const Shards = minTreeifyCapacity

// ShardOf returns the shard of a hash code.
func ShardOf(hash int32) int { return int(Spread(hash) % Shards) }

// History is what the shards need to know of the whole map.
type History struct {
	early     *Table
	treesFrom int // how many keys there were when the table reached Shards buckets
	keys      int
}

// Add notes the next key that was put into a new HashMap, and returns its rank: how many came before it.
func (h *History) Add(hash int32) int {
	if h.early == nil {
		h.early = NewTable(DefaultCapacity, nil)
	}
	if len(h.early.buckets) < Shards {
		h.early.Add(hash)
		h.treesFrom = h.keys + 1
	}
	h.keys++
	return h.keys - 1
}

// Buckets is the size of the table after the keys so far.
func (h *History) Buckets() int {
	size := DefaultCapacity
	if h.early != nil {
		size = len(h.early.buckets)
	}
	for h.keys > size*3/4 {
		size *= 2
	}
	return size
}

// Bucket returns the bucket of a hash code in a table of that size.
func Bucket(hash int32, buckets int) int { return int(Spread(hash)) & (buckets - 1) }

// Key is a key of a shard.
type Key struct {
	Hash int32
	Rank uint32
}

// Order takes the keys of one shard by rank, and returns their indexes in iteration order. The map must have at least
// Shards buckets. For compare, see [OrderWith].
func (h *History) Order(keys []Key, compare func(i, j int) int) []int {
	t := &Table{nodes: make([]node, len(keys)), buckets: emptyBuckets(1), size: len(keys), compare: compare, shift: uint(bits.TrailingZeros(Shards))}
	growFor := func(keys int) {
		for keys > len(t.buckets)*Shards*3/4 {
			t.grow()
		}
	}
	for id, key := range keys {
		growFor(int(key.Rank))
		t.nodes[id] = node{hash: Spread(key.Hash), next: none}
		if head, crowded := t.link(int32(id)); crowded && int(key.Rank) >= h.treesFrom {
			t.treeify(head)
		}
	}
	growFor(h.keys)
	return t.Order()
}
