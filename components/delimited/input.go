package delimited

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

var fileInput = &component.Spec{
	Name: "tFileInputDelimited",
	Doc: "Reads a delimited or CSV file, on all cores. Fields beyond the schema are ignored. " +
		"A Dynamic column, which comes last, takes all the remaining fields and their names from the header.",
	Settings: slices.Concat([]component.Setting{component.Path("FILENAME", "The file, an InputStream, or [`s3://BUCKET/KEY`](../s3.md).")}, sharedSettings, []component.Setting{
		component.Int("HEADER", "0", "How many rows to skip at the start, empty ones included."),
		component.Int("FOOTER", "0", "How many rows to skip at the end."),
		component.Int("LIMIT", "", "How many rows to read at most."),
		component.Flag("REMOVE_EMPTY_ROW", true, "Skips lines of zero length."),
		component.Flag("DIE_ON_ERROR", false, "Fails at the first bad row, instead of rejecting or dropping it."),
		component.Flag("UNCOMPRESS", false, "Reads every entry of a zip file."),
		component.Flag("TRIMALL", false, "Trims every field."),
		component.Table("TRIMSELECT", "The fields to trim.", component.SchemaColumn, component.Flag("TRIM", false, "Trims the field.")),
		component.Flag("CHECK_FIELDS_NUM", false, "Makes a row with too few or too many fields a bad row, and dates strict."),
		component.Flag("CHECK_DATE", false, "Makes dates strict, also like Talend."),
		component.Flag("SPLITRECORD", false, "Looks for the row separator before the field separator."),
		component.Flag("ENABLE_DECODE", false, "Reads hexadecimal and octal numbers in the columns of DECODE_COLS."),
		component.Table("DECODE_COLS", "The columns to decode.", component.SchemaColumn, component.Flag("DECODE", false, "Decodes the column.")),
		component.Flag("RANDOM", false, "Reads only some rows, picked at random."),
		component.Int("NB_RANDOM", "10", "How many rows to pick."),
		component.Flag("USE_HEADER_AS_IS", false, "Keeps the spaces, dots and hyphens in the names of Dynamic fields."),
		component.Unsupported("USE_EXISTING_DYNAMIC", "Take the names from the file's header."),
		component.Inert("TEMP_DIR", "DESTINATION", "DYNAMIC", "FILENAMETEXT"),
	}),
	Outputs: []component.Connector{component.Flow, component.Reject},
	Nulls:   component.NoNullText,
	Globals: []component.Global{{Name: "NB_LINE", Type: lang.IntegerClass.Type(), Doc: "The number of rows read, bad ones included."}},
	Traits:  component.Traits{Mode: component.Parallel},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tFileInputDelimited", NAME: "in" }
  setSettings { FILENAME: "\"parts.csv\"", CSV_OPTION: "true", FIELDSEPARATOR: "\",\"", HEADER: "1" }
  addSchema { NAME: "in"
    addColumn { NAME: "qty", TYPE: "id_Integer" }
    addColumn { NAME: "rest", TYPE: "id_Dynamic" } }
}
addComponent {
  setComponentDefinition { TYPE: "tLogRow", NAME: "log" }
  setSettings { PRINT_COLNAMES: "true" }
}
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "in", TARGET: "log" }
`,
		Files:  map[string]string{"parts.csv": "qty,name,size\n4,\"bolt, hex\",M6\n"},
		Prints: "qty: 4|name: bolt, hex|size: M6\n",
	},
	Check: checkInput,
}

// inputSettings is a checked tFileInputDelimited.
type inputSettings struct {
	format
	path                           component.Value[string]
	stream                         component.Value[lang.Object]
	charset                        component.Value[*charset.Charset]
	header, footer, limit, random  component.Value[int]
	defaults                       []component.Value[lang.Object]
	trim, decode                   []bool
	skipEmpty, rowFirst, zipped    bool
	die, countFields, strict, asIs bool
	link                           string
}

func checkInput(n *component.Node) component.Opener {
	s := &inputSettings{
		format: checkFormat(n), path: n.Path("FILENAME"), charset: n.Charset("ENCODING"), defaults: n.Defaults(n.Schema),
		header: n.Int("HEADER"), footer: n.Int("FOOTER"), limit: n.Int("LIMIT"),
		skipEmpty: n.Flag("REMOVE_EMPTY_ROW"), zipped: n.Flag("UNCOMPRESS"), die: n.Flag("DIE_ON_ERROR"),
		countFields: n.Flag("CHECK_FIELDS_NUM"), asIs: n.Flag("USE_HEADER_AS_IS"),
		trim: make([]bool, len(n.Schema)), decode: make([]bool, len(n.Schema)),
	}
	s.strict = s.countFields || n.Flag("CHECK_DATE")
	if s.rowFirst = !s.csv && n.Flag("SPLITRECORD"); !s.csv && n.Flag("RANDOM") {
		s.random = n.Int("NB_RANDOM")
	}
	for i, row := range n.PerColumn("TRIMSELECT", n.Schema) {
		s.trim[i] = n.Flag("TRIMALL") || row.Flag("TRIM")
	}
	if n.Flag("ENABLE_DECODE") {
		for i, row := range n.PerColumn("DECODE_COLS", n.Schema) {
			s.decode[i] = row.Flag("DECODE")
		}
	}
	if unit := s.path.Unit; unit != nil && !unit.Invalid && unit.Expr.Info().Type.Kind == lang.KindObject {
		s.stream = n.Object("FILENAME", nil)
	} else {
		n.Preflight = infile.Preflight(s.path)
	}
	checkInputLinks(n, s)
	n.Traits.Partitioning = s.partitioning()
	return s.open
}

func checkInputLinks(n *component.Node, s *inputSettings) {
	if at := n.Schema.Dynamic(); at >= 0 && at < len(n.Schema)-1 {
		n.Errorf(n.Schema[at].Span, "dynamic-column", "a Dynamic column must be the last column of the schema")
	}
	main := n.Output("FLOW")
	if main == nil {
		return
	}
	if s.link = main.Name; len(n.Schema) == 0 && !n.Job.FromStudio {
		n.Errorf(n.Span, "missing-schema", "%s needs an addSchema with its columns", n.Name)
	}
	mayFail := slices.ContainsFunc(text.NewRowParser(n.Schema, nil, "", text.Options{}).Columns, func(p *text.Parser) bool {
		return !p.KeepsText() && !p.Column.IsDynamic()
	})
	if mayFail && !s.die && n.Output("REJECT") == nil {
		n.Hintf(n.Span, "no-reject-link", "%s drops bad rows: add a REJECT link, or set DIE_ON_ERROR", n.Name)
	}
}

func (s *inputSettings) dialectFor(r *component.Run) (Dialect, error) {
	d := Dialect{Field: s.field.Get(r), Row: s.row.Get(r), RowFirst: s.rowFirst}
	if s.csv {
		return CSV(d.Field, d.Row, s.quote.Get(r), s.escape.Get(r))
	} else if d.Row == "" {
		return d, errNoRowSeparator
	}
	return d, nil
}

func (s *inputSettings) open(r *component.Run) (component.Operator, error) {
	in := &input{inputSettings: s, run: r, set: s.charset.Get(r), skip: max(s.header.Get(r), 0), most: s.limit.Or(r, -1)}
	var err error
	if in.dialect, err = s.dialectFor(r); err != nil {
		return nil, err
	}
	in.dialect.SkipEmpty = s.skipEmpty
	options := s.textOptions(r)
	options.Charset, options.StrictDates, options.ListSeparator = in.set, s.strict, in.dialect.Field
	for i := range r.Node.Schema {
		options.Decode = s.decode[i]
		in.parsers = append(in.parsers, text.NewParser(&r.Node.Schema[i], options))
		in.parsers[i].Default = s.defaults[i].Get(r)
	}
	if err := in.openParts(); err != nil {
		in.Abort()
		return nil, err
	}
	return in, nil
}

// openParts lists the streams to read: the file, or the entries of a zip file.
func (in *input) openParts() (err error) {
	r := in.run
	footer, random := in.footer.Get(r), in.random.Or(r, -1)
	if stream, ok := in.stream.Get(r).(io.Reader); ok {
		if footer > 0 || random >= 0 || in.zipped {
			return errors.New("FOOTER, RANDOM and UNCOMPRESS need a file, not a stream")
		}
		in.parts, in.found = []*part{{name: "the stream", open: func() (io.Reader, error) { return stream, nil }}}, true
		return nil
	}
	path := in.path.Get(r)
	if in.file, err = openFile(r, path, in.die); in.file == nil {
		return err
	}
	if in.found = true; in.zipped {
		archive, err := zip.NewReader(in.file, in.file.Size())
		if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
			return fmt.Errorf("%s: %w; UNCOMPRESS reads zip files only", path, err)
		}
		for _, entry := range archive.File {
			if !entry.FileInfo().IsDir() {
				in.parts = append(in.parts, &part{name: path + "!" + entry.Name, open: func() (io.Reader, error) { return entry.Open() }})
			}
		}
		return nil
	}
	in.parts = []*part{{name: path, size: in.file.Size(), open: func() (io.Reader, error) { return in.file, nil }}}
	if footer > 0 || random >= 0 {
		return in.countFirst(max(footer, 0), random)
	}
	return nil
}

// countFirst reads the file once more beforehand, to know which rows are the footer and to pick among the others.
func (in *input) countFirst(footer, random int) error {
	if _, err := in.file.Seek(0, io.SeekCurrent); err != nil {
		return errors.New("FOOTER and RANDOM need a file that can be read twice, not a pipe")
	}
	counted := &part{name: in.parts[0].name, open: func() (io.Reader, error) { return io.NewSectionReader(in.file, 0, in.file.Size()), nil }}
	err := in.start(counted)
	var t tokens
	rows, chunk := -footer, []byte(nil)
	for err == nil {
		if chunk, _, err = counted.cutter.next(chunk); len(chunk) == 0 {
			break
		}
		t.split(chunk, &counted.cutter.dialect)
		rows += t.rows()
	}
	if rows = max(rows, 0); in.most < 0 || rows < in.most {
		in.most = rows
	}
	if random >= 0 {
		in.picked = map[int64]bool{}
		for len(in.picked) < min(random, in.most) {
			in.picked[rand.Int64N(int64(in.most))] = true
		}
	}
	return err
}
