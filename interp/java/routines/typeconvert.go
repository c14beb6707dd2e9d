package routines

import (
	"fmt"

	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() { typeConvertClass.Define(defineTypeConvert) }

func defineTypeConvert(m *lang.Members) {
	types := []*lang.Type{lang.BytesType, lang.DecimalType, lang.DateType, lang.StringType, lang.ObjectType, lang.ListClass.Type()}
	for _, keyword := range []string{"boolean", "byte", "char", "short", "int", "long", "float", "double"} {
		types = append(types, lang.Primitive(keyword), lang.Primitive(keyword).Boxed())
	}
	for _, from := range types {
		for _, to := range types {
			if from == lang.DateType && to == lang.StringType {
				continue // it always takes a pattern
			}
			f, supported := Converter(from, to, "")
			if f.Doc = fmt.Sprintf("Converts %s to %s.", from, to); !supported {
				f.Doc = fmt.Sprintf("Always throws: Talend does not convert %s to %s.", from, to)
			}
			m.Funcs[f.Name] = append(m.Funcs[f.Name], f)
		}
	}
	m.Static("String Date2String(Date value, String pattern)", lang.Site2(func(env *lang.Env) func(maybeDate, maybeText) maybeText {
		var site patternSite
		return func(d maybeDate, pattern maybeText) maybeText {
			if !d.Valid {
				return maybeText{}
			}
			return lang.Some(formatIn(env, site.get(pattern.Get()), d.V, zoneOf(d.V)))
		}
	})).Describe("Formats a date; null gives null.")
	m.Static("Date String2Date(String value, String pattern)", lang.Site2(func(*lang.Env) func(maybeText, string) maybeDate {
		return new(patternSite).parseUnlessBlank
	})).Describe("Parses a date; null or blank gives null.")
	m.Static("Date Object2Date(Object value, String pattern)", lang.EnvFn2(func(env *lang.Env, o lang.Object, pattern maybeText) (d maybeDate) {
		d.V, d.Valid = conversion{lang.ObjectType, lang.DateType, pattern.Or("")}.impl().Call(env, o).(lang.Date)
		return d
	})).Describe("Returns a date as it is, or parses a text.")
}

func (c conversion) toList(o lang.Object) lang.Object {
	if !c.from.Same(lang.BytesType) {
		return &lang.List{Items: []lang.Object{o}}
	}
	list := &lang.List{}
	for _, b := range lang.Cast[[]byte](o) {
		list.Items = append(list.Items, int8(b))
	}
	return list
}

// toSingleByte converts to byte[], which Talend takes to mean an array of one number.
func (c conversion) toSingleByte() lang.Impl {
	return c.boxedSite(func(env *lang.Env) func(lang.Object) lang.Object {
		toByte := bindBoxed(env, conversion{from: c.from, to: lang.ByteType}.impl())
		return func(o lang.Object) lang.Object { return []byte{byte(lang.Cast[int8](toByte(o)))} }
	})
}

// bindBoxed prepares a conversion to be called with one value after another.
func bindBoxed(env *lang.Env, impl lang.Impl) func(lang.Object) lang.Object {
	var value lang.Object
	run := lang.As[lang.Object](impl.Bind(env, []lang.Code{lang.Eval[lang.Object](func() lang.Object { return value })}))
	return func(o lang.Object) lang.Object {
		value = o
		return run()
	}
}

func (c conversion) fromReference() lang.Impl {
	switch {
	case c.to.Kind == lang.KindString:
		return c.boxed(func(o lang.Object) lang.Object { return lang.ToString(o) })
	case c.from.Class != lang.ObjectClass && c.from != lang.NullType:
		return lang.Impl{}
	}
	return c.boxedSite(func(env *lang.Env) func(lang.Object) lang.Object {
		var byKind [lang.KindObject]func(lang.Object) lang.Object
		return func(o lang.Object) lang.Object {
			kind := lang.KindOf(o)
			if kind == lang.KindObject && lang.TypeOf(o).SubtypeOf(c.to) {
				return o
			}
			if kind == lang.KindObject || kind == lang.KindDate && c.to.Kind != lang.KindDate {
				panic(c.refuse(o))
			}
			if byKind[kind] == nil {
				impl := conversion{lang.TypeOf(o), c.to, c.pattern}.impl()
				if impl.Bind == nil {
					panic(c.refuse(o))
				}
				byKind[kind] = bindBoxed(env, impl)
			}
			return byKind[kind](o)
		}
	})
}
