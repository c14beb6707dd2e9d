package infile

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/policy"
)

// CheckOrder refuses a header that has the schema's names in another order, since fields are taken by position.
func CheckOrder(r *component.Run, file string, header []string) error {
	normal := func(names []string) []string {
		return strings.Split(strings.ToLower(strings.Join(names, "\n")), "\n")
	}
	found, wanted := normal(header), normal(r.Node.Schema.Names())
	if slices.Equal(found, wanted) || r.LikeTalend(policy.DroppedRows) ||
		!slices.Equal(slices.Sorted(slices.Values(found)), slices.Sorted(slices.Values(wanted))) {
		return nil
	}
	return policy.Refuse(policy.DroppedRows, "the header of %s has the columns in the order %s, but the schema has %s, and fields are read by position",
		file, strings.Join(header, ", "), strings.Join(r.Node.Schema.Names(), ", "))
}
