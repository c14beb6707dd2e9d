package spark

import (
	"bytes"
	"slices"
	"sort"

	"github.com/cespare/xxhash/v2"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

// partitionOf uses the top bits of a hash, which must be the same in every process.
func partitionOf(hash uint64, partitions int) int { return int(hash >> 32 * uint64(partitions) >> 32) }

// eachKey returns a function that visits the key that a component has for every step-th row of a batch.
func eachKey(l *component.Lane, target *component.Node, step int) func(*batch.Batch, func(row int, key []byte)) {
	var carrier *component.Carrier
	if target.View != nil {
		carrier = target.View.For(l)
	}
	var key []byte
	keyOf := target.Traits.Partitioning.NewKey(l)
	return func(in *batch.Batch, visit func(int, []byte)) {
		if carrier != nil {
			in, _ = carrier.View(in) // it has the input's own types, so it cannot fail
		}
		for row := 0; row < in.Len(); row += step {
			key = keyOf(key[:0], in, row)
			visit(row, key)
		}
	}
}

// shuffle sends each row of a link to the partition of its key.
func (w *worker) shuffle(link *component.Link, channel int) component.Opener {
	target, bounds := link.To, w.Bounds[slices.Index(w.job.Links, link)]
	route := func(key []byte) int { return partitionOf(xxhash.Sum64(key), w.Partitions) }
	if kindOf(target) == component.ByOrder {
		route = func(key []byte) int {
			return sort.Search(len(bounds), func(i int) bool { return bytes.Compare(bounds[i], key) > 0 })
		}
	}
	return func(r *component.Run) (component.Operator, error) {
		out, keys := w.outbox(channel), eachKey(r.Lane, target, 1)
		return sender{out, func(in *batch.Batch) {
			columns := carried(link, in)
			keys(in, func(row int, key []byte) {
				to := route(key)
				out.put(to, appendRow(out.blocks[to], columns, row))
			})
		}}, nil
	}
}

// A sample is every sampleStep-th key of a partition's first rows. A poor one only makes the partitions uneven.
const sampleStep, sampleSize = 64, 256

func (w *worker) sample(sorter *component.Node) component.Opener {
	return func(r *component.Run) (component.Operator, error) {
		keys := eachKey(r.Lane, sorter, sampleStep)
		return component.ProcessFunc(func(in *batch.Batch) error {
			if keys(in, func(_ int, key []byte) { w.Samples = append(w.Samples, bytes.Clone(key)) }); len(w.Samples) >= sampleSize {
				return errEnough
			}
			return nil
		}), nil
	}
}

// boundsOf returns the keys that cut a sample into equal parts.
func boundsOf(samples []report, partitions int) (bounds [][]byte) {
	var keys [][]byte
	for _, r := range samples {
		keys = append(keys, r.Samples...)
	}
	slices.SortFunc(keys, bytes.Compare)
	for i := 1; i < partitions && len(keys) > 0; i++ {
		bounds = append(bounds, keys[i*len(keys)/partitions])
	}
	return bounds
}
