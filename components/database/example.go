package database

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
)

// The pieces of the reference's examples.
const (
	onShop      = `DBTYPE: "SQLITE", DBNAME: "\"shop.db\"", `
	onShared    = `CONNECTION: "tDBConnection_1", `
	onPostgres  = `DBTYPE: "POSTGRESQL", DBNAME: "\"shop\"", `
	createParts = `TABLE: "\"parts\"", TABLE_ACTION: "CREATE"`
)

var (
	openShop = then("tDBConnection", onShop+`AUTO_COMMIT: "true"`, "")
	newParts = then("tDBRow", onShop+`QUERY: "\"CREATE TABLE parts AS SELECT 1 AS id, 'bolt' AS name\""`, "")
	allParts = example.Step{Type: "tDBInput", Settings: onShop + `QUERY: "\"SELECT * FROM parts\""`, Columns: "id:Integer name"}
)

func someParts() example.Step { return example.Rows("id:Integer! name", "1;bolt") }

// then is a step that the next one follows as a subjob of its own.
func then(kind, settings, columns string) example.Step {
	return example.Step{Type: kind, Settings: settings, Columns: columns, Link: "COMPONENT_OK"}
}

func prints(text string, steps ...example.Step) component.Example {
	return component.Example{Script: example.Script(steps...), Prints: text}
}

func needsPostgres(steps ...example.Step) component.Example {
	return component.Example{Script: example.Script(steps...), Needs: "PostgreSQL"}
}

func loadExample() component.Example {
	e := needsPostgres(then("tDBBulkExec", exampleLoad, "id:Integer! name"))
	e.Files = map[string]string{"parts.csv": "1;bolt\n"}
	return e
}

func procedureExample() component.Example {
	e := needsPostgres(example.Step{
		Type: "tDBSP", Settings: onPostgres + `SP_NAME: "\"pi\"", IS_FUNCTION: "true", RETURN: "pi"`, Columns: "pi:Double",
	}, example.Log)
	e.Prints = "3.141592653589793\n"
	return e
}
