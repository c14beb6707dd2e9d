package database

import (
	"fmt"
	"strings"

	"github.com/jobscript/jobscript/interp/component"
)

const memoryConnection = `tSQLiteConnection db DBNAME: "\":memory:\"", AUTO_COMMIT: "true"`

// exampleJob is the script of a Spec's example.
type exampleJob string

// example writes a script from a line for each component: TYPE NAME SETTINGS|column:Type ..., with ! after a key.
// A component that has a schema or prints takes the rows of the one before, if that sends any; the others follow by trigger.
func example(lines ...string) exampleJob {
	var script strings.Builder
	var start, sender string
	for _, line := range lines {
		line, columns, _ := strings.Cut(line, "|")
		kind, line, _ := strings.Cut(line, " ")
		name, settings, _ := strings.Cut(line, " ")
		script.WriteString("addComponent {\n  setComponentDefinition { TYPE: \"" + kind + "\", NAME: \"" + name + "\" }\n")
		if settings != "" {
			script.WriteString("  setSettings { " + settings + " }\n")
		}
		writeExampleSchema(&script, name, columns)
		script.WriteString("}\n")
		if sender != "" {
			script.WriteString(exampleLink("FLOW", sender+"_rows", sender, name))
		} else if start != "" {
			script.WriteString(exampleLink("SUBJOB_OK", "after_"+start, start, name))
		}
		if sender == "" {
			start = name
		}
		if sender = name; columns == "" || strings.HasSuffix(kind, "Exec") || strings.Contains(kind, "Output") || strings.HasSuffix(kind, "SCD") || kind == "tCreateTable" {
			sender = ""
		}
	}
	return exampleJob(script.String())
}

func writeExampleSchema(script *strings.Builder, name, columns string) {
	if columns == "" {
		return
	}
	script.WriteString("  addSchema {\n    NAME: \"" + name + "\", CONNECTOR: \"FLOW\"\n")
	for column := range strings.FieldsSeq(columns) {
		column, key := strings.CutSuffix(column, "!")
		column, kind, _ := strings.Cut(column, ":")
		trait := "NULLABLE"
		if key {
			trait = "KEY"
		}
		script.WriteString("    addColumn { NAME: \"" + column + "\", TYPE: \"id_" + kind + "\", " + trait + ": true }\n")
	}
	script.WriteString("  }\n")
}

func exampleLink(kind, name, from, to string) string {
	return fmt.Sprintf("addConnection { TYPE: %q, NAME: %q, SOURCE: %q, TARGET: %q }\n", kind, name, from, to)
}

func (e exampleJob) prints(text string) component.Example {
	return component.Example{Script: string(e), Prints: text}
}

func (e exampleJob) needs(server string) component.Example {
	return component.Example{Script: string(e), Needs: server}
}
