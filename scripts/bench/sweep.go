package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The sweep is shapes of data and of jobs that the engine was not tuned on. Each copies a typed file, unless it says otherwise.

// typedCopy reads a file of Integer and String columns, as its first letters i and s say, and writes it again.
func typedCopy(name, kinds string, rows int, row func(r *rand.Rand, i int) string, setting, duckOption, polarsOption string) workload {
	var columns, duck, polars []string
	for i, kind := range kinds {
		types := map[rune][3]string{'i': {"Integer", "INTEGER", "Int32"}, 's': {"String", "VARCHAR", "String"}}[kind]
		columns = append(columns, fmt.Sprintf("c%d:%s", i, types[0]))
		duck, polars = append(duck, fmt.Sprintf("c%d:'%s'", i, types[1])), append(polars, fmt.Sprintf("'c%d':pl.%s", i, types[2]))
	}
	file := name + ".csv"
	w := workload{
		name: name, inputs: []dataset{{file: file, header: strings.Repeat("h;", len(kinds)-1) + "h\n", rows: rows, row: row}},
		job: input("in", file, strings.Join(columns, " "), setting) + output() + link("row1", "in", "output"),
		duckdb: toOut(fmt.Sprintf("FROM read_csv('%s', delim=';', header=true, quote='', auto_detect=false, columns={%s}%s)",
			file, strings.Join(duck, ","), duckOption)),
	}
	if polarsOption != unable {
		w.polars = fmt.Sprintf("pl.scan_csv('%s', separator=';', quote_char=None, has_header=False, skip_lines=1, schema={%s}%s",
			file, strings.Join(polars, ","), polarsOption) + sinkOut
	}
	return w
}

const unable = "unable"

func fields(kinds string, field func(r *rand.Rand, kind rune) string) func(*rand.Rand, int) string {
	return func(r *rand.Rand, _ int) string {
		values := make([]string, 0, len(kinds))
		for _, kind := range kinds {
			values = append(values, field(r, kind))
		}
		return strings.Join(values, ";") + "\n"
	}
}

func anyField(r *rand.Rand, kind rune) string {
	if kind == 'i' {
		return fmt.Sprint(r.IntN(1 << r.IntN(31)))
	}
	return word(r, 7)
}

func init() {
	wide, sparse := strings.Repeat("is", 100), strings.Repeat("is", 6)
	workloads = append(workloads,
		typedCopy("sweep-200-columns", wide, 100_000, fields(wide, anyField), "", "", ")"),
		typedCopy("sweep-nulls", sparse, 3_000_000, fields(sparse, func(r *rand.Rand, kind rune) string {
			if r.IntN(10) < 7 {
				return ""
			}
			return anyField(r, kind)
		}), "", "", ")"),
		typedCopy("sweep-long-text", "is", 300_000, func(r *rand.Rand, i int) string {
			return fmt.Sprintf("%d;%s\n", i, strings.Repeat(word(r, 8)+" déjà vu 東京 ", 10+r.IntN(20)))
		}, "", "", ")"),
		typedCopy("sweep-latin", "iss", 4_000_000, func(r *rand.Rand, i int) string {
			return fmt.Sprintf("%d;%s\xe9e;%s\n", i, word(r, 8), word(r, 12))
		}, `ENCODING: "\"ISO-8859-15\""`, ", encoding='latin-1'", unable),
		typedCopy("sweep-bad-rows", "iss", 4_000_000, func(r *rand.Rand, i int) string {
			return fmt.Sprintf("%d%s;%s;%s\n", i, strings.Repeat("x", r.IntN(20)/19), word(r, 8), word(r, 12))
		}, "", ", ignore_errors=true", ", ignore_errors=True).drop_nulls('c0')"),
		skewedJoin(), fiveMaps(), inRowOrder(),
		smallFiles("sweep-small-files", component("tUnite", "all", "")+output()+link("row1", "in", "all")+link("row2", "all", "output")),
		smallFiles("sweep-small-appends", output(`APPEND: "true"`)+link("row1", "in", "output")))
}

