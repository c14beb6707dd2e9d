package cratedb

import (
	"errors"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
)

func bulkLoaderSpec() *component.Spec {
	return &component.Spec{
		Name: "tCrateDBBulkLoader",
		Doc: "Loads rows into a CrateDB table, through the HTTP endpoint or with COPY FROM. " +
			"CrateDB reports failed rows inside a success; each is rejected or reported as dropped.",
		Settings: slices.Concat([]component.Setting{
			component.String("SCHEMA_DB", "", "The table's schema, such as doc. It has no default.").Needed(),
			component.String("TABLE", "", "The table, which must exist.").Needed(),
			component.Flag("USE_HTTP_ENDPOINT", false, "Chooses HTTP mode instead of COPY mode. The settings of the other mode are an error."),
			component.Flag("SPECIFY_FIELDS", false, "Loads only FIELDS, instead of every column under its own name."),
			component.Table("FIELDS", "Which column goes where. For READ_FROM_FILE, the table's columns that the file has.",
				component.SchemaColumn, component.Plain("DB_COLUMN", "", "The table's column; blank for the same name.")).Needed(),
			component.Flag("DIE_ON_ERROR", false, "Fails on a bad row. CrateDB has no transactions, so the good rows sent with it stay."),
			component.Int("TIMEOUT", store.Timeout.Default, "How many seconds the HTTP endpoint or S3 may stay silent. For COPY itself, see socketTimeout in PROPERTIES."),
		}, httpSettings(), copySettings()),
		Input:   component.MaybeRows | component.ByName,
		Outputs: []component.Connector{component.Flow, component.Reject},
		Globals: store.LedgerGlobals,
		Example: component.Example{
			Script: example.Script(example.Rows("name stock:Integer", "bolt;4", "nut;9"), example.Step{
				Type: "tCrateDBBulkLoader",
				Settings: `SCHEMA_DB: "\"doc\"", TABLE: "\"parts\"",
    USE_HTTP_ENDPOINT: "true", HTTP_ENDPOINT: "\"http://localhost:4200/_sql\"", BATCH_SIZE: "5000"`,
			}),
			Needs: "CrateDB",
		},
		Check: checkBulkLoader,
	}
}

// loadPlan is what both modes need.
type loadPlan struct {
	schema, name component.Value[string]
	mappings     []mapping
	timeout      component.Value[int]
	dieOnError   bool
}

// table returns the quoted name.
func (p *loadPlan) table(r *component.Run) string {
	return pgx.Identifier{p.schema.Get(r), p.name.Get(r)}.Sanitize()
}

func checkBulkLoader(n *component.Node) component.Opener {
	plan := &loadPlan{
		schema: component.Parsed(n.Settings, "SCHEMA_DB", relationName), name: component.Parsed(n.Settings, "TABLE", relationName),
		mappings: checkMappings(n, n.Input != nil), timeout: store.Positive(n.Settings, "TIMEOUT"), dieOnError: n.Flag("DIE_ON_ERROR"),
	}
	if n.Flag("USE_HTTP_ENDPOINT") {
		exclude(n, copySettings(), "it is for COPY mode, and USE_HTTP_ENDPOINT is true")
		return checkHTTPMode(n, plan)
	}
	exclude(n, httpSettings(), "it is for HTTP mode, and USE_HTTP_ENDPOINT is false")
	return checkCopyMode(n, plan)
}

// exclude reports those of the settings that have a value other than their default.
func exclude(n *component.Node, settings []component.Setting, why string) {
	for _, setting := range settings {
		if n.Given(setting.Name) && !slices.Contains([]string{"", `""`, setting.Default}, strings.TrimSpace(n.Values.Get(setting.Name))) {
			n.Invalid(setting.Name, "%s", why)
		}
	}
}

func relationName(name string) (string, error) {
	if strings.TrimSpace(name) == "" || strings.Contains(name, ".") {
		return "", errors.New("CrateDB needs both SCHEMA_DB and TABLE, each a name without a dot")
	}
	return name, nil
}

// refresh makes loaded rows visible to queries at once, rather than a second or so later.
func refresh(table string) string { return "REFRESH TABLE " + table }

// noteStale reports a refresh that failed, which needs a privilege of its own and loses nothing.
func noteStale(r *component.Run, err error) {
	if err != nil {
		r.Noticef("the rows are stored, but queries may not see them at once, since REFRESH TABLE failed: %v", err)
	}
}
