package lang

import (
	"encoding/binary"
	"math/bits"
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

// SmallIntegers is SmallInteger for the leading texts that it reads. It returns how many those are.
func SmallIntegers(values []int64, texts []string) int {
	values = values[:len(texts)]
	for i, text := range texts {
		if uint(len(text)-1) >= 8 {
			return i
		}
		n, ok := valueOfDigits(digitsOf(text))
		if values[i] = n; !ok {
			return i
		}
	}
	return len(texts)
}

// SmallDecimals reads the leading texts of up to eight characters that are digits around at most one point, without a
// branch on any character. It returns how many those are.
func SmallDecimals(values []Decimal, texts []string) int {
	values = values[:len(texts)]
	for i, text := range texts {
		if uint(len(text)-1) >= 8 || text == "." {
			return i
		}
		digits, scale := digitsOf(text), 0
		if marks := digits & 0x1010101010101010; marks != 0 { // no digit has this bit
			at := bits.TrailingZeros64(marks) & 56
			if digits>>at&0xFF != '.'^'0' {
				return i
			}
			before := uint64(1)<<at - 1
			digits, scale = digits&^(before<<8|0xFF)|digits&before<<8, 7-at>>3
		}
		unscaled, ok := valueOfDigits(digits)
		if values[i] = decimal.New(unscaled, int32(scale)); !ok {
			return i
		}
	}
	return len(texts)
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
	word, size := textOfDigits(digitsOfValue(uint64(n)))
	return binary.LittleEndian.AppendUint64(text, word)[:len(text)+size]
}

// SpelledInteger is the memory of one number's text.
type SpelledInteger [24]byte

// SpellIntegers is AppendInteger for a column, with "" for a null. Each number has a place of its own, so that none has
// to wait for the length of the last.
func SpellIntegers(texts []string, places []SpelledInteger, numbers []int64, null []bool) {
	texts, places, null = texts[:len(numbers)], places[:len(numbers)], null[:len(numbers)]
	for i, n := range numbers {
		if uint64(n) >= 1e8 && !null[i] {
			texts[i] = View(strconv.AppendInt(places[i][:0], n, 10))
			continue
		}
		word, size := textOfDigits(digitsOfValue(uint64(n)))
		if binary.LittleEndian.PutUint64(places[i][:], word); null[i] {
			size = 0
		}
		texts[i] = View(places[i][:])[:size]
	}
}

// digitsOfValue returns eight digits. Each step splits every lane of the word into its high and low digits.
func digitsOfValue(n uint64) uint64 {
	high := n / 1e4
	word := high | (n-high*1e4)<<32
	high = word * 10486 >> 20 & 0x7F_0000007F
	word = high | (word-high*100)<<16
	high = word * 103 >> 10 & 0x0F_000F_000F_000F
	return high | (word-high*10)<<8
}

func textOfDigits(digits uint64) (word uint64, size int) {
	leading := bits.TrailingZeros64(digits|1<<56) & 56
	return (digits | 0x3030303030303030) >> leading, 8 - leading>>3
}
