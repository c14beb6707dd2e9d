// Package graph draws jobs, the calls between them and the lineage of a column, as SVG, Mermaid or DOT.
package graph

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/check"
	"github.com/jobscript/jobscript/interp/component"
)

// Graph is a picture before it has a format. Its texts are plain; each format escapes them.
type Graph struct {
	Title string
	Nodes []*Node
	Edges []Edge
}

// Node is a component, a job or a column.
type Node struct {
	Name, Kind string
	// Glyph is the few letters on its tile.
	Glyph string
	State State
	// Anchor, if set, is the id of the element of the page that the node links to.
	Anchor string
	// At is the position that Studio gave it, or nil.
	At *Point
}

// Point is a position in pixels.
type Point struct{ X, Y float64 }

// State says how a node is coloured.
type State uint8

// The states.
const (
	Working State = iota
	Faulty
	Inactive
)

// Edge joins two nodes, given by their indexes.
type Edge struct {
	From, To int
	Label    string
	Style    Style
}

// Style says what an edge stands for.
type Style uint8

// The styles.
const (
	Rows Style = iota
	Lookup
	Reject
	Iterate
	Trigger
	ErrorTrigger
)

func (s Style) isTrigger() bool { return s >= Trigger }

// Formats holds the writer of each format.
var Formats = map[string]func(io.Writer, *Graph) error{"svg": SVG, "mermaid": Mermaid, "dot": DOT}

// OfJob draws a job as its file has it: a joblet is one node, and deactivated components are there too.
func OfJob(job *component.Job) *Graph {
	g, indexes := &Graph{Title: job.Name}, map[string]int{}
	for syntax := range job.Document.Root.All("addComponent") {
		definition := syntax.Child("setComponentDefinition")
		n := &Node{Name: definition.Get("NAME"), Kind: definition.Get("TYPE"), At: position(definition.Get("POSITION"))}
		n.Glyph = initials(n.Kind)
		if strings.EqualFold(syntax.Child("setSettings").Get("ACTIVATE"), "false") {
			n.State = Inactive
		} else if slices.ContainsFunc(job.Diagnostics, func(d *source.Diagnostic) bool { return d.Severity == source.Error && syntax.Span.Covers(d.Span) }) {
			n.State = Faulty
		}
		indexes[n.Name], g.Nodes = len(g.Nodes), append(g.Nodes, n)
	}
	for syntax := range job.Document.Root.All("addConnection") {
		from, hasSource := indexes[syntax.Get("SOURCE")]
		to, hasTarget := indexes[syntax.Get("TARGET")]
		if hasSource && hasTarget {
			g.Edges = append(g.Edges, Edge{from, to, cmp.Or(syntax.Get("NAME"), syntax.Get("TYPE")), styleOf(job, syntax)})
		}
	}
	return g
}

func styleOf(job *component.Job, syntax *grammar.Node) Style {
	kind := check.LinkTypes[syntax.Get("TYPE")]
	if i := slices.IndexFunc(job.Links, func(l *component.Link) bool { return l.Syntax == syntax }); i >= 0 {
		kind = job.Links[i].Kind
	}
	switch {
	case kind == component.SubjobError || kind == component.ComponentError:
		return ErrorTrigger
	case kind.IsTrigger():
		return Trigger
	case kind == component.IterateLink:
		return Iterate
	case kind == component.LookupLink:
		return Lookup
	case syntax.Get("TYPE") == component.Reject.Name:
		return Reject
	}
	return Rows
}

func position(text string) *Point {
	left, top, _ := strings.Cut(text, ",")
	x, badX := strconv.ParseInt(strings.TrimSpace(left), 10, 32)
	y, badY := strconv.ParseInt(strings.TrimSpace(top), 10, 32)
	if badX != nil || badY != nil {
		return nil
	}
	return &Point{float64(x), float64(y)}
}

// initials shortens tFileInputDelimited to FID, and tMap to Map.
func initials(kind string) string {
	capitals := strings.Map(func(r rune) rune {
		if r < 'A' || r > 'Z' {
			return -1
		}
		return r
	}, kind)
	letters := []rune(strings.TrimPrefix(kind, "t"))
	if len(capitals) > 1 {
		letters = []rune(capitals)
	}
	return string(letters[:min(len(letters), 3)])
}
