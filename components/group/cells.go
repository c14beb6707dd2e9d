package group

import (
	"encoding/binary"
	"math"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/rows"
	"github.com/jobscript/jobscript/interp/spill"
)

// cells holds the parts of a group's state whose size varies. A cell is named by one word; zero is an empty cell.
type cells struct {
	*spill.Array[byte]
	codec *rows.Codec
}

// cellHeader is a cell's size and its capacity, which come before its bytes.
const cellHeader = 8

// get returns a view that is valid until the next change to any cell.
func (c cells) get(cell uint64) []byte {
	if cell == 0 {
		return nil
	}
	return c.Items[cell:][:binary.LittleEndian.Uint32(c.Items[cell-cellHeader:])]
}

func (c cells) set(cell *uint64, data []byte) { c.write(cell, 0, data) }

func (c cells) append(cell *uint64, data []byte) { c.write(cell, len(c.get(*cell)), data) }

func (c cells) write(cell *uint64, at int, data []byte) {
	size := at + len(data)
	if *cell == 0 {
		*cell = c.allocate(size)
	} else if size > int(binary.LittleEndian.Uint32(c.Items[*cell-cellHeader/2:])) {
		moved := c.allocate(max(size, min(2*size, math.MaxInt32)))
		copy(c.Items[moved:], c.Items[*cell:][:at])
		*cell = moved
	}
	copy(c.Items[*cell+uint64(at):], data)
	binary.LittleEndian.PutUint32(c.Items[*cell-cellHeader:], uint32(size))
}

func (c cells) allocate(capacity int) uint64 {
	if capacity > math.MaxInt32 {
		lang.Throw(lang.IllegalState, "the values of one group come to more than 2 GiB")
	}
	binary.LittleEndian.PutUint32(c.Extend(cellHeader + capacity)[cellHeader/2:], uint32(capacity))
	return uint64(len(c.Items) - capacity)
}

// box decodes one value.
func (c cells) box(encoded []byte, t *lang.Type) lang.Object {
	v := batch.NewVector(t)
	v.Resize(1)
	c.codec.ReadValue(encoded, v, 0)
	return v.Get(0)
}

// appendSized appends bytes after their length, and cutSized takes them off again.
func appendSized(to, data []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(data))), data...)
}

func cutSized(from []byte) (data, rest []byte) {
	size, n := binary.Uvarint(from)
	return from[n:][:size], from[n:][size:]
}
