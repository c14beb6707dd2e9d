package lsp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/jobscript/jobscript/cmd/jobscript/internal/reference"
	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/check"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/parser"
)

// proposal is one completion.
type proposal struct {
	label, detail, doc string
	kind               protocol.CompletionItemKind
	// text, if set, is inserted in place of the label; snippet in place of either, by editors that can.
	text, snippet string
}

func (s *server) Completion(_ context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	c, err := s.cursor(params.TextDocumentPositionParams)
	if err != nil || c.job.Document.IsItem {
		return nil, err
	}
	proposals, from := c.complete()
	replaced := rangeOf(c.file.Span(from, c.offset))
	list := &protocol.CompletionList{Items: make([]protocol.CompletionItem, len(proposals))}
	for i, p := range proposals {
		edit := &protocol.TextEdit{Range: replaced, NewText: cmp.Or(p.text, p.label)}
		item := protocol.CompletionItem{
			Label: p.label, Kind: p.kind, Detail: protocol.NewOptional(p.detail), TextEdit: edit, SortText: protocol.NewOptional(fmt.Sprintf("%04d", i)),
		}
		if p.doc != "" {
			item.Documentation = markdown(p.doc)
		}
		if p.snippet != "" && s.snippets {
			edit.NewText, item.InsertTextFormat = p.snippet, protocol.InsertTextFormatSnippet
		}
		list.Items[i] = item
	}
	return list, nil
}

// wordStart returns where the word that ends text starts.
func wordStart(text string) int { return len(strings.TrimRightFunc(text, grammar.IsWordCharacter)) }

// complete returns the proposals, and where the text that they replace starts.
func (c cursor) complete() (proposals []proposal, from int) {
	from = wordStart(c.file.Text[:c.offset])
	here := c.file.Span(c.offset, c.offset)
	if slices.ContainsFunc(c.job.Document.Comments, func(comment source.Span) bool { return comment.Covers(here) && comment.Start < c.offset }) {
		return nil, from
	}
	p := pathTo(c.job.Document.Root, c.offset)
	value := p.last().Value
	switch quoted := value.Quoting == source.ScriptString; {
	case quoted && value.Span.Covers(here) && c.isJava(p):
		return c.completeJava(p)
	case quoted && value.Span.Covers(here):
		return spelled(c.values(p), ""), value.Span.Start
	case quoted && c.offset > value.Span.End:
		return nil, from
	}
	if before := strings.TrimRight(c.file.Text[:from], " \t"); strings.HasSuffix(before, ":") || strings.HasSuffix(before, "=") {
		return spelled(c.values(pathTo(c.job.Document.Root, len(strings.TrimRight(before, ":= \t")))), `"`), from
	}
	if n := p.last(); len(p) > 1 && (!n.IsBlock || c.offset <= n.KeySpan.End) {
		if proposals = c.keys(p[:len(p)-1], n); n.KeySpan.Covers(here) && from < c.offset { // what follows the key is there already
			for i := range proposals {
				proposals[i].text, proposals[i].snippet = "", ""
			}
		}
		return proposals, from
	}
	return c.keys(p, nil), from
}

func spelled(values []proposal, quote string) []proposal {
	for i, value := range values {
		values[i].text = quote + parser.Escape(value.label, false) + quote
	}
	return values
}

func choices(kind protocol.CompletionItemKind, labels ...string) []proposal {
	proposals := make([]proposal, len(labels))
	for i, label := range labels {
		proposals[i] = proposal{label: label, kind: kind}
	}
	return proposals
}

func truthValues() []proposal { return choices(protocol.CompletionItemKindValue, "true", "false") }

// keys proposes what may be added to a function; current is the entry that is being typed, if any.
func (c cursor) keys(p path, current *grammar.Node) (proposals []proposal) {
	function := p.last()
	absent := func(key string) bool { return function.Child(key) == nil || function.Child(key) == current }
	if spec := c.specAt(p); spec != nil && p.inSettings() {
		settings := slices.Concat(spec.Settings, component.Common)
		if table := c.settingAt(p); table != nil {
			settings, absent = c.cellsOf(table, p), func(string) bool { return true }
		}
		for _, setting := range settings {
			if setting.Kind != component.InertSetting && setting.Kind != component.UnsupportedSetting && absent(setting.Name) {
				proposals = append(proposals, proposal{
					label: setting.Name, kind: protocol.CompletionItemKindProperty, detail: strings.ReplaceAll(reference.Kind(&setting), "`", ""),
					doc: reference.Setting(&setting), snippet: new(snippet).setting(&setting),
				})
			}
		}
		return proposals
	}
	names, _ := check.Keys(function.Key)
	for _, name := range names {
		if _, isFunction := grammar.Parents[name]; isFunction {
			proposals = append(proposals, proposal{label: name, kind: protocol.CompletionItemKindFunction, doc: functionDocs[name], snippet: functionSnippet(name)})
		} else if absent(name) {
			proposals = append(proposals, proposal{label: name, kind: protocol.CompletionItemKindProperty, snippet: name + `: "$1"`})
		}
	}
	if len(p) == 1 {
		proposals = append(proposals, c.wholeComponents()...)
	}
	return proposals
}

