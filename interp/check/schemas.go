package check

import (
	"cmp"
	"slices"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

// schemas gives a component and its row links their schemas. Whatever a script leaves out is taken from upstream.
func (c *checker) schemas(n *component.Node) {
	for syntax := range n.Syntax.All("addSchema") {
		n.Schemas = append(n.Schemas, component.Declared{
			Name: syntax.Get("NAME"), Connector: cmp.Or(syntax.Get("CONNECTOR"), syntax.Get("TYPE"), "FLOW"), Schema: n.Columns(syntax), Syntax: syntax,
		})
	}
	if own := mainSchema(n); own != nil {
		n.Schema = own.Schema
	} else if n.Spec.DefaultSchema != nil {
		n.Schema = n.Spec.DefaultSchema(n)
	}
	if n.Input != nil && len(n.Schema) == 0 {
		n.Schema = n.Input.Schema
	} else if n.Input != nil && n.Spec.Input&component.ByName != 0 {
		c.viewByName(n)
	}
	for _, link := range n.Out {
		if !link.Kind.CarriesRows() {
			continue
		}
		link.Schema = c.linkSchema(link)
		if link.Kind == component.LookupLink && link.From.Root() == link.To.Root() {
			c.diags.Errorf(link.Span, "cycle", "%s is both the main flow and a lookup of %s: read the data twice, or keep it with tHashOutput", link.From.Root().Name, link.To.Name)
		}
	}
}

func declared(n *component.Node, match func(component.Declared) bool) *component.Declared {
	if i := slices.IndexFunc(n.Schemas, match); i >= 0 {
		return &n.Schemas[i]
	}
	return nil
}

func mainSchema(n *component.Node) *component.Declared {
	main := n.Spec.Connector("FLOW")
	return cmp.Or(
		declared(n, func(d component.Declared) bool { return main != nil && d.Connector == main.Name && len(d.Schema) > 0 }),
		declared(n, func(d component.Declared) bool {
			return len(d.Schema) > 0 && (d.Connector == "FLOW" || d.Connector == "MAIN" || d.Name == n.Name)
		}))
}

// viewByName makes the component's own schema a view of its input. Talend's Java names each column, so a missing one
// does not compile, while one of another type is printed as what it is.
func (c *checker) viewByName(n *component.Node) {
	in := n.Input.Schema
	n.Schema = slices.Clone(n.Schema)
	for i := range n.Schema {
		column := &n.Schema[i]
		j := in.Index(column.Name)
		switch {
		case j < 0 && n.Input.From.Spec != unknown:
			c.diags.Errorf(column.Span, "schema-mismatch", "%s has the column %s, but its input %s does not", n.Name, column.Name, n.Input.Name).
				Suggest(column.Name, in.Names())
		case j >= 0 && !in[j].Type.Unboxed().Same(column.Type.Unboxed()):
			c.diags.Warnf(column.Span, "schema-mismatch", "%s is %s here, but arrives as %s", column.Name, column.TypeID(), in[j].TypeID())
			column.Pattern, column.Precision = "", batch.Unset // they were for the declared type
			fallthrough
		case j >= 0:
			column.Type = in[j].Type
		}
	}
	if !n.Schema.Matches(in) {
		n.View = n.CarryByName(in, n.Schema)
	}
}

func (c *checker) linkSchema(link *component.Link) batch.Schema {
	n, connector := link.From, link.Connector
	if connector.Named || n.Spec == unknown {
		name := cmp.Or(link.Syntax.Get("METANAME"), link.Name)
		if own := cmp.Or(
			declared(n, func(d component.Declared) bool { return d.Name == link.Name }),
			declared(n, func(d component.Declared) bool { return d.Name == name })); own != nil {
			return own.Schema
		}
		if table := outputTable(n.Syntax, link.Name); table != nil {
			return n.Columns(table)
		}
	}
	if connector == n.Spec.Connector("FLOW") {
		return n.Schema
	}
	own := declared(n, func(d component.Declared) bool { return d.Connector == connector.Name && len(d.Schema) > 0 })
	schema := n.Schema
	if own != nil {
		schema = own.Schema
	}
	for _, extra := range connector.Extra {
		if schema.Index(extra.Name) < 0 && (own == nil || !c.job.FromStudio) {
			schema = append(slices.Clip(schema), extra)
		}
	}
	return schema
}

func outputTable(syntax *grammar.Node, name string) *grammar.Node {
	for table := range syntax.Child("addMapperData").All("addOutputTable") {
		if table.Get("NAME") == name {
			return table
		}
	}
	return nil
}
