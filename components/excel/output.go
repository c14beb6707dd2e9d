package excel

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/jobscript/jobscript/components/excel/sheet"
	"github.com/jobscript/jobscript/components/excel/xls"
	"github.com/jobscript/jobscript/components/excel/xlsx"
	"github.com/jobscript/jobscript/components/internal/separators"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/outfile"
	"github.com/jobscript/jobscript/interp/spill"
	"github.com/jobscript/jobscript/interp/text"
)

func output() *component.Spec {
	return &component.Spec{
		Name: "tFileOutputExcel",
		Doc: "Writes rows to a sheet of an .xlsx or .xls workbook.\n\n" +
			"Text stays text, even if it starts with `=`. More rows than a sheet holds (1,048,576, or 65,536 in .xls) are an error. " +
			"The workbook is written when the rows have ended, so a failure leaves the previous one as it was.",
		Settings: slices.Concat([]component.Setting{
			component.Path("FILENAME", "The workbook."),
			component.Flag("VERSION_2007", false, "Writes .xlsx instead of .xls, whatever the file's name. If it is left out, a name that ends in .xlsx or .xlsm turns it on."),
			component.String("SHEETNAME", `"Sheet1"`, "The sheet.").Needed(),
			component.Flag("INCLUDEHEADER", false, "Starts with the column names, unless the rows go below others."),
			component.Flag("APPEND_FILE", false, "Keeps the workbook's other sheets. A sheet that is replaced keeps its position."),
			component.Flag("APPEND_SHEET", false, "With APPEND_FILE, also keeps the sheet's own cells, and adds the rows below them."),
			component.Flag("FIRST_CELL_Y_ABSOLUTE", false, "Starts at FIRST_CELL_X and FIRST_CELL_Y, over whatever is there."),
			component.Int("FIRST_CELL_X", "0", "The first column, from 0."),
			component.Int("FIRST_CELL_Y", "0", "The first row, from 0."),
			component.Flag("KEEP_CELL_FORMATING", false, "With FIRST_CELL_Y_ABSOLUTE and APPEND_SHEET, keeps the formats of the cells that are written over."),
			component.Plain("FONT", "", "The font, such as ARIAL, TIMES, COURIER or TAHOMA."),
			component.Flag("IS_ALL_AUTO_SZIE", false, "Widens every column to fit its values."),
			component.Table("AUTO_SZIE_SETTING", "The columns to widen.", component.SchemaColumn, component.Flag("IS_AUTO_SIZE", false, "Widens the column.")),
			component.Flag("RECALCULATE_FORMULA", false, "Has Excel calculate the formulas of an .xlsx workbook when it next opens it. Their saved results are not updated."),
			component.Flag("TRUNCATE_EXCEEDING_CHARACTERS", false, "Cuts text to the 32,767 characters that a cell holds, instead of failing."),
			component.Flag("CREATE", true, "Creates its folder if that is missing."),
			component.Flag("DELETE_EMPTYFILE", false, "Leaves no file if there are no rows."),
			component.Unsupported("USESTREAM", "Write to a file."),
			component.Unsupported("PROTECT_FILE", "Encrypt the file with another tool."),
			component.Inert("ENCODING", "STREAMNAME", "PASSWORD", "FLUSHONROW", "FLUSHONROW_NUM", "STREAMING_APPEND", "USE_SHARED_STRINGS_TABLE"),
		}, separators.Settings()),
		Input:   component.Rows | component.ByName,
		Outputs: []component.Connector{component.Flow},
		Traits:  component.Traits{Mode: component.Parallel, Forgets: true},
		Globals: []component.Global{component.LinesIn},
		Example: roundTrip(),
		Check:   checkOutput,
	}
}

func checkOutput(n *component.Node) component.Opener {
	path, name, numbers := n.Path("FILENAME"), component.Parsed(n.Settings, "SHEETNAME", sheetName), separators.Check(n)
	settings := outputSettings{
		appends: n.Flag("APPEND_FILE"), dropsEmpty: n.Flag("DELETE_EMPTYFILE"), truncates: n.Flag("TRUNCATE_EXCEEDING_CHARACTERS"),
		legacy: !n.Flag("VERSION_2007"), opening: outfile.Options{CreateFolders: n.Flag("CREATE")},
		table: sheet.Table{
			Header: n.Flag("INCLUDEHEADER"), Font: fontName(n.Plain("FONT")), KeepsSheet: n.Flag("APPEND_SHEET"),
			Placed: n.Flag("FIRST_CELL_Y_ABSOLUTE"), Recalculates: n.Flag("RECALCULATE_FORMULA"),
		},
	}
	var left, top component.Value[int]
	if settings.table.Placed {
		left, top, settings.table.KeepsStyles = n.Int("FIRST_CELL_X"), n.Int("FIRST_CELL_Y"), n.Flag("KEEP_CELL_FORMATING")
		if settings.table.KeepsStyles && settings.appends && !settings.table.KeepsSheet {
			n.Invalid("KEEP_CELL_FORMATING", "keeping the formats of a sheet that is replaced is not supported; set APPEND_SHEET")
		}
	}
	for _, row := range n.PerColumn("AUTO_SZIE_SETTING", n.Schema) {
		settings.fits = append(settings.fits, n.Flag("IS_ALL_AUTO_SZIE") || row.Flag("IS_AUTO_SIZE"))
	}
	byExtension := !n.Given("VERSION_2007")
	return func(r *component.Run) (component.Operator, error) {
		w := &writer{outputSettings: settings, run: r, path: path.Get(r), options: numbers.Options(r)}
		if w.table.Sheet, w.table.Left, w.table.Top = name.Get(r), left.Get(r), top.Get(r); w.table.Left < 0 || w.table.Top < 0 {
			return nil, errors.New("FIRST_CELL_X and FIRST_CELL_Y count from 0")
		}
		if byExtension {
			w.legacy = !slices.Contains([]string{".xlsx", ".xlsm"}, strings.ToLower(filepath.Ext(w.path)))
		}
		w.space = spill.Open(r.Context(), r.Limits())
		w.rows = w.space.NewFile().NewLog()
		return w, nil
	}
}

