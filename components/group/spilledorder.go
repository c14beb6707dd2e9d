package group

import (
	"encoding/binary"

	"github.com/jobscript/jobscript/interp/java/hashorder"
	"github.com/jobscript/jobscript/interp/spill"
)

// inMapOrder is mapOrder for results on disk. It merges them into the order in which Talend would have put their
// entries in its map, deals them to the map's shards, orders each shard alone, and merges those.
func (r *results) inMapOrder(space *spill.Space) spill.Source {
	var (
		history hashorder.History
		shards  [hashorder.Shards]*spill.Log
		chunk   spill.Chunk
		key     [8]byte // the hash code and the rank
	)
	dealt := space.NewFile()
	for i := range shards {
		shards[i] = dealt.NewLog()
	}
	previous := ^uint64(0)
	for source := space.Merge(r.logs); source.Claim(&chunk); {
		chunk.Load()
		for i, value := range chunk.Values {
			birth, hash := binary.BigEndian.Uint64(chunk.Keys[i]), int32(binary.BigEndian.Uint32(chunk.Keys[i][8:]))
			if birth != previous {
				previous = birth
				binary.BigEndian.PutUint64(key[:], uint64(hash)<<32|uint64(history.Add(hash)))
			}
			shards[hashorder.ShardOf(hash)].Append(key[:], value)
		}
	}
	r.file.Close()
	ordered := space.NewFile()
	space.Parallel(len(shards), func(i int) {
		part := space.Part(space.Threads())
		defer part.Close()
		shards[i].Flush()
		shards[i] = sortShard(part, shards[i], &history).Into(ordered)
	})
	dealt.Close()
	return space.Merge(shards[:])
}

// sortShard returns a sorter with the shard's rows, keyed by their bucket and their place in it.
func sortShard(space *spill.Space, shard *spill.Log, history *hashorder.History) *spill.Sorter {
	var (
		chunk spill.Chunk
		keys  []hashorder.Key
	)
	keyOf := func(saved []byte) hashorder.Key {
		return hashorder.Key{Hash: int32(binary.BigEndian.Uint32(saved)), Rank: binary.BigEndian.Uint32(saved[4:])}
	}
	for source := shard.Source(); source.Claim(&chunk); {
		chunk.Load()
		for _, saved := range chunk.Keys {
			if key := keyOf(saved); len(keys) == 0 || key != keys[len(keys)-1] {
				keys = append(keys, key)
			}
		}
	}
	buckets, places := history.Buckets(), make([]uint32, len(keys))
	for place, i := range history.Order(keys, nil) {
		if places[i] = uint32(place); buckets < hashorder.Shards { // too small for a tree, and shards share buckets
			places[i] = keys[i].Rank
		}
	}
	var records spill.Records
	sorter, at, key := space.NewSorter(), 0, make([]byte, 8, 16)
	for source := shard.Source(); source.Claim(&chunk); {
		chunk.Load()
		for i, saved := range chunk.Keys {
			if keyOf(saved) != keys[at] {
				at++
			}
			binary.BigEndian.PutUint64(key, uint64(hashorder.Bucket(keys[at].Hash, buckets))<<32|uint64(places[at]))
			records.Append(key, chunk.Values[i])
		}
		sorter.Add(&records)
	}
	return sorter
}
