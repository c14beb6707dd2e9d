package delimited

import (
	"errors"
	"io"
	"runtime"
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/outfile"
)

var fileOutput = &component.Spec{
	Name: "tFileOutputDelimited",
	Doc: "Writes a delimited or CSV file, formatting on all cores. Without CSV_OPTION nothing is quoted or escaped. " +
		"With it every field is quoted, a null too, and the header is not.",
	Settings: slices.Concat([]component.Setting{component.Path("FILENAME", "The file.")}, sharedSettings, []component.Setting{
		component.Flag("INCLUDEHEADER", false, "Starts an empty file with the column names."),
		component.Flag("APPEND", false, "Adds to the file."),
		component.Flag("CREATE", true, "Creates the folders that lead to the file."),
		component.Flag("FILE_EXIST_EXCEPTION", false, "Fails if the file exists, unless appending.").InTalend("true"),
		component.Flag("DELETE_EMPTYFILE", false, "Leaves no file if there are no rows."),
		component.Flag("OS_LINE_SEPARATOR_AS_ROW_SEPARATOR", true, "With CSV_OPTION, ends rows as this system ends lines."),
		component.Flag("SPLIT", false, "Writes out0.csv, out1.csv and so on, each with the header."),
		component.Int("SPLIT_EVERY", "1000", "How many rows each of them holds."),
		component.Flag("COMPRESS", false, "Writes out.zip, holding out.csv. It has no effect with APPEND or SPLIT."),
		component.Flag("USESTREAM", false, "Writes to STREAMNAME instead of a file."),
		component.Java("STREAMNAME", "", "An OutputStream.").Needed(),
		component.Flag("FLUSHONROW", false, "Writes to the file itself as rows come, for a reader that follows it."),
		component.Flag("PART_FILES", false, "Makes FILENAME a folder of files, each with the header: one for each partition on Spark, and else one. Talend lacks it."),
		component.Inert("FLUSHONROW_NUM", "ROW_MODE"),
	}),
	Input:   component.Rows | component.ByName,
	Outputs: []component.Connector{component.Flow},
	Globals: []component.Global{component.LinesIn, {Name: "FILE_NAME", Type: lang.StringType, Doc: "The absolute path of the file."}},
	Traits:  component.Traits{Mode: component.Parallel, Forgets: true},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tFixedFlowInput", NAME: "parts" }
  setSettings { USE_INLINECONTENT: "true", INLINECONTENT: "2\" nail;4" }
  addSchema { NAME: "parts"
    addColumn { NAME: "name", TYPE: "id_String" }
    addColumn { NAME: "qty", TYPE: "id_Integer" } }
}
addComponent {
  setComponentDefinition { TYPE: "tFileOutputDelimited", NAME: "out" }
  setSettings { USESTREAM: "true", STREAMNAME: "System.out", CSV_OPTION: "true", INCLUDEHEADER: "true" }
}
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "parts", TARGET: "out" }
`,
		Prints: "name;qty\n\"2\"\" nail\";\"4\"\n",
	},
	Check: checkOutput,
}

func checkOutput(n *component.Node) component.Opener {
	f, set := checkFormat(n), n.Charset("ENCODING")
	systemLines := f.csv && n.Flag("OS_LINE_SEPARATOR_AS_ROW_SEPARATOR")
	template := destination{header: n.Flag("INCLUDEHEADER")}
	var path component.Value[string]
	var every component.Value[int]
	var stream component.Value[lang.Object]
	if n.Flag("USESTREAM") {
		stream, n.Traits.Effects = n.Object("STREAMNAME", nil), lang.Prints
	} else {
		path, template.dropEmpty = n.Path("FILENAME"), n.Flag("DELETE_EMPTYFILE")
		template.options = outfile.Options{
			Append: n.Flag("APPEND"), InPlace: n.Flag("FLUSHONROW"), CreateFolders: n.Flag("CREATE"), MustBeNew: n.Flag("FILE_EXIST_EXCEPTION"),
		}
		if n.Flag("SPLIT") {
			every = n.Int("SPLIT_EVERY")
		}
		template.zipped = n.Flag("COMPRESS") && !every.IsSet() && !template.options.Append
	}
	parted := checkPartFiles(n)
	if !f.csv && slices.ContainsFunc(n.Schema, func(c batch.Column) bool { return c.Type.Kind == lang.KindString }) {
		n.Hintf(n.Span, "unquoted-csv", "%s does not quote, so a value that holds a separator shifts the columns: set CSV_OPTION", n.Name)
	}
	prepare := func(r *component.Run) (*output, error) {
		out := &output{destination: template, Format: Format{Field: f.field.Get(r), Row: f.row.Get(r), Text: f.textOptions(r)}}
		if f.csv {
			if err := out.quoteWith(f.quote.Get(r), f.escape.Get(r), systemLines); err != nil {
				return nil, err
			}
		}
		out.run, out.path, out.every, out.set = r, path.Get(r), every.Get(r), set.Get(r)
		if out.Text.Charset = out.set; every.IsSet() && out.every < 1 {
			return nil, errors.New("SPLIT_EVERY must be at least 1")
		}
		return out, nil
	}
	n.Traits.Partitioning = &component.Partitioning{Why: "SPLIT, FLUSHONROW and USESTREAM take rows one by one"}
	if !stream.IsSet() && !every.IsSet() && !template.options.InPlace {
		format := func(r *component.Run, text io.Writer) (component.Operator, error) {
			out, err := prepare(r)
			if err != nil {
				return nil, err
			}
			return out, out.startOn(text, parted) // only a part has a header and a byte order mark of its own
		}
		n.Traits.Partitioning = &component.Partitioning{Kind: component.Assembled, Format: format}
	}
	return func(r *component.Run) (component.Operator, error) {
		out, err := prepare(r)
		if err != nil {
			return nil, err
		}
		if parted {
			return beginPartFiles(out)
		}
		if err := out.begin(stream.Get(r), stream.IsSet()); err != nil {
			out.Abort()
			return nil, err
		}
		return out, nil
	}
}

func (f *Format) quoteWith(enclosure, escape string, systemLines bool) error {
	d, err := CSV(f.Field, f.Row, enclosure, escape)
	if err == nil && d.Quote == 0 {
		err = errors.New("with CSV_OPTION, TEXT_ENCLOSURE cannot be empty")
	}
	f.Field, f.Quote, f.Backslash = d.Field, d.Quote, d.Backslash
	if systemLines && (f.Row == "\n" || f.Row == "\r" || f.Row == "\r\n") {
		if f.Row = "\n"; runtime.GOOS == "windows" {
			f.Row = "\r\n"
		}
	}
	return err
}
