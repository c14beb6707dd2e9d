package lint

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// nullDereferences finds columns that are dereferenced or unboxed where they may be null. It warns only where it can
// say how the null comes about, and once for each column in each component.
func nullDereferences(p *pass) {
	o := newOrigins(p)
	for _, n := range p.Nodes {
		reported := map[cell]bool{}
		for _, snippet := range p.javaOf[n] {
			if !snippet.PerRow || len(snippet.Columns) == 0 {
				continue
			}
			w := nullWalk{site: o.siteOf(snippet), reported: reported}
			if snippet.Expr != nil {
				w.expr(snippet.Expr, w.guards())
			} else if snippet.Body != nil {
				w.stmt(snippet.Body, nil)
			}
		}
	}
}

// site is a piece of Java, with the mapper table that it stands in, if any.
type site struct {
	*origins
	snippet *component.Snippet
	table   *grammar.Node
}

// nullWalk follows one piece of Java in order of evaluation, with the columns that are known not to be null.
type nullWalk struct {
	site
	reported map[cell]bool
}

func (w nullWalk) expr(e typed.Expr, known facts) facts {
	switch e := e.(type) {
	case *typed.Logic:
		known = w.expr(e.Left, known)
		w.expr(e.Right, known.with(implied(e.Left, e.And)))
		return known
	case *typed.Cond:
		known = w.expr(e.If, known)
		return w.expr(e.Then, known.with(implied(e.If, true))).common(w.expr(e.Else, known.with(implied(e.If, false))))
	case *typed.NotNull:
		return w.require(e.X, e.Type, w.expr(e.X, known))
	case *typed.Assign:
		return w.expr(e.Value, known).with(cellsOf(e.Target))
	}
	for _, operand := range typed.Operands(e) {
		known = w.expr(operand, known)
	}
	if call, ok := e.(*typed.Call); ok && refusesNull(call.Func) {
		for _, arg := range call.Args[len(call.Args)-len(call.Func.Params):] {
			known = w.require(arg, arg.Info().Type, known)
		}
	}
	return known
}

// refusesNull lists the library's most used functions that throw on a null argument.
func refusesNull(f *lang.Func) bool {
	switch {
	case f.Owner == nil:
		return false
	case f.Owner == lang.DecimalClass:
		return f.Name != "equals"
	case f.Owner.Type().Kind.IsNumeric():
		return strings.HasPrefix(f.Name, "parse") || f.Name == "valueOf" || f.Name == lang.Constructor
	}
	return f.Owner.Name == "routines.TalendDate" && (f.Name == "formatDate" || f.Name == "parseDate")
}

// require reports e if it may be null. Whatever comes after knows that it was not.
func (w nullWalk) require(e typed.Expr, wanted *lang.Type, known facts) facts {
	column, why := w.nullIn(e, known)
	if why == nil || w.reported[cellOf(column)] {
		return known.with(cellsOf(e))
	}
	w.reported[cellOf(column)] = true
	name := column.Text()
	d := w.found.Warnf(column.Span(), "null-deref", "%s may be null here", name)
	if why.declared && w.FromStudio && typed.Bare(w.snippet.Expr) == column {
		d.Severity = source.Hint // Studio makes every column nullable, and copying one to a column that is not says otherwise
	}
	if wanted.IsPrimitive() {
		d.Message += ", where a primitive " + wanted.String() + " is needed"
	}
	d.Notes = append(d.Notes, why.span.String()+": "+why.reason)
	if whole := w.snippet.Expr; whole != nil && !whole.Info().Type.IsPrimitive() {
		at := whole.Info().Range
		d.Fix = replacement(at, "Give null when "+name+" is null", name+" == null ? null : "+at.Span().Text(), false)
	}
	return known.with(cellsOf(e))
}

