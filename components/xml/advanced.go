package xml

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/internal/separators"
	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Settings that tAdvancedFileOutputXML and tWriteXMLField share.
var (
	generationMode = component.Choice("GENERATION_MODE", "The layout to match. `Null` writes an empty element as `<a></a>` and escapes quotes.", "Dom4j", "Null")
	emptyElements  = component.Flag("CREATE_EMPTY_ELEMENT", true, "Writes the element of a null too.")
	writesSchema   = component.Unsupported("OUTPUT_AS_XSD", "Keep the schema as a file of its own.")
)

var advancedOutput = &component.Spec{
	Name: "tAdvancedFileOutputXML",
	Doc: "Writes the rows into a tree of elements: a root, groups, and a loop element for each row. Consecutive rows with the same " +
		"values share a group, so sort them first. The file streams, unless it is merged.",
	Settings: outputSettings(append(tree.TemplateSettings(),
		generationMode, emptyElements, writesSchema,
		component.Flag("ADD_EMPTY_ATTRIBUTE", false, "With CREATE_EMPTY_ELEMENT, writes the attribute of a null too."),
		component.Flag("ADD_UNMAPPED_ATTRIBUTE", false, "With CREATE_EMPTY_ELEMENT, writes an attribute that has neither column nor value."),
		component.Flag("ADD_DOCUMENT_AS_NODE", false, "Writes a Document column as elements, not as text."),
		component.Flag("MERGE", false, "Adds to the file if it exists. A row joins the group with its values, wherever that is."),
		component.Flag("PRETTY_COMPACT", false, "Writes no line ends or indentation."),
		component.Flag("TRIM", false, "Trims text, and shortens the white space inside it."),
		component.Flag("USESTREAM", false, "Writes to STREAMNAME instead of a file."),
		component.Java("STREAMNAME", "", "An OutputStream.").Needed(),
		component.Flag("FILE_VALID", false, "Names a DTD or a style sheet at the top of the file."),
		component.Flag("DTD_VALID", true, "Chooses the DTD."),
		component.String("DTD_NAME", `"Root"`, "The name in the DOCTYPE."),
		component.String("DTD_SYSTEMID", `"Talend.dtd"`, "Where the DTD is."),
		component.Flag("XSL_VALID", false, "Chooses the style sheet."),
		component.String("XSL_TYPE", `"text/xsl"`, "Its type."),
		component.String("XSL_HREF", `"Talend.xsl"`, "Where it is."),
	)...),
	Input:   component.Rows | component.ByName,
	Outputs: []component.Connector{component.Flow},
	Globals: []component.Global{component.LinesIn},
	Traits:  component.Traits{Mode: component.InOrder, Forgets: true},
	Example: component.Example{
		Script: printed(example.Rows("id sku", "7;bolt", "7;nut"), example.Step{
			Type: "tAdvancedFileOutputXML",
			Settings: `FILENAME: "\"out.xml\"", ROOT { PATH: "/orders" },
    GROUP { PATH: "/orders/order", ATTRIBUTE: "main", COLUMN: "", PATH: "id", ATTRIBUTE: "attri", COLUMN: "id" },
    LOOP { PATH: "/orders/order/sku", COLUMN: "sku" }`,
		}),
		Prints: `<?xml version="1.0" encoding="UTF-8"?>
<orders>
  <order id="7">
    <sku>bolt</sku>
    <sku>nut</sku>
  </order>
</orders>
`,
	},
	Check: checkAdvanced,
}

