package xlsx

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/components/excel/sheet"
)

// sheetWriter merges a table into the rows that a sheet has.
type sheetWriter struct {
	table      *sheet.Table
	epoch      sheet.Epoch
	style      int
	dateStyles []int

	// The sheet is head, its rows and tail.
	head, tail, prefix string
	old                []oldRow
	oldWidth           int
	spans              []columnSpan

	cellStarts []string
	text       []byte
}

type oldRow struct {
	index      int
	tag, cells string
}

type oldCell struct {
	sheet.Cell
	shares bool
}

// columnSpan is a col element, which describes the columns from first to last, counting from 1.
type columnSpan struct {
	first, last, style int
	tag                string
}

func (w *sheetWriter) load(doc string) error {
	data, found := find(doc, "sheetData", nil)
	if !found {
		return errCutShort
	}
	w.head, w.tail, w.prefix = doc[:data.start], doc[data.end:], data.prefix
	for s := (&scanner{doc: w.head}); s.next(); {
		if s.opens("col") {
			w.spans = append(w.spans, columnSpan{s.number("min"), s.number("max"), s.number("style"), strings.TrimRight(s.doc[s.start:s.end], "/>") + "/>"})
		}
	}
	var cell sheet.Cell
	for s, next, inner := (&scanner{doc: doc[data.inner:data.closing]}), 0, 0; s.next(); {
		var err error
		switch {
		case s.opens("row"):
			next, err = s.rowIndex(next)
			w.old = append(w.old, oldRow{index: next, tag: opened(s.doc[s.start:s.end])})
			next, inner, cell.Column = next+1, s.end, 0
		case s.opens("c"):
			_, err = s.cellTag(&cell)
			cell.Column++
			w.oldWidth = max(w.oldWidth, int(cell.Column))
		case s.closes("row") && len(w.old) > 0:
			w.old[len(w.old)-1].cells = s.doc[inner:s.start]
		}
		if err != nil {
			return fmt.Errorf("after row %d, %w", next, err)
		}
	}
	return nil
}

func (w *sheetWriter) write(out io.Writer) (err error) {
	used := 0
	if len(w.old) > 0 {
		used = w.old[len(w.old)-1].index + 1
	}
	rows, _, bottom, err := w.table.Place(used, Limits)
	if err != nil {
		return err
	}
	for i := range w.table.Columns {
		w.cellStarts = append(w.cellStarts, "<"+w.prefix+`c r="`+string(sheet.AppendColumn(nil, w.table.Left+i)))
	}
	w.writeHead(max(used, bottom, 1), max(w.oldWidth, w.table.Left+len(w.table.Columns), 1))
	behind := writeBehind(out)
	defer func() { err = cmp.Or(err, behind.close()) }()
	for index, cells := range rows {
		for ; len(w.old) > 0 && w.old[0].index < index; w.flush(behind) {
			w.copyRow()
		}
		if err := w.writeRow(index, cells); err != nil {
			return err
		}
		w.flush(behind)
	}
	for ; len(w.old) > 0; w.flush(behind) {
		w.copyRow()
	}
	w.markup("</sheetData>")
	behind.swap(append(w.text, w.tail...))
	return nil
}

func (w *sheetWriter) flush(behind *backgroundWriter) {
	if len(w.text) >= windowBytes {
		w.text = behind.swap(w.text)
	}
}

func (w *sheetWriter) markup(text string) { w.text = append(w.text, prefixed(text, w.prefix)...) }

func (w *sheetWriter) writeHead(rows, columns int) {
	if e, found := find(w.head, "dimension", nil); found {
		w.head = w.head[:e.start] + prefixed(`<dimension ref="A1:`+sheet.Reference(rows-1, columns-1)+`"/>`, w.prefix) + w.head[e.end:]
	}
	for i, column := range w.table.Columns {
		if column.Width > 0 {
			w.widen(w.table.Left+i+1, column.Width)
		}
	}
	if w.text = append(w.text, without(w.head, "cols", nil)...); len(w.spans) > 0 {
		w.markup("<cols>")
		for _, span := range w.spans {
			w.text = append(w.text, withAttribute(withAttribute(span.tag, "min", strconv.Itoa(span.first)), "max", strconv.Itoa(span.last))...)
		}
		w.markup("</cols>")
	}
	w.markup("<sheetData>")
}

// widen makes a column at least that wide, splitting the span that it is in.
func (w *sheetWriter) widen(column, width int) {
	own := columnSpan{first: column, last: column, tag: prefixed("<col/>", w.prefix)}
	if i := w.spanOf(column); i >= 0 {
		before, after := w.spans[i], w.spans[i]
		own.tag, own.style, before.last, after.first = before.tag, before.style, column-1, column+1
		w.spans = slices.DeleteFunc(slices.Replace(w.spans, i, i+1, before, after), func(s columnSpan) bool { return s.first > s.last })
	}
	s := &scanner{doc: own.tag}
	s.next()
	if old, _ := strconv.ParseFloat(s.get("width"), 64); old < float64(width) {
		own.tag = withAttribute(withAttribute(own.tag, "width", strconv.Itoa(width)), "customWidth", "1")
	}
	w.spans = append(w.spans, own)
	slices.SortFunc(w.spans, func(a, b columnSpan) int { return a.first - b.first })
}

