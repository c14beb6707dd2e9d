// Package sheet is what the two workbook formats share: cells, number formats and serial dates.
package sheet

import (
	"fmt"
	"iter"
	"strconv"
)

// Kind says what a cell holds.
type Kind uint8

// The kinds of cell.
const (
	Blank   Kind = iota
	Text         // never a formula, whatever it starts with
	Number       // a decimal, which may have an exponent
	Date         // a serial number of days, whatever the cell's format
	Boolean      // 0 or 1
	Fault        // an error value such as #N/A, or empty for a formula that has no saved result
)

// Cell is a value, always as text.
type Cell struct {
	Text    string
	Column  int32 // from 0
	Style   uint16
	Kind    Kind
	Formula bool
}

// Row is the cells that a row has, from left to right.
type Row struct {
	Index int // from 0
	Cells []Cell
}

// Block is some rows in order. Filling it again reuses its slices, but never the memory of its strings.
type Block struct {
	Rows  []Row
	Cells []Cell
}

// Book is a workbook that is being read.
type Book struct {
	Sheets []Sheet
	// Formats has the number format of each style.
	Formats []Format
	Epoch   Epoch
}

// Sheet is a sheet that is being read.
type Sheet struct {
	Name string
	// Open starts at the first row.
	Open func() (Fill, error)
}

// Fill puts the next rows in an empty block. It returns io.EOF after the last; rows may come with any error.
type Fill func(*Block) error

// Table is rows to write to a sheet.
type Table struct {
	Sheet   string
	Columns []Column
	// Header puts the columns' names first, unless the rows go below others.
	Header bool
	// Rows yields Count rows, each with a cell for each column. Its dates count from 1900. A row is valid until the next.
	Rows  iter.Seq[[]Cell]
	Count int
	Font  string

	// KeepsSheet adds to the sheet if the workbook has it, instead of replacing it.
	KeepsSheet bool
	// Placed puts the first cell at Left and Top, over what is there, instead of below the last row.
	Placed    bool
	Left, Top int
	// KeepsStyles gives a cell the style of the one that it replaces.
	KeepsStyles bool
	// Recalculates has the formulas calculated when the workbook is next opened.
	Recalculates bool
}

// Column describes a column of a Table.
type Column struct {
	Name string
	// Format is the number format of its dates, or empty.
	Format string
	// Width is in characters; 0 leaves it alone.
	Width int
}

// Limits is the size of a sheet.
type Limits struct {
	Format        string
	Rows, Columns int
}

// Check returns an error if a sheet cannot be that large.
func (l Limits) Check(rows, columns int) error {
	switch {
	case rows > l.Rows:
		return fmt.Errorf("a sheet of an %s workbook holds at most %d rows: %s", l.Format, l.Rows, l.repair())
	case columns > l.Columns:
		return fmt.Errorf("a sheet of an %s workbook holds at most %d columns: %s", l.Format, l.Columns, l.repair())
	}
	return nil
}

func (l Limits) repair() string {
	if l.Format == ".xls" {
		return "set VERSION_2007 to write .xlsx"
	}
	return "split the data, or write it with tFileOutputDelimited"
}

// Place lays the table out on a sheet that has that many rows. It returns the rows to write, the header included,
// and the index of the first and of the one after the last.
func (t *Table) Place(used int, limits Limits) (rows iter.Seq2[int, []Cell], top, bottom int, err error) {
	if top = used; t.Placed {
		top = t.Top
	}
	first := top
	if t.Header && (t.Placed || used == 0) {
		first++
	}
	return func(yield func(int, []Cell) bool) {
		if first > top {
			names := make([]Cell, len(t.Columns))
			for i, column := range t.Columns {
				names[i] = Cell{Kind: Text, Text: column.Name}
			}
			if !yield(top, names) {
				return
			}
		}
		index := first
		for cells := range t.Rows {
			if !yield(index, cells) {
				return
			}
			index++
		}
	}, top, first + t.Count, limits.Check(first+t.Count, t.Left+len(t.Columns))
}

// AppendColumn appends the letters of a column.
func AppendColumn(dst []byte, column int) []byte {
	if column >= 26 {
		dst = AppendColumn(dst, column/26-1)
	}
	return append(dst, byte('A'+column%26))
}

// Reference names a cell, as in B7.
func Reference(row, column int) string {
	return string(strconv.AppendInt(AppendColumn(nil, column), int64(row)+1, 10))
}

// SharedFormula is the error for writing over the cell that defines a formula for others too.
func SharedFormula(row, column int) error {
	return fmt.Errorf("the cell %s holds a formula that other cells share: clear it in Excel, or write somewhere else", Reference(row, column))
}

// IsPlainNumber reports whether text is certain to be the shortest spelling of a double without an exponent.
func IsPlainNumber(text string) bool {
	if text != "" && text[0] == '-' {
		text = text[1:]
	}
	point := -1
	for i := range len(text) {
		if text[i] == '.' && point < 0 {
			point = i
		} else if text[i]-'0' > 9 {
			return false
		}
	}
	if point >= 0 && (point == 0 || text[len(text)-1] <= '0') {
		return false
	}
	return len(text) == 1 || len(text) > 1 && len(text) <= 15 && (text[0] != '0' || point == 1)
}
