package routines

import (
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	typeConvertClass = lang.Declare("routines.system.TypeConvert")
	notSupported     = lang.Declare("routines.system.TypeConvert.ConvertTypeNotSupportException", "RuntimeException")
	notConvertible   = lang.Declare("routines.system.TypeConvert.ConvertTypeIllegalArgumentException", "IllegalArgumentException")
)

// defaultDatePattern is Talend's pattern for a date column that has none.
const defaultDatePattern = "dd-MM-yyyy"

// Converter returns the static function with which TypeConvert turns a value of one type into another. pattern is for
// dates and may be empty. For a pair that Talend refuses, the function throws and supported is false.
func Converter(from, to *lang.Type, pattern string) (f *lang.Func, supported bool) {
	c := conversion{from: from, to: to, pattern: pattern}
	impl, supported := c.implOrRefusal()
	return &lang.Func{
		Owner: typeConvertClass, Name: c.name(), Static: true,
		Params: []lang.Param{{Name: "value", Type: from}}, Result: to, Impl: impl,
	}, supported
}

type conversion struct {
	from, to *lang.Type
	pattern  string
}

func typeName(t *lang.Type) string {
	if t.Class != nil {
		return t.Class.SimpleName()
	}
	return t.String()
}

func (c conversion) name() string {
	return strings.ReplaceAll(typeName(c.from)+"2"+typeName(c.to), "[]", "Array")
}

func (c conversion) implOrRefusal() (impl lang.Impl, supported bool) {
	if impl = c.impl(); impl.Bind != nil {
		return impl, true
	}
	return c.typed(lang.Fn1(func(lang.Object) lang.Object {
		panic(lang.NewThrowable(notSupported, "Can't support convert %s to %s  ", typeName(c.from), typeName(c.to)))
	})), false
}

// impl returns the zero Impl for a pair that Talend refuses.
func (c conversion) impl() lang.Impl {
	switch {
	case c.to.Class == lang.ObjectClass || c.to.Kind == lang.KindObject && c.from.SubtypeOf(c.to):
		return c.boxed(func(o lang.Object) lang.Object { return o })
	case c.to.Class == lang.ListClass:
		return c.boxed(c.toList)
	case c.to.Same(lang.BytesType) && (c.from.Kind.IsNumeric() || c.from.Kind == lang.KindString || c.from.Kind == lang.KindDecimal):
		return c.toSingleByte()
	}
	switch c.from.Kind {
	case lang.KindBoolean:
		return c.fromBoolean()
	case lang.KindByte:
		return fromInteger[int8](c)
	case lang.KindShort:
		return fromInteger[int16](c)
	case lang.KindChar:
		return fromInteger[lang.Char](c)
	case lang.KindInt:
		return fromInteger[int32](c)
	case lang.KindLong:
		return fromInteger[int64](c)
	case lang.KindFloat:
		return fromFloat[float32](c, 32)
	case lang.KindDouble:
		return fromFloat[float64](c, 64)
	case lang.KindDecimal:
		return c.fromDecimal()
	case lang.KindString:
		return c.fromString()
	case lang.KindDate:
		return c.fromDate()
	default:
		return c.fromReference()
	}
}

// lift makes a conversion between value types null-safe: null gives null, or zero for a primitive.
func lift[A, R any](c conversion, convert func(A) R) lang.Impl {
	return liftSite(c, func(*lang.Env) func(A) R { return convert })
}

func liftSite[A, R any](c conversion, prepare func(*lang.Env) func(A) R) lang.Impl {
	param, result := reflect.TypeFor[lang.Opt[A]](), reflect.TypeFor[lang.Opt[R]]()
	if c.from.IsPrimitive() {
		param = reflect.TypeFor[A]()
	}
	if c.to.IsPrimitive() {
		result = reflect.TypeFor[R]()
	}
	bind := func(env *lang.Env, args []lang.Code) lang.Code {
		convert := prepare(env)
		if notNull, ok := args[0].(lang.Eval[A]); ok {
			return lang.Eval[R](func() R { return convert(notNull()) })
		}
		arg := lang.As[lang.Opt[A]](args[0])
		if c.to.IsPrimitive() {
			return lang.Eval[R](func() (zero R) {
				if value := arg(); value.Valid {
					return convert(value.V)
				}
				return zero
			})
		}
		return lang.Eval[lang.Opt[R]](func() (null lang.Opt[R]) {
			if value := arg(); value.Valid {
				return lang.Opt[R]{V: convert(value.V), Valid: true}
			}
			return null
		})
	}
	impl := lang.Impl{GoType: reflect.FuncOf([]reflect.Type{param}, []reflect.Type{result}, false), Bind: bind}
	if c.from.Kind != lang.KindObject && c.to.Kind != lang.KindObject {
		impl.Lift = func(env *lang.Env, args []lang.Lifted) lang.Lifted {
			results := lang.Mapped(args[0], prepare(env))
			if !c.to.IsPrimitive() {
				return results
			}
			return lang.Values[R](func(n int) ([]R, []bool) {
				values, _ := results(n) // null gives zero
				return values, nil
			})
		}
	}
	return impl
}

