package group

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/hashorder"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Each test works out the answer as Talend's Java does, with boxed values, and expects it under every budget.

func nameOf(column int) string {
	name, _, _ := strings.Cut(strings.Fields(columns)[column], ":")
	return name
}

func (r record) pick(columns ...int) (values record) {
	for _, column := range columns {
		values = append(values, r[column])
	}
	return values
}

func (r record) key() string { return fmt.Sprintf("%q", r.texts()) }

func (r record) texts() (texts []string) {
	for _, value := range r {
		if date, ok := value.(lang.Date); ok {
			value = date.Millis
		}
		texts = append(texts, lang.ToString(value))
	}
	return texts
}

// groupBy returns the groups in the order of their first rows.
func groupBy(records []record, columns ...int) (groups [][]record) {
	numbers := map[string]int{}
	for _, r := range records {
		key := r.pick(columns...).key()
		if _, known := numbers[key]; !known {
			numbers[key], groups = len(groups), append(groups, nil)
		}
		groups[numbers[key]] = append(groups[numbers[key]], r)
	}
	return groups
}

func inMapOrder(groups [][]record, hash func(record) int32) (ordered [][]record) {
	var hashes []int32
	for _, group := range groups {
		hashes = append(hashes, hash(group[0]))
	}
	for _, i := range hashorder.Order(hashes) {
		ordered = append(ordered, groups[i])
	}
	return ordered
}

func valuesOf(group []record, column int) (values record) {
	for _, r := range group {
		values = append(values, r[column])
	}
	return values
}

func (r record) present() record {
	return slices.DeleteFunc(slices.Clone(r), func(value lang.Object) bool { return value == nil })
}

func TestSortRow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(12) {
		records, keys, descending := randomRecords(seed, 600, 5+random.IntN(300)), random.Perm(dayColumn)[:2], random.Uint32()
		var criteria []string
		for i := range keys {
			keys[i]++
			criteria = append(criteria, fmt.Sprintf("COLNAME: %q, ORDER: %q", nameOf(keys[i]), []string{"asc", "desc"}[descending>>i&1]))
		}
		want := slices.Clone(records)
		slices.SortStableFunc(want, func(a, b record) int {
			for i, column := range keys {
				order := int(batch.Bit(a[column] != nil) - batch.Bit(b[column] != nil))
				if a[column] != nil && b[column] != nil {
					order = int(lang.Compare(a[column], b[column]))
				}
				if order != 0 {
					return order * (1 - 2*int(descending>>i&1))
				}
			}
			return 0
		})
		expect(t, records, example.Step{Type: "tSortRow", Settings: "CRITERIA { " + strings.Join(criteria, ", ") + " }"}, want)
	}
}

func TestUniqRow(t *testing.T) {
	records := randomRecords(1, 2000, 3000)
	counts := map[string]int{}
	var byCount [3][]record
	for _, r := range records {
		key := strings.ToLower(r.pick(wordColumn).key())
		if r[wordColumn] != nil {
			key = strings.ToLower(lang.Cast[string](r[wordColumn]))
		}
		byCount[min(counts[key], 2)] = append(byCount[min(counts[key], 2)], r)
		counts[key]++
	}
	const byWord = `UNIQUE_KEY { SCHEMA_COLUMN: "word", KEY_ATTRIBUTE: "true" }`
	duplicates := slices.SortedFunc(slices.Values(slices.Concat(byCount[1], byCount[2])), func(a, b record) int { return int(lang.Compare(a[0], b[0])) })
	expect(t, records, example.Step{Type: "tUniqRow", Link: "UNIQUE", Settings: byWord}, byCount[0])
	expect(t, records, example.Step{Type: "tUniqRow", Link: "DUPLICATE", Settings: byWord}, duplicates)
	expect(t, records, example.Step{Type: "tUniqRow", Link: "DUPLICATE", Settings: byWord + `, ONLY_ONCE_EACH_DUPLICATED_KEY: "true"`}, byCount[1])
}

// summary is a group's row under the operations of TestAggregateRow.
func summary(group []record) record {
	extreme := func(column, sign int) lang.Object {
		if values := valuesOf(group, column).present(); len(values) > 0 {
			return slices.MaxFunc(values, func(a, b lang.Object) int { return sign * cmp.Compare(lang.Compare(a, b), 0) })
		}
		return nil
	}
	sum := func(column int, asDecimal func(lang.Object) lang.Decimal) (total lang.Object) {
		for _, value := range valuesOf(group, column).present() {
			before, _ := total.(lang.Decimal)
			total = before.Add(asDecimal(value))
		}
		return total
	}
	var wrapped int32
	for _, value := range valuesOf(group, wideColumn).present() {
		wrapped += int32(lang.Cast[int64](value))
	}
	return record{
		int32(len(group)), int32(len(groupBy(group, exactColumn))), wrapped,
		sum(realColumn, func(v lang.Object) lang.Decimal { d, _ := decimal.Parse(lang.ToString(v)); return d }),
		sum(exactColumn, lang.Cast[lang.Decimal]), extreme(wordColumn, -1), extreme(exactColumn, 1), group[0][dayColumn], group[len(group)-1][wordColumn],
		strings.Join(valuesOf(group, idColumn).texts(), ","), &lang.List{Items: valuesOf(group, wordColumn)},
		extreme(dayColumn, 1), extreme(wideColumn, -1), extreme(dayColumn, -1),
	}
}

