package delimited

import (
	"errors"
	"slices"
	"strings"
	"unsafe"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	errUnclosedQuote  = errors.New("a quote is never closed")
	errTextAfterQuote = errors.New("text follows a closing quote; a quote inside a field has to be escaped")
)

// span is a field's place in the text.
type span struct{ start, end int32 }

// in builds the string by hand, because the checks of slicing cost as much as the rest of finding a field.
func (s span) in(text []byte) string {
	header := struct {
		data unsafe.Pointer
		size int
	}{unsafe.Add(unsafe.Pointer(unsafe.SliceData(text)), s.start), int(s.end - s.start)}
	return *(*string)(unsafe.Pointer(&header))
}

type fault struct {
	row int
	err error
}

// tokens is some text cut into rows and fields. Its memory is reused from one chunk to the next.
type tokens struct {
	// text is the chunk, followed by the fields that had to be unescaped.
	text []byte
	size int // of the chunk
	// marks are the offsets of the bytes that could end a field, after a first one of -1.
	marks []int32
	// stride is the number of marks in each row of a grid, which has no fields. Otherwise it is 0.
	stride int
	fields []span
	// firstField and starts have an item for each row and one more: its first field, and its offset in the text.
	firstField, starts []int32
	faults             []fault
	// ended says that the last row had its separator.
	ended bool
}

func (t *tokens) rows() int { return len(t.firstField) - 1 }

func (t *tokens) width(row int) int { return int(t.firstField[row+1] - t.firstField[row]) }

func (t *tokens) view(field span) string { return field.in(t.text) }

// row returns the fields of a row, in the memory of texts.
func (t *tokens) row(texts []string, row int) []string {
	if texts = batch.Resized(texts[:0], t.width(row)); t.stride > 0 {
		t.gridFields(texts, row*t.stride, 1)
		return texts
	}
	for i := range texts {
		texts[i] = t.view(t.fields[int(t.firstField[row])+i])
	}
	return texts
}

// column returns one field of the first n rows, "" where a row is too short.
func (t *tokens) column(texts []string, column, n int) []string {
	switch texts = batch.Resized(texts[:0], n); {
	case t.stride > 0 && column < t.width(0):
		t.gridFields(texts, column, t.stride)
	case t.stride > 0:
		clear(texts)
	default:
		text, first, fields := t.text, t.firstField[:n+1], t.fields
		for row := range texts {
			if at := first[row] + int32(column); at < first[row+1] {
				texts[row] = fields[at].in(text)
			} else {
				texts[row] = ""
			}
		}
	}
	return texts
}

// split cuts text, which it may append to.
func (t *tokens) split(text []byte, d *Dialect) {
	set := markSet{d.Row[0], d.Row[0], d.Row[0], d.Row[0]}
	if d.anyNewline() {
		set[1] = '\r'
	}
	if d.Field != "" {
		set[2] = d.Field[0]
	}
	if d.Quote != 0 {
		set[3] = d.Quote
	}
	text = slices.Grow(text, 1) // an empty last field must not point past the allocation
	t.text, t.size, t.marks = text, len(text), appendMarks(append(t.marks[:0], -1), text, set)
	t.stride, t.faults = 0, t.faults[:0]
	simple := len(d.Field) == 1 && d.anyNewline() && !d.Backslash && d.Field != "\n" && d.Field != "\r"
	if simple && t.findGrid(d) {
		return
	}
	t.fields, t.firstField, t.starts = batch.Resized(t.fields[:0], len(t.marks)), append(t.firstField[:0], 0), append(t.starts[:0], 0)
	s := splitter{tokens: t, Dialect: d, mark: 1}
	for ; int(s.at) < t.size; s.anyRow() {
		if simple {
			s.simpleRows()
		}
	}
	t.fields = t.fields[:t.firstField[t.rows()]]
}

// splitter is the position between two rows.
type splitter struct {
	*tokens
	*Dialect
	at   int32
	mark int // the first that is not before at
}