// liftText is lift for a conversion that writes its text into the arena.
func liftText[A any](c conversion, write func([]byte, A) []byte) lang.Impl {
	return liftSite(c, func(env *lang.Env) func(A) string {
		return func(value A) string { return env.Keep(write(env.Text(), value)) }
	})
}

// boxed is lift for the rare conversions from or to a reference.
func (c conversion) boxed(convert func(lang.Object) lang.Object) lang.Impl {
	return c.boxedSite(func(*lang.Env) func(lang.Object) lang.Object { return convert })
}

func (c conversion) boxedSite(prepare func(*lang.Env) func(lang.Object) lang.Object) lang.Impl {
	return c.typed(lang.Site1(func(env *lang.Env) func(lang.Object) lang.Object {
		convert := prepare(env)
		return func(o lang.Object) lang.Object {
			if o == nil {
				return c.to.Zero()
			}
			return convert(o)
		}
	}))
}

// typed unboxes the result of impl if the target is primitive.
func (c conversion) typed(impl lang.Impl) lang.Impl {
	if !c.to.IsPrimitive() {
		return impl
	}
	return lang.Impl{
		GoType: reflect.FuncOf([]reflect.Type{impl.GoType.In(0)}, []reflect.Type{reflect.TypeOf(c.to.Zero())}, false),
		Bind: func(env *lang.Env, args []lang.Code) lang.Code {
			return lang.RepOf(c.to.Kind).Require(impl.Bind(env, args), lang.ThrowNull)
		},
	}
}

func same[T any](value T) T { return value }

func (c conversion) fromBoolean() lang.Impl {
	switch c.to.Kind {
	case lang.KindBoolean:
		return lift(c, same[bool])
	case lang.KindString:
		return lift(c, strconv.FormatBool)
	default:
		return lang.Impl{}
	}
}

// numberViews gives a number as each wide type. The narrow ones are casts of the int.
type numberViews[A any] struct {
	toInt     func(A) int32
	toLong    func(A) int64
	toFloat   func(A) float32
	toDouble  func(A) float64
	toDecimal func(A) lang.Decimal
	write     func([]byte, A) []byte
}

func (v numberViews[A]) convert(c conversion) lang.Impl {
	switch c.to.Kind {
	case lang.KindByte:
		return lift(c, func(n A) int8 { return int8(v.toInt(n)) })
	case lang.KindShort:
		return lift(c, func(n A) int16 { return int16(v.toInt(n)) })
	case lang.KindChar:
		return lift(c, func(n A) lang.Char { return lang.Char(v.toInt(n)) })
	case lang.KindInt:
		return lift(c, v.toInt)
	case lang.KindLong:
		return lift(c, v.toLong)
	case lang.KindFloat:
		return lift(c, v.toFloat)
	case lang.KindDouble:
		return lift(c, v.toDouble)
	case lang.KindDecimal:
		return lift(c, v.toDecimal)
	case lang.KindString:
		return liftText(c, v.write)
	default:
		return lang.Impl{}
	}
}

func fromInteger[A int8 | int16 | lang.Char | int32 | int64](c conversion) lang.Impl {
	views := numberViews[A]{
		toInt:     func(n A) int32 { return int32(n) },
		toLong:    func(n A) int64 { return int64(n) },
		toFloat:   func(n A) float32 { return float32(n) },
		toDouble:  func(n A) float64 { return float64(n) },
		toDecimal: func(n A) lang.Decimal { return decimal.New(int64(n), 0) },
		write:     func(text []byte, n A) []byte { return strconv.AppendInt(text, int64(n), 10) },
	}
	if c.from.Kind == lang.KindChar {
		views.write = func(text []byte, n A) []byte { return lang.AppendChar(text, lang.Char(n)) }
	}
	return views.convert(c)
}

