//go:build linux

package main

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

const copyJob = `
addComponent { setComponentDefinition { TYPE: tFileInputDelimited, NAME: in }
  setSettings { FILENAME: "\"in.csv\"" }
  addSchema { NAME: in, addColumn { NAME: line, TYPE: id_String } } }
addComponent { setComponentDefinition { TYPE: tFileOutputDelimited, NAME: out } setSettings { FILENAME: "\"out.csv\"" } }
addConnection { TYPE: FLOW, NAME: row, SOURCE: in, TARGET: out }
`

const previousOutput = "the previous output\n"

// faultRun is a copy job in a folder of its own, where out.csv already exists.
type faultRun struct {
	*exec.Cmd
	t      *testing.T
	stderr bytes.Buffer
}

func newFaultRun(t *testing.T, flags ...string) *faultRun {
	r := &faultRun{Cmd: exec.Command("jobscript", append([]string{"run", "copy.job"}, flags...)...), t: t}
	r.Dir, r.Stderr = t.TempDir(), &r.stderr
	r.write("copy.job", copyJob)
	r.write("out.csv", previousOutput)
	r.write("in.csv", strings.Repeat("some text\n", 200_000))
	return r
}

func (r *faultRun) check(err error) {
	if r.t.Helper(); err != nil {
		r.t.Fatal(err)
	}
}

func (r *faultRun) write(name, text string) {
	r.check(os.WriteFile(filepath.Join(r.Dir, name), []byte(text), 0o666))
}

// startFeeding starts the job on a pipe, and returns once it has taken in some rows and is waiting for more.
func (r *faultRun) startFeeding(rows int) {
	r.Args = append(r.Args, "--set", `in.FILENAME="/dev/stdin"`)
	feed, err := r.StdinPipe()
	r.check(err)
	r.check(r.Start())
	_, err = io.WriteString(feed, strings.Repeat("some text\n", rows))
	r.check(err)
}

// expect waits for the job, then checks how it ended and what it left.
func (r *faultRun) expect(code int, message string, leftovers ...string) {
	r.t.Helper()
	if _ = r.Wait(); r.ProcessState.ExitCode() != code || !strings.Contains(r.stderr.String(), message) {
		r.t.Fatalf("exit code %d, want %d with %q:\n%s", r.ProcessState.ExitCode(), code, message, &r.stderr)
	}
	if kept, _ := os.ReadFile(filepath.Join(r.Dir, "out.csv")); string(kept) != previousOutput {
		r.t.Errorf("out.csv now holds %.40q", kept)
	}
	entries, _ := os.ReadDir(r.Dir)
	for _, entry := range entries {
		if !slices.Contains(append(leftovers, "copy.job", "in.csv", "out.csv"), entry.Name()) {
			r.t.Errorf("%s was left behind", entry.Name())
		}
	}
}

func TestSignalsLeaveThePreviousOutput(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 6 {
		r := newFaultRun(t)
		r.startFeeding(20_000 + random.IntN(200_000))
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		if round%2 == 0 {
			r.check(r.Process.Signal(syscall.SIGTERM))
			r.expect(1, "interrupted", "out.csv.partial")
			continue
		}
		r.check(r.Process.Kill())
		r.expect(-1, "", ".out.csv.writing-0")
		next := exec.Command("jobscript", "run", "copy.job")
		next.Dir = r.Dir
		r.check(next.Run())
		if left, _ := filepath.Glob(filepath.Join(r.Dir, ".out*")); len(left) > 0 {
			t.Errorf("the next run left %v", left)
		}
	}
}

func TestAFullDiskLeavesThePreviousOutput(t *testing.T) {
	for _, appending := range []string{"false", "true"} {
		r := newFaultRun(t, "--set", "out.APPEND="+appending)
		// A limit on the size of files fails a write half-way, as a full disk does.
		r.Path, r.Args = "/bin/sh", append([]string{"sh", "-c", `trap "" XFSZ; ulimit -f 200; exec "$@"`, "sh"}, r.Args...)
		r.check(r.Start())
		r.expect(1, "cannot write", "out.csv.partial")
	}
	r := newFaultRun(t, "--set", `out.FILENAME="/dev/full"`)
	r.check(r.Start())
	r.expect(1, "no space left on device")
}

func TestAFolderThatCannotBeWrittenIsNamed(t *testing.T) {
	r := newFaultRun(t, "--set", `out.FILENAME="/proc/out.csv"`) // not even by root
	r.check(r.Start())
	r.expect(1, "cannot write /proc/out.csv")
}

func TestAClosedPipeEndsTheJob(t *testing.T) {
	r := newFaultRun(t, "--set", "out.USESTREAM=true", "--set", "out.STREAMNAME=System.out")
	out, err := r.StdoutPipe()
	r.check(err)
	r.check(r.Start())
	r.check(out.Close())
	r.expect(1, "broken pipe")
}

func TestAnInputThatShrinksFailsTheJob(t *testing.T) {
	r := newFaultRun(t, "--threads", "1", "--set", "out.USESTREAM=true", "--set", "out.STREAMNAME=System.out")
	out, err := r.StdoutPipe()
	r.check(err)
	r.check(r.Start())
	_, err = out.Read(make([]byte, 1)) // the job is now held up by the pipe, far from the end of its input
	r.check(err)
	r.check(os.Truncate(filepath.Join(r.Dir, "in.csv"), 1_000_000))
	_, err = io.Copy(io.Discard, out)
	r.check(err)
	r.expect(1, "while it was being read")
}

func TestAJobMayWriteTheFileThatItReads(t *testing.T) {
	for appending, copies := range map[string]int{"false": 1, "true": 2} {
		r := newFaultRun(t, "--set", `out.FILENAME="in.csv"`, "--set", "out.APPEND="+appending)
		r.check(r.Start())
		defer time.AfterFunc(20*time.Second, func() { _ = r.Process.Kill() }).Stop() // before it fills the disk
		r.expect(0, "finished")
		if got, _ := os.ReadFile(filepath.Join(r.Dir, "in.csv")); string(got) != strings.Repeat("some text\n", 200_000*copies) {
			t.Errorf("APPEND=%s: in.csv has %d bytes", appending, len(got))
		}
	}
}