// stmt returns what is known after s, and whether control can get there.
func (w nullWalk) stmt(s typed.Stmt, known facts) (after facts, completes bool) {
	exprs, stmts := typed.Parts(s)
	for _, e := range exprs {
		known = w.expr(e, known)
	}
	switch s := s.(type) {
	case *typed.Goto, *typed.Throw:
		return known, false
	case *typed.Block:
		for _, inner := range stmts {
			if known, completes = w.stmt(inner, known); !completes {
				return known, s.Exit != typed.Proceed
			}
		}
	case *typed.If:
		return w.branches(s, known)
	case *typed.Loop:
		w.stmt(s.Body, known.with(implied(s.Cond, true)))
	case *typed.Try:
		if len(s.Catches) == 0 { // otherwise the author has thought of failure
			return w.stmt(s.Body, known)
		}
	default:
		for _, inner := range stmts {
			w.stmt(inner, known)
		}
	}
	return known, true
}

func (w nullWalk) branches(s *typed.If, known facts) (facts, bool) {
	then, thenCompletes := w.stmt(s.Then, known.with(implied(s.Cond, true)))
	otherwise, elseCompletes := w.stmt(s.Else, known.with(implied(s.Cond, false)))
	switch {
	case !thenCompletes:
		return otherwise, elseCompletes
	case !elseCompletes:
		return then, true
	}
	return then.common(otherwise), true
}

// cell is a column of a row.
type cell struct {
	row   *typed.Row
	index int
}

func cellOf(column *typed.Column) cell { return cell{column.Row, column.Index} }

// facts lists cells that are not null.
type facts []cell

// cellsOf returns the column that e is, if it is one.
func cellsOf(e typed.Expr) facts {
	if column, ok := typed.Bare(e).(*typed.Column); ok {
		return facts{cellOf(column)}
	}
	return nil
}

func (f facts) with(more facts) facts {
	for _, c := range more {
		if !slices.Contains(f, c) {
			f = append(slices.Clip(f), c)
		}
	}
	return f
}

func (f facts) common(other facts) facts {
	return slices.DeleteFunc(slices.Clone(f), func(c cell) bool { return !slices.Contains(other, c) })
}

// implied returns the cells that cannot be null if a condition has that outcome.
func implied(condition typed.Expr, outcome bool) facts {
	switch e := typed.Bare(condition).(type) {
	case *typed.IsNull:
		if !outcome {
			return cellsOf(e.X)
		}
	case *typed.Logic:
		if e.And == outcome {
			return implied(e.Left, outcome).with(implied(e.Right, outcome))
		}
		return implied(e.Left, outcome).common(implied(e.Left, !outcome).with(implied(e.Right, outcome)))
	case *typed.Cond:
		return impliedByBranches(e, outcome)
	case *typed.Call:
		return impliedByCall(e, outcome)
	case *typed.Invoke:
		return tested(e)
	}
	return nil
}

func impliedByBranches(e *typed.Cond, outcome bool) facts {
	rulesOut := func(branch typed.Expr) bool {
		constant, ok := typed.Bare(branch).(*typed.Const)
		return ok && constant.Value == !outcome
	}
	then, otherwise := implied(e.If, true).with(implied(e.Then, outcome)), implied(e.If, false).with(implied(e.Else, outcome))
	switch {
	case rulesOut(e.Then):
		return otherwise
	case rulesOut(e.Else):
		return then
	}
	return then.common(otherwise)
}

func impliedByCall(call *typed.Call, outcome bool) facts {
	switch call.Func.Name {
	case "!", "NOT":
		return implied(call.Args[0], !outcome)
	case "ISNULL":
		return implied(&typed.IsNull{X: call.Args[0]}, outcome)
	case "&", "|":
		return implied(&typed.Logic{And: call.Func.Name == "&", Left: call.Args[0], Right: call.Args[1]}, outcome)
	case "==", "equals", "equalsIgnoreCase":
		if direct := cellsOf(call.Args[0]).with(cellsOf(call.Args[1])); len(direct) > 0 && !outcome {
			return nil
		}
	}
	return tested(call)
}

// tested gives a test that it cannot follow, such as a routine's, the benefit of the doubt about every column in it.
func tested(test typed.Expr) (cells facts) {
	typed.Walk(test, func(e typed.Expr) { cells = cells.with(cellsOf(e)) })
	return cells
}
