package json

import (
	"math"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/outfile"
	"github.com/jobscript/jobscript/interp/text"
)

var fileOutput = &component.Spec{
	Name: "tFileOutputJSON",
	Doc:  "Writes the rows as an array of objects, on one line. As in Talend, the keys are in the order of a Java HashMap, not of the schema.",
	Settings: []component.Setting{
		component.Path("FILENAME", "The file to write."),
		component.Flag("GENERATE_JSON_ARRAY", false, "Writes the bare array."),
		component.String("DATABLOCKNAME", `"data"`, "Otherwise, the key that holds the array."),
		component.Flag("CREATE", true, "Makes the folders that lead to the file."),
		component.String("ENCODING", `"UTF-8"`, "The character set, by its Java name."),
	},
	Input:   component.Rows | component.ByName,
	Outputs: []component.Connector{component.Flow},
	Globals: []component.Global{component.LinesIn},
	Traits:  component.Traits{Mode: component.Parallel, Forgets: true},
	Example: component.Example{
		Script: example.Script(
			example.Rows("name qty:Integer", "bolt;4", "nut;"),
			example.Step{Type: "tFileOutputJSON", Settings: `FILENAME: "\"parts.json\""`, Link: "COMPONENT_OK"},
			example.Step{Type: "tFileInputFullRow", Settings: `FILENAME: "\"parts.json\""`, Columns: "line"}, example.Log),
		Prints: `{"data":[{"qty":4,"name":"bolt"},{"qty":null,"name":"nut"}]}` + "\n",
	},
	Check: checkFileOutput,
}

func checkFileOutput(n *component.Node) component.Opener {
	path, encoding, options := n.Path("FILENAME"), tree.CheckEncoding(n), outfile.Options{CreateFolders: n.Flag("CREATE")}
	var block component.Value[string]
	if !n.Flag("GENERATE_JSON_ARRAY") {
		block = n.String("DATABLOCKNAME")
	}
	return func(r *component.Run) (component.Operator, error) {
		file := &arrayFile{Sink: tree.NewSink(r, encoding, options), closing: "]"}
		if block.IsSet() {
			file.Text, file.closing = append(tree.AppendString([]byte("{"), block.Get(r)), ':'), "]}"
		}
		file.Text = append(file.Text, '[')
		return file, file.Open(path.Get(r))
	}
}

type arrayFile struct {
	*tree.Sink
	closing string
	hasRows bool
}

func (f *arrayFile) End() error {
	f.Text = append(f.Text, f.closing...)
	return f.Close()
}

func (f *arrayFile) NewLane(l *component.Lane) component.Processor {
	return &objectWriter{file: f, lane: l}
}

type objectWriter struct {
	file    *arrayFile
	lane    *component.Lane
	columns batch.Schema
	members []member
	spool   component.Spool
}

type member struct {
	prefix string // what stands before the value, starting with a comma
	column int
	format text.Formatter
}

func (w *objectWriter) plan(columns batch.Schema) {
	w.columns, w.members = columns, nil
	for i, column := range tree.HashOrder(columns.Names()) {
		prefix := []byte(",")
		if i == 0 {
			prefix = append(prefix, '{')
		}
		prefix = append(tree.AppendString(prefix, columns[column].Name), ':')
		w.members = append(w.members, member{string(prefix), column, valueFormatter(&columns[column])})
	}
}

func (w *objectWriter) Process(in *batch.Batch) error {
	columns, vectors := batch.Flatten(w.lane.Node.Schema, in)
	if w.members == nil || !columns.Matches(w.columns) {
		w.plan(columns)
	}
	for row := range w.lane.Rows(in) {
		object := w.spool.Text
		if len(w.members) == 0 {
			object = append(object, ",{"...)
		}
		for i := range w.members {
			m := &w.members[i]
			if object = append(object, m.prefix...); vectors[m.column].Null[row] {
				object = append(object, "null"...)
			} else {
				object = m.format(object, vectors[m.column], row)
			}
		}
		w.spool.Text = append(object, '}')
		w.spool.EndRow(in.Origin[row])
	}
	w.lane.Main.Send(in)
	return nil
}

func (w *objectWriter) Commit(cut int64) error {
	objects, _ := w.spool.Take(cut)
	if len(objects) > 0 && !w.file.hasRows {
		objects, w.file.hasRows = objects[len(","):], true
	}
	return w.file.Write(objects)
}

func valueFormatter(column *batch.Column) text.Formatter {
	plain := text.NewFormatter(column, text.Options{})
	switch kind := column.Type.Kind; {
	case kind == lang.KindString:
		return func(dst []byte, v *batch.Vector, row int) []byte { return tree.AppendString(dst, v.Strings[row]) }
	case kind == lang.KindFloat || kind == lang.KindDouble:
		return func(dst []byte, v *batch.Vector, row int) []byte {
			if !isFinite(v.Floats[row]) {
				return append(dst, "null"...)
			}
			return plain(dst, v, row)
		}
	case kind <= lang.KindLong && kind != lang.KindChar:
		return plain
	case kind == lang.KindChar || kind == lang.KindDate || kind != lang.KindDecimal && column.Type.Elem != nil:
		return func(dst []byte, v *batch.Vector, row int) []byte {
			var buffer [40]byte
			return tree.AppendString(dst, lang.View(plain(buffer[:0], v, row)))
		}
	}
	return func(dst []byte, v *batch.Vector, row int) []byte { return appendObject(dst, v.Get(row), 0) }
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

// appendObject writes any Java value as json-simple does, except that one of an unknown class is quoted.
func appendObject(dst []byte, value lang.Object, depth int) []byte {
	if depth > tree.MaxDepth {
		lang.Throw(lang.StackOverflow, "a list or map contains itself")
	}
	switch value := value.(type) {
	case nil, bool, int8, int16, int32, int64, lang.Decimal:
		return append(dst, lang.ToString(value)...)
	case float32:
		return appendFloat(dst, float64(value), 32)
	case float64:
		return appendFloat(dst, value, 64)
	case lang.Map:
		dst = append(dst, '{')
		for key, item := range value.Entries() {
			dst = append(appendObject(append(tree.AppendString(dst, lang.ToString(key)), ':'), item, depth+1), ',')
		}
		return closeWith(dst, '}')
	case lang.Iterable:
		dst = append(dst, '[')
		for item := range value.All() {
			dst = append(appendObject(dst, item, depth+1), ',')
		}
		return closeWith(dst, ']')
	}
	return tree.AppendString(dst, lang.ToString(value))
}

func appendFloat(dst []byte, value float64, bits int) []byte {
	if !isFinite(value) {
		return append(dst, "null"...)
	}
	return lang.AppendFloat(dst, value, bits)
}

func closeWith(dst []byte, bracket byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, bracket)
}
