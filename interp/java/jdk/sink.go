package jdk

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"sync"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	_                   = lang.Declare("java.io.Closeable", "AutoCloseable")
	outputStreamClass   = lang.Declare("java.io.OutputStream", "Closeable")
	fileOutputClass     = lang.Declare("java.io.FileOutputStream", "OutputStream")
	bufferedOutputClass = lang.Declare("java.io.BufferedOutputStream", "OutputStream")
	bytesOutputClass    = lang.Declare("java.io.ByteArrayOutputStream", "OutputStream")
	printStreamClass    = lang.Declare("java.io.PrintStream", "OutputStream")
	writerClass         = lang.Declare("java.io.Writer", "Closeable")
	streamWriterClass   = lang.Declare("java.io.OutputStreamWriter", "Writer")
	fileWriterClass     = lang.Declare("java.io.FileWriter", "OutputStreamWriter")
	bufferedWriterClass = lang.Declare("java.io.BufferedWriter", "Writer")
	printWriterClass    = lang.Declare("java.io.PrintWriter", "Writer")
	stringWriterClass   = lang.Declare("java.io.StringWriter", "Writer")
)

// sink is every OutputStream and Writer. Writers take UTF-8.
type sink struct {
	class    *lang.Class
	mu       sync.Mutex
	target   io.Writer // a file, a buffer, a lang.Stream or another sink
	buffer   *bufio.Writer
	encoding *charset.Charset // nil if text passes as it is
	// eager sinks flush after each write.
	eager, started, closed bool
}

// System.out and System.err. They have no target: each call finds that of its own process.
var (
	standardOutput = &sink{class: printStreamClass}
	standardError  = &sink{class: printStreamClass}
)

func (s *sink) JavaClass() *lang.Class { return s.class }

func (s *sink) String() string {
	if memory, ok := s.target.(*bytes.Buffer); ok {
		return decodeText(memory.Bytes(), defaultCharset())
	}
	return s.class.Name
}

// standardStream returns the process's stream if s is System.out or System.err, and otherwise nil.
func (s *sink) standardStream(env *lang.Env) *lang.Stream {
	switch s {
	case standardOutput:
		return env.Out
	case standardError:
		return env.Err
	}
	return nil
}

// wrap returns a sink of that class that leads to s.
func (s *sink) wrap(env *lang.Env, class *lang.Class, encoding *charset.Charset) *sink {
	if stream := s.standardStream(env); stream != nil {
		return newSink(class, stream, encoding)
	}
	return newSink(class, s, encoding)
}

// newSink buffers text only once it is encoded, so that no character is cut in two.
func newSink(class *lang.Class, target io.Writer, encoding *charset.Charset) *sink {
	s := &sink{class: class, target: target, encoding: encoding}
	if class == bufferedOutputClass || encoding != nil && class != printStreamClass {
		s.buffer = bufio.NewWriterSize(target, 8192)
	}
	return s
}

// Write takes text if s is a Writer, and bytes if it is a stream.
func (s *sink) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return 0, lang.NewThrowable(lang.IOException, "Stream closed")
	}
	w, encoded := s.target, data
	if s.buffer != nil {
		w = s.buffer
	}
	if s.encoding != nil && s.class != printStreamClass && len(data) > 0 {
		var mark []byte
		if !s.started {
			mark, s.started = s.encoding.BOM(), true
		}
		encoded, _ = s.encoding.Encode(mark, data)
	}
	_, err := w.Write(encoded)
	return len(data), err
}

// write throws on failure even for a PrintStream or PrintWriter, where Java loses the text in silence.
func (s *sink) write(env *lang.Env, data []byte) {
	var w io.Writer = s
	if stream := s.standardStream(env); stream != nil {
		w = stream
	}
	_, err := w.Write(data)
	if checkIO(err); s.eager {
		s.flush(env)
	}
}

func (s *sink) print(env *lang.Env, text string) {
	data := lang.Bytes(text)
	if s.class == printStreamClass && (s.encoding != nil || !utf8.Valid(data)) {
		data, _ = cmp.Or(s.encoding, defaultCharset()).Encode(nil, data)
	}
	s.write(env, data)
}

func (s *sink) flush(env *lang.Env) {
	if stream := s.standardStream(env); stream != nil {
		checkIO(stream.Flush())
		return
	}
	if env.Out.Target() == io.Writer(s) {
		checkIO(env.Out.Flush())
	}
	if s.buffer != nil {
		s.mu.Lock()
		err := s.buffer.Flush()
		s.mu.Unlock()
		checkIO(err)
	}
	if inner, ok := s.target.(*sink); ok {
		inner.flush(env)
	}
}

