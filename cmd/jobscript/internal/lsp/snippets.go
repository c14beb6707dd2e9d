package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/parser"
)

// snippet numbers the tab stops of one snippet.
type snippet struct{ stops int }

func (s *snippet) stop(placeholder string) string {
	s.stops++
	return fmt.Sprintf("${%d:%s}", s.stops, strings.NewReplacer(`\`, `\\`, `$`, `\$`, `}`, `\}`).Replace(placeholder))
}

func (s *snippet) setting(setting *component.Setting) string {
	switch {
	case setting.Kind == component.TableSetting:
		var cells []string
		for _, cell := range setting.Cells {
			if cell.Kind != component.InertSetting && cell.Kind != component.UnsupportedSetting {
				cells = append(cells, s.setting(&cell))
			}
		}
		if len(cells) == 0 {
			cells = []string{s.stop("")}
		}
		return setting.Name + " { " + strings.Join(cells, ", ") + " }"
	case setting.Type == lang.StringType && setting.Default == "" && !setting.Secret:
		return setting.Name + `: "\\"` + s.stop("") + `\\""`
	}
	return setting.Name + `: "` + s.stop(parser.Escape(setting.Default, false)) + `"`
}

func functionSnippet(name string) string {
	switch name {
	case "addComponent":
		return "addComponent {\n\tsetComponentDefinition { TYPE: \"$1\", NAME: \"$2\" }\n\tsetSettings { $0 }\n}"
	case "setComponentDefinition":
		return name + ` { TYPE: "$1", NAME: "$2" }`
	case "addConnection":
		return name + ` { TYPE: "${1:FLOW}", NAME: "$2", SOURCE: "$3", TARGET: "$4" }`
	case "addColumn":
		return name + ` { NAME: "$1", TYPE: "${2:id_String}", NULLABLE: ${3:true} }`
	case "addContextParameter":
		return name + ` { NAME: "$1", TYPE: "${2:id_String}", VALUE: "$3" }`
	case "ContextType", "addSchema", "addInputTable", "addVarTable", "addOutputTable":
		return name + " {\n\tNAME: \"$1\"\n\t$0\n}"
	}
	return name + " {\n\t$0\n}"
}

// wholeComponents proposes each component with a free name and the settings that it cannot do without.
func (c cursor) wholeComponents() []proposal {
	proposals := c.componentTypes()
	for i, p := range proposals {
		name := p.label + "_1"
		for number := 2; c.index().nodes[name] != nil; number++ {
			name = fmt.Sprintf("%s_%d", p.label, number)
		}
		opening := func(name string) string {
			return fmt.Sprintf("addComponent {\n\tsetComponentDefinition { TYPE: %q, NAME: \"%s\" }\n", p.label, name)
		}
		var s snippet
		proposals[i].kind, proposals[i].text = protocol.CompletionItemKindSnippet, opening(name)+"}"
		proposals[i].snippet = opening(s.stop(name)) + s.componentBody(c.options.Catalog[p.label]) + "}"
	}
	return proposals
}

func (s *snippet) componentBody(spec *component.Spec) string {
	var settings []string
	for _, setting := range spec.Settings {
		if setting.Required && setting.Default == "" || setting.Kind == component.CodeSetting {
			settings = append(settings, s.setting(&setting))
		}
	}
	body := "\tsetSettings { " + s.stop("") + " }\n"
	if len(settings) > 0 {
		body = "\tsetSettings {\n\t\t" + strings.Join(settings, ",\n\t\t") + "\n\t}\n"
	}
	column := func(more string) string {
		return fmt.Sprintf(`addColumn { NAME: "%s", TYPE: "%s", NULLABLE: true%s }`, s.stop("name"), s.stop("id_String"), more)
	}
	switch {
	case slices.ContainsFunc(spec.Outputs, func(c component.Connector) bool { return c.Named }):
		body += fmt.Sprintf("\taddMapperData {\n\t\taddInputTable { NAME: \"%s\" }\n\t\taddOutputTable {\n\t\t\tNAME: \"%s\"\n\t\t\t%s\n\t\t}\n\t}\n",
			s.stop("row1"), s.stop("out"), column(`, EXPRESSION: "$0"`))
	case spec.Input == 0 && len(spec.Outputs) > 0 && spec.DefaultSchema == nil:
		body += "\taddSchema {\n\t\tNAME: \"$1\", CONNECTOR: \"FLOW\"\n\t\t" + column("") + "\n\t}\n"
	}
	return body
}
