package control

import (
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
)

// implicitContext is the job setting that loads the context from a file or a table before anything else runs.
var implicitContext = &component.Implied{
	Section: "implicitContextSettings",
	Switch:  "IMPLICITCONTEXT_USE_PROJECT_SETTINGS",
	Flags: []string{
		"IMPLICIT_TCONTEXTLOAD", "FROM_FILE_FLAG_IMPLICIT_CONTEXT", "FROM_DATABASE_FLAG_IMPLICIT_CONTEXT", "OVERRIDE_ENCODING_FLAG",
		"PRINT_OPERATIONS", "DISABLE_ERROR", "DISABLE_WARNINGS", "DISABLE_INFO",
	},
	Early: true,
	Expand: func(e *component.Expansion) {
		const on, suffix = "IMPLICIT_TCONTEXTLOAD", "_IMPLICIT_CONTEXT"
		switch {
		case !e.IsOn(on):
			return
		case e.IsOn("FROM_FILE_FLAG" + suffix):
			readContextFile(e)
		case e.IsOn("FROM_DATABASE_FLAG" + suffix):
			e.Add(e.Database(suffix, "Input"), "Implicit_Context_Database", append(e.Connection(suffix, "Input"), e.Set("QUERY", contextQuery(e, suffix)))...)
			e.Columns("key", "value")
		case e.Get("IMPLICIT_TCONTEXTLOAD_FILE") != "" && !e.Has("FROM_FILE_FLAG"+suffix):
			readContextFile(e)
		default:
			return
		}
		e.Add("tContextLoad", "Implicit_Context_Context",
			e.Copy("LOAD_NEW_VARIABLE", "NOT_LOAD_OLD_VARIABLE", "PRINT_OPERATIONS", "DISABLE_ERROR", "DISABLE_WARNINGS", "DISABLE_INFO")...)
	},
}

// readContextFile splits each line at its first separator, so that a value may hold one.
func readContextFile(e *component.Expansion) {
	settings := []*grammar.Node{grammar.NewEntry("FILENAME", e.Text("IMPLICIT_TCONTEXTLOAD_FILE"))}
	if e.IsOn("OVERRIDE_ENCODING_FLAG") {
		settings = append(settings, e.Encoding("OVERRIDE_ENCODING_IN_EXTRA"))
	}
	e.Add("tFileInputFullRow", "Implicit_Context_File", settings...)
	e.Columns("line")
	separator := e.Text("FIELDSEPARATOR")
	if separator.IsBlank() || separator.Value == `""` {
		separator.Value = `";"`
	}
	e.Add("tJavaRow", "Implicit_Context_Regex", grammar.NewEntry("CODE", source.At(separator.Span, `
		String separator = `+separator.Value+`;
		int at = input_row.line.indexOf(separator);
		if (at < 0) continue;
		output_row.key = input_row.line.substring(0, at);
		output_row.value = input_row.line.substring(at + separator.length()).replaceFirst("\r$", "");`)))
	e.Columns("key", "value")
}

// contextQuery returns the Java that makes the query. The names are quoted, since key is a reserved word.
func contextQuery(e *component.Expansion, suffix string) string {
	quote := `"\""`
	if strings.Contains(strings.ToLower(e.Get("DB_TYPE"+suffix)), "mysql") {
		quote = "\"`\""
	}
	quoted := func(name string) string { return quote + " + (" + name + ") + " + quote }
	isSet := func(name string) bool { return !e.Text(name).IsBlank() && e.Get(name) != `""` }
	table := quoted(e.Get("DBTABLE" + suffix))
	if isSet("SCHEMA_DB" + suffix) {
		table = quoted(e.Get("SCHEMA_DB"+suffix)) + ` + "." + ` + table
	}
	query := `"SELECT " + ` + quoted(`"key"`) + ` + ", " + ` + quoted(`"value"`) + ` + " FROM " + ` + table
	if isSet("QUERY_CONDITION" + suffix) {
		query += ` + " WHERE " + (` + e.Get("QUERY_CONDITION"+suffix) + ")"
	}
	return query
}
