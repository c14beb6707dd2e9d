// Package code holds the components that run a job's own Java.
package code

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// Specs lists the family.
func Specs() []*component.Spec {
	return []*component.Spec{java, javaRow, javaFlex, libraryLoad, setGlobalVar, rowGenerator}
}

var flow = []component.Connector{component.Flow}

// addRows lets the component's Java read input_row, and assign its output as output_row or by the link's name.
func addRows(n *component.Node) *typed.Row {
	output := &typed.Row{Name: "output_row", Schema: n.Schema, Span: n.Span, Writable: true}
	n.AddRow(output.Name, output)
	if link := n.Output(component.Flow.Name); link != nil {
		n.AddRow(link.Name, output)
	}
	if n.Input != nil {
		n.AddRow("input_row", n.Input.Row)
	}
	return output
}

// standingRow binds a row to values that stay from one input row to the next, as the fields of Talend's one output
// object do.
func standingRow(l *component.Lane, row *typed.Row) *batch.Batch {
	cursor := batch.NewCursor(row.Schema)
	l.Bind(row, cursor)
	return &batch.Batch{Cols: cursor.Cols, Origin: []int64{0}}
}
