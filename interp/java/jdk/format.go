package jdk

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	_                = lang.Declare("java.util.IllegalFormatException", "IllegalArgumentException")
	badConversion    = lang.Declare("java.util.IllegalFormatConversionException", "IllegalFormatException")
	unknownFormat    = lang.Declare("java.util.UnknownFormatConversionException", "IllegalFormatException")
	missingArgument  = lang.Declare("java.util.MissingFormatArgumentException", "IllegalFormatException")
	missingWidth     = lang.Declare("java.util.MissingFormatWidthException", "IllegalFormatException")
	badPrecision     = lang.Declare("java.util.IllegalFormatPrecisionException", "IllegalFormatException")
	badFlags         = lang.Declare("java.util.IllegalFormatFlagsException", "IllegalFormatException")
	duplicateFlags   = lang.Declare("java.util.DuplicateFormatFlagsException", "IllegalFormatException")
	mismatchingFlags = lang.Declare("java.util.FormatFlagsConversionMismatchException", "IllegalFormatException")
)

const (
	unspecified    = -1
	maxFormatWidth = 1 << 24
)

// specifier is one % directive of String.format, with the plain text before it.
type specifier struct {
	before, source   string
	argument         int // from 0
	flags            string
	width, precision int
	conversion       byte // in lower case; 0 after the last directive
	upper            bool
	timeField        byte
}

var specifierSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^%(?:(\d+)\$)?([-#+ 0,(<]*)(\d+)?(?:\.(\d+))?([tT])?([a-zA-Z%])`)
})

func formatNumber(digits string) int {
	if digits == "" {
		return unspecified
	}
	n, err := strconv.Atoi(digits)
	if err != nil || n > maxFormatWidth {
		lang.Throw(lang.IllegalArgument, "%s is too large for a format; the limit is %d", digits, maxFormatWidth)
	}
	return n
}

func readFormat(format string) []specifier {
	var list []specifier
	for next, last := 0, unspecified; ; {
		at := strings.IndexByte(format, '%')
		if at < 0 {
			return append(list, specifier{before: format})
		}
		parts := specifierSyntax().FindStringSubmatch(format[at:])
		if parts == nil {
			lang.Throw(unknownFormat, "Conversion = '%c'", []rune(format[at+1:] + "%")[0])
		}
		letter := (parts[5] + parts[6])[0]
		s := specifier{
			before: format[:at], source: parts[0], flags: parts[2], width: formatNumber(parts[3]), precision: formatNumber(parts[4]),
			conversion: letter | 0x20, upper: letter >= 'A' && letter <= 'Z', timeField: parts[6][0],
		}
		s.check(letter)
		switch {
		case letter == '%' || letter == 'n' || s.has('<'):
		case parts[1] != "":
			last = formatNumber(parts[1]) - 1
		default:
			last, next = next, next+1
		}
		s.argument = last
		list, format = append(list, s), format[at+len(s.source):]
	}
}

func (s *specifier) has(flag byte) bool { return strings.IndexByte(s.flags, flag) >= 0 }

// flagsAmong lists those of the given flags that are set.
func (s *specifier) flagsAmong(flags string) string {
	return string(slices.DeleteFunc([]byte(flags), func(flag byte) bool { return !s.has(flag) }))
}

func (s *specifier) forbid(flags string) {
	if found := s.flagsAmong(flags); found != "" {
		lang.Throw(mismatchingFlags, "Conversion = %c, Flags = %c", s.conversion, found[0])
	}
}

func (s *specifier) check(letter byte) {
	for i := range len(s.flags) {
		if strings.IndexByte(s.flags, s.flags[i]) < i {
			lang.Throw(duplicateFlags, "Flags = '%c'", s.flags[i])
		}
	}
	isNumber := strings.IndexByte("doxefg", s.conversion) >= 0
	switch {
	case s.conversion == 'a':
		lang.Throw(lang.UnsupportedOperation, "%s is not supported in a format", s.source)
	case strings.IndexByte("bBhHsScCdoxXeEfgGtT%n", letter) < 0:
		lang.Throw(unknownFormat, "Conversion = '%c'", letter)
	case s.width == unspecified && (s.has('-') || s.has('0') && isNumber):
		lang.Throw(missingWidth, "%s", s.source)
	case isNumber && (s.has('+') && s.has(' ') || s.has('-') && s.has('0')):
		lang.Throw(badFlags, "Flags = '%s'", s.flagsAmong("-#+ 0,(<"))
	case s.precision != unspecified && strings.IndexByte("cdoxt%n", s.conversion) >= 0:
		lang.Throw(badPrecision, "%d", s.precision)
	}
	switch s.conversion {
	case 'd', 'g':
		s.forbid("#")
	case 'o', 'x', 'e':
		s.forbid(",")
	case 'f':
	default:
		s.forbid("#+ 0,(")
	}
}

