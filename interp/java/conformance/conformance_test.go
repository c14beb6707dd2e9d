// Package conformance_test holds the checker, the evaluator and the library to the results of a real JDK.
package conformance_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/closure"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

var (
	randomSeed = flag.Uint64("seed", 1, "of the generated programs")
	count      = flag.Int("programs", 1500, "how many programs to generate")
	record     = flag.Bool("record", false, "take the results in testdata/results.txt from java")
)

const (
	resultsFile = "testdata/results.txt"
	arrow       = "  ==>  "
)

func TestMain(m *testing.M) {
	time.Local = time.UTC
	os.Exit(m.Run())
}

// program makes an expression into a statement that prints it.
func program(code string) string {
	if strings.HasSuffix(code, ";") || strings.HasSuffix(code, "}") {
		return code
	}
	return "System.out.print(" + code + ");"
}

// runOurs returns what the code prints, followed by the exception that ends it.
func runOurs(code string) string {
	var diags source.Diagnostics
	unit := typed.CheckProgram([]source.Text{{Value: program(code)}}, &typed.Scope{}, &diags)
	if unit.Invalid {
		return "does not compile: " + diags[0].Message
	}
	var out strings.Builder
	env := lang.NewEnv(lang.NewProcess(context.Background(), &out, &out))
	run := (&closure.Machine{Env: env}).Program(unit)
	if thrown := lang.Try(func() { run() }); thrown != nil {
		_, _ = fmt.Fprint(env.Out, "throws ", thrown)
	}
	_ = env.Out.Flush() // a strings.Builder never fails
	return out.String()
}

// runJava is runOurs for many programs, in one JVM.
func runJava(t *testing.T, codes []string) []string {
	t.Helper()
	if _, err := exec.LookPath("java"); err != nil && os.Getenv("CI") == "" {
		t.Skip("java is not installed")
	}
	harness, err := os.ReadFile("testdata/Harness.java")
	if err != nil {
		t.Fatal(err)
	}
	var methods strings.Builder
	for i, code := range codes {
		fmt.Fprintf(&methods, "static void case%d() throws Exception { %s }\n", i, program(code))
	}
	java := exec.CommandContext(t.Context(), "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-ShowCodeDetailsInExceptionMessages",
		"-Dfile.encoding=UTF-8", "-Duser.timezone=UTC", "-Duser.language=en", "-Duser.country=US", "Harness.java", strconv.Itoa(len(codes)))
	var problems strings.Builder
	java.Dir, java.Stderr = t.TempDir(), &problems
	if err := os.WriteFile(filepath.Join(java.Dir, "Harness.java"), fmt.Appendf(harness, "class Cases {\n%s}\n", &methods), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := java.Output()
	if err != nil {
		t.Fatalf("%v\n%.4000s", err, &problems)
	}
	return strings.Split(string(out), "\x1e")[:len(codes)]
}

func readLines(t *testing.T, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// TestRecordedResults needs no JDK: the results were recorded from JDK 17.
func TestRecordedResults(t *testing.T) {
	var codes, results []string
	for _, line := range readLines(t, resultsFile) {
		code, result, _ := strings.Cut(line, arrow)
		codes, results = append(codes, code), append(results, result)
	}
	if *record {
		var table []byte
		for i, result := range runJava(t, codes) {
			results[i] = strconv.Quote(result)
			table = append(table, codes[i]+arrow+results[i]+"\n"...)
		}
		if err := os.WriteFile(resultsFile, table, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(t.TempDir())
	for i, code := range codes {
		if got := strconv.Quote(runOurs(code)); got != results[i] {
			t.Errorf("%s\n got %s\nwant %s", code, got, results[i])
		}
	}
}

// generator expands the rules of testdata/grammar.txt.
type generator struct {
	*rand.Rand
	rules map[string][]string
}

var placeholder = regexp.MustCompile(`«(\w+)»`)

// expand prefers choices without placeholders once depth is used up.
func (g generator) expand(name string, depth int) string {
	choices := g.rules[name]
	choice := choices[g.IntN(len(choices))]
	for tries := 0; depth <= 0 && tries < 200 && placeholder.MatchString(choice); tries++ {
		choice = choices[g.IntN(len(choices))]
	}
	return placeholder.ReplaceAllStringFunc(choice, func(match string) string {
		return g.expand(strings.Trim(match, "«»"), depth-1-g.IntN(2))
	})
}

// exceptionMessage is left out of the comparison, since messages change between JDKs.
var exceptionMessage = regexp.MustCompile(`(?s)(throws [\w.]+):.*`)

func TestGeneratedProgramsAgreeWithJava(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(*randomSeed, 0)), map[string][]string{}}
	for _, line := range readLines(t, "testdata/grammar.txt") {
		if name, choices, found := strings.Cut(line, " := "); found {
			g.rules[name] = append(g.rules[name], strings.Split(choices, " ¦ ")...)
		}
	}
	codes := make([]string, *count)
	for i := range codes {
		codes[i] = g.expand("case", 4)
	}
	for i, want := range runJava(t, codes) {
		if got := runOurs(codes[i]); exceptionMessage.ReplaceAllString(got, "$1") != exceptionMessage.ReplaceAllString(want, "$1") {
			t.Errorf("%s\n got %.300q\nwant %.300q", codes[i], got, want)
		}
	}
}
