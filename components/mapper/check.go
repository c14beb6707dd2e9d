package mapper

import (
	"slices"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/routines"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// mapping is a checked tMap.
type mapping struct {
	node    *component.Node
	filter  *typed.Unit
	lookups []*lookup
	vars    []*varTable
	// tables are in the order of computing: normal ones, inner-join rejects, then the other rejects.
	tables     []*outputTable
	errorTable *outputTable
	links      []*component.Link

	die, autoConvert bool
	units            []*typed.Unit
}

type varTable struct {
	*typed.Row
	values []*typed.Unit
}

type outputTable struct {
	link                *component.Link // nil if nothing is connected
	filter              *typed.Unit
	values              []*typed.Unit // for each column of the link; nil gives the type default
	reject, rejectInner bool
}

func check(n *component.Node) component.Opener {
	m := &mapping{node: n, die: n.Flag("DIE_ON_ERROR"), autoConvert: n.Flag("ENABLE_AUTO_CONVERT_TYPE")}
	data := n.Syntax.Child("addMapperData")
	if data == nil {
		n.Errorf(n.Span, "mapper-table", "%s needs addMapperData", n.Name)
		return nil
	}
	for syntax := range data.All("addVarTable") {
		row := &typed.Row{Name: syntax.Get("NAME"), Schema: n.Columns(syntax), Span: syntax.Text("NAME").Span, Writable: true}
		n.AddRow(row.Name, row)
		m.vars = append(m.vars, &varTable{Row: row})
	}
	m.checkInputs(data)
	m.noteCarryOver(m.units, 0, 0)
	for i, syntax := range slices.Collect(data.All("addVarTable")) {
		m.checkVars(i, syntax)
	}
	m.checkOutputs(data)
	n.ReadsOnly(n.Input)
	for _, l := range m.lookups {
		l.plan(m)
	}
	n.Traits.Partitioning = m.partitioning()
	return m.open
}

// expr checks an expression; it returns nil for a blank one.
func (m *mapping) expr(text source.Text, want *lang.Type, adapt typed.Adapter) *typed.Unit {
	if java.IsBlank(text.Value) {
		return nil
	}
	unit := m.node.RowExpr(text, want, adapt)
	m.units = append(m.units, unit)
	for _, column := range unit.Columns {
		if slices.ContainsFunc(m.node.Out, func(l *component.Link) bool { return l.Row == column.Row }) {
			m.node.Errorf(column.Span(), "unsupported-java", "a tMap cannot read its own output %s: compute the value in a Var", column.Row.Name).
				About("tMap reading its output")
		}
	}
	return unit
}

// plain is expr where a Dynamic column may not be used.
func (m *mapping) plain(text source.Text, want *lang.Type, adapt typed.Adapter, where string) *typed.Unit {
	unit := m.expr(text, want, adapt)
	if column := dynamicIn(unit); column != nil {
		m.node.Errorf(column.Span(), "dynamic-column", "a Dynamic column cannot be used in %s", where)
	}
	return unit
}

func dynamicIn(unit *typed.Unit) *typed.Column {
	if unit != nil {
		for _, column := range unit.Columns {
			if column.Row.Schema[column.Index].IsDynamic() {
				return column
			}
		}
	}
	return nil
}

// filterOf checks the filter of a table, if it is switched on.
func (m *mapping) filterOf(table *grammar.Node) *typed.Unit {
	const toggle = "ACTIVATEEXPRESSIONFILTER"
	if m.node.IsTrue(table, toggle) {
		return m.plain(table.Text("EXPRESSIONFILTER"), lang.BooleanType, nil, "a filter")
	}
	if filter := table.Text("EXPRESSIONFILTER"); !filter.IsBlank() && table.Child(toggle) == nil && !m.node.Job.FromStudio {
		m.node.Warnf(filter.Span, "inactive-filter", "this filter has no effect without %s: true", toggle)
	}
	return nil
}

// converter returns tMap's auto-conversion to a column's type, or nil if it is off.
func (m *mapping) converter(to *batch.Column) typed.Adapter {
	if !m.autoConvert {
		return nil
	}
	return func(e typed.Expr) typed.Expr {
		column, ok := e.(*typed.Column)
		if !ok || column.Type.Unboxed().Same(to.Type.Unboxed()) || to.Type.Class == lang.ObjectClass {
			return e
		}
		pattern := to.Pattern
		if column.Type.Kind == lang.KindDate {
			pattern = column.Row.Schema[column.Index].Pattern
		}
		if convert, supported := routines.Converter(column.Type, to.Type, pattern); supported {
			return typed.Apply(convert, e)
		}
		return e
	}
}

func (m *mapping) checkVars(index int, syntax *grammar.Node) {
	table := m.vars[index]
	for i, entry := range slices.Collect(syntax.All("addColumn")) {
		column := &table.Schema[i]
		value := m.plain(entry.Text("EXPRESSION"), column.Type, m.converter(column), "a Var")
		if table.values = append(table.values, value); value != nil {
			m.noteCarryOver([]*typed.Unit{value}, index, i)
		}
	}
}

// noteCarryOver looks for reads of variables that this row has not computed yet, which hold the previous row's values.
func (m *mapping) noteCarryOver(units []*typed.Unit, table, next int) {
	for _, unit := range units {
		for _, column := range unit.Columns {
			at := slices.IndexFunc(m.vars, func(v *varTable) bool { return v.Row == column.Row })
			if at > table || at == table && column.Index >= next {
				m.node.JavaEffects |= lang.CarriesOver
			}
		}
	}
}

func (m *mapping) checkOutputs(data *grammar.Node) {
	n := m.node
	var names []string
	for _, link := range n.Out {
		if link.Kind.CarriesRows() {
			m.links = append(m.links, link)
		}
	}
	for syntax := range data.All("addOutputTable") {
		names = append(names, syntax.Get("NAME"))
	}
	for syntax := range data.All("addOutputTable") {
		target := syntax.Text("ISJOINTABLEOF")
		if target.IsBlank() {
			target = syntax.Text("NAME")
		} else if !slices.Contains(names, target.Value) {
			n.Errorf(target.Span, "mapper-table", "there is no output table %s", target.Value).Suggest(target.Value, names)
		}
		m.checkOutput(syntax, target)
	}
	for _, link := range m.links {
		if !slices.ContainsFunc(names, func(name string) bool { return carries(link, name) }) {
			n.Errorf(link.Span, "mapper-table", "%s has no output table %s", n.Name, link.Name).Suggest(link.Name, names)
		}
	}
	rank := func(t *outputTable) int { return int(2*batch.Bit(t.reject) + batch.Bit(t.rejectInner && !t.reject)) }
	slices.SortStableFunc(m.tables, func(a, b *outputTable) int { return rank(a) - rank(b) })
}

// carries reports whether a link takes the rows of an output table. Studio keeps the table's name when a link is relabelled.
func carries(link *component.Link, table string) bool {
	return link.Name == table || link.Syntax.Get("METANAME") == table
}

func (m *mapping) checkOutput(syntax *grammar.Node, target source.Text) {
	n := m.node
	table := &outputTable{reject: n.IsTrue(syntax, "REJECT"), rejectInner: n.IsTrue(syntax, "REJECTINNERJOIN")}
	if i := slices.IndexFunc(m.links, func(l *component.Link) bool { return carries(l, target.Value) }); i >= 0 {
		table.link = m.links[i]
	}
	isError := n.IsTrue(syntax, "ISERRORREJECTTABLE") || !m.die && target.Value == "ErrorReject"
	if syntax.Child("addColumn") == nil || isError && (m.die || table.link == nil) {
		return
	}
	if table.link == nil && !n.Job.FromStudio {
		n.Warnf(target.Span, "mapper-table", "no link takes the rows of the output table %s", target.Value)
	}
	if table.link != nil {
		table.values = m.checkValues(syntax, table.link.Schema)
	}
	if isError {
		m.errorTable = table
	} else if table.link != nil || !table.reject && !table.rejectInner { // an unconnected filter still decides what is rejected
		table.filter, m.tables = m.filterOf(syntax), append(m.tables, table)
	}
}

func (m *mapping) checkValues(syntax *grammar.Node, schema batch.Schema) []*typed.Unit {
	values := make([]*typed.Unit, len(schema))
	for entry := range syntax.All("addColumn") {
		name := entry.Text("NAME")
		i := schema.Index(name.Value)
		if i < 0 {
			m.node.Errorf(name.Span, "schema-mismatch", "the schema of %s has no column %s", syntax.Get("NAME"), name.Value).Suggest(name.Value, schema.Names())
			continue
		}
		column := &schema[i]
		m.compareType(entry, column)
		values[i] = m.expr(entry.Text("EXPRESSION"), column.Type, m.converter(column))
		switch dynamic := dynamicIn(values[i]); {
		case dynamic == nil:
		case typed.Bare(values[i].Expr) != dynamic || !column.IsDynamic():
			m.node.Errorf(dynamic.Span(), "dynamic-column", "a Dynamic column can only be mapped as it is, to a Dynamic column")
		case dynamic.Row.Schema[dynamic.Index].Name != column.Name:
			m.node.Errorf(name.Span, "dynamic-column", "a Dynamic column cannot be renamed: call this one %s", dynamic.Row.Schema[dynamic.Index].Name)
		}
	}
	return values
}

// compareType warns where a mapper table disagrees with the schema, which is the one that counts.
func (m *mapping) compareType(entry *grammar.Node, column *batch.Column) {
	if id := entry.Text("TYPE"); batch.TypeOf(id.Value, true) != nil && id.Value != column.TypeID() {
		m.node.Warnf(id.Span, "schema-mismatch", "%s is %s in the schema of the link, and that is what counts", column.Name, column.TypeID())
	}
}
