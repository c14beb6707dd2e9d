// Package couchdb holds the components for CouchDB and for Cloudant, which speaks the same protocol.
package couchdb

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/go-kivik/kivik/v4"
	"github.com/go-kivik/kivik/v4/couchdb"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/policy"
)

// Specs returns the family's components.
func Specs() []*component.Spec {
	return []*component.Spec{connectionSpec(), closeSpec(), inputSpec(), outputSpec(), cloudantInputSpec(), cloudantOutputSpec()}
}

// server is a CouchDB or Cloudant server, with the credentials for it.
type server struct {
	client    *kivik.Client
	http      *http.Client
	transport *transport
	address   *url.URL // without credentials
}

// newServer makes no request.
func newServer(r *component.Run, address *url.URL, login store.Login, timeout time.Duration) (*server, error) {
	address, inAddress := store.TakeLogin(r, address)
	if login.Name == "" {
		login = inAddress
	}
	s := &server{address: address, transport: &transport{base: store.NewTransport(timeout), basic: login.Header(r), patience: timeout}}
	s.http = store.NewClient(s.transport)
	var err error
	s.client, err = kivik.New("couch", address.String(), couchdb.OptionHTTPClient(s.http), couchdb.OptionNoRequestCompression())
	return s, err
}

func (s *server) Close() error {
	s.transport.base.CloseIdleConnections()
	return nil
}

// database is one database of a server.
type database struct {
	*server
	name string
	docs *kivik.DB
}

func (s *server) database(name string) *database { return &database{s, name, s.client.DB(name)} }

func (d *database) String() string { return d.address.String() + "/" + url.PathEscape(d.name) }

// failed says what could not be done to which database.
func (d *database) failed(doing string, err error) error {
	switch {
	case err == nil:
		return nil
	case kivik.HTTPStatus(err) == http.StatusUnauthorized:
		return fmt.Errorf("%s %s: %w (check the credentials)", doing, d, err)
	}
	return fmt.Errorf("%s %s: %w", doing, d, err)
}

func isNotFound(err error) bool { return kivik.HTTPStatus(err) == http.StatusNotFound }

// exists is not kivik's DBExists, whose HEAD request leaves a refusal without its reason.
func (d *database) exists(ctx context.Context) (bool, error) {
	_, err := d.docs.Stats(ctx)
	if isNotFound(err) {
		return false, nil
	}
	return err == nil, d.failed("opening", err)
}

func (d *database) createIfMissing(ctx context.Context) error {
	exists, err := d.exists(ctx)
	if exists || err != nil {
		return err
	}
	if err = d.client.CreateDB(ctx, d.name); kivik.HTTPStatus(err) == http.StatusPreconditionFailed { // someone else just did
		return nil
	}
	return d.failed("creating", err)
}

func (d *database) isReadable(r *component.Run) (bool, error) {
	if mark, _ := r.Resource(d.writerKey()).(beingWritten); mark.drops {
		return false, d.failed("reading", errors.New("the same flow would drop it before it has been read; write to another database"))
	}
	exists, err := d.exists(r.Context())
	if err == nil && !exists {
		err = missing(r, d.failed("reading", errors.New("there is no such database")))
	}
	return exists, err
}

// missing handles a database or a view that is not there to be read. It returns nil if the component is to carry on
// with no rows, as Talend's does.
func missing(r *component.Run, err error) error {
	if !r.LikeTalend(policy.MissingFile) {
		return &policy.Strict{Case: policy.MissingFile, Err: err}
	}
	r.Swallow(err)
	return nil
}

// beingWritten is the resource that marks a database while an output has it open.
type beingWritten struct{ drops bool }

func (beingWritten) Close() error { return nil }

func (d *database) writerKey() string { return "couchdb writer " + d.String() }
