package database

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// The time-outs that apply unless a property says otherwise.
const (
	defaultConnectTimeout = 30 * time.Second
	defaultTimeout        = 4 * time.Hour
)

// inertProperties tune a JDBC driver without changing what it reads or writes.
func inertProperties() []string {
	return strings.Fields(`nodatetimestringsync enabledtlsprotocols useunicode characterencoding allowpublickeyretrieval autoreconnect
		usejdbccomplianttimezoneshift uselegacydatetimecode rewritebatchedstatements rewritebatchedinserts usecursorfetch defaultfetchsize
		defaultrowfetchsize useserverprepstmts cacheprepstmts preparethreshold tcpkeepalive stringtype zerodatetimebehavior
		allowloadlocalinfile sendstringparametersasunicode selectmethod`)
}

// parseURL reads a JDBC URL. Its errors do not repeat the URL, which may hold a password.
func parseURL(text string) (*address, error) {
	a := &address{properties: map[string]string{}}
	rest, isJDBC := strings.CutPrefix(strings.TrimSpace(text), "jdbc:")
	vendor, rest, _ := strings.Cut(strings.TrimPrefix(rest, "jtds:"), ":")
	if a.dialect = dialectNamed(vendor); !isJDBC || a.dialect == nil {
		return a, errors.New("the URL must start with jdbc: and one of postgresql, mysql, mariadb, sqlite, sqlserver, jtds:sqlserver and oracle:thin")
	}
	if a.dialect == oracle() {
		return a, a.parseOracle(rest)
	}
	if i := strings.IndexAny(rest, "?;"); i >= 0 {
		a.addProperties(rest[i+1:])
		rest = rest[:i]
	}
	server, hasServer := strings.CutPrefix(rest, "//")
	switch {
	case a.dialect.embedded:
		a.database = strings.TrimPrefix(rest, "file:")
	case hasServer:
		if a.host, a.database, _ = strings.Cut(server, "/"); strings.ContainsAny(a.host, "@,") {
			return a, errors.New("the URL must name one server; give the login in USER and PASS")
		}
		a.database = strings.TrimPrefix(a.database, "/")
		a.splitHost()
	default:
		a.host, a.database = "localhost", rest
	}
	return a, nil
}

// parseOracle reads thin:[user/password]@ followed by host:port:sid, //host:port/service or a descriptor.
func (a *address) parseOracle(text string) error {
	text, thin := strings.CutPrefix(text, "thin:")
	at := strings.LastIndexByte(text, '@')
	if !thin || at < 0 {
		return errors.New("an Oracle URL must start with jdbc:oracle:thin:@")
	}
	a.user, a.password, _ = strings.Cut(text[:at], "/")
	switch text = strings.TrimPrefix(text[at+1:], "//"); {
	case strings.HasPrefix(text, "("):
		a.oracleDescriptor, a.host = text, "Oracle"
		return nil
	case strings.Contains(text, "/"):
		a.host, a.database, _ = strings.Cut(text, "/")
	case strings.Contains(text, ":"):
		colon := strings.LastIndexByte(text, ':')
		a.host, a.database, a.oracleSID = text[:colon], text[colon+1:], text[colon+1:]
	default:
		return errors.New("an Oracle URL must give host:port:sid, //host:port/service or a descriptor; TNS names are not supported")
	}
	a.splitHost()
	return nil
}

// splitHost takes a port and a SQL Server instance out of the host.
func (a *address) splitHost() {
	if host, port, err := net.SplitHostPort(a.host); err == nil {
		a.host, a.port = host, port
	}
	if host, instance, found := strings.Cut(a.host, `\`); found {
		a.host, a.properties["instance"] = host, instance
	}
	a.host = strings.Trim(a.host, "[] ")
}

func (a *address) addProperties(text string) {
	for _, pair := range strings.FieldsFunc(text, func(c rune) bool { return c == '&' || c == ';' }) {
		name, value, _ := strings.Cut(pair, "=")
		if decoded, err := url.PathUnescape(value); err == nil && a.dialect != mssql() {
			value = decoded
		}
		if name = strings.ToLower(strings.TrimSpace(name)); name != "" {
			a.properties[name] = strings.TrimSpace(value)
		}
	}
}

// takeTimeouts reads the time-outs in the units of the vendor's JDBC driver.
func (a *address) takeTimeouts() error {
	unit := time.Second
	if a.dialect == mysql() || a.dialect.embedded {
		unit = time.Millisecond
	}
	read := func(byDefault time.Duration, names ...string) (time.Duration, error) {
		text := a.take(names...)
		if text == "" {
			return byDefault, nil
		}
		number, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return 0, fmt.Errorf("the property %s must be a whole number", names[0])
		}
		return time.Duration(number) * unit, nil
	}
	var connecting, waiting error
	if a.connectTimeout, connecting = read(defaultConnectTimeout, "connecttimeout", "logintimeout", "busy_timeout"); a.connectTimeout == 0 {
		a.connectTimeout = defaultTimeout
	}
	a.timeout, waiting = read(defaultTimeout, "sockettimeout")
	return errors.Join(connecting, waiting)
}
