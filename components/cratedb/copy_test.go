package cratedb_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components/cratedb/cratedbtest"
	"github.com/jobscript/jobscript/components/store/storetest"
)

func wantFile(t *testing.T, path, content string) {
	t.Helper()
	if got, _ := os.ReadFile(path); string(got) != content {
		t.Errorf("%s has %q, want %q", path, got, content)
	}
}

func TestStagedFile(t *testing.T) {
	b := newTable(t, parts)
	run(t, rows("id", "a"), b.withCopy("")).Exits(0)
	wantFile(t, b.staged(), "")
	run(t, rows("id", "b"), b.withCopy("KEEP_FILE: true")).Exits(0)
	wantFile(t, b.staged(), `{"id":"b"}`+"\n")
	run(t, rows("id", "a"), b.withCopy("")).Exits(3).Says("the rows are kept in", "line 1 of")
	wantFile(t, b.staged(), `{"id":"a"}`+"\n")
}

func TestLocalFolder(t *testing.T) {
	volume := t.TempDir()
	b := onStandIn(t, cratedbtest.Quirks{Volume: volume}, parts)
	mapped := func(folder string) storetest.Step {
		return b.withCopy(fmt.Sprintf(`STREAM_TO_FILE: «"/data/t.json"», LOCAL_FOLDER: «%q»`, folder))
	}
	run(t, storetest.Numbered(2), mapped(t.TempDir())).Exits(1).Says("no node could read the file", "No such file", "LOCAL_FOLDER", "2 not written")
	run(t, storetest.Numbered(2), mapped(volume)).Exits(0)
	b.wantCount(2)
}

func TestCopySummaries(t *testing.T) {
	for name, c := range map[string]struct {
		quirks         cratedbtest.Quirks
		settings, says string
		code, stored   int
	}{
		"only one node has the file": {cratedbtest.Quirks{Nodes: 2}, "SHARED: false", "4 rows received: 4 written", 0, 4},
		"all have it":                {cratedbtest.Quirks{Nodes: 2, SharedDisk: true}, "", "4 rows received: 4 written", 0, 4},
		"all load it":                {cratedbtest.Quirks{Nodes: 2, SharedDisk: true}, "SHARED: false", "the server stored 12", 1, 12},
		"a row is not accounted for": {cratedbtest.Quirks{Undercounts: true}, "", "3 written, 1 unknown", 1, 4},
		"connection lost":            {cratedbtest.Quirks{HangsUp: true}, "", "0 written, 4 unknown", 1, 4},
		"wrong password":             {cratedbtest.Quirks{}, `PASS: «"not-the-one"»`, "password authentication failed", 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			b := onStandIn(t, c.quirks, "id TEXT, n INTEGER")
			run(t, storetest.Numbered(4), b.withCopy(c.settings)).Exits(c.code).Says(c.says).Hides("not-the-one", b.password())
			b.wantCount(c.stored)
		})
	}
}

func TestFailuresBeyondWhatTheSummaryLists(t *testing.T) {
	b := onStandIn(t, cratedbtest.Quirks{}, parts)
	lines := slices.Repeat([]string{"a;1"}, 61)
	for i := range 30 {
		lines = append(lines, fmt.Sprintf("b%d;x%d", i, i))
	}
	// It lists 50 lines for the duplicates, and 24 other reasons.
	outcome := run(t, rows("id n", lines...), rejecting(b.withCopy("")), log).Exits(3).Says("91 rows received: 1 written, 74 rejected, 16 dropped", "the rows are kept in")
	if last := outcome.Lines()[73]; last != "b23|x23||Cannot cast value `x23` to type `integer`" {
		t.Errorf("the last reject is %s", last)
	}
}

func TestFailedFlowLoadsNothing(t *testing.T) {
	b := newTable(t, parts)
	fails := storetest.Step{Type: "tJavaRow", Settings: `CODE: «output_row.id = input_row.id; output_row.n = 1 / (input_row.n - 3);»`}
	run(t, storetest.Numbered(5), fails, b.withCopy("")).Exits(1).Says("2 rows received: 0 written, 2 not written")
	b.wantCount(0)
	wantFile(t, b.staged(), "")
}

