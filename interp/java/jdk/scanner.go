package jdk

import (
	"strings"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
)

var scannerClass = lang.Declare("java.util.Scanner", "Closeable")

// scanner is java.util.Scanner. It reads all of its input at the start.
type scanner struct {
	input      *source
	text       string
	at         int
	delimiters regex.Matcher
}

func (*scanner) JavaClass() *lang.Class { return scannerClass }
func (s *scanner) close(env *lang.Env)  { s.input.close(env) }

func newScanner(reader *source) *scanner {
	s := &scanner{input: reader, text: lang.View(reader.readAll())}
	return s.useDelimiter(regex.MustCompile(`\p{javaWhitespace}+`, 0))
}

func (s *scanner) useDelimiter(pattern *regex.Pattern) *scanner {
	s.delimiters = pattern.Matcher(s.text)
	return s
}

// rest returns what has not been read.
func (s *scanner) rest() string {
	if s.input.input == nil {
		lang.Throw(lang.IllegalState, "Scanner closed")
	}
	return s.text[s.at:]
}

func (s *scanner) findDelimiter(from int) (start, stop int) {
	if s.delimiters.FindFrom(from) {
		return s.delimiters.Span(0)
	}
	return len(s.text), len(s.text)
}

// peek returns the next token and where it ends.
func (s *scanner) peek() (token string, end int, found bool) {
	from := len(s.text) - len(s.rest())
	if start, stop := s.findDelimiter(from); start == from {
		from = stop
	}
	if from == len(s.text) {
		return "", 0, false
	}
	end, stop := s.findDelimiter(from)
	if stop == from { // an empty match does not end a token that has not begun
		_, size := utf8.DecodeRuneInString(s.text[from:])
		end, _ = s.findDelimiter(from + size)
	}
	return s.text[from:end], end, true
}

func (s *scanner) nextLine() string {
	rest := s.rest()
	if rest == "" {
		lang.Throw(NoSuchElement, "No line found")
	}
	end := strings.IndexAny(rest, "\n\r\u2028\u2029\u0085")
	if end < 0 {
		s.at = len(s.text)
		return rest
	}
	_, size := utf8.DecodeRuneInString(rest[end:])
	if s.at += end + size; strings.HasPrefix(rest[end:], "\r\n") {
		s.at++
	}
	return rest[:end]
}

// defineToken adds nextKIND and hasNextKIND. A token that read refuses stays where it is.
func defineToken[T any](m *lang.Members, result, kind string, read func(string) (T, *lang.Throwable)) {
	m.Method("boolean hasNext"+kind+"()", lang.Fn1(func(s *scanner) bool {
		token, _, found := s.peek()
		_, thrown := read(token)
		return found && thrown == nil
	})).With(lang.External)
	m.Method(result+" next"+kind+"()", lang.Fn1(func(s *scanner) T {
		token, end, found := s.peek()
		if !found {
			panic(&lang.Throwable{Class: NoSuchElement})
		}
		value, thrown := read(token)
		if thrown != nil {
			panic(thrown)
		}
		s.at = end
		return value
	})).With(lang.External)
}

// scannedNumber reads a token that has the form of a number in en_US, where commas may group the digits.
func scannedNumber[T int32 | int64 | float64, Wide int64 | float64](form string, parse func(string) (Wide, *lang.Throwable)) func(string) (T, *lang.Throwable) {
	return func(token string) (T, *lang.Throwable) {
		if !regex.MustCompile(form, 0).Matches(token) {
			return 0, &lang.Throwable{Class: inputMismatch}
		}
		value, thrown := parse(strings.ReplaceAll(token, ",", ""))
		if thrown != nil {
			return 0, lang.NewThrowable(inputMismatch, "%s", thrown.CauseMessage())
		}
		return T(value), nil
	}
}

func init() { scannerClass.Define(defineScanner) }

func defineScanner(m *lang.Members) {
	ofBytes := func(in *source, c *charset.Charset) *scanner { return newScanner(in.decoded(streamReaderClass, c)) }
	m.New("(String text)", lang.Fn1(func(text string) *scanner { return newScanner(newStringReader(text)) }))
	m.New("(Reader in)", lang.Fn1(newScanner)).With(lang.External)
	m.New("(InputStream in)", lang.Fn1(func(in *source) *scanner { return ofBytes(in, defaultCharset()) })).With(lang.External)
	m.New("(File file)", lang.EnvFn1(func(env *lang.Env, file notNull) *scanner {
		return ofBytes(openSource(env, file, notFound), defaultCharset())
	})).With(lang.External)
	for _, encoding := range encodingParams {
		m.New("(InputStream in, "+encoding+")", lang.Fn2(func(in *source, c notNull) *scanner { return ofBytes(in, charsetOf(c)) })).With(lang.External)
		m.New("(File file, "+encoding+")", lang.EnvFn2(func(env *lang.Env, file, c notNull) *scanner {
			return ofBytes(openSource(env, file, notFound), charsetOf(c))
		})).With(lang.External)
	}
	defineEffectful(m, lang.External, map[string]lang.Impl{
		"Scanner useDelimiter(Pattern pattern)": lang.Fn2((*scanner).useDelimiter),
		"Scanner useDelimiter(String pattern)":  lang.Fn2(func(s *scanner, pattern string) *scanner { return s.useDelimiter(regex.MustCompile(pattern, 0)) }),
		"boolean hasNextLine()":                 lang.Fn1(func(s *scanner) bool { return s.rest() != "" }),
		"String nextLine()":                     lang.Fn1((*scanner).nextLine),
	})
	const digits = `(\d+|[1-9]\d{0,2}(,\d{3})+)`
	whole := func(bits int) func(string) (int64, *lang.Throwable) {
		return func(text string) (int64, *lang.Throwable) { return lang.ParseInteger(text, 10, bits) }
	}
	defineToken(m, "String", "", func(token string) (string, *lang.Throwable) { return token, nil })
	defineToken(m, "int", "Int", scannedNumber[int32](`[-+]?`+digits, whole(32)))
	defineToken(m, "long", "Long", scannedNumber[int64](`[-+]?`+digits, whole(64)))
	defineToken(m, "double", "Double", scannedNumber[float64](`[-+]?((`+digits+`(\.\d*)?|\.\d+)([eE][-+]?\d+)?|NaN|Infinity)`,
		func(text string) (float64, *lang.Throwable) { return lang.ParseFloat(text, 64) }))
}
