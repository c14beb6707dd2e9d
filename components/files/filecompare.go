package files

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"time"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func fileCompare() *component.Spec {
	return &component.Spec{
		Name: "tFileCompare",
		Doc:  "Compares two files, and sends a row with the verdict.\n\nIts columns are file, file_ref, moment, job, component, differ (0 or 1) and message.",
		Settings: []component.Setting{
			component.Path("FILE", "The file to test."),
			component.Path("FILE_REF", "The file that it should equal."),
			component.Choice("COMPARISON_MODE", "Line by line, whatever ends the lines, or byte by byte.", "TEXT_CMP", "BINARY_CMP"),
			component.String("DIFFER_MESSAGE", `"[job " + jobName + "] Files differ"`, "The message for files that differ."),
			component.String("NO_DIFFER_MESSAGE", `"[job " + jobName + "] Files are identical"`, "The message for equal files."),
			component.Flag("PRINT", true, "Prints the message."),
			component.Encoding(),
		},
		Input:   component.MaybeRows,
		Outputs: []component.Connector{component.Flow},
		Traits:  component.Traits{Effects: lang.Prints | lang.WritesShared},
		Globals: []component.Global{{Name: "DIFFERENCE", Type: lang.BooleanType.Boxed(), Doc: "Despite its name, true if the files are the same."}},
		Example: component.Example{
			Script: example.Script(example.Step{Type: "tFileCompare", Settings: `FILE: "\"a.txt\"", FILE_REF: "\"b.txt\"", DIFFER_MESSAGE: "\"changed\""`}),
			Files:  map[string]string{"a.txt": "one\n", "b.txt": "two\n"},
			Prints: "changed\n",
		},
		DefaultSchema: verdictColumns,
		Check:         checkFileCompare,
	}
}

func verdictColumns(*component.Node) batch.Schema {
	textual, moment := lang.StringType, batch.NewColumn("moment", lang.DateType)
	moment.Pattern = "yyyy-MM-dd HH:mm:ss"
	return batch.Schema{
		batch.NewColumn("file", textual), batch.NewColumn("file_ref", textual), moment, batch.NewColumn("job", textual),
		batch.NewColumn("component", textual), batch.NewColumn("differ", lang.IntegerClass.Type()), batch.NewColumn("message", textual),
	}
}

func checkFileCompare(n *component.Node) component.Opener {
	tested, reference, prints := pathSetting(n, "FILE"), pathSetting(n, "FILE_REF"), n.Flag("PRINT")
	messages := map[bool]component.Value[string]{false: n.String("DIFFER_MESSAGE"), true: n.String("NO_DIFFER_MESSAGE")}
	var encoding component.Value[*charset.Charset]
	if n.Choice("COMPARISON_MODE") == "TEXT_CMP" {
		encoding = n.Charset("ENCODING")
	}
	return func(r *component.Run) (component.Operator, error) {
		return component.ProcessFunc(func(*batch.Batch) error {
			a, b, set := tested(r), reference(r), encoding.Get(r)
			first, err := fingerprint(r, a.local, set)
			second, otherErr := fingerprint(r, b.local, set)
			if err = cmp.Or(err, otherErr); err != nil {
				return err
			}
			same := first == second
			message := messages[same].Get(r)
			if r.SetGlobal("DIFFERENCE", same); prints {
				_, _ = fmt.Fprintln(r.Env.Out, message)
			}
			values := map[string]lang.Object{
				"file": a.given, "file_ref": b.given, "moment": lang.Date{Millis: time.Now().UnixMilli()}, "job": r.Env.Job.Name,
				"component": n.Name, "differ": int32(batch.Bit(!same)), "message": message,
			}
			r.Main.SendNamed(0, values)
			return nil
		}), nil
	}
}

// fingerprint is the SHA-256 sum of a file's bytes or, given a character set, of its lines.
func fingerprint(r *component.Run, local string, set *charset.Charset) (string, error) {
	file, err := infile.Open(r, local, true)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	if set == nil {
		_, err = copyUntilStopped(r, sum, file)
		return string(sum.Sum(nil)), err
	}
	lines := &lineEnder{out: sum, last: '\n'}
	if _, err = copyUntilStopped(r, lines, infile.Text(file, local, set, r.Env.Policy)); lines.last != '\n' && lines.last != '\r' {
		sum.Write([]byte{'\n'})
	}
	return string(sum.Sum(nil)), err
}

// lineEnder writes LF for each CR and CR LF.
type lineEnder struct {
	out     io.Writer
	last    byte
	scratch []byte
}

func (l *lineEnder) Write(data []byte) (int, error) {
	l.scratch = l.scratch[:0]
	for _, c := range data {
		if c == '\r' {
			l.scratch = append(l.scratch, '\n')
		} else if c != '\n' || l.last != '\r' {
			l.scratch = append(l.scratch, c)
		}
		l.last = c
	}
	_, err := l.out.Write(l.scratch)
	return len(data), err
}