func TestAggregateRow(t *testing.T) {
	var schema, operations []string
	for i, op := range []string{
		"count id Integer false", "distinct exact Integer false", "sum wide Integer false", "sum real BigDecimal true", "sum exact BigDecimal true",
		"min word String true", "max exact BigDecimal true", "first day Date false", "last word String false", "list id String false", "list_object word List false",
		"max day Date true", "min wide Long true", "min day Date true",
	} {
		f := strings.Fields(op)
		schema = append(schema, fmt.Sprintf("r%d:%s", i, f[2]))
		operations = append(operations, fmt.Sprintf(`OUTPUT_COLUMN: "r%d", FUNCTION: %q, INPUT_COLUMN: %q, IGNORE_NULL: %q`, i, f[0], f[1], f[3]))
	}
	for seed, keys := range [][]int{{}, {smallColumn}, {wordColumn}, {smallColumn, wideColumn}, {realColumn}, {wordColumn, exactColumn, dayColumn}, {wordColumn}} {
		records := randomRecords(uint64(seed), 1200, []int{500, 15}[seed/6])
		step := example.Step{Type: "tAggregateRow", Columns: strings.Join(schema, " ")}
		var groupBys []string
		for _, key := range keys {
			step.Columns += " " + strings.Fields(columns)[key]
			groupBys = append(groupBys, fmt.Sprintf("OUTPUT_COLUMN: %q", nameOf(key)))
		}
		step.Settings = "GROUPBYS { " + strings.Join(groupBys, ", ") + " }, OPERATIONS { " + strings.Join(operations, ", ") + " }"
		var want []record
		for _, group := range inMapOrder(groupBy(records, keys...), func(r record) int32 { return (&lang.List{Items: r.pick(keys...)}).HashCode() }) {
			want = append(want, append(summary(group), group[0].pick(keys...)...))
		}
		expect(t, records, step, want)
	}
}

func TestDenormalize(t *testing.T) {
	for seed, keys := range [][]int{{wordColumn}, {wordColumn, smallColumn}, {smallColumn, wideColumn, dayColumn}} {
		records := randomRecords(uint64(seed), 1200, 200)
		groups := [][]record{records}
		for _, key := range keys {
			var finer [][]record
			for _, group := range groups {
				finer = append(finer, inMapOrder(groupBy(group, key), func(r record) int32 { return lang.HashCode(r[key]) })...)
			}
			groups = finer
		}
		var want []record
		for _, group := range groups {
			var merged record
			for _, same := range groupBy(group, exactColumn) {
				merged = append(merged, same[0][exactColumn])
			}
			want = append(want, append(record{strings.Join(valuesOf(group, idColumn).texts(), ";"), &lang.List{Items: merged}}, group[0].pick(keys...)...))
		}
		step, joined := example.Step{Type: "tDenormalize", Columns: "id exact:List"}, []string(nil)
		for column, declared := range strings.Fields(columns) {
			if slices.Contains(keys, column) {
				step.Columns += " " + declared
			} else {
				joined = append(joined, fmt.Sprintf(`INPUT_COLUMN: %q, MERGE: "%t"`, nameOf(column), column == exactColumn))
			}
		}
		step.Settings = "DENORMALIZE_COLUMNS { " + strings.Join(joined, ", ") + " }"
		expect(t, records, step, want)
	}
}

func TestAggregateSortedRow(t *testing.T) {
	records := randomRecords(1, 700, 3)
	var want []record
	for from := 0; from < len(records); {
		to := from + 1
		for to < len(records) && records[to][wordColumn] == records[from][wordColumn] {
			to++
		}
		run := records[from:to]
		want = append(want, record{run[0][wordColumn], int32(len(groupBy(run, smallColumn))), strings.Join(valuesOf(run, idColumn).texts(), ",")})
		from = to
	}
	for _, count := range []string{"", "700"} {
		expect(t, records, example.Step{
			Type: "tAggregateSortedRow", Columns: "word small:Integer id",
			Settings: `ROW_COUNT: "` + count + `", GROUPBYS { OUTPUT_COLUMN: "word" }, ` +
				`OPERATIONS { OUTPUT_COLUMN: "small", FUNCTION: "distinct", OUTPUT_COLUMN: "id", FUNCTION: "list" }`,
		}, want)
	}
}
