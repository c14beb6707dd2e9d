package database

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/rows"
)

// dimension is a running SCD.
type dimension struct {
	perRow
	plan    *dimensionPlan
	sql     dimensionSQL
	picker  *component.Picker
	routine func() lang.Object
	// slots holds the values that are the same for each row.
	slots []lang.Object
	// members holds the current version of each member, laid out as a statement's values.
	members       map[string][]lang.Object
	lastSurrogate int64
}

func (p *dimensionPlan) open(r *component.Run) (_ component.Operator, err error) {
	d := &dimension{plan: p, routine: p.routine.compile(r), members: map[string][]lang.Object{}}
	d.accounted = true
	if d.start(r, p.input, p.die); p.carry != nil {
		d.picker = r.Main.Picker(p.carry)
	}
	table, year, clock := p.table.resolve(r), p.endYear.Get(r), p.endTime.Get(r)
	if r.Env.DryRun {
		return d, nil
	}
	if d.conn, err = p.source.Open(r); err != nil {
		return nil, err
	}
	if err = d.fillSlots(year, clock); err == nil {
		err = d.prepare(d.conn.qualify(table))
	}
	if err != nil {
		d.conn.Release()
		return nil, err
	}
	return d, nil
}

func (d *dimension) fillSlots(year int, clock string) error {
	p := d.plan
	d.slots = make([]lang.Object, previousSlots+len(p.previous))
	d.slots[startSlot] = lang.Date{Millis: d.run.Env.Job.Started.UnixMilli()}
	if d.slots[activeSlot], d.slots[inactiveSlot] = "1", "0"; len(p.active) > 0 && p.active[0].Type.Kind == lang.KindBoolean {
		d.slots[activeSlot], d.slots[inactiveSlot] = true, false
	}
	if !p.endYear.IsSet() {
		return nil
	}
	for slot, text := range map[int]string{
		endSlot: fmt.Sprintf("%04d-01-01 %s", year, clock), endFromSlot: fmt.Sprintf("%04d-01-01", year), endToSlot: fmt.Sprintf("%04d-12-31", year),
	} {
		date, err := parseTimestamp(strings.TrimSpace(text), d.conn.zone)
		if err != nil {
			return fmt.Errorf("the fixed end date %q %w", text, err)
		}
		if slot == endToSlot {
			date.Millis += dates.Day - dates.Second
		}
		d.slots[slot] = date
	}
	return nil
}

func (d *dimension) prepare(t tableName) error {
	p, c := d.plan, d.conn
	columns := tableColumns(d.run.Node.Schema)
	for i := range columns {
		if len(p.surrogate) > 0 && columns[i].Name == p.surrogate[0].Name && p.creation == "AUTO_INCREMENT" {
			columns[i].suffix, columns[i].Key = " "+c.dialect.identity, true
		}
	}
	if _, err := c.prepareTable(p.table.action, t, "", columns); err != nil {
		return err
	}
	if d.sql = p.statements(c.dialect, t); p.creation == "TABLE_MAX" {
		highest, err := c.Query("SELECT COALESCE(MAX(" + c.dialect.quote(p.surrogate[0].Name) + "), 0) FROM " + c.dialect.table(t))
		if err == nil {
			d.lastSurrogate, err = strconv.ParseInt(highest.first(), 10, 64)
		}
		if err != nil {
			return err
		}
	}
	return d.load()
}

// load reads the current rows into the types of the input, so that they compare with it.
func (d *dimension) load() error {
	p := d.plan
	found, err := d.conn.Query(d.sql.load.sql, d.sql.load.arguments(nil, d.values(make([]lang.Object, len(p.input))))...)
	if err != nil {
		return err
	}
	tracked := p.tracked()
	targets, vectors := make([]target, len(tracked)), make([]*batch.Vector, len(p.input)+len(d.slots))
	for i, c := range tracked {
		t := c.Type
		if c.source < len(p.input) {
			t = p.input[c.source].Type
		} else if c.source == len(p.input)+versionSlot {
			t = lang.LongType
		}
		vectors[c.source] = batch.NewVector(t.Boxed())
		vectors[c.source].Resize(1)
		targets[i] = found.target(i, c.Name, vectors[c.source])
	}
	for data := found.data; len(data) > 0; {
		member := make([]lang.Object, len(vectors))
		for i, c := range tracked {
			text, null, rest := cutValue(data)
			if err := targets[i].set(0, text, null); err != nil {
				return err
			}
			member[c.source], data = targets[i].vector.Get(0), rest
		}
		d.members[d.key(vectors, 0)] = member
	}
	return nil
}

