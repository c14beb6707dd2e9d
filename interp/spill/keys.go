package spill

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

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
}

// Reset empties k.
func (k *Keys) Reset() { k.Hashes, k.packed, k.long = k.Hashes[:0], k.packed[:0], k.long[:0] }

func (k *Keys) add(p packed) { k.packed, k.Hashes = append(k.packed, p), append(k.Hashes, p.hash()) }

func (k *Keys) addLong(hash uint64, key []byte) {
	k.add(packed{hash, longMark | uint64(len(k.long))})
	k.long = append(binary.LittleEndian.AppendUint32(k.long, uint32(len(key))), key...)
}

// Append adds a key.
func (k *Keys) Append(key []byte) {
	n := uint(len(key))
	p := packed{tail: uint64(n) << 56}
	switch {
	case n > longestPacked:
		k.addLong(maphash.Bytes(longSeed, key), key)
		return
	case n >= 8:
		p.head = binary.LittleEndian.Uint64(key)
		p.tail |= binary.LittleEndian.Uint64(key[n-8:]) >> (8 * (16 - n))
	case n >= 4:
		p.head = uint64(binary.LittleEndian.Uint32(key)) | uint64(binary.LittleEndian.Uint32(key[n-4:]))<<32
	case n > 0:
		p.head = uint64(key[0]) | uint64(key[n/2])<<8 | uint64(key[n-1])<<16
	}
	k.add(p)
}

func (k *Keys) load(keys [][]byte) {
	k.Reset()
	for _, key := range keys {
		k.Append(key)
	}
}

// AppendStrings adds keys that are one String each.
func (k *Keys) AppendStrings(values []string, null []bool) {
	for i, value := range values {
		if null[i] {
			k.add(packed{tail: nullMark})
		} else {
			k.Append(lang.Bytes(value))
		}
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
			k.addLong(p.head, saved[16:])
		} else {
			k.add(p)
		}
	}
}
