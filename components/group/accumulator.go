package group

import (
	"fmt"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// accumulator is one function over the rows of each group. Its state is a few words that start as zeros, so groups
// cost the garbage collector nothing and can be written to a file as they are. An accumulator itself never changes.
type accumulator interface {
	words() int
	// add takes the rows of a batch in order, and stops at one that fails.
	add(u *update) *rowFailure
	// result sets a row of a vector whose type is the operation's own.
	result(r *reading, state []uint64, out *batch.Vector, row int)
}

// cellOwner is an accumulator whose state may name a cell.
type cellOwner interface {
	cell(state []uint64) *uint64
}

// update is one column of a batch on its way into the groups.
type update struct {
	*batch.Vector
	cells
	// The state for a row starts at states[starts[row]].
	states []uint64
	starts []int
	// novel marks the rows whose value is new to their group, for an operation on distinct values.
	novel   []bool
	scratch []byte
}

// reading is what results are made with, on one thread.
type reading struct {
	cells
	arena *lang.Arena
}

// keep copies a cell to where it outlives the groups.
func (r *reading) keep(cell uint64) string {
	return r.arena.Keep(append(r.arena.Text(), r.get(cell)...))
}

type rowFailure struct {
	row int
	err error
}

// nulls says what a null does to an operation.
type nulls uint8

const (
	// ignored nulls leave no trace.
	ignored nulls = iota
	// counted nulls take part in whatever way suits the function.
	counted
	fatal
)

// operand is what every accumulator knows of its input.
type operand struct {
	column string
	nulls  nulls
}

func (o operand) nullFailure(row int) *rowFailure {
	return &rowFailure{row, lang.NewThrowable(lang.NullPointer, "%s is null; tick IGNORE_NULL to leave such rows out", o.column)}
}

func (o operand) failure(row int, format string, args ...any) *rowFailure {
	return &rowFailure{row, lang.NewThrowable(lang.RuntimeException, "%s: %s", o.column, fmt.Sprintf(format, args...))}
}

// counter counts rows, or distinct values.
type counter struct{ operand }

func (counter) words() int { return 1 }

func (c counter) add(u *update) *rowFailure {
	states, null, novel := u.states, u.Null, u.novel
	for row, at := range u.starts {
		if (!null[row] || c.nulls != ignored) && (novel == nil || novel[row]) {
			states[at]++
		}
	}
	return nil
}

func (counter) result(_ *reading, state []uint64, out *batch.Vector, row int) {
	out.Null[row], out.Ints[row] = false, int64(state[0])
}
