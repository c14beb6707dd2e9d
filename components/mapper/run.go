package mapper

import (
	"fmt"
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/closure"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
	"github.com/jobscript/jobscript/interp/join"
)

func (m *mapping) open(r *component.Run) (component.Operator, error) {
	tables := make([]*join.Table, len(m.lookups))
	for i, l := range m.lookups {
		var err error
		if l.link.Reloads {
			tables[i] = l.Empty()
		} else if tables[i], err = join.Loaded(r, l.link); err != nil {
			return nil, err
		}
	}
	batched := slices.Clone(tables)
	for i, l := range m.lookups {
		if !l.probesWholeBatch {
			batched[i] = nil
		}
	}
	return join.Operator(r, batched, func(l *component.Lane) join.Asker { return m.newMapper(r, l, tables) }), nil
}

// mapper is a tMap on one lane. It takes a row at a time, exactly as Talend does, but leaves probing, copying and
// what it can defer to be done for many rows at once.
type mapper struct {
	run     *component.Run
	lane    *component.Lane
	passes  func() bool
	joiners []*joiner
	setVars []func()
	writers []*tableWriter
	onError *tableWriter
	outputs []*output
	die     bool
	// catchesAll says that, with DIE_ON_ERROR off, exceptions in keys and filters are caught too.
	catchesAll bool

	// mayDefer says that nobody could tell if expressions ran in another order, or twice.
	mayDefer, speculating bool
	straight              *straight

	in       *batch.Batch
	row      int
	capacity int
}

func (m *mapping) newMapper(r *component.Run, l *component.Lane, tables []*join.Table) *mapper {
	p := &mapper{run: r, lane: l, die: m.die, catchesAll: !m.die && m.filter == nil}
	for i, lookup := range m.lookups {
		p.joiners, p.catchesAll = append(p.joiners, newJoiner(lookup, tables[i], l)), p.catchesAll && lookup.Match != join.All
	}
	p.mayDefer = m.node.JavaEffects&^(lang.ReadsShared|lang.Volatile) == 0 &&
		!slices.ContainsFunc(m.lookups, func(l *lookup) bool { return l.Match == join.All || l.link.Reloads })
	cursors := make([]*batch.Cursor, len(m.vars))
	for i, table := range m.vars {
		cursors[i] = batch.NewCursor(table.Schema)
		l.Bind(table.Row, cursors[i])
	}
	p.passes = compileFilter(l, m.filter)
	for _, j := range p.joiners {
		j.compile(l)
	}
	for i, table := range m.vars {
		for column, value := range table.values {
			p.setVars = append(p.setVars, compileValue(l, value, cursors[i], column))
		}
	}
	for _, link := range m.links {
		p.outputs = append(p.outputs, newOutput(l.To(link)))
	}
	writer := func(table *outputTable) *tableWriter {
		if table.link == nil {
			return &tableWriter{outputTable: table, passes: compileFilter(l, table.filter)}
		}
		alone := !m.node.JavaEffects.Has(lang.RowByRow) && !slices.ContainsFunc(m.tables, func(t *outputTable) bool { return t != table && t.link == table.link })
		return p.newTableWriter(table, p.outputs[slices.Index(m.links, table.link)], alone)
	}
	for _, table := range m.tables {
		p.writers = append(p.writers, writer(table))
	}
	if m.errorTable != nil {
		p.onError = writer(m.errorTable)
	}
	p.straight = newStraight(m, p)
	return p
}

// compileFilter returns nil for no filter.
func compileFilter(l *component.Lane, filter *typed.Unit) func() bool {
	if filter == nil {
		return nil
	}
	return lang.As[bool](l.Java.Expr(filter))
}

// Keys implements [join.Asker].
func (p *mapper) Keys(table int, in *batch.Batch) []*batch.Vector {
	if j := p.joiners[table]; j.makeKeys(in) {
		return j.keyCols
	}
	return nil
}

// Prober implements [join.Asker].
func (p *mapper) Prober(table int) *join.Prober { return &p.joiners[table].prober }