// formatSite remembers the last format of one call site, on one thread.
type formatSite struct {
	source     string
	specifiers []specifier
	locale     *Locale
	symbols    symbols
}

// Format is String.format.
func Format(env *lang.Env, format string, args ...lang.Object) string {
	return new(formatSite).format(env, DefaultLocale, format, &lang.Array{Items: args})
}

// format takes the arguments as an array, or null, which Java treats as one null for each specifier.
func (f *formatSite) format(env *lang.Env, locale *Locale, format string, arguments lang.Object) string {
	if format != f.source {
		format = strings.Clone(format)
		f.specifiers, f.source = readFormat(format), format
	}
	if locale != f.locale {
		f.symbols, f.locale = symbolsOf(locale), locale
	}
	args, _ := arguments.(*lang.Array)
	var scratch [128]byte
	text := scratch[:0]
	for i := range f.specifiers {
		s := &f.specifiers[i]
		text = append(text, s.before...)
		switch {
		case s.conversion == 0:
		case s.conversion == 'n':
			text = append(text, '\n')
		case s.conversion == '%' || args == nil:
			text = f.appendArgument(env, text, s, nil)
		case s.argument < 0 || s.argument >= len(args.Items):
			lang.Throw(missingArgument, "Format specifier '%s'", s.source)
		default:
			text = f.appendArgument(env, text, s, args.Items[s.argument])
		}
	}
	return env.Keep(append(env.Text(), text...))
}

func (f *formatSite) appendArgument(env *lang.Env, text []byte, s *specifier, arg lang.Object) []byte {
	start := len(text)
	switch c := s.conversion; {
	case c == '%':
		text = append(text, '%')
	case c == 'b':
		text = s.appendCut(text, strconv.FormatBool(arg != nil && arg != lang.Object(false)))
	case c == 's' || arg == nil:
		text = s.appendCut(text, lang.ToString(arg))
	case c == 'h':
		text = s.appendCut(text, strconv.FormatUint(uint64(uint32(lang.HashCode(arg))), 16))
	case c == 'c':
		text = append(text, s.character(arg)...)
	case c == 't':
		text = s.appendTime(text, arg, f.locale)
	case c == 'd' || c == 'o' || c == 'x':
		text = s.appendInteger(text, arg, &f.symbols)
	default:
		text = s.appendFloating(text, arg, &f.symbols)
	}
	if s.upper {
		text = append(text[:start], ToUpperCase(env, string(text[start:]))...)
	}
	if s.has('-') {
		return s.pad(text, start, len(text), ' ')
	}
	return s.pad(text, start, start, ' ')
}

// pad inserts filler at an offset until the text from start has the specifier's width.
func (s *specifier) pad(text []byte, start, at int, filler byte) []byte {
	missing := s.width - lang.Length(lang.View(text[start:]))
	if missing <= 0 {
		return text
	}
	text = append(text, make([]byte, missing)...)
	copy(text[at+missing:], text[at:])
	for i := range missing {
		text[at+i] = filler
	}
	return text
}

func (s *specifier) appendCut(text []byte, value string) []byte {
	if s.precision != unspecified && s.precision < lang.Length(value) {
		value = Substring(value, 0, int32(s.precision))
	}
	return append(text, value...)
}

func (s *specifier) reject(arg lang.Object) *lang.Throwable {
	letter := s.conversion
	if letter == 't' {
		letter = s.timeField
	}
	return lang.NewThrowable(badConversion, "%c != %s", letter, lang.RuntimeName(lang.TypeOf(arg)))
}

func (s *specifier) character(arg lang.Object) string {
	switch arg.(type) {
	case lang.Char:
		return lang.ToString(arg)
	case int8, int16, int32:
		return checkedCodePoint(intValue(arg))
	}
	panic(s.reject(arg))
}

// appendSigned appends a sign, a prefix, any zeros for the width, then the digits.
func (s *specifier) appendSigned(text []byte, negative bool, prefix string, digits []byte, sym *symbols) []byte {
	start := len(text)
	switch {
	case negative && s.has('('):
		text = append(text, '(')
	case negative:
		text = append(text, '-')
	case s.has('+'):
		text = append(text, '+')
	case s.has(' '):
		text = append(text, ' ')
	}
	text = append(text, prefix...)
	at, groupSize := len(text), 0
	if s.has(',') && digits[0] != 'I' && !bytes.ContainsRune(digits, 'e') {
		groupSize = 3
	}
	whole, fraction, hasPoint := bytes.Cut(digits, []byte{'.'})
	if text = sym.appendGrouped(text, whole, groupSize); hasPoint {
		text = append(lang.AppendChar(text, sym.point), fraction...)
	}
	if negative && s.has('(') {
		text = append(text, ')')
	}
	if s.has('0') && digits[0] != 'I' {
		return s.pad(text, start, at, '0')
	}
	return text
}

