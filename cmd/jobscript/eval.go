package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/engine"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() { commands = append(commands, evalCommand) }

func evalCommand() *cobra.Command {
	var like likeTalend
	cmd := &cobra.Command{
		Use: "eval EXPR", Short: "Print the value of a Java expression",
		Example: `  jobscript eval 'TalendDate.getDate("yyyy-MM-dd")'` + "\n  jobscript eval -- '-7 % 3'",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			unit, diags := interp.CheckJava(source.Plain("expression", args[0]), ".")
			if unit.Invalid {
				for _, d := range diags {
					printDiagnostic(os.Stderr, d)
				}
				return exitCode(engine.ExitUsage)
			}
			env := lang.NewEnv(lang.NewProcess(cmd.Context(), os.Stdout, os.Stderr))
			env.Policy = like.LikeTalend
			text, err := interp.Eval(env, unit)
			if utf, _ := charset.Lookup("UTF-8"); err == nil && unit.Expr.Info().Type != lang.VoidType {
				line, _ := utf.Encode(nil, []byte(text+"\n"))
				_, err = env.Out.Write(line)
			}
			err = errors.Join(err, env.Out.Flush())
			if exit, ok := errors.AsType[*lang.Exit](err); ok {
				return exitCode(exit.Code)
			} else if err != nil {
				fmt.Fprintln(os.Stderr, err)
				return exitCode(engine.ExitFailed)
			}
			return nil
		},
	}
	like.addTo(cmd)
	return cmd
}
