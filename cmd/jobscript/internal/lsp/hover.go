package lsp

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/jobscript/jobscript/cmd/jobscript/internal/reference"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// functionDocs describes the functions of the script language.
var functionDocs = map[string]string{
	"ContextType":            "One set of values for the context variables, chosen with `--context NAME`.",
	"addContextParameter":    "A context variable, which Java reads as `context.NAME`. Its VALUE is plain text.",
	"addParameters":          "The settings of the whole job.",
	"addElementParameters":   "The job's parameters.",
	"addRoutinesParameters":  "The routines that the job imports.",
	"addRoutinesParameter":   "A routine that the job imports.",
	"addComponent":           "A component: its definition, settings and schemas.",
	"setComponentDefinition": "The component's TYPE, and its NAME in this job.",
	"setSettings":            "The component's settings. Those left out take their defaults.",
	"addSchema":              "The columns of one of the component's connectors.",
	"addColumn":              "A column. Without `NULLABLE: true`, a number or a Boolean is a Java primitive.",
	"addMapperData":          "The tables of a tMap.",
	"addInputTable":          "A link into the mapper: the main flow first, then each lookup. An EXPRESSION on a lookup's column makes it a join key.",
	"addVarTable":            "Values that are computed once for each row, before the outputs.",
	"addOutputTable":         "A link out of the mapper, with an EXPRESSION for each column.",
	"addGlobalMapKey":        "A value that is put in globalMap before a lookup is reloaded.",
	"addConnection":          "A link from SOURCE to TARGET. TYPE is the source's connector, or a trigger; Java reads a row link's columns through its NAME.",
	"addSubjob":              "How Studio draws a subjob.",
	"addNote":                "A note on Studio's canvas.",
}

func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	c, err := s.cursor(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	text, span := c.hover()
	if text == "" {
		return nil, nil
	}
	return &protocol.Hover{Contents: markdown(text), Range: new(rangeOf(span))}, nil
}

func (c cursor) hover() (string, source.Span) {
	if m := c.index().at(c.offset); m != nil {
		return c.index().describe(m), m.span
	}
	p := pathTo(c.job.Document.Root, c.offset)
	n, here := p.last(), c.file.Span(c.offset, c.offset)
	if n.KeySpan.Covers(here) {
		if setting := c.settingAt(p); setting != nil {
			return reference.Setting(setting), n.KeySpan
		}
		return functionDocs[n.Key], n.KeySpan
	}
	if spec := c.specAt(p); spec != nil && n.Key == "TYPE" && p.parent().Key == "setComponentDefinition" {
		return reference.Component(spec), n.Value.Span
	}
	var innermost typed.Expr
	if snippet := c.index().javaAt[n.Value.Span]; snippet != nil {
		snippet.Walk(func(e typed.Expr) {
			if at := e.Info().Range; at.Source == snippet.Source && at.Span().Covers(here) {
				innermost = e
			}
		})
	}
	if innermost == nil {
		return "", here
	}
	return declaration("%s", innermost.Info().Type), innermost.Info().Span()
}

func declaration(format string, args ...any) string {
	return reference.Fenced("java", fmt.Sprintf(format, args...))
}

func (x *index) describe(m *mention) string {
	switch m.kind {
	case componentSymbol:
		if n := x.nodes[m.name]; n != nil {
			return fmt.Sprintf("**%s**: %s\n\n%s", n.Name, n.Type, n.Spec.Doc)
		}
	case rowSymbol:
		return x.describeRow(m.owner)
	case columnSymbol:
		if column := x.column(m.symbol); column != nil {
			return declaration("%s %s", column.Type, column.Name) + columnFacts(column)
		}
	case contextVariable:
		return x.describeContextVariable(m.name)
	case localSymbol:
		return declaration("%s %s", m.javaType, m.name)
	case methodSymbol:
		return reference.Func(m.method)
	case classSymbol:
		return declaration("class %s", m.javaType.Class.Name)
	case globalKey:
		if keys := x.globals.Keys[m.name]; keys != nil {
			return declaration("%s %s", keys[0].Type, m.name) + keys[0].Doc
		}
	case jobSymbol:
		return "The job in " + m.target.File.Name
	}
	return ""
}

// schemas lists the schemas that an owner's columns may be in.
func (x *index) schemas(o owner) (schemas []batch.Schema) {
	if n := x.nodes[o.component]; n != nil && o.row == "" {
		schemas = append(schemas, n.Schema, n.InputSchema())
		for _, declared := range n.Schemas {
			schemas = append(schemas, declared.Schema)
		}
	} else if n != nil && n.Scope.Rows[o.row] != nil {
		schemas = append(schemas, n.Scope.Rows[o.row].Schema)
	}
	for _, link := range x.job.Links {
		if link.Name == o.row && link.Kind.CarriesRows() {
			schemas = append(schemas, link.Schema)
		}
	}
	return schemas
}

// column returns the column that a symbol is, or nil.
func (x *index) column(s symbol) *batch.Column {
	for _, schema := range x.schemas(s.owner) {
		if i := schema.Index(s.name); i >= 0 && s.kind == columnSymbol {
			return &schema[i]
		}
	}
	return nil
}

func columnFacts(column *batch.Column) string {
	facts := []string{"Not nullable"}
	if column.Nullable {
		facts[0] = "Nullable"
	}
	if column.Key {
		facts = append(facts, "a key")
	}
	if column.Pattern != "" {
		facts = append(facts, "pattern `"+column.Pattern+"`")
	}
	return strings.Join(facts, "; ") + "."
}

func (x *index) describeRow(row owner) string {
	text := "**" + row.row + "**"
	if link := x.links[row.row]; link != nil {
		text += ": " + link.Get("SOURCE") + " → " + link.Get("TARGET")
	}
	var columns strings.Builder
	if schemas := x.schemas(row); len(schemas) > 0 {
		for _, column := range schemas[0] {
			fmt.Fprintf(&columns, "%s %s\n", column.Type, column.Name)
		}
	}
	return text + "\n\n" + declaration("%s", &columns)
}

func (x *index) describeContextVariable(name string) string {
	for _, variable := range x.job.Variables {
		if variable.Name != name {
			continue
		}
		var values strings.Builder
		for _, context := range x.job.Contexts {
			if value, has := context.Values[name]; has && !variable.Secret && !value.Span.IsConcealed() {
				fmt.Fprintf(&values, "\n// %s: %s", context.Name, value.Value)
			}
		}
		return declaration("%s context.%s%s", variable.Type, name, &values)
	}
	return ""
}
