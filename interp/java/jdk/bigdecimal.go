package jdk

import (
	"errors"
	"fmt"

	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	roundingModes = declareEnum(lang.DeclareImmutable("java.math.RoundingMode", "Enum"),
		"UP DOWN CEILING FLOOR HALF_UP HALF_DOWN HALF_EVEN UNNECESSARY")
	mathContextClass = lang.DeclareImmutable("java.math.MathContext")
)

type mathContext struct {
	digits int32
	mode   decimal.RoundingMode
}

func (mathContext) JavaClass() *lang.Class { return mathContextClass }

func (c mathContext) String() string {
	return fmt.Sprintf("precision=%d roundingMode=%s", c.digits, roundingModes()[c.mode])
}

func (c mathContext) round(d lang.Decimal) lang.Decimal { return computed(d.Round(c.digits, c.mode)) }

func modeOf(constant *lang.Enum) decimal.RoundingMode { return decimal.RoundingMode(constant.Ordinal) }

func numberedMode(number int32) decimal.RoundingMode {
	if number < 0 || number > int32(decimal.Unnecessary) {
		lang.Throw(lang.IllegalArgument, "Invalid rounding mode")
	}
	return decimal.RoundingMode(number)
}

// computed throws the error of a computation as ArithmeticException.
func computed[T any](value T, err error) T {
	if err != nil {
		lang.Throw(lang.Arithmetic, "%v", err)
	}
	return value
}

func parsedDecimal(d lang.Decimal, err error) lang.Decimal {
	if err == nil {
		return d
	}
	panic(newException(lang.NumberFormat, optionalText(err.Error(), !errors.Is(err, decimal.ErrEmpty)), nil))
}

// ParseDecimal is new BigDecimal(text).
func ParseDecimal(text string) lang.Decimal { return parsedDecimal(decimal.Parse(text)) }

func withinScale(d lang.Decimal) lang.Decimal {
	if !d.InRange() {
		lang.Throw(lang.Arithmetic, "%v", decimal.ErrScale)
	}
	return d
}

func wholeDecimal(v int64) lang.Decimal { return decimal.New(v, 0) }

func init() {
	lang.DecimalClass.Define(defineDecimalMakers)
	lang.DecimalClass.Define(defineDecimalArithmetic)
	lang.DecimalClass.Define(defineDecimalQueries)
	mathContextClass.Define(defineMathContext)
}

func defineMathContext(m *lang.Members) {
	create := func(digits int32, mode decimal.RoundingMode) mathContext {
		if digits < 0 {
			lang.Throw(lang.IllegalArgument, "Digits < 0")
		}
		return mathContext{digits, mode}
	}
	m.New("(int digits)", lang.Fn1(func(digits int32) mathContext { return create(digits, decimal.HalfUp) }))
	m.New("(int digits, RoundingMode mode)", lang.Fn2(func(digits int32, mode *lang.Enum) mathContext { return create(digits, modeOf(mode)) }))
	m.Method("int getPrecision()", lang.Fn1(func(c mathContext) int32 { return c.digits }))
	m.Method("RoundingMode getRoundingMode()", lang.Fn1(func(c mathContext) *lang.Enum { return roundingModes()[c.mode] }))
	m.Constant("MathContext UNLIMITED", mathContext{0, decimal.HalfUp})
	m.Constant("MathContext DECIMAL32", mathContext{7, decimal.HalfEven})
	m.Constant("MathContext DECIMAL64", mathContext{16, decimal.HalfEven})
	m.Constant("MathContext DECIMAL128", mathContext{34, decimal.HalfEven})
}

func defineDecimalConstructor[T any](m *lang.Members, param string, create func(T) lang.Decimal) *lang.Func {
	m.New("("+param+", MathContext context)", lang.Fn2(func(v T, c mathContext) lang.Decimal { return c.round(create(v)) }))
	return m.New("("+param+")", lang.Fn1(create))
}

