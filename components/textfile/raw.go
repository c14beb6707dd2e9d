package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/outfile"
	"github.com/jobscript/jobscript/interp/policy"
)

// maxRaw is the size of Java's largest array.
const maxRaw = math.MaxInt32

func rawGlobals() []component.Global {
	return []component.Global{{Name: "FILENAME_PATH", Type: lang.StringType, Doc: "The path of the file."}}
}

var readGreeting = example.Step{Type: "tFileInputRaw", Settings: `FILENAME: "\"greeting.txt\""`}

func inputRaw() *component.Spec {
	return &component.Spec{
		Name: "tFileInputRaw",
		Doc:  "Reads a whole file of up to 2 GiB into one row. Its column is an Object named `content` unless the schema says otherwise.",
		Settings: []component.Setting{
			component.Path("FILENAME", "The file."),
			component.Flag("AS_STRING", true, "Reads it as text, unless another form is on."),
			component.Flag("AS_BYTEARRAY", false, "Reads it as a byte[]."),
			component.Flag("AS_INPUTSTREAM", false, "Reads it as an InputStream."),
			component.Flag("DIE_ON_ERROR", false, "Fails on a missing file even with `--like-talend`."),
			component.Encoding(),
		},
		Outputs:       []component.Connector{component.Flow},
		Traits:        component.Traits{Mode: component.InOrder},
		Globals:       rawGlobals(),
		Example:       component.Example{Script: example.Script(readGreeting, example.Log), Files: map[string]string{"greeting.txt": "Hello,\nworld\n"}, Prints: "Hello,\nworld\n\n"},
		DefaultSchema: oneColumn("content", lang.ObjectType),
		Check:         checkInputRaw,
	}
}

func checkInputRaw(n *component.Node) component.Opener {
	given, name, die := n.String("FILENAME"), n.Path("FILENAME"), n.Flag("DIE_ON_ERROR")
	n.Preflight = infile.Preflight(name)
	var encoding component.Value[*charset.Charset]
	form, wrap := lang.StringType, func(data []byte) lang.Object { return lang.View(data) }
	switch {
	case n.Flag("AS_BYTEARRAY"):
		form, wrap = lang.BytesType, func(data []byte) lang.Object { return data }
	case n.Flag("AS_INPUTSTREAM"):
		form, wrap = lang.ObjectType, jdk.NewInputStream
	default:
		encoding = n.Charset("ENCODING")
	}
	if column := &n.Schema[0]; !column.Type.Same(form) && column.Type.Class != lang.ObjectClass {
		n.Errorf(column.Span, "schema-mismatch", "%s is %s, but the file is read as %s", column.Name, column.TypeID(), form)
	}
	return func(r *component.Run) (component.Operator, error) {
		return component.ProduceFunc(func() error {
			data, err := readWhole(r, name.Get(r), encoding.Get(r), die)
			if err != nil {
				return err
			}
			out := r.Main.Emitter()
			if row := out.Add(0); data != nil {
				out.Cols[0].Set(row, wrap(data))
				r.SetGlobal("FILENAME_PATH", given.Get(r))
			}
			out.Emit()
			return nil
		}), nil
	}
}

// readWhole returns a file's bytes, as UTF-8 if a character set is given; nil for a missing file that is no error.
func readWhole(r *component.Run, path string, set *charset.Charset, die bool) ([]byte, error) {
	file, err := infile.Open(r, path, die)
	if file == nil {
		return nil, err
	}
	defer file.Close()
	var content io.Reader = file
	if set != nil {
		content = infile.Text(file, path, set, r.Env.Policy)
	}
	if file.Size() <= maxRaw {
		data := bytes.NewBuffer(make([]byte, 0, file.Size()+bytes.MinRead))
		if size, err := data.ReadFrom(io.LimitReader(content, maxRaw+1)); size <= maxRaw {
			return data.Bytes(), err
		}
	}
	return nil, fmt.Errorf("%s is larger than 2 GiB: read it by rows, with tFileInputFullRow", path)
}

func outputRaw() *component.Spec {
	return &component.Spec{
		Name: "tFileOutputRaw",
		Doc: "Makes the first column of a row, a text, byte[] or InputStream, the whole content of a file.\n\n" +
			"Each row replaces the file, and a null leaves it alone. Missing folders are created.",
		Settings: []component.Setting{
			component.Path("FILENAME", "The file."),
			component.Flag("DIE_ON_ERROR", false, "Fails if a row cannot be written. Otherwise the row counts as dropped."),
			component.Encoding(),
		},
		Input:   component.Rows | component.ByName,
		Outputs: []component.Connector{component.Flow},
		Traits:  component.Traits{Mode: component.InOrder, Effects: lang.External, Forgets: true},
		Globals: rawGlobals(),
		Example: component.Example{
			Script: example.Script(example.Rows("content", "Hello"),
				example.Step{Type: "tFileOutputRaw", Link: "COMPONENT_OK", Settings: readGreeting.Settings}, readGreeting, example.Log),
			Prints: "Hello\n",
		},
		Check: checkOutputRaw,
	}
}

func checkOutputRaw(n *component.Node) component.Opener {
	given, encoding, die := n.String("FILENAME"), n.Charset("ENCODING"), n.Flag("DIE_ON_ERROR")
	if len(n.Schema) == 0 {
		n.Errorf(n.Span, "schema-mismatch", "%s needs a column to write", n.Name)
	}
	return func(r *component.Run) (component.Operator, error) {
		name, set := given.Get(r), encoding.Get(r)
		r.SetGlobal("FILENAME_PATH", name)
		path, rejects := r.Env.Path(name), r.Rejects(n.Schema, die)
		return component.ProcessFunc(func(in *batch.Batch) error {
			for row := range r.Rows(in) {
				reason := writeWhole(r, path, in.Cols[0].Get(row), set)
				if _, strict := errors.AsType[*policy.Strict](reason); strict {
					return reason
				}
				if reason != nil {
					if err := rejects.Add(in, row, reason, "", ""); err != nil {
						return err
					}
				}
				r.Main.Send(in.Slice(row, row+1))
			}
			return nil
		}), nil
	}
}

func writeWhole(r *component.Run, path string, value lang.Object, set *charset.Charset) error {
	var content io.Reader
	switch value := value.(type) {
	case nil:
		return nil
	case string:
		encoded, err := outfile.Encode(new([]byte), lang.Bytes(value), set, r.Env.Policy)
		if err != nil {
			return err
		}
		content = io.MultiReader(bytes.NewReader(set.BOM()), bytes.NewReader(encoded))
	case []byte:
		content = bytes.NewReader(value)
	case io.Reader:
		content = value
	default:
		return fmt.Errorf("a %s cannot be written: turn it into a String first", lang.TypeOf(value))
	}
	return outfile.Replace(r, path, outfile.Options{CreateFolders: true}, func(out io.Writer) error {
		_, err := io.Copy(out, content)
		return err
	})
}
