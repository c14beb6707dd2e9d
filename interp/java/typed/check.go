package typed

import (
	"strings"

	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/lang"

	// The library's classes register themselves.
	_ "github.com/jobscript/jobscript/interp/java/jdk"
	_ "github.com/jobscript/jobscript/interp/java/routines"
)

// Scope is what a piece of Java can name, besides the library.
type Scope struct {
	Rows     map[string]*Row
	Context  []lang.ContextVariable
	Routines *Routines
	Imports  *Imports
	// Variables are those that earlier components of the subjob declared.
	Variables map[string]*Variable
	// Host holds the functions through which a component's own code is called.
	Host map[string]*lang.Func
	// Component is the value of currentComponent.
	Component string
	// InRowLoop allows continue outside a loop.
	InRowLoop bool
	// Qualify, if set, is applied to each String literal. Inside a joblet it gives keys of globalMap their prefix.
	Qualify func(string) string
}

// Unit is a checked expression or list of statements.
type Unit struct {
	Source *Source
	Scope  *Scope
	Expr   Expr   // of an expression
	Body   *Block // of statements
	// Declared lists the variables that statements leave in scope.
	Declared []*Variable
	// Invalid says that errors were reported, so the tree is missing or incomplete.
	Invalid bool
	Facts
}

// Walk visits every expression of the unit.
func (u *Unit) Walk(visit func(Expr)) {
	if u.Expr != nil {
		Walk(u.Expr, visit)
	} else if u.Body != nil {
		WalkStmt(u.Body, visit)
	}
}

// Constant returns the value of an expression that the compiler can compute.
func (u *Unit) Constant() (value lang.Object, ok bool) {
	if c, ok := Bare(u.Expr).(*Const); ok {
		return c.Value, true
	}
	return nil, false
}

// Type returns the type of an expression before it was converted to the wanted one; Object if there is none.
func (u *Unit) Type() *lang.Type {
	if u == nil || u.Expr == nil {
		return lang.ObjectType
	}
	return Bare(u.Expr).Info().Type
}

// Adapter may wrap an expression before it is converted to the wanted type; tMap's auto-conversion is one.
type Adapter func(Expr) Expr

// CheckExpr checks an expression that is assigned to a variable of type want; nil accepts any type.
func CheckExpr(text source.Text, scope *Scope, want *lang.Type, adapt Adapter, diags *source.Diagnostics) *Unit {
	c := newChecker(NewSource(text), scope, diags)
	u := &Unit{Source: c.source, Scope: scope}
	c.attempt(func() {
		syntax, err := java.ParseExpr(c.source.Text)
		c.failOn(err)
		e := c.expr(syntax)
		if adapt != nil {
			e = adapt(e)
		}
		if want != nil {
			e = c.assignable(e, want)
		}
		u.Expr = e
	})
	return c.finish(u)
}

// CheckProgram checks statements. The parts are read as one text, so a block may open in one and close in another.
func CheckProgram(parts []source.Text, scope *Scope, diags *source.Diagnostics) *Unit {
	c := newChecker(NewSource(parts...), scope, diags)
	u := &Unit{Source: c.source, Scope: scope, Body: &Block{}}
	c.attempt(func() {
		syntax, err := java.ParseProgram(c.source.Text, 0)
		c.failOn(err)
		u.Body = c.statements(syntax.Statements)
		u.Declared = append(c.locals, c.hosted...)
	})
	return c.finish(u)
}

// Apply returns the call of a one-argument function on e, for an [Adapter].
func Apply(f *lang.Func, e Expr) Expr {
	return &Call{Node: Node{f.Result, e.Info().Range}, Func: f, Args: []Expr{e}}
}

// Widen converts a number to a wider primitive type, for an [Adapter]. It leaves any other expression as it is.
func Widen(e Expr, to *lang.Type) Expr {
	if from := e.Info().Type.Kind; from != to.Kind && widens(from, to.Kind) {
		return convert(e, to)
	}
	return e
}

// maxDepth bounds recursion over chains that need no brackets, such as a + b + c or else if.
const maxDepth = 5000

type checker struct {
	source  *Source
	scope   *Scope
	diags   *source.Diagnostics
	failed  bool
	depth   int
	locals  []*Variable
	hosted  []*Variable // those in scope at the last call of a host function, which is where rows leave
	targets []target    // the enclosing loops, switches and labels
	jumps   Jump
	routine *Routine
	method  *Method
}

func newChecker(src *Source, scope *Scope, diags *source.Diagnostics) *checker {
	return &checker{source: src, scope: scope, diags: diags, jumps: firstJump}
}

func (c *checker) finish(u *Unit) *Unit {
	u.Invalid = c.failed
	u.Facts = analyse(u)
	return u
}

// abandon unwinds to the enclosing statement once an error is reported, so that one fault gives one message.
type abandon struct{}

func (c *checker) attempt(check func()) {
	depth, targets := c.depth, len(c.targets)
	defer func() {
		if r := recover(); r != nil {
			if _, expected := r.(abandon); !expected {
				panic(r)
			}
			c.failed, c.depth, c.targets = true, depth, c.targets[:targets]
		}
	}()
	check()
}

func (c *checker) report(at Range, rule, format string, args ...any) *source.Diagnostic {
	return c.diags.Errorf(at.Span(), rule, format, args...)
}

// stop is used as panic(c.stop(...)), which shows both reader and compiler that control ends there.
func (c *checker) stop(at Range, rule, format string, args ...any) abandon {
	c.report(at, rule, format, args...)
	return abandon{}
}

func (c *checker) mistyped(at Range, format string, args ...any) abandon {
	return c.stop(at, "java-type", format, args...)
}

func (c *checker) unsupported(at Range, what, repair string) abandon {
	c.report(at, "unsupported-java", "%s are not supported: %s", what, repair).About(what)
	return abandon{}
}

func (c *checker) failOn(err *java.SyntaxError) {
	if err != nil {
		panic(c.stop(Range{c.source, err.Start, err.End}, "java-syntax", "%s", err.Message))
	}
}

func (c *checker) at(n *java.Node) Range {
	start, end := n.Range()
	return Range{c.source, start, end}
}

func (c *checker) word(offset int, text string) Range {
	return Range{c.source, offset, offset + len(text)}
}

func (c *checker) descend(at Range) {
	if c.depth++; c.depth > maxDepth {
		panic(c.stop(at, "java-syntax", "Java code may nest %d deep at most", maxDepth))
	}
}

// Imports records import declarations. Library classes need none; an import only settles which class a name means.
type Imports struct {
	classes map[string]string // simple name to qualified name
	statics []string          // Class.member or Class.*
}

// Add reads a list of import declarations.
func (im *Imports) Add(text source.Text, diags *source.Diagnostics) {
	c := newChecker(NewSource(text), nil, diags)
	c.attempt(func() {
		unit, err := java.ParseUnit(text.Value)
		c.failOn(err)
		im.add(unit.Imports)
	})
}

func (im *Imports) add(imports []*java.Import) {
	if im.classes == nil {
		im.classes = map[string]string{}
	}
	for _, i := range imports {
		if i.Static {
			im.statics = append(im.statics, i.Name)
		} else {
			im.classes[i.Name[strings.LastIndexByte(i.Name, '.')+1:]] = i.Name
		}
	}
}
