package jdk

import (
	"reflect"
	"slices"
	"testing"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// represents reports whether a Go function can take or return the Java type as goType.
func represents(goType reflect.Type, t *lang.Type) bool {
	switch {
	case t == lang.VoidType:
		return goType == reflect.TypeFor[lang.Void]()
	case goType.Kind() == reflect.Interface:
		return !t.IsPrimitive()
	case goType == reflect.TypeFor[[]byte]():
		return t.Same(lang.BytesType)
	case goType == reflect.TypeFor[*lang.Array]():
		return t.Elem != nil && !t.Same(lang.BytesType)
	case goType.Implements(reflect.TypeFor[interface{ Object() lang.Object }]()):
		return !t.IsPrimitive() && represents(goType.Field(0).Type, t)
	}
	kind := lang.KindOf(reflect.Zero(goType).Interface())
	return kind == t.Kind && (kind != lang.KindObject || t.Elem == nil && goType.Implements(reflect.TypeFor[lang.Instance]()))
}

func TestEveryFunctionMatchesItsSignature(t *testing.T) {
	for _, class := range lang.Classes() {
		for _, overloads := range class.Members().Funcs {
			for i, f := range overloads {
				checkSignature(t, f)
				if slices.ContainsFunc(overloads[:i], func(g *lang.Func) bool {
					return slices.EqualFunc(f.Params, g.Params, func(a, b lang.Param) bool { return a.Type.Same(b.Type) })
				}) {
					t.Errorf("%s: %s is declared twice", class.Name, f)
				}
			}
		}
		for _, field := range class.Members().Fields {
			if !lang.TypeOf(field.Value).SubtypeOf(field.Type.Boxed()) {
				t.Errorf("%s.%s holds a %T", class.Name, field.Name, field.Value)
			}
		}
	}
}

func checkSignature(t *testing.T, f *lang.Func) {
	var want []*lang.Type
	if !f.Static {
		want = append(want, f.Owner.Type())
	}
	for _, p := range f.Params {
		want = append(want, p.Type)
	}
	got := slices.Collect(f.Impl.GoType.Ins())
	if len(got) > 0 && got[0] == reflect.TypeFor[*lang.Env]() {
		got = got[1:]
	}
	if !slices.EqualFunc(got, want, represents) || !represents(f.Impl.GoType.Out(0), f.Result) {
		t.Errorf("%s: %s is implemented by %s", f.Owner.Name, f, f.Impl.GoType)
	}
}
