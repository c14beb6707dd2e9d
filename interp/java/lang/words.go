package lang

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
	"unsafe"

	"github.com/jobscript/jobscript/interp/java/decimal"
)

// Short texts are handled a word at a time, because a loop or a memmove over a length that changes with each row
// mispredicts. That reads past the text's end, which is harmless as long as it stays within the page.

const pageSize = 4096

// withinPage is false for a nil pointer too.
func withinPage(s string, size uintptr) bool {
	return (uintptr(unsafe.Pointer(unsafe.StringData(s)))-1)%pageSize < pageSize-size
}

// Word returns a text of 1 to 8 bytes as a little-endian number.
//
//go:norace
//go:nocheckptr
func Word(s string) uint64 {
	if !withinPage(s, 8) {
		return wordAtPageEnd(s)
	}
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Pointer(unsafe.StringData(s)))[:]) & (^uint64(0) >> ((64 - 8*uint(len(s))) & 63))
}

func wordAtPageEnd(s string) uint64 {
	var word [8]byte
	copy(word[:], s)
	return binary.LittleEndian.Uint64(word[:])
}

// AppendText is append(text, s...). It may overwrite up to 16 bytes of text's spare capacity.
//
//go:norace
//go:nocheckptr
func AppendText(text []byte, s string) []byte {
	from, n := unsafe.Pointer(unsafe.StringData(s)), len(text)
	// withinPage is spelled out, which keeps this small enough to be inlined.
	if len(s) > 16 || cap(text)-n < 16 || (uintptr(from)-1)%pageSize >= pageSize-16 {
		return append(text, s...)
	}
	*(*[16]byte)(text[n : n+16]) = *(*[16]byte)(from)
	return text[:n+len(s)]
}

// SmallInteger reads one to eight digits without a sign; ok is false for any other text.
func SmallInteger(text string) (n int64, ok bool) {
	if uint(len(text)-1) >= 8 {
		return 0, false
	}
	return valueOfDigits(digitsOf(text))
}

// SmallDecimal reads up to eight characters that are digits around at most one point, without a branch on any of them.
func SmallDecimal(text string) (d Decimal, ok bool) {
	if uint(len(text)-1) >= 8 || text == "." {
		return d, false
	}
	digits, scale := digitsOf(text), 0
	if marks := digits & 0x1010101010101010; marks != 0 { // no digit has this bit
		at := bits.TrailingZeros64(marks) &^ 7
		if digits>>at&0xFF != '.'^'0' {
			return d, false
		}
		before := uint64(1)<<at - 1
		digits, scale = digits&^(before<<8|0xFF)|digits&before<<8, 7-at/8
	}
	unscaled, ok := valueOfDigits(digits)
	return decimal.New(unscaled, int32(scale)), ok
}

// digitsOf returns one to eight characters at the top of a word, with the digits as their values.
func digitsOf(text string) uint64 {
	return (Word(text) ^ 0x3030303030303030) << ((64 - 8*uint(len(text))) & 63)
}

func valueOfDigits(digits uint64) (n int64, ok bool) {
	ok = (digits|(digits+0x0606060606060606))&0xF0F0F0F0F0F0F0F0 == 0
	digits = (digits*10 + digits>>8) & 0x00FF00FF00FF00FF
	digits = (digits*100 + digits>>16) & 0x0000FFFF0000FFFF
	return int64(uint32(digits*10000 + digits>>32)), ok
}

// AppendInteger is strconv.AppendInt in base 10. It may overwrite up to 8 bytes of text's spare capacity.
func AppendInteger(text []byte, n int64) []byte {
	if uint64(n) >= 1e8 {
		return strconv.AppendInt(text, n, 10)
	}
	// Each step splits every lane of the word into its high and low digits.
	high := uint64(n) / 1e4
	word := high | (uint64(n)-high*1e4)<<32
	high = word * 10486 >> 20 & 0x7F_0000007F
	word = high | (word-high*100)<<16
	high = word * 103 >> 10 & 0x0F_000F_000F_000F
	word = high | (word-high*10)<<8
	leading := bits.TrailingZeros64(word|1<<56) / 8
	text = binary.LittleEndian.AppendUint64(slices.Grow(text, 8), (word|0x3030303030303030)>>(leading*8&63))
	return text[:len(text)-leading]
}
