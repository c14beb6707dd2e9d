package database

import (
	"fmt"
	"slices"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
)

// fate is what became of a row.
type fate uint8

const (
	written fate = iota
	rejected
	dropped
	rolledBack
	unknown // it was sent, and no answer came
	fates
)

// ledger accounts for each row that a component was given to write. The connection's lock guards it.
type ledger struct {
	run      *component.Run
	received int64
	// pending rows are in the connection's open transaction.
	pending int64
	settled [fates]int64
	// immediate is for a table that cannot roll back.
	immediate bool
	// reported says that the component has failed and given its account.
	reported bool
}

// await notes rows that the server has accepted.
func (c *Connection) await(l *ledger, rows int) {
	switch {
	case l == nil:
	case l.immediate:
		l.settled[written] += int64(rows)
	default:
		if l.pending += int64(rows); !slices.Contains(c.waiting, l) {
			c.waiting = append(c.waiting, l)
		}
	}
}

// settle ends the transaction in the ledgers. A component that has ended hears of a bad fate through a notice.
func (c *Connection) settle(f fate) {
	for _, l := range c.waiting {
		if f != written && c.name != "" && l.pending > 0 {
			l.undone(f, l.pending)
		}
		l.settled[f], l.pending = l.settled[f]+l.pending, 0
	}
	c.waiting, c.working = nil, false
}

func (l *ledger) undone(f fate, rows int64) {
	if f == unknown {
		l.run.Noticef("%s sent, but the commit got no answer", rowsWere(rows))
	} else {
		l.run.Noticef("%s rolled back", rowsWere(rows))
	}
}

func rowsWere(rows int64) string {
	if rows == 1 {
		return "1 row was"
	}
	return fmt.Sprintf("%d rows were", rows)
}

// report gives the account after a failure.
func (l *ledger) report() {
	if l.received > 0 {
		l.run.Noticef("%v", store.Account{
			Received: l.received, Written: l.settled[written], Rejected: l.settled[rejected], Dropped: l.settled[dropped],
			Unknown: l.settled[unknown], RolledBack: l.settled[rolledBack], Uncommitted: l.pending,
		})
	}
}

// refuse counts a row that the server refused.
func (l *ledger) refuse(die, linked bool) {
	switch {
	case die:
	case linked:
		l.settled[rejected]++
	default:
		l.settled[dropped]++
	}
}
