package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Outcome is what became of a row.
type Outcome uint8

// The outcomes.
const (
	// Unsent rows are certainly not in the store.
	Unsent Outcome = iota
	Inserted
	Updated
	Deleted
	// Refused rows are bad in themselves.
	Refused
	// Unknown rows were sent, and no answer says whether they were stored.
	Unknown
	outcomes
)

// Row is one row on its way to a server.
type Row struct {
	// Key identifies the row in the store; "" if that is left to the server.
	Key  string
	Text []byte

	Outcome Outcome
	Code    string
	Reason  error
}

// Refuse marks the row as bad.
func (r *Row) Refuse(code string, reason error) { r.Outcome, r.Code, r.Reason = Refused, code, reason }

// MarkUnknown marks rows whose request has no usable answer.
func MarkUnknown(rows []*Row) {
	for _, row := range rows {
		row.Outcome = Unknown
	}
}

// Encoder turns rows into text.
type Encoder interface {
	// Bind is called before the rows of each batch. Its error fails the component.
	Bind(in *batch.Batch) error
	// Append appends a row's text and returns its key, which must not share the batch's memory. Its error makes a bad row.
	Append(text []byte, row int) (_ []byte, key string, _ error)
}

// Target is a table or a database that takes rows in bulk.
type Target interface {
	Encoder
	// Prepare is called once, before the first Send.
	Prepare(ctx context.Context) error
	// Send stores rows and sets the Outcome of each. Its error fails the component. It runs beside the flow.
	Send(ctx context.Context, rows []*Row) error
}

// Bounds limit what a Loader has under way.
type Bounds struct {
	Rows, Bytes int // in one request
	Requests    int
}

// Traits returns those of a component that is a Loader.
func Traits(n *component.Node) component.Traits {
	return component.Traits{Mode: component.InOrder, Effects: lang.External, Forgets: !sendsRowsOn(n)}
}

func sendsRowsOn(n *component.Node) bool {
	return slices.ContainsFunc(n.Out, func(l *component.Link) bool { return !l.Kind.IsTrigger() })
}

// Loader is a sink that encodes the next request while the server works on the last. Rows leave on the main output
// once they are stored, or on REJECT, in the order they came. No row is sent twice.
type Loader struct {
	*Ledger
	// Counts has the number of rows with each Outcome.
	Counts [outcomes]int64

	target   Target
	bounds   Bounds
	schema   batch.Schema
	stored   *component.Emitter
	filling  *request
	underWay []*request
	spare    []*request
	scratch  []byte
	added    int64
	prepared bool
	failed   bool
}

type request struct {
	rows  []Row
	text  []byte
	keys  map[string]bool
	kept  *batch.Batch // the rows themselves, if a link needs them
	first int64        // how many rows came before
	done  chan error
}

// NewLoader returns a loader for rows of the given schema, which the main output must have too.
func NewLoader(r *component.Run, schema batch.Schema, target Target, bounds Bounds, dieOnError bool) *Loader {
	if dieOnError { // so that nothing is sent after the request that fails
		bounds.Requests = 1
	}
	l := &Loader{Ledger: NewLedger(r, schema, dieOnError), target: target, bounds: bounds, schema: schema, stored: r.Main.Emitter()}
	l.filling = l.newRequest()
	return l
}

func (l *Loader) newRequest() *request {
	if last := len(l.spare) - 1; last >= 0 {
		q := l.spare[last]
		l.spare, q.rows, q.text, q.first = l.spare[:last], q.rows[:0], q.text[:0], l.added
		if clear(q.keys); q.kept != nil {
			q.kept.Resize(0)
		}
		return q
	}
	q := &request{keys: map[string]bool{}, first: l.added, done: make(chan error, 1)}
	if sendsRowsOn(l.run.Node) {
		q.kept = batch.New(l.schema)
	}
	return q
}

// Process implements [component.Processor].
func (l *Loader) Process(in *batch.Batch) error {
	l.Received += int64(in.Len())
	err := l.target.Bind(in)
	for row := 0; row < in.Len() && err == nil; row++ {
		err = l.add(in, row)
	}
	l.failed = l.failed || err != nil
	return err
}

