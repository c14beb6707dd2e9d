package textfile

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/jobscript/jobscript/components/delimited"
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/internal/fixedwidth"
	"github.com/jobscript/jobscript/components/internal/separators"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

func inputPositional() *component.Spec {
	return lineSpec(&component.Spec{
		Name: "tFileInputPositional",
		Doc: "Reads a text file whose fields have fixed widths.\n\n" +
			`A field beyond the end of its row is empty. With a ROWSEPARATOR of "", each row is as long as the widths together.`,
		Settings: lineSettings(slices.Concat([]component.Setting{
			fixedwidth.Pattern(),
			component.Flag("ADVANCED_OPTION", false, "Uses FORMATS instead of PATTERN."),
			fixedwidth.Formats(component.SchemaColumn),
			component.Choice("PATTERN_UNITS", "What the widths count.", "SYMBOLS", "BYTES", "SYMBOLS_INCLUDING_RARE"),
			component.Flag("USE_BYTE", false, "The older way to ask for BYTES."),
			component.Flag("TRIMALL", true, "Trims every field."),
			component.Table("TRIMSELECT", "Otherwise, the fields to trim.", component.SchemaColumn, component.Flag("TRIM", false, "Trims the field.")),
			component.Flag("CHECK_DATE", false, "Makes dates strict."),
			component.Flag("UNCOMPRESS", false, "Reads every file of a zip archive."),
			useDynamic(), component.Inert("PROCESS_LONG_ROW", "DYNAMIC"),
		}, separators.Settings())...),
		Example: component.Example{
			Script: example.Script(example.Step{
				Type: "tFileInputPositional", Columns: "part qty:Integer", Settings: `FILENAME: "\"stock.txt\"", PATTERN: "\"8,3\""`,
			}, example.Log),
			Files:  map[string]string{"stock.txt": "bolt      4\nwasher   12\n"},
			Prints: "bolt|4\nwasher|12\n",
		},
		Check: checkInputPositional,
	})
}

// positionalInput is a checked tFileInputPositional.
type positionalInput struct {
	*lineInput
	pattern                       component.Value[[]fixedwidth.Field]
	formats                       []fixedwidth.Format
	defaults                      []component.Value[lang.Object]
	numbers                       separators.Checked
	trims                         []bool
	inBytes, inRunes, strictDates bool
}

func checkInputPositional(n *component.Node) component.Opener {
	units := n.Choice("PATTERN_UNITS")
	p := &positionalInput{
		lineInput: checkLines(n), numbers: separators.Check(n), strictDates: n.Flag("CHECK_DATE"), defaults: n.Defaults(n.Schema),
		inBytes: units == "BYTES" || n.Flag("USE_BYTE"), inRunes: units == "SYMBOLS_INCLUDING_RARE",
	}
	if p.zipped = n.Flag("UNCOMPRESS"); n.Flag("ADVANCED_OPTION") {
		for _, cells := range n.PerColumn("FORMATS", n.Schema) {
			p.formats = append(p.formats, fixedwidth.CheckFormat(cells))
		}
	} else {
		p.pattern = component.Parsed(n.Settings, "PATTERN", fixedwidth.ParsePattern)
		if fields, constant := p.pattern.Constant(); constant && len(fields) < len(n.Schema) {
			n.Warnf(n.At("PATTERN"), "bad-setting", "PATTERN has no width for %s, which is therefore always empty", n.Schema[len(fields)].Name)
		}
	}
	for i, cells := range n.PerColumn("TRIMSELECT", n.Schema) {
		isNumber := n.Schema[i].Type.Kind.IsNumeric() || n.Schema[i].Type.Kind == lang.KindDecimal
		p.trims = append(p.trims, n.Flag("TRIMALL") || cells.Flag("TRIM") || p.pattern.IsSet() && isNumber)
	}
	return p.begin
}

func (p *positionalInput) begin(r *component.Run) (component.Operator, error) {
	fields, options := p.pattern.Or(r, fixedwidth.Fields(r, p.formats)), p.numbers.Options(r)
	s, err := p.open(r)
	if err != nil {
		return nil, err
	}
	options.Charset, options.StrictDates, options.EmptyIsZero = s.charset, p.strictDates, true
	parser, ruler := text.NewRowParser(r.Node.Schema, nil, "", options), fixedwidth.Ruler{Runes: p.inRunes}
	for i, column := range parser.Columns {
		if !column.Column.IsText() {
			column.Default = p.defaults[i].Get(r)
		}
	}
	if p.inBytes {
		ruler.Bytes = s.charset
	}
	if s.rowEnd == "" {
		width := 0
		for _, field := range fields {
			width += field.Width
		}
		if width == 0 || width > delimited.MaxRowSize {
			s.Abort()
			return nil, errors.New("without a ROWSEPARATOR, every field needs a width")
		}
		s.scan = func(content io.Reader) rowScanner {
			return &widthScanner{reader: bufio.NewReaderSize(content, max(width*utf8.UTFMax, 1<<16)), ruler: ruler, width: width}
		}
	}
	fields = fields[:min(len(fields), len(p.trims))]
	var blank sync.Once
	s.newParser = func() rowParser {
		own, values := ruler, []string(nil)
		return func(out *batch.Batch, row int, line string) (err error) {
			if s.bounds.skipsEmpty && lang.Trim(line) == "" {
				blank.Do(func() { r.Noticef("%s has a row of only spaces, which is read as a row of empty fields", s.name) })
			}
			if values, err = own.Cut(values[:0], line, fields); err != nil {
				return err
			}
			for i := range values {
				if values[i] = fields[i].Unpad(values[i]); p.trims[i] {
					values[i] = lang.Trim(values[i])
				}
			}
			return parser.Parse(out, row, values)
		}
	}
	return s, nil
}