func sheetName(name string) (string, error) {
	const longest = 31
	if name == "" || strings.ContainsAny(name, `\/?*[]:`) || strings.Trim(name, "'") != name {
		return "", fmt.Errorf(`%q is no name for a sheet: it must not be empty, hold any of \ / ? * [ ] : or start or end with '`, name)
	}
	chars := lang.Chars(name)
	return lang.FromChars(chars[:min(len(chars), longest)]), nil
}

func fontName(setting string) string {
	setting = strings.Trim(setting, `"`)
	return cmp.Or(map[string]string{"ARIAL": "Arial", "TIMES": "Times New Roman", "COURIER": "Courier New", "TAHOMA": "Tahoma"}[setting], setting)
}

type outputSettings struct {
	table                                  sheet.Table
	opening                                outfile.Options
	fits                                   []bool
	appends, dropsEmpty, truncates, legacy bool
}

// writer is a running tFileOutputExcel. The rows wait in a temporary file, since the columns' widths come before them.
type writer struct {
	outputSettings
	run     *component.Run
	path    string
	options text.Options
	space   *spill.Space
	rows    *spill.Log

	warnOfDigits, warnOfDates sync.Once
}

func (w *writer) NewLane(l *component.Lane) component.Processor { return &encoder{writer: w, lane: l} }

func (w *writer) limits() sheet.Limits {
	if w.legacy {
		return xls.Limits
	}
	return xlsx.Limits
}

// describe returns the table's columns, as wide as their names if they are to fit.
func (w *writer) describe(flat batch.Schema) []sheet.Column {
	schema := w.run.Node.Schema
	columns := make([]sheet.Column, len(flat))
	for i, column := range flat {
		if columns[i].Name = column.Name; column.Type.Kind == lang.KindDate {
			columns[i].Format = sheet.DateFormat(cmp.Or(column.Pattern, text.DefaultDatePattern))
		}
		declared := i
		if dynamic := schema.Dynamic(); dynamic >= 0 && i > dynamic {
			declared = max(dynamic, i-len(flat)+len(schema))
		}
		if w.fits[declared] {
			columns[i].Width = fitted(max(lang.Length(column.Name), len(columns[i].Format)))
		}
	}
	return columns
}

func fitted(characters int) int { return min(characters+2, 255) }

// workbooks keeps two components that add sheets to one workbook at once from losing each other's.
var workbooks sync.Mutex

func (w *writer) End() error {
	defer w.Abort()
	if w.table.Columns == nil {
		flat, _ := batch.Flatten(w.run.Node.Schema, batch.New(w.run.Node.Schema))
		w.table.Columns = w.describe(flat)
	}
	w.rows.Flush()
	w.table.Count, w.table.Rows = w.rows.Len(), spooledRows(w.rows)
	if w.appends {
		workbooks.Lock()
		defer workbooks.Unlock()
	}
	previous, err := w.previous()
	switch {
	case err != nil:
		return err
	case w.dropsEmpty && w.table.Count == 0 && len(previous) == 0:
		file, err := outfile.Create(w.run, w.path, w.opening)
		if err != nil {
			return err
		}
		return file.Remove()
	}
	return outfile.Replace(w.run, w.path, w.opening, func(out io.Writer) error {
		write := xlsx.Write
		if w.legacy {
			write = xls.Write
		}
		if err := write(out, strings.NewReader(previous), int64(len(previous)), &w.table); err != nil {
			return fmt.Errorf("%s: %w", w.path, err)
		}
		return nil
	})
}

// previous returns the workbook that is added to, or nothing.
func (w *writer) previous() (string, error) {
	if !w.appends {
		return "", nil
	}
	content, err := os.ReadFile(w.path)
	if len(content) == 0 && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	legacy, err := isLegacy(strings.NewReader(lang.View(content)))
	if err == nil && legacy != w.legacy {
		err = fmt.Errorf("the workbook is not %s: set VERSION_2007 to %t to add to it", w.limits().Format, w.legacy)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", w.path, err)
	}
	return lang.View(content), nil
}

func (w *writer) Abort() { w.space.Close() }
