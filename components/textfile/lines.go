package textfile

import (
	"bufio"
	"io"
	"unicode/utf8"

	"github.com/jobscript/jobscript/components/internal/fixedwidth"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// line is a row of a file, before it is parsed.
type line struct {
	text   string
	number int64
}

// window says which rows of a file are read.
type window struct {
	header, footer, limit int
	skipsEmpty            bool
	// headerSkipsEmpty leaves empty rows out of the header's count too.
	headerSkipsEmpty bool
}

// rowScanner cuts a stream into rows of one field each.
type rowScanner interface {
	Next() bool
	Fields() []string
	Line() int64
	Err() error
}

// lines yields the rows within the window. It ends early if the scanner fails.
func (w window) lines(scanner rowScanner) func() (line, bool) {
	var held []line // the rows that may turn out to be the footer
	return func() (line, bool) {
		for w.limit != 0 && scanner.Next() {
			next := line{scanner.Fields()[0], scanner.Line()}
			empty := w.skipsEmpty && next.text == ""
			if w.header > 0 && (!empty || !w.headerSkipsEmpty) {
				w.header--
				continue
			}
			if empty {
				continue
			}
			if w.footer > 0 {
				if held = append(held, next); len(held) <= w.footer {
					continue
				}
				next, held = held[0], held[1:]
			}
			w.limit--
			return next, true
		}
		return line{}, false
	}
}

// widthScanner cuts rows that have no separator, but a fixed width.
type widthScanner struct {
	reader *bufio.Reader
	ruler  fixedwidth.Ruler
	width  int
	row    [1]string
	number int64
	err    error
}

func (s *widthScanner) Next() bool {
	ahead, err := s.reader.Peek(s.width * utf8.UTFMax)
	if err != nil && err != io.EOF {
		s.err = err
	}
	size := s.ruler.Prefix(lang.View(ahead), s.width)
	if size == 0 && len(ahead) > 0 {
		s.err = fixedwidth.ErrSplit
	}
	s.row[0], s.number = string(ahead[:size]), s.number+1
	_, _ = s.reader.Discard(size) // it has been peeked at
	return size > 0 && s.err == nil
}

func (s *widthScanner) Fields() []string { return s.row[:] }

func (s *widthScanner) Line() int64 { return s.number }

func (s *widthScanner) Err() error { return s.err }
