package component

import (
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// Columns reads the addColumn functions of a schema or a mapper table.
func (n *Node) Columns(function *grammar.Node) batch.Schema {
	schema := make(batch.Schema, 0, len(function.Children))
	seen := make(map[string]bool, len(function.Children))
	for syntax := range function.All("addColumn") {
		column := n.column(syntax)
		switch {
		case column.Name == "":
			n.Errorf(syntax.KeySpan, "missing-key", "addColumn needs NAME")
		case seen[column.Name]:
			n.Errorf(column.Span, "duplicate-name", "there is already a column named %s", column.Name)
		case column.IsDynamic() && schema.Dynamic() >= 0:
			n.Errorf(column.Span, "dynamic-column", "a schema can have only one Dynamic column")
		}
		seen[column.Name], schema = true, append(schema, column)
	}
	return schema
}

func (n *Node) column(syntax *grammar.Node) batch.Column {
	name, id := syntax.Text("NAME"), syntax.Text("TYPE")
	c := batch.Column{
		Name: name.Value, Span: name.Span, Nullable: n.IsTrue(syntax, "NULLABLE"), Key: n.IsTrue(syntax, "KEY"),
		Length: n.size(syntax, "LENGTH"), Precision: n.size(syntax, "PRECISION"), Default: syntax.Text("DEFAULTVALUE"),
		DBName: syntax.Get("ORIGINALDBCOLUMNNAME"), DBType: syntax.Get("SOURCETYPE"),
	}
	if c.Type = batch.TypeOf(id.Value, c.Nullable); id.IsBlank() {
		c.Type = lang.StringType
	} else if c.Type == nil {
		c.Type = lang.ObjectType
		n.Errorf(id.Span, "unknown-type", "there is no column type %s", id.Value).Suggest(id.Value, batch.TypeIDs())
	}
	if c.Type.Kind == lang.KindDate || c.Type.Kind == lang.KindString || c.Type.Class == lang.ObjectClass {
		pattern := syntax.Text("PATTERN")
		if pattern.IsBlank() {
			pattern = syntax.Text("PATTREN")
		}
		c.Pattern = n.pattern(pattern, c.Type.Kind == lang.KindDate)
	}
	return c
}

// IsTrue reads a true-or-false entry outside the settings; one that is absent is false.
func (n *Node) IsTrue(function *grammar.Node, key string) bool {
	text := function.Text(key)
	value := strings.EqualFold(text.Value, "true")
	if !value && text.Value != "" && !strings.EqualFold(text.Value, "false") {
		n.Errorf(text.Span, "bad-setting", "%s: %q is neither true nor false", key, text.Value)
	}
	return value
}

func (n *Node) size(column *grammar.Node, key string) int {
	text := column.Text(key)
	size, err := strconv.Atoi(text.Value)
	if err != nil && !text.IsBlank() {
		n.Errorf(text.Span, "bad-setting", "%s: %q is not a whole number", key, text.Value)
	}
	if err != nil || size < 0 {
		return batch.Unset
	}
	return size
}

// pattern evaluates a date pattern. Studio leaves stale ones on columns of other types, so only a date's is judged.
func (n *Node) pattern(text source.Text, judge bool) string {
	pattern := strings.TrimSpace(text.Value)
	inner, quoted := strings.CutPrefix(pattern, `"`)
	switch {
	case pattern == "":
	case quoted && strings.IndexAny(inner, `"\`) == len(inner)-1 && inner != "":
		pattern = inner[:len(inner)-1]
	case !judge:
		return ""
	case !strings.ContainsAny(pattern, `"(`) && !strings.HasPrefix(pattern, "context."): // hand-written, without Java's quotes
	default:
		unit := typed.CheckExpr(text, &typed.Scope{Context: n.Job.Variables}, lang.StringType, nil, &n.Job.Diagnostics)
		value, constant := unit.Constant()
		if !constant && !unit.Invalid {
			n.Errorf(text.Span, "bad-setting", "PATTERN must be a constant").About("PATTERN that is not a constant")
		}
		pattern, _ = value.(string)
	}
	if judge && pattern != "" {
		if _, err := dates.Compile(pattern); err != nil {
			n.Warnf(text.Span, "date-pattern", "PATTERN: %v; reading or writing this column as text will fail", err)
		}
	}
	return pattern
}
