package jdk

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"unicode/utf16"

	"github.com/magiconair/properties"

	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	inputStreamClass    = lang.Declare("java.io.InputStream", "Closeable")
	fileInputClass      = lang.Declare("java.io.FileInputStream", "InputStream")
	bufferedInputClass  = lang.Declare("java.io.BufferedInputStream", "InputStream")
	bytesInputClass     = lang.Declare("java.io.ByteArrayInputStream", "InputStream")
	readerClass         = lang.Declare("java.io.Reader", "Closeable")
	streamReaderClass   = lang.Declare("java.io.InputStreamReader", "Reader")
	fileReaderClass     = lang.Declare("java.io.FileReader", "InputStreamReader")
	bufferedReaderClass = lang.Declare("java.io.BufferedReader", "Reader")
	stringReaderClass   = lang.Declare("java.io.StringReader", "Reader")
)

// source is every InputStream and Reader. Readers give UTF-8.
type source struct {
	class     *lang.Class
	input     *bufio.Reader
	file      io.Closer // nil for one in memory
	lowerHalf rune      // of a surrogate pair whose upper half was read; else 0
}

func (s *source) JavaClass() *lang.Class { return s.class }

// Read lets components take an InputStream that Java code made.
func (s *source) Read(data []byte) (int, error) { return s.open().Read(data) }

func (s *source) open() *bufio.Reader {
	if s.input == nil {
		lang.Throw(lang.IOException, "Stream closed")
	}
	return s.input
}

func (s *source) close(*lang.Env) {
	if s.input = nil; s.file != nil {
		_ = s.file.Close() // nothing was written, and Java allows closing twice
	}
}

func (s *source) as(class *lang.Class) *source {
	return &source{class: class, input: s.open(), file: s.file}
}

func (s *source) decoded(class *lang.Class, c *charset.Charset) *source {
	return &source{class: class, input: bufio.NewReader(c.Encoding().NewDecoder().Reader(s.open())), file: s.file}
}

// atEnd throws any error but the end of the input.
func atEnd(err error) bool {
	if errors.Is(err, io.EOF) {
		return true
	}
	checkIO(err)
	return false
}

func (s *source) readAll() []byte {
	data, err := io.ReadAll(s.open())
	checkIO(err)
	return data
}

func (s *source) readInto(target []byte) int32 {
	n, err := s.Read(target)
	if atEnd(err) {
		return -1
	}
	return int32(n)
}

func (s *source) readChar() int32 {
	if c := s.lowerHalf; c != 0 {
		s.lowerHalf = 0
		return c
	}
	c, _, err := s.open().ReadRune()
	if atEnd(err) {
		return -1
	}
	if c > 0xFFFF {
		c, s.lowerHalf = utf16.EncodeRune(c)
	}
	return c
}

func (s *source) readLine() lang.Opt[string] {
	var line []byte
	for input := s.open(); ; {
		c, err := input.ReadByte()
		if atEnd(err) {
			return optionalText(lang.View(line), line != nil)
		}
		if c == '\r' {
			if next, _ := input.Peek(1); string(next) == "\n" {
				_, _ = input.Discard(1) // it is in the buffer
			}
		}
		if c == '\r' || c == '\n' {
			return lang.Some(lang.View(line))
		}
		line = append(line, c)
	}
}

// notFound is the exception of java.io's constructors.
func notFound(local string, err error) *lang.Throwable {
	return lang.NewThrowable(lang.FileNotFound, "%s (%s)", local, reason(err))
}

func openSource(env *lang.Env, file lang.Object, failure func(string, error) *lang.Throwable) *source {
	local := localPath(env, file)
	opened, err := os.Open(local)
	if err != nil {
		panic(failure(local, err))
	}
	return &source{class: fileInputClass, input: bufio.NewReader(opened), file: opened}
}

// fileParams are the two ways in which java.io's constructors take a file.
var fileParams = [...]string{"String path", "File file"}

