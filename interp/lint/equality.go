package lint

import (
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// referenceEquality finds == and != on Strings, boxed numbers, dates and decimals.
func referenceEquality(p *pass) {
	p.eachCall(func(call *typed.Call) {
		if call.Func.Name != "==" || call.Func.Owner != nil {
			return
		}
		left, right := call.Args[0].Info(), call.Args[1].Info()
		kind := min(left.Type.Kind, right.Type.Kind)
		if left.Type.IsPrimitive() || right.Type.IsPrimitive() || kind == lang.KindObject || kind == lang.KindBoolean || left.End >= right.Start {
			return // the last is a case of a switch
		}
		between := typed.Range{Source: left.Source, Start: left.End, End: right.Start}.Text()
		operator := strings.Trim(between, "() \t\r\n")
		if operator != "==" && operator != "!=" {
			if operator = "=="; !strings.Contains(between, operator) {
				return
			}
		}
		if kind == lang.KindDate || kind == lang.KindDecimal {
			p.found.Warnf(call.Span(), "reference-equality", "%s asks whether these are one object, not whether they are equal: use compareTo", operator)
			return
		}
		d := p.found.Warnf(call.Span(), "reference-equality",
			"in Talend, %s asks whether these are one object, while jobscript compares their values: use equals", operator)
		if strings.TrimSpace(between) == operator {
			both := typed.Range{Source: left.Source, Start: left.Start, End: right.End}
			d.Fix = replacement(both, "Compare with equals", equalsCall(call.Args[0], call.Args[1], operator == "!="), true)
		}
	})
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
