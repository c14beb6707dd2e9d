package database

import (
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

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

// append adds rows lo to hi of another list.
func (e *encodedRows) append(from *encodedRows, lo, hi int) {
	e.origins = append(e.origins, from.origins[lo:hi]...)
	if len(from.values) > 0 {
		for _, row := range from.values[lo:hi] {
			e.values, e.size = append(e.values, row), e.size+sizeOf(row)
		}
		return
	}
	start := from.offset(lo)
	for _, end := range from.ends[lo:hi] {
		e.ends = append(e.ends, len(e.text)+end-start)
	}
	e.text = append(e.text, from.text[start:from.offset(hi)]...)
	e.size = len(e.text)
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
	l.hand(in.Len())
	w.take(in.Len())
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
	if e.origins = append(e.origins, origins...); w.copy.sql != "" {
		for row := range origins {
			e.text = w.copy.appendRow(e.text, columns, row, w.conn.zone)
			e.ends = append(e.ends, len(e.text))
		}
		return
	}
	values := make([]lang.Object, 0, len(origins)*len(columns))
	for row := range origins {
		for _, v := range columns {
			values = append(values, lang.Detach(v.Get(row)))
		}
		e.values = append(e.values, values[len(values)-len(columns):])
	}
}

// hand gives the writer the lane's first rows.
func (l *writerLane) hand(rows int) {
	w := l.writer
	w.held.append(&l.rows, 0, rows)
	w.received += int64(rows)
	l.rows.reset()
}

func (l *writerLane) Commit(cut int64) error {
	w := l.writer
	rows, _ := slices.BinarySearch(l.rows.origins, cut)
	if l.hand(rows); rows == 0 {
		return nil
	}
	w.chunks++
	held, size := len(w.held.origins), int64(max(w.batchSize, 1))
	whole := held - int((w.queued+int64(held))%size) // the rows that complete a batch
	// Another writer could tell if rows were sent at other moments than in Talend, such as through a foreign key.
	free := w.plan.alone && l.lane.BatchRows() > 1
	switch {
	case w.plan.prompt || w.held.size >= maxHeldBytes || free && (w.chunks <= promptChunks || w.sawDrop):
		return w.send(l.lane, held, rows)
	case whole <= 0:
		return nil
	case free && w.copy.sql != "":
		return w.sendAhead(l.lane, whole)
	}
	return w.send(l.lane, whole, rows)
}