func (c cursor) cellsOf(table *component.Setting, p path) []component.Setting {
	cells := table.Cells
	if n := c.index().nodes[p.componentName()]; n != nil && len(cells) == 0 {
		for _, column := range n.Schema {
			cells = append(cells, component.Java(column.Name, "", ""))
		}
	}
	return cells
}

// values proposes values for the entry that ends the path.
func (c cursor) values(p path) []proposal {
	if p.inSettings() {
		return c.settingValues(p)
	}
	switch key := p.last().Key; p.parent().Key + "." + key {
	case "setComponentDefinition.TYPE":
		return c.componentTypes()
	case "addConnection.SOURCE", "addConnection.TARGET", "addSubjob.NAME":
		return c.componentNames()
	case "addConnection.TYPE":
		triggers := choices(protocol.CompletionItemKindEvent, slices.Sorted(maps.Keys(check.LinkTypes))...)
		return append(c.connectors(p), triggers...)
	case "addSchema.CONNECTOR":
		return c.connectors(p)
	case "addColumn.TYPE":
		return choices(protocol.CompletionItemKindEnumMember, batch.TypeIDs()...)
	case "addContextParameter.TYPE":
		return choices(protocol.CompletionItemKindEnumMember, append(batch.TypeIDs(), "id_File", "id_Directory", "id_Password")...)
	case "addInputTable.NAME":
		return c.linkNames("TARGET", p)
	case "addOutputTable.NAME":
		return c.linkNames("SOURCE", p)
	case "addInputTable.MATCHINGMODE":
		return choices(protocol.CompletionItemKindEnumMember, "UNIQUE_MATCH", "FIRST_MATCH", "ALL_MATCHES", "ALL_ROWS")
	case "addInputTable.LOOKUPMODE":
		return choices(protocol.CompletionItemKindEnumMember, "LOAD_ONCE", "RELOAD", "CACHE_OR_RELOAD")
	case ".DEFAULT_CONTEXT":
		var names []string
		for _, context := range c.job.Contexts {
			names = append(names, context.Name)
		}
		return choices(protocol.CompletionItemKindModule, names...)
	default:
		if slices.Contains(strings.Fields("NULLABLE KEY ISINNERJOIN REJECT REJECTINNERJOIN ACTIVATE ACTIVATEEXPRESSIONFILTER ENABLE_PARALLEL"), key) {
			return truthValues()
		}
	}
	return nil
}

func (c cursor) settingValues(p path) (proposals []proposal) {
	setting := c.settingAt(p)
	switch {
	case setting == nil:
	case setting.Kind == component.FlagSetting:
		return truthValues()
	case setting.Kind == component.ChoiceSetting:
		return choices(protocol.CompletionItemKindEnumMember, setting.Choices...)
	case setting.Kind == component.ComponentSetting:
		return c.componentNames()
	case setting.Job:
		return choices(protocol.CompletionItemKindFile, slices.Compact(slices.Sorted(slices.Values(c.options.Workspace.Jobs())))...)
	case setting.Kind == component.ColumnSetting:
		for _, column := range slices.Concat(c.index().schemas(owner{component: p.componentName()})...) {
			if !slices.ContainsFunc(proposals, func(other proposal) bool { return other.label == column.Name }) {
				proposals = append(proposals, columnProposal(&column))
			}
		}
	}
	return proposals
}

func columnProposal(column *batch.Column) proposal {
	return proposal{label: column.Name, kind: protocol.CompletionItemKindField, detail: column.Type.String(), doc: columnFacts(column)}
}

func (c cursor) componentTypes() (proposals []proposal) {
	for _, name := range c.options.Catalog.Names() {
		spec := c.options.Catalog[name]
		proposals = append(proposals, proposal{label: name, kind: protocol.CompletionItemKindClass, detail: spec.Family, doc: spec.Doc})
	}
	return proposals
}

func (c cursor) componentNames() (proposals []proposal) {
	for function := range c.job.Document.Root.All("addComponent") {
		if definition := definitionOf(function); definition.Get("NAME") != "" {
			proposals = append(proposals, proposal{label: definition.Get("NAME"), kind: protocol.CompletionItemKindClass, detail: definition.Get("TYPE")})
		}
	}
	return proposals
}

func (c cursor) connectors(p path) []proposal {
	names := []string{component.Flow.Name, component.Reject.Name}
	if n := c.index().nodes[p.componentName()]; n != nil {
		names = nil
		for _, connector := range n.Spec.Outputs {
			names = append(names, connector.Name)
		}
	}
	return choices(protocol.CompletionItemKindEnumMember, names...)
}

// linkNames lists the row links whose SOURCE or TARGET is the component.
func (c cursor) linkNames(end string, p path) []proposal {
	var names []string
	for link := range c.job.Document.Root.All("addConnection") {
		if carriesRows(link) && link.Get(end) == p.componentName() {
			names = append(names, link.Get("NAME"))
		}
	}
	return choices(protocol.CompletionItemKindStruct, names...)
}
