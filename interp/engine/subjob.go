package engine

import (
	"slices"
	"time"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// subjob is one run of one subjob, with its lookups, merges and iterations. One goroutine drives it.
type subjob struct {
	*jobRun
	open    []*stage // in the order they began
	lookups map[*component.Link]component.Operator
	cursors map[*typed.Row]*batch.Cursor
	shares  map[*component.Node]*Share
}

func newSubjob(j *jobRun) *subjob {
	return &subjob{jobRun: j, lookups: map[*component.Link]component.Operator{}, cursors: map[*typed.Row]*batch.Cursor{}}
}

func (s *subjob) run(start *component.Node) *Failure {
	if s.options.Timed {
		defer s.tally.timed(start, time.Now())
	}
	defer s.releaseLookups(func(*component.Link) bool { return true })
	if s.options.Distribute != nil {
		if failure := s.distribute(start); failure != nil {
			return failure
		}
	}
	if failure := s.loadLookups(start); failure != nil {
		return failure
	}
	return s.flow(start)
}

// loadLookups runs the lookups of everything that root drives, once, before any of it begins.
func (s *subjob) loadLookups(root *component.Node) *Failure {
	for _, link := range s.planOf(root).lookups {
		if s.shares[link.To] != nil {
			continue
		}
		if _, failure := s.loadLookup(link); failure != nil {
			return failure
		}
	}
	return nil
}

func (s *subjob) loadLookup(link *component.Link) (component.Operator, *Failure) {
	root := link.From.Root()
	if s.lookups[link] != nil && !link.Reloads { // its source also fed an earlier lookup
		return s.lookups[link], nil
	}
	failure := s.loadLookups(root)
	if failure == nil {
		failure = s.flow(root)
	}
	return s.lookups[link], failure
}

func (s *subjob) keepLookup(link *component.Link, op component.Operator) {
	if previous, ok := s.lookups[link].(component.Aborter); ok {
		previous.Abort()
	}
	s.lookups[link] = op
}

func (s *subjob) releaseLookups(owned func(*component.Link) bool) {
	for link := range s.lookups {
		if owned(link) {
			s.keepLookup(link, nil)
		}
	}
}

// flow runs the begin parts, the rows and the end parts of a source and what follows it. After a failure, whatever it
// left open is aborted.
func (s *subjob) flow(source *component.Node) (failure *Failure) {
	if err := s.Ctx.Err(); err != nil {
		return &Failure{Node: source, Err: errInterrupted}
	}
	outer := slices.Clone(s.open)
	defer func() {
		for _, st := range slices.Backward(slices.Clone(s.open)) {
			if !slices.Contains(outer, st) {
				st.abort()
			}
		}
	}()
	if merge := s.outermostMerge(source); merge != nil {
		return s.merge(merge)
	}
	if failure := s.preflight(source); failure != nil {
		return failure
	}
	st, failure := s.begin(source)
	if failure == nil {
		failure = st.pump()
	}
	if failure == nil {
		failure = s.end(st)
	}
	return failure
}

func (s *subjob) preflight(source *component.Node) *Failure {
	if source.Preflight == nil || s.planOf(source).rowByRow { // a begin part could still create the input
		return nil
	}
	st := s.newStage(source)
	return st.main.guard(func() error { return source.Preflight(st.run) })
}

// outermostMerge finds the last merge downstream that is not open yet. It must begin before any of its inputs.
func (s *subjob) outermostMerge(n *component.Node) *component.Node {
	for _, link := range n.Out {
		if link.Kind.IsTrigger() || link.Kind == component.LookupLink || s.stageOf(link.To) != nil {
			continue
		}
		if further := s.outermostMerge(link.To); further != nil {
			return further
		}
		if link.Kind == component.MergeLink {
			return link.To
		}
	}
	return nil
}

func (s *subjob) merge(n *component.Node) *Failure {
	st, failure := s.begin(n)
	if failure != nil {
		return failure
	}
	var done []*component.Node
	for _, link := range n.Inputs(component.MergeLink) {
		if root := link.From.Root(); !slices.Contains(done, root) && root.Open != nil {
			done = append(done, root)
			if failure := s.flow(root); failure != nil {
				return failure
			}
		}
	}
	return s.end(st)
}

func (s *subjob) stageOf(n *component.Node) *stage {
	if i := slices.IndexFunc(s.open, func(st *stage) bool { return st.node == n }); i >= 0 {
		return s.open[i]
	}
	return nil
}

// begin opens what follows a component, from the last back, and then the component.
func (s *subjob) begin(n *component.Node) (*stage, *Failure) {
	if !n.Traits.Blocks {
		if failure := s.beginAfter(n); failure != nil {
			return nil, failure
		}
	}
	st := s.newStage(n)
	if failure := st.announceBegin(); failure != nil {
		return nil, failure
	}
	failure := st.main.guard(func() (err error) {
		st.op, err = s.opener(n)(st.run)
		return err
	})
	if failure == nil {
		s.open = append(s.open, st)
	}
	return st, failure
}

func (s *subjob) beginAfter(n *component.Node) *Failure {
	for _, link := range slices.Backward(n.Out) {
		if link.Streams() && link.Kind != component.MergeLink && link.Receiver().Open != nil {
			if _, failure := s.begin(link.Receiver()); failure != nil {
				return failure
			}
		}
	}
	return nil
}

// end closes a component, fires its triggers, and then does the same for what follows it.
func (s *subjob) end(st *stage) *Failure {
	n := st.node
	if n.Traits.Blocks {
		if failure := s.beginAfter(n); failure != nil {
			return failure
		}
	}
	if deferrer, ok := st.op.(component.Deferrer); n.Traits.Blocks || ok && deferrer.HasDeferred() {
		if failure := st.pump(); failure != nil {
			return failure
		}
	}
	if failure := st.end(); failure != nil {
		return failure
	}
	if failure := s.fireTriggers(st); failure != nil {
		return failure
	}
	for _, link := range n.Out {
		next := s.stageOf(link.Receiver())
		if !link.Streams() || link.Kind == component.MergeLink || next == nil {
			continue
		}
		if failure := s.end(next); failure != nil {
			return failure
		}
		if link.Kind == component.LookupLink {
			s.keepLookup(link, next.op)
		}
	}
	return nil
}

func (s *subjob) fireTriggers(st *stage) *Failure {
	for _, link := range st.node.Out {
		fire := link.Kind == component.ComponentOk || link.Kind == component.Synchronize
		if link.Kind == component.RunIf {
			if failure := st.main.guard(func() error { fire = link.Condition.Get(st.run); return nil }); failure != nil {
				return failure
			}
		}
		if fire {
			if failure := s.subjob(link.To.Subjob); failure != nil {
				return failure
			}
		}
	}
	return nil
}

func (s *subjob) cursor(row *typed.Row) *batch.Cursor {
	if s.cursors[row] == nil {
		s.cursors[row] = batch.NewCursor(row.Schema)
	}
	return s.cursors[row]
}
