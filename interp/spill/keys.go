package spill

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// packed is a key in two words. One of up to fifteen bytes is held in place, with its length in the top byte. For a
// longer one, head is its hash and tail says where its bytes are.
type packed struct{ head, tail uint64 }

const (
	longestPacked = 15
	longMark      = 0xFF << 56
	nullMark      = 0xFE << 56
)

// No order depends on a hash, so the seeds can be random, and no input can be made to collide.
var (
	longSeed           = maphash.MakeSeed()
	headSeed, tailSeed = rand.Uint64(), rand.Uint64()
)

func (p packed) isLong() bool { return p.tail >= longMark }

func (p packed) hash() uint64 {
	if p.isLong() {
		return p.head
	}
	high, low := bits.Mul64(p.head^headSeed, p.tail^tailSeed)
	high, low = bits.Mul64(high^low, 0x9E3779B97F4A7C15)
	return high ^ low
}

// bytesIn returns the bytes of a long key, after their length.
func (p packed) bytesIn(store []byte) []byte {
	store = store[p.tail&^longMark:]
	return store[4:][:binary.LittleEndian.Uint32(store)]
}

func (p packed) save(saved, store []byte) []byte {
	saved = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(saved, p.head), p.tail)
	if p.isLong() {
		saved = append(saved, p.bytesIn(store)...)
	}
	return saved
}

// Keys are the keys of a batch, packed and hashed on the batch's own thread, ready for a [Set].
type Keys struct {
	Hashes []uint64

	packed []packed
	long   []byte
	views  []string
}

// Reset empties k.
func (k *Keys) Reset() { k.Hashes, k.packed, k.long = k.Hashes[:0], k.packed[:0], k.long[:0] }

func (k *Keys) add(p packed) { k.packed, k.Hashes = append(k.packed, p), append(k.Hashes, p.hash()) }

func (k *Keys) keepLong(hash uint64, key []byte) packed {
	p := packed{hash, longMark | uint64(len(k.long))}
	k.long = append(binary.LittleEndian.AppendUint32(k.long, uint32(len(key))), key...)
	return p
}

func (k *Keys) load(keys [][]byte) {
	k.Reset()
	k.views = batch.Resized(k.views[:0], len(keys))
	for i, key := range keys {
		k.views[i] = lang.View(key)
	}
	k.AppendStrings(k.views, nil)
}

// AppendStrings adds keys that are one String each. null may be nil.
func (k *Keys) AppendStrings(values []string, null []bool) {
	first := len(k.packed)
	k.packed, k.Hashes = batch.Resized(k.packed, first+len(values)), batch.Resized(k.Hashes, first+len(values))
	keys, hashes := k.packed[first:][:len(values)], k.Hashes[first:][:len(values)]
	for i, value := range values {
		p := packed{tail: uint64(len(value)) << 56}
		switch {
		case null != nil && null[i]:
			p.tail = nullMark
		case len(value) > longestPacked:
			p = k.keepLong(maphash.String(longSeed, value), lang.Bytes(value))
		case len(value) > 8:
			p.head, p.tail = lang.Word(value[:8]), p.tail|lang.Word(value[8:])
		case len(value) > 0:
			p.head = lang.Word(value)
		}
		keys[i], hashes[i] = p, p.hash()
	}
}

// AppendInts adds keys that are one number each.
func (k *Keys) AppendInts(values []int64, null []bool) {
	for i, value := range values {
		if null[i] {
			k.add(packed{tail: nullMark})
		} else {
			k.add(packed{head: uint64(value)})
		}
	}
}

// Save appends a key in the form in which it goes to a file.
func (k *Keys) Save(saved []byte, i int) []byte { return k.packed[i].save(saved, k.long) }

// Restore makes k the keys that were saved.
func (k *Keys) Restore(keys [][]byte) {
	k.Reset()
	for _, saved := range keys {
		if p := (packed{binary.LittleEndian.Uint64(saved), binary.LittleEndian.Uint64(saved[8:])}); p.isLong() {
			k.add(k.keepLong(p.head, saved[16:]))
		} else {
			k.add(p)
		}
	}
}
