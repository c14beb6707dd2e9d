package main

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/jobscript/jobscript/cmd/jobscript/internal/report"
	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/engine"
	"github.com/jobscript/jobscript/interp/lint"
	"github.com/jobscript/jobscript/interp/workspace"
)

func init() { commands = append(commands, lintCommand) }

// linter checks many files, reading what they share only once.
type linter struct {
	catalog    component.Catalog
	disk       workspace.Disk
	policy     likeTalend
	fix, hints bool
}

func lintCommand() *cobra.Command {
	var l linter
	format, formats := "text", slices.Sorted(maps.Keys(report.Formats))
	cmd := &cobra.Command{
		Use: "lint PATH...", Short: "Check jobs, or every job in some folders",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: completeJobs,
		RunE: func(_ *cobra.Command, args []string) error {
			write := report.Formats[format]
			if write == nil {
				return fmt.Errorf("there is no format %q: choose from %s", format, strings.Join(formats, ", "))
			}
			files, err := findJobs(args)
			if err != nil {
				return err
			}
			tuneCollector(checkBallast)
			l.catalog = components.All()
			diags := l.all(files)
			if err := write(os.Stdout, diags); err != nil {
				return err
			}
			if diags.HasErrors() {
				return exitCode(engine.ExitFailed)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&l.fix, "fix", false, "apply the safe fixes, and report what is left")
	cmd.Flags().BoolVar(&l.hints, "hints", false, "also report Talend's risky defaults")
	cmd.Flags().StringVar(&format, "format", format, "one of "+strings.Join(formats, ", "))
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	l.policy.addTo(cmd)
	return cmd
}

// all reports a fault in a shared routine or joblet once.
func (l *linter) all(files []string) source.Diagnostics {
	results := make([]source.Diagnostics, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range files {
		group.Go(func() (err error) {
			if results[i], err = l.file(path); err != nil {
				results[i].Errorf(source.Plain(path, "").Span, "unreadable", "%v", err)
			}
			return nil
		})
	}
	_ = group.Wait() // each failure has become a diagnostic
	return slices.Concat(results...).Sorted()
}

func (l *linter) file(path string) (source.Diagnostics, error) {
	options := interp.Options{Catalog: l.catalog, Policy: l.policy.LikeTalend, Disk: &l.disk}
	job, err := interp.Load(path, options)
	if err != nil || job.Document.NotAJob {
		return nil, err
	}
	diags := lint.Check(job.Job)
	if l.fix {
		if diags, err = fixFile(job.Document.File, diags, options); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(diags, func(d *source.Diagnostic) bool { return d.Severity == source.Hint && !l.hints }), nil
}

// maxFixRounds bounds the rounds that fixes inside other fixes need.
const maxFixRounds = 10

// fixFile applies the safe fixes and returns the diagnostics that are left.
func fixFile(file *source.File, diags source.Diagnostics, options interp.Options) (source.Diagnostics, error) {
	total := 0
	for range maxFixRounds {
		edits, fixes := lint.SafeEdits(file, diags)
		if fixes == 0 || slices.ContainsFunc(diags, func(d *source.Diagnostic) bool { return d.Rule == "syntax" }) {
			break
		}
		file, total = &source.File{Name: file.Name, Text: lint.Apply(file, edits)}, total+fixes
		diags = lint.Check(interp.Check(file, options).Job)
	}
	if total == 0 {
		return diags, nil
	}
	if err := rewrite(file.Name, file.Text); err != nil {
		return nil, err
	}
	fmt.Fprintf(os.Stderr, "%s: fixed %d\n", file.Name, total)
	return diags, nil
}

// findJobs replaces each folder by the job files under it.
func findJobs(roots []string) ([]string, error) {
	return findFiles(roots, func(path string) bool {
		return slices.Contains(jobExtensions, strings.TrimPrefix(filepath.Ext(path), "."))
	})
}

// findFiles replaces each folder by the wanted files under it, leaving out hidden folders.
func findFiles(roots []string, wanted func(path string) bool) (files []string, err error) {
	for _, root := range roots {
		if info, err := os.Stat(root); err != nil {
			return nil, err
		} else if !info.IsDir() {
			files = append(files, root)
			continue
		}
		top := root + string(filepath.Separator) // which follows a symbolic link
		err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || path == top:
			case entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			case !entry.IsDir() && wanted(path):
				files = append(files, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func printDiagnostic(w io.Writer, d *source.Diagnostic) { _ = report.Text(w, source.Diagnostics{d}) }
