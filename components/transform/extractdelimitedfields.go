package transform

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
)

func extractDelimitedFields() *component.Spec {
	return &component.Spec{
		Name:     "tExtractDelimitedFields",
		Doc:      "Splits one column into several at a separator." + extractorDoc,
		Settings: cuttingSettings(component.String("FIELDSEPARATOR", `";"`, `The separator, a regular expression: write a bar as "\\|".`).Needed()),
		Input:    component.Rows,
		Outputs:  canReject, Traits: rowWise, Globals: []component.Global{component.LinesOut},
		Example: component.Example{
			Script: example.Script(example.Rows("size", "640x480"), example.Step{
				Type: "tExtractDelimitedFields", Columns: "width:Integer height:Integer", Settings: `FIELD: "size", FIELDSEPARATOR: "\"x\""`,
			}, example.Log),
			Prints: "640|480\n",
		},
		Check: checkExtractDelimitedFields,
	}
}

// separatorRegex reads a separator that is a regular expression, which users often forget.
func separatorRegex(n *component.Node, name string) component.Value[*regex.Pattern] {
	separator := n.Regex(name)
	if pattern, constant := separator.Constant(); constant && (pattern.Source == "|" || pattern.Source == ".") {
		n.Warnf(n.At(name), "bad-setting", `%s is a regular expression, so "%s" splits at every character: write "\\%[2]s"`, name, pattern.Source)
	}
	return separator
}

func checkExtractDelimitedFields(n *component.Node) component.Opener {
	e, separator := checkCutter(n, true), separatorRegex(n, "FIELDSEPARATOR")
	return func(r *component.Run) (component.Operator, error) {
		pattern := separator.Get(r)
		cut := func(pieces []string, whole lang.Opt[string]) ([]string, error) {
			if whole.Valid {
				pieces = pattern.SplitInto(pieces, whole.V, -1)
			}
			if e.trims {
				trimAll(pieces)
			}
			return pieces, nil
		}
		return e.begin(r).cutting(func() cutter { return cut }), nil
	}
}
