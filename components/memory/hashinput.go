package memory

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/hashorder"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/spill"
)

var hashInput = &component.Spec{
	Name: "tHashInput",
	Doc:  "Reads the rows of a tHashOutput, by position. It fails if that has not begun.",
	Settings: []component.Setting{
		component.ComponentName("LIST", "The tHashOutput.").Needed(),
		component.Flag("RELEASE_CACHE", false, "Frees the rows afterwards."),
		component.Inert("LINK_WITH", "BASE_FILE_PATH"),
	},
	Outputs: flow,
	DefaultSchema: func(n *component.Node) batch.Schema {
		if first := owner(n); first != nil {
			return first.Schema
		}
		return nil
	},
	Globals: []component.Global{component.LinesOut},
	Nulls:   component.AnyNulls,
	Traits:  component.Traits{Mode: component.Parallel},
	Example: hashExample,
	Check:   checkHashInput,
}

func checkHashInput(n *component.Node) component.Opener {
	first := checkOwner(n)
	if first == nil {
		return nil
	}
	if len(n.Schema) == 0 && len(first.Schema) > 0 {
		n.Errorf(n.Span, "missing-schema", "%s needs a schema, or else must come after %s in the script", n.Name, first.Name)
	}
	carry, release := n.CarryByPosition(first.Schema, n.Schema), n.Flag("RELEASE_CACHE")
	return func(r *component.Run) (component.Operator, error) {
		store, found := r.Resource(first.Name).(*hashStore)
		if !found {
			return nil, lang.NewThrowable(lang.RuntimeException, "The hash is not initialized : The hash must exist before you read from it")
		}
		end := func() {
			if release {
				r.Keep(first.Name, nil)
			}
		}
		if store.log != nil {
			return &logReader{store: store, carry: carry, source: store.flushed(), end: end}, nil
		}
		return component.ProduceFunc(func() error {
			store.send(r, carry, store.order())
			end()
			return nil
		}), nil
	}
}

// logReader sends the rows that a store's log had when it began.
type logReader struct {
	store  *hashStore
	carry  *component.Carry
	source spill.Source
	end    func()
}

func (s *hashStore) flushed() spill.Source {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log.Flush()
	return s.log.Source()
}

func (r *logReader) NewReader(l *component.Lane) component.ChunkReader {
	carrier := r.carry.For(l)
	return spill.NewReader(l, &r.store.codec, r.source, r.store.schema, func(b *batch.Batch) { carrier.Send(l.Main, b) })
}

func (r *logReader) End() error {
	r.end()
	return nil
}

func (s *hashStore) order() []int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.hashes) == 0 {
		return nil
	}
	return hashorder.Order(s.hashes)
}