func checkAdvanced(n *component.Node) component.Opener {
	keepsEmpty, plain := n.Flag(emptyElements.Name), n.Choice(generationMode.Name) == "Null"
	template := tree.CheckTemplate(n, n.Schema, tree.BuildOptions{
		SkipEmpty: !keepsEmpty, EmptyAttributes: keepsEmpty && n.Flag("ADD_EMPTY_ATTRIBUTE"),
		UnmappedAttributes: keepsEmpty && n.Flag("ADD_UNMAPPED_ATTRIBUTE"), EmbedDocuments: n.Flag("ADD_DOCUMENT_AS_NODE"),
		Rounds: true, Separators: separators.Check(n),
	})
	if template == nil {
		return nil
	} else if template.LoopsOnRoot() {
		n.Invalid("ROOT", "a file has one root, which can be neither a group nor the loop")
	}
	style := tree.Style{Indent: !n.Flag("PRETTY_COMPACT"), Trim: !plain && n.Flag("TRIM"), Plain: plain, ExpandEmpty: plain}
	var stream component.Value[lang.Object]
	to, merges := destination{encoding: tree.CheckEncoding(n)}, false
	if n.Flag("USESTREAM") {
		stream = n.Object("STREAMNAME", nil)
	} else {
		merges = !plain && n.Flag("MERGE")
		to = checkDestination(n, !merges)
	}
	prolog := checkProlog(n, style, !merges && n.Flag("FILE_VALID"))
	return func(r *component.Run) (component.Operator, error) {
		files, err := to.open(r)
		if err != nil {
			return nil, err
		}
		f := &treeFile{parts: files, lane: r.Lane, builder: template.NewBuilder(r), style: style, prolog: tree.Declaration(files.Name) + "\n" + prolog(r)}
		switch {
		case stream.IsSet():
			writer, ok := stream.Get(r).(io.Writer)
			if !ok {
				return nil, errors.New("STREAMNAME is not an OutputStream")
			}
			f.Attach(writer)
			return f, nil
		case f.every > 0:
			return f, nil
		case merges:
			if err := f.load(r); err != nil {
				return nil, fmt.Errorf("cannot merge into %s: %w", f.path, err)
			}
		}
		return f, f.openNext()
	}
}

// checkProlog returns what follows the declaration.
func checkProlog(n *component.Node, style tree.Style, wanted bool) func(*component.Run) string {
	var first, second component.Value[string]
	var format string
	switch {
	case !wanted:
	case n.Flag("XSL_VALID"):
		first, second, format = n.String("XSL_HREF"), n.String("XSL_TYPE"), `<?xml-stylesheet href="%s" type="%s"?>`
	case n.Flag("DTD_VALID"):
		first, second, format = n.String("DTD_NAME"), n.String("DTD_SYSTEMID"), `<!DOCTYPE %s SYSTEM "%s">`
	}
	return func(r *component.Run) string {
		if format == "" {
			return ""
		} else if style.Indent || style.Plain {
			return fmt.Sprintf(format+"\n", first.Get(r), second.Get(r))
		}
		return fmt.Sprintf(format, first.Get(r), second.Get(r))
	}
}

type treeFile struct {
	*parts
	lane    *component.Lane
	builder *tree.Builder
	style   tree.Style
	prolog  string
	// pending says that a document has been started.
	pending bool
}

func (f *treeFile) load(r *component.Run) error {
	file, err := os.Open(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return f.builder.Merge("")
	} else if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	previous, err := io.ReadAll(infile.Text(file, f.path, f.Charset, r.Env.Policy))
	if err != nil {
		return err
	} else if len(previous) > 0 {
		f.start()
	}
	return f.builder.Merge(lang.View(previous))
}

func (f *treeFile) start() { f.Text, f.pending = append(f.Text, f.prolog...), true }

func (f *treeFile) Process(in *batch.Batch) (err error) {
	for row := range f.lane.Rows(in) {
		if !f.IsOpen() {
			if err := f.openNext(); err != nil {
				return err
			}
		}
		if !f.pending {
			f.start()
		}
		if f.Text = f.builder.Stream(f.Text, f.style, in, row); f.addRow() {
			err = f.finish()
		} else {
			err = f.Spill()
		}
		if err != nil {
			return err
		}
	}
	f.lane.Main.Send(in)
	return nil
}

func (f *treeFile) finish() error {
	if f.Text, f.pending = f.builder.AppendXML(f.Text, f.style), false; f.style.Indent && !f.style.Plain {
		f.Text = append(f.Text, '\n')
	}
	return f.Close()
}

func (f *treeFile) End() error {
	switch {
	case !f.IsOpen():
		return nil
	case f.pending:
		return f.finish()
	case f.deleteEmpty && !f.Existed():
		return f.Remove()
	case f.style.Plain:
		f.start()
	}
	return f.Close()
}
