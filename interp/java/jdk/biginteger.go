package jdk

import (
	"math/big"
	"strings"

	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var bigIntegerClass = lang.DeclareImmutable("java.math.BigInteger", "Number", "Comparable<BigInteger>")

// maxIntegerBits bounds the result of a shift.
const maxIntegerBits = 1 << 25

// BigInteger is a java.math.BigInteger. Its Int never changes.
type BigInteger struct{ Int *big.Int }

// JavaClass implements [lang.Instance].
func (*BigInteger) JavaClass() *lang.Class { return bigIntegerClass }

func (b *BigInteger) String() string { return b.Int.String() }

// HashCode implements [lang.Equaler].
func (b *BigInteger) HashCode() int32 { return decimal.HashBig(b.Int) }

// Equals implements [lang.Equaler].
func (b *BigInteger) Equals(other lang.Object) bool {
	c, ok := other.(*BigInteger)
	return ok && b.Int.Cmp(c.Int) == 0
}

// CompareTo implements [lang.Comparer].
func (b *BigInteger) CompareTo(other lang.Object) int32 {
	return int32(b.Int.Cmp(lang.Cast[*BigInteger](other).Int))
}

func (b *BigInteger) number() lang.Object { return decimal.FromBig(b.Int, 0) }

func (b *BigInteger) bitLength() int32 {
	if b.Int.Sign() < 0 {
		return int32(new(big.Int).Not(b.Int).BitLen())
	}
	return int32(b.Int.BitLen())
}

func (b *BigInteger) shiftLeft(n int64) *BigInteger {
	if n < 0 {
		return &BigInteger{new(big.Int).Rsh(b.Int, uint(-n))}
	}
	if n > maxIntegerBits {
		lang.Throw(lang.Arithmetic, "BigInteger would overflow supported range")
	}
	return &BigInteger{new(big.Int).Lsh(b.Int, uint(n))}
}

func (b *BigInteger) twosComplement() []byte {
	data := make([]byte, b.bitLength()/8+1)
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(8*len(data)))
	return new(big.Int).Mod(b.Int, modulus).FillBytes(data)
}

