package jobtest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/jobscript/jobscript/interp/paths"
)

// sandbox is a temporary folder that is the job's working directory and holds every absolute path that it names.
type sandbox struct {
	root  string
	paths paths.Map
	undo  []func() error
}

// workFolder is deep enough for a job that reads ../../in.csv.
const workFolder = "work/1/2/3/4/5/6"

// enter changes the process's working directory and environment, until leave. Call leave after an error too.
func (s *sandbox) enter(env map[string]string) error {
	previous, err := os.Getwd()
	if err != nil {
		return err
	}
	root, err := os.MkdirTemp("", "jobscript-test-")
	if err != nil {
		return err
	}
	s.undo = append(s.undo, func() error { return cmp.Or(os.Chdir(previous), os.RemoveAll(root)) })
	if s.root, err = filepath.EvalSymlinks(root); err != nil {
		return err
	}
	s.paths = paths.Map{{Old: "/", New: s.root + "/root/"}, {Old: s.root, New: s.root}, {Old: "/dev/std", New: "/dev/std"}, {Old: "/dev/null", New: "/dev/null"}}
	for drive := 'A'; drive <= 'Z'; drive++ {
		folder := fmt.Sprintf("%s/%c/", s.root, drive)
		s.paths = append(s.paths, paths.Rule{Old: string(drive) + ":", New: folder}, paths.Rule{Old: strings.ToLower(string(drive)) + ":", New: folder})
	}
	work, temporary := filepath.Join(s.root, workFolder), filepath.Join(s.root, "root", "tmp")
	err = cmp.Or(os.MkdirAll(work, 0o777), os.MkdirAll(temporary, 0o777), os.Chdir(work), s.setenv("TMPDIR", temporary))
	for name, value := range env {
		err = cmp.Or(err, s.setenv(name, value))
	}
	return err
}

func (s *sandbox) setenv(name, value string) error {
	previous, wasSet := os.LookupEnv(name)
	s.undo = append(s.undo, func() error {
		if wasSet {
			return os.Setenv(name, previous)
		}
		return os.Unsetenv(name)
	})
	return os.Setenv(name, value)
}

func (s *sandbox) leave() (err error) {
	for i := len(s.undo) - 1; i >= 0; i-- {
		err = errors.Join(err, s.undo[i]())
	}
	return err
}

// place returns where a path of the job's is, and makes its folder.
func (s *sandbox) place(path string) (string, error) {
	mapped, err := s.paths.Resolve(path)
	if err != nil {
		return "", err
	}
	if mapped, err = filepath.Abs(mapped); err != nil || !strings.HasPrefix(mapped, s.root+string(filepath.Separator)) {
		return "", fmt.Errorf("%s lies outside the test's own folder", path)
	}
	return mapped, os.MkdirAll(filepath.Dir(mapped), 0o777)
}
