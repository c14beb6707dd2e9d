package main

// A ten-row job, against a DuckDB that only starts and writes the same rows.
func init() {
	workloads = append(workloads, workload{
		name:  "startup",
		files: map[string]string{"ten.csv": "n\n0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n"},
		job: input("in", "ten.csv", "n:Integer") +
			component("tMap", "map", "", mapper(table("addOutputTable", `NAME: "out"`, "n:Integer=row1.n * 2"))) +
			output() + link("row1", "in", "map") + link("out", "map", "output"),
		duckdb: toOut("SELECT range * 2 FROM range(10)"),
	})
}
