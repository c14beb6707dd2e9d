package lang

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestFastParsersAgreeWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100000 {
		const alphabet = "01234567890123456789.-"
		letters := make([]byte, random.IntN(21))
		for i := range letters {
			letters[i] = alphabet[random.IntN(len(alphabet))]
		}
		text, bits := string(letters), 8<<random.IntN(4)
		wantInt, err := strconv.ParseInt(text, 10, bits)
		if got, thrown := ParseInteger(text, 10, bits); (thrown == nil) != (err == nil) || err == nil && got != wantInt {
			t.Fatalf("ParseInteger(%q, 10, %d) = %d, %v", text, bits, got, thrown)
		}
		want, err := strconv.ParseFloat(text, 64)
		if got, thrown := ParseFloat(text, 64); (thrown == nil) != (err == nil) || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("ParseFloat(%q) = %v, %v", text, got, thrown)
		}
	}
}

func TestShortDecimalsPrintAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100000 {
		v := float64(random.Int64N(2e11)-1e11) / math.Pow10(4+random.IntN(2)) / math.Pow10(random.IntN(2)*random.IntN(8))
		want := strconv.FormatFloat(v, 'f', -1, 64)
		if v == math.Trunc(v) {
			want += ".0"
		}
		if got := string(AppendFloat(nil, v, 64)); math.Abs(v) >= 1e-3 && got != want {
			t.Fatalf("AppendFloat(%s) = %s", want, got)
		}
	}
}
