package component

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/java/closure"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
	"github.com/jobscript/jobscript/interp/java/setting"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// Value is a Java setting that has been checked, to be evaluated when the component begins. The zero Value is unset.
type Value[T any] struct {
	Unit *typed.Unit

	name    string
	span    source.Span
	program *setting.Program
	// finish turns the Java value into a T. It gets a nil Run for a constant during the check.
	finish func(*Run, lang.Object) (T, error)
}

// Raised is an error on its way to the engine by panic, which spares components a check after each setting.
type Raised struct {
	Span source.Span
	Err  error
}

func (r *Raised) Error() string { return r.Err.Error() }

func (r *Raised) Unwrap() error { return r.Err }

func newValue[T any](n *Node, declared *Setting, text source.Text, want *lang.Type, finish func(*Run, lang.Object) (T, error)) Value[T] {
	if isBlankJava(text) {
		return Value[T]{}
	}
	if finish == nil {
		finish = func(_ *Run, value lang.Object) (T, error) {
			result, _ := value.(T)
			return result, nil
		}
	}
	v := Value[T]{span: text.Span, finish: finish}
	if declared != nil {
		v.name = declared.Name + ": "
	}
	v.Unit = n.record(typed.CheckExpr(text, n.Scope, want, nil, &n.Job.Diagnostics), declared, false)
	if v.Unit.Invalid {
		return v
	}
	if constant, ok := v.Unit.Constant(); !ok {
		v.program = setting.Lower(v.Unit.Expr)
	} else if _, err := finish(nil, constant); err != nil {
		n.Errorf(text.Span, "bad-setting", "%s%v", v.name, err).About(n.Type + "." + strings.TrimSuffix(v.name, ": "))
	}
	return v
}

// NewValue checks Java that is not a whole setting, such as a link's condition.
func NewValue[T any](n *Node, text source.Text, want *lang.Type) Value[T] {
	return newValue[T](n, nil, text, want, nil)
}

// IsSet reports whether the setting has an expression.
func (v Value[T]) IsSet() bool { return v.finish != nil }

// Constant returns the value if the check can tell it.
func (v Value[T]) Constant() (value T, ok bool) {
	if v.Unit == nil {
		return value, false
	}
	constant, ok := v.Unit.Constant()
	if !ok {
		return value, false
	}
	value, err := v.finish(nil, constant)
	return value, err == nil
}

// Get evaluates the setting; an unset one gives the zero value. A failure ends the component.
func (v Value[T]) Get(r *Run) T {
	var zero T
	return v.Or(r, zero)
}

// Or is Get with a value for an unset setting.
func (v Value[T]) Or(r *Run, unset T) T {
	if !v.IsSet() {
		return unset
	}
	raw, err := v.evaluate(r)
	if err != nil {
		panic(&Raised{v.span, err})
	}
	value, err := v.finish(r, raw)
	if err != nil {
		panic(&Raised{v.span, fmt.Errorf("%s%w", v.name, err)})
	}
	return value
}

func (v Value[T]) evaluate(r *Run) (lang.Object, error) {
	if v.Unit == nil {
		return nil, nil
	}
	if constant, ok := v.Unit.Constant(); ok {
		return constant, nil
	}
	if v.program != nil {
		return v.program.Run(r.Env.Fork(), func(column *typed.Column) lang.Object {
			cursor := r.Java.Cursor(column.Row)
			return cursor.Cols[column.Index].Get(*cursor.Row)
		})
	}
	var value lang.Object
	machine := &closure.Machine{Env: r.Env.Fork(), Cursor: r.Java.Cursor}
	if thrown := lang.Try(func() { value = lang.As[lang.Object](machine.Expr(v.Unit))() }); thrown != nil {
		return nil, machine.Explain(thrown)
	}
	return value, nil
}

// Parsed reads a String setting through parse. If the setting is a constant, an error from parse is a check error.
func Parsed[T any](s Settings, name string, parse func(string) (T, error)) Value[T] {
	return newValue(s.node, s.declaration(name), s.Text(name), nil, func(_ *Run, value lang.Object) (T, error) {
		if value == nil {
			var zero T
			return zero, errNull
		}
		return parse(lang.ToString(value))
	})
}

var errNull = errors.New("the value is null; if it is a context variable, give it a value with --context_param")