func (s *sink) close(env *lang.Env) {
	s.flush(env)
	if _, inMemory := s.target.(*bytes.Buffer); inMemory || s.target == nil {
		return
	}
	s.mu.Lock()
	wasClosed := s.closed
	s.closed = true
	s.mu.Unlock()
	if inner, ok := s.target.(*sink); ok {
		inner.close(env)
	} else if file, ok := s.target.(io.Closer); ok && !wasClosed {
		checkIO(file.Close())
	}
}

// checkIO throws an error as IOException, unless it already is an exception.
func checkIO(err error) {
	if thrown, ok := errors.AsType[*lang.Throwable](err); ok {
		panic(thrown)
	}
	if err != nil {
		lang.Throw(lang.IOException, "%v", err)
	}
}

// closer is an AutoCloseable of this library.
type closer interface{ close(*lang.Env) }

func init() {
	lang.AutoCloseable.Define(func(m *lang.Members) {
		m.Method("void close()", lang.Do1(func(env *lang.Env, c closer) { c.close(env) })).With(lang.External)
	})
	outputStreamClass.Define(defineOutputStream)
	writerClass.Define(defineWriter)
	printStreamClass.Define(func(m *lang.Members) { definePrinter(m, printStreamClass) })
	printWriterClass.Define(func(m *lang.Members) { definePrinter(m, printWriterClass) })
	bufferedOutputClass.Define(func(m *lang.Members) { defineBuffering(m, bufferedOutputClass, "OutputStream") })
	bufferedWriterClass.Define(func(m *lang.Members) {
		defineBuffering(m, bufferedWriterClass, "Writer")
		m.Method("void newLine()", lang.Do1(func(env *lang.Env, s *sink) { s.print(env, "\n") })).With(lang.External)
	})
	streamWriterClass.Define(func(m *lang.Members) {
		m.New("(OutputStream out)", lang.EnvFn1(func(env *lang.Env, out *sink) *sink { return out.wrap(env, streamWriterClass, defaultCharset()) }))
		for _, encoding := range encodingParams {
			m.New("(OutputStream out, "+encoding+")", lang.EnvFn2(func(env *lang.Env, out *sink, c notNull) *sink {
				return out.wrap(env, streamWriterClass, charsetOf(c))
			}))
		}
	})
	stringWriterClass.Define(func(m *lang.Members) {
		m.New("()", lang.Fn0(func() *sink { return newSink(stringWriterClass, &bytes.Buffer{}, nil) }))
	})
	bytesOutputClass.Define(defineBytesOutput)
}

func defineBuffering(m *lang.Members, class *lang.Class, inner string) {
	m.New("("+inner+" out)", lang.EnvFn1(func(env *lang.Env, out *sink) *sink { return out.wrap(env, class, nil) }))
	m.New("("+inner+" out, int size)", lang.EnvFn2(func(env *lang.Env, out *sink, _ int32) *sink { return out.wrap(env, class, nil) }))
}

func defineBytesOutput(m *lang.Members) {
	content := func(s *sink) []byte { return append([]byte{}, s.target.(*bytes.Buffer).Bytes()...) }
	m.New("()", lang.Fn0(func() *sink { return newSink(bytesOutputClass, &bytes.Buffer{}, nil) }))
	m.Method("byte[] toByteArray()", lang.Fn1(content))
	m.Method("int size()", lang.Fn1(func(s *sink) int32 { return int32(len(content(s))) }))
	for _, encoding := range encodingParams {
		m.Method("String toString("+encoding+")", lang.Fn2(func(s *sink, c notNull) string { return decodeText(content(s), charsetOf(c)) }))
	}
}

// defineEffectful adds methods that share their effects.
func defineEffectful(m *lang.Members, effects lang.Effects, methods map[string]lang.Impl) {
	for signature, impl := range methods {
		m.Method(signature, impl).With(effects)
	}
}

func flushSink(env *lang.Env, s *sink) { s.flush(env) }

