package group

import (
	"bytes"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

// joiner joins the text of a group's values. Its state is a cell, and whether a delimiter is due.
type joiner struct {
	operand
	delimiter string
	text      text.Formatter
	// The components for sorted rows differ from the others. One writes a delimiter after a first row that it ignored,
	// and the other none while the text is empty.
	afterIgnored, onlyAfterText bool
}

func (joiner) words() int { return 2 }

func (joiner) cell(state []uint64) *uint64 { return &state[0] }

func (j joiner) add(u *update) *rowFailure {
	for row, at := range u.starts {
		state := u.states[at : at+2]
		switch {
		case u.novel != nil && !u.novel[row]:
		case u.Null[row] && j.nulls == ignored:
			if j.afterIgnored {
				state[1] = 1
			}
		default:
			if u.scratch = u.scratch[:0]; state[1] != 0 {
				u.scratch = append(u.scratch, j.delimiter...)
			}
			u.scratch = j.text(u.scratch, u.Vector, row)
			if u.append(&state[0], u.scratch); len(u.scratch) > 0 || !j.onlyAfterText {
				state[1] = 1
			}
		}
	}
	return nil
}

func (joiner) result(r *reading, state []uint64, out *batch.Vector, row int) {
	out.Null[row], out.Strings[row] = false, r.keep(state[0])
}

// collector makes a List of a group's values. Its state is a cell, and how many values are in it.
type collector struct {
	operand
	item *lang.Type
}

func (collector) words() int { return 2 }

func (collector) cell(state []uint64) *uint64 { return &state[0] }

func (c collector) add(u *update) *rowFailure {
	for row, at := range u.starts {
		if (!u.Null[row] || c.nulls != ignored) && (u.novel == nil || u.novel[row]) {
			u.scratch = u.codec.AppendValue(u.scratch[:0], u.Vector, row)
			u.append(&u.states[at], u.scratch)
			u.states[at+1]++
		}
	}
	return nil
}

func (c collector) result(r *reading, state []uint64, out *batch.Vector, row int) {
	items, encoded := batch.NewVector(c.item), bytes.Clone(r.get(state[0]))
	items.Resize(int(state[1]))
	list := &lang.List{Items: make([]lang.Object, items.Len())}
	for i := range list.Items {
		encoded = r.codec.ReadValue(encoded, items, i)
		list.Items[i] = items.Get(i)
	}
	out.Set(row, list)
}
