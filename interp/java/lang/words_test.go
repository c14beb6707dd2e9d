package lang

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// The texts slide over more than a page, so that some end at its edge.
func TestWordsAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	memory := make([]byte, 3*pageSize)
	for i := range memory {
		memory[i] = "0123456789012345678901234567890123456789/:- \xb1"[random.IntN(45)]
	}
	for start := range 2 * pageSize {
		for size := range 19 {
			text := View(memory[start : start+size])
			want, err := strconv.ParseUint(text, 10, 64)
			if got, ok := SmallInteger(text); ok != (err == nil && size <= 8) || ok && got != int64(want) {
				t.Fatalf("SmallInteger(%q) = %d, %v", text, got, ok)
			}
			if got := AppendText(append(make([]byte, 0, start%40), 'x'), text); string(got) != "x"+text {
				t.Fatalf("AppendText(%q) = %q", text, got)
			}
			n := random.Int64() >> random.IntN(64) * int64(1-size%3)
			if got := AppendInteger([]byte("x"), n); string(got) != "x"+strconv.FormatInt(n, 10) {
				t.Fatalf("AppendInteger(%d) = %s", n, got)
			}
			read := []int64{0}
			if ok := SmallIntegers(read, []string{text}) == 1; ok != (err == nil && size <= 8) || ok && read[0] != int64(want) {
				t.Fatalf("SmallIntegers(%q) = %d, %v", text, read, ok)
			}
			spelled := make([]string, 2)
			if SpellIntegers(spelled, make([]SpelledInteger, 2), []int64{n, 0}, []bool{false, true}); spelled[0] != strconv.FormatInt(n, 10) || spelled[1] != "" {
				t.Fatalf("SpellIntegers(%d, null) = %q", n, spelled)
			}
		}
	}
	for digits := range 10 {
		for _, text := range []string{"1" + strings.Repeat("0", digits), "9" + strings.Repeat("9", digits)} {
			if n, _ := strconv.ParseInt(text, 10, 64); string(AppendInteger(nil, n)) != text {
				t.Errorf("AppendInteger(%s) = %s", text, AppendInteger(nil, n))
			}
		}
	}
}
