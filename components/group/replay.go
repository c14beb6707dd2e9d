package group

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/rows"
	"github.com/jobscript/jobscript/interp/spill"
)

// holder is embedded by the operators that hold rows. It gives their memory and files back however they end.
type holder struct {
	run   *component.Run
	space *spill.Space
	codec *rows.Codec
}

func newHolder(r *component.Run) holder {
	return holder{run: r, space: spill.Open(r.Context(), r.Limits()), codec: &rows.Codec{}}
}

// End implements [component.Operator].
func (h *holder) End() error {
	h.space.Close()
	return nil
}

// Abort implements [component.Aborter].
func (h *holder) Abort() { h.space.Close() }

// replay reads encoded rows back as a source, on one of its threads.
type replay struct {
	lane   *component.Lane
	codec  *rows.Codec
	source spill.Source
	send   func(b *batch.Batch)

	chunk spill.Chunk
	batch *batch.Batch
}

func (h *holder) newReplay(l *component.Lane, source spill.Source, schema batch.Schema, send func(*batch.Batch)) *replay {
	return &replay{lane: l, codec: h.codec, source: source, send: send, batch: batch.New(schema)}
}

func (r *replay) Claim() (bool, error) { return r.source.Claim(&r.chunk), nil }

func (r *replay) Emit() error {
	r.chunk.Load()
	decode(r.codec, r.chunk.Values, r.batch, r.chunk.First)
	if !r.lane.Recycles() {
		r.chunk.Abandon()
	}
	r.lane.LastBatch()
	r.send(r.batch)
	return nil
}
