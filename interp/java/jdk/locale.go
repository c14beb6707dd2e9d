package jdk

import (
	"strings"
	"sync"

	"golang.org/x/text/language"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// LocaleClass is java.util.Locale.
var LocaleClass = lang.DeclareImmutable("java.util.Locale")

// Locale is a java.util.Locale.
type Locale struct{ Language, Country string }

// DefaultLocale is the locale of every job.
var DefaultLocale = &Locale{"en", "US"}

// JavaClass implements [lang.Instance].
func (l *Locale) JavaClass() *lang.Class { return LocaleClass }

func (l *Locale) String() string { return strings.TrimSuffix(l.Language+"_"+l.Country, "_") }

// Equals implements [lang.Equaler].
func (l *Locale) Equals(other lang.Object) bool {
	m, ok := other.(*Locale)
	return ok && *l == *m
}

// HashCode implements [lang.Equaler].
func (l *Locale) HashCode() int32 {
	return (lang.HashString(l.Language)*31*31 + lang.HashString(l.Country)) * 31
}

func (l *Locale) tag() language.Tag { return language.Make(l.String()) }

var locales sync.Map

func newLocale(lingo, country string) *Locale {
	l := &Locale{strings.Clone(strings.ToLower(lingo)), strings.Clone(strings.ToUpper(country))}
	first, _ := locales.LoadOrStore(*l, l)
	return first.(*Locale)
}

func init() { LocaleClass.Define(defineLocale) }

func defineLocale(m *lang.Members) {
	for name, id := range map[string]string{
		"ROOT": "", "ENGLISH": "en", "US": "en_US", "UK": "en_GB", "CANADA": "en_CA", "FRENCH": "fr", "FRANCE": "fr_FR",
		"CANADA_FRENCH": "fr_CA", "GERMAN": "de", "GERMANY": "de_DE", "ITALIAN": "it", "ITALY": "it_IT", "JAPANESE": "ja",
		"JAPAN": "ja_JP", "KOREAN": "ko", "KOREA": "ko_KR", "CHINESE": "zh", "CHINA": "zh_CN",
	} {
		lingo, country, _ := strings.Cut(id, "_")
		m.Constant("Locale "+name, newLocale(lingo, country))
	}
	m.New("(String language)", lang.Fn1(func(lingo string) *Locale { return newLocale(lingo, "") }))
	m.New("(String language, String country)", lang.Fn2(newLocale))
	m.Static("Locale getDefault()", lang.Fn0(func() *Locale { return DefaultLocale })).Describe("Always en_US.")
	m.Static("Locale forLanguageTag(String tag)", lang.Fn1(func(tag string) *Locale {
		lingo, country, _ := strings.Cut(tag, "-")
		return newLocale(lingo, country)
	}))
	m.Method("String getLanguage()", lang.Fn1(func(l *Locale) string { return l.Language }))
	m.Method("String getCountry()", lang.Fn1(func(l *Locale) string { return l.Country }))
	m.Method("String toLanguageTag()", lang.Fn1(func(l *Locale) string { return l.tag().String() }))
}
