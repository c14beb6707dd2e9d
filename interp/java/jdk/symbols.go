package jdk

import (
	_ "embed"
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// numberLocales has a line for each locale: its name, decimal and grouping separators, minus sign, currency symbol,
// percent and currency patterns, and the separators of amounts where they differ.
//
//go:embed numberlocales.txt
var numberLocales string

var symbolsClass = lang.Declare("java.text.DecimalFormatSymbols")

// symbols is a DecimalFormatSymbols, with the patterns of its locale.
type symbols struct {
	point, grouping, minus          lang.Char
	currency                        string
	percentPattern, currencyPattern string
	currencySeparators              string // decimal and grouping, where amounts have their own
}

func (*symbols) JavaClass() *lang.Class { return symbolsClass }

var defaultSymbols = symbols{'.', ',', '-', "$", "#,##0%", "¤#,##0.00", ""}

func localeOrDefault(locale lang.Object) *Locale {
	if locale == nil {
		return DefaultLocale
	}
	return lang.Cast[*Locale](locale)
}

func symbolsOf(locale *Locale) symbols {
	if *locale == *DefaultLocale {
		return defaultSymbols
	}
	name := locale.String()
	for line := range strings.Lines(numberLocales) {
		if strings.HasPrefix(line, name) && line[len(name)] == '|' {
			f := strings.Split(strings.TrimRight(line, "\r\n"), "|")
			return symbols{CharAt(f[1], 0), CharAt(f[2], 0), CharAt(f[3], 0), f[4], f[5], f[6], f[7]}
		}
	}
	panic(lang.NewThrowable(lang.UnsupportedOperation,
		"numbers in the locale %s are not supported: set the separators with DecimalFormatSymbols", locale))
}

// appendGrouped appends digits with a separator before each group of that size; 0 means no groups.
func (s *symbols) appendGrouped(text, digits []byte, size int) []byte {
	for i, digit := range digits {
		if size > 0 && i > 0 && (len(digits)-i)%size == 0 {
			text = lang.AppendChar(text, s.grouping)
		}
		text = append(text, digit)
	}
	return text
}

func init() { symbolsClass.Define(defineSymbols) }

func defineSymbols(m *lang.Members) {
	standard := lang.Fn0(func() *symbols { return new(defaultSymbols) })
	local := lang.Fn1(func(l *Locale) *symbols { return new(symbolsOf(l)) })
	m.New("()", standard)
	m.New("(Locale locale)", local)
	m.Static("DecimalFormatSymbols getInstance()", standard)
	m.Static("DecimalFormatSymbols getInstance(Locale locale)", local)
	defineProperty(m, "char DecimalSeparator", func(s *symbols) *lang.Char { return &s.point })
	defineProperty(m, "char GroupingSeparator", func(s *symbols) *lang.Char { return &s.grouping })
	defineProperty(m, "char MinusSign", func(s *symbols) *lang.Char { return &s.minus })
	defineProperty(m, "String CurrencySymbol", func(s *symbols) *string { return &s.currency })
}

// defineProperty adds the getter and setter of a field, as in "int GroupingSize".
func defineProperty[R, T any](m *lang.Members, declaration string, field func(R) *T) {
	typeName, name, _ := strings.Cut(declaration, " ")
	getter := " get"
	if typeName == "boolean" {
		getter = " is"
	}
	m.Method(typeName+getter+name+"()", lang.Fn1(func(r R) T { return *field(r) })).ReadOnly()
	m.Method("void set"+name+"("+typeName+" value)", lang.Do2(func(_ *lang.Env, r R, v T) { *field(r) = retained(v).(T) }))
}