func (l *Loader) add(in *batch.Batch, index int) error {
	var row Row
	var bad error
	if l.scratch, row.Key, bad = l.target.Append(l.scratch[:0], index); bad != nil {
		row.Refuse("", bad)
		l.scratch = l.scratch[:0]
	}
	if err := l.makeRoom(row.Key, len(l.scratch)); err != nil {
		return err
	}
	q := l.filling
	q.text = append(q.text, l.scratch...)
	row.Text = q.text[len(q.text)-len(l.scratch):]
	if q.rows, l.added = append(q.rows, row), l.added+1; row.Key != "" {
		q.keys[row.Key] = true
	}
	if q.kept != nil {
		q.kept.CopyRow(q.kept.AddRow(-1), in, index)
	}
	switch {
	case l.die && (bad != nil || l.bounds.Rows == 1):
		return l.flush()
	case len(q.rows) >= l.bounds.Rows:
		return l.dispatch()
	}
	return nil
}

// makeRoom also sees to it that rows with the same key reach the server one after the other.
func (l *Loader) makeRoom(key string, size int) error {
	if l.filling.keys[key] || len(l.filling.text)+len(l.filling.rows)+size > l.bounds.Bytes {
		if err := l.dispatch(); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(l.underWay, func(q *request) bool { return q.keys[key] }) {
		return l.await(0)
	}
	return nil
}

func (l *Loader) dispatch() error {
	q, ctx := l.filling, l.run.Context()
	if len(q.rows) == 0 {
		return nil
	}
	if err := l.await(l.bounds.Requests - 1); err != nil {
		return err
	}
	var good []*Row
	for i := range q.rows {
		if q.rows[i].Outcome == Unsent && !l.run.Env.DryRun {
			good = append(good, &q.rows[i])
		}
	}
	if len(good) > 0 && !l.prepared {
		if err := l.target.Prepare(ctx); err != nil {
			return err
		}
		l.prepared = true
	}
	l.underWay, l.filling = append(l.underWay, q), l.newRequest()
	if len(good) == 0 {
		q.done <- nil
		return nil
	}
	go func() { q.done <- l.target.Send(ctx, good) }()
	return nil
}

// await settles requests until only so many are under way.
func (l *Loader) await(requests int) error {
	for len(l.underWay) > requests {
		q := l.underWay[0]
		l.underWay = l.underWay[1:]
		err := l.settle(q)
		if l.spare = append(l.spare, q); err != nil {
			return err
		}
	}
	return nil
}

// settle accounts for every row of a request, even after one that is fatal.
func (l *Loader) settle(q *request) error {
	failure, unknown := <-q.done, l.Unknown
	var fatal error
	for i := range q.rows {
		row := &q.rows[i]
		switch l.Counts[row.Outcome]++; {
		case row.Outcome == Refused:
			fatal = cmp.Or(fatal, l.Refuse(q.kept, i, q.name(i), row.Code, row.Reason))
		case row.Outcome == Unknown:
			l.Unknown++
		case row.Outcome != Unsent:
			l.Written++
			fallthrough
		case l.run.Env.DryRun:
			if q.kept != nil && fatal == nil && !l.aborting {
				l.stored.CopyRow(l.stored.Add(-1), q.kept, i)
				l.stored.Emit()
			}
		}
	}
	if l.Unknown > unknown {
		return fmt.Errorf("rows %d to %d may or may not be stored: %w", q.first+1, q.first+int64(len(q.rows)), failure)
	}
	return cmp.Or(failure, fatal)
}

func (q *request) name(row int) string {
	if key := q.rows[row].Key; key != "" {
		return fmt.Sprintf("row %d (id %q)", q.first+int64(row)+1, key)
	}
	return fmt.Sprintf("row %d", q.first+int64(row)+1)
}

func (l *Loader) flush() error {
	if err := l.dispatch(); err != nil {
		return err
	}
	return l.await(0)
}

// End implements [component.Operator].
func (l *Loader) End() error {
	if err := l.flush(); err != nil {
		l.failed = true
		return err
	}
	l.Report()
	return nil
}

// Abort implements [component.Aborter]. If it is another component that failed, the rows before that are still stored.
func (l *Loader) Abort() {
	l.Aborting()
	if !l.failed && l.run.Context().Err() == nil {
		l.notice(l.flush())
	}
	for len(l.underWay) > 0 {
		l.notice(l.await(0))
	}
	l.Report()
}

func (l *Loader) notice(err error) {
	if err != nil {
		l.run.Noticef("%v", err)
	}
}
