package rows

import "github.com/jobscript/jobscript/interp/batch"

// Encoded is the rows of a batch as bytes. Its zero value is ready.
type Encoded struct {
	data []byte
	ends []int
}

// Load makes e the first n rows of some columns.
func (e *Encoded) Load(codec *Codec, columns []*batch.Vector, n int) {
	e.data, e.ends = e.data[:0], append(e.ends[:0], 0)
	for row := range n {
		e.data = codec.AppendRow(e.data, columns, row)
		e.ends = append(e.ends, len(e.data))
	}
}

// Row returns a view that is valid until the next Load.
func (e *Encoded) Row(row int) []byte { return e.data[e.ends[row]:e.ends[row+1]] }
