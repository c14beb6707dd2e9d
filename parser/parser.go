// Package parser reads a job script or a Studio item into one tree, with positions, comments and every error.
package parser

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
)

// MaxFileSize is the size of the largest job that is read. The largest real ones are a few MiB.
const MaxFileSize = 64 << 20

// Document is a parsed job.
type Document struct {
	File     *source.File
	Root     *grammar.Node
	Comments []source.Span
	// IsItem says that the file is Studio's XML.
	IsItem bool
	// NotAJob marks a Studio item of another kind, such as a context group or a routine.
	NotAJob bool
	// IsJoblet marks the item of a joblet, which is only part of a job.
	IsJoblet bool
}

// ReadFile reads a script, an item or a routine, dropping its byte order mark.
func ReadFile(path string) (*source.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	return read(path, f, int(min(info.Size(), MaxFileSize)))
}

// Read is ReadFile for content that is not in a file of its own.
func Read(name string, r io.Reader) (*source.File, error) { return read(name, r, 0) }

func read(name string, r io.Reader, size int) (*source.File, error) {
	var text strings.Builder
	text.Grow(size)
	if _, err := io.Copy(&text, transform.NewReader(io.LimitReader(r, MaxFileSize+1), unicode.BOMOverride(encoding.Nop.NewDecoder()))); err != nil {
		return nil, err
	}
	if text.Len() > MaxFileSize {
		return nil, fmt.Errorf("%s is larger than %d MiB, the limit for a job", name, MaxFileSize>>20)
	}
	return &source.File{Name: name, Text: text.String()}, nil
}

// Parse returns a tree for any text. If there are errors, the tree holds what could be understood.
func Parse(file *source.File) (*Document, source.Diagnostics) {
	var diags source.Diagnostics
	doc := &Document{File: file, Root: &grammar.Node{IsBlock: true, KeySpan: file.Span(0, 0), Span: file.Span(0, len(file.Text))}}
	switch {
	case strings.HasPrefix(strings.TrimSpace(file.Text), "<"):
		doc.IsItem = true
		parseItem(doc, &diags)
	case strings.HasSuffix(file.Name, ".item"):
		doc.IsItem, doc.NotAJob = true, true
	default:
		reportBadEncoding(file, &diags)
		parseScript(doc, &diags)
	}
	return doc, diags
}

func reportBadEncoding(file *source.File, diags *source.Diagnostics) {
	if utf8.ValidString(file.Text) {
		return
	}
	at := strings.IndexRune(file.Text, utf8.RuneError)
	diags.Errorf(file.Span(at, at+1), "syntax", "this byte is not UTF-8: save the script as UTF-8")
}
