package component

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
	"github.com/jobscript/jobscript/interp/policy"
)

// Settings reads the settings of a component, or the cells of one row of a table. A setting is checked when it is
// read, so one that another option switches off passes in silence as long as Check leaves it alone.
type Settings struct {
	Values   *grammar.Node
	node     *Node
	declared []Setting
}

func (s Settings) declaration(name string) *Setting {
	if setting := findSetting(s.declared, name); setting != nil {
		return setting
	}
	if len(s.declared) == 0 && s.Values != s.node.Values { // a table with a cell for each column
		return &Setting{Name: name, Kind: JavaSetting}
	}
	if setting := findSetting(Common, name); setting != nil {
		return setting
	}
	panic("component: " + s.node.Type + " reads the undeclared setting " + name)
}

func (s Settings) given(setting *Setting) *grammar.Node {
	entry := s.Values.Child(setting.Name)
	for i := 0; entry == nil && i < len(setting.Aliases); i++ {
		entry = s.Values.Child(setting.Aliases[i])
	}
	return entry
}

// Given reports whether the job states the setting, even as blank.
func (s Settings) Given(name string) bool {
	setting := s.declaration(name)
	given := s.given(setting) != nil
	s.noteRead(ReadPresence, setting, strconv.FormatBool(given))
	return given
}

// Stated returns the value under one key as the job has it, or "". The component need not declare it.
func (s Settings) Stated(key string) string {
	value := s.Values.Get(key)
	if value != "" {
		s.noteRead(ReadPresence, &Setting{Name: key}, value)
	}
	return value
}

// Read is a question that a component's Check asked about a setting, with the answer.
type Read struct {
	Kind    ReadKind
	Node    *Node
	Setting *Setting
	Entry   *grammar.Node // nil if the job leaves the setting out
	Answer  string
}

// ReadKind is what was asked about a setting.
type ReadKind uint8

// The questions. Reading a table with [Settings.PerColumn] asks only about its cells.
const (
	ReadValue ReadKind = iota
	ReadPresence
	ReadRowCount
)

func (s Settings) noteRead(kind ReadKind, setting *Setting, answer string) {
	if note := s.node.Job.OnRead; note != nil {
		note(Read{kind, s.node, setting, s.given(setting), answer})
	}
}

// Text returns a setting as it was typed, or its default.
func (s Settings) Text(name string) source.Text {
	setting := s.declaration(name)
	text := source.At(s.node.Span, setting.Default)
	if s.Values != nil && s.Values != s.node.Values {
		text.Span = s.Values.KeySpan
	}
	if entry := s.given(setting); entry != nil {
		text = entry.Value
	} else if setting.TalendDefault != "" && s.node.Job.Policy.Has(policy.Defaults) {
		text.Value = setting.TalendDefault
	}
	if setting.Required && text.IsBlank() {
		s.node.Errorf(text.Span, "missing-setting", "%s needs %s", s.node.Name, setting.Name).About(s.node.Type + "." + setting.Name)
	}
	s.noteRead(ReadValue, setting, text.Value)
	return text
}

// At returns where a setting is, for a diagnostic.
func (s Settings) At(name string) source.Span {
	if entry := s.given(s.declaration(name)); entry != nil {
		return entry.Value.Span.Or(entry.KeySpan)
	}
	return s.node.Span
}

// Invalid reports a value that the component cannot use.
func (s Settings) Invalid(name, format string, args ...any) *source.Diagnostic {
	return s.node.Errorf(s.At(name), "bad-setting", name+": "+format, args...).About(s.node.Type + "." + name)
}

// Plain returns a setting that is not Java.
func (s Settings) Plain(name string) string { return s.Text(name).Value }

// Flag returns a check box.
func (s Settings) Flag(name string) bool {
	text := strings.ToLower(strings.TrimSpace(s.Plain(name)))
	if text != "true" && text != "false" && text != "" {
		s.Invalid(name, "%q is neither true nor false", text)
	}
	return text == "true"
}

// Choice returns one of the declared choices, spelled as declared. Blank means the default.
func (s Settings) Choice(name string) string {
	setting, text := s.declaration(name), s.Plain(name)
	for _, choice := range setting.Choices {
		if strings.EqualFold(choice, text) || strings.EqualFold(choice, strings.Trim(text, `" `)) {
			return choice
		}
	}
	if text != "" {
		s.Invalid(name, "%s is not supported; the choices are %s", text, strings.Join(setting.Choices, ", ")).
			About(s.node.Type+"."+name+"="+text).Suggest(text, setting.Choices)
	}
	return setting.Default
}

// Column returns the position in schema of the column that a setting names, or -1 after reporting an error.
func (s Settings) Column(name string, schema batch.Schema) int {
	text := s.Text(name)
	index := schema.Index(text.Value)
	if index < 0 {
		s.node.Errorf(text.Span, "unresolved-name", "%s: there is no column %q", name, text.Value).Suggest(text.Value, schema.Names())
	}
	return index
}

