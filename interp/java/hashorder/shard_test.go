package hashorder

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestShardsGiveTheOrderOfTheWholeMap(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 300 {
		hashes := make([]int32, 25+random.IntN(2000))
		spread, shift := 1+random.Int32N(5000), random.IntN(12) // few values, far apart, make trees
		var history History
		var shards [Shards][]Key
		for i := range hashes {
			hashes[i] = random.Int32N(spread) << shift
			shard := &shards[ShardOf(hashes[i])]
			*shard = append(*shard, Key{hashes[i], uint32(history.Add(hashes[i]))})
		}
		var got []int
		for _, keys := range shards {
			for _, i := range history.Order(keys, nil) {
				got = append(got, int(keys[i].Rank))
			}
		}
		buckets := history.Buckets()
		slices.SortStableFunc(got, func(a, b int) int { return Bucket(hashes[a], buckets) - Bucket(hashes[b], buckets) })
		if !slices.Equal(got, Order(hashes)) {
			t.Fatalf("round %d: the shards give another order", round)
		}
	}
}
