package decimal

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// RoundingMode is java.math.RoundingMode.
type RoundingMode uint8

// The rounding modes, in Java's order.
const (
	Up RoundingMode = iota
	Down
	Ceiling
	Floor
	HalfUp
	HalfDown
	HalfEven
	Unnecessary
)

// awayFromZero decides how to round a quotient whose remainder is not 0. half compares that remainder with one half.
func (m RoundingMode) awayFromZero(negative, odd bool, half int) bool {
	switch m {
	case Up:
		return true
	case Ceiling:
		return !negative
	case Floor:
		return negative
	case HalfUp:
		return half >= 0
	case HalfDown:
		return half > 0
	case HalfEven:
		return half > 0 || half == 0 && odd
	}
	return false
}

// Neg returns -d.
func (d Decimal) Neg() Decimal {
	if d.big != nil {
		return FromBig(new(big.Int).Neg(d.big), d.scale)
	}
	return Decimal{small: -d.small, scale: d.scale}
}

// Abs returns |d|.
func (d Decimal) Abs() Decimal {
	if d.Sign() < 0 {
		return d.Neg()
	}
	return d
}

// Add returns d + e, at the larger of their scales.
func (d Decimal) Add(e Decimal) Decimal {
	if a, b, scale, ok := alignSmall(d, e); ok {
		if sum := a + b; (sum^a)&(sum^b) >= 0 && sum != math.MinInt64 {
			return Decimal{small: sum, scale: scale}
		}
	}
	a, b, scale := alignBig(d, e)
	return FromBig(new(big.Int).Add(a, b), scale)
}

// Sub returns d - e, at the larger of their scales.
func (d Decimal) Sub(e Decimal) Decimal { return d.Add(e.Neg()) }

// Mul returns d × e, at the sum of their scales.
func (d Decimal) Mul(e Decimal) Decimal {
	if product, ok := mulSmall(d.small, e.small); ok && d.big == nil && e.big == nil {
		return Decimal{small: product, scale: d.scale + e.scale}
	}
	return FromBig(new(big.Int).Mul(d.Unscaled(), e.Unscaled()), d.scale+e.scale)
}

// SetScale returns d with that many digits after the point.
func (d Decimal) SetScale(scale int32, mode RoundingMode) (Decimal, error) {
	if scale == d.scale {
		return d, nil
	}
	return d.Div(Decimal{small: 1}, scale, mode)
}

// Div is divide(e, scale, mode).
func (d Decimal) Div(e Decimal, scale int32, mode RoundingMode) (Decimal, error) {
	switch {
	case e.big == nil && e.small == 0:
		if d.big != nil || int64(scale)+int64(e.scale)-int64(d.scale) > smallDigits {
			return Decimal{}, javaError("BigInteger divide by zero")
		}
		return Decimal{}, javaError("/ by zero")
	case !inRange(int64(scale)):
		return Decimal{}, ErrScale
	}
	shift := int64(scale) + int64(e.scale) - int64(d.scale)
	if d.big != nil || e.big != nil || shift > smallDigits || shift < -smallDigits {
		return d.divBig(e, shift, scale, mode)
	}
	high, low, divisor, overflow := uint64(0), magnitude(d.small), magnitude(e.small), uint64(0)
	if shift >= 0 {
		high, low = bits.Mul64(low, uint64(powers[shift]))
	} else {
		overflow, divisor = bits.Mul64(divisor, uint64(powers[-shift]))
	}
	if overflow != 0 || high >= divisor {
		return d.divBig(e, shift, scale, mode)
	}
	quotient, rest := bits.Div64(high, low, divisor)
	negative := d.small^e.small < 0
	switch {
	case quotient >= math.MaxInt64:
		return d.divBig(e, shift, scale, mode)
	case rest == 0:
	case mode == Unnecessary:
		return Decimal{}, ErrRounding
	case mode.awayFromZero(negative, quotient&1 == 1, cmp.Compare(rest, divisor-rest)):
		quotient++
	}
	if negative {
		quotient = -quotient
	}
	return Decimal{small: int64(quotient), scale: scale}, nil
}

func (d Decimal) divBig(e Decimal, shift int64, scale int32, mode RoundingMode) (Decimal, error) {
	divisor := e.shiftBig(max(-shift, 0))
	quotient, rest := new(big.Int).QuoRem(d.shiftBig(max(shift, 0)), divisor, new(big.Int))
	sign := d.Sign() * e.Sign()
	switch {
	case rest.Sign() == 0:
	case mode == Unnecessary:
		return Decimal{}, ErrRounding
	case mode.awayFromZero(sign < 0, quotient.Bit(0) == 1, rest.Lsh(rest, 1).CmpAbs(divisor)):
		quotient.Add(quotient, big.NewInt(int64(sign)))
	}
	return FromBig(quotient, scale), nil
}

func (d Decimal) checkDivisor(e Decimal) error {
	switch {
	case e.Sign() != 0:
		return nil
	case d.Sign() == 0:
		return javaError("Division undefined")
	}
	return javaError("Division by zero")
}

// DivExact is divide(e), which fails when the quotient has no end.
func (d Decimal) DivExact(e Decimal) (Decimal, error) {
	if err := d.checkDivisor(e); err != nil {
		return Decimal{}, err
	}
	// A quotient that ends needs no more extra digits than the divisor has bits.
	extra := bits.Len64(magnitude(e.small))
	if e.big != nil {
		extra = e.big.BitLen()
	}
	preferred := d.scale - e.scale
	quotient, err := d.Div(e, preferred+int32(extra), Unnecessary)
	if err == error(ErrRounding) { //nolint:errorlint // Div does not wrap.
		err = javaError("Non-terminating decimal expansion; no exact representable decimal result.")
	}
	return quotient.stripTo(preferred), err
}

