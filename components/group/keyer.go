package group

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/rows"
	"github.com/jobscript/jobscript/interp/spill"
)

// keyer makes the keys of a batch on one thread.
type keyer struct {
	spill.Keys
	// ignoreScale makes 1.0 and 1.00 the same key.
	ignoreScale bool

	encoded []byte
	keys    []string
}

// load makes a key of the first n rows of some columns.
func (k *keyer) load(vectors []*batch.Vector, n int) {
	switch k.Reset(); {
	case len(vectors) == 1 && vectors[0].Storage == batch.InStrings:
		k.AppendStrings(vectors[0].Strings[:n], vectors[0].Null)
	case len(vectors) == 1 && vectors[0].Storage == batch.InInts:
		k.AppendInts(vectors[0].Ints[:n], vectors[0].Null)
	default:
		encoded, keys := k.encoded[:0], batch.Resized(k.keys[:0], n)
		for row := range keys {
			start := len(encoded)
			for _, v := range vectors {
				encoded = rows.AppendKey(encoded, v, row, k.ignoreScale)
			}
			keys[row] = lang.View(encoded[start:])
		}
		k.encoded, k.keys = encoded, keys
		k.AppendStrings(keys, nil)
	}
}

func pickColumns(reuse []*batch.Vector, in *batch.Batch, columns []int) []*batch.Vector {
	reuse = reuse[:0]
	for _, column := range columns {
		reuse = append(reuse, in.Cols[column])
	}
	return reuse
}
