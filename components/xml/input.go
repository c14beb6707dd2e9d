package xml

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/component"
)

const queryDoc = " docs/json-and-xml.md describes the queries and the values that they give."

var querySettings = []component.Setting{
	component.String("LOOP_QUERY", "", "The XPath of the nodes to make rows of.").Needed(),
	tree.Queries("MAPPING", "Each column's XPath, starting at the loop node."),
	component.Int("LIMIT", "", "The most loop nodes to read; blank or negative reads all."),
	component.Flag("IGNORE_NS", false, "Removes the prefixes from the document and the queries."),
}

func checkQueries(n *component.Node) tree.Options {
	return tree.Options{Language: tree.XPath, Loop: "LOOP_QUERY", Table: "MAPPING", Limit: n.Int("LIMIT"), IgnoreNamespaces: n.Flag("IGNORE_NS")}
}

var fileInput = &component.Spec{
	Name: "tFileInputXML",
	Doc:  "Makes a row of each node that an XPath finds in an XML file. A column without a query reads the element of its own name." + queryDoc,
	Settings: append(append(tree.FileSettings(), querySettings...),
		component.Encoding(),
		component.Choice("GENERATION_MODE", "Talend's parser. All give the rows of Dom4j, and a file streams whenever its queries allow it.", "Dom4j", "Xerces", "SAX"),
		component.Flag("USE_SEPARATOR", false, "With Xerces, joins the texts below an element. It is not supported."),
		component.Inert("FIELD_SEPARATOR", "TMP_FILENAME", "IGNORE_DTD"),
	),
	Outputs: []component.Connector{component.Flow, component.Reject},
	Nulls:   component.AnyNulls,
	Globals: []component.Global{tree.Lines},
	Traits:  component.Traits{Mode: component.Parallel},
	Example: component.Example{
		Script: example.Script(example.Step{
			Type: "tFileInputXML", Columns: "order:Integer sku",
			Settings: `FILENAME: "\"orders.xml\"", LOOP_QUERY: "\"/orders/order/line\"",
    MAPPING { SCHEMA_COLUMN: "order", QUERY: "\"../@id\"" }`,
		}, example.Log),
		Files:  map[string]string{"orders.xml": "<orders>\n  <order id=\"7\"><line><sku>bolt</sku></line><line><sku>nut</sku></line></order>\n</orders>\n"},
		Prints: "7|bolt\n7|nut\n",
	},
	Check: func(n *component.Node) component.Opener {
		if n.Choice("GENERATION_MODE") == "Xerces" && n.Flag("USE_SEPARATOR") {
			n.Invalid("USE_SEPARATOR", "this is not supported; use concat() in the query")
		}
		return tree.CheckFile(n, tree.CheckFileName(n), checkQueries(n))
	},
}

const errorField = "errorXMLField"

var extractField = &component.Spec{
	Name: "tExtractXMLField",
	Doc: "Makes a row of each node that an XPath finds in a String or Document column. A column without a query copies the input " +
		"column of its name, and a null makes no row." + queryDoc,
	Settings: append([]component.Setting{
		component.ColumnName("XMLFIELD", "The input column with the XML."),
		component.Flag("DIE_ON_ERROR", false, "Fails at the first bad document or node."),
		component.Unsupported("USE_XML_FIELD", "It belongs to Talend MDM; put the XML in a column."),
		component.Unsupported("USE_ITEMS", "It belongs to Talend MDM; write the whole path in LOOP_QUERY."),
		component.Inert("XML_TEXT", "XML_PREFIX", "LOOP_QUERY_BASE"),
	}, querySettings...),
	Input:   component.Rows,
	Outputs: []component.Connector{component.Flow, tree.Reject(errorField)},
	Globals: []component.Global{tree.Lines},
	Traits:  component.Traits{Mode: component.Parallel, Forgets: true},
	Example: component.Example{
		Script: example.Script(example.Rows("order xml", "A7;<lines><sku>bolt</sku><sku>nut</sku></lines>"), example.Step{
			Type: "tExtractXMLField", Columns: "order sku",
			Settings: `XMLFIELD: "xml", LOOP_QUERY: "\"/lines/sku\"", MAPPING { SCHEMA_COLUMN: "sku", QUERY: "\".\"" }`,
		}, example.Log),
		Prints: "A7|bolt\nA7|nut\n",
	},
	Check: func(n *component.Node) component.Opener {
		options := checkQueries(n)
		options.ErrorField = errorField
		return tree.CheckField(n, "XMLFIELD", options)
	},
}
