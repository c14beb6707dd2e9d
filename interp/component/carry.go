package component

import (
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Carry says which column of one schema fills each column of another. Columns are shared, not copied.
type Carry struct {
	From, To batch.Schema
	// Sources has an index into From for each column of To, or -1 for the type default.
	Sources []int
}

// CarryByName pairs columns of the same name, reporting those whose types Talend's Java could not assign.
func (n *Node) CarryByName(from, to batch.Schema) *Carry {
	return n.NewCarry(from, to, func(i int) int { return from.Index(to[i].Name) })
}

// CarryByPosition pairs columns by their position.
func (n *Node) CarryByPosition(from, to batch.Schema) *Carry {
	return n.NewCarry(from, to, func(i int) int {
		if i < len(from) {
			return i
		}
		return -1
	})
}

// NewCarry pairs each column of to with the one of from that source returns, if any.
func (n *Node) NewCarry(from, to batch.Schema, source func(column int) int) *Carry {
	c := &Carry{From: from, To: to, Sources: make([]int, len(to))}
	for i := range to {
		c.Sources[i] = source(i)
		if j := c.Sources[i]; j >= 0 && !assignable(from[j].Type, to[i].Type) {
			n.Errorf(to[i].Span, "schema-mismatch", "%s: the column %s is %s here, but arrives as %s", n.Name, to[i].Name, to[i].Type, from[j].Type)
			c.Sources[i] = -1
		}
	}
	return c
}

func assignable(from, to *lang.Type) bool {
	widens := to.IsPrimitive() && from.Kind.IsNumeric() && from.Kind < to.Kind && to.Kind != lang.KindChar
	return from.Unboxed().Same(to.Unboxed()) || to.Class == lang.ObjectClass || widens
}

// Carrier applies a Carry on one lane.
type Carrier struct {
	*Carry
	lane *Lane
	view batch.Batch
	own  []*batch.Vector
}

// For returns the Carrier of a lane.
func (c *Carry) For(l *Lane) *Carrier {
	return &Carrier{Carry: c, lane: l, view: batch.Batch{Cols: make([]*batch.Vector, len(c.To))}, own: batch.New(c.To).Cols}
}

// View returns in as a batch of the other schema; the caller may fill in the columns that have no source. If a null
// meets a column that is not nullable, the batch stops short of that row, which is placed and returned as an error.
func (c *Carrier) View(in *batch.Batch) (*batch.Batch, error) {
	rows, failure := in.Len(), error(nil)
	for i, source := range c.Sources {
		if source >= 0 && c.To[i].Type.IsPrimitive() && !c.From[source].Type.IsPrimitive() {
			if row := slices.Index(in.Cols[source].Null[:rows], true); row >= 0 {
				rows, failure = row, lang.NewThrowable(lang.NullPointer, "%s is null, but the column is not nullable", c.To[i].Name)
			}
		}
		c.view.Cols[i] = c.column(c.own[i], in, source)
	}
	if c.view.Origin = in.Origin; failure != nil {
		c.lane.Place(in.Origin[rows])
		return c.view.Slice(0, rows), failure
	}
	return &c.view, nil
}

func (c *Carrier) column(own *batch.Vector, in *batch.Batch, source int) *batch.Vector {
	if source >= 0 && in.Cols[source].Type.Kind == own.Type.Kind {
		return in.Cols[source]
	}
	own.Resize(in.Len())
	for row := range in.Len() {
		switch {
		case source < 0:
			own.SetDefault(row)
		case own.Storage == batch.InFloats && in.Cols[source].Storage == batch.InInts:
			own.Null[row], own.Floats[row] = false, float64(in.Cols[source].Ints[row])
			if own.Type.Kind == lang.KindFloat {
				own.Floats[row] = float64(float32(in.Cols[source].Ints[row]))
			}
		default:
			own.Copy(row, in.Cols[source], row)
		}
	}
	return own
}

// Send sends the View of in, and ends the component if that fails.
func (c *Carrier) Send(out *Output, in *batch.Batch) {
	view, err := c.View(in)
	if out.Send(view); err != nil {
		panic(&Raised{Err: err})
	}
}
