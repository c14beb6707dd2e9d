// Package console holds the components that print.
package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

// Specs lists the family.
func Specs() []*component.Spec { return []*component.Spec{logRow} }

var logRow = &component.Spec{
	Name: "tLogRow",
	Doc:  "Prints rows on standard output: a line each, as one table, or as a card each.",
	Settings: []component.Setting{
		component.Flag("BASIC_MODE", true, "Prints a line for each row, unless another mode is on."),
		component.Flag("TABLE_PRINT", false, "Prints one table once the input has ended."),
		component.Flag("VERTICAL", false, "Prints a card for each row."),
		component.String("FIELDSEPARATOR", `"|"`, "What stands between the values of a line."),
		component.Flag("PRINT_HEADER", false, "Starts the lines with the column names, joined by tabs."),
		component.Flag("PRINT_UNIQUE_NAME", false, "Starts each line with the component's name."),
		component.Flag("PRINT_COLNAMES", false, "Puts the column's name before each value of a line."),
		component.Flag("USE_FIXED_LENGTH", false, "Right-aligns the values of a line."),
		component.Table("LENGTHS", "The widths for USE_FIXED_LENGTH.", component.SchemaColumn, component.Int("LENGTH", "10", "The column's width.")),
		component.Flag("PRINT_UNIQUE", true, "Titles a card with the component's name, unless another title is on."),
		component.Flag("PRINT_LABEL", false, "Titles a card with the component's label."),
		component.Flag("PRINT_UNIQUE_LABEL", false, "Titles a card with both."),
		component.Inert("PRINT_CONTENT_WITH_LOG4J"),
	},
	Input:   component.Rows | component.ByName,
	Outputs: []component.Connector{component.Flow},
	Globals: []component.Global{component.LinesIn},
	Traits:  component.Traits{Mode: component.Parallel, Effects: lang.Prints, Forgets: true},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tFixedFlowInput", NAME: "parts" }
  setSettings { USE_INLINECONTENT: "true", INLINECONTENT: "bolt;4\nwasher;12" }
  addSchema { NAME: "parts"
    addColumn { NAME: "name", TYPE: "id_String" }
    addColumn { NAME: "qty", TYPE: "id_Integer" } }
}
addComponent {
  setComponentDefinition { TYPE: "tLogRow", NAME: "stock" }
  setSettings { TABLE_PRINT: "true" }
}
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "parts", TARGET: "stock" }
`,
		Prints: ".------+---.\n|  stock   |\n|=-----+--=|\n|name  |qty|\n|=-----+--=|\n|bolt  |4  |\n|washer|12 |\n'------+---'\n\n",
	},
	Check: checkLogRow,
}

func checkLogRow(n *component.Node) component.Opener {
	switch {
	case n.Flag("TABLE_PRINT"):
		n.Traits = component.Traits{Mode: component.InOrder, Forgets: true}
		title := n.Label()
		return func(r *component.Run) (component.Operator, error) {
			return &table{run: r, title: title, cells: cells{schema: n.Schema}}, nil
		}
	case n.Flag("VERTICAL"):
		n.Traits.Mode = component.InOrder
		title := n.Name
		if n.Flag("PRINT_LABEL") {
			title = n.Label()
		} else if n.Flag("PRINT_UNIQUE_LABEL") {
			title += "--" + n.Label()
		}
		return func(r *component.Run) (component.Operator, error) {
			return &cards{run: r, title: title, cells: cells{schema: n.Schema}}, nil
		}
	}
	return checkLines(n)
}

// cells turns the columns of a batch into text, a Dynamic column as its fields.
type cells struct {
	schema     batch.Schema
	columns    batch.Schema
	vectors    []*batch.Vector
	formatters []text.Formatter
}

func (c *cells) load(in *batch.Batch) {
	var columns batch.Schema
	if columns, c.vectors = batch.Flatten(c.schema, in); c.formatters == nil || !columns.Matches(c.columns) {
		c.columns, c.formatters = columns, text.Formatters(columns, text.Options{NoExponent: true})
	}
}

// row returns the values as strings of their own.
func (c *cells) row(row int) []lang.Opt[string] {
	values := make([]lang.Opt[string], len(c.vectors))
	for i, v := range c.vectors {
		if !v.Null[row] {
			values[i] = lang.Some(lang.View(c.formatters[i](nil, v, row)))
		}
	}
	return values
}

// lines is the basic mode.
type lines struct {
	component.NoEnd
	prefix, separator string
	names             bool
	widths            []int
	headerDue         bool // it waits for the first row if there is a Dynamic column
}

func checkLines(n *component.Node) component.Opener {
	template := lines{names: n.Flag("PRINT_COLNAMES"), headerDue: n.Flag("PRINT_HEADER")}
	if n.Flag("PRINT_UNIQUE_NAME") {
		template.prefix = "[" + n.Name + "] "
	}
	var widths []component.Value[int]
	if n.Flag("USE_FIXED_LENGTH") {
		for _, row := range n.PerColumn("LENGTHS", n.Schema) {
			widths = append(widths, row.Int("LENGTH"))
		}
	}
	separator := n.String("FIELDSEPARATOR")
	return func(r *component.Run) (component.Operator, error) {
		op := template
		op.separator = separator.Get(r)
		for _, width := range widths {
			op.widths = append(op.widths, width.Get(r))
		}
		if n.Schema.Dynamic() >= 0 {
			return &op, nil
		}
		return &op, op.printHeader(r.Env, n.Schema)
	}
}

func (op *lines) printHeader(env *lang.Env, columns batch.Schema) (err error) {
	if op.headerDue {
		op.headerDue = false
		_, err = fmt.Fprintln(env.Out, strings.Join(columns.Names(), "\t"))
	}
	return err
}

func (op *lines) NewLane(l *component.Lane) component.Processor {
	return &lineWriter{lines: op, lane: l, cells: cells{schema: l.Node.Schema}}
}

type lineWriter struct {
	*lines
	cells
	lane  *component.Lane
	spool component.Spool
}

func (w *lineWriter) Process(in *batch.Batch) error {
	w.load(in)
	for row := range w.lane.Rows(in) {
		line := append(w.spool.Text, w.prefix...)
		for i, v := range w.vectors {
			if i > 0 {
				line = append(line, w.separator...)
			}
			if w.names {
				line = append(append(line, w.columns[i].Name...), ": "...)
			}
			if start := len(line); !v.Null[row] {
				if line = w.formatters[i](line, v, row); i < len(w.widths) {
					line = slices.Insert(line, start, []byte(spaces(w.widths[i]-lang.Length(lang.View(line[start:]))))...)
				}
			}
		}
		w.spool.Text = append(line, '\n')
		w.spool.EndRow(in.Origin[row])
	}
	w.lane.Main.Send(in)
	return nil
}

func (w *lineWriter) Commit(cut int64) error {
	printed, _ := w.spool.Take(cut)
	if len(printed) == 0 {
		return nil
	}
	if err := w.printHeader(w.lane.Env, w.columns); err != nil {
		return err
	}
	_, err := w.lane.Env.Out.Write(printed)
	return err
}
