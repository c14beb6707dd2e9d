package lang

import (
	"fmt"
	"strings"
)

// Effects says what running a piece of Java may do besides computing its value.
type Effects uint16

// The effects. The planner runs rows in batches and in parallel only where none of them could show.
const (
	// Volatile results differ between calls (the clock, random numbers, the environment) but change nothing.
	Volatile Effects = 1 << iota
	// Mutates changes its receiver or an argument, which matters only if that object is shared.
	Mutates
	// ReadsShared reads state that outlives a row: globalMap, context, static fields.
	ReadsShared
	// Counts changes such state without holding on to any value, as a sequence does.
	Counts
	// stores changes it in any other way.
	stores
	// Prints writes to standard output or standard error.
	Prints
	// External touches files, the network or the process.
	External
	// CarriesOver uses a value left by the previous row.
	CarriesOver
	// RowByRow needs each row to pass through the whole flow before the next is read.
	RowByRow

	// WritesShared changes state that outlives a row.
	WritesShared = Counts | stores
)

// Has reports whether e includes any of the effects in some.
func (e Effects) Has(some Effects) bool { return e&some != 0 }

// Func is an operator, method or constructor.
type Func struct {
	Owner    *Class
	Name     string // Constructor for a constructor
	Static   bool
	Params   []Param
	Variadic bool // the last parameter is an array that a call may spell out
	Result   *Type
	Effects  Effects
	Doc      string
	Impl     Impl // an instance method's receiver is its first argument
}

// Constructor is the Name of every constructor.
const Constructor = "<init>"

// FieldPrefix starts the Name of a method without parameters that Java reads as an instance field.
const FieldPrefix = "."

// Param is one parameter of a Func.
type Param struct {
	Name string
	Type *Type
}

// Field is a static constant of a library class.
type Field struct {
	Name  string
	Type  *Type
	Value Object
}

// Members holds the functions and constants of one class.
type Members struct {
	class  *Class
	Funcs  map[string][]*Func
	Fields map[string]*Field
}

// Method adds an instance method, as in Method("int indexOf(String text, int from)", Fn3(indexOf)).
// A single capital letter is a type variable. impl takes the receiver first.
func (m *Members) Method(signature string, impl Impl) *Func {
	f := m.add(signature, impl)
	if !m.class.Immutable && m.class != ObjectClass {
		f.Effects = Mutates
	}
	return f
}

// Static adds a static method.
func (m *Members) Static(signature string, impl Impl) *Func {
	f := m.add(signature, impl)
	f.Static = true
	return f
}

// New adds a constructor, as in New("(String pattern)", Fn1(newFormat)).
func (m *Members) New(params string, impl Impl) *Func {
	return m.Static(m.class.Name+" "+Constructor+params, impl)
}

// Constant adds a static final field, as in Constant("int MAX_VALUE", int32(math.MaxInt32)).
func (m *Members) Constant(declaration string, value Object) {
	p := parseParam(declaration)
	m.Fields[p.Name] = &Field{Name: p.Name, Type: p.Type, Value: value}
}

func (m *Members) add(signature string, impl Impl) *Func {
	f := NewFunc(signature, impl)
	f.Owner = m.class
	m.Funcs[f.Name] = append(m.Funcs[f.Name], f)
	return f
}

// NewFunc makes a function that belongs to no class.
func NewFunc(signature string, impl Impl) *Func {
	head, params, _ := strings.Cut(strings.TrimSuffix(signature, ")"), "(")
	result := parseParam(head)
	f := &Func{Name: result.Name, Result: result.Type, Impl: impl, Variadic: strings.Contains(params, "...")}
	for _, param := range splitOutsideBrackets(strings.Replace(params, "...", "[]", 1)) {
		f.Params = append(f.Params, parseParam(param))
	}
	return f
}

// With adds effects to f.
func (f *Func) With(effects Effects) *Func {
	f.Effects |= effects
	return f
}

// ReadOnly declares that a method of a mutable class leaves its receiver as it is and is safe from several threads.
func (f *Func) ReadOnly() *Func {
	f.Effects &^= Mutates
	return f
}

// Describe sets the text that the editor shows.
func (f *Func) Describe(doc string) *Func {
	f.Doc = doc
	return f
}

// String returns the signature as Java declares it.
func (f *Func) String() string {
	params := make([]string, len(f.Params))
	for i, p := range f.Params {
		params[i] = fmt.Sprintf("%s %s", p.Type, p.Name)
		if f.Variadic && i == len(params)-1 {
			params[i] = fmt.Sprintf("%s... %s", p.Type.Elem, p.Name)
		}
	}
	if f.Name == Constructor {
		return fmt.Sprintf("%s(%s)", f.Result, strings.Join(params, ", "))
	}
	return fmt.Sprintf("%s %s(%s)", f.Result, f.Name, strings.Join(params, ", "))
}

func parseParam(text string) Param {
	space := strings.LastIndexByte(text, ' ')
	if space < 0 {
		panic("lang: a declaration needs a type and a name: " + text)
	}
	return Param{Name: text[space+1:], Type: ParseType(text[:space])}
}

// ParseType reads a type in a library signature. It panics on an unknown class, which is a fault in the library.
func ParseType(text string) *Type {
	text = strings.TrimSpace(text)
	if elem, ok := strings.CutSuffix(text, "[]"); ok {
		return ArrayOf(ParseType(elem))
	}
	if t := Primitive(text); t != nil {
		return t
	}
	if len(text) == 1 {
		return &Type{Kind: KindObject, Variable: text}
	}
	name, args, generic := strings.Cut(strings.TrimSuffix(text, ">"), "<")
	class := LookupClass(name)
	if class == nil {
		panic("lang: unknown class in a signature: " + name)
	}
	if !generic {
		return class.Type()
	}
	t := class.Of()
	for _, arg := range splitOutsideBrackets(args) {
		t.Args = append(t.Args, ParseType(arg))
	}
	return t
}

func splitOutsideBrackets(list string) []string {
	var parts []string
	depth, start := 0, 0
	for i, c := range list + "," {
		switch {
		case c == '<':
			depth++
		case c == '>':
			depth--
		case c == ',' && depth == 0 && i > start:
			parts = append(parts, strings.TrimSpace(list[start:i]))
			start = i + 1
		}
	}
	return parts
}
