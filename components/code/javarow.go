package code

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

var javaRow = &component.Spec{
	Name: "tJavaRow",
	Doc: "Runs Java statements for each row, to fill `output_row` from `input_row`. No column is copied unasked: one that " +
		"the code does not assign keeps its value from the previous row, and starts as null or 0. `continue` skips the row.",
	Settings: []component.Setting{
		component.Code("CODE", "The statements."), component.Imports("IMPORT"), component.Inert("GENERATE_CODE"),
	},
	Input:   component.Rows,
	Outputs: flow,
	Globals: []component.Global{component.LinesOut},
	Traits:  component.Traits{Mode: component.Parallel, Forgets: true, Partitioning: component.EachRow},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "start" }
  setSettings { CODE: 'output_row.name = " ada ";' }
  addSchema { addColumn { NAME: "name", TYPE: "id_String" } }
}
addComponent {
  setComponentDefinition { TYPE: "tJavaRow", NAME: "tidy" }
  setSettings { CODE: "output_row.name = input_row.name.trim().toUpperCase();" }
}
addComponent { setComponentDefinition { TYPE: "tLogRow", NAME: "log" } }
addConnection { TYPE: "FLOW", NAME: "raw", SOURCE: "start", TARGET: "tidy" }
addConnection { TYPE: "FLOW", NAME: "clean", SOURCE: "tidy", TARGET: "log" }
`,
		Prints: "ADA\n",
	},
	Check: checkJavaRow,
}

func checkJavaRow(n *component.Node) component.Opener {
	output := addRows(n)
	n.Scope.InRowLoop = true
	code := n.Program(true, n.Text("CODE"))
	n.ReadsOnly(n.Input)
	carriesOver := !code.Invalid && code.CarriesOver(output)
	if carriesOver {
		n.JavaEffects |= lang.CarriesOver
	}
	return func(*component.Run) (component.Operator, error) {
		return component.LaneFunc(func(l *component.Lane) component.Processor {
			c := &rowCode{lane: l, out: batch.New(output.Schema)}
			if carriesOver {
				c.standing = standingRow(l, output)
			} else {
				l.Bind(output, &batch.Cursor{Cols: c.out.Cols, Row: &c.done})
			}
			c.run = l.Java.Program(code)
			return c
		}), nil
	}
}

// rowCode writes straight into the output vectors, unless values carry over through the standing row.
type rowCode struct {
	lane     *component.Lane
	run      func() typed.Jump
	out      *batch.Batch
	standing *batch.Batch
	done     int // the rows of out that are complete
	ready    int // the rows of out whose unassigned columns hold their defaults
}

func (c *rowCode) Process(in *batch.Batch) error {
	c.resize(in.Len())
	input, finished := c.lane.Input.Row, false
	defer func() { // the rows before an exception are delivered too
		if !finished {
			c.lane.Place(in.Origin[*input])
		}
		c.out.Resize(c.done)
		c.lane.Main.Send(c.out)
	}()
	for row, origin := range in.Origin {
		if *input = row; c.run() == typed.SkipRow {
			continue
		}
		if c.standing != nil {
			c.out.CopyRow(c.done, c.standing, 0)
		}
		c.out.Origin[c.done] = origin
		c.done++
	}
	finished = true
	return nil
}

func (c *rowCode) resize(rows int) {
	if c.done = 0; rows > c.ready {
		c.ready = 0 // growing may move the vectors, and copies only the rows that were sent
	}
	for c.out.Resize(rows); c.ready < rows; c.ready++ {
		for _, column := range c.out.Cols {
			column.SetDefault(c.ready)
		}
	}
}
