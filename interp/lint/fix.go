package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// SafeEdits returns the edits of the safe fixes in a file, leaving out a fix that overlaps an earlier one, and how
// many fixes they make.
func SafeEdits(file *source.File, diags source.Diagnostics) (edits []source.Edit, fixes int) {
	clashes := func(edit source.Edit) bool { return edit.Span.File != file || overlaps(edit, edits) }
	for _, d := range diags {
		if d.Fix != nil && d.Fix.Safe && !slices.ContainsFunc(d.Fix.Edits, clashes) {
			edits, fixes = append(edits, d.Fix.Edits...), fixes+1
		}
	}
	return edits, fixes
}

func overlaps(edit source.Edit, others []source.Edit) bool {
	return slices.ContainsFunc(others, func(other source.Edit) bool {
		return edit.Span.Start < other.Span.End && other.Span.Start < edit.Span.End
	})
}

// Apply returns a file's text after edits that do not overlap.
func Apply(file *source.File, edits []source.Edit) string {
	var text strings.Builder
	at := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), func(a, b source.Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) }) {
		text.WriteString(file.Text[at:edit.Span.Start] + edit.Text)
		at = edit.Span.End
	}
	return text.String() + file.Text[at:]
}

// isEditable reports whether a range of Java stands in its file character by character.
func isEditable(r typed.Range) bool {
	span := r.Span()
	return slices.ContainsFunc(r.Source.Parts, func(part source.Text) bool {
		return (part.Quoting == source.ScriptString || part.Quoting == source.XMLAttribute) && part.Span.Covers(span) && span != source.Span{} &&
			part.Index(span.End)-part.Index(span.Start) == r.End-r.Start
	})
}

// replacement returns the fix that replaces some Java, or nil. The new text must be quoted as the file's is.
func replacement(r typed.Range, title, text string, safe bool) *source.Fix {
	if !isEditable(r) {
		return nil
	}
	return &source.Fix{Title: title, Safe: safe, Edits: []source.Edit{{Span: r.Span(), Text: text}}}
}