func (d *dimension) key(columns []*batch.Vector, row int) string {
	var key []byte
	for _, c := range d.plan.keys {
		key = rows.AppendKey(key, columns[c.source], row, true)
	}
	return lang.View(key)
}

func (d *dimension) values(row []lang.Object) []lang.Object { return append(row, d.slots...) }

func (d *dimension) Process(in *batch.Batch) error {
	for row := range d.run.Rows(in) {
		var outcome error
		if d.conn != nil {
			outcome = d.apply(d.key(in.Cols, row), d.values(rowValues(in, row)))
		}
		if err := d.conclude(in, row, outcome); err != nil {
			return err
		}
		if outcome == nil && d.picker != nil {
			d.picker.Pick(in, row)
		}
	}
	return nil
}

func differs(columns []tableColumn, a, b []lang.Object) bool {
	return slices.ContainsFunc(columns, func(c tableColumn) bool {
		x, y := a[c.source], b[c.source]
		switch x.(type) {
		case lang.Decimal, lang.Date:
			return y == nil || lang.Compare(x, y) != 0
		case []byte:
			other, _ := y.([]byte)
			return y == nil || !bytes.Equal(x.([]byte), other)
		}
		return !lang.Equals(x, y)
	})
}

// steps fills in a row's own slots, and lists the statements that bring its member up to date.
func (d *dimension) steps(old, row []lang.Object) (steps []*statement) {
	p, slots := d.plan, row[len(d.plan.input):]
	if p.startFrom >= 0 {
		slots[startSlot] = row[p.startFrom]
	}
	if old == nil {
		slots[versionSlot] = int64(1)
		return []*statement{d.sql.insert}
	}
	version, _ := old[len(p.input)+versionSlot].(int64)
	if differs(p.overwritten, old, row) {
		steps = append(steps, d.sql.overwrite)
	}
	if differs(p.versioned, old, row) {
		steps, version = append(steps, d.sql.retire, d.sql.insert), version+1
	}
	for i, c := range p.previous {
		if row[c.source] = old[c.source]; differs(p.remembered[i:i+1], old, row) {
			row[c.source] = old[p.remembered[i].source]
		}
	}
	if slots[versionSlot] = version; differs(p.remembered, old, row) {
		steps = append(steps, d.sql.remember)
	}
	return steps
}

func (d *dimension) apply(key string, row []lang.Object) error {
	steps := d.steps(d.members[key], row)
	if len(steps) == 0 {
		d.settled[written]++
		return nil
	}
	if surrogate := &row[len(d.plan.input)+surrogateSlot]; slices.Contains(steps, d.sql.insert) {
		switch d.plan.creation {
		case "INPUT_FIELD":
			*surrogate = row[d.plan.surrogateFrom]
		case "ROUTINE":
			*surrogate = d.routine()
		case "TABLE_MAX":
			*surrogate = d.lastSurrogate + 1
		}
	}
	var done changes
	err := d.conn.atomically(&d.ledger, 1, func(ctx context.Context) error {
		for _, step := range steps {
			changed, err := step.run(ctx, d.conn, row)
			if err != nil {
				return err
			} else if step == d.sql.insert {
				done.inserted += changed
			} else {
				done.updated += changed
			}
		}
		return nil
	})
	if err == nil {
		d.add(done)
		d.members[key], d.lastSurrogate = row, d.lastSurrogate+done.inserted
	}
	return err
}
