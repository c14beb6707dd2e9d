package database

import (
	"bufio"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/outfile"
	"github.com/jobscript/jobscript/interp/text"
)

var bulkFileSettings = []component.Setting{
	component.Path("FILENAME", "The file, on this machine."),
	component.Choice("FILETYPE", "PostgreSQL's format.", "CSVFILE", "TXTFILE"),
	component.String("FIELDSEPARATOR", `";"`, "What stands between fields.").Also("FIELDS_TERMINATED_BY"),
	component.String("ROWSEPARATOR", `"\n"`, "What ends a row.").Also("LINES_TERMINATED_BY"),
	component.String("TEXT_ENCLOSURE", `"\""`, "The quote.").Also("ENCLOSED_BY"),
	component.String("ESCAPE_CHAR", `"\\"`, "What precedes a quote inside a field.").Also("ESCAPED_BY"),
	component.String("NULLSTRING", `""`, "How PostgreSQL's file spells null. MySQL's has `\\N`."),
	component.Flag("INCLUDEHEADER", false, "The first line names the columns.").Also("HEADER"),
	component.Encoding(), component.Inert("RECORDS_CONTAIN_NULL_VALUE", "STANDARD_CONFORMING_STRING"),
}

var bulkWriteSettings = []component.Setting{
	component.Flag("APPEND", false, "Adds to the file."), component.Flag("CREATE", true, "Creates the file's folder."),
	component.Inert("FLUSHONROW", "FLUSHONROW_NUM", "CHECK_DISK_SPACE"),
}

// bulkFile is a file in the format of PostgreSQL's COPY or MySQL's LOAD DATA.
type bulkFile struct {
	path, separator, ending, quote, escape, null string
	quoted, header                               bool
	charset                                      *charset.Charset
}

var errNoBulk = errors.New("only PostgreSQL and MySQL load files; use an Output component, which sends rows in batches")

func hasBulk(d *Dialect) bool { return d == postgres() || d == mysql() }

func checkBulkFile(n *component.Node, d *Dialect) func(*component.Run) bulkFile {
	if d != nil && !hasBulk(d) {
		n.Errorf(n.Span, "unsupported-setting", "%s: %v", n.Name, errNoBulk).About(n.Type)
	}
	path, separator, ending, null := n.Path("FILENAME"), n.String("FIELDSEPARATOR"), n.String("ROWSEPARATOR"), n.String("NULLSTRING")
	quote, escape, set := n.Quote("TEXT_ENCLOSURE"), n.Quote("ESCAPE_CHAR"), n.Charset("ENCODING")
	quoted, header := n.Choice("FILETYPE") == "CSVFILE", n.Flag("INCLUDEHEADER")
	return func(r *component.Run) bulkFile {
		return bulkFile{path.Get(r), separator.Get(r), ending.Get(r), quote.Get(r), escape.Get(r), null.Get(r), quoted, header, set.Get(r)}
	}
}

func outputBulkSpec() *component.Spec {
	return anyVendor.spec("OutputBulk", component.Spec{
		Doc: "Writes the file that a BulkExec component loads into PostgreSQL or MySQL.",
		Settings: slices.Concat(bulkFileSettings, bulkWriteSettings, []component.Setting{
			component.Plain("DBTYPE", "", "For tDBOutputBulk: POSTGRESQL or MYSQL.").Also("TYPE"),
		}),
		Input: component.Rows | component.ByName, Outputs: []component.Connector{component.Flow},
		Globals: []component.Global{component.LinesIn}, Traits: component.Traits{Mode: component.InOrder, Forgets: true},
		Example: prints("1\n", someParts(), then("tDBOutputBulk", `DBTYPE: "POSTGRESQL", FILENAME: "\"parts.csv\""`, ""),
			example.Print("tDBOutputBulk_1_NB_LINE")),
		Check: func(n *component.Node) component.Opener {
			d := dialectOf(n)
			if d == nil {
				n.Invalid("DBTYPE", "it must be POSTGRESQL or MYSQL")
			}
			file, options := checkBulkFile(n, d), checkBulkWrite(n)
			return func(r *component.Run) (component.Operator, error) {
				return newBulkWriter(r, d, file(r), options, false)
			}
		},
	})
}

func checkBulkWrite(n *component.Node) outfile.Options {
	return outfile.Options{Append: n.Flag("APPEND"), CreateFolders: n.Flag("CREATE")}
}

