package spill

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/rows"
)

// Set numbers distinct keys in the order of their arrival, and keeps some words of state next to each.
type Set struct {
	space *Space
	// A slot is the top half of a hash, then the key's number plus one. Its position follows from its top bits, so
	// growing reads no key.
	slots   *Array[uint64]
	shift   uint
	entries *Array[uint64] // for each key, the packed key and its state
	long    *Array[byte]
	stride  int
	size    int
}

const (
	keyWords   = 2
	firstSlots = 16
	numberMask = 1<<32 - 1
)

// NewSet returns an empty set with that many words of state for each key.
func (s *Space) NewSet(words int) *Set {
	return &Set{space: s, slots: NewArray[uint64](s), entries: NewArray[uint64](s), long: NewArray[byte](s), stride: keyWords + words}
}

// Len is the number of keys.
func (s *Set) Len() int { return s.size }

// States returns the state of all keys: that of key i starts at i*stride. It is valid until the next Add.
func (s *Set) States() (words []uint64, stride int) {
	return s.entries.Items[min(keyWords, len(s.entries.Items)):], s.stride
}

// State returns the state of one key, which starts as zeros. It is valid until the next Add.
func (s *Set) State(number int) []uint64 {
	return s.entries.Items[number*s.stride+keyWords : (number+1)*s.stride]
}

func (s *Set) slotsFor(more int) int {
	slots := max(len(s.slots.Items), firstSlots)
	for (s.size+more)*8 > slots*5 {
		slots *= 2
	}
	return slots
}

// Fits reports whether the space has room for that many more keys.
func (s *Set) Fits(more int) bool {
	need := more * s.stride * 8
	if slots := s.slotsFor(more); slots > len(s.slots.Items) {
		need += slots * 8
	}
	return s.size+more < math.MaxInt32 && s.space.Fits(int64(need))
}

func (s *Set) grow(size int) {
	old := *s.slots
	*s.slots = Array[uint64]{space: s.space}
	slots := s.slots.Extend(size)
	s.shift = uint(64 - bits.TrailingZeros(uint(size)))
	for _, slot := range old.Items {
		if slot != 0 {
			at := int(slot >> s.shift)
			for slots[at] != 0 {
				at = (at + 1) & (size - 1)
			}
			slots[at] = slot
		}
	}
	old.Free()
}

// Add puts keys in the set, and returns the number of each, reusing the memory of numbers.
func (s *Set) Add(keys *Keys, numbers []int32) []int32 {
	numbers = batch.Resized(numbers[:0], len(keys.packed))
	s.AddFrom(keys, 0, numbers)
	return numbers
}

// AddFrom is Add for as many keys as there are numbers, from that one on.
func (s *Set) AddFrom(keys *Keys, first int, numbers []int32) {
	s.Reserve(len(numbers))
	s.probe(keys, first, numbers, true)
}

// Find is Add, except that a key which is not in the set stays out and gets -1.
func (s *Set) Find(keys *Keys, numbers []int32) []int32 {
	s.Reserve(0)
	numbers = batch.Resized(numbers[:0], len(keys.packed))
	s.probe(keys, 0, numbers, false)
	return numbers
}

// Reserve makes the slots for that many more keys.
func (s *Set) Reserve(more int) {
	if size := s.slotsFor(more); size > len(s.slots.Items) {
		s.grow(size)
	}
}

// lookAhead is how many keys pass between asking for memory and using it.
const lookAhead = 16

func (s *Set) probe(keys *Keys, first int, numbers []int32, insert bool) {
	hashes, packed := keys.Hashes[first:], keys.packed[first:]
	// Several groups of keys are under way at once: one's slots are fetched, another's entries, a third's bytes if they
	// are long, and the last is finished.
	stages := 2
	if len(keys.long) > 0 {
		stages++
	}
	group := func(g int) (from, to int) {
		return min(max(g*lookAhead, 0), len(numbers)), min(max((g+1)*lookAhead, 0), len(numbers))
	}
	for g := 0; (g-stages)*lookAhead < len(numbers); g++ {
		from, to := group(g)
		s.fetchSlots(hashes[from:to])
		from, to = group(g - 1)
		s.guess(hashes[from:to], numbers[from:to])
		if from, to = group(g - 2); stages > 2 {
			s.fetchLong(numbers[from:to])
		}
		for i, to := group(g - stages); i < to; i++ {
			if numbers[i] < 0 || packed[i].isLong() || s.key(int(numbers[i])) != packed[i] {
				numbers[i] = s.search(keys, first+i, insert)
			}
		}
	}
}

