package cratedb

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/components/store"
)

// endpoint is CrateDB's HTTP interface.
type endpoint struct {
	client             *http.Client
	url, authorization string
}

// sqlError is the server's refusal of a statement or of one row.
type sqlError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *sqlError) Error() string { return fmt.Sprintf("%s (code %d)", e.Message, e.Code) }

// statusError is a reply that is not CrateDB's JSON, as for a failed login.
type statusError struct {
	status int
	text   string
}

func (e *statusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%d %s: %s", e.status, http.StatusText(e.status), e.text))
}

type rowResult struct {
	Count int64     `json:"rowcount"`
	Error *sqlError `json:"error"`
}

// failedRow is the rowcount of a row that was not stored, inside a reply that reports success.
const failedRow = -2

const maxQuotedReply = 300

// post runs a statement, once for each of rows if there are any.
func (e *endpoint) post(ctx context.Context, statement string, rows []*store.Row) ([]rowResult, error) {
	body := gjson.AppendJSONString([]byte(`{"stmt":`), statement)
	if len(rows) > 0 {
		body = append(slices.Grow(body, len(rows)*(len(rows[0].Text)+1)), `,"bulk_args":[`...)
		for _, row := range rows {
			body = append(append(body, row.Text...), ',')
		}
		body = store.Close(body, ']')
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(append(body, '}')))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.authorization != "" {
		request.Header.Set("Authorization", e.authorization)
	}
	response, err := e.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, fmt.Errorf("the reply was cut short: %w", err)
	}
	var reply struct {
		Results []rowResult `json:"results"`
		Error   *sqlError   `json:"error"`
	}
	switch err := json.Unmarshal(text, &reply); {
	case err == nil && reply.Error != nil:
		return nil, reply.Error
	case err != nil || response.StatusCode != http.StatusOK:
		return nil, &statusError{response.StatusCode, string(text[:min(len(text), maxQuotedReply)])}
	case len(reply.Results) != len(rows):
		return nil, fmt.Errorf("the server answered for %d of %d rows", len(reply.Results), len(rows))
	}
	return reply.Results, nil
}

// bulkInsert stores rows with bulk_args.
type bulkInsert struct {
	*rowEncoder
	*endpoint
	table, statement string
}

func (b *bulkInsert) Prepare(context.Context) error {
	b.statement = fmt.Sprintf("INSERT INTO %s %s VALUES (?%s)", b.table, columnList(b.columnNames()), strings.Repeat(", ?", max(len(b.fields)-1, 0)))
	return nil
}

var errNoReason = errors.New("CrateDB refused the row and gave no reason, as it does before version 5.10 and after the first few of a batch")

func (b *bulkInsert) Send(ctx context.Context, rows []*store.Row) error {
	results, err := b.post(ctx, b.statement, rows)
	refusal, _ := errors.AsType[*sqlError](err)
	switch {
	case refusal != nil && len(rows) == 1 && refusal.blamesRow(): // how versions before 5.10.11 fail a batch of one
		results = []rowResult{{failedRow, refusal}}
	case err != nil:
		if mayHaveActed(err) {
			store.MarkUnknown(rows)
		}
		return fmt.Errorf("inserting into %s at %s: %w", b.table, b.url, err)
	}
	for i, result := range results {
		switch {
		case result.Count == 1:
			rows[i].Outcome = store.Inserted
		case result.Error != nil && result.Error.Code/1000 == 5: // a fault of the cluster, perhaps after the write
			rows[i].Outcome, err = store.Unknown, result.Error
		case result.Error != nil:
			rows[i].Refuse(strconv.Itoa(result.Error.Code), errors.New(result.Error.Message))
		case result.Count == failedRow || result.Count == 0:
			rows[i].Refuse("", errNoReason)
		default:
			rows[i].Outcome, err = store.Unknown, fmt.Errorf("the server gave %d as a row's count", result.Count)
		}
	}
	if refusal != nil {
		return nil
	}
	return err
}

// CrateDB's error codes.
const (
	codeInvalid       = 4000 // syntax, or a value that cannot be cast
	codeValidation    = 4003
	codeUnauthorized  = 4010
	codeNoPrivilege   = 4011
	codeReadOnly      = 4031
	codeUnknownTable  = 4041
	codeUnknownColumn = 4043
	codeUnknownSchema = 4045
	codeDuplicateKey  = 4091
)

func (e *sqlError) blamesRow() bool {
	return e.Code == codeInvalid || e.Code == codeValidation || e.Code == codeDuplicateKey
}

// mayHaveActed is false only for what fails before a statement starts. There are no transactions to undo the rest.
func mayHaveActed(err error) bool {
	if refusal, ok := errors.AsType[*sqlError](err); ok {
		return !slices.Contains([]int{codeUnauthorized, codeNoPrivilege, codeReadOnly, codeUnknownTable, codeUnknownColumn, codeUnknownSchema}, refusal.Code)
	}
	if reply, ok := errors.AsType[*statusError](err); ok {
		return reply.status/100 != 4
	}
	return !store.NeverSent(err)
}
