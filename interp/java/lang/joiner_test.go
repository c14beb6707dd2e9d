package lang

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestJoinerEqualsPlainConcatenation(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	source := make([]byte, 3*pageSize)
	for i := range source {
		source[i] = byte(random.Uint32())
	}
	piece := func(longest int) string {
		if random.IntN(8) == 0 {
			return ""
		}
		return View(source[pageSize-100+random.IntN(200):][:random.IntN(longest)])
	}
	var j Joiner
	for range 2000 {
		rows := make([]string, random.IntN(9))
		j.Reset(len(rows))
		for range 1 + random.IntN(4) {
			values, after := make([]string, len(rows)), piece(20)
			for row := range rows {
				values[row] = piece(100)
				rows[row] += values[row] + after
			}
			j.Add(values, after)
		}
		want, wantEnds := "x", make([]int, len(rows))
		for row, text := range rows {
			want += text
			wantEnds[row] = len(want)
		}
		ends := make([]int, len(rows))
		if got := j.Append([]byte("x"), ends); string(got) != want || !slices.Equal(ends, wantEnds) {
			t.Fatalf("got %q %v, want %q %v", got, ends, want, wantEnds)
		}
		portable := slices.Grow([]byte("x"), j.Room())
		if joinRowsPortable(portable, j.columns, ends); string(portable[:len(want)]) != want || !slices.Equal(ends, wantEnds) {
			t.Fatalf("the portable twin gave %q %v, want %q %v", portable[:len(want)], ends, want, wantEnds)
		}
	}
}
