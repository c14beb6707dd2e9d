package xls

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/jobscript/jobscript/components/excel/sheet"
)

// workbook is the records that the sheets share, and what they say.
type workbook struct {
	*container
	globals []record
	sheets  []sheetEntry
	shared  []string
	defined map[int]string
	epoch   sheet.Epoch
}

type sheetEntry struct {
	name   string
	offset int
	// hasCells is false for a chart or a module.
	hasCells bool
}

func newWorkbook(c *container) (*workbook, error) {
	w := &workbook{container: c, defined: map[int]string{}, epoch: sheet.From1900}
	if len(c.workbook) >= 6 && little.Uint16(c.workbook) == recBOF && little.Uint16(c.workbook[4:]) != biff8 {
		return nil, errExcel95
	}
	var err error
	if w.globals, err = substream(c.workbook, 0); err != nil {
		return nil, err
	}
	for _, r := range w.globals {
		fields := r.from(0)
		switch r.kind {
		case recDate1904:
			if r.field(0) == 1 {
				w.epoch = sheet.From1904
			}
		case recFormat:
			id := fields.number(2)
			w.defined[id] = fields.text(2)
		case recBoundSheet:
			w.sheets = append(w.sheets, sheetEntry{offset: fields.number(4), hasCells: fields.number(2)>>8 == 0, name: fields.text(1)})
		case recSST:
			for fields = r.from(8); fields.refill() && len(w.shared) < r.from(4).number(4); {
				if text := fields.text(2); !fields.short {
					w.shared = append(w.shared, text)
				}
			}
		}
	}
	return w, nil
}

// Open reads a workbook.
func Open(file io.ReaderAt, size int64) (*sheet.Book, error) {
	c, err := readContainer(file, size)
	if err != nil {
		return nil, err
	}
	return c.book()
}

func (c *container) book() (*sheet.Book, error) {
	w, err := newWorkbook(c)
	if err != nil {
		return nil, err
	}
	book := &sheet.Book{Epoch: w.epoch}
	for _, r := range w.globals {
		if r.kind == recXF {
			book.Formats = append(book.Formats, sheet.FormatOf(r.field(1), w.defined))
		}
	}
	for _, entry := range w.sheets {
		if entry.hasCells {
			fill := func(block *sheet.Block) error { return cmp.Or(w.readSheet(entry, block), io.EOF) }
			book.Sheets = append(book.Sheets, sheet.Sheet{Name: entry.name, Open: func() (sheet.Fill, error) { return fill, nil }})
		}
	}
	return book, nil
}

// grid is the records of a sheet: those before its cells, the cells, and those after.
type grid struct {
	head, tail []record
	cells      []placed
}

// placed is the record of one cell, or with column -1 of a row.
type placed struct {
	row, column int
	record
	// after is what belongs to a formula: its text result, or its definition for several cells.
	after []record
}

func (w *workbook) readGrid(entry sheetEntry) (*grid, error) {
	records, err := substream(w.workbook, entry.offset)
	if err != nil {
		return nil, err
	}
	g, depth := &grid{}, 0
	for _, r := range records {
		switch r.kind {
		case recBOF:
			depth++
		case recEOF:
			depth--
		}
		if depth == 1 && g.add(r) {
			continue
		}
		if len(g.cells) > 0 || len(g.tail) > 0 || depth != 1 || r.kind == recWindow2 {
			g.tail = append(g.tail, r)
		} else if g.head = append(g.head, r); r.kind == recDimensions {
			g.tail = append(g.tail, r) // marks the end of the head
		}
	}
	isDimensions := func(r record) bool { return r.kind == recDimensions }
	if g.head = slices.DeleteFunc(g.head, isDimensions); len(g.tail) > 0 && isDimensions(g.tail[0]) {
		g.tail = g.tail[1:]
	}
	g.sort()
	return g, nil
}

