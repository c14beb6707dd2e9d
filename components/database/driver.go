package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// driverSession is one connection of a database/sql driver.
type driverSession struct {
	driverHabits
	dialect  *Dialect
	db       *sql.DB
	conn     *sql.Conn
	prepared map[string]*sql.Stmt
	inside   bool
	tx       *sql.Tx
}

// driverHabits is what differs between database/sql drivers.
type driverHabits struct {
	// date turns a Date into what the driver takes.
	date func(lang.Date) driver.Value
	// kindOf classifies a column by its type's name, or by the Go type of its first value.
	kindOf func(c *resultColumn, scanType string) kind
	// text, if set, rewrites the bytes that the driver returns for some types.
	text func(to, value []byte, typeName string) []byte
	// opening and closing, if set, are the statements that enter and leave a transaction.
	opening, closing string
}

// maxPrepared bounds the statements that a connection keeps prepared.
const maxPrepared = 32

func openDriver(ctx context.Context, a *address, db *sql.DB, habits driverHabits, setup ...string) (session, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s := &driverSession{driverHabits: habits, dialect: a.dialect, db: db, conn: conn, prepared: map[string]*sql.Stmt{}}
	for _, statement := range setup {
		if _, err := conn.ExecContext(ctx, statement); err != nil {
			return nil, errors.Join(err, s.close())
		}
	}
	return s, nil
}

func (s *driverSession) prepare(ctx context.Context, text string) (*sql.Stmt, error) {
	if statement := s.prepared[text]; statement != nil {
		return statement, nil
	}
	if len(s.prepared) == maxPrepared {
		s.forgetPrepared()
	}
	rewritten, _ := s.dialect.syntax.ReplaceParameters(text, s.dialect.parameter)
	statement, err := s.conn.PrepareContext(ctx, rewritten) //nolint:sqlclosecheck // forgetPrepared closes it
	if err == nil {
		s.prepared[strings.Clone(text)] = statement
	}
	return statement, err
}

func (s *driverSession) forgetPrepared() {
	for _, statement := range s.prepared {
		_ = statement.Close() // the server frees it with the connection at the latest
	}
	clear(s.prepared)
}

func (s *driverSession) bind(args []lang.Object) []any {
	values := make([]any, len(args))
	for i, arg := range args {
		switch value := arg.(type) {
		case nil, bool, int8, int16, int32, int64, float64, string, []byte:
			values[i] = arg
		case float32: // 0.1f stays 0.1
			values[i], _ = strconv.ParseFloat(strconv.FormatFloat(float64(value), 'g', -1, 32), 64)
		case lang.Decimal:
			values[i] = string(value.AppendPlain(nil))
		case lang.Date:
			values[i] = s.date(value)
		default:
			values[i] = lang.ToString(arg)
		}
	}
	return values
}

func (s *driverSession) exec(ctx context.Context, text string, args []lang.Object) (int64, error) {
	if len(args) == 0 {
		return rowsAffected(s.conn.ExecContext(ctx, text))
	}
	return s.execEach(ctx, text, [][]lang.Object{args})
}

func (s *driverSession) execEach(ctx context.Context, text string, lists [][]lang.Object) (changed int64, err error) {
	statement, err := s.prepare(ctx, text)
	for i := 0; err == nil && i < len(lists); i++ {
		var rows int64
		rows, err = rowsAffected(statement.ExecContext(ctx, s.bind(lists[i])...))
		changed += rows
	}
	return changed, err
}

func rowsAffected(outcome sql.Result, err error) (int64, error) {
	if err != nil || outcome == nil {
		return 0, err
	}
	rows, _ := outcome.RowsAffected() // some drivers have no count for DDL
	return max(rows, 0), nil
}

func (s *driverSession) rows(ctx context.Context, text string, args []lang.Object) (*sql.Rows, error) {
	if len(args) == 0 {
		return s.conn.QueryContext(ctx, text)
	}
	statement, err := s.prepare(ctx, text)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, s.bind(args)...)
}

func (s *driverSession) query(ctx context.Context, text string, args []lang.Object) (result, error) {
	rows, err := s.rows(ctx, text, args) //nolint:rowserrcheck // next checks it
	if err != nil {
		return nil, err
	}
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, errors.Join(err, rows.Close())
	}
	r := &driverResult{rows: rows, cells: make([]cell, len(types)), values: make([][]byte, len(types))}
	for i, t := range types {
		c := s.describe(t)
		r.cells[i] = cell{column: c, rewrite: s.text, buffer: []byte{}}
		r.described, r.targets = append(r.described, c), append(r.targets, &r.cells[i])
	}
	return r, nil
}

func (s *driverSession) describe(t *sql.ColumnType) resultColumn {
	c := resultColumn{name: t.Name(), typeName: strings.ToUpper(t.DatabaseTypeName()), length: batch.Unset, precision: batch.Unset}
	const longest = 1 << 20 // drivers give huge lengths for "no limit"
	if digits, scale, ok := t.DecimalSize(); ok && digits > 0 && digits < longest && scale >= 0 && scale <= digits {
		c.length, c.precision = int(digits), int(scale)
	} else if length, ok := t.Length(); ok && length > 0 && length < longest {
		c.length = int(length)
	}
	c.kind = s.kindOf(&c, fmt.Sprint(t.ScanType()))
	return c
}