func TestReadFromFile(t *testing.T) {
	for _, c := range []struct {
		content, settings, want string
		code                    int
	}{
		{"a,1\n\"b,c\",\n", "", `[["a",1],["b,c",null]]`, 0},
		{"n,id\n1,a\n", "HEADER: true", `[["a",1]]`, 0},
		{"1,a\n", "SPECIFY_FIELDS: true, FIELDS { DB_COLUMN: n, DB_COLUMN: id }", `[["a",1]]`, 0},
		{",1\n", "EMPTY_AS_NULL: false", `[["",1]]`, 0},
		{"a,1\nb,two\n", "", `[["a",1]]`, 3},
	} {
		b := newTable(t, "id TEXT, n INTEGER")
		file := filepath.Join(b.folder, b.name+".csv")
		if err := os.WriteFile(file, []byte(c.content), 0o644); err != nil {
			t.Fatal(err)
		}
		reading := func(name string) storetest.Step {
			return b.loader(b.login() + fmt.Sprintf("READ_FROM_FILE: «%q», %s", name, c.settings))
		}
		run(t, reading(strings.TrimSuffix(file, ".csv")+"*")).Exits(c.code)
		b.want("id, n", c.want)
		wantFile(t, file, c.content)
		run(t, reading(file+".absent")).Exits(1).Says("no node could read the file")
		run(t, reading(file+"*.absent")).Exits(1).Says("no node could read the file")
		if c.code != 0 {
			if reason := run(t, rejecting(reading(file)), log).Exits(0).Stdout; !strings.Contains(reason, "line 2 of") || !strings.Contains(reason, "two") {
				t.Errorf("the reject is %s", reason)
			}
		}
	}
}

func TestS3(t *testing.T) {
	bucket, b := storetest.NewBucket(t), newTable(t, parts)
	at := func(setting, key, more string) storetest.Step {
		return b.loader(b.login() + fmt.Sprintf(`%s: «"s3://%s/%s"», S3_ENDPOINT: «%q», %s`, setting, bucket.Name, key, bucket.URL, more))
	}
	keys := fmt.Sprintf("AWS_ACCESS_KEY_ID: «%q», AWS_SECRET_ACCESS_KEY: «%q», ", bucket.KeyID, bucket.Secret)
	secrets := []string{bucket.Secret, "%2Fsecret"}

	run(t, rows("id", "a", "a"), rejecting(at("STREAM_TO_FILE", "in/t 1.json", keys)), log).Exits(0).Says("1 written, 1 rejected").Hides(secrets...)
	bucket.Want("in/t 1.json", "")
	run(t, rows("id", "x"), at("STREAM_TO_FILE", "t.json", keys+`AWS_SECRET_ACCESS_KEY: «"not-the-one"»`)).Exits(1).Says("SignatureDoesNotMatch", "1 not written")
	run(t, rows("id", "x"), at("STREAM_TO_FILE", "t.json", keys+`LOCAL_FOLDER: «"/tmp"»`)).Exits(1).Says("LOCAL_FOLDER must be blank")

	bucket.Put("t.csv", "b,2\nc,three\n")
	run(t, rejecting(at("READ_FROM_FILE", "t.csv", keys)), log).Exits(0).Says("1 written, 1 rejected").Hides(secrets...)
	run(t, at("READ_FROM_FILE", "absent.csv", keys)).Exits(1).Says("no node could read the file").Hides(secrets...)

	fromEnvironment := at("STREAM_TO_FILE", "t.json", "USE_AWS_SYSTEM_VARIABLES: true, KEEP_FILE: true")
	t.Setenv("AWS_SESSION_TOKEN", "")
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	run(t, rows("id", "d"), fromEnvironment).Exits(1).Says("must both be set")
	t.Setenv("AWS_ACCESS_KEY_ID", bucket.KeyID)
	t.Setenv("AWS_SECRET_ACCESS_KEY", bucket.Secret)
	run(t, rows("id", "d"), fromEnvironment).Exits(0)
	bucket.Want("t.json", `{"id":"d"}`+"\n")
	t.Setenv("AWS_SESSION_TOKEN", "temporary")
	run(t, rows("id", "e"), fromEnvironment).Exits(1).Says("cannot use temporary credentials")
	b.want("id", `[["a"],["b"],["d"]]`)
}
