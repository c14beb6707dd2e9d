package xml

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/internal/separators"
	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

var fileOutput = &component.Spec{
	Name: "tFileOutputXML",
	Doc:  "Writes an element for each row, with an element or attribute for each column; or writes the Documents of a column.",
	Settings: outputSettings(
		component.String("ROW_TAG", `"row"`, "The name of a row's element.").Needed(),
		component.Table("ROOT_TAGS", "The elements around the rows, outermost first; `root` if there are none.", component.String("TAG", "", "The name.").Needed()),
		component.Table("MAPPING", "How each column is written.", component.SchemaColumn,
			component.Flag("AS_ATTRIBUTE", false, "Makes it an attribute of the row."),
			component.Flag("SCHEMA_COLUMN_NAME", true, "Names it after the column."),
			component.String("LABEL", "", "Its name otherwise.")),
		component.Flag("USE_DYNAMIC_GROUPING", false, "Switches GROUP_BY on."),
		component.Table("GROUP_BY", "Wraps consecutive rows with the same value in an element named after the column.",
			component.ColumnName("COLUMN", "The column."), component.String("LABEL", "", "The attribute that holds the value.").Needed()),
		component.Flag("INPUT_IS_DOCUMENT", false, "Writes the Documents of DOCUMENT_COL instead."),
		component.ColumnName("DOCUMENT_COL", "The Document column."),
		component.Flag("TRIM", false, "Trims the text of those Documents."),
		component.Flag("FLUSHONROW", false, "Writes in place as the rows come, for a program that follows the file."),
		component.Inert("FLUSHONROW_NUM"),
	),
	Input:   component.Rows | component.ByName,
	Outputs: []component.Connector{component.Flow},
	Globals: []component.Global{component.LinesIn},
	Traits:  component.Traits{Mode: component.Parallel, Forgets: true},
	Example: component.Example{
		Script: printed(example.Rows("id name", "1;nuts & bolts"), example.Step{
			Type: "tFileOutputXML", Settings: `FILENAME: "\"out.xml\"", ROW_TAG: "\"part\"", MAPPING { SCHEMA_COLUMN: "id", AS_ATTRIBUTE: "true" }`,
		}),
		Prints: `<?xml version="1.0" encoding="UTF-8"?>` + "\n<root>\n<part id=\"1\">\n<name>nuts &amp; bolts</name>\n</part>\n</root>\n",
	},
	Check: checkFileOutput,
}

// field is how one column is written.
type field struct {
	column    int
	name      component.Value[string]
	attribute bool
	label     component.Value[string] // of a group
}

func checkFileOutput(n *component.Node) component.Opener {
	if n.Flag("INPUT_IS_DOCUMENT") {
		return checkDocumentOutput(n)
	}
	to, rowTag, numbers := checkDestination(n, true), checkName(n.Settings, "ROW_TAG"), separators.Check(n)
	to.options.InPlace = n.Flag("FLUSHONROW")
	var roots []component.Value[string]
	for _, row := range n.Table("ROOT_TAGS") {
		roots = append(roots, checkName(row, "TAG"))
	}
	fields, groups := checkFields(n)
	if len(groups) > 0 {
		n.Traits.Mode = component.InOrder
	}
	return func(r *component.Run) (component.Operator, error) {
		files, err := to.open(r)
		if err != nil {
			return nil, err
		}
		f := &rowFile{parts: files, header: tree.Declaration(files.Name) + "\n", options: numbers.Options(r)}
		if len(roots) == 0 {
			f.addRoot("root")
		}
		for _, root := range roots {
			f.addRoot(root.Get(r))
		}
		f.layOut(r, rowTag.Get(r), fields, groups)
		return f, f.begin()
	}
}

func checkFields(n *component.Node) (fields, groups []field) {
	for i, row := range n.PerColumn("MAPPING", n.Schema) {
		f := field{column: i, attribute: row.Flag("AS_ATTRIBUTE")}
		if !row.Flag("SCHEMA_COLUMN_NAME") {
			f.name = checkName(row, "LABEL")
		}
		if n.Schema[i].IsDynamic() && f.attribute {
			row.Invalid("AS_ATTRIBUTE", "a Dynamic column cannot be an attribute")
		}
		fields = append(fields, f)
	}
	if !n.Flag("USE_DYNAMIC_GROUPING") {
		return fields, nil
	}
	for _, row := range n.Table("GROUP_BY") {
		column := row.Column("COLUMN", n.Schema)
		if at := slices.IndexFunc(fields, func(f field) bool { return f.column == column }); at >= 0 {
			fields[at].label = checkName(row, "LABEL")
			groups = append(groups, fields[at])
			fields = slices.Delete(fields, at, at+1)
		}
	}
	return fields, groups
}

func tagName(tag string) string {
	name, _, _ := strings.Cut(tag, " ")
	return name
}

// slot is a column's value with the text before it.
type slot struct {
	before string
	column int
	format text.Formatter
}

type rowFile struct {
	*parts
	header, footer string
	options        text.Options
	slots          []slot
	rowEnd         string

	// Groups are written on one lane, which keeps their start tags.
	groups    []slot
	groupEnds []string
	// closing is the end tags of the groups, once there is a row.
	closing string
}

func (f *rowFile) addRoot(tag string) {
	f.header, f.footer = f.header+"<"+tag+">\n", "</"+tagName(tag)+">\n"+f.footer
}