func fromTwosComplement(data []byte) *BigInteger {
	if len(data) == 0 {
		lang.Throw(lang.NumberFormat, "Zero length BigInteger")
	}
	v := new(big.Int).SetBytes(data)
	if data[0] >= 0x80 {
		v.Sub(v, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	return &BigInteger{v}
}

func parseBigInteger(text string, radix int32) *BigInteger {
	digits := strings.TrimLeft(text, "+-")
	switch {
	case radix < 2 || radix > 36:
		lang.Throw(lang.NumberFormat, "Radix out of range")
	case strings.LastIndexAny(text, "+-") > 0:
		lang.Throw(lang.NumberFormat, "Illegal embedded sign character")
	case digits == "":
		lang.Throw(lang.NumberFormat, "Zero length BigInteger")
	}
	v, ok := new(big.Int).SetString(text, int(radix))
	if !ok {
		orThrow(lang.ParseInteger(digits, int(radix), 64))
		lang.Throw(lang.NumberFormat, "For input string: \"%s\"", digits)
	}
	return &BigInteger{v}
}

func nonZero(divisor *big.Int) *big.Int {
	if divisor.Sign() == 0 {
		lang.Throw(lang.Arithmetic, "BigInteger divide by zero")
	}
	return divisor
}

func positiveModulus(modulus *big.Int) *big.Int {
	if modulus.Sign() <= 0 {
		lang.Throw(lang.Arithmetic, "BigInteger: modulus not positive")
	}
	return modulus
}

func invertible(result *big.Int) *big.Int {
	if result == nil {
		lang.Throw(lang.Arithmetic, "BigInteger not invertible.")
	}
	return result
}

func init() {
	bigIntegerClass.Define(defineBigInteger)
	bigIntegerClass.Define(defineBigIntegerArithmetic)
}

func defineBigInteger(m *lang.Members) {
	valueOf := func(v int64) *BigInteger { return &BigInteger{big.NewInt(v)} }
	for name, v := range map[string]int64{"ZERO": 0, "ONE": 1, "TWO": 2, "TEN": 10} {
		m.Constant("BigInteger "+name, valueOf(v))
	}
	m.Static("BigInteger valueOf(long value)", lang.Fn1(valueOf))
	m.New("(String text)", lang.Fn1(func(text string) *BigInteger { return parseBigInteger(text, 10) }))
	m.New("(String text, int radix)", lang.Fn2(parseBigInteger))
	m.New("(byte[] twosComplement)", lang.Fn1(fromTwosComplement))
	m.New("(int signum, byte[] magnitude)", lang.Fn2(func(signum int32, magnitude []byte) *BigInteger {
		v := new(big.Int).SetBytes(magnitude)
		if signum < -1 || signum > 1 {
			lang.Throw(lang.NumberFormat, "Invalid signum value")
		}
		if signum == 0 && v.Sign() != 0 {
			lang.Throw(lang.NumberFormat, "signum-magnitude mismatch")
		}
		return &BigInteger{v.Mul(v, big.NewInt(int64(signum)))}
	}))
	exact := func(b *BigInteger, bits int32, name string) int64 {
		if b.bitLength() >= bits {
			lang.Throw(lang.Arithmetic, "BigInteger out of %s range", name)
		}
		return b.Int.Int64()
	}
	m.Method("int intValueExact()", lang.Fn1(func(b *BigInteger) int32 { return int32(exact(b, 32, "int")) }))
	m.Method("long longValueExact()", lang.Fn1(func(b *BigInteger) int64 { return exact(b, 64, "long") }))
	m.Method("String toString(int radix)", lang.Fn2(func(b *BigInteger, radix int32) string { return b.Int.Text(printingRadix(radix)) }))
	m.Method("byte[] toByteArray()", lang.Fn1((*BigInteger).twosComplement))
	m.Method("int signum()", lang.Fn1(func(b *BigInteger) int32 { return int32(b.Int.Sign()) }))
	m.Method("int bitLength()", lang.Fn1((*BigInteger).bitLength))
	m.Method("boolean testBit(int n)", lang.Fn2(func(b *BigInteger, n int32) bool {
		if n < 0 {
			lang.Throw(lang.Arithmetic, "Negative bit address")
		}
		return b.Int.Bit(int(n)) == 1
	}))
	m.Method("boolean isProbablePrime(int certainty)", lang.Fn2(func(b *BigInteger, certainty int32) bool {
		return certainty <= 0 || new(big.Int).Abs(b.Int).ProbablyPrime(20)
	}))
}

func defineBigIntegerArithmetic(m *lang.Members) {
	extreme := func(sign int) func(z, x, y *big.Int) *big.Int {
		return func(_, x, y *big.Int) *big.Int {
			if x.Cmp(y) == sign {
				return x
			}
			return y
		}
	}
	for name, apply := range map[string]func(z, x, y *big.Int) *big.Int{
		"add": (*big.Int).Add, "subtract": (*big.Int).Sub, "multiply": (*big.Int).Mul, "and": (*big.Int).And, "or": (*big.Int).Or,
		"xor": (*big.Int).Xor, "andNot": (*big.Int).AndNot, "min": extreme(-1), "max": extreme(1),
		"divide":     func(z, x, y *big.Int) *big.Int { return z.Quo(x, nonZero(y)) },
		"remainder":  func(z, x, y *big.Int) *big.Int { return z.Rem(x, nonZero(y)) },
		"mod":        func(z, x, y *big.Int) *big.Int { return z.Mod(x, positiveModulus(y)) },
		"modInverse": func(z, x, y *big.Int) *big.Int { return invertible(z.ModInverse(x, positiveModulus(y))) },
		"gcd":        func(z, x, y *big.Int) *big.Int { return z.GCD(nil, nil, x, y) },
	} {
		m.Method("BigInteger "+name+"(BigInteger other)", lang.Fn2(func(a, b *BigInteger) *BigInteger { return &BigInteger{apply(new(big.Int), a.Int, b.Int)} }))
	}
	for name, apply := range map[string]func(z, x *big.Int) *big.Int{
		"negate": (*big.Int).Neg, "abs": (*big.Int).Abs, "not": (*big.Int).Not,
		"sqrt": func(z, x *big.Int) *big.Int {
			if x.Sign() < 0 {
				lang.Throw(lang.Arithmetic, "Negative BigInteger")
			}
			return z.Sqrt(x)
		},
	} {
		m.Method("BigInteger "+name+"()", lang.Fn1(func(a *BigInteger) *BigInteger { return &BigInteger{apply(new(big.Int), a.Int)} }))
	}
	m.Method("BigInteger[] divideAndRemainder(BigInteger divisor)", lang.Fn2(func(a, b *BigInteger) *lang.Array {
		quotient, rest := new(big.Int).QuoRem(a.Int, nonZero(b.Int), new(big.Int))
		return lang.NewArray(bigIntegerClass.Type(), []*BigInteger{{quotient}, {rest}})
	}))
	m.Method("BigInteger pow(int exponent)", lang.Fn2(func(a *BigInteger, n int32) *BigInteger {
		if n < 0 {
			lang.Throw(lang.Arithmetic, "Negative exponent")
		}
		return &BigInteger{computed(decimal.FromBig(a.Int, 0).Pow(n)).Unscaled()}
	}))
	m.Method("BigInteger modPow(BigInteger exponent, BigInteger modulus)", lang.Fn3(func(a, exponent, modulus *BigInteger) *BigInteger {
		return &BigInteger{invertible(new(big.Int).Exp(a.Int, exponent.Int, positiveModulus(modulus.Int)))}
	}))
	m.Method("BigInteger shiftLeft(int n)", lang.Fn2(func(a *BigInteger, n int32) *BigInteger { return a.shiftLeft(int64(n)) }))
	m.Method("BigInteger shiftRight(int n)", lang.Fn2(func(a *BigInteger, n int32) *BigInteger { return a.shiftLeft(-int64(n)) }))
}
