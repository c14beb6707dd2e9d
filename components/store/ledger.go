package store

import (
	"fmt"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

// Ledger keeps the account of a sink without transactions, and passes its bad rows on.
type Ledger struct {
	Account

	run      *component.Run
	rejects  *component.Rejects
	die      bool
	aborting bool
}

// LedgerGlobals are the variables that [Ledger.Report] sets.
var LedgerGlobals = []component.Global{
	component.IntGlobal("NB_LINE", "The number of rows received."),
	component.IntGlobal("NB_LINE_WRITTEN", "The number of rows that the server said it stored."),
	component.IntGlobal("NB_LINE_REJECTED", "The number of bad rows, whether or not a reject link took them."),
	component.IntGlobal("NB_LINE_UNKNOWN", "The number of rows that were sent without an answer, after a failure."),
}

// NewLedger returns the ledger of a sink whose bad rows have the given schema.
func NewLedger(r *component.Run, schema batch.Schema, dieOnError bool) *Ledger {
	return &Ledger{run: r, rejects: r.Rejects(schema, dieOnError), die: dieOnError}
}

// KeepsRejects reports whether bad rows go to a REJECT link.
func (l *Ledger) KeepsRejects() bool { return l.rejects.Linked() && !l.aborting }

// Aborting tells the ledger that the flow has failed, so that no link takes rows any more.
func (l *Ledger) Aborting() { l.aborting = true }

// noRow stands for a bad row that was not kept. By the time a server answers, a row's origin has lost its meaning.
var noRow = &batch.Batch{Origin: []int64{-1}}

// Refuse accounts for a bad row, and returns the error if it is fatal. which names the row. from is nil if the row
// itself is not at hand, and it then cannot go to a reject link.
func (l *Ledger) Refuse(from *batch.Batch, row int, which, code string, reason error) error {
	placed := fmt.Errorf("%s: %w", which, reason)
	switch {
	case l.aborting:
		if l.Dropped++; l.Dropped <= maxShown {
			l.run.Noticef("%v", placed)
		}
		return nil
	case l.die:
		l.Rejected++
		return l.rejects.Add(noRow, 0, placed, "", "")
	case from != nil && l.rejects.Linked():
		l.Rejected++
		return l.rejects.Add(from, row, placed, code, reason.Error())
	}
	l.Dropped++
	l.run.Drop(-1, placed)
	return nil
}

const maxShown = 10

// Report prints the account and sets the global variables.
func (l *Ledger) Report() {
	l.run.SetGlobal("NB_LINE", int32(l.Received))
	l.run.SetGlobal("NB_LINE_WRITTEN", int32(l.Written))
	l.run.SetGlobal("NB_LINE_REJECTED", int32(l.Rejected+l.Dropped))
	l.run.SetGlobal("NB_LINE_UNKNOWN", int32(l.Unknown))
	l.run.Noticef("%v", l.Account)
}
