package database

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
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
	// copySQL, if set, takes the values that copied lists, instead of action.
	copySQL string
	copied  []int

	held encodedRows
	// located counts the held rows, at the end, whose origins still mean something.
	located int
	sent    int64
	chunks  int
	// window is how many rows to try at once. It shrinks around refused rows and grows back.
	window int
}

// encodedRows holds rows as COPY text, or else as values.
type encodedRows struct {
	text    []byte
	ends    []int
	values  [][]lang.Object
	origins []int64
	size    int
}

func (e *encodedRows) reset() {
	clear(e.values)
	*e = encodedRows{text: e.text[:0], ends: e.ends[:0], values: e.values[:0], origins: e.origins[:0]}
}

func (e *encodedRows) offset(row int) int {
	if row == 0 {
		return 0
	}
	return e.ends[row-1]
}

func (e *encodedRows) append(from *encodedRows, rows int) {
	if len(from.values) > 0 {
		e.values = append(e.values, from.values[:rows]...)
	} else {
		for _, end := range from.ends[:rows] {
			e.ends = append(e.ends, len(e.text)+end)
		}
		e.text = append(e.text, from.text[:from.offset(rows)]...)
	}
	e.origins, e.size = append(e.origins, from.origins[:rows]...), e.size+from.size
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
	inserted := columnsWhere(columns, func(c tableColumn) bool { return c.insertable })
	for _, column := range inserted {
		w.copied = append(w.copied, column.source)
	}
	w.copySQL, err = c.copyStatement(w.table, inserted)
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

func (w *writer) NewLane(l *component.Lane) component.Processor {
	lane := &writerLane{writer: w, lane: l}
	if w.plan.forwards != nil {
		lane.picker = l.Main.Picker(w.plan.forwards)
	}
	return lane
}

type writerLane struct {
	writer  *writer
	lane    *component.Lane
	picker  *component.Picker
	rows    encodedRows
	columns []*batch.Vector
	started bool
}

func (l *writerLane) Process(in *batch.Batch) (err error) {
	w, schema := l.writer, l.lane.Node.Schema
	if dynamic := schema.Dynamic(); dynamic >= 0 {
		// The table must not be dropped for rows that an earlier failure withholds.
		if !l.started && !l.lane.Sequenced(func() {}) {
			return nil
		}
		if l.started, err = true, w.prepareFor(in.Cols[dynamic].Layout); err != nil {
			return err
		}
	}
	_, columns := batch.Flatten(schema, in)
	if l.encode(columns, in.Origin); l.picker == nil {
		return nil
	}
	l.hand(len(l.rows.origins))
	return w.flush(func(row int, answer *refusal) error {
		if answer == nil {
			l.picker.Pick(in, row)
			return nil
		}
		return w.rejects.Add(in, row, answer, answer.state, component.AtLine(answer, w.sent))
	}, true)
}

func (l *writerLane) encode(columns []*batch.Vector, origins []int64) {
	w, e := l.writer, &l.rows
	if e.origins = append(e.origins, origins...); w.copySQL != "" {
		l.columns = l.columns[:0]
		for _, source := range w.copied {
			l.columns = append(l.columns, columns[source])
		}
		for row := range origins {
			e.text = appendCopyRow(e.text, l.columns, row, w.conn.zone)
			e.ends = append(e.ends, len(e.text))
		}
		e.size = len(e.text)
		return
	}
	values := make([]lang.Object, 0, len(origins)*len(columns))
	for row := range origins {
		for _, v := range columns {
			values = append(values, lang.Detach(v.Get(row)))
		}
		e.values = append(e.values, values[len(values)-len(columns):])
		e.size += sizeOf(e.values[len(e.values)-1])
	}
}

// hand gives the writer the lane's first rows.
func (l *writerLane) hand(rows int) {
	w := l.writer
	w.held.append(&l.rows, rows)
	w.received, w.located = w.received+int64(rows), rows
	l.rows.reset()
}

func (l *writerLane) Commit(cut int64) error {
	w := l.writer
	rows, _ := slices.BinarySearch(l.rows.origins, cut)
	if l.hand(rows); rows == 0 {
		return nil
	}
	w.chunks++
	traces := l.lane.BatchRows() > 1 && (w.chunks <= promptChunks || w.settled[dropped] > 0)
	if w.plan.prompt || traces || len(w.held.origins) >= w.batchSize || w.held.size >= maxHeldBytes {
		return w.flush(w.dropThrough(l.lane), false)
	}
	return nil
}

// dropThrough handles the refused rows of an Output that has no links out.
func (w *writer) dropThrough(l *component.Lane) func(row int, answer *refusal) error {
	return func(row int, answer *refusal) error {
		origin, reason := w.held.origins[row], error(answer)
		if row < len(w.held.origins)-w.located {
			origin, reason = -1, fmt.Errorf("row %d of %s: %w", w.sent+1, l.Node.Input.Name, answer)
		}
		if !w.die {
			l.Drop(origin, reason)
			return nil
		}
		if origin >= 0 {
			l.Place(origin)
		}
		return reason
	}
}

// flush sends the held rows in order. It tells outcome of each that is refused, and if asked of the others too.
func (w *writer) flush(outcome func(row int, answer *refusal) error, all bool) error {
	defer w.held.reset()
	for lo := 0; lo < len(w.held.origins); {
		hi := lo + w.next(len(w.held.origins)-lo)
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

// attempt writes some of the held rows, or none of them.
func (w *writer) attempt(lo, hi int) error {
	var done changes
	err := w.conn.atomically(&w.ledger, hi-lo, func(ctx context.Context) (err error) {
		if w.copySQL == "" {
			done, err = w.action.run(ctx, w.conn, w.held.values[lo:hi])
		} else {
			done.inserted, err = w.conn.session.(copier).copyFrom(ctx, w.copySQL, bytes.NewReader(w.held.text[w.held.offset(lo):w.held.offset(hi)]))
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
	w.located = 0
	if err := w.flush(w.dropThrough(w.run.Lane), false); err != nil {
		return err
	}
	if !w.prepared && w.plan.table.action != "NONE" {
		w.run.Noticef("no row came to give the Dynamic column its fields, so TABLE_ACTION was not carried out")
	}
	w.restore()
	return w.perRow.End()
}

func (w *writer) Abort() {
	w.restore()
	w.perRow.Abort()
}
