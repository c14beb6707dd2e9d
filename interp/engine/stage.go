package engine

import (
	"fmt"
	"slices"
	"time"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/policy"
)

// stage is an open component. It is the component's [component.Host].
type stage struct {
	*subjob
	node *component.Node
	op   component.Operator
	run  *component.Run
	main *lane

	rowsIn, rowsOut int64
	// sequenced is the first chunk that has not passed the component's Sequenced call. The schedule guards it.
	sequenced int64

	began time.Time                 // if it is Timed
	sent  map[*component.Link]int64 // along the Counted links
	pools map[*component.Link]*pool
}

func (s *subjob) newStage(n *component.Node) *stage {
	st := &stage{subjob: s, node: n}
	st.main = newLane(st, nil)
	st.run = &component.Run{Lane: st.main.api, Host: st}
	return st
}

func (st *stage) close() {
	st.open = slices.DeleteFunc(st.open, func(other *stage) bool { return other == st })
}

func (st *stage) end() *Failure {
	if failure := st.alone(st.op.End); failure != nil {
		return failure
	}
	if failure := st.awaitIterations(); failure != nil {
		return failure
	}
	st.close()
	for _, global := range st.node.Spec.Globals {
		switch global.Counts {
		case component.CountsInput:
			st.run.SetGlobal(global.Name, int32(st.rowsIn))
		case component.CountsOutput:
			st.run.SetGlobal(global.Name, int32(st.rowsOut))
		}
	}
	st.setSharedGlobals(st.node)
	return st.announceEnd()
}

func (st *stage) abort() {
	_ = st.awaitIterations() // the subjob has its failure already
	st.close()
	if aborter, ok := st.op.(component.Aborter); ok {
		if failure := st.main.guard(func() error { aborter.Abort(); return nil }); failure != nil {
			st.Noticef("%v", failure.Err)
		}
	}
}

func (st *stage) Lookup(link *component.Link) (component.Operator, error) {
	op, failure := st.loadLookup(link)
	switch {
	case failure != nil:
		return nil, failure
	case op == nil:
		return nil, fmt.Errorf("nothing feeds the lookup %s", link.Name)
	}
	return op, nil
}

func (st *stage) Resource(key string) component.Resource { return st.resource(key) }

func (st *stage) Keep(key string, r component.Resource) { st.keep(key, r) }

func (st *stage) Hide(secret string) { st.secrets.add(secret) }

func (st *stage) Noticef(format string, args ...any) {
	st.printf("%s: %s\n", st.node.Name, fmt.Sprintf(format, args...))
}

func (st *stage) Lose(rows int64, reason error) {
	st.printf("%s: %s: %v\n", st.node.Span, st.node.Name, reason)
	st.tally.lost.Add(rows)
	if !st.job.Policy.Has(policy.DroppedRows) {
		st.tally.losing.Store(true)
	}
}

func (st *stage) RowsIn() int64 { return st.rowsIn }

func (st *stage) Limits() component.Limits { return st.options.Limits }
