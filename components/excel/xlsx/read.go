package xlsx

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jobscript/jobscript/components/excel/sheet"
	"github.com/jobscript/jobscript/interp/java/lang"
)

const (
	windowBytes = 128 << 10
	maxRowBytes = 256 << 20
)

// sheetReader reads a sheet through windows that are never overwritten, so that cells are views of them.
type sheetReader struct {
	scanner
	content  io.Reader
	part     string
	window   int
	shared   []string
	phonetic bool
	epoch    sheet.Epoch

	rest string // the start of a row that the last window cut
	root string
	rows int // the index of the next row
}

var errWindowEnds = errors.New("the window ends")

func (r *sheetReader) fill(block *sheet.Block) error {
	window := append(make([]byte, 0, max(r.window, 2*len(r.rest))), r.rest...)
	n, readErr := io.ReadFull(r.content, window[len(window):cap(window)])
	r.doc, r.end = lang.View(window[:len(window)+n]), 0
	err := r.readRows(block)
	switch ended := readErr == io.EOF || readErr == io.ErrUnexpectedEOF; {
	case err == io.EOF && (readErr == nil || ended):
		if _, err = io.Copy(io.Discard, r.content); err == nil { // the checksum is at the end
			return io.EOF
		}
	case readErr != nil && !ended:
		err = readErr
	case !errors.Is(err, errWindowEnds):
	case ended:
		err = errCutShort
	case len(r.rest) > maxRowBytes:
		err = fmt.Errorf("a row is larger than %d MiB", maxRowBytes>>20)
	default:
		return nil
	}
	return damaged(r.part, fmt.Errorf("after row %d, %w", r.rows, err))
}

func (r *sheetReader) readRows(block *sheet.Block) error {
	for {
		if r.rest = r.doc[r.end:]; !r.next() {
			return errWindowEnds
		}
		if r.root == "" {
			r.root = strings.Clone(r.name)
		}
		switch {
		case r.closes(r.root):
			return io.EOF
		case r.opens("c"):
			return errCutShort
		case r.opens("row"):
			if err := r.readRow(block); err != nil {
				return err
			}
		}
	}
}

// rowIndex returns the index of the row that the current tag starts, which is next unless it says otherwise.
func (s *scanner) rowIndex(next int) (int, error) {
	index := next
	if s.get("r") != "" {
		index = s.number("r") - 1
	}
	if index < next || index >= Limits.Rows {
		return 0, fmt.Errorf("a row has the number %.20q", s.get("r"))
	}
	return index, nil
}

func (r *sheetReader) readRow(block *sheet.Block) error {
	index, err := r.rowIndex(r.rows)
	first, column := len(block.Cells), int32(0)
	for err == nil && !r.closes("row") {
		switch {
		case !r.next():
			return errWindowEnds
		case r.opens("row"):
			return errCutShort
		case r.opens("c"):
			block.Cells = append(block.Cells, sheet.Cell{Column: column})
			cell := &block.Cells[len(block.Cells)-1]
			if err = r.readCell(cell); err != nil && !errors.Is(err, errWindowEnds) {
				err = fmt.Errorf("the cell %s %w", sheet.Reference(index, int(cell.Column)), err)
			}
			column = cell.Column + 1
		}
	}
	if err == nil {
		block.Rows, r.rows = append(block.Rows, sheet.Row{Index: index, Cells: block.Cells[first:]}), index+1
	}
	return err
}

// cellTag reads the current tag into a cell whose Column is the first that is free, and returns its type.
func (s *scanner) cellTag(cell *sheet.Cell) (kind string, err error) {
	column := cell.Column
	for _, a := range s.attributes {
		switch a.name {
		case "r":
			column = 0
			for i := 0; i < min(len(a.value), 4) && a.value[i] >= 'A'; i++ {
				column = column*26 + int32(a.value[i]&31)
			}
			column--
		case "s":
			style, _ := lang.SmallInteger(a.value)
			cell.Style = uint16(style)
		case "t":
			kind = a.value
		}
	}
	if column < cell.Column || int(column) >= Limits.Columns {
		return "", fmt.Errorf("is out of place: it says that it is %.20q", s.get("r"))
	}
	cell.Column = column
	return kind, nil
}

func (r *sheetReader) readCell(cell *sheet.Cell) error {
	kind, err := r.cellTag(cell)
	if err != nil {
		return err
	}
	for !r.closes("c") {
		switch {
		case !r.next():
			return errWindowEnds
		case r.closing:
		case r.name == "v":
			cell.Text = r.text()
		case r.name == "f":
			cell.Formula = true
		case r.name == "is":
			var complete bool
			if cell.Text, complete = r.richText(r.phonetic); !complete {
				return errWindowEnds
			}
			kind = "inlineStr"
		case r.name == "c" || r.name == "row":
			return errors.New("does not end")
		}
	}
	if !r.interpret(cell, kind) {
		return fmt.Errorf("holds %.40q, which is no value of the type %.20q", cell.Text, kind)
	}
	return nil
}

func (r *sheetReader) interpret(cell *sheet.Cell, kind string) bool {
	switch kind {
	case "str":
		cell.Text = unescapeUnits(cell.Text)
		fallthrough
	case "inlineStr":
		cell.Kind = sheet.Text
		return utf8.ValidString(cell.Text)
	}
	if cell.Text = lang.Trim(cell.Text); cell.Text == "" {
		if cell.Formula {
			cell.Kind = sheet.Fault
		}
		return true
	}
	switch kind {
	case "", "n":
		cell.Kind = sheet.Number
		return isNumber(cell.Text)
	case "s":
		index, ok := lang.SmallInteger(cell.Text)
		if !ok || index < 0 || index >= int64(len(r.shared)) {
			return false
		}
		cell.Kind, cell.Text = sheet.Text, r.shared[index]
		return utf8.ValidString(cell.Text)
	case "b":
		value, err := strconv.ParseBool(cell.Text)
		if cell.Kind, cell.Text = sheet.Boolean, "0"; value {
			cell.Text = "1"
		}
		return err == nil
	case "e":
		cell.Kind = sheet.Fault
		return true
	}
	return kind == "d" && r.isoDate(cell)
}

func isNumber(text string) bool {
	if sheet.IsPlainNumber(text) {
		return true
	}
	value, err := strconv.ParseFloat(text, 64)
	return err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

func (r *sheetReader) isoDate(cell *sheet.Cell) bool {
	text := strings.TrimSuffix(cell.Text, "Z")
	if !strings.Contains(text, "-") {
		text = "1899-12-31T" + strings.TrimPrefix(text, "T")
	} else if !strings.Contains(text, "T") {
		text += "T00:00:00"
	}
	moment, err := time.Parse("2006-01-02T15:04:05", text)
	serial, ok := r.epoch.Serial(moment.UnixMilli())
	if cell.Kind = sheet.Text; err == nil && ok {
		cell.Kind, cell.Text = sheet.Date, strconv.FormatFloat(serial, 'f', -1, 64)
	}
	return true
}
