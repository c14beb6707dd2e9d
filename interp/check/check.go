// Package check binds a job's tree to components. It resolves every name, types every expression, and touches no data
// file, network or process. run, lint, the editor and migrate all share it.
package check

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
	"github.com/jobscript/jobscript/interp/policy"
	"github.com/jobscript/jobscript/interp/workspace"
	"github.com/jobscript/jobscript/parser"
)

// Options configure a check.
type Options struct {
	Catalog component.Catalog
	Policy  policy.LikeTalend
	// Set overrides settings.
	Set []Override
	// Workspace finds routines and other jobs; nil means the one around the job's file.
	Workspace *workspace.Workspace
	// Disk, if set, lets checks with the same Catalog share the child jobs that they check.
	Disk *workspace.Disk
	// EveryColumn makes each link carry the columns that nobody reads too, for a run that observes the links.
	EveryColumn bool
	// StandIn, if set, may return a Spec that replaces a component, with its settings, in the job or a child.
	// original is nil for a component that the catalog lacks.
	StandIn func(job, name string, original *component.Spec) *component.Spec
	// OnRead, if set, is told of each setting that the job's components read.
	OnRead func(component.Read)
}

// Override gives one setting of one component another value.
type Override struct {
	Component, Setting, Value string
}

// PolicyParameter is the job parameter that holds a job's own --like-talend list.
const PolicyParameter = "LIKE_TALEND"

type checker struct {
	Options
	job      *component.Job
	root     *grammar.Node
	diags    *source.Diagnostics
	nodes    map[string]*component.Node
	inactive map[string]bool
	// joblets says which joblet a component or link came from.
	joblets     map[*grammar.Node]*joblet
	jobletRoots []*grammar.Node
	// implied holds the components and links that job parameters stand for.
	implied        []*grammar.Node
	timeEverything bool
	early          *grammar.Node // the component that starts the first chain
}

// Check returns the checked job; its Diagnostics say whether it may run.
func Check(doc *parser.Document, options Options) *component.Job {
	job := checkAlone(doc, options)
	job.OnRead = nil
	checkChildren(job)
	return job
}

func checkAlone(doc *parser.Document, options Options) *component.Job {
	job := &component.Job{Document: doc, Policy: options.Policy, Parameters: doc.Root.Child("addParameters").Child("addElementParameters")}
	job.Name, job.Version = workspace.NameOf(doc.File.Name)
	job.Version = cmp.Or(job.Parameters.Get(VersionParameter), job.Version)
	job.FromStudio, job.EveryColumn, job.OnRead = doc.IsItem || isTrue(job.Parameters, StudioParameter), options.EveryColumn, options.OnRead
	if options.Workspace == nil {
		options.Workspace = cmp.Or(options.Disk, new(workspace.Disk)).Around(filepath.Dir(doc.File.Name))
	}
	c := &checker{Options: options, job: job, root: doc.Root, diags: &job.Diagnostics, nodes: map[string]*component.Node{}, inactive: map[string]bool{}}
	c.joblets, job.FindChild = map[*grammar.Node]*joblet{}, c.findChild
	if doc.NotAJob {
		c.diags.Errorf(doc.Root.KeySpan, "not-a-job", "this Studio item is not a job")
		return job
	}
	if !doc.IsItem {
		c.structure(doc.Root)
	}
	c.header()
	c.parameters()
	c.expandJoblets()
	c.contexts()
	c.jobletContexts()
	c.components()
	c.connections()
	order := c.sorted()
	c.subjobs()
	for _, n := range order {
		c.schemas(n)
	}
	c.bind(order)
	return job
}

func (c *checker) header() {
	if kind := c.root.Text("JobType"); kind.Value != "" && !strings.EqualFold(kind.Value, "Standard") {
		c.diags.Errorf(kind.Span, "unsupported-job", "%s jobs are not supported; only Standard ones are", kind.Value).About(kind.Value)
	}
	cases := c.job.Parameters.Text(PolicyParameter)
	own, err := policy.Parse(cases.Value)
	if err != nil {
		c.diags.Errorf(cases.Span, "bad-setting", "%s: %v", PolicyParameter, err)
	}
	c.job.Policy |= own
}