func defineDecimalMakers(m *lang.Members) {
	defineDecimalConstructor(m, "String text", ParseDecimal).Describe("The number that the text spells, with as many decimals.")
	defineDecimalConstructor(m, "long value", wholeDecimal)
	defineDecimalConstructor(m, "double value", func(v float64) lang.Decimal { return parsedDecimal(decimal.FromFloat(v)) }).
		Describe("The exact binary value: 0.1 has 55 decimals. BigDecimal.valueOf gives 0.1.")
	defineDecimalConstructor(m, "char[] text", func(chars *lang.Array) lang.Decimal { return ParseDecimal(charsText(chars)) })
	defineDecimalConstructor(m, "BigInteger value", func(v *BigInteger) lang.Decimal { return decimal.FromBig(v.Int, 0) })
	m.New("(BigInteger unscaled, int scale)", lang.Fn2(func(v *BigInteger, scale int32) lang.Decimal { return withinScale(decimal.FromBig(v.Int, scale)) }))
	m.Static("BigDecimal valueOf(long value)", lang.Fn1(wholeDecimal))
	m.Static("BigDecimal valueOf(long unscaled, int scale)", lang.Fn2(func(v int64, scale int32) lang.Decimal { return withinScale(decimal.New(v, scale)) }))
	m.Static("BigDecimal valueOf(double value)", lang.Fn1(func(v float64) lang.Decimal { return parsedDecimal(decimal.ValueOfFloat(v)) })).
		Describe("The number as the double prints.")
	m.Constant("BigDecimal ZERO", wholeDecimal(0))
	m.Constant("BigDecimal ONE", wholeDecimal(1))
	m.Constant("BigDecimal TEN", wholeDecimal(10))
	for _, mode := range roundingModes() {
		m.Constant("int ROUND_"+mode.Name, mode.Ordinal)
	}
}

func defineRoundedOperations[M any](m *lang.Members, param string, mode func(M) decimal.RoundingMode) {
	m.Method("BigDecimal setScale(int scale, "+param+")", lang.Fn3(func(d lang.Decimal, scale int32, how M) lang.Decimal {
		return computed(d.SetScale(scale, mode(how)))
	})).Describe("Rounds to that many decimals.")
	m.Method("BigDecimal divide(BigDecimal divisor, int scale, "+param+")", lang.Fn4(func(d, e lang.Decimal, scale int32, how M) lang.Decimal {
		return computed(d.Div(e, scale, mode(how)))
	})).Describe("The quotient, rounded to that many decimals.")
	m.Method("BigDecimal divide(BigDecimal divisor, "+param+")", lang.Fn3(func(d, e lang.Decimal, how M) lang.Decimal {
		return computed(d.Div(e, d.Scale(), mode(how)))
	}))
}

func decimalPower(d lang.Decimal, n int32, c mathContext) lang.Decimal {
	if c.digits == 0 {
		return computed(d.Pow(n))
	}
	size := max(int64(n), -int64(n))
	length := wholeDecimal(size).Precision()
	if size > 999_999_999 || length > c.digits {
		lang.Throw(lang.Arithmetic, "Invalid operation")
	}
	working, power := mathContext{c.digits + length + 1, c.mode}, wholeDecimal(1)
	for bit := 30; bit >= 0; bit-- {
		if power = withinScale(working.round(power.Mul(power))); size>>bit&1 == 1 {
			power = working.round(power.Mul(d))
		}
	}
	if n < 0 {
		power = computed(wholeDecimal(1).DivDigits(power, working.digits, c.mode))
	}
	return c.round(power)
}

