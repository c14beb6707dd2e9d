package graph

import (
	"math"
	"slices"
	"unicode/utf8"
)

const (
	// studioScale makes room for our two lines of text under tiles that Studio placed for one.
	studioScale = 1.3
	letterWidth = 6.6
	rowHeight   = 96
)

// textWidth estimates the width of the node's caption.
func (n *Node) textWidth() float64 {
	return letterWidth * float64(max(utf8.RuneCountInString(n.Name), utf8.RuneCountInString(n.Kind), 6))
}

// places returns the centre of each node: Studio's if all have one of their own, and else by [Graph.layered].
func (g *Graph) places() []Point {
	places, taken := make([]Point, len(g.Nodes)), map[Point]bool{}
	for i, n := range g.Nodes {
		if n.At == nil {
			return g.layered()
		}
		taken[*n.At], places[i] = true, Point{n.At.X * studioScale, n.At.Y * studioScale}
	}
	if 2*len(taken) <= len(places) { // a generator that gave every component the same position
		return g.layered()
	}
	return places
}

// layered lets rows flow to the right, and stacks the subjobs.
func (g *Graph) layered() []Point {
	into, out := make([][]int, len(g.Nodes)), make([][]int, len(g.Nodes))
	labelWidth := 0.0
	for _, e := range g.Edges {
		if !e.Style.isTrigger() {
			into[e.To], out[e.From] = append(into[e.To], e.From), append(out[e.From], e.To)
			labelWidth = max(labelWidth, letterWidth*float64(utf8.RuneCountInString(e.Label)))
		}
	}
	columns := columnsOf(into, out)
	widths := make([]float64, len(g.Nodes)+1)
	for i, n := range g.Nodes {
		widths[columns[i]] = max(widths[columns[i]], n.textWidth())
	}
	centres := make([]float64, len(widths))
	for c := 1; c < len(centres); c++ {
		centres[c] = centres[c-1] + max((widths[c-1]+widths[c])/2+24, labelWidth+2*tile, 130)
	}
	places := make([]Point, len(g.Nodes))
	for i, row := range rowsOf(into, out, columns) {
		places[i] = Point{centres[columns[i]], float64(row * rowHeight)}
	}
	return places
}

// columnsOf puts each node right of all that lead to it, ignoring the edges that close a cycle.
func columnsOf(into, out [][]int) []int {
	columns, seen := make([]int, len(into)), make([]bool, len(into))
	var visit func(n int) int
	visit = func(n int) int {
		if !seen[n] {
			seen[n], columns[n] = true, -1
			column := 0
			for _, before := range into[n] {
				column = max(column, visit(before)+1)
			}
			columns[n] = column
		}
		return columns[n]
	}
	for n := range into {
		visit(n)
	}
	for n := range into { // a lookup's source stands next to its reader
		if len(into[n]) == 0 && len(out[n]) > 0 {
			columns[n] = math.MaxInt
			for _, next := range out[n] {
				columns[n] = min(columns[n], columns[next]-1)
			}
		}
	}
	return columns
}

// rowsOf gives each connected part a band of its own, in which a node is level with the one that led to it if it can be.
func rowsOf(into, out [][]int, columns []int) []int {
	rows, free, height := slices.Repeat([]int{-1}, len(into)), map[int]int{}, 0
	var place func(n, row int)
	place = func(n, row int) {
		if rows[n] >= 0 {
			return
		}
		rows[n] = max(row, free[columns[n]])
		free[columns[n]], height = rows[n]+1, max(height, rows[n]+1)
		for _, next := range slices.Concat(out[n], into[n]) {
			place(next, rows[n])
		}
	}
	for _, startsOnly := range []bool{true, false} {
		for n := range into {
			if !startsOnly || len(into[n]) == 0 && columns[n] == 0 {
				place(n, height)
			}
		}
	}
	return rows
}
