// Package typed checks Java by Java's rules and produces the typed tree that both evaluators run.
//
// The tree is small: every operator, conversion and library method is a [Call] of a function from one table.
package typed

import (
	"strings"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Source is a piece of Java, put together from one or more values of a job.
type Source struct {
	Text  string
	Parts []source.Text
}

// NewSource joins parts, a line each.
func NewSource(parts ...source.Text) *Source {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.Value
	}
	return &Source{Text: strings.Join(texts, "\n"), Parts: parts}
}

// Range is some bytes of a Source.
type Range struct {
	Source     *Source
	Start, End int
}

// Span returns where the range is in its file.
func (r Range) Span() source.Span {
	start, end := r.Start, r.End
	for _, part := range r.Source.Parts {
		if start <= len(part.Value) {
			return part.Slice(start, min(end, len(part.Value)))
		}
		start, end = start-len(part.Value)-1, end-len(part.Value)-1
	}
	return source.Span{}
}

// Text returns the Java in the range.
func (r Range) Text() string { return r.Source.Text[r.Start:r.End] }

// Row is a flow or a mapper table, whose columns Java reads as name.column.
type Row struct {
	Name     string
	Schema   batch.Schema
	Span     source.Span
	Writable bool // assigning its columns is the component's purpose, not a side effect
}

// Variable is a local variable, a parameter or a routine's static field.
type Variable struct {
	Name     string
	Type     *lang.Type
	Declared Range
	Constant *Const // the value of a final variable, if the compiler can tell
	Final    bool
	// Shared is set on a component's variable that a later component uses.
	Shared bool
	// Routine and Init are set for a static field.
	Routine *Routine
	Init    Expr
}

// Node is what every expression has.
type Node struct {
	Type *lang.Type
	Range
}

// Info implements [Expr].
func (n *Node) Info() *Node { return n }

// Expr is a typed expression.
type Expr interface{ Info() *Node }

type (
	// Const is a literal or a constant expression.
	Const struct {
		Node
		Value lang.Object
	}
	// Call applies an operator or a library function. A receiver is the first argument.
	Call struct {
		Node
		Func *lang.Func
		Args []Expr
		Name Range // of a method; empty for an operator
	}
	// Invoke calls a method of a user routine.
	Invoke struct {
		Node
		Method *Method
		Args   []Expr
		Name   Range
	}
	// Cond is the conditional operator.
	Cond struct {
		Node
		If, Then, Else Expr
	}
	// Logic is && or ||.
	Logic struct {
		Node
		And         bool
		Left, Right Expr
	}
	// IsNull compares with null.
	IsNull struct {
		Node
		X Expr
	}
	// NotNull dereferences or unboxes X, throwing NullPointerException with Message.
	NotNull struct {
		Node
		X       Expr
		Message string
	}
	// Retype changes only the static type.
	Retype struct {
		Node
		X Expr
	}
	// Local reads a variable.
	Local struct {
		Node
		Variable *Variable
	}
	// Column reads a column of a row.
	Column struct {
		Node
		Row   *Row
		Index int
	}
	// ContextVar reads a context variable.
	ContextVar struct {
		Node
		Slot int
	}
	// Assign stores into a Local, a Column or a ContextVar.
	Assign struct {
		Node
		Target, Value Expr
	}
	// Sequence evaluates First for its effects, then Result.
	Sequence struct {
		Node
		First  []Expr
		Result Expr
	}
)

// Throw throws the exception for a null X.
func (n *NotNull) Throw() {
	panic(&lang.Throwable{Class: lang.NullPointer, Message: lang.Some(n.Message)})
}

// Stmt is a typed statement.
type Stmt interface{ stmt() }

// Jump is where control goes instead of the next statement. Each loop, switch and label has values of its own.
type Jump int32

// The jumps that leave a whole Unit or Method.
const (
	Proceed Jump = iota
	Return
	// SkipRow is continue outside any loop, which in Talend continues the loop over the rows.
	SkipRow
	firstJump
)

