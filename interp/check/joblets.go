package check

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
)

// The types of a joblet's ports.
const (
	inputPort         = "INPUT"
	outputPort        = "OUTPUT"
	triggerInputPort  = "TRIGGER_INPUT"
	triggerOutputPort = "TRIGGER_OUTPUT"
)

// Ports lists the types of component through which rows and triggers enter and leave a joblet.
var Ports = []string{inputPort, outputPort, triggerInputPort, triggerOutputPort}

// port passes on whatever reaches it. Both of its links stay, so Java on either side finds the row by its own name.
var port = &component.Spec{
	Name: "port", Input: dummy.Input, Outputs: dummy.Outputs, Traits: dummy.Traits,
	Check: func(n *component.Node) component.Opener {
		if n.Input != nil || n.Output(component.Flow.Name) == nil {
			return dummy.Check(n)
		}
		return func(*component.Run) (component.Operator, error) { // an input that nothing feeds has no rows
			return component.ProduceFunc(func() error { return nil }), nil
		}
	},
}

// maxExpanded bounds a job whose joblets each use several others.
const maxExpanded = 100_000

// joblet is one use of a joblet. Its components are named as in Talend: load_1_tMap_1 is tMap_1 of load_1.
type joblet struct {
	use    *grammar.Node
	prefix string
	root   *grammar.Node
	outer  *joblet
	path   string
	// names holds those of its components and links, as the joblet itself spells them.
	names map[string]bool
}

func definitionOf(syntax *grammar.Node) *grammar.Node { return syntax.Child("setComponentDefinition") }

// expandJoblets replaces each use of a joblet with its components and links.
func (c *checker) expandJoblets() {
	for i := 0; i < len(c.root.Children); i++ {
		if j := c.jobletUsedBy(c.root.Children[i]); j != nil {
			functions := slices.Concat(c.root.Children[:i], c.contentOf(j), c.root.Children[i+1:])
			root := *c.root
			c.root, root.Children = &root, functions
			for k, function := range functions {
				if function.Key == "addConnection" {
					functions[k] = c.reconnect(j, function)
				}
			}
			i-- // its first component may be a joblet too
		}
	}
}

func (c *checker) jobletUsedBy(syntax *grammar.Node) *joblet {
	kind, name, settings := definitionOf(syntax).Text("TYPE"), definitionOf(syntax).Get("NAME"), syntax.Child("setSettings")
	if kind.IsBlank() || c.Catalog[kind.Value] != nil || slices.Contains(Ports, kind.Value) || isFalse(settings, "ACTIVATE") {
		return nil
	}
	path := c.Workspace.Joblet(c.reference(kind.Value, "", settings.Get("PROCESS_TYPE_VERSION")))
	if path == "" {
		return nil
	}
	file := parse(c.Workspace.Disk, path)
	j := &joblet{use: syntax, prefix: name + "_", root: file.Root, outer: c.joblets[syntax], path: path, names: map[string]bool{}}
	for outer := j.outer; outer != nil; outer = outer.outer {
		if outer.path == path {
			c.diags.Errorf(kind.Span, "cycle", "the joblet %s contains itself", kind.Value)
			j.root = nil
		}
	}
	if len(c.root.Children) > maxExpanded {
		c.diags.Errorf(kind.Span, "too-large", "with its joblets, the job has more than %d components and links", maxExpanded)
		j.root = nil
	}
	if *c.diags = append(*c.diags, file.diags...); file.NotAJob {
		return nil
	}
	if !file.IsItem && j.root != nil {
		c.structure(j.root)
	}
	return j
}

// contentOf returns a joblet's components and links under their names in the job.
func (c *checker) contentOf(j *joblet) (functions []*grammar.Node) {
	c.jobletRoots = append(c.jobletRoots, j.root)
	for syntax := range j.root.All("addComponent") {
		j.names[definitionOf(syntax).Get("NAME")] = true
	}
	for syntax := range j.root.All("addComponent") {
		renamed := syntax
		if definition := definitionOf(syntax); definition != nil {
			renamed = renamed.With(definition.With(j.prefixed(definition, "NAME")))
		}
		if settings := syntax.Child("setSettings"); settings != nil {
			renamed = renamed.With(settings.With(c.componentSettings(j, syntax)...))
		}
		functions = append(functions, renamed)
	}
	for syntax := range j.root.All("addConnection") {
		j.names[syntax.Get("NAME")] = true
		functions = append(functions, syntax.With(j.prefixed(syntax, "SOURCE"), j.prefixed(syntax, "TARGET")))
	}
	for _, function := range functions {
		c.joblets[function] = j
	}
	return functions
}

func (j *joblet) prefixed(function *grammar.Node, key string) *grammar.Node {
	name := function.Text(key)
	return grammar.NewEntry(key, source.At(name.Span, j.prefix+name.Value))
}

// componentSettings renames the settings that name another component of the joblet, such as its connection.
func (c *checker) componentSettings(j *joblet, syntax *grammar.Node) (renamed []*grammar.Node) {
	spec, settings := c.Catalog[definitionOf(syntax).Get("TYPE")], syntax.Child("setSettings")
	for _, entry := range settings.Children {
		namesComponent := strings.HasSuffix(entry.Key, ":COMPONENT_LIST")
		if spec != nil && spec.Setting(entry.Key) != nil {
			namesComponent = spec.Setting(entry.Key).Kind == component.ComponentSetting
		}
		if namesComponent && j.names[entry.Value.Value] {
			renamed = append(renamed, j.prefixed(settings, entry.Key))
		}
	}
	return renamed
}

