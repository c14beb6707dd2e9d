package transform

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/components/internal/separators"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

// extractorSettings lists what the three extractors share, after their own settings.
func extractorSettings(dieOnError bool, own ...component.Setting) []component.Setting {
	return slices.Concat([]component.Setting{component.ColumnName("FIELD", "The String column to take apart.")}, own, []component.Setting{
		component.Flag("DIE_ON_ERROR", dieOnError, "Fails on a row whose values do not parse."),
		component.Flag("CHECK_FIELDS_NUM", false, "Makes it an error to have more or fewer pieces than new columns, and makes dates strict."),
	})
}

// cuttingSettings lists the further settings of the extractors that make one row of each.
func cuttingSettings(own ...component.Setting) []component.Setting {
	return extractorSettings(false, slices.Concat(own, []component.Setting{
		component.Flag("IGNORE_SOURCE_NULL", true, "Leaves out the rows whose FIELD is null."),
		component.Flag("TRIM", false, "Trims each piece."),
		component.Flag("CHECK_DATE", false, "Makes dates strict."),
	}, separators.Settings())...)
}

const extractorDoc = "\n\nOutput columns that are named like an input column are copied, and the others take the pieces in order."

// extractor fills the new columns of a row from the pieces of one of its texts.
type extractor struct {
	field       int
	carry, keep *component.Carry
	targets     []int // the column of each piece; -1 for a piece that is not wanted
	wanted      int   // the number of new columns
	defaults    []component.Value[lang.Object]
	numbers     separators.Checked
	// absent is the value of a String column for which there is no piece.
	absent lang.Opt[string]

	die, counts, strictDates, trims, skipsNull bool
}

// checkExtractor reads the shared settings. Unless keepsField is set, FIELD itself is not copied.
func checkExtractor(n *component.Node, keepsField bool) *extractor {
	numbersRejects(n)
	in := n.Input.Schema
	e := &extractor{
		field: textColumn(n.Settings, "FIELD", in), keep: unchanged(n), absent: lang.Some(""),
		die: n.Flag("DIE_ON_ERROR"), counts: n.Flag("CHECK_FIELDS_NUM"), strictDates: n.Flag("CHECK_FIELDS_NUM"),
	}
	e.defaults = make([]component.Value[lang.Object], len(n.Schema))
	e.carry = n.NewCarry(in, n.Schema, func(i int) int {
		column := &n.Schema[i]
		from := in.Index(column.Name)
		switch {
		case from == e.field && from >= 0 && !keepsField:
			return -1
		case from < 0 && column.IsDynamic():
			n.Errorf(column.Span, "dynamic-column", "%s cannot extract into a Dynamic column", n.Type)
		case from < 0:
			if e.targets = append(e.targets, i); !column.IsText() {
				e.defaults[i] = n.Default(column)
			}
		}
		return from
	})
	e.wanted = len(e.targets)
	return e
}

// checkCutter is checkExtractor for a component with cuttingSettings.
func checkCutter(n *component.Node, keepsField bool) *extractor {
	e := checkExtractor(n, keepsField)
	e.skipsNull, e.trims, e.numbers = n.Flag("IGNORE_SOURCE_NULL"), n.Flag("TRIM"), separators.Check(n)
	e.strictDates = e.strictDates || n.Flag("CHECK_DATE")
	return e
}

// extraction is an extractor that has begun.
type extraction struct {
	*extractor
	parsers []*text.Parser // for each output column
	at      position
}

func (e *extractor) begin(r *component.Run) *extraction {
	options := e.numbers.Options(r)
	options.StrictDates, options.EmptyIsZero = e.strictDates, true
	x := &extraction{extractor: e, parsers: text.NewRowParser(r.Node.Schema, nil, "", options).Columns}
	for i, parser := range x.parsers {
		parser.Default = e.defaults[i].Get(r)
	}
	return x
}

// fill parses the pieces into a row, and stops at the first that is bad.
func (x *extraction) fill(out *batch.Batch, row int, pieces []string) error {
	for i, column := range x.targets {
		if column < 0 {
			continue
		}
		piece, values := x.absent, out.Cols[column]
		if i < len(pieces) {
			piece = lang.Some(pieces[i])
		}
		if values.Storage == batch.InStrings {
			setText(values, row, piece)
		} else if err := x.parsers[column].Parse(values, row, piece.V); err != nil {
			return &text.BadValue{Column: x.parsers[column].Column, Text: strings.Clone(piece.V), Err: err}
		}
	}
	switch {
	case x.counts && len(pieces) < x.wanted:
		return lang.NewThrowable(lang.RuntimeException, "Column(s) missing")
	case x.counts && len(pieces) > x.wanted:
		return lang.NewThrowable(lang.RuntimeException, "Too many columns")
	}
	return nil
}

func rejectExtracted(rejects *component.Rejects, out *batch.Batch, row int, reason error, before int64) error {
	return rejects.Add(out, row, reason, "", component.AtLine(text.Cause(reason), before+int64(row)))
}

// cutter returns the pieces of a text, reusing the memory of buffer.
type cutter func(buffer []string, whole lang.Opt[string]) ([]string, error)

// cutting returns the operator that makes one row of each. newCutter is called for each lane.
func (x *extraction) cutting(newCutter func() cutter) component.Operator {
	return lanes(func(l *component.Lane) component.ProcessFunc {
		cut, carrier, good, rejects := newCutter(), x.carry.For(l), l.Main.Picker(x.keep), l.Rejects(l.Node.Schema, x.die)
		var pieces []string
		return func(in *batch.Batch) error {
			before, ok := x.at.claimFor(rejects, l, in)
			if !ok {
				return nil
			}
			out, short := carrier.View(in)
			for row := range l.Rows(out) {
				whole := textAt(in.Cols[x.field], row)
				if !whole.Valid && x.skipsNull {
					continue
				}
				var err error
				if pieces, err = cut(pieces[:0], whole); err == nil {
					err = x.fill(out, row, pieces)
				}
				if err == nil {
					good.Pick(out, row)
				} else if err := rejectExtracted(rejects, out, row, err, before); err != nil {
					return err
				}
			}
			return placed(l, in, out, short)
		}
	})
}

// placed returns the error of a view that stopped short, after placing it again at the first row that the view lacks.
func placed(l *component.Lane, in, view *batch.Batch, err error) error {
	if err != nil {
		l.Place(in.Origin[view.Len()])
	}
	return err
}

func trimAll(pieces []string) {
	for i := range pieces {
		pieces[i] = lang.Trim(pieces[i])
	}
}
