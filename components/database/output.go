package database

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

func outputSpec() *component.Spec {
	return anyVendor.spec("Output", component.Spec{
		Doc: "Inserts, updates or deletes rows of a table. A row that the database refuses never takes other rows with it.",
		Settings: slices.Concat(SourceSettings, tableSettings, queryTimeout, []component.Setting{
			component.Choice("DATA_ACTION", "What to do with each row. Rows are found by the key columns. The last three are MySQL's.",
				append([]string{"INSERT", "UPDATE", "INSERT_OR_UPDATE", "UPDATE_OR_INSERT", "DELETE", "INSERT_IF_NOT_EXIST", "SINGLE_INSERT"}, mysqlActions...)...),
			dieOnError, commitEvery,
			component.Flag("CLEAR_TABLE", false, "The same as TABLE_ACTION: CLEAR."),
			component.Flag("USE_BATCH_SIZE", true, "false sends rows as soon as they arrive."),
			component.Int("BATCH_SIZE", "10000", "How many rows may wait to be sent together."),
			component.Flag("SUPPORT_NULL_WHERE", false, "Lets a null key match a null."),
			component.Flag("USE_FIELD_OPTIONS", false, "Applies FIELD_OPTIONS instead of the schema's keys."),
			component.Table("FIELD_OPTIONS", "The part that each column plays.", component.SchemaColumn,
				component.Flag("UPDATE_KEY", false, "Finds the rows to update."), component.Flag("DELETE_KEY", false, "Finds the rows to delete."),
				component.Flag("UPDATABLE", true, "Is set by an update."), component.Flag("INSERTABLE", true, "Is set by an insert.")),
			component.Table("ADD_COLS", "Columns whose value is SQL.",
				component.String("NAME", "", "The table's column."), component.Plain("DATATYPE", "", "Its type in SQL, for creating the table."),
				component.String("SQL", "", "Its value. A `?` stands for the value of REFCOL.").Needed(),
				component.Choice("POS", "Its place relative to REFCOL.", "BEFORE", "AFTER", "REPLACE"), component.ColumnName("REFCOL", "A column of the schema.")),
			component.Flag("ON_DUPLICATE_KEY_UPDATE", false, "Makes a MySQL insert apply DUPLICATED_KEYS to a row that exists."),
			component.Table("DUPLICATED_KEYS", "The assignments for such a row.",
				component.String("DUPLICATED_KEY", "", "The column.").Needed(), component.String("VALUE", "", "Its value, in SQL.").Needed()),
			component.Flag("CONVERT_COLUMN_TABLE_TO_LOWERCASE", false, "Spells the table and its columns in lower case."),
			component.Flag("CONVERT_COLUMN_TABLE_TO_UPPERCASE", false, "Spells the table and its columns in upper case."),
			component.Flag("IDENTITY_INSERT", false, "Lets SQL Server take values for an identity column."),
			component.Flag("SPECIFY_IDENTITY_FIELD", false, "Leaves IDENTITY_FIELD to SQL Server."),
			component.ColumnName("IDENTITY_FIELD", "The identity column."),
			component.Int("START_VALUE", "1", "Its first value."), component.Int("STEP", "1", "Its increment."),
			component.Flag("TRIM_CHAR", true, "Ignores the padding of an Oracle CHAR key."),
			component.Flag("USE_TIMESTAMP_FOR_DATE_TYPE", true, "Must be true: dates keep their time."),
			component.Unsupported("ENABLE_DEBUG_MODE", "Values are bound, so no statement holds them; log the rows with tLogRow."),
			component.Unsupported("USE_HINT_OPTIONS", "Write the statement in a Row component."),
			component.Unsupported("USE_SPATIAL_OPTIONS", "Convert the geometry in ADD_COLS."),
			component.Unsupported("IGNORE_DATE_OUTOF_RANGE", "Link a reject flow for such rows."),
			component.Inert("SAVE_POINT", "EXTENDINSERT", "NB_ROWS_PER_INSERT", "HINT_OPTIONS", "GEOMETRY_COLUMNS", "SPATIAL_INDEX",
				"USE_BATCH_AND_USE_CONN", "CONTAIN_BLOB_FROM_OTHER_DB", "QUERYSTORE"), noEncoding,
		}),
		Input: component.Rows | component.ByName, Outputs: []component.Connector{component.Flow, component.Reject},
		Globals: append([]component.Global{component.LinesIn}, changeGlobals...),
		Traits:  component.Traits{Mode: component.Parallel, Effects: external, Forgets: true},
		Example: prints("1|bolt\n", someParts(), then("tDBOutput", onShop+createParts, ""), allParts, example.Log),
		Check:   checkOutput,
	})
}

// outputPlan is a checked Output.
type outputPlan struct {
	source                        *Source
	table                         tableSetting
	action                        string
	columns                       []tableColumn
	added                         []addedColumn
	onDuplicate                   [][2]component.Value[string]
	spell                         func(string) string
	matching                      matching
	commitEvery, batchSize, limit component.Value[int]
	identity                      int
	identityStart, identityStep   component.Value[int]
	die, crowded, identityInsert  bool
	// prompt forbids keeping rows back from one chunk to the next.
	prompt bool
	// alone says that nothing else in the subjob writes to a database.
	alone bool
	// forwards is set if rows go on, which they do only once the database has answered.
	forwards *component.Carry
}

type addedColumn struct {
	name, sql          component.Value[string]
	dataType, position string
	reference          int
}

