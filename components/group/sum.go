package group

import (
	"math"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// primitiveSum adds as Java's += does on a variable of one kind. Its state is the sum, and how many rows took part.
type primitiveSum struct {
	operand
	kind                    lang.Kind
	checkOverflow, checkUlp bool
	// average divides by the count in the end.
	average bool
}

func (primitiveSum) words() int { return 2 }

func (s primitiveSum) add(u *update) *rowFailure {
	states, null := u.states, u.Null
	plain := !s.checkOverflow && !s.checkUlp
	wholes := plain && s.kind.IsIntegral() && u.Storage == batch.InInts
	doubles := plain && s.kind == lang.KindDouble && u.Storage != batch.InDecimals
	for row, at := range u.starts {
		state := states[at : at+2]
		switch {
		case null[row] && s.nulls == fatal:
			return s.nullFailure(row)
		case null[row] && s.nulls == ignored:
			continue
		case null[row]:
		case wholes: // narrowing once, in the end, wraps the same way
			state[0] += uint64(u.Ints[row])
		case doubles:
			state[0] = math.Float64bits(math.Float64frombits(state[0]) + doubleAt(u.Vector, row))
		case s.kind.IsIntegral():
			if failure := s.addToWhole(&state[0], u.Vector, row); failure != nil {
				return failure
			}
		default:
			if failure := s.addToFloating(&state[0], u.Vector, row); failure != nil {
				return failure
			}
		}
		state[1]++
	}
	return nil
}

func (s primitiveSum) addToWhole(sum *uint64, v *batch.Vector, row int) *rowFailure {
	a, b := narrowed(int64(*sum), s.kind), wholeAt(v, row, s.kind)
	result := narrowed(a+b, s.kind)
	if s.checkOverflow && (a^result)&(b^result) < 0 {
		return s.failure(row, "adding %d to %d overflows; give the sum a larger type", b, a)
	}
	switch v.Type.Kind {
	case lang.KindFloat:
		result = truncated(float64(float32(a)+float32(v.Floats[row])), s.kind)
	case lang.KindDouble:
		result = truncated(float64(a)+v.Floats[row], s.kind)
	}
	*sum = uint64(result)
	return nil
}

func (s primitiveSum) addToFloating(sum *uint64, v *batch.Vector, row int) *rowFailure {
	a, b := math.Float64frombits(*sum), doubleAt(v, row)
	largest, ulp := math.MaxFloat64, math.Nextafter(math.Abs(a), math.Inf(1))-math.Abs(a)
	if s.kind == lang.KindFloat {
		size := float32(math.Abs(a))
		largest, ulp = math.MaxFloat32, float64(math.Nextafter32(size, math.MaxFloat32)-size)
		if v.Type.Kind != lang.KindDouble {
			b = floatAt(v, row)
		}
	}
	switch {
	case s.checkUlp && ulp > math.Abs(b):
		return s.failure(row, "the sum %v is not precise enough to add %v to; give it a larger type", a, b)
	case s.checkOverflow && math.Abs(a+b) > largest:
		return s.failure(row, "adding %v to %v overflows; give the sum a larger type", b, a)
	case s.kind == lang.KindFloat:
		*sum = math.Float64bits(float64(float32(a + b)))
	default:
		*sum = math.Float64bits(a + b)
	}
	return nil
}

func (s primitiveSum) result(_ *reading, state []uint64, out *batch.Vector, row int) {
	switch out.Null[row] = false; {
	case state[1] == 0:
		out.SetDefault(row)
	case s.kind.IsIntegral():
		out.Ints[row] = narrowed(int64(state[0]), s.kind)
	case s.average:
		out.Floats[row] = math.Float64frombits(state[0]) / float64(state[1])
	default:
		out.Floats[row] = math.Float64frombits(state[0])
	}
}

// deviation is the sample standard deviation. Its state is the sum of the squares, the sum, and the count.
type deviation struct{ operand }

func (deviation) words() int { return 3 }

func (d deviation) add(u *update) *rowFailure {
	for row, at := range u.starts {
		if u.Null[row] && d.nulls == ignored {
			continue
		} else if u.Null[row] {
			return d.nullFailure(row)
		}
		state, x := u.states[at:at+3], doubleAt(u.Vector, row)
		// The conversions around products keep them from being fused with the sums, which Java never does.
		state[0] = math.Float64bits(math.Float64frombits(state[0]) + float64(x*x))
		state[1] = math.Float64bits(math.Float64frombits(state[1]) + x)
		state[2]++
	}
	return nil
}

func (deviation) result(_ *reading, state []uint64, out *batch.Vector, row int) {
	squares, sum, n := math.Float64frombits(state[0]), math.Float64frombits(state[1]), float64(state[2])
	if out.Null[row], out.Floats[row] = false, math.NaN(); n >= 2 {
		out.Floats[row] = math.Sqrt((float64(n*squares) - float64(sum*sum)) / n / (n - 1))
	}
}
