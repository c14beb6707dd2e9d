package typed

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// operand is what a name means before it is clear what follows it: a value, a row, the context, a class, or the
// start of a qualified name.
type operand struct {
	Range
	expr      Expr
	row       *Row
	isContext bool
	class     *lang.Class
	qualifier string
}

func valueOperand(e Expr) operand { return operand{Range: e.Info().Range, expr: e} }

func (c *checker) postfix(primary *java.Primary, suffixes []*java.Suffix) operand {
	x := c.primary(primary)
	for _, suffix := range suffixes {
		at := Range{c.source, x.Start, c.at(&suffix.Node).End}
		name := c.word(suffix.Name.Pos.Offset, suffix.Name.Value)
		c.descend(at)
		switch {
		case suffix.Reference != "":
			panic(c.unsupported(at, "method references", "write a loop"))
		case suffix.Index != nil:
			x = valueOperand(c.index(c.value(x), suffix.Index, at))
		case suffix.Increment != "":
			x = valueOperand(c.update(c.value(x), suffix.Increment[:1], constant(int32(1), at), at, true))
		case suffix.Call != nil:
			x = valueOperand(c.methodCall(x, name, suffix.Call, at))
		default:
			x = c.member(x, name, at)
		}
	}
	return x
}

func (c *checker) primary(syntax *java.Primary) operand {
	at := c.at(&syntax.Node)
	switch {
	case syntax.Literal != "":
		return valueOperand(c.literal(syntax.Literal, at, false))
	case syntax.Nested != nil:
		e := c.expr(syntax.Nested)
		if _, isVariable := e.(*Local); isVariable {
			return operand{Range: at, expr: e}
		}
		return valueOperand(placed(e, at))
	case syntax.New != nil:
		return valueOperand(c.creation(syntax.New, at))
	case syntax.Name == "this" || syntax.Name == "super":
		panic(c.unsupported(at, "this and super", "a job's members are not available"))
	case syntax.Call != nil:
		return valueOperand(c.unqualifiedCall(c.word(at.Start, syntax.Name), syntax.Call, at))
	}
	return c.name(syntax.Name, at)
}

func (c *checker) name(name string, at Range) operand {
	if v := c.variable(name); v != nil {
		return valueOperand(load(v, at))
	}
	if row := c.scope.Rows[name]; row != nil {
		return operand{Range: at, row: row}
	}
	if c.routine == nil {
		if name == "context" {
			return operand{Range: at, isContext: true}
		}
		if e := c.jobVariable(name, at); e != nil {
			return valueOperand(e)
		}
	}
	for _, class := range c.staticImports(name) {
		if e := c.staticField(class, name, at); e != nil {
			return valueOperand(e)
		}
	}
	return operand{Range: at, class: c.findClass(name), qualifier: name}
}

func (c *checker) variable(name string) *Variable {
	for _, v := range slices.Backward(c.locals) {
		if v.Name == name {
			return v
		}
	}
	if c.routine != nil {
		return c.routine.field(name, c)
	}
	v := c.scope.Variables[name]
	if v != nil {
		v.Shared = true
	}
	return v
}

func load(v *Variable, at Range) Expr {
	switch {
	case v.Type == nil: // its declaration was reported
		panic(abandon{})
	case v.Constant != nil:
		return &Const{Node{v.Type, at}, v.Constant.Value}
	}
	return &Local{Node{v.Type, at}, v}
}

func (c *checker) member(x operand, name, at Range) operand {
	field := name.Text()
	switch {
	case x.row != nil:
		return valueOperand(c.column(x.row, field, name, at))
	case x.isContext:
		return valueOperand(c.contextVariable(field, name, at))
	case x.expr != nil:
		t := x.expr.Info().Type
		if t.Elem != nil && field == "length" {
			return valueOperand(call(arrayLength(t), at, x.expr))
		}
		if t.Class != nil {
			if e := c.staticField(t.Class, field, at); e != nil {
				return valueOperand(e)
			}
			if getters := t.Class.Members().Funcs[lang.FieldPrefix+field]; len(getters) > 0 {
				return valueOperand(c.apply(getters, x.expr, t, nil, name, at))
			}
		}
		panic(c.stop(name, "unresolved-name", "%s has no field %s; a method needs ()", t, field))
	case x.class == nil:
		qualified := x.qualifier + "." + field
		return operand{Range: at, class: c.findClass(qualified), qualifier: qualified}
	case field == "class":
		panic(c.unsupported(at, "class literals", "use instanceof"))
	}
	if e := c.staticField(x.class, field, at); e != nil {
		return valueOperand(e)
	}
	if nested := lang.LookupClass(x.class.Name + "." + field); nested != nil {
		return operand{Range: at, class: nested}
	}
	c.report(name, "unknown-member", "jobscript knows no field %s in %s", field, x.class.Name).
		About(x.class.SimpleName()+"."+field).Suggest(field, slices.Collect(maps.Keys(x.class.Members().Fields)))
	panic(abandon{})
}

func (c *checker) column(row *Row, column string, name, at Range) Expr {
	index := row.Schema.Index(column)
	if index < 0 {
		c.report(name, "unresolved-name", "%s has no column %s", row.Name, column).Suggest(column, row.Schema.Names())
		panic(abandon{})
	}
	return &Column{Node{row.Schema[index].Type, at}, row, index}
}

func (c *checker) contextVariable(variable string, name, at Range) Expr {
	names := make([]string, len(c.scope.Context))
	for slot, v := range c.scope.Context {
		if names[slot] = v.Name; v.Name == variable {
			return &ContextVar{Node{v.Type, at}, slot}
		}
	}
	c.report(name, "unresolved-name", "the job has no context variable %s", variable).Suggest(variable, names)
	panic(abandon{})
}

