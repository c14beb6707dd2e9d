package routines

import (
	"math/rand/v2"
	"strings"
	"sync"

	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() { lang.Declare("routines.Numeric").Define(defineNumeric) }

// sequences holds the named counters of a process.
type sequences struct {
	mu     sync.Mutex
	values map[string]*int32
}

func (s *sequences) next(name string, start, step int32) int32 {
	s.mu.Lock()
	defer s.mu.Unlock()
	value := s.values[name]
	if value == nil {
		s.store(name, start)
		return start
	}
	*value += step
	return *value
}

func (s *sequences) store(name string, value int32) {
	if s.values == nil {
		s.values = map[string]*int32{}
	}
	s.values[strings.Clone(name)] = new(value)
}

func defineNumeric(m *lang.Members) {
	m.Static("Integer sequence(String name, int start, int step)", lang.Site3(func(env *lang.Env) func(string, int32, int32) int32 {
		return lang.Static[sequences](env.Process).next
	})).With(lang.WritesShared).Describe("Returns start on the first call with a name, and adds step on each later one.")
	m.Static("void resetSequence(String name, int value)", lang.Do2(func(env *lang.Env, name string, value int32) {
		s := lang.Static[sequences](env.Process)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.store(name, value)
	})).With(lang.WritesShared).Describe("Sets a sequence's last value, so that the next is value plus the step.")
	m.Static("void removeSequence(String name)", lang.Do1(func(env *lang.Env, name string) {
		s := lang.Static[sequences](env.Process)
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.values, name)
	})).With(lang.WritesShared).Describe("Forgets a sequence, so that it starts again.")
	m.Static("Integer random(Integer min, Integer max)", lang.Fn2(func(least, most int32) int32 {
		if most < least {
			lang.Throw(lang.RuntimeException, "Max value should be bigger than min value")
		}
		return least + int32(rand.Int64N(int64(most)-int64(least)+1))
	})).With(lang.Volatile).Describe("Returns a random whole number from min to max, both included.")
	m.Static("BigDecimal convertString2BigDecimal(String format, String digits)", lang.Fn2(impliedDecimal)).
		Describe("Reads a number whose point is implied by a COBOL format such as 9V99.")
	m.Static("Float convertImpliedDecimalFormat(String format, String digits)", lang.Fn2(func(format, digits string) float32 {
		return float32(impliedDecimal(format, digits).Float64())
	})).Describe("Reads a Float whose point is implied by a COBOL format such as 9V99.")
}

func impliedDecimal(format, digits string) lang.Decimal {
	_, fraction, _ := strings.Cut(format, "V")
	divisor := int64(1)
	for range strings.Count(fraction, "9") {
		divisor *= 10
	}
	quotient, err := jdk.ParseDecimal(digits).DivExact(decimal.New(divisor, 0))
	if err != nil {
		lang.Throw(lang.Arithmetic, "%v", err)
	}
	return quotient
}
