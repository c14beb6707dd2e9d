package jdk

import (
	"math"
	"math/rand/v2"

	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() { lang.Declare("java.lang.Math").Define(defineMath) }

// Round is Math.round: halves go up.
func Round(v float64) int64 {
	floor := math.Floor(v)
	if v-floor >= 0.5 {
		floor++
	}
	return lang.DoubleToLong(floor)
}

func signum[T floating](v T) T {
	if v == 0 || math.IsNaN(float64(v)) {
		return v
	}
	return T(math.Copysign(1, float64(v)))
}

func defineMath(m *lang.Members) {
	m.Constant("double PI", math.Pi)
	m.Constant("double E", math.E)
	for name, f := range map[string]func(float64) float64{
		"floor": math.Floor, "ceil": math.Ceil, "rint": math.RoundToEven, "abs": math.Abs, "signum": signum[float64],
		"sqrt": math.Sqrt, "cbrt": math.Cbrt, "exp": Exp, "expm1": math.Expm1, "log": Log, "log10": Log10, "log1p": math.Log1p,
		"sin": Sin, "cos": Cos, "tan": Tan, "asin": Asin, "acos": Acos, "atan": Atan, "sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh,
		"toRadians": func(v float64) float64 { return v * (math.Pi / 180) },
		"toDegrees": func(v float64) float64 { return v * (180 / math.Pi) },
		"nextUp":    func(v float64) float64 { return math.Nextafter(v, math.Inf(1)) },
		"nextDown":  func(v float64) float64 { return math.Nextafter(v, math.Inf(-1)) },
	} {
		m.Static("double "+name+"(double x)", lang.Fn1(f))
	}
	for name, f := range map[string]func(x, y float64) float64{
		"pow": Pow, "atan2": Atan2, "hypot": hypot, "copySign": math.Copysign, "IEEEremainder": math.Remainder,
	} {
		m.Static("double "+name+"(double x, double y)", lang.Fn2(f))
	}
	m.Static("float abs(float x)", lang.Fn1(func(v float32) float32 { return float32(math.Abs(float64(v))) }))
	m.Static("float signum(float x)", lang.Fn1(signum[float32]))
	m.Static("long round(double x)", lang.Fn1(Round)).Describe("The nearest long; halves go up.")
	m.Static("int round(float x)", lang.Fn1(func(v float32) int32 { return lang.DoubleToInt(float64(Round(float64(v)))) }))
	m.Static("double random()", lang.Fn0(rand.Float64)).With(lang.Volatile).Describe("A random number from 0 up to, and without, 1.")
	m.Static("int toIntExact(long value)", lang.Fn1(func(v int64) int32 {
		if v != int64(int32(v)) {
			lang.Throw(lang.Arithmetic, "integer overflow")
		}
		return int32(v)
	}))
	m.Static("int floorMod(long a, int b)", lang.Fn2(func(a int64, b int32) int32 { return int32(a - floorQuotient(a, int64(b))*int64(b)) }))
	defineIntegerMath[int32](m, "int", "integer overflow")
	defineIntegerMath[int64](m, "long", "long overflow")
	defineMinMax[float32](m, "float")
	defineMinMax[float64](m, "double")
}

func floorQuotient[T int32 | int64](a, b T) T {
	if b == 0 {
		lang.Throw(lang.Arithmetic, "/ by zero")
	}
	if a%b != 0 && a^b < 0 {
		return a/b - 1
	}
	return a / b
}

func defineIntegerMath[T int32 | int64](m *lang.Members, name, overflow string) {
	exact := func(result T, overflowed bool) T {
		if overflowed {
			lang.Throw(lang.Arithmetic, "%s", overflow)
		}
		return result
	}
	add := func(a, b T) T { return exact(a+b, (a+b^a)&(a+b^b) < 0) }
	subtract := func(a, b T) T { return exact(a-b, (a^b)&(a-b^a) < 0) }
	defineMinMax[T](m, name)
	for method, f := range map[string]func(a, b T) T{
		"addExact": add, "subtractExact": subtract, "floorDiv": floorQuotient[T],
		"multiplyExact": func(a, b T) T { return exact(a*b, a != 0 && b != 0 && (a*b/b != a || a*b/a != b)) },
		"floorMod":      func(a, b T) T { return a - floorQuotient(a, b)*b },
	} {
		m.Static(name+" "+method+"("+name+" a, "+name+" b)", lang.Fn2(f))
	}
	for method, f := range map[string]func(T) T{
		"abs":            func(v T) T { return max(v, -v) },
		"negateExact":    func(v T) T { return subtract(0, v) },
		"incrementExact": func(v T) T { return add(v, 1) },
		"decrementExact": func(v T) T { return subtract(v, 1) },
	} {
		m.Static(name+" "+method+"("+name+" x)", lang.Fn1(f))
	}
}
