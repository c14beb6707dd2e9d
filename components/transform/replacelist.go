package transform

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
)

func replaceList() *component.Spec {
	return &component.Spec{
		Name: "tReplaceList",
		Doc: "Replaces text in columns by the pairs of a lookup.\n\nEach search text is a regular expression. As in Talend, the pairs apply " +
			"in the order of a Java HashMap, and a null value becomes the word `null`.",
		Settings: []component.Setting{
			component.ColumnName("LOOKUP_SEARCH_COLUMN", "The lookup's String column with what to look for."),
			component.ColumnName("LOOKUP_REPLACEMENT_COLUMN", "The lookup's String column with what to put in its place."),
			component.Table("COLUMN_OPTIONS", "The columns to change.", component.SchemaColumn,
				component.Flag("REPLACE", false, "Changes this column."), component.Flag("CASE_INSENSITIVE", false, "Ignores case.")),
		},
		Input:   component.Rows | component.Lookups | component.ByName,
		Outputs: mainOnly, Traits: rowWise,
		Example: component.Example{
			Script: example.Script(example.Rows("city state", "Austin;Texas").Beside(), example.Rows("state code", "Texas;TX"), example.Step{
				Type:     "tReplaceList",
				Settings: `LOOKUP_SEARCH_COLUMN: "state", LOOKUP_REPLACEMENT_COLUMN: "code", COLUMN_OPTIONS { SCHEMA_COLUMN: "state", REPLACE: "true" }`,
			}, example.Log),
			Prints: "Austin|TX\n",
		},
		Check: checkReplaceList,
	}
}

type substitution struct {
	column      int
	pattern     *regex.Pattern
	replacement string
}

func checkReplaceList(n *component.Node) component.Opener {
	link := lookupLink(n)
	if link == nil {
		return nil
	}
	search, replacement := textColumn(n.Settings, "LOOKUP_SEARCH_COLUMN", link.Schema), textColumn(n.Settings, "LOOKUP_REPLACEMENT_COLUMN", link.Schema)
	var columns []int
	flags := map[int]regex.Flags{}
	for i, cells := range n.PerColumn("COLUMN_OPTIONS", n.Schema) {
		// Talend applies a pair only to the columns of the pair's own type.
		if cells.Flag("REPLACE") && n.Schema[i].Type.Kind == lang.KindString {
			if columns = append(columns, i); cells.Flag("CASE_INSENSITIVE") {
				flags[i] = regex.CaseInsensitive
			}
		}
	}
	fetch, carry := holdLookup(n, link), unchanged(n)
	return func(r *component.Run) (component.Operator, error) {
		held, err := fetch(r)
		if err != nil {
			return nil, err
		}
		pairs := jdk.NewHashMap()
		for row := range held.Len() {
			if held.Cols[search].Null[row] || held.Cols[replacement].Null[row] {
				return nil, lang.NewThrowable(lang.NullPointer, "row %d of the lookup %s has a null search or replacement", row+1, link.Name)
			}
			pairs.Put(held.Cols[search].Strings[row], held.Cols[replacement].Strings[row])
		}
		var substitutions []substitution
		for from, to := range pairs.Entries() {
			for _, column := range columns {
				substitutions = append(substitutions, substitution{column, regex.MustCompile(lang.ToString(from), flags[column]), lang.ToString(to)})
			}
		}
		return lanes(func(l *component.Lane) component.ProcessFunc {
			edits, out := newEditor(columns), l.Main.Picker(carry)
			return func(in *batch.Batch) error {
				edited := edits.edit(in)
				for row := range l.Rows(edited) {
					for _, column := range columns {
						setText(edited.Cols[column], row, lang.Some(textAt(edited.Cols[column], row).Or("null")))
					}
					for _, s := range substitutions {
						value := &edited.Cols[s.column].Strings[row]
						*value = s.pattern.Replace(&l.Env.Arena, *value, s.replacement, true)
					}
					out.Pick(edited, row)
				}
				return nil
			}
		}), nil
	}
}
