package routines

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() {
	mathematical := lang.Declare("routines.Mathematical")
	mathematical.Define(defineArithmetic)
	mathematical.Define(defineTextArithmetic)
	lang.Declare("routines.DataOperation").Define(defineDataOperation)
	lang.Declare("routines.Relational").Define(defineRelational)
}

func defineArithmetic(m *lang.Members) {
	unary := func(name, what string, f func(float64) float64) *lang.Func {
		return m.Static("double "+name+"(double a)", lang.Fn1(f)).Describe("Returns " + what + ".")
	}
	unary("ABS", "the size of a number, always as a double", math.Abs)
	unary("ACOS", "the arc cosine, in radians", jdk.Acos)
	unary("ASIN", "the arc sine, in radians", jdk.Asin)
	unary("ATAN", "the arc tangent, in radians", jdk.Atan)
	unary("COS", "the cosine of an angle in radians", jdk.Cos)
	unary("COSH", "the hyperbolic cosine", math.Cosh)
	unary("EXP", "e to a power", jdk.Exp)
	unary("LN", "the natural logarithm", jdk.Log)
	unary("NEG", "a number with the opposite sign", func(a float64) float64 { return -a })
	unary("SIN", "the sine of an angle in radians", jdk.Sin)
	unary("SINH", "the hyperbolic sine", math.Sinh)
	unary("SQRT", "the square root", math.Sqrt)
	unary("TAN", "the tangent of an angle in radians", jdk.Tan)
	unary("TANH", "the hyperbolic tangent", math.Tanh)
	unary("RND", "a random number from 0 up to a", func(a float64) float64 { return rand.Float64() * a }).With(lang.Volatile)
	m.Static("double MOD(double a, double b)", lang.Fn2(math.Mod)).Describe("Returns the remainder of a division, with the sign of a.")
	m.Static("int DIV(double a, double b)", lang.Fn2(func(a, b float64) int32 { return lang.DoubleToInt(a / b) })).
		Describe("Divides and drops the fraction.")
	m.Static("int SDIV(int a, int b)", lang.Fn2(func(a, b int32) int32 {
		if b == 0 {
			lang.Throw(lang.Arithmetic, "/ by zero")
		}
		return a / b
	})).Describe("Divides whole numbers and drops the fraction.")
	m.Static("int BITAND(int a, int b)", lang.Fn2(func(a, b int32) int32 { return a & b })).Describe("Returns the bits that both numbers have.")
	m.Static("int BITOR(int a, int b)", lang.Fn2(func(a, b int32) int32 { return a | b })).Describe("Returns the bits that either number has.")
	m.Static("int BITXOR(int a, int b)", lang.Fn2(func(a, b int32) int32 { return a ^ b })).Describe("Returns the bits in which two numbers differ.")
	m.Static("int BITNOT(int a)", lang.Fn1(func(a int32) int32 { return ^a })).Describe("Inverts every bit.")
	m.Static("String FFIX(double value, int places)", lang.Fn2(fixed)).Describe("Rounds to decimal places and prints the double, without padding.")
	m.Static("String FFLT(double value)", lang.Fn1(func(value float64) string { return fixed(value, 14) })).
		Describe("Rounds to 14 decimal places. It is wrong above about 92,233.")
}

func fixed(value float64, places int32) string {
	scale := jdk.Pow(10, float64(places))
	return lang.ToString(float64(jdk.Round(value*scale)) / scale)
}

// requiredInt is Integer.parseInt, for which null is a NumberFormatException.
func requiredInt(text maybeText, radix int) int32 {
	if !text.Valid {
		lang.Throw(lang.NumberFormat, "Cannot parse null string")
	}
	return int32(must(lang.ParseInteger(text.V, radix, 32)))
}

func defineTextArithmetic(m *lang.Members) {
	m.Static("int INT(String text)", lang.Fn1(func(text maybeText) int32 { return requiredInt(text, 10) })).
		Describe("Parses a whole number. A fraction throws.")
	m.Static("double REAL(String text)", lang.Fn1(parseDouble)).Describe("Parses a double.")
	m.Static("int NUM(String text)", lang.Fn1(func(text string) int32 { return flag(text != "" && strings.Trim(text, "0123456789") == "") })).
		Describe("Returns 1 if a text is only digits, without sign or point, and 0 otherwise.")
	m.Static("double SADD(String a, String b)", lang.Fn2(func(a, b maybeText) float64 { return parseDouble(a.Get()) + parseDouble(b.Get()) })).
		Describe("Adds two numbers given as texts.")
	m.Static("double SMUL(String a, String b)", lang.Fn2(func(a, b maybeText) float64 { return parseDouble(a.Get()) * parseDouble(b.Get()) })).
		Describe("Multiplies two numbers given as texts.")
	m.Static("String SSUB(String a, String b)", lang.Fn2(func(a, b maybeText) string { return lang.ToString(parseDouble(a.Get()) - parseDouble(b.Get())) })).
		Describe("Subtracts two numbers given as texts, and returns a text.")
	m.Static("int SCMP(String a, String b)", lang.Fn2(func(a, b maybeText) int32 {
		x, y := parseDouble(a.Get()), parseDouble(b.Get())
		return flag(x > y) + flag(x >= y) - 1
	})).Describe("Returns -1, 0 or 1 from comparing two numbers given as texts.")
}

func defineDataOperation(m *lang.Members) {
	m.Static("char CHAR(int digit)", lang.Fn1(func(digit int32) lang.Char { return lang.Char(flag(digit >= 0 && digit <= 9) * ('0' + digit)) })).
		Describe("Returns the character of a digit from 0 to 9, and NUL for any other number.")
	m.Static("String DTX(int value)", lang.Fn1(func(value int32) string { return strconv.FormatUint(uint64(uint32(value)), 16) })).
		Describe("Writes a number in hexadecimal.")
	m.Static("int XTD(String text)", lang.Fn1(func(text maybeText) int32 { return requiredInt(text, 16) })).Describe("Parses a hexadecimal number.")
	m.Static("long FIX(double value)", lang.Fn1(jdk.Round)).Describe("Rounds to the nearest whole number, and a half upward.")
}

// nullTest wraps a function of whether its argument is null, which it finds out without boxing the argument.
func nullTest[R any](ifNull, otherwise R) lang.Impl {
	impl := lang.Fn1(func(lang.Object) R { return otherwise })
	impl.Bind = func(_ *lang.Env, args []lang.Code) lang.Code {
		kind := lang.KindObject
		switch args[0].(type) {
		case lang.Nullable[string], lang.Eval[maybeText]:
			kind = lang.KindString
		case lang.Nullable[int32], lang.Eval[maybeInt]:
			kind = lang.KindInt
		case lang.Nullable[int64]:
			kind = lang.KindLong
		case lang.Nullable[float64]:
			kind = lang.KindDouble
		case lang.Nullable[lang.Date]:
			kind = lang.KindDate
		case lang.Nullable[lang.Decimal]:
			kind = lang.KindDecimal
		}
		isNull := lang.RepOf(kind).IsNull(args[0])
		return lang.Eval[R](func() R {
			if isNull() {
				return ifNull
			}
			return otherwise
		})
	}
	return impl
}

func defineRelational(m *lang.Members) {
	m.Static("boolean ISNULL(Object value)", nullTest(true, false)).Describe("Tests for null. An empty text is not null.")
	m.Static("int isNull(Object value)", nullTest[int32](1, 0)).Describe("Returns 1 for null and 0 for anything else.")
	m.Static("boolean NOT(boolean condition)", lang.Fn1(func(condition bool) bool { return !condition })).Describe("Returns the opposite of a condition.")
}
