// Package mapper is tMap.
package mapper

import "github.com/jobscript/jobscript/interp/component"

// Specs lists the family.
func Specs() []*component.Spec { return []*component.Spec{tMap} }

var tMap = &component.Spec{
	Name: "tMap",
	Doc: "Joins a flow with lookups, computes variables, and sends rows to any number of filtered outputs. " +
		"Its tables stand in `addMapperData`; docs/job-scripts.md lists their keys.",
	Settings: []component.Setting{
		component.Flag("DIE_ON_ERROR", true, "Fails at the first exception. Otherwise the row goes to the ErrorReject table, or is dropped."),
		component.Flag("ENABLE_AUTO_CONVERT_TYPE", false, "Converts an expression that is just one column to the type that is needed."),
		component.Flag("CHANGE_HASH_AND_EQUALS_FOR_BIGDECIMAL", true, "Makes the keys 1.0 and 1.00 match."),
		component.Inert("MAP", "LINK_STYLE", "LKUP_PARALLELIZE", "ROWS_BUFFER_SIZE", "TEMPORARY_DATA_DIRECTORY", "LEVENSHTEIN", "JACCARD"),
	},
	Input:   component.Rows | component.Lookups,
	Outputs: []component.Connector{{Name: "FLOW", Many: true, Named: true}},
	Traits:  component.Traits{Mode: component.Parallel, Forgets: true},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tFixedFlowInput", NAME: "orders" }
  setSettings { USE_INLINECONTENT: "true", INLINECONTENT: "bolt;4\nrivet;9" }
  addSchema { NAME: "orders"
    addColumn { NAME: "part", TYPE: "id_String" }
    addColumn { NAME: "qty", TYPE: "id_Integer" } }
}
addComponent {
  setComponentDefinition { TYPE: "tFixedFlowInput", NAME: "prices" }
  setSettings { USE_INLINECONTENT: "true", INLINECONTENT: "bolt;0.25" }
  addSchema { NAME: "prices"
    addColumn { NAME: "part", TYPE: "id_String" }
    addColumn { NAME: "each", TYPE: "id_Double" } }
}
addComponent {
  setComponentDefinition { TYPE: "tMap", NAME: "pricing" }
  addMapperData {
    addInputTable { NAME: "order" }
    addInputTable { NAME: "price", ISINNERJOIN: true
      addColumn { NAME: "part", EXPRESSION: "order.part" } }
    addOutputTable { NAME: "priced"
      addColumn { NAME: "line", TYPE: "id_String", EXPRESSION: "order.part + \": \" + order.qty * price.each" } }
  }
}
addComponent { setComponentDefinition { TYPE: "tLogRow", NAME: "log" } }
addConnection { TYPE: "FLOW", NAME: "order", SOURCE: "orders", TARGET: "pricing" }
addConnection { TYPE: "FLOW", NAME: "price", LINESTYLE: 8, SOURCE: "prices", TARGET: "pricing" }
addConnection { TYPE: "FLOW", NAME: "priced", SOURCE: "pricing", TARGET: "log" }
`,
		Prints: "bolt: 1.0\n",
	},
	Check: check,
}
