package xml

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/internal/separators"
	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var writeField = &component.Spec{
	Name: "tWriteXMLField",
	Doc:  "Builds XML from a row, or a group of rows, and puts it in a String or Document column.",
	Settings: append(append(tree.TemplateSettings(), separators.Settings()...),
		component.ColumnName("XMLFIELD", "The output column for the XML."),
		tree.GroupBys(), generationMode, emptyElements, writesSchema,
		component.Flag("REMOVE_HEADER", false, "Leaves out the XML declaration."),
		component.Flag("EXPAND_EMPTY_ELM", false, "Writes an empty element as `<a></a>`."),
		component.Flag("COMPACT_FORMAT", false, "Writes no line ends or indentation."),
		component.Encoding(),
		component.Inert("CREATE", "XSD_FILE", "DESTINATION"),
	),
	Input:   component.Rows,
	Outputs: []component.Connector{component.Flow},
	Globals: []component.Global{component.LinesOut},
	Traits:  component.Traits{Mode: component.Parallel, Forgets: true},
	Example: component.Example{
		Script: example.Script(example.Rows("sku", "bolt", "nut"), example.Step{
			Type: "tWriteXMLField", Columns: "xml",
			Settings: `XMLFIELD: "xml", REMOVE_HEADER: "true", COMPACT_FORMAT: "true",
    ROOT { PATH: "/order" }, LOOP { PATH: "/order/sku", COLUMN: "sku" }`,
		}, example.Log),
		Prints: "<order><sku>bolt</sku></order>\n<order><sku>nut</sku></order>\n",
	},
	Check: checkWriteField,
}

func checkWriteField(n *component.Node) component.Opener {
	plain, headless, encoding := n.Choice(generationMode.Name) == "Null", n.Flag("REMOVE_HEADER"), tree.CheckEncoding(n)
	style := tree.Style{Indent: !n.Flag("COMPACT_FORMAT"), Plain: plain, ExpandEmpty: plain || n.Flag("EXPAND_EMPTY_ELM")}
	options := tree.BuildOptions{SkipEmpty: !n.Flag(emptyElements.Name), Separators: separators.Check(n)}
	target := n.Schema.Index(n.Plain("XMLFIELD"))
	return tree.CheckWriter(n, "XMLFIELD", options, func(r *component.Run) tree.Finish {
		if n.Schema[target].Type.Class == lang.DocumentClass {
			return func(b *tree.Builder) (lang.Object, error) { return b.Document(), nil }
		}
		var header, footer string
		if style.Indent {
			header, footer = "\n", "\n"
		}
		if header = tree.Declaration(encoding.Or(r, tree.Encoding{Name: "UTF-8"}).Name) + header; headless {
			header = ""
		}
		return func(b *tree.Builder) (lang.Object, error) {
			return lang.View(append(b.AppendXML([]byte(header), style), footer...)), nil
		}
	})
}
