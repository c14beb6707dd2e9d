package json

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/component"
)

const errorField = "errorJSONField"

var extractFields = &component.Spec{
	Name: "tExtractJSONFields",
	Doc: "Makes a row of each item that a query finds in a column's JSON. A column without a query copies the input column of its name, " +
		"and a null makes no row." + queryDoc,
	Settings: []component.Setting{
		component.ColumnName("JSONFIELD", "The input column with the JSON."),
		component.Choice("READ_BY", "The language of the queries.", "JSONPATH", "XPATH"),
		pathLoop, tree.Queries("MAPPING_4_JSONPATH", "For JsonPath: each column's query."), loopAsRoot,
		xpathLoop, tree.Queries("MAPPING", "For XPath: each column's query."),
		component.Flag("DIE_ON_ERROR", false, "Fails at the first bad document or item."),
		component.Flag("SPLIT_LIST", true, "Makes a row of each item when the JsonPath loop gives an array. Otherwise the array is one item."),
		component.Inert("JSON_PATH_VERSION", "JDK_VERSION", "DESTINATION", "ENCODING"),
	},
	Input:   component.Rows,
	Outputs: []component.Connector{component.Flow, tree.Reject(errorField)},
	Globals: []component.Global{tree.Lines},
	Traits:  component.Traits{Mode: component.Parallel, Forgets: true},
	Example: component.Example{
		Script: example.Script(example.Rows("order lines", `A7;[{\"sku\":\"bolt\"},{\"sku\":\"nut\"}]`), example.Step{
			Type: "tExtractJSONFields", Columns: "order sku",
			Settings: `JSONFIELD: "lines", JSON_LOOP_QUERY: "\"$[*]\"",
    MAPPING_4_JSONPATH { SCHEMA_COLUMN: "sku", QUERY: "\"sku\"" }`,
		}, example.Log),
		Prints: "A7|bolt\nA7|nut\n",
	},
	Check: func(n *component.Node) component.Opener {
		options := tree.Options{Language: tree.XPathOverJSON, Loop: xpathLoop.Name, Table: "MAPPING", ErrorField: errorField}
		// Jobs older than JsonPath have no READ_BY.
		if n.Choice("READ_BY") == "JSONPATH" && (n.Given("READ_BY") || !n.Given(xpathLoop.Name) || n.Given(pathLoop.Name)) {
			options.Language, options.Loop, options.Table = tree.JSONPath, pathLoop.Name, "MAPPING_4_JSONPATH"
			options.DollarIsDocument, options.KeepsArray = !n.Flag(loopAsRoot.Name), !n.Flag("SPLIT_LIST")
		}
		return tree.CheckField(n, "JSONFIELD", options)
	},
}