func (c *checker) staticField(class *lang.Class, name string, at Range) Expr {
	if routine := c.scope.Routines.of(class); routine != nil {
		if v := routine.field(name, c); v != nil {
			return load(v, at)
		}
		return nil
	}
	for _, owner := range class.Lineage() {
		if field := owner.Members().Fields[name]; field != nil {
			return &Const{Node{field.Type, at}, field.Value}
		}
	}
	return nil
}

// value requires x to be an expression.
func (c *checker) value(x operand) Expr {
	switch {
	case x.expr != nil:
		return x.expr
	case x.isContext:
		return call(contextFunc, x.Range)
	case x.row != nil:
		panic(c.unsupported(x.Range, "whole rows as values", "name a column, as in "+x.row.Name+".column"))
	case x.class != nil:
		panic(c.mistyped(x.Range, "%s is a class, not a value", x.Text()))
	}
	panic(c.unresolved(x.qualifier, x.Range))
}

// unresolved reports a dotted name, guessing from its spelling whether a class or a variable was meant.
func (c *checker) unresolved(name string, at Range) abandon {
	parts := strings.Split(name, ".")
	capitalised := func(part string) bool { return unicode.IsUpper([]rune(part)[0]) }
	packages := []string{"java", "javax", "org", "com", "net", "routines", "io", "de", "fr"}
	if i := slices.IndexFunc(parts, capitalised); i > 0 && slices.Contains(packages, parts[0]) {
		return c.unknownClass(strings.Join(parts[:i+1], "."), at)
	}
	if parts[0] == "routines" && len(parts) > 1 {
		return c.unknownClass(parts[1], at)
	}
	first := c.word(at.Start, parts[0])
	known := slices.Concat(slices.Collect(maps.Keys(c.scope.Rows)), slices.Collect(maps.Keys(c.scope.Variables)), JobVariables())
	for _, v := range c.locals {
		known = append(known, v.Name)
	}
	// Before a method call, a name that is close to no variable is a routine, whatever its first letter.
	if len(parts) == 1 && strings.HasPrefix(c.source.Text[at.End:], ".") && (capitalised(name) || source.Closest(name, known) == "") {
		return c.unknownClass(parts[0], first)
	}
	d := c.report(first, "unresolved-name", "%s is not defined here", parts[0]).Suggest(parts[0], append(known, c.classNames()...))
	if d.Fix == nil && at.Start == 0 && at.End == len(c.source.Text) && len(c.scope.Rows) == 0 {
		d.Notes = append(d.Notes, `this value is Java, so text needs quotes of its own: "\"`+name+`\""`)
	}
	return abandon{}
}

func (c *checker) classNames() []string {
	names := c.scope.Routines.names()
	for _, class := range lang.Classes() {
		names = append(names, class.SimpleName())
	}
	return names
}

func (c *checker) unknownClass(name string, at Range) abandon {
	if c.scope.Imports != nil && c.scope.Imports.classes[name] != "" {
		name = c.scope.Imports.classes[name]
	}
	if simple := strings.TrimPrefix(name, "routines."); strings.Contains(simple, ".") {
		c.report(at, "unknown-class", "jobscript has no class %s", name).About(name)
	} else {
		c.report(at, "unknown-class", "%s is neither a class that jobscript has nor a routine in routines/%[1]s.java", simple).
			Suggest(simple, c.classNames())
	}
	return abandon{}
}

func (c *checker) findClass(name string) *lang.Class {
	head, nested, dotted := strings.Cut(name, ".")
	if imports := c.scope.Imports; imports != nil && imports.classes[head] != "" {
		name = strings.TrimSuffix(imports.classes[head]+"."+nested, ".")
	}
	if class := lang.LookupClass(name); class != nil && strings.HasPrefix(class.Name, "java.lang.") {
		return class
	}
	if routine := c.scope.Routines.load(strings.TrimPrefix(name, "routines."), c); routine != nil {
		return routine.Class
	}
	if outer := lang.LookupClass(head); dotted && outer != nil {
		name = outer.Name + "." + nested
	}
	return lang.LookupClass(name)
}

func (c *checker) staticImports(member string) []*lang.Class {
	if c.scope.Imports == nil {
		return nil
	}
	var classes []*lang.Class
	for _, name := range c.scope.Imports.statics {
		if dot := strings.LastIndexByte(name, '.'); dot > 0 && (name[dot+1:] == member || name[dot+1:] == "*") {
			if class := c.findClass(name[:dot]); class != nil {
				classes = append(classes, class)
			}
		}
	}
	return classes
}

func (c *checker) typeOf(syntax *java.Type) *lang.Type {
	t := lang.Primitive(syntax.Name)
	if t == nil && c.method != nil && slices.Contains(c.method.syntax.TypeParams, syntax.Name) {
		t = lang.ObjectType
	}
	if t == nil {
		class := c.findClass(syntax.Name)
		if class == nil {
			panic(c.unknownClass(syntax.Name, c.word(c.at(&syntax.Node).Start, syntax.Name)))
		}
		t = class.Type()
	}
	if syntax.Args != nil && len(syntax.Args.List) > 0 && t.Class != nil {
		t = t.Class.Of()
		for _, arg := range syntax.Args.List {
			bound := lang.ObjectType
			if arg.Type != nil {
				bound = c.typeOf(arg.Type).Boxed()
			}
			t.Args = append(t.Args, bound)
		}
	}
	return withDims(t, len(syntax.Dims))
}
