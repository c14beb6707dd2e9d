package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
)

// entry is a file or folder that a walk found.
type entry struct {
	relative string // to the walk's root, with slashes
	name     string
	isFolder bool
}

// walk lists a folder in the order of the paths. Like Java, it follows symbolic links, though not round in circles.
// It makes no system call for an ordinary file.
func walk(root string, deep bool) ([]entry, error) {
	var found []entry
	var visit func(prefix string, ancestors []fs.FileInfo) error
	visit = func(prefix string, ancestors []fs.FileInfo) error {
		folder := filepath.Join(root, prefix)
		info, err := os.Stat(folder)
		if err != nil || slices.ContainsFunc(ancestors, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			return err
		}
		items, err := os.ReadDir(folder)
		for _, item := range items {
			e := entry{prefix + item.Name(), item.Name(), item.IsDir()}
			if item.Type()&fs.ModeSymlink != 0 {
				e.isFolder = isFolder(filepath.Join(folder, e.name))
			}
			if found = append(found, e); deep && e.isFolder {
				err = errors.Join(err, visit(e.relative+"/", append(ancestors, info)))
			}
		}
		return err
	}
	err := visit("", nil)
	slices.SortFunc(found, func(a, b entry) int { return int(lang.CompareStrings(a.relative, b.relative)) })
	return found, err
}

func isFolder(local string) bool {
	info, err := os.Stat(local)
	return err == nil && info.IsDir()
}

// masks matches whole names against any of several patterns.
type masks []*regex.Pattern

func compileMasks(patterns []string, glob, ignoreCase bool) masks {
	var flags regex.Flags
	if ignoreCase {
		flags = regex.CaseInsensitive
	}
	compiled := make(masks, len(patterns))
	for i, pattern := range patterns {
		if glob {
			pattern = regex.FromGlob(pattern)
		}
		compiled[i] = regex.MustCompile(pattern, flags)
	}
	return compiled
}

func (m masks) match(name string) bool {
	return slices.ContainsFunc(m, func(p *regex.Pattern) bool { return p.Matches(name) })
}

// maskTable reads a table of FILEMASK cells.
func maskTable(n *component.Node, name string) func(*component.Run) []string {
	var values []component.Value[string]
	for _, cells := range n.Table(name) {
		values = append(values, cells.String("FILEMASK"))
	}
	return func(r *component.Run) []string {
		patterns := make([]string, len(values))
		for i, value := range values {
			patterns[i] = value.Get(r)
		}
		return patterns
	}
}
