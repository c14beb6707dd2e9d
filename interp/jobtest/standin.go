package jobtest

import (
	"fmt"
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/text"
)

// standIn returns a Spec with the links that a component may have. original is nil for one that the catalog lacks.
func standIn(original *component.Spec, lines component.Global) *component.Spec {
	spec := &component.Spec{
		Name: "stand-in", Outputs: []component.Connector{component.Flow, component.Reject}, Globals: []component.Global{lines},
		Traits: component.Traits{Mode: component.InOrder},
	}
	if original != nil {
		spec.Role, spec.DefaultSchema = original.Role, original.DefaultSchema
		spec.Settings = slices.DeleteFunc(slices.Clone(original.Settings), func(s component.Setting) bool { return s.Kind == component.ImportSetting })
	}
	return spec
}

// skipped does nothing, and lets its rows through.
func skipped(original *component.Spec) *component.Spec {
	spec := standIn(original, component.LinesIn)
	spec.Input = component.MaybeRows | component.ByName
	spec.Check = func(n *component.Node) component.Opener {
		if n.Input != nil {
			return component.DoNothing(n)
		}
		return func(*component.Run) (component.Operator, error) {
			return component.ProduceFunc(func() error { return nil }), nil
		}
	}
	return spec
}

// sourceOf sends the given rows each time that it runs.
func sourceOf(rows *Rows, original *component.Spec) *component.Spec {
	spec := standIn(original, component.LinesOut)
	spec.Check = func(n *component.Node) component.Opener {
		given, err := typedRows(rows, withPatterns(n.Schema))
		if err != nil {
			n.Errorf(n.Span, "test-rows", "the rows for %s: %v", n.Name, err)
		}
		return func(r *component.Run) (component.Operator, error) {
			return component.ProduceFunc(func() error {
				out := r.Main.Emitter()
				for row := range given.Len() {
					if out.CopyRow(out.Add(int64(row)), given, row); !out.Emit() {
						break
					}
				}
				return nil
			}), nil
		}
	}
	return spec
}

func typedRows(rows *Rows, schema batch.Schema) (*batch.Batch, error) {
	if schema.Dynamic() >= 0 {
		return nil, fmt.Errorf("rows cannot stand in for the Dynamic column %s", schema[schema.Dynamic()].Name)
	}
	positions, err := positionsIn(schema.Names(), rows.Columns)
	if err != nil {
		return nil, err
	}
	typed := batch.New(schema)
	for row := range rows.Values {
		typed.AddRow(int64(row))
	}
	for i, position := range positions {
		column := &schema[position]
		parser := text.NewParser(column, text.Options{})
		for row, values := range rows.Values {
			if values[i] == Null {
				continue
			}
			if err := parser.Parse(typed.Cols[position], row, values[i]); err != nil {
				return nil, fmt.Errorf("row %d, column %s: %q is not a valid %s", row+1, column.Name, values[i], column.Type)
			}
		}
	}
	return typed, nil
}
