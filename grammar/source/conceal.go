package source

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Conceal marks the span as a secret, which excerpts show as asterisks.
func (s Span) Conceal() {
	if s.IsValid() && s.End > s.Start {
		s.File.mu.Lock()
		defer s.File.mu.Unlock()
		s.File.secrets = append(s.File.secrets, s)
	}
}

// IsConcealed reports whether the span lies in a secret.
func (s Span) IsConcealed() bool {
	return s.IsValid() && slices.ContainsFunc(s.File.concealed(), func(secret Span) bool { return secret.Covers(s) })
}

func (f *File) concealed() []Span {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.secrets
}

// shownLine is Line with an asterisk for each character of a secret.
func (f *File) shownLine(n int) string {
	line, start := f.Line(n), f.LineStarts()[n-1]
	shown := []rune(line)
	for _, secret := range f.concealed() {
		if from, to := max(secret.Start-start, 0), min(secret.End-start, len(line)); from < to {
			copy(shown[utf8.RuneCountInString(line[:from]):], []rune(strings.Repeat("*", utf8.RuneCountInString(line[from:to]))))
		}
	}
	return string(shown)
}
