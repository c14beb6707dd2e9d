package spill

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"
)

// A chunk has to stay in a core's cache while it is decoded and formatted.
const (
	chunkRecords = 2048
	chunkBytes   = 256 << 10
)

// entry stands for a record while it is sorted. If it has the whole key and the size of the value, only the value is
// stored: fresh memory costs more than anything else that a sort does.
type entry struct {
	high, low uint64 // sixteen bytes of the key
	// place is the record's offset, then its size in 12 bits and its key's size in 8, both cut off at their largest.
	place uint64
}

const (
	offsetShift = 20
	largeRecord = 1<<12 - 1
	largeKey    = 1<<8 - 1
	prefixSize  = 16
)

func (e *entry) offset() int  { return int(e.place >> offsetShift) }
func (e *entry) size() int    { return int(e.place >> 8 & largeRecord) }
func (e *entry) keySize() int { return int(e.place & largeKey) }

func (e *entry) isBare() bool { return e.keySize() <= prefixSize && e.size() < largeRecord }

// prefixOf returns the first sixteen bytes of a key, padded with zeros.
func prefixOf(key []byte) (high, low uint64) {
	size := uint(len(key))
	if cap(key) < 16 {
		key = append(make([]byte, 0, 16), key...)
	}
	key = key[:16]
	const ones = math.MaxUint64
	return binary.BigEndian.Uint64(key) &^ (ones >> (8 * size)), binary.BigEndian.Uint64(key[8:]) &^ (ones >> (8 * (max(size, 8) - 8)))
}

// Records gathers records on one thread, on their way to a [Sorter].
type Records struct {
	data    []byte
	entries []entry
}

// Append adds a record.
func (r *Records) Append(key, value []byte) {
	from := len(r.data)
	if len(key) <= prefixSize && len(value) < largeRecord {
		r.data = append(r.data, value...)
	} else {
		r.data = appendRecord(r.data, key, value)
	}
	high, low := prefixOf(key)
	place := uint64(from)<<offsetShift | uint64(min(len(r.data)-from, largeRecord)<<8|min(len(key), largeKey))
	r.entries = append(r.entries, entry{high, low, place})
}

// Sorter sorts records by the bytes of their keys. Records with equal keys keep their order. No key may be the start of
// another. What does not fit in the space is sorted in runs, which are merged from a file.
type Sorter struct {
	space   *Space
	data    *Array[byte]
	entries *Array[entry]
	spare   *Array[entry]
	file    *File
	runs    []*Log
}

// NewSorter returns an empty sorter.
func (s *Space) NewSorter() *Sorter {
	return &Sorter{space: s, data: NewArray[byte](s), entries: NewArray[entry](s), spare: NewArray[entry](s), file: s.NewFile()}
}

// Add takes the records over, and empties r.
func (s *Sorter) Add(r *Records) {
	if !s.hasRoom(r) {
		s.writeRun()
	}
	base := uint64(len(s.data.Items)) << offsetShift
	for i := range r.entries {
		r.entries[i].place += base
	}
	s.data.Append(r.data...)
	s.entries.Append(r.entries...)
	s.spare.Extend(len(r.entries))
	r.data, r.entries = r.data[:0], r.entries[:0]
}

func (s *Sorter) hasRoom(r *Records) bool {
	entries := len(s.entries.Items) + len(r.entries)
	more := max(len(s.data.Items)+len(r.data)-cap(s.data.Items), 0) + max(entries-cap(s.entries.Items), 0)*2*int(unsafe.Sizeof(entry{}))
	return len(s.entries.Items) == 0 || entries < math.MaxInt32 && (more == 0 || s.space.Fits(int64(more)))
}

func (s *Sorter) writeRun() {
	s.sort()
	threads := s.space.Threads()
	parts := slices.Collect(slices.Chunk(s.entries.Items, max(len(s.entries.Items)/threads+1, chunkRecords)))
	logs := make([]*Log, len(parts))
	s.space.Parallel(len(parts), func(i int) {
		log := s.file.NewLog()
		for some := range slices.Chunk(parts[i], warmed) {
			warm(s.data.Items, some)
			for j := range some {
				log.buffer = s.appendRecord(log.buffer, &some[j])
				log.added()
			}
		}
		log.Flush()
		logs[i] = log
	})
	run := s.file.NewLog()
	for _, log := range logs {
		run.blocks = append(run.blocks, log.blocks...)
	}
	s.runs = append(s.runs, run)
	s.data.Items, s.entries.Items, s.spare.Items = s.data.Items[:0], s.entries.Items[:0], s.spare.Items[:0]
}

func (s *Sorter) appendRecord(to []byte, e *entry) []byte {
	stored, size := s.data.Items[e.offset():], e.size()
	if e.isBare() {
		to = appendSizes(to, e.keySize(), size)
		to = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(to, e.high), e.low)[:len(to)+e.keySize()]
	} else if size == largeRecord {
		_, _, size = bounds(stored)
	}
	return append(to, stored[:size]...)
}

// warmed is how many records are fetched into the cache at a time.
const warmed = 128

// warm reads both ends of some records. None of the reads waits for another, so their cache misses overlap.
//
//go:noinline
func warm(data []byte, entries []entry) (sum byte) {
	for i := range entries {
		if at, size := entries[i].offset(), entries[i].size(); size > 0 {
			sum += data[at] + data[at+size-1]
		}
	}
	return sum
}

// Sorted ends the input, and returns the records in order.
func (s *Sorter) Sorted() Source {
	if len(s.runs) == 0 {
		s.sort()
		s.spare.Free()
		return &sorted{Sorter: s, rest: s.entries.Items}
	}
	s.writeRun()
	s.data.Free()
	s.entries.Free()
	s.spare.Free()
	return s.space.Merge(s.runs)
}

// Into ends the input, and writes the records in order to a new log.
func (s *Sorter) Into(f *File) *Log { return f.copyOf(s.Sorted()) }

// sorted is the records of a sorter that never spilled.
type sorted struct {
	*Sorter
	rest []entry
}

func (s *sorted) Claim(c *Chunk) bool {
	n := 0
	for size := 0; n < min(len(s.rest), chunkRecords) && size < chunkBytes; n++ {
		size += s.rest[n].size()
	}
	claimed := s.rest[:n]
	c.First = int64(len(s.entries.Items) - len(s.rest))
	s.rest, c.fetch = s.rest[n:], func(data []byte) []byte {
		for some := range slices.Chunk(claimed, warmed) {
			warm(s.data.Items, some)
			for i := range some {
				data = s.appendRecord(data, &some[i])
			}
		}
		return data
	}
	return n > 0
}
