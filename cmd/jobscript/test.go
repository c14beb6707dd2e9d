package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/interp/engine"
	"github.com/jobscript/jobscript/interp/jobtest"
)

func init() { commands = append(commands, testCommand) }

func testCommand() *cobra.Command {
	var options jobtest.Options
	var junit string
	cmd := &cobra.Command{
		Use: "test [PATH...]", Short: "Run the tests of jobs",
		Long: "Run each NAME" + jobtest.Extension + " that is named, or that is in a named folder or the current one.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				args = []string{"."}
			}
			files, err := findFiles(args, func(path string) bool { return strings.HasSuffix(path, jobtest.Extension) })
			if err != nil {
				return err
			} else if len(files) == 0 {
				return fmt.Errorf("there is no NAME%s in %s", jobtest.Extension, strings.Join(args, ", "))
			}
			options.Catalog = components.All()
			var all []jobtest.Result
			for _, path := range files {
				results := jobtest.RunFile(cmd.Context(), jobtest.FileOf(path), options)
				for _, result := range results {
					fmt.Print(result)
				}
				if all = append(all, results...); cmd.Context().Err() != nil {
					return errors.New("interrupted")
				}
			}
			return concludeTests(all, junit)
		},
	}
	cmd.Flags().BoolVar(&options.Update, "update", false, "make what the jobs do now the expectation, except where Talend wrote it")
	cmd.Flags().StringVar(&junit, "junit", "", "also write the results to this `file`, as JUnit XML")
	return cmd
}

func concludeTests(results []jobtest.Result, junit string) error {
	failed := jobtest.Failures(results)
	fmt.Printf("%d passed, %d failed\n", len(results)-failed, failed)
	if junit != "" {
		if err := os.WriteFile(junit, jobtest.JUnit(results), 0o666); err != nil {
			return err
		}
	}
	if failed > 0 {
		return exitCode(engine.ExitFailed)
	}
	return nil
}
