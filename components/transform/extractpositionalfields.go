package transform

import (
	"slices"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/internal/fixedwidth"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func extractPositionalFields() *component.Spec {
	return &component.Spec{
		Name: "tExtractPositionalFields",
		Doc:  "Cuts one column into several of fixed widths." + extractorDoc + " FIELD itself is not copied.",
		Settings: cuttingSettings(fixedwidth.Pattern(), component.Flag("ADVANCED_OPTION", false, "Uses FORMATS instead of PATTERN."),
			fixedwidth.Formats(component.ColumnName("COLUMN", "The column that takes the field."))),
		Input:   component.Rows,
		Outputs: canReject, Traits: rowWise, Globals: []component.Global{component.LinesOut},
		Example: component.Example{
			Script: example.Script(example.Rows("iban", "NO9386011117947"), example.Step{
				Type: "tExtractPositionalFields", Columns: "country check:Integer account", Settings: `FIELD: "iban", PATTERN: "\"2,2,*\""`,
			}, example.Log),
			Prints: "NO|93|86011117947\n",
		},
		Check: checkExtractPositionalFields,
	}
}

func checkExtractPositionalFields(n *component.Node) component.Opener {
	e := checkCutter(n, false)
	e.absent = lang.Opt[string]{}
	var pattern component.Value[[]fixedwidth.Field]
	var formats []fixedwidth.Format
	if n.Flag("ADVANCED_OPTION") {
		fresh := e.targets
		e.targets = nil
		for _, cells := range n.Table("FORMATS") {
			column := cells.Column("COLUMN", n.Schema)
			if !slices.Contains(fresh, column) {
				column = -1
			}
			e.targets, formats = append(e.targets, column), append(formats, fixedwidth.CheckFormat(cells))
		}
	} else {
		pattern = component.Parsed(n.Settings, "PATTERN", fixedwidth.ParsePattern)
	}
	return func(r *component.Run) (component.Operator, error) {
		fields := pattern.Or(r, fixedwidth.Fields(r, formats))
		fields = fields[:min(len(fields), len(e.targets))]
		return e.begin(r).cutting(func() cutter {
			ruler := new(fixedwidth.Ruler)
			return func(pieces []string, whole lang.Opt[string]) ([]string, error) {
				pieces, err := ruler.Cut(pieces, whole.V, fields)
				if e.trims {
					trimAll(pieces)
				}
				for i := range pieces {
					pieces[i] = fields[i].Unpad(pieces[i])
				}
				return pieces, err
			}
		}), nil
	}
}
