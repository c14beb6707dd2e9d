package database

import (
	"fmt"
	"slices"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

func dimensionSpec() *component.Spec {
	fields := func(name, doc string) component.Setting {
		return component.Table(name, doc, component.ColumnName("NAME", "A column of the input."))
	}
	return anyVendor.spec("SCD", component.Spec{
		Doc: "Keeps a slowly changing dimension up to date. The keys and tracked values of its current rows are held in memory.",
		Settings: slices.Concat(SourceSettings, tableSettings, []component.Setting{
			fields("SOURCE_KEYS", "The columns that identify a member.").Needed(),
			component.ColumnName("SURROGATE_KEY", "The table's own key."),
			component.Choice("SK_CREATION", "Where that key comes from.", "AUTO_INCREMENT", "TABLE_MAX", "INPUT_FIELD", "ROUTINE", "DB_SEQUENCE"),
			component.ColumnName("SK_INPUT_FIELD", "The input column for INPUT_FIELD."),
			component.Java("SK_ROUTINE", "", "The expression for ROUTINE.").Needed(),
			component.Plain("SK_DB_SEQUENCE", "", "The sequence for DB_SEQUENCE.").Needed(),
			component.Flag("USE_L0", true, "Applies L0_FIELDS."), fields("L0_FIELDS", "Columns that are inserted and never updated."),
			component.Flag("USE_L1", true, "Applies L1_FIELDS."), fields("L1_FIELDS", "Columns that are overwritten."),
			component.Flag("ONLY_UPDATE_ACTIVE", false, "Overwrites them in the current version only."),
			component.Flag("USE_L2", true, "Applies L2_FIELDS."), fields("L2_FIELDS", "Columns whose change starts a new version."),
			component.ColumnName("L2_STARTDATE_FIELD", "When a version starts."),
			component.Choice("L2_STARTDATE_VALUE", "Where that date comes from.", "JOB_START_TIME", "INPUT_FIELD"),
			component.ColumnName("L2_STARTDATE_INPUT_FIELD", "The input column for INPUT_FIELD."),
			component.ColumnName("L2_ENDDATE_FIELD", "When a version ends."),
			component.Choice("L2_ENDDATE_VALUE", "The end of the current version.", "NULL_VALUE", "FIXED_VALUE"),
			component.Int("L2_ENDDATE_FIXED_VALUE", "2500", "The year for FIXED_VALUE; the day is 1 January."),
			component.String("L2_ENDDATE_TIME_DETAILS", `"12:00:00"`, "The time on that day."),
			component.Flag("USE_L2_ACTIVE", false, "Keeps L2_ACTIVE_FIELD."), component.ColumnName("L2_ACTIVE_FIELD", "Marks the current version."),
			component.Flag("USE_L2_VERSION", false, "Keeps L2_VERSION_FIELD."), component.ColumnName("L2_VERSION_FIELD", "Numbers the versions from 1."),
			component.Flag("USE_L3", true, "Applies L3_FIELDS."),
			component.Table("L3_FIELDS", "Columns that keep their previous value.",
				component.ColumnName("CURRENT_VALUE", "A column of the input."), component.ColumnName("PREV_VALUE", "The column for its previous value.")),
			dieOnError, component.Unsupported("DEBUG", "Read NB_LINE_INSERTED and NB_LINE_UPDATED instead."),
			component.Inert("MAP", "NOICE", "USE_SAVE_MEM_MODE", "SOURCE_KEY_INC_NULL"), noEncoding,
		}),
		Input: component.Rows, Outputs: []component.Connector{component.Flow, component.Reject}, Globals: changeGlobals,
		Traits: component.Traits{Mode: component.InOrder, Effects: external},
		Example: prints("1|bolt\n", someParts(),
			then("tDBSCD", onShop+createParts+`, SOURCE_KEYS { NAME: "id" }, L1_FIELDS { NAME: "name" }`, ""), allParts, example.Log),
		Check: checkDimension,
	})
}

// A dimension's statements take the input's values and then these.
const (
	surrogateSlot = iota
	startSlot
	endSlot
	versionSlot
	activeSlot
	inactiveSlot
	endFromSlot // the bounds of the year that ends a current version
	endToSlot
	previousSlots // one for each type 3 column
)

// dimensionPlan is a checked SCD.
type dimensionPlan struct {
	source                                 *Source
	table                                  tableSetting
	input                                  batch.Schema
	keys, fixed, overwritten, versioned    []tableColumn
	remembered, previous                   []tableColumn
	surrogate, start, end, active, version []tableColumn // each has one column or none
	creation, sequence                     string
	surrogateFrom, startFrom               int
	routine                                javaValue
	endYear                                component.Value[int]
	endTime                                component.Value[string]
	onlyCurrent, die                       bool
	carry                                  *component.Carry
}

// fromInput reads a setting that names a column of the input, which the table has under the same name.
func (p *dimensionPlan) fromInput(n *component.Node, s component.Settings, setting string) []tableColumn {
	i := s.Column(setting, p.input)
	if i < 0 {
		return nil
	}
	c := tableColumns(p.input[i : i+1])
	if own := n.Schema.Index(p.input[i].Name); own >= 0 {
		c = tableColumns(n.Schema[own : own+1])
	}
	c[0].source = i
	return c
}

// fromSlot reads a setting that names a column whose value the component makes.
func (p *dimensionPlan) fromSlot(n *component.Node, s component.Settings, setting string, slot int) []tableColumn {
	i := s.Column(setting, n.Schema)
	if i < 0 {
		return nil
	}
	c := tableColumns(n.Schema[i : i+1])
	c[0].source = len(p.input) + slot
	return c
}

func checkDimension(n *component.Node) component.Opener {
	source := anyVendor.Source(n)
	p := &dimensionPlan{
		source: source, table: checkTable(n), input: n.InputSchema(), creation: n.Choice("SK_CREATION"), surrogateFrom: -1, startFrom: -1,
		onlyCurrent: n.Flag("ONLY_UPDATE_ACTIVE"), die: n.Flag("DIE_ON_ERROR"),
	}
	fields := func(used bool, table string) (columns []tableColumn) {
		if used {
			for _, row := range n.Table(table) {
				columns = append(columns, p.fromInput(n, row, "NAME")...)
			}
		}
		return columns
	}
	p.keys, p.fixed = fields(true, "SOURCE_KEYS"), fields(n.Flag("USE_L0"), "L0_FIELDS")
	p.overwritten, p.versioned = fields(n.Flag("USE_L1"), "L1_FIELDS"), fields(n.Flag("USE_L2"), "L2_FIELDS")
	if n.Flag("USE_L3") {
		for i, row := range n.Table("L3_FIELDS") {
			p.remembered = append(p.remembered, p.fromInput(n, row, "CURRENT_VALUE")...)
			p.previous = append(p.previous, p.fromSlot(n, row, "PREV_VALUE", previousSlots+i)...)
		}
	}
	if p.checkSurrogate(n); len(p.versioned) > 0 {
		p.checkVersions(n)
	}
	if n.Output("FLOW") != nil {
		p.carry = checkCarry(n)
	}
	return p.open
}

func (p *dimensionPlan) checkSurrogate(n *component.Node) {
	if n.Plain("SURROGATE_KEY") == "" {
		p.creation = "AUTO_INCREMENT"
		return
	}
	switch p.surrogate = p.fromSlot(n, n.Settings, "SURROGATE_KEY", surrogateSlot); p.creation {
	case "INPUT_FIELD":
		p.surrogateFrom = n.Column("SK_INPUT_FIELD", p.input)
	case "ROUTINE":
		p.routine = javaValue{n.RowExpr(n.Text("SK_ROUTINE"), nil, nil)}
	case "DB_SEQUENCE":
		p.sequence = n.Plain("SK_DB_SEQUENCE")
	}
}

func (p *dimensionPlan) checkVersions(n *component.Node) {
	p.start, p.end = p.fromSlot(n, n.Settings, "L2_STARTDATE_FIELD", startSlot), p.fromSlot(n, n.Settings, "L2_ENDDATE_FIELD", endSlot)
	if n.Choice("L2_STARTDATE_VALUE") == "INPUT_FIELD" {
		p.startFrom = n.Column("L2_STARTDATE_INPUT_FIELD", p.input)
	}
	if n.Choice("L2_ENDDATE_VALUE") == "FIXED_VALUE" {
		p.endYear, p.endTime = n.Int("L2_ENDDATE_FIXED_VALUE"), n.String("L2_ENDDATE_TIME_DETAILS")
	}
	if n.Flag("USE_L2_ACTIVE") {
		p.active = p.fromSlot(n, n.Settings, "L2_ACTIVE_FIELD", activeSlot)
	}
	if n.Flag("USE_L2_VERSION") {
		p.version = p.fromSlot(n, n.Settings, "L2_VERSION_FIELD", versionSlot)
	}
}

// dimensionSQL is the statements that keep a dimension.
type dimensionSQL struct{ load, insert, overwrite, retire, remember *statement }

// tracked lists what is kept of each current row.
func (p *dimensionPlan) tracked() []tableColumn {
	return slices.Concat(p.keys, p.overwritten, p.versioned, p.remembered, p.previous, p.version)
}

func (p *dimensionPlan) statements(d *Dialect, t tableName) dimensionSQL {
	slot := func(columns []tableColumn, slot int) []tableColumn {
		columns = slices.Clone(columns)
		for i := range columns {
			columns[i].source = len(p.input) + slot
		}
		return columns
	}
	current := func(b *builder) *statement {
		if len(p.end) > 0 && p.endYear.IsSet() {
			end := d.quote(p.end[0].Name)
			b.text(" AND " + end + " >= ").value(slot(p.end, endFromSlot)[0]).text(" AND " + end + " < ").value(slot(p.end, endToSlot)[0])
		} else if len(p.end) > 0 {
			b.text(" AND " + d.quote(p.end[0].Name) + " IS NULL")
		}
		return &b.statement
	}
	update := func(columns ...[]tableColumn) *builder {
		return d.build("UPDATE "+d.table(t)+" SET ").assignments(slices.Concat(columns...)).where(p.keys, matching{nulls: true})
	}
	surrogate := slices.Clone(p.surrogate)
	if p.creation == "AUTO_INCREMENT" {
		surrogate = nil
	} else if p.creation == "DB_SEQUENCE" {
		surrogate[0].value = d.nextValue(tableName{t.schema, unquoted(p.sequence)})
	}
	var inserted []tableColumn
	for _, c := range slices.Concat(surrogate, p.start, p.end, p.active, p.version, p.keys, p.fixed, p.overwritten, p.versioned, p.remembered) {
		if !slices.ContainsFunc(inserted, func(other tableColumn) bool { return other.Name == c.Name }) {
			inserted = append(inserted, c)
		}
	}
	insert := d.insertion("INSERT", t, inserted)
	s := dimensionSQL{
		load: current(d.build("SELECT ").names(p.tracked()).text(" FROM " + d.table(t) + " WHERE 1 = 1")), insert: insert.single(),
		overwrite: &update(p.overwritten).statement, retire: current(update(slot(p.end, startSlot), slot(p.active, inactiveSlot))),
		remember: current(update(p.remembered, p.previous)),
	}
	if p.onlyCurrent {
		s.overwrite = current(update(p.overwritten))
	}
	return s
}

func unquoted(text string) string {
	if len(text) > 1 && text[0] == '"' {
		return text[1 : len(text)-1]
	}
	return text
}

func (d *Dialect) nextValue(sequence tableName) string {
	switch name := d.table(sequence); d {
	case postgres():
		return fmt.Sprintf("nextval(%s)", d.literal(name))
	case oracle():
		return name + ".NEXTVAL"
	default:
		return "NEXT VALUE FOR " + name
	}
}
