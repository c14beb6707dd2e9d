package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Severity says whether a diagnostic stops a job from running.
type Severity uint8

// Only an Error stops a job.
const (
	Error Severity = iota
	Warning
	Hint
)

func (s Severity) String() string { return [...]string{"error", "warning", "hint"}[s] }

// Diagnostic is one problem: its place, its cause and, where it is known, the repair.
type Diagnostic struct {
	Span     Span
	Severity Severity
	Rule     string
	Message  string
	// Subject names what is missing or unsupported, so that reports can group diagnostics by cause.
	Subject string
	Notes   []string
	Fix     *Fix
}

// Fix is a repair that an editor can apply.
type Fix struct {
	Title string
	Edits []Edit
	// Safe fixes cannot change what the author meant, so lint --fix applies them unasked.
	Safe bool
}

// Edit replaces the source text of a span.
type Edit struct {
	Span Span
	Text string
}

// String returns FILE:LINE:COLUMN: severity[rule]: message.
func (d *Diagnostic) String() string {
	return fmt.Sprintf("%s: %s[%s]: %s", d.Span, d.Severity, d.Rule, d.Message)
}

// Suggest adds "did you mean" for the candidate closest to the wrong name, if one is close.
func (d *Diagnostic) Suggest(wrong string, candidates []string) *Diagnostic {
	d.Subject = cmp.Or(d.Subject, wrong)
	if best := Closest(wrong, candidates); best != "" {
		d.Message += "; did you mean " + best + "?"
		if d.Span.Text() == wrong {
			d.Fix = &Fix{Title: "Change to " + best, Edits: []Edit{{d.Span, best}}}
		}
	}
	return d
}

// About sets the subject.
func (d *Diagnostic) About(subject string) *Diagnostic {
	d.Subject = subject
	return d
}

// Closest returns the candidate that name is most likely a misspelling of, or "".
func Closest(name string, candidates []string) string {
	best, limit := "", min(len(name)/3+1, 3)+1
	for _, candidate := range slices.Sorted(slices.Values(candidates)) {
		if gap := len(candidate) - len(name); gap >= limit || -gap >= limit || candidate == name {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); d < min(limit, len(name)) {
			best, limit = candidate, d
		}
	}
	return best
}

// excerptWidth keeps an excerpt readable where a Studio item has a whole program on one line.
const excerptWidth = 60

// Excerpt returns the source line of the span with the span underlined, each line indented and ended.
func (s Span) Excerpt() string {
	if !s.IsValid() {
		return ""
	}
	number, column := s.File.Position(s.Start)
	line := []rune(strings.ReplaceAll(s.File.shownLine(number), "\t", " "))
	start := min(column-1, len(line))
	before, rest := strings.TrimLeft(string(line[:start]), " "), line[start:]
	if start > excerptWidth && utf8.RuneCountInString(before) > excerptWidth {
		before = "…" + string(line[start-excerptWidth:start])
	}
	if len(rest) > excerptWidth {
		rest = append(rest[:excerptWidth], '…')
	}
	marks := max(min(utf8.RuneCountInString(s.Text()), len(rest)), 1)
	return fmt.Sprintf("%6d | %s%s\n       | %s%s\n", number, before, string(rest),
		strings.Repeat(" ", utf8.RuneCountInString(before)), strings.Repeat("^", marks))
}

// Diagnostics collects problems.
type Diagnostics []*Diagnostic

// Add records a problem.
func (ds *Diagnostics) Add(severity Severity, span Span, rule, format string, args ...any) *Diagnostic {
	d := &Diagnostic{Span: span, Severity: severity, Rule: rule, Message: fmt.Sprintf(format, args...)}
	*ds = append(*ds, d)
	return d
}

// Errorf records an error.
func (ds *Diagnostics) Errorf(span Span, rule, format string, args ...any) *Diagnostic {
	return ds.Add(Error, span, rule, format, args...)
}

// Warnf records a warning.
func (ds *Diagnostics) Warnf(span Span, rule, format string, args ...any) *Diagnostic {
	return ds.Add(Warning, span, rule, format, args...)
}

// HasErrors reports whether any diagnostic is an error.
func (ds Diagnostics) HasErrors() bool {
	return slices.ContainsFunc(ds, func(d *Diagnostic) bool { return d.Severity == Error })
}

// Sorted returns the diagnostics in order of position, without repeats.
func (ds Diagnostics) Sorted() Diagnostics {
	name := func(d *Diagnostic) string {
		if d.Span.IsValid() {
			return d.Span.File.Name
		}
		return ""
	}
	compare := func(a, b *Diagnostic) int {
		return cmp.Or(cmp.Compare(name(a), name(b)), cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Message, b.Message))
	}
	sorted := slices.SortedStableFunc(slices.Values(ds), compare)
	return slices.CompactFunc(sorted, func(a, b *Diagnostic) bool { return compare(a, b) == 0 })
}
