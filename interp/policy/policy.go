// Package policy says, case by case, whether bad data is reported or treated as Talend treats it.
package policy

import (
	"fmt"
	"slices"
	"strings"
)

// LikeTalend is the set of cases in which a run reproduces Talend's silent handling of bad data.
type LikeTalend uint16

// The cases; docs/data-safety.md describes each.
const (
	DroppedRows LikeTalend = 1 << iota
	Dates
	Quotes
	Encoding
	MissingFile
	PartialOutput
	Defaults
	Context

	All = Context<<1 - 1
)

var names = []string{"dropped-rows", "dates", "quotes", "encoding", "missing-file", "partial-output", "defaults", "context"}

// Names lists the cases as the command line spells them.
func Names() []string { return slices.Clone(names) }

// Has reports whether the run follows Talend in case c.
func (p LikeTalend) Has(c LikeTalend) bool { return p&c != 0 }

// Parse reads a comma-separated list of case names, or "all".
func Parse(list string) (LikeTalend, error) {
	var p LikeTalend
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		switch i := slices.Index(names, name); {
		case i >= 0:
			p |= 1 << i
		case name == "all" || name == "true":
			p = All
		case name != "" && name != "false":
			return 0, fmt.Errorf("unknown case %q: choose from %s", name, strings.Join(names, ", "))
		}
	}
	return p, nil
}

func (p LikeTalend) String() string {
	var set []string
	for i, name := range names {
		if p.Has(1 << i) {
			set = append(set, name)
		}
	}
	return strings.Join(set, ",")
}

// Strict marks a failure that Talend would not have raised. It exits 1 even when an error trigger handles it.
type Strict struct {
	Case LikeTalend
	Err  error
}

// Refuse reports bad data that Talend would have accepted.
func Refuse(c LikeTalend, format string, args ...any) error {
	return &Strict{Case: c, Err: fmt.Errorf(format, args...)}
}

func (s *Strict) Error() string {
	return fmt.Sprintf("%v (--like-talend=%s carries on as Talend does)", s.Err, s.Case)
}

func (s *Strict) Unwrap() error { return s.Err }