func (w *sheetWriter) spanOf(column int) int {
	return slices.IndexFunc(w.spans, func(s columnSpan) bool { return s.first <= column && column <= s.last })
}

func (w *sheetWriter) copyRow() {
	row := w.old[0]
	if w.old = w.old[1:]; !strings.Contains(row.tag, " r=") {
		row.tag = withAttribute(row.tag, "r", strconv.Itoa(row.index+1))
	}
	w.text = append(append(w.text, row.tag...), row.cells...)
	w.markup("</row>")
}

func (w *sheetWriter) writeRow(index int, cells []sheet.Cell) error {
	var digits [20]byte
	number := strconv.AppendInt(digits[:0], int64(index)+1, 10)
	var old []oldCell
	if len(w.old) > 0 && w.old[0].index == index {
		w.text = append(w.text, withAttribute(withAttribute(w.old[0].tag, "spans", ""), "r", string(number))...)
		old, w.old = w.old[0].split(), w.old[1:]
	} else {
		w.markup(`<row r="`)
		w.text = append(append(w.text, number...), `">`...)
	}
	for i := range cells {
		column, style := w.table.Left+i, w.style
		if cells[i].Kind == sheet.Date {
			style = w.dateStyles[i]
		}
		if w.table.KeepsStyles {
			if span := w.spanOf(column + 1); span >= 0 {
				style = cmp.Or(w.spans[span].style, style)
			}
		}
		for ; len(old) > 0 && int(old[0].Column) <= column; old = old[1:] {
			switch {
			case int(old[0].Column) < column:
				w.text = append(w.text, old[0].Text...)
			case old[0].shares:
				return sheet.SharedFormula(index, column)
			case w.table.KeepsStyles:
				style = cmp.Or(int(old[0].Style), style)
			}
		}
		if cells[i].Kind != sheet.Blank || style != 0 {
			w.text = append(append(w.text, w.cellStarts[i]...), number...)
			w.finishCell(&cells[i], style)
		}
	}
	for _, cell := range old {
		w.text = append(w.text, cell.Text...)
	}
	w.markup("</row>")
	return nil
}

// split returns the cells of a row, each with its markup as its Text.
func (row oldRow) split() (cells []oldCell) {
	var cell oldCell
	for s, tag, inner := (&scanner{doc: row.cells}), "", 0; s.next(); {
		if s.opens("c") {
			_, _ = s.cellTag(&cell.Cell) // load has checked it
			tag, inner = withAttribute(s.doc[s.start:s.end], "r", sheet.Reference(row.index, int(cell.Column))), s.end
		}
		if s.opens("f") && strings.Contains(s.get("ref"), ":") {
			cell.shares = true
		}
		if s.closes("c") {
			cell.Text = tag + s.doc[inner:s.end]
			cells, cell = append(cells, cell), oldCell{Cell: sheet.Cell{Column: cell.Column + 1}}
		}
	}
	return cells
}

// finishCell writes a cell from the end of its reference on.
func (w *sheetWriter) finishCell(cell *sheet.Cell, style int) {
	if style != 0 {
		w.text = strconv.AppendInt(append(w.text, `" s="`...), int64(style), 10)
	}
	value := cell.Text
	switch cell.Kind {
	case sheet.Blank:
		w.markup(`"/>`)
		return
	case sheet.Text:
		if value != "" && (value[0] <= ' ' || value[len(value)-1] <= ' ') {
			w.markup(`" t="inlineStr"><is><t xml:space="preserve">`)
		} else {
			w.markup(`" t="inlineStr"><is><t>`)
		}
		w.text = appendEscaped(w.text, value)
		w.markup("</t></is></c>")
		return
	case sheet.Boolean:
		w.markup(`" t="b`)
	case sheet.Fault:
		w.markup(`" t="e`)
	case sheet.Date:
		value = w.epoch.Rebase(value)
	}
	w.markup(`"><v>`)
	w.text = append(w.text, value...)
	w.markup("</v></c>")
}

// backgroundWriter lets one buffer be compressed while the next is filled.
type backgroundWriter struct {
	full, free chan []byte
	done       chan error
}

func writeBehind(out io.Writer) *backgroundWriter {
	b := &backgroundWriter{full: make(chan []byte, 4), free: make(chan []byte, 4), done: make(chan error, 1)}
	for range cap(b.free) - 1 {
		b.free <- nil
	}
	go func() {
		var err error
		for text := range b.full {
			if err == nil {
				_, err = out.Write(text)
			}
			b.free <- text[:0]
		}
		b.done <- err
	}()
	return b
}

// swap hands a buffer over and returns an empty one.
func (b *backgroundWriter) swap(text []byte) []byte {
	b.full <- text
	return <-b.free
}

func (b *backgroundWriter) close() error {
	close(b.full)
	return <-b.done
}
