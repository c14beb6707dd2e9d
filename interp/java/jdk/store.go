package jdk

import (
	"cmp"
	"math"
	"slices"

	"github.com/google/btree"

	"github.com/jobscript/jobscript/interp/java/hashorder"
	"github.com/jobscript/jobscript/interp/java/lang"
)

type keyValue struct {
	key, value lang.Object
	serial     int // counts insertions
}

// store holds the pairs of a map. Its reading methods change nothing.
type store interface {
	find(key lang.Object) *keyValue
	insert(pair *keyValue)
	remove(key lang.Object)
	// pairs returns a new slice, in the order of iteration.
	pairs() []*keyValue
}

type hashStore struct {
	table *hashorder.Table
	byID  []*keyValue
	// arrange turns the order of insertion into that of iteration; nil for the order of a HashMap.
	arrange func([]*keyValue) []*keyValue
}

func newHashStore(capacity int, arrange func([]*keyValue) []*keyValue) *hashStore {
	s := &hashStore{arrange: arrange}
	s.table = hashorder.NewTable(capacity, func(i, j int) int {
		a, b := s.byID[i].key, s.byID[j].key
		if lang.KindOf(a) == lang.KindObject || lang.KindOf(a) != lang.KindOf(b) {
			return 0
		}
		return int(lang.Compare(a, b))
	})
	return s
}

func (s *hashStore) id(key lang.Object) int {
	return s.table.Find(lang.HashCode(key), func(id int) bool { return lang.Equals(key, s.byID[id].key) })
}

func (s *hashStore) find(key lang.Object) *keyValue {
	if id := s.id(key); id >= 0 {
		return s.byID[id]
	}
	return nil
}

func (s *hashStore) insert(pair *keyValue) {
	if id := s.table.NextID(); id < len(s.byID) {
		s.byID[id] = pair
	} else {
		s.byID = append(s.byID, pair)
	}
	s.table.Add(lang.HashCode(pair.key))
}

func (s *hashStore) remove(key lang.Object) {
	id := s.id(key)
	s.table.Remove(id)
	s.byID[id] = nil
}

func (s *hashStore) pairs() []*keyValue {
	order := s.table.Order()
	pairs := make([]*keyValue, len(order))
	for i, id := range order {
		pairs[i] = s.byID[id]
	}
	if s.arrange == nil {
		return pairs
	}
	slices.SortFunc(pairs, func(a, b *keyValue) int { return cmp.Compare(a.serial, b.serial) })
	return s.arrange(pairs)
}

// hashtableOrder replays the insertions into a Hashtable, which adds at the head of a bucket and iterates backwards.
func hashtableOrder(pairs []*keyValue) []*keyValue {
	buckets := make([][]*keyValue, 11)
	walk := func() []*keyValue {
		order := slices.Concat(buckets...)
		slices.Reverse(order)
		return order
	}
	add := func(pair *keyValue) {
		i := int(lang.HashCode(pair.key)&math.MaxInt32) % len(buckets)
		buckets[i] = append(buckets[i], pair)
	}
	for count, pair := range pairs {
		if count >= len(buckets)*3/4 {
			earlier := walk()
			buckets = make([][]*keyValue, 2*len(buckets)+1)
			for _, moved := range earlier {
				add(moved)
			}
		}
		add(pair)
	}
	return walk()
}

// concurrentOrder replays the insertions into a ConcurrentHashMap. When it grows, each bucket keeps the run of pairs at
// its end that move together, and the others are put in front one by one. Java orders a bucket of more than eight
// keys differently.
func concurrentOrder(pairs []*keyValue) []*keyValue {
	buckets := make([][]*keyValue, hashorder.DefaultCapacity)
	index := func(pair *keyValue) int { return int(hashorder.Spread(lang.HashCode(pair.key))) & (len(buckets) - 1) }
	for count, pair := range pairs {
		buckets[index(pair)] = append(buckets[index(pair)], pair)
		if count+1 < len(buckets)*3/4 {
			continue
		}
		old := buckets
		buckets = make([][]*keyValue, 2*len(old))
		for _, bucket := range old {
			run := len(bucket)
			for run > 0 && index(bucket[run-1]) == index(bucket[len(bucket)-1]) {
				run--
			}
			if run < len(bucket) {
				buckets[index(bucket[run])] = bucket[run:]
			}
			for _, moved := range bucket[:run] {
				buckets[index(moved)] = append([]*keyValue{moved}, buckets[index(moved)]...)
			}
		}
	}
	return slices.Concat(buckets...)
}

type sortedStore struct {
	tree  *btree.BTreeG[*keyValue]
	order *comparator
}

func newSortedStore(order *comparator) *sortedStore {
	return &sortedStore{btree.NewG(16, func(a, b *keyValue) bool { return order.compare(a.key, b.key) < 0 }), order}
}

func (s *sortedStore) find(key lang.Object) *keyValue {
	s.order.compare(key, key) // throws for a key that cannot be compared, even in an empty map
	pair, _ := s.tree.Get(&keyValue{key: key})
	return pair
}

func (s *sortedStore) insert(pair *keyValue)  { s.tree.ReplaceOrInsert(pair) }
func (s *sortedStore) remove(key lang.Object) { s.tree.Delete(&keyValue{key: key}) }

func (s *sortedStore) pairs() []*keyValue {
	pairs := make([]*keyValue, 0, s.tree.Len())
	s.tree.Ascend(func(pair *keyValue) bool {
		pairs = append(pairs, pair)
		return true
	})
	return pairs
}

// extreme returns the first or last pair, or nil.
func (s *sortedStore) extreme(last bool) (pair *keyValue) {
	if pair, _ = s.tree.Min(); last {
		pair, _ = s.tree.Max()
	}
	return pair
}

// nearest returns the closest pair above or below key, or nil.
func (s *sortedStore) nearest(key lang.Object, above, inclusive bool) (found *keyValue) {
	walk := s.tree.DescendLessOrEqual
	if above {
		walk = s.tree.AscendGreaterOrEqual
	}
	walk(&keyValue{key: key}, func(pair *keyValue) bool {
		if inclusive || s.order.compare(pair.key, key) != 0 {
			found = pair
		}
		return found == nil
	})
	return found
}
