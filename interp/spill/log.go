package spill

import "bytes"

// Log is a sequence of records in a file. One thread appends to it, and then any number read it.
type Log struct {
	file             *File
	blocks           []extent
	buffer           []byte
	records, written int
	full             int // the size at which the buffer is written
	mayStay          bool
}

// NewLog returns an empty log.
func (f *File) NewLog() *Log { return &Log{file: f, full: f.space.blockBytes()} }

// NewLog returns an empty log that stays in memory as far as it fits.
func (s *Space) NewLog() *Log {
	l := s.NewFile().NewLog()
	l.mayStay, l.full = true, min(l.full, chunkBytes/2)
	return l
}

// Append adds a record.
func (l *Log) Append(key, value []byte) {
	l.buffer = appendRecord(l.buffer, key, value)
	l.added()
}

func (l *Log) added() {
	if l.records++; len(l.buffer) >= l.full {
		l.write()
	}
}

func (l *Log) write() {
	var block extent
	if size := int64(len(l.buffer)); l.mayStay && l.file.space.Fits(size) {
		l.file.space.Charge(size)
		block.held = bytes.Clone(l.buffer)
	} else {
		block = l.file.write(l.buffer)
	}
	block.records, l.written = l.records-l.written, l.records
	l.blocks, l.buffer = append(l.blocks, block), l.buffer[:0]
}

// Flush writes what is buffered. Call it before reading.
func (l *Log) Flush() {
	if len(l.buffer) > 0 {
		l.write()
	}
	l.buffer = nil
}

// Len is the number of records.
func (l *Log) Len() int { return l.records }

// Source returns the records that have been flushed, in order, a block to a chunk.
func (l *Log) Source() Source { return &logSource{file: l.file, blocks: l.blocks} }

type logSource struct {
	file   *File
	blocks []extent
	sent   int64
}

func (s *logSource) Claim(c *Chunk) bool {
	if s.file.space.stopIfInterrupted(); len(s.blocks) == 0 {
		return false
	}
	block := s.blocks[0]
	c.First, s.sent = s.sent, s.sent+int64(block.records)
	s.blocks, c.fetch = s.blocks[1:], func(data []byte) []byte { return s.file.read(data, block) }
	return true
}

// partitionBits is how many bits of a hash choose a partition.
const partitionBits = 6

// Partitions are logs that divide records by a hash, so that each can be dealt with in memory.
type Partitions struct {
	*File
	Logs [1 << partitionBits]*Log
}

// NewPartitions returns empty partitions in a file of their own.
func (s *Space) NewPartitions() *Partitions {
	p := &Partitions{File: s.NewFile()}
	for i := range p.Logs {
		p.Logs[i] = p.NewLog()
		p.Logs[i].full /= 2
	}
	return p
}

// MaxDepth is how often records can be divided. It takes the low 24 bits of their hashes.
const MaxDepth = 4

// Of returns the partition of a hash. Each depth uses other bits, from the lowest up.
func (p *Partitions) Of(hash uint64, depth int) *Log {
	return p.Logs[hash>>(depth*partitionBits)%uint64(len(p.Logs))]
}

// Flush flushes every log.
func (p *Partitions) Flush() {
	for _, log := range p.Logs {
		log.Flush()
	}
}

// copyOf writes a source's records to a new log.
func (f *File) copyOf(source Source) *Log {
	log := f.NewLog()
	var chunk Chunk
	for source.Claim(&chunk) {
		chunk.Load()
		for i, key := range chunk.Keys {
			log.Append(key, chunk.Values[i])
		}
	}
	log.Flush()
	return log
}
