package group

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/rows"
	"github.com/jobscript/jobscript/interp/spill"
)

// backlog is the rows that tUniqRow got after its keys outgrew their space. They wait in a log until the input ends.
// Their keys are then judged a partition at a time, and the log is replayed with the verdicts.
type backlog struct {
	rows *spill.Log
	keys *dividedKeys
	// verdicts has two bits for each row.
	verdicts []uint32
	replayed spill.Source
}

const verdictsInWord = 16

// dividedKeys is a set of keys that outgrew its space, and the keys that came later, each with the number of its row.
type dividedKeys struct {
	depth        int
	known, later *spill.Partitions
	key          []byte
}

func (s *seen) mustOverflow(rows int) bool { return s.Len() > fewestGroups && !s.Fits(rows) }

func (s *seen) divide(space *spill.Space, depth int) *dividedKeys {
	d := &dividedKeys{depth: depth, known: space.NewPartitions(), later: space.NewPartitions()}
	s.Save(d.known, depth, func(saved []byte, _ []uint64, hash uint64) ([]byte, uint64) { return saved, hash })
	s.Free()
	return d
}

func (d *dividedKeys) add(keys *spill.Keys, i int, rowNumber []byte) {
	d.key = keys.Save(d.key[:0], i)
	d.later.Of(keys.Hashes[i], d.depth).Append(d.key, rowNumber)
}

func (d *deduplicator) newBacklog() *backlog {
	return &backlog{rows: d.space.NewFile().NewLog(), keys: d.seen.divide(d.space, 0)}
}

func (b *backlog) add(keys *spill.Keys, encoded *rows.Encoded) {
	var number [binary.MaxVarintLen64]byte
	for row := range keys.Hashes {
		b.keys.add(keys, row, binary.AppendUvarint(number[:0], uint64(b.rows.Len())))
		b.rows.Append(nil, encoded.Row(row))
	}
}

// judge gives the later keys their verdicts, and returns how many of them were new.
func (d *dividedKeys) judge(u *uniqueness, space *spill.Space, into []uint32) int64 {
	var uniques atomic.Int64
	d.later.Flush()
	space.Parallel(len(d.later.Logs), func(partition int) {
		if d.later.Logs[partition].Len() > 0 {
			part := space.Part(space.Threads())
			defer part.Close()
			uniques.Add(d.judgePartition(u, part, partition, into))
		}
	})
	d.known.Close()
	d.later.Close()
	return uniques.Load()
}

func (d *dividedKeys) judgePartition(u *uniqueness, space *spill.Space, partition int, into []uint32) (uniques int64) {
	var (
		chunk    spill.Chunk
		keys     spill.Keys
		verdicts []verdict
		deeper   *dividedKeys
	)
	seen := u.newSeen(space)
	seen.Restore(d.known.Logs[partition], nil)
	for source := d.later.Logs[partition].Source(); source.Claim(&chunk); {
		chunk.Load()
		keys.Restore(chunk.Keys)
		if deeper == nil && d.depth+1 < spill.MaxDepth && seen.mustOverflow(len(chunk.Keys)) {
			deeper = seen.divide(space, d.depth+1)
		}
		if deeper != nil {
			for i, number := range chunk.Values {
				deeper.add(&keys, i, number)
			}
			continue
		}
		verdicts = seen.judge(&keys, verdicts)
		for i, v := range verdicts {
			if v == firstRow {
				uniques++
			} else {
				row, _ := binary.Uvarint(chunk.Values[i])
				atomic.OrUint32(&into[row/verdictsInWord], uint32(v)<<(row%verdictsInWord*2))
			}
		}
	}
	if deeper != nil {
		uniques += deeper.judge(u, space, into)
	}
	return uniques
}

// HasDeferred implements [component.Deferrer].
func (d *deduplicator) HasDeferred() bool { return d.backlog.Load() != nil }

// NewReader is first called before any other thread has started.
func (d *deduplicator) NewReader(l *component.Lane) component.ChunkReader {
	b := d.backlog.Load()
	if b.replayed == nil {
		b.rows.Flush()
		b.verdicts = spill.NewArray[uint32](d.space).Extend(b.rows.Len()/verdictsInWord + 1)
		d.uniques += b.keys.judge(d.uniqueness, d.space, b.verdicts)
		b.replayed = b.rows.Source()
	}
	var verdicts []verdict
	router, sentBefore := d.newRouter(l), d.rows-int64(b.rows.Len())
	return spill.NewReader(l, d.codec, b.replayed, l.Node.Schema, func(rows *batch.Batch) {
		verdicts = verdicts[:0]
		for i, row := range rows.Origin {
			verdicts = append(verdicts, verdict(b.verdicts[row/verdictsInWord]>>(row%verdictsInWord*2)&3))
			rows.Origin[i] += sentBefore
		}
		router.send(rows, verdicts)
	})
}
