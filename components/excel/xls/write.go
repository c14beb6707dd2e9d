package xls

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/jobscript/jobscript/components/excel/sheet"
)

const defaultStyle = 15 // the styles before it are those of outlines

func beginning(kind uint16) record { return newRecord(recBOF, biff8, kind, 0x0DBB, 1996, 0, 0, 6, 0) }

func fontRecord(name string) record {
	return newRecord(recFont, 200, 0, 0x7FFF, 400, 0, 0, 0).withText(name, 1) // 10 points, automatic colour, not bold
}

func styleRecord(font, format int, flags, overrides uint16) record {
	return newRecord(recXF, uint16(font), uint16(format), flags, 0x0020, overrides, 0, 0, 0, 0, 0x20C0)
}

// blankWorkbook returns a workbook without sheets, so that writing a new one is the same as adding to an old one.
func blankWorkbook() *container {
	const utf16Page, namedStyle, lockedCell = 1200, 0xFFF5, 0x0001
	var stream []byte
	for _, r := range slices.Concat(
		[]record{beginning(0x0005), newRecord(recCodePage, utf16Page), newRecord(recWindow1, 360, 270, 14940, 9150, 0x38, 0, 0, 1, 600), newRecord(recDate1904, 0)},
		slices.Repeat([]record{fontRecord("Arial")}, 4),
		slices.Repeat([]record{styleRecord(0, 0, namedStyle, 0)}, defaultStyle),
		[]record{styleRecord(0, 0, lockedCell, 0), newRecord(recStyle, 0x8000, 0xFF00), newRecord(recSST, 0, 0, 0, 0), newRecord(recEOF)},
	) {
		stream = r.appendTo(stream)
	}
	return &container{workbook: stream}
}

// Write writes a workbook that is previous, if size is not 0, with a table added. The other records are copied as they are.
func Write(out io.Writer, previous io.ReaderAt, size int64, table *sheet.Table) (err error) {
	c := blankWorkbook()
	if size > 0 {
		if c, err = readContainer(previous, size); err != nil {
			return err
		}
	}
	if c.foreign != "" {
		return fmt.Errorf("adding to this .xls workbook would lose its macros, pivot tables or embedded objects (%q): save it as .xlsx or .xlsm", c.foreign)
	}
	w, err := newWorkbook(c)
	if err != nil {
		return err
	}
	r := &revision{workbook: w, numbers: map[string]int{}}
	index, g, err := r.sheetFor(table)
	if err != nil {
		return err
	}
	if err := r.fill(g, table); err != nil {
		return err
	}
	if c.workbook, err = r.assemble(index, g); err != nil {
		return err
	}
	return c.write(out)
}

// revision is a workbook whose shared records are being changed.
type revision struct {
	*workbook
	numbers  map[string]int // of the strings that were added
	mentions int
}

// last returns the position of the last shared record of the first of the kinds that there is one of.
func (r *revision) last(kinds ...uint16) int {
	for _, kind := range kinds {
		for i, other := range slices.Backward(r.globals) {
			if other.kind == kind {
				return i
			}
		}
	}
	return len(r.globals) - 2
}

// include returns the number of a record among those of its kind, adding it after them or else after another kind.
func (r *revision) include(wanted record, otherwise uint16) (number int) {
	for _, other := range r.globals {
		if other.kind == wanted.kind {
			if bytes.Equal(other.data, wanted.data) {
				return number
			}
			number++
		}
	}
	r.globals = slices.Insert(r.globals, r.last(wanted.kind, otherwise)+1, wanted)
	return number
}

