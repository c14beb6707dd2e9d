// Jobscript runs, checks and migrates Talend jobs.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/jobscript/jobscript/interp/engine"
	"github.com/jobscript/jobscript/interp/policy"
)

// exitCode is the error of a command that has already said what went wrong.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// commands holds the constructor of each subcommand; each file adds its own.
var commands []func() *cobra.Command

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)   // a second Ctrl-C kills
	signal.Ignore(syscall.SIGPIPE) // a closed pipe is then an error that is cleaned up after
	root := &cobra.Command{
		Use: "jobscript", Short: "Run, check and migrate Talend jobs, without a JVM",
		Version: version(), SilenceUsage: true, SilenceErrors: true,
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	err := root.ExecuteContext(ctx)
	if code, reported := errors.AsType[exitCode](err); reported {
		os.Exit(int(code))
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "jobscript:", err)
		os.Exit(engine.ExitUsage)
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// likeTalend is the --like-talend flag.
type likeTalend struct{ policy.LikeTalend }

func (l *likeTalend) Type() string { return "cases" }

func (l *likeTalend) Set(list string) error {
	cases, err := policy.Parse(list)
	l.LikeTalend |= cases
	return err
}

func (l *likeTalend) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(l, "like-talend", "treat bad data as Talend does, in all cases or in those named: "+strings.Join(policy.Names(), ", "))
	cmd.Flags().Lookup("like-talend").NoOptDefVal = "all"
	_ = cmd.RegisterFlagCompletionFunc("like-talend", cobra.FixedCompletions(policy.Names(), cobra.ShellCompDirectiveNoFileComp))
}

// jobExtensions are those of the files that hold jobs.
var jobExtensions = []string{"job", "jobscript", "item"}

var completeJobs = cobra.FixedCompletions(jobExtensions, cobra.ShellCompDirectiveFilterFileExt)