func (f *rowFile) layOut(r *component.Run, rowTag string, fields, groups []field) {
	schema := r.Node.Schema
	for _, group := range groups {
		name := group.name.Or(r, schema[group.column].Name)
		f.groups = append(f.groups, slot{"<" + name + " " + group.label.Get(r) + `="`, group.column, escaped(&schema[group.column], f.options, true)})
		f.groupEnds = append(f.groupEnds, "</"+name+">\n")
	}
	pending, hasElements := "<"+rowTag, false
	add := func(field field, before, after string) {
		f.slots = append(f.slots, slot{pending + before, field.column, escaped(&schema[field.column], f.options, field.attribute)})
		pending = after
	}
	for _, field := range fields {
		if field.attribute {
			add(field, " "+field.name.Or(r, schema[field.column].Name)+`="`, `"`)
		}
	}
	for _, field := range fields {
		if field.attribute {
			continue
		} else if !hasElements {
			pending, hasElements = pending+">\n", true
		}
		if name := field.name.Or(r, schema[field.column].Name); schema[field.column].IsDynamic() {
			add(field, "", "")
		} else {
			add(field, "<"+name+">", "</"+tagName(name)+">\n")
		}
	}
	if f.rowEnd = pending + "/>\n"; hasElements {
		f.rowEnd = pending + "</" + tagName(rowTag) + ">\n"
	}
}

// escaped returns a formatter for content or an attribute. An Object is markup, as in Talend.
func escaped(column *batch.Column, options text.Options, attribute bool) text.Formatter {
	plain := tree.Formatter(column, options)
	switch t := column.Type; {
	case column.IsDynamic():
		return func(dst []byte, v *batch.Vector, row int) []byte { return appendDynamic(dst, v, row, options) }
	case t.Kind == lang.KindString:
		return func(dst []byte, v *batch.Vector, row int) []byte {
			if !attribute && tree.IsCDATA(v.Strings[row]) {
				return append(dst, v.Strings[row]...)
			}
			return tree.Escape(dst, v.Strings[row])
		}
	case t.Kind.IsNumeric() && t.Kind != lang.KindChar, !attribute && (t.Class == lang.ObjectClass || t.Class == lang.DocumentClass):
		return plain
	}
	return func(dst []byte, v *batch.Vector, row int) []byte {
		start := len(dst)
		if dst = plain(dst, v, row); strings.ContainsAny(lang.View(dst[start:]), `<>&"'`) {
			return tree.Escape(dst[:start], string(dst[start:]))
		}
		return dst
	}
}

func appendDynamic(dst []byte, v *batch.Vector, row int, options text.Options) []byte {
	for i, field := range v.Fields {
		name := v.Layout[i].Name
		if !tree.IsName(name) {
			lang.Throw(lang.IllegalArgument, "the Dynamic column %q is not an XML name", name)
		}
		if dst = append(append(append(dst, '<'), name...), '>'); !field.Null[row] {
			dst = escaped(&v.Layout[i], options, false)(dst, field, row)
		}
		dst = append(append(append(dst, "</"...), name...), ">\n"...)
	}
	return dst
}

func (f *rowFile) begin() error {
	f.Text = append(f.Text, f.header...)
	return f.openNext()
}

func (f *rowFile) finish() error {
	f.Text = append(append(f.Text, f.closing...), f.footer...)
	return f.Close()
}

func (f *rowFile) End() error {
	if !f.IsOpen() {
		return nil
	} else if f.rows == 0 && (f.deleteEmpty || f.every > 0) {
		return f.Remove()
	}
	return f.finish()
}

func (f *rowFile) NewLane(l *component.Lane) component.Processor {
	return &rowWriter{rowFile: f, lane: l, open: make([][]byte, len(f.groups))}
}

type rowWriter struct {
	*rowFile
	lane    *component.Lane
	spool   component.Spool
	open    [][]byte // the start tag of each group
	tag     []byte
	spooled int
}

func (s *slot) append(dst []byte, in *batch.Batch, row int) []byte {
	if dst = append(dst, s.before...); in.Cols[s.column].Null[row] {
		return dst
	}
	return s.format(dst, in.Cols[s.column], row)
}

func (w *rowWriter) Process(in *batch.Batch) error {
	for row := range w.lane.Rows(in) {
		element := w.spool.Text
		if len(w.groups) > 0 {
			element = w.appendGroups(element, in, row)
		}
		for i := range w.slots {
			element = w.slots[i].append(element, in, row)
		}
		w.spool.Text = append(element, w.rowEnd...)
		w.spool.EndRow(in.Origin[row])
	}
	w.lane.Main.Send(in)
	return nil
}

func (w *rowWriter) appendGroups(dst []byte, in *batch.Batch, row int) []byte {
	changed := w.spooled == 0 || w.every > 0 && w.spooled%w.every == 0
	w.spooled++
	for i := range w.groups {
		w.tag = append(w.groups[i].append(w.tag[:0], in, row), "\">\n"...)
		if !changed && !slices.Equal(w.tag, w.open[i]) {
			dst, changed = append(dst, w.endTags(i)...), true
		}
		if changed {
			dst, w.open[i] = append(dst, w.tag...), append(w.open[i][:0], w.tag...)
		}
	}
	return dst
}

func (f *rowFile) endTags(from int) (tags string) {
	for _, tag := range f.groupEnds[from:] {
		tags = tag + tags
	}
	return tags
}

func (w *rowWriter) Commit(cut int64) error {
	elements, ends := w.spool.Take(cut)
	written := 0
	for i, end := range ends {
		if !w.IsOpen() {
			if err := w.begin(); err != nil {
				return err
			}
		}
		full := w.addRow()
		if !full && i < len(ends)-1 {
			continue
		}
		err := w.Write(elements[written:end])
		if written, w.closing = end, w.endTags(0); err == nil && full {
			err = w.finish()
		}
		if err != nil {
			return err
		}
	}
	return nil
}
