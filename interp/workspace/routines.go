package workspace

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/parser"
)

type routinePaths map[string]string

// routines takes the nearest routines folder or Studio code/routines folder, at or above the job.
func (w *Workspace) routines() routinePaths {
	return Remember(w.Disk, w.folder, func() routinePaths {
		if folder := w.nearest("routines", filepath.Join("code", "routines")); folder != "" {
			return latestRoutines(folder)
		}
		return nil
	})
}

func latestRoutines(folder string) routinePaths {
	paths := routinePaths{}
	_ = filepath.WalkDir(folder+"/", func(path string, entry fs.DirEntry, err error) error { // what cannot be read is reported as missing
		if err == nil && entry.IsDir() && entry.Name() == "system" {
			return fs.SkipDir // Talend's own routines, which are built in
		}
		if ext := filepath.Ext(path); ext == ".java" || ext == ".item" {
			if name, _ := NameOf(path); paths[name] == "" || slices.Compare(VersionOf(path), VersionOf(paths[name])) > 0 {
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
