package jdk

import (
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// The exceptions that this library throws, besides those of [lang].
var (
	NoSuchElement       = lang.Declare("java.util.NoSuchElementException", "RuntimeException")
	inputMismatch       = lang.Declare("java.util.InputMismatchException", "NoSuchElementException")
	UnsupportedEncoding = lang.Declare("java.io.UnsupportedEncodingException", "IOException")
	unsupportedCharset  = lang.Declare("java.nio.charset.UnsupportedCharsetException", "IllegalArgumentException")
	malformedInput      = lang.Declare("java.nio.charset.MalformedInputException", "IOException")
	unmappableCharacter = lang.Declare("java.nio.charset.UnmappableCharacterException", "IOException")
	noSuchAlgorithm     = lang.Declare("java.security.NoSuchAlgorithmException", "GeneralSecurityException")
	emptyStack          = lang.Declare("java.util.EmptyStackException", "RuntimeException")
	arrayStore          = lang.Declare("java.lang.ArrayStoreException", "RuntimeException")
	fileSystemFailure   = lang.Declare("java.nio.file.FileSystemException", "IOException")
	noSuchFile          = lang.Declare("java.nio.file.NoSuchFileException", "FileSystemException")
	fileAlreadyExists   = lang.Declare("java.nio.file.FileAlreadyExistsException", "FileSystemException")
	directoryNotEmpty   = lang.Declare("java.nio.file.DirectoryNotEmptyException", "FileSystemException")
	accessDenied        = lang.Declare("java.nio.file.AccessDeniedException", "FileSystemException")
)

func init() {
	for _, exception := range [...][2]string{
		{"java.lang.InterruptedException", "Exception"},
		{"java.lang.ClassNotFoundException", "Exception"},
		{"java.lang.CloneNotSupportedException", "Exception"},
		{"java.lang.IllegalAccessException", "Exception"},
		{"java.lang.SecurityException", "RuntimeException"},
		{"java.lang.AssertionError", "Error"},
		{"java.io.EOFException", "IOException"},
		{"java.io.UncheckedIOException", "RuntimeException"},
		{"java.net.MalformedURLException", "IOException"},
		{"java.net.UnknownHostException", "IOException"},
		{"java.security.GeneralSecurityException", "Exception"},
		{"java.util.concurrent.TimeoutException", "Exception"},
	} {
		lang.Declare(exception[0], exception[1])
	}
	lang.ThrowableClass.Define(defineThrowable)
	for _, class := range lang.Classes() {
		class.Define(func(m *lang.Members) {
			if class.Extends(lang.ThrowableClass) {
				defineExceptionConstructors(m, class)
			}
		})
	}
}

func newException(class *lang.Class, message lang.Opt[string], cause lang.Object) *lang.Throwable {
	t := &lang.Throwable{Class: class, Message: optionalText(strings.Clone(message.V), message.Valid)}
	t.Cause, _ = cause.(*lang.Throwable)
	return t
}

func defineExceptionConstructors(m *lang.Members, class *lang.Class) {
	m.New("()", lang.Fn0(func() *lang.Throwable { return &lang.Throwable{Class: class} }))
	m.New("(String message)", lang.Fn1(func(message lang.Opt[string]) *lang.Throwable { return newException(class, message, nil) }))
	m.New("(String message, Throwable cause)", lang.Fn2(func(message lang.Opt[string], cause lang.Object) *lang.Throwable {
		return newException(class, message, cause)
	}))
	m.New("(Throwable cause)", lang.Fn1(func(cause lang.Object) *lang.Throwable {
		return newException(class, optionalText(lang.ToString(cause), cause != nil), cause)
	}))
	if class == lang.ParseException {
		m.New("(String message, int offset)", lang.Fn2(func(message lang.Opt[string], _ int32) *lang.Throwable {
			return newException(class, message, nil)
		}))
	}
}

// stackTrace is what printStackTrace prints: the chain of causes. There are no frames.
func stackTrace(t *lang.Throwable) string {
	text := t.String() + "\n"
	for cause := t.Cause; cause != nil; cause = cause.Cause {
		text += "Caused by: " + cause.String() + "\n"
	}
	return text
}

func defineThrowable(m *lang.Members) {
	message := lang.Fn1(func(t *lang.Throwable) lang.Opt[string] { return t.Message })
	m.Method("String getMessage()", message).ReadOnly().Describe("The message, which may be null.")
	m.Method("String getLocalizedMessage()", message).ReadOnly()
	m.Method("Throwable getCause()", lang.Fn1(func(t *lang.Throwable) *lang.Throwable { return t.Cause })).ReadOnly()
	m.Method("Throwable initCause(Throwable cause)", lang.Fn2(func(t, cause *lang.Throwable) *lang.Throwable {
		for link := cause; link != nil; link = link.Cause {
			if link == t {
				lang.Throw(lang.IllegalArgument, "Self-causation not permitted")
			}
		}
		t.Cause = cause
		return t
	}))
	m.Method("void printStackTrace()", lang.Do1(func(env *lang.Env, t *lang.Throwable) {
		standardError.print(env, stackTrace(t))
	})).ReadOnly().With(lang.Prints).Describe("Prints the exception and its causes to standard error.")
	printTo := lang.Do2(func(env *lang.Env, t *lang.Throwable, out *sink) { out.print(env, stackTrace(t)) })
	m.Method("void printStackTrace(PrintStream out)", printTo).With(lang.Prints)
	m.Method("void printStackTrace(PrintWriter out)", printTo).With(lang.Prints)
}
