package excel

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/jobscript/jobscript/components/excel/sheet"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

// decoder fills rows from cells.
type decoder struct {
	*renderer
	reader      *reader
	fields      []field
	first, last int // columns of the sheet, from 0; last is one past the end
	dynamic     int
	named       bool
	// lost says what the last row could not carry over, if anything.
	lost error
}

// field is a column of the schema, or one of a Dynamic column.
type field struct {
	// typed reads what people have typed, and stored the cells that are numbers, whose spelling is ours.
	typed, stored *text.Parser
	values        *batch.Vector
	trims         bool
	datePattern   *dates.Pattern
}

func newDecoder(w *reader, book *sheet.Book, legacy bool) (*decoder, error) {
	r, schema := w.run, w.run.Node.Schema
	d := &decoder{renderer: newRenderer(book), reader: w, first: w.first.Or(r, 1) - 1, last: w.last.Or(r, math.MaxInt32), dynamic: schema.Dynamic()}
	if d.realValues = w.realValues && legacy; legacy {
		d.style = legacyStyle
	} else if w.events {
		d.style = eventStyle
	}
	if d.first < 0 {
		return nil, errors.New("FIRST_COLUMN counts from 1")
	}
	typed := w.numbers.Options(r)
	typed.EmptyIsNull, typed.Charset = true, w.encoding.Get(r)
	stored := typed
	if stored.Thousands, stored.Decimal = "", ""; typed.Thousands != "" && d.style != userStyle {
		stored.Thousands = ","
	}
	for i := range schema {
		if i != d.dynamic {
			f := field{typed: text.NewParser(&schema[i], typed), stored: text.NewParser(&schema[i], stored), trims: w.trims[i], datePattern: w.datePatterns[i].Get(r)}
			f.typed.Default = w.defaults[i].Get(r)
			d.fields = append(d.fields, f)
		}
	}
	return d, nil
}

// name gives a Dynamic column a field for each column that a row has: the header, or else the first row.
func (d *decoder) name(out *batch.Batch, header []sheet.Cell) {
	if d.dynamic < 0 || d.named {
		return
	}
	var layout batch.Schema
	for i := range header {
		at := int(header[i].Column) - d.first - d.dynamic
		if at < 0 || int(header[i].Column) >= d.last || header[i].Text == "" {
			continue
		}
		for len(layout) <= at {
			layout = append(layout, batch.NewColumn(fmt.Sprintf("Column%d", d.dynamic+len(layout)), lang.StringType))
		}
		if d.reader.seen == 0 && out.Len() == 0 {
			layout[at].Name = strings.Clone(lang.Trim(d.render(&header[i], nil)))
		}
	}
	out.Cols[d.dynamic].SetLayout(layout)
	out.Cols[d.dynamic].Resize(out.Len())
	for i := range layout {
		parser := text.NewParser(&layout[i], text.Options{EmptyIsNull: true})
		d.fields = append(d.fields, field{typed: parser, stored: parser, values: out.Cols[d.dynamic].Fields[i], trims: d.reader.trims[d.dynamic]})
	}
	d.named = true
}

// headings returns the texts of a header row that stand above the schema's columns.
func (d *decoder) headings(header []sheet.Cell) (names []string) {
	for i := range header {
		if column := int(header[i].Column); column >= d.first && column < min(d.last, d.first+len(d.fields)) {
			names = append(names, lang.Trim(header[i].Text))
		}
	}
	return names
}

// badCell is a cell that its column cannot hold.
type badCell struct {
	error
	cause  error // as Talend words it
	name   string
	column int
}

func (b *badCell) Unwrap() error { return b.error }