func (s *Set) fetchSlots(hashes []uint64) {
	var offsets [lookAhead]int
	for i, hash := range hashes {
		offsets[i] = 8 * int(hash>>(s.shift&63))
	}
	rows.PrefetchEach(unsafe.Pointer(unsafe.SliceData(s.slots.Items)), offsets[:len(hashes)], 8)
}

// guess finds the first key with each hash's tag, or -1, and fetches its entry.
func (s *Set) guess(hashes []uint64, numbers []int32) {
	var offsets [lookAhead]int
	slots, shift, size := s.slots.Items, s.shift&63, 8*s.stride
	for i, hash := range hashes {
		at := int(hash >> shift)
		for min(slots[at], (slots[at]^hash)>>32) != 0 { // until a slot is empty or has the tag
			at = (at + 1) & (len(slots) - 1)
		}
		number := int32(slots[at]) - 1
		numbers[i], offsets[i] = number, int(number)*size
	}
	rows.PrefetchEach(unsafe.Pointer(unsafe.SliceData(s.entries.Items)), offsets[:len(hashes)], size)
}

func (s *Set) fetchLong(numbers []int32) {
	var offsets [lookAhead]int
	for i, number := range numbers {
		if number >= 0 && s.key(int(number)).isLong() {
			offsets[i] = int(s.key(int(number)).tail &^ longMark)
		}
	}
	rows.PrefetchEach(unsafe.Pointer(unsafe.SliceData(s.long.Items)), offsets[:len(numbers)], 32)
}

func (s *Set) search(keys *Keys, i int, insert bool) (number int32) {
	slots, key, hash := s.slots.Items, keys.packed[i], keys.Hashes[i]
	for at := int(hash >> (s.shift & 63)); ; at = (at + 1) & (len(slots) - 1) {
		slot := slots[at]
		if slot == 0 && !insert {
			return -1
		}
		if slot == 0 {
			s.insert(key, keys)
			slots[at] = hash&^numberMask | uint64(s.size)
			return int32(s.size - 1)
		}
		if number = int32(slot) - 1; (slot^hash)>>32 == 0 && s.equals(s.key(int(number)), key, keys) {
			return number
		}
	}
}

func (s *Set) key(number int) packed {
	entry := s.entries.Items[number*s.stride:]
	return packed{entry[0], entry[1]}
}

func (s *Set) equals(known, key packed, keys *Keys) bool {
	if known.isLong() && key.isLong() {
		return bytes.Equal(known.bytesIn(s.long.Items), key.bytesIn(keys.long))
	}
	return known == key
}

func (s *Set) insert(key packed, keys *Keys) {
	if key.isLong() {
		text := key.bytesIn(keys.long)
		key.tail = longMark | uint64(len(s.long.Items))
		stored := s.long.Extend(4 + len(text))
		binary.LittleEndian.PutUint32(stored, uint32(len(text)))
		copy(stored[4:], text)
	}
	entry := s.entries.Extend(s.stride)
	entry[0], entry[1] = key.head, key.tail
	s.size++
}

// Save writes each key with its state to flushed partitions. describe may append more about a key, and returns the hash
// that chooses its partition.
func (s *Set) Save(to *Partitions, depth int, describe func(saved []byte, state []uint64, hash uint64) ([]byte, uint64)) {
	var key, value []byte
	for number := range s.size {
		key, value = s.key(number).save(key[:0], s.long.Items), value[:0]
		for _, word := range s.State(number) {
			value = binary.LittleEndian.AppendUint64(value, word)
		}
		var route uint64
		value, route = describe(value, s.State(number), s.key(number).hash())
		to.Of(route, depth).Append(key, value)
	}
	to.Flush()
}

// Restore adds the keys of one partition that Save wrote. more, unless nil, gets what describe appended.
func (s *Set) Restore(from *Log, more func(state []uint64, saved []byte)) {
	var (
		chunk   Chunk
		keys    Keys
		numbers []int32
	)
	for source := from.Source(); source.Claim(&chunk); {
		chunk.Load()
		keys.Restore(chunk.Keys)
		numbers = s.Add(&keys, numbers)
		for i, saved := range chunk.Values {
			state := s.State(int(numbers[i]))
			for j := range state {
				state[j], saved = binary.LittleEndian.Uint64(saved), saved[8:]
			}
			if more != nil {
				more(state, saved)
			}
		}
	}
}

// Free empties the set and gives its memory back.
func (s *Set) Free() {
	s.slots.Free()
	s.entries.Free()
	s.long.Free()
	s.size = 0
}
