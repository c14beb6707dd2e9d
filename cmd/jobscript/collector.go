package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory, but it keeps the collector from running every few megabytes
// while the heap is small.
var ballast []byte //nolint:unused // it only has to exist

const (
	runBallast = 16 << 20
	// checkBallast trades some memory for speed, since a check makes much garbage and keeps little.
	checkBallast = 64 << 20
)

func userTunesCollector() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

// tuneCollector adds a ballast. Making one would start a collection, which is a third of a small job's time, so it
// comes after the first one, and that is put off until the heap is as large as a ballast would let it grow.
func tuneCollector(size int) {
	if userTunesCollector() {
		return
	}
	const firstHeap = 4 << 20 // at a percentage of 100
	debug.SetGCPercent(100 * 2 * size / firstHeap)
	runtime.AddCleanup(new(*int), func(size int) {
		ballast = make([]byte, size)
		debug.SetGCPercent(100)
	}, size)
}

// limitHeap makes the collector work harder as a run nears its budget.
func limitHeap(budget int64) {
	if budget > 0 && !userTunesCollector() {
		debug.SetMemoryLimit(budget + budget/8 + runBallast + 48<<20)
	}
}
