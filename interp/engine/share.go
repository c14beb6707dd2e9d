package engine

import (
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Share is what other processes have done for a component. The engine still begins and ends the component and fires
// its triggers, but sends it no rows and loads none of its lookups.
type Share struct {
	// Open opens a [component.Producer] that delivers what they left. It is nil for a component of a lookup.
	Open component.Opener
	// Sent counts the rows along the links that Open's operator does not send them along again.
	Sent    map[*component.Link]int64
	Dropped []DropCount
	Globals map[string]lang.Object
}

// distribute offers the subjob to other processes, and takes in their counts.
func (s *subjob) distribute(start *component.Node) *Failure {
	st := s.newStage(start)
	failure := st.main.guard(func() (err error) {
		s.shares, err = s.options.Distribute(st.run)
		return err
	})
	if failure != nil { // the job would not have failed by itself
		s.refusedData.Store(true)
	}
	for _, n := range s.job.Nodes {
		share := s.shares[n]
		if share == nil {
			continue
		}
		for link, rows := range share.Sent {
			s.tally.counter(link).Add(rows)
		}
		for _, d := range share.Dropped {
			s.droppedElsewhere(d)
		}
		if share.Open == nil {
			s.setSharedGlobals(n)
		}
	}
	return failure
}

func (s *subjob) droppedElsewhere(more DropCount) {
	s.tally.mu.Lock()
	defer s.tally.mu.Unlock()
	d := s.tally.dropsOf(more.Node, more.Partly)
	d.Rows += more.Rows
	for _, text := range more.First[:min(len(more.First), maxShownDrops-len(d.First))] {
		d.First = append(d.First, s.secrets.hide(text))
		s.printf("%s\n", text)
	}
}

func (s *subjob) setSharedGlobals(n *component.Node) {
	if share := s.shares[n]; share != nil {
		for key, value := range share.Globals {
			s.env.Globals.Set(key, value)
		}
	}
}

func (s *subjob) opener(n *component.Node) component.Opener {
	if share := s.shares[n]; share != nil {
		return share.Open
	}
	return n.Open
}

// replay delivers what was left for a whole segment before any of it ends, so that a failure still commits nothing.
// Sinks come last, so that they get no rows if the rest fails.
func (st *stage) replay() *Failure {
	for _, sinks := range []bool{false, true} {
		for _, n := range st.planOf(st.node).nodes {
			if st.shares[n] == nil || n != st.node && n.Traits.Blocks || (n.Traits.Partitioning.Kind == component.Assembled) != sinks {
				continue
			}
			other := st.stageOf(n)
			if failure := other.alone(other.op.(component.Producer).Produce); failure != nil {
				return failure
			}
		}
	}
	return nil
}
