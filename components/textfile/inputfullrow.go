package textfile

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

func inputFullRow() *component.Spec {
	return lineSpec(&component.Spec{
		Name:     "tFileInputFullRow",
		Doc:      "Reads each row of a text file whole, into a String column that is named `line` unless the schema says otherwise.",
		Settings: lineSettings(component.Unsupported("RANDOM", "Pick rows with tSampleRow, or with tFilterRow and Math.random()."), component.Inert("NB_RANDOM")),
		Example: component.Example{
			Script: example.Script(example.Step{Type: "tFileInputFullRow", Settings: `FILENAME: "\"notes.txt\"", HEADER: "1"`}, example.Log),
			Files:  map[string]string{"notes.txt": "Notes\nbuy bolts; 4\n"},
			Prints: "buy bolts; 4\n",
		},
		DefaultSchema: oneColumn("line", lang.StringType),
		Check:         checkInputFullRow,
	})
}

func checkInputFullRow(n *component.Node) component.Opener {
	for _, column := range n.Schema {
		if !column.IsText() {
			n.Errorf(column.Span, "schema-mismatch", "%s reads text, so %s must be id_String", n.Type, column.Name)
		}
	}
	in, parser := checkLines(n), text.NewRowParser(n.Schema, nil, "", text.Options{})
	parse := func(out *batch.Batch, row int, line string) error { return parser.Parse(out, row, []string{line}) }
	return func(r *component.Run) (component.Operator, error) {
		s, err := in.open(r)
		if err == nil {
			s.newParser = func() rowParser { return parse }
		}
		return s, err
	}
}
