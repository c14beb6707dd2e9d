package store

import (
	"fmt"
	"strings"
)

// Account says what became of the rows that a sink received.
type Account struct {
	Received int64
	// Written rows are those that the server has said it stored. Unknown ones were sent, and no answer came.
	Written, Rejected, Dropped, Unknown int64
	// RolledBack and Uncommitted are for a store with transactions.
	RolledBack, Uncommitted int64
}

// String names the fate of every row.
func (a Account) String() string {
	parts, unsent := []string{fmt.Sprintf("%d written", a.Written)}, a.Received-a.Written
	add := func(rows int64, fate string) {
		if unsent -= rows; rows > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", rows, fate))
		}
	}
	add(a.Rejected, "rejected")
	add(a.Dropped, "dropped")
	add(a.RolledBack, "rolled back")
	add(a.Unknown, "unknown (sent, with no answer)")
	add(a.Uncommitted, "not committed yet")
	add(unsent, "not written")
	return fmt.Sprintf("of %d rows received: %s", a.Received, strings.Join(parts, ", "))
}
