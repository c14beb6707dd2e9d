package group

import (
	"sync/atomic"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/rows"
	"github.com/jobscript/jobscript/interp/spill"
)

var uniqRow = &component.Spec{
	Name: "tUniqRow",
	Doc: "Sends the first row with each key to UNIQUE, and the later ones to DUPLICATE, in the order of the input. " +
		"With no key column, every row goes to both.",
	Settings: []component.Setting{
		component.Table("UNIQUE_KEY", "Which columns make the key.", component.SchemaColumn,
			component.Flag("KEY_ATTRIBUTE", false, "Makes the column part of the key."),
			component.Flag("CASE_SENSITIVE", false, "Tells capital letters from small ones.")),
		component.Flag("ONLY_ONCE_EACH_DUPLICATED_KEY", false, "Sends only the first duplicate of each key."),
		component.Flag("CHANGE_HASH_AND_EQUALS_FOR_BIGDECIMAL", false, "Takes 1.0 and 1.00 as the same key."),
		component.Inert("IS_VIRTUAL_COMPONENT", "BUFFER_SIZE", "TEMP_DIRECTORY"),
	},
	Input:   component.Rows | component.ByName,
	Outputs: []component.Connector{{Name: "UNIQUE", Many: true}, {Name: "DUPLICATE", Many: true}},
	Globals: []component.Global{
		{Name: "NB_UNIQUES", Type: component.LinesOut.Type, Doc: "The number of different keys."},
		{Name: "NB_DUPLICATES", Type: component.LinesOut.Type, Doc: "The number of rows whose key had come before."},
	},
	Traits: component.Traits{Mode: component.Parallel, Forgets: true},
	Example: component.Example{
		Script: example.Script(orders, example.Step{
			Type: "tUniqRow", Link: "UNIQUE",
			Settings: `UNIQUE_KEY { SCHEMA_COLUMN: "part", KEY_ATTRIBUTE: "true" }`,
		}, example.Log),
		Prints: "bolt|4\nwasher|12\n",
	},
	Check: checkUniqRow,
}

// verdict says where a row goes. It is also how many rows had its key before, up to two.
type verdict uint8

const (
	firstRow verdict = iota
	firstDuplicate
	laterDuplicate
)

type uniqueness struct {
	keys, folded          []int // folded counts within keys
	onlyOnce, ignoreScale bool
	unique, duplicate     *component.Carry
}

func checkUniqRow(n *component.Node) component.Opener {
	plan := &uniqueness{
		onlyOnce: n.Flag("ONLY_ONCE_EACH_DUPLICATED_KEY"), ignoreScale: n.Flag("CHANGE_HASH_AND_EQUALS_FOR_BIGDECIMAL"),
		unique: n.CarryByName(n.Schema, n.OutputSchema("UNIQUE")), duplicate: n.CarryByName(n.Schema, n.OutputSchema("DUPLICATE")),
	}
	for column, row := range n.PerColumn("UNIQUE_KEY", n.Schema) {
		if !row.Flag("KEY_ATTRIBUTE") {
			continue
		}
		if n.Schema[column].Type.Kind == lang.KindString && !row.Flag("CASE_SENSITIVE") {
			plan.folded = append(plan.folded, len(plan.keys))
		}
		plan.keys = append(plan.keys, column)
	}
	n.Traits.Partitioning = &component.Partitioning{Kind: component.ByKey, NewKey: plan.newKey}
	if len(plan.keys) == 0 {
		n.Warnf(n.At("UNIQUE_KEY"), "no-key", "%s has no key column, so it removes no row; tick KEY_ATTRIBUTE", n.Name)
	}
	return func(r *component.Run) (component.Operator, error) {
		u := &deduplicator{holder: newHolder(r), uniqueness: plan}
		u.seen = plan.newSeen(u.space)
		return u, nil
	}
}

// seen is the keys so far. If it matters, each has the verdict of its last row.
type seen struct {
	*spill.Set
	onlyOnce bool
	numbers  []int32
}

func (u *uniqueness) newSeen(space *spill.Space) *seen {
	return &seen{Set: space.NewSet(int(batch.Bit(u.onlyOnce))), onlyOnce: u.onlyOnce}
}

func (s *seen) judge(keys *spill.Keys, verdicts []verdict) []verdict {
	known := int32(s.Len())
	s.numbers = s.Add(keys, s.numbers)
	verdicts = batch.Resized(verdicts, len(s.numbers))
	for row, number := range s.numbers {
		isNew := int32(batch.Bit(number == known))
		known += isNew
		if verdicts[row] = verdict(1 - isNew); s.onlyOnce && isNew == 0 {
			last := &s.State(int(number))[0]
			*last = min(*last+1, uint64(laterDuplicate))
			verdicts[row] = verdict(*last)
		}
	}
	return verdicts
}

