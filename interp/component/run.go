package component

import (
	"context"
	"errors"
	"fmt"

	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/policy"
)

// Run is one component from its begin to its end. Its Lane is the one that a source, and an operator that is not
// Laned, sends rows through.
type Run struct {
	*Lane
	Host
}

// Host is what the engine does for a running component.
type Host interface {
	Conductor
	// Lookup returns the operator that has read a lookup link. If the link Reloads, it runs the lookup first.
	Lookup(*Link) (Operator, error)
	// Resource returns what a component has kept under a key in this run of the job, such as a connection, or nil.
	Resource(key string) Resource
	// Keep stores a resource until the job ends or the key is kept again, then closes it. Nil only closes it.
	Keep(key string, r Resource)
	// Hide keeps a secret out of every message.
	Hide(secret string)
	// Noticef tells the user something on standard error, after the component's name.
	Noticef(format string, args ...any)
	// Lose reports rows that are lost together, such as those of a transaction that is never committed. Like
	// Drop, it makes the run exit 3. It may be called after the component's end.
	Lose(rows int64, reason error)
	// RowsIn is the number of rows that the component has received and committed.
	RowsIn() int64
	// Limits returns what the run may use.
	Limits() Limits
}

// Limits bound a run.
type Limits struct {
	Threads int
	// BatchRows is the most rows in a batch.
	BatchRows int
	// Memory is how many bytes sorts, groups and lookups may hold before they spill to disk.
	Memory int64
}

// Resource is something that outlives a component, such as a shared connection.
type Resource interface {
	Close() error
}

// Context is cancelled by Ctrl-C.
func (r *Run) Context() context.Context { return r.Env.Ctx }

// LikeTalend reports whether the run follows Talend in that case.
func (l *Lane) LikeTalend(c policy.LikeTalend) bool { return l.Env.Policy.Has(c) }

// SetGlobal sets one of the component's variables in globalMap. The value is a Java one: int32 for an Integer.
func (r *Run) SetGlobal(suffix string, value lang.Object) {
	r.Env.Globals.Set(r.Node.Name+"_"+suffix, value)
}

// Swallow handles an error that concerns no single row while die-on-error is off: Talend prints it and carries on.
func (r *Run) Swallow(err error) {
	r.SetGlobal("ERROR_MESSAGE", Message(err))
	r.Noticef("%v", err)
}

// Skip is Swallow for a step, such as an upload, whose work stays undone. The run then exits 3, so that it does not pass
// for a clean one.
func (r *Run) Skip(err error) {
	r.SetGlobal("ERROR_MESSAGE", Message(err))
	r.Lose(0, fmt.Errorf("%w; the job goes on without this step", err))
}

// Tolerate returns the error of a step if the component is to die of it or the run was interrupted, and else skips the step.
func (r *Run) Tolerate(err error, dieOnError bool) error {
	if err == nil || dieOnError || r.Context().Err() != nil {
		return err
	}
	r.Skip(err)
	return nil
}

// Message is what Java's getMessage would return for err.
func Message(err error) string {
	return lang.AsThrowable(err).CauseMessage()
}

// Die is the error of a component that ends the job on purpose, with an exit code.
type Die struct {
	Code int
	Err  error
}

func (d *Die) Error() string { return d.Err.Error() }

func (d *Die) Unwrap() error { return d.Err }

// MissingFile handles an input file that could not be opened. It returns nil if the component is to carry on with no
// rows, as Talend's does while die-on-error is off.
func (r *Run) MissingFile(path string, cause error, dieOnError bool) error {
	if inner := errors.Unwrap(cause); inner != nil {
		cause = inner
	}
	text := []rune(cause.Error())
	err := lang.NewThrowable(lang.FileNotFound, "%s (%s)", path, fmt.Sprintf("%c%s", text[0]&^0x20, string(text[1:])))
	switch {
	case dieOnError:
		return err
	case !r.LikeTalend(policy.MissingFile):
		return &policy.Strict{Case: policy.MissingFile, Err: err}
	}
	r.Swallow(err)
	return nil
}
