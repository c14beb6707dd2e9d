package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/parser"
)

var outlineKinds = map[string]protocol.SymbolKind{
	"ContextType": protocol.SymbolKindNamespace, "addContextParameter": protocol.SymbolKindVariable,
	"addComponent": protocol.SymbolKindClass, "addConnection": protocol.SymbolKindInterface, "addColumn": protocol.SymbolKindField,
	"addSchema": protocol.SymbolKindStruct, "addInputTable": protocol.SymbolKindStruct,
	"addVarTable": protocol.SymbolKindStruct, "addOutputTable": protocol.SymbolKindStruct,
}

func (s *server) DocumentSymbol(_ context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	a, err := s.analysis(params.TextDocument)
	if err != nil {
		return nil, err
	}
	return protocol.DocumentSymbolSlice(outline(a.job.Document.Root)), nil
}

func outline(parent *grammar.Node) (symbols []protocol.DocumentSymbol) {
	for _, function := range parent.Children {
		entries := function
		if function.Key == "addComponent" {
			entries = definitionOf(function)
		}
		kind, listed := outlineKinds[function.Key]
		name, detail := entries.Text("NAME"), entries.Get("TYPE")
		if !listed || name.IsBlank() {
			symbols = append(symbols, outline(function)...)
			continue
		}
		if function.Key == "addConnection" {
			detail += " " + function.Get("SOURCE") + " → " + function.Get("TARGET")
		}
		symbols = append(symbols, protocol.DocumentSymbol{
			Name: name.Value, Detail: &detail, Kind: kind, Range: rangeOf(function.Span), SelectionRange: rangeOf(name.Span), Children: outline(function),
		})
	}
	return symbols
}

func (s *server) FoldingRanges(_ context.Context, params *protocol.FoldingRangeParams) (folds []protocol.FoldingRange, err error) {
	a, err := s.analysis(params.TextDocument)
	if err != nil {
		return nil, err
	}
	var visit func(*grammar.Node)
	visit = func(function *grammar.Node) {
		for _, n := range function.Children {
			if first, last := lineOf(a.file, n.Span.Start), lineOf(a.file, n.Span.End); last > first+1 {
				folds = append(folds, protocol.FoldingRange{StartLine: first, EndLine: last - 1}) // the closing brace stays in view
				visit(n)
			}
		}
	}
	visit(a.job.Document.Root)
	for _, comment := range a.job.Document.Comments {
		if first, last := lineOf(a.file, comment.Start), lineOf(a.file, comment.End); last > first {
			folds = append(folds, protocol.FoldingRange{StartLine: first, EndLine: last, Kind: protocol.FoldingRangeKindComment})
		}
	}
	return folds, nil
}

// Formatting leaves alone a script that does not parse, whose diagnostics already say why.
func (s *server) Formatting(_ context.Context, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	open, err := s.document(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	doc, diags := parser.Parse(open.file)
	if doc.IsItem || diags.HasErrors() {
		return nil, nil
	}
	// Only the lines that differ are sent, so that the editor keeps its marks elsewhere.
	before, after := slices.Collect(strings.Lines(open.file.Text)), slices.Collect(strings.Lines(parser.Format(doc)))
	changed := open.file.Span(0, len(open.file.Text))
	for ; len(before) > 0 && len(after) > 0 && before[0] == after[0]; before, after = before[1:], after[1:] {
		changed.Start += len(before[0])
	}
	for ; len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1]; before, after = before[:len(before)-1], after[:len(after)-1] {
		changed.End -= len(after[len(after)-1])
	}
	if len(before)+len(after) == 0 {
		return nil, nil
	}
	return []protocol.TextEdit{{Range: rangeOf(changed), NewText: strings.Join(after, "")}}, nil
}
