package typed

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func (c *checker) arguments(syntax *java.Arguments) []Expr {
	args := make([]Expr, len(syntax.List))
	for i, arg := range syntax.List {
		args[i] = c.expr(arg)
	}
	return args
}

func (c *checker) creation(syntax *java.Creation, at Range) Expr {
	if syntax.Call == nil {
		return c.newArray(syntax, at)
	}
	t, name := c.typeOf(syntax.Type), c.at(&syntax.Type.Node)
	switch {
	case syntax.Body != nil:
		panic(c.unsupported(name, "anonymous classes", "write a loop or a routine"))
	case t.Class == nil:
		panic(c.mistyped(name, "%s has no constructor", t))
	case c.scope.Routines.of(t.Class) != nil:
		panic(c.unsupported(name, "instances of routines", "make its methods static"))
	}
	constructors := t.Class.Members().Funcs[lang.Constructor]
	if len(constructors) == 0 {
		c.report(name, "unknown-member", "jobscript knows no constructor of %s", t.Class.Name).About("new " + t.Class.SimpleName())
		panic(abandon{})
	}
	e := c.apply(constructors, nil, t, c.arguments(syntax.Call), name, at)
	e.Info().Type = t
	return e
}

func (c *checker) unqualifiedCall(name Range, syntax *java.Arguments, at Range) Expr {
	if host := c.scope.Host[name.Text()]; host != nil {
		c.hosted = slices.Clone(c.locals)
		return c.apply([]*lang.Func{host}, nil, lang.ObjectType, c.arguments(syntax), name, at)
	}
	classes := c.staticImports(name.Text())
	if c.routine != nil {
		classes = append([]*lang.Class{c.routine.Class}, classes...)
	}
	for _, class := range classes {
		if funcs := c.candidates(class, name.Text()); len(funcs) > 0 {
			return c.apply(funcs, nil, class.Type(), c.arguments(syntax), name, at)
		}
	}
	panic(c.stop(name, "unresolved-name", "there is no function %s here: name its class, as in Class.%[1]s(...)", name.Text()))
}

func (c *checker) methodCall(x operand, name Range, syntax *java.Arguments, at Range) Expr {
	method := name.Text()
	if e := c.getter(x, method, at); e != nil && len(syntax.List) == 0 {
		return e
	}
	var receiver Expr
	var t *lang.Type
	if x.class != nil {
		t = x.class.Type()
	} else {
		receiver = c.value(x)
		t = receiver.Info().Type
	}
	if t.IsPrimitive() || t == lang.NullType {
		panic(c.mistyped(name, "%s is %s, which has no methods", x.Text(), article(t)))
	}
	if t.Class == nil {
		t = lang.ObjectType
	}
	funcs := c.candidates(t.Class, method)
	if receiver == nil && slices.ContainsFunc(funcs, func(f *lang.Func) bool { return f.Static }) {
		funcs = slices.DeleteFunc(funcs, func(f *lang.Func) bool { return !f.Static })
	}
	if len(funcs) == 0 {
		c.report(name, "unknown-member", "jobscript knows no method %s in %s", method, t.Class.Name).
			About(t.Class.SimpleName()+"."+method).Suggest(method, c.methodNames(t.Class))
		panic(abandon{})
	}
	return c.apply(funcs, receiver, t, c.arguments(syntax), name, at)
}

// getter resolves row1.getName() and context.getName(), which Talend generates for every column and variable.
func (c *checker) getter(x operand, method string, at Range) Expr {
	is := func(name string) bool { return name != "" && method == "get"+strings.ToUpper(name[:1])+name[1:] }
	switch {
	case x.row != nil:
		if i := slices.IndexFunc(x.row.Schema.Names(), is); i >= 0 {
			return &Column{Node{x.row.Schema[i].Type, at}, x.row, i}
		}
	case x.isContext:
		if slot := slices.IndexFunc(c.scope.Context, func(v lang.ContextVariable) bool { return is(v.Name) }); slot >= 0 {
			return &ContextVar{Node{c.scope.Context[slot].Type, at}, slot}
		}
	}
	return nil
}

func (c *checker) methodNames(class *lang.Class) []string {
	if routine := c.scope.Routines.of(class); routine != nil {
		return routine.MethodNames()
	}
	var names []string
	for _, owner := range class.Lineage() {
		for name := range owner.Members().Funcs {
			names = append(names, name)
		}
	}
	return names
}

// candidates lists the methods of that name that a class declares or inherits, without the overridden ones.
func (c *checker) candidates(class *lang.Class, name string) []*lang.Func {
	if routine := c.scope.Routines.of(class); routine != nil {
		return routine.overloads(name, c)
	}
	var funcs []*lang.Func
	for _, owner := range class.Lineage() {
		inherited := class.Type().As(owner).Bindings()
		for _, f := range owner.Members().Funcs[name] {
			overridden := slices.ContainsFunc(funcs, func(nearer *lang.Func) bool {
				return nearer.Owner != owner && slices.EqualFunc(nearer.Params, f.Params, func(a, b lang.Param) bool {
					return a.Type.Substitute(nil).Same(b.Type.Substitute(inherited))
				})
			})
			if !overridden {
				funcs = append(funcs, f)
			}
		}
	}
	return funcs
}

