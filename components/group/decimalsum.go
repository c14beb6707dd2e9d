package group

import (
	"math"
	"math/big"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// A BigDecimal takes two words of state: the unscaled value, or the cell that holds a large one, and then the scale
// with these flags. The bits from countShift up are left to the accumulator.
const (
	inCell     = 1 << 24
	negative   = 1 << 25
	scaleMask  = inCell - 1
	countShift = 26
)

func scaleIn(state []uint64) int32 { return int32(state[1]<<8) >> 8 }

func loadDecimal(c cells, state []uint64) lang.Decimal {
	if state[1]&inCell == 0 {
		return decimal.New(int64(state[0]), scaleIn(state))
	}
	unscaled := new(big.Int).SetBytes(c.get(state[0]))
	if state[1]&negative != 0 {
		unscaled.Neg(unscaled)
	}
	return decimal.FromBig(unscaled, scaleIn(state))
}

func storeDecimal(c cells, state []uint64, d lang.Decimal) {
	hadCell := state[1]&inCell != 0
	state[1] = state[1]>>countShift<<countShift | uint64(d.Scale())&scaleMask
	if small, ok := d.Small(); ok && !hadCell {
		state[0] = uint64(small)
		return
	}
	if !hadCell {
		state[0] = 0
	}
	if state[1] |= inCell; d.Sign() < 0 {
		state[1] |= negative
	}
	c.set(&state[0], d.Unscaled().Bytes())
}

func decimalCell(state []uint64) *uint64 {
	if state[1]&inCell == 0 {
		return nil
	}
	return &state[0]
}

// decimalSum adds in BigDecimal.
type decimalSum struct {
	operand
	// throughText makes a float or a double enter as it prints, and not as its exact binary value.
	throughText bool
	// zero is what the sum starts from, unless it startsWithFirst value. empty is the result of no rows.
	zero            lang.Decimal
	startsWithFirst bool
	empty           lang.Opt[lang.Decimal]
	// places is the scale of an average, and zero for a sum.
	places int32
}

func (decimalSum) words() int { return 2 }

func (decimalSum) cell(state []uint64) *uint64 { return decimalCell(state) }

var tens = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

func (s decimalSum) add(u *update) *rowFailure {
	states, null, decimals := u.states, u.Null, u.Decimals
	doubles := s.throughText && u.Type.Kind == lang.KindDouble
	for row, at := range u.starts {
		state := states[at : at+2]
		var unscaled int64
		fits := false
		// Most values have as many places as the sum, and both are far from the limits of a word.
		switch scale := state[1] & (inCell | scaleMask); {
		case decimals != nil:
			unscaled, fits = decimals[row].Small()
			fits = fits && uint64(decimals[row].Scale()) == scale && state[1]>>countShift > 0
		case doubles && scale-1 < uint64(len(tens)-1):
			// Up to fifteen digits, a decimal that gives the double back is the one that it prints as.
			v := u.Floats[row]
			rounded := math.RoundToEven(v * tens[scale])
			unscaled, fits = int64(rounded), rounded/tens[scale] == v && math.Abs(rounded) < 1e15 && (math.Abs(v) >= 1e-3 || v == 0)
		}
		if fits && !null[row] && (state[0]+1<<61)|uint64(unscaled+1<<61) < 1<<62 {
			state[0], state[1] = state[0]+uint64(unscaled), state[1]+1<<countShift
		} else if failure := s.addOne(u, state, row); failure != nil {
			return failure
		}
	}
	return nil
}

func (s *decimalSum) addOne(u *update, state []uint64, row int) *rowFailure {
	var value lang.Decimal
	switch {
	case u.Null[row] && s.nulls == ignored:
		return nil
	case u.Null[row] && s.nulls == fatal:
		return s.nullFailure(row)
	case u.Null[row]:
		value = s.zero
	default:
		var err error
		if value, err = decimalAt(u.Vector, row, s.throughText); err != nil {
			return &rowFailure{row, lang.NewThrowable(lang.NumberFormat, "%s is %s, which is no BigDecimal", s.column, lang.ToString(u.Vector.Get(row)))}
		}
	}
	switch {
	case state[1]>>countShift > 0:
		value = value.Add(loadDecimal(u.cells, state))
	case !s.startsWithFirst:
		value = value.Add(s.zero)
	}
	storeDecimal(u.cells, state, value)
	state[1] += 1 << countShift
	return nil
}

func (s decimalSum) result(r *reading, state []uint64, out *batch.Vector, row int) {
	s.set(out, row, loadDecimal(r.cells, state), int64(state[1]>>countShift))
}

func (s *decimalSum) set(out *batch.Vector, row int, sum lang.Decimal, count int64) {
	if count > 0 && s.places != 0 {
		var err error
		if sum, err = sum.Div(decimal.New(count, 0), s.places, decimal.HalfUp); err != nil {
			lang.Throw(lang.Arithmetic, "the average of %s: %v", s.column, err)
		}
	}
	if out.Null[row], out.Decimals[row] = false, sum; count == 0 {
		out.Null[row], out.Decimals[row] = !s.empty.Valid, s.empty.V
	}
}

// decimalAverage adds in doubles, and divides in BigDecimal.
type decimalAverage struct {
	primitiveSum
	divider decimalSum
}

func (a decimalAverage) result(_ *reading, state []uint64, out *batch.Vector, row int) {
	sum, err := decimal.ValueOfFloat(math.Float64frombits(state[0]))
	if err != nil {
		lang.Throw(lang.NumberFormat, "the average of %s: %v", a.column, err)
	}
	a.divider.set(out, row, sum, int64(state[1]))
}
