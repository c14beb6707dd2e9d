package join

import (
	"encoding/binary"
	"unsafe"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/rows"
	"github.com/jobscript/jobscript/interp/spill"
)

// Prober looks keys up on one thread. Its zero value is ready.
type Prober struct {
	keys   []byte
	ends   []int32
	hashes []uint64
	refs   []Ref
	table  *Table
	values []*batch.Vector
	step   int

	// For a table on disk.
	finder spill.Finder
	heads  []head
	// answers, if a backlog has set them, are for the rows of the batch that is being processed.
	answers []answer
}

// lookAhead is how many rows pass between asking for memory and using it.
const lookAhead = 8

// Find returns the first match of each of the first n rows of keys, or None. The result is valid until the next call.
func (p *Prober) Find(t *Table, keys []*batch.Vector, n int) []Ref {
	if p.Start(t, keys, n, nil); n > 0 {
		p.Match(n - 1)
	}
	return p.refs
}

// Start begins a Find whose results are taken a row at a time, with Match. Fetching later rows' memory then overlaps
// with whatever is done for each row, and a match is used while it is still in the cache.
func (p *Prober) Start(t *Table, keys []*batch.Vector, n int, values []*batch.Vector) {
	p.encode(t, keys, n)
	p.hashes, p.refs = batch.Resized(p.hashes[:0], n), batch.Resized(p.refs[:0], n)
	if p.table, p.values, p.step = t, values, 0; t.onDisk != nil {
		for row, ref := range p.findOnDisk(t) {
			p.Read(t, ref, values, row)
		}
		p.step = n + 2*lookAhead
	}
}

// Match returns the first match of a row, having read it into that row of Start's values.
func (p *Prober) Match(wanted int) Ref {
	t, hashes, refs := p.table, p.hashes, p.refs
	ahead := min(lookAhead, len(refs))
	// Three rows are under way at once: one's slot is fetched, another's record, and a third is finished.
	for ; p.step <= wanted+2*ahead; p.step++ {
		row := p.step
		if row < len(refs) {
			hashes[row] = hash(p.Key(row))
			rows.Prefetch(unsafe.Pointer(&t.slots[t.home(hashes[row])]))
		}
		if row -= ahead; uint(row) < uint(len(refs)) {
			refs[row] = t.search(hashes[row], nil)
			rows.PrefetchRecord(unsafe.Pointer(&t.at(refs[row])[0]))
		}
		if row -= ahead; row >= 0 && refs[row] != None {
			if key := p.Key(row); !t.hasKey(refs[row], key) {
				refs[row] = t.search(hashes[row], key)
			}
			p.Read(t, refs[row], p.values, row)
		}
	}
	return refs[wanted]
}

func (p *Prober) encode(t *Table, keys []*batch.Vector, n int) {
	text, ends := p.keys[:0], batch.Resized(p.ends[:0], n+1)
	ends[0] = 0
	for row := range n {
		for _, v := range keys {
			text = rows.AppendKey(text, v, row, t.IgnoreScale)
		}
		ends[row+1] = int32(len(text))
	}
	p.keys, p.ends = text, ends
}

// Key returns the encoded key of a row of the last Find.
func (p *Prober) Key(row int) []byte { return p.keys[p.ends[row]:p.ends[row+1]] }

// search returns the first row with the hash's tag and, unless it is nil, the key.
func (t *Table) search(h uint64, key []byte) Ref {
	for at := t.home(h); ; at++ {
		if at == len(t.slots) {
			at = 0
		}
		slot := t.slots[at]
		if ref := Ref(slot & refMask); slot == 0 || slot&^refMask == tag(h) && (key == nil || t.hasKey(ref, key)) {
			return ref
		}
	}
}

// Next returns the next match after ref, or None.
func (p *Prober) Next(t *Table, ref Ref) Ref {
	if t.Match != All {
		return None
	}
	if t.onDisk != nil {
		_, next := p.readOnDisk(t, ref)
		return next
	}
	return Ref(binary.LittleEndian.Uint64(t.at(ref)))
}

// Read decodes the Values of a match into a row of vectors; None gives type defaults. Of the keys of the last Find,
// the match is that of the same row. The strings are views into memory that never changes.
func (p *Prober) Read(t *Table, ref Ref, values []*batch.Vector, row int) {
	if ref != None && t.onDisk != nil {
		encoded, _ := p.readOnDisk(t, ref)
		t.codec.ReadRow(encoded, values, row)
		return
	}
	if ref != None {
		t.codec.ReadRow(t.at(ref)[t.keyOffset()+len(p.Key(row)):], values, row)
		return
	}
	for i, v := range values {
		if v.Storage == batch.InFields {
			v.SetLayout(t.dynamics[i])
		}
		v.SetDefault(row)
	}
}
