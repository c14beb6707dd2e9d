// Package source holds files, positions in them, and the diagnostics that point at those positions.
package source

import (
	"fmt"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// File is the text of a script, a Studio item or a routine.
type File struct {
	Name string
	Text string

	lines     []int
	linesOnce sync.Once
	mu        sync.Mutex
	secrets   []Span
}

// Span is a range of bytes in a file. Its zero value is nowhere.
type Span struct {
	File       *File
	Start, End int
}

// Span returns the range from start to end.
func (f *File) Span(start, end int) Span { return Span{File: f, Start: start, End: end} }

// LineStarts returns the offset of each line.
func (f *File) LineStarts() []int {
	f.linesOnce.Do(func() {
		f.lines = []int{0}
		for offset := 0; ; {
			n := strings.IndexByte(f.Text[offset:], '\n')
			if n < 0 {
				return
			}
			offset += n + 1
			f.lines = append(f.lines, offset)
		}
	})
	return f.lines
}

// Position returns the line and column of an offset, both from 1. Columns count characters.
func (f *File) Position(offset int) (line, column int) {
	starts := f.LineStarts()
	line = sort.SearchInts(starts, offset+1)
	return line, utf8.RuneCountInString(f.Text[starts[line-1]:offset]) + 1
}

// Line returns line n, from 1, without its ending.
func (f *File) Line(n int) string {
	text, _, _ := strings.Cut(f.Text[f.LineStarts()[n-1]:], "\n")
	return strings.TrimSuffix(text, "\r")
}

// IsValid reports whether s is somewhere.
func (s Span) IsValid() bool { return s.File != nil }

// Covers reports whether inner lies within s, which may be at either end.
func (s Span) Covers(inner Span) bool {
	return s.File == inner.File && s.Start <= inner.Start && inner.End <= s.End
}

// Or returns s, or fallback if s is nowhere.
func (s Span) Or(fallback Span) Span {
	if s.IsValid() {
		return s
	}
	return fallback
}

// Text returns the source text that s covers.
func (s Span) Text() string {
	if !s.IsValid() {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// String returns FILE:LINE:COLUMN.
func (s Span) String() string {
	if !s.IsValid() {
		return "-"
	}
	line, column := s.File.Position(s.Start)
	return fmt.Sprintf("%s:%d:%d", s.File.Name, line, column)
}
