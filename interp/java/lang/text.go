package lang

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/jobscript/jobscript/interp/java/dates"
)

// Strings are UTF-8. Half a surrogate pair, which Java allows, takes the three bytes that UTF-8 would give its code.

// View returns b as a string without copying; b must not change while the string is in use.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Bytes returns the bytes of s without copying; they must not be changed.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// IsASCII reports whether byte offsets into s are also UTF-16 indexes.
func IsASCII(s string) bool {
	b := Bytes(s)
	var seen uint64
	for ; len(b) >= 32; b = b[32:] {
		seen |= binary.LittleEndian.Uint64(b) | binary.LittleEndian.Uint64(b[8:]) |
			binary.LittleEndian.Uint64(b[16:]) | binary.LittleEndian.Uint64(b[24:])
	}
	for ; len(b) >= 8; b = b[8:] {
		seen |= binary.LittleEndian.Uint64(b)
	}
	for _, c := range b {
		seen |= uint64(c)
	}
	return seen&0x8080808080808080 == 0
}

// Length is String.length: the number of UTF-16 code units.
func Length(s string) int {
	if IsASCII(s) {
		return len(s)
	}
	n := 0
	for _, c := range Bytes(s) {
		if c >= 0xF0 {
			n += 2
		} else if utf8.RuneStart(c) {
			n++
		}
	}
	return n
}

// Chars returns the UTF-16 code units of s.
func Chars(s string) []Char {
	chars := make([]Char, 0, len(s))
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if size == 1 && len(s) >= 3 && s[0] == 0xED {
			r, size = 0xD000|rune(s[1]&0x3F)<<6|rune(s[2]&0x3F), 3
		}
		if high, low := utf16.EncodeRune(r); r > 0xFFFF {
			chars = append(chars, Char(high), Char(low))
		} else {
			chars = append(chars, Char(r))
		}
		s = s[size:]
	}
	return chars
}

// FromChars is the inverse of [Chars].
func FromChars(chars []Char) string {
	text := make([]byte, 0, len(chars))
	for _, c := range chars {
		text = AppendChar(text, c)
	}
	return View(text)
}

// AppendChar appends c, joining it with the first half of a surrogate pair at the end of text.
func AppendChar(text []byte, c Char) []byte {
	if !utf16.IsSurrogate(rune(c)) {
		return utf8.AppendRune(text, rune(c))
	}
	if n := len(text) - 3; c >= 0xDC00 && n >= 0 && text[n] == 0xED && text[n+1]&0xF0 == 0xA0 {
		high := 0xD000 | rune(text[n+1]&0x3F)<<6 | rune(text[n+2]&0x3F)
		return utf8.AppendRune(text[:n], utf16.DecodeRune(high, rune(c)))
	}
	return append(text, 0xED, 0x80|byte(c>>6)&0x3F, 0x80|byte(c)&0x3F)
}

// HashString is String.hashCode.
func HashString(s string) int32 {
	var hash int32
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			for _, c := range Chars(s[i:]) {
				hash = 31*hash + int32(c)
			}
			break
		}
		hash = 31*hash + int32(s[i])
	}
	return hash
}

// CompareStrings is String.compareTo.
func CompareStrings(a, b string) int32 {
	i, n := 0, min(len(a), len(b))
	for i < n && a[i] == b[i] {
		i++
	}
	if i < n && a[i]|b[i] < utf8.RuneSelf {
		return int32(a[i]) - int32(b[i])
	}
	if i == n {
		return int32(Length(a[i:]) - Length(b[i:]))
	}
	for i > 0 && !utf8.RuneStart(a[i]) {
		i--
	}
	x, y := Chars(a[i:min(i+4, len(a))]), Chars(b[i:min(i+4, len(b))])
	if x[0] == y[0] && len(x) > 1 && len(y) > 1 {
		return int32(x[1]) - int32(y[1])
	}
	return int32(x[0]) - int32(y[0])
}

// Trim is String.trim.
func Trim(s string) string {
	for len(s) > 0 && s[0] <= ' ' {
		s = s[1:]
	}
	for len(s) > 0 && s[len(s)-1] <= ' ' {
		s = s[:len(s)-1]
	}
	return s
}

// AppendFloat appends Double.toString, or Float.toString when bits is 32.
func AppendFloat(text []byte, v float64, bits int) []byte {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return append(text, "NaN"...)
	case math.IsInf(v, 1):
		return append(text, "Infinity"...)
	case math.IsInf(v, -1):
		return append(text, "-Infinity"...)
	case size == 0 || size >= 1e-3 && size < 1e7:
		// No two numbers of up to 15 digits are the same double, so one that reads back as v is the shortest.
		if scaled := int64(size*1e4 + 0.5); bits == 64 && size != 0 && float64(scaled)/1e4 == size {
			return appendTenThousandths(text, v < 0, scaled)
		}
		text = strconv.AppendFloat(text, v, 'f', -1, bits)
		if v == math.Trunc(v) {
			text = append(text, ".0"...)
		}
		return text
	}
	var scratch [32]byte
	digits := strconv.AppendFloat(scratch[:0], v, 'E', -1, bits)
	if bytes.IndexByte(digits, '.') < 0 {
		// Java always prints two digits, and takes the pair closest to the value.
		digits = strconv.AppendFloat(scratch[:0], v, 'E', 1, bits)
	}
	mantissa, exponent, _ := bytes.Cut(digits, []byte{'E'})
	power, _ := strconv.Atoi(string(exponent))
	return strconv.AppendInt(append(append(text, mantissa...), 'E'), int64(power), 10)
}

func appendTenThousandths(text []byte, negative bool, scaled int64) []byte {
	if negative {
		text = append(text, '-')
	}
	fraction := scaled % 1e4
	text = append(AppendInteger(text, scaled/1e4), '.',
		byte('0'+fraction/1000), byte('0'+fraction/100%10), byte('0'+fraction/10%10), byte('0'+fraction%10))
	for text[len(text)-1] == '0' && text[len(text)-2] != '.' {
		text = text[:len(text)-1]
	}
	return text
}

// String is toString of the date's class, in the process's time zone.
func (d Date) String() string {
	pattern := [...]string{
		PlainDate: "EEE MMM dd HH:mm:ss zzz y", ZonedDate: "EEE MMM dd HH:mm:ss zzz y",
		SQLDate: "yyyy-MM-dd", SQLTime: "HH:mm:ss", Timestamp: "yyyy-MM-dd HH:mm:ss.SSS",
	}[d.Flavor]
	text := dates.MustCompile(pattern).Append(nil, d.Millis, time.Local)
	if d.Flavor == Timestamp {
		text = bytes.TrimSuffix(bytes.TrimSuffix(text, []byte{'0'}), []byte{'0'})
	}
	return View(text)
}

// Detach copies a string that may be a view, which would keep its whole buffer alive or see it reused.
func Detach(o Object) Object {
	if text, ok := o.(string); ok {
		return strings.Clone(text)
	}
	if view, ok := o.(interface{ Detached() Object }); ok {
		return view.Detached()
	}
	return o
}
