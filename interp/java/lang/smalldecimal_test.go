package lang

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/interp/java/decimal"
)

func TestSmallDecimalAgreesWithParse(t *testing.T) {
	const alphabet = "01234567890123456789...-+e /:>\x00\xb0"
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		text := make([]byte, random.IntN(10))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		want, err := decimal.Parse(string(text))
		plain := err == nil && len(text) <= 8 && !strings.ContainsAny(string(text), "-+e")
		read := make([]Decimal, 1)
		if ok, got := SmallDecimals(read, []string{string(text)}) == 1, &read[0]; ok != plain || ok && *got != want {
			t.Fatalf("%q gives %v, %t; want %v, %t", text, got, ok, want, plain)
		}
	}
}
