package remote

import (
	"bufio"
	"bytes"
	"io"
)

// WithLineEnds returns text with every line ended as given. What holds a zero byte near its start is no text, and is
// returned as it is.
func WithLineEnds(from io.Reader, ending string) (converted io.Reader, isText bool) {
	const sample = 8 << 10
	lines := bufio.NewReaderSize(from, sample)
	start, err := lines.Peek(sample)
	if err != nil && err != io.EOF {
		return &lineEnds{err: err}, false
	}
	if bytes.IndexByte(start, 0) >= 0 {
		return lines, false
	}
	return &lineEnds{lines: lines, ending: ending}, true
}

type lineEnds struct {
	lines  *bufio.Reader
	ending string
	ready  bytes.Buffer
	err    error
}

func (l *lineEnds) Read(p []byte) (int, error) {
	for l.ready.Len() < len(p) && l.err == nil {
		var line []byte
		var more bool
		if line, l.err = l.lines.ReadSlice('\n'); l.err == bufio.ErrBufferFull {
			if line, more = bytes.CutSuffix(line, []byte("\r")); more {
				_ = l.lines.UnreadByte() // a line feed may follow
			}
			l.err = nil
		}
		if line, more = bytes.CutSuffix(line, []byte("\n")); more {
			l.ready.Write(bytes.TrimSuffix(line, []byte("\r")))
			l.ready.WriteString(l.ending)
		} else {
			l.ready.Write(line)
		}
	}
	if l.ready.Len() == 0 {
		return 0, l.err
	}
	return l.ready.Read(p)
}
