package jdk

import (
	secure "crypto/rand"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"sync/atomic"

	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	randomClass       = lang.Declare("java.util.Random")
	secureRandomClass = lang.Declare("java.security.SecureRandom", "Random")
	localRandomClass  = lang.Declare("java.util.concurrent.ThreadLocalRandom", "Random")
	atomicIntClass    = lang.Declare("java.util.concurrent.atomic.AtomicInteger", "Number")
	atomicLongClass   = lang.Declare("java.util.concurrent.atomic.AtomicLong", "Number")
	atomicBoolClass   = lang.Declare("java.util.concurrent.atomic.AtomicBoolean")
)

const (
	randomMultiplier = 0x5DEECE66D
	randomMask       = 1<<48 - 1
)

// random is java.util.Random, which gives Java's numbers for the same starting value.
type random struct {
	class         *lang.Class
	state         uint64
	spareGaussian lang.Opt[float64]
}

func (r *random) JavaClass() *lang.Class { return r.class }

func seededRandom(seed int64) *random {
	return &random{class: randomClass, state: (uint64(seed) ^ randomMultiplier) & randomMask}
}

func unseededRandom() *random { return seededRandom(rand.Int64()) }

func (r *random) next(bits int) int32 {
	if r.class == secureRandomClass {
		var word [4]byte
		_, _ = secure.Read(word[:]) // it never fails
		return int32(binary.BigEndian.Uint32(word[:]) >> (32 - bits))
	}
	r.state = (r.state*randomMultiplier + 11) & randomMask
	return int32(r.state >> (48 - bits))
}

func (r *random) anyInt() int32  { return r.next(32) }
func (r *random) anyLong() int64 { return int64(r.next(32))<<32 + int64(r.next(32)) }
func (r *random) fraction() float64 {
	return float64(int64(r.next(26))<<27+int64(r.next(27))) / (1 << 53)
}

func (r *random) below(bound int32) int32 {
	if bound <= 0 {
		lang.Throw(lang.IllegalArgument, "bound must be positive")
	}
	if bound&(bound-1) == 0 {
		return int32(int64(bound) * int64(r.next(31)) >> 31)
	}
	for {
		if v := r.next(31); v-v%bound+(bound-1) >= 0 {
			return v % bound
		}
	}
}

func randomBetween[T int32 | int64](draw func() T, largest, origin, bound T) T {
	if origin >= bound {
		lang.Throw(lang.IllegalArgument, "bound must be greater than origin")
	}
	for span := bound - origin; ; {
		v := draw()
		half := v >> 1 & largest
		switch {
		case span&(span-1) == 0:
			return v&(span-1) + origin
		case span > 0 && half+(span-1)-half%span >= 0:
			return half%span + origin
		case span < 0 && v >= origin && v < bound:
			return v
		}
	}
}

func (r *random) gaussian() float64 {
	if spare := r.spareGaussian; spare.Valid {
		r.spareGaussian.Valid = false
		return spare.V
	}
	for {
		x, y := 2*r.fraction()-1, 2*r.fraction()-1
		if s := float64(x*x) + float64(y*y); s < 1 && s != 0 {
			factor := math.Sqrt(-2 * math.Log(s) / s)
			r.spareGaussian = lang.Some(y * factor)
			return x * factor
		}
	}
}

func init() {
	randomClass.Define(defineRandom)
	secureRandomClass.Define(func(m *lang.Members) {
		m.New("()", lang.Fn0(func() *random { return &random{class: secureRandomClass} })).With(lang.Volatile)
	})
	localRandomClass.Define(func(m *lang.Members) {
		m.Static("ThreadLocalRandom current()", lang.Fn0(func() *random { return &random{class: localRandomClass, state: rand.Uint64()} })).With(lang.Volatile)
	})
	atomicIntClass.Define(func(m *lang.Members) { defineAtomicNumber[int32](m, atomicIntClass, "int") })
	atomicLongClass.Define(func(m *lang.Members) { defineAtomicNumber[int64](m, atomicLongClass, "long") })
	atomicBoolClass.Define(func(m *lang.Members) { defineAtomic[bool](m, atomicBoolClass, "boolean") })
}