func checkOutput(n *component.Node) component.Opener {
	source := anyVendor.Source(n)
	p := &outputPlan{
		source: source, table: checkTable(n), action: n.Choice("DATA_ACTION"), columns: tableColumns(n.Schema), spell: func(name string) string { return name },
		matching: matching{n.Flag("SUPPORT_NULL_WHERE"), n.Flag("TRIM_CHAR")}, commitEvery: n.Int("COMMIT_EVERY"), limit: checkTimeout(n),
		identity: -1, die: n.Flag("DIE_ON_ERROR"), crowded: source.crowded(n), identityInsert: n.Flag("IDENTITY_INSERT"),
	}
	if n.Flag("CLEAR_TABLE") && p.table.action == "NONE" {
		p.table.action = "CLEAR"
	}
	if !n.Flag("USE_TIMESTAMP_FOR_DATE_TYPE") {
		n.Invalid("USE_TIMESTAMP_FOR_DATE_TYPE", "false is not supported; truncate the dates in a tMap")
	}
	p.checkColumns(n)
	p.checkOrder(n)
	if d := source.dialect; d != nil && n.Schema.Dynamic() < 0 && len(n.Schema) > 0 && len(p.added) == 0 {
		if _, err := d.newDataAction(p.action, tableName{}, p.columns, p.matching, ""); err != nil && n.Job.FromStudio {
			n.Warnf(n.At("DATA_ACTION"), "bad-setting", "%s will fail, as in Talend: %v", n.Name, err)
		} else if err != nil {
			n.Invalid("DATA_ACTION", "%v", err)
		}
	}
	return p.open
}

func (p *outputPlan) checkColumns(n *component.Node) {
	if n.Flag("USE_FIELD_OPTIONS") {
		for i, row := range n.PerColumn("FIELD_OPTIONS", n.Schema) {
			c := &p.columns[i]
			c.updateKey, c.deleteKey, c.updatable, c.insertable = row.Flag("UPDATE_KEY"), row.Flag("DELETE_KEY"), row.Flag("UPDATABLE"), row.Flag("INSERTABLE")
		}
	}
	for _, row := range n.Table("ADD_COLS") {
		p.added = append(p.added, addedColumn{row.String("NAME"), row.String("SQL"), unquoted(row.Plain("DATATYPE")), row.Choice("POS"), row.Column("REFCOL", n.Schema)})
	}
	if n.Flag("ON_DUPLICATE_KEY_UPDATE") && p.action == "INSERT" {
		for _, row := range n.Table("DUPLICATED_KEYS") {
			p.onDuplicate = append(p.onDuplicate, [2]component.Value[string]{row.String("DUPLICATED_KEY"), row.String("VALUE")})
		}
	}
	if n.Flag("SPECIFY_IDENTITY_FIELD") {
		p.identity, p.identityStart, p.identityStep = n.Column("IDENTITY_FIELD", n.Schema), n.Int("START_VALUE"), n.Int("STEP")
	}
	if n.Flag("CONVERT_COLUMN_TABLE_TO_LOWERCASE") {
		p.spell = strings.ToLower
	} else if n.Flag("CONVERT_COLUMN_TABLE_TO_UPPERCASE") {
		p.spell = strings.ToUpper
	}
}

// checkOrder decides how far rows may be gathered without anyone being able to tell.
func (p *outputPlan) checkOrder(n *component.Node) {
	batched := n.Flag("USE_BATCH_SIZE") && n.Output(component.Reject.Name) == nil && !strings.Contains(p.action, "_OR_")
	if batched {
		p.batchSize = n.Int("BATCH_SIZE")
	}
	shares := p.source.shared != nil && slices.ContainsFunc(neighbours(n), func(other *component.Node) bool { return sharedName(other) == p.source.shared.Name })
	p.prompt, p.alone = !batched || shares, len(neighbours(n)) == 0
	if slices.ContainsFunc(n.Out, func(l *component.Link) bool { return !l.Kind.IsTrigger() }) {
		n.Traits.Mode, p.prompt, p.forwards = component.InOrder, true, n.CarryByName(n.Schema, n.Schema)
	}
	if shares && !batched {
		n.Traits.Mode = component.RowByRow
	}
}

// layOut lists the table's columns once those of a Dynamic column are known. Values are numbered as [batch.Flatten] does.
func (p *outputPlan) layOut(r *component.Run, layout batch.Schema) []tableColumn {
	var columns []tableColumn
	source := 0
	for i, c := range p.columns {
		own := []tableColumn{c}
		if c.IsDynamic() {
			own = tableColumns(layout)
			for j := range own {
				own[j].updatable, own[j].insertable, own[j].Default.Value = own[j].updatable && c.updatable, c.insertable, ""
			}
		}
		for j := range own {
			own[j].source, own[j].Name = source+j, p.spell(own[j].Name)
		}
		if source += len(own); i == p.identity && len(own) == 1 {
			own[0].suffix = identitySuffix(p.identityStart.Get(r), p.identityStep.Get(r))
			own[0].DBType, own[0].insertable, own[0].updatable = strings.TrimSuffix(own[0].DBType, " IDENTITY"), p.identityInsert, false
		}
		columns = append(columns, p.withAdded(r, i, own)...)
	}
	return columns
}

func (p *outputPlan) withAdded(r *component.Run, reference int, own []tableColumn) []tableColumn {
	var before, after []tableColumn
	for _, added := range p.added {
		if added.reference != reference || len(own) == 0 {
			continue
		}
		c := tableColumn{Column: batch.NewColumn(added.name.Get(r), own[0].Type.Boxed()), source: own[0].source, updatable: true, insertable: true}
		switch c.value, c.DBType = added.sql.Get(r), added.dataType; added.position {
		case "BEFORE":
			before = append(before, c)
		case "AFTER":
			after = append(after, c)
		default:
			own[0].Name, own[0].value, own[0].DBType = cmp.Or(c.Name, own[0].Name), c.value, cmp.Or(c.DBType, own[0].DBType)
		}
	}
	return slices.Concat(before, own, after)
}
