// Package xml holds the components that read and write XML.
package xml

import (
	"fmt"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/component"
)

// Specs lists the family.
func Specs() []*component.Spec {
	return []*component.Spec{fileInput, extractField, fileOutput, advancedOutput, writeField, xmlMap}
}

// printed is the end of an example whose last step wrote out.xml.
func printed(steps ...example.Step) string {
	steps[len(steps)-1].Link = "COMPONENT_OK"
	return example.Script(append(steps, example.Step{Type: "tFileInputFullRow", Settings: `FILENAME: "\"out.xml\""`, Columns: "line"}, example.Log)...)
}

func checkName(settings component.Settings, name string) component.Value[string] {
	return component.Parsed(settings, name, func(text string) (string, error) {
		// Jobs put attributes after the name, since Talend pastes the text into the tag.
		if !tree.IsName(tagName(text)) {
			return "", fmt.Errorf("%q is not an XML name", text)
		}
		return text, nil
	})
}
