package textfile

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"github.com/jobscript/jobscript/components/internal/fixedwidth"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// maxRow bounds a row, so that a wrong separator cannot make one row of a huge file.
const maxRow = 256 << 20

// line is a row of a file, before it is parsed.
type line struct {
	text   []byte
	number int64
}

// window says which rows of a file are read.
type window struct {
	header, footer, limit int
	skipsEmpty            bool
	// headerSkipsEmpty leaves empty rows out of the header's count too.
	headerSkipsEmpty bool
}

// lines yields the rows within the window, each valid until the next. It ends early if the scanner fails.
func (w window) lines(scanner *bufio.Scanner) func() (line, bool) {
	var number int64
	var held []line // the rows that may turn out to be the footer
	return func() (line, bool) {
		for w.limit != 0 && scanner.Scan() {
			number++
			next := line{scanner.Bytes(), number}
			empty := w.skipsEmpty && len(next.text) == 0
			if w.header > 0 && (!empty || !w.headerSkipsEmpty) {
				w.header--
				continue
			}
			if empty {
				continue
			}
			if w.footer > 0 {
				if held = append(held, line{bytes.Clone(next.text), number}); len(held) <= w.footer {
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

// splitAt ends rows at a separator. As in Talend, "\n" stands for LF, CR LF and CR alike.
func splitAt(separator string) bufio.SplitFunc {
	return func(data []byte, atEnd bool) (int, []byte, error) {
		at, size := bytes.Index(data, lang.Bytes(separator)), len(separator)
		if separator == "\n" {
			searched := data
			if at >= 0 {
				searched = data[:at]
			}
			switch cr := bytes.IndexByte(searched, '\r'); {
			case cr < 0:
			case cr == at-1:
				at, size = cr, 2
			case cr < len(data)-1 || atEnd:
				at = cr
			}
		}
		switch {
		case at >= 0 && size > 0:
			return at + size, data[:at], nil
		case atEnd && len(data) > 0:
			return len(data), data, nil
		}
		return 0, nil, nil
	}
}

// splitEvery cuts rows of a fixed width.
func splitEvery(width int, ruler *fixedwidth.Ruler) bufio.SplitFunc {
	return func(data []byte, atEnd bool) (int, []byte, error) {
		size := ruler.Prefix(lang.View(data), width)
		switch {
		case len(data) == 0 || len(data)-size < utf8.UTFMax && !atEnd:
			return 0, nil, nil
		case size == 0:
			return 0, nil, fixedwidth.ErrSplit
		}
		return size, data[:size], nil
	}
}

// failFast ends a scan at a read error. A Scanner would first pass off the torn row as the last one.
type failFast struct {
	io.Reader
	err error
}

func (f *failFast) Read(p []byte) (int, error) {
	n, err := f.Reader.Read(p)
	if err != io.EOF {
		f.err = err
	}
	return n, err
}

func newScanner(in io.Reader, size int64, split bufio.SplitFunc) *bufio.Scanner {
	reader := &failFast{Reader: in}
	scanner := bufio.NewScanner(reader)
	scanner.Buffer(make([]byte, min(max(size+1, 512), 1<<16)), maxRow)
	scanner.Split(func(data []byte, atEnd bool) (int, []byte, error) { return split(data, atEnd && reader.err == nil) })
	return scanner
}
