package couchdb

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func treeSettings() []component.Setting {
	return append(tree.TemplateSettings(),
		component.Flag("IS_VIRTUAL_COMPONENT", false, "Builds each document from the tree in ROOT, GROUP and LOOP."),
		component.Table("GROUPBYS", "Consecutive rows that agree in these columns make one document, which has the first one's KEY.",
			component.ColumnName("INPUT_COLUMN", "A column of the input."), component.Inert("OUTPUT_COLUMN")),
		component.Flag("REMOVE_ROOT", true, "Leaves out the object that holds the name of the tree's root."),
		component.Inert("JSONFIELD", "COMPACT_FORMAT", "DESTINATION"))
}

// builtColumn holds the finished document, after the columns of the row that began it.
const builtColumn = "the tree"

// checkTree returns nil if there is no tree.
func checkTree(n *component.Node, plan *writerPlan) *tree.Template {
	if !n.Flag("IS_VIRTUAL_COMPONENT") {
		return nil
	}
	options := tree.BuildOptions{JSON: &tree.JSONOptions{RemoveRoot: n.Flag("REMOVE_ROOT")}}
	for _, row := range n.Table("GROUPBYS") {
		if column := row.Column("INPUT_COLUMN", n.Schema); column >= 0 {
			options.GroupBy = append(options.GroupBy, column)
		}
	}
	if plan.encoder.documentColumn != "" {
		n.Invalid("DOCUMENT_COLUMN", "the document comes from the tree while IS_VIRTUAL_COMPONENT is true")
	}
	if len(options.GroupBy) > 0 && !n.Traits.Forgets {
		n.Invalid("GROUPBYS", "a document then stands for several rows, so %s can have no row link out", n.Name)
	}
	n.Traits.Forgets = false // a group's first row waits for the group's end
	plan.encoder.schema = append(slices.Clip(n.Schema), batch.NewColumn(builtColumn, lang.StringType))
	plan.encoder.documentColumn = builtColumn
	return tree.CheckTemplate(n, n.Schema, options)
}

// treeWriter builds documents and hands them to the writer, whose account is then one of documents.
type treeWriter struct {
	*writer
	builder *tree.Builder
	next    *batch.Batch // the document that is being built
	rows    int64
}

func (w *treeWriter) Process(in *batch.Batch) error {
	w.rows += int64(in.Len())
	for row := range in.Len() {
		if w.builder.Rows() > 0 && !w.builder.Continues(in, row) {
			if err := w.finishDocument(); err != nil {
				return err
			}
		}
		if w.builder.Rows() == 0 {
			w.next.Resize(0)
			w.next.CopyRow(w.next.AddRow(-1), in, row)
		}
		if w.builder.Add(in, row); len(w.builder.GroupBy) == 0 {
			if err := w.finishDocument(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *treeWriter) finishDocument() error {
	document, err := w.builder.JSONText()
	if err != nil {
		return err
	}
	w.next.Cols[len(w.next.Cols)-1].Set(0, strings.Clone(document))
	return w.writer.Process(w.next)
}

func (w *treeWriter) End() error {
	if w.builder.Rows() > 0 {
		if err := w.finishDocument(); err != nil {
			return err
		}
	}
	w.noteGroups()
	return w.writer.End()
}

func (w *treeWriter) Abort() {
	w.noteGroups()
	w.writer.Abort()
}

func (w *treeWriter) noteGroups() {
	if w.rows != w.Received {
		w.run.Noticef("%d rows made %d whole documents", w.rows, w.Received)
	}
}
