//go:build !amd64

package lang

func joinRows(text []byte, columns []joinedColumn, ends []int) { joinRowsPortable(text, columns, ends) }
