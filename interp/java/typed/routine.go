package typed

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Routines is the user routines of one job. Only what the job uses is checked, so that a method which needs a
// library we lack does not block the other methods of its class. A nil Routines has none.
type Routines struct {
	// Find returns the source of the routine with that class name, or nil; List names them all.
	Find func(name string) *source.File
	List func() []string

	byName map[string]*Routine
}

// Routine is a class of static methods and fields.
type Routine struct {
	Class *lang.Class
	// Initializers are its static blocks. They are checked once a field that they could set is used.
	Initializers []*Block

	source      *Source
	scope       *Scope
	syntax      *java.Class // nil if the file does not parse
	fields      map[string]*Variable
	funcs       map[string][]*lang.Func
	methods     map[*lang.Func]*Method
	initialised bool
}

// Method is a static method of a routine.
type Method struct {
	Func     *lang.Func
	Declared Range
	Params   []*Variable
	Result   *Variable // return assigns it
	Body     *Block
	// Recursive is set on at least one method of every cycle of calls.
	Recursive bool

	syntax            *java.Method
	started, finished bool
	failed            bool
}

func (rs *Routines) names() []string {
	if rs == nil {
		return nil
	}
	return rs.List()
}

func (rs *Routines) of(class *lang.Class) *Routine {
	if rs != nil && class != nil {
		if r := rs.byName[class.SimpleName()]; r != nil && r.Class == class {
			return r
		}
	}
	return nil
}

// Load returns a routine by its class name, or nil.
func (rs *Routines) Load(name string) (r *Routine) {
	c := newChecker(nil, nil, &source.Diagnostics{})
	c.attempt(func() { r = rs.load(name, c) })
	return r
}

func (rs *Routines) load(name string, user *checker) *Routine {
	if rs == nil || strings.Contains(name, ".") {
		return nil
	}
	r, known := rs.byName[name]
	if !known {
		if rs.byName == nil {
			rs.byName = map[string]*Routine{}
		}
		if file := rs.Find(name); file != nil {
			r = rs.parse(name, file, user.diags)
		}
		rs.byName[name] = r
	}
	if r != nil && r.syntax == nil {
		panic(abandon{})
	}
	return r
}

func (rs *Routines) parse(name string, file *source.File, diags *source.Diagnostics) *Routine {
	r := &Routine{
		Class:  lang.NewClass("routines." + name),
		source: NewSource(source.Text{Value: file.Text, Span: file.Span(0, len(file.Text))}),
		scope:  &Scope{Routines: rs, Imports: &Imports{}},
		fields: map[string]*Variable{}, funcs: map[string][]*lang.Func{}, methods: map[*lang.Func]*Method{},
	}
	c := r.checker(diags)
	c.attempt(func() {
		unit, err := java.ParseUnit(file.Text)
		c.failOn(err)
		r.scope.Imports.add(unit.Imports)
		i := slices.IndexFunc(unit.Classes, func(class *java.Class) bool { return class.Name.Value == name })
		if i < 0 {
			panic(c.stop(Range{Source: r.source}, "unknown-class", "this file does not declare the class %s", name))
		}
		r.syntax = unit.Classes[i]
	})
	return r
}

func (r *Routine) checker(diags *source.Diagnostics) *checker {
	c := newChecker(r.source, r.scope, diags)
	c.routine = r
	return c
}

// MethodNames lists the routine's methods.
func (r *Routine) MethodNames() []string {
	var names []string
	for _, member := range r.syntax.Members {
		if member.Method != nil {
			names = append(names, member.Method.Name.Value)
		}
	}
	return names
}

func (r *Routine) field(name string, user *checker) *Variable {
	if v := r.fields[name]; v != nil {
		return v
	}
	for _, member := range r.syntax.Members {
		if member.Fields == nil || !slices.Contains(member.Modifiers, "static") {
			continue
		}
		for _, declarator := range member.Fields.Variables {
			if declarator.Name.Value == name {
				return r.defineField(member, declarator, user)
			}
		}
	}
	return nil
}

func (r *Routine) defineField(member *java.Member, declarator *java.Declarator, user *checker) *Variable {
	c := r.checker(user.diags)
	v := &Variable{Name: declarator.Name.Value, Routine: r, Final: slices.Contains(member.Modifiers, "final")}
	v.Declared = c.word(declarator.Name.Pos.Offset, v.Name)
	r.fields[v.Name] = v
	c.attempt(func() { v.Init = c.define(v, member.Fields, declarator) })
	if v.Constant == nil && !r.initialised {
		r.initialised = true
		for _, other := range r.syntax.Members {
			if other.Initializer != nil && slices.Contains(other.Modifiers, "static") {
				r.Initializers = append(r.Initializers, c.body(other.Initializer))
			}
		}
	}
	user.failed = user.failed || c.failed
	return v
}

func (c *checker) body(braces *java.Braces) *Block {
	body := &Block{}
	c.attempt(func() {
		program, err := java.ParseProgram(c.source.Text[:braces.End], braces.Start)
		c.failOn(err)
		body = c.block(program.Statements...)
	})
	return body
}

// overloads returns the signatures of the methods of that name. One that names a class we lack is left out, and is
// reported only if no other is left.
func (r *Routine) overloads(name string, user *checker) []*lang.Func {
	funcs, known := r.funcs[name]
	if known {
		return slices.Clone(funcs)
	}
	var faults source.Diagnostics
	for _, member := range r.syntax.Members {
		if syntax := member.Method; syntax != nil && syntax.Name.Value == name && syntax.Body != nil {
			c := r.checker(&faults)
			c.attempt(func() { funcs = append(funcs, r.signature(member, c)) })
		}
	}
	if len(funcs) == 0 && len(faults) > 0 {
		*user.diags = append(*user.diags, faults...)
		panic(abandon{})
	}
	r.funcs[name] = funcs
	return slices.Clone(funcs)
}

func (r *Routine) signature(member *java.Member, c *checker) *lang.Func {
	syntax := member.Method
	m := &Method{syntax: syntax, Declared: c.word(syntax.Name.Pos.Offset, syntax.Name.Value)}
	c.method = m
	f := &lang.Func{Owner: r.Class, Name: syntax.Name.Value, Static: slices.Contains(member.Modifiers, "static"), Result: c.typeOf(syntax.Result)}
	for _, param := range syntax.Params {
		v := c.declare(param.Name)
		if v.Type = withDims(c.typeOf(param.Type), len(param.Dims)); param.Variadic {
			v.Type, f.Variadic = lang.ArrayOf(v.Type), true
		}
		f.Params = append(f.Params, lang.Param{Name: v.Name, Type: v.Type})
	}
	m.Func, m.Params, m.Result = f, c.locals, &Variable{Type: f.Result}
	r.methods[f] = m
	return f
}

func (r *Routine) checked(f *lang.Func, name Range, user *checker) *Method {
	m := r.methods[f]
	switch {
	case !f.Static:
		panic(user.unsupported(name, "instances of routines", "make "+f.Name+" static"))
	case m.started:
		m.Recursive = m.Recursive || !m.finished
	default:
		m.started = true
		c := r.checker(user.diags)
		c.method, c.locals = m, slices.Clone(m.Params)
		m.Body = c.body(m.syntax.Body)
		m.finished, m.failed = true, c.failed
	}
	user.failed = user.failed || m.failed
	return m
}
