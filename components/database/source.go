package database

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/component"
)

// vendors lists the dialects under the names that settings give them, and the prefixes of their components.
var vendors = []struct {
	names, prefixes []string
	dialect         func() *Dialect
}{
	{[]string{"Postgresql", "POSTGRE", "POSTGRES"}, []string{"tPostgresql"}, postgres},
	{[]string{"Mysql", "MARIADB"}, []string{"tMysql", "tAmazonMysql"}, mysql},
	{[]string{"SQLite"}, []string{"tSQLite"}, sqlite},
	{[]string{"MSSql", "SQLSERVER"}, []string{"tMSSql"}, mssql},
	{[]string{"Oracle", "DBORACLE"}, []string{"tOracle"}, oracle},
}

func dialectNamed(name string) *Dialect {
	for _, vendor := range vendors {
		if slices.ContainsFunc(vendor.names, func(known string) bool { return strings.EqualFold(known, name) }) {
			return vendor.dialect()
		}
	}
	return nil
}

// vendorNames spells a kind of component, such as Input, for each vendor.
func vendorNames(kind string) []string {
	names := []string{"tJDBC" + kind}
	for _, vendor := range vendors {
		for _, prefix := range vendor.prefixes {
			names = append(names, prefix+kind)
		}
	}
	return names
}

// LoginSettings say where a database is. [Dialect.Source] reads them.
var LoginSettings = []component.Setting{
	component.Plain("DBTYPE", "", "For a tDB component: POSTGRESQL, MYSQL, SQLITE, MSSQL or ORACLE.").Also("TYPE"),
	component.String("URL", "", "A JDBC URL, in place of DBTYPE, HOST, PORT and DBNAME. Only tJDBC and tDB components read it."),
	component.String("HOST", `"localhost"`, "The server."),
	component.String("PORT", "", "Its port; blank means the vendor's usual one."),
	component.String("DBNAME", "", "The database. For SQLite, its file."),
	component.String("SCHEMA_DB", "", "The schema of the tables that are written.").Also("DB_SCHEMA", "TABLESCHEMA"),
	component.String("USER", "", "The user."),
	component.Secret("PASS", "The password."),
	component.String("PROPERTIES", "", "JDBC properties, as `name=value&name=value`."),
	component.Choice("CONNECTION_TYPE", "What DBNAME is for Oracle.", "ORACLE_SID", "ORACLE_SERVICE_NAME", "ORACLE_RAC"),
	component.String("RAC_URL", "", "The JDBC URL for ORACLE_RAC."),
	component.Flag("USE_SSL", false, "Requires TLS from a PostgreSQL server."),
	component.Unsupported("SPECIFY_DATASOURCE_ALIAS", "There is no container to supply a data source; give HOST and DBNAME."),
	component.Unsupported("ACTIVE_DIR_AUTH", "Give a SQL Server login in USER and PASS.").Also("MSSQL_ACTIVE_DIR_AUTH"),
	component.Unsupported("ENABLE_ALWAYS_ENCRYPTED", ""),
	component.Unsupported("USE_TNS_FILE", "Put the entry's descriptor in RAC_URL."),
	component.Inert("DB_VERSION", "DRIVER", "DRIVER_JAR", "DRIVER_CLASS", "MAPPING", "ENABLE_MAPPING", "DATASOURCE_ALIAS", "JDBC_URL",
		"LOCAL_SERVICE_NAME", "SUPPORT_NLS", "TNS_FILE", "TNS_EDITOR", "DISABLE_CBC_PROTECTION", "NEED_CLIENT_AUTH", "SSL_KEYSTORE",
		"SSL_KEYSTORE_PASSWORD", "SSL_TRUSTSERVER_PASSWORD", "SSL_TRUSTSERVER_TRUSTSTORE", "KEYSTORE_PRINCIPAL_ID", "KEYSTORE_SECRET", "SERVER"),
}

// SourceSettings add the choice of a connection component to [LoginSettings].
var SourceSettings = slices.Concat([]component.Setting{
	component.Flag("USE_EXISTING_CONNECTION", false, "Uses CONNECTION. It is implied when a script gives only CONNECTION."),
	component.ComponentName("CONNECTION", "The connection component to use."),
}, LoginSettings)

// Source is how a component reaches its database.
type Source struct {
	// dialect is nil if only the run can tell.
	dialect *Dialect
	shared  *component.Node

	url, host, port, database, schema, user, password, properties component.Value[string]
	sid, secure, mustExist                                        bool
}

// Source reads the [SourceSettings] of a component. A nil dialect is taken from the component's name or settings.
func (d *Dialect) Source(n *component.Node) *Source {
	expandStudioProperties(n)
	if name := sharedName(n); name != "" || n.Flag("USE_EXISTING_CONNECTION") {
		s := &Source{dialect: d, shared: connectionNode(n, connectionSettingOf(n))}
		if s.shared != nil && d == nil {
			s.dialect = dialectOf(s.shared)
		}
		return s
	}
	return d.login(n)
}

// sharedName returns the connection component that any component uses, if any.
func sharedName(n *component.Node) string {
	settings := n.SettingsIn(studioProperties(n), nil)
	name := settings.Stated(connectionSettingOf(n))
	if name == "" || !strings.EqualFold(cmp.Or(settings.Stated("USE_EXISTING_CONNECTION"), "true"), "true") {
		return ""
	}
	return name
}

