package couchdb

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
)

func sharedConnectionExample() component.Example {
	return component.Example{
		Script: example.Script(
			example.Step{Type: "tCouchDBConnection", Settings: `DATABASE: "\"parts\""`, Link: "SUBJOB_OK"},
			example.Step{Type: "tCouchDBClose", Settings: `CONNECTION: "tCouchDBConnection_1"`}),
		Needs: "CouchDB",
	}
}

func inputExample() component.Example {
	return component.Example{
		Script: example.Script(example.Step{Type: "tCouchDBInput", Settings: `DATABASE: "\"parts\"", QUERY_BY_VIEW: "true",
    DOC: "\"stock\"", DOC_ACTION: "CREATE_IF_NOT_EXISTS", VIEW: "\"by_size\"", VIEW_ACTION: "CREATE",
    MAP: "\"doc => emit(doc.size, doc.stock)\"", REDUCE: "\"_sum\"", ISREDUCE: "true", GROUP: "true"`}, example.Log),
		Prints: "M4|13\n",
		Needs:  "CouchDB",
	}
}

func outputExample() component.Example {
	return component.Example{
		Script: example.Script(example.Rows("name size stock:Integer", "bolt;M4;4", "nut;M4;9"),
			example.Step{Type: "tCouchDBOutput", Settings: `DATABASE: "\"parts\"", DATA_ACTION: "UPSERT", KEY: "name"`}),
		Needs: "CouchDB",
	}
}

func cloudantExample() component.Example {
	const account = `URL: "System.getenv(\"CLOUDANT_URL\")", USERNAME: "\"etl\"", PASSWORD: "System.getenv(\"CLOUDANT_PASSWORD\")"`
	return component.Example{
		Script: example.Script(
			example.Step{Type: "tCloudantInput", Settings: account + `, DATABASES: "\"north, south\""`, Columns: "fields:Dynamic"},
			example.Step{Type: "tCloudantOutput", Settings: account + `, DATABASE: "\"stations\"", TABLE_ACTION: "DROP_CREATE"`}),
		Needs: "Cloudant",
	}
}
