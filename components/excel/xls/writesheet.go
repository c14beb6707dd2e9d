package xls

import (
	"math"
	"slices"
	"strconv"

	"github.com/jobscript/jobscript/components/excel/sheet"
)

// size returns how many rows and columns the cells take.
func (g *grid) size() (rows, columns int) {
	for _, p := range g.cells {
		if p.column >= 0 {
			rows, columns = p.row+1, max(columns, p.column+1)
		}
	}
	return rows, columns
}

// fill puts a table on a sheet. As in Talend, a null leaves the cell under it alone.
func (r *revision) fill(g *grid, table *sheet.Table) error {
	used, _ := g.size()
	rows, top, bottom, err := table.Place(used, Limits)
	if err != nil {
		return err
	}
	plain, dateStyles := r.style("", table.Font), make([]uint16, len(table.Columns))
	for i, column := range table.Columns {
		if dateStyles[i] = r.style(column.Format, table.Font); column.Width > 0 {
			g.widen(table.Left+i, column.Width)
		}
	}
	if r.globals[r.last(recSST)].kind != recSST {
		r.include(newRecord(recSST, 0, 0, 0, 0), recBoundSheet)
	}
	texts := &r.globals[r.last(recSST)]
	under := map[[2]int]int{}
	for i, p := range g.cells {
		if p.row >= top && p.row < bottom {
			under[[2]int{p.row, p.column}] = i
		}
	}
	g.cells = slices.Grow(g.cells, (bottom-top)*len(table.Columns))
	for row, cells := range rows {
		for i, cell := range cells {
			p, style := placed{row: row, column: table.Left + i}, plain
			old, covers := under[[2]int{row, p.column}]
			switch {
			case cell.Kind == sheet.Blank:
				continue
			case covers && slices.ContainsFunc(g.cells[old].after, func(r record) bool { return r.kind != recString }):
				return sheet.SharedFormula(row, p.column)
			case covers && table.KeepsStyles:
				style = uint16(g.cells[old].field(2))
			case cell.Kind == sheet.Date:
				style = dateStyles[i]
			}
			if p.record = r.withValue(newRecord(0, uint16(row), uint16(p.column), style), cell, texts); covers {
				g.cells[old] = p
			} else {
				g.cells = append(g.cells, p)
			}
		}
	}
	appendWords(texts.data[:0], little.Uint32(texts.data)+uint32(r.mentions), uint32(len(r.shared)))
	g.sort()
	return nil
}

func (r *revision) withValue(out record, cell sheet.Cell, texts *record) record {
	switch cell.Kind {
	case sheet.Text:
		out.kind, out.data = recLabelSST, appendWords(out.data, uint32(r.share(texts, cell.Text)))
	case sheet.Boolean:
		out.kind, out.data = recBoolErr, append(out.data, cell.Text[0]-'0', 0)
	case sheet.Fault:
		out.kind, out.data = recBoolErr, append(out.data, byte(slices.Index(faults[:], cell.Text)), 1)
	case sheet.Date:
		cell.Text = r.epoch.Rebase(cell.Text)
		fallthrough
	default:
		value, _ := strconv.ParseFloat(cell.Text, 64)
		out.kind, out.data = recNumber, little.AppendUint64(out.data, math.Float64bits(value))
	}
	return out
}

// widen makes a column at least that wide, splitting the span of columns that it is in.
func (g *grid) widen(column, width int) {
	const first, last, size = 0, 1, 2 // the fields of a ColInfo
	with := func(span record, field, value int) record {
		span.data = slices.Clone(span.data)
		little.PutUint16(span.data[2*field:], uint16(value))
		return span
	}
	at := slices.IndexFunc(g.head, func(r record) bool { return r.kind == recColInfo && r.field(last) >= column })
	if at < 0 {
		at = len(g.head)
	}
	if at == len(g.head) || g.head[at].field(first) > column {
		g.head = slices.Insert(g.head, at, newRecord(recColInfo, uint16(column), uint16(column), 0, defaultStyle, 0, 0))
	}
	old := g.head[at]
	spans := []record{with(with(with(old, first, column), last, column), size, max(old.field(size), width<<8))}
	if old.field(first) < column {
		spans = slices.Insert(spans, 0, with(old, last, column-1))
	}
	if old.field(last) > column {
		spans = append(spans, with(old, first, column+1))
	}
	g.head = slices.Replace(g.head, at, at+1, spans...)
}

func (g *grid) appendTo(stream []byte) []byte {
	rows, columns := g.size()
	for _, r := range append(g.head, newRecord(recDimensions, 0, 0, uint16(rows), uint16(rows>>16), 0, uint16(columns), 0)) {
		stream = r.appendTo(stream)
	}
	for _, p := range g.cells {
		stream = p.appendTo(stream)
		for _, r := range p.after {
			stream = r.appendTo(stream)
		}
	}
	for _, r := range g.tail {
		stream = r.appendTo(stream)
	}
	return stream
}
