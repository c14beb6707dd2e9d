package transform

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func sampleRow() *component.Spec {
	return &component.Spec{
		Name: "tSampleRow",
		Doc:  "Keeps the rows whose position, counted from 1, is listed in RANGE.",
		Settings: []component.Setting{
			component.String("RANGE", `"1,5,10..20"`, "Positions and ranges, separated by commas.").Needed(),
			component.Inert("INFO_RANGE"),
		},
		Input:   component.Rows | component.ByName,
		Outputs: mainOnly, Traits: streaming,
		Example: component.Example{
			Script: example.Script(example.Rows("letter", "a", "b", "c", "d"), example.Step{Type: "tSampleRow", Settings: `RANGE: "\"1,3..4\""`}, example.Log),
			Prints: "a\nc\nd\n",
		},
		Check: checkSampleRow,
	}
}

type rowRange struct{ first, last int64 }

// parseRanges returns the ranges in order of their first row, and the items that Talend skips as malformed.
func parseRanges(list string) (ranges []rowRange, skipped []string) {
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "..")
		if !isRange {
			to = from
		}
		first, badFirst := strconv.ParseUint(from, 10, 63)
		last, badLast := strconv.ParseUint(to, 10, 63)
		if badFirst == nil && badLast == nil {
			ranges = append(ranges, rowRange{int64(first), int64(last)})
		} else if item != "" {
			skipped = append(skipped, item)
		}
	}
	slices.SortFunc(ranges, func(a, b rowRange) int { return cmp.Compare(a.first, b.first) })
	return ranges, skipped
}

func checkSampleRow(n *component.Node) component.Opener {
	const skipping = "RANGE: %q is skipped, as in Talend: write 5 or 10..20, without spaces"
	list := n.Text("RANGE")
	if !strings.ContainsFunc(list.Value, unicode.IsLetter) { // Talend takes this as plain text, and a line break as a comma
		list = source.At(list.Span, strconv.Quote(strings.NewReplacer("\r\n", ",", "\n", ",", `"`, "").Replace(list.Value)))
	}
	value, carry := component.NewValue[string](n, list, lang.StringType), unchanged(n)
	constant, isConstant := value.Constant()
	if _, skipped := parseRanges(constant); len(skipped) > 0 {
		n.Warnf(list.Span, "bad-setting", skipping, skipped[0])
	}
	return func(r *component.Run) (component.Operator, error) {
		ranges, skipped := parseRanges(value.Get(r))
		if len(skipped) > 0 && !isConstant {
			r.Noticef(skipping, skipped[0])
		}
		var at position
		return lanes(func(l *component.Lane) component.ProcessFunc {
			kept := l.Main.Picker(carry)
			return func(in *batch.Batch) error {
				before, ok := at.claim(l, in)
				if !ok {
					return nil
				}
				row := int64(0)
				for _, wanted := range ranges {
					for row = max(row, wanted.first-1-before); row < min(int64(in.Len()), wanted.last-before); row++ {
						kept.Pick(in, int(row))
					}
				}
				return nil
			}
		}), nil
	}
}
