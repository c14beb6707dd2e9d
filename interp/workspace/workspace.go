// Package workspace finds what a job refers to outside its own file: routines and other jobs.
package workspace

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/parser"
)

// Workspace is the surroundings of a job's folder. It looks at the disk only when asked, and then once.
type Workspace struct {
	routines func() map[string]string
}

// Around returns the workspace of the jobs in a folder.
func Around(folder string) *Workspace {
	return &Workspace{routines: sync.OnceValue(func() map[string]string { return findRoutines(folder) })}
}

// NameOf returns the name and version of the job or routine in a file: load_0.2.item is load, version 0.2.
func NameOf(path string) (name, version string) {
	name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if i := strings.LastIndexByte(name, '_'); i > 0 && versionOrder(name[i+1:]) != nil {
		return name[:i], name[i+1:]
	}
	return name, "0.1"
}

// versionOrder returns the major and minor number, or nil if text is no version.
func versionOrder(text string) []int {
	before, after, _ := strings.Cut(text, ".")
	major, err1 := strconv.Atoi(before)
	minor, err2 := strconv.Atoi(after)
	if err1 != nil || err2 != nil {
		return nil
	}
	return []int{major, minor}
}

// findRoutines takes the nearest routines folder or Studio code/routines folder, at or above the job.
func findRoutines(folder string) map[string]string {
	absolute, _ := filepath.Abs(folder)
	for ; absolute != filepath.Dir(absolute); folder, absolute = filepath.Join(folder, ".."), filepath.Dir(absolute) {
		for _, candidate := range []string{"routines", filepath.Join("code", "routines")} {
			if info, err := os.Stat(filepath.Join(folder, candidate)); err == nil && info.IsDir() {
				return latestRoutines(filepath.Join(folder, candidate))
			}
		}
	}
	return nil
}

func latestRoutines(folder string) map[string]string {
	paths := map[string]string{}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is reported as missing
		if err == nil && entry.IsDir() && entry.Name() == "system" {
			return fs.SkipDir // Talend's own routines, which are built in
		}
		if ext := filepath.Ext(path); ext == ".java" || ext == ".item" {
			name, version := NameOf(path)
			if _, other := NameOf(paths[name]); paths[name] == "" || slices.Compare(versionOrder(version), versionOrder(other)) > 0 {
				paths[name] = path
			}
		}
		return nil
	})
	return paths
}

// Routine returns the source of a user routine, or nil.
func (w *Workspace) Routine(name string) *source.File {
	path := w.routines()[name]
	if path == "" {
		return nil
	}
	file, _ := parser.ReadFile(path)
	return file
}

// Routines lists the user routines.
func (w *Workspace) Routines() []string { return slices.Sorted(maps.Keys(w.routines())) }
