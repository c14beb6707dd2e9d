package database

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

// writer is a running Output. Lanes encode rows, and one at a time sends them.
type writer struct {
	perRow
	plan      *outputPlan
	table     tableName
	batchSize int
	restore   func()

	preparing sync.Mutex
	prepared  bool
	failure   error
	layout    batch.Schema
	action    *dataAction
	// copy, if it has SQL, is used instead of action.
	copy copyPlan

	// held rows wait to be sent. queued counts the rows that have left it, and chunks the times it has grown.
	held   encodedRows
	queued int64
	chunks int
	// sawDrop says that rows are being refused, which is then worth the time it takes to name their lines.
	sawDrop bool

	// The rest belongs to the background while inFlight is not nil.
	inFlight chan error
	sending  encodedRows
	refused  []error
	sent     int64
	// window is how many rows to try at once. It shrinks around refused rows and grows back.
	window int
}

const (
	// maxHeldBytes bounds the rows that wait to be sent, whatever BATCH_SIZE says.
	maxHeldBytes = 8 << 20
	maxWindow    = 1 << 20
	// promptChunks are sent one by one, so that a refused row of a small input can be named by its line.
	promptChunks = 8
)

func identitySuffix(start, step int) string { return fmt.Sprintf(" IDENTITY(%d,%d)", start, step) }

func (p *outputPlan) open(r *component.Run) (_ component.Operator, err error) {
	w := &writer{plan: p, table: p.table.resolve(r), batchSize: p.batchSize.Get(r), window: maxWindow}
	if w.start(r, r.Node.Schema, p.die); r.Env.DryRun {
		w.publish(&w.ledger)
		return component.PassThrough, nil
	}
	w.accounted = true
	w.commitEvery, w.table.name = int64(p.commitEvery.Get(r)), p.spell(w.table.name)
	seconds := p.limit.Get(r)
	if w.conn, err = p.source.openWriter(r, w.commitEvery <= 0, p.crowded); err != nil {
		return nil, err
	}
	w.table, w.restore = w.conn.qualify(w.table), w.conn.limitTo(seconds)
	ready := false
	defer func() {
		if !ready {
			w.Abort()
		}
	}()
	if r.Node.Schema.Dynamic() < 0 {
		if err := w.prepare(nil); err != nil {
			return nil, err
		}
	}
	ready = true
	return w, nil
}

// prepare carries out the table action and writes the statements.
func (w *writer) prepare(layout batch.Schema) (err error) {
	c, p := w.conn, w.plan
	w.prepared, w.layout = true, layout
	columns := p.layOut(w.run, layout)
	var assignments []string
	for _, pair := range p.onDuplicate {
		assignments = append(assignments, pair[0].Get(w.run)+" = "+pair[1].Get(w.run))
	}
	if w.action, err = c.dialect.newDataAction(p.action, w.table, columns, p.matching, strings.Join(assignments, ", ")); err != nil {
		return err
	}
	if w.deleted, err = c.prepareTable(p.table.action, w.table, "", columns); err != nil {
		return err
	}
	if p.identityInsert {
		if err := w.allowIdentity(w.table); err != nil {
			return err
		}
	}
	if w.immediate, err = c.cannotRollBack(w.table); err != nil || !isInsert(p.action) {
		return err
	}
	w.copy, err = c.planCopy(w.table, columnsWhere(columns, func(c tableColumn) bool { return c.insertable }))
	return err
}

// cannotRollBack finds a table, such as one of MyISAM, that keeps the first rows of a statement that fails.
func (c *Connection) cannotRollBack(t tableName) (bool, error) {
	if c.dialect != mysql() {
		return false, nil
	}
	found, err := c.Query("SELECT 1 FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine "+
		"WHERE t.table_schema = DATABASE() AND t.table_name = ? AND e.transactions <> 'YES'", t.name)
	return err == nil && found.rows > 0, err
}

// prepareFor is prepare for the first rows with a Dynamic column, whichever lane has them.
func (w *writer) prepareFor(layout batch.Schema) error {
	w.preparing.Lock()
	defer w.preparing.Unlock()
	if !w.prepared {
		w.failure = errors.New("the table could not be prepared") // in case a setting's Java throws
		w.failure = w.prepare(layout)
	}
	if w.failure == nil && !layout.Matches(w.layout) {
		return fmt.Errorf("the Dynamic column had the fields %v at first, and now has %v", w.layout.Names(), layout.Names())
	}
	return w.failure
}

// take moves the first held rows to sending.
func (w *writer) take(rows int) {
	w.held, w.sending, w.queued = w.sending, w.held, w.queued+int64(rows)
	w.held.append(&w.sending, rows, len(w.sending.origins))
	w.sending.origins = w.sending.origins[:rows]
}

