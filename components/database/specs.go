package database

import "github.com/jobscript/jobscript/interp/component"

// Specs lists the family's components.
func Specs() []*component.Spec {
	return []*component.Spec{
		anyVendor.ConnectionSpec(), commitSpec(), rollbackSpec(), anyVendor.CloseSpec(), anyVendor.InputSpec(), anyVendor.RowSpec(),
		outputSpec(), procedureSpec(), dimensionSpec(), outputBulkSpec(), bulkExecSpec(), outputBulkExecSpec(), lastInsertIDSpec(),
		createTableSpec(), parseRecordSetSpec(),
	}
}
