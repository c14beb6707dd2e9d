package memory

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/hashorder"
	"github.com/jobscript/jobscript/interp/java/lang"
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
	Traits:  component.Traits{Mode: component.InOrder},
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
		return component.ProduceFunc(func() error {
			if store.send(r, carry, store.order()); release {
				r.Keep(first.Name, nil)
			}
			return nil
		}), nil
	}
}

func (s *hashStore) order() []int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.hashes) == 0 {
		return nil
	}
	return hashorder.Order(s.hashes)
}
