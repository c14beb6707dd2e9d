package routines_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/closure"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/routines"
	"github.com/jobscript/jobscript/interp/java/typed"
)

func TestMain(m *testing.M) {
	time.Local, _ = dates.Zone("Europe/Paris")
	os.Exit(m.Run())
}

func newEnv(t testing.TB) *lang.Env {
	return lang.NewEnv(lang.NewProcess(t.Context(), io.Discard, io.Discard))
}

// evaluate returns what an expression prints, or the exception that it throws.
func evaluate(t *testing.T, expression string) (result string) {
	var diags source.Diagnostics
	unit := typed.CheckExpr(source.Plain("expression", expression), &typed.Scope{}, nil, nil, &diags)
	if diags.HasErrors() {
		return fmt.Sprint("does not compile: ", diags)
	}
	run := lang.As[lang.Object]((&closure.Machine{Env: newEnv(t)}).Expr(unit))
	if thrown := lang.Try(func() { result = lang.ToString(run()) }); thrown != nil {
		return "throws " + thrown.Class.SimpleName()
	}
	return strings.NewReplacer("\n", `\n`, "\x00", `\0`).Replace(result)
}

// Each line of the table has an expression and, after a tab, its result under JDK 17 and Talend 8.0 in Europe/Paris.
func TestResultsOfTalend(t *testing.T) {
	table, err := os.ReadFile("testdata/results.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		expression, want, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		if got := evaluate(t, expression); got != want {
			t.Errorf("%s: got %q, want %q", expression, got, want)
		}
	}
}

func TestStateAndChance(t *testing.T) {
	for expression, want := range map[string]string{
		`Numeric.sequence("a", 5, 2) + "," + Numeric.sequence("b", 1, 1) + "," + Numeric.sequence("a", 9, -1)`: "5,1,4",
		`Numeric.random(4, 4)`: "4",
		`Numeric.random(4, 3)`: "throws RuntimeException",
		`TalendString.getAsciiRandomString(50).matches("[0-9A-Za-z]{50}")`:                       "true",
		`TalendDataGenerator.getUsStateId().matches("[A-Z]{2}")`:                                 "true",
		`TalendDate.formatDate("yyyy-MM", TalendDate.getRandomDate("2001-05-02", "2001-05-20"))`: "2001-05",
		`TalendDate.getRandomDate("2001-5-2", null)`:                                             "throws IllegalArgumentException",
		`TalendDate.getDate("CCYY-MM-DD hh").matches("2\\d{3}-\\d\\d-\\d\\d \\d\\d")`:            "true",
		`StringHandling.COUNT("a", "")`:                                                          "throws IllegalArgumentException",
		`TalendDate.formatDateLocale("MMMM", new java.util.Date(0), "ja")`:                       "throws UnsupportedOperationException",
		`routines.system.ParserUtils.parseTo_Date(" 31-02-2020 ", null)`:                         "Mon Mar 02 00:00:00 CET 2020",
		`routines.system.ParserUtils.parseTo_Byte("010")`:                                        "8",
	} {
		if got := evaluate(t, expression); got != want {
			t.Errorf("%s: got %q, want %q", expression, got, want)
		}
	}
}

func TestEveryRoutineIsDescribed(t *testing.T) {
	for _, name := range strings.Fields("TalendDate StringHandling TalendString TalendStringUtil Numeric Mathematical Relational " +
		"DataOperation TalendDataGenerator system.TypeConvert system.ParserUtils system.FormatterUtils system.StringUtils") {
		for _, overloads := range lang.LookupClass("routines." + name).Members().Funcs {
			for _, f := range overloads {
				if f.Doc == "" {
					t.Errorf("%s: %s has no description", name, f)
				}
			}
		}
	}
}

func TestConverterRefusesPair(t *testing.T) {
	f, supported := routines.Converter(lang.LongType.Boxed(), lang.DateType, "")
	thrown := lang.Try(func() { f.Impl.Call(newEnv(t), nil) })
	if supported || thrown == nil || thrown.Message.V != "Can't support convert Long to Date  " {
		t.Errorf("supported %v, threw %v", supported, thrown)
	}
}

func BenchmarkConverter(b *testing.B) {
	for text, to := range map[string]*lang.Type{
		"123456": lang.IntType.Boxed(), "1234.56": lang.DoubleType.Boxed(), "1234.50": lang.DecimalType, "2024-02-29": lang.DateType,
	} {
		f, _ := routines.Converter(lang.StringType, to, "yyyy-MM-dd")
		run := f.Impl.Bind(newEnv(b), []lang.Code{lang.Eval[lang.Opt[string]](func() lang.Opt[string] { return lang.Some(text) })}).Discard()
		b.Run(to.String(), func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}
