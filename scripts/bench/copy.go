package main

import (
	"fmt"
	"math/rand/v2"
)

// One note in five holds a comma, and one in fifty a quote or a line break.
var quoted = dataset{file: "quoted.csv", header: "id,name,city,day,amount,note\n", rows: 5_000_000, row: func(r *rand.Rand, i int) string {
	between := " "
	switch n := r.IntN(100); {
	case n < 20:
		between = ", "
	case n == 20:
		between = ` "" `
	case n == 21:
		between = "\n"
	}
	return fmt.Sprintf("\"%d\",\"%s\",\"%s\",\"%s\",\"%d.%02d\",\"%s%s%s\"\n", i+1, word(r, 7), word(r, 8), day(r), r.IntN(5000), r.IntN(100), word(r, 8), between, word(r, 8))
}}

func init() {
	const csv = `CSV_OPTION: "true", FIELDSEPARATOR: "\",\""`
	workloads = append(workloads, workload{
		name: "copy", inputs: []dataset{quoted},
		job: input("in", "quoted.csv", "all:Dynamic", csv) + output(csv) + link("row1", "in", "output"),
		duckdb: `COPY (FROM read_csv('quoted.csv', delim=',', quote='"', escape='"', header=true, all_varchar=true))
			TO 'out' (FORMAT csv, HEADER false, FORCE_QUOTE *)`,
		polars: `pl.scan_csv('quoted.csv', infer_schema=False).sink_csv('out', include_header=False, quote_style='always', maintain_order=False)`,
	})
}
