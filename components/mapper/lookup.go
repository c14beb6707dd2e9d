package mapper

import (
	"slices"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
	"github.com/jobscript/jobscript/interp/join"
)

// lookup is a checked lookup table.
type lookup struct {
	join.Layout
	link             *component.Link
	keys             []*typed.Unit
	keyColumns       batch.Schema
	filter           *typed.Unit
	inner, allRows   bool
	caches           bool
	globals          [][2]*typed.Unit // the names and values to put in globalMap before a reload
	probesWholeBatch bool
}

var (
	matchingModes = map[string]join.Match{
		"UNIQUE_MATCH": join.Last, "LAST_MATCH": join.Last, "FIRST_MATCH": join.First, "ALL_MATCHES": join.All, "ALL_ROWS": join.All,
	}
	matchingModeNames = []string{"UNIQUE_MATCH", "FIRST_MATCH", "LAST_MATCH", "ALL_MATCHES", "ALL_ROWS"}
	lookupModeNames   = []string{"LOAD_ONCE", "RELOAD", "CACHE_OR_RELOAD"}
)

func (m *mapping) checkInputs(data *grammar.Node) {
	n := m.node
	var links, tables []string
	for _, link := range n.In {
		links = append(links, link.Name)
	}
	for syntax := range data.All("addInputTable") {
		name := syntax.Text("NAME")
		i := slices.Index(links, name.Value)
		if tables = append(tables, name.Value); i < 0 {
			n.Warnf(name.Span, "mapper-table", "no active link %s leads to %s, so this table is ignored", name.Value, n.Name).Suggest(name.Value, links)
			continue
		}
		link := n.In[i]
		for entry := range syntax.All("addColumn") {
			m.compareColumn(entry, link)
		}
		if link == n.Input {
			m.filter = m.filterOf(syntax)
		} else {
			m.checkLookup(syntax, link)
		}
	}
	for _, link := range n.Inputs(component.LookupLink) {
		if !slices.Contains(tables, link.Name) {
			n.Errorf(link.Span, "mapper-table", "%s has no input table for the lookup %s", n.Name, link.Name).Suggest(link.Name, tables)
		}
	}
}

func (m *mapping) compareColumn(entry *grammar.Node, link *component.Link) {
	name := entry.Text("NAME")
	if i := link.Schema.Index(name.Value); i >= 0 {
		m.compareType(entry, &link.Schema[i])
		return
	}
	d := m.node.Warnf(name.Span, "schema-mismatch", "%s has no column %s", link.Name, name.Value).Suggest(name.Value, link.Schema.Names())
	if link != m.node.Input && !entry.Text("EXPRESSION").IsBlank() {
		d.Severity = source.Error
	}
}

func (m *mapping) mode(table *grammar.Node, key, byDefault string, choices []string) string {
	text := table.Text(key)
	if slices.Contains(choices, text.Value) {
		return text.Value
	} else if !text.IsBlank() {
		m.node.Errorf(text.Span, "bad-setting", "there is no %s %s", key, text.Value).Suggest(text.Value, choices)
	}
	return byDefault
}

