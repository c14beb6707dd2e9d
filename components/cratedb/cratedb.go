// Package cratedb holds the components for CrateDB.
package cratedb

import (
	"slices"
	"strings"
	"sync"

	"github.com/jobscript/jobscript/components/database"
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
)

var dialect = sync.OnceValue(func() *database.Dialect { return database.PostgresProtocol("CrateDB", "5432", "crate") })

// Specs returns the family's components.
func Specs() []*component.Spec {
	connection := dialect().ConnectionSpec()
	connection.Doc = "Opens a connection to CrateDB's PostgreSQL port for other components to share. Each statement takes effect at once."
	closing := dialect().CloseSpec()
	closing.Doc = "Closes a tCrateDBConnection."
	specs := []*component.Spec{connection, dialect().InputSpec(), dialect().RowSpec(), closing}
	for _, spec := range specs {
		spec.Settings, spec.Example = slices.DeleteFunc(slices.Clone(spec.Settings), choosesVendor), queryExample()
	}
	return append(specs, bulkLoaderSpec())
}

func choosesVendor(setting component.Setting) bool {
	return strings.Contains(" DBTYPE URL CONNECTION_TYPE RAC_URL ", " "+setting.Name+" ")
}

func queryExample() component.Example {
	const shared = `CONNECTION: "tCrateDBConnection_1"`
	return component.Example{
		Script: example.Script(
			example.Step{Type: "tCrateDBConnection", Settings: `HOST: "\"localhost\""`, Link: "SUBJOB_OK"},
			example.Step{Type: "tCrateDBRow", Settings: shared + `, QUERY: "\"REFRESH TABLE doc.parts\""`, Link: "SUBJOB_OK"},
			example.Step{Type: "tCrateDBInput", Settings: shared + `, QUERY: "\"SELECT name FROM doc.parts ORDER BY 1\""`, Columns: "name"},
			example.Step{Type: "tLogRow", Link: "COMPONENT_OK"},
			example.Step{Type: "tCrateDBClose", Settings: shared}),
		Prints: "bolt\nnut\n",
		Needs:  "CrateDB",
	}
}

// connectionSettings are the loader's way to the PostgreSQL port.
func connectionSettings() []component.Setting {
	return slices.DeleteFunc(slices.Clone(database.SourceSettings), func(setting component.Setting) bool {
		return !slices.Contains([]string{"USE_EXISTING_CONNECTION", "CONNECTION", "HOST", "PORT", "DBNAME", "USER", "PASS", "PROPERTIES", "USE_SSL"}, setting.Name)
	})
}