// match is a candidate with the type that it wants for each argument.
type match struct {
	f        *lang.Func
	params   []*lang.Type
	bindings map[string]*lang.Type
}

// resolve picks an overload in Java's three phases: without boxing, with it, and with variable arity.
func resolve(funcs []*lang.Func, receiver *lang.Type, args []Expr) (best *match, spread bool) {
	for phase := 0; phase < 3 && best == nil; phase++ {
		spread = phase == 2
		for _, f := range funcs {
			m := applicable(f, receiver, args, phase > 0, spread)
			if m != nil && (best == nil || m.narrowerThan(best) && !best.narrowerThan(m)) {
				best = m
			}
		}
	}
	return best, spread
}

func applicable(f *lang.Func, receiver *lang.Type, args []Expr, boxing, spread bool) *match {
	if spread && (!f.Variadic || len(args) < len(f.Params)-1) || !spread && len(args) != len(f.Params) {
		return nil
	}
	m := &match{f: f, bindings: map[string]*lang.Type{}}
	var fixed []string
	if f.Owner != nil && receiver.As(f.Owner) != nil && (!f.Static || f.Name == lang.Constructor) {
		m.bindings, fixed = receiver.As(f.Owner).Bindings(), f.Owner.Params
	}
	declared := make([]*lang.Type, len(args))
	for i, arg := range args {
		if declared[i] = f.Params[min(i, len(f.Params)-1)].Type; spread && i >= len(f.Params)-1 {
			declared[i] = declared[i].Elem
		}
		infer(declared[i], arg.Info().Type, m.bindings, fixed)
	}
	for i, arg := range args {
		m.params = append(m.params, declared[i].Substitute(m.bindings))
		if !convertible(arg.Info().Type, m.params[i], boxing) {
			return nil
		}
	}
	return m
}

func (m *match) narrowerThan(other *match) bool {
	return slices.EqualFunc(m.params, other.params, func(a, b *lang.Type) bool { return convertible(a, b, false) })
}

// infer binds a method's own type variables from an argument. Those in fixed belong to the receiver.
func infer(param, arg *lang.Type, bindings map[string]*lang.Type, fixed []string) {
	switch {
	case arg == lang.NullType || arg == lang.VoidType || slices.Contains(fixed, param.Variable):
	case param.Variable != "" && bindings[param.Variable] != nil:
		bindings[param.Variable] = commonSupertype(bindings[param.Variable], arg.Boxed())
	case param.Variable != "":
		bindings[param.Variable] = arg.Boxed()
	case param.Elem != nil && arg.Elem != nil && !arg.Elem.IsPrimitive():
		infer(param.Elem, arg.Elem, bindings, fixed)
	case len(param.Args) > 0:
		if view := arg.As(param.Class); view != nil && len(view.Args) == len(param.Args) {
			for i := range param.Args {
				infer(param.Args[i], view.Args[i], bindings, fixed)
			}
		}
	}
}

func (c *checker) apply(funcs []*lang.Func, receiver Expr, t *lang.Type, args []Expr, name, at Range) Expr {
	m, spread := resolve(funcs, t, args)
	if m == nil {
		panic(c.noOverload(funcs, args, name))
	}
	f := m.f
	for i := range args {
		args[i] = convert(args[i], m.params[i])
	}
	if last := len(f.Params) - 1; spread {
		args = append(args[:last:last], arrayOf(f.Params[last].Type.Substitute(m.bindings), args[last:], at))
	}
	node := Node{f.Result.Substitute(m.bindings), at}
	if routine := c.scope.Routines.of(f.Owner); routine != nil {
		return &Invoke{node, routine.checked(f, name, c), args, name}
	}
	if !f.Static {
		if receiver == nil {
			panic(c.mistyped(name, "%s is not static: call it on %s", f.Name, article(t)))
		}
		args = slices.Insert(args, 0, dereference(receiver, t, methodName(t.Class, f)))
	}
	return &Call{node, f, args, name}
}

func (c *checker) noOverload(funcs []*lang.Func, args []Expr, name Range) abandon {
	types := make([]string, len(args))
	for i, arg := range args {
		types[i] = arg.Info().Type.String()
	}
	tried := name.Text() + "(" + strings.Join(types, ", ") + ")"
	d := c.report(name, "java-type", "there is no %s", tried).About(tried)
	for _, f := range funcs[:min(len(funcs), 6)] {
		d.Notes = append(d.Notes, "there is "+f.String())
	}
	return abandon{}
}
