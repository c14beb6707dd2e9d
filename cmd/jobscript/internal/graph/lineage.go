package graph

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// Origin is a column of a link, with the columns that its values are made from.
type Origin struct {
	column
	// How is the Java that computes it, or a word on where it comes from; blank if it is passed on unchanged.
	How  string
	From []*Origin
}

type column struct {
	link *component.Link
	name string
}

func (c column) String() string { return c.link.Name + "." + c.name }

// Lineage traces the columns that a name stands for: LINK.COLUMN, COMPONENT.COLUMN for what the component receives, or
// COLUMN for that column wherever a flow ends.
func Lineage(job *component.Job, wanted string) ([]*Origin, error) {
	owner, name, qualified := strings.Cut(wanted, ".")
	if !qualified {
		name = wanted
	}
	var ends, others []*Origin
	var names []string
	traced := map[column]*Origin{}
	for _, link := range job.Links {
		if qualified && owner != link.Name && owner != link.To.Name {
			continue
		}
		goesOn := slices.ContainsFunc(link.To.Out, func(l *component.Link) bool { return l.Kind.CarriesRows() })
		switch names = append(names, link.Schema.Names()...); {
		case link.Schema.Index(name) < 0:
		case goesOn:
			others = append(others, trace(column{link, name}, traced))
		default:
			ends = append(ends, trace(column{link, name}, traced))
		}
	}
	if len(ends) > 0 {
		return ends, nil
	} else if len(others) > 0 {
		return others, nil
	}
	if meant := source.Closest(name, names); meant != "" {
		return nil, fmt.Errorf("no link carries the column %s; did you mean %s?", wanted, meant)
	}
	return nil, fmt.Errorf("no link carries the column %s: write COLUMN, LINK.COLUMN or COMPONENT.COLUMN", wanted)
}

func trace(c column, traced map[column]*Origin) *Origin {
	if traced[c] != nil {
		return traced[c]
	}
	origin := &Origin{column: c}
	traced[c] = origin
	d := derivation{node: c.link.From, followed: map[string]bool{}}
	d.derive(c)
	origin.How = strings.Join(strings.Fields(strings.Join(d.steps, "; ")), " ")
	for _, input := range d.inputs {
		origin.From = append(origin.From, trace(input, traced))
	}
	return origin
}

// derivation finds how one component makes one column.
type derivation struct {
	node     *component.Node
	steps    []string
	inputs   []column
	followed map[string]bool // variables
}

func (d *derivation) derive(c column) {
	for _, way := range []func(column){d.mapped, d.assigned, d.listed, d.passedOn} {
		if way(c); len(d.steps)+len(d.inputs) > 0 {
			return
		}
	}
	if d.node.Input == nil {
		d.steps = append(d.steps, "source")
		return
	}
	d.steps = append(d.steps, "made here")
	for _, setting := range d.node.Spec.Settings {
		if setting.Kind == component.ColumnSetting {
			d.add(d.node.Input, d.node.Values.Get(setting.Name))
		}
	}
}

func (d *derivation) add(link *component.Link, name string) {
	if c := (column{link, name}); link != nil && link.Schema.Index(name) >= 0 && !slices.Contains(d.inputs, c) {
		d.inputs = append(d.inputs, c)
	}
}

// link finds a link that the component's Java can name.
func (d *derivation) link(name string) *component.Link {
	links := slices.Concat(d.node.In, d.node.Job.Links)
	if i := slices.IndexFunc(links, func(l *component.Link) bool { return l.Name == name && l.From != d.node }); i >= 0 {
		return links[i]
	}
	return nil
}

// mapped follows the expressions of a mapper's output table and of those joined to it.
func (d *derivation) mapped(c column) {
	data := d.node.Syntax.Child("addMapperData")
	for _, table := range slices.Concat(slices.Collect(data.All("addOutputTable")), slices.Collect(data.All("addOutputTree"))) {
		if name := cmp.Or(table.Get("ISJOINTABLEOF"), table.Get("NAME")); name != c.link.Name && name != c.link.Syntax.Get("METANAME") {
			continue
		}
		for _, entry := range table.Children {
			if entry.Get("NAME") == c.name {
				d.entry(entry, "")
			}
		}
	}
	if data != nil && len(d.steps) == 0 {
		d.steps = append(d.steps, "not mapped")
	}
}

func (d *derivation) entry(entry *grammar.Node, prefix string) {
	for child := range entry.All("addNode") {
		d.entry(child, prefix)
	}
	expression := entry.Get("EXPRESSION")
	if java.IsBlank(expression) {
		return
	}
	d.steps = append(d.steps, prefix+strings.TrimSpace(expression))
	tokens := java.Tokens(expression)
	for i := 2; i < len(tokens); i++ {
		if tokens[i-1].Text == "." {
			d.add(d.link(tokens[i-2].Text), tokens[i].Text)
			d.mapperVariable(tokens[i-2].Text, tokens[i].Text)
		}
	}
}

