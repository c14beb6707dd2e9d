package routines

import (
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() { lang.Declare("routines.Numeric").Define(defineNumeric) }

// sequences holds the named counters of a process.
type sequences struct {
	mu         sync.Mutex
	values     map[string]*atomic.Int32
	generation atomic.Int64
}

// site returns Numeric.sequence for one call site, which remembers its last sequence until any is reset or removed.
func (s *sequences) site() func(name string, start, step int32) int32 {
	var last *atomic.Int32
	var lastName string
	var generation int64
	return func(name string, start, step int32) int32 {
		if last != nil && name == lastName && generation == s.generation.Load() {
			return last.Add(step)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.values[name] == nil {
			s.store(name, start-step)
		}
		last, lastName, generation = s.values[name], strings.Clone(name), s.generation.Load()
		return last.Add(step)
	}
}

func (s *sequences) store(name string, value int32) {
	if s.values == nil {
		s.values = map[string]*atomic.Int32{}
	}
	counter := &atomic.Int32{}
	counter.Store(value)
	s.values[strings.Clone(name)] = counter
}

func defineNumeric(m *lang.Members) {
	m.Static("Integer sequence(String name, int start, int step)", lang.Site3(func(env *lang.Env) func(string, int32, int32) int32 {
		return lang.Static[sequences](env.Process).site()
	})).With(lang.Counts).Describe("Returns start on the first call with a name, and adds step on each later one.")
	m.Static("void resetSequence(String name, int value)", lang.Do2(func(env *lang.Env, name string, value int32) {
		s := lang.Static[sequences](env.Process)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.store(name, value)
		s.generation.Add(1)
	})).With(lang.WritesShared).Describe("Sets a sequence's last value, so that the next is value plus the step.")
	m.Static("void removeSequence(String name)", lang.Do1(func(env *lang.Env, name string) {
		s := lang.Static[sequences](env.Process)
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.values, name)
		s.generation.Add(1)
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
