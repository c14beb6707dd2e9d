package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/jobscript/jobscript/cmd/jobscript/internal/migrate"
	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/interp/engine"
)

func init() { commands = append(commands, migrateCommand) }

func migrateCommand() *cobra.Command {
	var options migrate.Options
	cmd := &cobra.Command{
		Use: "migrate WORKSPACE -o DIR", Short: "Turn a Studio workspace or an exported zip into job scripts, with a report",
		Long: "Turn a Studio workspace, a project, an exported zip or one item into job scripts, with a report.\n\n" +
			"Exit codes: 0 done, even if some jobs are blocked; 1 an item is damaged, or a script differs from its item; 2 not done.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			tuneCollector(runBallast)
			options.Catalog, options.Source = components.All(), args[0]
			report, err := migrate.Run(cmd.Context(), options)
			if err != nil {
				return err
			}
			if err := report.Summarize(os.Stdout, options.Output); err != nil || report.IsFaithful() {
				return err
			}
			return exitCode(engine.ExitFailed)
		},
	}
	cmd.Flags().StringVarP(&options.Output, "output", "o", "", "write the scripts and the report to this `folder`")
	cmd.Flags().BoolVar(&options.Force, "force", false, "replace the files that are already there")
	cmd.Flags().BoolVar(&options.All, "all", false, "also take older versions, deleted jobs and the copies in Studio's builds")
	_ = cmd.MarkFlagRequired("output")
	return cmd
}
