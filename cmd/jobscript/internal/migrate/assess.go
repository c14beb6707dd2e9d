package migrate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/cmd/jobscript/internal/graph"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/workspace"
	"github.com/jobscript/jobscript/parser"
)

// assess checks the scripts as they are on disk, compares each with its item, and fills the report.
func (m *migration) assess(ctx context.Context) error {
	var disk workspace.Disk
	r := &m.report
	jobs := slices.DeleteFunc(slices.Clone(m.items), func(it *item) bool { return it.joblet })
	if err := inParallel(ctx, jobs, func(it *item) error {
		file, err := parser.ReadFile(filepath.Join(realPath(m.Output), it.output))
		if err == nil {
			it.report = m.assessJob(it, examine(file, m.Catalog, &disk))
		}
		return err
	}); err != nil {
		return err
	}
	for _, it := range m.items {
		if it.joblet {
			r.Joblets = append(r.Joblets, filepath.ToSlash(it.output))
		} else {
			it.report.Anchor = fmt.Sprint("job-", len(r.Jobs)+1)
			r.Jobs = append(r.Jobs, it.report)
		}
	}
	r.Workspace, r.Secrets = filepath.Base(realPath(m.Source)), m.vault.secrets
	r.rank()
	r.Paths = foreignFolders(r.Jobs)
	return nil
}

func (m *migration) assessJob(it *item, script *examined) *Job {
	job := &Job{
		Name: it.name, Version: it.version, Item: filepath.ToSlash(m.relative(it.path, "")), Script: filepath.ToSlash(it.output),
		Differences: m.differences(it, script), paths: foreignPaths(script.job), picture: graph.OfJob(script.job),
	}
	for _, child := range script.job.Children {
		if called := filepath.ToSlash(m.inOutput(child.Path)); !slices.Contains(job.Calls, called) {
			job.Calls = append(job.Calls, called)
		}
	}
	for _, d := range errorsOf(script.job) {
		b := Blocker{Cause: Cause{Rule: d.Rule, Subject: d.Subject, InTalendToo: failsInTalendToo(script.job, d)}}
		b.Message = strings.ReplaceAll(d.Message, realPath(m.Output)+string(filepath.Separator), "")
		if d.Span.IsValid() {
			b.File = filepath.ToSlash(m.inOutput(d.Span.File.Name))
			b.Line, b.Column = d.Span.File.Position(d.Span.Start)
		}
		job.Blockers = append(job.Blockers, b)
	}
	return job
}

// builtIn are the classes that Talend's generated code can name without a routine or an import.
const builtIn = ` Thread Runtime Process ProcessBuilder Class ClassLoader Runnable Comparable Iterable Enum Void StrictMath StackTraceElement
	ThreadLocal CharSequence Number StringBuffer Comparator ByteArrayInputStream ByteArrayOutputStream ObjectInputStream ObjectOutputStream
	Dynamic DynamicMetadata DynamicUtils Document ParserUtils FormatterUtils ResumeUtil StringUtils BigDataParserUtils RandomUtils JDBCUtil
	PasswordEncryptUtil TalendException DataOperation DataMasking DataQuality DQTechnical SQLike TalendStringUtil MDM log `

// failsInTalendToo infers from an error whether Talend could not build the job either: its Java does not compile, or
// it lacks a routine or a child. Where a component is unknown, what seems to be missing may come from it.
func failsInTalendToo(job *component.Job, d *source.Diagnostic) bool {
	hasUnknown := slices.ContainsFunc(job.Diagnostics, func(other *source.Diagnostic) bool { return other.Rule == "unknown-component" })
	switch d.Rule {
	case "unknown-job", "java-syntax":
		return true
	case "unknown-class":
		importsAll := slices.ContainsFunc(job.Nodes, func(n *component.Node) bool { return strings.Contains(n.Values.Get("IMPORT"), ".*;") })
		return !importsAll && !strings.Contains(d.Subject, ".") && !strings.HasSuffix(d.Subject, "Exception") && !slices.Contains(strings.Fields(builtIn), d.Subject)
	case "unresolved-name":
		// Talend's generated code has variables of its own, such as nb_line_tLogRow_1, which we do not.
		isGenerated := slices.ContainsFunc(job.Nodes, func(n *component.Node) bool { return strings.HasSuffix(d.Subject, "_"+n.Name) })
		return !hasUnknown && !isGenerated && !slices.Contains(strings.Fields(builtIn), d.Subject)
	case "java-type", "schema-mismatch", "missing-setting", "missing-link":
		return !hasUnknown
	}
	return false
}

// causesOf returns what blocks a job, with the causes in the jobs that it calls in place of the calls.
func causesOf(job *Job, byScript map[string]*Job, causes map[Cause]bool, seen map[*Job]bool) {
	if job == nil || seen[job] {
		return
	}
	seen[job] = true
	for _, b := range job.Blockers {
		if b.Rule != "broken-child" {
			causes[b.Cause] = true
		}
	}
	for _, script := range job.Calls {
		causesOf(byScript[script], byScript, causes, seen)
	}
}

func (r *Report) byScript() map[string]*Job {
	jobs := map[string]*Job{}
	for _, job := range r.Jobs {
		jobs[job.Script] = job
	}
	return jobs
}

// rank gives each job its status, and orders the causes by the jobs that clearing each would free.
func (r *Report) rank() {
	byScript, ranked := r.byScript(), map[Cause]*Ranked{}
	for _, job := range r.Jobs {
		causes := map[Cause]bool{}
		causesOf(job, byScript, causes, map[*Job]bool{})
		if job.Status = Ready; len(job.Blockers) > 0 {
			job.Status = Blocked
		}
		for cause := range causes {
			if ranked[cause] == nil {
				ranked[cause] = &Ranked{Cause: cause}
			}
			if ranked[cause].Jobs = append(ranked[cause].Jobs, job.Script); len(causes) == 1 {
				ranked[cause].Frees++
			}
			if cause.InTalendToo {
				job.Status = Broken
			}
		}
		r.Totals.count(job)
	}
	r.Causes = slices.SortedFunc(maps.Values(ranked), func(a, b *Ranked) int {
		return cmp.Or(cmp.Compare(b.Frees, a.Frees), cmp.Compare(len(b.Jobs), len(a.Jobs)), cmp.Compare(fmt.Sprint(a.Cause), fmt.Sprint(b.Cause)))
	})
}
