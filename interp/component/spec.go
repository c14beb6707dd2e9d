// Package component is the contract between the interpreter and its components.
//
// A component is a [Spec]. Its Check function reads the settings of a [Node] and returns an [Opener]. Each time the
// component begins, the engine calls the Opener with a [Run] and drives the [Operator] that it returns.
// docs/architecture.md walks through one.
package component

import (
	"maps"
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Spec is the one description of a component. Checking, scheduling, completion and the reference all come from it.
type Spec struct {
	Name     string
	Aliases  []string
	Doc      string // Markdown; the first sentence is the summary
	Settings []Setting
	Input    Input
	// Outputs lists the row connectors, the main one first.
	Outputs []Connector
	// DefaultSchema, if set, gives the main schema of a source whose script declares none.
	DefaultSchema func(*Node) batch.Schema
	// NeedsOutput makes it an error to have no row or iterate link out.
	NeedsOutput bool
	Globals     []Global
	Traits      Traits
	Role        Role
	// Nulls says where the rows of a source can have nulls, for lint.
	Nulls   Nulls
	Example Example
	// Implied, if set, lets job parameters add the component to a job.
	Implied *Implied
	// Check must touch no file, network or process. It may return nil after reporting an error.
	Check func(*Node) Opener
	// Family is set by the catalog.
	Family string
}

// Input says which links may lead into a component. Triggers and iterate links may lead to any that has no rows in.
type Input uint8

// The kinds of input. Zero is a source.
const (
	// Rows needs one main link.
	Rows Input = 1 << iota
	// MaybeRows takes a main link or starts a subjob. As a start, an operator that is no source gets one default row.
	MaybeRows
	// Lookups takes lookup links besides the main one; see [Node.Lookup].
	Lookups
	// Merges takes any number of merge links, one after the other.
	Merges
	// Iterations stays open across an iterate link, and gets one row for each iteration.
	Iterations
	// ByName presents the input as the component's own Schema, matching columns by name. The main output has that
	// schema too, so the batch can be sent on as it is.
	ByName
)

// Connector is a kind of row link out of a component.
type Connector struct {
	Name string
	// Many allows several links. Named means that each has the schema that bears its name, as in tMap.
	Many, Named bool
	// Extra lists the columns that follow the main schema when a script declares no schema for this connector.
	Extra batch.Schema
}

// The usual connectors.
var (
	Flow   = Connector{Name: "FLOW"}
	Reject = Connector{Name: "REJECT", Extra: batch.Schema{
		batch.NewColumn("errorCode", lang.StringType), batch.NewColumn("errorMessage", lang.StringType),
	}}
)

// Global is a variable that a component puts in globalMap, as NAME_suffix. Every component also has ERROR_MESSAGE.
type Global struct {
	Name string
	Type *lang.Type
	Doc  string
	// Counts makes the engine set it, after End.
	Counts Count
}

// TextGlobal declares a String that the component sets.
func TextGlobal(name, doc string) Global { return Global{Name: name, Type: lang.StringType, Doc: doc} }

// IntGlobal declares an Integer that the component sets.
func IntGlobal(name, doc string) Global {
	return Global{Name: name, Type: lang.IntegerClass.Type(), Doc: doc}
}

// Count is a number of rows that the engine keeps.
type Count uint8

// The counts.
const (
	CountsInput Count = iota + 1
	CountsOutput
)

// NB_LINE, in its two usual meanings.
var (
	LinesIn  = Global{"NB_LINE", lang.IntegerClass.Type(), "The number of rows received.", CountsInput}
	LinesOut = Global{"NB_LINE", lang.IntegerClass.Type(), "The number of rows sent on the main output.", CountsOutput}
)

// Mode says how much of Talend's row-by-row order a component needs.
type Mode uint8

// The modes. The zero value is the safe one.
const (
	// RowByRow puts the whole flow on batches of one row, on one thread.
	RowByRow Mode = iota
	// InOrder gets whole batches, in order, on one lane.
	InOrder
	// Parallel gets a lane on each thread, and chunks in any order. Its operator is [Laned], or a [Splitter] or
	// [Producer]. What is visible outside waits for [Committer.Commit].
	Parallel
)

// Traits tell the planner what a component does to each row. Check may change them to suit the settings.
type Traits struct {
	Mode Mode
	// Effects are those that happen for each row, in Process or Commit: Prints, WritesShared, and External for what
	// cannot be taken back, such as a statement sent to a server. The effects of its Java are added to them.
	Effects lang.Effects
	// Blocks means that rows leave only after the input has ended. The operator is then also a source.
	Blocks bool
	// Forgets promises that no string of an input batch is kept, uncopied, after Process and Commit have returned.
	// Read buffers are reused only if every component of the flow says so.
	Forgets bool
	// Partitioning, if set, lets several processes share the work.
	Partitioning *Partitioning
}

// Nulls says which of its nullable columns a source may leave null.
type Nulls uint8

// The choices.
const (
	NoNulls    Nulls = iota // the values are the job's own, or the component's
	NoNullText              // an empty field is null, unless it is a String
	AnyNulls
)

// Role marks the components that start a chain at a special time.
type Role uint8

// The roles.
const (
	Ordinary Role = iota
	Prejob
	Postjob
	Catcher
	// Forking starts like an Ordinary component, and has Parallelize and Synchronize links.
	Forking
)

// Example is a small job for the reference page. A test runs it.
type Example struct {
	// Script is a whole job; Files are what it reads; Prints is its standard output.
	Script string
	Files  map[string]string
	Prints string
	// ExitCode is what the job exits with.
	ExitCode int
	// Needs names the server that it talks to.
	Needs string
}

// Setting returns the declaration of a setting, or nil.
func (s *Spec) Setting(name string) *Setting { return findSetting(s.Settings, name) }

// Connector returns the connector of a link type, or nil. Studio has several names for the main one.
func (s *Spec) Connector(name string) *Connector {
	if i := slices.IndexFunc(s.Outputs, func(c Connector) bool { return c.Name == name }); i >= 0 {
		return &s.Outputs[i]
	}
	if len(s.Outputs) > 0 && (name == "FLOW" || name == "MAIN" || name == "OUTPUT") {
		return &s.Outputs[0]
	}
	return nil
}

// Catalog is the components that jobs may use, by name and alias.
type Catalog map[string]*Spec

// Add puts a family of components in the catalog.
func (c Catalog) Add(family string, specs ...*Spec) {
	for _, spec := range specs {
		entry := *spec
		entry.Family = family
		for _, name := range append([]string{spec.Name}, spec.Aliases...) {
			c[name] = &entry
		}
	}
}

// Names lists the names and aliases in order.
func (c Catalog) Names() []string { return slices.Sorted(maps.Keys(c)) }