func (s *driverSession) begin(ctx context.Context) (err error) {
	switch {
	case s.inside:
	case s.opening != "":
		_, err = s.exec(ctx, s.opening, nil)
	default:
		s.tx, err = s.conn.BeginTx(ctx, nil)
	}
	s.inside = err == nil
	return err
}

func (s *driverSession) finish(ctx context.Context, commit bool) (err error) {
	if !s.inside {
		return nil
	}
	tx := s.tx
	switch s.tx, s.inside = nil, false; {
	case tx != nil && commit:
		return tx.Commit()
	case tx != nil:
		return tx.Rollback()
	case commit:
		_, err = s.exec(ctx, "COMMIT", nil)
	}
	if !commit || err != nil { // a refused COMMIT may leave the transaction open
		if _, failed := s.exec(ctx, "ROLLBACK", nil); err == nil {
			err = failed
		}
	}
	if s.closing != "" {
		_, _ = s.exec(ctx, s.closing, nil) // the outcome is settled, and a lost connection shows in the next statement
	}
	return err
}

func (s *driverSession) close() error {
	if s.tx != nil {
		_ = s.tx.Rollback() // closing the connection has the same effect
	}
	s.forgetPrepared()
	_ = s.conn.Close() // it fails only if the driver has already given the connection up
	return s.db.Close()
}

type driverResult struct {
	rows      *sql.Rows
	described []resultColumn
	cells     []cell
	targets   []any
	values    [][]byte
}

func (r *driverResult) columns() []resultColumn { return r.described }

func (r *driverResult) next() ([][]byte, error) {
	if !r.rows.Next() {
		return nil, errors.Join(r.rows.Err(), r.rows.Close())
	}
	if err := r.rows.Scan(r.targets...); err != nil {
		return nil, err
	}
	for i := range r.cells {
		if r.values[i] = r.cells[i].buffer; r.cells[i].null {
			r.values[i] = nil
		}
	}
	return r.values, nil
}

func (r *driverResult) close() { _ = r.rows.Close() } // a failure shows in the next statement

// cell turns a driver's value into text.
type cell struct {
	column  resultColumn
	rewrite func(to, value []byte, typeName string) []byte
	buffer  []byte
	null    bool
}

// Scan implements [sql.Scanner].
func (c *cell) Scan(value any) error {
	text := c.buffer[:0]
	switch value := value.(type) {
	case nil:
	case []byte:
		if c.rewrite != nil {
			text = c.rewrite(text, value, c.column.typeName)
		} else {
			text = append(text, value...)
		}
	case string:
		text = append(text, value...)
	case int64:
		text = strconv.AppendInt(text, value, 10)
	case float32:
		text = lang.AppendFloat(text, float64(value), 32)
	case float64:
		if c.column.kind == floatKind {
			text = lang.AppendFloat(text, float64(float32(value)), 32)
		} else {
			text = lang.AppendFloat(text, value, 64)
		}
	case bool:
		text = append(text, byte('0'+batch.Bit(value)))
	case time.Time:
		text = value.AppendFormat(text, c.layout(value))
	default:
		text = fmt.Append(text, value)
	}
	c.buffer, c.null = text, value == nil
	return nil
}

func (c *cell) layout(value time.Time) string {
	hour, minute, second := value.Clock()
	switch {
	case c.column.typeName == "TIME":
		return time.TimeOnly + ".999999999"
	case c.column.kind == dateKind && hour+minute+second == 0:
		return time.DateOnly
	case c.column.kind == instantKind || value.Location().String() == "": // the zone is a bare offset
		return time.DateTime + ".999999999-07:00"
	}
	return time.DateTime + ".999999999"
}

// wallClock is a Date for a driver that takes a [time.Time].
func wallClock(d lang.Date, zone *time.Location) time.Time {
	return time.UnixMilli(d.Millis).Add(time.Duration(d.Nanos)).In(zone)
}

// kindByName classifies the type names that vendors agree on.
func kindByName(name string) kind {
	switch name {
	case "BOOL", "BOOLEAN":
		return boolKind
	case "TINYINT", "SMALLINT":
		return shortKind
	case "INT", "MEDIUMINT":
		return intKind
	case "BIGINT":
		return longKind
	case "DOUBLE":
		return doubleKind
	case "DECIMAL", "NUMERIC", "NUMBER", "MONEY", "SMALLMONEY":
		return decimalKind
	case "BINARY", "VARBINARY", "BLOB", "TINYBLOB", "MEDIUMBLOB", "LONGBLOB", "IMAGE", "RAW", "GEOMETRY":
		return bytesKind
	case "DATE":
		return dateKind
	case "TIMESTAMP", "DATETIME", "DATETIME2", "SMALLDATETIME":
		return timestampKind
	}
	return textKind
}
