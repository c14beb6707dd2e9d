package xml

import (
	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// documentFile is tFileOutputXML with INPUT_IS_DOCUMENT. As in Talend, several rows give several documents in one file.
type documentFile struct {
	*parts
	lane   *component.Lane
	column int
	style  tree.Style
}

func checkDocumentOutput(n *component.Node) component.Opener {
	n.Traits.Mode = component.InOrder
	to, column, style := checkDestination(n, false), n.Column("DOCUMENT_COL", n.Schema), tree.Style{Indent: true, Trim: n.Flag("TRIM")}
	if column >= 0 && n.Schema[column].Type.Class != lang.DocumentClass {
		n.Invalid("DOCUMENT_COL", "%s is not a Document", n.Schema[column].Name)
	}
	return func(r *component.Run) (component.Operator, error) {
		files, err := to.open(r)
		if err != nil {
			return nil, err
		}
		return &documentFile{files, r.Lane, column, style}, files.openNext()
	}
}

func (f *documentFile) Process(in *batch.Batch) error {
	for row := range f.lane.Rows(in) {
		document, ok := in.Cols[f.column].Objects[row].(*tree.Document)
		if !ok {
			return lang.NewThrowable(lang.NullPointer, "%s is null", f.lane.Node.Schema[f.column].Name)
		}
		f.addRow()
		f.Text = append(f.style.Append(append(f.Text, tree.Declaration(f.Name)...), document.Node()), '\n')
		if err := f.Spill(); err != nil {
			return err
		}
	}
	f.lane.Main.Send(in)
	return nil
}

func (f *documentFile) End() error {
	if f.rows == 0 && f.deleteEmpty {
		return f.Remove()
	}
	return f.Close()
}
