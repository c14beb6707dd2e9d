package transform

import (
	"cmp"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
	"github.com/jobscript/jobscript/interp/java/typed"
)

func replace() *component.Spec {
	column, comment := component.ColumnName("INPUT_COLUMN", "The String column to change."), component.Inert("COMMENT")
	const replacement = "What to put in its place. `null` nulls a value that matches entirely, and a blank cell skips the rule."
	return &component.Spec{
		Name: "tReplace",
		Doc:  "Searches and replaces text in columns. The rules apply one after the other, the simple ones first.",
		Settings: []component.Setting{
			component.Flag("SIMPLE_MODE", true, "Applies SUBSTITUTIONS."),
			component.Table("SUBSTITUTIONS", "The simple rules.", column,
				component.String("SEARCH_PATTERN", "", "What to look for. `null` finds null values.").Needed(),
				component.String("REPLACE_STRING", "", replacement),
				component.Flag("WHOLE_WORD", true, "Matches only the whole value."),
				component.Flag("CASE_SENSITIVE", false, "Tells upper case from lower."),
				component.Flag("USE_GLOB", false, "Reads `*` and `?` as in a file mask. Switch STRICT_MATCH off for this."), comment),
			component.Flag("STRICT_MATCH", true, "Takes the simple rules literally. Otherwise they are regular expressions, with `$1`."),
			component.Flag("ADVANCED_MODE", false, "Applies ADVANCED_SUBST."),
			component.Table("ADVANCED_SUBST", "Rules with regular expressions.", column,
				component.String("SEARCH_COLUMN", "", "The regular expression.").Needed(), component.String("REPLACE_COLUMN", "", replacement), comment),
			component.Inert("SIMPLEMODE_OLDLABLE"),
		},
		Input:   component.Rows | component.ByName,
		Outputs: mainOnly, Traits: rowWise, Globals: []component.Global{component.LinesIn},
		Example: component.Example{
			Script: example.Script(example.Rows("street", "1 High St."), example.Step{
				Type:     "tReplace",
				Settings: `SUBSTITUTIONS { INPUT_COLUMN: "street", SEARCH_PATTERN: "\"st.\"", REPLACE_STRING: "\"Street\"", WHOLE_WORD: "false" }`,
			}, example.Log),
			Prints: "1 High Street\n",
		},
		Check: checkReplace,
	}
}

// rule is one substitution.
type rule struct {
	column                           int
	search, replacement              *typed.Unit
	literal, whole, ignoreCase, glob bool
}

func checkReplace(n *component.Node) component.Opener {
	var rules []rule
	var columns []int
	add := func(cells component.Settings, search, replacement string, r rule) {
		if cells.Text(replacement).IsBlank() {
			return
		}
		r.column, r.search, r.replacement = textColumn(cells, "INPUT_COLUMN", n.Schema), asText(n, cells.Text(search)), asText(n, cells.Text(replacement))
		if pattern, constant := r.search.Constant(); constant && pattern != nil && !r.literal {
			if _, err := regex.Compile(r.pattern(lang.ToString(pattern)), 0); err != nil {
				cells.Invalid(search, "%v", err)
			}
		}
		rules, columns = append(rules, r), append(columns, r.column)
	}
	if n.Flag("SIMPLE_MODE") {
		for _, cells := range n.Table("SUBSTITUTIONS") {
			add(cells, "SEARCH_PATTERN", "REPLACE_STRING", rule{
				literal: n.Flag("STRICT_MATCH"), whole: cells.Flag("WHOLE_WORD"), ignoreCase: !cells.Flag("CASE_SENSITIVE"), glob: cells.Flag("USE_GLOB"),
			})
		}
	}
	if n.Flag("ADVANCED_MODE") {
		for _, cells := range n.Table("ADVANCED_SUBST") {
			add(cells, "SEARCH_COLUMN", "REPLACE_COLUMN", rule{})
		}
	}
	carry := unchanged(n)
	return stateless(func(l *component.Lane) component.ProcessFunc {
		edits, out := newEditor(columns), l.Main.Picker(carry)
		steps := make([]func(lang.Opt[string]) lang.Opt[string], len(rules))
		for i := range rules {
			steps[i] = rules[i].compile(l)
		}
		var seen []*batch.Vector
		return func(in *batch.Batch) error {
			edited := edits.edit(in)
			// The Java of a later rule sees what the earlier ones did.
			seen = append(seen[:0], l.Input.Cols...)
			for _, column := range columns {
				seen[n.Input.Schema.Index(n.Schema[column].Name)] = edited.Cols[column]
			}
			l.Input.Cols = seen
			for row := range l.Rows(edited) {
				for i, step := range steps {
					values := edited.Cols[columns[i]]
					setText(values, row, step(textAt(values, row)))
				}
				out.Pick(edited, row)
			}
			return nil
		}
	})
}

