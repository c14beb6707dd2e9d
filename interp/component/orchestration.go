package component

import (
	"time"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Conductor is what the engine does for a component that starts other work: catchers, child jobs and threads.
type Conductor interface {
	// Announce runs the subjob of each catcher that wants the event, and returns the first failure.
	Announce(Event) error
	// Post keeps an event for the catchers until the subjob has ended.
	Post(Event)
	// Caught returns the events for which a catcher's subjob is running.
	Caught() []Event
	// RowsAlong is how many rows have gone along a link in this run of the job. The link must be Counted.
	RowsAlong(*Link) int64
	// Call runs a child job. The error is not the child's failure, but one that ends the caller whatever it wishes.
	Call(Call) (Outcome, error)
	// Parallelize runs the subjob of each Parallelize link on a thread of its own, waits for the first or for all
	// of them, and reports whether one of those failed.
	Parallelize(waitForAll bool) (failed bool)
}

// EventKind is a set of the kinds of event.
type EventKind uint8

// The kinds of event.
const (
	// Thrown is any failure but a Die, announced after its error triggers have run.
	Thrown EventKind = 1 << iota
	// Unhandled is one that has no error trigger, announced first.
	Unhandled
	Died
	Warned
	// Timed is the begin or the end of the job, or of a component with TSTATCATCHER_STATS.
	Timed
	Metered
	Asserted
)

// Event is something that catchers are told about.
type Event struct {
	Kind EventKind
	// Origin is nil for the job itself and for a monitored link.
	Origin *Node
	// Moment is set by the engine.
	Moment time.Time
	// Err is the failure, of Thrown and Unhandled.
	Err *lang.Throwable
	// Ended, Failed and Took describe a Timed event.
	Ended, Failed bool
	Took          time.Duration
	// Rows is the count of a Metered event. Link is the monitored link, or one that the origin compares it with.
	Link *Link
	Rows int64
	// Columns holds whatever else the origin has to say, by the names of the catcher's columns.
	Columns map[string]lang.Object
}

// Child is a job that another one runs.
type Child struct {
	Name, Path string
	Caller     *Node
	// Span is where the caller names it.
	Span source.Span
	// Job checks the child the first time that it is called. Check must leave that to Verify, since jobs may call
	// each other.
	Job func() *Job
	// Verify, if set, is called once the caller and the child are both checked, to warn about how they fit.
	Verify func(child *Job)
}

// Child finds a job by its repository id, or else its name. It returns nil after reporting an error.
func (n *Node) Child(name source.Text, id, version string) *Child {
	child := n.Job.FindChild(name, id, version)
	if child != nil {
		child.Caller, child.Span = n, name.Span.Or(n.Span)
		n.Job.Children = append(n.Job.Children, child)
	}
	return child
}

// Call is one run of a child job.
type Call struct {
	Job     *Job
	Context string
	// Texts are read as --context_param is, later ones winning. Values then set variables without parsing.
	Texts  []Param
	Values map[string]lang.Object
	// Resources are what the child starts with.
	Resources map[string]Resource
	// Independent gives the child its own static fields and sequences, and lets it exit without ending its caller.
	Independent bool
}

// Param is the text of one context variable.
type Param struct{ Name, Value string }

// NullParam is the text of a context variable that is null.
const NullParam = "<TALEND_NULL>"

// Outcome says how a child job ended.
type Outcome struct {
	ExitCode int
	// Failed is true if the job failed or set a code, even 0.
	Failed bool
	// Exception is its last failure other than a Die, or nil, and Trace says where that was thrown.
	Exception *lang.Throwable
	Trace     string
}

// Coded is a failure that also gives the job an exit code, unless an error trigger handles it.
type Coded struct {
	Code int
	Err  error
}

func (c *Coded) Error() string { return c.Err.Error() }

func (c *Coded) Unwrap() error { return c.Err }

// SettingsIn reads settings that stand elsewhere, such as on a link, as if they were the component's.
func (n *Node) SettingsIn(values *grammar.Node, declared []Setting) Settings {
	return Settings{Values: values, node: n, declared: declared}
}

// AddHost lets the Java that is checked from now on call a function of the component, given by its signature.
// Bind it by name in the lane's Java.Host.
func (n *Node) AddHost(signature string) {
	f := lang.NewFunc(signature, lang.Impl{}).With(lang.Volatile)
	f.Static = true
	scope := *n.Scope
	scope.Host = map[string]*lang.Func{f.Name: f}
	for name, other := range n.Scope.Host {
		scope.Host[name] = other
	}
	n.Scope = &scope
}