// bind gives each component its scope and lets it check its settings, upstream components first.
func (c *checker) bind(order []*component.Node) {
	routines := &typed.Routines{Find: c.Workspace.Routine, List: c.Workspace.Routines}
	imports := &typed.Imports{}
	for _, n := range order {
		for _, setting := range n.Spec.Settings {
			if setting.Kind == component.ImportSetting {
				imports.Add(n.Text(setting.Name), c.diags)
			}
		}
	}
	// Talend generates one method for each subjob and each lookup, whose rows and variables all of its Java can see.
	scopes := map[*component.Node]*typed.Scope{}
	scopeOf := func(n *component.Node) *typed.Scope {
		root := methodRoot(n)
		if scopes[root] == nil {
			scopes[root] = &typed.Scope{
				Variables: map[string]*typed.Variable{}, Context: c.job.Variables, Routines: routines, Imports: imports,
			}
		}
		return scopes[root]
	}
	rows := c.rowScopes()
	for _, n := range order {
		scope := *scopeOf(n)
		scope.Component, scope.Rows, n.Scope = n.Name, rows[rowScope{methodRoot(n), c.joblets[n.Syntax]}], &scope
		if j := c.joblets[n.Syntax]; j != nil {
			scope.Qualify = j.qualify
		}
		for _, lookup := range n.Inputs(component.LookupLink) {
			n.AddRow(lookup.Name, lookup.Row)
		}
		c.bindNode(n)
	}
	for _, snippet := range c.job.Java {
		// Only now is it known which variables later components read.
		if snippet.PerRow && slices.ContainsFunc(snippet.Declared, func(v *typed.Variable) bool { return v.Shared }) {
			snippet.Node.JavaEffects |= lang.WritesShared
		}
	}
}

// rowScope is where the name of a row holds: in one generated method, and in one joblet or outside them all.
type rowScope struct {
	method *component.Node
	joblet *joblet
}

func (c *checker) rowScopes() map[rowScope]map[string]*typed.Row {
	rows := map[rowScope]map[string]*typed.Row{}
	for _, n := range c.job.Nodes {
		rows[rowScope{methodRoot(n), c.joblets[n.Syntax]}] = map[string]*typed.Row{}
	}
	for _, link := range c.job.Links {
		if scope := rows[rowScope{methodRoot(link.From), c.joblets[link.Syntax]}]; scope != nil && link.Kind.CarriesRows() {
			scope[link.Name] = link.Row
		}
	}
	return rows
}

func (c *checker) bindNode(n *component.Node) {
	if n.Spec.Check != nil && c.linksFit(n) {
		if n.Spec != dummy && n.Spec != port {
			n.CheckNames()
		}
		n.Open, n.Timed = n.Spec.Check(n), c.isTimed(n)
	}
	for _, link := range n.Out {
		if c.threads(link); (link.Kind == component.Parallelize || link.Kind == component.Synchronize) && n.Spec.Role != component.Forking && n.Spec != unknown {
			c.diags.Errorf(link.Span, "bad-link", "%s has no Parallelize or Synchronize links", n.Type)
		}
		if link.Kind != component.RunIf {
			continue
		}
		condition := link.Syntax.Text("CONDITION")
		if link.Condition = component.NewValue[bool](n, condition, booleanType); !link.Condition.IsSet() {
			c.diags.Errorf(condition.Span, "missing-setting", "this RunIf link needs a CONDITION")
		}
	}
}

