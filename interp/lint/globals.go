package lint

import (
	"maps"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// Key is one place where a key of globalMap is set.
type Key struct {
	component.Global
	Span source.Span
}

// GlobalMap is what a job puts in its globalMap.
type GlobalMap struct {
	Keys map[string][]Key
	// prefixes start the keys that are computed at run time; "" stands for any key.
	prefixes []string
}

func isGlobalMap(e typed.Expr) bool {
	call, ok := typed.Bare(e).(*typed.Call)
	return ok && call.Func == typed.GlobalMap
}

func callsGlobalMap(call *typed.Call, methods ...string) bool {
	return slices.Contains(methods, call.Func.Name) && len(call.Args) > 1 && isGlobalMap(call.Args[0])
}

const subjobState = "The state of the subjob that starts here: 0 while it runs, 1 when it is done, -1 if it failed."

// GlobalsOf finds the keys that a job's components and its Java set.
func GlobalsOf(job *component.Job) *GlobalMap {
	g := &GlobalMap{Keys: map[string][]Key{}}
	for _, n := range job.Nodes {
		globals := n.Globals()
		if n.Subjob == n {
			globals = append(globals, component.Global{Name: n.Name + "_SUBPROCESS_STATE", Type: lang.IntegerClass.Type(), Doc: subjobState})
		}
		for _, global := range globals {
			if global.Name == "" {
				g.prefixes = append(g.prefixes, "")
			} else {
				g.Keys[global.Name] = append(g.Keys[global.Name], Key{global, n.Span})
			}
		}
	}
	for _, snippet := range job.Java {
		snippet.Walk(g.visit)
	}
	return g
}

func (g *GlobalMap) visit(e typed.Expr) {
	call, isCall := e.(*typed.Call)
	switch {
	case isCall && callsGlobalMap(call, "put", "putIfAbsent"):
		g.put(call.Args[1], typed.Bare(call.Args[2]).Info().Type)
	case isCall && callsGlobalMap(call, "putAll"):
		g.prefixes = append(g.prefixes, "")
	case !isCall && typed.Bare(e) == e && slices.ContainsFunc(typed.Operands(e), isGlobalMap): // given to a routine or a variable
		g.prefixes = append(g.prefixes, "")
	}
}

func (g *GlobalMap) put(key typed.Expr, t *lang.Type) {
	if name, ok := constantText(key); ok {
		g.Keys[name] = append(g.Keys[name], Key{component.Global{Name: name, Type: t.Boxed()}, key.Info().Span()})
		return
	}
	prefix := ""
	if concat, ok := typed.Bare(key).(*typed.Call); ok && concat.Func == typed.Concat {
		prefix, _ = constantText(concat.Args[0])
	}
	g.prefixes = append(g.prefixes, prefix)
}

func globalKeys(p *pass) {
	g, isJoblet := GlobalsOf(p.Job), p.isJoblet()
	unchecked := slices.DeleteFunc(slices.Clone(p.Nodes), p.isChecked)
	mayBeSet := func(key string) bool {
		return isJoblet || slices.ContainsFunc(g.prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) ||
			slices.ContainsFunc(unchecked, func(n *component.Node) bool { return mightSet(n, key) })
	}
	reported := map[string]bool{}
	p.eachCall(func(call *typed.Call) {
		if key, ok := keyRead(call); ok && g.Keys[key] == nil && !reported[key] && !mayBeSet(key) {
			reported[key] = true
			p.reportUnset(call.Args[1].Info().Span(), key, g)
		}
		if call.Func.Name != "cast" || call.Func.Owner != nil {
			return
		}
		if key, ok := keyRead(call.Args[0]); ok && g.Keys[key] != nil && !mayBeSet(key) {
			p.checkCast(call, g.Keys[key])
		}
	})
}

func keyRead(e typed.Expr) (string, bool) {
	if call, ok := typed.Bare(e).(*typed.Call); ok && callsGlobalMap(call, "get") {
		return constantText(call.Args[1])
	}
	return "", false
}

// mightSet judges a component that the checker did not understand by the names in it.
func mightSet(n *component.Node, key string) bool {
	return strings.HasPrefix(key, n.Name+"_") || strings.HasSuffix(key, "_"+n.Name) || n.Input != nil && strings.HasPrefix(key, n.Input.Name+".") ||
		mentions(n.Syntax, key)
}

func mentions(syntax *grammar.Node, text string) bool {
	return strings.Contains(syntax.Value.Value, text) || slices.ContainsFunc(syntax.Children, func(child *grammar.Node) bool { return mentions(child, text) })
}

func (p *pass) reportUnset(literal source.Span, key string, g *GlobalMap) {
	if at := strings.Index(literal.Text(), key); at >= 0 {
		literal = literal.File.Span(literal.Start+at, literal.Start+at+len(key))
	}
	p.found.Warnf(literal, "unset-global", "nothing in this job puts %q in globalMap, so this is always null", key).
		Suggest(key, slices.Collect(maps.Keys(g.Keys)))
}

func (p *pass) checkCast(cast *typed.Call, setters []Key) {
	to := cast.Func.Result
	fits := func(k Key) bool { return k.Type != lang.NullType && (k.Type.SubtypeOf(to) || to.SubtypeOf(k.Type)) }
	i := slices.IndexFunc(setters, func(k Key) bool { return k.Type != lang.NullType })
	if i < 0 || slices.ContainsFunc(setters, fits) {
		return
	}
	d := p.found.Warnf(cast.Span(), "global-type", "%q holds a value of type %s, so the cast to %s throws ClassCastException", setters[i].Name, setters[i].Type, to)
	d.Notes = append(d.Notes, setters[i].Span.String()+": it is set here")
}
