package memory

import (
	"slices"
	"sync"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

var bufferExample = component.Example{
	Script: `addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "source" }
  setSettings { CODE: 'row1.amount = "12";' }
  addSchema { addColumn { NAME: "amount", TYPE: "id_String" } }
}
addComponent { setComponentDefinition { TYPE: "tBufferOutput", NAME: "keep" } }
addComponent {
  setComponentDefinition { TYPE: "tBufferInput", NAME: "again" }
  addSchema { addColumn { NAME: "amount", TYPE: "id_Double" } }
}
addComponent { setComponentDefinition { TYPE: "tLogRow", NAME: "log" } }
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "source", TARGET: "keep" }
addConnection { TYPE: "SUBJOB_OK", SOURCE: "source", TARGET: "again" }
addConnection { TYPE: "FLOW", NAME: "row2", SOURCE: "again", TARGET: "log" }
`,
	Prints: "12.0\n",
}

var bufferOutput = &component.Spec{
	Name:     "tBufferOutput",
	Doc:      "Adds rows, as text, to the job's one buffer: for tBufferInput, and for the tRunJob that called the job.",
	Settings: []component.Setting{component.Inert("USE_BASE64")},
	Input:    component.Rows | component.ByName,
	Outputs:  flow,
	Globals:  []component.Global{component.LinesIn},
	Traits:   component.Traits{Mode: component.InOrder, Effects: lang.WritesShared, Forgets: true},
	Example:  bufferExample,
	Check: func(n *component.Node) component.Opener {
		refuseDynamic(n)
		return func(r *component.Run) (component.Operator, error) {
			buffer, formats := bufferOf(r), text.Formatters(n.Schema, text.Options{})
			var scratch []byte
			return component.ProcessFunc(func(in *batch.Batch) error {
				for row := range r.Rows(in) {
					texts := make([]lang.Opt[string], len(formats))
					for c, format := range formats {
						if !in.Cols[c].Null[row] {
							scratch = format(scratch[:0], in.Cols[c], row)
							texts[c] = lang.Some(string(scratch))
						}
					}
					buffer.Add(texts)
				}
				r.Main.Send(in)
				return nil
			}), nil
		}
	},
}

var bufferInput = &component.Spec{
	Name:    "tBufferInput",
	Doc:     "Reads the rows of every tBufferOutput so far, by position, parsing each text for its column.",
	Outputs: flow,
	Globals: []component.Global{component.LinesOut},
	Nulls:   component.AnyNulls,
	Traits:  component.Traits{Mode: component.InOrder},
	Example: bufferExample,
	Check: func(n *component.Node) component.Opener {
		refuseDynamic(n)
		return func(r *component.Run) (component.Operator, error) {
			return component.ProduceFunc(func() error {
				return NewBufferReader(r).Send(bufferOf(r), func(row int) int64 { return int64(row) })
			}), nil
		}
	},
}

func refuseDynamic(n *component.Node) {
	if at := n.Schema.Dynamic(); at >= 0 {
		n.Errorf(n.Schema[at].Span, "dynamic-column", "the buffer cannot hold a Dynamic column: use tHashOutput")
	}
}

// BufferKey names the resource that is a job's Buffer.
const BufferKey = "globalBuffer"

// Buffer is rows of text, of any lengths.
type Buffer struct {
	mu   sync.Mutex
	rows [][]lang.Opt[string]
}

func bufferOf(r *component.Run) *Buffer {
	return kept(r, BufferKey, func() *Buffer { return &Buffer{} })
}

// Add appends a row.
func (b *Buffer) Add(row []lang.Opt[string]) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.rows = append(b.rows, row)
}

// Close keeps the rows, which a parent job reads after the child has ended.
func (*Buffer) Close() error { return nil }

// FillsBuffer reports whether a job has a tBufferOutput.
func FillsBuffer(job *component.Job) bool {
	return slices.ContainsFunc(job.Nodes, func(n *component.Node) bool { return n.Spec.Name == bufferOutput.Name })
}

// BufferReader parses buffered rows into a component's main output.
type BufferReader struct {
	out     *component.Emitter
	run     *component.Run
	parsers []*text.Parser
}

// NewBufferReader returns the reader of a running component.
func NewBufferReader(r *component.Run) *BufferReader {
	reader := &BufferReader{out: r.Main.Emitter(), run: r}
	for i := range r.Main.Schema {
		reader.parsers = append(reader.parsers, text.NewParser(&r.Main.Schema[i], text.Options{Policy: r.Env.Policy}))
	}
	return reader
}

// Send sends the rows that a buffer has now. A text that does not parse is fatal.
func (b *BufferReader) Send(buffer *Buffer, origin func(row int) int64) error {
	buffer.mu.Lock()
	rows := buffer.rows
	buffer.mu.Unlock()
	for i, texts := range rows {
		row := b.out.Add(origin(i))
		b.run.Place(origin(i))
		for c, value := range texts[:min(len(texts), len(b.parsers))] {
			if !value.Valid {
				continue
			}
			if err := b.parsers[c].Parse(b.out.Cols[c], row, value.V); err != nil {
				return err
			}
		}
		if !b.out.Emit() {
			break
		}
	}
	return nil
}
