package component

import (
	"fmt"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Emitter builds an output row by row. What it holds is sent when Process, Produce, Emit or End returns, even with
// an error; a row that was added but not emitted is not.
type Emitter struct {
	*batch.Batch
	Output *Output

	complete int
}

// Emitter returns a new emitter. Make it once for a lane, not for each batch.
func (o *Output) Emitter() *Emitter {
	e := &Emitter{Batch: batch.New(o.Schema), Output: o}
	o.lane.pending = append(o.lane.pending, e)
	return e
}

// Add starts a row of type defaults and returns its index. Adding again before Emit discards it.
func (e *Emitter) Add(origin int64) int {
	if e.Len() != e.complete {
		e.Resize(e.complete)
	}
	return e.AddRow(origin)
}

// Emit completes the row. It returns false once more rows are of no use.
func (e *Emitter) Emit() bool {
	if e.complete = e.Len(); e.complete < e.Output.lane.BatchRows() {
		return true
	}
	e.Flush()
	return !e.Output.lane.Stopped()
}

// Flush sends the completed rows now.
func (e *Emitter) Flush() {
	if e.complete > 0 {
		e.Resize(e.complete)
		e.complete = 0
		// The rows stay in place afterwards, since Java elsewhere may still read the last one.
		e.Output.Send(e.Batch)
	}
}

// Picker sends some rows of the input on, unchanged. Like an Emitter, it is flushed when Process returns.
type Picker struct {
	output *Output
	carry  *Carrier
	from   *batch.Batch
	rows   []int32
	picked *batch.Batch
}

// Picker returns a new picker. carry says how the input's columns become the output's.
func (o *Output) Picker(carry *Carry) *Picker {
	p := &Picker{output: o, carry: carry.For(o.lane), picked: batch.New(carry.From)}
	o.lane.pending = append(o.lane.pending, p)
	return p
}

// Pick adds a row of the batch that is being processed. Rows are picked in order, each at most once.
func (p *Picker) Pick(in *batch.Batch, row int) {
	p.from, p.rows = in, append(p.rows, int32(row))
}

// Flush sends the picked rows now.
func (p *Picker) Flush() {
	rows, picked := p.rows, p.from
	if p.rows = p.rows[:0]; len(rows) == 0 {
		return
	}
	if len(rows) < picked.Len() {
		p.picked.Gather(picked, rows)
		picked = p.picked
	}
	p.carry.Send(p.output, picked)
}

// Rejects handles bad rows as Talend's components do: they are fatal, or go to the REJECT link, or are dropped.
type Rejects struct {
	lane          *Lane
	die           bool
	emitter       *Emitter
	carry         []int
	code, message int
}

// Rejects returns the handler for a lane. from is the schema of the rows that will be rejected.
func (l *Lane) Rejects(from batch.Schema, dieOnError bool) *Rejects {
	r := &Rejects{lane: l, die: dieOnError}
	if out := l.Output(Reject.Name); out.Linked {
		r.emitter, r.code, r.message = out.Emitter(), out.Schema.Index("errorCode"), out.Schema.Index("errorMessage")
		for _, column := range out.Schema {
			i := from.Index(column.Name)
			if i >= 0 && from[i].Type.Kind != column.Type.Kind {
				i = -1
			}
			r.carry = append(r.carry, i)
		}
	}
	return r
}

// Linked reports whether bad rows go to a REJECT link.
func (r *Rejects) Linked() bool { return r.emitter != nil && !r.die }

// Add handles one bad row, and returns the error if it is fatal. code and message fill errorCode, unless blank, and
// errorMessage; [AtLine] makes the usual message.
func (r *Rejects) Add(from *batch.Batch, row int, reason error, code, message string) error {
	switch origin := from.Origin[row]; {
	case r.die:
		r.lane.Place(origin)
		return reason
	case r.emitter == nil:
		r.lane.Drop(origin, reason)
	default:
		out := r.emitter.Add(origin)
		for i, source := range r.carry {
			if source >= 0 {
				r.emitter.Cols[i].Copy(out, from.Cols[source], row)
			}
		}
		if r.code >= 0 && code != "" {
			r.emitter.Cols[r.code].Set(out, code)
		}
		if r.message >= 0 {
			r.emitter.Cols[r.message].Set(out, message)
		}
		r.emitter.Emit()
	}
	return nil
}

// AtLine is Talend's errorMessage: the reason, and how many rows the component handled before this one.
func AtLine(reason error, rowsBefore int64) string {
	return fmt.Sprintf("%s - Line: %d", Message(reason), rowsBefore)
}

// Spool holds the text of a sink's rows until Commit.
type Spool struct {
	// Text is appended to by the sink.
	Text []byte
	// Ends and Origins have an item for each row: where it ends in Text, and where it came from.
	Ends    []int
	Origins []int64
}

// EndRow marks the end of a row.
func (s *Spool) EndRow(origin int64) {
	s.Ends, s.Origins = append(s.Ends, len(s.Text)), append(s.Origins, origin)
}

// Take empties the spool and returns the rows before cut, which stay valid until the next append.
func (s *Spool) Take(cut int64) (text []byte, ends []int) {
	rows := len(s.Ends)
	for rows > 0 && s.Origins[rows-1] >= cut {
		rows--
	}
	if ends = s.Ends[:rows]; rows > 0 {
		text = s.Text[:ends[rows-1]]
	}
	s.Text, s.Ends, s.Origins = s.Text[:0], s.Ends[:0], s.Origins[:0]
	return text, ends
}

// SendNamed sends one row, whose columns take the values that go by their names.
func (o *Output) SendNamed(origin int64, values map[string]lang.Object) {
	out := batch.New(o.Schema)
	row := out.AddRow(origin)
	for i, column := range o.Schema {
		out.Cols[i].Set(row, values[column.Name])
	}
	o.Send(out)
}