func (m *mapping) checkLookup(syntax *grammar.Node, link *component.Link) {
	n := m.node
	l := &lookup{link: link, inner: n.IsTrue(syntax, "ISINNERJOIN")}
	l.IgnoreScale = n.Flag("CHANGE_HASH_AND_EQUALS_FOR_BIGDECIMAL")
	mode := m.mode(syntax, "MATCHINGMODE", "", matchingModeNames)
	for entry := range syntax.All("addColumn") {
		if i := link.Schema.Index(entry.Get("NAME")); i >= 0 && mode != "ALL_ROWS" {
			m.checkKey(l, i, entry.Text("EXPRESSION"))
		}
	}
	l.allRows = mode == "ALL_ROWS" || mode == "" && len(l.keys) == 0
	if l.Match = matchingModes[mode]; l.allRows {
		l.Match = join.All
	} else if mode == "" || mode == "UNIQUE_MATCH" {
		n.Hintf(syntax.Text("NAME").Span, "unique-match", "of several %s rows with one key, the last wins in silence: say FIRST_MATCH, LAST_MATCH or ALL_MATCHES", link.Name)
	}
	if n.IsTrue(syntax, "PERSISTENT") {
		n.Warnf(syntax.Text("PERSISTENT").Span, "row-order", "Talend sorts the rows by key when a lookup is stored on disk; jobscript keeps their order")
	}
	if loading := m.mode(syntax, "LOOKUPMODE", "LOAD_ONCE", lookupModeNames); loading != "LOAD_ONCE" {
		link.Reloads, l.caches, n.Traits.Mode = true, loading == "CACHE_OR_RELOAD", component.RowByRow
		for entry := range syntax.All("addGlobalMapKey") {
			name, value := m.expr(entry.Text("NAME"), lang.StringType, nil), m.expr(entry.Text("EXPRESSION"), lang.ObjectType, nil)
			if name != nil && value != nil {
				l.globals = append(l.globals, [2]*typed.Unit{name, value})
				m.node.PutsUnder(name, value.Type())
			}
		}
	}
	m.lookups = append(m.lookups, l)
	l.filter = m.filterOf(syntax)
}

func (m *mapping) checkKey(l *lookup, index int, text source.Text) {
	column := l.link.Schema[index]
	primitive := column.Type.IsPrimitive()
	column.Type = column.Type.Boxed() // a null key against a primitive column matches nothing
	convert := m.converter(&column)
	key := m.plain(text, column.Type, func(e typed.Expr) typed.Expr {
		if convert != nil {
			e = convert(e)
		}
		if primitive {
			return typed.Widen(e, column.Type.Unboxed())
		}
		return e
	}, "a join")
	if key == nil {
		return
	}
	if column.IsDynamic() && dynamicIn(key) == nil {
		m.node.Errorf(text.Span, "dynamic-column", "a Dynamic column cannot be used in a join")
	}
	for _, read := range key.Columns {
		joined := slices.ContainsFunc(m.lookups, func(earlier *lookup) bool { return earlier.link.Row == read.Row })
		if !joined && slices.ContainsFunc(m.node.Inputs(component.LookupLink), func(link *component.Link) bool { return link.Row == read.Row }) {
			m.node.Errorf(read.Span(), "mapper-table", "%s is not joined yet here: a key can use the main flow and earlier lookups", read.Row.Name)
		}
	}
	l.Keys, l.keys, l.keyColumns = append(l.Keys, index), append(l.keys, key), append(l.keyColumns, column)
}

// plan settles what the table stores and how it is probed, once all of the map's Java is known.
func (l *lookup) plan(m *mapping) {
	for _, unit := range m.units {
		for _, column := range unit.Columns {
			if column.Row == l.link.Row && !slices.Contains(l.Values, column.Index) {
				l.Values = append(l.Values, column.Index)
			}
		}
	}
	l.Load(m.node, l.link)
	l.probesWholeBatch = !l.link.Reloads && !m.node.JavaEffects.Has(lang.RowByRow)
	harmless := lang.ReadsShared
	if m.node.JavaEffects.Has(lang.WritesShared) {
		harmless = 0
	}
	for _, key := range l.keys {
		fromMain := !slices.ContainsFunc(key.Columns, func(c *typed.Column) bool { return c.Row != m.node.Input.Row })
		l.probesWholeBatch = l.probesWholeBatch && fromMain && key.Effects&^harmless == 0
	}
}

