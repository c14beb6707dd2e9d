package database

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
)

// connectionSettingOf returns the setting that names a component's connection. tCreateTable has one for each vendor.
func connectionSettingOf(n *component.Node) string {
	if d := dialectOf(n); n.Type == "tCreateTable" && d != nil && n.Stated("CONNECTION") == "" {
		return map[string]string{
			"Postgresql": "CONNECTION_POSTGRE", "Mysql": "CONNECTION_MYSQL", "SQLite": "CONNECTION_SQLITE", "MSSql": "CONNECTION_MSSQL", "Oracle": "CONNECTION_ORACLE",
		}[d.Name]
	}
	return "CONNECTION"
}

func createTableSpec() *component.Spec {
	settings := slices.Concat(SourceSettings, []component.Setting{
		component.String("TABLE", "", "The table.").Needed(),
		component.Choice("TABLEACTION", "What to do if the table exists.", "CREATE_TABLE", "CREATE_IF_NOT_EXIST", "DROP_IF_EXIST_CREATE"),
		component.Path("DBFILE_SQLITE", "Studio's name for a SQLite DBNAME."),
		component.Flag("TEMPTABLE", false, "Makes a temporary table in PostgreSQL or MySQL."),
		component.Flag("UNLOGGED", false, "Makes an unlogged table in PostgreSQL."), noEncoding,
		component.Inert("ACCOUNT", strings.Fields(`CASESENSITIVE CONNECTION_ACCESS CONNECTION_AS400 CONNECTION_DB2 CONNECTION_EXASOL
			CONNECTION_FIREBIRD CONNECTION_FLAG CONNECTION_GREENPLUM CONNECTION_INFORMIX CONNECTION_INGRES CONNECTION_INTERBASE CONNECTION_NETEZZA
			CONNECTION_POSTGREPLUS CONNECTION_REDSHIFT CONNECTION_SNOWFLAKE CONNECTION_SYBASE CONNECTION_TERADATA CONNECTION_VERTICA CREATE_TABLE_TYPE
			DATABASE_ALIAS DBFILE_ACCESS DBFILE_FIREBIRD DBFILE_INTERBASE DBNAME_HSQL DBNAME_JAVADB DBPATH_HSQL DBROOTPATH DBSERVER DB_AS400_VERSION
			DB_MYSQL_VERSION DB_POSTGRE_VERSION DB_SYBASE_VERSION DB_VERTICA_VERSION ENFORCE_DELIMITED_IDENTIFIERS ENTRY_PROPERTIES FRAMEWORK_TYPE
			MSSQL_DRIVER ODBCNAME REDSHIFT_DRIVER_VERSION ROLE RUNNING_MODE TLS USE_STRING_PROPERTIES USE_VECTORS VECTORS_PROPERTIES
			VERTICA_CREATE_PROJECTION VERTICA_USE_CASCADE WAREHOUSE`)...),
	})
	for _, vendor := range []string{"POSTGRE", "MYSQL", "SQLITE", "MSSQL", "ORACLE"} {
		settings = append(settings, component.ComponentName("CONNECTION_"+vendor, "Studio's name for CONNECTION when DBTYPE is "+vendor+"."))
	}
	return &component.Spec{
		Name: "tCreateTable", Doc: "Creates a table from a schema. Key columns become its primary key.", Settings: settings,
		Globals: []component.Global{queryGlobal}, Traits: component.Traits{Effects: external},
		Example: prints(`CREATE TABLE "parts" ("id" INTEGER NOT NULL, "name" TEXT, PRIMARY KEY ("id"))`+"\n",
			then("tCreateTable", onShop+`TABLE: "\"parts\""`, "id:Integer! name"), example.Print("tCreateTable_1_QUERY")),
		Check: checkCreateTable,
	}
}

func checkCreateTable(n *component.Node) component.Opener {
	source, table, temporary, unlogged := anyVendor.Source(n), n.String("TABLE"), n.Flag("TEMPTABLE"), n.Flag("UNLOGGED")
	action := map[string]string{
		"CREATE_TABLE": "CREATE", "CREATE_IF_NOT_EXIST": "CREATE_IF_NOT_EXISTS", "DROP_IF_EXIST_CREATE": "DROP_IF_EXISTS_AND_CREATE",
	}[n.Choice("TABLEACTION")]
	if i := n.Schema.Dynamic(); i >= 0 {
		n.Errorf(n.Schema[i].Span, "dynamic-column", "tCreateTable gets no rows to learn a Dynamic column from; use an Output's TABLE_ACTION")
	}
	return component.Action(func(r *component.Run) error {
		t := tableName{name: table.Get(r)}
		if r.Env.DryRun {
			return nil
		}
		c, err := source.Open(r)
		if err != nil {
			return err
		}
		defer c.Release()
		modifier, columns := "", tableColumns(n.Schema)
		switch {
		case temporary && (c.dialect == postgres() || c.dialect == mysql()):
			modifier = "TEMPORARY "
		case unlogged && c.dialect == postgres():
			modifier = "UNLOGGED "
			fallthrough
		default:
			t = c.qualify(t)
		}
		r.SetGlobal("QUERY", c.dialect.createTable(t, modifier, columns))
		_, err = c.prepareTable(action, t, modifier, columns)
		return err
	})
}
