package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	sqlitedriver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/jobscript/jobscript/components/database/sqltext"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var sqlite = sync.OnceValue(func() *Dialect {
	return &Dialect{
		Name: "SQLite", open: openSQLite, syntax: sqltext.Syntax{Brackets: true}, quote: quoteWith(`"`, `"`),
		parameter: questionMark, diagnose: diagnoseSQLite,
		embedded: true, savepoint: standardSavepoint, undo: standardUndo, release: standardRelease,
		types: map[kind]string{
			textKind: "TEXT", boolKind: "BOOLEAN", shortKind: "SMALLINT", intKind: "INTEGER", longKind: "BIGINT", floatKind: "FLOAT", doubleKind: "DOUBLE",
			decimalKind: "NUMERIC", bytesKind: "BLOB", dateKind: "DATE", timestampKind: "DATETIME", instantKind: "DATETIME",
		},
		varchar: "VARCHAR", longestVarchar: 1 << 30,
		tableExists: func(_ *Dialect, t tableName) (string, []lang.Object) {
			return "SELECT 1 FROM pragma_table_info(?)", []lang.Object{t.name}
		},
	}
})

func diagnoseSQLite(err error) *refusal {
	answer, ok := errors.AsType[*sqlitedriver.Error](err)
	if !ok {
		return nil
	}
	r := &refusal{message: answer.Error(), scope: aboutTransaction}
	switch answer.Code() & 0xFF {
	case codes.SQLITE_CONSTRAINT, codes.SQLITE_MISMATCH, codes.SQLITE_TOOBIG, codes.SQLITE_ERROR:
		r.scope = aboutRow
	case codes.SQLITE_BUSY:
		r.message += "; another connection has an open transaction on this file, so commit that one or share it"
	}
	return r
}

const inMemory = ":memory:"

func openSQLite(ctx context.Context, a *address) (session, error) {
	path, options := a.database, url.Values{"_pragma": {"busy_timeout(" + strconv.FormatInt(a.connectTimeout.Milliseconds(), 10) + ")"}}
	if a.takeFlag("foreign_keys") {
		options.Add("_pragma", "foreign_keys(1)")
	}
	if path != inMemory {
		_, err := os.Stat(path)
		missing := errors.Is(err, fs.ErrNotExist)
		if _, folderErr := os.Stat(filepath.Dir(path)); missing && a.mustExist || folderErr != nil {
			return nil, err
		}
		if missing && a.readOnly {
			path = inMemory
		}
	}
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(filepath.ToSlash(path))+"?"+options.Encode())
	if err != nil {
		return nil, err
	}
	asText := strings.EqualFold(a.take("date_class"), "text")
	return openDriver(ctx, a, db, driverHabits{
		date: func(d lang.Date) driver.Value {
			if asText || d.Flavor == lang.SQLDate || d.Flavor == lang.Timestamp {
				return string(appendTimestamp(nil, d, a.zone, false))
			}
			return d.Millis // as the JDBC driver stores it
		},
		kindOf: sqliteKind, opening: "BEGIN",
	}, "PRAGMA schema_version") // finds a file that is no database
}

// sqliteKind follows SQLite's rules of affinity, under which every integer has 64 bits.
func sqliteKind(c *resultColumn, scanType string) kind {
	name, size, _ := strings.Cut(c.typeName, "(")
	c.typeName = strings.TrimSpace(name)
	for i, number := range strings.SplitN(strings.TrimSuffix(size, ")"), ",", 2) {
		if value, err := strconv.Atoi(strings.TrimSpace(number)); err == nil {
			*[]*int{&c.length, &c.precision}[i] = value
		}
	}
	has := func(part string) bool { return strings.Contains(name, part) }
	switch {
	case has("INT") || name == "" && scanType == "int64":
		return longKind
	case has("REAL") || has("FLOA") || has("DOUB") || name == "" && scanType == "float64":
		return doubleKind
	case name == "" && scanType == "[]uint8":
		return bytesKind
	}
	return kindByName(c.typeName)
}
