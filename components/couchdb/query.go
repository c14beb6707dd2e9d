package couchdb

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/go-kivik/kivik/v4"
	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/interp/component"
)

// query reads a view, or all documents.
type query struct {
	db           *database
	design, view string // blank for _all_docs
	// options are the parameters of the first request. The values are JSON.
	options  map[string]json.RawMessage
	limit    int
	pageSize int
}

const unlimited = math.MaxInt

// viewRow is one row of a reply. Its parts are JSON, and empty if absent.
type viewRow struct {
	id, key    string
	value, doc json.RawMessage
}

func (q *query) is(option string) bool { return strings.Trim(string(q.options[option]), `"`) == "true" }

// pages reports whether a later request can take up exactly where an earlier one ended.
func (q *query) pages(r *component.Run) bool {
	// One request reads one snapshot. Pages would meet what the job itself has written since.
	ownWrites := r.Resource(q.db.writerKey()) != nil
	return !ownWrites && !q.is("reduce") && q.options["keys"] == nil && (q.options["sorted"] == nil || q.is("sorted"))
}

// Rows are handed from the request's goroutine to the flow in groups, and only a few wait at a time.
const (
	groupRows     = 500
	groupBytes    = 1 << 20
	groupsWaiting = 4
)

// rows yields the rows while the next ones are being fetched. An error comes last.
func (q *query) rows(r *component.Run) iter.Seq2[*viewRow, error] {
	if !q.pages(r) {
		q.pageSize = unlimited
	}
	return func(yield func(*viewRow, error) bool) {
		ctx, stop := context.WithCancel(r.Context())
		groups := make(chan []viewRow, groupsWaiting)
		var err error
		go func() {
			defer close(groups)
			err = q.fetchGroups(ctx, groups)
		}()
		defer func() {
			stop()
			for range groups { //nolint:revive // lets the goroutine end
			}
		}()
		for group := range groups {
			for i := range group {
				if !yield(&group[i], nil) {
					return
				}
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func (q *query) fetchGroups(ctx context.Context, groups chan<- []viewRow) error {
	var group []viewRow
	size := 0
	err := q.fetch(ctx, func(row viewRow) {
		group, size = append(group, row), size+len(row.key)+len(row.value)+len(row.doc)
		if len(group) == groupRows || size >= groupBytes {
			groups <- group
			group, size = make([]viewRow, 0, len(group)), 0
		}
	})
	groups <- group
	return err
}

// fetch asks for one row more than a page, and starts the next page at that row.
func (q *query) fetch(ctx context.Context, deliver func(viewRow)) error {
	options := maps.Clone(q.options)
	if key := options["key"]; key != nil && q.pageSize != unlimited {
		options["startkey"], options["endkey"] = key, key
		delete(options, "key")
	}
	var last viewRow
	delivered, repeats := 0, 0 // a document may emit one key many times
	for {
		size, limit := q.limit-delivered, q.limit-delivered
		if size > q.pageSize {
			size, limit = q.pageSize, q.pageSize+1
		}
		if q.limit != unlimited || q.pageSize != unlimited {
			options["limit"] = number(limit)
		}
		var next *viewRow
		end := delivered + size
		err := q.request(ctx, options, func(row viewRow) {
			if row.id != last.id || row.key != last.key {
				repeats = 0
			}
			if last = row; delivered == end {
				next = &row
				return
			}
			delivered, repeats = delivered+1, repeats+1
			deliver(row)
		})
		if err != nil || next == nil {
			return q.failed(delivered, err)
		}
		if skipped := q.options["skip"]; skipped != nil && repeats == delivered {
			// The skipped rows may be repeats too, so the only known position is the start.
			options["skip"] = number(int(gjson.ParseBytes(skipped).Int()) + delivered)
			continue
		}
		options["startkey"], options["skip"] = json.RawMessage(next.key), number(repeats)
		if delete(options, "startkey_docid"); q.view != "" {
			options["startkey_docid"] = quoted(next.id)
		}
	}
}

func number(n int) json.RawMessage { return strconv.AppendInt(nil, int64(n), 10) }

func quoted(text string) json.RawMessage { return gjson.AppendJSONString(nil, text) }

func (q *query) failed(delivered int, err error) error {
	doing := "reading"
	if q.view != "" {
		doing = fmt.Sprintf("reading the view %s/%s of", q.design, q.view)
	}
	if err != nil && delivered > 0 {
		err = fmt.Errorf("the reply was cut short after %d rows: %w", delivered, err)
	}
	return q.db.failed(doing, err)
}

// parameters gives kivik the keys as JSON, and the other options as the text of the URL.
func parameters(options map[string]json.RawMessage) kivik.Option {
	params := make(map[string]any, len(options))
	for name, value := range options {
		switch name {
		case "key", "keys", "startkey", "endkey":
			params[name] = value
		default:
			params[name] = gjson.ParseBytes(value).String()
		}
	}
	return kivik.Params(params)
}

func (q *query) request(ctx context.Context, options map[string]json.RawMessage, each func(viewRow)) error {
	ctx, tail := withTail(ctx)
	var rows *kivik.ResultSet
	if q.view == "" {
		rows = q.db.docs.AllDocs(ctx, parameters(options))
	} else {
		rows = q.db.docs.Query(ctx, q.design, q.view, parameters(options))
	}
	defer rows.Close()
	withDocs := q.is("include_docs")
	for rows.Next() {
		var row viewRow
		var idErr, keyErr, docErr error
		row.id, idErr = rows.ID()
		row.key, keyErr = rows.Key()
		// A row without an id is a key that was asked for and not found, or else the server's report of a failure.
		if row.id == "" && row.key == "" {
			return errors.New("the server sent an error in place of a row")
		}
		if withDocs && row.id != "" {
			docErr = rows.ScanDoc(&row.doc)
		}
		if err := errors.Join(idErr, keyErr, docErr, rows.ScanValue(&row.value)); err != nil {
			return err
		}
		each(row)
	}
	if err := cmp.Or(rows.Err(), ctx.Err()); err != nil {
		return err
	}
	return tail.failure()
}