// keys lists the entries that each function of a script may have. Connections also hold settings.
var keys = map[string]string{
	"":                       "SCRIPT_VERSION JobType Framework DEFAULT_CONTEXT",
	"ContextType":            "NAME CONFIRMATIONNEED FILE",
	"addContextParameter":    "NAME TYPE VALUE ENV COMMENT PROMPT PROMPTNEEDED REPOSITORYCONTEXTID INTERNALID",
	"addParameters":          "",
	"addComponent":           "",
	"setComponentDefinition": "TYPE NAME POSITION SIZE OFFSETLABEL INPUT TRIGGER",
	"addSchema":              "NAME CONNECTOR TYPE LABEL COMMENT SOURCE",
	"addColumn": "NAME TYPE KEY NULLABLE DEFAULTVALUE LENGTH COMMENT PATTERN PATTREN PRECISION SOURCETYPE ORIGINALLEHGTH " +
		"ORIGINALLENGTH ORIGINALDBCOLUMNNAME EXPRESSION OPERATOR JOIN RELATEDENTITY RELATIONSHIPTYPE",
	"addInputTable":  tableKeys + "ISINNERJOIN MATCHINGMODE LOOKUPMODE PERSISTENT TABLENAME JOINTYPE ALIAS",
	"addVarTable":    tableKeys,
	"addOutputTable": tableKeys + "REJECT REJECTINNERJOIN ISERRORREJECTTABLE ISJOINTABLEOF TABLENAME",
	"addInputTree":   tableKeys + "LOOKUP ISINNERJOIN MATCHINGMODE LOOKUPMODE PERSISTENT ACTIVATEGLOBALMAP MULTILOOPS",
	"addOutputTree":  tableKeys + "REJECT REJECTINNERJOIN ERRORREJECT ALLINONE ENABLEEMPTYELEMENT MULTILOOPS",
	"addNode":        "NAME TYPE EXPRESSION NULLABLE PATTERN KEY NODETYPE DEFAULTVALUE LOOP GROUP MAIN OPTIONAL AGGREGATE CHOICE SUBSTITUTION VARIABLE",
	"addConnection": "TYPE NAME LINESTYLE METANAME OUTPUTID MERGEORDER SOURCE TARGET OFFSETLABEL ACTIVATE UNIQUE_NAME CONDITION " +
		"ENABLE_PARALLEL NUMBER_PARALLEL MONITOR_CONNECTION TRACES_CONNECTION_FILTER TRACES_CONNECTION_ENABLE RESUMING_CHECKPOINT " +
		"RESUMLABEL FAILURE_INSTRUCTIONS USEROWLABEL ABSOLUTE CONNECTIONS THRESHLODS LABEL METTERLABEL INPUT_NAME NONE PARTITIONER DEPARTITIONER REPARTITIONER",
}

const tableKeys = "ID NAME EXPRESSIONFILTER ACTIVATEEXPRESSIONFILTER SIZESTATE MINIMIZED ACTIVATECONDENSEDTOOL " +
	"COLUMNNAMEFILTER ACTIVATECOLUMNNAMEFILTER "

// keysAndFunctions adds to keys the functions that may stand in each function.
var keysAndFunctions = sync.OnceValue(func() map[string][]string {
	all := map[string][]string{}
	for function, entries := range keys {
		all[function] = strings.Fields(entries)
	}
	for _, name := range slices.Sorted(maps.Keys(grammar.Parents)) {
		if len(grammar.Parents[name]) == 0 {
			all[""] = append(all[""], name)
		}
		for _, parent := range grammar.Parents[name] {
			all[parent] = append(all[parent], name)
		}
	}
	return all
})

// Keys lists the entries and functions that may stand in a function; ok is false if it holds settings. The list is shared.
func Keys(function string) (names []string, ok bool) {
	_, ok = keys[function]
	return keysAndFunctions()[function], ok
}

// structure reports misspelled and misplaced keys outside the settings.
func (c *checker) structure(function *grammar.Node) {
	allowed, closed := Keys(function.Key)
	for _, child := range function.Children {
		if closed && child.Key != "" && !slices.Contains(allowed, child.Key) && !strings.Contains(child.Key, ":") {
			place := "in " + function.Key
			if function == c.root {
				place = "at the top level"
			}
			c.diags.Errorf(child.KeySpan, "unknown-key", "%s cannot stand %s", child.Key, place).Suggest(child.Key, allowed)
		} else if _, isFunction := grammar.Parents[child.Key]; isFunction && !child.IsBlock {
			c.diags.Errorf(child.KeySpan, "unknown-key", "%s is a function: write %[1]s { ... }", child.Key)
		} else if isFunction {
			c.structure(child)
		} else if child.IsBlock && slices.Contains(allowed, child.Key) && function.Key != "addConnection" { // which has tables
			c.diags.Errorf(child.KeySpan, "unknown-key", `%s takes a value: write %[1]s: "..."`, child.Key)
		}
	}
}

// required returns an entry that a function must have.
func (c *checker) required(function *grammar.Node, key string) source.Text {
	text := function.Text(key)
	if text.IsBlank() {
		c.diags.Errorf(text.Span, "missing-key", "%s needs %s", function.Key, key)
	}
	return text
}
