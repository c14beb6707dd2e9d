// Package logs holds the components that raise and catch a job's own events: warnings, failures, timings, row counts
// and assertions.
package logs

import (
	"github.com/jobscript/jobscript/interp/component"
)

// Specs lists the family.
func Specs() []*component.Spec {
	return []*component.Spec{
		die, warn, logCatcher, statCatcher, flowMeter, flowMeterCatcher, assert, assertCatcher, chronometerStart, chronometerStop,
	}
}

var flow = []component.Connector{component.Flow}
