package group

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/spill"
)

// overflow is a table that outgrew its space: its groups as they stood, and then the later rows, divided among
// partitions by their routes. Each partition carries on from there alone, in input order, so its results are the same.
type overflow struct {
	table        *table
	depth        int
	groups, rows *spill.Partitions
	values       []*spill.Partitions
}

// fewestGroups is how many groups a table keeps whatever the budget, since fewer are not worth dividing.
const fewestGroups = 8

func (t *table) mustOverflow(rows int) bool { return t.groups.Len() > fewestGroups && !t.fits(rows) }

// cellsOf appends the words of a group's state that name cells.
func (t *table) cellsOf(cells []*uint64, state []uint64) []*uint64 {
	cells = append(cells, &state[keyWord])
	for _, op := range t.operations {
		if owner, ok := op.accumulator.(cellOwner); ok && owner.cell(state[op.word:]) != nil {
			cells = append(cells, owner.cell(state[op.word:]))
		}
	}
	return cells
}

// overflowInto empties the table into partitions.
func (t *table) overflowInto(depth int) *overflow {
	o := &overflow{table: t, depth: depth, groups: t.space.NewPartitions(), rows: t.space.NewPartitions()}
	var cells []*uint64
	t.groups.Save(o.groups, depth, func(saved []byte, state []uint64, _ uint64) ([]byte, uint64) {
		cells = t.cellsOf(cells[:0], state)
		for _, cell := range cells {
			saved = appendSized(saved, t.cells.get(*cell))
		}
		return saved, state[birthWord] & routeMask
	})
	o.values = make([]*spill.Partitions, len(t.values))
	for i, values := range t.values {
		if values != nil {
			o.values[i] = t.space.NewPartitions()
			values.Save(o.values[i], depth, func(saved []byte, state []uint64, _ uint64) ([]byte, uint64) { return saved, state[0] })
		}
	}
	t.free()
	return o
}

func (o *overflow) addRows(routes []uint64, position func(row int) int64, encoded func(row int) []byte) {
	var key [binary.MaxVarintLen64]byte
	for row, route := range routes {
		o.rows.Of(route, o.depth).Append(binary.AppendUvarint(key[:0], uint64(position(row))), encoded(row))
	}
}

// finish returns the output rows in Talend's order, and how many there are.
func (o *overflow) finish() (rows spill.Source, groups int) {
	space := o.table.space
	results := &results{file: space.NewFile()}
	o.drain(results)
	for _, log := range results.logs {
		groups += log.Len()
	}
	return results.inMapOrder(space), groups
}

// results are the output rows of the partitions. A row's key is where its entry of Talend's outermost map first
// appeared in the input, and then that entry's hash code. Each log is in the order of those keys.
type results struct {
	file *spill.File
	mu   sync.Mutex
	logs []*spill.Log
}

func (o *overflow) drain(into *results) {
	space := o.table.space
	o.rows.Flush()
	space.Parallel(len(o.rows.Logs), func(partition int) {
		if o.groups.Logs[partition].Len()+o.rows.Logs[partition].Len() == 0 {
			return
		}
		part := space.Part(space.Threads())
		defer part.Close()
		t := newTable(o.table.grouping, part, o.table.cells.codec)
		o.restore(t, partition)
		if deeper := o.resume(t, partition); deeper != nil {
			deeper.drain(into)
		} else {
			t.writeResults(into)
		}
	})
	for _, p := range append([]*spill.Partitions{o.groups, o.rows}, o.values...) {
		if p != nil {
			p.Close()
		}
	}
}

func (o *overflow) restore(t *table, partition int) {
	var cells []*uint64
	t.groups.Restore(o.groups.Logs[partition], func(state []uint64, saved []byte) {
		cells = t.cellsOf(cells[:0], state)
		for _, cell := range cells {
			var content []byte
			content, saved = cutSized(saved)
			*cell = 0
			t.cells.set(cell, content)
		}
	})
	for i, values := range t.values {
		if values != nil {
			values.Restore(o.values[i].Logs[partition], nil)
		}
	}
}

// resume adds a partition's rows to its table, and returns that table's overflow, if it has one.
func (o *overflow) resume(t *table, partition int) (deeper *overflow) {
	var chunk spill.Chunk
	p := probe{Batch: *batch.New(t.schema)}
	position := func(row int) int64 {
		at, _ := binary.Uvarint(chunk.Keys[row])
		return int64(at)
	}
	for source := o.rows.Logs[partition].Source(); source.Claim(&chunk); {
		chunk.Load()
		spill.Decode(t.cells.codec, chunk.Values, &p.Batch, 0)
		p.prepare(t.grouping, p.Cols[:t.keys])
		if deeper == nil && o.depth+1 < spill.MaxDepth && t.mustOverflow(p.Len()) {
			deeper = t.overflowInto(o.depth + 1)
		}
		if deeper != nil {
			deeper.addRows(p.routes(t.grouping), position, func(row int) []byte { return chunk.Values[row] })
		} else if failure := t.add(&p, position); failure != nil {
			thrown := lang.AsThrowable(failure.err)
			panic(&component.Raised{Err: lang.NewThrowable(thrown.Class, "%s (row %d of the input)", component.Message(thrown), position(failure.row)+1)})
		}
	}
	return deeper
}

// resultKeySize is eight bytes of position and four of hash code.
const resultKeySize = 12

func (t *table) writeResults(into *results) {
	levels := t.levels()
	groups, keys := make([]int32, 0, t.groups.Len()), make([]byte, 0, t.groups.Len()*resultKeySize)
	for entry, hash := range levels[0].hashes {
		from := len(groups)
		groups = appendGroups(groups, levels, int32(entry))
		birth := t.groups.State(int(slices.Min(groups[from:])))[birthWord] >> routeBits
		for range groups[from:] {
			keys = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(keys, birth), uint32(hash))
		}
	}
	log, f := into.file.NewLog(), t.newFinisher(&lang.Arena{})
	var value []byte
	for some, rest := t.cut(groups); len(some) > 0; some, rest = t.cut(rest) {
		out := f.rows(some, 0)
		for row := range some {
			value = t.cells.codec.AppendRow(value[:0], out.Cols, row)
			log.Append(keys[:resultKeySize], value)
			keys = keys[resultKeySize:]
		}
		f.arena.Recycle()
	}
	log.Flush()
	into.mu.Lock()
	defer into.mu.Unlock()
	into.logs = append(into.logs, log)
}
