package delimited

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// splitSlowly is the dialect's rules, a byte at a time.
func splitSlowly(text string, d Dialect) (rows [][]string) {
	for text != "" {
		var row []string
		empty := d.rowSeparatorAt(text) > 0 && (d.RowFirst || d.Field == "" || !strings.HasPrefix(text, d.Field))
		for more := true; more; {
			field, quoted := "", d.Quote != 0 && text != "" && text[0] == d.Quote
			if quoted {
				field, text = unquoteSlowly(text[1:], d)
			}
			for more = false; text != ""; text = text[1:] {
				rowEnd := d.rowSeparatorAt(text)
				if more = d.Field != "" && strings.HasPrefix(text, d.Field) && (rowEnd == 0 || !d.RowFirst); more {
					text = text[len(d.Field):]
					break
				} else if rowEnd > 0 {
					text = text[rowEnd:]
					break
				} else if !quoted {
					field += text[:1]
				}
			}
			row = append(row, field)
		}
		if !empty || !d.SkipEmpty {
			rows = append(rows, row)
		}
	}
	return rows
}

func unquoteSlowly(text string, d Dialect) (field, rest string) {
	for ; text != ""; text = text[1:] {
		escaped := len(text) > 1 && (d.Backslash && text[0] == '\\' || !d.Backslash && text[0] == d.Quote && text[1] == d.Quote)
		if !escaped && text[0] == d.Quote {
			return field, text[1:]
		} else if !escaped {
			field += text[:1]
		} else if text = text[1:]; d.Backslash && strings.Contains("nrtbfeva", text[:1]) {
			field += "\n\r\t\b\f\x1b\v\a"[strings.Index("nrtbfeva", text[:1]):][:1]
		} else {
			field += text[:1]
		}
	}
	return field, ""
}

var dialects = []Dialect{
	{Field: ";", Row: "\n"},
	{Field: ";", Row: "\n", SkipEmpty: true},
	{Field: ";", Row: "\n", Quote: '"'},
	{Field: ";", Row: "\n", Quote: '"', SkipEmpty: true, Backslash: true},
	{Field: ";", Row: "|", Quote: '"'},
	{Field: ";;", Row: "\r\n"},
	{Field: "|", Row: "||", RowFirst: true},
	{Field: "||", Row: "|", SkipEmpty: true},
	{Row: "\n"},
}

func checkSplit(t *testing.T, text string, d Dialect, size int) {
	t.Helper()
	defer func(usual int) { chunkSize = usual }(chunkSize)
	chunkSize = size
	got, err := d.Split(text)
	if want := splitSlowly(text, d); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("%+v in chunks of %d: %q\ngot  %q (%v)\nwant %q", d, size, text, got, err, want)
	}
}

func TestRowsDoNotDependOnChunks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a", "bc", "n", ";", ";", "\n", "\n", "\r\n", "\r", `"`, `""`, `;"x";`, `\`, "|", " ", strings.Repeat("y", 70)}
	for range 4000 {
		var text strings.Builder
		for range random.IntN(300) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkSplit(t, text.String(), dialects[random.IntN(len(dialects))], 1<<random.IntN(12))
	}
}

func TestGridsWithOneFlaw(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	flaws := []string{"", "", ";", "\n", "\r", "\r\n", `"`}
	for range 20000 {
		text, width, ending := "", 1+random.IntN(3), []string{"\n", "\r\n"}[random.IntN(2)]
		for i := range width * (1 + random.IntN(4)) {
			if text += "abc"[:random.IntN(4)]; (i+1)%width == 0 {
				text += ending
			} else {
				text += ";"
			}
		}
		// A byte goes and something comes elsewhere, which can leave the counts right.
		lost, at := random.IntN(len(text)), random.IntN(len(text))
		text = text[:lost] + text[lost+random.IntN(2):]
		checkSplit(t, text[:at]+flaws[random.IntN(len(flaws))]+text[at:], dialects[random.IntN(3)], 64)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("a;\"b\"\"\n\";c\r\n\n\"d\"e;", uint8(2), uint8(3))
	f.Fuzz(func(t *testing.T, text string, dialect, size uint8) {
		checkSplit(t, text, dialects[int(dialect)%len(dialects)], int(size)+1)
	})
}

func TestMarksEqualTheirPortableTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for size := range 700 {
		text, alphabet := make([]byte, size), 1+random.IntN(40)
		for i := range text {
			text[i] = byte(random.IntN(alphabet) * 7)
		}
		got, want, set := make([]int32, size+64), make([]int32, size+64), markSet{0, 7, 14, 252}
		got, want = got[:findMarks(got, text, 5, set)], want[:findMarksPortable(want, text, 5, set)]
		if !slices.Equal(got, want) {
			t.Fatalf("%v: got %v, want %v", text, got, want)
		}
	}
}
