package delimited

import (
	"bytes"
	"errors"
	"io"
	"strings"
)

// Scanner reads rows one at a time, for components that need no more speed than one thread gives.
type Scanner struct {
	cutter cutter
	tokens tokens
	spare  []byte // a buffer that no field points into
	row    int
	fields []string
	// line is that of the byte at counted.
	line    int64
	counted int32
	err     error
}

var errNoRowSeparator = errors.New("the row separator is empty")

// NewScanner reads UTF-8 text in a dialect.
func NewScanner(r io.Reader, d Dialect) *Scanner {
	s := &Scanner{cutter: cutter{r: r, dialect: d}}
	if d.Row == "" {
		s.err = errNoRowSeparator
	}
	return s
}

// Next moves to the next row. It returns false at the end or after an error.
func (s *Scanner) Next() bool {
	for s.row++; s.err == nil && s.row >= s.tokens.rows(); s.row = 0 {
		var chunk []byte
		if chunk, s.line, s.err = s.cutter.next(s.spare); len(chunk) == 0 {
			return false
		}
		if s.spare = nil; len(chunk) < cap(chunk)/2 { // a short read should not use up a whole buffer
			s.spare, chunk = chunk, bytes.Clone(chunk)
		}
		s.tokens.split(chunk, &s.cutter.dialect)
		s.counted = 0
	}
	return s.err == nil
}

// Fields returns the row's fields. The slice is reused; the strings are not.
func (s *Scanner) Fields() []string {
	s.fields = s.tokens.row(s.fields[:0], s.row)
	return s.fields
}

// Line is the line on which the row starts, from 1.
func (s *Scanner) Line() int64 {
	start := s.tokens.starts[s.row]
	s.line, s.counted = s.line+countLines(s.tokens.text[s.counted:start], &s.cutter.dialect), start
	return s.line + 1
}

// Fault says what is wrong with the row's quotes, if anything. Talend reads such a row without complaint.
func (s *Scanner) Fault() error {
	for _, f := range s.tokens.faults {
		if f.row == s.row {
			return f.err
		}
	}
	return nil
}

// Err returns the error that ended the scan, if any.
func (s *Scanner) Err() error { return s.err }

// Split cuts a whole text into rows of fields.
func (d Dialect) Split(text string) ([][]string, error) {
	var rows [][]string
	s := NewScanner(strings.NewReader(text), d)
	for s.Next() {
		rows = append(rows, s.tokens.row(nil, s.row))
	}
	return rows, s.Err()
}
