package files

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/policy"
)

func fileRowCount() *component.Spec {
	return action(&component.Spec{
		Name: "tFileRowCount",
		Doc: "Counts the rows of a text file.\n\nAs in Talend, empty rows at the end are never counted, and the separator is taken literally: " +
			`with "\n", an empty row that ends in CR LF is not empty.`,
		Settings: []component.Setting{
			component.Path("FILENAME", "The file."),
			component.String("ROWSEPARATOR", `"\n"`, "What ends a row."),
			component.Flag("IGNORE_EMPTY_ROW", false, "Counts no empty row."),
			component.Encoding(),
		},
		Globals: []component.Global{{Name: "COUNT", Type: lang.IntegerClass.Type(), Doc: "The number of rows."}},
		Example: component.Example{
			Script: example.Script(example.Step{Type: "tFileRowCount", Link: "SUBJOB_OK", Settings: `FILENAME: "\"in.csv\""`}, example.Print("tFileRowCount_1_COUNT")),
			Files:  map[string]string{"in.csv": "a\nb\n"},
			Prints: "2\n",
		},
	}, checkFileRowCount)
}

func checkFileRowCount(n *component.Node) func(*component.Run) error {
	name, separator, encoding, skipsEmpty := n.Path("FILENAME"), n.String("ROWSEPARATOR"), n.Charset("ENCODING"), n.Flag("IGNORE_EMPTY_ROW")
	return func(r *component.Run) error {
		local := name.Get(r)
		if extension := strings.ToLower(filepath.Ext(local)); extension == ".xls" || extension == ".xlsx" {
			return fmt.Errorf("%s is a workbook: read it with tFileInputExcel, and take that component's NB_LINE", local)
		}
		file, err := infile.Open(r, local, true)
		if err != nil {
			return err
		}
		defer file.Close()
		// A byte that does not decode cannot change the count.
		counter := &rowCounter{separator: separator.Get(r), skipsEmpty: skipsEmpty}
		if _, err := copyUntilStopped(r, counter, infile.Text(file, local, encoding.Get(r), policy.Encoding)); err != nil {
			return err
		}
		r.SetGlobal("COUNT", counter.rows)
		if counter.ended == 0 && counter.sawLineBreak {
			r.Noticef("%s has line breaks, but no ROWSEPARATOR %q", local, counter.separator)
		}
		return nil
	}
}

// rowCounter counts a row when its first character arrives, together with the empty rows before it.
type rowCounter struct {
	separator  string
	skipsEmpty bool

	matched             int // bytes of the separator
	inRow, sawLineBreak bool
	rows, empty, ended  int32
}

func (c *rowCounter) Write(data []byte) (int, error) {
	if c.separator == "" {
		return len(data), nil
	}
	c.sawLineBreak = c.sawLineBreak || bytes.ContainsAny(data, "\r\n")
	for at := 0; at < len(data); at++ {
		if data[at] == c.separator[c.matched] {
			c.advance()
			continue
		}
		if !c.inRow {
			c.rows, c.empty, c.inRow = c.rows+c.empty+1, 0, true
		}
		c.matched = 0
		skip := bytes.IndexByte(data[at+1:], c.separator[0])
		if skip < 0 {
			break
		}
		at += skip
	}
	return len(data), nil
}

func (c *rowCounter) advance() {
	if c.matched++; c.matched < len(c.separator) {
		return
	}
	if !c.inRow && !c.skipsEmpty {
		c.empty++
	}
	c.matched, c.inRow, c.ended = 0, false, c.ended+1
}
