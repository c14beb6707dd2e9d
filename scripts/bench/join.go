package main

import (
	"fmt"
	"math/rand/v2"
	"sync"
)

const lookupRows = 1_000_000

var shuffled = sync.OnceValue(func() []int { return rand.New(rand.NewPCG(2, 2)).Perm(scaled(lookupRows)) })

var (
	people = dataset{file: "people.csv", header: "id;name;age;city\n", rows: 10_000_000, row: func(r *rand.Rand, _ int) string {
		return fmt.Sprintf("%d;%s;%d;%s\n", 1+r.IntN(scaled(lookupRows)), word(r, 6), 18+r.IntN(70), word(r, 8))
	}}
	families = dataset{file: "families.csv", header: "id;family\n", rows: lookupRows, row: func(r *rand.Rand, i int) string {
		return fmt.Sprintf("%d;%s\n", 1+shuffled()[i], word(r, 7))
	}}
)

// The job joins on text. The peers join on integers, which is faster and gives the same rows here.
func init() {
	workloads = append(workloads, workload{
		name: "join", inputs: []dataset{people, families},
		job: input("people", "people.csv", "id:String name:String age:String city:String") +
			input("families", "families.csv", "id:String family:String") +
			component("tMap", "map", `ENABLE_AUTO_CONVERT_TYPE: "true"`, mapper(
				table("addInputTable", `NAME: "row1"`),
				table("addInputTable", `NAME: "row2"`, "id:String=row1.id"),
				table("addOutputTable", `NAME: "out"`, "id:Integer=row1.id", `full_name:String=row1.name + " " + row2.family`, "age:Integer=row1.age", "city:String=row1.city"))) +
			output() + link("row1", "people", "map") + link("row2", "families", "map") + link("out", "map", "output"),
		duckdb: toOut(`SELECT p.id, p.name || ' ' || coalesce(f.family, 'null'), p.age, p.city
			FROM read_csv('people.csv', delim=';', header=true, quote='', auto_detect=false, columns={id:'INTEGER', name:'VARCHAR', age:'INTEGER', city:'VARCHAR'}) p
			LEFT JOIN read_csv('families.csv', delim=';', header=true, quote='', auto_detect=false, columns={id:'INTEGER', family:'VARCHAR'}) f USING (id)`),
		polars: `p = pl.scan_csv('people.csv', separator=';', quote_char=None, schema={'id':pl.Int32, 'name':pl.String, 'age':pl.Int32, 'city':pl.String})
f = pl.scan_csv('families.csv', separator=';', quote_char=None, schema={'id':pl.Int32, 'family':pl.String})
p.join(f, on='id', how='left').select('id', pl.concat_str('name', pl.col('family').fill_null('null'), separator=' '), 'age', 'city')` + sinkOut,
	})
}
