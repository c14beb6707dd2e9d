package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// field is a run of one letter in a date pattern.
type field struct {
	letter     byte
	start, end int
}

func fieldsOf(pattern string) (fields []field) {
	quoted := false
	for i := range len(pattern) {
		switch c := pattern[i]; {
		case c == '\'':
			quoted = !quoted
		case quoted || c|0x20 < 'a' || c|0x20 > 'z':
		case i > 0 && pattern[i-1] == c:
			fields[len(fields)-1].end++
		default:
			fields = append(fields, field{c, i, i + 1})
		}
	}
	return fields
}

// verdict is a pattern as it was probably meant, and why.
type verdict struct {
	meant   string
	reasons []string
	certain bool
}

func judge(pattern string) verdict {
	fields, meant, v := fieldsOf(pattern), []byte(pattern), verdict{certain: true}
	letters := " "
	for _, f := range fields {
		letters += string(f.letter)
	}
	letters += " "
	has := func(some string) bool { return strings.ContainsAny(letters, some) }
	for i, f := range fields {
		before, after := letters[i:i+1], letters[i+2:i+3]
		afterHour := strings.Contains("HhkK", before)
		var reason string
		switch {
		case f.letter == 'Y' && !has("w"):
			reason = "is the week's year, which is wrong around New Year"
		case f.letter == 'D' && !has("d") && (has("M") || has("H") || !has("s")) && strings.ContainsAny(before+after, "Mm"):
			reason = "is the day of the year"
		case f.letter == 'm' && !afterHour && after != "s" && strings.ContainsAny(before+after, "yYdD") &&
			(!has("M") || strings.Contains(letters, "HM") || strings.Contains(letters, "hM")):
			reason = "is the minute"
		case f.letter == 'M' && afterHour && !strings.ContainsAny(after, "yYdD"):
			reason = "is the month"
		case f.letter == 'S' && !has("s") && strings.ContainsAny(before, "mM"):
			reason = "is the millisecond"
		case f.letter == 'h' && !has("a"):
			reason, v.certain = "runs from 1 to 12, and nothing says AM or PM", false
		default:
			continue
		}
		v.reasons = append(v.reasons, pattern[f.start:f.end]+" "+reason)
		for at := f.start; at < f.end; at++ {
			meant[at] ^= 'a' - 'A' // each of these mistakes is the right letter in the wrong case
		}
	}
	v.meant = string(meant)
	return v
}

func (p *pass) reportPattern(at source.Span, pattern string, v verdict) *source.Diagnostic {
	return p.found.Warnf(at, "date-pattern", "in %q, %s; did you mean %q?", pattern, strings.Join(v.reasons, "; "), v.meant)
}

// addEdit extends a diagnostic's fix to one more value that spells the pattern out.
func (v verdict) addEdit(d *source.Diagnostic, span source.Span, pattern string) {
	at := strings.Index(span.Text(), pattern)
	if at < 0 {
		return
	}
	if d.Fix == nil {
		d.Fix = &source.Fix{Title: "Change to " + v.meant, Safe: v.certain}
	}
	edit := source.Edit{Span: span.File.Span(span.Start+at, span.Start+at+len(pattern)), Text: v.meant}
	if !slices.Contains(d.Fix.Edits, edit) {
		d.Fix.Edits = append(d.Fix.Edits, edit)
	}
}

func datePatterns(p *pass) {
	p.columnPatterns()
	p.eachCall(func(call *typed.Call) {
		f := call.Func
		if f.Owner == nil || !strings.Contains(f.Owner.Name+f.Name, "Date") || f.Name == "getDate" { // getDate has letters of its own
			return
		}
		for i, param := range f.Params {
			arg := call.Args[len(call.Args)-len(f.Params)+i]
			pattern, constant := constantText(arg)
			if !constant || param.Name != "pattern" {
				continue
			}
			if v := judge(pattern); v.meant != pattern {
				if d := p.reportPattern(arg.Info().Span(), pattern, v); isEditable(arg.Info().Range) {
					v.addEdit(d, d.Span, pattern)
				}
			}
		}
	})
}

// columnPatterns reports each pattern once, since a schema is repeated all along its flow.
func (p *pass) columnPatterns() {
	reported, repeats := map[string]*source.Diagnostic{}, map[*source.Diagnostic]int{}
	for _, n := range p.Nodes {
		for _, schema := range n.Schemas {
			for column := range schema.Syntax.All("addColumn") {
				if column.Get("TYPE") != "id_Date" {
					continue
				}
				text := column.Text("PATTERN")
				pattern := strings.Trim(text.Value, `" `)
				v := judge(pattern)
				if v.meant == pattern || strings.ContainsAny(pattern, `"(`) {
					continue
				}
				if reported[pattern] == nil {
					reported[pattern] = p.reportPattern(text.Span, pattern, v)
				} else {
					repeats[reported[pattern]]++
				}
				v.addEdit(reported[pattern], text.Span, pattern)
			}
		}
	}
	for d, count := range repeats {
		d.Notes = append(d.Notes, fmt.Sprintf("the job has this pattern in %d places", count+1))
	}
}
