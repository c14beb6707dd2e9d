package lint

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// Directive starts the comment that silences rules, as in "// lint:ignore null-deref,date-pattern the reason".
const Directive = "lint:ignore"

// silence is one rule switched off in one place.
type silence struct {
	rule    string
	within  source.Span
	comment source.Span
	used    bool
}

type silences []*silence

func (p *pass) withoutSilenced(diags source.Diagnostics) source.Diagnostics {
	if !strings.Contains(p.Document.File.Text, Directive) {
		return diags
	}
	var all silences
	all.addScript(p.Document.Root)
	for _, snippet := range p.Java {
		all.addJava(snippet.Source)
	}
	diags = slices.DeleteFunc(diags, func(d *source.Diagnostic) (silenced bool) {
		for _, s := range all {
			if d.Severity != source.Error && d.Rule == s.rule && s.within.Covers(d.Span.File.Span(d.Span.Start, d.Span.Start)) {
				s.used, silenced = true, true
			}
		}
		return silenced
	})
	if diags.HasErrors() { // the rule may not have had the chance to fire
		return diags
	}
	for _, s := range all {
		if !s.used && s.comment.File == p.Document.File {
			diags.Warnf(s.comment, "unused-ignore", "there is no %s here to ignore: correct the rule's name, or remove the comment", s.rule)
		}
	}
	return diags
}

func (all *silences) add(comment string, at, within source.Span) {
	if _, rest, found := strings.Cut(comment, Directive); found {
		rules, _, _ := strings.Cut(strings.TrimSpace(strings.TrimSuffix(rest, "*/")), " ")
		for rule := range strings.SplitSeq(strings.TrimSpace(rules), ",") {
			*all = append(*all, &silence{rule: rule, within: within, comment: at})
		}
	}
}

// addScript takes a comment to be about the entry or function below it, or else the line that it ends. A run of
// entries on one line counts as one.
func (all *silences) addScript(function *grammar.Node) {
	for _, n := range function.Children {
		for _, comment := range n.Comments {
			all.add(comment, n.KeySpan, wholeLines(n.Span))
		}
		all.add(n.LineComment, n.KeySpan, wholeLines(n.Span))
		all.addScript(n)
	}
}

func wholeLines(span source.Span) source.Span {
	if !span.IsValid() {
		return span
	}
	span.Start, span.End = lineStart(span.File.Text, span.Start), lineEnd(span.File.Text, span.End)
	return span
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, at int) int {
	line, _, _ := strings.Cut(text[at:], "\n")
	return at + len(line)
}

// addJava takes a comment in Java to be about the line that it ends, or else the next line of code.
func (all *silences) addJava(src *typed.Source) {
	if !strings.Contains(src.Text, Directive) {
		return
	}
	for _, part := range src.Parts {
		for _, token := range java.Tokens(part.Value) {
			if token.Kind != java.CommentToken {
				continue
			}
			start, end := lineStart(part.Value, token.Start), token.End()
			if strings.TrimSpace(part.Value[start:token.Start]) == "" {
				end = lineEnd(part.Value, len(part.Value)-len(strings.TrimLeft(part.Value[end:], " \t\r\n")))
			}
			all.add(token.Text, part.Slice(token.Start, token.Start+len("//")), part.Slice(start, end))
		}
	}
}
