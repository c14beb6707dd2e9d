package spark

import (
	"fmt"
	"os"
	"slices"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/engine"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// addUp sums what workers did for a component.
func addUp(n *component.Node, reports []report) *engine.Share {
	share := &engine.Share{Sent: map[*component.Link]int64{}, Globals: map[string]lang.Object{}}
	for _, r := range reports {
		for _, link := range n.Out {
			if rows, counted := r.Sent[slices.Index(n.Job.Links, link)]; counted {
				share.Sent[link] += rows
			}
		}
		for _, d := range r.Dropped {
			if d.Component == n.Name {
				share.Dropped = append(share.Dropped, engine.DropCount{Node: n, Rows: d.Rows, First: d.First, Partly: d.Partly})
			}
		}
		for _, global := range n.Globals() {
			if count, set := r.Counts[global.Name]; set {
				sum, _ := share.Globals[global.Name].(int32)
				share.Globals[global.Name] = sum + count
			} else if message, set := r.Messages[global.Name]; set {
				share.Globals[global.Name] = message
			}
		}
	}
	return share
}

// standIn opens what delivers the workers' files: the component itself for a sink, which commits as in a local run.
func (s *stage) standIn(n *component.Node, reports []report) component.Opener {
	return func(r *component.Run) (component.Operator, error) {
		if kindOf(n) == component.Assembled {
			sink, err := n.Open(r)
			return assembly{Operator: sink, run: r, reports: reports}, err
		}
		return component.ProduceFunc(func() error {
			if len(s.returns) == 0 || s.returns[0].From != n {
				return nil
			}
			rows := newUnpacker(r.Lane, s.returns[0])
			return takeFiles(r, reports, s.returns[0].To.Name, func(path string) error {
				file, err := os.Open(path)
				if err != nil {
					return err
				}
				defer file.Close()
				return rows.unpack(&inbox{r: file}, 0)
			})
		}), nil
	}
}

type assembly struct {
	component.Operator
	run     *component.Run
	reports []report
}

func (a assembly) Produce() error {
	return takeFiles(a.run, a.reports, a.run.Node.Name, a.Operator.(component.Assembler).Assemble)
}

func (a assembly) Abort() {
	if sink, ok := a.Operator.(component.Aborter); ok {
		sink.Abort()
	}
}

// takeFiles hands over, and then removes, what each partition left for a component.
func takeFiles(run *component.Run, reports []report, receiver string, take func(path string) error) error {
	for _, r := range reports {
		path := r.Files[receiver]
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("the driver cannot see what a worker wrote: %w", err)
		}
		if err := take(path); err != nil || run.Stopped() {
			return err
		}
		_ = os.Remove(path)
	}
	return nil
}
