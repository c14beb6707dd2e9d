package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/check"
	"github.com/jobscript/jobscript/interp/engine"
	"github.com/jobscript/jobscript/interp/jobtest"
	"github.com/jobscript/jobscript/interp/paths"
	"github.com/jobscript/jobscript/parser"
)

func init() { commands = append(commands, runCommand) }

type runFlags struct {
	like                           likeTalend
	params, files, sets, pathRules []string
	memory, profile, report        string
	quiet                          bool
	spark                          sparkFlags
	options                        interp.RunOptions
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Run a job script or a Studio item",
		Long: "Run a job script or a Studio item.\n\n" +
			"Exit codes: 0 done, 1 failed (or tDie's code), 2 wrong usage or a job that fails its check, 3 done but rows were dropped.",
		Args: cobra.ExactArgs(1), ValidArgsFunction: completeJobs,
		RunE: func(cmd *cobra.Command, args []string) error {
			report := newRunReport(args[0], f.options.DryRun)
			if f.report == "" {
				return f.run(cmd, args[0], report)
			}
			return report.around(f.report, func() error { return f.run(cmd, args[0], report) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.options.Context, "context", "", "use the context with this `name`")
	flags.StringArrayVar(&f.params, "context_param", nil, "set a context variable, as `name=value`")
	flags.StringArrayVar(&f.files, "context-file", nil, "set context variables from a properties `file`")
	flags.StringArrayVar(&f.sets, "set", nil, "override a setting, as `COMPONENT.SETTING=JAVA`")
	flags.StringArrayVar(&f.pathRules, "map-path", nil, "replace a prefix of every path, as `OLD=NEW`")
	flags.StringVar(&f.memory, "memory", "", "spill to disk beyond this `size`, such as 256MiB")
	flags.IntVar(&f.options.Threads, "threads", 0, "use this many threads (default: one for each core)")
	flags.IntVar(&f.options.BatchRows, "batch-rows", 0, "move at most this many rows at a time; the output is the same")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print no progress and no closing table")
	flags.StringVar(&f.profile, "cpu-profile", "", "write a profile for go tool pprof to this `file`")
	flags.BoolVar(&f.options.DryRun, "dry-run", false, "write, send and delete nothing, and show the first rows on each link")
	flags.StringVar(&f.report, "report", "", "write the counts, timings and dropped rows to this `file`, as JSON")
	f.like.addTo(cmd)
	f.spark.addTo(cmd)
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, path string, report *runReport) error {
	tuneCollector(runBallast)
	checking, err := f.parse()
	if err != nil {
		return err
	}
	job, err := interp.Load(path, checking)
	if err != nil {
		return err
	}
	if job.Diagnostics.HasErrors() {
		for _, d := range job.Diagnostics {
			if d.Severity == source.Error {
				printDiagnostic(os.Stderr, d)
				report.Errors = append(report.Errors, d.String())
			}
		}
		return exitCode(engine.ExitUsage)
	}
	if f.options.Threads > 0 {
		runtime.GOMAXPROCS(f.options.Threads)
	}
	limitHeap(f.options.Memory)
	if f.profile != "" {
		stop, err := startProfile(f.profile)
		if err != nil {
			return err
		}
		defer stop()
	}
	screen := newProgress(f.quiet)
	f.options.Stdout, f.options.Stderr, f.options.Watch = screen.around(os.Stdout), screen.around(os.Stderr), screen.watcher()
	first := jobtest.Recorder{Limit: shownRows}
	if f.options.DryRun {
		f.options.Observe = first.Observe
	}
	f.options.Timed = f.report != ""
	result, err := f.spark.run(cmd.Context(), job, checking, f.options)
	if err != nil {
		return err
	}
	report.add(job.Job, result)
	showFirstRows(job.Job, &first, result)
	if screen.finish(job.Job, result); result.ExitCode != 0 {
		return exitCode(result.ExitCode)
	}
	return nil
}

// parse completes the run's options and returns those of the check.
func (f *runFlags) parse() (interp.Options, error) {
	checking := interp.Options{Catalog: components.All(), Policy: f.like.LikeTalend, EveryColumn: f.options.DryRun}
	if f.options.Threads < 0 || f.options.BatchRows < 0 {
		return checking, fmt.Errorf("--threads and --batch-rows cannot be negative")
	}
	for _, set := range f.sets {
		target, value, hasValue := strings.Cut(set, "=")
		name, setting, hasDot := strings.Cut(target, ".")
		if !hasValue || !hasDot {
			return checking, fmt.Errorf("--set %s: write COMPONENT.SETTING=JAVA", target)
		}
		checking.Set = append(checking.Set, check.Override{Component: name, Setting: setting, Value: value})
	}
	for _, text := range f.pathRules {
		rule, err := paths.ParseRule(text)
		if err != nil {
			return checking, fmt.Errorf("--map-path: %w", err)
		}
		f.options.Paths = append(f.options.Paths, rule)
	}
	if f.memory != "" {
		size, err := humanize.ParseBytes(f.memory)
		if err != nil || size == 0 {
			return checking, fmt.Errorf("--memory %s: write a size such as 256MiB", f.memory)
		}
		f.options.Memory = int64(size)
	}
	return checking, f.parseParams()
}

func (f *runFlags) parseParams() error {
	for _, path := range f.files {
		values, err := parser.ReadProperties(path)
		if err != nil {
			return fmt.Errorf("--context-file: %w", err)
		}
		for _, v := range values {
			f.options.Params = append(f.options.Params, engine.Param(v))
		}
	}
	for _, param := range f.params {
		name, value, found := strings.Cut(param, "=")
		if !found {
			return fmt.Errorf("--context_param: write name=value")
		}
		f.options.Params = append(f.options.Params, engine.Param{Name: name, Value: engine.UnescapeParam(value)})
	}
	return nil
}
