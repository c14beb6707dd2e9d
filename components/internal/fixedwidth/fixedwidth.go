// Package fixedwidth cuts and pads the fields of positional text.
package fixedwidth

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Rest is the width, written *, of a field that takes the rest of the text.
const Rest = math.MaxInt32

// Side is the side of its field that a value keeps to, or the part of a value that is kept.
type Side byte

// The sides, as Talend spells them.
const (
	Left   Side = 'L'
	Centre Side = 'C'
	Right  Side = 'R'
	Middle Side = 'M'
	All    Side = 'A'
)

// Field is the format of one column.
type Field struct {
	Width   int
	Padding string // one character; none to leave the text as it is
	Align   Side
	Keep    Side
}

// ParseWidth reads a number or *.
func ParseWidth(width string) (int, error) {
	if width = strings.TrimSpace(width); width == "*" {
		return Rest, nil
	}
	number, err := strconv.ParseUint(width, 10, 30)
	if err != nil {
		return 0, fmt.Errorf("%q is neither a width nor *", width)
	}
	return int(number), nil
}

// ParsePattern reads widths that are separated by commas.
func ParsePattern(pattern string) ([]Field, error) {
	var fields []Field
	for item := range strings.SplitSeq(strings.TrimRight(pattern, ","), ",") {
		width, err := ParseWidth(item)
		if err != nil {
			return nil, err
		}
		fields = append(fields, Field{Width: width})
	}
	return fields, nil
}

// Ruler measures text in Java's characters, or in the bytes of a character set. Each thread needs its own.
type Ruler struct {
	Bytes *charset.Charset
	// Runes counts a character outside the Basic Multilingual Plane as one, not as two.
	Runes   bool
	scratch []byte
}

// advance returns the length of the longest prefix of s that is at most width wide, and how wide it is.
func (r *Ruler) advance(s string, width int) (size, taken int) {
	if prefix := s[:min(width, len(s))]; r.Bytes == nil && lang.IsASCII(prefix) {
		return len(prefix), len(prefix)
	}
	for size < len(s) {
		c, length := utf8.DecodeRuneInString(s[size:])
		units := utf16.RuneLen(c)
		if r.Bytes != nil {
			r.scratch, _ = r.Bytes.Encode(r.scratch[:0], lang.Bytes(s[size:size+length]))
			units = len(r.scratch)
		} else if r.Runes {
			units = 1
		}
		if taken+units > width {
			break
		}
		size, taken = size+length, taken+units
	}
	return size, taken
}

// Prefix returns the length of the longest prefix of s that fits in width.
func (r *Ruler) Prefix(s string, width int) int {
	size, _ := r.advance(s, width)
	return size
}

// ErrSplit says that the widths do not suit the text.
var ErrSplit = errors.New("a field ends in the middle of a character")

// Cut appends the fields that start within line, or at its very end. They are views into it.
func (r *Ruler) Cut(values []string, line string, fields []Field) ([]string, error) {
	for i := range fields {
		size, taken := r.advance(line, fields[i].Width)
		if values, line = append(values, line[:size]), line[size:]; taken == fields[i].Width {
			continue
		}
		if line != "" {
			return values, ErrSplit
		}
		break
	}
	return values, nil
}

// Unpad removes the padding from a value.
func (f *Field) Unpad(value string) string {
	if f.Align != Left {
		value = strings.TrimLeft(value, f.Padding)
	}
	if f.Align != Right {
		value = strings.TrimRight(value, f.Padding)
	}
	return value
}

// Append appends a value, padded or cut to the field's width. A character that would be cut in two is left out.
// fits is false if the value was too long and was kept whole.
func (r *Ruler) Append(out []byte, value string, f *Field) (appended []byte, fits bool) {
	_, width := r.advance(value, Rest)
	if excess := width - f.Width; excess > 0 && f.Keep != All {
		skip := 0
		switch f.Keep {
		case Right:
			skip = excess
		case Middle:
			skip = excess / 2
		default:
		}
		size, taken := r.advance(value, skip)
		if taken < skip {
			_, length := utf8.DecodeRuneInString(value[size:])
			size += length
		}
		value = value[size:]
		size, width = r.advance(value, f.Width)
		value = value[:size]
	}
	missing, before := max(f.Width-width, 0), 0
	switch f.Align {
	case Right:
		before = missing
	case Centre:
		before = missing / 2
	default:
	}
	return f.pad(append(f.pad(out, before), value...), missing-before), width <= f.Width
}

func (f *Field) pad(out []byte, count int) []byte {
	for range count {
		out = append(out, f.Padding...)
	}
	return out
}
