package graph

import (
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strings"
)

// tile is the side of a node's square.
const tile = 36

var (
	edgeColours = [...]string{Rows: "#475569", Lookup: "#475569", Reject: "#dc2626", Iterate: "#7c3aed", Trigger: "#15803d", ErrorTrigger: "#dc2626"}
	edgeDashes  = [...]string{Rows: "none", Lookup: "7 4", Reject: "none", Iterate: "7 4", Trigger: "2 3", ErrorTrigger: "2 3"}
	nodeFills   = [...]string{Working: "#dbeafe", Faulty: "#fee2e2", Inactive: "#f1f5f9"}
	nodeLines   = [...]string{Working: "#1d4ed8", Faulty: "#b91c1c", Inactive: "#94a3b8"}
)

func escapeXML(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // into memory
	return escaped.String()
}

// SVG writes a picture that has no ids and no style sheet, so that a page can hold many.
func SVG(w io.Writer, g *Graph) error {
	places := g.places()
	var low, high Point
	for i, at := range places {
		half := g.Nodes[i].textWidth()/2 + 24
		if i == 0 {
			low, high = at, at
		}
		low, high = Point{min(low.X, at.X-half), min(low.Y, at.Y-tile-16)}, Point{max(high.X, at.X+half), max(high.Y, at.Y+tile+28)}
	}
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="%.0[1]f %.0[2]f %.0[3]f %.0[4]f" width="%.0[3]f" height="%.0[4]f" `+
		`font-family="system-ui,sans-serif" font-size="11" text-anchor="middle"><title>%[5]s</title>`+"\n"+
		`<rect x="%.0[1]f" y="%.0[2]f" width="%.0[3]f" height="%.0[4]f" fill="#fff"/>`+"\n",
		low.X, low.Y, high.X-low.X, high.Y-low.Y, escapeXML(g.Title))
	drawn := map[[2]int]int{}
	for _, e := range g.Edges {
		pair := [2]int{min(e.From, e.To), max(e.From, e.To)}
		drawEdge(&svg, e, places[e.From], places[e.To], drawn[pair])
		drawn[pair]++
	}
	for i, n := range g.Nodes {
		drawNode(&svg, n, places[i])
	}
	_, err := io.WriteString(w, svg.String()+"</svg>\n")
	return err
}

// haloed keeps text readable where a line runs under it.
const haloed = `stroke="#fff" stroke-width="3" paint-order="stroke"`

func drawNode(svg *strings.Builder, n *Node, at Point) {
	if n.Anchor != "" {
		fmt.Fprintf(svg, `<a href="#%s">`, escapeXML(n.Anchor))
		defer svg.WriteString("</a>")
	}
	fmt.Fprintf(svg, `<g transform="translate(%.0f %.0f)"><rect x="%[3]d" y="%[3]d" width="%[4]d" height="%[4]d" rx="8" fill="%[5]s" stroke="%[6]s"/>`+
		`<text y="4" font-weight="700" fill="%[6]s">%[7]s</text>`, at.X, at.Y, -tile/2, tile, nodeFills[n.State], nodeLines[n.State], escapeXML(n.Glyph))
	fmt.Fprintf(svg, `<text y="32" fill="#0f172a" %s>%s</text>`, haloed, escapeXML(n.Name))
	if n.Kind != "" && !strings.HasPrefix(n.Name, n.Kind+"_") {
		fmt.Fprintf(svg, `<text y="45" fill="#64748b" %s>%s</text>`, haloed, escapeXML(n.Kind))
	}
	svg.WriteString("</g>\n")
}

// drawEdge bends an edge further for each earlier one between the same nodes.
func drawEdge(svg *strings.Builder, e Edge, from, to Point, earlier int) {
	start, end := Point{from.X - tile/4, from.Y - tile/2}, Point{to.X + tile/4, to.Y - tile/2} // a loop
	control := Point{from.X, from.Y - 1.7*tile}
	if dx, dy := to.X-from.X, to.Y-from.Y; dx != 0 || dy != 0 {
		bend := 44 * float64(earlier) / math.Hypot(dx, dy)
		control = Point{from.X + dx/2 + dy*bend, from.Y + dy/2 - dx*bend}
		start, end = rim(from, control), rim(to, control)
	}
	colour := edgeColours[e.Style]
	fmt.Fprintf(svg, `<path d="M%.0f %.0fQ%.0f %.0f %.0f %.0f" fill="none" stroke="%s" stroke-width="1.4" stroke-dasharray="%s"/>`,
		start.X, start.Y, control.X, control.Y, end.X, end.Y, colour, edgeDashes[e.Style])
	fmt.Fprintf(svg, `<path d="M1 0l-9 4v-8z" transform="translate(%.0f %.0f) rotate(%.0f)" fill="%s"/>`,
		end.X, end.Y, math.Atan2(end.Y-control.Y, end.X-control.X)*180/math.Pi, colour)
	if e.Label != "" {
		middle := Point{(start.X + 2*control.X + end.X) / 4, (start.Y + 2*control.Y + end.Y) / 4}
		if math.Abs(to.X-from.X) < tile { // below the upper node's caption
			middle.Y += 18
		}
		fmt.Fprintf(svg, `<text x="%.0f" y="%.0f" font-size="10" fill="%s" %s>%s</text>`, middle.X, middle.Y-5, colour, haloed, escapeXML(e.Label))
	}
	svg.WriteByte('\n')
}

// rim returns where a line from a tile's centre toward a point leaves the tile.
func rim(centre, toward Point) Point {
	dx, dy := toward.X-centre.X, toward.Y-centre.Y
	scale := (tile/2 + 2) / max(math.Abs(dx), math.Abs(dy), 1)
	return Point{centre.X + dx*scale, centre.Y + dy*scale}
}
