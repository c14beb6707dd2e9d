package parser

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jobscript/jobscript/grammar"
)

const (
	lineWidth = 120
	indentBy  = "  "
)

// Print returns a tree as a job script in the canonical layout. Parsing the result gives the same keys, values and
// comments, whether the tree came from a script or from a Studio item.
func Print(root *grammar.Node) string { return printWith(root, "\n") }

// Format is Print for a script without syntax errors; it keeps the script's CR LF line endings.
func Format(doc *Document) string {
	if last := strings.LastIndexByte(doc.File.Text, '\n'); last > 0 && doc.File.Text[last-1] == '\r' {
		return printWith(doc.Root, "\r\n")
	}
	return Print(doc.Root)
}

func printWith(root *grammar.Node, newline string) string {
	p := printer{newline: newline}
	p.body(root, place{root: true})
	return p.out.String()
}

type printer struct {
	out     strings.Builder
	newline string
}

// place is the function or table that a node stands in.
type place struct {
	function    string
	indent      string
	root, table bool
	misplaced   bool // in a function that cannot stand where it does
}

func (at place) holdsSettings() bool {
	return at.function == "setSettings" || at.function == "addElementParameters"
}

func (at place) isTable(n *grammar.Node) bool {
	return n.IsBlock && (at.holdsSettings() || at.function == "addConnection")
}

func (at place) inside(n *grammar.Node) place {
	return place{function: n.Key, indent: at.indent + indentBy, table: at.isTable(n), misplaced: at.isMisplaced(n)}
}

func (p *printer) line(at place, text string) { p.out.WriteString(at.indent + text + p.newline) }

func (p *printer) comments(at place, comments []string) {
	for _, comment := range comments {
		if comment == "" {
			p.out.WriteString(p.newline)
		} else {
			p.line(at, spellComment(comment))
		}
	}
}

// body prints what is between a function's braces.
func (p *printer) body(function *grammar.Node, at place) {
	wasTall := false
	for rest := function.Children; len(rest) > 0; {
		first := rest[0]
		text, count, fits := at.nextLine(rest)
		tall := first.IsBlock && !fits
		if len(rest) < len(function.Children) && (first.BlankBefore || at.root && (tall || wasTall)) {
			p.out.WriteString(p.newline)
		}
		p.comments(at, first.Comments)
		if tall {
			p.line(at, at.spellKey(first)+" {")
			p.body(first, at.inside(first))
			text = "}"
		}
		last := rest[count-1]
		if rest = rest[count:]; at.needsComma(last, rest) {
			text += ","
		}
		if last.LineComment != "" {
			text += " " + spellComment(last.LineComment)
		}
		p.line(at, text)
		wasTall = tall
	}
	closing := function.EndComments
	if len(function.Children) == 0 && len(closing) > 0 && closing[0] == "" {
		closing = closing[1:]
	}
	p.comments(at, closing)
}

// needsComma follows Studio, which separates entries and tables but not functions.
func (at place) needsComma(n *grammar.Node, following []*grammar.Node) bool {
	isFunction := func(n *grammar.Node) bool { return n.IsBlock && !at.isTable(n) }
	return !isFunction(n) && (at.root || len(following) > 0 && !isFunction(following[0]))
}

// nextLine takes the nodes that share a line: a function, a setting, a row of a table, or as many entries as fit.
func (at place) nextLine(nodes []*grammar.Node) (text string, count int, fits bool) {
	if nodes[0].IsBlock {
		text, fits = at.oneLine(nodes[0])
		return text, 1, fits
	}
	text = at.spellEntry(nodes[0])
	for count = 1; count < len(nodes) && !at.root && !at.holdsSettings(); count++ {
		n := nodes[count]
		if n.IsBlock || n.BlankBefore || len(n.Comments) > 0 || nodes[count-1].LineComment != "" ||
			at.table && slices.ContainsFunc(nodes[:count], func(cell *grammar.Node) bool { return cell.Key == n.Key }) {
			break
		}
		longer := text + ", " + at.spellEntry(n)
		if !at.table && !at.fits(longer) {
			break
		}
		text = longer
	}
	return text, count, true
}

// oneLine spells a function of plain entries, or a table of one row, if that fits on a line.
func (at place) oneLine(n *grammar.Node) (text string, fits bool) {
	inner := at.inside(n)
	if len(n.EndComments) > 0 || len(n.Children) > lineWidth || inner.table && len(n.Rows()) > 1 {
		return "", false
	}
	if len(n.Children) == 0 {
		return at.spellKey(n) + " {}", true
	}
	entries := make([]string, len(n.Children))
	for i, child := range n.Children {
		if child.IsBlock || len(child.Comments) > 0 || child.LineComment != "" {
			return "", false
		}
		entries[i] = inner.spellEntry(child)
	}
	text = at.spellKey(n) + " { " + strings.Join(entries, ", ") + " }"
	return text, at.fits(text)
}

func (at place) fits(text string) bool {
	return len(at.indent)+utf8.RuneCountInString(text) <= lineWidth && !strings.Contains(text, "\n")
}
