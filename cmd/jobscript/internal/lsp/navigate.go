package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/lint"
)

// mentionAt returns a nil mention where there is no name.
func (s *server) mentionAt(at protocol.TextDocumentPositionParams) (*index, *mention, error) {
	c, err := s.cursor(at)
	if err != nil {
		return nil, nil, err
	}
	return c.index(), c.index().at(c.offset), nil
}

func (s *server) Definition(_ context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	x, m, err := s.mentionAt(params.TextDocumentPositionParams)
	if m == nil {
		return nil, err
	}
	var locations protocol.LocationSlice
	for _, span := range x.declarations(m) {
		locations = append(locations, x.locationOf(span))
	}
	return locations, nil
}

func (x *index) declarations(m *mention) (spans []source.Span) {
	switch column := x.column(m.symbol); {
	case m.target.IsValid():
		return []source.Span{m.target}
	case column != nil && column.Span.IsValid():
		return []source.Span{column.Span}
	case m.kind == classSymbol:
		if file := x.options.Workspace.Routine(m.name); file != nil {
			return []source.Span{file.Span(0, 0)}
		}
	case m.kind == globalKey:
		for _, key := range x.globals.Keys[m.name] {
			spans = append(spans, key.Span)
		}
	}
	for _, other := range x.mentionsOf(m.symbol) {
		if other.declares {
			spans = append(spans, other.span)
		}
	}
	return spans
}

func (s *server) References(_ context.Context, params *protocol.ReferenceParams) (locations []protocol.Location, err error) {
	x, m, err := s.mentionAt(params.TextDocumentPositionParams)
	if m == nil {
		return nil, err
	}
	for _, other := range x.mentionsOf(m.symbol) {
		if !other.declares || params.Context.IncludeDeclaration {
			locations = append(locations, x.locationOf(other.span))
		}
	}
	return locations, nil
}

func (s *server) DocumentHighlight(_ context.Context, params *protocol.DocumentHighlightParams) (highlights []protocol.DocumentHighlight, err error) {
	x, m, err := s.mentionAt(params.TextDocumentPositionParams)
	if m == nil {
		return nil, err
	}
	for _, other := range x.mentionsOf(m.symbol) {
		highlights = append(highlights, protocol.DocumentHighlight{Range: rangeOf(other.span)})
	}
	return highlights, nil
}

func refusal(format string, args ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), format, args...)
}

func (s *server) renamable(at protocol.TextDocumentPositionParams) (*index, *mention, error) {
	x, m, err := s.mentionAt(at)
	switch {
	case err != nil:
		return nil, nil, err
	case x.job.Document.IsItem:
		return nil, nil, refusal("rename this in Studio, or turn the item into a script with jobscript migrate")
	case m == nil || m.kind > contextVariable:
		return nil, nil, refusal("only a component, a link, a column, a context or a context variable can be renamed")
	case !slices.ContainsFunc(x.mentionsOf(m.symbol), func(other mention) bool { return other.declares }):
		return nil, nil, refusal("this script does not declare %s", m.name)
	}
	return x, m, nil
}

func (s *server) PrepareRename(_ context.Context, params *protocol.PrepareRenameParams) (protocol.PrepareRenameResult, error) {
	_, m, err := s.renamable(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	return new(rangeOf(m.span)), nil
}

func (s *server) Rename(_ context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	x, m, err := s.renamable(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	if !java.IsIdentifier(params.NewName) {
		return nil, refusal("%q is not a name that Java accepts", params.NewName)
	}
	var edits []source.Edit
	for _, other := range x.mentionsOf(m.symbol) {
		taken := other.symbol
		if taken.name = params.NewName; taken != other.symbol && slices.ContainsFunc(x.mentions, func(t mention) bool { return t.declares && t.symbol == taken }) {
			return nil, refusal("the name %s is taken", taken.name)
		}
		edits = append(edits, source.Edit{Span: other.span, Text: params.NewName})
	}
	renamed := interp.Check(&source.File{Name: x.file.Name, Text: lint.Apply(x.file, edits)}, x.options)
	if before, after := errorsIn(x.diagnostics), errorsIn(renamed.Diagnostics); len(after) > len(before) {
		cause := slices.IndexFunc(after, func(d *source.Diagnostic) bool {
			return !slices.ContainsFunc(before, func(old *source.Diagnostic) bool { return old.Message == d.Message })
		})
		return nil, refusal("that would break the job: %s", after[max(cause, 0)])
	}
	return x.workspaceEdit(edits), nil
}

func errorsIn(diags source.Diagnostics) source.Diagnostics {
	return slices.DeleteFunc(slices.Clone(diags), func(d *source.Diagnostic) bool { return d.Severity != source.Error })
}
