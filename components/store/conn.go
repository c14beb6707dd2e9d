package store

import (
	"net"
	"sync/atomic"
	"time"
)

// impatientConn fails once nothing has been sent or received for a while.
type impatientConn struct {
	net.Conn
	silence time.Duration
	// scraps counts the small reads since the last write, and drained says that the last read left nothing waiting.
	scraps  atomic.Int64
	drained bool
}

// CouchDB sends a few rows at a time. Waking up for each costs more than parsing it, on both sides, so after
// many scraps the reader lets them gather.
const (
	scrapSize  = 4 << 10
	manyScraps = 100
	gathering  = 4 * time.Millisecond
)

func (c *impatientConn) Read(p []byte) (int, error) {
	if c.drained && c.scraps.Load() > manyScraps {
		time.Sleep(gathering)
	}
	n, err := c.within(c.Conn.Read, p)
	if c.drained = n < len(p); c.drained && n < scrapSize {
		c.scraps.Add(1)
	}
	return n, err
}

func (c *impatientConn) Write(p []byte) (int, error) {
	c.scraps.Store(0)
	return c.within(c.Conn.Write, p)
}

func (c *impatientConn) within(transfer func([]byte) (int, error), p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.silence)); err != nil {
		return 0, err
	}
	return transfer(p)
}