// add takes a record if it is about cells. It splits those that hold several.
func (g *grid) add(r record) bool {
	switch r.kind {
	case recIndex, recDBCell: // offsets, which are optional
	case recRow:
		g.cells = append(g.cells, placed{row: r.field(0), column: -1, record: r})
	case recBlank, recNumber, recRK, recLabel, recRString, recLabelSST, recBoolErr, recFormula:
		g.cells = append(g.cells, placed{row: r.field(0), column: r.field(1), record: r})
	case recMulBlank, recMulRK:
		kind, size := uint16(recBlank), 2
		if r.kind == recMulRK {
			kind, size = recRK, 6
		}
		for i := range (len(r.data) - 6) / size {
			single := newRecord(kind, uint16(r.field(0)), uint16(r.field(1)+i))
			single.data = append(single.data, r.data[4+i*size:][:size]...)
			g.add(single)
		}
	case recString, recShrFmla, recArray, recTable:
		if last := len(g.cells) - 1; last >= 0 {
			g.cells[last].after = append(g.cells[last].after, r)
		}
	default:
		return false
	}
	return true
}

func (g *grid) sort() {
	order := func(a, b placed) int { return cmp.Or(a.row-b.row, a.column-b.column) }
	if !slices.IsSortedFunc(g.cells, order) {
		slices.SortStableFunc(g.cells, order)
	}
}

func (w *workbook) readSheet(entry sheetEntry, block *sheet.Block) error {
	g, err := w.readGrid(entry)
	if err != nil {
		return err
	}
	block.Cells = slices.Grow(block.Cells, len(g.cells))
	for _, p := range g.cells {
		if p.column < 0 {
			continue
		}
		cell := sheet.Cell{Column: int32(p.column), Style: uint16(p.field(2)), Formula: p.kind == recFormula}
		if !w.readValue(p, &cell) {
			return fmt.Errorf("the workbook is damaged in the cell %s", sheet.Reference(p.row, p.column))
		}
		if len(block.Rows) == 0 || block.Rows[len(block.Rows)-1].Index != p.row {
			block.Rows = append(block.Rows, sheet.Row{Index: p.row, Cells: block.Cells[len(block.Cells):]})
		}
		row := &block.Rows[len(block.Rows)-1]
		row.Cells, block.Cells = append(row.Cells, cell), block.Cells[:len(block.Cells)+1]
	}
	return nil
}

func (w *workbook) readValue(p placed, cell *sheet.Cell) bool {
	value, fields := p.data[6:], p.from(6)
	switch p.kind {
	case recLabelSST:
		index := fields.number(4)
		if index < 0 || index >= len(w.shared) {
			return false
		}
		cell.Kind, cell.Text = sheet.Text, w.shared[index]
	case recLabel, recRString:
		cell.Kind, cell.Text = sheet.Text, fields.text(2)
	case recBoolErr:
		setFlag(cell, value[0], value[1] != 0)
	case recRK:
		setNumber(cell, unpackNumber(little.Uint32(value)))
	case recNumber, recFormula:
		const textResult, booleanResult, errorResult = 0, 1, 2
		switch {
		case p.kind == recNumber || little.Uint16(value[6:]) != 0xFFFF:
			setNumber(cell, math.Float64frombits(little.Uint64(value)))
		case value[0] == booleanResult || value[0] == errorResult:
			setFlag(cell, value[2], value[0] == errorResult)
		case value[0] == textResult:
			if len(p.after) == 0 {
				return false
			}
			fields = p.after[len(p.after)-1].from(0)
			cell.Kind, cell.Text = sheet.Text, fields.text(2)
		}
	}
	return !fields.short
}

// unpackNumber reads the 30 bits of an integer or of a double's high end, and the flag that divides it by 100.
func unpackNumber(packed uint32) float64 {
	value := math.Float64frombits(uint64(packed&^3) << 32)
	if packed&2 != 0 {
		value = float64(int32(packed) >> 2)
	}
	if packed&1 != 0 {
		value /= 100
	}
	return value
}

func setNumber(cell *sheet.Cell, value float64) {
	if cell.Kind, cell.Text = sheet.Number, strconv.FormatFloat(value, 'f', -1, 64); math.IsNaN(value) || math.IsInf(value, 0) {
		setFlag(cell, numberFault, true)
	}
}

const numberFault = 0x24

var faults = [256]string{0: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", numberFault: "#NUM!", 0x2A: "#N/A"}

func setFlag(cell *sheet.Cell, value byte, isFault bool) {
	if cell.Kind, cell.Text = sheet.Boolean, strconv.Itoa(int(min(value, 1))); isFault {
		cell.Kind, cell.Text = sheet.Fault, cmp.Or(faults[value], "#N/A")
	}
}
