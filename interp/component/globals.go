package component

import (
	"slices"

	"github.com/jobscript/jobscript/interp/java/lang"
)

var errorMessage = Global{Name: "ERROR_MESSAGE", Type: lang.StringType, Doc: "The message of the component's last error."}

// Puts declares a key of globalMap that the component sets besides its Spec's Globals, for lint and the editor.
func (n *Node) Puts(key string, t *lang.Type) {
	n.puts = append(n.puts, Global{Name: key, Type: t.Boxed()})
}

// Globals lists what the component puts in globalMap, each under its whole key.
func (n *Node) Globals() []Global {
	globals := append(slices.Clone(n.Spec.Globals), errorMessage)
	for i := range globals {
		globals[i].Name = n.Name + "_" + globals[i].Name
	}
	return append(globals, n.puts...)
}
