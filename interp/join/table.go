// Package join is the lookup table behind tMap and tJoin.
//
// Rows are kept as bytes, in load order, with an open-addressing index over them. A whole batch is probed at once, so
// that its cache misses overlap. A table that outgrows the memory budget moves to an index on disk.
package join

import (
	"encoding/binary"
	"math/bits"
	"sync"
	"unsafe"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/rows"
	"github.com/jobscript/jobscript/interp/spill"
)

// Match says which of the rows with one key are found.
type Match uint8

// The ways to match.
const (
	Last Match = iota
	First
	All
)

// Layout describes a table. Keys and Values are columns of the lookup link; with no Keys every row matches.
type Layout struct {
	Keys, Values []int
	Match        Match
	// IgnoreScale makes the BigDecimal keys 1.0 and 1.00 equal.
	IgnoreScale bool
}

// Load makes a lookup link fill a table, which [Loaded] returns.
func (l Layout) Load(n *component.Node, link *component.Link) {
	n.Lookup(link, component.Traits{Mode: component.Parallel, Forgets: true}, func(r *component.Run) (component.Operator, error) {
		t := l.Empty()
		t.threads = r.Limits().Threads
		if !link.Reloads { // a cache of reloaded tables outlives the engine's hold on them
			t.space = spill.Open(r.Context(), r.Limits())
		}
		return t, nil
	})
	n.ReadsOnly(link, append(l.Keys[:len(l.Keys):len(l.Keys)], l.Values...)...)
}

// Empty returns a table with no rows.
func (l Layout) Empty() *Table {
	return &Table{Layout: l, blocks: [][]byte{make([]byte, linkSize)}, slots: make([]uint64, 1)}
}

// Loaded returns the table of a link, running the lookup first if it reloads.
func Loaded(r *component.Run, link *component.Link) (*Table, error) {
	op, err := r.Lookup(link)
	table, _ := op.(*Table)
	return table, err
}

// Ref is the place of a row in a table: its block, then its offset.
type Ref uint64

// None is no row.
const None Ref = 0

const (
	offsetBits = 24
	refBits    = 40
	refMask    = 1<<refBits - 1
	linkSize   = 8 // a row of an All table starts with the Ref of the next one with its key
)

// Table is a loaded lookup. Once its flow has ended it is only read, by any number of threads.
type Table struct {
	Layout
	threads int
	codec   rows.Codec
	blocks  [][]byte  // block 0 is never used, so that no row is at None
	entries [][]entry // until the index is built
	count   int
	// slots hold 24 bits of hash above a Ref.
	slots    []uint64
	dynamics map[int]batch.Schema

	space  *spill.Space
	onDisk *spill.Index
}

type entry struct {
	hash uint64
	// ref has the length of the key above the Ref, if it is below 1<<24.
	ref uint64
}

func (t *Table) at(ref Ref) []byte { return t.blocks[ref>>offsetBits][ref&(1<<offsetBits-1):] }

func (t *Table) keyOffset() int {
	if t.Match == All {
		return linkSize
	}
	return 0
}

func hash(key []byte) uint64 {
	const multiplier = 0x9E3779B97F4A7C15
	h := uint64(len(key)) + 0x2D358DCCAA6C78A5
	for ; len(key) > 8; key = key[8:] {
		high, low := bits.Mul64(h^binary.LittleEndian.Uint64(key), multiplier)
		h = high ^ low
	}
	if len(key) > 0 {
		h ^= lang.Word(lang.View(key))
	}
	high, low := bits.Mul64(h, multiplier)
	return (high ^ low) * multiplier
}

func (t *Table) home(h uint64) int {
	slot, _ := bits.Mul64(h, uint64(len(t.slots)))
	return int(slot)
}

func tag(h uint64) uint64 { return h >> 8 << refBits }

// hasKey needs no length: no key is the beginning of another.
func (t *Table) hasKey(ref Ref, key []byte) bool {
	row := t.at(ref)[t.keyOffset():]
	if len(row) < len(key) {
		return false
	}
	if uint(len(key)-1) < 8 {
		return lang.Word(lang.View(row[:len(key)])) == lang.Word(lang.View(key))
	}
	return string(row[:len(key)]) == string(key)
}

// NewLane implements [component.Laned].
func (t *Table) NewLane(*component.Lane) component.Processor { return &loader{table: t} }

// loader encodes rows on one thread.
type loader struct {
	table    *Table
	spool    component.Spool
	entries  []entry
	dynamics map[int]batch.Schema
}

