// Package control holds the components that decide what runs when: pre- and post-jobs, loops, child jobs and the context.
package control

import (
	"context"
	"time"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Specs lists the family.
func Specs() []*component.Spec {
	return []*component.Spec{
		prejob, postjob, parallelize, runJob, flowToIterate, loop, foreach, infiniteLoop, sleep, contextLoad, contextDump, msgBox, system,
	}
}

var (
	flow             = []component.Connector{component.Flow}
	currentIteration = component.Global{Name: "CURRENT_ITERATION", Type: lang.IntegerClass.Type(), Doc: "The number of the iteration, from 1."}
)

// iterator runs a component's iterate links.
type iterator struct {
	run   *component.Run
	tick  batch.Batch
	count int32
}

func newIterator(r *component.Run) *iterator {
	return &iterator{run: r, tick: batch.Batch{Origin: []int64{0}}}
}

// next runs one iteration, and reports whether there may be another.
func (it *iterator) next() bool { return it.nextAt(int64(it.count)) }

// nextAt is next for the input row with that origin.
func (it *iterator) nextAt(origin int64) bool {
	it.tick.Origin[0] = origin
	it.count++
	it.run.SetGlobal(currentIteration.Name, it.count)
	it.run.Main.Send(&it.tick)
	return !it.run.Stopped()
}

// pause waits, unless the job is stopped first.
func pause(ctx context.Context, d time.Duration) error {
	if d < 0 {
		return lang.NewThrowable(lang.IllegalArgument, "timeout value is negative")
	}
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
