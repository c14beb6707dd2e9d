package cratedb

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/jobscript/jobscript/components/database"
	"github.com/jobscript/jobscript/components/s3"
	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

// copier runs one COPY FROM and accounts for its rows.
type copier struct {
	*store.Ledger
	run     *component.Run
	conn    *database.Connection // nil in a dry run
	table   string
	columns []string // of a CSV file; nil for the table's own
	file    location
	s3      s3.Config
	options []string
}

func (c *copier) statement() string {
	target := c.table
	if c.columns != nil {
		target += " " + columnList(c.columns)
	}
	return fmt.Sprintf("COPY %s FROM %s WITH (%s) RETURN SUMMARY", target, literal(c.file.uri(c.s3)), strings.Join(c.options, ", "))
}

// load returns a nil summary if the statement itself failed.
func (c *copier) load() (*summary, error) {
	reply, err := c.conn.Query(c.statement())
	if err != nil {
		return nil, c.failed(err)
	}
	rows, err := readSummary(reply, c.withoutKeys)
	if err != nil {
		return nil, c.failed(err)
	}
	result, err := summarize(rows)
	if c.Written = result.stored; c.Written > 0 {
		_, err := c.conn.Exec(refresh(c.table))
		noteStale(c.run, err)
	}
	return result, c.failed(err)
}

// neverStarted reports whether the server refused the statement itself: SQL states 42 are syntax, names and privileges.
func neverStarted(err error) bool {
	cause, ok := errors.AsType[*cleaned](err)
	return ok && strings.HasPrefix(cause.state, "42")
}

func (c *copier) disconnect() {
	if c.conn != nil {
		c.conn.Release()
	}
}

func (c *copier) failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("loading %s into %s: %w", c.file, c.table, &cleaned{c.withoutKeys(err.Error()), database.SQLState(err), errors.Is(err, errUnread)})
}

// cleaned stands for an error whose own text, or that of its causes, may hold the secret key.
type cleaned struct {
	text, state string
	unread      bool
}

func (c *cleaned) Error() string { return c.text }

func (c *cleaned) Is(target error) bool { return c.unread && target == errUnread }

// withoutKeys cleans what the server says, which repeats the URI and may end up in rows and variables.
func (c *copier) withoutKeys(text string) string {
	if secret := c.s3.Keys.Secret; secret != "" {
		return strings.NewReplacer(secret, "****", escapeKey(secret), "****").Replace(text)
	}
	return text
}

// refuse accounts for the failed rows. fill, if not nil, puts the row of a line in the batch.
func (c *copier) refuse(result *summary, fill func(line int64, into *batch.Batch) error) error {
	row := batch.New(c.run.Node.Schema)
	row.AddRow(-1)
	var fatal error
	for _, f := range result.failures {
		from, which := row, fmt.Sprintf("line %d of %s", f.line, f.uri)
		reason := errors.New(f.reason)
		switch {
		case f.line <= 0:
			from, which = nil, fmt.Sprintf("one of %d lines of %s that the server does not name", f.rows, f.uri)
		case fill == nil:
			reason = fmt.Errorf("%s: %w", which, reason)
			which = "loading " + c.table
		default:
			if err := fill(f.line, row); err != nil {
				return fmt.Errorf("finding the row of %s: %w", which, err)
			}
		}
		for range f.rows {
			fatal = cmp.Or(fatal, c.Refuse(from, 0, which, "", reason))
		}
	}
	return fatal
}

// fileLoader loads a file that exists.
type fileLoader struct{ *copier }

func (l fileLoader) Produce() error {
	if l.run.Env.DryRun {
		return nil
	}
	defer l.disconnect()
	result, err := l.load()
	if result == nil {
		if !neverStarted(err) {
			return fmt.Errorf("%w; any of its rows may be stored", err)
		}
		return err
	}
	defer l.Report()
	l.Received = result.stored + result.failed()
	return cmp.Or(err, l.refuse(result, nil))
}

