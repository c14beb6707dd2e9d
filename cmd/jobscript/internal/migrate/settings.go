package migrate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/interp/component"
)

// effective returns the entry that a component reads a setting from, or nil.
func effective(values *grammar.Node, setting *component.Setting) *grammar.Node {
	entry := values.Child(setting.Name)
	for _, alias := range setting.Aliases {
		entry = cmp.Or(entry, values.Child(alias))
	}
	return entry
}

func declaration(declared []component.Setting, key string) *component.Setting {
	return cmp.Or((&component.Spec{Settings: declared}).Setting(key), (&component.Spec{Settings: component.Common}).Setting(key))
}

// settings returns those that a component's script needs. spec is nil for a joblet or a component that we lack.
func (c converter) settings(name string, spec *component.Spec, values *grammar.Node) (settings []*grammar.Node) {
	var declared []component.Setting
	if spec != nil {
		declared = spec.Settings
	}
	children := c.childrenOf(name)
	for _, e := range values.Children {
		switch setting := declaration(declared, e.Key); {
		case e != values.Child(e.Key):
		case setting != nil && namesChild(setting) && children != "":
			if setting.Job {
				settings = append(settings, entry(e.Key, children))
			}
		case spec == nil && setting == nil:
			if isOwnSetting(e) {
				settings = append(settings, c.value(name, values, nil, e))
			}
		case !c.isNeeded(values, setting, e):
		case setting != nil && setting.Secret && len(c.reads[e.KeySpan]) == 0 && c.job.Node(name) != nil && c.job.Node(name).Open != nil:
			// Another option switches this password off, so nobody should be asked for it.
		case e.IsBlock && setting != nil && len(setting.Cells) > 0:
			if table := c.table(name, setting, e); len(table.Children) > 0 || c.wasAsked(e, component.ReadPresence) || hasOtherNames(values, setting) {
				settings = append(settings, table)
			}
		default:
			settings = append(settings, c.value(name, values, setting, e))
		}
	}
	if children != "" && values.Child("PROCESS") == nil {
		settings = append(settings, entry("PROCESS", children))
	}
	return settings
}

func hasOtherNames(values *grammar.Node, setting *component.Setting) bool {
	return slices.ContainsFunc(setting.Aliases, func(alias string) bool { return values.Child(alias) != nil })
}

// childrenOf names the jobs that a component calls; "" unless it calls some and all were found.
func (c converter) childrenOf(name string) string {
	var names []string
	for _, child := range c.job.Children {
		if child.Caller.Name != name {
			continue
		}
		called := c.byPath[filepath.Clean(child.Path)]
		if called == nil || called.output == "" || c.hasErrorAt(child.Span, "unknown-job") {
			return ""
		}
		names = append(names, c.nameFor(c.item, called))
	}
	return strings.Join(names, ";")
}

// isOwnSetting reports whether a setting of a component that we lack was the user's to choose, or ties a joblet in.
func isOwnSetting(e *grammar.Node) bool {
	if e.Value.IsBlank() && len(e.Children) == 0 {
		return false
	}
	return !component.IsStudioState(e) || e.Key == "PROPERTIES" || e.Key == "PROCESS_TYPE_VERSION" ||
		strings.HasSuffix(e.Key, ":CONNECTION") || strings.HasSuffix(e.Key, ":COMPONENT_LIST")
}

func (c converter) wasAsked(e *grammar.Node, kind component.ReadKind) bool {
	return slices.Contains(c.reads[e.KeySpan], kind)
}

// isNeeded reports whether leaving a setting or a cell out could change the job, or hide an error in it.
func (c converter) isNeeded(values *grammar.Node, setting *component.Setting, e *grammar.Node) bool {
	switch {
	case c.wasAsked(e, component.ReadPresence):
		return true
	case setting == nil:
		return !component.IsStudioState(e) && !component.IsOff(e)
	case setting.Kind == component.UnsupportedSetting:
		return !e.Hidden && !component.IsOff(e)
	case setting.Kind == component.InertSetting:
		return c.wasAsked(e, component.ReadValue)
	case e != effective(values, setting):
		return false
	case setting.Kind == component.TableSetting:
		return len(e.Children) > 0
	}
	return e.IsBlock || e.Value.Value != setting.Default || cmp.Or(setting.TalendDefault, setting.Default) != setting.Default
}

// table keeps the first cell of each row, which is what parts it from the row before.
func (c converter) table(owner string, setting *component.Setting, table *grammar.Node) *grammar.Node {
	converted := block(table.Key)
	rows := table.Rows()
	if len(rows) == 0 {
		return converted
	}
	lead := rows[0].Children[0].Key
	if i := slices.IndexFunc(rows[0].Children, func(cell *grammar.Node) bool { return declaration(setting.Cells, cell.Key) != nil }); i >= 0 {
		lead = rows[0].Children[i].Key
	}
	for _, row := range rows {
		var cells []*grammar.Node
		for _, cell := range row.Children {
			switch declared := declaration(setting.Cells, cell.Key); {
			case cell.Key == lead:
				cells = slices.Insert(cells, 0, c.cell(owner, row, declared, cell))
			case c.isNeeded(row, declared, cell):
				cells = append(cells, c.cell(owner, row, declared, cell))
			}
		}
		// A column without a row gets the defaults.
		if len(cells) != 1 || lead != component.SchemaColumn.Name || c.wasAsked(table, component.ReadRowCount) || c.job.Node(owner) == nil && c.joblet {
			converted.Children = append(converted.Children, cells...)
		}
	}
	return converted
}

// verbatim copies a setting or a table, but for its passwords.
func (c converter) verbatim(owner string, e *grammar.Node) *grammar.Node {
	return c.value(owner, nil, nil, e)
}

func (c converter) value(owner string, siblings *grammar.Node, setting *component.Setting, e *grammar.Node) *grammar.Node {
	if !e.IsBlock {
		return entry(e.Key, c.withoutSecrets(owner, siblings, setting, e))
	}
	table := block(e.Key)
	for _, row := range e.Rows() {
		for _, cell := range row.Children {
			table.Children = append(table.Children, c.cell(owner, row, nil, cell))
		}
	}
	return table
}