// simpleRows is the fast path. It stops before a row that is empty, or has an escape, a fault or no ending.
func (s *splitter) simpleRows() {
	text, marks, fields := s.text[:s.size], s.marks, s.fields
	separator, quote := s.Field[0], s.Quote
	count, start := s.firstField[s.rows()], s.at
	for i := s.mark; i < len(marks); i++ {
		at := marks[i]
		c, field := text[at], span{start, at}
		if c == quote {
			if at != start {
				continue
			}
			for i++; i < len(marks) && text[marks[i]] != quote; {
				i++
			}
			if i+1 >= len(marks) || marks[i+1] != marks[i]+1 {
				return
			}
			field, at = span{start + 1, marks[i]}, marks[i+1]
			if c, i = text[at], i+1; c == quote {
				return
			}
		}
		fields[count] = field
		if count, start = count+1, at+1; c == separator {
			continue
		}
		if at == s.at {
			return
		}
		if c == '\r' && int(start) < len(text) && text[start] == '\n' {
			start, i = start+1, i+1
		}
		s.firstField, s.starts = append(s.firstField, count), append(s.starts, start)
		s.at, s.mark, s.ended = start, i+1, true
	}
}

// anyRow takes the next row, if there is one.
func (s *splitter) anyRow() {
	rowStart, count := s.at, s.firstField[s.rows()]
	if int(rowStart) == s.size {
		return
	}
	for {
		field, quoted := span{start: s.at}, s.Quote != 0 && int(s.at) < s.size && s.text[s.at] == s.Quote
		if quoted {
			field = s.quoted()
		}
		after := s.at
		end, endsRow := s.toSeparator()
		if !quoted {
			field.end = end
		} else if lang.Trim(s.view(span{after, end})) != "" {
			s.faults = append(s.faults, fault{s.rows(), errTextAfterQuote})
		}
		s.fields[count] = field
		if count++; !endsRow {
			continue
		}
		if s.ended = end < s.at; end == rowStart && s.SkipEmpty {
			s.starts[s.rows()] = s.at
		} else {
			s.firstField, s.starts = append(s.firstField, count), append(s.starts, s.at)
		}
		return
	}
}

// toSeparator moves past the next separator and returns where it began.
func (s *splitter) toSeparator() (end int32, endsRow bool) {
	for ; s.mark < len(s.marks); s.mark++ {
		if end = s.marks[s.mark]; end < s.at {
			continue
		}
		rest := lang.View(s.text[end:s.size])
		row := s.rowSeparatorAt(rest)
		isField := s.Field != "" && strings.HasPrefix(rest, s.Field) && (row == 0 || !s.RowFirst)
		if isField || row > 0 {
			if s.at = end + int32(row); isField {
				s.at = end + int32(len(s.Field))
			}
			for s.mark < len(s.marks) && s.marks[s.mark] < s.at {
				s.mark++
			}
			return end, !isField
		}
	}
	s.at = int32(s.size)
	return s.at, true
}

// rowSeparatorAt returns the length of the row separator that text starts with, or 0.
func (d *Dialect) rowSeparatorAt(text string) int {
	switch {
	case strings.HasPrefix(text, d.Row):
		return len(d.Row)
	case d.anyNewline() && strings.HasPrefix(text, "\r\n"):
		return 2
	case d.anyNewline() && text[0] == '\r':
		return 1
	}
	return 0
}

// quoted moves past a quoted field and returns its unescaped text.
func (s *splitter) quoted() span {
	start, unescaped := s.at+1, int32(len(s.text))
	literal := start // where the text that has not been copied begins
	finish := func(end int32) span {
		if literal == start {
			return span{start, end}
		}
		s.text = append(s.text, s.text[literal:end]...)
		return span{unescaped, int32(len(s.text))}
	}
	for at := start; int(at) < s.size; at++ {
		c, hasNext := s.text[at], int(at)+1 < s.size
		switch {
		case hasNext && (s.Backslash && c == '\\' || !s.Backslash && c == s.Quote && s.text[at+1] == c):
			meant := s.text[at+1]
			if i := strings.IndexByte("nrtbfeva", meant); i >= 0 && s.Backslash {
				meant = "\n\r\t\b\f\x1b\v\a"[i]
			}
			s.text = append(append(s.text, s.text[literal:at]...), meant)
			at++
			literal = at + 1
		case c == s.Quote:
			s.at = at + 1
			return finish(at)
		}
	}
	s.faults, s.at = append(s.faults, fault{s.rows(), errUnclosedQuote}), int32(s.size)
	return finish(s.at)
}
