package logs

import (
	"maps"
	"strings"

	"github.com/jobscript/jobscript/interp/component"
)

var flowMeterCatcher = &component.Spec{
	Name: "tFlowMeterCatcher",
	Doc: "Starts a subjob that runs after each subjob with a tFlowMeter or a monitored link. Its columns are those of " +
		"tStatCatcher up to `origin`, then `label`, `count`, `reference` and `thresholds`.",
	Outputs:       flow,
	DefaultSchema: columns(meterAndStatColumns + "label count reference thresholds"),
	Role:          component.Catcher,
	Traits:        component.Traits{Mode: component.InOrder},
	Example:       meterExample,
	Check:         checkFlowMeterCatcher,
}

func checkFlowMeterCatcher(n *component.Node) component.Opener {
	monitored := map[*component.Link]*meter{}
	for _, link := range n.Job.Links {
		if link.Kind.CarriesRows() && strings.EqualFold(link.Syntax.Get("MONITOR_CONNECTION"), "true") {
			link.Counted, link.Monitored = true, true
			monitored[link] = checkMeter(n, n.SettingsIn(link.Syntax, meterSettings), link)
		}
	}
	return catch(n, component.Metered, func(r *component.Run, event component.Event) row {
		values, reference := row{"count": int32(event.Rows)}, event.Link
		if event.Origin == nil {
			m := monitored[event.Link]
			maps.Copy(values, m.describe(r))
			values["origin"], reference = "vFlowMeter_"+event.Link.Name, m.reference
		}
		if reference != nil && r.RowsAlong(reference) > 0 {
			values["reference"] = int32(r.RowsAlong(reference))
		}
		return values
	})
}
