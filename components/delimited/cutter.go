package delimited

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// chunkSize weighs the cost of taking turns against keeping a chunk and its columns in a core's cache. Tests shrink it.
var chunkSize = 128 << 10

// MaxRowSize is the length of the longest row that is read.
const MaxRowSize = 128 << 20

// cutter cuts a stream into chunks of whole rows, looking at as little of each as it can, since it runs on one thread.
type cutter struct {
	r       io.Reader
	dialect Dialect // with its separators in the stream's character set
	// size, unless it is 0, is about how long the stream is, which spares a small file a large buffer.
	size    int64
	pending []byte
	lines   int64 // before the next chunk
	done    bool
	scratch tokens
}

// next returns a chunk in the memory of buffer, with the number of lines before it. At the end it is empty.
func (c *cutter) next(buffer []byte) (chunk []byte, lines int64, err error) {
	chunk, c.pending = append(buffer[:0], c.pending...), c.pending[:0]
	want := chunkSize
	if c.size > 0 && c.size < int64(want) {
		want = int(c.size)
	}
	for ; !c.done; want = min(max(len(chunk), chunkSize), MaxRowSize/4) {
		chunk = slices.Grow(chunk, want+want/8) // the spare room is for unescaped fields
		// A short read is taken as it comes while rows are short, so that a slow pipe streams.
		n, err := io.ReadAtLeast(c.r, chunk[len(chunk):len(chunk)+want], max(want-chunkSize, 1))
		if chunk, c.done = chunk[:len(chunk)+n], errors.Is(err, io.EOF) || err == io.ErrUnexpectedEOF && want > chunkSize; c.done { //nolint:errorlint // ReadAtLeast's own
			break
		} else if err != nil {
			return nil, c.lines, err
		}
		if end := c.lastRowEnd(chunk); end > 0 {
			chunk, c.pending = chunk[:end], append(c.pending, chunk[end:]...)
			break
		}
		if len(chunk) > MaxRowSize {
			return nil, c.lines, fmt.Errorf("the row at line %d is longer than %d MiB: check the row separator, and that quotes are closed", c.lines+1, MaxRowSize>>20)
		}
	}
	lines = c.lines
	c.lines += countLines(chunk, &c.dialect)
	return chunk, lines, nil
}

func countLines(text []byte, d *Dialect) int64 {
	n := bytes.Count(text, lang.Bytes(d.Row))
	if n == 0 && d.anyNewline() {
		n = bytes.Count(text, []byte{'\r'})
	}
	return int64(n)
}

// lastRowEnd returns where the last row that is surely complete ends, or 0.
func (c *cutter) lastRowEnd(text []byte) int {
	d := &c.dialect
	if d.anyNewline() {
		text = bytes.TrimSuffix(text, []byte{'\r'}) // its LF may follow
	}
	if len(d.Row) > 1 || strings.Contains(d.Field, d.Row) || d.Quote != 0 && len(d.Field) > 1 || strings.Contains(d.Field, "\r") {
		return c.lastRowEndBySplitting(text)
	}
	if d.Quote == 0 || bytes.IndexByte(text, d.Quote) < 0 {
		return c.afterLastSeparator(text)
	}
	lastQuote := bytes.LastIndexByte(text, d.Quote)
	for window := 256; ; window *= 16 {
		from := max(lastQuote-window, 0)
		end, outside := c.followQuotes(text[:lastQuote+1], from)
		if later := c.afterLastSeparator(text[lastQuote:]); outside && later > 0 {
			return lastQuote + later
		}
		if end > 0 || from == 0 {
			return end
		}
	}
}

func (c *cutter) afterLastSeparator(text []byte) int {
	if c.dialect.anyNewline() {
		return bytes.LastIndexAny(text, "\r\n") + 1
	}
	return bytes.LastIndexByte(text, c.dialect.Row[0]) + 1
}

// lastRowEndBySplitting serves separators that overlap, where only reading from the start can tell them apart.
func (c *cutter) lastRowEndBySplitting(text []byte) int {
	c.scratch.split(slices.Clip(text), &c.dialect)
	for row := c.scratch.rows() - 1; row > 0; row-- {
		if end := int(c.scratch.starts[row]); end+len(c.dialect.Field) < len(text) {
			return end
		}
	}
	return 0
}

// The states of reading CSV, as bits of a set.
const (
	atFieldStart = 1 << iota
	inPlainField
	inQuotes
	afterQuote
	afterBackslash
)

// followQuotes reads text from an offset in every state that it could be in there. Since a quote counts only at a
// field's start, the states agree after a field or two. It returns the last row end that all agree on, and whether
// all end outside quotes.
func (c *cutter) followQuotes(text []byte, from int) (rowEnd int, outside bool) {
	d, states := &c.dialect, atFieldStart
	if from > 0 {
		states = atFieldStart | inPlainField | inQuotes | afterQuote | afterBackslash
	}
	for at := from; at < len(text); at++ {
		b, next := text[at], 0
		endsRow := b == d.Row[0] || d.anyNewline() && b == '\r'
		follow := func(from, to int) {
			if states&from != 0 {
				next |= to
			}
		}
		follow(afterBackslash, inQuotes)
		switch {
		case b == d.Quote:
			follow(atFieldStart, inQuotes)
			follow(inPlainField, inPlainField)
			follow(inQuotes, afterQuote)
			if d.Backslash {
				follow(afterQuote, inPlainField)
			} else {
				follow(afterQuote, inQuotes)
			}
		case endsRow || b == d.Field[0]:
			follow(atFieldStart|inPlainField|afterQuote, atFieldStart)
			follow(inQuotes, inQuotes)
		case b == '\\' && d.Backslash:
			follow(atFieldStart|inPlainField|afterQuote, inPlainField)
			follow(inQuotes, afterBackslash)
		default:
			follow(atFieldStart|inPlainField|afterQuote, inPlainField)
			follow(inQuotes, inQuotes)
		}
		if states = next; endsRow && states == atFieldStart {
			rowEnd = at + 1
		}
	}
	return rowEnd, states&inQuotes == 0
}
