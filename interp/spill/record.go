package spill

import "encoding/binary"

// A record is the lengths of its key and its value as varints, then the key, then the value.
func appendRecord(data, key, value []byte) []byte {
	return append(append(appendSizes(data, len(key), len(value)), key...), value...)
}

func appendSizes(data []byte, key, value int) []byte {
	if key|value < 0x80 {
		return append(data, byte(key), byte(value))
	}
	return binary.AppendUvarint(binary.AppendUvarint(data, uint64(key)), uint64(value))
}

// bounds returns where the key and the value of the record at the start of data begin, and where it ends.
func bounds(data []byte) (key, value, end int) {
	if data[0]|data[1] >= 0x80 {
		return longBounds(data)
	}
	value = 2 + int(data[0])
	return 2, value, value + int(data[1])
}

func longBounds(data []byte) (key, value, end int) {
	keySize, a := binary.Uvarint(data)
	valueSize, b := binary.Uvarint(data[a:])
	return a + b, a + b + int(keySize), a + b + int(keySize+valueSize)
}

// Source hands out records in chunks, so that several threads can decode them.
type Source interface {
	// Claim makes c the next chunk, or returns false at the end. No two may run at once.
	Claim(c *Chunk) bool
}

// Chunk is some consecutive records of a [Source]. One thread reuses it.
type Chunk struct {
	// Keys and Values have an item for each record once Load has run. They are views into the chunk.
	Keys, Values [][]byte
	// First is how many records came before the chunk.
	First int64

	data []byte
	// fetch, if set, gets the records. It is the part of the work that needs no turn.
	fetch func(data []byte) []byte
}

// Load fills in Keys and Values.
func (c *Chunk) Load() {
	if c.fetch != nil {
		c.data, c.fetch = c.fetch(c.data[:0]), nil
	}
	c.Keys, c.Values = c.Keys[:0], c.Values[:0]
	for data := c.data; len(data) > 0; {
		key, value, end := bounds(data)
		c.Keys, c.Values, data = append(c.Keys, data[key:value]), append(c.Values, data[value:end]), data[end:]
	}
}

// Abandon leaves the chunk's memory to whoever holds views into it. The next chunk gets memory of its own.
func (c *Chunk) Abandon() { c.data = make([]byte, 0, len(c.data)) }
