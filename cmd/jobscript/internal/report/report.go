// Package report writes diagnostics for people and for other programs.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/jobscript/jobscript/grammar/source"
)

// Formats holds the writer of each --format.
var Formats = map[string]func(io.Writer, source.Diagnostics) error{"text": Text, "json": asJSON, "sarif": asSARIF, "github": asGitHub}

// Text writes each diagnostic with its line of source, its notes and its fix.
func Text(w io.Writer, diags source.Diagnostics) error {
	for _, d := range diags {
		text := d.String() + "\n" + d.Span.Excerpt()
		for _, note := range d.Notes {
			text += "  note: " + note + "\n"
		}
		if d.Fix != nil && d.Fix.Safe {
			text += "  fix:  " + d.Fix.Title + " (lint --fix does)\n"
		}
		if _, err := io.WriteString(w, text); err != nil {
			return err
		}
	}
	return nil
}

// place is a span in lines and characters, counted from 1. Its end is after its last character.
type place struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
}

func placeOf(span source.Span) (p place) {
	if span.IsValid() {
		p.File = filepath.ToSlash(span.File.Name)
		p.Line, p.Column = span.File.Position(span.Start)
		p.EndLine, p.EndColumn = span.File.Position(span.End)
	}
	return p
}

func fullMessage(d *source.Diagnostic) string {
	return strings.Join(append([]string{d.Message}, d.Notes...), "\n")
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func asJSON(w io.Writer, diags source.Diagnostics) error {
	type edit struct {
		place
		Text string `json:"text"`
	}
	type fix struct {
		Title string `json:"title"`
		Safe  bool   `json:"safe"`
		Edits []edit `json:"edits"`
	}
	type finding struct {
		place
		Severity string   `json:"severity"`
		Rule     string   `json:"rule"`
		Message  string   `json:"message"`
		Notes    []string `json:"notes,omitempty"`
		Fix      *fix     `json:"fix,omitempty"`
	}
	findings := make([]finding, len(diags))
	for i, d := range diags {
		findings[i] = finding{placeOf(d.Span), d.Severity.String(), d.Rule, d.Message, d.Notes, nil}
		if d.Fix != nil {
			findings[i].Fix = &fix{Title: d.Fix.Title, Safe: d.Fix.Safe}
			for _, e := range d.Fix.Edits {
				findings[i].Fix.Edits = append(findings[i].Fix.Edits, edit{placeOf(e.Span), e.Text})
			}
		}
	}
	return writeJSON(w, findings)
}

// asGitHub writes workflow commands, escaped so that a job's own text cannot end one or start another.
func asGitHub(w io.Writer, diags source.Diagnostics) error {
	data := []string{"%", "%25", "\r", "%0D", "\n", "%0A"}
	message, property := strings.NewReplacer(data...), strings.NewReplacer(append(data, ":", "%3A", ",", "%2C")...)
	for _, d := range diags {
		p, level := placeOf(d.Span), [...]string{"error", "warning", "notice"}[d.Severity]
		columns := ""
		if p.Line == p.EndLine { // GitHub takes columns only within one line
			columns = fmt.Sprintf(",col=%d,endColumn=%d", p.Column, p.EndColumn)
		}
		if _, err := fmt.Fprintf(w, "::%s file=%s,line=%d,endLine=%d%s,title=%s::%s\n",
			level, property.Replace(p.File), p.Line, p.EndLine, columns, d.Rule, message.Replace(fullMessage(d))); err != nil {
			return err
		}
	}
	return nil
}
