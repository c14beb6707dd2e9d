package spark

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/rows"
)

// A large lookup is partitioned without moving the main rows, so they keep their order. Each main partition asks for
// the hashes of its keys, the lookup offers each row under the hash of its key, and a worker for each range of hashes
// matches the two. A partition thus gets every row that it can match, those of one key in their order, and few others.

// A request is a word: the low bits of a hash, above the partition that asks.
const askerBits = 20

// MaxPartitions is the most partitions that a run can have.
const MaxPartitions = 1 << askerBits

// keyHasher takes 1.0 and 1.00 as one key, which at worst sends a row too many.
type keyHasher []byte

func (h *keyHasher) hash(columns []*batch.Vector, row int) uint64 {
	key := (*h)[:0]
	for _, v := range columns {
		key = rows.AppendKey(key, v, row, true)
	}
	*h = key
	return xxhash.Sum64(key)
}

func (w *worker) ask(j component.Join) component.Opener {
	return func(r *component.Run) (component.Operator, error) {
		out, key := w.outbox(1), batch.NewCursor(j.Schema)
		var stores []func()
		for i, unit := range j.Keys {
			stores = append(stores, r.Java.Store(unit, key, i))
		}
		computeKey := func() {
			for _, store := range stores {
				store()
			}
		}
		var hasher keyHasher
		var recent [1 << 12]uint64 // keeps a frequent key from flooding one worker
		return sender{out, func(in *batch.Batch) {
			for range r.Rows(in) {
				if lang.Try(computeKey) != nil { // the component will meet it too, if the row gets that far
					continue
				}
				hash := hasher.hash(key.Cols, 0)
				if seen := &recent[hash%uint64(len(recent))]; *seen != hash || hash == 0 {
					to := partitionOf(hash, w.Partitions)
					out.put(to, binary.LittleEndian.AppendUint64(out.blocks[to], hash<<askerBits|uint64(w.partition)))
					*seen = hash
				}
			}
		}}, nil
	}
}

// An offer is a hash, the length of a row, and the row.
const offerHead = 8 + 4

func (w *worker) offer(j component.Join) component.Opener {
	return func(*component.Run) (component.Operator, error) {
		out := w.outbox(1)
		var hasher keyHasher
		return sender{out, func(in *batch.Batch) {
			var keys []*batch.Vector
			for _, column := range j.Columns {
				keys = append(keys, in.Cols[column])
			}
			columns := carried(j.Link, in)
			for row := range in.Len() {
				hash := hasher.hash(keys, row)
				to := partitionOf(hash, w.Partitions)
				start := len(out.blocks[to])
				block := appendRow(append(binary.LittleEndian.AppendUint64(out.blocks[to], hash), 0, 0, 0, 0), columns, row)
				binary.LittleEndian.PutUint32(block[start+8:], uint32(len(block)-start-offerHead))
				out.put(to, block)
			}
		}}, nil
	}
}

// match reads requests on channel 1 and offers on channel 2.
func (w *worker) match() error {
	var requests []uint64
	block, err := w.in.next(1)
	for ; block != nil; block, err = w.in.next(1) {
		for word := range slices.Chunk(block, 8) {
			requests = append(requests, binary.LittleEndian.Uint64(word))
		}
	}
	if err != nil {
		return err
	}
	slices.Sort(requests)
	requests = slices.Compact(requests)
	out := w.outbox(1)
	for block, err = w.in.next(2); block != nil; block, err = w.in.next(2) {
		for len(block) > 0 {
			wanted, end := binary.LittleEndian.Uint64(block)<<askerBits, offerHead+binary.LittleEndian.Uint32(block[8:])
			for at, _ := slices.BinarySearch(requests, wanted); at < len(requests) && requests[at]-wanted < MaxPartitions; at++ {
				to := int(requests[at] - wanted)
				out.put(to, append(out.blocks[to], block[offerHead:end]...))
			}
			block = block[end:]
		}
	}
	if err != nil {
		return err
	}
	return out.End()
}
