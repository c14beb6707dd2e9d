package typed

import (
	"strings"

	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func (c *checker) expr(syntax *java.Expr) Expr {
	at, depth := c.at(&syntax.Node), c.depth
	c.descend(at)
	tail := syntax.Tail
	e := c.operations(c.operand(syntax.Head, tail), &tail, 0)
	switch {
	case syntax.Then != nil:
		e = c.conditional(c.assignable(e, lang.BooleanType), c.expr(syntax.Then), c.expr(syntax.Else), at)
	case syntax.AssignOp == "=":
		e = c.assign(e, c.assignable(c.expr(syntax.Value), e.Info().Type), at)
	case syntax.AssignOp != "":
		e = c.update(e, strings.TrimSuffix(syntax.AssignOp, "="), c.expr(syntax.Value), at, false)
	}
	c.depth = depth
	return e
}

func (c *checker) condition(syntax *java.Expr) Expr {
	return c.assignable(c.expr(syntax), lang.BooleanType)
}

// operations groups the flat list of operators by precedence climbing.
func (c *checker) operations(left Expr, tail *[]*java.Operation, above int) Expr {
	for len(*tail) > 0 && (*tail)[0].Precedence() > above {
		op := (*tail)[0]
		*tail = (*tail)[1:]
		at := left.Info().Range
		c.descend(at)
		if op.Type != nil {
			at.End = c.at(&op.Node).End
			left = c.instanceOf(left, c.typeOf(op.Type), at)
			continue
		}
		right := c.operations(c.operand(op.Operand, *tail), tail, op.Precedence())
		at.End = right.Info().End
		left = c.binary(op.Op, left, right, at)
	}
	return left
}

// operand lets a whole row be compared with null, which it never is: an unmatched lookup is a row of defaults.
func (c *checker) operand(syntax *java.Unary, following []*java.Operation) Expr {
	if len(following) > 0 && len(syntax.Tokens) == 1 && c.scope.Rows[syntax.Tokens[0].Value] != nil && c.variable(syntax.Tokens[0].Value) == nil {
		if next := following[0]; (next.Op == "==" || next.Op == "!=") && c.at(&next.Operand.Node).Text() == "null" {
			return &Const{Node{lang.ObjectType, c.at(&syntax.Node)}, syntax.Tokens[0].Value}
		}
	}
	return c.unary(syntax)
}

func (c *checker) instanceOf(e Expr, t *lang.Type, at Range) Expr {
	if from := e.Info().Type; from.IsPrimitive() || t.IsPrimitive() || !mayBe(from, t) {
		panic(c.mistyped(at, "%s can never be %s", article(from), article(t)))
	}
	return call(instanceOf(t), at, e)
}

func (c *checker) binary(op string, left, right Expr, at Range) Expr {
	a, b := left.Info().Type, right.Info().Type
	booleans := a.Kind == lang.KindBoolean && b.Kind == lang.KindBoolean
	values := a.IsPrimitive() || b.IsPrimitive() || op != "=="
	switch {
	case a == lang.VoidType || b == lang.VoidType:
	case op == "!=":
		return not(c.binary("==", left, right, at), at)
	case op == "+" && (a.Kind == lang.KindString || b.Kind == lang.KindString):
		return concat(left, right, at)
	case booleans && (op == "&&" || op == "||"):
		return &Logic{Node{lang.BooleanType, at}, op == "&&", convert(left, lang.BooleanType), convert(right, lang.BooleanType)}
	case booleans && values:
		if impl := booleanOperator(op); impl.Bind != nil {
			return fold(call(operator(op, lang.BooleanType, impl), at, convert(left, lang.BooleanType), convert(right, lang.BooleanType)))
		}
	case a.Kind.IsNumeric() && b.Kind.IsNumeric() && values:
		if e := arithmetic(op, left, right, at); e != nil {
			return e
		}
	case op == "==" && b == lang.NullType && !a.IsPrimitive():
		return &IsNull{Node{lang.BooleanType, at}, left}
	case op == "==" && a == lang.NullType && !b.IsPrimitive():
		return &IsNull{Node{lang.BooleanType, at}, right}
	case op == "==" && a != lang.NullType && b != lang.NullType && mayBe(a.Boxed(), b.Boxed()):
		return call(operator(op, lang.BooleanType, referenceEquality(a.Kind, b.Kind)), at, left, right)
	}
	advice := ""
	switch {
	case a.Kind == lang.KindDecimal || b.Kind == lang.KindDecimal:
		advice = ": use BigDecimal's add, subtract, multiply, divide or compareTo"
	case op == "==" && (a == lang.NullType || b == lang.NullType):
		advice = ": a column that is not nullable is never null"
	}
	panic(c.mistyped(at, "%s cannot be applied to %s and %s%s", strings.Replace(op, "==", "== or !=", 1), a, b, advice))
}

func arithmetic(op string, left, right Expr, at Range) Expr {
	a, b := left.Info().Type, right.Info().Type
	operands := promoted(a, b)
	result := operands
	switch op {
	case "<<", ">>", ">>>":
		if !b.Kind.IsIntegral() {
			return nil
		}
		operands, result = promoted(a, a), promoted(a, a)
	case "<", "<=", ">", ">=", "==":
		result = lang.BooleanType
	}
	impl := numericOperator(op, operands.Kind)
	if impl.Bind == nil {
		return nil
	}
	return fold(call(operator(op, result, impl), at, convert(left, operands), convert(right, operands)))
}

func not(e Expr, at Range) Expr {
	return fold(call(operator("!", lang.BooleanType, booleanOperator("!")), at, convert(e, lang.BooleanType)))
}

// Stringify is a value as + would add it to a String, except that a null String stays null.
func Stringify(e Expr) Expr {
	if kind := e.Info().Type.Kind; kind != lang.KindString {
		return fold(call(operator("string", lang.StringType, stringConversion(kind)), e.Info().Range, e))
	}
	return e
}

func concat(left, right Expr, at Range) Expr {
	if chain, ok := left.(*Call); ok && chain.Func == Concat {
		return call(Concat, at, append(chain.Args, Stringify(right))...)
	}
	return fold(call(Concat, at, Stringify(left), Stringify(right)))
}

func (c *checker) conditional(condition, then, otherwise Expr, at Range) Expr {
	a, b := then.Info().Type, otherwise.Info().Type
	var t *lang.Type
	switch {
	case a == lang.VoidType || b == lang.VoidType:
		panic(c.mistyped(at, "both branches of ?: need a value"))
	case a.Same(b):
		t = a
	case a.Kind <= lang.KindDouble && a.Kind == b.Kind, fitsConstant(otherwise, a) && b == lang.IntType:
		t = a.Unboxed()
	case fitsConstant(then, b) && a == lang.IntType:
		t = b.Unboxed()
	case a.Kind.IsNumeric() && b.Kind.IsNumeric() && max(a.Kind, b.Kind) == lang.KindShort:
		t = lang.ShortType
	case a.Kind.IsNumeric() && b.Kind.IsNumeric():
		t = promoted(a, b)
	default:
		t = commonSupertype(a.Boxed(), b.Boxed())
	}
	return &Cond{Node{t, at}, condition, convert(then, t), convert(otherwise, t)}
}

func (c *checker) unary(syntax *java.Unary) Expr {
	at := c.at(&syntax.Node)
	switch {
	case syntax.Lambda != nil:
		panic(c.unsupported(at, "lambdas", "write a loop"))
	case syntax.Primary != nil:
		return c.value(c.postfix(syntax.Primary, syntax.Suffixes))
	}
	c.descend(at)
	if syntax.Cast != nil {
		to := c.typeOf(syntax.Cast)
		return c.cast(c.unary(syntax.Operand), to, at)
	}
	var operand Expr
	if p := syntax.Operand.Primary; syntax.Op == "-" && p != nil && p.Literal != "" && len(syntax.Operand.Suffixes) == 0 {
		operand = c.literal(p.Literal, c.at(&p.Node), true)
	} else {
		operand = c.unary(syntax.Operand)
	}
	t := operand.Info().Type
	result := promoted(t, t)
	switch op := syntax.Op; {
	case op == "!" && t.Kind == lang.KindBoolean:
		return not(operand, at)
	case op == "!" || !t.Kind.IsNumeric() || op == "~" && !t.Kind.IsIntegral():
		panic(c.mistyped(at, "%s cannot be applied to %s", op, article(t)))
	case op == "++" || op == "--":
		return c.update(operand, op[:1], constant(int32(1), at), at, false)
	case op == "+":
		return placed(convert(operand, result), at)
	case op == "-":
		return fold(call(operator("-", result, numericOperator("negate", result.Kind)), at, convert(operand, result)))
	}
	return fold(call(operator("~", result, numericOperator("~", result.Kind)), at, convert(operand, result)))
}

func (c *checker) assign(target, value Expr, at Range) Expr {
	switch target := target.(type) {
	case *Local, *Column, *ContextVar:
		return &Assign{Node{target.Info().Type, at}, target, value}
	case *Call:
		if target.Func.Name == indexOperator {
			return call(arrayStore(target.Args[0].Info().Type), at, target.Args[0], target.Args[1], value)
		}
	}
	panic(c.mistyped(at, "%s cannot be assigned; to compare, write ==", target.Info().Text()))
}

// update is a compound assignment or an increment, which evaluates an array and its index only once.
func (c *checker) update(target Expr, op string, operand Expr, at Range, yieldOld bool) Expr {
	t := target.Info().Type
	var first []Expr
	hold := func(e Expr) Expr {
		temporary := &Local{*e.Info(), &Variable{Type: e.Info().Type}}
		first = append(first, &Assign{temporary.Node, temporary, e})
		return temporary
	}
	if item, ok := target.(*Call); ok && item.Func.Name == indexOperator {
		target = call(item.Func, item.Range, hold(item.Args[0]), hold(item.Args[1]))
	}
	old := target
	if yieldOld {
		old = hold(target)
	}
	result := c.assign(target, convert(c.cast(c.binary(op, old, operand, at), t.Unboxed(), at), t), at)
	if yieldOld {
		first, result = append(first, result), old
	}
	if len(first) == 0 {
		return result
	}
	return &Sequence{Node{t, at}, first, result}
}
