// Package decimal is java.math.BigDecimal. Values that fit 63 bits are computed without allocating.
package decimal

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
)

// Decimal is unscaled × 10^-scale. It is immutable, and its zero value is 0.
type Decimal struct {
	small int64 // the unscaled value when big is nil; never math.MinInt64, so it can be negated
	scale int32
	big   *big.Int // set only when the unscaled value does not fit small
}

// MaxScale bounds scales in both directions, since aligning two values costs memory in proportion to their scales.
const MaxScale = 100_000

// The errors of arithmetic. Where Java has the same error, the text is Java's.
var (
	ErrScale    = errors.New("the scale or exponent of a BigDecimal is limited to 100000")
	ErrRounding = javaError("Rounding necessary")
	ErrOverflow = javaError("Overflow")
)

type javaError string

func (e javaError) Error() string { return string(e) }

var powers = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

const smallDigits = int64(len(powers) - 1)

// New returns unscaled × 10^-scale.
func New(unscaled int64, scale int32) Decimal {
	if unscaled == math.MinInt64 {
		return Decimal{scale: scale, big: big.NewInt(unscaled)}
	}
	return Decimal{small: unscaled, scale: scale}
}

// FromBig returns unscaled × 10^-scale. It keeps unscaled, which must not change afterwards.
func FromBig(unscaled *big.Int, scale int32) Decimal {
	if unscaled.IsInt64() {
		return New(unscaled.Int64(), scale)
	}
	return Decimal{scale: scale, big: unscaled}
}

// FromFloat is new BigDecimal(double): the exact value of the binary fraction.
func FromFloat(v float64) (Decimal, error) {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return Decimal{}, javaError("Infinite or NaN")
	}
	ratio := new(big.Rat).SetFloat64(v)
	scale := int64(ratio.Denom().BitLen() - 1)
	fives := new(big.Int).Exp(big.NewInt(5), big.NewInt(scale), nil)
	return FromBig(fives.Mul(fives, ratio.Num()), int32(scale)), nil
}

// ValueOfFloat is BigDecimal.valueOf(double): the digits that Double.toString prints.
func ValueOfFloat(v float64) (Decimal, error) {
	switch {
	case math.IsNaN(v):
		return Parse("NaN")
	case math.IsInf(v, 0):
		return Parse("Infinity")
	}
	var scratch [32]byte
	size := math.Abs(v)
	// Up to fifteen digits, the first decimal that gives v back is the shortest.
	for scale := 1; scale <= 6 && size >= 1e-3 && size < 1e7; scale++ {
		if unscaled := math.RoundToEven(v * float64(powers[scale])); unscaled/float64(powers[scale]) == v {
			return New(int64(unscaled), int32(scale)), nil
		}
	}
	if size == 0 || size >= 1e-3 && size < 1e7 {
		text := strconv.AppendFloat(scratch[:0], v, 'f', -1, 64)
		if v == math.Trunc(v) {
			text = append(text, ".0"...)
		}
		return Parse(string(text))
	}
	text := strconv.AppendFloat(scratch[:0], v, 'E', -1, 64)
	if !slices.Contains(text, '.') {
		text = strconv.AppendFloat(scratch[:0], v, 'E', 1, 64)
	}
	return Parse(string(text))
}

// Scale is the number of digits after the point.
func (d Decimal) Scale() int32 { return d.scale }

// InRange reports whether the scale is within MaxScale. Only New, FromBig and Mul can leave that range.
func (d Decimal) InRange() bool { return inRange(int64(d.scale)) }

func inRange(scale int64) bool { return scale >= -MaxScale && scale <= MaxScale }

// Small returns the unscaled value if it fits an int64.
func (d Decimal) Small() (unscaled int64, ok bool) { return d.small, d.big == nil }

// Unscaled returns the unscaled value, which must not be changed.
func (d Decimal) Unscaled() *big.Int {
	if d.big != nil {
		return d.big
	}
	return big.NewInt(d.small)
}

// Sign returns -1, 0 or 1.
func (d Decimal) Sign() int {
	if d.big != nil {
		return d.big.Sign()
	}
	return cmp.Compare(d.small, 0)
}

