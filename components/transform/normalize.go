package transform

import (
	"errors"
	"sync/atomic"
	"unicode/utf8"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
	"github.com/jobscript/jobscript/interp/policy"
	"github.com/jobscript/jobscript/interp/rows"
)

func normalize() *component.Spec {
	return &component.Spec{
		Name: "tNormalize",
		Doc:  "Makes a row for each item of a list that one column holds as text. A null gives one row.",
		Settings: []component.Setting{
			component.ColumnName("NORMALIZE_COLUMN", "The String column with the list."),
			component.String("ITEMSEPARATOR", `","`, "The separator: a regular expression, or with CSV_OPTION one character.").Needed(),
			component.Flag("DISCARD_TRAILING_EMPTY_STR", false, "Leaves out the empty items at the end."),
			component.Flag("TRIM", false, "Trims each item, after that."),
			component.Flag("DEDUPLICATE", false, "Sends no row twice in the whole flow. The rows sent so far are held in memory."),
			component.Flag("CSV_OPTION", false, "Reads the list as one row of CSV."),
			component.String("TEXT_ENCLOSURE", `"""`, "The quote."),
			component.Choice("ESCAPE_CHAR", "How a quote is written inside quotes.", "ESCAPE_MODE_DOUBLED", "ESCAPE_MODE_BACKSLASH"),
		},
		Input:   component.Rows | component.ByName,
		Outputs: mainOnly, Traits: rowWise,
		Globals: []component.Global{{Name: "NB_LINE", Type: lang.IntegerClass.Type(), Doc: "The number of items, duplicates included."}},
		Example: component.Example{
			Script: example.Script(example.Rows("name tags", "Ann;red,blue"), example.Step{Type: "tNormalize", Settings: `NORMALIZE_COLUMN: "tags"`}, example.Log),
			Prints: "Ann|red\nAnn|blue\n",
		},
		Check: checkNormalize,
	}
}

// normalizer is a tNormalize that has begun.
type normalizer struct {
	run             *component.Run
	column          int
	pattern         *regex.Pattern // nil for CSV
	csv             csvList
	discards, trims bool
	seen            map[string]struct{} // nil to keep duplicates
	items           atomic.Int64
}

func checkNormalize(n *component.Node) component.Opener {
	column, discards, trims := textColumn(n.Settings, "NORMALIZE_COLUMN", n.Schema), n.Flag("DISCARD_TRAILING_EMPTY_STR"), n.Flag("TRIM")
	var pattern component.Value[*regex.Pattern]
	var separator, quote component.Value[string]
	backslash, unique := false, n.Flag("DEDUPLICATE")
	if n.Flag("CSV_OPTION") {
		separator, quote, backslash = n.String("ITEMSEPARATOR"), n.Quote("TEXT_ENCLOSURE"), n.Choice("ESCAPE_CHAR") == "ESCAPE_MODE_BACKSLASH"
	} else {
		pattern = separatorRegex(n, "ITEMSEPARATOR")
	}
	if unique {
		n.Traits.Mode = component.InOrder
	}
	return func(r *component.Run) (component.Operator, error) {
		z := &normalizer{run: r, column: column, pattern: pattern.Get(r), csv: csvList{separator.Get(r), quote.Get(r), backslash}, discards: discards, trims: trims}
		if z.pattern == nil && utf8.RuneCountInString(z.csv.separator) != 1 {
			return nil, errors.New("with CSV_OPTION, ITEMSEPARATOR must be one character")
		}
		if unique {
			z.seen = map[string]struct{}{}
		}
		return z, nil
	}
}

func (z *normalizer) End() error {
	z.run.SetGlobal("NB_LINE", int32(z.items.Load()))
	return nil
}

func (z *normalizer) NewLane(l *component.Lane) component.Processor {
	return &normalizerLane{normalizer: z, lane: l, out: batch.New(l.Node.Schema)}
}

type normalizerLane struct {
	*normalizer
	lane   *component.Lane
	out    *batch.Batch
	parts  []string
	key    []byte
	rows   []int32 // the input row of each of values
	values []string
}

func (z *normalizerLane) Process(in *batch.Batch) error {
	defer z.flush(in) // also delivers the rows before one that fails
	lists, count := in.Cols[z.column], 0
	for row := range z.lane.Rows(in) {
		for _, item := range z.split(textAt(lists, row), in.Origin[row]) {
			if count++; z.trims {
				item = lang.Trim(item)
			}
			if z.seen == nil || z.isNew(in, row, item) {
				z.rows, z.values = append(z.rows, int32(row)), append(z.values, item)
			}
			if len(z.rows) >= z.lane.BatchRows() {
				z.flush(in)
			}
		}
	}
	z.items.Add(int64(count))
	return nil
}

func (z *normalizerLane) flush(in *batch.Batch) {
	z.out.Gather(in, z.rows)
	copy(z.out.Cols[z.column].Strings, z.values)
	z.rows, z.values = z.rows[:0], z.values[:0]
	z.lane.Main.Send(z.out)
}

func (z *normalizerLane) split(list lang.Opt[string], origin int64) []string {
	switch {
	case list.V == "":
		z.parts = append(z.parts[:0], "")
	case z.pattern != nil:
		z.parts = z.pattern.SplitInto(z.parts, list.V, -1)
	default:
		var clean bool
		if z.parts, clean = z.csv.split(z.parts[:0], list.V, &z.lane.Env.Arena); !clean && !z.lane.LikeTalend(policy.Quotes) {
			z.lane.Drop(origin, policy.Refuse(policy.Quotes, "%.80q is not one well-quoted row of CSV", list.V))
			return nil
		}
	}
	for z.discards && list.Valid && len(z.parts) > 0 && z.parts[len(z.parts)-1] == "" {
		z.parts = z.parts[:len(z.parts)-1]
	}
	return z.parts
}

func (z *normalizerLane) isNew(in *batch.Batch, row int, item string) bool {
	z.key = append(z.key[:0], byte(batch.Bit(in.Cols[z.column].Null[row])))
	for i, values := range in.Cols {
		if i != z.column {
			z.key = rows.AppendKey(z.key, values, row, false)
		}
	}
	z.key = append(z.key, item...)
	_, seen := z.seen[string(z.key)]
	if !seen {
		z.seen[string(z.key)] = struct{}{}
	}
	return !seen
}
