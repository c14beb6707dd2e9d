package component

import (
	"iter"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/closure"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// Lane is a component's part of one thread.
type Lane struct {
	Traffic
	Node *Node
	Env  *lang.Env
	// Java compiles the component's Java for this thread.
	Java *closure.Machine
	// Input is the current row of the input. Java reads it under the link's name.
	Input *batch.Cursor
	// Main is the main output. Each row sent to it also runs the component's iterate links.
	Main *Output

	bound    map[*typed.Row]*batch.Cursor
	pending  []flusher
	placed   bool
	placedAt int64
}

// Traffic is what the engine does for a lane.
type Traffic interface {
	// Sender returns the function that delivers a batch to some links, and then runs the iterate links if asked to.
	Sender(links []*Link, iterate bool) func(*batch.Batch)
	// Cursor returns the current row of a link.
	Cursor(*typed.Row) *batch.Cursor
	// BatchRows is the most rows to send at once. It is 1 where the order of effects would show, and a component
	// with several outputs must then send each row as soon as it has it.
	BatchRows() int
	// Stopped reports that the flow has failed or was interrupted, so that more rows are of no use.
	Stopped() bool
	// Recycles reports whether a source may reuse the memory behind its strings once a chunk is committed.
	Recycles() bool
	// Drop reports a bad row that is skipped. It makes the run exit 3. A negative origin is no row in particular.
	Drop(origin int64, reason error)
	// Sequenced runs f once every earlier chunk has passed this call, and never two at once. It lets a Parallel
	// component keep private state, such as the keys seen so far, without holding up the components after it.
	// A ChunkReader may call it once for each chunk. It returns false, without running f, if the flow has failed.
	Sequenced(f func()) bool
	// MayDefer reports whether nobody could tell if the component held its rows back until its input has ended.
	MayDefer() bool
	// LastBatch tells the engine that a ChunkReader's next Send is its last of the chunk.
	LastBatch()
}

// LostPart is the reason to give [Traffic.Drop] when a row is delivered, but without some of its data.
type LostPart struct{ Err error }

func (l LostPart) Error() string { return l.Err.Error() }

type flusher interface{ Flush() }

// NewLane is for the engine.
func NewLane(n *Node, env *lang.Env, input *batch.Cursor, traffic Traffic) *Lane {
	l := &Lane{Traffic: traffic, Node: n, Env: env, Input: input}
	l.Java = &closure.Machine{Env: env, Cursor: l.cursor}
	l.Main = l.output("FLOW", true)
	return l
}

func (l *Lane) cursor(row *typed.Row) *batch.Cursor {
	if cursor := l.bound[row]; cursor != nil {
		return cursor
	}
	if l.Node.Input != nil && row == l.Node.Input.Row {
		return l.Input
	}
	return l.Cursor(row)
}

// Bind says where Java finds a row. Call it before compiling that Java.
func (l *Lane) Bind(row *typed.Row, cursor *batch.Cursor) {
	if l.bound == nil {
		l.bound = map[*typed.Row]*batch.Cursor{}
	}
	l.bound[row] = cursor
}

// Rows walks a batch, keeping Input on the current row.
func (l *Lane) Rows(in *batch.Batch) iter.Seq[int] {
	return func(yield func(int) bool) {
		for row := range in.Len() {
			if l.Seek(in, row); !yield(row) {
				return
			}
		}
		l.placed = false
	}
}

// Seek puts Input on a row, and places any failure from now on at that row.
func (l *Lane) Seek(in *batch.Batch, row int) {
	*l.Input.Row = row
	l.Place(in.Origin[row])
}

// Place places any failure from now on at the row with that origin.
func (l *Lane) Place(origin int64) { l.placed, l.placedAt = true, origin }

// Placed is for the engine: it returns, and forgets, where a failure belongs.
func (l *Lane) Placed() (origin int64, placed bool) {
	placed, l.placed = l.placed, false
	return l.placedAt, placed
}

// Flush sends what the lane's emitters and pickers hold. The engine calls it after each part of the component.
func (l *Lane) Flush() {
	for _, p := range l.pending {
		p.Flush()
	}
}

// Output is where rows go. Sending to one that is not linked is harmless.
type Output struct {
	Schema batch.Schema
	Linked bool
	// Send takes a batch through everything downstream. It returns nothing: if a component there fails, the engine
	// withholds the later rows from every branch and ends the flow.
	Send func(*batch.Batch)

	lane   *Lane
	unused []bool
}

// Needs reports whether anything downstream reads a column. If not, only its length has to be right.
func (o *Output) Needs(column int) bool { return o.unused == nil || !o.unused[column] }

// Output returns the output of a connector.
func (l *Lane) Output(connector string) *Output { return l.output(connector, false) }

func (l *Lane) output(connector string, iterate bool) *Output {
	var links []*Link
	wanted := l.Node.Spec.Connector(connector)
	for _, link := range l.Node.Out {
		if wanted != nil && link.Connector == wanted && !wanted.Named {
			links = append(links, link)
		}
	}
	o := &Output{Schema: l.Node.OutputSchema(connector), Linked: len(links) > 0, Send: l.Sender(links, iterate), lane: l}
	if len(links) == 1 && !links[0].Watched {
		o.unused = links[0].Unused
	}
	return o
}

// To returns the output of one link of a Named connector.
func (l *Lane) To(link *Link) *Output {
	return &Output{Schema: link.Schema, Linked: true, Send: l.Sender([]*Link{link}, false), lane: l}
}
