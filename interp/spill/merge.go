package spill

import (
	"bytes"
	"slices"
)

// fanIn is the most logs that are merged at once. Each needs a block of memory.
const fanIn = 256

// Merge returns the records of flushed logs, each of which is in the order of its keys, in that order. Equal keys come
// in the order of the logs. No key may be the start of another.
func (s *Space) Merge(logs []*Log) Source {
	for len(logs) > fanIn {
		file, groups := s.NewFile(), slices.Collect(slices.Chunk(logs, fanIn))
		logs = make([]*Log, len(groups))
		for i, group := range groups {
			logs[i] = file.copyOf(newMerger(s, group))
		}
	}
	return newMerger(s, logs)
}

// cursor is the current record of a log.
type cursor struct {
	high, low   uint64 // the start of the key
	key, record []byte // record is nil at the end
	rest, block []byte
	file        *File
	blocks      []extent
}

func (c *cursor) next() {
	if len(c.rest) == 0 {
		if len(c.blocks) == 0 {
			*c = cursor{high: ^uint64(0), low: ^uint64(0)}
			return
		}
		c.block, c.blocks = c.file.read(c.block[:0], c.blocks[0]), c.blocks[1:]
		c.rest = c.block
	}
	key, value, end := bounds(c.rest)
	c.key, c.record, c.rest = c.rest[key:value], c.rest[:end], c.rest[end:]
	c.high, c.low = prefixOf(c.key)
}

// merger is a tournament of cursors: each node keeps the loser of its match, and node 0 the overall winner.
type merger struct {
	space   *Space
	cursors []cursor
	losers  []int
	sent    int64
}

func newMerger(s *Space, logs []*Log) *merger {
	n := max(len(logs), 1)
	m := &merger{space: s, cursors: make([]cursor, n), losers: make([]int, n)}
	for i, log := range logs {
		m.cursors[i] = cursor{file: log.file, blocks: log.blocks}
		m.cursors[i].next()
	}
	m.losers[0] = m.play(1)
	return m
}

// play decides the matches under a node and returns their winner.
func (m *merger) play(node int) int {
	if node >= len(m.cursors) {
		return node - len(m.cursors)
	}
	winner, loser := m.play(2*node), m.play(2*node+1)
	if m.before(loser, winner) {
		winner, loser = loser, winner
	}
	m.losers[node] = loser
	return winner
}

func (m *merger) before(i, j int) bool {
	a, b := &m.cursors[i], &m.cursors[j]
	switch {
	case a.high != b.high:
		return a.high < b.high
	case a.low != b.low:
		return a.low < b.low
	case a.record == nil || b.record == nil:
		return a.record != nil
	}
	order := bytes.Compare(a.key, b.key)
	return order < 0 || order == 0 && i < j
}

func (m *merger) top() *cursor { return &m.cursors[m.losers[0]] }

func (m *merger) advance() {
	winner := m.losers[0]
	m.cursors[winner].next()
	for node := (winner + len(m.cursors)) / 2; node > 0; node /= 2 {
		if m.before(m.losers[node], winner) {
			m.losers[node], winner = winner, m.losers[node]
		}
	}
	m.losers[0] = winner
}

func (m *merger) Claim(c *Chunk) bool {
	m.space.stopIfInterrupted()
	c.data, c.fetch, c.First = c.data[:0], nil, m.sent
	for ; m.sent < c.First+chunkRecords && len(c.data) < chunkBytes && m.top().record != nil; m.sent++ {
		c.data = append(c.data, m.top().record...)
		m.advance()
	}
	return len(c.data) > 0
}
