package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/policy"
	"github.com/jobscript/jobscript/interp/workspace"
)

// examined is an item or a script that has been checked with and without --like-talend.
type examined struct {
	job   *component.Job // without
	facts [2]facts
	// reads says, by the place of a setting's key, what its component asked about it.
	reads map[source.Span][]component.ReadKind
}

// facts is all that a run depends on: each value under a name that says what it is about.
type facts map[string][]string

func (f facts) add(about string, values ...any) { f[about] = append(f[about], fmt.Sprint(values...)) }

func examine(file *source.File, catalog component.Catalog, disk *workspace.Disk) *examined {
	e := &examined{reads: map[source.Span][]component.ReadKind{}}
	for i, like := range []policy.LikeTalend{policy.All, 0} {
		f := facts{}
		e.job = interp.Check(file, interp.Options{Catalog: catalog, Policy: like, Disk: disk, OnRead: func(read component.Read) {
			if read.Entry != nil {
				e.reads[read.Entry.KeySpan] = append(e.reads[read.Entry.KeySpan], read.Kind)
			}
			if !namesChild(read.Setting) {
				f.add(read.Node.Name+"."+read.Setting.Name+" as read", read.Answer)
			}
		}}).Job
		f.addJob(e.job)
		e.facts[i] = f
	}
	return e
}

// childID is where Studio keeps which job a component calls.
const childID = "PROCESS:PROCESS_TYPE_PROCESS"

// namesChild reports whether a setting is rewritten in a script. The job that it leads to is compared instead.
func namesChild(setting *component.Setting) bool { return setting.Job || setting.Name == childID }

func (f facts) addJob(job *component.Job) {
	project, id := job.Identity()
	f.add("the job's identity", []string{job.Name, job.Version, project, id})
	f.add("the job's options", job.Policy, job.MultiThreaded, job.FromStudio, job.First != nil, job.DefaultContext)
	for _, v := range job.Variables {
		f.add("the context variables", v.Name, " ", v.Type)
	}
	for _, context := range job.Contexts {
		f.add("the contexts", context.Name)
		for name, value := range context.Values {
			f.add(contextFact(context.Name, name), component.ContextText(value.Value))
		}
	}
	for _, n := range job.Nodes {
		f.add("the components", n.Name, " ", n.Type)
		f.addNode(n)
	}
	for _, snippet := range job.Java {
		for _, part := range snippet.Source.Parts {
			if snippet.Setting == nil || !snippet.Setting.Secret { // an encrypted one is not Java
				f.add("the Java of "+snippet.Node.Name, strings.TrimSpace(part.Value))
			}
		}
	}
	for _, d := range errorsOf(job) {
		if !d.Span.IsConcealed() {
			f["the error "+strings.TrimSpace(d.Rule+" "+d.Subject)] = []string{"reported"}
		}
	}
}

func contextFact(context, name string) string { return "context." + name + " in " + context }

func (f facts) addNode(n *component.Node) {
	traits := n.Traits
	traits.Partitioning = nil // it holds functions, and follows from the settings
	f.add("how "+n.Name+" runs", traits, n.Timed, n.Catches, n.Open != nil)
	for _, setting := range n.Spec.Settings {
		if setting.Kind < component.TableSetting && !namesChild(&setting) && !setting.Secret { // a secret counts only if it is read
			value := setting.Default
			if entry := effective(n.Values, &setting); entry != nil {
				value = entry.Value.Value
			} else if n.Job.Policy.Has(policy.Defaults) {
				value = cmp.Or(setting.TalendDefault, value)
			}
			f.add(n.Name+"."+setting.Name, value)
		}
	}
	if !hasNamedOutputs(n.Spec) {
		f.addSchema("the schema of "+n.Name, n.Schema)
	}
	if n.Spec.Check != nil {
		f.addMapping("the mapping of "+n.Name, n.Syntax.Child("addMapperData"))
	}
	for _, link := range n.In {
		f.add("the links into "+n.Name, link.From.Name, " ", link.Name, " ", link == n.Input)
	}
	for _, link := range n.Out {
		f.add("the links out of "+n.Name, link.Name, " ", link.Kind, " ", link.To.Name, link.Monitored, link.Reloads, link.Threads.IsSet(), link.Unused)
		if link.Connector != nil {
			f.add("the links out of "+n.Name, link.Connector.Name)
			f.addSchema("the schema of "+n.Name+"'s "+link.Name, link.Schema)
		}
	}
}

func hasNamedOutputs(spec *component.Spec) bool {
	return slices.ContainsFunc(spec.Outputs, func(c component.Connector) bool { return c.Named })
}

func (f facts) addSchema(about string, schema batch.Schema) {
	for _, c := range schema {
		f.add(about, describe(c))
	}
}

func describe(c batch.Column) string {
	return fmt.Sprintf("%s %s %t %t %d %d %q %q %q %q",
		c.Name, c.Type, c.Nullable, c.Key, c.Length, c.Precision, c.Pattern, strings.TrimSpace(c.Default.Value), cmp.Or(c.DBName, c.Name), c.DBType)
}

// addMapping takes what a mapper's tables and trees say, and which Java goes with which column. The columns' types are
// compared on the links.
func (f facts) addMapping(about string, function *grammar.Node) {
	if function == nil {
		return
	}
	for _, child := range function.Children {
		switch {
		case child.Key == "addColumn":
			if expression := child.Text("EXPRESSION"); !expression.IsBlank() {
				f.add(about+"."+child.Get("NAME"), strings.TrimSpace(expression.Value))
			}
		case child.IsBlock:
			f.addMapping(about+" "+child.Key+" "+child.Get("NAME"), child)
		case function.Key != "addUiProperties" && !child.Value.IsBlank() && !slices.Contains(editorKeys, child.Key) && !isEmptyVars(function):
			f.add(about+" "+child.Key, child.Value.Value)
		}
	}
}

// differences names what a script does otherwise than its item. It gives no values, since one could be a password.
func (m *migration) differences(it *item, script *examined) []string {
	different := map[string]bool{}
	same := func(before, after string) bool {
		return before == after || slices.Contains(m.lookups[strings.TrimSpace(before)], strings.TrimSpace(after))
	}
	for i, before := range it.facts {
		after := script.facts[i]
		for _, v := range script.job.Variables {
			for _, context := range script.job.Contexts {
				if v.Env != "" {
					delete(before, contextFact(context.Name, v.Name))
					delete(after, contextFact(context.Name, v.Name))
				}
			}
		}
		for _, about := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
			if !slices.EqualFunc(before[about], after[about], same) {
				different[about] = true
			}
		}
	}
	if !slices.EqualFunc(it.job.Children, script.job.Children, func(before, after *component.Child) bool {
		child := m.byPath[filepath.Clean(before.Path)]
		return child != nil && child.output == m.inOutput(after.Path)
	}) {
		different["the jobs that it calls"] = true
	}
	return slices.Sorted(maps.Keys(different))
}

// inOutput returns the path from the output folder of a file that a script's check has read.
func (m *migration) inOutput(path string) string {
	if inside, err := filepath.Rel(realPath(m.Output), path); err == nil {
		return inside
	}
	return path
}
