// Package example writes the job scripts of the reference pages, which are mostly a chain of components.
package example

import (
	"strconv"
	"strings"
)

// Step is one component of a script.
type Step struct {
	Type string
	// Settings is the inside of setSettings.
	Settings string
	// Columns lists the schema as in "name age:Integer born:Date=yyyy-MM-dd", with ! after a key; blank leaves it to the input.
	Columns string
	// Link is the TYPE of the link to the next step: FLOW if blank.
	Link string
	// Aside links the step to the one after next, as its lookup or second input.
	Aside bool
}

// Log prints the rows.
var Log = Step{Type: "tLogRow"}

// Rows is a source of rows whose fields are separated by semicolons.
func Rows(columns string, rows ...string) Step {
	return Step{
		Type: "tFixedFlowInput", Columns: columns,
		Settings: `USE_SINGLEMODE: "false", USE_INLINECONTENT: "true", INLINECONTENT: "` + strings.Join(rows, `\n`) + `"`,
	}
}

// Beside returns the step with Aside set.
func (s Step) Beside() Step {
	s.Aside = true
	return s
}

// Print prints a variable of globalMap.
func Print(global string) Step {
	return Step{Type: "tJava", Settings: `CODE: "System.out.println(globalMap.get(\"` + global + `\"));"`}
}

// Script returns the job in which each step leads to the next.
func Script(steps ...Step) string {
	var script strings.Builder
	write := func(parts ...string) {
		for _, part := range parts {
			script.WriteString(part)
		}
	}
	names, counts := make([]string, len(steps)), map[string]int{}
	for i, step := range steps {
		counts[step.Type]++
		names[i] = step.Type + "_" + strconv.Itoa(counts[step.Type])
		write(`addComponent {`, "\n", `  setComponentDefinition { TYPE: "`, step.Type, `", NAME: "`, names[i], "\" }\n")
		if step.Settings != "" {
			write("  setSettings { ", step.Settings, " }\n")
		}
		if step.Columns != "" {
			write(`  addSchema { NAME: "`, names[i], `", CONNECTOR: "FLOW"`, "\n")
			for column := range strings.FieldsSeq(step.Columns) {
				trait := "NULLABLE"
				if plain, isKey := strings.CutSuffix(column, "!"); isKey {
					column, trait = plain, "KEY"
				}
				column, pattern, dated := strings.Cut(column, "=")
				if dated {
					pattern = `, PATTERN: "\"` + pattern + `\""`
				}
				name, kind, typed := strings.Cut(column, ":")
				if !typed {
					kind = "String"
				}
				write(`    addColumn { NAME: "`, name, `", TYPE: "id_`, kind, `", `, trait, `: true`, pattern, " }\n")
			}
			write("  }\n")
		}
		write("}\n")
	}
	for i, step := range steps[:len(steps)-1] {
		link, target := step.Link, names[i+1]
		if link == "" {
			link = "FLOW"
		}
		if step.Aside {
			target = names[i+2]
		}
		write(`addConnection { TYPE: "`, link, `", NAME: "row`, strconv.Itoa(i+1), `", SOURCE: "`, names[i], `", TARGET: "`, target, "\" }\n")
	}
	return script.String()
}