func (r *revision) sheetFor(table *sheet.Table) (index int, g *grid, err error) {
	const showsGrid, isActive = 0x00B6, 0x0600
	index = slices.IndexFunc(r.sheets, func(s sheetEntry) bool { return strings.EqualFold(s.name, table.Sheet) })
	window := uint16(showsGrid)
	switch {
	case index < 0:
		index, r.sheets = len(r.sheets), append(r.sheets, sheetEntry{name: table.Sheet})
		r.include(newRecord(recBoundSheet, 0, 0, 0).withText(table.Sheet, 1), recStyle)
		if tabs := &r.globals[r.last(recTabID)]; tabs.kind == recTabID {
			highest := 0
			for i := range len(tabs.data) / 2 {
				highest = max(highest, tabs.field(i))
			}
			tabs.data = little.AppendUint16(tabs.data, uint16(highest+1))
		}
	case !r.sheets[index].hasCells:
		return 0, nil, fmt.Errorf("the sheet %q is a chart: choose another SHEETNAME", table.Sheet)
	case table.KeepsSheet:
		g, err = r.readGrid(r.sheets[index])
		return index, g, err
	}
	if len(r.sheets) == 1 {
		window |= isActive
	}
	return index, &grid{head: []record{beginning(0x0010)}, tail: []record{newRecord(recWindow2, window, 0, 0, 64, 0, 0, 0, 0, 0), newRecord(recEOF)}}, nil
}

func (r *revision) style(code, fontName string) uint16 {
	if code == "" && fontName == "" {
		return defaultStyle
	}
	font := 0
	if fontName != "" {
		if font = r.include(fontRecord(fontName), recFont); font >= 4 {
			font++ // there is no font 4
		}
	}
	format, isNew := sheet.Define(r.defined, code)
	if isNew {
		r.include(newRecord(recFormat, uint16(format)).withText(code, 2), recFont)
	}
	const lockedCell, ownFormatAndFont = 0x0001, 0x0C00
	return uint16(r.include(styleRecord(font, format, lockedCell, ownFormatAndFont), recXF))
}

// share returns the number of a string in the shared table, which it adds to.
func (r *revision) share(table *record, text string) int {
	r.mentions++
	if number, found := r.numbers[text]; found {
		return number
	}
	text = strings.Clone(text)
	r.numbers[text], r.shared = len(r.shared), append(r.shared, text)
	units, flags := utf16.Encode([]rune(text)), byte(0)
	if slices.ContainsFunc(units, func(unit uint16) bool { return unit > 0xFF }) {
		flags = wideText
	}
	// room returns the data to append to, which is a new record's if that many bytes do not fit.
	room := func(size int, start ...byte) *[]byte {
		data := &table.data
		if len(table.more) > 0 {
			data = &table.more[len(table.more)-1]
		}
		if len(*data)+size <= maxRecordData {
			return data
		}
		table.more = append(table.more, start)
		return &table.more[len(table.more)-1]
	}
	data := room(7)
	*data = append(little.AppendUint16(*data, uint16(len(units))), flags)
	for _, unit := range units {
		if isLow := unit&0xFC00 == 0xDC00; !isLow && len(*data) > maxRecordData-4 { // a surrogate pair stays together
			data = room(4, flags)
		}
		if *data = append(*data, byte(unit)); flags == wideText {
			*data = append(*data, byte(unit>>8))
		}
	}
	return len(r.shared) - 1
}

// assemble returns the Workbook stream, with the sheet at index replaced.
func (r *revision) assemble(index int, g *grid) (stream []byte, err error) {
	var offsets []int // where each sheet's offset goes
	for _, global := range r.globals {
		if global.kind == recBoundSheet {
			offsets = append(offsets, len(stream)+4)
		}
		if global.kind != recExtSST && global.kind != recXFCRC { // an index and a checksum, both optional and now stale
			stream = global.appendTo(stream)
		}
	}
	for i, entry := range r.sheets {
		little.PutUint32(stream[offsets[i]:], uint32(len(stream)))
		if i == index {
			stream = g.appendTo(stream)
			continue
		}
		records, err := substream(r.workbook.workbook, entry.offset)
		if err != nil {
			return nil, err
		}
		for _, kept := range records {
			if kept.kind != recIndex && kept.kind != recDBCell {
				stream = kept.appendTo(stream)
			}
		}
	}
	return stream, nil
}
