package group

import (
	"cmp"
	"math"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// choice is which of a group's values a picker keeps.
type choice int8

const (
	least    choice = -1
	greatest choice = 1
	earliest choice = 2
	latest   choice = 3
)

// The flags of a picker's state, above those of a BigDecimal.
const (
	holdsValue = 1 << countShift
	sawRow     = 2 << countShift
)

// picker is min, max, first or last. Its state is the value, or its cell, and then flags.
type picker struct {
	operand
	choice  choice
	storage batch.Storage
	// startsAtZero is for a result that is not nullable: Talend compares with 0 if the group's first row is ignored.
	startsAtZero bool
}

func (picker) words() int { return 2 }

func (p picker) cell(state []uint64) *uint64 {
	switch p.storage {
	case batch.InInts, batch.InFloats, batch.InDates:
		return nil
	case batch.InDecimals:
		return decimalCell(state)
	}
	return &state[0]
}

func (p picker) add(u *update) *rowFailure {
	states, null, sign := u.states, u.Null, int64(p.choice)
	ranks := p.choice <= greatest
	ints, floats, dates := ranks && p.storage == batch.InInts, ranks && p.storage == batch.InFloats, ranks && p.storage == batch.InDates
	flip := sign >> 1 // inverting both sides reverses a comparison
	for row, at := range u.starts {
		state := states[at : at+2]
		switch held := state[1]&holdsValue != 0; {
		case null[row]:
			if !p.addNull(state) {
				return p.nullFailure(row)
			}
		// A new least or greatest comes unpredictably, so numbers take no branch.
		case held && ints:
			state[0] = uint64(max(int64(state[0])^flip, u.Ints[row]^flip) ^ flip)
		case held && dates && u.Dates[row].Flavor == lang.PlainDate && state[1]&scaleMask == 0:
			state[0] = uint64(max(int64(state[0])^flip, u.Dates[row].Millis^flip) ^ flip)
		case held && floats:
			kept, value := state[0], math.Float64bits(u.Floats[row])
			if float64(sign)*u.Floats[row] > float64(sign)*math.Float64frombits(kept) {
				kept = value
			}
			state[0] = kept
		case p.choice == earliest && state[1]&sawRow != 0:
		case !held || p.choice == latest || p.compare(u, state, row)*int(p.choice) > 0:
			p.store(u, state, row)
		}
	}
	return nil
}

func (p *picker) addNull(state []uint64) (ok bool) {
	switch {
	case p.nulls == ignored:
		if p.startsAtZero && p.choice <= greatest {
			state[1] |= holdsValue
		}
	case p.choice == earliest && state[1]&sawRow != 0:
	case p.nulls == fatal || p.choice <= greatest && state[1]&holdsValue != 0:
		return false
	default:
		state[1] = state[1]&^holdsValue | sawRow
	}
	return true
}

func (p *picker) compare(u *update, state []uint64, row int) int {
	switch p.storage {
	case batch.InStrings:
		return int(lang.CompareStrings(u.Strings[row], lang.View(u.get(state[0]))))
	case batch.InDates:
		return cmp.Or(cmp.Compare(u.Dates[row].Millis, int64(state[0])), cmp.Compare(u.Dates[row].Nanos, int32(state[1]>>32)))
	case batch.InDecimals:
		return u.Decimals[row].Cmp(loadDecimal(u.cells, state))
	}
	return int(lang.Compare(u.Objects[row], u.box(u.get(state[0]), u.Type)))
}

func (p *picker) store(u *update, state []uint64, row int) {
	switch p.storage {
	case batch.InInts:
		state[0] = uint64(u.Ints[row])
	case batch.InFloats:
		state[0] = math.Float64bits(u.Floats[row])
	case batch.InStrings:
		u.set(&state[0], lang.Bytes(u.Strings[row]))
	case batch.InDates:
		date := u.Dates[row]
		state[0], state[1] = uint64(date.Millis), uint64(date.Nanos)<<32|uint64(date.Flavor)<<16|uint64(uint16(date.Offset))
	case batch.InDecimals:
		storeDecimal(u.cells, state, u.Decimals[row])
	default:
		u.scratch = u.codec.AppendValue(u.scratch[:0], u.Vector, row)
		u.set(&state[0], u.scratch)
	}
	state[1] |= holdsValue | sawRow
}

func (p picker) result(r *reading, state []uint64, out *batch.Vector, row int) {
	if state[1]&holdsValue == 0 {
		out.SetDefault(row)
		return
	}
	switch out.Null[row] = false; p.storage {
	case batch.InInts:
		out.Ints[row] = int64(state[0])
	case batch.InFloats:
		out.Floats[row] = math.Float64frombits(state[0])
	case batch.InStrings:
		out.Strings[row] = r.keep(state[0])
	case batch.InDates:
		out.Dates[row] = lang.Date{Millis: int64(state[0]), Flavor: lang.DateFlavor(state[1] >> 16), Offset: int16(state[1]), Nanos: int32(state[1] >> 32)}
	case batch.InDecimals:
		out.Decimals[row] = loadDecimal(r.cells, state)
	default:
		r.codec.ReadValue(lang.Bytes(r.keep(state[0])), out, row)
	}
}