// decode fills a row up to its first bad cell, and reports whether all its cells are empty.
func (d *decoder) decode(out *batch.Batch, row int, cells []sheet.Cell) (empty bool, bad *badCell) {
	d.name(out, cells)
	empty, d.lost = true, nil
	var blank sheet.Cell
	for i := range d.fields {
		f, column, cell := &d.fields[i], d.first+i, &blank
		for len(cells) > 0 && int(cells[0].Column) < column {
			cells = cells[1:]
		}
		if len(cells) > 0 && int(cells[0].Column) == column && column < d.last {
			cell = &cells[0]
		}
		if f.values == nil {
			f.values = out.Cols[i]
		}
		value, err := d.store(f, row, cell)
		if err != nil {
			return false, d.describe(f, cell, column, value, err)
		}
		if empty = empty && value == ""; cell.Kind == sheet.Fault && d.lost == nil {
			d.lost = faultIn(f.typed.Column.Name, cell)
		}
	}
	if d.dynamic >= 0 && d.lost == nil {
		for _, cell := range cells {
			if column := int(cell.Column); column >= d.first+len(d.fields) && column < d.last && cell.Text != "" {
				d.lost = fmt.Errorf("column %s has a value but no heading, so the Dynamic column lacks it", sheet.AppendColumn(nil, column))
			}
		}
	}
	return empty, nil
}

func faultIn(column string, cell *sheet.Cell) error {
	if cell.Text == "" {
		return fmt.Errorf("column %s has a formula without a saved result: open the workbook in Excel and save it", column)
	}
	return fmt.Errorf("column %s has the error value %s", column, cell.Text)
}

var errNoDate = errors.New("the cell is no date")

// store sets a value, and returns the text that it was read from.
func (d *decoder) store(f *field, row int, cell *sheet.Cell) (value string, err error) {
	kind, parser := f.typed.Column.Type.Kind, f.typed
	if kind == lang.KindDate {
		if millis, isDate := d.date(cell); isDate {
			f.values.Null[row], f.values.Dates[row] = false, lang.Date{Millis: millis}
			return cell.Text, nil
		}
	}
	switch value = cell.Text; {
	case cell.Kind == sheet.Text:
	case cell.Kind == sheet.Number && !d.isDate(cell):
		if value, parser = d.number(cell), f.stored; d.rounded {
			d.warnOfRounding(f.typed.Column.Name, cell, value)
		}
	default:
		value = d.render(cell, f.datePattern)
	}
	if f.trims {
		value = lang.Trim(value)
	}
	if kind == lang.KindDate && value != "" && d.style == legacyStyle {
		return value, errNoDate
	}
	return value, parser.Parse(f.values, row, value)
}

func (d *decoder) warnOfRounding(column string, cell *sheet.Cell, shown string) {
	repair := "set READ_REAL_VALUE"
	if d.style == eventStyle {
		repair = "set GENERATION_MODE to USER_MODE"
	}
	d.reader.run.Noticef("%s: as in Talend, numbers are read as their format shows them, so %s in column %s is %s; %s to read them in full",
		d.reader.name, cell.Text, column, shown, repair)
	d.rounded, d.warned = false, true
}

func (d *decoder) describe(f *field, cell *sheet.Cell, column int, value string, err error) *badCell {
	name := f.typed.Column.Name
	bad := &text.BadValue{Column: f.typed.Column, Text: strings.Clone(value), Err: err}
	if link := d.reader.run.Node.Output(component.Flow.Name); link != nil {
		bad.Link = link.Name
	}
	result := &badCell{error: bad, cause: err, name: name, column: column}
	switch {
	case errors.Is(err, text.ErrEmpty):
		result.cause = bad
	case f.typed.Column.Type.Kind == lang.KindDate:
		result.cause = lang.NewThrowable(lang.RuntimeException, "The cell format is not Date in ( Row. %d and ColumnNum. %d )", d.reader.good+1, column+1)
		if errors.Is(err, errNoDate) || cell.Kind == sheet.Number {
			result.error = fmt.Errorf("column %s: %.80q is no date cell: format it as a date, or read it as a String", name, value)
		}
	case d.isDate(cell):
		result.error = fmt.Errorf("column %s: the cell is formatted as a date (%s): make the column a Date", name, value)
	}
	return result
}
