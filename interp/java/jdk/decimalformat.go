package jdk

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	numberFormatClass  = lang.Declare("java.text.NumberFormat")
	decimalFormatClass = lang.Declare("java.text.DecimalFormat", "NumberFormat")
)

// In a prefix or suffix, these stand for symbols, which may be replaced after the pattern is read.
const (
	minusMark    = "\x00"
	currencyMark = "\x01"
)

// maxFormatDigits is the most decimals that Java prints of a double.
const maxFormatDigits = 340

// DecimalFormat is a java.text.DecimalFormat.
type DecimalFormat struct {
	symbols
	numberPattern
	mode                    decimal.RoundingMode
	parsesBig, parsesWholes bool
}

type numberPattern struct {
	positive, negative       affixes
	minWhole, maxWhole       int32
	minFraction, maxFraction int32
	minExponent              int // 0 without an exponent
	groupSize                int32
	grouped, alwaysPoint     bool
	multiplier               int32
}

type affixes struct{ prefix, suffix string }

// NewDecimalFormat is new DecimalFormat(pattern). It throws IllegalArgumentException for a malformed pattern.
func NewDecimalFormat(pattern string) *DecimalFormat {
	return newDecimalFormat(pattern, &defaultSymbols)
}

func newDecimalFormat(pattern string, s *symbols) *DecimalFormat {
	return &DecimalFormat{symbols: *s, numberPattern: readNumberPattern(pattern), mode: decimal.HalfEven}
}

// JavaClass implements [lang.Instance].
func (*DecimalFormat) JavaClass() *lang.Class { return decimalFormatClass }

func malformedPattern(fault, pattern string) {
	lang.Throw(lang.IllegalArgument, "%s \"%s\"", fault, pattern)
}

func readNumberPattern(pattern string) numberPattern {
	p := numberPattern{multiplier: 1, maxWhole: math.MaxInt32}
	var digits, rest string
	p.positive, digits, rest = p.readPart(pattern, pattern)
	p.readDigits(digits, pattern)
	negative, _, _ := new(numberPattern{multiplier: 1}).readPart(rest, pattern)
	if p.negative = negative; rest == "" || negative == p.positive {
		p.negative = affixes{minusMark + p.positive.prefix, p.positive.suffix}
	}
	if pattern == "" {
		p.minWhole, p.maxFraction, p.grouped, p.groupSize = 0, math.MaxInt32, true, 3
	}
	return p
}

// readPart reads up to a semicolon. As in Java, digit characters in the suffix still count as part of the number.
func (p *numberPattern) readPart(part, pattern string) (a affixes, digits, rest string) {
	affix, quoted, inDigits := &a.prefix, false, false
	for part != "" {
		c, size := utf8.DecodeRuneInString(part)
		part = part[size:]
		wasInDigits := inDigits
		inDigits = !quoted && (strings.ContainsRune("#0,.", c) || c == 'E' && wasInDigits)
		switch {
		case inDigits:
			digits, affix = digits+string(c), &a.suffix
		case c == '\'' && strings.HasPrefix(part, "'"):
			*affix, part = *affix+"'", part[1:]
		case c == '\'':
			quoted = !quoted
		case quoted:
			*affix += string(c)
		case c == ';':
			return a, digits, part
		case c == '-':
			*affix += minusMark
		case c == '¤' && strings.HasPrefix(part, "¤"):
			lang.Throw(lang.UnsupportedOperation, "¤¤ is not supported in a number pattern: write the currency code in quotes")
		case c == '¤':
			*affix += currencyMark
		case c == '%' || c == '‰':
			if p.multiplier != 1 {
				malformedPattern("Too many percent/per mille characters in pattern", pattern)
			}
			if *affix, p.multiplier = *affix+string(c), 100; c == '‰' {
				p.multiplier = 1000
			}
		default:
			*affix += string(c)
		}
	}
	if quoted {
		malformedPattern("Malformed pattern", pattern)
	}
	return a, digits, ""
}