// joiner is a lookup on one lane. Its cursor is on the current match, or on a row of type defaults after the matches.
type joiner struct {
	*lookup
	table  *join.Table
	cached map[string]*join.Table
	prober join.Prober

	cursor *batch.Cursor
	row    int
	values []*batch.Vector
	passes func() bool

	keyRow     *batch.Cursor
	storeKeys  []func()
	setGlobals []func()
	// For a whole batch: how to get each key column, and whether that worked for this one.
	batchKeys []func(in *batch.Batch) *batch.Vector
	keyCols   []*batch.Vector
	whole     bool
	defaults  int
}

func newJoiner(l *lookup, table *join.Table, lane *component.Lane) *joiner {
	j := &joiner{lookup: l, table: table, keyRow: batch.NewCursor(l.keyColumns), cached: map[string]*join.Table{}}
	j.cursor = &batch.Cursor{Cols: batch.New(l.link.Schema).Cols, Row: &j.row}
	for _, column := range l.Values {
		j.values = append(j.values, j.cursor.Cols[column])
	}
	lane.Bind(l.link.Row, j.cursor)
	return j
}

func (j *joiner) compile(lane *component.Lane) {
	j.passes = compileFilter(lane, j.filter)
	for i, key := range j.keys {
		j.storeKeys = append(j.storeKeys, lane.Java.Store(key, j.keyRow, i))
		if column := copiedColumn(key, lane.Node.Input.Row); column >= 0 {
			j.batchKeys = append(j.batchKeys, func(in *batch.Batch) *batch.Vector { return in.Cols[column] })
		} else if j.probesWholeBatch {
			v, fill := batch.NewVector(j.keyColumns[i].Type), lane.Java.Fill(key, lane.Input.Row)
			j.batchKeys = append(j.batchKeys, func(in *batch.Batch) *batch.Vector {
				v.Resize(in.Len())
				fill(v, 0, in.Len())
				return v
			})
		}
	}
	for _, global := range j.globals {
		name, value := lang.As[string](lane.Java.Expr(global[0])), lang.As[lang.Object](lane.Java.Expr(global[1]))
		j.setGlobals = append(j.setGlobals, func() { lane.Env.Globals.Set(name(), value()) })
	}
}

// prepare probes for a whole batch where it can. If a key throws, each row is probed on its own instead, since that
// row may never reach the lookup.
func (j *joiner) prepare(in *batch.Batch) {
	j.defaults = 1
	if j.whole = j.makeKeys(in); j.whole {
		j.defaults = in.Len()
	}
	for _, v := range j.values {
		v.Resize(j.defaults + 1)
	}
	if j.prober.Read(j.table, join.None, j.values, j.defaults); j.whole {
		j.prober.Start(j.table, j.keyCols, in.Len(), j.values)
	}
}

func (j *joiner) makeKeys(in *batch.Batch) bool {
	return j.probesWholeBatch && lang.Try(func() {
		j.keyCols = j.keyCols[:0]
		for _, key := range j.batchKeys {
			j.keyCols = append(j.keyCols, key(in))
		}
	}) == nil
}

// first returns the first match of a main row, which has been read into the row that it also returns.
func (j *joiner) first(run *component.Run, main int) (join.Ref, int) {
	if j.whole {
		return j.prober.Match(main), main
	}
	for _, store := range j.storeKeys {
		store()
	}
	ref := j.prober.Find(j.table, j.keyRow.Cols, 1)[0]
	if j.link.Reloads {
		ref = j.reload(run)
	}
	j.prober.Read(j.table, ref, j.values, 0)
	return ref, 0
}

func (j *joiner) reload(run *component.Run) join.Ref {
	key := string(j.prober.Key(0))
	table := j.cached[key]
	if table == nil {
		for _, set := range j.setGlobals {
			set()
		}
		var err error
		if table, err = join.Loaded(run, j.link); err != nil {
			panic(lang.Halt{Err: err}) // not this map's exception, so DIE_ON_ERROR does not apply
		}
	}
	j.table = table
	ref := j.prober.Find(table, j.keyRow.Cols, 1)[0]
	if j.caches && ref != join.None {
		j.cached[key] = table
	}
	return ref
}
