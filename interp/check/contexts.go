package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/parser"
)

var booleanType = lang.BooleanType

// textTypes are the context types that Java sees as a String.
var textTypes = []string{"id_File", "id_Directory", "id_Password", "id_List Of Value", "id_Resource", ""}

func (c *checker) contexts() {
	var names []string
	slots := map[string]bool{}
	for syntax := range c.root.All("ContextType") {
		context := &component.Context{Name: c.required(syntax, "NAME").Value, Syntax: syntax, Values: map[string]source.Text{}}
		names, c.job.Contexts = append(names, context.Name), append(c.job.Contexts, context)
		for parameter := range syntax.All("addContextParameter") {
			name := c.required(parameter, "NAME").Value
			if context.Values[name] = parameter.Text("VALUE"); !slots[name] {
				slots[name] = true
				c.job.Variables = append(c.job.Variables, c.contextVariable(name, parameter))
			}
		}
	}
	for _, context := range c.job.Contexts {
		for file := range context.Syntax.All("FILE") {
			c.contextFile(context, file.Value, slots)
		}
	}
	chosen := c.root.Text("DEFAULT_CONTEXT")
	switch {
	case slices.Contains(names, chosen.Value):
		c.job.DefaultContext = chosen.Value
	case len(names) == 0 || slices.Contains(names, "Default") && chosen.IsBlank():
		c.job.DefaultContext = "Default"
	case chosen.IsBlank() || c.job.FromStudio:
		c.job.DefaultContext = names[0]
	default:
		c.diags.Errorf(chosen.Span, "unresolved-name", "the job has no context %s", chosen.Value).Suggest(chosen.Value, names)
	}
}

// contextFile takes, from a properties file that jobs share, the values of the variables that the context gives no VALUE.
func (c *checker) contextFile(context *component.Context, path source.Text, declared map[string]bool) {
	name := path.Value
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(c.job.Document.File.Name), name)
	}
	values, err := parser.ReadProperties(name)
	if err != nil {
		c.diags.Errorf(path.Span, "unreadable", "the values of the context %s cannot be read: %v", context.Name, err)
	}
	own := map[string]bool{}
	for parameter := range context.Syntax.All("addContextParameter") {
		own[parameter.Get("NAME")] = parameter.Child("VALUE") != nil
	}
	for _, v := range values {
		if declared[v.Name] && !own[v.Name] {
			context.Values[v.Name] = source.At(path.Span, `"`+v.Value+`"`) // ContextText drops one pair of quotes
		}
	}
}

func (c *checker) contextVariable(name string, syntax *grammar.Node) lang.ContextVariable {
	id := syntax.Text("TYPE")
	v := lang.ContextVariable{Name: name, Type: batch.TypeOf(id.Value, true), Secret: id.Value == "id_Password" || lang.IsSecretName(name)}
	if v.Env = syntax.Get("ENV"); v.Env != "" {
		v.Secret = v.Secret || v.Type == nil || v.Type == lang.StringType
	}
	if v.Type == nil {
		if v.Type = batch.TypeOf("id_"+id.Value, true); v.Type == nil { // old items leave the prefix out
			v.Type = lang.StringType
			if !slices.Contains(textTypes, id.Value) && strings.HasPrefix(id.Value, "id_") {
				c.diags.Errorf(id.Span, "unknown-type", "there is no type %s", id.Value).Suggest(id.Value, append(batch.TypeIDs(), textTypes...))
			}
		}
	}
	return v
}
