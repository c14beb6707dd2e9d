// Package lint finds the mistakes that a job can run with. The errors that stop a job come from the checker, and
// rules about one component from that component. docs/lint.md describes them all.
package lint

import (
	"slices"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/check"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/typed"
)

var rules = []func(*pass){
	nullDereferences, datePatterns, referenceEquality, globalKeys, literalPasswords, unclosedFiles,
	contextVariables, unusedVariables, unreachableComponents,
}

// pass is one job under the rules.
type pass struct {
	*component.Job
	found source.Diagnostics
	// javaOf lists the Java of each component, and javaAt finds it by the value that it came from.
	javaOf map[*component.Node][]*component.Snippet
	javaAt map[source.Span]*component.Snippet
}

// Check returns a checked job's own diagnostics with those of the rules, in order, without the silenced ones.
func Check(job *component.Job) source.Diagnostics {
	p := &pass{Job: job, javaOf: map[*component.Node][]*component.Snippet{}, javaAt: map[source.Span]*component.Snippet{}}
	if slices.ContainsFunc(job.Diagnostics, func(d *source.Diagnostic) bool { return d.Rule == "syntax" }) && job.Document.IsItem {
		return job.Diagnostics
	}
	for _, snippet := range job.Java {
		p.javaOf[snippet.Node] = append(p.javaOf[snippet.Node], snippet)
		if len(snippet.Source.Parts) == 1 {
			p.javaAt[snippet.Source.Parts[0].Span] = snippet
		}
	}
	for _, rule := range rules {
		rule(p)
	}
	return p.withoutSilenced(slices.Concat(job.Diagnostics, p.found)).Sorted()
}

// eachCall visits every operator and library call in the job's Java.
func (p *pass) eachCall(visit func(*typed.Call)) {
	for _, snippet := range p.Java {
		snippet.Walk(func(e typed.Expr) {
			if call, ok := e.(*typed.Call); ok {
				visit(call)
			}
		})
	}
}

// isJoblet reports whether this is only part of a job. A script shows that by having a port.
func (p *pass) isJoblet() bool {
	for syntax := range p.Document.Root.All("addComponent") {
		if slices.Contains(check.Ports, syntax.Child("setComponentDefinition").Get("TYPE")) {
			return true
		}
	}
	return p.Document.IsJoblet
}

// isChecked reports whether the checker understood all of a component, so that what its trees lack is truly absent.
func (p *pass) isChecked(n *component.Node) bool {
	return n.Open != nil && !slices.ContainsFunc(p.javaOf[n], func(s *component.Snippet) bool { return s.Invalid })
}

// constantText returns the value of a String that the compiler can compute.
func constantText(e typed.Expr) (string, bool) {
	constant, ok := typed.Bare(e).(*typed.Const)
	if !ok {
		return "", false
	}
	text, ok := constant.Value.(string)
	return text, ok
}
