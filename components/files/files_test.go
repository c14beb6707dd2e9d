package files_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
)

// unpack runs tFileUnarchive from in.zip into out, in the working directory.
func unpack(t *testing.T, entries map[string]string) (exitCode int, stderr string) {
	t.Helper()
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry, err := writer.Create(name)
		must(t, err)
		_, err = io.WriteString(entry, entries[name])
		must(t, err)
	}
	must(t, writer.Close())
	must(t, os.WriteFile("in.zip", archive.Bytes(), 0o666))
	return run(t, false, example.Step{Type: "tFileUnarchive", Settings: `ZIPFILE: "\"in.zip\"", DIRECTORY: "\"out\"", MAX_UNPACKED_MB: "1"`})
}

func run(t testing.TB, dry bool, steps ...example.Step) (exitCode int, stderr string) {
	t.Helper()
	var printed strings.Builder
	job := interp.Check(&source.File{Name: "test.job", Text: example.Script(steps...)}, interp.Options{Catalog: components.All()})
	result, err := job.Run(t.Context(), interp.RunOptions{Stderr: &printed, DryRun: dry})
	must(t, err)
	return result.ExitCode, printed.String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRefusedArchiveChangesNothing(t *testing.T) {
	for name, c := range map[string]struct{ entry, content, message string }{
		"parent":         {"z/../../beside/x", "x", "outside the target folder"},
		"windows parent": {`z\..\..\beside\x`, "x", "outside the target folder"},
		"existing link":  {"link/x", "x", "escapes"},
		"too large":      {"z", strings.Repeat("0", 1<<20), "MAX_UNPACKED_MB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			must(t, errors.Join(os.Mkdir("beside", 0o777), os.Mkdir("out", 0o777), os.Symlink("../beside", "out/link"), os.WriteFile("out/a", []byte("old"), 0o666)))
			if code, stderr := unpack(t, map[string]string{"a": "new", c.entry: c.content}); code != 1 || !strings.Contains(stderr, c.message) {
				t.Errorf("exit code %d: %s", code, stderr)
			}
			kept, _ := os.ReadFile("out/a")
			if left, _ := filepath.Glob("*/*"); string(kept) != "old" || len(left) != 2 {
				t.Errorf("out/a holds %q, and the files are %q", kept, left)
			}
		})
	}
}

func TestDryRunChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	if code, stderr := unpack(t, map[string]string{"a": "new"}); code != 0 {
		t.Fatal(stderr)
	}
	for kind, settings := range map[string]string{
		"tFileCopy":            `FILENAME: "\"in.zip\"", DESTINATION: "\"new\"", REMOVE_FILE: "true"`,
		"tFileDelete":          `FOLDER: "true", DIRECTORY: "\"out\""`,
		"tFileTouch":           `FILENAME: "\"new\""`,
		"tFileArchive":         `SOURCE: "\"out\"", TARGET: "\"new\""`,
		"tFileUnarchive":       `ZIPFILE: "\"in.zip\"", DIRECTORY: "\"new\""`,
		"tCreateTemporaryFile": `DIRECTORY: "\"new\""`,
	} {
		code, stderr := run(t, true, example.Step{Type: kind, Settings: settings})
		if left, _ := filepath.Glob("*"); code != 0 || !slices.Equal(left, []string{"in.zip", "out"}) {
			t.Fatalf("%s exits %d and leaves %q: %s", kind, code, left, stderr)
		}
	}
}

func BenchmarkListAndRead10000Files(b *testing.B) {
	b.Chdir(b.TempDir())
	for i := range 10_000 {
		must(b, os.WriteFile(fmt.Sprintf("%d.csv", i), []byte("a;1\nb;2\n"), 0o666))
	}
	for b.Loop() {
		code, stderr := run(b, false, example.Step{Type: "tFileList", Link: "ITERATE", Settings: `DIRECTORY: "\".\"", FILES { FILEMASK: "\"*.csv\"" }`},
			example.Step{Type: "tFileInputFullRow", Settings: `FILENAME: "(String) globalMap.get(\"tFileList_1_CURRENT_FILEPATH\")"`},
			example.Step{Type: "tUnite"}, example.Log)
		if code != 0 {
			b.Fatal(stderr)
		}
	}
}
