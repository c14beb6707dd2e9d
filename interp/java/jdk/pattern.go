package jdk

import (
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
)

var matcherClass = lang.Declare("java.util.regex.Matcher")

type matcher struct{ regex.Matcher }

func (*matcher) JavaClass() *lang.Class { return matcherClass }

func (m *matcher) reset(text string) *matcher {
	m.Matcher = m.Pattern.Matcher(text)
	return m
}

func (m *matcher) start(group int32) int32 {
	start, _ := m.Span(int(group))
	return charIndex(m.Text, start)
}

func (m *matcher) end(group int32) int32 {
	_, stop := m.Span(int(group))
	return charIndex(m.Text, stop)
}

func init() {
	regex.PatternClass.Define(definePattern)
	matcherClass.Define(defineMatcher)
}

func definePattern(m *lang.Members) {
	for name, flag := range map[string]regex.Flags{
		"UNIX_LINES": regex.UnixLines, "CASE_INSENSITIVE": regex.CaseInsensitive, "COMMENTS": regex.Comments,
		"MULTILINE": regex.Multiline, "LITERAL": regex.Literal, "DOTALL": regex.DotAll, "UNICODE_CASE": regex.UnicodeCase,
		"UNICODE_CHARACTER_CLASS": regex.UnicodeClasses,
	} {
		m.Constant("int "+name, int32(flag))
	}
	m.Static("Pattern compile(String regex)", lang.Site1(func(*lang.Env) func(string) *regex.Pattern { return new(regex.Site).Pattern })).
		Describe("Compiles a regular expression.")
	m.Static("Pattern compile(String regex, int flags)", lang.Fn2(func(source string, flags int32) *regex.Pattern {
		return regex.MustCompile(source, regex.Flags(flags))
	}))
	m.Static("boolean matches(String regex, CharSequence text)", lang.Fn2(func(source string, text notNull) bool {
		return regex.MustCompile(source, 0).Matches(lang.ToString(text))
	})).Describe("Whether the whole text matches.")
	m.Static("String quote(String text)", lang.Fn1(regex.Quote)).Describe("A regular expression that matches exactly this text.")
	m.Method("Matcher matcher(CharSequence text)", lang.Fn2(func(p *regex.Pattern, text notNull) *matcher {
		return &matcher{p.Matcher(copiedText(text))}
	})).Describe("Starts a search of the text.")
	m.Method("String pattern()", lang.Fn1((*regex.Pattern).String))
	m.Method("int flags()", lang.Fn1(func(p *regex.Pattern) int32 { return int32(p.Flags) }))
	m.Method("String[] split(CharSequence text)", lang.Fn2(func(p *regex.Pattern, text notNull) *lang.Array {
		return splitText(p, lang.ToString(text), 0)
	}))
	m.Method("String[] split(CharSequence text, int limit)", lang.Fn3(func(p *regex.Pattern, text notNull, limit int32) *lang.Array {
		return splitText(p, lang.ToString(text), limit)
	}))
}

func defineMatcher(m *lang.Members) {
	m.Static("String quoteReplacement(String text)", lang.Fn1(regex.QuoteReplacement))
	m.Method("boolean matches()", lang.Fn1((*matcher).Matches)).Describe("Whether the whole text matches.")
	m.Method("boolean lookingAt()", lang.Fn1((*matcher).LookingAt))
	m.Method("boolean find()", lang.Fn1((*matcher).Find)).Describe("Moves to the next match, if there is one.")
	m.Method("boolean find(int from)", lang.Fn2(func(m *matcher, from int32) bool {
		if from < 0 || from > textLength(m.Text) {
			lang.Throw(lang.IndexOutOfBounds, "Illegal start index")
		}
		return m.reset(m.Text).FindFrom(clampedOffset(m.Text, from))
	}))
	m.Method("String group()", lang.Fn1(func(m *matcher) lang.Opt[string] { return m.Group(0) })).Describe("The text of the current match.")
	m.Method("String group(int group)", lang.Fn2(func(m *matcher, group int32) lang.Opt[string] { return m.Group(int(group)) })).
		Describe("The text of a group, from 1; null if it took no part in the match.")
	m.Method("String group(String name)", lang.Fn2(func(m *matcher, name string) lang.Opt[string] { return m.Group(m.Pattern.GroupNumber(name)) }))
	m.Method("int groupCount()", lang.Fn1(func(m *matcher) int32 { return int32(m.Pattern.GroupCount()) }))
	for name, position := range map[string]func(*matcher, int32) int32{"start": (*matcher).start, "end": (*matcher).end} {
		m.Method("int "+name+"()", lang.Fn1(func(m *matcher) int32 { return position(m, 0) }))
		m.Method("int "+name+"(int group)", lang.Fn2(position))
		m.Method("int "+name+"(String name)", lang.Fn2(func(m *matcher, name string) int32 { return position(m, int32(m.Pattern.GroupNumber(name))) }))
	}
	m.Method("Pattern pattern()", lang.Fn1(func(m *matcher) *regex.Pattern { return m.Pattern }))
	m.Method("Matcher reset()", lang.Fn1(func(m *matcher) *matcher { return m.reset(m.Text) }))
	m.Method("Matcher reset(CharSequence text)", lang.Fn2(func(m *matcher, text notNull) *matcher { return m.reset(strings.Clone(lang.ToString(text))) }))
	m.Method("String replaceAll(String replacement)", lang.Fn2(func(m *matcher, with string) string { return m.Pattern.ReplaceAll(m.Text, with) }))
	m.Method("String replaceFirst(String replacement)", lang.Fn2(func(m *matcher, with string) string { return m.Pattern.ReplaceFirst(m.Text, with) }))
	for _, class := range []string{"StringBuilder", "StringBuffer"} {
		m.Method("Matcher appendReplacement("+class+" out, String replacement)", lang.Fn3(func(m *matcher, out *builder, with string) *matcher {
			out.append(lang.View(m.AppendReplacement(nil, with)))
			return m
		}))
		m.Method(class+" appendTail("+class+" out)", lang.Fn2(func(m *matcher, out *builder) *builder { return out.append(lang.View(m.AppendTail(nil))) }))
	}
}
