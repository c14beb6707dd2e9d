package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/jobscript/jobscript/cmd/jobscript/internal/lsp"
	"github.com/jobscript/jobscript/components"
)

func init() { commands = append(commands, lspCommand) }

func lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "lsp", Short: "Serve an editor over the Language Server Protocol, on standard input and output", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			tuneCollector(checkBallast)
			stdio := struct {
				io.ReadCloser
				io.Writer
			}{os.Stdin, os.Stdout}
			if !lsp.Serve(cmd.Context(), stdio, components.All(), version()) {
				return exitCode(1)
			}
			return nil
		},
	}
	cmd.Flags().Bool("stdio", true, "what some editors pass; there is no other transport")
	return cmd
}
