package delimited

import (
	"bytes"
	"encoding/binary"
	"slices"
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

	schema batch.Schema
	cells  []cell
}

// cell is a column, with what its loop needs at hand.
type cell struct {
	strings []string // the values, if they are ready as text
	digits  []byte   // behind strings, for a column of small numbers
	texts   []string
	null    []bool
	vector  *batch.Vector
	format  text.Formatter
	after   affix
}

// affix is the text between two values. Most fit a word, and are written as one.
type affix struct {
	text string
	word uint64
}

func newAffix(text string) affix {
	var word [8]byte
	copy(word[:], text)
	return affix{text, binary.LittleEndian.Uint64(word[:])}
}

// NewRowWriter returns a writer for batches of a schema.
func NewRowWriter(f *Format, schema batch.Schema) *RowWriter {
	return &RowWriter{Format: f, schema: schema}
}

// Load points the writer at a batch.
func (w *RowWriter) Load(in *batch.Batch) {
	columns, vectors := batch.Flatten(w.schema, in)
	if w.cells == nil || !columns.Matches(w.Columns) {
		w.Columns, w.cells = columns, make([]cell, len(columns))
		quote := strings.Trim(string([]byte{w.Quote}), "\x00")
		for i := range columns {
			w.cells[i].format, w.cells[i].after = text.NewFormatter(&columns[i], w.Text), newAffix(quote+w.Field+quote)
			if i == len(columns)-1 {
				w.cells[i].after = newAffix(quote + w.Row)
			}
		}
	}
	for i, v := range vectors {
		c := &w.cells[i]
		c.vector, c.null, c.strings = v, v.Null, v.Strings
		if kind := v.Type.Kind; (kind == lang.KindInt || kind == lang.KindLong) && w.Text.Thousands == "" {
			c.spellIntegers()
		}
	}
}

// spellIntegers formats a column ahead of the rows. There, each number would have to wait for the length of the last.
func (c *cell) spellIntegers() {
	const room = 24
	numbers := c.vector.Ints
	c.digits, c.texts = batch.Resized(c.digits[:0], room*len(numbers)), batch.Resized(c.texts[:0], len(numbers))
	digits, texts, null := c.digits, c.texts, c.null[:len(numbers)]
	for row, n := range numbers {
		if texts[row] = lang.View(lang.AppendInteger(digits[room*row:room*row], n)); null[row] {
			texts[row] = ""
		}
	}
	c.strings = texts
}

// Append appends a row of the loaded batch.
func (w *RowWriter) Append(line []byte, row int) []byte {
	start := len(line)
	if len(w.cells) == 0 {
		return append(line, w.Row...)
	} else if w.Quote != 0 {
		line = append(line, w.Quote)
	}
	for i := range w.cells {
		switch c := &w.cells[i]; {
		case row < len(c.strings):
			line = lang.AppendText(line, c.strings[row])
		case c.null[row]:
		default:
			line = c.format(line, c.vector, row)
		}
		if after, n := &w.cells[i].after, len(line); len(after.text) <= 8 && cap(line)-n >= 8 {
			binary.LittleEndian.PutUint64(line[n:n+8], after.word)
			line = line[:n+len(after.text)]
		} else {
			line = append(line, after.text...)
		}
	}
	// Counting a row's quotes afterwards is much faster than searching each field beforehand.
	if w.Quote != 0 && (bytes.Count(line[start:], []byte{w.Quote}) != 2*len(w.cells) || w.Backslash && bytes.IndexByte(line[start:], '\\') >= 0) {
		return w.appendEscaped(line[:start], row)
	}
	return line
}

func (w *RowWriter) appendEscaped(line []byte, row int) []byte {
	escape := w.Quote
	if w.Backslash {
		escape = '\\'
	}
	line = append(line, w.Quote)
	for i := range w.cells {
		c, at := &w.cells[i], len(line)
		if !c.null[row] {
			line = c.format(line, c.vector, row)
		}
		for ; at < len(line); at++ {
			if line[at] == w.Quote || line[at] == escape {
				line = slices.Insert(line, at, escape)
				at++
			}
		}
		line = append(line, c.after.text...)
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
	w.rows.Load(in)
	first, line := len(w.spool.Ends), w.spool.Text
	start, ends := len(line), batch.Resized(w.spool.Ends, first+in.Len())
	for row := range in.Len() {
		line = w.rows.Append(line, row)
		ends[first+row] = len(line)
	}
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
