package mapper

import (
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/join"
)

// straight speculates without a row loop, for the commonest map: one output, nothing that has to run row by row, and
// either plain left joins or a filter on the output.
type straight struct {
	*mapper
	out      *output
	filter   *deferred
	verdicts *batch.Vector
}

// newStraight returns nil for any other map.
func newStraight(m *mapping, p *mapper) *straight {
	if len(p.writers) != 1 || len(p.setVars) > 0 || m.filter != nil || !p.mayDefer ||
		slices.ContainsFunc(p.joiners, func(j *joiner) bool { return j.inner || j.filter != nil || !j.probesWholeBatch }) {
		return nil
	}
	w := p.writers[0]
	if w.output == nil || w.reject || w.rejectInner || len(w.stores) > 0 || w.filter != nil && (len(p.joiners) > 0 || !p.canDefer(w.filter)) {
		return nil
	}
	s := &straight{mapper: p, out: w.output}
	if w.filter != nil {
		s.filter, s.verdicts = newDeferred(p), batch.NewVector(lang.BooleanType)
		s.verdicts.Resize(window)
		s.filter.add(p, w.filter, s.verdicts)
	}
	return s
}

func (s *straight) mapWindows() {
	for start := 0; start < s.in.Len(); start += window {
		rows := s.out.mainRows[s.out.rows:][:min(window, s.in.Len()-start)]
		for i := range rows {
			rows[i] = int32(start + i)
		}
		if s.filter != nil {
			s.compute(s.filter, rows, len(rows))
			kept := 0
			for i, verdict := range s.verdicts.Ints[:len(rows)] {
				rows[kept] = rows[i]
				kept += int(verdict)
			}
			rows = rows[:kept]
		}
		if s.out.rows += len(rows); s.out.deferred != nil {
			s.compute(s.out.deferred, rows, s.out.rows)
		}
	}
}

// compute runs deferred expressions on some main rows and their matches.
func (s *straight) compute(d *deferred, rows []int32, end int) {
	for _, source := range d.sources {
		copy(source.rows[:], rows)
		source.consecutive = len(rows) > 0 && int(rows[len(rows)-1]-rows[0]) == len(rows)-1
		for _, j := range s.joiners {
			for i := 0; j.cursor == source.from && i < len(rows); i++ {
				if j.prober.Match(int(rows[i])) == join.None {
					source.rows[i], source.consecutive = int32(j.defaults), false
				}
			}
		}
	}
	d.pending = len(rows)
	d.settle(end)
}
