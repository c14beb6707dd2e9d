package group

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/rows"
	"github.com/jobscript/jobscript/interp/spill"
)

// table holds groups in memory, numbered in the order of their first rows. Rows go in one batch at a time, in the order
// of the input, so no result depends on threads or on the size of a batch.
type table struct {
	*grouping
	space  *spill.Space
	groups *spill.Set
	cells  cells
	// values has, for each operation on distinct values, the values seen so far, each with its group's route.
	values []*spill.Set

	numbers, valueNumbers []int32
	novel                 []bool
	update                update
}

func newTable(g *grouping, space *spill.Space, codec *rows.Codec) *table {
	t := &table{grouping: g, space: space, groups: space.NewSet(g.words), cells: cells{spill.NewArray[byte](space), codec}}
	t.update.Vector, t.values = &batch.Vector{}, make([]*spill.Set, len(g.operations))
	for i, op := range g.operations {
		if op.distinct {
			t.values[i] = space.NewSet(1)
		}
	}
	return t
}

// fits reports whether there is room for that many more rows, and for ordering the groups afterwards.
func (t *table) fits(rows int) bool {
	for _, values := range t.values {
		if values != nil && !values.Fits(rows) {
			return false
		}
	}
	return t.groups.Fits(rows) && t.space.Fits(int64(t.groups.Len())*t.bytesToOrder())
}

func (t *table) free() {
	t.groups.Free()
	t.cells.Free()
	for _, values := range t.values {
		if values != nil {
			values.Free()
		}
	}
}

// stepRows is how many rows go through every operation at a time: their groups stay in the core's own cache meanwhile.
const stepRows = 512

// add takes a prepared batch. position returns where a row stands in the whole input. Of the rows that fail, it returns
// the first.
func (t *table) add(p *probe, position func(row int) int64) *rowFailure {
	t.numbers = batch.Resized(t.numbers, p.Len())
	for from := 0; from < p.Len(); from += stepRows {
		if failure := t.step(p, from, min(from+stepRows, p.Len()), position); failure != nil {
			failure.row += from
			return failure
		}
	}
	return nil
}

func (t *table) step(p *probe, from, to int, position func(row int) int64) (first *rowFailure) {
	known, routes, u := t.groups.Len(), p.routes(t.grouping)[from:to], &t.update
	t.groups.AddFrom(&p.keys.Keys, from, t.numbers[from:to])
	states, stride := t.groups.States()
	starts := batch.Resized(u.starts, to-from)
	for row, number := range t.numbers[from:to] {
		if starts[row] = int(number) * stride; int(number) == known {
			known++
			state := states[starts[row]:]
			state[birthWord] = uint64(position(from+row))<<routeBits | routes[row]&routeMask
			u.scratch = t.cells.codec.AppendRow(u.scratch[:0], p.Cols[:t.keys], from+row)
			t.cells.set(&state[keyWord], u.scratch)
		}
	}
	u.cells, u.starts = t.cells, starts
	for i, op := range t.operations {
		u.View(p.Cols[op.column], from, to)
		if u.states, u.novel = states[op.word:], nil; op.distinct {
			u.novel = t.findNovel(t.values[i], &p.values[i].Keys, from, routes)
		}
		if failure := op.add(u); failure != nil && (first == nil || failure.row < first.row) {
			first = failure
		}
	}
	return first
}

func (t *table) findNovel(values *spill.Set, keys *spill.Keys, from int, routes []uint64) []bool {
	known := values.Len()
	t.valueNumbers, t.novel = batch.Resized(t.valueNumbers, len(routes)), batch.Resized(t.novel, len(routes))
	values.AddFrom(keys, from, t.valueNumbers)
	for row, number := range t.valueNumbers {
		if t.novel[row] = int(number) == known; t.novel[row] {
			values.State(known)[0] = routes[row]
			known++
		}
	}
	return t.novel
}

// finisher turns groups into rows on one thread.
type finisher struct {
	*table
	reading
	keyRows *batch.Batch
	results []*batch.Vector
	spare   []*batch.Vector
	out     batch.Batch
	encoded [][]byte
}

// newFinisher returns a finisher whose strings go into the arena.
func (t *table) newFinisher(arena *lang.Arena) *finisher {
	f := &finisher{table: t, reading: reading{t.cells, arena}, keyRows: batch.New(t.schema[:t.keys]), spare: batch.New(t.output).Cols}
	f.out.Cols = make([]*batch.Vector, len(t.output))
	for _, op := range t.operations {
		f.results = append(f.results, batch.NewVector(op.yields))
	}
	return f
}

// readKeys returns the key columns of some groups.
func (f *finisher) readKeys(numbers []int32, firstOrigin int64) *batch.Batch {
	f.encoded = batch.Resized(f.encoded, len(numbers))
	// Two short loops let the cache misses overlap.
	for i, number := range numbers {
		f.encoded[i] = f.get(f.groups.State(int(number))[keyWord])
	}
	for i, key := range f.encoded {
		f.encoded[i] = lang.Bytes(f.arena.Keep(append(f.arena.Text(), key...)))
	}
	spill.Decode(f.codec, f.encoded, f.keyRows, firstOrigin)
	return f.keyRows
}

// rows returns the output for some groups.
func (f *finisher) rows(numbers []int32, firstOrigin int64) *batch.Batch {
	keys := f.readKeys(numbers, firstOrigin)
	for i, op := range f.operations {
		f.results[i].Resize(len(numbers))
		for row, number := range numbers {
			op.result(&f.reading, f.groups.State(int(number))[op.word:], f.results[i], row)
		}
	}
	for i, fill := range f.fills {
		switch {
		case fill == nil:
			f.out.Cols[i] = f.spare[i]
			f.spare[i].Resize(len(numbers))
			for row := range numbers {
				f.spare[i].SetDefault(row)
			}
		case fill.operation < 0:
			f.out.Cols[i] = fill.apply(keys.Cols[fill.key], f.spare[i], f.arena)
		default:
			f.out.Cols[i] = fill.apply(f.results[fill.operation], f.spare[i], f.arena)
		}
	}
	f.out.Origin = keys.Origin
	return &f.out
}

// A batch of groups ends at so many, or once their cells hold so many bytes.
const (
	batchGroups = 2048
	batchBytes  = 256 << 10
)

// cut takes a batch of groups off the front of a list.
func (t *table) cut(numbers []int32) (some, rest []int32) {
	n := min(len(numbers), batchGroups, max(t.groups.Len()*batchBytes/max(len(t.cells.Items), 1), 1))
	return numbers[:n], numbers[n:]
}