// skewedJoin takes all matches, two for each key, and half of the rows have one of ten keys.
func skewedJoin() workload {
	const keys = 200_000
	return workload{
		name: "sweep-all-matches",
		inputs: []dataset{
			{file: "skewed.csv", header: "key;name\n", rows: 3_000_000, row: func(r *rand.Rand, _ int) string {
				return fmt.Sprintf("%d;%s\n", r.IntN([]int{10, scaled(keys)}[r.IntN(2)]), word(r, 7))
			}},
			{file: "twice.csv", header: "key;tag\n", rows: 2 * keys, row: func(r *rand.Rand, i int) string { return fmt.Sprintf("%d;%s\n", i/2, word(r, 7)) }},
		},
		job: input("in", "skewed.csv", "key:Integer name:String") + input("tags", "twice.csv", "key:Integer tag:String") +
			component("tMap", "map", "", mapper(table("addInputTable", `NAME: "row1"`),
				table("addInputTable", `NAME: "row2", MATCHINGMODE: "ALL_MATCHES", ISINNERJOIN: true`, "key:Integer=row1.key"),
				table("addOutputTable", `NAME: "out"`, "key:Integer=row1.key", "name:String=row1.name", "tag:String=row2.tag"))) +
			output() + link("row1", "in", "map") + link("row2", "tags", "map") + link("out", "map", "output"),
		duckdb: toOut(`FROM read_csv('skewed.csv', delim=';', header=true, auto_detect=false, columns={key:'INTEGER', name:'VARCHAR'}) a
			JOIN read_csv('twice.csv', delim=';', header=true, auto_detect=false, columns={key:'INTEGER', tag:'VARCHAR'}) b USING (key)`),
		polars: `pl.scan_csv('skewed.csv', separator=';').join(pl.scan_csv('twice.csv', separator=';'), on='key')` + sinkOut,
	}
}

func fiveMaps() workload {
	job, from := input("map0", "sales.csv", "id:Integer customer:String product:String day:String qty:Integer"), "map0"
	for i := range 5 {
		row, to := fmt.Sprint("row", i), fmt.Sprint("map", i+1)
		job += link(row, from, to) + component("tMap", to, "", mapper(table("addOutputTable", fmt.Sprintf(`NAME: "row%d"`, i+1),
			"id:Integer="+row+".id + "+row+".qty", "product:String="+row+`.product + "."`, "qty:Integer="+row+".qty * 2")))
		from = to
	}
	return workload{
		name: "sweep-five-maps", inputs: []dataset{sales}, job: job + output() + link("row5", from, "output"),
		duckdb: toOut("SELECT id + 31 * qty, product || '.....', 32 * qty FROM " + salesDuckDB),
		polars: salesPolars + ".select(pl.col('id') + 31 * pl.col('qty'), pl.col('product') + '.....', 32 * pl.col('qty'))" + sinkOut,
	}
}

// inRowOrder numbers the rows with a sequence, which only one thread can do.
func inRowOrder() workload {
	return workload{
		name: "sweep-sequence", inputs: []dataset{sales}, ordered: true,
		job: input("in", "sales.csv", "id:String customer:String product:String") +
			component("tMap", "map", "", mapper(table("addOutputTable", `NAME: "out"`, `n:Integer=Numeric.sequence("n", 1, 1)`, "product:String=row1.product"))) +
			output() + link("row1", "in", "map") + link("out", "map", "output"),
		duckdb: toOut("SELECT row_number() OVER (), product FROM " + salesDuckDB),
		polars: salesPolars + ".select('product').with_row_index(offset=1)" + strings.Replace(sinkOut, "maintain_order=False", "maintain_order=True", 1),
	}
}

// smallFiles gathers 10,000 files of 20 rows in one, which is opened once if a tUnite comes between, and else for each.
func smallFiles(name, rest string) workload {
	w := workload{
		name: name, files: map[string]string{},
		job: component("tFileList", "list", `DIRECTORY: "\"small\"", FILES { FILEMASK: "\"*.csv\"" }`) +
			component("tFileInputDelimited", "in", `FILENAME: "(String) globalMap.get(\"list_CURRENT_FILEPATH\")", HEADER: "1"`, schema("id:Integer name:String")) +
			`addConnection { TYPE: "ITERATE", NAME: "each", SOURCE: "list", TARGET: "in" }` + rest,
		duckdb: toOut(`FROM read_csv('small/*.csv', delim=';', header=true, auto_detect=false, columns={id:'INTEGER', name:'VARCHAR'})`),
		polars: `pl.scan_csv('small/*.csv', separator=';', schema={'id':pl.Int32, 'name':pl.String})` + sinkOut,
	}
	random := rand.New(rand.NewPCG(1, 1))
	for file := range 10_000 {
		text := []byte("id;name\n")
		for row := range 20 {
			text = fmt.Appendf(text, "%d;%s\n", 20*file+row, word(random, 7))
		}
		w.files[fmt.Sprintf("small/%05d.csv", file)] = string(text)
	}
	return w
}
