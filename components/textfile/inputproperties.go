package textfile

import (
	"bytes"
	"fmt"
	"slices"

	"gopkg.in/ini.v1"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func inputProperties() *component.Spec {
	return &component.Spec{
		Name: "tFileInputProperties",
		Doc: "Reads the entries of a .properties or .ini file, into the String columns `key`, `value` and `section`.\n\n" +
			"As in Talend, properties come in the order of Java's hash table, not of the file.",
		Settings: []component.Setting{
			component.Path("FILENAME", "The file."),
			component.Choice("FILE_FORMAT", "The format.", "PROPERTIES_FORMAT", "INI_FORMAT"),
			component.Choice("RETRIVE_MODE", "What to read of an .ini file: one section's entries, all entries, or the names of the sections.",
				"RETRIVE_BY_SECTION", "RETRIVE_ALL", "RETRIVE_SECTIONS"),
			component.String("SECTION_NAME", `"section"`, "That one section."),
			component.Encoding(),
		},
		Outputs: []component.Connector{component.Flow},
		Traits:  component.Traits{Mode: component.InOrder},
		Globals: []component.Global{component.LinesOut},
		Example: component.Example{
			Script: example.Script(example.Step{Type: "tFileInputProperties", Settings: `FILENAME: "\"app.properties\""`}, example.Log),
			Files:  map[string]string{"app.properties": "# limits\nretries = 3\n"},
			Prints: "retries|3\n",
		},
		DefaultSchema: propertySchema,
		Check:         checkInputProperties,
	}
}

// property holds the values of the columns that propertyColumns names.
type property [3]lang.Object

var propertyColumns = []string{"key", "value", "section"}

// iniMode returns the RETRIVE_MODE, or nothing for a .properties file.
func iniMode(n *component.Node) string {
	if n.Choice("FILE_FORMAT") != "INI_FORMAT" {
		return ""
	}
	return n.Choice("RETRIVE_MODE")
}

func propertySchema(n *component.Node) (schema batch.Schema) {
	names := propertyColumns[:2]
	switch iniMode(n) {
	case "RETRIVE_ALL":
		names = propertyColumns
	case "RETRIVE_SECTIONS":
		names = propertyColumns[2:]
	}
	for _, name := range names {
		schema = append(schema, batch.NewColumn(name, lang.StringType))
	}
	return schema
}

func checkInputProperties(n *component.Node) component.Opener {
	name, encoding, mode, usual := n.Path("FILENAME"), n.Charset("ENCODING"), iniMode(n), propertySchema(n).Names()
	var section component.Value[string]
	if mode == "RETRIVE_BY_SECTION" {
		section = n.String("SECTION_NAME")
	}
	for _, column := range usual {
		if at := n.Schema.Index(column); at < 0 || !n.Schema[at].IsText() {
			n.Errorf(n.Span, "schema-mismatch", "the schema of %s needs a String column named %s", n.Name, column)
		}
	}
	n.Preflight = infile.Preflight(name)
	return func(r *component.Run) (component.Operator, error) {
		return component.ProduceFunc(func() error {
			path := name.Get(r)
			content, err := readWhole(r, path, encoding.Get(r), true)
			if err != nil {
				return err
			}
			found, err := parseProperties(content, mode, section.Get(r))
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			out := r.Main.Emitter()
			for i, p := range found {
				row := out.Add(int64(i))
				for _, column := range usual {
					out.Cols[n.Schema.Index(column)].Set(row, p[slices.Index(propertyColumns, column)])
				}
				if !out.Emit() {
					break
				}
			}
			return nil
		}), nil
	}
}

// parseProperties reads an .ini file in the given RETRIVE_MODE, or without one a .properties file.
func parseProperties(content []byte, mode, wanted string) (found []property, err error) {
	if mode == "" {
		for key, value := range jdk.ParseProperties(content).Entries() {
			found = append(found, property{key, value})
		}
		return found, nil
	}
	content = bytes.ReplaceAll(content, []byte("\r"), []byte("\n")) // the library does not end a line at a lone CR
	file, err := ini.LoadSources(ini.LoadOptions{IgnoreInlineComment: true, IgnoreContinuation: true, PreserveSurroundedQuote: true}, content)
	if err != nil {
		return nil, err
	}
	for i, section := range file.Sections() {
		name := section.Name()
		if i == 0 { // what comes before the first section
			if name = "?"; len(section.Keys()) == 0 {
				continue
			}
		}
		if mode == "RETRIVE_SECTIONS" {
			found = append(found, property{2: name})
		} else if mode == "RETRIVE_ALL" || name == wanted {
			for _, key := range section.Keys() {
				found = append(found, property{key.Name(), key.Value(), name})
			}
		}
	}
	return found, nil
}