// asText checks a cell of any type as Talend reads it: as text, unless it is the word null.
func asText(n *component.Node, cell source.Text) *typed.Unit {
	java := strings.TrimSpace(cell.Value)
	if java != "null" {
		java = cmp.Or(java, `""`) + "\n + \"\""
	}
	return n.RowExpr(source.At(cell.Span, java), lang.StringType, nil)
}

// pattern returns what the rule really looks for.
func (r *rule) pattern(search string) string {
	if r.glob {
		search = regex.FromGlob(search)
	}
	if !r.literal && r.whole {
		search = "^" + search + "$"
	}
	if !r.literal && r.ignoreCase {
		search = "(?i)" + search
	}
	return search
}

func (r *rule) compile(l *component.Lane) func(lang.Opt[string]) lang.Opt[string] {
	getSearch, getReplacement := lang.As[lang.Opt[string]](l.Java.Expr(r.search)), lang.As[lang.Opt[string]](l.Java.Expr(r.replacement))
	var site regex.Site
	lastSearch, pattern := "", r.pattern("")
	return func(value lang.Opt[string]) lang.Opt[string] {
		search, replacement := getSearch(), getReplacement()
		if search.V != lastSearch {
			lastSearch = strings.Clone(search.V)
			pattern = r.pattern(lastSearch)
		}
		var matched bool
		switch {
		case !search.Valid || !value.Valid:
			matched = search.Valid == value.Valid
		case r.literal && (r.whole || !replacement.Valid):
			matched = value.V == pattern || r.ignoreCase && strings.EqualFold(value.V, pattern)
		case r.literal && r.ignoreCase && pattern != "":
			return lang.Some(replaceIgnoringCase(&l.Env.Arena, value.V, pattern, replacement.V))
		case r.literal:
			return lang.Some(jdk.Replace(l.Env, value.V, pattern, replacement.V))
		case replacement.Valid:
			return lang.Some(site.Pattern(pattern).Replace(&l.Env.Arena, value.V, replacement.V, true))
		default:
			matched = site.Pattern(pattern).Matches(value.V)
		}
		if matched {
			return replacement
		}
		return value
	}
}

// replaceIgnoringCase replaces every occurrence of old. As in Java's regular expressions, only ASCII letters have a case.
func replaceIgnoringCase(arena *lang.Arena, value, old, replacement string) string {
	var out []byte
	copied := 0
	for at := 0; at+len(old) <= len(value); {
		same := 0
		for same < len(old) && lowerASCII(value[at+same]) == lowerASCII(old[same]) {
			same++
		}
		if same < len(old) {
			at++
			continue
		}
		if copied == 0 {
			out = arena.Text()
		}
		out = append(append(out, value[copied:at]...), replacement...)
		at += same
		copied = at
	}
	if copied == 0 {
		return value
	}
	return arena.Keep(append(out, value[copied:]...))
}

func lowerASCII(c byte) byte {
	if c-'A' < 26 {
		return c | 0x20
	}
	return c
}