func defineDecimalArithmetic(m *lang.Members) {
	for _, op := range []struct {
		name, doc string
		apply     func(d, e lang.Decimal) lang.Decimal
	}{
		{"add", "The exact sum.", lang.Decimal.Add},
		{"subtract", "The exact difference.", lang.Decimal.Sub},
		{"multiply", "The exact product.", func(d, e lang.Decimal) lang.Decimal { return withinScale(d.Mul(e)) }},
	} {
		m.Method("BigDecimal "+op.name+"(BigDecimal other)", lang.Fn2(op.apply)).Describe(op.doc)
		m.Method("BigDecimal "+op.name+"(BigDecimal other, MathContext context)", lang.Fn3(func(d, e lang.Decimal, c mathContext) lang.Decimal {
			return c.round(op.apply(d, e))
		}))
	}
	for name, apply := range map[string]func(lang.Decimal) lang.Decimal{"negate": lang.Decimal.Neg, "abs": lang.Decimal.Abs, "plus": itself[lang.Decimal]} {
		m.Method("BigDecimal "+name+"()", lang.Fn1(apply))
		m.Method("BigDecimal "+name+"(MathContext context)", lang.Fn2(func(d lang.Decimal, c mathContext) lang.Decimal { return c.round(apply(d)) }))
	}
	defineRoundedOperations(m, "RoundingMode mode", modeOf)
	defineRoundedOperations(m, "int mode", numberedMode)
	m.Method("BigDecimal setScale(int scale)", lang.Fn2(func(d lang.Decimal, scale int32) lang.Decimal {
		return computed(d.SetScale(scale, decimal.Unnecessary))
	}))
	m.Method("BigDecimal round(MathContext context)", lang.Fn2(func(d lang.Decimal, c mathContext) lang.Decimal { return c.round(d) }))
	m.Method("BigDecimal divide(BigDecimal divisor)", lang.Fn2(func(d, e lang.Decimal) lang.Decimal { return computed(d.DivExact(e)) })).
		Describe("The exact quotient. It throws for one such as 1/3: give a scale and a rounding mode.")
	m.Method("BigDecimal divide(BigDecimal divisor, MathContext context)", lang.Fn3(func(d, e lang.Decimal, c mathContext) lang.Decimal {
		return computed(d.DivDigits(e, c.digits, c.mode))
	}))
	m.Method("BigDecimal divideToIntegralValue(BigDecimal divisor)", lang.Fn2(func(d, e lang.Decimal) lang.Decimal { return computed(d.DivIntegral(e)) }))
	m.Method("BigDecimal remainder(BigDecimal divisor)", lang.Fn2(func(d, e lang.Decimal) lang.Decimal { return computed(d.Rem(e)) }))
	m.Method("BigDecimal[] divideAndRemainder(BigDecimal divisor)", lang.Fn2(func(d, e lang.Decimal) *lang.Array {
		return lang.NewArray(lang.DecimalType, []lang.Decimal{computed(d.DivIntegral(e)), computed(d.Rem(e))})
	}))
	m.Method("BigDecimal pow(int n)", lang.Fn2(func(d lang.Decimal, n int32) lang.Decimal { return computed(d.Pow(n)) }))
	m.Method("BigDecimal pow(int n, MathContext context)", lang.Fn3(decimalPower))
	m.Method("BigDecimal sqrt(MathContext context)", lang.Fn2(func(d lang.Decimal, c mathContext) lang.Decimal { return computed(d.Sqrt(c.digits, c.mode)) }))
	m.Method("BigDecimal movePointRight(int n)", lang.Fn2(func(d lang.Decimal, n int32) lang.Decimal { return computed(d.MovePoint(int64(n))) }))
	m.Method("BigDecimal movePointLeft(int n)", lang.Fn2(func(d lang.Decimal, n int32) lang.Decimal { return computed(d.MovePoint(-int64(n))) }))
	m.Method("BigDecimal scaleByPowerOfTen(int n)", lang.Fn2(func(d lang.Decimal, n int32) lang.Decimal { return computed(d.ScaleByPowerOfTen(int64(n))) }))
	m.Method("BigDecimal stripTrailingZeros()", lang.Fn1(lang.Decimal.StripTrailingZeros)).Describe("The same number without final zeros; 100 becomes 1E+2.")
	m.Method("BigDecimal ulp()", lang.Fn1(func(d lang.Decimal) lang.Decimal { return decimal.New(1, d.Scale()) }))
	for name, sign := range map[string]int{"min": -1, "max": 1} {
		m.Method("BigDecimal "+name+"(BigDecimal other)", lang.Fn2(func(d, e lang.Decimal) lang.Decimal {
			if e.Cmp(d) == sign {
				return e
			}
			return d
		}))
	}
}

func exactly[T integer](d lang.Decimal) T {
	v := computed(d.Int64Exact())
	if int64(T(v)) != v {
		lang.Throw(lang.Arithmetic, "%v", decimal.ErrOverflow)
	}
	return T(v)
}

func defineDecimalQueries(m *lang.Members) {
	defineConversions(m, func(d lang.Decimal) int32 { return int32(d.Int64()) }, lang.Decimal.Int64, lang.Decimal.Float32, lang.Decimal.Float64)
	m.Method("int compareTo(BigDecimal other)", lang.Fn2(func(d, e lang.Decimal) int32 { return int32(d.Cmp(e)) })).
		Describe("-1, 0 or 1. Unlike equals, it finds 2.0 and 2.00 the same.")
	m.Method("int signum()", lang.Fn1(func(d lang.Decimal) int32 { return int32(d.Sign()) })).Describe("-1, 0 or 1.")
	m.Method("int scale()", lang.Fn1(lang.Decimal.Scale)).Describe("The number of decimals.")
	m.Method("int precision()", lang.Fn1(lang.Decimal.Precision))
	m.Method("long longValueExact()", lang.Fn1(exactly[int64]))
	m.Method("int intValueExact()", lang.Fn1(exactly[int32]))
	m.Method("short shortValueExact()", lang.Fn1(exactly[int16]))
	m.Method("BigInteger unscaledValue()", lang.Fn1(func(d lang.Decimal) *BigInteger { return &BigInteger{d.Unscaled()} }))
	m.Method("BigInteger toBigInteger()", lang.Fn1(func(d lang.Decimal) *BigInteger { return &BigInteger{d.BigInt()} }))
	m.Method("BigInteger toBigIntegerExact()", lang.Fn1(func(d lang.Decimal) *BigInteger {
		return &BigInteger{computed(d.SetScale(0, decimal.Unnecessary)).Unscaled()}
	}))
	m.Method("String toString()", textOf(func(text []byte, d lang.Decimal) []byte { return d.Append(text) }))
	m.Method("String toPlainString()", textOf(func(text []byte, d lang.Decimal) []byte { return d.AppendPlain(text) })).Describe("The number without an exponent.")
}
