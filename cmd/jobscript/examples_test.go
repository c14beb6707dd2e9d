package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestExamples runs each folder of scripts/examples. Its example.txtar is a script that starts in a copy of the folder.
func TestExamples(t *testing.T) {
	folders, err := filepath.Glob("../../scripts/examples/*/example.txtar")
	if all, _ := filepath.Glob("../../scripts/examples/*"); err != nil || len(all) == 0 || len(folders) != len(all) {
		t.Fatalf("each example needs an example.txtar; found %d for %d folders (%v)", len(folders), len(all), err)
	}
	for _, script := range folders {
		folder := filepath.Dir(script)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			params := scriptParams(folder)
			setup := params.Setup
			params.Setup = func(env *testscript.Env) error {
				if err := os.CopyFS(env.WorkDir, os.DirFS(folder)); err != nil {
					return err
				}
				return setup(env)
			}
			testscript.Run(t, params)
		})
	}
}