// Component returns the active component that a setting names, or nil after reporting an error.
func (s Settings) Component(name string) *Node {
	text := s.Text(name)
	other := s.node.Job.Node(text.Value)
	if other == nil {
		var names []string
		for _, n := range s.node.Job.Nodes {
			names = append(names, n.Name)
		}
		s.node.Errorf(text.Span, "unresolved-name", "%s: the job has no active component %q", name, text.Value).Suggest(text.Value, names)
	}
	return other
}

// Table returns the rows of a table.
func (s Settings) Table(name string) []Settings {
	rows := s.rows(name)
	s.noteRead(ReadRowCount, s.declaration(name), strconv.Itoa(len(rows)))
	return rows
}

func (s Settings) rows(name string) []Settings {
	setting := s.declaration(name)
	var rows []Settings
	for _, values := range s.given(setting).Rows() {
		row := Settings{Values: values, node: s.node, declared: setting.Cells}
		if len(setting.Cells) > 0 {
			row.CheckNames()
		}
		rows = append(rows, row)
	}
	if setting.Required && len(rows) == 0 {
		s.node.Errorf(s.At(name), "missing-setting", "%s needs at least one row in %s", s.node.Name, name).About(s.node.Type + "." + name)
	}
	return rows
}

// SchemaColumn is the cell that names the column in a table with a row for each column.
var SchemaColumn = ColumnName("SCHEMA_COLUMN", "The column that the row is about.")

// PerColumn returns the row of a table for each column of schema: by its SCHEMA_COLUMN, or else by position.
// A column without a row gets the defaults.
func (s Settings) PerColumn(name string, schema batch.Schema) []Settings {
	rows := slices.Repeat([]Settings{{Values: &grammar.Node{KeySpan: s.At(name)}, node: s.node, declared: s.declaration(name).Cells}}, len(schema))
	for index, row := range s.rows(name) {
		if column := row.Values.Child(SchemaColumn.Name); column != nil {
			// Studio leaves the rows of deleted columns behind.
			if index = schema.Index(column.Value.Value); index < 0 && !s.node.Job.FromStudio {
				s.node.Warnf(column.Value.Span, "unresolved-name", "%s: there is no column %q", name, column.Value.Value).
					Suggest(column.Value.Value, schema.Names())
			}
		}
		if index >= 0 && index < len(rows) {
			rows[index] = row
		}
	}
	return rows
}

// RowExpr checks a setting as an expression that runs for each row. It returns nil if the setting is blank.
func (s Settings) RowExpr(name string, want *lang.Type) *typed.Unit {
	text := s.Text(name)
	if isBlankJava(text) {
		return nil
	}
	return s.node.record(typed.CheckExpr(text, s.node.Scope, want, nil, &s.node.Job.Diagnostics), s.declaration(name), true)
}

func isBlankJava(text source.Text) bool { return java.IsBlank(text.Value) }

// CheckNames reports the settings that are not declared, and the unsupported ones that are switched on.
func (s Settings) CheckNames() {
	if s.Values == nil {
		return
	}
	for _, entry := range s.Values.Children {
		setting := findSetting(s.declared, entry.Key)
		if setting == nil {
			setting = findSetting(Common, entry.Key)
		}
		switch {
		case setting == nil:
			s.reportUnknown(entry)
		case setting.Kind == UnsupportedSetting && !IsOff(entry) && !entry.Hidden:
			s.node.Errorf(entry.KeySpan, "unsupported-setting", "%s of %s is not supported. %s", entry.Key, s.node.Type, setting.Doc).
				About(s.node.Type + "." + entry.Key)
		case setting.Kind != InertSetting && (setting.Kind == TableSetting) != entry.IsBlock && !IsOff(entry):
			s.node.Errorf(entry.KeySpan, "bad-setting", "a table is written NAME { CELL: value, ... } and any other setting NAME: value")
		}
	}
}

// IsOff reports whether a setting is blank, false or an empty table.
func IsOff(entry *grammar.Node) bool {
	return len(entry.Children) == 0 && slices.Contains([]string{"", "false", `""`}, entry.Value.Value)
}

// IsStudioState reports whether a setting only records the state of Studio's editor, such as where in the repository
// a value came from, or is one that Studio was not showing.
func IsStudioState(entry *grammar.Node) bool {
	return entry.Hidden || strings.Contains(entry.Key, ":") ||
		slices.Contains([]string{"LABEL", "IMAGE", "EXTERNAL", "TECHNICAL", "BUTTON", "SCHEMA_TYPE", "PROPERTY_TYPE", "MAPPING_TYPE"}, entry.Field)
}

func (s Settings) reportUnknown(entry *grammar.Node) {
	if IsStudioState(entry) || IsOff(entry) && s.node.Job.Document.IsItem && entry.KeySpan.File == s.node.Job.Document.File {
		return
	}
	var names []string
	for _, setting := range slices.Concat(s.declared, Common) {
		names = append(names, setting.Name)
	}
	d := s.node.Errorf(entry.KeySpan, "unknown-setting", "%s has no setting %s", s.node.Type, entry.Key).
		About(s.node.Type+"."+entry.Key).Suggest(entry.Key, names)
	if IsOff(entry) && d.Fix == nil { // Studio exports every option, and one that is off changes nothing
		d.Severity = source.Warning
	}
}