type (
	// Do evaluates an expression.
	Do struct{ X Expr }
	// Block runs statements in order. A break to Exit ends it.
	Block struct {
		Stmts []Stmt
		Exit  Jump
	}
	// If has an empty block for a missing Else.
	If struct {
		Cond       Expr
		Then, Else Stmt
	}
	// Loop is for, while and do.
	Loop struct {
		Cond         Expr
		Body, Update Stmt
		BodyFirst    bool
		Exit, Next   Jump
	}
	// ForEach stores each item of Over in Item and runs Body.
	ForEach struct {
		Item       *Variable
		Over       Expr
		Body       Stmt
		Exit, Next Jump
	}
	// Switch starts at the first case whose test holds, or else the one with no test, and falls through.
	Switch struct {
		Cases []Case
		Exit  Jump
	}
	// Try has a nil Finally if there is none.
	Try struct {
		Body    Stmt
		Catches []Catch
		Finally Stmt
	}
	// Goto is break, continue or return.
	Goto struct{ To Jump }
	// Throw throws X.
	Throw struct{ X Expr }
)

// Case is one arm of a Switch.
type Case struct {
	Test Expr
	Body Stmt
}

// Catch is one clause of a Try.
type Catch struct {
	Classes  []*lang.Class
	Variable *Variable
	Body     Stmt
}

func (*Do) stmt()      {}
func (*Block) stmt()   {}
func (*If) stmt()      {}
func (*Loop) stmt()    {}
func (*ForEach) stmt() {}
func (*Switch) stmt()  {}
func (*Try) stmt()     {}
func (*Goto) stmt()    {}
func (*Throw) stmt()   {}

// Operands returns the expressions directly inside e, in order of evaluation.
func Operands(e Expr) []Expr {
	switch e := e.(type) {
	case *Call:
		return e.Args
	case *Invoke:
		return e.Args
	case *Cond:
		return []Expr{e.If, e.Then, e.Else}
	case *Logic:
		return []Expr{e.Left, e.Right}
	case *IsNull:
		return []Expr{e.X}
	case *NotNull:
		return []Expr{e.X}
	case *Retype:
		return []Expr{e.X}
	case *Assign:
		return []Expr{e.Value, e.Target}
	case *Sequence:
		return append(e.First[:len(e.First):len(e.First)], e.Result)
	}
	return nil
}

// Parts returns the expressions and the statements directly inside s.
func Parts(s Stmt) (exprs []Expr, stmts []Stmt) {
	switch s := s.(type) {
	case *Do:
		exprs = []Expr{s.X}
	case *Throw:
		exprs = []Expr{s.X}
	case *Block:
		stmts = s.Stmts
	case *If:
		exprs, stmts = []Expr{s.Cond}, []Stmt{s.Then, s.Else}
	case *Loop:
		exprs, stmts = []Expr{s.Cond}, []Stmt{s.Body, s.Update}
	case *ForEach:
		exprs, stmts = []Expr{s.Over}, []Stmt{s.Body}
	case *Switch:
		for _, c := range s.Cases {
			if stmts = append(stmts, c.Body); c.Test != nil {
				exprs = append(exprs, c.Test)
			}
		}
	case *Try:
		stmts = []Stmt{s.Body}
		for _, c := range s.Catches {
			stmts = append(stmts, c.Body)
		}
		if s.Finally != nil {
			stmts = append(stmts, s.Finally)
		}
	}
	return exprs, stmts
}

// Walk visits e and every expression inside it.
func Walk(e Expr, visit func(Expr)) {
	visit(e)
	for _, operand := range Operands(e) {
		Walk(operand, visit)
	}
}

// WalkStmt visits every expression inside s.
func WalkStmt(s Stmt, visit func(Expr)) {
	exprs, stmts := Parts(s)
	for _, e := range exprs {
		Walk(e, visit)
	}
	for _, inner := range stmts {
		WalkStmt(inner, visit)
	}
}

// Bare returns e without the conversions that do not change its value.
func Bare(e Expr) Expr {
	for {
		switch wrapper := e.(type) {
		case *Retype:
			e = wrapper.X
		case *NotNull:
			e = wrapper.X
		default:
			return e
		}
	}
}
