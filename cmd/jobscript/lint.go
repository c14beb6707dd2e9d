package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/engine"
	"github.com/jobscript/jobscript/interp/workspace"
)

func init() { commands = append(commands, lintCommand) }

func lintCommand() *cobra.Command {
	return &cobra.Command{
		Use: "lint PATH...", Short: "Check jobs, or every job in some folders",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: completeJobs,
		RunE: func(_ *cobra.Command, args []string) error {
			files, err := findJobs(args)
			if err != nil {
				return err
			}
			options, results := interp.Options{Catalog: components.All(), Disk: new(workspace.Disk)}, make([]source.Diagnostics, len(files))
			var group errgroup.Group
			group.SetLimit(runtime.GOMAXPROCS(0))
			for i, path := range files {
				group.Go(func() error {
					job, err := interp.Load(path, options)
					if err == nil && !job.Document.NotAJob {
						results[i] = job.Diagnostics
					}
					return err
				})
			}
			if err := group.Wait(); err != nil {
				return err
			}
			all := slices.Concat(results...)
			for _, d := range all {
				if d.Severity != source.Hint {
					printDiagnostic(os.Stdout, d)
				}
			}
			if all.HasErrors() {
				return exitCode(engine.ExitFailed)
			}
			return nil
		},
	}
}

// findJobs replaces each folder by the job files under it.
func findJobs(roots []string) (files []string, err error) {
	for _, root := range roots {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && (path == root || slices.Contains(jobExtensions, strings.TrimPrefix(filepath.Ext(path), "."))) {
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

func printDiagnostic(w io.Writer, d *source.Diagnostic) {
	fmt.Fprintf(w, "%s\n%s", d, d.Span.Excerpt())
	for _, note := range d.Notes {
		fmt.Fprintf(w, "  note: %s\n", note)
	}
}
