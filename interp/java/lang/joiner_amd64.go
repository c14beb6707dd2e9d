package lang

//go:noescape
func joinRows(text []byte, columns []joinedColumn, ends []int)
