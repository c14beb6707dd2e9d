package jdk

import "math"

// Java's elementary functions nearly always give the correctly rounded result, while Go's are often off in the last
// digits, which shows in printed output. These are computed with twice the precision and then rounded.

// wide is the unevaluated sum high + low.
type wide struct{ high, low float64 }

var (
	wideLn2    = wide{math.Ln2, 2.3190468138462996e-17}
	wideLog10E = wide{math.Log10E, 1.098319650216765e-17}
	wideHalfPi = wide{math.Pi / 2, 6.123233995736766e-17}
)

const halfPiTail = -1.4973849048591698e-33

func exactSum(a, b float64) wide {
	sum := a + b
	part := sum - a
	return wide{sum, (a - (sum - part)) + (b - part)}
}

func widen(v float64) wide { return wide{v, 0} }
func (a wide) neg() wide   { return wide{-a.high, -a.low} }

func (a wide) add(b wide) wide {
	sum := exactSum(a.high, b.high)
	return exactSum(sum.high, sum.low+a.low+b.low)
}

func (a wide) mul(b wide) wide {
	product := float64(a.high * b.high) // the conversion forbids fusing
	return exactSum(product, math.FMA(a.high, b.high, -product)+a.high*b.low+a.low*b.high)
}

func (a wide) div(b wide) wide {
	first := a.high / b.high
	return exactSum(first, a.add(b.mul(widen(-first))).high/b.high)
}

// series sums 1 + x/d(1) + x²/(d(1)d(2)) and so on.
func series(x wide, terms int, divisor func(n float64) float64) wide {
	sum := widen(1)
	for n := float64(terms); n > 0; n-- {
		sum = sum.mul(x).div(widen(divisor(n))).add(widen(1))
	}
	return sum
}

// exp returns e^a as fraction × 2^exponent.
func (a wide) exp() (fraction wide, exponent int) {
	const halvings = 5
	k := math.Round(a.high / math.Ln2)
	fraction = series(a.add(wideLn2.mul(widen(-k))).mul(widen(1.0/(1<<halvings))), 9, itself[float64])
	for range halvings {
		fraction = fraction.mul(fraction)
	}
	return fraction, int(k)
}

// wideLog improves Go's logarithm by one step of Newton's method.
func wideLog(x float64) wide {
	estimate := math.Log(x)
	fraction, exponent := widen(-estimate).exp()
	return fraction.mul(widen(math.Ldexp(x, exponent))).add(widen(-1)).add(widen(estimate))
}

// isOrdinary reports whether v is far from zero and infinity, where the wide arithmetic holds.
func isOrdinary(v float64) bool { return math.Abs(v) > 1e-290 && math.Abs(v) < 1e290 }

// Exp is Math.exp.
func Exp(x float64) float64 {
	if !(math.Abs(x) < 700) {
		return math.Exp(x)
	}
	fraction, exponent := widen(x).exp()
	return math.Ldexp(fraction.high, exponent)
}

// Log is Math.log.
func Log(x float64) float64 { return scaledLog(x, widen(1)) }

// Log10 is Math.log10.
func Log10(x float64) float64 { return scaledLog(x, wideLog10E) }

func scaledLog(x float64, factor wide) float64 {
	if x <= 0 || !isFinite(x) {
		return math.Log(x)
	}
	if !isOrdinary(x) {
		fraction, exponent := math.Frexp(x)
		return wideLog(fraction).add(wideLn2.mul(widen(float64(exponent)))).mul(factor).high
	}
	return wideLog(x).mul(factor).high
}

// Pow is Math.pow.
func Pow(x, y float64) float64 {
	estimate := math.Pow(x, y)
	switch {
	case math.IsNaN(y) || math.Abs(x) == 1 && math.IsInf(y, 0):
		return math.NaN()
	case y == 2:
		return x * x
	case y == 0 || !isFinite(estimate) || math.Abs(estimate) < 1e-307 || !isOrdinary(x):
		return estimate
	case y > 0 && y <= 64 && y == math.Trunc(y) && isOrdinary(estimate):
		power := widen(x)
		for range int(y) - 1 {
			power = power.mul(widen(x))
		}
		return power.high
	}
	fraction, exponent := wideLog(math.Abs(x)).mul(widen(y)).exp()
	return math.Copysign(math.Ldexp(fraction.high, exponent), estimate)
}

func wideSinCos(x float64) (sin, cos wide) {
	k := math.Round(x / wideHalfPi.high)
	rest := widen(x)
	for _, part := range [...]float64{wideHalfPi.high, wideHalfPi.low, halfPiTail} {
		rest = rest.add(widen(part).mul(widen(-k)))
	}
	square := rest.mul(rest).neg()
	sin = rest.mul(series(square, 11, func(n float64) float64 { return 2 * n * (2*n + 1) }))
	cos = series(square, 11, func(n float64) float64 { return 2 * n * (2*n - 1) })
	for range int64(k) & 3 {
		sin, cos = cos, sin.neg()
	}
	return sin, cos
}

func circular(x float64, plain func(float64) float64, of func(sin, cos wide) wide) float64 {
	if !isOrdinary(x) || math.Abs(x) > 1e14 {
		return plain(x)
	}
	return of(wideSinCos(x)).high
}

// Sin is Math.sin.
func Sin(x float64) float64 { return circular(x, math.Sin, func(sin, _ wide) wide { return sin }) }

// Cos is Math.cos.
func Cos(x float64) float64 { return circular(x, math.Cos, func(_, cos wide) wide { return cos }) }

// Tan is Math.tan.
func Tan(x float64) float64 { return circular(x, math.Tan, wide.div) }

// angle improves Go's arc tangent by the small angle that is left between it and the point.
func angle(y, x wide) float64 {
	estimate := math.Atan2(y.high, x.high)
	if !isOrdinary(x.high) || !isOrdinary(y.high) || !isOrdinary(estimate) {
		return estimate
	}
	sin, cos := wideSinCos(estimate)
	return estimate + y.mul(cos).add(x.mul(sin).neg()).high/math.Hypot(x.high, y.high)
}

func (a wide) sqrt() wide {
	root := math.Sqrt(a.high)
	if !isOrdinary(root) {
		return widen(root)
	}
	return exactSum(root, a.add(widen(root).mul(widen(-root))).high/(2*root))
}

// otherLeg is √(1 - x²).
func otherLeg(x float64) wide { return exactSum(1, x).mul(exactSum(1, -x)).sqrt() }

// Atan2 is Math.atan2.
func Atan2(y, x float64) float64 { return angle(widen(y), widen(x)) }

// Atan is Math.atan.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Asin is Math.asin.
func Asin(x float64) float64 { return angle(widen(x), otherLeg(x)) }

// Acos is Math.acos.
func Acos(x float64) float64 { return angle(otherLeg(x), widen(x)) }

func hypot(x, y float64) float64 {
	if !isOrdinary(x*x) || !isOrdinary(y*y) {
		return math.Hypot(x, y)
	}
	return widen(x).mul(widen(x)).add(widen(y).mul(widen(y))).sqrt().high
}
