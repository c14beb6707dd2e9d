package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/jobscript/jobscript/cmd/jobscript/internal/reference"
	"github.com/jobscript/jobscript/components"
)

//go:generate go run . doc --output ../../docs/components

func init() { commands = append(commands, docCommand) }

func docCommand() *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use: "doc [NAME]", Short: "Describe a component, a setting, a Java class or a method",
		Example: "  jobscript doc\n  jobscript doc tMap\n  jobscript doc tLogRow.TABLE_PRINT\n  jobscript doc TalendDate.addDate",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return components.All().Names(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) (err error) {
			catalog := components.All()
			if folder != "" {
				return writePages(folder, reference.Pages(catalog))
			}
			text := reference.List(catalog)
			if len(args) > 0 {
				text, err = reference.Describe(catalog, args[0])
			}
			fmt.Print(text)
			return err
		},
	}
	cmd.Flags().StringVarP(&folder, "output", "o", "", "write the whole component reference to this `folder`, as Markdown")
	return cmd
}

func writePages(folder string, pages map[string]string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for name, text := range pages {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}
