package main

import (
	"fmt"
	"strconv"
	"strings"
)

// These functions write the workloads' job scripts.

// component returns an addComponent; body follows its settings.
func component(kind, name, settings string, body ...string) string {
	return fmt.Sprintf("addComponent {\n  setComponentDefinition { TYPE: %q, NAME: %q }\n  setSettings { %s }\n  %s\n}\n", kind, name, settings, strings.Join(body, "\n  "))
}

// column reads name:Type or name:Type=expression.
func column(declaration string) string {
	declaration, expression, mapped := strings.Cut(declaration, "=")
	name, kind, _ := strings.Cut(declaration, ":")
	text := fmt.Sprintf(`addColumn { NAME: %q, TYPE: "id_%s", NULLABLE: true`, name, kind)
	if kind == "Date" {
		text += `, PATTERN: "\"yyyy-MM-dd\""`
	}
	if mapped {
		text += ", EXPRESSION: " + strconv.Quote(expression)
	}
	return text + " }"
}

// table returns a function with entries and columns, such as addOutputTable.
func table(function, entries string, columns ...string) string {
	text := function + " { " + entries
	for _, declaration := range columns {
		text += "\n    " + column(declaration)
	}
	return text + " }"
}

func schema(columns string) string {
	return table("addSchema", `CONNECTOR: "FLOW"`, strings.Fields(columns)...)
}

func mapper(tables ...string) string {
	return "addMapperData {\n  " + strings.Join(tables, "\n  ") + " }"
}

// input reads a delimited file that has a header.
func input(name, file, columns string, settings ...string) string {
	return component("tFileInputDelimited", name, fmt.Sprintf(`FILENAME: "\"%s\"", HEADER: "1" %s`, file, strings.Join(settings, " ")), schema(columns))
}

// output is the component named output, which writes the file out.
func output(settings ...string) string {
	return component("tFileOutputDelimited", "output", `FILENAME: "\"out\"" `+strings.Join(settings, " "))
}

func link(name, from, to string) string {
	return fmt.Sprintf("addConnection { TYPE: \"FLOW\", NAME: %q, SOURCE: %q, TARGET: %q }\n", name, from, to)
}

// toOut ends a DuckDB query as output does.
func toOut(query string) string {
	return "COPY (" + query + ") TO 'out' (FORMAT csv, DELIMITER ';', HEADER false, QUOTE '')"
}

// sinkOut does the same for Polars.
const sinkOut = ".sink_csv('out', separator=';', include_header=False, quote_style='never', maintain_order=False)"
