package lsp

import (
	"path/filepath"
	"sort"
	"strings"
	"sync"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/lint"
	"github.com/jobscript/jobscript/interp/workspace"
)

// document is one version of an open file. It is checked at most once, by whoever asks first.
type document struct {
	uri      uri.URI
	version  int32
	file     *source.File
	options  interp.Options
	analysis func() *analysis
}

// analysis is a checked document.
type analysis struct {
	*document
	job         *component.Job
	diagnostics source.Diagnostics
	index       func() *index
}

const byteOrderMark = "\ufeff"

func newDocument(name uri.URI, version int32, text string, catalog component.Catalog, disk *workspace.Disk) *document {
	doc := &document{uri: name, version: version, file: &source.File{Name: name.FsPath(), Text: strings.TrimPrefix(text, byteOrderMark)}}
	doc.options = interp.Options{Catalog: catalog, Disk: disk, Workspace: disk.Around(filepath.Dir(doc.file.Name))}
	doc.analysis = sync.OnceValue(func() *analysis {
		a := &analysis{document: doc, job: interp.Check(doc.file, doc.options).Job}
		if !a.job.Document.NotAJob {
			a.diagnostics = lint.Check(a.job)
		}
		a.index = sync.OnceValue(func() *index { return newIndex(a) })
		return a
	})
	return doc
}

func changed(file *source.File, changes []protocol.TextDocumentContentChangeEvent) string {
	for _, change := range changes {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			file = &source.File{Text: change.Text}
		case *protocol.TextDocumentContentChangePartial:
			file = &source.File{Text: lint.Apply(file, []source.Edit{{Span: spanOf(file, change.Range), Text: change.Text}})}
		}
	}
	return file.Text
}

// width is the length of text in UTF-16 units, which the protocol counts in.
func width(text string) (units uint32) {
	for _, r := range text {
		units += uint32(utf16.RuneLen(r))
	}
	return units
}

func lineOf(file *source.File, offset int) uint32 {
	return uint32(sort.SearchInts(file.LineStarts(), offset+1) - 1)
}

func positionOf(file *source.File, offset int) protocol.Position {
	line := lineOf(file, offset)
	return protocol.Position{Line: line, Character: width(file.Text[file.LineStarts()[line]:offset])}
}

// offsetOf takes a position beyond the end of its line, or of the file, to be at that end.
func offsetOf(file *source.File, position protocol.Position) int {
	if int(position.Line) >= len(file.LineStarts()) {
		return len(file.Text)
	}
	start, line, units := file.LineStarts()[position.Line], file.Line(int(position.Line)+1), 0
	for at, r := range line {
		if units += utf16.RuneLen(r); units > int(position.Character) {
			return start + at
		}
	}
	return start + len(line)
}

func rangeOf(span source.Span) protocol.Range {
	return protocol.Range{Start: positionOf(span.File, span.Start), End: positionOf(span.File, span.End)}
}

func spanOf(file *source.File, r protocol.Range) source.Span {
	start := offsetOf(file, r.Start)
	return file.Span(start, max(start, offsetOf(file, r.End)))
}

func (d *document) locationOf(span source.Span) protocol.Location {
	if span.File == d.file {
		return protocol.Location{URI: d.uri, Range: rangeOf(span)}
	}
	path, _ := filepath.Abs(span.File.Name)
	return protocol.Location{URI: uri.File(path), Range: rangeOf(span)}
}

func (d *document) workspaceEdit(edits []source.Edit) *protocol.WorkspaceEdit {
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, edit := range edits {
		at := d.locationOf(edit.Span)
		changes[at.URI] = append(changes[at.URI], protocol.TextEdit{Range: at.Range, NewText: edit.Text})
	}
	return &protocol.WorkspaceEdit{Changes: changes}
}

func markdown(text string) *protocol.MarkupContent {
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
}
