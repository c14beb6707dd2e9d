package couchdb

import (
	"context"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func writerSettings() []component.Setting {
	return []component.Setting{
		component.Choice("DATA_ACTION", "What to do with each document. An update replaces the whole of it.", insert, update, upsert, remove),
		component.ColumnName("DOCUMENT_COLUMN", "A column that holds the whole document as JSON; blank for a field for each column."),
		component.Int("BATCH_SIZE", "2000", "The most documents in one request."),
		component.Int("BATCH_BYTES", "8000000", "The most bytes in one request, unless a single document has more."),
	}
}

func writerGlobals() []component.Global {
	return append([]component.Global{
		component.IntGlobal("NB_LINE_INSERTED", "The number of documents created."),
		component.IntGlobal("NB_LINE_UPDATED", "The number of documents replaced."),
		component.IntGlobal("NB_LINE_UPSERTED", "The number created or replaced."),
		component.IntGlobal("NB_LINE_DELETED", "The number of documents deleted."),
	}, store.LedgerGlobals...)
}

// writerPlan is what tCouchDBOutput and tCloudantOutput have in common.
type writerPlan struct {
	encoder     documentEncoder
	rows, bytes component.Value[int]
	dieOnError  bool
	// drops says that the database is dropped before the first row.
	drops bool
}

// checkWriter reads the shared settings, and the id column from the setting named idSetting.
func checkWriter(n *component.Node, idSetting string) *writerPlan {
	n.Traits = store.Traits(n)
	p := &writerPlan{
		encoder: documentEncoder{schema: n.Schema, action: n.Choice("DATA_ACTION"), idColumn: n.Plain(idSetting), documentColumn: n.Plain("DOCUMENT_COLUMN")},
		rows:    store.Positive(n.Settings, "BATCH_SIZE"), bytes: store.Positive(n.Settings, "BATCH_BYTES"), dieOnError: n.Flag("DIE_ON_ERROR"),
	}
	if p.encoder.documentColumn != "" {
		n.Column("DOCUMENT_COLUMN", n.Schema)
	}
	switch {
	case n.Schema.Dynamic() >= 0: // the id may be one of its fields
	case p.encoder.idColumn != "":
		n.Column(idSetting, n.Schema)
	case p.encoder.action != insert && p.encoder.documentColumn == "" &&
		!slices.ContainsFunc(n.Schema, func(c batch.Column) bool { return fieldName(&c) == "_id" }):
		n.Invalid(idSetting, "%s needs the column that holds the ids", p.encoder.action)
	}
	return p
}

// requestsAtOnce keeps the server busy while a reply is on its way back.
const requestsAtOnce = 2

func (p *writerPlan) open(r *component.Run, db *database, prepare func(context.Context) error) *writer {
	encoder := p.encoder
	bounds := store.Bounds{Rows: p.rows.Or(r, 2000), Bytes: p.bytes.Or(r, 8_000_000), Requests: requestsAtOnce}
	r.Keep(db.writerKey(), beingWritten{p.drops})
	return &writer{store.NewLoader(r, encoder.schema, &target{&encoder, db, encoder.action, prepare}, bounds, p.dieOnError), r, db}
}

type writer struct {
	*store.Loader
	run *component.Run
	db  *database
}

func (w *writer) End() error {
	defer w.finish()
	return w.Loader.End()
}

func (w *writer) Abort() {
	defer w.finish()
	w.Loader.Abort()
}

func (w *writer) finish() {
	inserted, updated := int32(w.Counts[store.Inserted]), int32(w.Counts[store.Updated])
	w.run.SetGlobal("NB_LINE_INSERTED", inserted)
	w.run.SetGlobal("NB_LINE_UPDATED", updated)
	w.run.SetGlobal("NB_LINE_UPSERTED", inserted+updated)
	w.run.SetGlobal("NB_LINE_DELETED", int32(w.Counts[store.Deleted]))
	w.run.Keep(w.db.writerKey(), nil)
}

// datesAs returns the style that writes dates as strings.
func datesAs(pattern string, zone *time.Location) (store.Style, error) {
	compiled, err := dates.Compile(pattern)
	return store.Style{Date: func(text []byte, date lang.Date) []byte {
		return gjson.AppendJSONString(text, compiled.Format(date.Millis, zone))
	}}, err
}
