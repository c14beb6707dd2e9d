package join

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/rows"
	"github.com/jobscript/jobscript/interp/spill"
)

// Asker is a lane of a component that probes tables with a whole batch at a time.
type Asker interface {
	component.Processor
	// Keys returns what Process would look up in a table, or nil if it cannot tell.
	Keys(table int, in *batch.Batch) []*batch.Vector
	// Prober returns what Process looks it up with.
	Prober(table int) *Prober
}

// Operator returns the operator of a component whose lanes are Askers. tables has nil for one that is not probed a
// batch at a time.
//
// Probing a table on disk takes a read for each row. So where nobody can tell, the main rows wait in a log until the
// input has ended, all their keys are looked up together, and the rows are then processed with their matches at hand.
func Operator(r *component.Run, tables []*Table, newLane func(*component.Lane) Asker) component.Operator {
	b := &backlog{space: spill.Open(r.Context(), r.Limits()), newLane: newLane, askers: map[*component.Lane]Asker{}}
	for i, t := range tables {
		if t == nil || t.onDisk == nil {
			continue
		}
		if questions := t.onDisk.NewQuestions(b.space); questions != nil {
			b.tables = append(b.tables, askedTable{Table: t, index: i, questions: questions})
		}
	}
	if b.tables == nil {
		return component.LaneFunc(func(l *component.Lane) component.Processor { return newLane(l) })
	}
	b.rows = b.space.NewFile().NewLog()
	return b
}

type askedTable struct {
	*Table
	index     int
	questions *spill.Questions
}

// backlog holds the main rows. The key of each has a ticket for each table.
type backlog struct {
	space   *spill.Space
	tables  []askedTable
	codec   rows.Codec
	rows    *spill.Log
	started atomic.Bool
	source  spill.Source

	newLane func(*component.Lane) Asker
	mu      sync.Mutex
	askers  map[*component.Lane]Asker
}

const noTicket = 0xFF

func (b *backlog) askerOf(l *component.Lane) Asker {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.askers[l] == nil {
		b.askers[l] = b.newLane(l)
	}
	return b.askers[l]
}

// used returns the columns of the main link that the component reads.
func used(l *component.Lane, in *batch.Batch) (columns []*batch.Vector) {
	for i, v := range in.Cols {
		if unused := l.Node.Input.Unused; unused == nil || !unused[i] {
			columns = append(columns, v)
		}
	}
	return columns
}

func (b *backlog) NewLane(l *component.Lane) component.Processor {
	asker, tickets, known := b.askerOf(l), make([]byte, len(b.tables)), make([]*Prober, len(b.tables))
	var encoded rows.Encoded
	return component.ProcessFunc(func(in *batch.Batch) error {
		if !b.started.Load() && !l.MayDefer() {
			return asker.Process(in)
		}
		b.started.Store(true)
		for i, t := range b.tables {
			known[i] = nil
			if keys := asker.Keys(t.index, in); keys != nil {
				known[i] = asker.Prober(t.index)
				known[i].encode(t.Table, keys, in.Len())
			}
		}
		encoded.Load(&b.codec, used(l, in), in.Len())
		l.Sequenced(func() {
			for row := range in.Len() {
				for i, prober := range known {
					if tickets[i] = noTicket; prober != nil {
						tickets[i] = b.tables[i].questions.Ask(prober.Key(row))
					}
				}
				b.rows.Append(tickets, encoded.Row(row))
			}
		})
		return nil
	})
}

// HasDeferred implements [component.Deferrer].
func (b *backlog) HasDeferred() bool { return b.started.Load() }

// NewReader is first called before any other thread has started.
func (b *backlog) NewReader(l *component.Lane) component.ChunkReader {
	if b.source == nil {
		for _, t := range b.tables {
			t.questions.Finish()
		}
		b.rows.Flush()
		b.source = b.rows.Source()
	}
	return &backlogReader{backlog: b, lane: l, asker: b.askerOf(l), in: batch.New(l.Node.Input.Schema)}
}

func (b *backlog) End() error {
	b.space.Close()
	return nil
}

func (b *backlog) Abort() { b.space.Close() }

type backlogReader struct {
	*backlog
	lane  *component.Lane
	asker Asker
	chunk spill.Chunk
	in    *batch.Batch
	kept  []byte
}

// answer is what a table has for a row, if it was asked.
type answer struct {
	values       []byte
	asked, found bool
}

// Claim collects the answers too, since they have to be read in order.
func (r *backlogReader) Claim() (bool, error) {
	if !r.source.Claim(&r.chunk) {
		return false, nil
	}
	r.chunk.Load()
	if r.kept = r.kept[:0]; !r.lane.Recycles() {
		r.chunk.Abandon()
		r.kept = make([]byte, 0, cap(r.kept))
	}
	for i, t := range r.tables {
		p := r.asker.Prober(t.index)
		p.answers = slices.Grow(p.answers[:0], len(r.chunk.Keys))
		for _, tickets := range r.chunk.Keys {
			a := answer{asked: tickets[i] != noTicket}
			if a.asked {
				a.values, a.found = t.questions.Answer(tickets[i])
				r.kept = append(r.kept, a.values...)
				a.values = r.kept[len(r.kept)-len(a.values):]
			}
			p.answers = append(p.answers, a)
		}
	}
	return true, nil
}

func (r *backlogReader) Emit() error {
	r.in.Resize(len(r.chunk.Values))
	spill.Decode(&r.codec, r.chunk.Values, &batch.Batch{Cols: used(r.lane, r.in), Origin: r.in.Origin}, r.chunk.First)
	r.lane.Input.Cols, *r.lane.Input.Row = r.in.Cols, 0
	return r.asker.Process(r.in)
}
