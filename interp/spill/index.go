package spill

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"sync"
	"sync/atomic"
)

// Keep says which of the values with one key an [Index] keeps.
type Keep uint8

// The choices.
const (
	KeepLast Keep = iota
	KeepFirst
	KeepAll
)

// Index is a hash table on disk. Only the start of each bucket stays in memory, so finding a key takes one read.
// No key may be the start of another.
type Index struct {
	space      *Space
	keep       Keep
	pending    *Partitions
	bytes      int64
	questioned atomic.Bool
	// build makes the parts, when a Finder first needs them.
	build func()
	parts [1 << partitionBits]indexPart
}

// indexPart is the keys of one partition. heads has a record for each, by bucket. Under KeepAll, its value starts with
// the Place of the key's next value, which is in tails, as a record with a key if yet another follows it.
type indexPart struct {
	heads, tails *File
	starts       []int64
}

const (
	hashSize       = 8
	smallestBucket = 256
)

// NewIndex returns an empty index.
func (s *Space) NewIndex(keep Keep) *Index {
	x := &Index{space: s, keep: keep, pending: s.NewPartitions()}
	x.build = sync.OnceFunc(x.buildParts)
	return x
}

// Add puts a value in the index. No two may run at once.
func (x *Index) Add(key, value []byte) {
	x.pending.Of(maphash.Bytes(longSeed, key), 0).Append(key, value)
	x.bytes += int64(len(key) + len(value) + 2)
}

// Finish ends the input. From then on any number of threads may search.
func (x *Index) Finish() { x.pending.Flush() }

func (x *Index) buildParts() {
	const startSize = 8
	buckets := min(x.bytes/smallestBucket, x.space.budget()/assuredFraction/startSize)/int64(len(x.parts)) + 1
	starts := NewArray[int64](x.space).Extend(len(x.parts) * int(buckets+1))
	x.space.Parallel(len(x.parts), func(i int) {
		part := x.space.Part(x.space.Threads())
		defer part.Close()
		x.parts[i] = indexPart{heads: x.space.NewFile(), tails: x.space.NewFile(), starts: starts[i*int(buckets+1):][:buckets+1]}
		sorter := part.NewSorter()
		var (
			chunk   Chunk
			records Records
			hashed  []byte
		)
		for source := x.pending.Logs[i].Source(); source.Claim(&chunk); sorter.Add(&records) {
			chunk.Load()
			for j, key := range chunk.Keys {
				hashed = append(binary.BigEndian.AppendUint64(hashed[:0], maphash.Bytes(longSeed, key)), key...)
				records.Append(hashed, chunk.Values[j])
			}
		}
		w := indexWriter{indexPart: &x.parts[i], keep: x.keep, base: Place(i)<<placeBits + 1}
		w.write(sorter.Sorted())
	})
}

func (p *indexPart) bucketOf(hash uint64) int {
	bucket, _ := bits.Mul64(hash, uint64(len(p.starts)-1))
	return int(bucket)
}

// indexWriter holds each value back until the next record shows whether it is its key's last.
type indexWriter struct {
	*indexPart
	keep               Keep
	base               Place
	key, value         []byte
	isHead             bool
	started            int // how many buckets have their start
	headText, tailText []byte
	linked             []byte
}

func (w *indexWriter) write(sorted Source) {
	var chunk Chunk
	for sorted.Claim(&chunk) {
		chunk.Load()
		for i, key := range chunk.Keys {
			switch same := bytes.Equal(key, w.key); {
			case !same:
				w.put(false)
				w.key, w.isHead = append(w.key[:0], key...), true
			case w.keep == KeepFirst:
				continue
			case w.keep == KeepAll:
				w.put(true)
				w.isHead = false
			}
			w.value = append(w.value[:0], chunk.Values[i]...)
		}
		w.flush()
	}
	w.put(false)
	w.flush()
	w.startBuckets(len(w.starts))
}

