package couchdb

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-kivik/kivik/v4"
	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/components/store"
)

// The values of DATA_ACTION.
const (
	insert = "INSERT"
	update = "UPDATE"
	upsert = "UPSERT"
	remove = "DELETE"
)

// target stores documents with _bulk_docs.
type target struct {
	store.Encoder
	db      *database
	action  string
	prepare func(context.Context) error
}

func (t *target) Prepare(ctx context.Context) error { return t.prepare(ctx) }

// change is a row, with the document to send for it and its outcome if that is stored.
type change struct {
	row     *store.Row
	doc     json.RawMessage
	outcome store.Outcome
}

func (t *target) Send(ctx context.Context, rows []*store.Row) error {
	revisions, err := t.revisions(ctx, rows)
	if err != nil {
		return err
	}
	changes := make([]change, 0, len(rows))
	for _, row := range rows {
		switch revision := revisions[row.Key]; {
		case revision == "" && (t.action == insert || t.action == upsert):
			changes = append(changes, change{row, row.Text, store.Inserted})
		case revision == "":
			row.Refuse("not_found", errors.New("there is no document with this id"))
		case t.action == remove:
			changes = append(changes, change{row, fmt.Appendf(nil, `{"_id":%s,"_rev":%s,"_deleted":true}`, quoted(row.Key), revision), store.Deleted})
		default:
			changes = append(changes, change{row, slices.Concat([]byte(`{"_rev":`+revision+","), row.Text[1:]), store.Updated})
		}
	}
	return t.db.failed("writing to", t.write(ctx, changes))
}

// revisions returns the current revision, as JSON, of each row's document that exists.
func (t *target) revisions(ctx context.Context, rows []*store.Row) (map[string]string, error) {
	if t.action == insert {
		return nil, nil
	}
	keys := []byte{'['}
	for _, row := range rows {
		keys = append(gjson.AppendJSONString(keys, row.Key), ',')
	}
	revisions, lookup := make(map[string]string, len(rows)), &query{db: t.db}
	err := lookup.request(ctx, map[string]json.RawMessage{"keys": store.Close(keys, ']')}, func(row viewRow) {
		if !gjson.GetBytes(row.value, "deleted").Bool() {
			revisions[row.id] = gjson.GetBytes(row.value, "rev").Raw
		}
	})
	return revisions, t.db.failed("finding the revisions in", err)
}

func (t *target) write(ctx context.Context, changes []change) error {
	if len(changes) == 0 {
		return nil
	}
	docs := make([]any, len(changes))
	for i := range changes {
		docs[i] = &changes[i].doc
	}
	results, err := t.db.docs.BulkDocs(ctx, docs)
	if err == nil && len(results) != len(changes) {
		err = fmt.Errorf("the server answered for %d of %d documents", len(results), len(changes))
	}
	switch status := kivik.HTTPStatus(err); {
	case err == nil:
		for i, c := range changes {
			t.settle(c, results[i].Error)
		}
	case status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge:
		return t.isolate(ctx, changes, err)
	case mayHaveActed(err):
		for _, c := range changes {
			c.row.Outcome = store.Unknown
		}
	}
	return err
}

// isolate finds the malformed or oversized documents for which the server refused a whole request, storing nothing.
func (t *target) isolate(ctx context.Context, changes []change, refusal error) error {
	if len(changes) == 1 {
		changes[0].row.Refuse("invalid", refusal)
		return nil
	}
	half := len(changes) / 2
	if err := t.write(ctx, changes[:half]); err != nil {
		return err
	}
	return t.write(ctx, changes[half:])
}

func (t *target) settle(c change, err error) {
	switch conflict := kivik.HTTPStatus(err) == http.StatusConflict; {
	case err == nil:
		c.row.Outcome = c.outcome
	case conflict && t.action == insert:
		c.row.Refuse("conflict", errors.New("a document with this id already exists (conflict)"))
	case conflict:
		c.row.Refuse("conflict", errors.New("someone else changed the document at the same time (conflict)"))
	default:
		c.row.Refuse("forbidden", err)
	}
}

func mayHaveActed(err error) bool {
	if _, unsent := errors.AsType[unsentError](err); unsent || store.NeverSent(err) {
		return false
	}
	return !slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, kivik.HTTPStatus(err))
}
