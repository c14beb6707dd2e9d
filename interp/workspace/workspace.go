// Package workspace finds what a job refers to outside its own file: routines, joblets, other jobs and the project.
package workspace

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

// Disk remembers what has been read, so that many jobs can be checked at once without reading anything twice.
// The zero value is ready; use a new one to see changes.
type Disk struct {
	remembered sync.Map
}

// Workspace is the surroundings of a job's folder. It looks at the disk only when asked, and then once.
type Workspace struct {
	*Disk
	folder string
}

// Around returns the workspace of the jobs in a folder.
func (d *Disk) Around(folder string) *Workspace { return &Workspace{Disk: d, folder: folder} }

// Around is [Disk.Around] on a new Disk.
func Around(folder string) *Workspace { return new(Disk).Around(folder) }

// keyFor keeps apart what is remembered under one key for different types.
type keyFor[K comparable, T any] struct{ key K }

// Remember returns what compute returned the first time that it was asked for this key and type. compute must not
// ask, even indirectly, for the same.
func Remember[K comparable, T any](d *Disk, key K, compute func() T) T {
	once, found := d.remembered.Load(keyFor[K, T]{key})
	if !found {
		once, _ = d.remembered.LoadOrStore(keyFor[K, T]{key}, sync.OnceValue(compute))
	}
	return once.(func() T)()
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

// VersionOf returns the version in a file's name, as numbers to compare.
func VersionOf(path string) []int {
	_, version := NameOf(path)
	return versionOrder(version)
}

// nearest returns the first of the names that exists in the folder or one above it, or "". The path is relative if
// the folder is.
func (w *Workspace) nearest(names ...string) string {
	absolute, _ := filepath.Abs(w.folder)
	for folder := w.folder; absolute != filepath.Dir(absolute); folder, absolute = filepath.Join(folder, ".."), filepath.Dir(absolute) {
		for _, name := range names {
			if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
				return filepath.Join(folder, name)
			}
		}
	}
	return ""
}
