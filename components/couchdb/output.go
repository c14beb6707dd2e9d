package couchdb

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

func outputSpec() *component.Spec {
	return &component.Spec{
		Name: "tCouchDBOutput",
		Doc:  "Inserts, updates, upserts or deletes a CouchDB document for each row, in bulk. The database is created if it is missing.",
		Settings: slices.Concat(sharedConnectionSettings(), writerSettings(), []component.Setting{
			component.ColumnName("KEY", "The column that gives each document's id. Without one, a column or field called _id does, or else the server."),
			component.Flag("PARSE_JSON", true, "Stores text that is valid JSON, such as 42 or [1, 2], as that value, as Talend does. false keeps it text."),
			component.Flag("DIE_ON_ERROR", false, "Fails at a bad row, such as one whose id exists. The good rows of its request are stored."),
		}, treeSettings()),
		Input:   component.Rows | component.ByName,
		Outputs: []component.Connector{component.Flow, component.Reject},
		Globals: writerGlobals(),
		Example: outputExample(),
		Check:   checkOutput,
	}
}

func checkOutput(n *component.Node) component.Opener {
	connect, plan, parses := checkConnection(n), checkWriter(n, "KEY"), n.Flag("PARSE_JSON")
	plan.encoder.style = func(*batch.Column) (store.Style, error) {
		style, err := datesAs(gsonDatePattern, time.Local)
		if parses {
			style.Embeds = mayBeJSON
		}
		return style, err
	}
	template := checkTree(n, plan)
	return func(r *component.Run) (component.Operator, error) {
		db, err := connect(r)
		if err != nil {
			return nil, err
		}
		if !r.Env.DryRun {
			if err := db.createIfMissing(r.Context()); err != nil {
				return nil, err
			}
		}
		w := plan.open(r, db, func(context.Context) error { return nil })
		if template != nil {
			return &treeWriter{writer: w, builder: template.NewBuilder(r), next: batch.New(plan.encoder.schema)}, nil
		}
		return w, nil
	}
}

// mayBeJSON leaves the word null as it is, which Talend would turn into no field at all.
func mayBeJSON(text string) bool {
	text = strings.TrimSpace(text)
	return text == "true" || text == "false" || text != "" && strings.IndexByte(`{["-0123456789`, text[0]) >= 0
}