func init() {
	inputStreamClass.Define(defineInputStream)
	readerClass.Define(defineReader)
	propertiesClass.Define(definePropertiesLoading)
	fileInputClass.Define(func(m *lang.Members) {
		for _, file := range fileParams {
			m.New("("+file+")", lang.EnvFn1(func(env *lang.Env, file notNull) *source { return openSource(env, file, notFound) })).With(lang.External)
		}
	})
	fileReaderClass.Define(func(m *lang.Members) {
		open := func(env *lang.Env, file notNull, c charsetValue) *source {
			return openSource(env, file, notFound).decoded(fileReaderClass, c.Charset)
		}
		for _, file := range fileParams {
			m.New("("+file+")", lang.EnvFn1(func(env *lang.Env, file notNull) *source { return open(env, file, charsetValue{defaultCharset()}) })).With(lang.External)
			m.New("("+file+", Charset charset)", lang.EnvFn2(open)).With(lang.External)
		}
	})
	streamReaderClass.Define(func(m *lang.Members) {
		m.New("(InputStream in)", lang.Fn1(func(in *source) *source { return in.decoded(streamReaderClass, defaultCharset()) }))
		for _, encoding := range encodingParams {
			m.New("(InputStream in, "+encoding+")", lang.Fn2(func(in *source, c notNull) *source { return in.decoded(streamReaderClass, charsetOf(c)) }))
		}
	})
	for class, inner := range map[*lang.Class]string{bufferedInputClass: "InputStream", bufferedReaderClass: "Reader"} {
		class.Define(func(m *lang.Members) {
			m.New("("+inner+" in)", lang.Fn1(func(in *source) *source { return in.as(class) }))
			m.New("("+inner+" in, int size)", lang.Fn2(func(in *source, _ int32) *source { return in.as(class) }))
		})
	}
	bufferedReaderClass.Define(func(m *lang.Members) {
		m.Method("String readLine()", lang.Fn1((*source).readLine)).With(lang.External).Describe("The next line, or null at the end.")
	})
	bytesInputClass.Define(func(m *lang.Members) {
		m.New("(byte[] data)", lang.Fn1(newBytesInput))
	})
	stringReaderClass.Define(func(m *lang.Members) { m.New("(String text)", lang.Fn1(newStringReader)) })
}

func newStringReader(text string) *source {
	return &source{class: stringReaderClass, input: bufio.NewReader(strings.NewReader(strings.Clone(text)))}
}

func defineInputStream(m *lang.Members) {
	defineEffectful(m, lang.External, map[string]lang.Impl{
		"byte[] readAllBytes()":   lang.Fn1((*source).readAll),
		"int read(byte[] target)": lang.Fn2((*source).readInto),
		"int read(byte[] target, int offset, int count)": lang.Fn4(func(s *source, target []byte, offset, count int32) int32 {
			return s.readInto(bytesSpan(target, offset, count))
		}),
		"int read()": lang.Fn1(func(s *source) int32 {
			b, err := s.open().ReadByte()
			if atEnd(err) {
				return -1
			}
			return int32(b)
		}),
	})
}

func defineReader(m *lang.Members) {
	defineEffectful(m, lang.External, map[string]lang.Impl{
		"int read()":      lang.Fn1((*source).readChar),
		"boolean ready()": lang.Fn1(func(s *source) bool { _, err := s.open().Peek(1); return !atEnd(err) }),
		"int read(char[] target)": lang.Fn2(func(s *source, target *lang.Array) int32 {
			for i := range target.Items {
				switch c := s.readChar(); {
				case c >= 0:
					target.Items[i] = lang.Char(c)
				case i == 0:
					return -1
				default:
					return int32(i)
				}
			}
			return int32(len(target.Items))
		}),
	})
}

func definePropertiesLoading(m *lang.Members) {
	for param, encoding := range map[string]properties.Encoding{"InputStream in": properties.ISO_8859_1, "Reader in": properties.UTF8} {
		m.Method("void load("+param+")", lang.Do2(func(_ *lang.Env, target *Map, in *source) {
			loadProperties(target, in.readAll(), encoding)
		})).With(lang.External)
	}
}

func loadProperties(target *Map, data []byte, encoding properties.Encoding) {
	loaded, err := (&properties.Loader{Encoding: encoding, DisableExpansion: true}).LoadBytes(data)
	if err != nil {
		lang.Throw(lang.IllegalArgument, "%v", err)
	}
	for _, key := range loaded.Keys() {
		value, _ := loaded.Get(key)
		target.Put(key, value)
	}
}

// ParseProperties reads UTF-8 as Properties.load does. The entries come in the order of propertyNames.
func ParseProperties(text []byte) *Map {
	loaded := newProperties()
	loadProperties(loaded, text, properties.UTF8)
	return newMap(hashtableClass, 0).putAll(loaded)
}

func newBytesInput(data []byte) *source {
	return &source{class: bytesInputClass, input: bufio.NewReader(bytes.NewReader(data))}
}

// NewInputStream is new ByteArrayInputStream(data). Every InputStream is an [io.Reader].
func NewInputStream(data []byte) lang.Object { return newBytesInput(data) }