func (p *numberPattern) readDigits(digits, pattern string) {
	digits, exponent, scientific := strings.Cut(digits, "E")
	whole, fraction, hasPoint := strings.Cut(digits, ".")
	if comma := strings.LastIndexByte(whole, ','); comma >= 0 {
		p.grouped, p.groupSize = true, int32(len(whole)-comma-1)
		whole = strings.ReplaceAll(whole, ",", "")
	}
	fraction = strings.ReplaceAll(fraction, ",", "#,")
	required := strings.Trim(whole+fraction, "#")
	switch {
	case strings.Contains(fraction, "."):
		malformedPattern("Multiple decimal separators in pattern", pattern)
	case strings.Contains(required, "#0"):
		malformedPattern("Unexpected '0' in pattern", pattern)
	case scientific && (exponent == "" || strings.Trim(exponent, "0") != ""):
		malformedPattern("Malformed exponential pattern", pattern)
	case p.grouped && p.groupSize == 0, strings.Contains(fraction, ","), strings.Contains(fraction, "#0"), strings.Contains(whole, "0#"):
		malformedPattern("Malformed pattern", pattern)
	}
	p.minWhole, p.minFraction = int32(strings.Count(whole, "0")), int32(strings.Count(fraction, "0"))
	p.maxFraction, p.minExponent = int32(len(fraction)), len(exponent)
	p.alwaysPoint = hasPoint && (whole == "" || fraction == "")
	switch {
	case required != "" || !hasPoint:
	case whole != "":
		p.minWhole = 1 // #.## means 0.##
	case fraction != "":
		p.minFraction = 1 // .## means .0#
	}
	if scientific {
		p.maxWhole = int32(len(whole))
	}
}

func (f *DecimalFormat) appendAffix(text []byte, affix string) []byte {
	for i := range len(affix) {
		switch affix[i] {
		case minusMark[0]:
			text = lang.AppendChar(text, f.minus)
		case currencyMark[0]:
			text = append(text, f.currency...)
		default:
			text = append(text, affix[i])
		}
	}
	return text
}

func (f *DecimalFormat) affixesOf(negative bool) affixes {
	if negative {
		return f.negative
	}
	return f.positive
}

// AppendNumber appends format(number), for any Number.
func (f *DecimalFormat) AppendNumber(text []byte, number lang.Object) []byte {
	switch v := number.(type) {
	case int8, int16, int32, int64:
		return f.AppendDecimal(text, wholeDecimal(LongValue(v)))
	case float32, float64:
		return f.AppendDouble(text, DoubleValue(v))
	case lang.Decimal:
		return f.AppendDecimal(text, v)
	case numeric:
		return f.AppendNumber(text, v.number())
	}
	panic(lang.NewThrowable(lang.IllegalArgument, "Cannot format given Object as a Number"))
}

// AppendDecimal appends format(d).
func (f *DecimalFormat) AppendDecimal(text []byte, d lang.Decimal) []byte {
	d = d.Mul(wholeDecimal(int64(f.multiplier)))
	return f.appendSigned(text, d, d.Sign() < 0)
}

// AppendDouble appends format(v).
func (f *DecimalFormat) AppendDouble(text []byte, v float64) []byte {
	if v *= float64(f.multiplier); math.IsNaN(v) {
		return append(text, "NaN"...)
	}
	if a := f.affixesOf(v < 0); math.IsInf(v, 0) {
		return f.appendAffix(append(f.appendAffix(text, a.prefix), "∞"...), a.suffix)
	}
	d, _ := decimal.ValueOfFloat(v)
	// Where the printed digits are a tie, the exact binary value decides.
	if digits, _ := d.Small(); digits%10 != 0 && digits%5 == 0 && f.mode >= decimal.HalfUp {
		if f.minExponent == 0 && d.Scale()-1 == f.maxFraction || f.minExponent > 0 && d.Precision()-1 == f.significantDigits() {
			d, _ = decimal.FromFloat(v)
		}
	}
	return f.appendSigned(text, d, math.Signbit(v))
}

func (f *DecimalFormat) significantDigits() int32 {
	return min(f.maxWhole, maxFormatDigits) + min(f.maxFraction, maxFormatDigits)
}

func (f *DecimalFormat) appendSigned(text []byte, d lang.Decimal, negative bool) []byte {
	a := f.affixesOf(negative)
	text = f.appendAffix(text, a.prefix)
	if f.minExponent > 0 {
		return f.appendAffix(f.appendScientific(text, d), a.suffix)
	}
	if d.Scale()-d.Precision() > f.maxFraction && f.mode != decimal.Unnecessary {
		d = lang.Decimal{} // Java drops a number that starts beyond the first hidden digit, in any rounding mode
	}
	if d.Scale() > f.maxFraction {
		d = computed(d.SetScale(f.maxFraction, f.mode))
	}
	return f.appendAffix(f.appendDigits(text, d, int(f.minWhole), int(f.minFraction)), a.suffix)
}

