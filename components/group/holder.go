package group

import (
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
