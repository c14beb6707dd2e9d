package main

import (
	"strconv"
	"strings"
)

// The same logic three ways: as a tMap, as a tJavaRow, and through a user routine.
func init() {
	const (
		columns = "id:Integer label:String day:String total:BigDecimal"
		wanted  = "row1.qty > 2"
		label   = `product.toUpperCase() + "-" + customer.substring(1, 4)`
		day     = `TalendDate.formatDate("dd/MM/yyyy", day)`
		total   = `price.multiply(new BigDecimal(qty)).add(new BigDecimal("4.95")).setScale(2, java.math.RoundingMode.HALF_UP)`
	)
	ofRow := strings.NewReplacer("product", "row1.product", "customer", "row1.customer", " day", " row1.day", "price", "row1.price", "qty", "row1.qty").Replace
	job := func(middle string) string {
		return input("in", "sales.csv", salesColumns) + middle + output() + link("row1", "in", "derive") + link("out", "derive", "output")
	}
	mapping := func(label, day, total string) string {
		return component("tMap", "derive", "", mapper(table("addInputTable", `NAME: "row1"`),
			table("addOutputTable", `NAME: "out", ACTIVATEEXPRESSIONFILTER: true, EXPRESSIONFILTER: "`+wanted+`"`,
				"id:Integer=row1.id", "label:String="+label, "day:String="+day, "total:BigDecimal="+total)))
	}
	code := "if (!(" + wanted + ")) continue; out.id = row1.id; out.label = " + ofRow(label) + "; out.day = " + ofRow(day) + "; out.total = " + ofRow(total) + ";"
	workloads = append(workloads, workload{
		name: "derive", inputs: []dataset{sales}, job: job(mapping(ofRow(label), ofRow(day), ofRow(total))),
		duckdb: toOut(`SELECT id, upper(product) || '-' || customer[2:4], strftime(day, '%d/%m/%Y'), price * qty + 4.95 FROM ` + salesDuckDB + ` WHERE qty > 2`),
		polars: salesPolars + `.filter(pl.col('qty') > 2).select('id',
			pl.concat_str(pl.col('product').str.to_uppercase(), pl.col('customer').str.slice(1, 3), separator='-'), pl.col('day').dt.strftime('%d/%m/%Y'),
			pl.col('price') * pl.col('qty') + pl.lit('4.95').cast(pl.Decimal(9, 2)))` + sinkOut,
	}, workload{
		name: "derive-javarow", inputs: []dataset{sales}, job: job(component("tJavaRow", "derive", "CODE: "+strconv.Quote(code), schema(columns))),
	}, workload{
		name: "derive-routine", inputs: []dataset{sales},
		job: job(mapping("Sales.label(row1.product, row1.customer)", "Sales.day(row1.day)", "Sales.total(row1.price, row1.qty)")),
		files: map[string]string{"routines/Sales.java": `public class Sales {
			public static String label(String product, String customer) { return ` + label + `; }
			public static String day(Date day) { return ` + day + `; }
			public static BigDecimal total(BigDecimal price, int qty) { return ` + total + `; }
		}`},
	})
}