// Object reads an expression of any type, or of the type want.
func (s Settings) Object(name string, want *lang.Type) Value[lang.Object] {
	return newValue[lang.Object](s.node, s.declaration(name), s.Text(name), want, nil)
}

// Condition reads a boolean expression.
func (s Settings) Condition(name string) Value[bool] {
	return newValue[bool](s.node, s.declaration(name), s.Text(name), lang.BooleanType, nil)
}

// String reads an expression as text, as Talend does by adding it to a String. Null is an error.
func (s Settings) String(name string) Value[string] {
	return Parsed(s, name, func(text string) (string, error) { return text, nil })
}

// StringOrBlank is String for a setting that may be null, as a context variable without a value is.
func (s Settings) StringOrBlank(name string) Value[string] {
	return newValue(s.node, s.declaration(name), s.Text(name), nil, func(_ *Run, value lang.Object) (string, error) {
		if value == nil {
			return "", nil
		}
		return lang.ToString(value), nil
	})
}

// Quote is String for TEXT_ENCLOSURE and ESCAPE_CHAR, where Studio writes one double quote as """ and one backslash
// as "\".
func (s Settings) Quote(name string) Value[string] {
	if text := strings.TrimSpace(s.Plain(name)); text == `"""` || text == `"\"` {
		return Value[string]{finish: func(*Run, lang.Object) (string, error) { return text[1:2], nil }}
	}
	return s.String(name)
}

// Int reads a whole number, which may also be given as a String.
func (s Settings) Int(name string) Value[int] {
	return Parsed(s, name, func(text string) (int, error) {
		number, thrown := lang.ParseInteger(lang.Trim(text), 10, 64)
		if thrown != nil {
			return 0, fmt.Errorf("%q is not a whole number", text)
		}
		return int(number), nil
	})
}

// Charset reads the name of a character set.
func (s Settings) Charset(name string) Value[*charset.Charset] {
	if text := strings.TrimSpace(s.Plain(name)); text == "" || text == `""` {
		return Value[*charset.Charset]{finish: func(*Run, lang.Object) (*charset.Charset, error) { return charset.Lookup("UTF-8") }}
	}
	return Parsed(s, name, charset.Lookup)
}

// Regex reads a regular expression.
func (s Settings) Regex(name string) Value[*regex.Pattern] {
	return Parsed(s, name, func(text string) (*regex.Pattern, error) {
		pattern, thrown := regex.Compile(text, 0)
		if thrown != nil {
			return nil, thrown
		}
		return pattern, nil
	})
}

// Path reads the name of a file or folder, with --map-path applied.
func (s Settings) Path(name string) Value[string] {
	return newValue(s.node, s.declaration(name), s.Text(name), nil, func(r *Run, value lang.Object) (string, error) {
		switch {
		case value == nil:
			return "", errNull
		case r == nil:
			return lang.ToString(value), nil
		}
		return r.Env.Paths.Resolve(lang.ToString(value))
	})
}

var cipherText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^"?enc:.*|^(?:[A-Za-z0-9+/]{4}){2,}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$`)
})

// IsEncrypted reports whether the text of a password setting is what Studio writes when it encrypts one.
func IsEncrypted(text string) bool { return cipherText().MatchString(text) }

// Secret reads a password, and keeps it out of every message from then on. Null is "".
func (s Settings) Secret(name string) Value[string] {
	encrypted := fmt.Errorf(`Studio encrypted this password, and jobscript does not decrypt it: `+
		`supply it with --set '%s.%s=System.getenv("PASSWORD")', or with --context_param for a context variable`, s.node.Name, name)
	text := s.Text(name)
	if IsEncrypted(text.Value) {
		s.node.Warnf(text.Span, "encrypted-password", "%v", encrypted)
		return Value[string]{span: text.Span, finish: func(*Run, lang.Object) (string, error) { return "", encrypted }}
	}
	return newValue(s.node, s.declaration(name), text, nil, func(r *Run, value lang.Object) (string, error) {
		if value == nil {
			return "", nil
		}
		secret := lang.ToString(value)
		if strings.HasPrefix(secret, "enc:") {
			return "", encrypted
		}
		if r != nil {
			r.Hide(secret)
		}
		return secret, nil
	})
}

// GetAll evaluates several values, such as the defaults of a schema's columns.
func GetAll[T any](r *Run, values []Value[T]) []T {
	results := make([]T, len(values))
	for i, value := range values {
		results[i] = value.Get(r)
	}
	return results
}
