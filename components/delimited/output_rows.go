package delimited

import (
	"bytes"
	"strings"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/outfile"
	"github.com/jobscript/jobscript/interp/text"
)

// Format says how rows are written.
type Format struct {
	Field, Row string
	// Quote, if set, encloses every field. Inside, it is doubled or, like the backslash, escaped with a backslash.
	Quote     byte
	Backslash bool
	Text      text.Options
}

// Header returns the line of column names.
func (f *Format) Header(columns batch.Schema) string {
	return strings.Join(columns.Names(), f.Field) + f.Row
}

// RowWriter formats the rows of batches on one thread.
type RowWriter struct {
	*Format
	// Columns are those of the last batch, a Dynamic column as its fields.
	Columns batch.Schema

	schema    batch.Schema
	quote     string
	cells     []cell
	joiner    lang.Joiner
	unescaped []byte
}

// cell is a column on its way to text.
type cell struct {
	format text.Formatter
	after  string
	values []string
	// The rest is the memory of values that are not Strings.
	texts    []string
	spelled  []byte
	integers []lang.SpelledInteger
}

// NewRowWriter returns a writer for batches of a schema.
func NewRowWriter(f *Format, schema batch.Schema) *RowWriter {
	return &RowWriter{Format: f, schema: schema, quote: strings.Trim(string([]byte{f.Quote}), "\x00")}
}

// Append appends the rows of a batch, and sets ends to the length of the text after each.
func (w *RowWriter) Append(lines []byte, in *batch.Batch, ends []int) []byte {
	w.load(in)
	if w.joiner.Reset(in.Len()); len(w.cells) == 0 {
		w.joiner.Add(nil, w.Row)
		return w.joiner.Append(lines, ends)
	}
	if w.Quote != 0 {
		w.joiner.Add(nil, w.quote)
	}
	for i := range w.cells {
		w.joiner.Add(w.cells[i].values, w.cells[i].after)
	}
	start := len(lines)
	if lines = w.joiner.Append(lines, ends); w.Quote != 0 && w.needEscapes(lines[start:], len(ends)) {
		return w.escape(lines, start, ends)
	}
	return lines
}

func (w *RowWriter) load(in *batch.Batch) {
	columns, vectors := batch.Flatten(w.schema, in)
	if w.cells == nil || !columns.Matches(w.Columns) {
		w.Columns, w.cells = columns, make([]cell, len(columns))
		for i := range columns {
			w.cells[i].format, w.cells[i].after = text.NewFormatter(&columns[i], w.Text), w.quote+w.Field+w.quote
			if i == len(columns)-1 {
				w.cells[i].after = w.quote + w.Row
			}
		}
	}
	for i, v := range vectors {
		switch c, kind := &w.cells[i], v.Type.Kind; {
		case kind == lang.KindString:
			c.values = v.Strings
		case (kind == lang.KindInt || kind == lang.KindLong) && w.Text.Thousands == "":
			c.spellIntegers(v)
		default:
			c.spell(v)
		}
	}
}

func (c *cell) spell(v *batch.Vector) {
	texts, spelled := batch.Resized(c.texts[:0], v.Len()), c.spelled[:0]
	for row, null := range v.Null {
		start := len(spelled)
		if !null {
			spelled = c.format(spelled, v, row)
		}
		texts[row] = lang.View(spelled[start:])
	}
	c.values, c.texts, c.spelled = texts, texts, spelled
}

func (c *cell) spellIntegers(v *batch.Vector) {
	c.texts, c.integers = batch.Resized(c.texts[:0], v.Len()), batch.Resized(c.integers[:0], v.Len())
	lang.SpellIntegers(c.texts, c.integers, v.Ints, v.Null)
	c.values = c.texts
}

// needEscapes counts the quotes of finished rows, which is much faster than searching each field beforehand.
func (w *RowWriter) needEscapes(lines []byte, rows int) bool {
	return bytes.Count(lines, []byte{w.Quote}) != 2*len(w.cells)*rows || w.Backslash && bytes.IndexByte(lines, '\\') >= 0
}

// escape writes the rows from start on again, with escapes in those that need them.
func (w *RowWriter) escape(lines []byte, start int, ends []int) []byte {
	w.unescaped, lines = append(w.unescaped[:0], lines[start:]...), lines[:start]
	from := 0
	for row, end := range ends {
		if line := w.unescaped[from : end-start]; w.needEscapes(line, 1) {
			lines = w.appendEscaped(lines, row)
		} else {
			lines = append(lines, line...)
		}
		from, ends[row] = end-start, len(lines)
	}
	return lines
}

func (w *RowWriter) appendEscaped(line []byte, row int) []byte {
	escape := w.Quote
	if w.Backslash {
		escape = '\\'
	}
	line = append(line, w.Quote)
	for i := range w.cells {
		for _, c := range []byte(w.cells[i].values[row]) {
			if c == w.Quote || c == escape {
				line = append(line, escape)
			}
			line = append(line, c)
		}
		line = append(line, w.cells[i].after...)
	}
	return line
}

// output is an open tFileOutputDelimited.
type output struct {
	destination
	Format
}

func (out *output) NewLane(l *component.Lane) component.Processor {
	return &writer{out: out, lane: l, rows: NewRowWriter(&out.Format, l.Node.Schema)}
}

type writer struct {
	out     *output
	lane    *component.Lane
	rows    *RowWriter
	spool   component.Spool
	scratch [2][]byte
}

func (w *writer) Process(in *batch.Batch) error {
	first, start := len(w.spool.Ends), len(w.spool.Text)
	ends := batch.Resized(w.spool.Ends, first+in.Len())
	line := w.rows.Append(w.spool.Text, in, ends[first:])
	w.spool = component.Spool{Text: line, Ends: ends, Origins: append(w.spool.Origins, in.Origin...)}
	if !outfile.IsAlreadyEncoded(line[start:], w.out.set) {
		if row, err := w.encode(first, start); err != nil {
			w.lane.Main.Send(in.Slice(0, row))
			w.lane.Seek(in, row)
			return err
		}
	}
	w.lane.Main.Send(in)
	return nil
}

// encode converts the spool's last rows to the file's character set. If one cannot be, it and the rest are removed.
func (w *writer) encode(first, start int) (row int, err error) {
	s := &w.spool
	w.scratch[0] = append(w.scratch[0][:0], s.Text[start:]...)
	s.Text = s.Text[:start]
	from := 0
	for row, end := range s.Ends[first:] {
		encoded, err := outfile.Encode(&w.scratch[1], w.scratch[0][from:end-start], w.out.set, w.lane.Env.Policy)
		if err != nil {
			s.Ends, s.Origins = s.Ends[:first+row], s.Origins[:first+row]
			return row, err
		}
		from, s.Text = end-start, append(s.Text, encoded...)
		s.Ends[first+row] = len(s.Text)
	}
	return 0, nil
}

func (w *writer) Commit(cut int64) error {
	rows, ends := w.spool.Take(cut)
	return w.out.write(rows, ends, w.rows.Columns)
}
