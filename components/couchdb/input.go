package couchdb

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func inputSpec() *component.Spec {
	return &component.Spec{
		Name: "tCouchDBInput",
		Doc: "Reads all the documents of a CouchDB database, or the rows of a view. The columns are id, key, value and jsonDoc, " +
			"or what XPath extracts from one of those.",
		Settings: slices.Concat(sharedConnectionSettings(), []component.Setting{
			component.Flag("QUERY_BY_VIEW", false, "Reads a view instead of all documents."),
			component.String("DOC", "", "The design document.").Needed(),
			component.Choice("DOC_ACTION", "What to do to the design document first.",
				"NONE", "DROP_CREATE", "CREATE", "CREATE_IF_NOT_EXISTS", "DROP_IF_EXISTS_AND_CREATE"),
			component.String("VIEW", "", "The view.").Needed(),
			component.Choice("VIEW_ACTION", "CREATE adds the view, unless the design document has one of that name.", "NONE", "CREATE"),
			component.String("MAP", "", "The map function of a new view.").Needed(),
			component.String("REDUCE", "", "The reduce function of a new view, with ISREDUCE.").Needed(),
		}, querySettings(), extractionSettings(), []component.Setting{
			component.Flag("DIE_ON_ERROR", false, "Fails at a row that does not fit the columns. A failure of the server is always fatal."),
			component.Inert("INPUT_SCHEMA"),
		}),
		Outputs:       []component.Connector{{Name: "OUTPUT"}, component.Reject},
		Nulls:         component.AnyNulls,
		NeedsOutput:   true,
		DefaultSchema: replySchema,
		Globals:       []component.Global{component.IntGlobal("NB_LINE", "The number of rows read from the server, before extraction.")},
		Traits:        component.Traits{Mode: component.InOrder},
		Example:       inputExample(),
		Check:         checkInput,
	}
}

// The parts of a row of a reply.
var partNames = []string{"id", "key", "value", "jsonDoc"}

func partNamed(name string) int {
	return slices.IndexFunc(partNames, func(part string) bool { return strings.EqualFold(part, name) })
}

func (row *viewRow) part(index int) gjson.Result {
	switch {
	case index == 0 && row.id != "":
		return gjson.Result{Type: gjson.String, Str: row.id}
	case index == 1:
		return gjson.Parse(row.key)
	case index == 2:
		return gjson.Parse(lang.View(row.value))
	case index == 3:
		return gjson.Parse(lang.View(row.doc))
	}
	return gjson.Result{}
}

// replySchema has the parts that the query fills.
func replySchema(n *component.Node) batch.Schema {
	names := partNames
	if reduces(n) {
		names = names[1:3]
	} else if !n.Flag("INCLUDE_DOCS") {
		names = names[:3]
	}
	schema := make(batch.Schema, len(names))
	for i, name := range names {
		schema[i] = batch.NewColumn(name, lang.StringType)
	}
	return schema
}

func checkInput(n *component.Node) component.Opener {
	connect, plan, extraction := checkConnection(n), checkQuery(n), checkExtraction(n)
	defaults, dieOnError := n.Defaults(n.Schema), n.Flag("DIE_ON_ERROR")
	var view *viewPlan
	if n.Flag("QUERY_BY_VIEW") {
		view = checkView(n)
	}
	copied := n.Schema
	if extraction != nil {
		copied = extraction.From
	}
	return func(r *component.Run) (component.Operator, error) {
		db, err := connect(r)
		if err != nil {
			return nil, err
		}
		in := &input{Run: r, rejects: r.Rejects(copied, dieOnError), ids: make([]string, 2*r.Limits().BatchRows)}
		for i := range copied {
			if part := partNamed(copied[i].Name); part >= 0 {
				byDefault := defaults[n.Schema.Index(copied[i].Name)].Get(r)
				in.copies = append(in.copies, partCopy{newValueReader(r, &copied[i], byDefault), part, i})
			}
		}
		if extraction == nil {
			in.out = r.Main.Emitter()
			in.parts = in.out.Batch
		} else {
			in.extractor, in.parts = &extractor{extraction.Open(r).For(r.Lane), extraction.part}, batch.New(copied)
		}
		if in.query, err = plan.query(r, db); err != nil {
			return nil, err
		}
		return in, in.prepare(view)
	}
}

type input struct {
	*component.Run
	query   *query // nil if there is nothing to read
	rejects *component.Rejects
	copies  []partCopy
	// Either out or extractor is set. parts is the batch that copies fill.
	out       *component.Emitter
	extractor *extractor
	parts     *batch.Batch
	// ids is a ring of those of the latest rows, for messages.
	ids  []string
	read int64
}

// partCopy fills a column with a part of the reply's row.
type partCopy struct {
	valueReader
	part, column int
}

func (in *input) prepare(view *viewPlan) error {
	q := in.query
	if found, err := q.db.isReadable(in.Run); !found {
		in.query = nil
		return err
	}
	if view == nil {
		return nil
	}
	if q.design, q.view = view.designName(in.Run), view.view.Get(in.Run); q.design == "" || q.view == "" {
		return errors.New("QUERY_BY_VIEW needs the names in DOC and VIEW")
	}
	switch {
	case !view.changesServer():
		return nil
	case in.Env.DryRun:
		in.Noticef("a dry run does not create the view %s, so no rows are read", q.view)
		in.query = nil
		return nil
	}
	return view.apply(in.Context(), in.Run, q.db)
}

func (in *input) Produce() error {
	if in.query == nil {
		return nil
	}
	for row, err := range in.query.rows(in.Run) {
		switch {
		case isNotFound(err) && in.read == 0:
			return missing(in.Run, err)
		case err != nil:
			return err
		}
		in.ids[in.read%int64(len(in.ids))] = row.id
		if err := in.emit(row); err != nil || in.Stopped() {
			return err
		}
		in.read++
	}
	return nil
}

func (in *input) emit(from *viewRow) error {
	var row int
	if in.extractor == nil {
		row = in.out.Add(in.read)
	} else {
		in.parts.Resize(0)
		in.parts.AddRow(in.read)
	}
	var bad error
	for _, c := range in.copies {
		bad = cmp.Or(bad, c.read(in.parts.Cols[c.column], row, from.part(c.part)))
	}
	switch {
	case bad != nil:
		return in.rejects.Add(in.parts, row, bad, "", bad.Error())
	case in.extractor != nil:
		return in.extractor.extract(from, in.parts)
	}
	in.out.Emit()
	return nil
}

// Locate implements [component.Locator].
func (in *input) Locate(origin int64) string {
	if id := in.ids[origin%int64(len(in.ids))]; id != "" && in.read-origin < int64(len(in.ids)) {
		return fmt.Sprintf("document %q of %s", id, in.query.db.name)
	}
	return fmt.Sprintf("row %d of %s", origin+1, in.Node.Name)
}

func (in *input) End() error {
	in.SetGlobal("NB_LINE", int32(in.read))
	return nil
}