func (d *derivation) mapperVariable(table, name string) {
	for variables := range d.node.Syntax.Child("addMapperData").All("addVarTable") {
		for _, entry := range variables.Children {
			if full := table + "." + name; variables.Get("NAME") == table && entry.Get("NAME") == name && !d.followed[full] {
				d.followed[full] = true
				d.entry(entry, full+" = ")
			}
		}
	}
}

// assigned follows the Java statements that store into the column, and into the variables that they read.
func (d *derivation) assigned(c column) {
	d.assignments(func(target typed.Expr) bool {
		stored, ok := target.(*typed.Column)
		return ok && stored.Row.Schema[stored.Index].Name == c.name
	})
}

func (d *derivation) assignments(wanted func(target typed.Expr) bool) {
	for _, snippet := range d.node.Job.Java {
		if snippet.Node != d.node {
			continue
		}
		snippet.Walk(func(e typed.Expr) {
			if assign, ok := e.(*typed.Assign); ok && wanted(assign.Target) {
				if at := assign.Range; at.Source != nil {
					d.steps = append(d.steps, at.Text())
				}
				typed.Walk(assign.Value, d.operand)
			}
		})
	}
}

func (d *derivation) operand(e typed.Expr) {
	switch e := e.(type) {
	case *typed.Column:
		name := e.Row.Schema[e.Index].Name
		if link := d.link(e.Row.Name); link != nil {
			d.add(link, name)
		} else if !e.Row.Writable {
			d.add(d.node.Input, name)
		} else if key := "." + name; !d.followed[key] {
			d.followed[key] = true
			d.assigned(column{name: name})
		}
	case *typed.Local:
		if !d.followed[e.Variable.Name] {
			d.followed[e.Variable.Name] = true
			d.assignments(func(target typed.Expr) bool {
				local, ok := target.(*typed.Local)
				return ok && local.Variable == e.Variable
			})
		}
	}
}

// listed follows a table of the settings that pairs output and input columns, as those of aggregates and joins do.
func (d *derivation) listed(c column) {
	for _, setting := range d.node.Spec.Settings {
		for _, row := range d.node.Values.Child(setting.Name).Rows() {
			if row.Get("OUTPUT_COLUMN") != c.name {
				continue
			}
			input := cmp.Or(row.Get("INPUT_COLUMN"), row.Get("LOOKUP_COLUMN"), c.name)
			if link, name, qualified := strings.Cut(input, "."); qualified {
				d.add(d.link(link), name)
			} else {
				d.add(d.node.Input, input)
			}
			if i := slices.IndexFunc(setting.Cells, func(cell component.Setting) bool { return cell.Name == "FUNCTION" }); i >= 0 {
				d.steps = append(d.steps, cmp.Or(row.Get("FUNCTION"), setting.Cells[i].Default)+"("+input+")")
			}
		}
	}
}

func (d *derivation) passedOn(c column) {
	for _, link := range d.node.In {
		if link.Kind == component.MainLink || link.Kind == component.MergeLink {
			d.add(link, c.name)
		}
	}
}

// WriteLineage writes each origin as an indented tree. A column's own sources are listed only once.
func WriteLineage(w io.Writer, origins []*Origin) error {
	var text strings.Builder
	shown := map[*Origin]bool{}
	var write func(o *Origin, indent string)
	write = func(o *Origin, indent string) {
		line := fmt.Sprintf("%s%s  %s", indent, o.column, o.link.From.Name)
		if shown[o] && len(o.From) > 0 {
			text.WriteString(line + ": as above\n")
			return
		}
		shown[o] = true
		text.WriteString(strings.TrimSuffix(line+": "+o.How, ": ") + "\n")
		for _, from := range o.From {
			write(from, indent+"  ")
		}
	}
	for _, o := range origins {
		write(o, "")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// OfLineage draws a node for each column.
func OfLineage(title string, origins []*Origin) *Graph {
	g, indexes := &Graph{Title: title}, map[*Origin]int{}
	var add func(o *Origin) int
	add = func(o *Origin) int {
		if _, added := indexes[o]; !added {
			indexes[o], g.Nodes = len(g.Nodes), append(g.Nodes, &Node{Name: o.String(), Kind: o.link.From.Name, Glyph: initials(o.link.From.Type)})
			for _, from := range o.From {
				edge := Edge{From: add(from), To: indexes[o]}
				g.Edges = append(g.Edges, edge)
			}
		}
		return indexes[o]
	}
	for _, o := range origins {
		add(o)
	}
	return g
}
