package spill

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/interp/component"
)

func TestIndexFindsTheValuesInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for round := range 9 {
		keep, keys := Keep(round%3), randomKeys(random, 3000)
		space := Open(t.Context(), component.Limits{Threads: 2, Memory: 1 << (10 * (round / 3))})
		index, all := space.NewIndex(keep), map[string][]string{}
		for i, key := range keys[:2500] {
			value := strings.Repeat(strconv.Itoa(i), random.IntN(3)*random.IntN(200))
			index.Add(key, []byte(value))
			all[string(key)] = append(all[string(key)], value)
		}
		index.Finish()
		var finder Finder
		slices.SortFunc(keys, slices.Compare)
		for _, key := range slices.CompactFunc(keys, slices.Equal) {
			var got []string
			for value, next, found := finder.Find(index, key); found; value, next = finder.At(index, next) {
				if got = append(got, string(value)); next == 0 {
					break
				}
			}
			want := all[string(key)]
			if keep == KeepFirst && want != nil {
				want = want[:1]
			} else if keep == KeepLast && want != nil {
				want = want[len(want)-1:]
			}
			if !slices.Equal(got, want) {
				t.Fatalf("round %d: %q has %d values, want %d, or they differ", round, key, len(got), len(want))
			}
		}
		space.Close()
	}
}
