package lint_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/lint"
)

var catalog = components.All()

func check(name, text string) source.Diagnostics {
	return lint.Check(interp.Check(&source.File{Name: name, Text: text}, interp.Options{Catalog: catalog}).Job)
}

// TestRules holds each script in testdata to its comments. A line that ends in "// want RULE TEXT" has that
// diagnostic, with TEXT in its message or notes, and no other line has any.
func TestRules(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.job")
	want := regexp.MustCompile(`// want (\S+) ?(.*)`)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		lines, met := strings.Split(string(text), "\n"), map[int]bool{}
		for _, d := range check(path, string(text)) {
			line, _ := d.Span.File.Position(d.Span.Start)
			match := want.FindStringSubmatch(lines[line-1])
			switch {
			case d.Severity == source.Hint:
			case match == nil || met[line] || match[1] != d.Rule || !strings.Contains(d.Message+strings.Join(d.Notes, " "), match[2]):
				t.Errorf("unexpected %s %s", d, d.Notes)
			default:
				met[line] = true
			}
		}
		for i, line := range lines {
			if want.MatchString(line) && !met[i+1] {
				t.Errorf("%s:%d: missing %s", path, i+1, want.FindString(line))
			}
		}
	}
	if len(paths) == 0 {
		t.Error("no scripts")
	}
}

// TestEveryRuleIsDocumented finds the rules by the names that the source passes to its reporting functions.
func TestEveryRuleIsDocumented(t *testing.T) {
	reports := regexp.MustCompile(`\b(?:Errorf|Warnf|Hintf|report|stop)\((?:[^"\n]|"[A-Z][^"\n]*")+,\s*"([a-z]+(?:-[a-z]+)*)",\s`)
	var rules []string
	for _, folder := range []string{"cmd", "components", "grammar", "interp", "parser"} {
		err := filepath.WalkDir("../../"+folder, func(path string, _ os.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			text, err := os.ReadFile(path)
			for _, match := range reports.FindAllSubmatch(text, -1) {
				rules = append(rules, string(match[1]))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	page, err := os.ReadFile("../../docs/lint.md")
	if err != nil {
		t.Fatal(err)
	}
	var documented []string
	for _, match := range regexp.MustCompile("(?m)^\\| `([a-z][a-z-]*)` \\|").FindAllSubmatch(page, -1) {
		if documented = append(documented, string(match[1])); !slices.Contains(rules, string(match[1])) {
			t.Errorf("docs/lint.md describes %s, which nothing reports", match[1])
		}
	}
	for _, rule := range slices.Compact(slices.Sorted(slices.Values(rules))) {
		if !slices.Contains(documented, rule) {
			t.Errorf("docs/lint.md lacks the rule %s", rule)
		}
	}
}