type bulkWriter struct {
	bulkFile
	run     *component.Run
	dialect *Dialect
	out     *outfile.File
	buffer  *bufio.Writer
	escaper *strings.Replacer
	// isoDates ignores the columns' patterns, which the server might read another way.
	isoDates      bool
	formats       []text.Formatter
	line, scratch []byte
}

func newBulkWriter(r *component.Run, d *Dialect, f bulkFile, options outfile.Options, isoDates bool) (*bulkWriter, error) {
	if f.separator == "" || f.ending == "" {
		return nil, errors.New("FIELDSEPARATOR and ROWSEPARATOR must not be empty")
	}
	out, err := outfile.Create(r, f.path, options)
	if err != nil {
		return nil, err
	}
	w := &bulkWriter{bulkFile: f.spelledFor(d), run: r, dialect: d, out: out, buffer: bufio.NewWriterSize(out, chunkBytes), isoDates: isoDates}
	switch w.header = w.header && out.Size == 0; {
	case !w.quoted || w.quote == "":
		w.quote, w.escaper = "", strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, w.separator, `\`+w.separator)
	case w.escape == w.quote || w.escape == "":
		w.escaper = strings.NewReplacer(w.quote, w.quote+w.quote)
	default:
		w.escaper = strings.NewReplacer(w.escape, w.escape+w.escape, w.quote, w.escape+w.quote)
	}
	return w, nil
}

func (f bulkFile) spelledFor(d *Dialect) bulkFile {
	if d == mysql() {
		if f.quoted, f.null = true, f.escape+"N"; f.escape == f.quote || f.escape == "" {
			f.escape, f.null = "", "NULL"
		}
	}
	return f
}

func (w *bulkWriter) formatter(c *batch.Column) text.Formatter {
	switch {
	case c.Type.Kind == lang.KindDate && (w.isoDates || c.Pattern == "" || c.DBMS != ""):
		return func(line []byte, v *batch.Vector, row int) []byte {
			return appendTimestamp(line, v.Dates[row], time.Local, w.dialect == postgres())
		}
	case c.Type.Kind == lang.KindBoolean && w.dialect == mysql():
		return func(line []byte, v *batch.Vector, row int) []byte { return append(line, byte('0'+v.Ints[row])) }
	case c.Type.Kind == lang.KindDecimal:
		return func(line []byte, v *batch.Vector, row int) []byte { return v.Decimals[row].AppendPlain(line) }
	case c.Type.Same(lang.BytesType) && w.dialect == postgres():
		return func(line []byte, v *batch.Vector, row int) []byte {
			return hex.AppendEncode(append(line, `\x`...), lang.Cast[[]byte](v.Objects[row]))
		}
	}
	return text.NewFormatter(c, text.Options{})
}

func (w *bulkWriter) field(i int, value string, null bool) {
	if i > 0 {
		w.line = append(w.line, w.separator...)
	}
	if null {
		w.line = append(w.line, w.null...)
	} else {
		w.line = append(append(append(w.line, w.quote...), w.escaper.Replace(value)...), w.quote...)
	}
}

func (w *bulkWriter) endLine() error {
	w.line = append(w.line, w.ending...)
	encoded, err := outfile.Encode(&w.scratch, w.line, w.charset, w.run.Env.Policy)
	if w.line = w.line[:0]; err == nil {
		_, err = w.buffer.Write(encoded)
	}
	return err
}

func (w *bulkWriter) Process(in *batch.Batch) error {
	schema, columns := batch.Flatten(w.run.Node.Schema, in)
	w.formats = w.formats[:0]
	for i := range schema {
		if w.formats = append(w.formats, w.formatter(&schema[i])); w.header {
			w.field(i, schema[i].Name, false)
		}
	}
	if w.header {
		if w.header = false; len(w.line) > 0 {
			if err := w.endLine(); err != nil {
				return err
			}
		}
	}
	var value []byte
	for row := range w.run.Rows(in) {
		for i, v := range columns {
			if value = value[:0]; !v.Null[row] {
				value = w.formats[i](value, v, row)
			}
			w.field(i, lang.View(value), v.Null[row])
		}
		if err := w.endLine(); err != nil {
			return err
		}
	}
	w.run.Main.Send(in)
	return nil
}

func (w *bulkWriter) End() error {
	if err := w.buffer.Flush(); err != nil {
		return err
	}
	return w.out.Commit()
}

func (w *bulkWriter) Abort() {
	_ = w.buffer.Flush() // the first failure is the one to report
	w.out.Abort()
}
