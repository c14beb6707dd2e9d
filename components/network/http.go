package network

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"iter"
	"mime"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jobscript/jobscript/components/network/remote"
	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/policy"
)

const (
	maxRedirects  = 20
	maxReplyBytes = 1 << 30
	formType      = "application/x-www-form-urlencoded"
)

// redirects says which redirects a client follows. None goes from https to http.
type redirects uint8

const (
	noRedirects redirects = iota
	sameHostRedirects
	anyRedirects
)

// webOptions describe a client.
type webOptions struct {
	connect, silence time.Duration
	redirects        redirects
	proxy            *url.URL
	jar              http.CookieJar
	// anyName accepts a trusted certificate that is another host's.
	anyName bool
}

func (o webOptions) client() *http.Client {
	transport := store.NewTransport(cmp.Or(o.silence, silenceTimeout))
	dial := transport.DialContext
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, cmp.Or(o.connect, connectTimeout))
		defer cancel()
		return dial(ctx, network, address)
	}
	if o.proxy != nil {
		transport.Proxy = http.ProxyURL(o.proxy)
	}
	if o.anyName {
		transport.TLSClientConfig = &tls.Config{InsecureSkipVerify: true, VerifyConnection: verifyChain} //nolint:gosec // verifyChain does all but the name
	}
	return &http.Client{Transport: transport, Jar: o.jar, CheckRedirect: o.redirects.check}
}

func verifyChain(state tls.ConnectionState) error {
	options := x509.VerifyOptions{Intermediates: x509.NewCertPool()}
	for _, certificate := range state.PeerCertificates[1:] {
		options.Intermediates.AddCert(certificate)
	}
	_, err := state.PeerCertificates[0].Verify(options)
	return err
}

func (allowed redirects) check(next *http.Request, via []*http.Request) error {
	elsewhere := next.URL.Host != via[0].URL.Host
	switch {
	case allowed == noRedirects || elsewhere && allowed == sameHostRedirects || via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return http.ErrUseLastResponse
	case elsewhere && next.ContentLength != 0: // a body may hold credentials too
		return http.ErrUseLastResponse
	case len(via) > maxRedirects:
		return fmt.Errorf("the server redirects more than %d times", maxRedirects)
	}
	for name := range next.Header { // any of the job's headers may be a credential
		if name == "Referer" || elsewhere && !slices.Contains([]string{"Accept", "Content-Type", "User-Agent"}, name) {
			next.Header.Del(name)
		}
	}
	return nil
}

// checkAddress reads a URL of the web, or of further schemes. Its error never repeats the text, which may hold a key.
func checkAddress(n *component.Node, setting string, schemes ...string) component.Value[*url.URL] {
	return store.Address(n.Settings, setting, func(text string) (*url.URL, error) {
		address, err := url.Parse(strings.ReplaceAll(strings.TrimSpace(text), " ", "%20"))
		if err != nil || address.Hostname() == "" || !slices.Contains(append(schemes, "http", "https"), address.Scheme) {
			return nil, errors.New("this is not an address such as https://host/path; percent-encode any special characters in it")
		}
		return address, nil
	})
}

// pairs is a checked table of names and values.
type pairs [][2]component.Value[string]

func pairTable(table, doc, name, value string) component.Setting {
	return component.Table(table, doc, component.String(name, "", "The name.").Needed(), component.String(value, "", "The value."))
}

func checkPairs(n *component.Node, table string) (checked pairs) {
	cells := n.Spec.Setting(table).Cells
	for _, row := range n.Table(table) {
		checked = append(checked, [2]component.Value[string]{row.String(cells[0].Name), row.StringOrBlank(cells[1].Name)})
	}
	return checked
}

// all evaluates the table, and keeps the values that have a secret's name out of messages.
func (p pairs) all(r *component.Run) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for _, pair := range p {
			name, value := pair[0].Get(r), pair[1].Get(r)
			if hideIfSecret(r, name, value); !yield(name, value) {
				return
			}
		}
	}
}

