package typed

import (
	"slices"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// This file answers an editor's questions about a scope. Faults in routines only shorten the answers.

func (s *Scope) quietChecker() *checker { return newChecker(nil, s, &source.Diagnostics{}) }

// Class returns the library class or the routine that a name means, or nil.
func (s *Scope) Class(name string) (class *lang.Class) {
	c := s.quietChecker()
	c.attempt(func() { class = c.findClass(name) })
	return class
}

// ClassNames lists the simple names of the routines and the library's classes.
func (s *Scope) ClassNames() []string { return s.quietChecker().classNames() }

// Methods lists the methods that a class declares or inherits, in order of name.
func (s *Scope) Methods(class *lang.Class) (funcs []*lang.Func) {
	c := s.quietChecker()
	for _, name := range slices.Compact(slices.Sorted(slices.Values(c.methodNames(class)))) {
		if name != lang.Constructor {
			c.attempt(func() { funcs = append(funcs, c.candidates(class, name)...) })
		}
	}
	return funcs
}

// Declaration returns where a routine declares a method; it is nowhere for the library's.
func (s *Scope) Declaration(f *lang.Func) source.Span {
	if routine := s.Routines.of(f.Owner); routine != nil && routine.methods[f] != nil {
		return routine.methods[f].Declared.Span()
	}
	return source.Span{}
}
