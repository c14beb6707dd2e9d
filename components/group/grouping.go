package group

import (
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

// A group's state starts with two words of its own.
const (
	// birthWord is the position of the group's first row in the input, above the bits of the hash that route it to a
	// partition.
	birthWord = iota
	// keyWord is the cell with the group's key columns.
	keyWord
	headerWords

	routeBits = 24
	routeMask = 1<<routeBits - 1
)

// grouping says how rows become groups, and groups rows. It is the check's work for every component that groups.
type grouping struct {
	// reads lists the input's columns that matter, the keys first and in the input's order. Every other column number
	// counts within it, and schema describes it.
	reads  []int
	schema batch.Schema
	keys   int
	// nested orders the groups as maps within maps, a level for each key, and not as one map.
	nested     bool
	operations []*operation
	words      int

	output batch.Schema
	// fills has an item for each column of the output, which is nil for one that keeps its type default.
	fills []*fill
}

// operation is an accumulator at work on one column.
type operation struct {
	// open makes the accumulator when the component begins.
	open   func(*component.Run) accumulator
	column int
	yields *lang.Type
	// distinct shows the accumulator which values are new to their group.
	distinct bool

	accumulator
	word int // where its state starts in that of the group
}

// fill says where a column of the output comes from: a key column, or else an operation.
type fill struct {
	conversion
	key, operation int
}

// newGrouping starts with the key columns of the node's input.
func newGrouping(n *component.Node, keys []int) *grouping {
	g := &grouping{output: n.Schema, fills: make([]*fill, len(n.Schema))}
	for _, column := range slices.Sorted(slices.Values(keys)) {
		g.read(n, column)
	}
	g.keys = len(g.reads)
	return g
}

func (g *grouping) read(n *component.Node, column int) int {
	if !slices.Contains(g.reads, column) {
		g.reads, g.schema = append(g.reads, column), append(g.schema, n.Input.Schema[column])
	}
	return slices.Index(g.reads, column)
}

// fillWithKey makes a key column of the input a column of the output, unless that is taken.
func (g *grouping) fillWithKey(out, in int) {
	if g.fills[out] == nil {
		g.fills[out] = &fill{conversion: g.throughText(out), key: slices.Index(g.reads, in), operation: -1}
	}
}

func (g *grouping) throughText(out int) conversion {
	return conversion{column: &g.output[out], parser: text.NewParser(&g.output[out], text.Options{})}
}

// fillWith makes an operation on a column of the input a column of the output, unless that is taken.
func (g *grouping) fillWith(n *component.Node, out, in int, op operation, convert conversion) {
	if g.fills[out] == nil {
		op.column = g.read(n, in)
		g.fills[out] = &fill{conversion: convert, operation: len(g.operations)}
		g.operations = append(g.operations, &op)
	}
}

// begin returns a copy whose operations have their accumulators.
func (g *grouping) begin(r *component.Run) *grouping {
	begun := *g
	begun.operations, begun.words = nil, headerWords
	for _, planned := range g.operations {
		op := *planned
		op.accumulator, op.word = op.open(r), begun.words
		begun.operations, begun.words = append(begun.operations, &op), begun.words+op.words()
	}
	return &begun
}

// always is the open function of an accumulator that needs no setting.
func always(a accumulator) func(*component.Run) accumulator {
	return func(*component.Run) accumulator { return a }
}

// probe is a batch that a thread has made ready to go into groups.
type probe struct {
	batch.Batch
	keys keyer
	// firstKeys are those of the first key column, by which nested groups are routed.
	firstKeys keyer
	// values has, for each operation on distinct values, the keys of the group's columns and the value.
	values  []keyer
	vectors []*batch.Vector
}

// narrow makes the probe the columns of an input batch that matter.
func (p *probe) narrow(g *grouping, in *batch.Batch) {
	p.Cols, p.Origin = pickColumns(p.Cols, in, g.reads), in.Origin
}

// prepare hashes the keys, for groups that are told apart by the given vectors.
func (p *probe) prepare(g *grouping, keys []*batch.Vector) {
	if p.keys.load(keys, p.Len()); g.hasLevels() {
		p.firstKeys.load(keys[:1], p.Len())
	}
	p.values = batch.Resized(p.values, len(g.operations))
	for i, op := range g.operations {
		if op.distinct {
			p.vectors = append(append(p.vectors[:0], keys...), p.Cols[op.column])
			p.values[i].load(p.vectors, p.Len())
		}
	}
}

func (g *grouping) hasLevels() bool { return g.nested && g.keys > 1 }

// routes returns the hash by which each row goes to a partition.
func (p *probe) routes(g *grouping) []uint64 {
	if g.hasLevels() {
		return p.firstKeys.Hashes
	}
	return p.keys.Hashes
}
