package typed

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// target is something that break or continue can name.
type target struct {
	label      string
	exit, next Jump // next is Proceed unless it is a loop
	labelOnly  bool
}

func (c *checker) enter(label string, loop, labelOnly bool) target {
	t := target{label: label, exit: c.jumps, labelOnly: labelOnly}
	if loop {
		t.next = c.jumps + 1
	}
	c.jumps += 2
	c.targets = append(c.targets, t)
	return t
}

func (c *checker) leave() { c.targets = c.targets[:len(c.targets)-1] }

// statements checks each statement on its own, and leaves their variables in scope.
func (c *checker) statements(list []*java.Statement) *Block {
	block := &Block{}
	for _, syntax := range list {
		c.attempt(func() { block.Stmts = append(block.Stmts, c.statement(syntax, "")) })
	}
	return block
}

func (c *checker) scoped() (end func()) {
	outer := len(c.locals)
	return func() { c.locals = c.locals[:outer] }
}

func (c *checker) block(list ...*java.Statement) *Block {
	defer c.scoped()()
	return c.statements(list)
}

func (c *checker) statement(s *java.Statement, label string) Stmt {
	at := c.at(&s.Node)
	c.descend(at)
	defer func() { c.depth-- }()
	switch {
	case s.Labeled != nil:
		t := c.enter(s.Label, false, true)
		defer c.leave()
		return &Block{Stmts: []Stmt{c.statement(s.Labeled, s.Label)}, Exit: t.exit}
	case s.Declaration != nil:
		return c.declaration(s.Declaration)
	case s.Expr != nil:
		return c.do(s.Expr)
	case s.Block != nil:
		return c.block(s.Block.Statements...)
	case s.If != nil:
		branch := &If{Cond: c.test(s.If.Condition), Then: c.block(s.If.Then), Else: &Block{}}
		if s.If.Else != nil {
			branch.Else = c.block(s.If.Else)
		}
		return branch
	case s.While != nil:
		return c.loop(label, &Loop{Cond: c.test(s.While.Condition), Update: &Block{}}, s.While.Body)
	case s.Do != nil:
		return c.loop(label, &Loop{Cond: c.test(s.Do.Condition), Update: &Block{}, BodyFirst: true}, s.Do.Body)
	case s.For != nil && s.For.Over != nil:
		return c.forEach(label, s.For, at)
	case s.For != nil:
		return c.forLoop(label, s.For, at)
	case s.Switch != nil:
		return c.switchOn(s.Switch)
	case s.Try != nil:
		return c.try(s.Try)
	case s.Synchronized != nil: // whatever touches shared state already runs one row at a time
		return c.block(s.Synchronized.Body)
	case s.Jump != "":
		return c.jump(s.Jump, s.Target, at)
	case s.Exit == "return":
		return c.returnFrom(s.Value, at)
	case s.Exit == "throw" && s.Value != nil:
		return &Throw{c.assignable(c.expr(s.Value), lang.ThrowableClass.Type())}
	case s.Class != "":
		panic(c.unsupported(at, "local classes", "use a routine with static methods"))
	case !s.Empty:
		panic(c.stop(at, "java-syntax", "throw needs an exception"))
	}
	return &Block{}
}

// test checks a condition on its own, so that a fault in it does not hide those in the body.
func (c *checker) test(syntax *java.Expr) Expr {
	var e Expr = constant(false, c.at(&syntax.Node))
	c.attempt(func() { e = c.condition(syntax) })
	return e
}

func (c *checker) do(syntax *java.Expr) Stmt {
	e := c.expr(syntax)
	switch e := e.(type) {
	case *Sequence: // nobody needs the old value of i++
		if _, yieldsOld := e.Result.(*Local); yieldsOld {
			return &Do{&Sequence{e.Node, e.First[:len(e.First)-1], e.First[len(e.First)-1]}}
		}
	case *Const, *Local, *Column, *ContextVar, *Cond, *Logic, *IsNull:
		panic(c.stop(e.Info().Range, "java-syntax", "this is a value, not a statement"))
	}
	return &Do{e}
}

// declare adds a variable whose type is still to be set; one left without is known to have been reported.
func (c *checker) declare(name lexer.Token) *Variable {
	at := c.word(name.Pos.Offset, name.Value)
	if slices.ContainsFunc(c.locals, func(v *Variable) bool { return v.Name == name.Value }) {
		panic(c.mistyped(at, "the variable %s is already declared", name.Value))
	}
	v := &Variable{Name: name.Value, Declared: at}
	c.locals = append(c.locals, v)
	return v
}

