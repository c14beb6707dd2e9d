package migrate

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/workspace"
	"github.com/jobscript/jobscript/parser"
)

// item is a job or a joblet.
type item struct {
	workspace.Properties
	path, name, version string
	// identity is the same for the versions of one job.
	identity        string
	joblet, damaged bool

	*examined
	output string
	report *Job
}

// takeStock chooses the items, adds those that they need, and checks them.
func (m *migration) takeStock(ctx context.Context, paths []string) error {
	all := make([]*item, len(paths))
	for i, path := range paths {
		all[i] = m.newItem(path)
	}
	chosen := m.latest(all)
	for pending := chosen; len(pending) > 0; {
		if err := inParallel(ctx, pending, m.load); err != nil {
			return err
		}
		for _, it := range pending {
			m.byPath[it.path] = it
		}
		var needed []*item
		for _, it := range pending {
			for _, path := range m.add(it) {
				if m.byPath[path] == nil {
					m.byPath[path] = m.newItem(path)
					needed = append(needed, m.byPath[path])
				}
			}
		}
		pending = needed
	}
	slices.SortFunc(m.items, func(a, b *item) int { return strings.Compare(a.path, b.path) })
	for _, it := range all {
		if m.byPath[it.path] == nil && inFolderOfJobs(it.path) {
			reason := "an older version"
			if it.Deleted {
				reason = "deleted"
			}
			m.report.LeftOut = append(m.report.LeftOut, LeftOut{filepath.ToSlash(m.relative(it.path, "")), reason})
		}
	}
	return nil
}

func inFolderOfJobs(path string) bool {
	return !slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(folder string) bool {
		return folder == "metadata" || folder == "sqlPatterns" || folder == "routines"
	})
}

func (m *migration) newItem(path string) *item {
	it := &item{path: path, Properties: m.disk.Properties(path)}
	it.name, it.version = workspace.NameOf(path)
	folder := filepath.Dir(path)
	if it.identity = filepath.Join(folder, it.name); it.ID != "" {
		it.identity = cmp.Or(m.disk.Around(folder).Project().Root, folder) + ":" + it.ID
	}
	return it
}

func (m *migration) latest(all []*item) []*item {
	if m.All {
		return all
	}
	newest := map[string][]int{}
	for _, it := range all {
		if version := workspace.VersionOf(it.path); !it.Deleted && slices.Compare(version, newest[it.identity]) > 0 {
			newest[it.identity] = version
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(it *item) bool {
		return it.Deleted || !slices.Equal(workspace.VersionOf(it.path), newest[it.identity])
	})
}

// load leaves an item that is no job or joblet unexamined.
func (m *migration) load(it *item) error {
	file, err := parser.ReadFile(it.path)
	if err != nil {
		return err
	}
	doc, syntax := parser.Parse(file)
	switch it.joblet, it.damaged = doc.IsJoblet, syntax.HasErrors(); {
	case doc.NotAJob:
		it.damaged = strings.TrimSpace(file.Text) == "" && inFolderOfJobs(it.path)
	case !it.damaged:
		it.examined = examine(file, m.Catalog, &m.disk)
	}
	return nil
}

// add takes in a loaded item, and returns the paths of the jobs and joblets that it uses.
func (m *migration) add(it *item) (uses []string) {
	switch {
	case it.damaged:
		m.report.Damaged = append(m.report.Damaged, filepath.ToSlash(m.relative(it.path, "")))
		return nil
	case it.examined == nil:
		m.addGroup(it)
		return nil
	}
	m.items = append(m.items, it)
	m.noteSecretVariables(it.job)
	for _, child := range it.job.Children {
		uses = append(uses, filepath.Clean(child.Path))
	}
	for _, n := range it.job.Nodes {
		if file := n.Syntax.KeySpan.File; n.Prefix != "" && file != nil {
			uses = append(uses, filepath.Clean(file.Name))
		}
	}
	return slices.DeleteFunc(uses, func(path string) bool { return filepath.Ext(path) != ".item" })
}

// nameOutputs drops the version from a file's name, unless another version of the job comes along too.
func (m *migration) nameOutputs() {
	count := map[string]int{}
	for _, it := range m.items {
		outside := "called"
		if it.joblet {
			outside = "joblets"
		}
		it.output = filepath.Join(filepath.Dir(m.relative(it.path, outside)), it.name)
		count[it.identity]++
		count[strings.ToLower(it.output)]++
	}
	taken := map[string]bool{}
	for _, it := range m.items {
		if count[it.identity] > 1 || count[strings.ToLower(it.output)] > 1 {
			it.output += "_" + it.version
		}
		for n, first := 2, it.output; taken[it.output]; n++ { // only among those from outside the workspace
			it.output = filepath.Join(filepath.Dir(first), fmt.Sprint(n), filepath.Base(first))
		}
		taken[it.output] = true
		it.output += ".job"
	}
}

// nameFor returns how one job's script names another: by name alone where that can mean nothing else.
func (m *migration) nameFor(caller, child *item) string {
	project := projectOf(caller.output)
	namesake := slices.ContainsFunc(m.items, func(other *item) bool {
		return other.name == child.name && other.identity != child.identity && strings.HasPrefix(other.output, strings.TrimSuffix(project, "process"))
	})
	if !namesake && (filepath.Dir(caller.output) == filepath.Dir(child.output) || project != "" && project == projectOf(child.output)) {
		return child.name
	}
	return pathFrom(caller.output, filepath.Join(filepath.Dir(child.output), child.name))
}

// projectOf returns the process folder that an output is in, or "".
func projectOf(output string) string {
	for folder := filepath.Dir(output); folder != "."; folder = filepath.Dir(folder) {
		if filepath.Base(folder) == "process" {
			return folder
		}
	}
	return ""
}

func errorsOf(job *component.Job) source.Diagnostics {
	return slices.DeleteFunc(slices.Clone(job.Diagnostics), func(d *source.Diagnostic) bool { return d.Severity != source.Error })
}
