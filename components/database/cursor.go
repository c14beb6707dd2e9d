package database

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// chunk is some rows of a result: each value is its length in four bytes, then its text.
type chunk struct {
	data []byte
	rows int
}

const (
	nullLength = math.MaxUint32
	chunkBytes = 256 << 10
)

func (c *chunk) add(values [][]byte) {
	for _, value := range values {
		if value == nil {
			c.data = binary.LittleEndian.AppendUint32(c.data, nullLength)
		} else {
			c.data = append(binary.LittleEndian.AppendUint32(c.data, uint32(len(value))), value...)
		}
	}
	c.rows++
}

// cutValue returns the first value of a chunk's data, as a view.
func cutValue(data []byte) (text string, null bool, rest []byte) {
	length := binary.LittleEndian.Uint32(data)
	if data = data[4:]; length == nullLength {
		return "", true, data
	}
	return lang.View(data[:length]), false, data[length:]
}

// cursor streams a result. A connection carries one result at a time, so when another statement needs it, the rest
// of the rows are parked in a temporary file and read from there.
type cursor struct {
	conn    *Connection
	columns []resultColumn
	live    result // nil once it has ended or is parked
	file    *os.File
	parked  *bufio.Reader
	// failure is reported after the rows that came before it.
	failure error
}

func (c *Connection) openCursor(sql string, args ...lang.Object) (*cursor, error) {
	k := &cursor{conn: c}
	return k, c.use(func(ctx context.Context) (err error) {
		if err := c.enter(ctx); err != nil {
			return err
		}
		if k.live, err = c.session.query(ctx, sql, args); err == nil {
			k.columns, c.streaming = k.live.columns(), k
		}
		return err
	})
}

// read fills a chunk, which has no rows after the last.
func (k *cursor) read(into *chunk) error {
	k.conn.mu.Lock()
	defer k.conn.mu.Unlock()
	if into.data, into.rows = into.data[:0], 0; k.live != nil {
		k.fetch(into)
	} else if k.parked != nil {
		if err := k.unpark(into); err != nil {
			return fmt.Errorf("cannot read the parked rows of the query: %w", err)
		}
	}
	if into.rows > 0 {
		return nil
	}
	return k.failure
}

func (k *cursor) fetch(into *chunk) {
	k.failure = k.conn.timed(func(context.Context) error {
		for len(into.data) < chunkBytes {
			values, err := k.live.next()
			if values == nil {
				k.stop()
				return err
			}
			into.add(values)
		}
		return nil
	})
	if k.failure != nil {
		k.stop()
	}
}

func (k *cursor) stop() {
	if k.live != nil {
		k.live.close()
		k.live, k.conn.streaming = nil, nil
	}
}

// park frees the connection, whose lock the caller holds.
func (k *cursor) park() {
	if err := k.writeAside(); err != nil {
		k.stop()
		k.parked, k.failure = nil, fmt.Errorf("cannot park the rest of the query in a temporary file; set TMPDIR: %w", err)
	}
}

func (k *cursor) writeAside() (err error) {
	if k.file, err = os.CreateTemp("", "jobscript-query-"); err != nil {
		return err
	}
	_ = os.Remove(k.file.Name()) // where an open file can be removed, not even a kill leaves it behind
	var rest chunk
	for k.live != nil {
		rest.data, rest.rows = rest.data[:0], 0
		k.fetch(&rest)
		if err := binary.Write(k.file, binary.LittleEndian, [2]int64{int64(rest.rows), int64(len(rest.data))}); err != nil {
			return err
		}
		if _, err := k.file.Write(rest.data); err != nil {
			return err
		}
	}
	k.parked = bufio.NewReader(io.NewSectionReader(k.file, 0, math.MaxInt64))
	return nil
}

func (k *cursor) unpark(into *chunk) error {
	var header [2]int64
	if err := binary.Read(k.parked, binary.LittleEndian, &header); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	into.rows, into.data = int(header[0]), batch.Resized(into.data, int(header[1]))
	_, err := io.ReadFull(k.parked, into.data)
	return err
}

func (k *cursor) close() {
	k.conn.mu.Lock()
	defer k.conn.mu.Unlock()
	k.conn.watch()
	k.stop()
	k.conn.watchdog.Stop()
	if k.file != nil {
		_ = k.file.Close() // nothing in it is needed any more
		_ = os.Remove(k.file.Name())
		k.file, k.parked = nil, nil
	}
}