func (f *DecimalFormat) appendScientific(text []byte, d lang.Decimal) []byte {
	d = computed(d.Round(f.significantDigits(), f.mode))
	exponent, wholeDigits := int64(d.Precision()-d.Scale()), int64(f.minWhole)
	if d.Sign() == 0 {
		exponent = 1
	}
	if f.maxWhole > 1 && f.maxWhole > f.minWhole {
		groups, _ := dates.FloorDiv(exponent-1, int64(f.maxWhole))
		wholeDigits = exponent - groups*int64(f.maxWhole)
	}
	if exponent -= wholeDigits; d.Sign() == 0 {
		exponent = 0
	}
	text = f.appendDigits(text, computed(d.ScaleByPowerOfTen(-exponent)), int(wholeDigits), int(f.minWhole+f.minFraction)-int(wholeDigits))
	if text = append(text, 'E'); exponent < 0 {
		text = lang.AppendChar(text, f.minus)
	}
	return dates.AppendPadded(text, max(exponent, -exponent), f.minExponent)
}

func (f *DecimalFormat) appendDigits(text []byte, d lang.Decimal, minWhole, minFraction int) []byte {
	var scratch [48]byte
	whole, fraction, _ := bytes.Cut(d.Abs().AppendPlain(scratch[:0]), []byte{'.'})
	fraction = bytes.TrimRight(fraction, "0")
	hasFraction := len(fraction) > 0 || minFraction > 0
	if string(whole) == "0" && minWhole == 0 && hasFraction {
		whole = nil
	}
	if len(whole) < minWhole {
		whole = append(bytes.Repeat([]byte{'0'}, minWhole-len(whole)), whole...)
	}
	groupSize := 0
	if f.grouped && f.minExponent == 0 {
		groupSize = int(f.groupSize)
	}
	text = f.appendGrouped(text, whole[max(len(whole)-int(f.maxWhole), 0):], groupSize)
	if hasFraction || f.alwaysPoint {
		text = append(lang.AppendChar(text, f.point), fraction...)
	}
	for range minFraction - len(fraction) {
		text = append(text, '0')
	}
	return text
}

// Parse reads the number at the start of text, as a Long, a Double or a BigDecimal. It throws ParseException.
func (f *DecimalFormat) Parse(text string) lang.Object {
	if strings.HasPrefix(text, "NaN") {
		return math.NaN()
	}
	var best struct {
		digits   string
		negative bool
		length   int
	}
	for _, negative := range []bool{false, true} {
		a := f.affixesOf(negative)
		prefix, suffix := string(f.appendAffix(nil, a.prefix)), string(f.appendAffix(nil, a.suffix))
		body, prefixed := strings.CutPrefix(text, prefix)
		digits, rest := f.scanDigits(body)
		if length := len(prefix) + len(suffix) + 1; prefixed && digits != "" && strings.HasPrefix(rest, suffix) && length > best.length {
			best.digits, best.negative, best.length = digits, negative, length
		}
	}
	d, err := decimal.Parse(best.digits)
	if err != nil {
		lang.Throw(lang.ParseException, "Unparseable number: \"%s\"", text)
	}
	if best.negative {
		d = d.Neg()
	}
	return f.parsedValue(d, best.negative)
}

func (f *DecimalFormat) parsedValue(d lang.Decimal, negative bool) lang.Object {
	switch {
	case f.parsesBig:
		return computed(d.DivExact(wholeDecimal(int64(f.multiplier))))
	case negative && d.Sign() == 0 && !f.parsesWholes:
		return math.Copysign(0, -1)
	}
	if whole, err := d.Int64Exact(); err == nil && f.multiplier == 1 {
		return whole
	}
	v := d.Float64() / float64(f.multiplier)
	if f.multiplier != 1 && v == float64(lang.DoubleToLong(v)) {
		return lang.DoubleToLong(v)
	}
	return v
}

// scanDigits returns the number at the start of text in plain syntax; "" if there is none.
func (f *DecimalFormat) scanDigits(text string) (number, rest string) {
	var digits []byte
	rest, sawPoint := text, false
scan:
	for i, c := range text {
		switch {
		case c >= '0' && c <= '9':
			digits, rest = append(digits, byte(c)), text[i+1:]
		case c == rune(f.point) && !sawPoint && !f.parsesWholes:
			digits, rest, sawPoint = append(digits, '.'), text[i+utf8.RuneLen(c):], true
		case c == rune(f.grouping) && f.grouped && !sawPoint:
		default:
			break scan
		}
	}
	if len(digits) == 0 || string(digits) == "." {
		return "", text
	}
	if exponent, found := strings.CutPrefix(rest, "E"); found {
		after := strings.TrimLeft(strings.TrimPrefix(exponent, "-"), "0123456789")
		if power, err := strconv.ParseInt(exponent[:len(exponent)-len(after)], 10, 32); err == nil {
			digits, rest = strconv.AppendInt(append(digits, 'E'), power, 10), after
		}
	}
	return string(digits), rest
}