func connectionNode(n *component.Node, setting string) *component.Node {
	other := n.Component(setting)
	if other != nil && other.Spec.Name != "" && other.Spec.Setting("AUTO_COMMIT") == nil {
		n.Invalid(setting, "%s is not a database connection", other.Name)
		return nil
	}
	return other
}

// dialectOf returns the dialect that a component's name or DBTYPE states.
func dialectOf(n *component.Node) *Dialect {
	for _, vendor := range vendors {
		if slices.ContainsFunc(vendor.prefixes, func(prefix string) bool { return strings.HasPrefix(n.Type, prefix) }) {
			return vendor.dialect()
		}
	}
	return dialectNamed(cmp.Or(n.Stated("DBTYPE"), n.Stated("TYPE")))
}

func (d *Dialect) login(n *component.Node) *Source {
	s := &Source{
		dialect: cmp.Or(d, dialectOf(n)), schema: n.StringOrBlank("SCHEMA_DB"), user: n.StringOrBlank("USER"),
		password: n.Secret("PASS"), properties: n.StringOrBlank("PROPERTIES"), secure: n.Flag("USE_SSL"),
	}
	switch {
	case s.dialect == nil && n.Given("URL"):
		s.url = checkedURL(n, "URL")
		if text, ok := s.url.Constant(); ok {
			a, _ := parseURL(text)
			s.dialect = a.dialect
		}
	case s.dialect == nil && n.Plain("DBTYPE") != "":
		n.Invalid("DBTYPE", "%s is not supported; the choices are POSTGRESQL, MYSQL, SQLITE, MSSQL and ORACLE", n.Plain("DBTYPE"))
	case s.dialect == nil:
		n.Errorf(n.Span, "missing-setting", "%s needs CONNECTION, URL or DBTYPE", n.Name).About(n.Type + ".URL")
	case s.dialect == oracle() && n.Choice("CONNECTION_TYPE") == "ORACLE_RAC":
		s.url = checkedURL(n, "RAC_URL")
	case s.dialect.embedded:
		if s.database = n.Path(sqliteFileSetting(n)); !s.database.IsSet() {
			n.Errorf(n.Span, "missing-setting", "%s needs DBNAME, the database's file", n.Name).About(n.Type + ".DBNAME")
		}
	default:
		s.host, s.port, s.database = n.String("HOST"), n.StringOrBlank("PORT"), n.StringOrBlank("DBNAME")
		s.sid = s.dialect == oracle() && n.Choice("CONNECTION_TYPE") == "ORACLE_SID"
	}
	if s.secure && s.dialect == oracle() {
		n.Invalid("USE_SSL", "Java's key stores are not supported")
	}
	return s
}

func sqliteFileSetting(n *component.Node) string {
	if n.Spec.Setting("DBFILE_SQLITE") != nil && n.Given("DBFILE_SQLITE") {
		return "DBFILE_SQLITE"
	}
	return "DBNAME"
}

func checkedURL(n *component.Node, setting string) component.Value[string] {
	return component.Parsed(n.Settings, setting, func(text string) (string, error) {
		_, err := parseURL(text)
		return text, err
	})
}

// Open returns the shared connection, or opens the component's own. Call [Connection.Release] when done.
func (s *Source) Open(r *component.Run) (*Connection, error) { return s.open(r, true) }

func (s *Source) open(r *component.Run, autoCommit bool) (*Connection, error) {
	if s.shared != nil {
		return sharedConnection(r, s.shared)
	}
	a, err := s.address(r)
	if err != nil {
		return nil, err
	}
	return connect(r, a, autoCommit)
}

func sharedConnection(r *component.Run, n *component.Node) (*Connection, error) {
	if c := keptConnection(r, n); c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("%s has not opened its connection; it must run first, such as after a tPrejob", n.Name)
}

func (s *Source) address(r *component.Run) (a *address, err error) {
	if !s.url.IsSet() {
		a = &address{dialect: s.dialect, host: s.host.Get(r), port: s.port.Get(r), database: s.database.Get(r), properties: map[string]string{}}
		a.splitHost()
	} else if a, err = parseURL(s.url.Get(r)); err != nil {
		return nil, err
	} else if a.dialect.embedded {
		if a.database, err = r.Env.Paths.Resolve(a.database); err != nil {
			return nil, err
		}
	}
	a.addProperties(s.properties.Get(r))
	if s.sid {
		a.oracleSID = a.database
	}
	if s.secure {
		a.properties["sslmode"] = cmp.Or(a.properties["sslmode"], "require")
	}
	a.password = cmp.Or(s.password.Get(r), a.take("password"), a.password)
	r.Hide(a.password)
	a.user, a.port = cmp.Or(s.user.Get(r), a.take("user"), a.user, a.dialect.User), cmp.Or(strings.TrimSpace(a.port), a.dialect.Port)
	a.database = cmp.Or(a.take("databasename", "database"), a.database)
	if a.zone, a.readOnly, a.mustExist = time.Local, r.Env.DryRun, s.mustExist; a.dialect != mysql() && !a.dialect.embedded {
		a.schema = strings.TrimSpace(s.schema.Get(r))
	}
	return a, a.takeTimeouts()
}

// Schema returns the connection's SCHEMA_DB.
func (c *Connection) Schema() string { return c.schema }
