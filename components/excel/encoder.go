package excel

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jobscript/jobscript/components/excel/sheet"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/spill"
	"github.com/jobscript/jobscript/interp/text"
)

const (
	maxCellCharacters = 32767
	// cellHeader is the bytes before a spooled cell's text: its length, shifted left by 8, and its kind.
	cellHeader = 4
)

// encoder turns one thread's rows into cells.
type encoder struct {
	*writer
	lane       *component.Lane
	spool      component.Spool
	schema     batch.Schema
	formatters []text.Formatter
	columns    []sheet.Column
}

func (e *encoder) Process(in *batch.Batch) error {
	schema, vectors := batch.Flatten(e.run.Node.Schema, in)
	if e.columns == nil {
		e.schema, e.formatters, e.columns = schema, text.Formatters(schema, e.options), e.describe(schema)
	}
	for row := range e.lane.Rows(in) {
		if err := e.encodeRow(vectors, row); err != nil {
			e.lane.Main.Send(in.Slice(0, row))
			return err
		}
		e.spool.EndRow(in.Origin[row])
	}
	e.lane.Main.Send(in)
	return nil
}

func (e *encoder) encodeRow(vectors []*batch.Vector, row int) error {
	if len(vectors) != len(e.columns) {
		return fmt.Errorf("the row has %d columns, but those before it had %d", len(vectors), len(e.columns))
	}
	out := e.spool.Text
	for i, values := range vectors {
		start, kind := len(out)+cellHeader, sheet.Blank
		if out = append(out, 0, 0, 0, 0); !values.Null[row] {
			out, kind = e.appendValue(out, i, values, row)
		}
		if len(out)-start > maxCellCharacters {
			if chars := lang.Chars(string(out[start:])); len(chars) > maxCellCharacters {
				if !e.truncates {
					return fmt.Errorf("column %s has %d characters, but a cell holds %d: shorten it, or set TRUNCATE_EXCEEDING_CHARACTERS",
						e.schema[i].Name, len(chars), maxCellCharacters)
				}
				out = lang.AppendText(out[:start], lang.FromChars(chars[:maxCellCharacters]))
			}
		}
		binary.LittleEndian.PutUint32(out[start-cellHeader:], uint32(len(out)-start)<<8|uint32(kind))
		if column := &e.columns[i]; column.Width > 0 && kind != sheet.Date {
			column.Width = max(column.Width, fitted(utf8.RuneCount(out[start:])))
		}
	}
	e.spool.Text = out
	return nil
}

func (e *encoder) appendValue(dst []byte, column int, values *batch.Vector, row int) ([]byte, sheet.Kind) {
	kind := values.Type.Kind
	switch {
	case kind == lang.KindBoolean:
		return append(dst, byte('0'+values.Ints[row])), sheet.Boolean
	case kind == lang.KindDate:
		if serial, ok := e.serial(values.Dates[row].Millis); ok {
			return strconv.AppendFloat(dst, serial, 'f', -1, 64), sheet.Date
		}
		e.warnOfDates.Do(func() {
			e.run.Noticef("column %s has dates before 1900 or after 9999, which Excel lacks; they are written as text", e.schema[column].Name)
		})
		fallthrough
	case !kind.IsNumeric() && kind != lang.KindDecimal || kind == lang.KindChar || e.options.Thousands+e.options.Decimal != "":
		return e.formatters[column](dst, values, row), sheet.Text
	case values.Storage == batch.InFloats:
		return e.appendFloat(dst, values.Floats[row], kind)
	}
	const exactDigits = 15
	start := len(dst)
	if dst = e.formatters[column](dst, values, row); len(dst)-start > exactDigits {
		return e.nearestDouble(dst[:start], string(dst[start:]), column)
	}
	return dst, sheet.Number
}

// nearestDouble appends a long number, and warns if a cell cannot hold all its digits.
func (e *encoder) nearestDouble(dst []byte, digits string, column int) ([]byte, sheet.Kind) {
	value, _ := strconv.ParseFloat(digits, 64)
	if strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	if shortest := strconv.FormatFloat(value, 'f', -1, 64); shortest != digits {
		e.warnOfDigits.Do(func() {
			e.run.Noticef("column %s has numbers with more digits than a cell holds, so %s becomes %s; make it a String to keep them", e.schema[column].Name, digits, shortest)
		})
	}
	return e.appendFloat(dst, value, lang.KindDouble)
}

func (e *encoder) appendFloat(dst []byte, value float64, kind lang.Kind) ([]byte, sheet.Kind) {
	bits, notation := 64, byte('f')
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return append(dst, "#NUM!"...), sheet.Fault
	case math.IsInf(value, 0):
		return append(dst, "#DIV/0!"...), sheet.Fault
	case size > 1e20 || size > 0 && size < 1e-9:
		notation = 'E'
	}
	if kind == lang.KindFloat && !e.legacy { // in .xls, Talend widens 1.1 to 1.100000023841858
		bits = 32
	}
	return strconv.AppendFloat(dst, value, notation, -1, bits), sheet.Number
}

func (e *encoder) serial(millis int64) (float64, bool) {
	wall := millis + dates.Offset(time.Local, millis)
	serial, ok := sheet.From1900.Serial(wall)
	if e.legacy && wall >= 0 { // the same, but rounded as Talend's .xls writer does
		serial = float64(wall)/sheet.DayMillis + float64(sheet.From1900)
	}
	return serial, ok
}

func (e *encoder) Commit(cut int64) error {
	rows, ends := e.spool.Take(cut)
	start := 0
	for _, end := range ends {
		e.rows.Append(nil, rows[start:end])
		start = end
	}
	if e.table.Columns == nil && e.columns != nil {
		e.table.Columns = e.describe(e.schema)
	}
	for i := range min(len(e.columns), len(e.table.Columns)) {
		e.table.Columns[i].Width = max(e.table.Columns[i].Width, e.columns[i].Width)
	}
	if err := e.limits().Check(e.table.Top+e.rows.Len(), e.table.Left+len(e.columns)); err != nil {
		return fmt.Errorf("%s: %w", e.path, err)
	}
	return nil
}

func spooledRows(log *spill.Log) iter.Seq[[]sheet.Cell] {
	return func(yield func([]sheet.Cell) bool) {
		var chunk spill.Chunk
		var cells []sheet.Cell
		for source := log.Source(); source.Claim(&chunk); {
			chunk.Load()
			for _, row := range chunk.Values {
				for cells = cells[:0]; len(row) > 0; {
					header := binary.LittleEndian.Uint32(row)
					end := cellHeader + header>>8
					cells, row = append(cells, sheet.Cell{Kind: sheet.Kind(header), Text: lang.View(row[cellHeader:end])}), row[end:]
				}
				if !yield(cells) {
					return
				}
			}
		}
	}
}
