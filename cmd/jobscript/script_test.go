package main

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"jobscript": main}) }

// scriptCommands holds the commands that scripts have besides the standard ones. Other test files add theirs in init.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	// exits CODE COMMAND... runs a command that must exit with that code.
	"exits": func(ts *testscript.TestScript, _ bool, args []string) {
		code := 0
		err := ts.Exec(args[1], args[2:]...)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			code = exit.ExitCode()
		} else {
			ts.Check(err)
		}
		if strconv.Itoa(code) != args[0] {
			ts.Fatalf("exit code %d, want %s", code, args[0])
		}
	},
	// bytes FILE TEXT writes a file from text with Go's escapes, for what an archive cannot hold.
	"bytes": func(ts *testscript.TestScript, _ bool, args []string) {
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
	},
	// crlf FILE... changes the line endings of files.
	"crlf": func(ts *testscript.TestScript, _ bool, args []string) {
		for _, name := range args {
			ts.Check(os.WriteFile(ts.MkAbs(name), bytes.ReplaceAll([]byte(ts.ReadFile(name)), []byte("\n"), []byte("\r\n")), 0o666))
		}
	},
	// server NAME passes on the JOBSCRIPT_TEST_NAME variables that scripts/test.sh sets, or skips the script.
	"server": func(ts *testscript.TestScript, _ bool, args []string) {
		prefix := "JOBSCRIPT_TEST_" + args[0]
		if os.Getenv(prefix) == "" {
			skipUnlessCI(ts.Value(testKey{}).(testscript.T), prefix)
		}
		for _, variable := range os.Environ() {
			if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, prefix) {
				ts.Setenv(name, value)
			}
		}
	},
}

type testKey struct{}

func skipUnlessCI(t interface {
	Skip(...any)
	Fatal(...any)
}, variable string,
) {
	if os.Getenv("CI") != "" {
		t.Fatal(variable + " is not set")
	}
	t.Skip(variable + " is not set: run scripts/test.sh")
}

func TestScripts(t *testing.T) {
	areas, err := filepath.Glob("testdata/script/*")
	if err != nil || len(areas) == 0 {
		t.Fatal("no scripts:", err)
	}
	for _, area := range areas {
		t.Run(filepath.Base(area), func(t *testing.T) {
			testscript.Run(t, scriptParams(area))
		})
	}
}

func scriptParams(folder string) testscript.Params {
	return testscript.Params{
		Dir: folder, Cmds: maps.Clone(scriptCommands), RequireExplicitExec: true, UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("TZ", "UTC")
			env.Values[testKey{}] = env.T()
			return nil
		},
	}
}
