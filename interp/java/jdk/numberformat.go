package jdk

import (
	"strings"

	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() {
	numberFormatClass.Define(defineNumberFormatFactories)
	numberFormatClass.Define(defineNumberFormat)
	decimalFormatClass.Define(defineDecimalFormat)
}

const plainNumberPattern = "#,##0.###"

func defineNumberFormatFactories(m *lang.Members) {
	plain := func(s *symbols) *DecimalFormat { return newDecimalFormat(plainNumberPattern, s) }
	for name, create := range map[string]func(*symbols) *DecimalFormat{
		"getInstance": plain, "getNumberInstance": plain,
		"getPercentInstance": func(s *symbols) *DecimalFormat { return newDecimalFormat(s.percentPattern, s) },
		"getCurrencyInstance": func(s *symbols) *DecimalFormat {
			f := newDecimalFormat(s.currencyPattern, s)
			if s.currencySeparators != "" {
				f.point, f.grouping = CharAt(s.currencySeparators, 0), CharAt(s.currencySeparators, 1)
			}
			return f
		},
		"getIntegerInstance": func(s *symbols) *DecimalFormat {
			f := newDecimalFormat("#,##0", s)
			f.parsesWholes = true
			return f
		},
	} {
		m.Static("NumberFormat "+name+"()", lang.Fn0(func() *DecimalFormat { return create(&defaultSymbols) }))
		m.Static("NumberFormat "+name+"(Locale locale)", lang.Fn1(func(l *Locale) *DecimalFormat { return create(new(symbolsOf(l))) }))
	}
}

// defineDigitLimits adds the methods for a pair of limits, each of which pushes the other along.
func defineDigitLimits(m *lang.Members, name string, limits func(*DecimalFormat) (least, most *int32)) {
	m.Method("int getMinimum"+name+"()", lang.Fn1(func(f *DecimalFormat) int32 { least, _ := limits(f); return *least })).ReadOnly()
	m.Method("int getMaximum"+name+"()", lang.Fn1(func(f *DecimalFormat) int32 { _, most := limits(f); return *most })).ReadOnly()
	m.Method("void setMinimum"+name+"(int count)", lang.Do2(func(_ *lang.Env, f *DecimalFormat, count int32) {
		least, most := limits(f)
		*least = min(max(count, 0), maxFormatDigits)
		*most = max(*most, *least)
	}))
	m.Method("void setMaximum"+name+"(int count)", lang.Do2(func(_ *lang.Env, f *DecimalFormat, count int32) {
		least, most := limits(f)
		*most = max(count, 0)
		*least = min(*least, *most)
	}))
}

func defineNumberFormat(m *lang.Members) {
	m.Method("String format(double number)", lang.EnvFn2(func(env *lang.Env, f *DecimalFormat, v float64) string {
		return env.Keep(f.AppendDouble(env.Text(), v))
	})).ReadOnly().Describe("The number as text. Halves go to the even digit unless setRoundingMode says otherwise.")
	m.Method("String format(long number)", lang.EnvFn2(func(env *lang.Env, f *DecimalFormat, v int64) string {
		return env.Keep(f.AppendDecimal(env.Text(), wholeDecimal(v)))
	})).ReadOnly()
	m.Method("String format(Object number)", lang.EnvFn2(func(env *lang.Env, f *DecimalFormat, v lang.Object) string {
		return env.Keep(f.AppendNumber(env.Text(), v))
	})).ReadOnly()
	m.Method("Number parse(String text)", lang.Fn2((*DecimalFormat).Parse)).ReadOnly().Describe("The number at the start of the text.")
	m.Method("Object parseObject(String text)", lang.Fn2((*DecimalFormat).Parse)).ReadOnly()
	m.Method("RoundingMode getRoundingMode()", lang.Fn1(func(f *DecimalFormat) *lang.Enum { return roundingModes()[f.mode] })).ReadOnly()
	m.Method("void setRoundingMode(RoundingMode mode)", lang.Do2(func(_ *lang.Env, f *DecimalFormat, mode *lang.Enum) { f.mode = modeOf(mode) }))
	defineDigitLimits(m, "IntegerDigits", func(f *DecimalFormat) (least, most *int32) { return &f.minWhole, &f.maxWhole })
	defineDigitLimits(m, "FractionDigits", func(f *DecimalFormat) (least, most *int32) { return &f.minFraction, &f.maxFraction })
	defineProperty(m, "boolean GroupingUsed", func(f *DecimalFormat) *bool { return &f.grouped })
	defineProperty(m, "boolean ParseIntegerOnly", func(f *DecimalFormat) *bool { return &f.parsesWholes })
}

func defineDecimalFormat(m *lang.Members) {
	// Mappings make a new format for each row, so a call site reads its pattern once.
	site := func() func(string, *symbols) *DecimalFormat {
		source, parsed := "", readNumberPattern("")
		return func(pattern string, s *symbols) *DecimalFormat {
			if pattern != source {
				parsed, source = readNumberPattern(pattern), strings.Clone(pattern)
			}
			return &DecimalFormat{symbols: *s, numberPattern: parsed, mode: decimal.HalfEven}
		}
	}
	m.New("()", lang.Fn0(func() *DecimalFormat { return NewDecimalFormat(plainNumberPattern) }))
	m.New("(String pattern)", lang.Site1(func(*lang.Env) func(string) *DecimalFormat {
		create := site()
		return func(pattern string) *DecimalFormat { return create(pattern, &defaultSymbols) }
	})).Describe("A format such as #,##0.00, where 0 is a digit and # a digit unless it is zero.")
	m.New("(String pattern, DecimalFormatSymbols symbols)", lang.Site2(func(*lang.Env) func(string, *symbols) *DecimalFormat { return site() }))
	m.Method("void applyPattern(String pattern)", lang.Do2(func(_ *lang.Env, f *DecimalFormat, pattern string) { f.numberPattern = readNumberPattern(pattern) }))
	m.Method("DecimalFormatSymbols getDecimalFormatSymbols()", lang.Fn1(func(f *DecimalFormat) *symbols { return new(f.symbols) })).ReadOnly()
	m.Method("void setDecimalFormatSymbols(DecimalFormatSymbols symbols)", lang.Do2(func(_ *lang.Env, f *DecimalFormat, s *symbols) { f.symbols = *s }))
	defineProperty(m, "boolean ParseBigDecimal", func(f *DecimalFormat) *bool { return &f.parsesBig })
	defineProperty(m, "boolean DecimalSeparatorAlwaysShown", func(f *DecimalFormat) *bool { return &f.alwaysPoint })
	defineProperty(m, "int GroupingSize", func(f *DecimalFormat) *int32 { return &f.groupSize })
	defineProperty(m, "int Multiplier", func(f *DecimalFormat) *int32 { return &f.multiplier })
	for name, field := range map[string]func(*DecimalFormat) *string{
		"PositivePrefix": func(f *DecimalFormat) *string { return &f.positive.prefix },
		"PositiveSuffix": func(f *DecimalFormat) *string { return &f.positive.suffix },
		"NegativePrefix": func(f *DecimalFormat) *string { return &f.negative.prefix },
		"NegativeSuffix": func(f *DecimalFormat) *string { return &f.negative.suffix },
	} {
		m.Method("void set"+name+"(String text)", lang.Do2(func(_ *lang.Env, f *DecimalFormat, text string) { *field(f) = strings.Clone(text) }))
	}
}
