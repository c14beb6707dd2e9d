package component

import "github.com/jobscript/jobscript/interp/batch"

// Opener is a component's begin part. Within a flow, components begin from the last back to the source.
type Opener func(*Run) (Operator, error)

// Operator is a component between its begin and its end. One that takes rows is also a [Processor] or [Laned]; a
// source is also a [Producer] or a [Splitter]; one that holds resources is also an [Aborter].
//
// Any method may fail by returning an error or by throwing a Java exception.
type Operator interface {
	// End is the end part. It runs from the source forward, may still send rows, and is followed by the
	// component's triggers.
	End() error
}

// Processor takes rows. A failure is placed at the row that [Lane.Rows] or [Lane.Seek] was on: the rows before it
// are delivered, and none after it.
type Processor interface {
	Process(in *batch.Batch) error
}

// Laned makes a Processor for each thread. NewLane may be called from any of them.
type Laned interface {
	NewLane(*Lane) Processor
}

// Committer is a Processor that holds back what it did. Commit is called for each chunk in input order, never two
// at once, and must leave out the rows whose origin is cut or more.
type Committer interface {
	Commit(cut int64) error
}

// Producer is a source that runs on one thread. It sends rows through the Run's own lane until [Lane.Stopped].
type Producer interface {
	Produce() error
}

// Splitter is a source whose chunks are decoded on all threads.
type Splitter interface {
	NewReader(*Lane) ChunkReader
}

// Deferrer is a Parallel component that may hold rows back until its input ends, if [Lane.MayDefer] allows it. If it
// has, it is then run as a source, before its End.
type Deferrer interface {
	Splitter
	HasDeferred() bool
}

// ChunkReader reads chunks for one thread.
type ChunkReader interface {
	// Claim takes the next chunk of the input, or returns false at its end. No two run at once.
	Claim() (bool, error)
	// Emit sends the claimed chunk's rows. Their origins need to increase only within the chunk.
	Emit() error
}

// Locator is a Producer or ChunkReader that can say where a row came from, as in "orders.csv:12".
type Locator interface {
	Locate(origin int64) string
}

// Aborter releases what an operator holds when its subjob fails. It is called instead of End, or after a failed End.
type Aborter interface {
	Abort()
}

// NoEnd is embedded by operators that have nothing to do at their end.
type NoEnd struct{}

// End implements [Operator].
func (NoEnd) End() error { return nil }

// ProcessFunc is an operator, or a lane's Processor, that is a single function.
type ProcessFunc func(in *batch.Batch) error

// Process implements [Processor].
func (f ProcessFunc) Process(in *batch.Batch) error { return f(in) }

// End implements [Operator].
func (ProcessFunc) End() error { return nil }

// LaneFunc is an operator that is only its NewLane.
type LaneFunc func(*Lane) Processor

// NewLane implements [Laned].
func (f LaneFunc) NewLane(l *Lane) Processor { return f(l) }

// End implements [Operator].
func (LaneFunc) End() error { return nil }

// ProduceFunc is a source that is a single function.
type ProduceFunc func() error

// Produce implements [Producer].
func (f ProduceFunc) Produce() error { return f() }

// End implements [Operator].
func (ProduceFunc) End() error { return nil }

// PassThrough sends its input on. It suits a ByName component.
var PassThrough = LaneFunc(func(l *Lane) Processor {
	return ProcessFunc(func(in *batch.Batch) error {
		l.Main.Send(in)
		return nil
	})
})

// Action runs act once if the component starts a subjob, or else for each row before passing it on. It suits a
// MaybeRows|ByName component in the RowByRow mode.
func Action(act func(*Run) error) Opener {
	return func(r *Run) (Operator, error) {
		return ProcessFunc(func(in *batch.Batch) error {
			if err := act(r); err != nil {
				return err
			}
			r.Main.Send(in)
			return nil
		}), nil
	}
}

// DoNothing is the Check of a component that only has links.
func DoNothing(*Node) Opener {
	return func(*Run) (Operator, error) { return PassThrough, nil }
}
