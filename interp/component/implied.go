package component

import (
	"cmp"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
)

// Implied declares job parameters that stand for components, as implicit context load does.
type Implied struct {
	// Section is the element of talend.project that holds the project's values, and Switch is the job parameter
	// that says to use them.
	Section, Switch string
	// Flags lists the check boxes that Expand reads.
	Flags  []string
	Expand func(*Expansion)
	// Early makes the first component start a chain that runs before any other.
	Early bool
}

// Expansion builds flows from a job's parameters. The checker then treats them like those that the job spells out.
type Expansion struct {
	// Node holds the parameters.
	*grammar.Node
	Catalog Catalog
	// Functions are the components and links so far.
	Functions []*grammar.Node
	// TimeEverything switches TSTATCATCHER_STATS on for the job's own components.
	TimeEverything bool

	at       source.Span // the last flag that was on, where errors are reported
	previous *grammar.Node
}

// Has reports whether the job states a parameter.
func (e *Expansion) Has(name string) bool { return e.Child(name) != nil }

// IsOn reports whether a check box is ticked.
func (e *Expansion) IsOn(name string) bool {
	on := strings.EqualFold(e.Get(name), "true")
	if on {
		e.at = e.Child(name).KeySpan
	}
	return on
}

// Set returns a setting.
func (e *Expansion) Set(name, value string) *grammar.Node {
	return grammar.NewEntry(name, source.At(e.at, value))
}

// Copy returns the parameters, of those named, that the job states.
func (e *Expansion) Copy(names ...string) (settings []*grammar.Node) {
	for _, name := range names {
		if e.Has(name) {
			settings = append(settings, grammar.NewEntry(name, e.Text(name)))
		}
	}
	return settings
}

// Encoding returns the setting ENCODING from a parameter, which Studio saves with or without Java's quotes.
func (e *Expansion) Encoding(parameter string) *grammar.Node {
	name := cmp.Or(e.Get(parameter), "UTF-8")
	if !strings.ContainsAny(name, `"(`) && !strings.HasPrefix(name, "context.") {
		name = `"` + name + `"`
	}
	return e.Set("ENCODING", name)
}

// Database returns the type of the Input or Output component for the database that DB_TYPE names.
func (e *Expansion) Database(suffix, direction string) string {
	kind := strings.TrimPrefix(e.Get("DB_TYPE"+suffix), "t")
	vendor, _, _ := strings.Cut(kind, direction) // Oracle's has more after it
	return "t" + cmp.Or(vendor, "DB") + direction
}

// Connection returns the settings that lead the component of Database to its server.
func (e *Expansion) Connection(suffix, direction string) (settings []*grammar.Node) {
	spec := e.Catalog[e.Database(suffix, direction)]
	for _, name := range []string{"HOST", "PORT", "DBNAME", "SCHEMA_DB", "USER", "PASS", "PROPERTIES", "URL", "DRIVER_CLASS", "DBFILE"} {
		if value := e.Text(name + suffix); spec != nil && !value.IsBlank() && value.Value != `""` {
			if name == "DBFILE" {
				name = "DBNAME"
			}
			if spec.Setting(name) != nil {
				settings = append(settings, grammar.NewEntry(name, value))
			}
		}
	}
	return settings
}

// Start makes the next component start a new flow.
func (e *Expansion) Start() { e.previous = nil }

// Add puts a component at the end of the flow.
func (e *Expansion) Add(kind, name string, settings ...*grammar.Node) {
	added := grammar.NewBlock("addComponent", e.at,
		grammar.NewBlock("setComponentDefinition", e.at, e.Set("TYPE", kind), e.Set("NAME", name)), grammar.NewBlock("setSettings", e.at, settings...))
	if e.Functions = append(e.Functions, added); e.previous != nil {
		from := e.previous.Child("setComponentDefinition").Get("NAME")
		e.Functions = append(e.Functions, grammar.NewBlock("addConnection", e.at,
			e.Set("TYPE", Flow.Name), e.Set("NAME", "row_"+from), e.Set("SOURCE", from), e.Set("TARGET", name)))
	}
	e.previous = added
}

// Columns gives the last component a schema of Strings.
func (e *Expansion) Columns(names ...string) {
	schema := grammar.NewBlock("addSchema", e.at)
	for _, name := range names {
		schema.Children = append(schema.Children, grammar.NewBlock("addColumn", e.at, e.Set("NAME", name), e.Set("NULLABLE", "true")))
	}
	e.previous.Children = append(e.previous.Children, schema)
}
