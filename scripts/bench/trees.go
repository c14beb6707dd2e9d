package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
)

const (
	orderColumns = "id:Integer customer:String product:String day:Date qty:Integer price:Double"
	orderTypes   = `columns={id:'INTEGER', customer:'VARCHAR', product:'VARCHAR', day:'DATE', qty:'INTEGER', price:'DOUBLE'}`
)

// orders returns the same rows in one format. Prices have two decimals and no final zero, which all programs print alike.
func orders(file, header, format, between, footer string, rows int) dataset {
	return dataset{file: file, header: header, footer: footer, rows: rows, row: func(r *rand.Rand, i int) string {
		row := fmt.Sprintf(format, i+1, r.IntN(100_000), word(r, 9), day(r), 1+r.IntN(20), r.IntN(500), 10*r.IntN(10)+1+r.IntN(9))
		if i == 0 {
			return row
		}
		return between + row
	}}
}

// objects cuts an array of flat objects into their insides, whatever white space is between them.
func objects(data []byte, _ bool) (advance int, token []byte, err error) {
	end := bytes.IndexByte(data, '}')
	if end < 0 {
		return 0, nil, nil
	}
	return end + 1, data[bytes.IndexByte(data, '{'):end], nil
}

func init() {
	jsonFile := orders("orders.json", "[", `{"id":%d,"customer":"C%06d","product":"%s","day":"%s","qty":%d,"price":%d.%02d}`, ",\n", "]", 1_000_000)
	xmlFile := orders("orders.xml", "<orders>\n", "<order><id>%d</id><customer>C%06d</customer><product>%s</product><day>%s</day>"+
		"<qty>%d</qty><price>%d.%02d</price></order>\n", "", "</orders>\n", 700_000)
	flat := orders("orders.csv", "id;customer;product;day;qty;price\n", "%d;C%06d;%s;%s;%d;%d.%02d\n", "", "", 1_000_000)
	write := func(kind, settings string) string {
		return input("in", flat.file, orderColumns) + component(kind, "output", `FILENAME: "\"out\"", `+settings) + link("row1", "in", "output")
	}
	read := func(kind, settings string) string {
		return component(kind, "in", settings, schema(orderColumns)) + output() + link("row1", "in", "output")
	}
	loop := `PATH: "/orders/order", COLUMN: ""`
	for _, column := range []string{"id", "customer", "product", "day", "qty", "price"} {
		loop += fmt.Sprintf(`, PATH: "/orders/order/%s", COLUMN: %[1]q`, column)
	}
	workloads = append(workloads, workload{
		name: "json-read", inputs: []dataset{jsonFile}, job: read("tFileInputJSON", `FILENAME: "\"orders.json\""`),
		duckdb: toOut("FROM read_json('orders.json', format='array', " + orderTypes + ")"),
	}, workload{
		name: "json-write", inputs: []dataset{flat}, job: write("tFileOutputJSON", `GENERATE_JSON_ARRAY: "true"`), records: objects,
		duckdb: `COPY (SELECT product, price, qty, id, day, customer FROM read_csv('orders.csv', delim=';', header=true, quote='', auto_detect=false, ` +
			orderTypes + `)) TO 'out' (FORMAT json, ARRAY true)`,
	}, workload{
		name: "xml-read", inputs: []dataset{xmlFile}, job: read("tFileInputXML", `FILENAME: "\"orders.xml\"", LOOP_QUERY: "\"/orders/order\""`),
	}, workload{
		name: "xml-write", inputs: []dataset{flat}, job: write("tFileOutputXML", ""),
	}, workload{
		name: "xml-write-tree", inputs: []dataset{flat}, job: write("tAdvancedFileOutputXML", `ROOT { PATH: "/orders" }, LOOP { `+loop+` }`),
	})
}
