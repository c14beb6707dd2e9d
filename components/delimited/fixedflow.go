package delimited

import (
	"fmt"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
	"github.com/jobscript/jobscript/interp/text"
)

var fixedFlowInput = &component.Spec{
	Name: "tFixedFlowInput",
	Doc:  "Sends rows that the job itself states: as one row of expressions, as a table of them, or as delimited text.",
	Settings: []component.Setting{
		component.Int("NB_ROWS", "1", "How many times to send the rows."),
		component.Flag("USE_SINGLEMODE", true, "Sends the row in VALUES, evaluated each time, unless another mode is on."),
		component.Table("VALUES", "An expression for each column.", component.SchemaColumn, component.Java("VALUE", "", "Blank for the column's default.")),
		component.Flag("USE_INTABLE", false, "Sends the rows in INTABLE, evaluated once."),
		component.Table("INTABLE", "A row for each row to send, with a Java cell named after each column."),
		component.Flag("USE_INLINECONTENT", false, "Sends the rows in INLINECONTENT."),
		component.Plain("INLINECONTENT", "", "Delimited text, not Java. Empty lines are skipped, and an empty String is null."),
		component.String("FIELDSEPARATOR", `";"`, "What stands between the fields of INLINECONTENT."),
		component.String("ROWSEPARATOR", `"\n"`, "What ends its rows."),
	},
	Outputs: []component.Connector{component.Flow},
	Globals: []component.Global{component.LinesOut},
	Traits:  component.Traits{Mode: component.InOrder},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tFixedFlowInput", NAME: "tickets" }
  setSettings { NB_ROWS: "3", VALUES { SCHEMA_COLUMN: "id", VALUE: "Numeric.sequence(\"id\", 10, 10)" } }
  addSchema { NAME: "tickets", addColumn { NAME: "id", TYPE: "id_Integer" } }
}
addComponent { setComponentDefinition { TYPE: "tLogRow", NAME: "log" } }
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "tickets", TARGET: "log" }
`,
		Prints: "10\n20\n30\n",
	},
	Check: func(n *component.Node) component.Opener {
		times := n.Int("NB_ROWS")
		switch {
		case n.Flag("USE_INLINECONTENT"):
			return repeating(times, checkInlineContent(n))
		case n.Flag("USE_INTABLE"):
			return repeating(times, checkInlineTable(n))
		}
		return checkSingleRow(n, times)
	},
}

func checkSingleRow(n *component.Node, times component.Value[int]) component.Opener {
	values := make([]*typed.Unit, len(n.Schema))
	for i, row := range n.PerColumn("VALUES", n.Schema) {
		column := &n.Schema[i]
		if values[i] = row.RowExpr("VALUE", column.Type); values[i] == nil && !column.Default.IsBlank() {
			values[i] = n.RowExpr(column.Default, column.Type, nil)
		}
	}
	return func(r *component.Run) (component.Operator, error) {
		out, count := r.Main.Emitter(), times.Or(r, 1)
		cursor := &batch.Cursor{Cols: out.Cols, Row: new(0)}
		if link := n.Output("FLOW"); link != nil { // a value may read an earlier column of its own row
			r.Bind(link.Row, cursor)
		}
		var stores []func()
		for i, value := range values {
			if value != nil {
				stores = append(stores, r.Java.Store(value, cursor, i))
			}
		}
		return component.ProduceFunc(func() error {
			for origin := range int64(count) {
				r.Place(origin)
				*cursor.Row = out.Add(origin)
				for _, store := range stores {
					store()
				}
				if !out.Emit() {
					break
				}
			}
			return nil
		}), nil
	}
}

// fixedRows computes the rows to repeat.
type fixedRows func(r *component.Run, rows *batch.Batch) error

func repeating(times component.Value[int], compute fixedRows) component.Opener {
	return func(r *component.Run) (component.Operator, error) {
		rows, count := batch.New(r.Node.Schema), times.Or(r, 1)
		return component.ProduceFunc(func() error {
			out := r.Main.Emitter()
			for origin := range int64(count * rows.Len()) {
				if out.CopyRow(out.Add(origin), rows, int(origin)%rows.Len()); !out.Emit() {
					break
				}
			}
			return nil
		}), compute(r, rows)
	}
}

func checkInlineTable(n *component.Node) fixedRows {
	var table [][]component.Value[lang.Object]
	defaults := n.Defaults(n.Schema)
	for _, row := range n.Table("INTABLE") {
		values := make([]component.Value[lang.Object], len(n.Schema))
		for i, column := range n.Schema {
			if values[i] = row.Object(column.Name, column.Type); !values[i].IsSet() {
				values[i] = defaults[i]
			}
		}
		for _, cell := range row.Values.Children {
			if n.Schema.Index(cell.Key) < 0 && !n.Job.FromStudio {
				n.Errorf(cell.KeySpan, "unresolved-name", "INTABLE: there is no column %s", cell.Key).Suggest(cell.Key, n.Schema.Names())
			}
		}
		table = append(table, values)
	}
	return func(r *component.Run, rows *batch.Batch) error {
		for _, values := range table {
			row := rows.AddRow(0)
			for i, value := range values {
				rows.Cols[i].Set(row, value.Get(r))
			}
		}
		return nil
	}
}

func checkInlineContent(n *component.Node) fixedRows {
	content, field, row, defaults := n.Text("INLINECONTENT"), n.String("FIELDSEPARATOR"), n.String("ROWSEPARATOR"), n.Defaults(n.Schema)
	return func(r *component.Run, rows *batch.Batch) error {
		dialect := Dialect{Field: field.Get(r), Row: row.Get(r), SkipEmpty: true}
		lines, err := dialect.Split(content.Value)
		parser := text.NewRowParser(n.Schema, component.GetAll(r, defaults), n.Name,
			text.Options{Policy: r.Env.Policy, EmptyIsNull: true, EmptyIsZero: true, ListSeparator: dialect.Field})
		for i, fields := range lines {
			if err := parser.Parse(rows, rows.AddRow(0), fields); err != nil {
				return &component.Raised{Span: content.Span, Err: fmt.Errorf("row %d of INLINECONTENT: %w", i+1, err)}
			}
		}
		return err
	}
}
