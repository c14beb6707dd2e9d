package logs

import (
	"strings"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var meterSettings = []component.Setting{
	component.Flag("USEROWLABEL", true, "Labels the count with the name of the link."),
	component.String("METTERLABEL", `"MyLabel"`, "The label otherwise."),
	component.Choice("ABSOLUTE", "Relative adds the count of another link, for reference.", "Absolute", "Relative"),
	component.Plain("CONNECTIONS", "", "That link."),
	component.Table("THRESHLODS", "Ranges that are passed on as text, for a dashboard.",
		component.Plain("LABEL", "", "The name."), component.Plain("BOTTOM", "0", "The least count."),
		component.Plain("TOP", "80", "The greatest count."), component.Plain("COLOR", "", "Red, green and blue, with `;` between.")),
}

var meterExample = component.Example{
	Script: `addComponent {
  setComponentDefinition { TYPE: "tRowGenerator", NAME: "source" }
  setSettings { NB_ROWS: 3, VALUES { ARRAY: "1" } }
  addSchema { addColumn { NAME: "id", TYPE: "id_Integer" } }
}
addComponent { setComponentDefinition { TYPE: "tFlowMeter", NAME: "meter" } }
addComponent { setComponentDefinition { TYPE: "tFlowMeterCatcher", NAME: "catcher" } }
addComponent {
  setComponentDefinition { TYPE: "tLogRow", NAME: "log" }
  addSchema { addColumn { NAME: "label", TYPE: "id_String" } addColumn { NAME: "count", TYPE: "id_Integer", NULLABLE: true } }
}
addConnection { TYPE: "FLOW", NAME: "orders", SOURCE: "source", TARGET: "meter" }
addConnection { TYPE: "FLOW", NAME: "counts", SOURCE: "catcher", TARGET: "log" }
`,
	Prints: "orders|3\n",
}

var flowMeter = &component.Spec{
	Name:     "tFlowMeter",
	Doc:      "Counts the rows that pass through, for tFlowMeterCatcher. `MONITOR_CONNECTION` on a link does the same, with the same settings.",
	Settings: meterSettings,
	Input:    component.Rows | component.ByName,
	Outputs:  flow,
	Traits:   component.Traits{Mode: component.Parallel, Forgets: true},
	Example:  meterExample,
	Check: func(n *component.Node) component.Opener {
		m := checkMeter(n, n.Settings, n.Input)
		return func(r *component.Run) (component.Operator, error) {
			return meterRun{component.PassThrough, m, r}, nil
		}
	},
}

type meter struct {
	name       string
	label      component.Value[lang.Object] // overrides name
	reference  *component.Link
	thresholds string
}

func checkMeter(n *component.Node, s component.Settings, link *component.Link) *meter {
	m := &meter{name: link.Name}
	if !s.Flag("USEROWLABEL") {
		m.label = s.Object("METTERLABEL", lang.StringType)
	}
	if name := s.Plain("CONNECTIONS"); s.Choice("ABSOLUTE") == "Relative" && name != "" {
		for _, other := range n.Job.Links {
			if other.Name == name && other.Kind.CarriesRows() {
				m.reference, other.Counted = other, true
			}
		}
		if m.reference == nil {
			n.Warnf(s.At("CONNECTIONS"), "unresolved-name", "the job has no link %s, so the reference will be null", name)
		}
	}
	var ranges []string
	for _, r := range s.Table("THRESHLODS") {
		ranges = append(ranges, r.Plain("LABEL")+"|"+r.Plain("BOTTOM")+"|"+r.Plain("TOP")+"|"+strings.ReplaceAll(r.Plain("COLOR"), ";", "|"))
	}
	m.thresholds = strings.Join(ranges, "#")
	return m
}

func (m *meter) describe(r *component.Run) row {
	return row{"label": lang.Detach(m.label.Or(r, m.name)), "thresholds": m.thresholds}
}

type meterRun struct {
	component.LaneFunc
	*meter
	run *component.Run
}

func (m meterRun) End() error {
	m.run.Post(component.Event{Kind: component.Metered, Origin: m.run.Node, Link: m.reference, Rows: m.run.RowsIn(), Columns: m.describe(m.run)})
	return nil
}
