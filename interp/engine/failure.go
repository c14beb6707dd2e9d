package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/closure"
)

// Failure is the error that ended a component.
type Failure struct {
	Node *component.Node
	Err  error
	// Span is the Java or the setting at fault, or else the component.
	Span source.Span
	// Input is where the row came from, and Values are its columns that were involved.
	Input  string
	Values []string

	placed bool
	took   time.Duration // since a Timed component began
}

func (st *stage) failure(err error) *Failure {
	if nested, ok := err.(*Failure); ok { //nolint:errorlint // one that was wrapped belongs to the wrapper
		return nested
	}
	f := &Failure{Node: st.node, Err: err, took: time.Since(st.began)}
	if st.Ctx.Err() != nil {
		f.Err = errInterrupted
		return f
	}
	if raised, ok := errors.AsType[*component.Raised](err); ok {
		f.Span = raised.Span
	}
	if fault, ok := errors.AsType[*closure.Fault](err); ok {
		f.Span, f.Values = fault.Span.Or(f.Span), fault.Values
	}
	return f
}

func (f *Failure) Unwrap() error { return f.Err }

func (f *Failure) Error() string {
	text := fmt.Sprintf("%s: %s: %v", f.Span.Or(f.Node.Span), f.Node.Name, f.Err)
	details := strings.Join(f.Values, ", ")
	if f.Input != "" {
		details = strings.TrimSuffix(f.Input+": "+details, ": ")
	}
	if details != "" {
		text += " (" + details + ")"
	}
	return text
}

func (p *process) report(f *Failure) {
	p.tally.failed(f)
	p.printf("%v\n", f)
}

// printf is the one way to standard error for the engine and components, so that secrets are hidden in one place.
func (p *process) printf(format string, args ...any) {
	_, _ = p.Err.Write([]byte(p.secrets.hide(fmt.Sprintf(format, args...)))) // there is nowhere left to report it
}

type secrets struct {
	mu     sync.Mutex
	values []string
}

// minSecret keeps a password such as "a" from shredding every message.
const minSecret = 4

func (s *secrets) add(secret string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(secret) >= minSecret && !slices.Contains(s.values, secret) {
		s.values = append(s.values, secret)
	}
}

func (s *secrets) hide(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, secret := range s.values {
		text = strings.ReplaceAll(text, secret, "****")
	}
	return text
}
