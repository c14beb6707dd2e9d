package workspace

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Reference is how one job names another, or a joblet.
type Reference struct {
	// Name may also be a path from the referring job's folder.
	Name string
	// ID is Studio's, with or without "PROJECT:" before it.
	ID string
	// Version is blank or "Latest" for the latest.
	Version string
	// Extension is that of the referring job. It decides between an item and the script made from it.
	Extension string
}

// maxEntries bounds the search under a folder that is no project, such as a home folder.
const maxEntries = 200_000

var jobExtensions = []string{".job", ".jobscript", ".item"}

// listing is the job files in a folder, or under it.
type listing struct {
	folder string
	deep   bool
}

func (d *Disk) list(l listing) []string {
	return Remember(d, l, func() (paths []string) {
		entries, top := 0, l.folder+"/"
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is reported as missing
			switch entries++; {
			case err != nil || path == top:
			case entries > maxEntries:
				return fs.SkipAll
			case entry.IsDir() && (!l.deep || strings.HasPrefix(entry.Name(), ".") || holdsNoJobs(path)):
				return fs.SkipDir
			case !entry.IsDir() && slices.Contains(jobExtensions, filepath.Ext(path)):
				paths = append(paths, path)
			}
			return nil
		})
		return paths
	})
}

// holdsNoJobs reports whether a folder is one where Studio keeps items of other kinds.
func holdsNoJobs(folder string) bool {
	if !slices.Contains([]string{"code", "context", "metadata", "sqlPatterns", "documentations", "poms", "joblets"}, filepath.Base(folder)) {
		return false
	}
	siblings, _ := filepath.Glob(filepath.Join(filepath.Dir(folder), "process"))
	return len(siblings) > 0
}

func (w *Workspace) placesOfJobs() []listing {
	return []listing{{w.folder, false}, {cmp.Or(w.Project().Root, w.folder), true}}
}

// Job returns the file of a job, or "": beside the referring job, else in its project or under its folder, else in the
// project that the id names.
func (w *Workspace) Job(ref Reference) string {
	if folder, file := filepath.Split(ref.Name); folder != "" || slices.Contains(jobExtensions, filepath.Ext(file)) {
		if ref.Name = file; slices.Contains(jobExtensions, filepath.Ext(file)) {
			ref.Extension = filepath.Ext(file)
			ref.Name, ref.Version = NameOf(file)
		}
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(w.folder, folder)
		}
		return w.find(ref, listing{folder, false})
	}
	places := w.placesOfJobs()
	if project, id, qualified := strings.Cut(ref.ID, ":"); qualified {
		if ref.ID = id; w.Project().Root != "" && filepath.IsLocal(project) {
			places = append(places, listing{filepath.Join(w.Project().Root, "..", project, "process"), true})
		}
	}
	return w.find(ref, places...)
}

// Jobs lists the names of the jobs that Job can find.
func (w *Workspace) Jobs() (names []string) {
	for _, path := range w.list(w.placesOfJobs()[1]) {
		name, _ := NameOf(path)
		names = append(names, name)
	}
	return names
}

// Joblet returns the file of a joblet, or "": in the nearest joblets folder at or above the job, else beside it.
func (w *Workspace) Joblet(ref Reference) string {
	type jobletFolder string
	places := []listing{{w.folder, false}}
	if folder := Remember(w.Disk, w.folder, func() jobletFolder { return jobletFolder(w.nearest("joblets")) }); folder != "" {
		places = slices.Insert(places, 0, listing{string(folder), true})
	}
	return w.find(ref, places...)
}

// find trusts an id over a name, as Studio does, since a caller keeps the old name of a job that was renamed.
func (w *Workspace) find(ref Reference, places ...listing) string {
	named := func(path string) bool { name, _ := NameOf(path); return name == ref.Name }
	identified := func(path string) bool { return w.Properties(path).ID == ref.ID }
	tests := []func(string) bool{named}
	if ref.ID != "" && (ref.Extension == ".item" || ref.Name == "") {
		tests = []func(string) bool{identified, named}
	} else if ref.ID != "" {
		tests = append(tests, identified)
	}
	for _, matches := range tests {
		for _, place := range places {
			found := slices.DeleteFunc(slices.Clone(w.list(place)), func(path string) bool { return !matches(path) || !ref.fits(path) })
			if len(found) > 0 {
				return slices.MaxFunc(found, func(a, b string) int { return slices.Compare(w.rank(ref, a), w.rank(ref, b)) })
			}
		}
	}
	return ""
}

// fits reports whether a file has the wanted version. One with no version in its name stands for them all.
func (ref Reference) fits(path string) bool {
	name, version := NameOf(path)
	return versionOrder(ref.Version) == nil || version == ref.Version || filepath.Base(path) == name+filepath.Ext(path)
}

// rank prefers what is not in the recycle bin, then the referring job's own format, then the latest version.
func (w *Workspace) rank(ref Reference, path string) []int {
	rank := []int{0, 0}
	if !w.Properties(path).Deleted {
		rank[0] = 1
	}
	if (filepath.Ext(path) == ".item") == (ref.Extension == ".item") {
		rank[1] = 1
	}
	return append(rank, VersionOf(path)...)
}
