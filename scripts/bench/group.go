package main

func init() {
	job := func(kind, settings string, body ...string) string {
		return input("in", "sales.csv", salesColumns) + component(kind, "work", settings, body...) + output() +
			link("row1", "in", "work") + link("row2", "work", "output")
	}
	workloads = append(workloads, workload{
		name: "aggregate", inputs: []dataset{sales},
		job: job("tAggregateRow", `GROUPBYS { OUTPUT_COLUMN: "customer" }, OPERATIONS {
			OUTPUT_COLUMN: "orders", FUNCTION: "count", INPUT_COLUMN: "id",
			OUTPUT_COLUMN: "qty", FUNCTION: "sum",
			OUTPUT_COLUMN: "price", FUNCTION: "sum",
			OUTPUT_COLUMN: "day", FUNCTION: "max" }`,
			schema("customer:String orders:Integer qty:Integer price:BigDecimal day:Date")),
		duckdb: toOut(`SELECT customer, count(*), sum(qty), sum(price), max(day) FROM ` + salesDuckDB + ` GROUP BY customer`),
		polars: salesPolars + `.group_by('customer').agg(pl.len(), pl.col('qty').sum(), pl.col('price').sum(), pl.col('day').max())` + sinkOut,
	}, workload{
		// Ties keep their order, which is that of the ids.
		name: "sort", inputs: []dataset{sales}, ordered: true,
		job:    job("tSortRow", `CRITERIA { COLNAME: "customer", SORT: "alpha", ORDER: "asc", COLNAME: "day", SORT: "date", ORDER: "desc" }`),
		duckdb: toOut(`FROM ` + salesDuckDB + ` ORDER BY customer, day DESC, id`),
		polars: salesPolars + `.sort('customer', 'day', descending=[False, True], maintain_order=True)` + sinkInOrder,
	}, workload{
		// The first row of each key wins, and about 1,800,000 do. The peers may write them in any order.
		name: "unique", inputs: []dataset{sales},
		job: job("tUniqRow", `UNIQUE_KEY {
			SCHEMA_COLUMN: "customer", KEY_ATTRIBUTE: "true", CASE_SENSITIVE: "true", SCHEMA_COLUMN: "qty", KEY_ATTRIBUTE: "true" }`),
		duckdb: toOut(`SELECT min(id), customer, arg_min(product, id), arg_min(day, id), qty, arg_min(price, id) FROM ` + salesDuckDB + ` GROUP BY customer, qty`),
		polars: salesPolars + `.unique(['customer', 'qty'], keep='first')` + sinkOut,
	})
	// Nearly every row has a product of its own, so these hold as much as they read. See docs/memory.md.
	workloads = append(workloads, workload{
		name: "large-aggregate", inputs: []dataset{sales},
		job: job("tAggregateRow", `GROUPBYS { OUTPUT_COLUMN: "product" }, OPERATIONS { OUTPUT_COLUMN: "qty", FUNCTION: "sum", OUTPUT_COLUMN: "price", FUNCTION: "sum" }`,
			schema("product:String qty:Integer price:BigDecimal")),
		duckdb: toOut(`SELECT product, sum(qty), sum(price) FROM ` + salesDuckDB + ` GROUP BY product`),
		polars: salesPolars + `.group_by('product').agg(pl.col('qty').sum(), pl.col('price').sum())` + sinkOut,
	}, workload{
		name: "large-unique", inputs: []dataset{sales},
		job:    job("tUniqRow", `UNIQUE_KEY { SCHEMA_COLUMN: "product", KEY_ATTRIBUTE: "true", CASE_SENSITIVE: "true" }`),
		polars: salesPolars + `.unique('product', keep='first')` + sinkOut,
	}, workload{
		name: "large-lookup", inputs: []dataset{sales},
		job: input("in", "sales.csv", salesColumns) + input("again", "sales.csv", salesColumns) + component("tMap", "map", "", mapper(
			table("addInputTable", `NAME: "row1"`),
			table("addInputTable", `NAME: "row2"`, "product:String=row1.product"),
			table("addOutputTable", `NAME: "out"`, "id:Integer=row1.id", "last:Integer=row2.id", "customer:String=row2.customer", "price:BigDecimal=row2.price"))) +
			output() + link("row1", "in", "map") + link("row2", "again", "map") + link("out", "map", "output"),
	})
}

// sinkInOrder is sinkOut for rows whose order matters.
const sinkInOrder = ".sink_csv('out', separator=';', include_header=False, quote_style='never')"
