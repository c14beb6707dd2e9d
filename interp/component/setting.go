package component

import (
	"slices"
	"strconv"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// Setting declares one setting, or one cell of a table.
type Setting struct {
	Name    string
	Aliases []string // its names in other versions of Talend
	Kind    SettingKind
	Doc     string
	// Default is the value as a user would type it in Studio. TalendDefault, if set, replaces it under
	// --like-talend=defaults.
	Default, TalendDefault string
	Required               bool
	Choices                []string   // of a ChoiceSetting
	Type                   *lang.Type // of a JavaSetting; nil for any
	Path, Secret           bool
	Job                    bool      // names another job
	Cells                  []Setting // of a TableSetting; none means one for each column
}

// SettingKind says how a setting's text is read.
type SettingKind uint8

// The kinds of setting.
const (
	FlagSetting      SettingKind = iota // true or false
	ChoiceSetting                       // one of a list
	PlainSetting                        // text that is not Java
	ColumnSetting                       // the name of a column
	ComponentSetting                    // the name of a component
	JavaSetting                         // an expression
	CodeSetting                         // statements
	ImportSetting                       // import declarations, which apply to the whole job
	TableSetting
	InertSetting // cannot change a result
	UnsupportedSetting
)

// Flag declares a check box.
func Flag(name string, byDefault bool, doc string) Setting {
	return Setting{Name: name, Kind: FlagSetting, Default: strconv.FormatBool(byDefault), Doc: doc}
}

// Choice declares a list whose first choice is the default.
func Choice(name, doc string, choices ...string) Setting {
	return Setting{Name: name, Kind: ChoiceSetting, Default: choices[0], Choices: choices, Doc: doc}
}

// Plain declares text that is not Java.
func Plain(name, byDefault, doc string) Setting {
	return Setting{Name: name, Kind: PlainSetting, Default: byDefault, Doc: doc}
}

// ColumnName declares the name of a column.
func ColumnName(name, doc string) Setting { return Setting{Name: name, Kind: ColumnSetting, Doc: doc} }

// ComponentName declares the name of another component.
func ComponentName(name, doc string) Setting {
	return Setting{Name: name, Kind: ComponentSetting, Doc: doc}
}

// JobName declares the name of another job.
func JobName(name, doc string) Setting {
	return Setting{Name: name, Kind: PlainSetting, Job: true, Doc: doc}
}

// Java declares an expression of any type.
func Java(name, byDefault, doc string) Setting {
	return Setting{Name: name, Kind: JavaSetting, Default: byDefault, Doc: doc}
}

// String declares a Java String; byDefault has Java's quotes.
func String(name, byDefault, doc string) Setting {
	return Setting{Name: name, Kind: JavaSetting, Type: lang.StringType, Default: byDefault, Doc: doc}
}

// Int declares a Java number.
func Int(name, byDefault, doc string) Setting {
	return Setting{Name: name, Kind: JavaSetting, Type: lang.IntType, Default: byDefault, Doc: doc}
}

// Path declares a required Java String that names a file or folder on this machine.
func Path(name, doc string) Setting {
	return Setting{Name: name, Kind: JavaSetting, Type: lang.StringType, Path: true, Required: true, Doc: doc}
}

// Secret declares a Java String that must appear in no message.
func Secret(name, doc string) Setting {
	return Setting{Name: name, Kind: JavaSetting, Type: lang.StringType, Secret: true, Doc: doc}
}

// Code declares Java statements.
func Code(name, doc string) Setting { return Setting{Name: name, Kind: CodeSetting, Doc: doc} }

// Imports declares import declarations.
func Imports(name string) Setting {
	return Setting{Name: name, Kind: ImportSetting, Doc: "Import declarations, which apply to the whole job."}
}

// Table declares a table.
func Table(name, doc string, cells ...Setting) Setting {
	return Setting{Name: name, Kind: TableSetting, Cells: cells, Doc: doc}
}

// Inert declares settings that cannot change a result, such as buffer sizes.
func Inert(name string, others ...string) Setting {
	return Setting{Name: name, Aliases: others, Kind: InertSetting}
}

// Unsupported declares a check box that is an error when ticked; doc says what to do instead.
func Unsupported(name, doc string) Setting {
	return Setting{Name: name, Kind: UnsupportedSetting, Default: "false", Doc: doc}
}

// Encoding declares the ENCODING of a file; read it with [Settings.Charset].
func Encoding() Setting {
	s := String("ENCODING", `"UTF-8"`, "The character set, by its Java name.")
	s.TalendDefault = `"ISO-8859-15"`
	return s
}

// Needed makes it an error to read the setting while it is blank.
func (s Setting) Needed() Setting {
	s.Required = true
	return s
}

// Optional is the opposite of Needed.
func (s Setting) Optional() Setting {
	s.Required = false
	return s
}

// Also adds other names for the setting.
func (s Setting) Also(aliases ...string) Setting {
	s.Aliases = aliases
	return s
}

// InTalend sets the default that --like-talend=defaults restores.
func (s Setting) InTalend(byDefault string) Setting {
	s.TalendDefault = byDefault
	return s
}

// Common lists the settings that every component has.
var Common = []Setting{
	Flag("ACTIVATE", true, "false leaves the component and its links out of the job."),
	Flag("DUMMY", false, "Lets rows pass through a deactivated component."),
	Plain("LABEL", "", "The name that Studio shows."),
	Flag("TSTATCATCHER_STATS", false, "Reports the component's begin and end to tStatCatcher."),
	Inert("CONNECTION_FORMAT", "UNIQUE_NAME", "HINT", "COMMENT", "INFORMATION", "NOTE", "SCHEMA_OPT_NUM", "TRANSLATED_COMPONENT_NAME",
		"START", "STARTABLE", "SUBTREE_START", "END_OF_FLOW", "COMPONENT_NAME", "VERSION", "FAMILY", "HELP", "UPDATE_COMPONENTS",
		"IREPORT_PATH", "JAVA_LIBRARY_PATH", "SUBJOB_COLOR", "SUBJOB_TITLE_COLOR", "PROPERTY", "SCHEMA", "SCHEMA_REJECT", "PREVIEW",
		"VALIDATION_RULE_TYPE", "REPOSITORY_ALLOW_AUTO_SWITCH", "COMP_DEFAULT_FILE_DIR", "LOG4J_ACTIVATE", "GUESS_SCHEMA",
		"PARALLELIZE", "PARALLELIZE_NUMBER", "PARALLELIZE_KEEP_EMPTY", "LOCATION", "ICONSELECTION"),
	Unsupported("VALIDATION_RULES", "Check the rows with tSchemaComplianceCheck or tFilterRow."),
}

func findSetting(settings []Setting, name string) *Setting {
	for i := range settings {
		if settings[i].Name == name || slices.Contains(settings[i].Aliases, name) {
			return &settings[i]
		}
	}
	return nil
}
