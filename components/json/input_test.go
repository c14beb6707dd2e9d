package json_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components"
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
)

func TestReadsURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/orders" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = fmt.Fprint(w, `[{"id": 1}, {"id": 2}]`)
	}))
	defer server.Close()
	for _, c := range []struct {
		path, prints, says string
		code               int
	}{{"/orders", "1\n2\n", "", 0}, {"/missing", "", "404 Not Found", 1}} {
		script := example.Script(example.Step{
			Type: "tFileInputJSON", Columns: "id", Settings: `USEURL: "true", URLPATH: "\"` + server.URL + c.path + `?key=hunter2\""`,
		}, example.Log)
		var stdout, stderr strings.Builder
		job := interp.Check(&source.File{Name: "url.job", Text: script}, interp.Options{Catalog: components.All()})
		result, err := job.Run(t.Context(), interp.RunOptions{Stdout: &stdout, Stderr: &stderr})
		if err != nil {
			t.Fatal(err)
		}
		said := stderr.String()
		if result.ExitCode != c.code || stdout.String() != c.prints || !strings.Contains(said, c.says) || strings.Contains(said, "hunter2") {
			t.Errorf("%s: exit code %d, printed %q, said %q", c.path, result.ExitCode, &stdout, said)
		}
	}
}