// deduplicator is tUniqRow at work.
type deduplicator struct {
	holder
	*uniqueness
	seen          *seen
	rows, uniques int64
	backlog       atomic.Pointer[backlog]
}

func (d *deduplicator) NewLane(l *component.Lane) component.Processor {
	lane := &uniqueLane{deduplicator: d, lane: l, router: d.newRouter(l), keyer: keyer{ignoreScale: d.ignoreScale}, env: l.Env.Fork()}
	for range d.folded {
		lane.lowered = append(lane.lowered, batch.NewVector(lang.StringType))
	}
	return lane
}

func (d *deduplicator) End() error {
	d.run.SetGlobal("NB_UNIQUES", int32(d.uniques))
	d.run.SetGlobal("NB_DUPLICATES", int32(d.rows-d.uniques))
	return d.holder.End()
}

type uniqueLane struct {
	*deduplicator
	lane     *component.Lane
	router   *router
	keyer    keyer
	env      *lang.Env // holds the keys in small letters
	lowered  []*batch.Vector
	vectors  []*batch.Vector
	verdicts []verdict
	encoded  rows.Encoded
}

func (l *uniqueLane) Process(in *batch.Batch) error {
	if len(l.keys) == 0 {
		l.router.unique.sendAll(in)
		l.router.duplicate.sendAll(in)
		return nil
	}
	l.loadKeys(in)
	isEncoded, judged := l.backlog.Load() != nil, false
	if isEncoded {
		l.encoded.Load(l.codec, in.Cols, in.Len())
	}
	l.lane.Sequenced(func() {
		if l.rows += int64(in.Len()); l.backlog.Load() == nil && l.seen.mustOverflow(in.Len()) && l.lane.MayDefer() {
			l.backlog.Store(l.newBacklog())
		}
		if b := l.backlog.Load(); b != nil {
			if !isEncoded {
				l.encoded.Load(l.codec, in.Cols, in.Len())
			}
			b.add(&l.keyer.Keys, &l.encoded)
			return
		}
		l.verdicts, judged = l.seen.judge(&l.keyer.Keys, l.verdicts), true
		l.uniques = int64(l.seen.Len())
	})
	if judged {
		l.router.send(in, l.verdicts)
	}
	return nil
}

func (l *uniqueLane) loadKeys(in *batch.Batch) {
	l.env.Recycle()
	l.vectors = pickColumns(l.vectors, in, l.keys)
	for i, key := range l.folded {
		from, to := l.vectors[key], l.lowered[i]
		to.Null, to.Strings = from.Null, batch.Resized(to.Strings, in.Len())
		for row := range to.Strings {
			to.Strings[row] = jdk.ToLowerCase(l.env, from.Strings[row])
		}
		l.vectors[key] = to
	}
	l.keyer.load(l.vectors, in.Len())
}

// router sends rows where their verdicts say, on one lane.
type router struct{ unique, duplicate outlet }

type outlet struct {
	output *component.Output
	carry  *component.Carrier
	rows   []int32
	picked *batch.Batch
}

func (u *uniqueness) newRouter(l *component.Lane) *router {
	return &router{
		unique:    outlet{output: l.Main, carry: u.unique.For(l), picked: batch.New(l.Node.Schema)},
		duplicate: outlet{output: l.Output("DUPLICATE"), carry: u.duplicate.For(l), picked: batch.New(l.Node.Schema)},
	}
}

func (r *router) send(in *batch.Batch, verdicts []verdict) {
	r.unique.send(in, verdicts, firstRow)
	r.duplicate.send(in, verdicts, firstDuplicate)
}

func (o *outlet) send(in *batch.Batch, verdicts []verdict, wanted verdict) {
	if !o.output.Linked {
		return
	}
	// Verdicts come unpredictably, so this takes no branch on them.
	o.rows = batch.Resized(o.rows, len(verdicts))
	n := 0
	for row, v := range verdicts {
		o.rows[n] = int32(row)
		n += int(batch.Bit(v == wanted))
	}
	if n < in.Len() {
		o.picked.Gather(in, o.rows[:n])
		in = o.picked
	}
	if n > 0 {
		o.sendAll(in)
	}
}

func (o *outlet) sendAll(in *batch.Batch) { o.carry.Send(o.output, in) }
