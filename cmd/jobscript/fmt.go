package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/engine"
	"github.com/jobscript/jobscript/parser"
)

func init() { commands = append(commands, fmtCommand) }

type formatter struct {
	write, check bool
	failed       bool
}

func fmtCommand() *cobra.Command {
	var f formatter
	cmd := &cobra.Command{
		Use: "fmt [PATH...]", Short: "Lay job scripts out in the canonical way",
		Long:              "Lay job scripts out in the canonical way, and print them. Without a path it reads standard input.",
		ValidArgsFunction: completeJobs,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := f.all(args); err != nil || !f.failed {
				return err
			}
			return exitCode(engine.ExitFailed)
		},
	}
	cmd.Flags().BoolVarP(&f.write, "write", "w", false, "replace each file instead of printing it")
	cmd.Flags().BoolVar(&f.check, "check", false, "list the files that would change, and exit 1 if there are any")
	cmd.MarkFlagsMutuallyExclusive("write", "check")
	return cmd
}

func (f *formatter) all(args []string) error {
	if len(args) == 0 {
		if f.write {
			return errors.New("-w needs a file or folder")
		}
		return f.file(parser.Read("<stdin>", os.Stdin))
	}
	paths, err := findJobs(args)
	for _, path := range paths {
		if err == nil && (filepath.Ext(path) != ".item" || slices.Contains(args, path)) {
			err = f.file(parser.ReadFile(path))
		}
	}
	return err
}

func (f *formatter) file(file *source.File, err error) error {
	if err != nil {
		return err
	}
	doc, diags := parser.Parse(file)
	if doc.IsItem {
		return fmt.Errorf("%s is a Studio item: turn it into a script with jobscript migrate", file.Name)
	}
	for _, d := range diags.Sorted() {
		fmt.Fprintln(os.Stderr, d)
	}
	switch formatted := parser.Format(doc); {
	case diags.HasErrors():
		f.failed = true
	case !f.write && !f.check:
		_, err = fmt.Print(formatted)
	case formatted == file.Text:
	case f.check:
		f.failed = true
		_, err = fmt.Println(file.Name)
	default:
		err = rewrite(file.Name, formatted)
	}
	return err
}

// rewrite replaces a job's file in one step, keeping its mode and the symbolic links to it.
func rewrite(path, text string) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	aside, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(aside.Name())
	_, err = aside.WriteString(text)
	if err := cmp.Or(err, aside.Chmod(info.Mode().Perm()), aside.Close()); err != nil {
		return err
	}
	return os.Rename(aside.Name(), path)
}