func (s *specifier) appendInteger(text []byte, arg lang.Object, sym *symbols) []byte {
	radix, prefix := 10, ""
	switch s.conversion {
	case 'o':
		radix, prefix = 8, "0"
	case 'x':
		radix, prefix = 16, "0x"
	}
	if !s.has('#') {
		prefix = ""
	}
	var scratch [24]byte
	digits, size := scratch[:0], 0
	switch v := arg.(type) {
	case int8:
		size = 8
	case int16:
		size = 16
	case int32:
		size = 32
	case int64:
		size = 64
	case *BigInteger:
		digits = append(digits, v.Int.Text(radix)...)
	default:
		panic(s.reject(arg))
	}
	if size > 0 && radix == 10 {
		digits = strconv.AppendInt(digits, LongValue(arg), 10)
	} else if size > 0 {
		s.forbid("(+ ")
		digits = strconv.AppendUint(digits, uint64(LongValue(arg))<<(64-size)>>(64-size), radix)
	}
	digits, negative := bytes.CutPrefix(digits, []byte{'-'})
	return s.appendSigned(text, negative, prefix, digits, sym)
}

func (s *specifier) appendFloating(text []byte, arg lang.Object, sym *symbols) []byte {
	d, isDecimal := arg.(lang.Decimal)
	negative := d.Sign() < 0
	if !isDecimal {
		if kind := lang.KindOf(arg); kind != lang.KindFloat && kind != lang.KindDouble {
			panic(s.reject(arg))
		}
		v := DoubleValue(arg)
		if negative = math.Signbit(v); math.IsNaN(v) {
			return append(text, "NaN"...)
		}
		if math.IsInf(v, 0) {
			return s.appendSigned(text, negative, "", []byte("Infinity"), sym)
		}
		d, _ = decimal.ValueOfFloat(v) // Java rounds the printed digits, not the binary value
	}
	var scratch [48]byte
	return s.appendSigned(text, negative, "", s.appendMagnitude(scratch[:0], d.Abs()), sym)
}

func (s *specifier) appendMagnitude(text []byte, d lang.Decimal) []byte {
	decimals, exponent := int32(s.precision), int32(0)
	if decimals == unspecified {
		decimals = 6
	}
	if s.conversion == 'g' {
		decimals = max(decimals-1, 0)
	}
	if s.conversion != 'f' && d.Sign() != 0 {
		d = computed(d.Round(decimals+1, decimal.HalfUp))
		exponent = d.Precision() - d.Scale() - 1
	}
	scientific := s.conversion == 'e' || s.conversion == 'g' && (exponent < -4 || exponent > decimals)
	if scientific {
		d = computed(d.ScaleByPowerOfTen(int64(-exponent)))
	} else {
		decimals -= exponent
	}
	if text = computed(d.SetScale(decimals, decimal.HalfUp)).AppendPlain(text); decimals == 0 && s.has('#') {
		text = append(text, '.')
	}
	if !scientific {
		return text
	}
	if exponent < 0 {
		return dates.AppendPadded(append(text, "e-"...), int64(-exponent), 2)
	}
	return dates.AppendPadded(append(text, "e+"...), int64(exponent), 2)
}

// timePattern gives the SimpleDateFormat pattern of a %t field.
func timePattern(field byte) string {
	for entry := range strings.SplitSeq("HHH|Ihh|kH|lh|Mmm|Sss|LSSS|NSSS'000000'|pa|zZ|Zzzz|BMMMM|bMMM|hMMM|AEEEE|aEEE|Yyyyy|yyy|jDDD|"+
		"mMM|ddd|ed|RHH:mm|THH:mm:ss|rhh:mm:ss a|DMM/dd/yy|Fyyyy-MM-dd|cEEE MMM dd HH:mm:ss zzz yyyy", "|") {
		if entry[0] == field {
			return entry[1:]
		}
	}
	panic(lang.NewThrowable(unknownFormat, "Conversion = 't%c'", field))
}

func (s *specifier) appendTime(text []byte, arg lang.Object, locale *Locale) []byte {
	millis, isLong := arg.(int64)
	if date, isDate := arg.(lang.Date); isDate {
		millis = date.Millis
	} else if !isLong {
		panic(s.reject(arg))
	}
	switch s.timeField {
	case 'Q':
		return appendInteger(text, millis)
	case 's':
		return appendInteger(text, millis/dates.Second)
	}
	names, err := dates.LocaleOf(locale.Language, locale.Country)
	if err != nil {
		lang.Throw(lang.UnsupportedOperation, "%v", err)
	}
	field := dates.MustCompile(timePattern(s.timeField)).In(names).Append(nil, millis, time.Local)
	if s.timeField == 'p' {
		field = bytes.ToLower(field)
	}
	return append(text, field...)
}
