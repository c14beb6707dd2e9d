package lint

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// cause is how a null comes about.
type cause struct {
	span   source.Span
	reason string
	// declared says that all that is known is that the schema allows null.
	declared bool
}

// origins traces a column upstream to where it may become null. The trail ends, without a cause, at a component that
// may have changed or tested the column in a way that it cannot follow.
type origins struct {
	*pass
	tables map[*component.Snippet]*grammar.Node
	traced map[cell]*cause
}

func newOrigins(p *pass) *origins {
	o := &origins{pass: p, tables: map[*component.Snippet]*grammar.Node{}, traced: map[cell]*cause{}}
	for _, n := range p.Nodes {
		for _, table := range tablesOf(n) {
			o.tables[o.filterOf(table)] = table
			for column := range table.All("addColumn") {
				o.tables[o.expressionOf(column)] = table
			}
		}
	}
	return o
}

func tablesOf(n *component.Node) []*grammar.Node {
	if mapper := n.Syntax.Child("addMapperData"); mapper != nil {
		return mapper.Children
	}
	return nil
}

func tableOf(n *component.Node, name string) *grammar.Node {
	return named(tablesOf(n), name)
}

func named(functions []*grammar.Node, name string) *grammar.Node {
	if i := slices.IndexFunc(functions, func(f *grammar.Node) bool { return f.Get("NAME") == name }); i >= 0 {
		return functions[i]
	}
	return nil
}

func isOn(function *grammar.Node, key string) bool {
	return strings.EqualFold(function.Get(key), "true")
}

func (p *pass) filterOf(table *grammar.Node) *component.Snippet {
	return p.javaAt[table.Text("EXPRESSIONFILTER").Span]
}

func (p *pass) expressionOf(column *grammar.Node) *component.Snippet {
	return p.javaAt[column.Text("EXPRESSION").Span]
}

func (o *origins) siteOf(snippet *component.Snippet) site {
	return site{o, snippet, o.tables[snippet]}
}

// guards returns what the filters that a mapper applies before this expression have shown.
func (s site) guards() (known facts) {
	if s.table == nil {
		return nil
	}
	tables := []*grammar.Node{s.table}
	if input := s.snippet.Node.Input; input != nil {
		tables = append(tables, tableOf(s.snippet.Node, input.Name))
	}
	for _, lookup := range s.snippet.Node.Inputs(component.LookupLink) {
		tables = append(tables, tableOf(s.snippet.Node, lookup.Name))
	}
	for _, table := range tables {
		filter := s.filterOf(table)
		if filter != nil && filter != s.snippet && filter.Expr != nil && (table == s.table || !s.mayBeUnmatched(table)) {
			known = known.with(implied(filter.Expr, true))
		}
	}
	return known
}

// nullIn returns a column whose null could be the value of e, and why.
func (s site) nullIn(e typed.Expr, known facts) (*typed.Column, *cause) {
	if e.Info().Type.IsPrimitive() {
		return nil, nil
	}
	switch e := e.(type) {
	case *typed.Retype:
		return s.nullIn(e.X, known)
	case *typed.Cond:
		if column, why := s.nullIn(e.Then, known.with(implied(e.If, true))); why != nil {
			return column, why
		}
		return s.nullIn(e.Else, known.with(implied(e.If, false)))
	case *typed.Column:
		if !slices.Contains(known, cellOf(e)) {
			return e, s.causeOf(e, known)
		}
	}
	return nil, nil
}

func (s site) causeOf(column *typed.Column, known facts) *cause {
	n, name := s.snippet.Node, column.Row.Schema[column.Index].Name
	table := tableOf(n, column.Row.Name)
	i := slices.IndexFunc(n.In, func(link *component.Link) bool { return link.Kind.CarriesRows() && link.Name == column.Row.Name })
	if i < 0 {
		if table == nil || table.Key != "addVarTable" {
			return nil
		}
		return s.once(cellOf(column), func() *cause { return s.mapped(table, name) })
	}
	matched := slices.ContainsFunc(known, func(c cell) bool { return c.row == column.Row })
	if n.In[i].Kind == component.LookupLink && !matched && table != s.table && s.mayBeUnmatched(table) {
		if isOn(table, "ISINNERJOIN") {
			return &cause{s.table.Text("NAME").Span, s.table.Get("NAME") + " takes the rows that found no match in an inner join", false}
		}
		return &cause{table.Text("NAME").Span, column.Row.Name + " is a left outer lookup, so its columns are null for a row without a match", false}
	}
	return s.arriving(n.In[i], name)
}

// mayBeUnmatched reports whether this expression also runs for rows that found nothing in an input table.
func (s site) mayBeUnmatched(table *grammar.Node) bool {
	if input := s.snippet.Node.Input; table == nil || input != nil && input.Name == table.Get("NAME") {
		return false
	}
	if isOn(table, "ISINNERJOIN") {
		innerJoins := slices.DeleteFunc(slices.Clone(tablesOf(s.snippet.Node)), func(t *grammar.Node) bool { return !isOn(t, "ISINNERJOIN") })
		return isOn(s.table, "REJECTINNERJOIN") && innerJoins[len(innerJoins)-1] == table
	}
	return s.filterOf(table) != nil || slices.ContainsFunc(table.Children, func(column *grammar.Node) bool { return !column.Text("EXPRESSION").IsBlank() })
}

func (o *origins) once(c cell, trace func() *cause) *cause {
	if _, done := o.traced[c]; !done {
		o.traced[c] = nil // a variable may name itself
		o.traced[c] = trace()
	}
	return o.traced[c]
}

// mapped traces a column of a mapper's table through its expression.
func (o *origins) mapped(table *grammar.Node, name string) *cause {
	snippet := o.expressionOf(named(table.Children, name))
	if snippet == nil || snippet.Expr == nil {
		return nil
	}
	s := o.siteOf(snippet)
	_, why := s.nullIn(snippet.Expr, s.guards())
	return why
}

// arriving traces a column of a link.
func (o *origins) arriving(link *component.Link, name string) *cause {
	index := link.Schema.Index(name)
	if index < 0 || link.Schema[index].Type.IsPrimitive() {
		return nil
	}
	return o.once(cell{link.Row, index}, func() *cause {
		from, column := link.From, &link.Schema[index]
		switch table := tableOf(from, link.Name); {
		case table != nil && !isOn(table, "REJECT"): // what a reject output gets depends on the other outputs' filters
			return o.mapped(table, name)
		case table != nil || !column.Nullable || !column.Default.IsBlank() || from.Open == nil:
			return nil
		case from.Input != nil && !o.handles(from, name):
			return o.arriving(from.Input, name)
		case from.Input != nil || column.Key || column.IsDynamic():
			return nil
		case from.Spec.Nulls == component.NoNulls, from.Spec.Nulls == component.NoNullText && column.Type.Kind == lang.KindString:
			return nil
		}
		return &cause{column.Span.Or(from.Span), name + " is a nullable column of " + from.Name, true}
	})
}

// handles reports whether a component does more with a column than to pass it on.
func (o *origins) handles(n *component.Node, name string) bool {
	for _, snippet := range o.javaOf[n] {
		if slices.ContainsFunc(snippet.Columns, func(c *typed.Column) bool { return c.Row.Schema[c.Index].Name == name }) {
			return true
		}
	}
	return n.Traits.Blocks && !n.Schema.Matches(n.Input.Schema) || n.Values != nil && hasValue(n.Values, name)
}

func hasValue(syntax *grammar.Node, value string) bool {
	return slices.ContainsFunc(syntax.Children, func(child *grammar.Node) bool { return child.Value.Value == value || hasValue(child, value) })
}
