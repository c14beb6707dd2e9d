package charset

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

const replacement = "\uFFFD"

type byteTable struct {
	runes      [256]rune
	bytes      []int16 // by code point; -1 where the set has no such character
	keepsASCII bool
}

func newByteTable(c *Charset) *byteTable {
	t := &byteTable{keepsASCII: true}
	highest := rune(0)
	for b := range t.runes {
		r := utf8.RuneError
		switch set, mapped := c.encoding.(*charmap.Charmap); {
		case !mapped && b < utf8.RuneSelf, strings.HasPrefix(c.Name, "ISO-8859-") && b < 0xA0:
			r = rune(b)
		case mapped:
			r = set.DecodeByte(byte(b))
		}
		t.runes[b], t.keepsASCII = r, t.keepsASCII && (b >= utf8.RuneSelf || r == rune(b))
		if r != utf8.RuneError {
			highest = max(highest, r)
		}
	}
	t.bytes = slices.Repeat([]int16{-1}, int(highest)+1)
	for b, r := range t.runes {
		if r != utf8.RuneError {
			t.bytes[r] = int16(b)
		}
	}
	return t
}

// asciiPrefix returns the number of ASCII bytes that text starts with.
func asciiPrefix(text []byte) int {
	n := 0
	for n+8 <= len(text) && binary.LittleEndian.Uint64(text[n:])&0x8080808080808080 == 0 {
		n += 8
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// output collects converted text and the place of the first fault.
type output struct {
	text     []byte
	firstBad int
}

func (o *output) fault(offset int) {
	if o.firstBad < 0 {
		o.firstBad = offset
	}
}

func (o *output) replace() {
	o.fault(len(o.text))
	o.text = append(o.text, replacement...)
}

// Decode appends src as UTF-8, with U+FFFD where Java puts one. firstBad is the offset in out of the first
// replacement, or -1. src must end at the end of a character.
func (c *Charset) Decode(dst, src []byte) (out []byte, firstBad int) {
	o := output{slices.Grow(dst, len(src)), -1}
	switch {
	case c.table != nil:
		o.decodeBytes(c.table, src)
	case c.IsUTF8():
		o.decodeUTF8(src)
	case c.Name == "UTF-16" && bytes.HasPrefix(src, []byte{0xFF, 0xFE}):
		o.decodeUTF16(binary.LittleEndian, src[2:])
	case c.Name == "UTF-16LE":
		o.decodeUTF16(binary.LittleEndian, src)
	case strings.HasPrefix(c.Name, "UTF-16"):
		o.decodeUTF16(binary.BigEndian, bytes.TrimPrefix(src, c.BOM()))
	default:
		text, _ := c.encoding.NewDecoder().Bytes(src) // decoders replace instead of failing
		if i := bytes.Index(text, []byte(replacement)); i >= 0 {
			o.fault(len(dst) + i)
		}
		o.text = append(o.text, text...)
	}
	return o.text, o.firstBad
}

func (o *output) decodeBytes(t *byteTable, src []byte) {
	for len(src) > 0 {
		if t.keepsASCII && src[0] < utf8.RuneSelf {
			n := asciiPrefix(src)
			o.text, src = append(o.text, src[:n]...), src[n:]
			continue
		}
		if r := t.runes[src[0]]; r == utf8.RuneError {
			o.replace()
		} else {
			o.text = utf8.AppendRune(o.text, r)
		}
		src = src[1:]
	}
}

func (o *output) decodeUTF8(src []byte) {
	if utf8.Valid(src) {
		o.text = append(o.text, src...)
		return
	}
	for len(src) > 0 {
		r, size := utf8.DecodeRune(src)
		if r == utf8.RuneError && size == 1 {
			o.replace()
			size = malformedLength(src)
		} else {
			o.text = append(o.text, src[:size]...)
		}
		src = src[size:]
	}
}

// malformedLength is how many bytes one replacement stands for: the start of a character, or half a surrogate pair.
func malformedLength(src []byte) int {
	size := 1
	for size < len(src) && (!utf8.FullRune(src[:size+1]) || src[0] == 0xED && size < 3 && !utf8.RuneStart(src[size])) {
		size++
	}
	return size
}

func (o *output) decodeUTF16(order binary.ByteOrder, src []byte) {
	for len(src) >= 2 {
		r, size := rune(order.Uint16(src)), 2
		if r >= 0xD800 && r < 0xDC00 {
			if size = min(4, len(src)); size == 4 && order.Uint16(src[2:])&0xFC00 == 0xDC00 {
				r = utf16.DecodeRune(r, rune(order.Uint16(src[2:])))
			}
		}
		if src = src[size:]; utf16.IsSurrogate(r) {
			o.replace()
		} else {
			o.text = utf8.AppendRune(o.text, r)
		}
	}
	if len(src) > 0 {
		o.replace()
	}
}

// Encode appends the UTF-8 text src in this set, with ? for a character that the set lacks. firstBad is the offset in
// src of the first such character, or -1. It writes no byte order mark.
func (c *Charset) Encode(dst, src []byte) (out []byte, firstBad int) {
	if c.IsUTF8() && utf8.Valid(src) {
		return append(dst, src...), -1
	}
	o := output{slices.Grow(dst, len(src)), -1}
	var encoder *encoding.Encoder
	if c.table == nil && !c.IsUTF8() && !strings.HasPrefix(c.Name, "UTF-16") {
		encoder = c.encoding.NewEncoder()
		if text, err := encoder.Bytes(src); err == nil && utf8.Valid(src) {
			return append(dst, text...), -1
		}
	}
	for at := 0; at < len(src); {
		if c.table != nil && c.table.keepsASCII && src[at] < utf8.RuneSelf {
			n := asciiPrefix(src[at:])
			o.text, at = append(o.text, src[at:at+n]...), at+n
			continue
		}
		r, size := utf8.DecodeRune(src[at:])
		malformed := r == utf8.RuneError && size == 1
		if malformed {
			size = malformedLength(src[at:])
		}
		if malformed || !o.encodeRune(c, encoder, r) {
			o.fault(at)
			o.encodeRune(c, encoder, '?')
		}
		at += size
	}
	return o.text, o.firstBad
}

func (o *output) encodeRune(c *Charset, encoder *encoding.Encoder, r rune) bool {
	switch {
	case c.table != nil:
		if int(r) >= len(c.table.bytes) || c.table.bytes[r] < 0 {
			return false
		}
		o.text = append(o.text, byte(c.table.bytes[r]))
	case encoder != nil:
		text, err := encoder.String(string(r))
		o.text = append(o.text, text...)
		return err == nil
	case c.IsUTF8():
		o.text = utf8.AppendRune(o.text, r)
	default:
		var order binary.AppendByteOrder = binary.BigEndian
		if c.Name == "UTF-16LE" {
			order = binary.LittleEndian
		}
		for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
			o.text = order.AppendUint16(o.text, unit)
		}
	}
	return true
}
