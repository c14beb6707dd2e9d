package main

// The peers read and write workbooks only with extensions that they download, so these workloads have none.
func init() {
	rows := orders("sheet.csv", "id;customer;product;day;qty;price\n", "%d;C%06d;%s;%s;%d;%d.%02d\n", "", "", 500_000)
	write := func(file string) string {
		return input("in", rows.file, orderColumns) + component("tFileOutputExcel", "output", `FILENAME: "\"`+file+`\"", VERSION_2007: "true", INCLUDEHEADER: "true"`) + link("row1", "in", "output")
	}
	workloads = append(workloads, workload{
		name: "xlsx-write", inputs: []dataset{rows}, job: write("out"),
	}, workload{
		name: "xlsx-read", inputs: []dataset{rows}, setup: write("sheet.xlsx"),
		job: component("tFileInputExcel", "in", `FILENAME: "\"sheet.xlsx\"", HEADER: "1"`, schema(orderColumns)) + output() + link("row1", "in", "output"),
	})
}
