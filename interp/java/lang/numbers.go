package lang

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// ParseInteger is Long.parseLong for a signed integer of the given width in bits, or its narrower siblings.
func ParseInteger(text string, radix, bits int) (int64, *Throwable) {
	if v, ok := SmallInteger(text); ok && radix == 10 && bits >= 32 {
		return v, nil
	}
	return parseAnyInteger(text, radix, bits)
}

func parseAnyInteger(text string, radix, bits int) (int64, *Throwable) {
	digits := text
	if !IsASCII(text) {
		digits = strings.Map(asciiDigit, text)
	}
	v, err := strconv.ParseInt(digits, radix, max(bits, 32))
	switch {
	case err != nil && radix != 10:
		return 0, NewThrowable(NumberFormat, "For input string: \"%s\" under radix %d", text, radix)
	case err != nil:
		return 0, NewThrowable(NumberFormat, "For input string: \"%s\"", text)
	case v<<(64-bits)>>(64-bits) != v:
		return 0, NewThrowable(NumberFormat, "Value out of range. Value:\"%s\" Radix:%d", text, radix)
	}
	return v, nil
}

// asciiDigit maps the decimal digits of any script, which Java accepts, to 0-9.
func asciiDigit(r rune) rune {
	zero := r
	for r > unicode.MaxASCII && unicode.IsDigit(zero) && unicode.IsDigit(zero-1) {
		zero--
	}
	if unicode.IsDigit(r) && r > unicode.MaxASCII {
		return '0' + (r-zero)%10
	}
	return r
}

// DecodeInteger is Long.decode and its narrower siblings: 0x and # select hexadecimal, a leading 0 octal.
func DecodeInteger(text string, bits int) (int64, *Throwable) {
	if text == "" {
		return 0, NewThrowable(NumberFormat, "Zero length string")
	}
	sign, digits, radix := "", text, 10
	if text[0] == '-' || text[0] == '+' {
		sign, digits = strings.TrimPrefix(text[:1], "+"), text[1:]
	}
	switch {
	case strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0X"):
		digits, radix = digits[2:], 16
	case strings.HasPrefix(digits, "#"):
		digits, radix = digits[1:], 16
	case len(digits) > 1 && digits[0] == '0':
		digits, radix = digits[1:], 8
	}
	if strings.HasPrefix(digits, "-") || strings.HasPrefix(digits, "+") {
		return 0, NewThrowable(NumberFormat, "Sign character in wrong position")
	}
	v, thrown := ParseInteger(sign+digits, radix, max(bits, 32))
	if thrown == nil && v<<(64-bits)>>(64-bits) != v {
		return 0, NewThrowable(NumberFormat, "Value %d out of range from input %s", v, text)
	}
	return v, thrown
}

var floatSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|0[xX]([[:xdigit:]]+\.?[[:xdigit:]]*|\.[[:xdigit:]]+)[pP][+-]?\d+)[fFdD]?$`)
})

// ParseFloat is Double.parseDouble, or Float.parseFloat when bits is 32.
func ParseFloat(text string, bits int) (float64, *Throwable) {
	if v, ok := parsePlainDouble(text); ok && bits == 64 {
		return v, nil
	}
	text = Trim(text)
	number := text
	if !onlyDigitsAndPoint(text) {
		switch strings.TrimPrefix(text, "+") {
		case "NaN", "-NaN":
			return math.NaN(), nil
		case "Infinity":
			return math.Inf(1), nil
		case "-Infinity":
			return math.Inf(-1), nil
		}
		// Go accepts spellings that Java does not, such as "inf" and "1_000".
		if number = ""; floatSyntax().MatchString(text) {
			number = strings.TrimRight(text, "fFdD")
		}
	}
	v, err := strconv.ParseFloat(number, bits)
	switch {
	case err == nil || errors.Is(err, strconv.ErrRange):
		return v, nil
	case text == "":
		return 0, NewThrowable(NumberFormat, "empty String")
	case strings.Count(text[:len(text)-len(strings.TrimLeft(text, "+-0123456789."))], ".") > 1:
		return 0, NewThrowable(NumberFormat, "multiple points")
	}
	return 0, NewThrowable(NumberFormat, "For input string: \"%s\"", text)
}

// parsePlainDouble reads up to 15 digits with at most one point. Both sides of its division are exact, so the result is
// correctly rounded.
func parsePlainDouble(text string) (v float64, ok bool) {
	digits, negative := strings.CutPrefix(text, "-")
	if digits == "" || digits == "." || len(digits) > 15 {
		return 0, false
	}
	unscaled, point := int64(0), -1
	for i := range len(digits) {
		switch digit := digits[i] - '0'; {
		case digit <= 9:
			unscaled = 10*unscaled + int64(digit)
		case digits[i] == '.' && point < 0:
			point = i
		default:
			return 0, false
		}
	}
	if v = float64(unscaled); point >= 0 {
		v /= math.Pow10(len(digits) - 1 - point)
	}
	if negative {
		return -v, true
	}
	return v, true
}

func onlyDigitsAndPoint(text string) bool {
	for _, c := range Bytes(text) {
		if c-'0' > 9 && c != '.' && c != '-' && c != 'E' {
			return false
		}
	}
	return true
}