func (fileLoader) End() error { return nil }

// streamLoader stages the rows as JSON lines, and loads them at its end. If the flow fails first, none is loaded.
type streamLoader struct {
	*copier
	encoder *rowEncoder
	keep    bool

	staging staging // nil in a dry run
	writer  *bufio.Writer
	index   *lineIndex // nil without a reject link
	line    []byte
	staged  int64
}

func (l *streamLoader) begin(localFolder string) (err error) {
	switch {
	case l.file.onS3() && localFolder != "":
		return errors.New("LOCAL_FOLDER must be blank when STREAM_TO_FILE is on S3")
	case l.run.Env.DryRun:
		l.writer = bufio.NewWriter(io.Discard)
		return nil
	case l.file.onS3():
		l.staging, err = stageOnS3(l.run, l.file, l.s3)
	default:
		l.staging, err = stageLocally(l.run, l.file, localFolder)
	}
	if err != nil {
		return err
	}
	if l.writer = bufio.NewWriterSize(l.staging, stagingBuffer); l.KeepsRejects() {
		l.index, err = newLineIndex()
	}
	return err
}

func (l *streamLoader) Process(in *batch.Batch) error {
	before := l.Received
	l.Received += int64(in.Len())
	err := l.encoder.Bind(in)
	for row := 0; row < in.Len() && err == nil; row++ {
		var bad error
		if l.line, _, bad = l.encoder.Append(l.line[:0], row); bad != nil {
			err = l.Refuse(in, row, fmt.Sprint("row ", before+int64(row)+1), "", bad)
			continue
		}
		l.line, l.staged = append(l.line, '\n'), l.staged+1
		if _, err = l.writer.Write(l.line); err == nil && l.index != nil {
			err = l.index.add(in, row)
		}
	}
	return err
}

func (l *streamLoader) End() error {
	if l.staged > 0 && l.staging != nil {
		if err := l.loadStaged(); err != nil {
			return err
		}
	}
	l.release()
	l.Report()
	return nil
}

func (l *streamLoader) loadStaged() error {
	ctx := l.run.Context()
	if err := l.writer.Flush(); err != nil {
		return err
	}
	if err := l.staging.publish(ctx); err != nil {
		return err
	}
	err := l.settle(l.load())
	if err != nil || l.Dropped > 0 {
		l.run.Noticef("the rows are kept in %s", l.file)
	} else if !l.keep {
		if err := l.staging.remove(ctx); err != nil {
			l.run.Noticef("%v", err)
		}
	}
	return err
}

func (l *streamLoader) settle(result *summary, err error) error {
	switch {
	case result == nil && neverStarted(err):
		return err
	case result == nil:
		l.Unknown = l.staged
		return err
	case errors.Is(err, errUnread):
		return fmt.Errorf("%w (check STREAM_TO_FILE, LOCAL_FOLDER and SHARED)", err)
	}
	reported := result.stored + result.failed()
	if reported > l.staged {
		l.Written, l.Unknown = 0, l.staged
		return l.failed(fmt.Errorf("the file has %d rows, but the server stored %d and refused %d; if every node sees the file, SHARED must be true",
			l.staged, result.stored, result.failed()))
	}
	fatal := l.refuse(result, func(line int64, into *batch.Batch) error {
		if l.index == nil {
			return nil
		}
		return l.index.read(line, into)
	})
	if l.Unknown = l.staged - reported; l.Unknown > 0 {
		return l.failed(fmt.Errorf("the file has %d rows, but the server accounts for only %d", l.staged, reported))
	}
	return fatal
}

func (l *streamLoader) Abort() {
	l.release()
	l.Report()
}

func (l *streamLoader) release() {
	if l.disconnect(); l.staging != nil {
		l.staging.discard()
	}
	if l.index != nil {
		l.index.discard()
	}
}
