// Package store is what the connectors of HTTP stores share: connections that time out, rows as JSON, and a bulk
// loader that accounts for every row.
package store

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/component"
)

const dialTimeout = 30 * time.Second

// Timeout declares how long a server may stay silent.
var Timeout = component.Int("TIMEOUT", "600", "How many seconds the server may stay silent before the component fails.")

// Seconds evaluates a [Timeout].
func Seconds(r *component.Run, timeout component.Value[int]) time.Duration {
	return time.Duration(timeout.Or(r, 600)) * time.Second
}

// Positive reads a whole number that must be 1 or more.
func Positive(s component.Settings, name string) component.Value[int] {
	return component.Parsed(s, name, func(text string) (int, error) {
		number, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || number < 1 {
			return 0, fmt.Errorf("%q is not a whole number of 1 or more", text)
		}
		return number, nil
	})
}

// NewTransport returns a transport whose requests fail once nothing has been sent or received for the given time.
// A reply that keeps coming may take as long as it likes.
func NewTransport(silence time.Duration) *http.Transport {
	dialer := &net.Dialer{Timeout: min(silence, dialTimeout)}
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 8, IdleConnTimeout: idleTimeout, ReadBufferSize: 64 << 10, WriteBufferSize: 64 << 10,
		TLSHandshakeTimeout: dialer.Timeout,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return &impatientConn{Conn: conn, silence: silence}, nil
		},
	}
}

// idleTimeout is shorter than servers' own, since a write that meets a closing connection has an unknown outcome.
const idleTimeout = 4 * time.Second

// NewClient returns a client that follows no redirect: one would turn a POST into a GET, or take credentials elsewhere.
func NewClient(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, _ []*http.Request) error {
		return fmt.Errorf("the server redirects to %s://%s; use that address", next.URL.Scheme, next.URL.Host)
	}}
}

// NeverSent reports whether a request failed before there was a connection to send it on.
func NeverSent(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "dial"
}

// ParseURL reads the address of a server. Its errors never repeat the text, which may hold a password.
func ParseURL(text string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" || strings.Contains(address.Path+address.RawQuery+address.Fragment, "@") {
		return nil, errors.New("this is not an address such as https://host:port (percent-encode any password in it)")
	}
	address.Path, address.RawPath = strings.TrimSuffix(address.Path, "/"), strings.TrimSuffix(address.RawPath, "/")
	return address, nil
}

// Address reads a setting that may be a URL with a password in it, which diagnostics then do not quote.
func Address[T any](s component.Settings, name string, parse func(string) (T, error)) component.Value[T] {
	if span := s.At(name); s.Given(name) && strings.Contains(span.Text(), "@") {
		span.File.Span(span.Start, span.Start+strings.LastIndex(span.Text(), "@")).Conceal()
	}
	return component.Parsed(s, name, parse)
}

// Login is a name and a password. The zero Login is anonymous.
type Login struct{ Name, Password string }

// TakeLogin returns an address without its user information, and that information.
func TakeLogin(r *component.Run, address *url.URL) (*url.URL, Login) {
	bare := *address
	bare.User = nil
	password, _ := address.User.Password()
	r.Hide(password)
	return &bare, Login{address.User.Username(), password}
}

// Header returns the value of an Authorization header, which is kept out of messages; "" if anonymous.
func (l Login) Header(r *component.Run) string {
	if l.Name == "" {
		return ""
	}
	encoded := base64.StdEncoding.EncodeToString([]byte(l.Name + ":" + l.Password))
	r.Hide(encoded)
	return "Basic " + encoded
}
