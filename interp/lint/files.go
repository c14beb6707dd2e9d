package lint

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp/component"
)

// unclosedFiles finds a file that is opened while the component that writes it has not ended. A component that needs
// rows writes the path in its settings, and any other reads it.
func unclosedFiles(p *pass) {
	writers := map[string][]*component.Node{}
	var readers []*component.Snippet
	for _, snippet := range p.Java {
		switch {
		case snippet.Setting == nil || !snippet.Setting.Path || snippet.Expr == nil:
		case snippet.Node.Input != nil && snippet.Node.Spec.Input&component.Rows != 0:
			writers[pathOf(snippet)] = append(writers[pathOf(snippet)], snippet.Node)
		default:
			readers = append(readers, snippet)
		}
	}
	for _, read := range readers {
		for _, writer := range writers[pathOf(read)] {
			at := read.Source.Parts[0].Span
			if link := startsEarly(read.Node, writer, map[*component.Node]bool{}); link != nil {
				d := p.found.Warnf(at, "unclosed-file", "%s opens this file before %s has closed it: start it with a SUBJOB_OK link from %s",
					read.Node.Name, writer.Name, writer.Subjob.Name)
				d.Notes = append(d.Notes, link.Span.Or(link.Syntax.KeySpan).String()+": this link fires before "+writer.Name+" ends")
			} else if streamsTo(read.Node, writer) {
				p.found.Warnf(at, "unclosed-file", "%s writes this file while %s is reading it, and Talend would empty it first: write another file",
					writer.Name, read.Node.Name)
			} else if areUnordered(read.Node, writer) {
				p.found.Warnf(at, "unordered-file", "%s uses the file that %s writes, but no trigger says which comes first: link their subjobs with SUBJOB_OK",
					read.Node.Name, writer.Name)
			}
		}
	}
}

// pathOf is equal for two settings that name the same file: by value if it is constant, and else by spelling.
func pathOf(setting *component.Snippet) string {
	if path, constant := constantText(setting.Expr); constant {
		return `"` + strings.ReplaceAll(path, `\`, "/")
	}
	return strings.Join(strings.Fields(setting.Source.Text), "")
}

// areUnordered reports whether only their places in the file decide which of two components runs first.
func areUnordered(a, b *component.Node) bool {
	a, b = chainStart(a), chainStart(b)
	return a != b && a.Spec.Role == component.Ordinary && b.Spec.Role == component.Ordinary
}

// chainStart follows the triggers back from a component's subjob.
func chainStart(n *component.Node) *component.Node {
	for range n.Job.Nodes { // a cycle is an error of its own
		i := slices.IndexFunc(n.Subjob.In, func(l *component.Link) bool { return l.Kind.IsTrigger() })
		if i < 0 {
			break
		}
		n = n.Subjob.In[i].From
	}
	return n.Subjob
}

// streamsTo reports whether rows reach the writer while the reader is still open.
func streamsTo(reader, writer *component.Node) bool {
	for n := writer; n.Input != nil && !n.Input.From.Traits.Blocks; n = n.Input.From {
		if n.Input.From == reader {
			return true
		}
	}
	return false
}

// startsEarly returns the link that starts n while rows may still be on their way to the writer, or nil.
func startsEarly(n, writer *component.Node, seen map[*component.Node]bool) *component.Link {
	if n.Subjob == writer.Subjob || seen[n.Subjob] {
		return nil
	}
	seen[n.Subjob] = true
	for _, link := range n.Subjob.In {
		if link.Kind.FiresEarly() && feeds(link.From, writer) {
			return link
		}
		if early := startsEarly(link.From, writer, seen); early != nil {
			return early
		}
	}
	return nil
}

func feeds(from, to *component.Node) bool {
	return to.Input != nil && (to.Input.From == from || feeds(from, to.Input.From))
}
