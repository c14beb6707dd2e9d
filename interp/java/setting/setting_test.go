package setting_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/closure"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/setting"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// forms lists expressions by type; a capital in angle brackets is a hole for one of that type. The first three of
// each have no holes.
var forms = map[byte][]string{
	'I': {"7", "context.n", "context.none", "<I> + <I>", "<I> / <I>", "<I> >>> <I>", "-<I>", "(int) +<D>", "<S>.length()", "<B> ? <I> : <I>", "Integer.parseInt(<S>)"},
	'D': {"0.5", "1e300", "context.rate", "<D> * <I>", "<D> % <D>", "Math.max(<D>, <D>)", "new BigDecimal(<I>).doubleValue()"},
	'B': {"true", "context.text == null", "context.none != null", "<B> && <B>", "<B> || <B>", "!<B>", "<I> < <D>", "<S>.equals(<S>)", "<S> == <S>"},
	'S': {`"12"`, "context.text", `(String) globalMap.get("absent")`, "<S> + <I>", "<D> + <S>", "<S>.substring(<I>)", "StringHandling.UPCASE(<S>)", "<B> ? <S> : null"},
}

func generate(random *rand.Rand, kind byte, depth int) string {
	choices := forms[kind]
	if depth == 0 {
		choices = choices[:3]
	}
	text := choices[random.IntN(len(choices))]
	for _, hole := range []byte("IDBS") {
		for mark := "<" + string(hole) + ">"; strings.Contains(text, mark); {
			text = strings.Replace(text, mark, generate(random, hole, depth-1), 1)
		}
	}
	return "(" + text + ")"
}

func TestBothEvaluatorsAgree(t *testing.T) {
	variables := []lang.ContextVariable{
		{Name: "n", Type: lang.IntType.Boxed()}, {Name: "none", Type: lang.IntType.Boxed()},
		{Name: "rate", Type: lang.DoubleType.Boxed()}, {Name: "text", Type: lang.StringType},
	}
	env := lang.NewEnv(lang.NewProcess(t.Context(), io.Discard, io.Discard))
	env.Context = lang.NewContext(variables)
	for slot, value := range []lang.Object{int32(-2), nil, 1.25, "héllo"} {
		env.Context.Set(slot, value)
	}
	random, threw := rand.New(rand.NewPCG(1, 1)), 0
	const count = 1500
	for i := range count {
		text := generate(random, "IDBS"[i%4], 3)
		var diags source.Diagnostics
		unit := typed.CheckExpr(source.Plain("generated", text), &typed.Scope{Context: variables}, nil, nil, &diags)
		if unit.Invalid {
			t.Fatalf("%s: %v", text, diags)
		}
		var want lang.Object
		if thrown := lang.Try(func() { want = lang.As[lang.Object]((&closure.Machine{Env: env}).Expr(unit))() }); thrown != nil {
			want, threw = thrown.Class.Name, threw+1
		}
		got, err := setting.Lower(unit.Expr).Run(env, nil)
		if err != nil {
			got = lang.AsThrowable(err).Class.Name
		}
		if fmt.Sprintf("%T %[1]v", got) != fmt.Sprintf("%T %[1]v", want) {
			t.Fatalf("%s: expr gives %#v, closures %#v", text, got, want)
		}
	}
	if threw == 0 || threw > count/2 {
		t.Errorf("%d of %d threw: the generator has lost its balance", threw, count)
	}
}

func TestSideEffectsAreNotLowered(t *testing.T) {
	for _, text := range []string{`globalMap.put("a", 1)`, `Numeric.sequence("s", 1, 1)`, `new java.io.File("x").delete()`} {
		unit := typed.CheckExpr(source.Plain("test", text), &typed.Scope{}, nil, nil, &source.Diagnostics{})
		if unit.Invalid || setting.Lower(unit.Expr) != nil {
			t.Errorf("%s is invalid, or was lowered", text)
		}
	}
}