func initialise(v *Variable, value Expr) Stmt {
	at := v.Declared
	if at.Source == nil {
		at = value.Info().Range
	}
	whole := Range{at.Source, at.Start, max(at.End, value.Info().End)}
	return &Do{&Assign{Node{v.Type, whole}, &Local{Node{v.Type, at}, v}, value}}
}

func (c *checker) declaration(syntax *java.Declaration) Stmt {
	block := &Block{}
	for _, declarator := range syntax.Variables {
		v := c.declare(declarator.Name)
		c.attempt(func() { block.Stmts = append(block.Stmts, initialise(v, c.define(v, syntax, declarator))) })
	}
	return block
}

// define gives a variable its type and returns its first value.
func (c *checker) define(v *Variable, syntax *java.Declaration, declarator *java.Declarator) Expr {
	init := declarator.Value
	if syntax.Type.Name == "var" && init != nil && !init.IsArray {
		value := c.expr(init.Value)
		v.Type = value.Info().Type
		return value
	}
	v.Type = withDims(c.typeOf(syntax.Type), len(declarator.Dims))
	if init == nil {
		return &Const{Node{v.Type, v.Declared}, v.Type.Zero()}
	}
	value := c.initializer(init, v.Type)
	v.Final = v.Final || syntax.Final
	if known, ok := value.(*Const); ok && v.Final {
		v.Constant = known
	}
	return value
}

func (c *checker) loop(label string, loop *Loop, body *java.Statement) Stmt {
	t := c.enter(label, true, false)
	defer c.leave()
	loop.Body, loop.Exit, loop.Next = c.block(body), t.exit, t.next
	return loop
}

func (c *checker) forLoop(label string, syntax *java.For, at Range) Stmt {
	defer c.scoped()()
	whole, update := &Block{}, &Block{}
	if syntax.Declaration != nil {
		whole.Stmts = append(whole.Stmts, c.declaration(syntax.Declaration))
	}
	for _, e := range syntax.Init {
		whole.Stmts = append(whole.Stmts, c.do(e))
	}
	loop := &Loop{Cond: constant(true, at), Update: update}
	if syntax.Condition != nil {
		loop.Cond = c.test(syntax.Condition)
	}
	for _, e := range syntax.Update {
		update.Stmts = append(update.Stmts, c.do(e))
	}
	whole.Stmts = append(whole.Stmts, c.loop(label, loop, syntax.Body))
	return whole
}

func (c *checker) forEach(label string, syntax *java.For, at Range) Stmt {
	if syntax.Declaration == nil {
		panic(c.stop(at, "java-syntax", "this loop needs a variable with its type before the colon"))
	}
	defer c.scoped()()
	over := c.expr(syntax.Over)
	item := &Variable{Type: over.Info().Type.Elem}
	if iterable := over.Info().Type.As(lang.IterableClass); iterable != nil {
		item.Type = append(iterable.Args[:len(iterable.Args):len(iterable.Args)], lang.ObjectType)[0]
	}
	if item.Type == nil {
		panic(c.mistyped(over.Info().Range, "a for loop needs an array or a collection, not %s", article(over.Info().Type)))
	}
	v := c.declare(syntax.Declaration.Variables[0].Name)
	if v.Type = item.Type; syntax.Declaration.Type.Name != "var" {
		v.Type = c.typeOf(syntax.Declaration.Type)
	}
	take := initialise(v, c.assignable(load(item, v.Declared), v.Type))
	t := c.enter(label, true, false)
	defer c.leave()
	return &ForEach{Item: item, Over: over, Body: &Block{Stmts: []Stmt{take, c.block(syntax.Body)}}, Exit: t.exit, Next: t.next}
}

