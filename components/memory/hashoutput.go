package memory

import (
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/rows"
	"github.com/jobscript/jobscript/interp/spill"
)

const keepAll, keepFirst, keepLast = "KEEP_ALL", "KEEP_FIRST", "KEEP_LAST"

var hashExample = component.Example{
	Script: `addComponent {
  setComponentDefinition { TYPE: "tRowGenerator", NAME: "source" }
  setSettings { NB_ROWS: 2, VALUES { ARRAY: 'Numeric.sequence("id", 1, 1)' } }
  addSchema { addColumn { NAME: "id", TYPE: "id_Integer" } }
}
addComponent { setComponentDefinition { TYPE: "tHashOutput", NAME: "keep" } }
addComponent {
  setComponentDefinition { TYPE: "tHashInput", NAME: "again" }
  setSettings { LIST: "keep" }
}
addComponent { setComponentDefinition { TYPE: "tLogRow", NAME: "log" } }
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "source", TARGET: "keep" }
addConnection { TYPE: "SUBJOB_OK", SOURCE: "source", TARGET: "again" }
addConnection { TYPE: "FLOW", NAME: "row2", SOURCE: "again", TARGET: "log" }
`,
	Prints: "1\n2\n",
}

var hashOutput = &component.Spec{
	Name: "tHashOutput",
	Doc:  "Keeps rows for tHashInput, until the job ends, and passes them on. If all are kept, those beyond the memory budget go to disk.",
	Settings: []component.Setting{
		component.Flag("LINK_WITH", false, "Adds the rows to those of another tHashOutput, by position."),
		component.ComponentName("LIST", "That tHashOutput."),
		component.Choice("KEYS_MANAGEMENT", "Which rows to keep of those with the same key columns. Keeping one changes the order to that of a Java HashMap.",
			keepAll, keepFirst, keepLast),
		component.Flag("APPEND", true, "Keeps the rows of earlier iterations."),
		component.Inert("DATA_WRITE_MODEL", "BASE_FILE_PATH", "MEMORY_HEAP_MAX_SIZE", "HASH_KEY_FROM_INPUT_CONNECTOR"),
	},
	Input:   component.Rows | component.ByName,
	Outputs: flow,
	Globals: []component.Global{component.LinesIn},
	Traits:  component.Traits{Mode: component.InOrder},
	Example: hashExample,
	Check:   checkHashOutput,
}

// hashStore is the rows of one tHashOutput and those linked to it.
type hashStore struct {
	*table
	keep   string
	keys   []int
	hashes []int32         // of each row, unless all are kept
	byHash map[int32][]int // the rows with each hash

	// If all rows are kept, they are in the log and not in the table.
	space   *spill.Space
	log     *spill.Log
	codec   rows.Codec
	encoded []byte
}

func (s *hashStore) Close() error {
	s.space.Close()
	return nil
}

// owner follows LIST to the tHashOutput whose store a component uses. It returns nil if there is none.
func owner(n *component.Node) *component.Node {
	for range n.Job.Nodes {
		if n.Spec.Name == "tHashOutput" && !n.Flag("LINK_WITH") {
			return n
		}
		if n = n.Job.Node(n.Plain("LIST")); n == nil || n.Spec.Name != "tHashOutput" {
			break
		}
	}
	return nil
}

func checkOwner(n *component.Node) *component.Node {
	found := owner(n)
	if found == nil && n.Component("LIST") != nil {
		n.Invalid("LIST", "%s does not lead to a tHashOutput with rows of its own", n.Plain("LIST"))
	}
	return found
}

func checkHashOutput(n *component.Node) component.Opener {
	first := checkOwner(n)
	if first == nil {
		return nil
	}
	carry, keep, appends := n.CarryByPosition(n.Schema, first.Schema), first.Choice("KEYS_MANAGEMENT"), first != n || n.Flag("APPEND")
	create := func(r *component.Run) *hashStore {
		s := &hashStore{table: newTable(first.Schema), keep: keep, byHash: map[int32][]int{}}
		for i, column := range first.Schema {
			if column.Key {
				s.keys = append(s.keys, i)
			}
		}
		if s.space = spill.Open(r.Context(), r.Limits()); keep == keepAll || len(s.keys) == 0 { // without keys, Talend's rows are all different
			s.log = s.space.NewLog()
		}
		return s
	}
	n.Traits.Forgets = keep == keepAll
	return func(r *component.Run) (component.Operator, error) {
		if !appends {
			r.Keep(first.Name, nil)
		}
		store, carrier := kept(r, first.Name, func() *hashStore { return create(r) }), carry.For(r.Lane)
		return component.ProcessFunc(func(in *batch.Batch) error {
			view, err := carrier.View(in)
			store.add(view)
			r.Main.Send(in.Slice(0, view.Len()))
			return err
		}), nil
	}
}

func (s *hashStore) add(in *batch.Batch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for row := range in.Len() {
		if s.log == nil {
			s.addByKey(in, row)
		} else {
			s.encoded = s.codec.AppendRow(s.encoded[:0], in.Cols, row)
			s.log.Append(nil, s.encoded)
		}
	}
}

func (s *hashStore) addByKey(in *batch.Batch, row int) {
	hash := int32(1)
	for _, key := range s.keys {
		if hash *= 31; !in.Cols[key].Null[row] {
			hash += lang.HashCode(in.Cols[key].Get(row))
		}
	}
	for _, other := range s.byHash[hash] {
		if !slices.ContainsFunc(s.keys, func(key int) bool { return !lang.Equals(s.rows.Cols[key].Get(other), in.Cols[key].Get(row)) }) {
			if s.keep == keepLast {
				s.rows.CopyRow(other, in, row)
			}
			return
		}
	}
	s.byHash[hash], s.hashes = append(s.byHash[hash], s.rows.Len()), append(s.hashes, hash)
	s.rows.CopyRow(s.rows.AddRow(0), in, row)
}
