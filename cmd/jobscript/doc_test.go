package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/jobscript/jobscript/cmd/jobscript/internal/reference"
	"github.com/jobscript/jobscript/components"
)

func TestComponentPagesAreCurrent(t *testing.T) {
	const folder = "../../docs/components"
	pages := reference.Pages(components.All())
	for name, want := range pages {
		if got, _ := os.ReadFile(filepath.Join(folder, name)); string(got) != want {
			t.Errorf("docs/components/%s is stale: run go generate ./cmd/jobscript", name)
		}
	}
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		if pages[file.Name()] == "" {
			t.Errorf("docs/components/%s belongs to no family: remove it", file.Name())
		}
	}
}
