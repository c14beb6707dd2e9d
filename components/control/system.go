package control

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Where a command's output can go.
const (
	toConsole = "OUTPUT_TO_CONSOLE"
	toGlobal  = "RETRIEVE_OUTPUT"
	toBoth    = "OUTPUT_TO_CONSOLE_AND_RETRIVE_OUTPUT" // Talend's spelling
	toRows    = "NORMAL_OUTPUT"
)

var system = &component.Spec{
	Name: "tSystem",
	Doc: "Runs a program, without a shell, once. An exit code other than 0 is no failure: test `EXIT_VALUE`. " +
		"Under `--dry-run` the program is not run.",
	Settings: []component.Setting{
		component.Flag("USE_SINGLE_COMMAND", true, "Takes the command from `COMMAND`."),
		component.String("COMMAND", "", "The program and its arguments, split at white space. Quotes mean nothing.").Needed(),
		component.Flag("USE_ARRAY_COMMAND", false, "Takes it from `ARRAY_COMMAND`."),
		component.Table("ARRAY_COMMAND", "The program, then each argument.", component.String("VALUE", "", "One word.").Needed()).Needed(),
		component.Flag("ROOTDIR", false, "Runs it in `DIRECTORY`."),
		component.Path("DIRECTORY", "Its working directory."),
		component.Choice("OUTPUT", "Where its standard output goes: to the job's, to `globalMap`, to both, or out as rows.", toConsole, toGlobal, toBoth, toRows),
		component.Choice("ERROROUTPUT", "The same for its standard error.", toConsole, toGlobal, toBoth, toRows),
		component.Table("PARAMS", "Environment variables to add.",
			component.String("NAME", "", "The name.").Needed(), component.String("VALUE", "", "The value.").Needed()),
	},
	Input:   component.MaybeRows,
	Outputs: flow,
	DefaultSchema: func(n *component.Node) batch.Schema {
		if n.Input != nil {
			return nil
		}
		return batch.Schema{batch.NewColumn("outputline", lang.StringType)}
	},
	Globals: []component.Global{
		{Name: "OUTPUT", Type: lang.StringType, Doc: "The lines of standard output; null if there were none."},
		{Name: "ERROROUTPUT", Type: lang.StringType, Doc: "The lines of standard error; null if there were none."},
		{Name: "EXIT_VALUE", Type: lang.IntegerClass.Type(), Doc: "The exit code."},
	},
	Traits: component.Traits{Mode: component.InOrder, Forgets: true},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tSystem", NAME: "greet" }
  setSettings { COMMAND: '"echo hello $USER"' }
}
`,
		Prints: "hello $USER\n",
	},
	Check: checkSystem,
}

type command struct {
	line           component.Value[string]
	words          []component.Value[string]
	directory      component.Value[string]
	environment    [][2]component.Value[string]
	stdout, stderr string
	carry          *component.Carry
}

func checkSystem(n *component.Node) component.Opener {
	c := &command{stdout: n.Choice("OUTPUT"), stderr: n.Choice("ERROROUTPUT")}
	if n.Flag("USE_ARRAY_COMMAND") || !n.Flag("USE_SINGLE_COMMAND") {
		for _, row := range n.Table("ARRAY_COMMAND") {
			c.words = append(c.words, row.String("VALUE"))
		}
	} else {
		c.line = n.String("COMMAND")
	}
	if n.Flag("ROOTDIR") {
		c.directory = n.Path("DIRECTORY")
	}
	for _, row := range n.Table("PARAMS") {
		c.environment = append(c.environment, [2]component.Value[string]{row.String("NAME"), row.String("VALUE")})
	}
	c.carry = n.CarryByName(n.InputSchema(), n.Schema)
	if (c.stdout == toRows || c.stderr == toRows) && n.Output(component.Flow.Name) != nil {
		if column := n.Schema.Index("outputline"); n.Input != nil || column < 0 || n.Schema[column].Type != lang.StringType {
			n.Invalid("OUTPUT", "%s needs a String column named outputline, and no input link", toRows)
		}
	}
	return c.open
}

func (c *command) open(r *component.Run) (component.Operator, error) {
	var rows lineList
	if err := c.run(r, &rows); err != nil {
		return nil, err
	}
	if column := r.Node.Schema.Index("outputline"); r.Node.Input == nil && column >= 0 && r.Main.Linked && (c.stdout == toRows || c.stderr == toRows) {
		return component.ProduceFunc(func() error {
			out := r.Main.Emitter()
			for i, line := range rows.lines {
				if out.Cols[column].Set(out.Add(int64(i)), line); !out.Emit() {
					break
				}
			}
			return nil
		}), nil
	}
	carrier := c.carry.For(r.Lane)
	return component.ProcessFunc(func(in *batch.Batch) error { carrier.Send(r.Main, in); return nil }), nil
}

// pipeGrace is how long Talend waits for output from what the program left running.
const pipeGrace = 10 * time.Second

func (c *command) run(r *component.Run, rows *lineList) error {
	words := strings.FieldsFunc(c.line.Get(r), func(c rune) bool { return strings.ContainsRune(" \t\n\r\f", c) })
	for _, word := range c.words {
		words = append(words, word.Get(r))
	}
	if len(words) == 0 {
		return lang.NewThrowable(lang.IllegalArgument, "Empty command")
	}
	if r.Env.DryRun {
		r.Noticef("would run %s", words[0])
		r.SetGlobal("EXIT_VALUE", int32(0))
		return nil
	}
	program, err := r.Env.Paths.Resolve(words[0])
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(r.Context(), program, words[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = c.directory.Get(r), os.Environ(), pipeGrace
	for _, variable := range c.environment {
		cmd.Env = append(cmd.Env, variable[0].Get(r)+"="+variable[1].Get(r))
	}
	stdout, stderr := &output{to: c.stdout, console: r.Env.Out, rows: rows}, &output{to: c.stderr, console: r.Env.Err, rows: rows}
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return lang.NewThrowable(lang.IOException, "Cannot run program %q: %v", words[0], cmp.Or(errors.Unwrap(err), err))
	}
	stdout.finish(r, "OUTPUT")
	stderr.finish(r, "ERROROUTPUT")
	code := cmd.ProcessState.ExitCode()
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		code = 128 + int(status.Signal()) // as Java reports it
	}
	r.SetGlobal("EXIT_VALUE", int32(code))
	return r.Context().Err()
}

type lineList struct {
	mu    sync.Mutex
	lines []string
}

// output takes what a program writes to one stream, a line at a time.
type output struct {
	to      string
	console *lang.Stream
	rows    *lineList
	kept    []string
	partial []byte
}

func (o *output) Write(text []byte) (int, error) {
	for line := range bytes.Lines(text) {
		if o.partial = append(o.partial, line...); line[len(line)-1] == '\n' {
			o.endLine()
		}
	}
	return len(text), nil
}

// endLine also ends a line at each CR, as Java's readLine does.
func (o *output) endLine() {
	text := strings.TrimSuffix(strings.TrimSuffix(string(o.partial), "\n"), "\r")
	o.partial = o.partial[:0]
	for line := range strings.SplitSeq(text, "\r") {
		if o.to == toConsole || o.to == toBoth {
			_, _ = fmt.Fprintln(o.console, line) // the stream's error is reported when the job ends
		}
		switch o.to {
		case toGlobal, toBoth:
			o.kept = append(o.kept, line)
		case toRows:
			o.rows.mu.Lock()
			o.rows.lines = append(o.rows.lines, line)
			o.rows.mu.Unlock()
		}
	}
}

func (o *output) finish(r *component.Run, global string) {
	if len(o.partial) > 0 {
		o.endLine()
	}
	if r.Env.Globals.Remove(r.Node.Name + "_" + global); len(o.kept) > 0 {
		r.SetGlobal(global, strings.Join(o.kept, "\n"))
	}
}
