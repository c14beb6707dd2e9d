package lang

import (
	"errors"
	"fmt"
)

// Throwable is a Java exception. It is thrown with panic, and is also a Go error.
type Throwable struct {
	Class   *Class
	Message Opt[string]
	Cause   *Throwable
}

// The exceptions that the language and the core throw. The library declares more.
var (
	ThrowableClass         = Declare("java.lang.Throwable")
	ErrorClass             = Declare("java.lang.Error", "Throwable")
	StackOverflow          = Declare("java.lang.StackOverflowError", "Error")
	OutOfMemory            = Declare("java.lang.OutOfMemoryError", "Error")
	Exception              = Declare("java.lang.Exception", "Throwable")
	RuntimeException       = Declare("java.lang.RuntimeException", "Exception")
	NullPointer            = Declare("java.lang.NullPointerException", "RuntimeException")
	Arithmetic             = Declare("java.lang.ArithmeticException", "RuntimeException")
	ClassCast              = Declare("java.lang.ClassCastException", "RuntimeException")
	IllegalArgument        = Declare("java.lang.IllegalArgumentException", "RuntimeException")
	IllegalState           = Declare("java.lang.IllegalStateException", "RuntimeException")
	NumberFormat           = Declare("java.lang.NumberFormatException", "IllegalArgumentException")
	IndexOutOfBounds       = Declare("java.lang.IndexOutOfBoundsException", "RuntimeException")
	ArrayIndexOutOfBounds  = Declare("java.lang.ArrayIndexOutOfBoundsException", "IndexOutOfBoundsException")
	StringIndexOutOfBounds = Declare("java.lang.StringIndexOutOfBoundsException", "IndexOutOfBoundsException")
	NegativeArraySize      = Declare("java.lang.NegativeArraySizeException", "RuntimeException")
	UnsupportedOperation   = Declare("java.lang.UnsupportedOperationException", "RuntimeException")
	ConcurrentModification = Declare("java.util.ConcurrentModificationException", "RuntimeException")
	ParseException         = Declare("java.text.ParseException", "Exception")
	IOException            = Declare("java.io.IOException", "Exception")
	FileNotFound           = Declare("java.io.FileNotFoundException", "IOException")
	SQLException           = Declare("java.sql.SQLException", "Exception")
)

// NewThrowable makes an exception without throwing it.
func NewThrowable(class *Class, format string, args ...any) *Throwable {
	return &Throwable{Class: class, Message: Some(fmt.Sprintf(format, args...))}
}

// Throw throws a new exception.
func Throw(class *Class, format string, args ...any) { panic(NewThrowable(class, format, args...)) }

// ThrowNull throws NullPointerException.
func ThrowNull() { panic(&Throwable{Class: NullPointer}) }

// JavaClass implements [Instance].
func (t *Throwable) JavaClass() *Class { return t.Class }

func (t *Throwable) Error() string { return t.String() }

// String is Throwable.toString.
func (t *Throwable) String() string {
	if t.Message.Valid {
		return t.Class.Name + ": " + t.Message.V
	}
	return t.Class.Name
}

// CauseMessage is the first message along the causes, or else the name of the class.
func (t *Throwable) CauseMessage() string {
	const maxCauses = 10 // as in Talend; causes may form a loop
	for cause, i := t, 0; cause != nil && i < maxCauses; cause, i = cause.Cause, i+1 {
		if cause.Message.Valid {
			return cause.Message.V
		}
	}
	return t.Class.Name
}

// AsThrowable returns the Java exception inside err, or a plain Exception with err's text.
func AsThrowable(err error) *Throwable {
	if thrown, ok := errors.AsType[*Throwable](err); ok {
		return thrown
	}
	return &Throwable{Class: Exception, Message: Some(err.Error())}
}

// Halt ends a run from inside Java, with panic. No catch clause stops it and no finally block runs.
type Halt struct{ Err error }

// Exit is the error with which System.exit halts.
type Exit struct{ Code int }

func (e *Exit) Error() string { return fmt.Sprintf("exit with code %d", e.Code) }

// Try runs f and returns the Java exception that it threw, if any.
func Try(f func()) (thrown *Throwable) {
	defer func() {
		if r := recover(); r != nil {
			var isJava bool
			if thrown, isJava = r.(*Throwable); !isJava {
				panic(r)
			}
		}
	}()
	f()
	return nil
}
