package group

import (
	"bufio"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/internal/separators"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/outfile"
	"github.com/jobscript/jobscript/interp/text"
)

var pivotToColumnsDelimited = &component.Spec{
	Name: "tPivotToColumnsDelimited",
	Doc: "Writes a cross table to a delimited file: a row for each group, and a column for each value of the pivot column, " +
		"both in the order in which they first appear. A null is written as the word null. The table is held in memory. The rows pass on unchanged.",
	Settings: slices.Concat([]component.Setting{
		component.ColumnName("PIVOT_COLUMN", "The column whose values become columns."),
		component.ColumnName("AGGREGATION_COLUMN", "The column whose values fill the cells."),
		component.Choice("AGGREGATION_FUNCTION", "What a cell makes of several values. min and max compare them as floats.",
			"sum", "count", "min", "max", "first", "last"),
		component.Table("GROUPBYS", "The columns whose values make a row.", component.ColumnName("INPUT_COLUMN", "The column.")),
		component.Path("FILENAME", "The file to write."),
		component.Flag("CREATE", true, "Makes the folders that lead to the file."),
		component.String("ROWSEPARATOR", `"\n"`, "What ends a row."),
		component.String("FIELDSEPARATOR", `";"`, "What stands between fields."),
		component.Flag("CSV_OPTION", false, "Encloses every field."),
		component.String("ESCAPE_CHAR", `"\""`, "A backslash escapes an enclosure in a field; otherwise it is doubled."),
		component.String("TEXT_ENCLOSURE", `"\""`, "What encloses a field."),
		component.Encoding(),
		component.Flag("DELETE_EMPTYFILE", false, "Leaves no file if no row came."),
	}, separators.Settings()),
	Input:   component.Rows | component.ByName,
	Outputs: []component.Connector{component.Flow},
	Globals: []component.Global{
		component.LinesIn, {Name: "NB_LINE_OUT", Type: component.LinesOut.Type, Doc: "The number of rows written, without the header."},
	},
	Traits: streaming,
	Example: component.Example{
		Script: example.Script(example.Rows("part month qty:Integer", "bolt;Jan;4", "nut;Feb;2", "bolt;Jan;3"),
			example.Step{Type: "tPivotToColumnsDelimited", Link: "COMPONENT_OK", Settings: `PIVOT_COLUMN: "month", AGGREGATION_COLUMN: "qty", ` +
				`GROUPBYS { INPUT_COLUMN: "part" }, FILENAME: "\"months.csv\""`},
			example.Step{Type: "tFileInputFullRow", Settings: `FILENAME: "\"months.csv\""`, Columns: "line"}, example.Log),
		Prints: "part;Jan;Feb\nbolt;7;\nnut;;2\n",
	},
	Check: checkPivot,
}

// crossTable is the operator. Like Talend's, it keeps every cell as text.
type crossTable struct {
	run               *component.Run
	pivot, value      int
	keys              []int
	function          string
	formats           []text.Formatter
	numbers           text.Options
	fieldEnd, rowEnd  string
	enclose           func(string) string
	charset           *charset.Charset
	deleteEmpty       bool
	file              *outfile.File
	headings          []string
	rows              [][]string // the group's values, and then its cells
	columnOf, rowOf   map[string]int
	scratch, groupKey []byte
}

