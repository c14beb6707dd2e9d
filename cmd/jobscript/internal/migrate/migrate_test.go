package migrate

import (
	"archive/zip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/workspace"
	"github.com/jobscript/jobscript/parser"
)

func TestZip(t *testing.T) {
	const job = `<ProcessType/>`
	for _, c := range []struct {
		entry    string
		declared uint64
		refusal  string
	}{
		{`SHOP\process\load_0.1.item`, uint64(len(job)), ""},
		{"../load_0.1.item", uint64(len(job)), "would lie outside"},
		{"large_0.1.item", parser.MaxFileSize + 1, "is larger than"},
		{"understated_0.1.item", 2, "not a valid zip"},
	} {
		folder := t.TempDir()
		var data strings.Builder
		archive := zip.NewWriter(&data)
		w, _ := archive.CreateRaw(&zip.FileHeader{Name: c.entry, CompressedSize64: uint64(len(job)), UncompressedSize64: c.declared})
		_, _ = w.Write([]byte(job))
		_ = archive.Close()
		options := Options{Source: filepath.Join(folder, "export.zip"), Output: filepath.Join(folder, "out")}
		if err := os.WriteFile(options.Source, []byte(data.String()), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Run(t.Context(), options)
		if c.refusal == "" {
			if _, missing := os.Stat(filepath.Join(options.Output, "SHOP/process/load.job")); err != nil || missing != nil {
				t.Errorf("%s: %v, %v", c.entry, err, missing)
			}
		} else if left, _ := os.ReadDir(folder); err == nil || !strings.Contains(err.Error(), c.refusal) || len(left) != 1 {
			t.Errorf("%s: got %v and %d files, want %q and only the zip", c.entry, err, len(left), c.refusal)
		}
	}
}

func TestComparisonNoticesEachChange(t *testing.T) {
	const script = `ContextType { NAME: "Default" addContextParameter { NAME: "n", VALUE: "1" } }
addComponent {
  setComponentDefinition { TYPE: "tFileInputDelimited", NAME: "in" }
  setSettings { FILENAME: "context.n", ENCODING: '"UTF-8"', TRIMSELECT { SCHEMA_COLUMN: "a", TRIM: "true" } }
  addSchema { addColumn { NAME: "a", LENGTH: 3 } }
}
addComponent {
  setComponentDefinition { TYPE: "tMap", NAME: "map" }
  addMapperData { addInputTable { NAME: "row1" } addOutputTable { NAME: "out", REJECT: true addColumn { NAME: "b", EXPRESSION: "row1.a" } } }
}
addComponent { setComponentDefinition { TYPE: "tLogRow", NAME: "log" } }
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "in", TARGET: "map" }
addConnection { TYPE: "FLOW", NAME: "out", SOURCE: "map", TARGET: "log" }`
	catalog := components.All()
	check := func(text string) *examined {
		return examine(&source.File{Name: "job.job", Text: text}, catalog, new(workspace.Disk))
	}
	for _, c := range []struct{ before, after, difference string }{
		{`VALUE: "1"`, `VALUE: "2"`, "context.n in Default"},
		{`ENCODING: '"UTF-8"',`, ``, "in.ENCODING"}, // only like Talend
		{`TRIM: "true"`, `TRIM: "false"`, "in.TRIM as read"},
		{`LENGTH: 3`, `LENGTH: 4`, "the schema of in"},
		{`"row1.a"`, `"null"`, "the Java of map"},
		{`REJECT: true`, ``, "the mapping of map addOutputTable out REJECT"},
		{`TARGET: "log"`, `TARGET: "log", ACTIVATE: "false"`, "the links into log"},
	} {
		found := new(migration).differences(&item{examined: check(script)}, check(strings.Replace(script, c.before, c.after, 1)))
		if !slices.Contains(found, c.difference) {
			t.Errorf("%s to %q: found %q, want %q among them", c.before, c.after, found, c.difference)
		}
	}
}
