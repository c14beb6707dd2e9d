package join

import (
	"encoding/binary"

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
	warm   uint64

	// For a table on disk.
	finder spill.Finder
	heads  []head
}

// Find returns the first match of each of the first n rows of keys, or None. The result is valid until the next call.
func (p *Prober) Find(t *Table, keys []*batch.Vector, n int) []Ref {
	p.encode(t, keys, n)
	p.hashes, p.refs = batch.Resized(p.hashes[:0], n), batch.Resized(p.refs[:0], n)
	if t.onDisk != nil {
		return p.findOnDisk(t)
	}
	hashes, refs, slots, warm := p.hashes, p.refs, t.slots, p.warm
	for row := range hashes {
		hashes[row] = hash(p.Key(row))
	}
	// The passes that miss the cache have no branch that depends on the data, so their loads overlap.
	for _, h := range hashes {
		warm += slots[t.home(h)]
	}
	for row, h := range hashes {
		refs[row] = t.search(h, nil)
	}
	for _, ref := range refs {
		warm += uint64(t.at(ref)[0])
	}
	for row, ref := range refs {
		if key := p.Key(row); ref != None && !t.hasKey(ref, key) {
			refs[row] = t.search(hashes[row], key)
		}
	}
	p.warm = warm
	return refs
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
