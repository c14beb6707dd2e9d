package lint

import (
	"strings"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// referenceEquality finds == and != on Strings, boxed numbers, dates and decimals. One warning stands for all such
// comparisons of values in a piece of Java, and its fix repairs them all.
func referenceEquality(p *pass) {
	for _, snippet := range p.Java {
		var first *source.Diagnostic
		snippet.Walk(func(e typed.Expr) {
			call, ok := e.(*typed.Call)
			if !ok || !comparesReferences(call) {
				return
			}
			if kind := min(call.Args[0].Info().Type.Kind, call.Args[1].Info().Type.Kind); kind >= lang.KindDate {
				p.found.Warnf(call.Span(), "reference-equality", "this asks whether they are one object, not whether they are equal: use compareTo")
				return
			}
			if first == nil {
				first = p.found.Warnf(call.Span(), "reference-equality",
					"in Talend this asks whether they are one object, while jobscript compares their values: use equals")
			}
			addEquals(first, call)
		})
	}
}

func comparesReferences(call *typed.Call) bool {
	if call.Func.Name != "==" || call.Func.Owner != nil {
		return false
	}
	left, right := call.Args[0].Info(), call.Args[1].Info()
	kind := min(left.Type.Kind, right.Type.Kind)
	return !left.Type.IsPrimitive() && !right.Type.IsPrimitive() && kind != lang.KindObject && kind != lang.KindBoolean &&
		left.End < right.Start // a case of a switch has no two operands
}

func addEquals(d *source.Diagnostic, call *typed.Call) {
	left, right := call.Args[0].Info(), call.Args[1].Info()
	operator := strings.TrimSpace(left.Source.Text[left.End:right.Start])
	both := typed.Range{Source: left.Source, Start: left.Start, End: right.End}
	fix := replacement(both, "Compare with equals", equalsCall(call.Args[0], call.Args[1], operator == "!="), true)
	switch {
	case fix == nil || operator != "==" && operator != "!=":
	case d.Fix == nil:
		d.Fix = fix
	case !overlaps(fix.Edits[0], d.Fix.Edits):
		d.Fix.Edits = append(d.Fix.Edits, fix.Edits...)
	}
}

// equalsCall spells a comparison that allows null on either side.
func equalsCall(left, right typed.Expr, negated bool) string {
	if isStringLiteral(right) {
		left, right = right, left
	}
	a, b := left.Info().Span().Text(), right.Info().Span().Text()
	text := "java.util.Objects.equals(" + a + ", " + b + ")"
	if isStringLiteral(left) {
		text = a + ".equals(" + b + ")"
	}
	if negated {
		return "!" + text
	}
	return text
}

func isStringLiteral(e typed.Expr) bool {
	text, ok := constantText(e)
	return ok && e.Info().Text() == `"`+text+`"`
}