// qualify turns a key of globalMap as the joblet spells it, such as tFileList_1_CURRENT_FILE or row1.id, into the job's.
func (j *joblet) qualify(text string) string {
	for i, c := range text {
		if (c == '_' || c == '.') && j.names[text[:i]] && isKey(text[i:]) {
			return j.prefix + text
		}
	}
	return text
}

// isKey reports whether what follows a name is _A_VARIABLE or .column.
func isKey(suffix string) bool {
	return !strings.ContainsAny(suffix[1:], " ./\\") && (suffix[0] == '.' || suffix == strings.ToUpper(suffix))
}

// reconnect moves a link from the use of a joblet to the port that it means.
func (c *checker) reconnect(j *joblet, link *grammar.Node) *grammar.Node {
	var changes []*grammar.Node
	set := func(key, value string) {
		changes = append(changes, grammar.NewEntry(key, source.At(link.Text(key).Span, value)))
	}
	name, connector := definitionOf(j.use).Get("NAME"), link.Get("TYPE")
	kind, isRows := linkKindOf(link)
	isRows = isRows && kind.CarriesRows()
	if link.Get("SOURCE") == name {
		exit := j.exit(connector, isRows)
		switch set("SOURCE", j.prefix+exit); {
		case isRows:
			set("TYPE", component.Flow.Name)
		case exit != connector:
			set("OUTPUTID", "") // it fires after the joblet's own links
		case kind != component.IterateLink && kind != component.RunIf:
			set("TYPE", "COMPONENT_OK") // the link into the port has decided when
		}
	}
	if link.Get("TARGET") == name {
		if set("TARGET", j.prefix+c.entry(j, link, isRows)); isRows {
			set("LINESTYLE", "0") // the link out of the port says whether it is a lookup
		}
	}
	if changes == nil {
		return link
	}
	moved := link.With(changes...)
	if c.joblets[moved] = c.joblets[link]; j.root == nil {
		return &grammar.Node{}
	}
	return moved
}

func (j *joblet) ports(kind string) (names []string) {
	for syntax := range j.root.All("addComponent") {
		if definitionOf(syntax).Get("TYPE") == kind {
			names = append(names, definitionOf(syntax).Get("NAME"))
		}
	}
	return names
}

func (j *joblet) exit(connector string, isRows bool) string {
	outputs := j.ports(outputPort)
	switch {
	case j.names[connector]:
		return connector
	case isRows && len(outputs) == 1 && connector == component.Flow.Name:
		return outputs[0]
	case isRows:
		return connector
	}
	return j.start()
}

// entry returns the port that the use's settings give a link, or else the first that is free.
func (c *checker) entry(j *joblet, link *grammar.Node, isRows bool) string {
	kind, suffix, key := triggerInputPort, ":COMPONENT_LIST", link.Get("SOURCE")
	if isRows {
		kind, suffix, key = inputPort, ":CONNECTION", link.Get("NAME")
	}
	settings, ports := j.use.Child("setSettings"), j.ports(kind)
	if i := slices.IndexFunc(ports, func(port string) bool { return settings.Get(port+suffix) == key }); i >= 0 {
		return ports[i]
	}
	for _, port := range ports {
		taken := slices.ContainsFunc(c.root.Children, func(f *grammar.Node) bool { return f.Get("TARGET") == j.prefix+port })
		if len(ports) == 1 || !taken && settings.Get(port+suffix) == "" {
			return port
		}
	}
	if isRows {
		return inputPort // which is reported as missing
	}
	return j.start()
}

// start returns the first component that nothing leads to and that feeds no lookup.
func (j *joblet) start() string {
	next, targets := map[string]*grammar.Node{}, map[string]bool{}
	for link := range j.root.All("addConnection") {
		if targets[link.Get("TARGET")] = true; LinkTypes[link.Get("TYPE")] == component.MainLink {
			next[link.Get("SOURCE")] = link
		}
	}
	for syntax := range j.root.All("addComponent") {
		name := definitionOf(syntax).Get("NAME")
		starts := !targets[name] && !isFalse(syntax.Child("setSettings"), "ACTIVATE")
		for link, steps := next[name], 0; starts && link != nil && steps < len(next); link, steps = next[link.Get("TARGET")], steps+1 {
			kind, _ := linkKindOf(link)
			starts = kind != component.LookupLink
		}
		if starts {
			return name
		}
	}
	return ""
}

// jobletContexts adds the context variables that only joblets declare, with their values in the context of the same
// name or else in the joblet's first.
func (c *checker) jobletContexts() {
	for _, root := range c.jobletRoots {
		for syntax := range root.All("ContextType") {
			for parameter := range syntax.All("addContextParameter") {
				c.jobletVariable(root, parameter)
			}
		}
	}
}

func (c *checker) jobletVariable(root, parameter *grammar.Node) {
	name := parameter.Get("NAME")
	for _, v := range c.job.Variables {
		if v.Name == name {
			return
		}
	}
	c.job.Variables = append(c.job.Variables, c.contextVariable(name, parameter))
	if len(c.job.Contexts) == 0 {
		c.job.Contexts = []*component.Context{{Name: c.job.DefaultContext, Syntax: root.Child("ContextType"), Values: map[string]source.Text{}}}
	}
	for _, context := range c.job.Contexts {
		context.Values[name] = parameter.Text("VALUE")
		for syntax := range root.All("ContextType") {
			for own := range syntax.All("addContextParameter") {
				if syntax.Get("NAME") == context.Name && own.Get("NAME") == name {
					context.Values[name] = own.Text("VALUE")
				}
			}
		}
	}
}
