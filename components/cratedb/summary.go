package cratedb

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/components/database"
)

// summaryRow is a row of RETURN SUMMARY: what one node did with one file.
type summaryRow struct {
	uri               string
	successes, errors int64
	// read is false if the counts are null.
	read bool
	// details is JSON: for each message, its count and the first of its line_numbers.
	details string
}

// readSummary passes the server's texts through clean.
func readSummary(reply *database.RecordSet, clean func(string) string) ([]summaryRow, error) {
	if !slices.Equal(reply.Names(), []string{"node", "uri", "success_count", "error_count", "errors"}) {
		return nil, fmt.Errorf("the reply is not a summary: its columns are %v", reply.Names())
	}
	var rows []summaryRow
	for _, texts := range reply.Texts() {
		uri := clean(texts[1].V)
		if plain, err := url.PathUnescape(uri); err == nil { // so that one file has one name
			uri = plain
		}
		rows = append(rows, summaryRow{
			uri: uri, read: texts[2].Valid, successes: gjson.Parse(texts[2].V).Int(), errors: gjson.Parse(texts[3].V).Int(), details: clean(texts[4].V),
		})
	}
	return rows, nil
}

// summary is the outcome of a COPY FROM, which succeeds even if every row fails.
type summary struct {
	stored int64
	// failures are in the order of the file, those without a line last.
	failures []failure
}

// failure is some rows that failed for one reason. If the server gave the line, it is one row.
type failure struct {
	uri, reason string
	line, rows  int64
}

func (s *summary) failed() (rows int64) {
	for _, f := range s.failures {
		rows += f.rows
	}
	return rows
}

var errUnread = errors.New("no node could read the file")

// summarize adds up all the rows. It is normal for nodes without a local file not to read it, as long as one does.
func summarize(rows []summaryRow) (*summary, error) {
	s, read := &summary{}, map[string]bool{}
	for _, row := range rows {
		if row.read {
			s.stored, read[row.uri] = s.stored+row.successes, true
			s.addFailures(row)
		}
	}
	slices.SortStableFunc(s.failures, func(a, b failure) int {
		return cmp.Or(cmp.Compare(a.uri, b.uri), cmp.Compare(uint64(a.line-1), uint64(b.line-1)))
	})
	var unread []string
	for _, row := range rows {
		if isPattern := strings.Contains(row.uri, "*"); !read[row.uri] && (!isPattern || len(read) == 0) {
			unread = append(unread, row.uri+": "+strings.Join(reasons(row), "; "))
		}
	}
	switch {
	case len(rows) == 0:
		return s, fmt.Errorf("%w: nothing has that name", errUnread)
	case unread != nil:
		return s, fmt.Errorf("%w: %s", errUnread, strings.Join(slices.Compact(unread), "; "))
	}
	return s, nil
}

func reasons(row summaryRow) (messages []string) {
	for message := range gjson.Parse(row.details).ForEach {
		messages = append(messages, message.Str)
	}
	return messages
}

func (s *summary) addFailures(row summaryRow) {
	unexplained := row.errors
	for reason, detail := range gjson.Parse(row.details).ForEach {
		count, lines := detail.Get("count").Int(), detail.Get("line_numbers").Array()
		for _, line := range lines {
			s.failures = append(s.failures, failure{row.uri, reason.Str, line.Int(), 1})
		}
		if rest := count - int64(len(lines)); rest > 0 {
			s.failures = append(s.failures, failure{row.uri, reason.Str, 0, rest})
		}
		unexplained -= count
	}
	if unexplained > 0 {
		s.failures = append(s.failures, failure{row.uri, "the server lists only its first 25 reasons", 0, unexplained})
	}
}
