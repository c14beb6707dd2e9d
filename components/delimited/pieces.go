package delimited

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
)

// minPiece leaves the first piece enough rows for checkSeparators, which sees no other piece.
const minPiece = 64 << 10

func (s *inputSettings) partitioning() *component.Partitioning {
	if s.stream.IsSet() || s.random.IsSet() {
		return &component.Partitioning{Why: "a stream, or rows picked at random, can be read only once"}
	}
	return &component.Partitioning{Kind: component.Split, Stat: s.stat, Divide: s.divide}
}

// divide cuts the file where rows seem to end. Whether they do is for Measure to find.
func (s *inputSettings) divide(r *component.Run, most int) ([]component.Piece, error) {
	if s.zipped || s.footer.Get(r) > 0 || s.limit.Or(r, -1) >= 0 {
		return nil, errors.New("with UNCOMPRESS, FOOTER or LIMIT a file cannot be read in pieces")
	}
	d, err := s.dialectFor(r)
	if err != nil {
		return nil, err
	} else if d.Row != "\n" && d.Row != "\r\n" || strings.ContainsAny(d.Field, "\r\n") || s.csv && len(d.Field) != 1 {
		return nil, errors.New("with these separators a row's start cannot be found in the middle of the file")
	}
	path := s.path.Get(r)
	file, err := openFile(r, path, true)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if file.Size() == 0 { // or one that the system makes up as it is read
		return nil, fmt.Errorf("%s is empty", path)
	}
	if raw, _ := infile.Raw(file, s.charset.Get(r), r.Env.Policy); !infile.IsUnconverted(raw) {
		return nil, errors.New("text in this character set cannot be read from the middle")
	}
	var pieces []component.Piece
	size, window := file.Size(), make([]byte, minPiece)
	for from := int64(0); from < size; from = pieces[len(pieces)-1].To {
		to := from + max(size/int64(most)+1, minPiece)
		for found := false; !found && to < size; {
			n, err := file.ReadAt(window, to)
			if n == 0 {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			end := likelyRowEnd(window[:n], d)
			found = end > 0
			to += int64(cmp.Or(end, n))
		}
		pieces = append(pieces, component.Piece{Path: path, Size: size, From: from, To: min(to, size)})
	}
	return pieces, nil
}

// likelyRowEnd returns the end of a row in text from the middle of a file, or 0. It is sure unless quotes leave it open.
func likelyRowEnd(text []byte, d Dialect) int {
	for window := 256; d.Quote != 0 && window <= minPiece; window *= 16 {
		lines := text[:bytes.LastIndexByte(text[:min(window, len(text))], '\n')+1]
		if end, _ := (&cutter{dialect: d}).followQuotes(lines, 1); end > 0 && lines[end-1] == '\n' {
			return end
		}
	}
	if at := bytes.Index(text, []byte(d.Row)); at >= 0 {
		return at + len(d.Row)
	}
	return 0
}

// Confine implements [component.PieceReader].
func (in *input) Confine(piece component.Piece) error {
	if len(in.parts) != 1 || in.file.Size() != piece.Size {
		return fmt.Errorf("%s has changed", piece.Path)
	}
	p, section := in.parts[0], io.LimitReader(in.file, piece.To-piece.From)
	if piece.From == 0 {
		p.open = func() (io.Reader, error) { return section, nil }
		return in.start(p)
	}
	if err := in.start(p); err != nil { // the byte order mark decides the character set
		return err
	}
	p.cutter = &cutter{r: section, dialect: p.cutter.dialect, lines: piece.Before.Lines}
	p.probed, in.numbered = true, piece.Before.Rows
	_, err := in.file.Seek(piece.From, io.SeekStart)
	return err
}

// Measure implements [component.PieceReader].
func (in *input) Measure(piece component.Piece) (extent component.Extent, err error) {
	if err := in.Confine(piece); err != nil {
		return extent, err
	}
	c, isLast := in.parts[0].cutter, piece.To == piece.Size
	var t tokens
	var chunk []byte
	for {
		if chunk, _, err = c.next(chunk); len(chunk) == 0 {
			break
		}
		if c.done && !isLast && c.dialect.Quote != 0 {
			if end, _ := c.followQuotes(chunk, 0); end != len(chunk) {
				return extent, fmt.Errorf("%s would be cut inside a quoted field that holds a line break", piece.Path)
			}
		}
		t.split(chunk, &c.dialect)
		extent.Rows += int64(t.rows())
	}
	if err == nil && piece.From == 0 && extent.Rows == 0 && !isLast {
		err = fmt.Errorf("the header of %s is longer than a piece", piece.Path)
	}
	extent.Lines = c.lines
	return extent, err
}
