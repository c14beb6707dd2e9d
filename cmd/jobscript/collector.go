package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory, but it keeps the collector from running every few megabytes
// while the heap is small.
var ballast []byte

// tuneCollector sets the garbage collector up for a run, unless the user has.
func tuneCollector(budget int64) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	ballast = make([]byte, 16<<20)
	if budget > 0 {
		debug.SetMemoryLimit(budget + budget/8 + int64(len(ballast)) + 48<<20)
	}
}

// tuneCollectorForChecks trades some memory for speed, since a check makes much garbage and keeps little.
func tuneCollectorForChecks() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 64<<20)
	}
}
