package textfile

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/components/delimited"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

// lineSettings lists what the components that read a row at a time share, after their own settings.
func lineSettings(own ...component.Setting) []component.Setting {
	return slices.Concat([]component.Setting{component.Path("FILENAME", "The file.")}, own, []component.Setting{
		component.String("ROWSEPARATOR", `"\n"`, `What ends a row. "\n" stands for LF, CR LF and CR alike.`),
		component.Int("HEADER", "0", "The number of rows to skip at the start."),
		component.Int("FOOTER", "0", "The number of rows to skip at the end."),
		component.Int("LIMIT", "", "The most rows to read; blank for all."),
		component.Flag("REMOVE_EMPTY_ROW", true, "Skips the rows that have no characters."),
		component.Flag("DIE_ON_ERROR", false, "Fails on a bad row."),
		component.Encoding(),
	})
}

// lineSpec completes the Spec of such a component.
func lineSpec(spec *component.Spec) *component.Spec {
	spec.Outputs = []component.Connector{component.Flow, component.Reject}
	spec.Nulls = component.NoNullText
	spec.Traits = component.Traits{Mode: component.Parallel, Forgets: true}
	spec.Globals = []component.Global{{Name: "NB_LINE", Type: lang.IntegerClass.Type(), Doc: "The number of rows read, bad ones included."}}
	return spec
}

// rowParser fills a row from a line.
type rowParser func(out *batch.Batch, row int, line string) error

// lineInput is the checked lineSettings.
type lineInput struct {
	path, separator       component.Value[string]
	encoding              component.Value[*charset.Charset]
	header, footer, limit component.Value[int]
	window                window
	die, zipped           bool
}

func checkLines(n *component.Node) *lineInput {
	refuseDynamic(n)
	in := &lineInput{
		path: n.Path("FILENAME"), separator: n.String("ROWSEPARATOR"), encoding: n.Charset("ENCODING"), die: n.Flag("DIE_ON_ERROR"),
		header: n.Int("HEADER"), footer: n.Int("FOOTER"), limit: n.Int("LIMIT"), window: window{skipsEmpty: n.Flag("REMOVE_EMPTY_ROW")},
	}
	n.Preflight = infile.Preflight(in.path)
	return in
}

// lineSource cuts the rows on one thread at a time, and parses them on all.
type lineSource struct {
	*lineInput
	run       *component.Run
	charset   *charset.Charset
	rowEnd    string
	scan      func(io.Reader) rowScanner
	newParser func() rowParser

	file    *infile.File
	name    string
	bounds  window
	members []*zip.File // those that are still to be read
	scanner rowScanner
	next    func() (line, bool)
	rows    int64
}

// open opens the file. The caller sets newParser, which is called for each thread.
func (in *lineInput) open(r *component.Run) (*lineSource, error) {
	s := &lineSource{lineInput: in, run: r, charset: in.encoding.Get(r), rowEnd: in.separator.Get(r), name: in.path.Get(r), bounds: in.window}
	s.bounds.header, s.bounds.footer, s.bounds.limit = in.header.Get(r), in.footer.Get(r), in.limit.Or(r, -1)
	s.scan = func(content io.Reader) rowScanner {
		return delimited.NewScanner(content, delimited.Dialect{Row: s.rowEnd})
	}
	var err error
	if s.file, err = infile.Open(r, s.name, in.die); s.file == nil || !in.zipped {
		return s, err
	}
	archive, err := zip.NewReader(s.file, s.file.Size())
	if err != nil {
		s.Abort()
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	s.members = archive.File
	return s, nil
}

// advance returns the next row of the file, or of the files in it.
func (s *lineSource) advance() (line, bool, error) {
	for s.file != nil {
		var content io.Reader = s.file
		if s.scanner != nil {
			if next, found := s.next(); found {
				return next, true, nil
			}
			if err := s.scanner.Err(); err != nil || !s.zipped {
				return line{}, false, err
			}
		}
		if s.zipped {
			if len(s.members) == 0 {
				break
			}
			member, err := s.members[0].Open()
			if err != nil {
				return line{}, false, fmt.Errorf("%s: %w", s.name, err)
			}
			content, s.members = member, s.members[1:]
		}
		s.scanner = s.scan(infile.Text(content, s.name, s.charset, s.run.Env.Policy))
		s.next = s.bounds.lines(s.scanner)
	}
	return line{}, false, nil
}

func (s *lineSource) End() error {
	if s.file != nil {
		s.run.SetGlobal("NB_LINE", int32(s.rows))
	}
	return s.file.Close()
}

func (s *lineSource) Abort() { _ = s.file.Close() }

func (s *lineSource) NewReader(l *component.Lane) component.ChunkReader {
	return &lineChunk{source: s, lane: l, parse: s.newParser(), out: l.Main.Emitter(), rejects: l.Rejects(l.Node.Schema, s.die)}
}

// lineChunk is some consecutive rows. A row's origin is its index in the chunk.
type lineChunk struct {
	source  *lineSource
	lane    *component.Lane
	parse   rowParser
	out     *component.Emitter
	rejects *component.Rejects

	lines   []line
	before  int64 // the number of rows in earlier chunks
	failure error // what ended the input, to be raised after the rows before it
}

func (c *lineChunk) Claim() (bool, error) {
	const chunkBytes = 64 << 10
	s := c.source
	c.lines, c.before = c.lines[:0], s.rows
	for size := 0; size < chunkBytes && !c.lane.Stopped(); {
		next, found, err := s.advance()
		if c.failure = err; !found {
			break
		}
		c.lines, size = append(c.lines, next), size+len(next.text)+1
	}
	if s.rows += int64(len(c.lines)); c.before == 0 && s.rows == 1 && s.rowEnd != "" && strings.ContainsAny(c.lines[0].text, "\r\n") {
		s.run.Noticef("%s is read as one row, since its lines do not end in the ROWSEPARATOR %q", s.name, s.rowEnd)
	}
	return len(c.lines) > 0 || c.failure != nil, nil
}

func (c *lineChunk) Emit() error {
	for i, line := range c.lines {
		row := c.out.Add(int64(i))
		reason := c.parse(c.out.Batch, row, line.text)
		if reason == nil {
			if !c.out.Emit() {
				return nil
			}
		} else if errors.Is(reason, errSkip) {
			continue
		} else if err := c.rejects.Add(c.out.Batch, row, reason, "", component.AtLine(text.Cause(reason), c.before+int64(i))); err != nil {
			return err
		}
	}
	return c.failure
}

func (c *lineChunk) Locate(origin int64) string {
	if origin < 0 || origin >= int64(len(c.lines)) {
		return c.source.name
	}
	return fmt.Sprintf("%s:%d", c.source.name, c.lines[origin].number)
}
