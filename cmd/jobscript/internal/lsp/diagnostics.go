package lsp

import (
	"context"
	"log"
	"runtime/debug"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/lint"
)

// publishDiagnostics checks only the latest version of each document, so fast typing builds no queue.
func (s *server) publishDiagnostics(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
		}
		s.mu.Lock()
		documents := s.unpublished
		s.unpublished = map[uri.URI]*document{}
		s.mu.Unlock()
		for name, doc := range documents {
			s.publish(ctx, name, doc)
		}
	}
}

func (s *server) publish(ctx context.Context, name uri.URI, doc *document) {
	defer func() {
		if fault := recover(); fault != nil {
			log.Printf("checking %s: %v\n%s", name, fault, debug.Stack())
		}
	}()
	params := &protocol.PublishDiagnosticsParams{URI: name, Diagnostics: []protocol.Diagnostic{}}
	if doc != nil {
		params.Version = protocol.NewOptional(doc.version)
		for _, d := range s.shown(doc.analysis()) {
			params.Diagnostics = append(params.Diagnostics, doc.diagnostic(d))
		}
	}
	_ = s.client.PublishDiagnostics(ctx, params) // it fails only when the editor has gone
}

func (s *server) shown(a *analysis) source.Diagnostics {
	return slices.DeleteFunc(slices.Clone(a.diagnostics), func(d *source.Diagnostic) bool {
		return d.Severity == source.Hint && !s.options.Hints || d.Severity != source.Error && d.Span.File != a.file
	})
}

// diagnostic puts an error in a routine or a joblet at the top of the job that it stops.
func (d *document) diagnostic(problem *source.Diagnostic) protocol.Diagnostic {
	message := strings.Join(append([]string{problem.Message}, problem.Notes...), "\n")
	result := protocol.Diagnostic{
		Severity: [...]protocol.DiagnosticSeverity{
			protocol.DiagnosticSeverityError, protocol.DiagnosticSeverityWarning, protocol.DiagnosticSeverityHint,
		}[problem.Severity],
		Code: protocol.String(problem.Rule), Source: protocol.NewOptional("jobscript"),
		Message: protocol.String(strings.ReplaceAll(message, d.file.Name+":", "line ")),
	}
	if problem.Rule == "unused-variable" || problem.Rule == "unreachable" {
		result.Tags = protocol.NewDiagnosticTags(protocol.DiagnosticTagUnnecessary)
	}
	if problem.Span.File == d.file {
		result.Range = rangeOf(problem.Span)
	} else if problem.Span.IsValid() {
		result.Message = protocol.String(problem.Span.String() + ": " + message)
		result.RelatedInformation = []protocol.DiagnosticRelatedInformation{{Location: d.locationOf(problem.Span), Message: problem.Message}}
	}
	return result
}

func (s *server) CodeAction(_ context.Context, params *protocol.CodeActionParams) (actions []protocol.CommandOrCodeAction, err error) {
	a, err := s.analysis(params.TextDocument)
	if err != nil {
		return nil, err
	}
	offer := func(kind protocol.CodeActionKind, fix *source.Fix, fixes ...protocol.Diagnostic) {
		wanted := func(only protocol.CodeActionKind) bool { return strings.HasPrefix(string(kind), string(only)) }
		if fix != nil && len(fix.Edits) > 0 && (slices.ContainsFunc(params.Context.Only, wanted) || len(params.Context.Only) == 0 && len(fixes) > 0) {
			actions = append(actions, &protocol.CodeAction{Title: fix.Title, Kind: &kind, Diagnostics: fixes, Edit: a.workspaceEdit(fix.Edits)})
		}
	}
	selected := spanOf(a.file, params.Range)
	for _, d := range s.shown(a) {
		if d.Span.File == a.file && d.Span.Start <= selected.End && selected.Start <= d.Span.End {
			offer(protocol.CodeActionKindQuickFix, d.Fix, a.diagnostic(d))
			offer(protocol.CodeActionKindQuickFix, a.silencer(d), a.diagnostic(d))
		}
	}
	safe, _ := lint.SafeEdits(a.file, a.diagnostics)
	offer(protocol.CodeActionKindSourceFixAll, &source.Fix{Title: "Apply every safe fix", Edits: safe})
	return actions, nil
}

// silencer puts a comment above the innermost entry or function that starts a line.
func (a *analysis) silencer(d *source.Diagnostic) *source.Fix {
	if d.Severity == source.Error || a.job.Document.IsItem || d.Rule == "unused-ignore" {
		return nil
	}
	for _, n := range slices.Backward(pathTo(a.job.Document.Root, d.Span.Start)[1:]) {
		if indent, startsLine := a.indentOf(n); startsLine {
			comment := "// " + lint.Directive + " " + d.Rule + "\n" + indent
			return &source.Fix{Title: "Ignore " + d.Rule + " here", Edits: []source.Edit{{Span: a.file.Span(n.Span.Start, n.Span.Start), Text: comment}}}
		}
	}
	return nil
}

func (a *analysis) indentOf(n *grammar.Node) (indent string, startsLine bool) {
	indent = a.file.Text[a.file.LineStarts()[lineOf(a.file, n.Span.Start)]:n.Span.Start]
	return indent, strings.TrimSpace(indent) == ""
}
