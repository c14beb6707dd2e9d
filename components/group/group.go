// Package group holds the components that sort rows or bring together those that share a key.
package group

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
)

// Specs lists the family.
func Specs() []*component.Spec {
	return []*component.Spec{sortRow, aggregateRow, aggregateSortedRow, uniqRow, denormalize, denormalizeSortedRow, pivotToColumnsDelimited}
}

var blocking = component.Traits{Mode: component.Parallel, Blocks: true, Forgets: true}

// What the examples share.
var orders = example.Rows("part qty:Integer", "bolt;4", "bolt;3", "washer;12", "bolt;1")

const sumOfParts = `GROUPBYS { OUTPUT_COLUMN: "part" }, OPERATIONS { OUTPUT_COLUMN: "qty", FUNCTION: "sum" }`
