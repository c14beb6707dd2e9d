package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// dataset is a generated input file.
type dataset struct {
	file           string
	header, footer string
	rows           int
	// row returns row i, with its ending.
	row func(r *rand.Rand, i int) string
}

func scaled(rows int) int { return max(int(float64(rows)**scale), 1) }

func (d dataset) generate(folder string) error {
	path := filepath.Join(folder, d.file)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	file, err := os.Create(path + ".tmp")
	if err != nil {
		return err
	}
	out, random := bufio.NewWriterSize(file, 1<<20), rand.New(rand.NewPCG(1, uint64(len(d.file))))
	fmt.Fprint(out, d.header)
	for i := range scaled(d.rows) {
		fmt.Fprint(out, d.row(random, i))
	}
	fmt.Fprint(out, d.footer)
	if err := errors.Join(out.Flush(), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// word returns a capitalised word of the given number of letters, give or take a few.
func word(r *rand.Rand, letters int) string {
	text := make([]byte, max(letters-3+r.IntN(7), 2))
	for i := range text {
		text[i] = byte('a' + r.IntN(26))
	}
	return strings.ToUpper(string(text[:1])) + string(text[1:])
}

func day(r *rand.Rand) string {
	return time.Date(2015, 1, 1+r.IntN(3650), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

// sales is the input of the workloads that have no lookup. There are 100,000 customers.
var sales = dataset{file: "sales.csv", header: "id;customer;product;day;qty;price\n", rows: 5_000_000, row: func(r *rand.Rand, i int) string {
	return fmt.Sprintf("%d;C%06d;%s;%s;%d;%d.%02d\n", i+1, r.IntN(100_000), word(r, 9), day(r), 1+r.IntN(20), r.IntN(500), r.IntN(100))
}}

const (
	salesColumns = "id:Integer customer:String product:String day:Date qty:Integer price:BigDecimal"
	salesDuckDB  = `read_csv('sales.csv', delim=';', header=true, quote='', auto_detect=false,
		columns={id:'INTEGER', customer:'VARCHAR', product:'VARCHAR', day:'DATE', qty:'INTEGER', price:'DECIMAL(9,2)'})`
	salesPolars = `pl.scan_csv('sales.csv', separator=';', quote_char=None,
		schema={'id':pl.Int32, 'customer':pl.String, 'product':pl.String, 'day':pl.Date, 'qty':pl.Int32, 'price':pl.Decimal(9,2)})`
)