// DivDigits is divide(e, new MathContext(digits, mode)).
func (d Decimal) DivDigits(e Decimal, digits int32, mode RoundingMode) (Decimal, error) {
	if digits == 0 || d.Sign() == 0 || e.Sign() == 0 {
		return d.DivExact(e)
	}
	x, y := d.Abs(), e.Abs()
	x.scale, y.scale = d.Precision(), e.Precision()
	scale := int64(digits) - int64(x.scale-d.scale) + int64(y.scale-e.scale)
	if x.Cmp(y) >= 0 {
		scale--
	}
	if !inRange(scale) {
		return Decimal{}, ErrScale
	}
	quotient, err := d.Div(e, int32(scale), mode)
	if err != nil {
		return Decimal{}, err
	}
	if quotient.Mul(e).Cmp(d) == 0 {
		return quotient.stripTo(d.scale - e.scale), nil
	}
	return quotient.Round(digits, mode)
}

// DivIntegral is divideToIntegralValue.
func (d Decimal) DivIntegral(e Decimal) (Decimal, error) {
	if err := d.checkDivisor(e); err != nil {
		return Decimal{}, err
	}
	quotient, err := d.Div(e, 0, Down)
	if preferred := d.scale - e.scale; err == nil && preferred > 0 {
		return quotient.SetScale(preferred, Down)
	}
	return quotient.stripTo(d.scale - e.scale), err
}

// Rem is remainder.
func (d Decimal) Rem(e Decimal) (Decimal, error) {
	quotient, err := d.DivIntegral(e)
	return d.Sub(quotient.Mul(e)), err
}

// Round is round(new MathContext(digits, mode)); 0 digits means all of them.
func (d Decimal) Round(digits int32, mode RoundingMode) (Decimal, error) {
	var err error
	for err == nil && digits > 0 && d.Precision() > digits {
		d, err = d.SetScale(d.scale-(d.Precision()-digits), mode)
	}
	return d, err
}

// maxPowerDigits bounds the result of Pow.
const maxPowerDigits = 10_000_000

// Pow returns d to the power n.
func (d Decimal) Pow(n int32) (Decimal, error) {
	scale := int64(d.scale) * int64(n)
	switch {
	case n < 0 || n > 999_999_999:
		return Decimal{}, javaError("Invalid operation")
	case !inRange(scale):
		return Decimal{}, ErrScale
	case int64(d.Unscaled().BitLen()-1)*int64(n) > 3*maxPowerDigits:
		return Decimal{}, ErrOverflow
	}
	return FromBig(new(big.Int).Exp(d.Unscaled(), big.NewInt(int64(n)), nil), int32(scale)), nil
}

// ScaleByPowerOfTen returns d × 10^n by changing the scale alone.
func (d Decimal) ScaleByPowerOfTen(n int64) (Decimal, error) {
	if !inRange(int64(d.scale) - n) {
		return Decimal{}, ErrScale
	}
	d.scale -= int32(n)
	return d, nil
}

// MovePoint is movePointRight, or movePointLeft for a negative n.
func (d Decimal) MovePoint(n int64) (Decimal, error) {
	moved, err := d.ScaleByPowerOfTen(n)
	if moved.scale < 0 && n != 0 {
		return moved.SetScale(0, Unnecessary)
	}
	return moved, err
}

// StripTrailingZeros returns the same number at the smallest scale; 0 has scale 0.
func (d Decimal) StripTrailingZeros() Decimal {
	if d.Sign() == 0 {
		return Decimal{}
	}
	return d.stripTo(math.MinInt32)
}

// stripTo removes trailing zeros while the scale is above least.
func (d Decimal) stripTo(least int32) Decimal {
	for step := smallDigits; d.big != nil && d.scale > least; {
		step = min(step, int64(d.scale)-int64(least))
		quotient, rest := new(big.Int).QuoRem(d.big, bigPower(step), new(big.Int))
		if rest.Sign() == 0 {
			d = FromBig(quotient, d.scale-int32(step))
		} else if step /= 2; step == 0 {
			return d
		}
	}
	for d.big == nil && d.scale > least && d.small%10 == 0 {
		d.small /= 10
		d.scale--
	}
	return d
}

// Sqrt is sqrt(new MathContext(digits, mode)).
func (d Decimal) Sqrt(digits int32, mode RoundingMode) (Decimal, error) {
	preferred := d.scale / 2
	switch {
	case d.Sign() < 0:
		return Decimal{}, javaError("Attempted square root of negative BigDecimal")
	case d.Sign() == 0:
		return Decimal{scale: preferred}, nil
	case digits > MaxScale:
		return Decimal{}, ErrScale
	}
	shift := 2*int64(digits+1) + int64(d.scale&1)
	square := d.shiftBig(shift)
	root := FromBig(new(big.Int).Sqrt(square), int32((int64(d.scale)+shift)/2))
	if root.Mul(root).Cmp(d) != 0 {
		if digits == 0 || mode == Unnecessary {
			return Decimal{}, javaError("Computed square root not exact.")
		}
		root = root.Add(New(1, root.scale+1)) // stands for the digits that follow
	}
	root, err := root.Round(digits, mode)
	return root.stripTo(preferred), err
}
