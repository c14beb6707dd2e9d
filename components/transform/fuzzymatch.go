package transform

import (
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func fuzzyMatch() *component.Spec {
	return &component.Spec{
		Name: "tFuzzyMatch",
		Doc: "Finds the values of a lookup that are close to a column's, and puts them in `MATCHING` and their distances in `VALUE`.\n\n" +
			"A null counts as the text null. Matches come in the lookup's order, which also settles ties; Talend's order is that of a hash table.",
		Settings: []component.Setting{
			component.Choice("MATCHING_TYPE", "The measure: the number of characters to insert, delete or replace.", "matchLevenshteinDistance"),
			component.ColumnName("MATCH", "The input's column."),
			component.ColumnName("LOOKUP_COLUMN", "The lookup's column."),
			component.Flag("CASE_SENSITIVE", true, "Tells capitals from small letters."),
			component.Int("MIN", "0", "The least distance of a match."),
			component.Int("MAX", "0", "The greatest."),
			component.Flag("GET_UNIQUE", false, "Gives only the closest match. VALUE may then be an Integer."),
			component.String("ITEMSEPARATOR", `","`, "What stands between several matches."),
		},
		Input:   component.Rows | component.Lookups,
		Outputs: mainOnly, Traits: streaming, Globals: []component.Global{component.LinesIn},
		Example: component.Example{
			Script: example.Script(example.Rows("typed", "bollt", "nit", "spring").Beside(), example.Rows("part", "bolt", "nut", "net"), example.Step{
				Type: "tFuzzyMatch", Columns: "typed VALUE MATCHING", Settings: `MATCH: "typed", LOOKUP_COLUMN: "part", MAX: "1"`,
			}, example.Log),
			Prints: "bollt|1|bolt\nnit|1,1|nut,net\nspring||\n",
		},
		Check: checkFuzzyMatch,
	}
}

func checkFuzzyMatch(n *component.Node) component.Opener {
	n.Choice("MATCHING_TYPE")
	link, value, matching, unique := lookupLink(n), n.Schema.Index("VALUE"), n.Schema.Index("MATCHING"), n.Flag("GET_UNIQUE")
	if link == nil {
		return nil
	}
	numeric := value >= 0 && unique && n.Schema[value].Type.Kind == lang.KindInt
	if value < 0 || matching < 0 || n.Schema[matching].Type.Kind != lang.KindString || !numeric && n.Schema[value].Type.Kind != lang.KindString {
		n.Errorf(n.Span, "schema-mismatch", "the schema of %s needs String columns named VALUE and MATCHING", n.Name)
		return nil
	}
	own, other := n.Column("MATCH", n.Input.Schema), lookupColumn(n.Settings, "LOOKUP_COLUMN", link)
	least, most, separator, folds, fetch := n.Int("MIN"), n.Int("MAX"), n.String("ITEMSEPARATOR"), !n.Flag("CASE_SENSITIVE"), holdLookup(n, link)
	carry := carryExcept(n, value, matching)
	return func(r *component.Run) (component.Operator, error) {
		held, err := fetch(r)
		if err != nil {
			return nil, err
		}
		words, between := &wordList{least: least.Get(r), most: most.Get(r), unique: unique, folds: folds}, separator.Get(r)
		for row := range held.Cols[other].Len() {
			words.add(lang.ToString(held.Cols[other].Get(row)))
		}
		return lanes(func(l *component.Lane) component.ProcessFunc {
			carrier := carry.For(l)
			return func(in *batch.Batch) error {
				out, err := carrier.View(in)
				for row := range out.Len() {
					found, distances, closest := words.near(lang.ToString(in.Cols[own].Get(row)))
					if found == nil {
						continue
					}
					if out.Cols[matching].Set(row, strings.Join(found, between)); numeric {
						out.Cols[value].Set(row, int32(closest))
					} else {
						out.Cols[value].Set(row, strings.Join(distances, between))
					}
				}
				l.Main.Send(out)
				return err
			}
		}), nil
	}
}

// wordList is the lookup's values, as they are spelled and as they are compared.
type wordList struct {
	spelled, compared []string
	least, most       int
	unique, folds     bool
}

func (w *wordList) fold(word string) string {
	if w.folds {
		return strings.ToLower(word)
	}
	return word
}

func (w *wordList) add(word string) {
	w.spelled, w.compared = append(w.spelled, word), append(w.compared, w.fold(word))
}

func (w *wordList) near(word string) (found, distances []string, closest int) {
	word, closest = w.fold(word), w.most+1
	for i, candidate := range w.compared {
		distance := levenshtein.ComputeDistance(word, candidate)
		if distance < w.least || distance > w.most || w.unique && distance >= closest {
			continue
		}
		if closest = min(closest, distance); w.unique {
			found, distances = nil, nil
		}
		found, distances = append(found, w.spelled[i]), append(distances, strconv.Itoa(distance))
	}
	return found, distances, closest
}
