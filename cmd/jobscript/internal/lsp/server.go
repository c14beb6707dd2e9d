// Package lsp is the language server for job scripts.
package lsp

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/workspace"
)

// server handles one message at a time, in order. Only diagnostics are worked out beside that.
type server struct {
	protocol.UnimplementedServer
	client  protocol.Client
	catalog component.Catalog
	version string
	options struct {
		Hints bool `json:"hints"`
	}
	snippets bool

	disk     *workspace.Disk
	diskRead time.Time
	exit     context.CancelFunc
	shutDown atomic.Bool

	documents map[uri.URI]*document

	mu sync.Mutex
	// unpublished holds the documents whose diagnostics the editor lacks; nil stands for one that was closed.
	unpublished map[uri.URI]*document
	wake        chan struct{}
}

// codec is the protocol package's own encoding, which it offers only with handlers that run out of order.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// Serve talks to an editor until it leaves, and reports whether it asked for a shutdown first.
func Serve(ctx context.Context, editor io.ReadWriteCloser, catalog component.Catalog, version string) bool {
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(editor), jsonrpc2.WithCodec(codec{}))
	s := &server{
		client: protocol.ClientDispatcher(conn), catalog: catalog, version: version,
		documents: map[uri.URI]*document{}, unpublished: map[uri.URI]*document{}, wake: make(chan struct{}, 1),
	}
	ctx, s.exit = context.WithCancel(ctx)
	defer s.exit()
	go s.publishDiagnostics(ctx)
	conn.Go(ctx, surviving(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	select {
	case <-conn.Done():
	case <-ctx.Done():
	}
	return s.shutDown.Load()
}

// surviving keeps the connection up after a fault, and after a notification that the server cannot use.
func surviving(handler jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		defer func() {
			if fault := recover(); fault != nil {
				log.Printf("%s: %v\n%s", request.Method(), fault, debug.Stack())
				err = jsonrpc2.Errorf(jsonrpc2.InternalError, "jobscript has a fault here: %v", fault)
			}
			if !request.IsCall() {
				err = nil
			}
		}()
		return handler(ctx, request)
	}
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	_ = json.Unmarshal(params.InitializationOptions, &s.options) // editors send nothing, null or an empty list for none
	if text := params.Capabilities.TextDocument; text != nil && text.Completion != nil && text.Completion.CompletionItem != nil {
		supported := text.Completion.CompletionItem.SnippetSupport
		s.snippets = supported != nil && *supported
	}
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "jobscript", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes,
			},
			CompletionProvider:     &protocol.CompletionOptions{TriggerCharacters: []string{".", `"`}},
			SignatureHelpProvider:  &protocol.SignatureHelpOptions{TriggerCharacters: []string{"(", ","}},
			RenameProvider:         &protocol.RenameOptions{PrepareProvider: new(true)},
			SemanticTokensProvider: &protocol.SemanticTokensOptions{Legend: legend(), Full: yes},
			HoverProvider:          yes, DefinitionProvider: yes, ReferencesProvider: yes, DocumentHighlightProvider: yes,
			DocumentSymbolProvider: yes, FoldingRangeProvider: yes, DocumentFormattingProvider: yes, CodeActionProvider: yes,
		},
	}, nil
}

func (s *server) Shutdown(context.Context) error {
	s.shutDown.Store(true)
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.update(params.TextDocument.URI, params.TextDocument.Version, params.TextDocument.Text)
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	doc, err := s.document(params.TextDocument.URI)
	if err != nil {
		return err
	}
	s.update(doc.uri, params.TextDocument.Version, changed(doc.file, params.ContentChanges))
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.set(params.TextDocument.URI, nil)
	return nil
}

func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	s.recheckAll()
	return nil
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.recheckAll()
	return nil
}

// recheckAll follows a change to a file that open jobs may use, such as a routine or a child job.
func (s *server) recheckAll() {
	s.disk = nil
	for _, doc := range s.documents {
		s.update(doc.uri, doc.version, doc.file.Text)
	}
}

// diskLife is how long what was read of other files is trusted, for editors that do not report changes to them.
const diskLife = 10 * time.Second

func (s *server) update(name uri.URI, version int32, text string) {
	if s.disk == nil || time.Since(s.diskRead) > diskLife {
		s.disk, s.diskRead = &workspace.Disk{}, time.Now()
	}
	s.set(name, newDocument(name, version, text, s.catalog, s.disk))
}

func (s *server) set(name uri.URI, doc *document) {
	if s.documents[name] = doc; doc == nil {
		delete(s.documents, name)
	}
	s.mu.Lock()
	s.unpublished[name] = doc
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *server) document(name uri.URI) (*document, error) {
	if doc := s.documents[name]; doc != nil {
		return doc, nil
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s is not open", name)
}

// cursor is a place in a checked document.
type cursor struct {
	*analysis
	offset int
}

func (s *server) analysis(id protocol.TextDocumentIdentifier) (*analysis, error) {
	doc, err := s.document(id.URI)
	if err != nil {
		return nil, err
	}
	return doc.analysis(), nil
}

func (s *server) cursor(at protocol.TextDocumentPositionParams) (cursor, error) {
	a, err := s.analysis(at.TextDocument)
	if err != nil {
		return cursor{}, err
	}
	return cursor{a, offsetOf(a.file, at.Position)}, nil
}
