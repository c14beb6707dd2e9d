// Package spill keeps what components hold within one memory budget, and moves the rest to temporary files.
//
// A component opens a [Space] and keeps its data in that space's arrays. When the space is full, it turns to a [Log]
// or to [Partitions]; a [Sorter] does so by itself. All of them store records of a key and a value, both plain bytes.
//
// A failed read or write, or Ctrl-C, ends the component by a panic that the engine turns into its failure.
package spill

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// held is what all the spaces of the process hold.
var held atomic.Int64

const (
	// smallestDefault is also how much may be held before the machine is asked for its limit.
	smallestDefault = 16 << 20
	// A space may always hold this fraction of the budget, so that one which starts late still makes headway.
	assuredFraction = 8
)

// defaultBudget is half of what the container, or else the machine, has.
var defaultBudget = sync.OnceValue(func() int64 {
	total, err := memlimit.FromSystem()
	if err != nil {
		total = 4 << 30
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		total = min(total, limit)
	}
	return max(int64(total/2), smallestDefault)
})

// Space is the memory and the temporary files of one component.
type Space struct {
	ctx     context.Context
	limits  component.Limits
	divisor int64 // the space may hold this fraction of the budget
	held    atomic.Int64

	mu    sync.Mutex
	owned []func()
}

// Open returns an empty space. The component must close it at its end, and when it is aborted.
func Open(ctx context.Context, limits component.Limits) *Space {
	limits.Threads = max(limits.Threads, 1)
	return &Space{ctx: ctx, limits: limits, divisor: 1}
}

// Part returns a space that may hold one nth of what s may, for one thread. Closing s closes it too.
func (s *Space) Part(n int) *Space {
	part := &Space{ctx: s.ctx, limits: s.limits, divisor: s.divisor * int64(n)}
	part.limits.Threads = max(s.limits.Threads/n, 1)
	s.own(part.Close)
	return part
}

func (s *Space) own(release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.owned = append(s.owned, release)
}

// Close frees the space's arrays and files. The space can be used again.
func (s *Space) Close() {
	s.mu.Lock()
	owned := s.owned
	s.owned = nil
	s.mu.Unlock()
	for _, release := range owned {
		release()
	}
	s.Charge(-s.held.Load())
}

// Charge counts bytes that the component holds outside the space's arrays; a negative number gives them back.
func (s *Space) Charge(bytes int64) {
	s.held.Add(bytes)
	held.Add(bytes)
}

func (s *Space) budget() int64 {
	if s.limits.Memory > 0 {
		return s.limits.Memory
	}
	return defaultBudget()
}

// Fits reports whether the space may hold that many bytes more.
func (s *Space) Fits(more int64) bool {
	own, all := s.held.Load()+more, held.Load()+more
	if s.limits.Memory <= 0 && all < smallestDefault {
		return true
	}
	share := s.budget() / s.divisor
	return own <= share/assuredFraction || own <= share && all <= s.budget()
}

// blockBytes is the size of a read or write. A few hundred buffers of this size fit in the budget.
func (s *Space) blockBytes() int { return int(min(max(s.budget()/s.divisor/1024, 256), 256<<10)) }

// Threads is how many threads the component may use.
func (s *Space) Threads() int { return s.limits.Threads }

var errInterrupted = errors.New("interrupted")

func (s *Space) stopIfInterrupted() {
	if s.ctx.Err() != nil {
		panic(lang.Halt{Err: errInterrupted})
	}
}

// Parallel runs tasks 0 to n-1 on the space's threads. The first panic ends them, and goes on in the caller.
func (s *Space) Parallel(n int, task func(i int)) {
	var (
		next    atomic.Int64
		running sync.WaitGroup
		failure atomic.Pointer[any]
	)
	work := func() {
		defer func() {
			if r := recover(); r != nil {
				failure.CompareAndSwap(nil, &r)
			}
		}()
		for i := int(next.Add(1)) - 1; i < n && failure.Load() == nil; i = int(next.Add(1)) - 1 {
			s.stopIfInterrupted()
			task(i)
		}
	}
	for range min(n, s.limits.Threads) - 1 {
		running.Go(work)
	}
	work()
	running.Wait()
	if r := failure.Load(); r != nil {
		panic(*r)
	}
}