// send writes the first held rows of an Output that has no links out. The last few held rows are of the current
// chunk, so that their origins still say where they came from.
func (w *writer) send(l *component.Lane, rows, current int) error {
	if err := w.wait(l); err != nil {
		return err
	}
	firstCurrent := len(w.held.origins) - current
	w.take(rows)
	return w.flush(func(row int, answer *refusal) error {
		origin, reason := w.sending.origins[row], error(answer)
		if row < firstCurrent {
			origin, reason = -1, w.numbered(answer)
		}
		if !w.die {
			w.sawDrop = true
			l.Drop(origin, reason)
			return nil
		}
		if origin >= 0 {
			l.Place(origin)
		}
		return reason
	}, false)
}

func (w *writer) numbered(answer *refusal) error {
	return fmt.Errorf("row %d of the link %s: %w", w.sent+1, w.run.Node.Input.Name, answer)
}

// sendAhead is send in the background, so that the next rows are read while the server takes these.
func (w *writer) sendAhead(l *component.Lane, rows int) error {
	if err := w.wait(l); err != nil {
		return err
	}
	w.take(rows)
	done := make(chan error, 1)
	w.inFlight = done
	go func() {
		done <- w.flush(func(_ int, answer *refusal) error {
			if w.die {
				return w.numbered(answer)
			}
			w.refused = append(w.refused, w.numbered(answer))
			return nil
		}, false)
	}()
	return nil
}

// wait reports what became of the rows that were sent ahead.
func (w *writer) wait(l *component.Lane) error {
	if w.inFlight == nil {
		return nil
	}
	err := <-w.inFlight
	for _, reason := range w.refused {
		l.Drop(-1, reason)
	}
	w.inFlight, w.refused, w.sawDrop = nil, nil, w.sawDrop || len(w.refused) > 0
	return err
}

// flush sends the taken rows in order. It tells outcome of each that is refused, and if asked of the others too.
func (w *writer) flush(outcome func(row int, answer *refusal) error, all bool) error {
	defer w.sending.reset()
	for lo := 0; lo < len(w.sending.origins); {
		hi := lo + w.next(len(w.sending.origins)-lo)
		err := w.attempt(lo, hi)
		answer := rowFault(err)
		switch {
		case err == nil:
			w.window = min(2*w.window, maxWindow)
		case answer == nil:
			return err
		case answer.scope == aboutRow && hi-lo > 1:
			w.window = max((hi-lo)/4, 1)
			continue
		default:
			w.run.SetGlobal("ERROR_MESSAGE", answer.message)
		}
		if err := w.conclude(lo, hi, answer, outcome, all); err != nil {
			return err
		}
		lo = hi
	}
	return nil
}

// next returns how many of the waiting rows to try, which is never past the next commit.
func (w *writer) next(waiting int) int {
	switch rows := min(waiting, w.window); {
	case w.immediate:
		return 1
	case w.commitsItself():
		return int(min(int64(rows), w.commitEvery-w.sent%w.commitEvery))
	default:
		return rows
	}
}

func (w *writer) conclude(lo, hi int, answer *refusal, outcome func(int, *refusal) error, all bool) error {
	if answer == nil && !all {
		w.sent, lo = w.sent+int64(hi-lo), hi
	}
	for row := lo; row < hi; row++ {
		if answer != nil {
			w.refuse(w.die, w.rejects.Linked())
		}
		if err := outcome(row, answer); err != nil {
			return err
		}
		w.sent++
	}
	if w.commitsItself() && w.sent%w.commitEvery == 0 {
		return w.conn.commit()
	}
	return nil
}

// attempt writes some of the taken rows, or none of them.
func (w *writer) attempt(lo, hi int) error {
	var done changes
	err := w.conn.atomically(&w.ledger, hi-lo, func(ctx context.Context) (err error) {
		if w.copy.sql == "" {
			done, err = w.action.run(ctx, w.conn, w.sending.values[lo:hi])
		} else {
			done.inserted, err = w.conn.session.(copier).copyFrom(ctx, w.copy.sql, w.copy.stream(w.sending.text[w.sending.offset(lo):w.sending.offset(hi)]))
		}
		if err = w.conn.explain(err); w.immediate && w.conn.broken != nil {
			w.settled[unknown] += int64(hi - lo)
		}
		return err
	})
	if err == nil {
		w.add(done)
	}
	return err
}

func (w *writer) End() error {
	if err := w.send(w.run.Lane, len(w.held.origins), 0); err != nil {
		return err
	}
	if !w.prepared && w.plan.table.action != "NONE" {
		w.run.Noticef("no row came to give the Dynamic column its fields, so TABLE_ACTION was not carried out")
	}
	w.restore()
	return w.perRow.End()
}

func (w *writer) Abort() {
	if err := w.wait(w.run.Lane); err != nil {
		w.run.Noticef("%v", err)
	}
	w.restore()
	w.perRow.Abort()
}
