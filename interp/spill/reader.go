package spill

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/rows"
)

// Decode makes b the encoded rows. Its strings are views into them, and its origins count from first.
func Decode(codec *rows.Codec, values [][]byte, b *batch.Batch, first int64) {
	b.Resize(len(values))
	for row, value := range values {
		codec.ReadRow(value, b.Cols, row)
		b.Origin[row] = first + int64(row)
	}
}

// NewReader returns one thread's reader of a source whose values are rows. It gives each chunk to send.
func NewReader(l *component.Lane, codec *rows.Codec, source Source, schema batch.Schema, send func(*batch.Batch)) component.ChunkReader {
	return &reader{lane: l, codec: codec, source: source, send: send, batch: batch.New(schema)}
}

type reader struct {
	lane   *component.Lane
	codec  *rows.Codec
	source Source
	send   func(*batch.Batch)

	chunk Chunk
	batch *batch.Batch
}

func (r *reader) Claim() (bool, error) { return r.source.Claim(&r.chunk), nil }

func (r *reader) Emit() error {
	r.chunk.Load()
	Decode(r.codec, r.chunk.Values, r.batch, r.chunk.First)
	if !r.lane.Recycles() { // what follows may keep the strings
		r.chunk.Abandon()
	}
	r.lane.LastBatch()
	r.send(r.batch)
	return nil
}