func (p *mapper) Process(in *batch.Batch) error {
	p.in, p.capacity = in, min(p.lane.BatchRows(), max(in.Len(), 64))
	for _, j := range p.joiners {
		j.prepare(in)
	}
	for _, out := range p.outputs {
		out.reserve(p.capacity + len(p.writers))
	}
	if p.speculate() {
		p.flush()
		return nil
	}
	var failure error
	if thrown := lang.Try(p.mapRows); thrown != nil {
		failure = p.lane.Java.Explain(thrown)
		p.lane.Seek(in, p.row)
	}
	p.flush()
	return failure
}

func (p *mapper) mapRows() {
	for p.row = range p.in.Len() {
		*p.lane.Input.Row = p.row
		switch {
		case p.catchesAll:
			p.catching(func() { p.join(0, false) })
		case p.passes == nil || p.passes():
			p.join(0, false)
		}
	}
}

// join takes the row through each match of the lookups from index on. rejected says that an inner join has failed.
func (p *mapper) join(index int, rejected bool) {
	for ; index < len(p.joiners); index++ {
		j := p.joiners[index]
		if j.row = j.defaults; rejected {
			continue
		}
		ref, row := j.first(p.run, p.row)
		if ref != join.None && j.Match == join.All {
			p.joinAll(index, ref, row)
			return
		}
		matched := ref != join.None
		if matched {
			j.row = row
		}
		// In a left join that matched nothing, Talend runs the filter on the defaults, where it can throw.
		if j.passes != nil && (matched || !j.inner && j.Match != join.All) && !j.passes() {
			matched, j.row = false, j.defaults
		}
		rejected = j.inner && !matched
	}
	if p.die || p.catchesAll || p.speculating {
		p.compute(rejected)
	} else {
		p.catching(func() { p.compute(rejected) })
	}
}

func (p *mapper) joinAll(index int, ref join.Ref, row int) {
	j := p.joiners[index]
	for ; ref != join.None && !p.lane.Stopped(); ref = j.prober.Next(j.table, ref) {
		j.prober.Read(j.table, ref, j.values, row)
		if j.row = row; j.passes == nil || j.passes() {
			p.join(index+1, false)
		} else if j.inner || !j.allRows {
			j.row = j.defaults
			p.join(index+1, j.inner)
		}
	}
}

func (p *mapper) compute(rejected bool) {
	for _, set := range p.setVars {
		set()
	}
	taken := false
	for _, w := range p.writers {
		wanted := !rejected
		if w.reject || w.rejectInner {
			wanted = w.rejectInner && rejected || w.reject && !rejected && !taken
		}
		if wanted && (w.passes == nil || w.passes()) {
			taken = taken || !w.reject
			w.write(p.row, p.speculating)
		}
	}
	if !p.speculating {
		p.complete()
	}
}

// complete makes the rows computed for one match final. Until then an exception cancels them all.
func (p *mapper) complete() {
	full := false
	for _, out := range p.outputs {
		out.complete = out.rows
		full = full || out.rows >= p.capacity
	}
	if full {
		p.flush()
		for _, out := range p.outputs {
			out.reserve(p.capacity + len(p.writers))
		}
	}
}

func (p *mapper) flush() {
	for _, out := range p.outputs {
		out.flush(p.in)
	}
}

// catching handles an exception as DIE_ON_ERROR off asks.
func (p *mapper) catching(compute func()) {
	thrown := lang.Try(compute)
	if thrown == nil {
		return
	} else if thrown.Class.Extends(lang.ErrorClass) {
		panic(thrown)
	}
	fault := p.lane.Java.Explain(thrown)
	for _, out := range p.outputs {
		out.rows = out.complete
	}
	if p.onError == nil {
		p.lane.Drop(p.in.Origin[p.row], droppedRow{fault})
		return
	}
	out := p.onError.output
	p.onError.write(p.row, false)
	for name, value := range map[string]lang.Object{"errorMessage": thrown.Message.Object(), "errorStackTrace": fmt.Sprintf("%s\n\tat %s\n", thrown, fault.Span)} {
		if i := out.Schema.Index(name); i >= 0 && out.own[i].Storage == batch.InStrings {
			out.own[i].Set(out.rows-1, value)
		}
	}
	p.complete()
}

type droppedRow struct{ *closure.Fault }

func (d droppedRow) Error() string { return fmt.Sprintf("%s at %s %v", d.Thrown, d.Span, d.Values) }
