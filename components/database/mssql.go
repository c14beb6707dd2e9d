package database

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net"
	"net/url"
	"strconv"
	"sync"

	mssqldriver "github.com/microsoft/go-mssqldb"

	"github.com/jobscript/jobscript/components/database/sqltext"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var mssql = sync.OnceValue(func() *Dialect {
	return &Dialect{
		Name: "MSSql", Port: "1433", open: openMSSql, syntax: sqltext.Syntax{Brackets: true}, quote: quoteWith("[", "]"),
		parameter: func(position int) string { return "@p" + strconv.Itoa(position+1) }, diagnose: diagnoseMSSql,
		savepoint: "SAVE TRANSACTION jobscript", undo: "ROLLBACK TRANSACTION jobscript",
		types: map[kind]string{
			textKind: "NVARCHAR(MAX)", boolKind: "BIT", shortKind: "SMALLINT", intKind: "INT", longKind: "BIGINT", floatKind: "REAL", doubleKind: "FLOAT",
			decimalKind: "NUMERIC(38,10)", bytesKind: "VARBINARY(MAX)", dateKind: "DATE", timestampKind: "DATETIME2", instantKind: "DATETIMEOFFSET",
		},
		varchar: "NVARCHAR", longestVarchar: 4000, identity: "IDENTITY(1,1)", maxParameters: 2000,
		tableExists: func(d *Dialect, t tableName) (string, []lang.Object) {
			return "SELECT 1 WHERE OBJECT_ID(?) IS NOT NULL", []lang.Object{d.table(t)}
		},
	}
})

func diagnoseMSSql(err error) *refusal {
	answer, ok := errors.AsType[mssqldriver.Error](err)
	const endsConnection, resourceFault = 20, 17
	if !ok || answer.Class >= endsConnection {
		return nil
	}
	r := &refusal{state: "S" + strconv.Itoa(10000 + int(answer.State))[1:], message: answer.Message}
	if len(answer.All) > 0 { // the last one only says that the statement has been terminated
		answer = answer.All[0]
		r.message = answer.Message
	}
	const syntax, noColumn, noTable, denied, nullValue, constraint, deadlock, duplicateIndex, duplicateKey = 102, 207, 208, 229, 515, 547, 1205, 2601, 2627
	switch answer.Number {
	case nullValue, constraint, duplicateIndex, duplicateKey:
		r.state = "23000"
	case syntax, noColumn, noTable, denied:
		r.scope = aboutStatement
	}
	if answer.Number == deadlock || answer.Class >= resourceFault {
		r.scope = aboutTransaction
	}
	return r
}

func mssqlURL(a *address) (string, error) {
	if a.takeFlag("integratedsecurity") {
		return "", errors.New("integratedSecurity is not supported; give USER and PASS")
	}
	target := url.URL{Scheme: "sqlserver", Host: net.JoinHostPort(a.host, a.port), User: url.UserPassword(a.user, a.password)}
	if domain := a.take("domain"); domain != "" {
		target.User = url.UserPassword(domain+`\`+a.user, a.password)
	}
	if target.Path = a.take("instance", "instancename"); target.Path != "" {
		target.Host = a.host // the browser service knows the port
	}
	query := url.Values{"database": {a.database}, "app name": {cmp.Or(a.take("appname", "applicationname"), "jobscript")}}
	switch a.take("ssl") { // the name in jTDS
	case "require":
		query.Set("encrypt", "true")
		query.Set("trustservercertificate", "true")
	case "authenticate":
		query.Set("encrypt", "true")
	}
	for _, name := range []string{"encrypt", "trustservercertificate", "hostnameincertificate", "applicationintent"} {
		if value := a.take(name); value != "" {
			query.Set(name, value)
		}
	}
	target.RawQuery = query.Encode()
	return target.String(), nil
}

func openMSSql(ctx context.Context, a *address) (session, error) {
	target, err := mssqlURL(a)
	if err != nil {
		return nil, err
	}
	connector, err := mssqldriver.NewConnector(target)
	if err != nil {
		return nil, err
	}
	return openDriver(ctx, a, sql.OpenDB(connector), driverHabits{
		date: func(d lang.Date) driver.Value { return wallClock(d, a.zone) }, kindOf: mssqlKind, text: mssqlText,
	})
}

func mssqlKind(c *resultColumn, _ string) kind {
	switch c.typeName {
	case "BIT":
		return boolKind
	case "REAL":
		return floatKind
	case "FLOAT":
		return doubleKind
	case "DATETIMEOFFSET":
		return instantKind
	}
	return kindByName(c.typeName)
}

func mssqlText(to, value []byte, typeName string) []byte {
	var id mssqldriver.UniqueIdentifier
	if typeName == "UNIQUEIDENTIFIER" && id.Scan(value) == nil {
		return append(to, id.String()...)
	}
	return append(to, value...)
}
