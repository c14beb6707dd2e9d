package component

import (
	"maps"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// Node is one component of a job.
type Node struct {
	Settings
	Name   string
	Type   string // as the job spells it
	Spec   *Spec
	Job    *Job
	Syntax *grammar.Node // addComponent
	Span   source.Span   // of the name
	Traits Traits
	// Prefix is what the joblets that the component is in have put before its name.
	Prefix string
	// Timed says that the component's begin and end are events. Catches is the events that start a Catcher.
	Timed   bool
	Catches EventKind

	// Schema is the main schema: the declared one, or else the input's.
	Schema  batch.Schema
	Schemas []Declared
	// Input is the main link in, or the first merge link; nil for a start.
	Input   *Link
	In, Out []*Link // Out is in firing order, and merge links in merge order
	// Subjob is the component that starts this one's subjob.
	Subjob *Node
	// View, set for ByName inputs whose schema differs, presents the input as Schema.
	View *Carry

	// Scope is what the component's Java can name.
	Scope *typed.Scope
	// JavaEffects are those of the Java that runs for each row; HasRowJava says that there is some.
	JavaEffects lang.Effects
	HasRowJava  bool

	Open Opener
	// Preflight, if Check sets it on a source, runs before any component of the flow begins, so that a missing input
	// is found before an output is emptied.
	Preflight func(*Run) error
	// ReadsContext says that the component uses every context variable, for lint.
	ReadsContext bool

	puts []Global
}

// NewNode returns a node whose settings are those of an addComponent.
func NewNode(job *Job, spec *Spec, name source.Text, syntax *grammar.Node) *Node {
	n := &Node{Name: name.Value, Type: spec.Name, Spec: spec, Job: job, Syntax: syntax, Span: name.Span, Traits: spec.Traits}
	n.Settings = Settings{node: n, Values: syntax.Child("setSettings"), declared: spec.Settings}
	return n
}

// Errorf reports an error in the job.
func (n *Node) Errorf(at source.Span, rule, format string, args ...any) *source.Diagnostic {
	return n.Job.Diagnostics.Errorf(at.Or(n.Span), rule, format, args...)
}

// Warnf reports something that Talend accepts but that is probably a mistake.
func (n *Node) Warnf(at source.Span, rule, format string, args ...any) *source.Diagnostic {
	return n.Job.Diagnostics.Warnf(at.Or(n.Span), rule, format, args...)
}

// Hintf reports one of Talend's risky defaults. Hints are shown only on request.
func (n *Node) Hintf(at source.Span, rule, format string, args ...any) *source.Diagnostic {
	return n.Job.Diagnostics.Add(source.Hint, at.Or(n.Span), rule, format, args...)
}

// Label is the name that Studio shows.
func (n *Node) Label() string {
	if label := n.Plain("LABEL"); label != "" {
		return strings.ReplaceAll(label, "__UNIQUE_NAME__", n.Name)
	}
	return n.Name
}

// InputSchema is the schema of the batches that the component receives.
func (n *Node) InputSchema() batch.Schema {
	switch {
	case n.Spec.Input&ByName != 0:
		return n.Schema
	case n.Input == nil:
		return nil
	}
	return n.Input.Schema
}

// Output returns the first link out of a connector, or nil.
func (n *Node) Output(connector string) *Link {
	wanted := n.Spec.Connector(connector)
	for _, link := range n.Out {
		if wanted != nil && link.Connector == wanted {
			return link
		}
	}
	return nil
}

// OutputSchema returns the schema that a connector's rows have, whether it is linked or not.
func (n *Node) OutputSchema(connector string) batch.Schema {
	if link := n.Output(connector); link != nil {
		return link.Schema
	}
	if c := n.Spec.Connector(connector); c != nil && len(c.Extra) > 0 {
		return slices.Concat(n.Schema, c.Extra)
	}
	return n.Schema
}

// Inputs returns the links of one kind that lead in.
func (n *Node) Inputs(kind LinkKind) []*Link {
	return slices.DeleteFunc(slices.Clone(n.In), func(l *Link) bool { return l.Kind != kind })
}

// Lookup says what reads a lookup link. The engine runs the link's flow into that operator before the subjob begins,
// and [Run.Lookup] returns it afterwards.
func (n *Node) Lookup(link *Link, traits Traits, open Opener) {
	loader := &Node{
		Name: n.Name, Type: n.Type, Spec: &Spec{Name: n.Type, Input: Rows}, Job: n.Job, Span: n.Span, Traits: traits,
		Schema: link.Schema, Input: link, In: []*Link{link}, Subjob: n.Subjob, Scope: n.Scope, Open: open,
	}
	loader.node = loader
	link.Loader = loader
}

// ReadsOnly promises that the component reads no column of a link but those listed and those that its Java names.
// Call it after the Java is checked.
func (n *Node) ReadsOnly(link *Link, columns ...int) {
	link.Unused = slices.Repeat([]bool{!n.Job.EveryColumn}, len(link.Schema))
	for _, column := range columns {
		link.Unused[column] = false
	}
	for _, snippet := range slices.Backward(n.Job.Java) {
		if snippet.Node != n {
			break
		}
		for _, column := range snippet.Columns {
			if column.Row == link.Row {
				link.Unused[column.Index] = false
			}
		}
	}
}

// AddRow lets the Java that is checked from now on name a row, such as input_row or a mapper's Var table.
// Unless it is a link's row, give it a cursor with [Lane.Bind].
func (n *Node) AddRow(name string, row *typed.Row) {
	scope := *n.Scope
	scope.Rows = maps.Clone(scope.Rows)
	scope.Rows[name] = row
	n.Scope = &scope
}

// RowExpr checks an expression that runs for each row; want may be nil. Compile it with [Lane.Java].
func (n *Node) RowExpr(text source.Text, want *lang.Type, adapt typed.Adapter) *typed.Unit {
	return n.record(typed.CheckExpr(text, n.Scope, want, adapt, &n.Job.Diagnostics), nil, true)
}

// Program checks statements, which run for each row or else once. Its variables are visible to the components after
// this one in the subjob.
func (n *Node) Program(perRow bool, parts ...source.Text) *typed.Unit {
	unit := n.record(typed.CheckProgram(parts, n.Scope, &n.Job.Diagnostics), nil, perRow)
	for _, v := range unit.Declared {
		n.Scope.Variables[v.Name] = v
	}
	return unit
}

func (n *Node) record(unit *typed.Unit, setting *Setting, perRow bool) *typed.Unit {
	n.Job.Java = append(n.Job.Java, &Snippet{Unit: unit, Node: n, Setting: setting, PerRow: perRow})
	if perRow {
		n.JavaEffects, n.HasRowJava = n.JavaEffects|unit.Effects, true
	}
	for _, column := range unit.Columns {
		for _, link := range n.Job.Links {
			if link.Row == column.Row && link.To != n && link.From != n {
				link.Watched = true
			}
		}
	}
	return unit
}

// Default checks the default value of a column. The result is unset if there is none.
func (n *Node) Default(column *batch.Column) Value[lang.Object] {
	text := column.Default
	if column.IsDynamic() || isBlankJava(text) {
		return Value[lang.Object]{}
	}
	return newValue[lang.Object](n, nil, text, column.Type, nil)
}

// Defaults is Default for each column.
func (n *Node) Defaults(schema batch.Schema) []Value[lang.Object] {
	defaults := make([]Value[lang.Object], len(schema))
	for i := range schema {
		defaults[i] = n.Default(&schema[i])
	}
	return defaults
}

// Root returns the source that drives the component, following main, first merge and iterate links upstream.
func (n *Node) Root() *Node {
	if n.Input != nil {
		return n.Input.From.Root()
	}
	if i := slices.IndexFunc(n.In, func(l *Link) bool { return l.Kind == IterateLink }); i >= 0 {
		return n.In[i].From.Root()
	}
	return n
}

// Joins returns the lookup link, or the merge link after the first, through which the flow from n ends up in another
// flow; nil if there is none.
func (n *Node) Joins() *Link {
	for _, link := range n.Out {
		switch {
		case link.Kind.IsTrigger():
		case link.Kind == LookupLink || link.Kind == MergeLink && link != link.To.Input:
			return link
		default:
			if joins := link.To.Joins(); joins != nil {
				return joins
			}
		}
	}
	return nil
}
