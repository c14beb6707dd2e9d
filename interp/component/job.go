package component

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
	"github.com/jobscript/jobscript/interp/policy"
	"github.com/jobscript/jobscript/parser"
)

// Job is a checked job. Nothing changes it after the check, so it can run many times at once.
type Job struct {
	Name, Version string
	Document      *parser.Document
	Policy        policy.LikeTalend
	// Parameters holds the job-wide settings.
	Parameters *grammar.Node
	// FromStudio marks an item, or the script made from one. It may hold what Studio leaves behind, such as a component
	// without links or the settings of a deleted column.
	FromStudio bool
	// EveryColumn makes each link carry all of its columns, read or not.
	EveryColumn bool
	// OnRead, if set, is told of each setting that a component reads during the check.
	OnRead func(Read)

	Variables      []lang.ContextVariable
	Contexts       []*Context
	DefaultContext string

	Nodes []*Node // the active ones, in the order of the file
	Links []*Link
	// First, if set, starts the chain that runs before any other.
	First *Node
	// MultiThreaded runs the independent chains at the same time.
	MultiThreaded bool
	// Children lists the jobs that this one may run. FindChild is for [Node.Child].
	Children  []*Child
	FindChild func(name source.Text, id, version string) *Child
	// Identity returns the name of the job's project, and the job's id in it.
	Identity func() (project, id string)
	// Java lists every piece of Java that was checked, for lint rules and the editor.
	Java        []*Snippet
	Diagnostics source.Diagnostics
}

// Context is one set of values for the context variables.
type Context struct {
	Name   string
	Syntax *grammar.Node
	Values map[string]source.Text
}

// Snippet is a piece of Java with what it belongs to.
type Snippet struct {
	*typed.Unit
	Node    *Node
	Setting *Setting // nil for mapper expressions, column defaults and link conditions
	PerRow  bool
}

// Node returns the active component with that name, or nil.
func (j *Job) Node(name string) *Node {
	if i := slices.IndexFunc(j.Nodes, func(n *Node) bool { return n.Name == name }); i >= 0 {
		return j.Nodes[i]
	}
	return nil
}

// LinkKind is the kind of a link.
type LinkKind uint8

// The kinds of link. The first three carry rows.
const (
	MainLink LinkKind = iota
	MergeLink
	LookupLink
	IterateLink
	SubjobOk
	SubjobError
	ComponentOk
	ComponentError
	RunIf
	Parallelize
	Synchronize
)

// CarriesRows reports whether links of this kind have a schema.
func (k LinkKind) CarriesRows() bool { return k <= LookupLink }

// IsTrigger reports whether links of this kind start another subjob.
func (k LinkKind) IsTrigger() bool { return k > IterateLink }

// FiresEarly reports whether links of this kind start another subjob before their own has ended.
func (k LinkKind) FiresEarly() bool { return k == ComponentOk || k == RunIf }

// Link is a connection between two components.
type Link struct {
	// Row holds the link's name and schema.
	*typed.Row
	Kind      LinkKind
	Connector *Connector // of a link that carries rows
	From, To  *Node
	Syntax    *grammar.Node
	Condition Value[bool] // of RunIf
	Threads   Value[int]  // of a parallel iterate link
	// Counted makes the engine count the link's rows in each run; Monitored also makes it post a Metered event.
	Counted, Monitored bool

	// Unused marks the columns that the target never reads; the sender need not fill them in. It may be nil.
	Unused []bool
	// Watched says that Java in another component reads this link's current row.
	Watched bool
	// Loader is the sink that reads a lookup link on behalf of its target; see [Node.Lookup].
	Loader *Node
	// Reloads says that the lookup is run only when the target asks.
	Reloads bool
}

// Receiver is the node that the engine delivers the link's rows to.
func (l *Link) Receiver() *Node {
	if l.Loader != nil {
		return l.Loader
	}
	return l.To
}

// Streams reports whether the target is open while the source runs, and gets what the source sends.
func (l *Link) Streams() bool {
	return l.Kind.CarriesRows() || l.Kind == IterateLink && l.To.Spec.Input&Iterations != 0
}

// Declared is a schema as the job declares it.
type Declared struct {
	Name, Connector string
	Schema          batch.Schema
	Syntax          *grammar.Node
}

// ContextText is the value of a context variable as the job sees it: Studio drops quotes around it.
func ContextText(saved string) string {
	if trimmed := strings.TrimSpace(saved); len(trimmed) >= 2 && strings.ContainsAny(trimmed[:1], `"'`) && trimmed[len(trimmed)-1] == trimmed[0] {
		return trimmed[1 : len(trimmed)-1]
	}
	return saved
}
