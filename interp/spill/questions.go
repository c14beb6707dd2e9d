package spill

import (
	"hash/maphash"
	"unsafe"

	"github.com/jobscript/jobscript/interp/rows"
)

// Questions are many searches for the first value of a key, which an [Index] answers together, a partition at a time.
// That takes a few large reads where [Finder] takes one for each key.
type Questions struct {
	index   *Index
	space   *Space
	asked   *Partitions
	answers [1 << partitionBits]cursor
}

// NewQuestions returns nil if it has been called before: each round reads all of the index, so a second is not worth it.
func (x *Index) NewQuestions(s *Space) *Questions {
	if x.keep == KeepAll || x.questioned.Swap(true) {
		return nil
	}
	return &Questions{index: x, space: s, asked: s.NewPartitions()}
}

// Ask returns a ticket, which is below 128. No two may run at once.
func (q *Questions) Ask(key []byte) (ticket byte) {
	ticket = byte(maphash.Bytes(longSeed, key) % uint64(len(q.answers)))
	q.asked.Logs[ticket].Append(key, nil)
	return ticket
}

// Finish ends the questions, and works out the answers.
func (q *Questions) Finish() {
	q.asked.Flush()
	file := q.space.NewFile()
	q.space.Parallel(len(q.answers), func(i int) {
		if q.asked.Logs[i].Len() > 0 {
			part, log := q.space.Part(q.space.Threads()), file.NewLog()
			defer part.Close()
			q.answer(part, i, log)
			log.Flush()
			q.answers[i] = cursor{file: file, blocks: log.blocks}
		}
	})
	q.asked.Close()
}

// Answer returns a view that is valid until the next call. Tickets must be presented in the order they were given out.
func (q *Questions) Answer(ticket byte) (value []byte, found bool) {
	c := &q.answers[ticket]
	c.next()
	_, valueAt, _ := bounds(c.record)
	return c.record[valueAt:], len(c.key) > 0
}

// answer writes a record for each question, which has a key if it was found.
func (q *Questions) answer(space *Space, partition int, into *Log) {
	var (
		chunk   Chunk
		keys    Keys
		numbers []int32
		finder  Finder
	)
	set, values := space.NewSet(1), NewArray[byte](space)
	loaded := q.index.load(partition, set, values)
	if !loaded {
		space.Close()
	}
	for source := q.asked.Logs[partition].Source(); source.Claim(&chunk); {
		if chunk.Load(); loaded {
			keys.load(chunk.Keys)
			numbers = set.Find(&keys, numbers)
		}
		for i, key := range chunk.Keys {
			if ahead := i + lookAhead; loaded && ahead < len(numbers) && numbers[ahead] >= 0 {
				rows.PrefetchRecord(unsafe.Pointer(&values.Items[set.State(int(numbers[ahead]))[0]]))
			}
			if loaded && numbers[i] >= 0 {
				record := values.Items[set.State(int(numbers[i]))[0]:]
				_, valueAt, end := bounds(record)
				into.Append(isFound, record[valueAt:end])
			} else if loaded {
				into.Append(nil, nil)
			} else if value, _, found := finder.Find(q.index, key); found {
				into.Append(isFound, value)
			} else {
				into.Append(nil, nil)
			}
		}
	}
}

var isFound = []byte{1}

// load puts a partition in memory, where each key's state says where its record is. It gives up if that does not fit.
func (x *Index) load(partition int, set *Set, values *Array[byte]) bool {
	var (
		chunk   Chunk
		keys    Keys
		numbers []int32
		records []byte
	)
	log := x.pending.Logs[partition]
	set.Reserve(min(log.Len(), int(set.space.budget()/set.space.divisor/64)))
	for source := log.Source(); source.Claim(&chunk); {
		if chunk.Load(); set.Len() > 0 && !set.Fits(len(chunk.Keys)) {
			return false
		}
		known := set.Len()
		keys.load(chunk.Keys)
		numbers, records = set.Add(&keys, numbers), records[:0]
		for i, number := range numbers {
			if int(number) == known {
				known++
			} else if x.keep == KeepFirst {
				continue
			}
			set.State(int(number))[0] = uint64(len(values.Items) + len(records))
			records = appendRecord(records, nil, chunk.Values[i])
		}
		values.Append(records...)
	}
	return true
}
