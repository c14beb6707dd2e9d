package main

import (
	"cmp"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	// shop puts a job and its data in the work folder, and makes a fast double stand for Spark.
	scriptCommands["shop"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		if _, err := exec.LookPath("python3"); err != nil {
			skipUnlessCI(ts.Value(testKey{}).(testscript.T), "python3")
		}
		double, err := filepath.Abs("testdata/spark/double")
		ts.Check(err)
		ts.Setenv("SPARK_HOME", double)
		ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS("testdata/spark/shop")))
		ts.Check(ts.Exec("awk", "-f", "data.awk"))
	}
	// alike CODE ARGS... runs a job locally and then on $MASTER. Both must exit with that code, print the same, and write
	// the same files in out; in one whose name ends in .unordered, the lines may be in any order.
	scriptCommands["alike"] = func(ts *testscript.TestScript, _ bool, args []string) {
		local := outcomeOf(ts, args[1:])
		spark := outcomeOf(ts, append(args[1:], "--engine", "spark", "--master", cmp.Or(ts.Getenv("MASTER"), "double")))
		if local["exit code"] != args[0] || len(local) != len(spark) {
			ts.Fatalf("the local run exited %s, with %d results to Spark's %d", local["exit code"], len(local), len(spark))
		}
		for name, want := range local {
			if got := spark[name]; got != want {
				ts.Fatalf("%s differs. Locally:\n%.2000s\nOn Spark:\n%.2000s", name, want, got)
			}
		}
	}
	// vacant NAME sets a variable to an address on loopback that has just been given up.
	scriptCommands["vacant"] = func(ts *testscript.TestScript, _ bool, args []string) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		ts.Check(err)
		ts.Setenv(args[0], listener.Addr().String())
		ts.Check(listener.Close())
	}
}

func outcomeOf(ts *testscript.TestScript, args []string) map[string]string {
	ts.Check(os.RemoveAll(ts.MkAbs("out")))
	code := 0
	err := ts.Exec("jobscript", append([]string{"run"}, args...)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	mayDiffer := regexp.MustCompile(`(?m)^(\w+: (stage \d|the lookup|each worker|this subjob runs|\w+ may get)|nothing ran).*\n|^(partition \d+, )?row \d+| in [\d.mµs]+$`)
	outcome := map[string]string{
		"exit code": strconv.Itoa(code), "stdout": ts.ReadFile("stdout"), "stderr": sortLines(mayDiffer.ReplaceAllString(ts.ReadFile("stderr"), "")),
	}
	files, _ := filepath.Glob(ts.MkAbs("out/*"))
	for _, file := range files {
		if outcome[file] = ts.ReadFile(file); strings.HasSuffix(file, ".unordered") {
			outcome[file] = sortLines(outcome[file])
		}
	}
	return outcome
}

func sortLines(text string) string { return strings.Join(slices.Sorted(strings.Lines(text)), "") }
