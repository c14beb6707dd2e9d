package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/jobscript/jobscript/cmd/jobscript/internal/graph"
	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/engine"
)

func init() { commands = append(commands, graphCommand) }

type graphFlags struct{ format, output, lineage string }

func graphCommand() *cobra.Command {
	var f graphFlags
	cmd := &cobra.Command{
		Use: "graph FILE", Short: "Draw a job, or trace a column back to its sources",
		Example: "  jobscript graph orders.job -o orders.svg\n  jobscript graph orders.job --format mermaid\n  jobscript graph orders.job --lineage total",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: completeJobs,
		RunE: func(_ *cobra.Command, args []string) error { return f.draw(args[0]) },
	}
	cmd.Flags().StringVar(&f.format, "format", "", "svg, mermaid or dot (default: by the output's extension, else svg, or text for a lineage)")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write to this `file`")
	cmd.Flags().StringVar(&f.lineage, "lineage", "", "trace this `column`: COLUMN, LINK.COLUMN or COMPONENT.COLUMN")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"svg", "mermaid", "dot"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (f *graphFlags) draw(path string) error {
	format := cmp.Or(f.format, map[string]string{".svg": "svg", ".mmd": "mermaid", ".dot": "dot", ".gv": "dot"}[filepath.Ext(f.output)])
	write := graph.Formats[cmp.Or(format, "svg")]
	if write == nil {
		return fmt.Errorf("there is no format %q: choose from svg, mermaid, dot", format)
	}
	job, err := interp.Load(path, interp.Options{Catalog: components.All()})
	if err != nil {
		return err
	}
	for _, d := range job.Diagnostics {
		if d.Rule == "syntax" || d.Rule == "not-a-job" { // any other error is drawn
			printDiagnostic(os.Stderr, d)
			return exitCode(engine.ExitUsage)
		}
	}
	var out bytes.Buffer
	var origins []*graph.Origin
	if f.lineage != "" {
		origins, err = graph.Lineage(job.Job, f.lineage)
	}
	switch {
	case err != nil:
	case origins == nil:
		err = write(&out, graph.OfJob(job.Job))
	case format == "":
		err = graph.WriteLineage(&out, origins)
	default:
		err = write(&out, graph.OfLineage(f.lineage, origins))
	}
	if err != nil {
		return err
	} else if f.output != "" {
		return os.WriteFile(f.output, out.Bytes(), 0o666)
	}
	_, err = out.WriteTo(os.Stdout)
	return err
}