func fromFloat[A float32 | float64](c conversion, bits int) lang.Impl {
	return numberViews[A]{
		toInt:     func(n A) int32 { return lang.DoubleToInt(float64(n)) },
		toLong:    func(n A) int64 { return lang.DoubleToLong(float64(n)) },
		toFloat:   func(n A) float32 { return float32(n) },
		toDouble:  func(n A) float64 { return float64(n) },
		toDecimal: func(n A) lang.Decimal { return wellFormed(decimal.FromFloat(float64(n))) },
		write:     func(text []byte, n A) []byte { return lang.AppendFloat(text, float64(n), bits) },
	}.convert(c)
}

func (c conversion) fromDecimal() lang.Impl {
	return numberViews[lang.Decimal]{
		toInt:  func(n lang.Decimal) int32 { return int32(n.Int64()) },
		toLong: lang.Decimal.Int64, toFloat: lang.Decimal.Float32, toDouble: lang.Decimal.Float64,
		toDecimal: same[lang.Decimal],
		write:     func(text []byte, n lang.Decimal) []byte { return n.Append(text) },
	}.convert(c)
}

func wellFormed(n lang.Decimal, err error) lang.Decimal {
	if err != nil {
		lang.Throw(lang.NumberFormat, "%v", err)
	}
	return n
}

func parseShort(text string) int16    { return int16(must(lang.ParseInteger(text, 10, 16))) }
func parseInt(text string) int32      { return int32(must(lang.ParseInteger(text, 10, 32))) }
func parseLong(text string) int64     { return must(lang.ParseInteger(text, 10, 64)) }
func parseFloat(text string) float32  { return float32(must(lang.ParseFloat(text, 32))) }
func parseDouble(text string) float64 { return must(lang.ParseFloat(text, 64)) }

func (c conversion) fromString() lang.Impl {
	switch c.to.Kind {
	case lang.KindBoolean:
		return lift(c, c.parseBoolean)
	case lang.KindByte:
		return lift(c, func(text string) int8 { return int8(must(lang.ParseInteger(text, 10, 8))) })
	case lang.KindShort:
		return lift(c, parseShort)
	case lang.KindChar:
		return lift(c, c.parseChar)
	case lang.KindInt:
		return lift(c, parseInt)
	case lang.KindLong:
		return lift(c, parseLong)
	case lang.KindFloat:
		return lift(c, parseFloat)
	case lang.KindDouble:
		return lift(c, parseDouble)
	case lang.KindDecimal:
		return lift(c, jdk.ParseDecimal)
	case lang.KindString:
		return lift(c, same[string])
	case lang.KindDate:
		return c.stringToDate()
	default:
		return lang.Impl{}
	}
}

func (c conversion) refuse(value lang.Object) *lang.Throwable {
	return lang.NewThrowable(notConvertible, `Cannot convert "%s" to %s`, lang.ToString(value), typeName(c.to))
}

func (c conversion) parseBoolean(text string) bool {
	if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
		panic(c.refuse(text))
	}
	return len(text) == len("true")
}

func (c conversion) parseChar(text string) lang.Char {
	if lang.Length(text) > 1 {
		panic(c.refuse(text))
	}
	return jdk.CharAt(text, 0)
}

func (c conversion) stringToDate() lang.Impl {
	if c.pattern == "" {
		return lift(c, func(text string) lang.Date {
			parsed, ok := dates.MustCompile("MMM d, y").Parse(text, time.Local, false)
			if !ok {
				panic(c.refuse(text))
			}
			return lang.Date{Millis: parsed.Millis}
		})
	}
	return lang.Site1(func(*lang.Env) func(maybeText) maybeDate {
		var site patternSite
		return func(text maybeText) maybeDate { return site.parseUnlessBlank(text, c.pattern) }
	})
}

func (c conversion) fromDate() lang.Impl {
	switch c.to.Kind {
	case lang.KindDate:
		return lift(c, same[lang.Date])
	case lang.KindLong:
		return lift(c, func(d lang.Date) int64 { return d.Millis })
	case lang.KindString:
		if c.pattern == "" {
			c.pattern = defaultDatePattern
		}
		return liftSite(c, func(env *lang.Env) func(lang.Date) string {
			var site patternSite
			return func(d lang.Date) string { return formatIn(env, site.get(c.pattern), d, zoneOf(d)) }
		})
	default:
		return lang.Impl{}
	}
}