func defineOutputStream(m *lang.Members) {
	defineEffectful(m, lang.External, map[string]lang.Impl{
		"void flush()":            lang.Do1(flushSink),
		"void write(int value)":   lang.Do2(func(env *lang.Env, s *sink, b int32) { s.write(env, []byte{byte(b)}) }),
		"void write(byte[] data)": lang.Do2(func(env *lang.Env, s *sink, data []byte) { s.write(env, data) }),
		"void write(byte[] data, int offset, int count)": lang.Do4(func(env *lang.Env, s *sink, data []byte, offset, count int32) {
			s.write(env, bytesSpan(data, offset, count))
		}),
	})
}

func appendToSink(env *lang.Env, s *sink, value lang.Object) *sink {
	s.print(env, lang.ToString(value))
	return s
}

func defineWriter(m *lang.Members) {
	defineEffectful(m, lang.External, map[string]lang.Impl{
		"void flush()":                     lang.Do1(flushSink),
		"void write(String text)":          lang.Do2(func(env *lang.Env, s *sink, text string) { s.print(env, text) }),
		"void write(int c)":                lang.Do2(func(env *lang.Env, s *sink, c int32) { s.print(env, codePointText(c&0xFFFF)) }),
		"void write(char[] chars)":         lang.Do2(func(env *lang.Env, s *sink, chars *lang.Array) { s.print(env, charsText(chars)) }),
		"Writer append(CharSequence text)": lang.EnvFn2(appendToSink),
		"Writer append(char c)":            lang.EnvFn2(func(env *lang.Env, s *sink, c lang.Char) *sink { return appendToSink(env, s, c) }),
		"void write(String text, int offset, int count)": lang.Do4(func(env *lang.Env, s *sink, text string, offset, count int32) {
			s.print(env, Substring(text, offset, offset+count))
		}),
		"void write(char[] chars, int offset, int count)": lang.Do4(func(env *lang.Env, s *sink, chars *lang.Array, offset, count int32) {
			s.print(env, charsSpan(chars, offset, count))
		}),
	})
}

func definePrinter(m *lang.Members, class *lang.Class) {
	printing := func(signature string, impl lang.Impl) *lang.Func {
		f := m.Method(signature, impl).With(lang.Prints)
		if class == printStreamClass {
			f.ReadOnly() // Prints already keeps the calls in order
		}
		return f
	}
	for name, ending := range map[string]string{"print": "", "println": "\n"} {
		printing("void "+name+"(Object value)", lang.Do2(func(env *lang.Env, s *sink, v lang.Object) { s.print(env, lang.ToString(v)+ending) })).
			Describe("Prints a value.")
		printing("void "+name+"(char[] chars)", lang.Do2(func(env *lang.Env, s *sink, chars *lang.Array) { s.print(env, charsText(chars)+ending) }))
	}
	printing("void println()", lang.Do1(func(env *lang.Env, s *sink) { s.print(env, "\n") }))
	printing(class.Name+" append(CharSequence text)", lang.EnvFn2(appendToSink))
	for _, name := range []string{" printf", " format"} {
		printing(class.Name+name+"(String format, Object... args)", lang.EnvFn3(func(env *lang.Env, s *sink, format string, args lang.Object) *sink {
			return appendToSink(env, s, new(formatSite).format(env, DefaultLocale, format, args))
		})).Describe("Prints as String.format would.")
		printing(class.Name+name+"(Locale locale, String format, Object... args)",
			lang.EnvFn4(func(env *lang.Env, s *sink, locale lang.Object, format string, args lang.Object) *sink {
				return appendToSink(env, s, new(formatSite).format(env, localeOrDefault(locale), format, args))
			}))
	}
	wrap := func(env *lang.Env, out *sink, eager bool) *sink {
		var encoding *charset.Charset
		if class == printWriterClass && !out.class.Extends(writerClass) {
			encoding = defaultCharset()
		}
		s := out.wrap(env, class, encoding)
		s.eager = eager
		return s
	}
	for _, inner := range []*lang.Class{outputStreamClass, writerClass} {
		if class == printWriterClass || inner == outputStreamClass {
			m.New("("+inner.Name+" out)", lang.EnvFn1(func(env *lang.Env, out *sink) *sink { return wrap(env, out, false) }))
			m.New("("+inner.Name+" out, boolean autoFlush)", lang.EnvFn2(wrap))
		}
	}
}

// WriterOf returns an OutputStream as a Go writer, for a component that writes to one.
func WriterOf(env *lang.Env, stream lang.Object) (w io.Writer, ok bool) {
	s, ok := stream.(*sink)
	if ok && s.standardStream(env) != nil {
		return s.standardStream(env), true
	}
	return s, ok
}
