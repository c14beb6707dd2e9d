package xlsx

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components/excel/sheet"
)

// cellsOf reads a sheet through a window of the given size.
func cellsOf(xml string, window int) (string, error) {
	r := &sheetReader{content: strings.NewReader(xml), window: window, shared: []string{"zero"}, epoch: sheet.From1900}
	var text strings.Builder
	for {
		var block sheet.Block
		err := r.fill(&block)
		for _, row := range block.Rows {
			for _, cell := range row.Cells {
				fmt.Fprintf(&text, "%s=%d:%q ", sheet.Reference(row.Index, int(cell.Column)), cell.Kind, cell.Text)
			}
		}
		if err != nil {
			return text.String(), err
		}
	}
}

const unusualSheet = `<?xml version="1.0"?><x:worksheet xmlns:x="urn:x"><!-- <row> --><x:sheetData>
<x:row><x:c t='s'><x:v>0</x:v></x:c><x:c r = "C1"><x:f>1>0</x:f><x:v> 1E-3 </x:v></x:c><x:c/></x:row><x:row r="3"/>
<x:row><x:c t="inlineStr"><x:is><x:r><x:t>a&amp;</x:t></x:r><x:r><x:t><![CDATA[<b>]]>_x000D_</x:t></x:r><x:rPh><x:t>no</x:t></x:rPh></x:is></x:c>
<x:c t="d"><x:v>1970-01-01T12:00:00Z</x:v></x:c><x:c t="e"><x:v>#N/A</x:v></x:c><x:c><x:f>A1</x:f><x:v/></x:c></x:row></x:sheetData></x:worksheet>`

func TestEveryWindowGivesTheSameCells(t *testing.T) {
	const want = `A1=1:"zero" C1=2:"1E-3" D1=0:"" A4=1:"a&<b>\r" B4=3:"25569.5" C4=5:"#N/A" D4=5:"" `
	for window := 1; window <= len(unusualSheet); window++ {
		if got, err := cellsOf(unusualSheet, window); got != want || err != io.EOF {
			t.Fatalf("window %d: %s, %v", window, got, err)
		}
		if _, err := cellsOf(unusualSheet[:window-1], 64); err == io.EOF {
			t.Fatalf("a sheet that is cut at byte %d was accepted", window-1)
		}
	}
}

func TestDamageIsPlaced(t *testing.T) {
	for row, want := range map[string]string{
		`<row><c t="s"><v>1</v></c></row>`:  `after row 1, the cell A2 holds "1"`,
		`<row><c><v>1,5</v></c></row>`:      `the cell A2 holds "1,5"`,
		`<row r="1"/>`:                      `a row has the number "1"`,
		`<row><c r="B2"/><c r="A2"/></row>`: `the cell C2 is out of place`,
	} {
		if _, err := cellsOf("<worksheet><row/>"+row+"</worksheet>", 64); !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", row, err)
		}
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(unusualSheet)
	f.Fuzz(func(t *testing.T, xml string) {
		whole, wholeErr := cellsOf(xml, len(xml)+1)
		if pieces, err := cellsOf(xml, 7); pieces != whole || (err == io.EOF) != (wholeErr == io.EOF) {
			t.Fatalf("%s, %v; but in one piece %s, %v", pieces, err, whole, wholeErr)
		}
		w := &sheetWriter{table: &sheet.Table{Placed: true, Header: true, Columns: []sheet.Column{{Width: 3}}, Rows: func(func([]sheet.Cell) bool) {}}}
		if w.load(xml) == nil {
			_ = w.write(io.Discard)
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add("a<&>\"\r\n\x01_x0041_\uFFFF &lt;")
	f.Fuzz(func(t *testing.T, text string) {
		text = cmp.Or(strings.ToValidUTF8(text, ""), "a")
		s := &scanner{doc: "<is><t>" + escaped(text) + "</t></is>"}
		s.next()
		if got, _ := s.richText(false); got != text {
			t.Fatalf("%q came back as %q", text, got)
		}
	})
}
