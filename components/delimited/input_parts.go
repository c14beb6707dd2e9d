package delimited

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/policy"
	"github.com/jobscript/jobscript/interp/text"
)

// input is an open tFileInputDelimited.
type input struct {
	*inputSettings
	run        *component.Run
	dialect    Dialect
	set        *charset.Charset
	parsers    []*text.Parser
	skip, most int // most is negative for no limit
	picked     map[int64]bool

	file  file // nil for a stream, or if it is missing
	found bool
	parts []*part // those not yet read to their end
	read  atomic.Int64
	// numbered counts the rows of the chunks that have been sequenced.
	numbered int64
}

// part is one stream of rows.
type part struct {
	name   string
	size   int64 // 0 if it is not known
	open   func() (io.Reader, error)
	set    *charset.Charset
	cutter *cutter
	layout batch.Schema // of the Dynamic column
	probed bool
	rows   int64 // in the chunks that have been sequenced
	full   atomic.Bool
}

// start opens a part and takes its header away.
func (in *input) start(p *part) error {
	stream, err := p.open()
	if err != nil {
		return err
	}
	raw, set := infile.Raw(stream, in.set, in.run.Env.Policy)
	p.set, p.cutter = set, &cutter{r: raw, dialect: in.dialect, size: p.size}
	for _, separator := range []*string{&p.cutter.dialect.Field, &p.cutter.dialect.Row} {
		encoded, _ := set.Encode(nil, []byte(*separator))
		*separator = string(encoded)
	}
	dynamic, skip := in.run.Node.Schema.Dynamic(), in.skip
	if dynamic >= 0 {
		skip = max(skip, 1)
	}
	everyRow := p.cutter.dialect
	everyRow.SkipEmpty = false
	var t tokens
	for skip > 0 {
		chunk, lines, err := p.cutter.next(nil)
		if len(chunk) == 0 {
			return err
		}
		t.split(chunk, &everyRow)
		rows := min(skip, t.rows())
		if err := in.checkHeader(p, &t, rows); err != nil {
			return err
		}
		if skip -= rows; skip == 0 && dynamic >= 0 {
			if err := in.nameFields(p, t.row(nil, rows-1), dynamic); err != nil {
				return fmt.Errorf("%s:%d: %w", p.name, lines+int64(rows), err)
			}
		} else if skip == 0 {
			if err := infile.CheckOrder(in.run, p.name, t.row(nil, rows-1)); err != nil {
				return err
			}
		}
		header := chunk[:t.starts[rows]]
		p.cutter.pending, p.cutter.lines = slices.Concat(chunk[len(header):], p.cutter.pending), lines+countLines(header, &everyRow)
	}
	return nil
}

// checkHeader keeps a header from swallowing the data.
func (in *input) checkHeader(p *part, t *tokens, rows int) error {
	for _, f := range t.faults {
		if f.row < rows && f.err == errUnclosedQuote && !in.run.LikeTalend(policy.Quotes) { //nolint:errorlint // never wrapped
			return policy.Refuse(policy.Quotes, "%s: in the header, %w", p.name, f.err)
		}
	}
	if t.rows() == 1 {
		return in.checkRowSeparator(p, t)
	}
	return nil
}

func (in *input) nameFields(p *part, names []string, dynamic int) error {
	column := in.run.Node.Schema[dynamic]
	for _, raw := range names[min(dynamic, len(names)):] {
		decoded, bad := infile.Decode(new([]byte), []byte(raw), p.set, in.run.Env.Policy)
		if bad >= 0 {
			return infile.NotDecodable(p.set)
		}
		field := batch.NewColumn(string(decoded), lang.StringType)
		if !in.asIs {
			field.Name = joinWords(field.Name)
		}
		if field.Length = 100; column.Length > 0 {
			field.Length = column.Length
		}
		p.layout = append(p.layout, field)
	}
	if !in.csv && p == in.parts[0] {
		in.read.Add(1) // Talend counts the line of names
	}
	return nil
}

// joinWords turns each run of spaces, dots and hyphens into one underscore.
func joinWords(name string) string {
	var joined []byte
	inRun := false
	for _, c := range []byte(name) {
		separates := c == ' ' || c == '.' || c == '-'
		if !separates {
			joined = append(joined, c)
		} else if !inRun {
			joined = append(joined, '_')
		}
		inRun = separates
	}
	return string(joined)
}

// claim returns the next chunk of any part.
func (in *input) claim(buffer []byte) (p *part, chunk []byte, lines int64, err error) {
	for ; len(in.parts) > 0; in.parts = in.parts[1:] {
		if p = in.parts[0]; p.cutter == nil {
			if err := in.start(p); err != nil {
				return nil, nil, 0, err
			}
		}
		if p.full.Load() {
			continue
		}
		if chunk, lines, err = p.cutter.next(buffer); err != nil {
			return nil, nil, 0, fmt.Errorf("%s: %w", p.name, err)
		} else if len(chunk) > 0 {
			return p, chunk, lines, nil
		}
	}
	return nil, nil, 0, nil
}

// checkRowSeparator refuses a file that is read as one row although it has lines.
func (in *input) checkRowSeparator(p *part, t *tokens) error {
	whole := bytes.TrimRight(t.text[:t.size], "\r\n")
	if t.ended || in.dialect.anyNewline() || !strings.ContainsAny(in.dialect.Row, "\r\n") || !bytes.ContainsAny(whole, "\r\n") ||
		in.run.LikeTalend(policy.DroppedRows) {
		return nil
	}
	return policy.Refuse(policy.DroppedRows, `the lines of %s do not end with the row separator %q: "\n" matches every kind of line ending`, p.name, in.dialect.Row)
}

// checkSeparators refuses a file whose first rows plainly use other separators than the job's. Talend would read each
// line into the first column and leave the others empty.
func (in *input) checkSeparators(p *part, t *tokens) error {
	if t.rows() == 1 && in.skip == 0 {
		if err := in.checkRowSeparator(p, t); err != nil {
			return err
		}
	}
	columns, sample := len(in.run.Node.Schema), min(t.rows(), 20)
	if columns < 2 || sample == 0 || in.run.LikeTalend(policy.DroppedRows) {
		return nil
	}
	for _, other := range []string{",", ";", "\t", "|"} {
		fits, unsplit := other != in.dialect.Field, 0
		for row := range sample {
			if line := t.text[t.starts[row]:t.starts[row+1]]; len(bytes.TrimSpace(line)) > 0 {
				fits = fits && bytes.Count(line, []byte(other)) >= columns-1
				unsplit += int(batch.Bit(t.width(row) == 1))
			}
		}
		if fits && 2*unsplit > sample {
			return policy.Refuse(policy.DroppedRows, "the fields of %s are separated by %q, but FIELDSEPARATOR is %q", p.name, other, in.dialect.Field)
		}
	}
	return nil
}

func (in *input) End() error {
	if in.found {
		in.run.SetGlobal("NB_LINE", int32(in.read.Load()))
	}
	return in.close()
}

func (in *input) Abort() { _ = in.close() }

func (in *input) close() error {
	if in.file == nil {
		return nil
	}
	return in.file.Close()
}
