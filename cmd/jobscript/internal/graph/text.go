package graph

import (
	"fmt"
	"io"
	"strings"
	"unicode"
)

// escapeMermaid spells all but plain words as entities, since Mermaid reads HTML, Markdown and directives in a label.
func escapeMermaid(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_ .", r) {
			escaped.WriteRune(r)
		} else {
			fmt.Fprintf(&escaped, "#%d;", r)
		}
	}
	return escaped.String()
}

// Mermaid writes a flowchart.
func Mermaid(w io.Writer, g *Graph) error {
	var text strings.Builder
	text.WriteString("flowchart LR\n")
	for i, n := range g.Nodes {
		fmt.Fprintf(&text, "  n%d[\"%s<br>%s\"]\n", i, escapeMermaid(n.Name), escapeMermaid(n.Kind))
		if n.State != Working {
			fmt.Fprintf(&text, "  style n%d fill:%s,stroke:%s\n", i, nodeFills[n.State], nodeLines[n.State])
		}
	}
	for _, e := range g.Edges {
		arrow := "-->"
		if edgeDashes[e.Style] != "none" {
			arrow = "-.->"
		}
		if e.Label != "" {
			arrow += `|"` + escapeMermaid(e.Label) + `"|`
		}
		fmt.Fprintf(&text, "  n%d %s n%d\n", e.From, arrow, e.To)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// DOT writes a graph for Graphviz.
func DOT(w io.Writer, g *Graph) error {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`, "\r", "", "\x00", "").Replace
	var text strings.Builder
	fmt.Fprintf(&text, "digraph \"%s\" {\n  rankdir=LR\n  node [shape=box, style=\"rounded,filled\"]\n", escape(g.Title))
	for i, n := range g.Nodes {
		fmt.Fprintf(&text, "  n%d [label=\"%s\\n%s\", fillcolor=%q, color=%q]\n", i, escape(n.Name), escape(n.Kind), nodeFills[n.State], nodeLines[n.State])
	}
	for _, e := range g.Edges {
		style := "solid"
		if edgeDashes[e.Style] != "none" {
			style = "dashed"
		}
		fmt.Fprintf(&text, "  n%d -> n%d [label=\"%s\", color=%q, style=%s]\n", e.From, e.To, escape(e.Label), edgeColours[e.Style], style)
	}
	_, err := io.WriteString(w, text.String()+"}\n")
	return err
}
