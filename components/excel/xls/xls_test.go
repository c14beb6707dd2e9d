package xls

import (
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components/excel/sheet"
)

func written(t testing.TB, previous []byte, texts []string) []byte {
	table := &sheet.Table{Sheet: "S", KeepsSheet: true, Columns: []sheet.Column{{Width: 9}}, Count: len(texts), Rows: func(yield func([]sheet.Cell) bool) {
		for _, text := range texts {
			yield([]sheet.Cell{{Kind: sheet.Text, Text: text}})
		}
	}}
	var file bytes.Buffer
	if err := Write(&file, bytes.NewReader(previous), int64(len(previous)), table); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// The texts cross Continue records, and the file outgrows the part of the allocation table that its header lists.
func TestLongTextsSurviveAppending(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var texts []string
	for range 900 {
		texts = append(texts, strings.Repeat([]string{"é", "語", "😀"}[random.IntN(3)], 1+random.IntN(9000)))
	}
	file := written(t, written(t, nil, texts[:300]), texts[300:])
	if len(file) < inHeader*perSector*sectorSize {
		t.Fatalf("the file has only %d bytes", len(file))
	}
	book, err := Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	var block sheet.Block
	fill, _ := book.Sheets[0].Open()
	if err := fill(&block); err != io.EOF || !slices.EqualFunc(block.Cells, texts, func(c sheet.Cell, text string) bool { return c.Text == text }) {
		t.Fatalf("the %d cells differ: %v", len(block.Cells), err)
	}
}

func TestPackedNumbers(t *testing.T) {
	for packed, want := range map[uint32]float64{0x3FF00000: 1, 0x3FF00001: 0.01, 0x004B5646: 1234321, 0x004B5647: 12343.21, 0xFFFFFFFE: -1} {
		if got := unpackNumber(packed); got != want {
			t.Errorf("%#x is %v, want %v", packed, got, want)
		}
	}
}

func FuzzWorkbookStream(f *testing.F) {
	file := written(f, nil, []string{"a", "語"})
	c, err := readContainer(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(bytes.TrimRight(c.workbook, "\x00"), []byte{0, 0, 0})
	f.Fuzz(func(t *testing.T, start, end []byte) {
		book, err := (&container{workbook: slices.Concat(start, end)}).book()
		for i := 0; err == nil && i < len(book.Sheets); i++ {
			if fill, _ := book.Sheets[i].Open(); fill(new(sheet.Block)) == nil {
				t.Fatal("the sheet neither ends nor fails")
			}
		}
	})
}
