package group

import (
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/hashorder"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/spill"
)

// level is the entries of Talend's HashMaps at one depth, in the order in which they were put in. tAggregateRow has one
// map, whose entries are the groups. tDenormalize has a level for each key column, and the groups are the last.
type level struct {
	hashes []int32
	// The children of entry i, in the next level, are children[starts[i]:starts[i+1]].
	starts, children []int32
}

// bytesToOrder is about what ordering takes for each group.
func (g *grouping) bytesToOrder() int64 {
	if g.hasLevels() {
		return 64 * int64(g.keys)
	}
	return 24
}

func consecutive(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

// levels works out the maps that Talend would hold the table's groups in.
func (t *table) levels() []level {
	if t.hasLevels() {
		return t.nestedLevels()
	}
	hashes := make([]int32, t.groups.Len())
	shares := slices.Collect(slices.Chunk(consecutive(len(hashes)), len(hashes)/t.space.Threads()+batchGroups))
	boxed := func(column int) bool { return !t.schema[column].Type.IsPrimitive() }
	t.space.Parallel(len(shares), func(i int) {
		t.scanKeys(shares[i], func(numbers []int32, keys *batch.Batch) {
			for row, number := range numbers {
				if t.nested && t.keys == 1 {
					hashes[number] = hashCode(keys.Cols[0], row, true)
				} else {
					hashes[number] = combinedHash(keys.Cols, row, boxed)
				}
			}
		})
	})
	return []level{{hashes: hashes}}
}

func (t *table) scanKeys(numbers []int32, visit func(numbers []int32, keys *batch.Batch)) {
	f := t.newFinisher(&lang.Arena{})
	for some := range slices.Chunk(numbers, batchGroups) {
		visit(some, f.readKeys(some, 0))
		f.arena.Recycle()
	}
}

func (t *table) nestedLevels() []level {
	levels, parents, prefixes := make([]level, t.keys), make([][]int32, t.keys), make([]*spill.Set, t.keys-1)
	for depth := range prefixes {
		prefixes[depth] = t.space.NewSet(0)
		defer prefixes[depth].Free()
	}
	var k keyer
	var above, entries []int32
	t.scanKeys(consecutive(t.groups.Len()), func(numbers []int32, keys *batch.Batch) {
		for depth := range levels {
			if above, entries = entries, append(above[:0], numbers...); depth < len(prefixes) {
				k.load(keys.Cols[:depth+1], len(numbers))
				entries = prefixes[depth].Add(&k.Keys, entries)
			}
			for row, entry := range entries {
				if int(entry) < len(levels[depth].hashes) {
					continue
				}
				if levels[depth].hashes = append(levels[depth].hashes, hashCode(keys.Cols[depth], row, true)); depth > 0 {
					parents[depth] = append(parents[depth], above[row])
				}
			}
		}
	})
	for depth := range prefixes {
		l, of := &levels[depth], parents[depth+1]
		l.starts, l.children = distribute(len(of), len(l.hashes), func(child int) int { return int(of[child]) })
	}
	return levels
}

// distribute is a counting sort of the items 0 to n-1 into classes. Class c is items[starts[c]:starts[c+1]].
func distribute(n, classes int, classOf func(item int) int) (starts, items []int32) {
	starts, items = make([]int32, classes+2), make([]int32, n)
	for item := range n {
		starts[classOf(item)+2]++
	}
	for class := range classes {
		starts[class+2] += starts[class+1]
	}
	for item := range n {
		next := &starts[classOf(item)+1]
		items[*next] = int32(item)
		*next++
	}
	return starts[:classes+1], items
}

// appendGroups appends the groups under an entry of the first level, in Talend's order.
func appendGroups(groups []int32, levels []level, entry int32) []int32 {
	if len(levels) == 1 {
		return append(groups, entry)
	}
	children := levels[0].children[levels[0].starts[entry]:levels[0].starts[entry+1]]
	if len(children) == 1 {
		return appendGroups(groups, levels[1:], children[0])
	}
	for _, i := range hashorder.Order(batch.Gathered(nil, levels[1].hashes, children)) {
		groups = appendGroups(groups, levels[1:], children[i])
	}
	return groups
}

// order returns the numbers of the groups in the order in which Talend sends them.
func (t *table) order() []int32 {
	levels := t.levels()
	entries := mapOrder(t.space, levels[0].hashes)
	if len(levels) == 1 {
		return entries
	}
	groups := make([]int32, 0, t.groups.Len())
	for _, entry := range entries {
		groups = appendGroups(groups, levels, entry)
	}
	return groups
}

// mapOrder is hashorder.Order, on all threads.
func mapOrder(space *spill.Space, hashes []int32) []int32 {
	var history hashorder.History
	for _, hash := range hashes {
		history.Add(hash)
	}
	starts, ranks := distribute(len(hashes), hashorder.Shards, func(rank int) int { return hashorder.ShardOf(hashes[rank]) })
	buckets, ordered := history.Buckets(), make([]hashorder.Key, len(hashes))
	if buckets < hashorder.Shards { // too small for a tree
		_, order := distribute(len(hashes), buckets, func(rank int) int { return hashorder.Bucket(hashes[rank], buckets) })
		return order
	}
	space.Parallel(hashorder.Shards, func(shard int) {
		keys := make([]hashorder.Key, starts[shard+1]-starts[shard])
		for i, rank := range ranks[starts[shard]:starts[shard+1]] {
			keys[i] = hashorder.Key{Hash: hashes[rank], Rank: uint32(rank)}
		}
		for i, key := range history.Order(keys, nil) {
			ordered[int(starts[shard])+i] = keys[key]
		}
	})
	// Bucket b is in shard b%Shards, and each shard has its buckets in order.
	order, next := ranks[:0], slices.Clone(starts)
	for bucket := range buckets {
		shard := bucket % hashorder.Shards
		for at := &next[shard]; *at < starts[shard+1] && hashorder.Bucket(ordered[*at].Hash, buckets) == bucket; *at++ {
			order = append(order, int32(ordered[*at].Rank))
		}
	}
	return order
}
