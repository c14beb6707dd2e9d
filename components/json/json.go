// Package json holds the components that read and write JSON.
package json

import (
	"github.com/jobscript/jobscript/interp/component"
)

// Specs lists the family.
func Specs() []*component.Spec {
	return []*component.Spec{fileInput, fileOutput, extractFields, writeField}
}

const queryDoc = " docs/json-and-xml.md describes the queries and the values that they give."

// Settings that tFileInputJSON and tExtractJSONFields share.
var (
	pathLoop   = component.String("JSON_LOOP_QUERY", `"$"`, "For JsonPath: the items to make rows of. An array gives its items.").Needed()
	xpathLoop  = component.String("LOOP_QUERY", `"/"`, "For XPath: the elements to make rows of.").Needed()
	loopAsRoot = component.Flag("USE_LOOP_AS_ROOT", true, "In a column's JsonPath, `$` is the loop item. Otherwise it is the document.")
)
