package reference

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/parser"
)

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

func codeList(names []string) string { return code(strings.Join(names, "`, `")) }

func row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(oneLine(cell), "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// Component documents a component, without its example.
func Component(spec *component.Spec) string {
	paragraphs := []string{"## " + spec.Name + "\n", spec.Doc + "\n", links(spec) + "\n"}
	if table := settingsTable(spec.Settings); table != "" {
		paragraphs = append(paragraphs, table)
	}
	var inert []string
	for _, setting := range spec.Settings {
		if setting.Kind == component.InertSetting {
			inert = append(append(inert, setting.Name), setting.Aliases...)
		}
	}
	if len(inert) > 0 {
		paragraphs = append(paragraphs, "Accepted, and without effect on the result: "+codeList(inert)+".\n")
	}
	if len(spec.Globals) > 0 {
		table := "| In globalMap | Type | Meaning |\n|---|---|---|\n"
		for _, global := range spec.Globals {
			table += row(code("NAME_"+global.Name), global.Type.String(), global.Doc)
		}
		paragraphs = append(paragraphs, table)
	}
	return strings.Join(paragraphs, "\n")
}

func links(spec *component.Spec) string {
	var inputs, outputs []string
	for i, kind := range []component.Input{component.Rows, component.MaybeRows, component.Lookups, component.Merges, component.Iterations} {
		if spec.Input&kind != 0 {
			inputs = append(inputs, []string{"a main link", "a main link or none", "lookups", "merge links", "an iterate link"}[i])
		}
	}
	for _, connector := range spec.Outputs {
		outputs = append(outputs, code(connector.Name))
	}
	orNone := func(list []string) string {
		if len(list) == 0 {
			return "none"
		}
		return strings.Join(list, ", ")
	}
	text := "Rows in: " + orNone(inputs) + ". Rows out: " + orNone(outputs) + "."
	if len(spec.Aliases) > 0 {
		text += " Also named " + codeList(spec.Aliases) + "."
	}
	return text
}

// Kind says what a setting's value is.
func Kind(setting *component.Setting) string {
	switch {
	case setting.Kind == component.ChoiceSetting:
		return codeList(slices.DeleteFunc(slices.Clone(setting.Choices), func(choice string) bool { return choice == "" }))
	case setting.Path:
		return "Java path"
	case setting.Secret:
		return "Java secret"
	case setting.Kind == component.JavaSetting && setting.Type != nil:
		return "Java " + setting.Type.String()
	}
	return map[component.SettingKind]string{
		component.FlagSetting: "true or false", component.PlainSetting: "text", component.ColumnSetting: "column",
		component.ComponentSetting: "component", component.JavaSetting: "Java", component.CodeSetting: "Java statements",
		component.ImportSetting: "Java imports", component.TableSetting: "table", component.InertSetting: "without effect",
		component.UnsupportedSetting: "not supported",
	}[setting.Kind]
}

func defaultOf(setting *component.Setting) string {
	switch {
	case setting.Required && setting.Default == "":
		return "required"
	case setting.Kind == component.UnsupportedSetting:
		return ""
	case setting.TalendDefault != "":
		return code(setting.Default) + " (Talend: " + code(setting.TalendDefault) + ")"
	}
	return code(setting.Default)
}

func meaning(setting *component.Setting) string {
	if len(setting.Aliases) > 0 && setting.Kind != component.InertSetting {
		return setting.Doc + " Also " + codeList(setting.Aliases) + "."
	}
	return setting.Doc
}

func settingsTable(settings []component.Setting) string {
	if rows := settingRows("", settings); rows != "" {
		return "| Setting | Value | Default | Meaning |\n|---|---|---|---|\n" + rows
	}
	return ""
}

func settingRows(indent string, settings []component.Setting) (rows string) {
	for _, setting := range settings {
		if setting.Kind != component.InertSetting {
			rows += row(indent+code(setting.Name), Kind(&setting), defaultOf(&setting), meaning(&setting)) + settingRows("↳ ", setting.Cells)
		}
	}
	return rows
}

// Setting documents one setting, with the cells of a table.
func Setting(setting *component.Setting) string {
	text := "**" + setting.Name + "**: " + Kind(setting)
	if value := defaultOf(setting); value == "required" {
		text += "; required"
	} else if value != "" {
		text += "; by default " + value
	}
	return strings.TrimSpace(text+"\n\n"+meaning(setting)+"\n\n"+settingsTable(setting.Cells)) + "\n"
}

func example(e component.Example) string {
	doc, _ := parser.Parse(&source.File{Text: e.Script})
	text := "\n<details><summary>Example</summary>\n\n" + Fenced("jobscript", parser.Print(doc.Root))
	for _, name := range slices.Sorted(maps.Keys(e.Files)) {
		if content := e.Files[name]; utf8.ValidString(content) && !strings.Contains(content, "\x00") {
			text += "\nWith " + code(name) + ":\n\n" + Fenced("", content)
		}
	}
	if e.Needs != "" {
		text += "\nIt needs " + e.Needs + ".\n"
	}
	if e.Prints != "" {
		text += "\nIt prints:\n\n" + Fenced("", e.Prints)
	}
	if e.ExitCode != 0 {
		text += "\nIt exits with " + strconv.Itoa(e.ExitCode) + ".\n"
	}
	return text + "\n</details>\n"
}
