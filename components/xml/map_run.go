package xml

import (
	"slices"

	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

// detour is the traffic of a lane inside a tXMLMap, whose rows stay in the component.
type detour struct {
	component.Traffic
	route func([]*component.Link) func(*batch.Batch)
}

func (d detour) Sender(links []*component.Link, _ bool) func(*batch.Batch) { return d.route(links) }

// flatHost finds the lookups of the tMap inside.
type flatHost struct {
	component.Host
	inputs []*inputTree
}

func (h flatHost) Lookup(flat *component.Link) (component.Operator, error) {
	input := h.inputs[slices.IndexFunc(h.inputs, func(input *inputTree) bool { return input.flat == flat })]
	op, err := h.Host.Lookup(input.link)
	if loader, ok := op.(flatLoader); ok {
		return loader.Operator, err
	}
	return op, err
}

type runningMap struct {
	*treeMap
	mapper   component.Laned
	main     flattening
	builders []*tree.Builder
	// unfinished has the writers whose documents span rows. There is then only one lane.
	unfinished []*treeWriter
}

func (m *treeMap) begin(r *component.Run) (component.Operator, error) {
	op, err := m.open(&component.Run{Lane: r.Lane, Host: flatHost{r.Host, m.inputs}})
	if err != nil {
		return nil, err
	}
	running := &runningMap{treeMap: m, mapper: op.(component.Laned), builders: make([]*tree.Builder, len(m.outputs))}
	for _, input := range m.inputs {
		if input.link == m.node.Input {
			running.main = input.open(r)
		}
	}
	for i, o := range m.outputs {
		if o.template != nil {
			running.builders[i] = o.template.NewBuilder(r)
		}
	}
	return running, nil
}

func (m *runningMap) NewLane(l *component.Lane) component.Processor {
	route := func(links []*component.Link) func(*batch.Batch) {
		at := slices.IndexFunc(m.outputs, func(o *outputTree) bool { return slices.Contains(links, o.flat) })
		if at < 0 {
			return nil
		} else if m.builders[at] == nil {
			return l.To(m.outputs[at].link).Send
		}
		w := m.outputs[at].newWriter(l, m.builders[at].Fork())
		if w.spansRows() {
			m.unfinished = append(m.unfinished, w)
		}
		return w.write
	}
	flat := component.NewLane(m.flat, l.Env, &batch.Cursor{Row: new(0)}, detour{l.Traffic, route})
	mapper := m.mapper.NewLane(flat)
	return m.main.on(l, func(in *batch.Batch) error {
		flat.Input.Cols = in.Cols
		err := mapper.Process(in)
		if origin, placed := flat.Placed(); placed && err != nil {
			l.Place(origin)
		}
		return err
	})
}

func (m *runningMap) End() error {
	for _, w := range m.unfinished {
		if w.builder.Rows() > 0 {
			w.send(0)
			w.out.Flush()
		}
	}
	return nil
}
