package transform

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

func schemaComplianceCheck() *component.Spec {
	return &component.Spec{
		Name: "tSchemaComplianceCheck",
		Doc: "Rejects the rows whose values break a schema's types, lengths or nullability.\n\n" +
			"errorCode adds up 2 for a wrong type or date, 4 for a null and 8 for a length or precision; it is 16 if several columns are wrong. " +
			"Without a REJECT link, such rows count as dropped.",
		Settings: []component.Setting{
			component.Flag("CHECK_ALL", true, "Checks against the component's own schema."),
			component.Flag("CUSTOMER", false, "Checks against CHECKCOLS."),
			component.Table("CHECKCOLS", "What each column must be.", component.SchemaColumn,
				component.Choice("SELECTED_TYPE", "The type that the text must have.",
					"String", "Byte", "Short", "Integer", "Long", "Float", "Double", "BigDecimal", "Boolean", "Character", "Date", "Object"),
				component.String("DATEPATTERN", "", "The pattern of a Date."),
				component.Flag("NULLABLE", true, "Allows null."),
				component.Flag("MAX_LENGTH", false, "Holds the value to the length in the schema.")),
			component.Flag("CHECK_ANOTHER", false, "Checks, by position, against the schema whose CONNECTOR is OTHER."),
			component.Flag("SUB_STRING", false, "Cuts a text that is too long instead of rejecting the row."),
			component.Flag("FAST_DATE_CHECK", false, "Accepts any date that parses, whatever follows it."),
			component.Flag("STRICT_DATE_CHECK", false, "Checks dates with TalendDate.isDateStrict."),
			component.Flag("IGNORE_TIMEZONE", false, "Leaves the zone out of the check of a date."),
			component.Flag("ALL_EMPTY_ARE_NULL", true, "Takes every empty text as null."),
			component.Table("EMPTY_NULL_TABLE", "Otherwise, the columns in which an empty text is null.", component.SchemaColumn,
				component.Flag("EMPTY_NULL", false, "Takes an empty text as null.")),
			component.Flag("CHECK_STRING_BY_BYTE_LENGTH", false, "Measures texts in bytes of CHARSET."),
			component.String("CHARSET", `""`, "The character set for that; UTF-8 if empty."),
			component.Inert("EMPTY_IS_NULL", "SCHEMA_OTHER", "INFO", "NOTE_CUSTOMER", "NOTE_CHECK_ANOTHER", "NOTE_SUB_STRING"),
		},
		Input:   component.Rows | component.ByName,
		Outputs: canReject, Traits: rowWise,
		Example: component.Example{
			Script: example.Script(example.Rows("qty", "4", "four"), example.Step{
				Type: "tSchemaComplianceCheck", Link: "REJECT", Settings: `CUSTOMER: "true", CHECKCOLS { SCHEMA_COLUMN: "qty", SELECTED_TYPE: "Integer" }`,
			}, example.Log),
			Prints: "four|2|qty:wrong type\n",
		},
		Check: checkCompliance,
	}
}

// demand is what one column has to be.
type demand struct {
	column                       int
	kind                         string // the simple name of a class
	pattern                      string // Java
	nullable, emptyIsNull, sized bool
	length, precision            int

	// wrongDate is a fault that every row has; isDate is the test of each row otherwise.
	wrongDate string
	isDate    *typed.Unit
}

func complianceDemands(n *component.Node) []demand {
	model, custom := n.Schema, n.Flag("CUSTOMER") || !n.Flag("CHECK_ALL")
	if n.Flag("CHECK_ANOTHER") {
		other := slices.IndexFunc(n.Schemas, func(d component.Declared) bool { return d.Connector == "OTHER" })
		if other < 0 {
			n.Invalid("CHECK_ANOTHER", `it needs an addSchema with CONNECTOR: "OTHER"`)
			return nil
		}
		model, custom = n.Schemas[other].Schema, false
	}
	demands, empties := make([]demand, min(len(model), len(n.Schema))), n.PerColumn("EMPTY_NULL_TABLE", n.Schema)
	for i := range demands {
		column := &model[i]
		demands[i] = demand{
			column: i, kind: strings.TrimPrefix(column.TypeID(), "id_"), nullable: column.Nullable, length: column.Length, precision: column.Precision,
			emptyIsNull: n.Flag("ALL_EMPTY_ARE_NULL") || empties[i].Flag("EMPTY_NULL"),
			sized:       column.Type.Kind == lang.KindString || column.Type.Kind == lang.KindInt,
		}
		if column.Pattern != "" {
			demands[i].pattern = strconv.Quote(column.Pattern)
		}
	}
	if custom {
		for i, cells := range n.PerColumn("CHECKCOLS", n.Schema) {
			d := &demands[i]
			d.kind, d.pattern, d.precision = cells.Choice("SELECTED_TYPE"), strings.TrimSpace(cells.Plain("DATEPATTERN")), batch.Unset
			d.nullable, d.sized = cells.Flag("NULLABLE"), d.sized && cells.Flag("MAX_LENGTH")
		}
	}
	return demands
}

const wrongDate = "wrong DATE pattern or wrong DATE data"

func (d *demand) checkDate(n *component.Node) {
	column := &n.Schema[d.column]
	arguments := "input_row." + column.Name + ".toString(), " + d.pattern
	java := "TalendDate.isDate(" + arguments + ", " + strconv.FormatBool(n.Flag("IGNORE_TIMEZONE")) + ")"
	switch {
	case d.pattern == "":
		d.wrongDate = "Date format not defined"
	case column.Type.Kind == lang.KindDate:
		if d.pattern != strconv.Quote(column.Pattern) {
			d.wrongDate = wrongDate
		}
	case !column.IsText():
		d.wrongDate = "The TYPE of inputting data is error. (one of OBJECT, STRING, DATE)"
	default:
		if n.Flag("FAST_DATE_CHECK") {
			java = "TalendDate.parseDate(" + d.pattern + ", input_row." + column.Name + ".toString(), false) != null"
		} else if n.Flag("STRICT_DATE_CHECK") {
			java = "TalendDate.isDateStrict(" + arguments + ")"
		}
		java = "input_row." + column.Name + " == null || " + java // it never is, which lint cannot know
		d.isDate = n.RowExpr(source.At(column.Span, java), lang.BooleanType, nil)
	}
}

func checkCompliance(n *component.Node) component.Opener {
	nameInput(n)
	demands, cuts, carry := complianceDemands(n), n.Flag("SUB_STRING"), unchanged(n)
	var cuttable []int
	for i := range demands {
		if demands[i].kind == "Date" {
			demands[i].checkDate(n)
		}
		if cuts && demands[i].sized && n.Schema[i].Type.Kind == lang.KindString {
			cuttable = append(cuttable, i)
		}
	}
	var encoding component.Value[*charset.Charset]
	if n.Flag("CHECK_STRING_BY_BYTE_LENGTH") {
		encoding = n.Charset("CHARSET")
	}
	return func(r *component.Run) (component.Operator, error) {
		measure := encoding.Get(r)
		return lanes(func(l *component.Lane) component.ProcessFunc {
			edits, good, rejects := newEditor(cuttable), l.Main.Picker(carry), l.Rejects(n.Schema, false)
			judge := newInspector(l, demands, cuts, measure)
			return func(in *batch.Batch) error {
				edited := edits.edit(in)
				for row := range l.Rows(edited) {
					if code, message := judge.inspect(edited, row); code == 0 {
						good.Pick(edited, row)
					} else if err := rejects.Add(edited, row, errors.New(message), strconv.Itoa(code), message); err != nil {
						return err
					}
				}
				return nil
			}
		}), nil
	}
}
