package lang

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/jobscript/jobscript/interp/paths"
	"github.com/jobscript/jobscript/interp/policy"
)

// Process is what one JVM would hold: the state shared by a job and all of its children.
type Process struct {
	Ctx      context.Context
	Out, Err *Stream
	Paths    paths.Map
	// DryRun forbids writing, sending and deleting anything.
	DryRun bool

	statics sync.Map
	exitMu  sync.Mutex
	atExit  []func()
}

// AtExit registers what to do once the top job has ended, such as closing a connection that several jobs share.
func (p *Process) AtExit(f func()) {
	p.exitMu.Lock()
	defer p.exitMu.Unlock()
	p.atExit = append(p.atExit, f)
}

// Finish runs what [Process.AtExit] registered. No job may be running.
func (p *Process) Finish() {
	for _, f := range p.atExit {
		f()
	}
	p.atExit = nil
}

// NewProcess starts a process that prints to the given writers.
func NewProcess(ctx context.Context, stdout, stderr io.Writer) *Process {
	p := &Process{Ctx: ctx, Out: NewStream(stdout, true), Err: NewStream(stderr, false)}
	p.Err.follows = p.Out
	return p
}

// Spawn returns a process with its own static state, which prints to the same streams.
func (p *Process) Spawn(ctx context.Context) *Process {
	return &Process{Ctx: ctx, Out: p.Out, Err: p.Err, Paths: p.Paths, DryRun: p.DryRun}
}

// Static returns the process's one value of type T, such as the table of sequences. T guards itself against threads.
func Static[T any](p *Process) *T {
	key := (*T)(nil)
	value, found := p.statics.Load(key)
	if !found {
		value, _ = p.statics.LoadOrStore(key, new(T))
	}
	return value.(*T)
}

// Env is what running Java can reach. Each thread has its own.
type Env struct {
	*Process
	Policy  policy.LikeTalend
	Globals *Globals
	Context *Context
	// Shared holds the variables that one component's Java declares and a later one uses.
	Shared *Globals
	Job    Job
	Arena
}

// Job identifies one run of one job.
type Job struct {
	Name, Version, Project, ID, ContextName string
	PID, RootPID, FatherPID                 string
	Started                                 time.Time
}

// NewEnv returns the environment of a job that has no context variables.
func NewEnv(p *Process) *Env {
	return &Env{Process: p, Globals: NewGlobals(), Context: NewContext(nil), Shared: NewGlobals()}
}

// Fork returns the same environment for another thread.
func (e *Env) Fork() *Env {
	fork := *e
	fork.Arena = Arena{}
	return &fork
}

// Path applies --map-path to a path that Java code is about to use, throwing IOException if it cannot exist here.
func (e *Env) Path(path string) string {
	mapped, err := e.Paths.Resolve(path)
	if err != nil {
		Throw(IOException, "%v", err)
	}
	return mapped
}

// Arena makes strings without one allocation each:
//
//	text := env.Text()
//	text = append(text, ...)
//	return env.Keep(text)
//
// Nothing else may use the arena between the two calls.
type Arena struct {
	block []byte
	used  int
}

const (
	firstArenaBlock = 1 << 9
	largeArenaBlock = 1 << 17
	arenaHeadroom   = 1 << 8
)

// Text returns an empty buffer to append to.
func (a *Arena) Text() []byte { return a.Reserve(arenaHeadroom) }

// Reserve is Text with room for at least so many bytes.
func (a *Arena) Reserve(size int) []byte {
	if len(a.block)-a.used < size {
		a.block, a.used = make([]byte, max(min(2*len(a.block), largeArenaBlock), firstArenaBlock, size)), 0
	}
	return a.block[a.used:a.used]
}

// Keep turns the buffer from Text into a string.
func (a *Arena) Keep(text []byte) string {
	// A text that outgrew the block has moved to an allocation of its own.
	if cap(text) == len(a.block)-a.used {
		a.used += len(text)
	}
	return View(text)
}

// Recycle overwrites the strings kept so far. The engine calls it only when no component still holds one.
func (a *Arena) Recycle() { a.used = 0 }
