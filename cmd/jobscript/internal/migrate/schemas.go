package migrate

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/check"
	"github.com/jobscript/jobscript/interp/component"
)

// editorKeys only record the state of a mapper's window.
var editorKeys = []string{"ID", "SIZESTATE", "MINIMIZED", "ACTIVATECONDENSEDTOOL", "COLUMNNAMEFILTER", "ACTIVATECOLUMNNAMEFILTER"}

// tableOrder puts a mapper's tables in the order that rows take; Studio saves the inputs last.
var tableOrder = map[string]int{"addInputTable": 1, "addInputTree": 1, "addVarTable": 2, "addOutputTable": 3, "addOutputTree": 3}

// schemas returns the schemas that do not follow from the rest, and the mapper's data. n is nil if it was not checked.
func (c converter) schemas(syntax *grammar.Node, n *component.Node) (schemas, mapping []*grammar.Node) {
	owner, data := syntax.Child("setComponentDefinition").Get("NAME"), syntax.Child("addMapperData")
	known := n != nil && n.Spec.Check != nil
	merged := map[*grammar.Node]*grammar.Node{}
	all := slices.Collect(syntax.All("addSchema"))
	all = slices.DeleteFunc(all, func(schema *grammar.Node) bool {
		if table := tableFor(n, data, schema); known && table != nil {
			merged[table] = schema
			return true
		}
		return known && !hasNamedOutputs(n.Spec) && isIdle(n, schema)
	})
	if known && len(all) == 1 && !c.joblet && followsFromInput(n, all[0]) {
		all = nil
	}
	for _, schema := range all {
		converted := block(schema.Key, kept(schema, "NAME")...)
		if schema.Get("CONNECTOR") != component.Flow.Name {
			converted.Children = append(converted.Children, kept(schema, "CONNECTOR")...)
		}
		for column := range schema.All("addColumn") {
			converted.Children = append(converted.Children, c.column(owner, column))
		}
		schemas = append(schemas, converted)
	}
	if data != nil {
		mapping = append(mapping, c.mapperFunction(owner, data, merged, known))
	}
	return schemas, mapping
}

// isIdle reports whether a schema is that of a second output that has no link.
func isIdle(n *component.Node, schema *grammar.Node) bool {
	name := schema.Get("CONNECTOR")
	connector := n.Spec.Connector(name)
	return connector != nil && connector != n.Spec.Connector(component.Flow.Name) && n.Output(name) == nil && schema.Get("NAME") != n.Name ||
		connector == nil && name == component.Reject.Name
}

func followsFromInput(n *component.Node, schema *grammar.Node) bool {
	isMain := n.Spec.Connector(schema.Get("CONNECTOR")) == n.Spec.Connector(component.Flow.Name)
	return isMain && n.Input != nil && n.Spec.DefaultSchema == nil && !hasNamedOutputs(n.Spec) &&
		slices.ContainsFunc(n.Schemas, func(d component.Declared) bool {
			return d.Syntax == schema && slices.EqualFunc(d.Schema, n.Input.Schema, func(a, b batch.Column) bool { return describe(a) == describe(b) })
		})
}

// tableFor returns the mapper's output table that can stand for a schema, or nil.
func tableFor(n *component.Node, data, schema *grammar.Node) *grammar.Node {
	name := schema.Get("NAME")
	if n == nil || slices.ContainsFunc(n.Out, func(l *component.Link) bool { return l.Syntax.Get("METANAME") == name && l.Name != name }) {
		return nil
	}
	for table := range data.All("addOutputTable") {
		if table.Get("NAME") == name && slices.EqualFunc(slices.Collect(table.All("addColumn")), slices.Collect(schema.All("addColumn")),
			func(a, b *grammar.Node) bool { return a.Get("NAME") == b.Get("NAME") }) {
			return table
		}
	}
	return nil
}

func (c converter) column(owner string, column *grammar.Node) *grammar.Node {
	entries := kept(column, "NAME", "TYPE", "KEY", "NULLABLE", "LENGTH", "PRECISION", "PATTERN", "DEFAULTVALUE", "SOURCETYPE", "ORIGINALDBCOLUMNNAME", "COMMENT")
	converted := block(column.Key, slices.DeleteFunc(entries, func(e *grammar.Node) bool {
		switch value := e.Value.Value; e.Key {
		case "KEY", "NULLABLE":
			return value == "false"
		case "LENGTH", "PRECISION":
			return strings.HasPrefix(value, "-")
		case "ORIGINALDBCOLUMNNAME":
			return value == column.Get("NAME")
		case "PATTERN":
			return value == `""` || !slices.Contains([]string{"id_Date", "id_String", "id_Object", "id_Dynamic", ""}, column.Get("TYPE"))
		}
		return false
	})...)
	converted.Children = append(converted.Children, c.expression(owner, column)...)
	return converted
}

func (c converter) expression(owner string, column *grammar.Node) []*grammar.Node {
	if column.Text("EXPRESSION").IsBlank() {
		return nil
	}
	trimmed := entry("EXPRESSION", strings.TrimSpace(column.Get("EXPRESSION")))
	return append([]*grammar.Node{c.verbatim(owner, trimmed)}, kept(column, "OPERATOR", "JOIN")...)
}

func isEmptyVars(table *grammar.Node) bool {
	return table.Key == "addVarTable" && table.Child("addColumn") == nil && table.Child("addNode") == nil
}

// mapperFunction copies a part of a mapper's data. merged gives the schema that each output table is to stand for.
func (c converter) mapperFunction(owner string, function *grammar.Node, merged map[*grammar.Node]*grammar.Node, known bool) *grammar.Node {
	converted := block(function.Key)
	allowed, closed := check.Keys(function.Key)
	declared := slices.Collect(merged[function].All("addColumn"))
	add := func(child *grammar.Node) { converted.Children = append(converted.Children, child) }
	converted.Children = kept(function, "NAME")
	for _, child := range function.Children {
		switch {
		case child.Key == "NAME" || child.Key == "addUiProperties" || isEmptyVars(child) || slices.Contains(editorKeys, child.Key):
		case closed && !slices.Contains(allowed, child.Key):
		case child.Key == "addColumn" && len(declared) > 0:
			add(c.column(owner, declared[0]).With(c.expression(owner, child)...))
			declared = declared[1:]
		case child.Key == "addColumn" && function.Key == "addInputTable" && known: // its link has the schema
			if expression := c.expression(owner, child); expression != nil {
				add(block(child.Key, append(kept(child, "NAME"), expression...)...))
			}
		case child.Key == "addColumn":
			add(c.column(owner, child))
		case child.IsBlock:
			add(c.mapperFunction(owner, child, merged, known))
		case !child.Value.IsBlank():
			add(c.verbatim(owner, child))
		}
	}
	slices.SortStableFunc(converted.Children, func(a, b *grammar.Node) int { return tableOrder[a.Key] - tableOrder[b.Key] })
	return converted
}