func defineRandom(m *lang.Members) {
	m.New("()", lang.Fn0(unseededRandom)).With(lang.Volatile)
	m.New("(long seed)", lang.Fn1(seededRandom))
	m.Method("void setSeed(long seed)", lang.Do2(func(_ *lang.Env, r *random, seed int64) { *r = random{class: r.class, state: seededRandom(seed).state} }))
	m.Method("int nextInt()", lang.Fn1((*random).anyInt))
	m.Method("int nextInt(int bound)", lang.Fn2((*random).below)).Describe("A number from 0 up to, and without, bound.")
	m.Method("int nextInt(int origin, int bound)", lang.Fn3(func(r *random, origin, bound int32) int32 {
		return randomBetween(r.anyInt, math.MaxInt32, origin, bound)
	}))
	m.Method("long nextLong()", lang.Fn1((*random).anyLong))
	m.Method("long nextLong(long bound)", lang.Fn2(func(r *random, bound int64) int64 { return randomBetween(r.anyLong, math.MaxInt64, 0, bound) }))
	m.Method("long nextLong(long origin, long bound)", lang.Fn3(func(r *random, origin, bound int64) int64 {
		return randomBetween(r.anyLong, math.MaxInt64, origin, bound)
	}))
	m.Method("double nextDouble()", lang.Fn1((*random).fraction))
	m.Method("double nextDouble(double bound)", lang.Fn2(func(r *random, bound float64) float64 { return r.fraction() * bound }))
	m.Method("double nextDouble(double origin, double bound)", lang.Fn3(func(r *random, origin, bound float64) float64 { return float64(r.fraction()*(bound-origin)) + origin }))
	m.Method("float nextFloat()", lang.Fn1(func(r *random) float32 { return float32(r.next(24)) / (1 << 24) }))
	m.Method("boolean nextBoolean()", lang.Fn1(func(r *random) bool { return r.next(1) != 0 }))
	m.Method("double nextGaussian()", lang.Fn1((*random).gaussian))
	m.Method("void nextBytes(byte[] target)", lang.Do2(func(_ *lang.Env, r *random, target []byte) {
		for i := 0; i < len(target); i += 4 {
			copy(target[i:], binary.LittleEndian.AppendUint32(nil, uint32(r.anyInt())))
		}
	}))
}

type atomicValue struct {
	class *lang.Class
	value atomic.Value
}

func (a *atomicValue) JavaClass() *lang.Class { return a.class }
func (a *atomicValue) String() string         { return lang.ToString(a.value.Load()) }
func (a *atomicValue) number() lang.Object    { return a.value.Load() }

func defineAtomic[T any](m *lang.Members, class *lang.Class, name string) {
	create := func(v T) *atomicValue {
		a := &atomicValue{class: class}
		a.value.Store(v)
		return a
	}
	m.New("()", lang.Fn0(func() *atomicValue { return create(*new(T)) }))
	m.New("("+name+" value)", lang.Fn1(create))
	m.Method(name+" get()", lang.Fn1(func(a *atomicValue) T { return a.value.Load().(T) })).ReadOnly()
	m.Method("void set("+name+" value)", lang.Do2(func(_ *lang.Env, a *atomicValue, v T) { a.value.Store(v) }))
	m.Method(name+" getAndSet("+name+" value)", lang.Fn2(func(a *atomicValue, v T) T { return a.value.Swap(v).(T) }))
	m.Method("boolean compareAndSet("+name+" expected, "+name+" value)", lang.Fn3(func(a *atomicValue, expected, v T) bool { return a.value.CompareAndSwap(expected, v) }))
}

func defineAtomicNumber[T int32 | int64](m *lang.Members, class *lang.Class, name string) {
	defineAtomic[T](m, class, name)
	getAndAdd := func(a *atomicValue, delta T) T {
		for {
			if old := a.value.Load().(T); a.value.CompareAndSwap(old, old+delta) {
				return old
			}
		}
	}
	m.Method(name+" getAndAdd("+name+" delta)", lang.Fn2(getAndAdd))
	m.Method(name+" addAndGet("+name+" delta)", lang.Fn2(func(a *atomicValue, delta T) T { return getAndAdd(a, delta) + delta }))
	m.Method(name+" getAndIncrement()", lang.Fn1(func(a *atomicValue) T { return getAndAdd(a, 1) }))
	m.Method(name+" getAndDecrement()", lang.Fn1(func(a *atomicValue) T { return getAndAdd(a, -1) }))
	m.Method(name+" incrementAndGet()", lang.Fn1(func(a *atomicValue) T { return getAndAdd(a, 1) + 1 }))
	m.Method(name+" decrementAndGet()", lang.Fn1(func(a *atomicValue) T { return getAndAdd(a, -1) - 1 }))
}
