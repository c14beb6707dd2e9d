package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"sync"

	mysqldriver "github.com/go-sql-driver/mysql"

	"github.com/jobscript/jobscript/components/database/sqltext"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var mysql = sync.OnceValue(func() *Dialect {
	return &Dialect{
		Name: "Mysql", Port: "3306", open: openMysql, syntax: sqltext.Syntax{Backslashes: true}, quote: quoteWith("`", "`"),
		parameter: questionMark, diagnose: diagnoseMysql,
		ddlCommits: true, savepoint: standardSavepoint, undo: standardUndo,
		types: map[kind]string{
			textKind: "LONGTEXT", boolKind: "BIT", shortKind: "SMALLINT", intKind: "INT", longKind: "BIGINT", floatKind: "FLOAT", doubleKind: "DOUBLE",
			decimalKind: "DECIMAL(65,30)", bytesKind: "LONGBLOB", dateKind: "DATE", timestampKind: "DATETIME(6)", instantKind: "DATETIME(6)",
		},
		varchar: "VARCHAR", longestVarchar: 16383, identity: "AUTO_INCREMENT", maxParameters: 65535,
		tableExists: func(_ *Dialect, t tableName) (string, []lang.Object) {
			return "SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = ?", []lang.Object{t.name}
		},
	}
})

func diagnoseMysql(err error) *refusal {
	answer, ok := errors.AsType[*mysqldriver.MySQLError](err)
	if !ok {
		return nil
	}
	const diskFull, serverShutdown, tableFull, lockTimeout, interrupted, connectionKilled = 1021, 1053, 1114, 1205, 1317, 1927
	r := &refusal{state: string(answer.SQLState[:]), message: answer.Message}
	switch answer.Number {
	case serverShutdown, connectionKilled:
		return nil
	case diskFull, tableFull, lockTimeout, interrupted:
		r.scope = aboutTransaction
	}
	switch r.state[:2] {
	case "42":
		r.scope = aboutStatement
	case "08", "40":
		r.scope = aboutTransaction
	}
	return r
}

func openMysql(ctx context.Context, a *address) (session, error) {
	config := mysqldriver.NewConfig()
	config.Net, config.Addr, config.DBName, config.User, config.Passwd = "tcp", net.JoinHostPort(a.host, a.port), a.database, a.user, a.password
	config.Logger, config.ClientFoundRows = &mysqldriver.NopLogger{}, !a.takeFlag("useaffectedrows")
	config.MultiStatements = a.takeFlag("allowmultiqueries")
	if err := secureMysql(config, a); err != nil {
		return nil, err
	}
	if id := a.take("servertimezone", "connectiontimezone"); id != "" && id != "LOCAL" {
		zone, known := dates.Zone(id)
		if known == "" || zone == nil {
			return nil, fmt.Errorf("serverTimezone: there is no time zone %q", id)
		}
		a.zone = zone
	}
	// Without strict mode the server cuts long values short; without the time-out it gives up on a reader whose flow is slow.
	setup := []string{"SET sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES'), net_write_timeout = 86400"}
	if variables := a.take("sessionvariables"); variables != "" {
		setup = append(setup, "SET "+variables)
	}
	if name := a.dialect.quote(a.database); a.takeFlag("createdatabaseifnotexist") && !a.readOnly {
		config.DBName, setup = "", append(setup, "CREATE DATABASE IF NOT EXISTS "+name, "USE "+name)
	}
	connector, err := mysqldriver.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return openDriver(ctx, a, sql.OpenDB(connector), driverHabits{
		date:   func(d lang.Date) driver.Value { return string(appendTimestamp(nil, d, a.zone, false)) },
		kindOf: mysqlKind, text: mysqlText,
		// Unlike BEGIN, this outlasts the commit that DDL or a procedure makes.
		opening: "SET autocommit = 0", closing: "SET autocommit = 1",
	}, setup...)
}

func secureMysql(config *mysqldriver.Config, a *address) error {
	mode, use := strings.ToUpper(a.take("sslmode")), strings.ToLower(a.take("usessl"))
	require, verify := a.takeFlag("requiressl"), a.takeFlag("verifyservercertificate")
	switch {
	case mode == "DISABLED" || mode == "" && use == "false":
	case strings.HasPrefix(mode, "VERIFY") || verify:
		config.TLSConfig = "true"
	case mode == "REQUIRED" || require || mode == "" && use == "true":
		config.TLSConfig = "skip-verify"
	case mode == "" || mode == "PREFERRED":
		config.TLSConfig = "preferred"
	default:
		return fmt.Errorf("sslMode: %s is none of DISABLED, PREFERRED, REQUIRED, VERIFY_CA and VERIFY_IDENTITY", mode)
	}
	return nil
}

func mysqlKind(c *resultColumn, _ string) kind {
	name, unsigned := strings.CutPrefix(c.typeName, "UNSIGNED ")
	k := kindByName(name)
	switch {
	case name == "FLOAT":
		return floatKind
	case name == "BIT":
		return longKind
	case name == "YEAR":
		return shortKind
	case unsigned && k == longKind:
		c.length, c.precision = 20, 0
		return decimalKind
	case unsigned && (k == shortKind || k == intKind):
		return k + 1
	}
	return k
}

// mysqlText spells the bits of a BIT as a number.
func mysqlText(to, value []byte, typeName string) []byte {
	if typeName != "BIT" {
		return append(to, value...)
	}
	var number uint64
	for _, b := range value {
		number = number<<8 | uint64(b)
	}
	return strconv.AppendUint(to, number, 10)
}
