package excel

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/components/excel/sheet"
	"github.com/jobscript/jobscript/components/excel/xls"
	"github.com/jobscript/jobscript/components/excel/xlsx"
	"github.com/jobscript/jobscript/components/internal/separators"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
)

func input() *component.Spec {
	return &component.Spec{
		Name: "tFileInputExcel",
		Doc: "Reads rows from the sheets of an .xlsx or .xls workbook.\n\n" +
			"The file's content says which of the two it is. An empty cell is null, and a formula gives its saved result. " +
			"An error value such as #N/A is reported. A Dynamic column must be the last; its fields are Strings, named by the last header row.",
		Settings: slices.Concat([]component.Setting{
			component.Path("FILENAME", "The workbook."),
			component.Flag("ALL_SHEETS", false, "Reads every sheet. If both it and SHEETLIST are left out, it is on."),
			component.Table("SHEETLIST", "The sheets to read, in order.",
				component.Java("SHEETNAME", "", "A name, or a position from 0.").Needed(),
				component.Flag("USE_REGEX", false, "Takes the name as a regular expression.")),
			component.Int("HEADER", "0", "The number of rows to skip at the start."),
			component.Int("FOOTER", "0", "The number of rows to skip at the end."),
			component.Flag("AFFECT_EACH_SHEET", false, "Applies HEADER and FOOTER to each sheet, instead of to the sheets as a whole."),
			component.Int("LIMIT", "", "The most rows to send; blank for all."),
			component.Int("FIRST_COLUMN", "1", "The first column to read, from 1."),
			component.Int("LAST_COLUMN", "", "The last column to read; blank for as many as the schema has."),
			component.Flag("STOPREAD_ON_EMPTYROW", false, "Ends at the first row whose columns are all empty."),
			component.Flag("DIE_ON_ERROR", false, "Fails on a bad row."),
			component.Flag("TRIMALL", false, "Trims every column."),
			component.Table("TRIMSELECT", "The columns to trim.", component.SchemaColumn, component.Flag("TRIM", false, "Trims the column.")),
			component.Flag("CONVERTDATETOSTRING", false, "Writes the dates in String columns as DATESELECT says (.xlsx in USER_MODE)."),
			component.Table("DATESELECT", "The patterns of dates in String columns.", component.SchemaColumn,
				component.Flag("CONVERTDATE", false, "Uses the pattern."), component.String("PATTERN", `"MM-dd-yyyy"`, "A date pattern.")),
			component.Flag("READ_REAL_VALUE", false, "Reads the numbers of an .xls workbook in full, instead of as their format shows them."),
			component.Flag("VERSION_2007", true, "Off, it makes GENERATION_MODE count for nothing."),
			component.Choice("GENERATION_MODE", "EVENT_MODE reads the cells of an .xlsx workbook as their format shows them, leaves out the rows "+
				"that are not in the file, and has no FOOTER, LAST_COLUMN or AFFECT_EACH_SHEET. Both modes stream.", "USER_MODE", "EVENT_MODE"),
			component.Flag("INCLUDE_PHONETICRUNS", true, "In EVENT_MODE, adds the reading aids of Japanese text to it."),
			component.Encoding(),
			component.Inert("NOVALIDATE_ON_CELL", "SUPPRESS_WARN", "CONFIGURE_INFLATION_RATIO", "INFLATION_RATIO", "FORMAT_DATE_CELLS",
				"PASSWORD"), // it only opens an encrypted workbook, which is refused when it is met
		}, separators.Settings()),
		Outputs: []component.Connector{component.Flow, component.Reject},
		Nulls:   component.NoNullText,
		Traits:  component.Traits{Mode: component.Parallel, Forgets: true},
		Globals: []component.Global{
			{Name: "NB_LINE", Type: lang.IntegerClass.Type(), Doc: "The number of good rows read."},
			{Name: "CURRENT_SHEET", Type: lang.StringType, Doc: "The name of the sheet that is being read."},
		},
		Example: roundTrip(),
		Check:   func(n *component.Node) component.Opener { return checkInput(n).open },
	}
}

// inputSettings is a checked tFileInputExcel.
type inputSettings struct {
	path                               component.Value[string]
	encoding                           component.Value[*charset.Charset]
	header, footer, limit, first, last component.Value[int]
	defaults                           []component.Value[lang.Object]
	numbers                            separators.Checked
	choices                            []sheetChoice // none for all
	trims                              []bool
	datePatterns                       []component.Value[*dates.Pattern]

	eachSheet, stopsAtEmpty, die, realValues, events, phonetic bool
}

type sheetChoice struct {
	name    component.Value[lang.Object]
	pattern component.Value[*regex.Pattern]
}

