package check

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/policy"
	"github.com/jobscript/jobscript/interp/workspace"
	"github.com/jobscript/jobscript/parser"
)

// parsed is a job or joblet that another refers to.
type parsed struct {
	*parser.Document
	diags source.Diagnostics
}

func parse(disk *workspace.Disk, path string) parsed {
	return workspace.Remember(disk, path, func() (p parsed) {
		file, err := parser.ReadFile(path)
		if err != nil {
			file = &source.File{Name: path}
			p.Document = &parser.Document{File: file, Root: &grammar.Node{}}
			p.diags.Errorf(file.Span(0, 0), "unreadable", "%v", err)
			return p
		}
		p.Document, p.diags = parser.Parse(file)
		return p
	})
}

func (c *checker) reference(name, id, version string) workspace.Reference {
	return workspace.Reference{Name: name, ID: id, Version: version, Extension: filepath.Ext(c.job.Document.File.Name)}
}

// findChild checks nothing yet. Each job is checked alone, so jobs that call each other cannot wait for each other.
func (c *checker) findChild(name source.Text, id, version string) *component.Child {
	path := c.Workspace.Job(c.reference(name.Value, id, version))
	if path == "" {
		wanted := cmp.Or(name.Value, id)
		if c.Workspace.Job(c.reference(name.Value, id, "")) != "" {
			wanted += " " + version
		}
		c.diags.Errorf(name.Span, "unknown-job", "there is no job %s beside this one or in its project", wanted).Suggest(wanted, c.Workspace.Jobs())
		return nil
	}
	type key struct {
		path   string
		policy policy.LikeTalend
	}
	options := Options{Catalog: c.Catalog, Policy: c.Policy, EveryColumn: c.EveryColumn, StandIn: c.StandIn, Workspace: c.Workspace.Around(filepath.Dir(path))}
	absolute, _ := filepath.Abs(path)
	child := &component.Child{Path: path, Job: func() *component.Job {
		return workspace.Remember(options.Workspace.Disk, key{absolute, options.Policy}, func() *component.Job {
			file := parse(options.Workspace.Disk, path)
			job := checkAlone(file.Document, options)
			job.Diagnostics = slices.Concat(file.diags, job.Diagnostics)
			return job
		})
	}}
	child.Name, _ = workspace.NameOf(path)
	return child
}

// checkChildren reports each child that has an error, or that calls a job with one.
func checkChildren(job *component.Job) {
	for _, child := range job.Children {
		if cause := firstError(child.Job(), map[*component.Job]bool{}); cause != nil {
			job.Diagnostics.Errorf(child.Span, "broken-child", "the job %s cannot run: %s: %s", child.Name, cause.Span, cause.Message).About(child.Name)
		} else if child.Verify != nil {
			child.Verify(child.Job())
		}
	}
}

func firstError(job *component.Job, seen map[*component.Job]bool) *source.Diagnostic {
	if seen[job] {
		return nil
	}
	seen[job] = true
	if i := slices.IndexFunc(job.Diagnostics, func(d *source.Diagnostic) bool { return d.Severity == source.Error }); i >= 0 {
		return job.Diagnostics[i]
	}
	for _, child := range job.Children {
		if cause := firstError(child.Job(), seen); cause != nil {
			return cause
		}
	}
	return nil
}
