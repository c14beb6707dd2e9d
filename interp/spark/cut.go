package spark

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

// cut makes the worker's job do its step and nothing else.
func (w *worker) cut() {
	job, start := w.job, w.stage.head()
	nodes, exits := w.scope()
	job.First, job.MultiThreaded, job.Nodes = nil, false, slices.Clone(nodes)
	var fed []*component.Link
	for _, index := range w.Partitioned {
		fed = append(fed, job.Links[index])
	}
	for _, n := range nodes {
		for _, link := range n.Inputs(component.LookupLink) {
			if !slices.Contains(fed, link) {
				job.Nodes = append(job.Nodes, feeders(link)...)
			}
		}
	}
	if w.counted = nodes; w.partition == 0 { // every worker loads the other lookups, so the first speaks for them
		w.counted = slices.Clone(job.Nodes)
	}
	for i, link := range fed { // the engine loads them in this order
		if slices.Contains(nodes, link.To) {
			w.feed(link, i+1)
		}
	}
	if w.stage.feeder != nil {
		start = w.feed(start.Input, len(fed)+1)
	} else {
		start.Open = w.confine(start.Open)
	}
	for _, n := range job.Nodes {
		n.Subjob, n.In = start, rowLinks(n.In)
		n.Out = slices.DeleteFunc(rowLinks(n.Out), func(l *component.Link) bool { return exits[l] == nil && !slices.Contains(job.Nodes, l.To) })
		switch kindOf(n) {
		case component.Split:
			n.Preflight, n.Open = nil, w.verify(n.Open)
		case component.Assembled:
			n.Open = w.format
		}
	}
	for link, open := range exits {
		link.Kind, link.Loader, link.To = component.MainLink, nil, w.newNode(link.To.Name, open)
		link.To.Input, link.To.In = link, []*component.Link{link}
	}
}

// scope returns the components of the stage that the step needs, and what takes the rows that leave them.
func (w *worker) scope() (nodes []*component.Node, exits map[*component.Link]component.Opener) {
	s := w.stage
	exits = map[*component.Link]component.Opener{}
	switch w.Purpose {
	case measuring:
		return s.nodes[:1], exits
	case running:
		for i, link := range s.shuffles {
			exits[link] = w.shuffle(link, i+1)
		}
		for _, link := range s.returns {
			exits[link] = w.giveBack(link)
		}
		return s.nodes, exits
	}
	target := w.job.Links[w.Target]
	joins := target.To.Traits.Partitioning.Joins
	join := slices.IndexFunc(joins, func(j component.Join) bool { return j.Link == target })
	switch w.Purpose {
	case sampling:
		exits[target] = w.sample(target.To)
	case offering:
		exits[target] = w.offer(joins[join])
	default:
		target = target.To.Input
		exits[target] = w.ask(joins[join])
	}
	for link := target; link != nil && slices.Contains(s.nodes, link.From); link = link.From.Input {
		nodes = append(nodes, link.From)
	}
	return nodes, exits
}

func (w *worker) newNode(name string, open component.Opener) *component.Node {
	return &component.Node{
		Name: name, Spec: &component.Spec{}, Job: w.job, Span: w.stage.head().Span, Subjob: w.stage.head(), Open: open,
		Traits: component.Traits{Mode: component.InOrder, Forgets: true},
	}
}

// feed makes the blocks of a channel the source of a link.
func (w *worker) feed(link *component.Link, channel int) *component.Node {
	link.From = w.newNode(fmt.Sprintf("partition %d", w.partition+1), func(r *component.Run) (component.Operator, error) {
		w.globals = r.Env.Globals
		return component.ProduceFunc(func() error { return w.troubled(newUnpacker(r.Lane, link).unpack(w.in, channel)) }), nil
	})
	link.From.Out, w.job.Nodes = []*component.Link{link}, append(w.job.Nodes, link.From)
	return link.From
}

// verify keeps a file of the executor's own, or none, from passing for the driver's.
func (w *worker) verify(open component.Opener) component.Opener {
	return func(r *component.Run) (component.Operator, error) {
		want := w.Inputs[r.Node.Name]
		if found, err := r.Node.Traits.Partitioning.Stat(r); err != nil {
			return nil, w.troubled(fmt.Errorf("%w (%w)", unseen(want.Path), err))
		} else if !reflect.DeepEqual(found, want) {
			return nil, w.troubled(unseen(want.Path))
		}
		return open(r)
	}
}

func (w *worker) confine(open component.Opener) component.Opener {
	return func(r *component.Run) (component.Operator, error) {
		op, err := open(r)
		if w.globals = r.Env.Globals; err != nil {
			return nil, err
		}
		source, piece := op.(component.PieceReader), w.Pieces[w.partition]
		if w.Purpose != measuring {
			return op, source.Confine(piece)
		}
		if w.Extent, err = source.Measure(piece); err != nil {
			return nil, err
		}
		return nil, errEnough
	}
}

// create makes a file that only this attempt's report names, so that the rows of a failed attempt are never read.
func (w *worker) create(receiver string) (*os.File, error) {
	file, err := os.Create(filepath.Join(w.WorkFolder, rand.Text()))
	if err != nil {
		return nil, w.troubled(fmt.Errorf("an executor cannot write to the work folder; name one where it can with --spark-work-dir: %w", err))
	}
	w.files, w.Files[receiver] = append(w.files, file), file.Name()
	return file, nil
}

func (w *worker) format(r *component.Run) (component.Operator, error) {
	file, err := w.create(r.Node.Name)
	if err != nil {
		return nil, err
	}
	return r.Node.Traits.Partitioning.Format(r, file)
}

// giveBack leaves the rows of a link for the driver.
func (w *worker) giveBack(link *component.Link) component.Opener {
	return func(*component.Run) (component.Operator, error) {
		file, err := w.create(link.To.Name)
		out := &outbox{w: file, blocks: make([][]byte, 1)}
		return sender{out, func(in *batch.Batch) {
			columns := carried(link, in)
			for row := range in.Len() {
				out.put(0, appendRow(out.blocks[0], columns, row))
			}
		}}, err
	}
}
