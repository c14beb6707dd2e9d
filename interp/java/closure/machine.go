// Package closure runs typed Java by compiling it to Go closures.
//
// Each thread compiles its own closures, which capture their variables and cursors directly. So there is no frame to
// pass or look up, values stay unboxed, and nothing is allocated per row.
package closure

import (
	"fmt"
	"strings"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// Machine compiles Java for one thread.
type Machine struct {
	Env *lang.Env
	// Cursor returns the cursor through which a row is read and written.
	Cursor func(*typed.Row) *batch.Cursor
	// Host, if set, overrides the functions of the scope's Host, by name.
	Host map[string]lang.Impl

	sites        []typed.Expr
	site         int // the statement or expression that is running, as an index from 1
	depth, ticks int
	recursive    map[*typed.Method][]*activation
	initialising bool
}

// frame holds the variables of one unit, or of one activation of a method.
type frame struct {
	*Machine
	cells map[*typed.Variable]lang.Cell
}

func (m *Machine) newFrame() *frame {
	return &frame{Machine: m, cells: map[*typed.Variable]lang.Cell{}}
}

// Expr compiles an expression.
func (m *Machine) Expr(u *typed.Unit) lang.Code {
	return m.newFrame().expr(u.Expr).Marking(&m.site, m.newSite(u.Expr))
}

// Store compiles an expression whose value goes to a column of the row that target is on.
func (m *Machine) Store(u *typed.Unit, target *batch.Cursor, column int) func() {
	return m.marked(u.Expr, columnCell(u.Expr.Info().Type, target, column).Store(m.newFrame().expr(u.Expr)))
}

// StoreAll is Store for each column that has an expression, in order.
func (m *Machine) StoreAll(units []*typed.Unit, target *batch.Cursor) func() {
	var stores []func()
	for column, u := range units {
		if u != nil {
			stores = append(stores, m.Store(u, target, column))
		}
	}
	return func() {
		for _, store := range stores {
			store()
		}
	}
}

// Fill compiles an expression into a loop over the first n rows of a vector. The loop keeps *row current, so that
// cursors can follow it and a failure can be placed.
func (m *Machine) Fill(u *typed.Unit, row *int) func(v *batch.Vector, from, to int) {
	site, fill := m.newSite(u.Expr), accessOf(u.Expr.Info().Type).fill(m.newFrame().expr(u.Expr), row)
	return func(v *batch.Vector, from, to int) {
		m.site = site
		fill(v, from, to)
	}
}

// Program compiles statements. They end with typed.Proceed or typed.SkipRow.
func (m *Machine) Program(u *typed.Unit) func() typed.Jump { return m.newFrame().stmt(u.Body) }

func (m *Machine) newSite(e typed.Expr) int {
	m.sites = append(m.sites, e)
	return len(m.sites)
}

func (m *Machine) marked(e typed.Expr, run func()) func() {
	site := m.newSite(e)
	return func() {
		m.site = site
		run()
	}
}

// Fault is a Java exception with the place that threw it and the values that were involved.
type Fault struct {
	Thrown *lang.Throwable
	Span   source.Span
	Values []string // as "row1.qty = null"
}

func (f *Fault) Error() string { return f.Thrown.Error() }

func (f *Fault) Unwrap() error { return f.Thrown }

// maxShownValue keeps a message readable when a column holds a whole document.
const maxShownValue = 80

// Explain describes an exception that this machine's code has just thrown.
func (m *Machine) Explain(thrown *lang.Throwable) *Fault {
	fault := &Fault{Thrown: thrown}
	if m.site == 0 {
		return fault
	}
	running := m.sites[m.site-1]
	m.site, m.depth = 0, 0
	fault.Span = running.Info().Span()
	seen := map[string]bool{}
	typed.Walk(running, func(e typed.Expr) {
		if assign, ok := e.(*typed.Assign); ok {
			seen[assign.Target.Info().Text()] = true
		}
		if column, ok := e.(*typed.Column); ok && !seen[column.Text()] {
			seen[column.Text()] = true
			if cursor := m.Cursor(column.Row); *cursor.Row < cursor.Cols[column.Index].Len() {
				name := column.Row.Schema[column.Index].Name
				fault.Values = append(fault.Values, fmt.Sprintf("%s.%s = %s", column.Row.Name, name, Show(name, cursor.Cols[column.Index].Get(*cursor.Row))))
			}
		}
	})
	return fault
}

// Show writes a named value for a message, shortened, and hidden if the name suggests a secret.
func Show(name string, value lang.Object) string {
	text, isText := value.(string)
	switch {
	case value != nil && lang.IsSecretName(name):
		return "****"
	case !isText:
		return lang.ToString(value)
	case len(text) > maxShownValue:
		return fmt.Sprintf("%q…", strings.ToValidUTF8(text[:maxShownValue], ""))
	}
	return fmt.Sprintf("%q", text)
}
