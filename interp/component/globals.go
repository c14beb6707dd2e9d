package component

import (
	"slices"

	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

var errorMessage = Global{Name: "ERROR_MESSAGE", Type: lang.StringType, Doc: "The message of the component's last error."}

// Puts declares a key of globalMap that the component sets besides its Spec's Globals, for lint and the editor.
func (n *Node) Puts(key string, t *lang.Type) {
	n.puts = append(n.puts, Global{Name: key, Type: t.Boxed()})
}

// PutsUnder is Puts for a key that is Java. One that is not a constant is declared as "", which stands for any key.
func (n *Node) PutsUnder(key *typed.Unit, t *lang.Type) {
	if key != nil {
		name, _ := key.Constant()
		text, _ := name.(string)
		n.Puts(text, t)
	}
}

// PutsAs declares the keys of a component that runs inside this one.
func (n *Node) PutsAs(inner *Node) { n.puts = append(n.puts, inner.puts...) }

// Globals lists what the component puts in globalMap, each under its whole key.
func (n *Node) Globals() []Global {
	globals := append(slices.Clone(n.Spec.Globals), errorMessage)
	for i := range globals {
		globals[i].Name = n.Name + "_" + globals[i].Name
	}
	return append(globals, n.puts...)
}
