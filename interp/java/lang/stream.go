package lang

import (
	"bufio"
	"io"
	"sync"
	"time"
)

// flushDelay bounds how long printed text waits in the buffer, so that a slow job is seen to make progress.
const flushDelay = 50 * time.Millisecond

// Stream is standard output or standard error. It is safe from several threads.
type Stream struct {
	mu       sync.Mutex
	target   io.Writer
	buffer   *bufio.Writer
	buffered bool
	timer    *time.Timer
	follows  *Stream // flushed before each write, which keeps the two in order on a terminal
}

// NewStream wraps a writer.
func NewStream(w io.Writer, buffered bool) *Stream {
	return &Stream{target: w, buffer: bufio.NewWriterSize(w, 16<<10), buffered: buffered}
}

func (s *Stream) Write(text []byte) (int, error) {
	if s.follows != nil {
		_ = s.follows.Flush() // its error is sticky, and is reported by its own next write
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	n, err := s.buffer.Write(text)
	if !s.buffered {
		return n, s.buffer.Flush()
	}
	if s.timer == nil {
		s.timer = time.AfterFunc(flushDelay, func() { _ = s.Flush() })
	}
	return n, err
}

// Flush writes what is buffered.
func (s *Stream) Flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
	return s.buffer.Flush()
}

// Target returns the writer that the stream currently leads to.
func (s *Stream) Target() io.Writer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.target
}

// Redirect is System.setOut or System.setErr.
func (s *Stream) Redirect(w io.Writer) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.buffer.Flush()
	s.target = w
	s.buffer.Reset(w)
	return err
}