func (w *indexWriter) put(more bool) {
	switch {
	case w.key == nil:
	case !w.isHead && more:
		w.tailText = appendRecord(w.tailText, []byte{1}, w.value)
	case !w.isHead:
		w.tailText = appendRecord(w.tailText, nil, w.value)
	default:
		w.startBuckets(w.bucketOf(binary.BigEndian.Uint64(w.key)) + 1)
		value := w.value
		if w.keep == KeepAll {
			var next Place
			if more {
				next = w.base + Place(w.tails.size.Load()) + Place(len(w.tailText))
			}
			w.linked = append(binary.AppendUvarint(w.linked[:0], uint64(next)), value...)
			value = w.linked
		}
		w.headText = appendRecord(w.headText, w.key[hashSize:], value)
	}
}

func (w *indexWriter) startBuckets(n int) {
	for ; w.started < n; w.started++ {
		w.starts[w.started] = w.heads.size.Load() + int64(len(w.headText))
	}
}

func (w *indexWriter) flush() {
	if len(w.headText) > 0 {
		w.heads.write(w.headText)
	}
	if len(w.tailText) > 0 {
		w.tails.write(w.tailText)
	}
	w.headText, w.tailText = w.headText[:0], w.tailText[:0]
}

// Place is where a key's second or later value is, in fewer than 63 bits. Zero is nowhere.
type Place uint64

const placeBits = 48

// Finder searches an index on one thread. The values that it returns stay valid.
type Finder struct {
	bucket, kept []byte
	window       []byte // some of a tails file
	windowAt     Place
	windowOf     *Index
}

// Find returns a key's first value, and the place of its next.
func (f *Finder) Find(x *Index, key []byte) (value []byte, next Place, found bool) {
	x.build()
	hash := maphash.Bytes(longSeed, key)
	part := &x.parts[hash%uint64(len(x.parts))]
	starts := part.starts[part.bucketOf(hash):]
	if starts[0] == starts[1] {
		return nil, 0, false
	}
	f.bucket = part.heads.read(f.bucket[:0], extent{at: starts[0], size: int(starts[1] - starts[0])})
	for rest := f.bucket; len(rest) > 0; {
		keyAt, valueAt, end := bounds(rest)
		if !bytes.Equal(rest[keyAt:valueAt], key) {
			rest = rest[end:]
			continue
		}
		if value = rest[valueAt:end]; x.keep == KeepAll {
			place, n := binary.Uvarint(value)
			next, value = Place(place), value[n:]
		}
		if cap(f.kept)-len(f.kept) < len(value) {
			f.kept = make([]byte, 0, max(len(value), 64<<10))
		}
		f.kept = append(f.kept, value...)
		return f.kept[len(f.kept)-len(value):], next, true
	}
	return nil, 0, false
}

// At returns the value at a place, and the place of its key's next.
func (f *Finder) At(x *Index, place Place) (value []byte, next Place) {
	_, _, size := bounds(f.tail(x, place, 2*binary.MaxVarintLen32))
	record := f.tail(x, place, size)
	keyAt, valueAt, _ := bounds(record)
	if valueAt > keyAt {
		next = place + Place(size)
	}
	return record[valueAt:size], next
}

// tail returns that many bytes from a place on, or as many as there are. It reads ahead while places follow each other.
func (f *Finder) tail(x *Index, place Place, size int) []byte {
	file, at := x.parts[place>>placeBits].tails, int64(place&(1<<placeBits-1))-1
	left := int(file.size.Load() - at)
	follows := f.windowOf == x && place >= f.windowAt && place <= f.windowAt+Place(len(f.window))
	if !follows || int(place-f.windowAt)+min(size, left) > len(f.window) {
		ahead := 512
		if follows {
			ahead = min(2*len(f.window), 256<<10)
		}
		f.window, f.windowAt, f.windowOf = file.read(nil, extent{at: at, size: min(max(size, ahead), left)}), place, x
	}
	return f.window[place-f.windowAt:]
}
