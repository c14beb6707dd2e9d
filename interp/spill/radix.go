package spill

import (
	"cmp"
	"math/bits"
	"slices"
)

const (
	digitBits = 11
	// Fewer entries than fewEntries are sorted by insertion, and fewer than manyEntries by one thread.
	fewEntries  = 24
	manyEntries = 1 << 16
)

// segment is entries whose keys agree up to the bytes that they hold. The sort is a stable radix sort from the most
// significant digit, which moves each segment back and forth between two arrays.
type segment struct {
	entries, spare []entry
	away           bool // entries is the array in which they do not belong at the end
	next           int  // the first byte of the keys that the entries do not hold
}

func (g *segment) part(from, to int) segment {
	return segment{entries: g.spare[from:to], spare: g.entries[from:to], away: !g.away, next: g.next}
}

func (g *segment) goHome() {
	if g.away {
		copy(g.spare, g.entries)
		g.entries, g.spare, g.away = g.spare, g.entries, false
	}
}

// digit is the bits of an entry by which a segment is divided.
type digit struct {
	isLow bool
	shift uint
	mask  uint64
}

// digitOf picks the highest bits in which n keys differ.
func digitOf(high, low uint64, n int) digit {
	difference := cmp.Or(high, low)
	top := bits.Len64(difference)
	width := min(digitBits, bits.Len(uint(n)), top-bits.TrailingZeros64(difference))
	return digit{isLow: high == 0, shift: uint(top - width), mask: 1<<width - 1}
}

func (d digit) of(e *entry) uint64 {
	word := e.high
	if d.isLow {
		word = e.low
	}
	return word >> (d.shift & 63) & d.mask
}

func (d digit) count(entries []entry, counts []int32) {
	for i := range entries {
		counts[d.of(&entries[i])]++
	}
}

func (d digit) scatter(from, to []entry, places []int32) {
	for i := range from {
		place := &places[d.of(&from[i])]
		to[*place] = from[i]
		*place++
	}
}

func (s *Sorter) sort() {
	large := max(len(s.entries.Items)/(4*s.space.Threads()), manyEntries)
	pending, small := []segment{{entries: s.entries.Items, spare: s.spare.Items, next: prefixSize}}, []segment(nil)
	for len(pending) > 0 {
		g := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; len(g.entries) <= large || s.space.Threads() == 1 {
			small = append(small, g)
		} else {
			pending = s.divideInParallel(g, pending)
		}
	}
	slices.SortFunc(small, func(a, b segment) int { return len(b.entries) - len(a.entries) })
	s.space.Parallel(len(small), func(i int) { (&radix{data: s.data.Items}).sort(small[i]) })
}

// divideInParallel takes one step of the sort on all threads, and appends the segments that are left.
func (s *Sorter) divideInParallel(g segment, left []segment) []segment {
	shares := slices.Collect(slices.Chunk(g.entries, len(g.entries)/s.space.Threads()+1))
	differences := make([]entry, len(shares))
	s.space.Parallel(len(shares), func(i int) { differences[i].high, differences[i].low = differ(shares[i], g.entries[0]) })
	var high, low uint64
	for _, d := range differences {
		high, low = high|d.high, low|d.low
	}
	r := radix{data: s.data.Items}
	if high|low == 0 {
		if r.ends(&g.entries[0], g.next) {
			g.goHome()
			return left
		}
		s.space.Parallel(len(shares), func(i int) { r.load(shares[i], g.next) })
		g.next += prefixSize
		return append(left, g)
	}
	d, places := digitOf(high, low, len(g.entries)), make([][1 << digitBits]int32, len(shares))
	s.space.Parallel(len(shares), func(i int) { d.count(shares[i], places[i][:]) })
	var place int32
	for value := range d.mask + 1 {
		from := place
		for i := range places {
			places[i][value], place = place, place+places[i][value]
		}
		if place > from {
			left = append(left, g.part(int(from), int(place)))
		}
	}
	s.space.Parallel(len(shares), func(i int) { d.scatter(shares[i], g.spare, places[i][:]) })
	return left
}

// differ returns the bits in which some entry differs from first.
func differ(entries []entry, first entry) (high, low uint64) {
	for i := range entries {
		high, low = high|(entries[i].high^first.high), low|(entries[i].low^first.low)
	}
	return high, low
}

// radix sorts segments on one thread.
type radix struct {
	data   []byte
	counts []int32 // a stack, with the counts of each segment that is being divided
}

func (r *radix) key(e *entry) []byte {
	record := r.data[e.offset():]
	key, value, _ := bounds(record)
	return record[key:value]
}

// ends reports whether a key has no bytes from next on. Keys that agree with it that far are then equal to it.
func (r *radix) ends(e *entry, next int) bool {
	if e.keySize() < largeKey {
		return e.keySize() <= next
	}
	return len(r.key(e)) <= next
}

// load gives the entries the bytes of their keys from next on.
func (r *radix) load(entries []entry, next int) {
	for some := range slices.Chunk(entries, warmed) {
		warm(r.data, some)
		for i := range some {
			some[i].high, some[i].low = prefixOf(r.key(&some[i])[next:])
		}
	}
}

func (r *radix) sort(g segment) {
	for len(g.entries) > 1 {
		high, low := differ(g.entries, g.entries[0])
		switch {
		case high|low == 0 && r.ends(&g.entries[0], g.next):
			g.goHome()
			return
		case high|low == 0:
			r.load(g.entries, g.next)
			g.next += prefixSize
		case len(g.entries) < fewEntries:
			r.insert(g)
			return
		default:
			r.divide(g, digitOf(high, low, len(g.entries)))
			return
		}
	}
	g.goHome()
}

func (r *radix) divide(g segment, d digit) {
	base := len(r.counts)
	r.counts = append(r.counts, make([]int32, d.mask+1)...)
	places := r.counts[base:]
	d.count(g.entries, places)
	var place int32
	for i, count := range places {
		places[i], place = place, place+count
	}
	d.scatter(g.entries, g.spare, places)
	// Small neighbours are sorted together: one insertion sort moves no entry far.
	from, pending := 0, 0
	for _, end := range places {
		if int(end)-from >= fewEntries {
			r.insert(g.part(pending, from))
			r.sort(g.part(from, int(end)))
			pending = int(end)
		}
		from = int(end)
	}
	r.insert(g.part(pending, from))
	r.counts = r.counts[:base]
}

// insert sorts a segment that is short or nearly sorted.
func (r *radix) insert(g segment) {
	from := g.entries
	if g.away {
		g.entries, g.spare, g.away = g.spare, g.entries, false
	}
	to, ties := g.entries, false
	for i, e := range from {
		for ; i > 0 && (to[i-1].high > e.high || to[i-1].high == e.high && to[i-1].low > e.low); i-- {
			to[i] = to[i-1]
		}
		if to[i] = e; i > 0 && to[i-1].high == e.high && to[i-1].low == e.low && e.keySize() > min(g.next, largeKey-1) {
			ties = true
		}
	}
	for first := 0; ties && first < len(to); {
		end := first + 1
		for end < len(to) && to[end].high == to[first].high && to[end].low == to[first].low {
			end++
		}
		if end-first > 1 {
			r.sort(segment{entries: to[first:end], spare: g.spare[first:end], next: g.next})
		}
		first = end
	}
}