func checkPivot(n *component.Node) component.Opener {
	template := crossTable{
		pivot: n.Column("PIVOT_COLUMN", n.Schema), value: n.Column("AGGREGATION_COLUMN", n.Schema),
		function: n.Choice("AGGREGATION_FUNCTION"), deleteEmpty: n.Flag("DELETE_EMPTYFILE"), enclose: func(field string) string { return field },
	}
	for _, row := range n.Table("GROUPBYS") {
		template.keys = append(template.keys, row.Column("INPUT_COLUMN", n.Schema))
	}
	if template.value >= 0 && template.function == "sum" && !isNumber(n.Schema[template.value].Type) {
		n.Invalid("AGGREGATION_FUNCTION", "%s is no number, so it has no sum", n.Schema[template.value].Name)
	}
	for i := range n.Schema {
		template.formats = append(template.formats, patternedText(&n.Schema[i]))
	}
	var escape, enclosure component.Value[string]
	if n.Flag("CSV_OPTION") {
		escape, enclosure = n.Quote("ESCAPE_CHAR"), n.Quote("TEXT_ENCLOSURE")
	}
	path, create, set, numbers := n.Path("FILENAME"), n.Flag("CREATE"), n.Charset("ENCODING"), separators.Check(n)
	fieldEnd, rowEnd := n.String("FIELDSEPARATOR"), n.String("ROWSEPARATOR")
	return func(r *component.Run) (_ component.Operator, err error) {
		t := template
		t.run, t.fieldEnd, t.rowEnd, t.charset, t.numbers = r, fieldEnd.Get(r), rowEnd.Get(r), set.Get(r), numbers.Options(r)
		t.columnOf, t.rowOf = map[string]int{}, map[string]int{}
		if quote := enclosure.Get(r); quote != "" {
			escaper := strings.NewReplacer(quote, quote+quote)
			if escape.Get(r) == `\` {
				escaper = strings.NewReplacer(quote, `\`+quote, `\`, `\\`)
			}
			t.enclose = func(field string) string { return quote + escaper.Replace(field) + quote }
		}
		t.file, err = outfile.Create(r, path.Get(r), outfile.Options{CreateFolders: create})
		return &t, err
	}
}

// text returns a view that is valid until the next call.
func (t *crossTable) text(in *batch.Batch, column, row int) string {
	t.scratch = t.formats[column](t.scratch[:0], in.Cols[column], row)
	return lang.View(t.scratch)
}

func (t *crossTable) Process(in *batch.Batch) error {
	for row := range t.run.Rows(in) {
		cell := t.cell(in, row)
		*cell = t.combine(*cell, t.text(in, t.value, row), in.Cols[t.value].Type.Kind)
	}
	t.run.Main.Send(in)
	return nil
}

func (t *crossTable) cell(in *batch.Batch, row int) *string {
	column, known := t.columnOf[t.text(in, t.pivot, row)]
	if !known {
		heading := string(t.scratch)
		column = len(t.keys) + len(t.headings)
		t.columnOf[heading], t.headings = column, append(t.headings, heading)
	}
	t.groupKey = t.groupKey[:0]
	for _, key := range t.keys {
		t.groupKey = appendSized(t.groupKey, lang.Bytes(t.text(in, key, row)))
	}
	group, known := t.rowOf[string(t.groupKey)]
	if !known {
		group = len(t.rows)
		t.rowOf[string(t.groupKey)], t.rows = group, append(t.rows, nil)
		for _, key := range t.keys {
			t.rows[group] = append(t.rows[group], strings.Clone(t.text(in, key, row)))
		}
	}
	t.rows[group] = padded(t.rows[group], column+1)
	return &t.rows[group][column]
}

func padded(fields []string, n int) []string {
	return append(fields, make([]string, max(n-len(fields), 0))...)
}

func (t *crossTable) combine(cell, value string, kind lang.Kind) string {
	switch {
	case t.function == "count":
		return strconv.FormatInt(must(lang.ParseInteger(cmp.Or(cell, "0"), 10, 64))+1, 10)
	case cell == "" || t.function == "last":
	case t.function == "first":
		return cell
	case t.function == "sum" && kind.IsIntegral():
		return strconv.FormatInt(narrowed(must(lang.ParseInteger(cell, 10, 64))+must(lang.ParseInteger(value, 10, 64)), kind), 10)
	case t.function == "sum":
		a, errA := decimal.Parse(cell)
		b, errB := decimal.Parse(value)
		if errA != nil || errB != nil {
			lang.Throw(lang.NumberFormat, "cannot add %s to %s", value, cell)
		}
		return a.Add(b).String()
	case cmp.Compare(must(lang.ParseFloat(value, 32)), must(lang.ParseFloat(cell, 32))) != int(choices[t.function]):
		return cell
	}
	return strings.Clone(value)
}

func must[T any](value T, thrown *lang.Throwable) T {
	if thrown != nil {
		panic(thrown)
	}
	return value
}

func (t *crossTable) End() error {
	t.run.SetGlobal("NB_LINE_OUT", int32(len(t.rows)))
	if t.deleteEmpty && len(t.rows) == 0 {
		return t.file.Remove()
	}
	schema := t.run.Node.Schema
	var header []string
	for _, key := range t.keys {
		header = append(header, schema[key].Name)
	}
	header = append(header, t.headings...)
	grouped := t.numbers.Decimal != "" && t.function != "count" && isNumber(schema[t.value].Type)
	out := bufio.NewWriter(t.file)
	var line []byte
	for i, fields := range slices.Concat([][]string{header}, t.rows) {
		line = line[:0]
		for column, field := range padded(fields, len(header)) {
			if grouped && i > 0 && column >= len(t.keys) && field != "" && field != "null" {
				field = string(text.AppendGrouped(nil, []byte(field), t.numbers))
			}
			// A group column is always followed by a separator, even in the header of an empty table.
			if line = append(line, t.enclose(field)...); column < max(len(header)-1, len(t.keys)) {
				line = append(line, t.fieldEnd...)
			}
		}
		line = append(line, t.rowEnd...)
		converted, err := outfile.Encode(&t.scratch, line, t.charset, t.run.Env.Policy)
		if err != nil {
			return err
		}
		if _, err := out.Write(converted); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return t.file.Commit()
}

func (t *crossTable) Abort() { t.file.Discard() }
