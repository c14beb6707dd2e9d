package typed

import (
	"slices"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// Facts is what the planner needs to know about a unit.
type Facts struct {
	Effects lang.Effects
	// Columns lists every mention of a column, read or assigned.
	Columns []*Column
}

// analysis finds effects. Its hard part is telling a change to a fresh object, such as a local StringBuilder, from a
// change to one that other rows can see. It follows no variables: once a shared object is stored or handed to a
// routine, any change counts as a change to it.
type analysis struct {
	Facts
	visited          map[*Method]bool
	mutates, escaped bool
}

func analyse(u *Unit) Facts {
	a := analysis{visited: map[*Method]bool{}}
	u.Walk(a.visit)
	if a.mutates && a.escaped {
		a.Effects |= lang.WritesShared
	}
	return a.Facts
}

func (a *analysis) visit(e Expr) {
	switch e := e.(type) {
	case *Call:
		a.Effects |= e.Func.Effects &^ lang.Mutates
		shared := slices.ContainsFunc(e.Args, isSharedObject)
		if e.Func.Effects.Has(lang.Mutates) {
			if a.mutates = true; shared {
				a.Effects |= lang.WritesShared
			}
		}
	case *Invoke:
		a.escaped = a.escaped || slices.ContainsFunc(e.Args, isSharedObject)
		if !a.visited[e.Method] && e.Method.Body != nil {
			a.visited[e.Method] = true
			WalkStmt(e.Method.Body, a.visit)
		}
	case *Assign:
		a.escaped = a.escaped || isSharedObject(e.Value)
		if column, ok := e.Target.(*Column); ok && !column.Row.Writable {
			a.Effects |= lang.RowByRow
		} else if !ok && isShared(e.Target) {
			a.Effects |= lang.WritesShared
		}
	case *Column:
		a.Columns = append(a.Columns, e)
	case *Local, *ContextVar:
		if isShared(e) {
			a.Effects |= lang.ReadsShared
		}
	}
}

func isShared(e Expr) bool {
	switch e := e.(type) {
	case *Local:
		return e.Variable.Shared || e.Variable.Routine != nil
	case *Call:
		return e.Func == GlobalMap || e.Func == contextFunc
	case *ContextVar, *Column:
		return true
	}
	return false
}

func isSharedObject(e Expr) bool {
	t := e.Info().Type
	if t.Kind != lang.KindObject || t.Class != nil && t.Class.Immutable {
		return false
	}
	if retype, ok := e.(*Retype); ok {
		return isSharedObject(retype.X)
	}
	return isShared(e) || slices.ContainsFunc(Operands(e), isSharedObject)
}

// CarriesOver reports whether statements could leave, or read, a value that the previous row put in a column of
// row. Talend reuses one output object, so jobs rely on this, but most code assigns every column on every path.
func (u *Unit) CarriesOver(row *Row) bool {
	flow := carryOver{row: row, sometimes: map[int]bool{}}
	u.Walk(func(e Expr) {
		if index, ok := flow.target(e); ok {
			flow.sometimes[index] = true
		}
	})
	pending := make([]int, 0, len(flow.sometimes))
	for index := range flow.sometimes {
		pending = append(pending, index)
	}
	return len(flow.after(u.Body, pending)) > 0 || flow.stale
}

type carryOver struct {
	row       *Row
	sometimes map[int]bool
	stale     bool
}

func (f *carryOver) target(e Expr) (index int, ok bool) {
	if assign, ok := e.(*Assign); ok {
		if column, ok := assign.Target.(*Column); ok && column.Row == f.row {
			return column.Index, true
		}
	}
	return 0, false
}

// after returns which of the pending columns may still be unassigned once s has run.
func (f *carryOver) after(s Stmt, pending []int) []int {
	exprs, stmts := Parts(s)
	if do, ok := s.(*Do); ok {
		if index, ok := f.target(do.X); ok {
			f.noteReads(do.X.(*Assign).Value, pending)
			return slices.DeleteFunc(slices.Clone(pending), func(i int) bool { return i == index })
		}
	}
	for _, e := range exprs {
		f.noteReads(e, pending)
	}
	switch s := s.(type) {
	case *Block:
		before := pending
		for _, inner := range s.Stmts {
			pending = f.after(inner, pending)
		}
		if s.Exit != Proceed {
			return before
		}
	case *If:
		return union(f.after(s.Then, pending), f.after(s.Else, pending))
	case *Try:
		var left []int
		for _, branch := range stmts {
			if still := f.after(branch, pending); branch != s.Finally {
				left = union(left, still)
			}
		}
		return left
	case *Throw, *Goto: // a break lands after its loop or switch, which is taken to assign nothing
		return nil
	default:
		for _, inner := range stmts {
			f.after(inner, pending)
		}
	}
	return pending
}

func (f *carryOver) noteReads(e Expr, pending []int) {
	Walk(e, func(inner Expr) {
		if column, ok := inner.(*Column); ok && column.Row == f.row && slices.Contains(pending, column.Index) {
			f.stale = true
		}
	})
}

func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
