package json

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var writeField = &component.Spec{
	Name: "tWriteJSONField",
	Doc: "Builds JSON from a row, or a group of rows, and puts it in a column. The JSON is described as an XML tree; " +
		"docs/json-and-xml.md says how the one becomes the other.",
	Settings: append(tree.TemplateSettings(),
		component.ColumnName("JSONFIELD", "The output column for the JSON."),
		tree.GroupBys(),
		component.Flag("REMOVE_ROOT", false, "Leaves out the object that holds the root's name."),
		component.Flag("QUOTE_ALL_VALUES", false, "Writes numbers and booleans as strings."),
		component.Flag("QUOTE_NULL_VALUES", true, "With QUOTE_ALL_VALUES, keeps the text `null` a string."),
		component.Flag("ALLOW_EMPTY_STRINGS", false, "Writes `\"\"` and `null`, where Talend otherwise writes `[]`."),
		component.Inert("COMPACT_FORMAT", "JSON_STANDARD", "DESTINATION"),
		component.Unsupported("USE_SCIENTIFIC_NOTATION", "Format the number in a tMap."),
	),
	Input:   component.Rows,
	Outputs: []component.Connector{component.Flow},
	Globals: []component.Global{component.LinesOut},
	Traits:  component.Traits{Mode: component.Parallel, Forgets: true},
	Example: component.Example{
		Script: example.Script(example.Rows("id:Integer sku", "7;bolt", "7;nut"), example.Step{
			Type: "tWriteJSONField", Columns: "json",
			Settings: `JSONFIELD: "json", REMOVE_ROOT: "true", GROUPBYS { INPUT_COLUMN: "id" },
    ROOT { PATH: "/order", COLUMN: "", PATH: "/order/id", COLUMN: "id" },
    LOOP { PATH: "/order/skus", COLUMN: "sku" }`,
		}, example.Log),
		Prints: `{"id":7,"skus":["bolt","nut"]}` + "\n",
	},
	Check: func(n *component.Node) component.Opener {
		options := tree.BuildOptions{JSON: &tree.JSONOptions{
			RemoveRoot: n.Flag("REMOVE_ROOT"), QuoteAll: n.Flag("QUOTE_ALL_VALUES"), QuoteNull: n.Flag("QUOTE_NULL_VALUES"),
			AllowEmpty: n.Flag("ALLOW_EMPTY_STRINGS"),
		}}
		return tree.CheckWriter(n, "JSONFIELD", options, func(*component.Run) tree.Finish {
			return func(b *tree.Builder) (lang.Object, error) { return b.JSONText() }
		})
	},
}
