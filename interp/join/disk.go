package join

import (
	"runtime/debug"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/spill"
)

// What a row takes besides its bytes: its entry, until the index is built, and its share of the slots.
const (
	entryBytes = 18
	slotBytes  = 20
)

// makeRoom charges some rows to the budget. If they do not fit, it moves the table to disk and returns false.
func (t *Table) makeRoom(bytes, rows int) bool {
	if t.space == nil || t.onDisk != nil {
		return t.onDisk == nil
	}
	if need := int64(bytes + rows*(entryBytes+slotBytes)); rows == 0 || t.space.Fits(need) {
		t.space.Charge(need)
		return true
	}
	t.space.Close()
	t.onDisk = t.space.NewIndex([...]spill.Keep{Last: spill.KeepLast, First: spill.KeepFirst, All: spill.KeepAll}[t.Match])
	var previous entry
	for _, entries := range append(t.entries, []entry{{}}) {
		for _, e := range entries {
			// A row ends where the next begins, or else with its block.
			if from, to := Ref(previous.ref&refMask), Ref(e.ref&refMask); from>>offsetBits == to>>offsetBits && from != None {
				t.addToDisk(t.at(from)[:to-from], previous)
			} else if from != None {
				t.addToDisk(t.at(from), previous)
			}
			previous = e
		}
	}
	large := len(t.blocks[len(t.blocks)-1]) > 1<<20 || t.count > 1<<16
	if t.blocks, t.entries = nil, nil; large {
		debug.FreeOSMemory() // the index is built in memory that is not on Go's heap
	}
	return false
}

func (t *Table) addToDisk(row []byte, e entry) {
	row = row[t.keyOffset():]
	t.onDisk.Add(row[:e.ref>>refBits], row[e.ref>>refBits:])
}

// Abort implements [component.Aborter]. The engine also calls it once the lookup's subjob has ended.
func (t *Table) Abort() {
	if t.space != nil {
		t.space.Close()
	}
}

// head is the first match of a key in a table on disk. Its Ref is its row in the last Find plus one; that of a later
// match is its place with laterMatch set.
type head struct {
	values []byte
	next   spill.Place
}

const laterMatch Ref = 1 << 63

func (p *Prober) findOnDisk(t *Table) []Ref {
	p.heads = batch.Resized(p.heads, len(p.refs))
	for row := range p.refs {
		var found bool
		h := &p.heads[row]
		if len(p.answers) == len(p.refs) && p.answers[row].asked {
			*h, found = head{values: p.answers[row].values}, p.answers[row].found
		} else {
			h.values, h.next, found = p.finder.Find(t.onDisk, p.Key(row))
		}
		if p.refs[row] = None; found {
			p.refs[row] = Ref(row + 1)
		}
	}
	return p.refs
}

func (p *Prober) readOnDisk(t *Table, ref Ref) (values []byte, next Ref) {
	var h head
	if ref&laterMatch == 0 {
		h = p.heads[ref-1]
	} else {
		h.values, h.next = p.finder.At(t.onDisk, spill.Place(ref&^laterMatch))
	}
	if h.next == 0 {
		return h.values, None
	}
	return h.values, laterMatch | Ref(h.next)
}
