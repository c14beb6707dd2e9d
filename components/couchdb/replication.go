package couchdb

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-kivik/kivik/v4/couchdb/chttp"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
)

// replication copies a database to a target.
type replication struct {
	from           *database
	source, target endpoint
	create         bool
	continuous     bool
}

// endpoint is a database as the replicator, inside the server, reaches it.
type endpoint struct {
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitempty"`
}

func newEndpoint(address, authorization string) endpoint {
	if authorization == "" {
		return endpoint{URL: address}
	}
	return endpoint{address, map[string]string{"Authorization": authorization}}
}

type replicationRequest struct {
	Revision   string   `json:"_rev,omitempty"`
	Source     endpoint `json:"source"`
	Target     endpoint `json:"target"`
	Create     bool     `json:"create_target"`
	Continuous bool     `json:"continuous"`
}

// replicationTarget is a TARGET_DB_NAME: a name, or else an address.
type replicationTarget struct {
	name    string
	address *url.URL
}

func parseTarget(text string) (target replicationTarget, err error) {
	if strings.Contains(text, ":") {
		target.address, err = store.ParseURL(text)
	} else {
		target.name, err = databaseName(text)
	}
	return target, err
}

func checkReplications(n *component.Node) func(*component.Run, *connection) error {
	if !n.Flag("USE_TRIGGER_REPLICATE") {
		return func(*component.Run, *connection) error { return nil }
	}
	type plan struct {
		target                     component.Value[replicationTarget]
		continuous, create, cancel bool
	}
	var plans []plan
	for _, row := range n.Table("REPLICATE_TARGET_DB") {
		plans = append(plans, plan{store.Address(row, "TARGET_DB_NAME", parseTarget), row.Flag("CONTINUOUS"), row.Flag("CREATE_TARGET"), row.Flag("CANCEL_REPLICATE")})
	}
	ownURL := store.Address(n.Settings, "REPLICATION_URL", store.ParseURL)
	return func(r *component.Run, c *connection) error {
		if r.Env.DryRun {
			return nil
		}
		// As in Talend: a job may start a continuous replication and only then fill the database.
		if err := c.createIfMissing(r.Context()); err != nil {
			return err
		}
		own, _ := store.TakeLogin(r, ownURL.Or(r, c.address))
		local := func(name string) endpoint {
			return newEndpoint(own.String()+"/"+url.PathEscape(name), c.transport.basic)
		}
		for _, p := range plans {
			target := p.target.Get(r)
			rep := &replication{from: c.database, source: local(c.name), target: local(target.name), create: p.create, continuous: p.continuous}
			if target.address != nil {
				address, login := store.TakeLogin(r, target.address)
				rep.target = newEndpoint(address.String(), login.Header(r))
			}
			if err := rep.start(r.Context()); err != nil {
				return err
			}
			if p.cancel {
				c.toCancel = append(c.toCancel, rep)
			}
		}
		return nil
	}
}

// start copies what there is even for a continuous replication, since that is how a bad target comes to light.
func (p *replication) start(ctx context.Context) error {
	if err := p.catchUp(ctx); err != nil || !p.continuous {
		return err
	}
	// Only a document in _replicator outlives a restart of the server.
	replicator := p.from.database("_replicator")
	if err := replicator.createIfMissing(ctx); err != nil {
		return err
	}
	revision, err := replicator.docs.GetRev(ctx, p.id())
	if err == nil || isNotFound(err) {
		_, err = replicator.docs.Put(ctx, p.id(), replicationRequest{revision, p.source, p.target, p.create, true})
	}
	return p.failed("starting the replication", err)
}

// id is the same in every run, so that a job neither starts a second replication nor fails to find the first.
func (p *replication) id() string {
	sum := sha256.Sum256([]byte(p.source.URL + " " + p.target.URL))
	return fmt.Sprintf("jobscript-%x", sum[:12])
}

func (p *replication) failed(doing string, err error) error {
	return p.from.failed(doing+" to "+p.target.URL+" from", err)
}

// catchUp replicates once and waits for the end. kivik's Replicate only writes to _replicator.
func (p *replication) catchUp(ctx context.Context) (err error) {
	defer func() { err = p.failed("replicating", err) }()
	body, err := json.Marshal(replicationRequest{Source: p.source, Target: p.target, Create: p.create})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.from.address.String()+"/_replicate", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	response, err := p.from.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := chttp.ResponseError(response); err != nil {
		return err
	}
	var reply struct {
		NoChanges bool `json:"no_changes"`
		History   []struct {
			Failures int `json:"doc_write_failures"`
		} `json:"history"`
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxShortReply)).Decode(&reply); err != nil {
		return err
	}
	if !reply.NoChanges && len(reply.History) > 0 && reply.History[0].Failures > 0 {
		return fmt.Errorf("the target refused %d of the documents; the server's log has the reasons", reply.History[0].Failures)
	}
	return nil
}

const cancelTimeout = time.Minute

// cancel first lets the target catch up, or else which of the job's last writes it has would be a matter of luck.
func (p *replication) cancel(ctx context.Context) error {
	var behind error
	if p.continuous && ctx.Err() == nil {
		behind = p.catchUp(ctx)
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
	defer stop()
	replicator := p.from.client.DB("_replicator")
	revision, err := replicator.GetRev(ctx, p.id())
	if err == nil {
		_, err = replicator.Delete(ctx, p.id(), revision)
	}
	if isNotFound(err) {
		return behind
	}
	return errors.Join(behind, p.failed("cancelling the replication", err))
}