func checkInput(n *component.Node) *inputSettings {
	in := &inputSettings{
		path: n.Path("FILENAME"), encoding: n.Charset("ENCODING"), header: n.Int("HEADER"), limit: n.Int("LIMIT"), first: n.Int("FIRST_COLUMN"),
		defaults: n.Defaults(n.Schema), numbers: separators.Check(n), stopsAtEmpty: n.Flag("STOPREAD_ON_EMPTYROW"), die: n.Flag("DIE_ON_ERROR"),
		realValues: n.Flag("READ_REAL_VALUE"), events: n.Flag("VERSION_2007") && n.Choice("GENERATION_MODE") == "EVENT_MODE",
		datePatterns: make([]component.Value[*dates.Pattern], len(n.Schema)),
	}
	if in.phonetic = in.events && n.Flag("INCLUDE_PHONETICRUNS"); !in.events {
		in.footer, in.last, in.eachSheet = n.Int("FOOTER"), n.Int("LAST_COLUMN"), n.Flag("AFFECT_EACH_SHEET")
	}
	if !n.Flag("ALL_SHEETS") {
		for _, row := range n.Table("SHEETLIST") {
			choice := sheetChoice{name: row.Object("SHEETNAME", nil)}
			if row.Flag("USE_REGEX") {
				choice.pattern = row.Regex("SHEETNAME")
			}
			in.choices = append(in.choices, choice)
		}
		if len(in.choices) == 0 && n.Given("ALL_SHEETS") {
			n.Invalid("SHEETLIST", "name a sheet, or set ALL_SHEETS")
		}
	}
	for _, row := range n.PerColumn("TRIMSELECT", n.Schema) {
		in.trims = append(in.trims, n.Flag("TRIMALL") || row.Flag("TRIM"))
	}
	if n.Flag("CONVERTDATETOSTRING") {
		for i, row := range n.PerColumn("DATESELECT", n.Schema) {
			if row.Flag("CONVERTDATE") {
				in.datePatterns[i] = component.Parsed(row, "PATTERN", dates.Compile)
			}
		}
	}
	if at := n.Schema.Dynamic(); at >= 0 && at < len(n.Schema)-1 {
		n.Errorf(n.Schema[at].Span, "dynamic-column", "the Dynamic column of %s must be the last", n.Type)
	}
	n.Preflight = infile.Preflight(in.path)
	return in
}

func (in *inputSettings) open(r *component.Run) (component.Operator, error) {
	return &reader{inputSettings: in, run: r, name: in.path.Get(r)}, nil
}

// load opens the workbook. It returns a nil book if the file is missing and the component is to carry on.
func (w *reader) load() (book *sheet.Book, legacy bool, err error) {
	if w.file, err = infile.Open(w.run, w.name, w.die); w.file == nil {
		return nil, false, err
	}
	if legacy, err = isLegacy(w.file); legacy {
		book, err = xls.Open(w.file, w.file.Size())
	} else if err == nil {
		book, err = xlsx.Open(w.file, w.file.Size(), w.phonetic)
	}
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", w.name, err)
	}
	return book, legacy, nil
}

// choose returns the sheets to read. As in Talend, a name that matches none is passed over if another does.
func (w *reader) choose(all []sheet.Sheet) (chosen []sheet.Sheet, err error) {
	var names, missing []string
	for _, s := range all {
		names = append(names, fmt.Sprintf("%q", s.Name))
	}
	if len(w.choices) == 0 {
		if len(all) > 1 && !w.run.Node.Given("ALL_SHEETS") {
			w.run.Noticef("the sheets %s of %s are read one after the other: choose with SHEETLIST, or set ALL_SHEETS", strings.Join(names, ", "), w.name)
		}
		return all, nil
	}
	for _, choice := range w.choices {
		wanted, pattern, before := choice.name.Get(w.run), choice.pattern.Get(w.run), len(chosen)
		for i, s := range all {
			name, byName := wanted.(string)
			if wanted == lang.Object(int32(i)) || byName && (pattern == nil && strings.EqualFold(name, s.Name) || pattern != nil && pattern.Matches(s.Name)) {
				chosen = append(chosen, s)
			}
		}
		if len(chosen) == before {
			missing = append(missing, fmt.Sprintf("%q", lang.ToString(wanted)))
		}
	}
	if len(missing) > 0 {
		problem := fmt.Sprintf("%s has no sheet %s; its sheets are %s", w.name, strings.Join(missing, " or "), strings.Join(names, ", "))
		if len(chosen) == 0 {
			return nil, errors.New(problem)
		}
		w.run.Noticef("%s", problem)
	}
	return chosen, nil
}