func (c *checker) switchOn(syntax *java.Switch) Stmt {
	defer c.scoped()()
	value := c.expr(syntax.Value)
	t := value.Info().Type.Unboxed()
	isEnum := t.As(lang.EnumClass) != nil
	switch {
	case t.Kind == lang.KindString || isEnum:
		value = dereference(value, t, t.String()+".hashCode()")
	case !t.Kind.IsIntegral() || t.Kind == lang.KindLong:
		panic(c.mistyped(value.Info().Range, "switch needs an int, a char, a String or an enum, not %s", article(t)))
	}
	subject := &Variable{Type: t}
	result := &Switch{Exit: c.enter("", false, false).exit}
	defer c.leave()
	for _, arm := range syntax.Cases {
		var test Expr
		for _, label := range arm.Labels {
			wanted := c.caseLabel(label, t, isEnum)
			at := wanted.Info().Range
			equal := c.binary("==", load(subject, at), c.assignable(wanted, t), at)
			if test != nil {
				equal = c.binary("||", test, equal, at)
			}
			test = equal
		}
		body := c.statements(arm.Statements)
		if arm.Arrow {
			body.Stmts = append(body.Stmts, &Goto{result.Exit})
		}
		result.Cases = append(result.Cases, Case{test, body})
	}
	return &Block{Stmts: []Stmt{initialise(subject, convert(value, t)), result}}
}

func (c *checker) caseLabel(label *java.Label, t *lang.Type, isEnum bool) Expr {
	if label.Value != nil {
		return c.expr(label.Value)
	}
	at := c.word(label.Name.Pos.Offset, label.Name.Value)
	if isEnum {
		return c.value(c.member(operand{class: t.Class}, at, at))
	}
	return c.value(c.name(label.Name.Value, at))
}

func (c *checker) try(syntax *java.Try) Stmt {
	result := &Try{Body: c.withResources(syntax.Resources, syntax.Body)}
	for _, clause := range syntax.Catches {
		c.attempt(func() { result.Catches = append(result.Catches, c.catch(clause)) })
	}
	if syntax.Finally != nil {
		result.Finally = c.block(syntax.Finally.Statements...)
	}
	return result
}

func (c *checker) catch(syntax *java.Catch) Catch {
	defer c.scoped()()
	clause := Catch{Variable: c.declare(syntax.Name)}
	caught := lang.NullType
	for _, name := range syntax.Types {
		t := c.typeOf(name)
		if t.As(lang.ThrowableClass) == nil {
			panic(c.mistyped(c.at(&name.Node), "%s is not an exception", t))
		}
		clause.Classes, caught = append(clause.Classes, t.Class), commonSupertype(t, caught)
	}
	clause.Variable.Type = caught
	clause.Body = c.block(syntax.Body.Statements...)
	return clause
}

func (c *checker) withResources(resources []*java.Declaration, body *java.Block) Stmt {
	if len(resources) == 0 {
		return c.block(body.Statements...)
	}
	defer c.scoped()()
	open := c.declaration(resources[0])
	v := c.locals[len(c.locals)-1]
	resource := load(v, v.Declared)
	if v.Type.Class == nil || len(c.candidates(v.Type.Class, "close")) == 0 {
		panic(c.mistyped(v.Declared, "%s cannot be closed", article(v.Type)))
	}
	closeIt := &Do{c.apply(c.candidates(v.Type.Class, "close"), resource, v.Type, nil, v.Declared, v.Declared)}
	finally := &If{Cond: &IsNull{Node{lang.BooleanType, v.Declared}, resource}, Then: &Block{}, Else: closeIt}
	return &Block{Stmts: []Stmt{open, &Try{Body: c.withResources(resources[1:], body), Finally: finally}}}
}

func (c *checker) jump(keyword, label string, at Range) Stmt {
	for _, t := range slices.Backward(c.targets) {
		switch {
		case label != "" && t.label != label, label == "" && t.labelOnly:
		case keyword == "break":
			return &Goto{t.exit}
		case t.next != Proceed:
			return &Goto{t.next}
		}
	}
	if keyword == "continue" && label == "" && c.scope.InRowLoop {
		return &Goto{SkipRow}
	}
	panic(c.stop(at, "java-syntax", "this %s is not inside a loop of this component that it could leave", keyword))
}

func (c *checker) returnFrom(value *java.Expr, at Range) Stmt {
	switch {
	case c.method == nil:
		panic(c.unsupported(at, "return statements outside a routine", "put the rest of the code in an else block"))
	case (value == nil) != (c.method.Result.Type == lang.VoidType):
		panic(c.mistyped(at, "%s returns %s", c.method.Func.Name, c.method.Result.Type))
	case value == nil:
		return &Goto{Return}
	}
	return &Block{Stmts: []Stmt{initialise(c.method.Result, c.assignable(c.expr(value), c.method.Result.Type)), &Goto{Return}}}
}
