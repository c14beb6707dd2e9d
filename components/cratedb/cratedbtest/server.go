// Package cratedbtest is a strict stand-in for CrateDB, written from its documentation. It knows only the statements
// that the tests need, and refuses everything else.
package cratedbtest

import (
	"fmt"
	"net"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The credentials that the server takes.
const (
	User     = "loader"
	Password = "crate-secret"
	Token    = "header.claims.signature"
)

// Quirks are the ways in which real servers differ, or fail.
type Quirks struct {
	// Old gives no reason for a failed row, and fails a batch of one as a whole, as versions before 5.10 do.
	Old bool
	// Nodes is how many there are beyond the first. They see its disk only with SharedDisk.
	Nodes      int
	SharedDisk bool
	// Volume, if set, is where the server's /data is on this machine. It then sees nothing else.
	Volume string
	// HangsUp drops the connection after a COPY has run. Undercounts leaves one row out of its summary.
	HangsUp, Undercounts bool
}

// Server listens on loopback.
type Server struct {
	Quirks
	// URL is the HTTP endpoint's, and Port the PostgreSQL protocol's.
	URL  string
	Port int

	http     *httptest.Server
	listener net.Listener

	mu         sync.Mutex
	tables     map[string]*table
	statements []string
}

// Start starts a server.
func Start(quirks Quirks) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0") //nolint:noctx // it does not block
	if err != nil {
		return nil, err
	}
	s := &Server{Quirks: quirks, Port: listener.Addr().(*net.TCPAddr).Port, listener: listener, tables: map[string]*table{}}
	s.http = httptest.NewServer(s)
	s.URL = s.http.URL
	go s.accept()
	return s, nil
}

// Close stops the server.
func (s *Server) Close() {
	s.http.Close()
	_ = s.listener.Close()
}

// Statements returns those received so far.
func (s *Server) Statements() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.statements)
}

// refusal is an error with CrateDB's code.
type refusal struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func refuse(code int, format string, args ...any) *refusal {
	return &refusal{code, fmt.Sprintf(format, args...)}
}

// result is the outcome of a statement. Values are as encoding/json decodes them, with numbers as json.Number.
type result struct {
	columns []column
	rows    [][]any
	// perRow has the outcome of each of a bulk insert's rows.
	perRow []*refusal
}

const (
	name     = `(?:"(?:[^"]|"")+"|\w+)`
	relation = `(` + name + `\.` + name + `)`
	names    = name + `(?:, ` + name + `)*`
	text     = `'(?:[^']|'')*'`
)

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?s)^` + pattern + `$`) }

var (
	namePattern   = regexp.MustCompile(name)
	valuePattern  = regexp.MustCompile(`\?|NULL|` + text)
	createPattern = whole(`CREATE TABLE (?:IF NOT EXISTS )?` + relation + ` \((.+)\)`)
	columnPattern = whole(`(` + name + `) (TEXT|INTEGER|BIGINT|DOUBLE PRECISION|BOOLEAN|TIMESTAMP WITH TIME ZONE|NUMERIC\(\d+,\d+\)|OBJECT)( PRIMARY KEY| NOT NULL)?`)
	tablePattern  = whole(`(DROP TABLE|REFRESH TABLE) ` + relation)
	insertPattern = whole(`INSERT INTO ` + relation + ` \((` + names + `)\) VALUES \(((?:\?|NULL|` + text + `|, )+)\)`)
	selectPattern = whole(`SELECT (` + names + `) FROM ` + relation + ` ORDER BY 1`)
	copyPattern   = whole(`COPY ` + relation + `(?: \((` + names + `)\))? FROM (` + text + `) WITH \((.+)\) RETURN SUMMARY`)
)

func unquote(quoted string) string {
	quote := quoted[:1]
	return strings.ReplaceAll(quoted[1:len(quoted)-1], quote+quote, quote)
}

// identifiers folds those that are not quoted.
func identifiers(list string) []string {
	found := namePattern.FindAllString(list, -1)
	for i, identifier := range found {
		if found[i] = strings.ToLower(identifier); identifier[0] == '"' {
			found[i] = unquote(identifier)
		}
	}
	return found
}

func relationName(quoted string) string { return strings.Join(identifiers(quoted), ".") }

func (s *Server) withTable(quoted string, use func(*table) (*result, *refusal)) (*result, *refusal) {
	t := s.tables[relationName(quoted)]
	if t == nil {
		return nil, refuse(4041, "RelationUnknown[Relation '%s' unknown]", relationName(quoted))
	}
	return use(t)
}

func (s *Server) execute(statement string, bulk [][]any) (*result, *refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.statements = append(s.statements, statement)
	if m := insertPattern.FindStringSubmatch(statement); m != nil {
		return s.withTable(m[1], func(t *table) (*result, *refusal) {
			return t.insertAll(identifiers(m[2]), valuePattern.FindAllString(m[3], -1), bulk)
		})
	}
	if bulk != nil {
		return nil, refuse(4004, "UnsupportedFeatureException[Bulk operations for statements that return result sets is not supported]")
	}
	if m := createPattern.FindStringSubmatch(statement); m != nil {
		return s.create(relationName(m[1]), strings.Split(m[2], ", "))
	}
	if m := tablePattern.FindStringSubmatch(statement); m != nil {
		return s.withTable(m[2], func(t *table) (*result, *refusal) {
			if t.visible = len(t.rows); m[1] == "DROP TABLE" {
				delete(s.tables, relationName(m[2]))
			}
			return &result{}, nil
		})
	}
	if m := selectPattern.FindStringSubmatch(statement); m != nil {
		return s.withTable(m[2], func(t *table) (*result, *refusal) { return t.query(identifiers(m[1])) })
	}
	if m := copyPattern.FindStringSubmatch(statement); m != nil {
		return s.withTable(m[1], func(t *table) (*result, *refusal) { return s.copyFrom(t, identifiers(m[2]), unquote(m[3]), m[4]) })
	}
	return nil, refuse(4000, "SQLParseException[this stand-in does not know the statement]")
}

func (s *Server) create(name string, definitions []string) (*result, *refusal) {
	t := &table{keys: map[string]bool{}}
	for _, definition := range definitions {
		m := columnPattern.FindStringSubmatch(definition)
		if m == nil {
			return nil, refuse(4000, "SQLParseException[this stand-in does not know the column %s]", definition)
		}
		t.columns = append(t.columns, column{name: identifiers(m[1])[0], kind: m[2], key: m[3] == " PRIMARY KEY", required: m[3] != ""})
	}
	if s.tables[name] == nil {
		s.tables[name] = t
	}
	return &result{}, nil
}
