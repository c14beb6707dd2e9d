package textfile

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/internal/fixedwidth"
	"github.com/jobscript/jobscript/components/internal/separators"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/outfile"
	"github.com/jobscript/jobscript/interp/text"
)

func outputPositional() *component.Spec {
	return &component.Spec{
		Name: "tFileOutputPositional",
		Doc:  "Writes rows to a text file whose fields have fixed widths.\n\nUnless KEEP says otherwise, a value that is too long is written whole, with a notice.",
		Settings: slices.Concat([]component.Setting{
			component.Path("FILENAME", "The file."),
			fixedwidth.Formats(component.SchemaColumn,
				component.Choice("KEEP", "What to keep of a value that is too long: all, or its left, middle or right.", "'A'", "'L'", "'M'", "'R'")),
			component.String("ROWSEPARATOR", `"\n"`, "What ends a row."),
			component.Flag("INCLUDEHEADER", false, "Starts an empty file with the column names."),
			component.Flag("APPEND", false, "Adds to the file."),
			component.Flag("CREATE", true, "Creates its folder if that is missing."),
			component.Flag("DELETE_EMPTYFILE", false, "Leaves no file if there are no rows."),
			component.Flag("USE_BYTE", false, "Counts the widths in bytes."),
			component.Flag("FLUSHONROW", false, "Writes straight to the file, for a program that follows it."),
			component.Encoding(),
			component.Unsupported("COMPRESS", "Pack the file with tFileArchive."),
			component.Unsupported("USESTREAM", "Write to a file."),
			useDynamic(), component.Inert("FLUSHONROW_NUM", "ROW_MODE", "STREAMNAME", "DYNAMIC"),
		}, separators.Settings()),
		Input:   component.Rows | component.ByName,
		Outputs: []component.Connector{component.Flow},
		Traits:  component.Traits{Mode: component.Parallel, Forgets: true},
		Globals: []component.Global{component.LinesIn},
		Example: component.Example{
			Script: example.Script(example.Rows("part qty:Integer", "bolt;4"), example.Step{
				Type: "tFileOutputPositional", Link: "COMPONENT_OK",
				Settings: `FILENAME: "\"stock.txt\"", FORMATS { SIZE: "6", PADDING_CHAR: "'.'", SIZE: "3", PADDING_CHAR: "'0'", ALIGN: "'R'" }`,
			}, example.Step{Type: "tFileInputFullRow", Settings: `FILENAME: "\"stock.txt\""`}, example.Log),
			Prints: "bolt..004\n",
		},
		Check: checkOutputPositional,
	}
}

func checkOutputPositional(n *component.Node) component.Opener {
	refuseDynamic(n)
	var formats []fixedwidth.Format
	for _, cells := range n.PerColumn("FORMATS", n.Schema) {
		format := fixedwidth.CheckFormat(cells)
		if format.Keep = fixedwidth.Side(cells.Choice("KEEP")[1]); strings.Trim(cells.Plain("SIZE"), `" `) == "*" {
			cells.Invalid("SIZE", "a field that is written needs a width")
		}
		formats = append(formats, format)
	}
	name, separator, encoding, numbers := n.Path("FILENAME"), n.String("ROWSEPARATOR"), n.Charset("ENCODING"), separators.Check(n)
	opening := outfile.Options{Append: n.Flag("APPEND"), CreateFolders: n.Flag("CREATE"), InPlace: n.Flag("FLUSHONROW")}
	withHeader, inBytes, dropsEmpty := n.Flag("INCLUDEHEADER"), n.Flag("USE_BYTE"), n.Flag("DELETE_EMPTYFILE")
	return func(r *component.Run) (component.Operator, error) {
		w := &positionalOutput{
			run: r, fields: fixedwidth.Fields(r, formats), formatters: text.Formatters(n.Schema, numbers.Options(r)),
			rowEnd: separator.Get(r), charset: encoding.Get(r), dropsEmpty: dropsEmpty, appends: opening.Append,
		}
		if inBytes {
			w.ruler.Bytes = w.charset
		}
		var err error
		if w.file, err = outfile.Create(r, name.Get(r), opening); err != nil || w.file.Size > 0 {
			return w, err
		}
		if err := w.start(withHeader); err != nil {
			w.file.Discard()
			return nil, err
		}
		return w, nil
	}
}

type positionalOutput struct {
	run                 *component.Run
	file                *outfile.File
	fields              []fixedwidth.Field
	formatters          []text.Formatter
	ruler               fixedwidth.Ruler
	rowEnd              string
	charset             *charset.Charset
	dropsEmpty, appends bool
	overflows           atomic.Int64
}

// start writes what an empty file begins with.
func (w *positionalOutput) start(withHeader bool) error {
	var header, scratch []byte
	if ruler := w.ruler; withHeader {
		for i, name := range w.run.Node.Schema.Names() {
			header, _ = ruler.Append(header, name, &w.fields[i])
		}
		header = append(header, w.rowEnd...)
	}
	header, err := outfile.Encode(&scratch, header, w.charset, w.run.Env.Policy)
	if err == nil {
		_, err = w.file.Write(slices.Concat(w.charset.BOM(), header))
	}
	return err
}

func (w *positionalOutput) End() error {
	if count := w.overflows.Load(); count > 0 {
		w.run.Noticef("%d of the values are longer than their SIZE and shift the rest of their rows: widen the field, or set KEEP", count)
	}
	if w.dropsEmpty && w.run.RowsIn() == 0 && (!w.appends || !w.file.Existed) {
		return w.file.Remove()
	}
	return w.file.Commit()
}

func (w *positionalOutput) Abort() { w.file.Abort() }

func (w *positionalOutput) NewLane(l *component.Lane) component.Processor {
	return &positionalLane{positionalOutput: w, lane: l, own: w.ruler}
}

type positionalLane struct {
	*positionalOutput
	lane                *component.Lane
	own                 fixedwidth.Ruler
	spool               component.Spool
	value, row, scratch []byte
}

func (w *positionalLane) Process(in *batch.Batch) error {
	for row := range w.lane.Rows(in) {
		w.row = w.row[:0]
		for i, values := range in.Cols {
			if w.value = w.value[:0]; !values.Null[row] {
				w.value = w.formatters[i](w.value, values, row)
			}
			var fits bool
			if w.row, fits = w.own.Append(w.row, lang.View(w.value), &w.fields[i]); !fits {
				w.overflows.Add(1)
			}
		}
		w.row = append(w.row, w.rowEnd...)
		encoded, err := outfile.Encode(&w.scratch, w.row, w.charset, w.lane.Env.Policy)
		if err != nil {
			w.lane.Main.Send(in.Slice(0, row))
			return err
		}
		w.spool.Text = append(w.spool.Text, encoded...)
		w.spool.EndRow(in.Origin[row])
	}
	w.lane.Main.Send(in)
	return nil
}

func (w *positionalLane) Commit(cut int64) error {
	written, _ := w.spool.Take(cut)
	if len(written) == 0 { // as after End, when the file is closed
		return nil
	}
	_, err := w.file.Write(written)
	return err
}
