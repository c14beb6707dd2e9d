package storetest

import (
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
)

// Proxy stands before a test server until the test ends, and returns its own address. handle gets each request, with
// the handler that passes it on.
func Proxy(t testing.TB, server string, handle func(w http.ResponseWriter, r *http.Request, pass http.Handler)) *url.URL {
	t.Helper()
	target, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	pass := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: target.Scheme, Host: target.Host})
	pass.ErrorLog = log.New(io.Discard, "", 0)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, pass) }))
	t.Cleanup(proxy.Close)
	return &url.URL{Scheme: "http", Host: proxy.Listener.Addr().String()}
}

// Answer returns the server's whole reply to a request, without sending it on.
func Answer(r *http.Request, pass http.Handler) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	pass.ServeHTTP(reply, r)
	return reply
}

// Cut lets the server act on a request, sends on a fraction of its reply, and drops the connection.
func Cut(w http.ResponseWriter, r *http.Request, pass http.Handler, fraction float64) {
	if reply := Answer(r, pass); fraction > 0 {
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = w.Write(reply.Body.Bytes()[:int(float64(reply.Body.Len())*fraction)])
		_ = http.NewResponseController(w).Flush()
	}
	panic(http.ErrAbortHandler)
}

// Absent returns the address of a server that has stopped.
func Absent() *url.URL {
	server := httptest.NewServer(nil)
	server.Close()
	return &url.URL{Scheme: "http", Host: server.Listener.Addr().String()}
}
