package couchdb

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"sync"
)

// tail keeps the end of a reply. A server that fails after it has answered 200 may close the array of rows and add
// an "error" member, which kivik skips.
type tail struct {
	io.ReadCloser
	mu   sync.Mutex
	last []byte
}

const tailSize = 16 << 10

type tailKey struct{}

// withTail asks for the tail of the reply to the request that is made with the returned context.
func withTail(ctx context.Context) (context.Context, *tail) {
	t := &tail{}
	return context.WithValue(ctx, tailKey{}, t), t
}

func watchTail(ctx context.Context, response *http.Response) {
	if t, ok := ctx.Value(tailKey{}).(*tail); ok {
		t.ReadCloser, response.Body = response.Body, t
	}
}

func (t *tail) Read(p []byte) (int, error) {
	n, err := t.ReadCloser.Read(p)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.last = append(t.last, p[:n]...); len(t.last) > 2*tailSize {
		t.last = append(t.last[:0], t.last[len(t.last)-tailSize:]...)
	}
	return n, err
}

// Only members with plain values may come between "error" and the last brace, so a field of a document cannot match.
var trailingError = sync.OnceValue(func() *regexp.Regexp {
	const plain = `\s*(?:"(?:[^"\\]|\\.)*"|[\w.+-]+)\s*`
	return regexp.MustCompile(`,\s*("error"\s*:` + plain + `(?:,\s*"\w+"\s*:` + plain + `)*)\}\s*$`)
})

// failure returns the error that the reply ended with, if any.
func (t *tail) failure() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if match := trailingError().FindSubmatch(t.last); match != nil {
		return fmt.Errorf("the server ended its reply with %s", match[1])
	}
	return nil
}
