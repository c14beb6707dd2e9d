package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// editor drives jobscript lsp over its standard input and output, with one script open.
type editor struct {
	protocol.UnimplementedClient
	testing.TB
	server    protocol.Server
	id        protocol.TextDocumentIdentifier
	text      string
	version   int32
	published chan *protocol.PublishDiagnosticsParams
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openEditor(t testing.TB, text string) *editor {
	return openEditorIn(t, "testdata/editor", "null", text)
}

// openEditorIn takes the script's folder, and the initialization options as JSON.
func openEditorIn(t testing.TB, folder, options, text string) *editor {
	cmd := exec.Command("jobscript", "lsp")
	var log strings.Builder
	cmd.Stderr = &log
	stream := jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{must(cmd.StdoutPipe()), must(cmd.StdinPipe())})
	e := &editor{TB: t, text: text, published: make(chan *protocol.PublishDiagnosticsParams, 1<<16)}
	e.id.URI = uri.File(must(filepath.Abs(filepath.Join(folder, "orders.job"))))
	e.check(cmd.Start())
	_, _, e.server = protocol.NewClient(context.Background(), e, stream)
	t.Cleanup(func() {
		e.check(e.server.Shutdown(context.Background()))
		e.check(e.server.Exit(context.Background()))
		if err := cmd.Wait(); err != nil || log.Len() > 0 {
			t.Errorf("the server ended with %v, and said: %s", err, &log)
		}
	})
	must(e.server.Initialize(t.Context(), &protocol.InitializeParams{InitializationOptions: []byte(options), Capabilities: protocol.ClientCapabilities{
		TextDocument: &protocol.TextDocumentClientCapabilities{Completion: &protocol.CompletionClientCapabilities{
			CompletionItem: &protocol.ClientCompletionItemOptions{SnippetSupport: new(true)},
		}},
	}}))
	e.check(e.server.DidOpen(t.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: e.id.URI, Text: text}}))
	return e
}

func ordersScript() string { return string(must(os.ReadFile("testdata/editor/orders.job"))) }

func (e *editor) check(err error) {
	if e.Helper(); err != nil {
		e.Fatal(err)
	}
}

func (e *editor) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	e.published <- params
	return nil
}

// diagnostics waits for those of the current version.
func (e *editor) diagnostics() []protocol.Diagnostic {
	for {
		select {
		case params := <-e.published:
			if version, _ := params.Version.Get(); version == e.version {
				return params.Diagnostics
			}
		case <-time.After(time.Minute):
			e.Fatal("no diagnostics came")
		}
	}
}

func (e *editor) position(offset int) protocol.Position {
	before := e.text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: uint32(len(utf16.Encode([]rune(line))))}
}

func (e *editor) offset(p protocol.Position) int {
	lines := append(strings.SplitAfter(e.text, "\n"), "")
	return len(strings.Join(lines[:p.Line], "") + string(utf16.Decode(utf16.Encode([]rune(lines[p.Line]))[:p.Character])))
}

func (e *editor) textOf(r protocol.Range) string { return e.text[e.offset(r.Start):e.offset(r.End)] }

func (e *editor) find(text string) int {
	at := strings.Index(e.text, text)
	if e.Helper(); at < 0 {
		e.Fatalf("the script has no %s", text)
	}
	return at
}

// at finds some text, in which ‸ marks the cursor.
func (e *editor) at(marked string) protocol.TextDocumentPositionParams {
	before, after, _ := strings.Cut(marked, "‸")
	return protocol.TextDocumentPositionParams{TextDocument: e.id, Position: e.position(e.find(before+after) + len(before))}
}

// replace changes the first occurrence of a text.
func (e *editor) replace(old, text string) {
	at := e.find(old)
	e.apply(protocol.TextEdit{Range: protocol.Range{Start: e.position(at), End: e.position(at + len(old))}, NewText: strings.Replace(text, "‸", "", 1)})
}

func (e *editor) apply(edits ...protocol.TextEdit) {
	slices.SortFunc(edits, func(a, b protocol.TextEdit) int { return e.offset(b.Range.Start) - e.offset(a.Range.Start) })
	e.version++
	params := &protocol.DidChangeTextDocumentParams{TextDocument: protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.id, Version: e.version}}
	for _, edit := range edits {
		params.ContentChanges = append(params.ContentChanges, &protocol.TextDocumentContentChangePartial{Range: edit.Range, Text: edit.NewText})
		e.text = e.text[:e.offset(edit.Range.Start)] + edit.NewText + e.text[e.offset(edit.Range.End):]
	}
	e.check(e.server.DidChange(e.Context(), params))
}

func (e *editor) wantClean() {
	if e.Helper(); len(e.diagnostics()) > 0 {
		e.Errorf("there are diagnostics in\n%s", e.text)
	}
}

func (e *editor) wantIn(got, want string) {
	if e.Helper(); !strings.Contains(got, want) {
		e.Errorf("%q is not in %.2000q", want, got)
	}
}
