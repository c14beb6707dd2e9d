package lint_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/parser"
)

// examples returns the example of each component and the example jobs.
func examples(t testing.TB) map[string]string {
	scripts := map[string]string{}
	for _, spec := range catalog {
		scripts[spec.Name+".job"] = spec.Example.Script
	}
	paths, _ := filepath.Glob("../../scripts/examples/*/*.job*")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		scripts[path] = string(text)
	}
	return scripts
}

// survive checks a text, and requires every diagnostic to be one that can be shown.
func survive(t *testing.T, name, text string) (diags source.Diagnostics) {
	defer func() {
		if fault := recover(); fault != nil {
			t.Fatalf("%v in\n%s\n%s", fault, text, debug.Stack())
		}
	}()
	diags = check(name, text)
	for _, d := range diags {
		if d.Span.Excerpt() == "" || d.Span.Start > d.Span.End {
			t.Fatalf("%s has no place in\n%s", d, text)
		}
	}
	return diags
}

func eachExample(t *testing.T, test func(t *testing.T, name, text string)) {
	for name, text := range examples(t) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			test(t, name, text)
		})
	}
}

func TestEveryPrefix(t *testing.T) {
	eachExample(t, func(t *testing.T, name, text string) {
		whole, _ := parser.Parse(&source.File{Text: text})
		step := 1
		if filepath.Base(name) == name { // the components' hundreds of examples are much alike
			step = 23
		}
		for end := 0; end < len(text); end += step {
			cutsFunction := slices.ContainsFunc(whole.Root.Children, func(n *grammar.Node) bool { return n.IsBlock && n.Span.Start < end && end < n.Span.End })
			if diags := survive(t, name, text[:end]); cutsFunction && !diags.HasErrors() {
				t.Fatalf("no error in\n%s", text[:end])
			}
		}
	})
}

// TestEveryOmission reaches the components' own checks with one thing wrong, which a prefix, having no links, seldom does.
func TestEveryOmission(t *testing.T) {
	eachExample(t, func(t *testing.T, name, text string) {
		doc, _ := parser.Parse(&source.File{Text: text})
		var visit func(*grammar.Node)
		visit = func(function *grammar.Node) {
			for _, n := range function.Children {
				survive(t, name, text[:n.Span.Start]+text[n.Span.End:])
				if visit(n); n.IsBlock || n.Value.Quoting != source.ScriptString || function.Key == "setComponentDefinition" || function.Key == "addConnection" {
					continue
				}
				for _, value := range []string{"", "x", "null", "-1", "true", "id_Dynamic"} {
					survive(t, name, text[:n.Value.Span.Start]+value+text[n.Value.Span.End:])
				}
			}
		}
		visit(doc.Root)
	})
}

func FuzzJob(f *testing.F) {
	scripts := examples(f)
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		f.Add(scripts[name])
	}
	namesAFile := regexp.MustCompile(`PROCESS\W+[^"]*/`)
	f.Fuzz(func(t *testing.T, text string) {
		if !namesAFile.MatchString(text) {
			survive(t, "testdata/fuzz.job", text)
		}
	})
}

// FuzzJava reads a text both as statements and as an expression.
func FuzzJava(f *testing.F) {
	for _, java := range []string{
		`input_row.n == null ? "" : (input_row.s + 1L).substring(0, (int) 2.5e1f).trim()`,
		`for (int i = 0; i < 3; i++) { if (input_row.s != "a") continue; output_row.n += i << 2; }`,
		`java.util.Map<String, int[]> m = new java.util.HashMap<>(); for (var k : m.keySet()) m.get(k)[0]--;`,
		`try (java.io.Reader r = null) { globalMap.put("k", 'c'); } catch (Exception e) { throw e; } finally { }`,
		`a: switch ((String) globalMap.get("k")) { case "x": break a; default: do { } while (context.v instanceof String); }`,
		`TalendDate.formatDate("YYYY-mm-DD", new java.util.Date[] { null }[0]) // lint:ignore date-pattern`,
	} {
		f.Add(java)
	}
	const job = `ContextType { NAME: d addContextParameter { NAME: v } }
addComponent { setComponentDefinition { TYPE: tFileInputDelimited, NAME: in } setSettings { FILENAME: "@" }
  addSchema { addColumn { NAME: s } addColumn { NAME: n, TYPE: id_Integer, NULLABLE: true } } }
addComponent { setComponentDefinition { TYPE: tJavaRow, NAME: code } setSettings { CODE: "@" } }
addComponent { setComponentDefinition { TYPE: tFilterRow, NAME: test } setSettings { USE_ADVANCED: true, ADVANCED_COND: "@" } }
addConnection { TYPE: FLOW, NAME: row1, SOURCE: in, TARGET: code }
addConnection { TYPE: FLOW, NAME: row2, SOURCE: code, TARGET: test }`
	f.Fuzz(func(t *testing.T, java string) {
		survive(t, "testdata/fuzz.job", strings.ReplaceAll(job, "@", parser.Escape(java, true)))
	})
}
