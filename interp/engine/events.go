package engine

import (
	"slices"
	"time"

	"github.com/jobscript/jobscript/interp/component"
)

// post queues an event for each catcher that wants it. A catcher is not told of what its own subjob does, which in
// Talend recurses until the stack overflows.
func (j *jobRun) post(event component.Event) {
	event.Moment = time.Now()
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, catcher := range j.catchers {
		if catcher.Catches&event.Kind != 0 && !slices.Contains(j.catching, catcher) {
			j.posted[catcher] = append(j.posted[catcher], event)
		}
	}
}

func (j *jobRun) announce(event component.Event) *Failure {
	j.post(event)
	return j.deliver(event.Kind)
}

// deliver runs each catcher of that kind that has events waiting, and returns the first failure.
func (j *jobRun) deliver(kind component.EventKind) (first *Failure) {
	for _, catcher := range j.catchers {
		if catcher.Catches&kind != 0 && !slices.Contains(j.catching, catcher) && !j.halted() {
			if failure := j.runCatcher(catcher); first == nil {
				first = failure
			} else {
				j.settle(failure)
			}
		}
	}
	return first
}

func (j *jobRun) runCatcher(catcher *component.Node) *Failure {
	if len(j.catching) == 0 {
		j.catcherTurn.Lock()
		defer j.catcherTurn.Unlock()
	}
	inner := *j
	j.mu.Lock()
	inner.caught, j.posted[catcher] = j.posted[catcher], nil
	j.mu.Unlock()
	if len(inner.caught) == 0 {
		return nil
	}
	inner.catching = append(slices.Clip(j.catching), catcher)
	return inner.subjob(catcher.Subjob)
}

// announceBegin and announceEnd tell the catchers about a component.
func (st *stage) announceBegin() *Failure {
	if !st.node.Timed {
		return nil
	}
	st.began = time.Now()
	return st.announce(component.Event{Kind: component.Timed, Origin: st.node})
}

func (st *stage) announceEnd() *Failure {
	for _, link := range st.node.Out {
		if link.Monitored {
			st.post(component.Event{Kind: component.Metered, Link: link, Rows: st.sent[link]})
		}
	}
	if !st.node.Timed {
		return nil
	}
	return st.announce(component.Event{Kind: component.Timed, Origin: st.node, Ended: true, Took: time.Since(st.began)})
}

// count notes rows that were committed along a Counted link.
func (st *stage) count(link *component.Link, rows int64) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.sent == nil {
		st.sent = map[*component.Link]int64{}
	}
	st.sent[link] += rows
	st.rowsAlong[link] += rows
}

func (st *stage) Announce(event component.Event) error {
	if failure := st.announce(event); failure != nil {
		return failure
	}
	return nil
}

func (st *stage) Post(event component.Event) { st.post(event) }

func (st *stage) Caught() []component.Event { return st.caught }

func (st *stage) RowsAlong(link *component.Link) int64 {
	st.mu.Lock()
	defer st.mu.Unlock()
	return st.rowsAlong[link]
}
