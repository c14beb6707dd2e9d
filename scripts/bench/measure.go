package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"hash/maphash"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

type sample struct {
	wall, cpu time.Duration
	peak      int64
}

func measure(folder string, command []string) (sample, error) {
	// Replacing a large file takes the kernel a while, which is nobody's work.
	if err := os.RemoveAll(filepath.Join(folder, "out")); err != nil {
		return sample{}, err
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "TZ=UTC")
	var output bytes.Buffer
	cmd.Stderr = &output
	start := time.Now()
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 3 { // 3: bad rows were dropped
		return sample{}, fmt.Errorf("%w\n%s", err, &output)
	}
	state := cmd.ProcessState
	s := sample{time.Since(start), state.UserTime() + state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss}
	if runtime.GOOS == "linux" {
		s.peak <<= 10
	}
	return s, nil
}

func median(samples []sample) sample {
	return slices.SortedFunc(slices.Values(samples), func(a, b sample) int { return cmp.Compare(a.wall, b.wall) })[len(samples)/2]
}

type digest struct {
	lines int
	sum   uint64
}

var seed = maphash.MakeSeed()

func (w workload) digest(path string) (d digest, err error) {
	file, err := os.Open(path)
	if err != nil {
		return d, err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	if w.records != nil {
		lines.Split(w.records)
	}
	for lines.Buffer(make([]byte, 1<<20), 1<<30); lines.Scan(); d.lines++ {
		line := lines.Bytes()
		if w.spelling != nil {
			line = w.spelling(line)
		}
		if w.ordered {
			d.sum *= 31
		}
		d.sum += maphash.Bytes(seed, line)
	}
	return d, lines.Err()
}
