package decimal

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unsafe"
)

// ErrEmpty is the error of parsing text that has nothing to parse. Java's exception has no message there.
var ErrEmpty = javaError("no digits")

// maxDigits bounds parsed text, since converting it takes quadratic time.
const maxDigits = 1_000_000

// Parse is new BigDecimal(text). It does not keep text.
func Parse(text string) (Decimal, error) {
	start := 0
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		start = 1
	}
	if len(text)-start > int(smallDigits) || len(text) == start {
		return parseAny(text, start)
	}
	var unscaled int64
	point := -1
	for i := start; i < len(text); i++ {
		switch digit := text[i] - '0'; {
		case digit <= 9:
			unscaled = unscaled*10 + int64(digit)
		case text[i] == '.' && point < 0 && len(text)-start > 1:
			point = i
		default:
			return parseAny(text, start)
		}
	}
	if text[0] == '-' {
		unscaled = -unscaled
	}
	if point < 0 {
		return Decimal{small: unscaled}, nil
	}
	return Decimal{small: unscaled, scale: int32(len(text) - 1 - point)}, nil
}

func parseAny(text string, start int) (Decimal, error) {
	if text == "" {
		return Decimal{}, ErrEmpty
	}
	digits := append(make([]byte, 0, 40), text[:start]...)
	var scale int64
	point, short := false, len(text)-start <= int(smallDigits)
scan:
	for i, c := range text[start:] {
		switch {
		case unicode.IsDigit(c):
			digits = append(digits, asciiDigit(c))
			if point {
				scale++
			}
		case c == '.' && point:
			return Decimal{}, javaError("Character array contains more than one decimal point.")
		case c == '.':
			point = true
		case c == 'e' || c == 'E':
			exponent, err := parseExponent(text[start+i+1:])
			if err != nil {
				return Decimal{}, err
			}
			scale -= exponent
			break scan
		case short:
			return Decimal{}, javaError("Character " + string(c) +
				` is neither a decimal digit number, decimal point, nor "e" notation exponential mark.`)
		default:
			return Decimal{}, javaError(`Character array is missing "e" notation exponential mark.`)
		}
	}
	switch {
	case len(digits) == start:
		return Decimal{}, javaError("No digits found.")
	case !inRange(scale):
		return Decimal{}, ErrScale
	case len(digits) > maxDigits:
		return Decimal{}, javaError("a BigDecimal is limited to 1000000 digits")
	case len(digits)-start <= int(smallDigits):
		unscaled, _ := strconv.ParseInt(string(digits), 10, 64)
		return New(unscaled, int32(scale)), nil
	}
	unscaled, _ := new(big.Int).SetString(string(digits), 10)
	return FromBig(unscaled, int32(scale)), nil
}

func asciiDigit(c rune) byte {
	zero := c
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + byte((c-zero)%10)
}

func parseExponent(text string) (int64, error) {
	digits := text
	if strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-") {
		digits = text[1:]
	}
	if digits == "" {
		return 0, ErrEmpty
	}
	if len(strings.TrimLeft(digits, "0")) > 10 {
		return 0, javaError("Too many nonzero exponent digits.")
	}
	exponent, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil:
		return 0, javaError("Not a digit.")
	case exponent != int64(int32(exponent)):
		return 0, javaError("Exponent overflow.")
	}
	return exponent, nil
}

// AppendDigits appends the digits of the unscaled value, without a sign.
func (d Decimal) AppendDigits(text []byte) []byte {
	if d.big != nil {
		return append(text, strings.TrimPrefix(d.big.String(), "-")...)
	}
	return strconv.AppendUint(text, magnitude(d.small), 10)
}

// AppendPlain appends toPlainString.
func (d Decimal) AppendPlain(text []byte) []byte {
	if d.Sign() < 0 {
		text = append(text, '-')
	}
	start := len(text)
	text = d.AppendDigits(text)
	switch point := len(text) - int(d.scale); {
	case d.scale <= 0:
		for i := d.scale; i < 0 && d.Sign() != 0; i++ {
			text = append(text, '0')
		}
	case point > start:
		text = append(text, 0)
		for i := len(text) - 1; i > point; i-- {
			text[i] = text[i-1]
		}
		text[point] = '.'
	default:
		end, added := len(text), start-point+2
		text = slices.Grow(text, added)[:end+added]
		copy(text[start+added:], text[start:end])
		for i := range added {
			text[start+i] = '0'
		}
		text[start+1] = '.'
	}
	return text
}

// Append appends toString, which uses an exponent for very small numbers and negative scales.
func (d Decimal) Append(text []byte) []byte {
	if d.scale >= 0 && d.scale <= 6 {
		return d.AppendPlain(text)
	}
	exponent := int64(d.Precision()) - 1 - int64(d.scale)
	if d.scale >= 0 && exponent >= -6 {
		return d.AppendPlain(text)
	}
	d.scale = d.Precision() - 1
	text = append(d.AppendPlain(text), 'E')
	if exponent > 0 {
		text = append(text, '+')
	}
	return strconv.AppendInt(text, exponent, 10)
}

// String is toString.
func (d Decimal) String() string {
	text := d.Append(make([]byte, 0, 24))
	return unsafe.String(unsafe.SliceData(text), len(text))
}
