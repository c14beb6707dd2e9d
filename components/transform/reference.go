package transform

import (
	"strings"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// lookupLink returns the one lookup link of a component, or nil after reporting an error.
func lookupLink(n *component.Node) *component.Link {
	links := n.Inputs(component.LookupLink)
	if len(links) != 1 {
		n.Errorf(n.Span, "missing-link", "%s needs exactly one lookup link besides its main input", n.Name)
		return nil
	}
	return links[0]
}

// lookupColumn is [component.Settings.Column] for a column of a lookup, which Studio may save as row2.name.
func lookupColumn(s component.Settings, name string, link *component.Link) int {
	written := s.Plain(name)
	if column := link.Schema.Index(written[strings.LastIndexByte(written, '.')+1:]); column >= 0 {
		return column
	}
	return s.Column(name, link.Schema)
}

// reference is a lookup that is held whole, in arrival order.
type reference struct {
	component.NoEnd
	*batch.Batch
}

func (r reference) Process(in *batch.Batch) error {
	for row := range in.Len() {
		r.CopyRow(r.AddRow(0), in, row)
	}
	return nil
}

// holdLookup arranges for a lookup to be read into memory, and returns the function that fetches its rows.
func holdLookup(n *component.Node, link *component.Link) func(*component.Run) (*batch.Batch, error) {
	n.Lookup(link, component.Traits{Mode: component.InOrder}, func(*component.Run) (component.Operator, error) {
		return reference{Batch: batch.New(link.Schema)}, nil
	})
	return func(r *component.Run) (*batch.Batch, error) {
		op, err := r.Lookup(link)
		held, _ := op.(reference)
		return held.Batch, err
	}
}

// sameKind reports whether two columns hold the same kind of value, and an error at the setting if they do not.
func sameKind(s component.Settings, name string, a, b *batch.Column) bool {
	if a.Type.Kind != b.Type.Kind {
		s.Invalid(name, "%s is %s, but %s is %s", a.Name, a.TypeID(), b.Name, b.TypeID())
	}
	return a.Type.Kind == b.Type.Kind
}

// fits is sameKind for a column that is copied to another.
func fits(s component.Settings, name string, from, to *batch.Column) bool {
	return to.Type.Class == lang.ObjectClass || sameKind(s, name, from, to)
}
