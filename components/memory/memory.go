// Package memory holds the components that keep rows in memory from one subjob, iteration or job to another.
package memory

import (
	"sync"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

// Specs lists the family.
func Specs() []*component.Spec {
	return []*component.Spec{hashOutput, hashInput, bufferOutput, bufferInput, iterateToFlow}
}

var flow = []component.Connector{component.Flow}

// keeping makes it one step to find or create a store, since threads may race to be first.
var keeping sync.Mutex

// kept returns the job's resource under a key, making it if there is none.
func kept[T component.Resource](r *component.Run, key string, create func() T) T {
	keeping.Lock()
	defer keeping.Unlock()
	resource, found := r.Resource(key).(T)
	if !found {
		resource = create()
		r.Keep(key, resource)
	}
	return resource
}

// table is rows that several threads may add to and read.
type table struct {
	mu     sync.Mutex
	schema batch.Schema
	rows   *batch.Batch
}

func newTable(schema batch.Schema) *table { return &table{schema: schema, rows: batch.New(schema)} }

// send sends the rows that are there now, in the given order or else as they came. They are copied, since Java
// downstream may change its input.
func (t *table) send(r *component.Run, carry *component.Carry, order []int) {
	t.mu.Lock()
	stored, total := t.rows, t.rows.Len()
	t.mu.Unlock()
	carrier, out := carry.For(r.Lane), batch.New(t.schema)
	var picked []int32
	for from := 0; from < total && !r.Stopped(); from += len(picked) {
		picked = batch.Resized(picked, min(r.BatchRows(), total-from))
		for i := range picked {
			if picked[i] = int32(from + i); order != nil {
				picked[i] = int32(order[from+i])
			}
		}
		t.mu.Lock()
		out.Gather(stored, picked)
		t.mu.Unlock()
		for i := range out.Origin {
			out.Origin[i] = int64(from + i)
		}
		carrier.Send(r.Main, out)
	}
}
