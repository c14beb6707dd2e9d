// Package transform holds the components that filter, reshape and convert rows as they stream by.
package transform

import (
	"cmp"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Specs returns the components of the family.
func Specs() []*component.Spec {
	return []*component.Spec{
		filterRow(), filterColumns(), unite(), replicate(), replace(), replaceList(), convertType(), sampleRow(), splitRow(),
		intervalMatch(), fuzzyMatch(), memorizeRows(), schemaComplianceCheck(),
		joinRows(), normalize(), extractDelimitedFields(), extractRegexFields(), extractPositionalFields(),
	}
}

var (
	streaming = component.Traits{Mode: component.Parallel, Forgets: true}
	// rowWise is for those that never count or remember rows.
	rowWise   = component.Traits{Mode: component.Parallel, Forgets: true, Partitioning: component.EachRow}
	mainOnly  = []component.Connector{component.Flow}
	canReject = []component.Connector{component.Flow, component.Reject}
)

// stateless opens a component whose lanes share nothing. newLane returns what a lane does with each batch.
func stateless(newLane func(*component.Lane) component.ProcessFunc) component.Opener {
	return func(*component.Run) (component.Operator, error) { return lanes(newLane), nil }
}

func lanes(newLane func(*component.Lane) component.ProcessFunc) component.LaneFunc {
	return func(l *component.Lane) component.Processor { return newLane(l) }
}

// carrying opens a component that only sends its input on under another schema.
func carrying(carry *component.Carry) component.Opener {
	return stateless(func(l *component.Lane) component.ProcessFunc {
		carrier := carry.For(l)
		return func(in *batch.Batch) error {
			carrier.Send(l.Main, in)
			return nil
		}
	})
}

// unchanged is the carry of a picker whose rows already have the component's schema.
func unchanged(n *component.Node) *component.Carry { return n.CarryByPosition(n.Schema, n.Schema) }

// nameInput lets the component's Java call its input input_row.
func nameInput(n *component.Node) { n.AddRow("input_row", n.Input.Row) }

// position numbers the rows of a flow across lanes.
type position struct{ seen int64 }

// claim returns how many rows came before a batch, or false if the flow has failed.
func (p *position) claim(l *component.Lane, in *batch.Batch) (before int64, ok bool) {
	ok = l.Sequenced(func() { before, p.seen = p.seen, p.seen+int64(in.Len()) })
	return before, ok
}

// numbersRejects is for a component that calls claimFor, since only one process can know a row's position.
func numbersRejects(n *component.Node) {
	if n.Output(component.Reject.Name) != nil {
		n.Traits.Partitioning = &component.Partitioning{Why: "the messages on its reject link count the rows before"}
	}
}

// claimFor is claim for the line numbers of rejected rows. Without a REJECT link nobody sees them, and no lane waits.
func (p *position) claimFor(rejects *component.Rejects, l *component.Lane, in *batch.Batch) (before int64, ok bool) {
	if !rejects.Linked() {
		return 0, true
	}
	return p.claim(l, in)
}

// compare is Java's compareTo on two values that are not null and have the same storage.
func compare(a *batch.Vector, i int, b *batch.Vector, j int) int {
	switch a.Storage {
	case batch.InInts:
		return cmp.Compare(a.Ints[i], b.Ints[j])
	case batch.InFloats:
		return int(lang.CompareDoubles(a.Floats[i], b.Floats[j]))
	case batch.InStrings:
		return int(lang.CompareStrings(a.Strings[i], b.Strings[j]))
	case batch.InDates:
		return cmp.Compare(a.Dates[i].Millis, b.Dates[j].Millis)
	case batch.InDecimals:
		return a.Decimals[i].Cmp(b.Decimals[j])
	default:
		return int(lang.Compare(a.Get(i), b.Get(j)))
	}
}

// textColumn returns the String column of schema that a setting names, or -1 after reporting an error.
func textColumn(s component.Settings, name string, schema batch.Schema) int {
	column := s.Column(name, schema)
	if column >= 0 && schema[column].Type.Kind != lang.KindString {
		s.Invalid(name, "%s is %s, but must be id_String", schema[column].Name, schema[column].TypeID())
		return -1
	}
	return column
}

func textAt(v *batch.Vector, row int) lang.Opt[string] {
	return lang.Opt[string]{V: v.Strings[row], Valid: !v.Null[row]}
}

func setText(v *batch.Vector, row int, value lang.Opt[string]) {
	v.Strings[row], v.Null[row] = value.V, !value.Valid
}

// editor presents a batch with private copies of some String columns, which a component may then change.
type editor struct {
	view   batch.Batch
	copies map[int]*batch.Vector
}

func newEditor(columns []int) *editor {
	e := &editor{copies: map[int]*batch.Vector{}}
	for _, column := range columns {
		e.copies[column] = batch.NewVector(lang.StringType)
	}
	return e
}

func (e *editor) edit(in *batch.Batch) *batch.Batch {
	e.view.Origin, e.view.Cols = in.Origin, append(e.view.Cols[:0], in.Cols...)
	for column, own := range e.copies {
		own.Null, own.Strings = append(own.Null[:0], in.Cols[column].Null...), append(own.Strings[:0], in.Cols[column].Strings...)
		e.view.Cols[column] = own
	}
	return &e.view
}
