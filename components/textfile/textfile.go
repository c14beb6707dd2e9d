// Package textfile holds the components that read and write text files that are not delimited.
package textfile

import (
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Specs returns the components of the family.
func Specs() []*component.Spec {
	return []*component.Spec{inputFullRow(), inputRegex(), inputPositional(), outputPositional(), inputRaw(), outputRaw(), inputProperties()}
}

func useDynamic() component.Setting {
	return component.Unsupported("USE_EXISTING_DYNAMIC", "Declare each column.")
}

func refuseDynamic(n *component.Node) {
	if at := n.Schema.Dynamic(); at >= 0 {
		n.Errorf(n.Schema[at].Span, "dynamic-column", "%s does not support a Dynamic column", n.Type)
	}
}

func oneColumn(name string, t *lang.Type) func(*component.Node) batch.Schema {
	return func(*component.Node) batch.Schema { return batch.Schema{batch.NewColumn(name, t)} }
}