func (l *loader) Process(in *batch.Batch) error {
	t, text := l.table, l.spool.Text
	for row := range in.Len() {
		text = append(text, make([]byte, t.keyOffset())...)
		key := len(text)
		for _, column := range t.Keys {
			text = rows.AppendKey(text, in.Cols[column], row, t.IgnoreScale)
		}
		if len(text)-key >= 1<<(64-refBits) {
			lang.Throw(lang.IllegalArgument, "a lookup key may be 16 MiB long at most")
		}
		l.entries = append(l.entries, entry{hash(text[key:]), uint64(len(text)-key) << refBits})
		for _, column := range t.Values {
			text = t.codec.AppendValue(text, in.Cols[column], row)
		}
		l.spool.Text = text
		l.spool.EndRow(in.Origin[row])
	}
	for i, column := range t.Values {
		if layout := in.Cols[column].Layout; layout != nil {
			l.dynamics = map[int]batch.Schema{i: layout}
		}
	}
	return nil
}

func (l *loader) Commit(cut int64) error {
	t := l.table
	text, ends := l.spool.Take(cut)
	if l.dynamics != nil {
		t.dynamics = l.dynamics
	}
	start := 0
	if !t.makeRoom(len(text), len(ends)) {
		for i, end := range ends {
			t.addToDisk(text[start:end], l.entries[i])
			start = end
		}
		l.entries = l.entries[:0]
		return nil
	}
	for i, end := range ends {
		block, size := t.blocks[len(t.blocks)-1], end-start
		if len(t.blocks) == 1 || cap(block)-len(block) <= size {
			block = rows.Large[byte](max(min(4*cap(block)+512, 1<<offsetBits), size+1))[:0]
			t.blocks = append(t.blocks, block)
		}
		last := len(t.blocks) - 1
		l.entries[i].ref |= uint64(last<<offsetBits | len(block))
		t.blocks[last], start = append(block, text[start:end]...), end
	}
	if len(ends) > 0 {
		t.entries, t.count = append(t.entries, l.entries[:len(ends)]), t.count+len(ends)
	}
	l.entries = make([]entry, 0, len(ends)+len(ends)/8)
	return nil
}

// End builds the index. Each thread fills its own range of slots, so rows with one key stay in load order.
func (t *Table) End() error {
	if t.onDisk != nil {
		t.onDisk.Finish()
		return nil
	}
	for i, block := range t.blocks {
		t.blocks[i] = block[:cap(block)]
	}
	t.slots = rows.Large[uint64](t.count*5/2 + 2)
	parts := min(t.threads, t.count>>14+1)
	overflow := make([][]entry, parts)
	var building sync.WaitGroup
	for part := range parts {
		building.Go(func() { overflow[part] = t.index(len(t.slots)*part/parts, len(t.slots)*(part+1)/parts) })
	}
	building.Wait()
	for _, entries := range overflow {
		for _, e := range entries {
			t.insert(e, -1)
		}
	}
	if t.entries = nil; t.space != nil {
		t.space.Charge(-int64(t.count) * entryBytes)
	}
	return nil
}

// index inserts the rows whose home is in a range, last row first, and returns those that would run past its end.
func (t *Table) index(from, to int) (overflow []entry) {
	var own []entry
	for i := len(t.entries) - 1; i >= 0; i-- {
		own = batch.Resized(own[:0], len(t.entries[i])+1)
		n := 0
		for _, e := range t.entries[i] {
			if own[n] = e; uint(t.home(e.hash)-from) < uint(to-from) {
				n++
			}
		}
		for n--; n >= 0; n-- {
			rows.Prefetch(unsafe.Pointer(&t.slots[t.home(own[max(n-lookAhead, 0)].hash)]))
			if !t.insert(own[n], to) {
				overflow = append(overflow, own[n])
			}
		}
	}
	return overflow
}

// insert adds a row that was loaded before all those with its key that are in the index. It gives up at slot stop.
func (t *Table) insert(e entry, stop int) bool {
	ref := Ref(e.ref & refMask)
	for at := t.home(e.hash); at != stop; at++ {
		if at == len(t.slots) {
			at = 0
		}
		slot := t.slots[at]
		later := Ref(slot & refMask)
		if slot != 0 && (slot&^refMask != tag(e.hash) || !t.hasKey(later, t.at(ref)[t.keyOffset():][:e.ref>>refBits])) {
			continue
		}
		if t.Match == All {
			binary.LittleEndian.PutUint64(t.at(ref), uint64(later))
		}
		if slot == 0 || t.Match != Last {
			t.slots[at] = tag(e.hash) | uint64(ref)
		}
		return true
	}
	return false
}
