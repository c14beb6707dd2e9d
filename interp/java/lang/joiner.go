package lang

import (
	"encoding/binary"
	"slices"
)

// Joiner concatenates columns of strings, row by row. It serves the + of many rows, and the lines of a delimited file.
type Joiner struct {
	columns []joinedColumn
	blank   []string
	rows    int
	size    int
}

// joinedColumn is laid out as joiner_amd64.s expects.
type joinedColumn struct {
	values    []string
	after     uint64
	afterSize int
}

// joinSlack is how far past the end joining may write.
const joinSlack = 32

// Reset starts again, for columns of so many rows.
func (j *Joiner) Reset(rows int) { j.columns, j.rows, j.size = j.columns[:0], rows, 0 }

// Add adds a column, which may be nil, and the text that follows each of its values.
func (j *Joiner) Add(values []string, after string) {
	if values == nil {
		j.blank = sized(j.blank, j.rows)
		values = j.blank
	}
	var word [8]byte
	taken := copy(word[:], after)
	size := taken * j.rows
	for _, value := range values[:j.rows] {
		size += len(value)
	}
	j.columns, j.size = append(j.columns, joinedColumn{values, binary.LittleEndian.Uint64(word[:]), taken}), j.size+size
	if taken < len(after) {
		j.Add(nil, after[taken:])
	}
}

// Room is the spare capacity with which Append need not allocate.
func (j *Joiner) Room() int { return j.size + joinSlack }

// Append appends all rows, and sets ends to the length of the text after each. There must be a column.
func (j *Joiner) Append(text []byte, ends []int) []byte {
	text = slices.Grow(text, j.Room())
	if j.rows > 0 {
		joinRows(text, j.columns, ends[:j.rows])
	}
	return text[:len(text)+j.size]
}

// joinRowsPortable writes into the spare capacity of text.
func joinRowsPortable(text []byte, columns []joinedColumn, ends []int) {
	for row := range ends {
		for i := range columns {
			text = AppendText(text, columns[i].values[row])
			text = binary.LittleEndian.AppendUint64(text, columns[i].after)[:len(text)+columns[i].afterSize]
		}
		ends[row] = len(text)
	}
}
