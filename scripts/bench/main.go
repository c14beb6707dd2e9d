// Bench runs jobscript, DuckDB and Polars in turn on the same file-to-file work, checks that their outputs agree, and
// prints times, peak memory and ratios. scripts/bench/run.sh installs the peers and starts it.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// workload is one piece of work for all three programs. Each runs in the data folder and writes the file out.
type workload struct {
	name   string
	inputs []dataset
	job    string
	files  map[string]string // beside the job, such as routines
	// setup, if set, is a job that makes a further input.
	setup string
	// duckdb and polars may be empty, for a peer that cannot do the work.
	duckdb, polars string
	// ordered says that the order of the lines is part of the work. Otherwise the peers may write them in any order.
	ordered bool
	// spelling, if set, rewrites each line before outputs are compared, where the programs spell one value differently.
	spelling func(line []byte) []byte
	// records, if set, cuts an output into something other than lines.
	records bufio.SplitFunc
}

// workloads is filled by the init function of each workload's file.
var workloads []workload

var (
	binary = flag.String("jobscript", "jobscript", "the binary to measure")
	peers  = flag.String("peers", "", "the folder that holds duckdb and a python3 with Polars; empty to leave them out")
	data   = flag.String("data", filepath.Join(os.TempDir(), "jobscript-bench"), "the folder for generated data, which is reused")
	only   = flag.String("only", "", "run the workloads whose name matches this regular expression")
	scale  = flag.Float64("scale", 1, "multiply the number of rows")
	runs   = flag.Int("runs", 5, "how many times to run each program; the median is shown")
	extra  = flag.String("flags", "", "further flags for jobscript run")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	wanted, folder := regexp.MustCompile(*only), filepath.Join(*data, fmt.Sprint("x", *scale))
	fmt.Println("| Workload | Program | Wall, s | CPU, s | Peak, MiB | Input rows/s | Wall ÷ jobscript's |\n|---|---|--:|--:|--:|--:|--:|")
	slices.SortFunc(workloads, func(a, b workload) int { return strings.Compare(a.name, b.name) })
	for _, w := range workloads {
		if wanted.MatchString(w.name) {
			if err := w.compare(folder); err != nil {
				log.Fatalf("%s: %v", w.name, err)
			}
		}
	}
}

type program struct {
	name    string
	command []string
	samples []sample
}

func (w workload) programs() []*program {
	programs := []*program{{name: "jobscript", command: append([]string{*binary, "run", "--quiet", w.name + ".job"}, strings.Fields(*extra)...)}}
	if *peers != "" && w.duckdb != "" {
		order := fmt.Sprintf("SET preserve_insertion_order = %t; ", w.ordered)
		programs = append(programs, &program{name: "DuckDB", command: []string{filepath.Join(*peers, "duckdb"), "-c", order + w.duckdb}})
	}
	if *peers != "" && w.polars != "" {
		programs = append(programs, &program{name: "Polars", command: []string{filepath.Join(*peers, "python3"), "-c", "import polars as pl\n" + w.polars}})
	}
	return programs
}

func (w workload) compare(folder string) error {
	if err := w.prepare(folder); err != nil {
		return err
	}
	programs := w.programs()
	var want digest
	for run := range *runs {
		for i, p := range programs {
			s, err := measure(folder, p.command)
			if err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
			if p.samples = append(p.samples, s); run > 0 {
				continue
			}
			got, err := w.digest(filepath.Join(folder, "out"))
			if i == 0 {
				want = got
			}
			if err != nil || got != want || got.lines == 0 {
				return fmt.Errorf("%s wrote %+v, and jobscript %+v (%v)", p.name, got, want, err)
			}
		}
	}
	own := median(programs[0].samples)
	for _, p := range programs {
		s := median(p.samples)
		fmt.Printf("| %s | %s | %.3f | %.3f | %d | %.0f | %.2f |\n",
			w.name, p.name, s.wall.Seconds(), s.cpu.Seconds(), s.peak>>20, float64(w.rows())/s.wall.Seconds(), s.wall.Seconds()/own.wall.Seconds())
	}
	return nil
}

// rows is the size of the main input.
func (w workload) rows() int {
	if len(w.inputs) == 0 {
		return 0
	}
	return scaled(w.inputs[0].rows)
}

func (w workload) prepare(folder string) error {
	files := map[string]string{w.name + ".job": w.job, "setup.job": w.setup}
	for name, text := range w.files {
		files[name] = text
	}
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return err
		}
	}
	for _, input := range w.inputs {
		if err := input.generate(folder); err != nil {
			return err
		}
	}
	if w.setup == "" {
		return nil
	}
	_, err := measure(folder, []string{*binary, "run", "--quiet", "setup.job"})
	return err
}
