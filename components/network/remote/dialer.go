// Package remote reaches the files of FTP, FTPS and SFTP servers through one interface.
package remote

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/proxy"
)

// ErrSilent is the error of a server that hangs.
var ErrSilent = errors.New("the server stayed silent until the time-out")

// Dialer makes connections that fail when the server stays silent, and close when the context ends.
type Dialer struct {
	Context          context.Context
	Connect, Silence time.Duration
	// Proxy is a SOCKS5 proxy, or nil.
	Proxy *url.URL
}

// Dial connects to host:port.
func (d Dialer) Dial(address string) (net.Conn, error) { return d.dial(address) }

func (d Dialer) dial(address string) (*line, error) {
	var dialer proxy.ContextDialer = &net.Dialer{}
	if d.Proxy != nil {
		socks, err := proxy.FromURL(d.Proxy, proxy.Direct)
		if err != nil {
			return nil, err
		}
		dialer = socks.(proxy.ContextDialer)
	}
	ctx, cancel := context.WithTimeout(d.Context, d.Connect)
	defer cancel()
	conn, err := dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return &line{Conn: conn, silence: d.Silence, release: context.AfterFunc(d.Context, func() { _ = conn.Close() })}, nil
}

// line is a connection on which silence is a failure, except while it is idle.
type line struct {
	net.Conn
	silence  time.Duration
	release  func() bool
	timedOut atomic.Bool

	mu   sync.Mutex
	idle bool
}

func (l *line) Read(p []byte) (int, error) {
	return l.transfer(l.Conn.Read, p)
}

func (l *line) Write(p []byte) (int, error) {
	return l.transfer(l.Conn.Write, p)
}

// transfer gives the line up at a time-out, since a late reply would be taken for the answer to the next command.
func (l *line) transfer(move func([]byte) (int, error), p []byte) (int, error) {
	l.renew()
	n, err := move(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		l.timedOut.Store(true)
		_ = l.Close()
	}
	return n, l.explain(err)
}

// explain replaces an error that follows from a time-out.
func (l *line) explain(err error) error {
	if err != nil && l.timedOut.Load() {
		return fmt.Errorf("%w of %v", ErrSilent, l.silence)
	}
	return err
}

func (l *line) Close() error {
	l.release()
	return l.Conn.Close()
}

func (l *line) renew() {
	l.mu.Lock()
	defer l.mu.Unlock()
	var deadline time.Time
	if !l.idle {
		deadline = time.Now().Add(l.silence)
	}
	_ = l.SetDeadline(deadline) // fails only if it is closed, which the next transfer reports
}

// setIdle is for protocols that keep reading while they expect nothing.
func (l *line) setIdle(idle bool) {
	l.mu.Lock()
	l.idle = idle
	l.mu.Unlock()
	l.renew()
}
