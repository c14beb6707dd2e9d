package main

import (
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/jobscript/jobscript/components"
)

// BenchmarkLint checks the folder in JOBSCRIPT_BENCH_JOBS, or else the examples, and ten times as much.
func BenchmarkLint(b *testing.B) {
	folder := os.Getenv("JOBSCRIPT_BENCH_JOBS")
	if folder == "" {
		folder = "../../scripts/examples"
	}
	files, err := findJobs([]string{folder})
	if err != nil {
		b.Fatal(err)
	}
	tuneCollector(checkBallast)
	for _, copies := range []int{1, 10} {
		b.Run(strconv.Itoa(copies*len(files))+"_files", func(b *testing.B) {
			for b.Loop() {
				(&linter{catalog: components.All()}).all(slices.Repeat(files, copies))
			}
		})
	}
}