func hideIfSecret(r *component.Run, name, value string) {
	if name = strings.ReplaceAll(strings.ToLower(name), "-", "_"); lang.IsSecretName(name) || strings.HasSuffix(name, "authorization") || name == "cookie" {
		r.Hide(value)
		r.Hide(value[strings.LastIndexByte(value, ' ')+1:]) // without "Bearer"
	}
}

// call is one request.
type call struct {
	method  string
	address *url.URL
	headers pairs
	// defaults are the headers that the job's own replace.
	defaults map[string]string
	body     []byte
}

// errDryRun stops a GET too, since that is how many services are told to act.
var errDryRun = errors.New("a dry run makes no request")

// send makes the request. Its errors name only the host, since a path or a query may hold a key.
func (c call) send(r *component.Run, client *http.Client) (*http.Response, error) {
	if r.Env.DryRun {
		r.Noticef("%v, so no %s goes to %s", errDryRun, c.method, c.address.Host)
		return nil, errDryRun
	}
	address, login := store.TakeLogin(r, c.address)
	for name, values := range address.Query() {
		hideIfSecret(r, name, values[0])
	}
	request, err := http.NewRequestWithContext(r.Context(), c.method, address.String(), bytes.NewReader(c.body))
	if err != nil {
		return nil, c.failed(err)
	}
	for name, value := range c.headers.all(r) {
		if request.Header.Add(name, value); strings.EqualFold(name, "Host") {
			request.Host = value
		}
	}
	request.Header.Del("Accept-Encoding") // the client asks for gzip itself, and only then unpacks it
	for _, defaults := range []map[string]string{c.defaults, {"Authorization": login.Header(r), "User-Agent": "jobscript"}} {
		for name, value := range defaults {
			if value != "" && request.Header.Get(name) == "" {
				request.Header.Set(name, value)
			}
		}
	}
	reply, err := client.Do(request)
	return reply, c.failed(err)
}

func (c call) failed(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = remote.ErrSilent
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the connection ended before the reply did")
	case strings.Contains(err.Error(), "Location header"):
		err = errors.New("the server redirects to something that is no address")
	}
	return fmt.Errorf("%s to %s: %w", c.method, c.address.Host, err)
}

// refusal returns an error unless the status is one of success.
func (c call) refusal(reply *http.Response) error {
	if reply.StatusCode < http.StatusMultipleChoices {
		return nil
	}
	if target, err := reply.Location(); err == nil {
		return c.failed(fmt.Errorf("%s, a redirect to %s://%s that was not followed", reply.Status, target.Scheme, target.Host))
	}
	return c.failed(errors.New(reply.Status))
}

// text reads a reply in the character set that it names, or else as UTF-8.
func (c call) text(r *component.Run, reply *http.Response) (string, error) {
	_, parameters, _ := mime.ParseMediaType(reply.Header.Get("Content-Type"))
	set, err := charset.Lookup(cmp.Or(parameters["charset"], "UTF-8"))
	if err != nil {
		return "", c.failed(err)
	}
	like := r.Env.Policy
	if reply.StatusCode >= http.StatusMultipleChoices { // the status matters more than the page that explains it
		like |= policy.Encoding
	}
	var text strings.Builder
	if _, err = io.Copy(&text, io.LimitReader(infile.Text(reply.Body, "the reply", set, like), maxReplyBytes+1)); text.Len() > maxReplyBytes {
		err = fmt.Errorf("the reply is larger than %d MiB: save it with tFileFetch", maxReplyBytes>>20)
	}
	return text.String(), c.failed(err)
}

// webOperator is a component that makes a request for each row.
type webOperator struct {
	client  *http.Client
	process func(in *batch.Batch) error
}

func (w *webOperator) Process(in *batch.Batch) error {
	if err := w.process(in); !errors.Is(err, errDryRun) {
		return err
	}
	return nil
}

func (w *webOperator) End() error {
	w.Abort()
	return nil
}

func (w *webOperator) Abort() { w.client.CloseIdleConnections() }

var webTraits = component.Traits{Effects: lang.External | lang.WritesShared}
