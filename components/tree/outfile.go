package tree

import (
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/outfile"
)

// Encoding is a character set with the name that the job gave it, which a declaration repeats.
type Encoding struct {
	Name string
	*charset.Charset
}

// CheckEncoding reads ENCODING.
func CheckEncoding(n *component.Node) component.Value[Encoding] {
	return component.Parsed(n.Settings, "ENCODING", func(name string) (Encoding, error) {
		if name == "" {
			name = "UTF-8"
		}
		set, err := charset.Lookup(name)
		return Encoding{name, set}, err
	})
}

// Sink writes the text of a document, or of several in turn.
type Sink struct {
	Encoding
	// Text is appended to by the component, and waits for [Sink.Spill] or [Sink.Flush].
	Text []byte

	run     *component.Run
	options outfile.Options
	file    *outfile.File
	to      io.Writer
	name    string
	scratch []byte
	started bool
}

// NewSink returns a sink that is not open yet.
func NewSink(r *component.Run, encoding component.Value[Encoding], options outfile.Options) *Sink {
	utf, _ := charset.Lookup("UTF-8")
	return &Sink{Encoding: encoding.Or(r, Encoding{"UTF-8", utf}), run: r, options: options}
}

// PartName is the name of one of the files of a split output: out0.xml, out1.xml.
func PartName(path string, part int) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + strconv.Itoa(part) + extension
}

// Open starts a file.
func (s *Sink) Open(path string) (err error) {
	s.file, err = outfile.Create(s.run, path, s.options)
	s.to, s.name, s.started = s.file, path, false
	return err
}

// Attach writes to a stream instead.
func (s *Sink) Attach(stream io.Writer) { s.to, s.name = stream, "the stream" }

// IsOpen reports whether there is a document to close.
func (s *Sink) IsOpen() bool { return s.to != nil }

// Existed reports whether the file was there before.
func (s *Sink) Existed() bool { return s.file != nil && s.file.Existed }

// Spill is Flush once Text is long enough to be worth it.
func (s *Sink) Spill() error {
	if len(s.Text) < chunkBytes {
		return nil
	}
	return s.Flush()
}

// Flush writes Text.
func (s *Sink) Flush() error { return s.Write(nil) }

// Write writes Text and then more.
func (s *Sink) Write(more []byte) error {
	parts := [...][]byte{s.Text, more}
	s.Text = s.Text[:0]
	for _, part := range parts {
		if len(part) == 0 {
			continue
		}
		encoded, err := outfile.Encode(&s.scratch, part, s.Charset, s.run.Env.Policy)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		if !s.started {
			encoded, s.started = append(s.BOM()[:len(s.BOM()):len(s.BOM())], encoded...), true
		}
		if _, err := s.to.Write(encoded); err != nil {
			return err
		}
	}
	return nil
}

// Close ends the document and puts its file in place.
func (s *Sink) Close() error {
	if err := s.Flush(); err != nil {
		return err
	}
	stream := s.to
	if s.to = nil; s.file != nil {
		return s.file.Commit()
	} else if buffered, ok := stream.(interface{ Flush() error }); ok {
		return buffered.Flush()
	}
	return nil
}

// Remove ends a document that should not exist.
func (s *Sink) Remove() error {
	s.to, s.Text = nil, s.Text[:0]
	return s.file.Remove()
}

// Abort implements [component.Aborter].
func (s *Sink) Abort() {
	if s.IsOpen() {
		_ = s.Flush() // the failure at hand is the one to report
	}
	s.file.Abort()
}
