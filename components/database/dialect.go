// Package database is the SQL components: one implementation, with a small [Dialect] for each vendor.
package database

import (
	"context"
	"strings"
	"time"

	"github.com/jobscript/jobscript/components/database/sqltext"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Dialect is what differs between vendors.
type Dialect struct {
	// Name is the vendor as component names spell it, such as Postgresql.
	Name string
	// Port and User apply when the settings are blank.
	Port, User string

	open   func(context.Context, *address) (session, error)
	syntax sqltext.Syntax
	quote  func(name string) string
	// parameter spells the parameter at a position, counted from 0.
	parameter func(position int) string
	// diagnose returns nil for an error that is not the server's answer.
	diagnose func(error) *refusal

	// embedded databases are files.
	embedded bool
	// transactionless servers take each statement as it comes.
	transactionless bool
	// failureAborts says that a failed statement spoils its whole transaction.
	failureAborts bool
	// ddlCommits and closeCommits say what else commits a transaction.
	ddlCommits, closeCommits bool
	// savepoint, undo and release are statements; release may be blank.
	savepoint, undo, release string

	// types names the column type for each kind of value.
	types map[kind]string
	// varchar is the type of a String with a length, up to longestVarchar.
	varchar        string
	longestVarchar int
	// identity follows the type of a column that the database numbers.
	identity string
	// tableExists is a query that returns a row if the table does.
	tableExists func(d *Dialect, t tableName) (sql string, args []lang.Object)
	// maxParameters, if set, lets an INSERT take many rows.
	maxParameters int
}

const (
	standardSavepoint = "SAVEPOINT jobscript"
	standardUndo      = "ROLLBACK TO SAVEPOINT jobscript"
	standardRelease   = "RELEASE SAVEPOINT jobscript"
)

// session is a driver's connection. Statements mark their parameters with ?.
type session interface {
	// exec returns the number of rows that the statement changed.
	exec(ctx context.Context, sql string, args []lang.Object) (int64, error)
	// execEach runs a statement for each list of arguments.
	execEach(ctx context.Context, sql string, lists [][]lang.Object) (int64, error)
	query(ctx context.Context, sql string, args []lang.Object) (result, error)
	// begin does nothing inside a transaction, and finish nothing outside one.
	begin(ctx context.Context) error
	finish(ctx context.Context, commit bool) error
	close() error
}

// result is the rows of a query, with every value as text.
type result interface {
	columns() []resultColumn
	// next returns nil after the last row. A nil value is null, and all are valid until the next call.
	next() ([][]byte, error)
	close()
}

// resultColumn describes a column of a result.
type resultColumn struct {
	name, typeName    string
	kind              kind
	length, precision int
}

// kind is a vendor's type, as far as it matters for reading a value and for creating a column elsewhere.
type kind uint8

const (
	textKind kind = iota
	boolKind
	shortKind
	intKind
	longKind
	floatKind
	doubleKind
	decimalKind
	bytesKind
	hexKind // bytes as PostgreSQL prints them
	dateKind
	timestampKind
	instantKind // a timestamp with its offset
)

func (k kind) javaType() *lang.Type {
	return [...]*lang.Type{
		textKind: lang.StringType, boolKind: lang.BooleanType, shortKind: lang.ShortType, intKind: lang.IntType, longKind: lang.LongType,
		floatKind: lang.FloatType, doubleKind: lang.DoubleType, decimalKind: lang.DecimalType, bytesKind: lang.BytesType,
		hexKind: lang.BytesType, dateKind: lang.DateType, timestampKind: lang.DateType, instantKind: lang.DateType,
	}[k].Boxed()
}

// scope says what a failed statement is about.
type scope uint8

const (
	aboutRow         scope = iota // another row may succeed
	aboutStatement                // every row would fail alike
	aboutTransaction              // the server cannot go on
)

// refusal is a server's answer to a statement that failed.
type refusal struct {
	state, message string
	where          string // in a COPY
	scope          scope
}

func (r *refusal) Error() string { return r.message }

// Unwrap lets catchers see the exception that JDBC would throw.
func (r *refusal) Unwrap() error { return lang.NewThrowable(lang.SQLException, "%s", r.message) }

// address is where a database is and how to log in.
type address struct {
	dialect                      *Dialect
	host, port, database, schema string
	user, password               string
	properties                   map[string]string // keys in lower case
	oracleSID, oracleDescriptor  string
	zone                         *time.Location
	connectTimeout, timeout      time.Duration
	readOnly, mustExist          bool
}

// take returns a property and marks it as understood.
func (a *address) take(names ...string) (value string) {
	for _, name := range names {
		if given, ok := a.properties[name]; ok {
			value = given
			delete(a.properties, name)
		}
	}
	return value
}

func (a *address) takeFlag(name string) bool { return strings.EqualFold(a.take(name), "true") }

func (a *address) String() string {
	if a.dialect.embedded {
		return a.database
	}
	return a.host + ":" + a.port + "/" + a.database
}

func quoteWith(opening, closing string) func(string) string {
	return func(name string) string {
		return opening + strings.ReplaceAll(name, closing, closing+closing) + closing
	}
}

func questionMark(int) string { return "?" }

// tableName is a table and its schema, which may be blank.
type tableName struct{ schema, name string }

func (d *Dialect) table(t tableName) string {
	if t.schema == "" {
		return d.quote(t.name)
	}
	return d.quote(t.schema) + "." + d.quote(t.name)
}
