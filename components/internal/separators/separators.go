// Package separators holds the settings for numbers that are written with other separators than Java's.
package separators

import (
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/text"
)

// Settings declares ADVANCED_SEPARATOR and what it switches on.
func Settings() []component.Setting {
	return []component.Setting{
		component.Flag("ADVANCED_SEPARATOR", false, "Uses the next two settings for every number."),
		component.String("THOUSANDS_SEPARATOR", `","`, "What stands between groups of three digits."),
		component.String("DECIMAL_SEPARATOR", `"."`, "The decimal point."),
	}
}

// Checked is the settings of one component. Its zero value has them switched off.
type Checked struct{ thousands, point component.Value[string] }

// Check reads the settings.
func Check(n *component.Node) Checked {
	if !n.Flag("ADVANCED_SEPARATOR") {
		return Checked{}
	}
	return Checked{n.String("THOUSANDS_SEPARATOR"), n.String("DECIMAL_SEPARATOR")}
}

// Options returns the options for parsing and formatting, with the run's policy.
func (c Checked) Options(r *component.Run) text.Options {
	return text.Options{Policy: r.Env.Policy, Thousands: c.thousands.Get(r), Decimal: c.point.Get(r)}
}
