package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/spark"
)

func init() { commands = append(commands, sparkWorkerCommand) }

// sparkFlags are the flags of run that choose and configure the engine.
type sparkFlags struct {
	engine    string
	explain   bool
	broadcast string
	options   spark.Options
}

func (f *sparkFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.engine, "engine", "local", "run on this `engine`: local or spark")
	flags.StringVar(&f.options.Master, "master", "", "submit to the Spark master at this `URL`")
	flags.BoolVar(&f.explain, "explain", false, "run nothing, and show what Spark would run and why the rest stays on the driver")
	flags.IntVar(&f.options.Partitions, "spark-partitions", 0, "share the rows out in this many parts (default: two for each core, more for large files)")
	flags.StringVar(&f.broadcast, "spark-broadcast", "128MiB", "partition a lookup whose file is beyond this `size`")
	flags.StringArrayVar(&f.options.Conf, "spark-conf", nil, "set a Spark property, as `NAME=VALUE`")
	flags.DurationVar(&f.options.Wait, "spark-wait", 5*time.Minute, "fail if no executor comes within this `time`")
	flags.StringVar(&f.options.Worker, "spark-worker", "", "send executors this `build` of jobscript (default: the running one)")
	flags.StringVar(&f.options.WorkFolder, "spark-work-dir", "", "keep workers' rows in this shared `folder` (default: the working directory)")
}

func (f *sparkFlags) run(ctx context.Context, job *interp.Job, checking interp.Options, options interp.RunOptions) (*interp.Result, error) {
	broadcast, err := humanize.ParseBytes(f.broadcast)
	switch {
	case f.engine == "local" && (f.explain || f.options.Master != ""):
		return nil, errors.New("--master and --explain need --engine spark")
	case f.engine == "local":
		return job.Run(ctx, options)
	case f.engine != "spark":
		return nil, fmt.Errorf("--engine %s: write local or spark", f.engine)
	case f.explain:
		fmt.Print(spark.Explain(job.Job))
		return nil, exitCode(0)
	case options.DryRun:
		return nil, errors.New("--dry-run works only on the local engine; --explain shows what Spark would run")
	case f.options.Master == "":
		return nil, errors.New("--engine spark needs --master, such as spark://HOST:7077 or yarn")
	case f.options.Partitions < 0 || f.options.Partitions > spark.MaxPartitions:
		return nil, fmt.Errorf("--spark-partitions must be from 1 to %d", spark.MaxPartitions)
	case err != nil:
		return nil, fmt.Errorf("--spark-broadcast %s: write a size such as 128MiB", f.broadcast)
	}
	f.options.Check, f.options.Broadcast = checking, int64(broadcast)
	return spark.Run(ctx, job, options, f.options)
}

func sparkWorkerCommand() *cobra.Command {
	return &cobra.Command{
		Use: "spark-worker", Short: "Run one partition for Spark", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			tuneCollector(runBallast)
			return spark.Work(cmd.Context(), components.All(), os.Stdin, os.Stdout)
		},
	}
}