// Precision is the number of digits of the unscaled value.
func (d Decimal) Precision() int32 {
	if d.big == nil {
		digits, size := 1, int64(magnitude(d.small))
		for digits < len(powers) && size >= powers[digits] {
			digits++
		}
		return int32(digits)
	}
	digits := int64(float64(d.big.BitLen()) * (math.Ln2 / math.Ln10))
	if d.big.CmpAbs(bigPower(digits)) >= 0 {
		digits++
	}
	return int32(digits)
}

// Cmp is compareTo: it ignores the scale.
func (d Decimal) Cmp(e Decimal) int {
	if a, b, _, ok := alignSmall(d, e); ok {
		return cmp.Compare(a, b)
	}
	if d.Sign() != e.Sign() {
		return cmp.Compare(d.Sign(), e.Sign())
	}
	a, b, _ := alignBig(d, e)
	return a.Cmp(b)
}

// HashCode is BigDecimal.hashCode.
func (d Decimal) HashCode() int32 {
	if d.big != nil {
		return 31*HashBig(d.big) + d.scale
	}
	size := magnitude(d.small)
	return 31*int32(d.Sign())*(int32(size>>32)*31+int32(size)) + d.scale
}

// HashBig is BigInteger.hashCode.
func HashBig(v *big.Int) int32 {
	var hash int32
	for word := range slices.Chunk(v.FillBytes(make([]byte, (v.BitLen()+31)/32*4)), 4) {
		hash = 31*hash + (int32(word[0])<<24 | int32(word[1])<<16 | int32(word[2])<<8 | int32(word[3]))
	}
	return hash * int32(v.Sign())
}

// Float64 is doubleValue.
func (d Decimal) Float64() float64 {
	if d.big == nil && magnitude(d.small) < 1<<53 && d.scale >= 0 && int64(d.scale) <= smallDigits {
		return float64(d.small) / float64(powers[d.scale])
	}
	v, _ := strconv.ParseFloat(d.String(), 64) // out of range gives an infinity, as in Java
	return v
}

// Float32 is floatValue.
func (d Decimal) Float32() float32 {
	v, _ := strconv.ParseFloat(d.String(), 32)
	return float32(v)
}

// Int64 is longValue: the fraction is dropped, and so are bits beyond 64.
func (d Decimal) Int64() int64 {
	whole, _ := d.SetScale(0, Down)
	if whole.big == nil {
		return whole.small
	}
	return int64(new(big.Int).And(whole.big, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
}

// Int64Exact is longValueExact.
func (d Decimal) Int64Exact() (int64, error) {
	whole, err := d.SetScale(0, Unnecessary)
	if err == nil && whole.big != nil && !whole.big.IsInt64() {
		err = ErrOverflow
	}
	return whole.Int64(), err
}

// BigInt is toBigInteger. The result must not be changed.
func (d Decimal) BigInt() *big.Int {
	whole, _ := d.SetScale(0, Down)
	return whole.Unscaled()
}

func magnitude(v int64) uint64 {
	if v < 0 {
		return uint64(-v)
	}
	return uint64(v)
}

func bigPower(n int64) *big.Int {
	if n <= smallDigits {
		return big.NewInt(powers[n])
	}
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(n), nil)
}

func mulSmall(a, b int64) (int64, bool) {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, high == 0 && low <= math.MaxInt64
}

// shiftSmall returns v × 10^n.
func shiftSmall(v, n int64) (int64, bool) {
	if n > smallDigits {
		return 0, v == 0
	}
	return mulSmall(v, powers[n])
}

// shiftBig returns the unscaled value × 10^n.
func (d Decimal) shiftBig(n int64) *big.Int {
	if n == 0 {
		return d.Unscaled()
	}
	power := bigPower(n)
	return power.Mul(power, d.Unscaled())
}

func alignSmall(d, e Decimal) (a, b int64, scale int32, ok bool) {
	a, b, ok = d.small, e.small, true
	switch {
	case d.big != nil || e.big != nil:
		ok = false
	case d.scale < e.scale:
		a, ok = shiftSmall(a, int64(e.scale)-int64(d.scale))
	case d.scale > e.scale:
		b, ok = shiftSmall(b, int64(d.scale)-int64(e.scale))
	}
	return a, b, max(d.scale, e.scale), ok
}

func alignBig(d, e Decimal) (a, b *big.Int, scale int32) {
	scale = max(d.scale, e.scale)
	return d.shiftBig(int64(scale) - int64(d.scale)), e.shiftBig(int64(scale) - int64(e.scale)), scale
}
