// Package java is the participle grammar of the Java that jobs contain: expressions, statements and routine classes.
package java

import "github.com/alecthomas/participle/v2/lexer"

// Node gives a piece of syntax its position.
type Node struct {
	Tokens []lexer.Token
}

// Range returns the byte offsets of the piece in the parsed text.
func (n *Node) Range() (start, end int) {
	last := n.Tokens[len(n.Tokens)-1]
	return n.Tokens[0].Pos.Offset, last.Pos.Offset + len(last.Value)
}

// Expr is any expression. Binary operators are a flat list, to be grouped by [Precedence]: one grammar rule for each
// level would cost a dozen nodes for every operand.
type Expr struct {
	Node
	Head     *Unary       `parser:"@@"`
	Tail     []*Operation `parser:"@@*"`
	Then     *Expr        `parser:"( '?' @@"`
	Else     *Expr        `parser:"  ':' @@"`
	AssignOp string       `parser:"| @Assign"`
	Value    *Expr        `parser:"  @@ )?"`
}

// Operation is a binary operator with its right operand.
type Operation struct {
	Node
	Op      string `parser:"( @(Binary | '<' | '>' ('>' '>'?)?)"`
	Operand *Unary `parser:"  @@"`
	Type    *Type  `parser:"| 'instanceof' @@ )"`
}

var precedence = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7, "": 7,
	"<<": 8, ">>": 8, ">>>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

// Precedence is higher for operators that bind more tightly.
func (o *Operation) Precedence() int { return precedence[o.Op] }

// Unary is an operand with its prefix operators, casts and suffixes.
type Unary struct {
	Node
	Lambda   *Lambda   `parser:"( (?= Ident '->' | '(' (Ident | Primitive | ',')* ')' '->') @@"`
	Cast     *Type     `parser:"| ( '(' ( (?= Primitive) @@ ')' | @@ ')' (?! '+' | '-' | '++' | '--') )"`
	Op       string    `parser:"  | @('-' | '+' | '!' | '~' | '++' | '--') )"`
	Operand  *Unary    `parser:"  @@"`
	Primary  *Primary  `parser:"| @@"`
	Suffixes []*Suffix `parser:"  @@* )"`
}

// Lambda is parsed only so that it can be refused at its position.
type Lambda struct {
	Params []string `parser:"(@Ident | '(' (@Ident | Primitive | ',')* ')') '->'"`
	Block  *Braces  `parser:"( @@"`
	Value  *Expr    `parser:"| @@ )"`
}

// Primary is a literal, a name, an unqualified call, a creation or an expression in parentheses.
type Primary struct {
	Node
	Name    string     `parser:"( @(Ident | 'this' | 'super')"`
	Call    *Arguments `parser:"  @@?"`
	Literal string     `parser:"| @Literal"`
	Nested  *Expr      `parser:"| '(' @@ ')'"`
	New     *Creation  `parser:"| 'new' @@ )"`
}

// Suffix is a member, an index, an increment or a method reference.
type Suffix struct {
	Node
	TypeArgs  *TypeArguments `parser:"( '.' @@?"`
	Name      lexer.Token    `parser:"  @(Ident | 'class')"`
	Call      *Arguments     `parser:"  @@?"`
	Index     *Expr          `parser:"| '[' @@ ']'"`
	Increment string         `parser:"| @('++' | '--')"`
	Reference string         `parser:"| '::' @(Ident | 'new') )"`
}

// Arguments are those of a call.
type Arguments struct {
	Open bool    `parser:"@'('"`
	List []*Expr `parser:"(@@ (',' @@)*)? ')'"`
}

// Creation is what follows new.
type Creation struct {
	Type      *Type        `parser:"@@"`
	Call      *Arguments   `parser:"( @@"`
	Body      *Braces      `parser:"  @@?"`
	Items     *Initializer `parser:"| (?= '{') @@"`
	Sizes     []*Expr      `parser:"| ('[' @@ ']')+"`
	ExtraDims []string     `parser:"  (@'[' ']')* )"`
}

// Initializer is the value of a variable or an array item: an expression, or items in braces.
type Initializer struct {
	Node
	IsArray bool           `parser:"( @'{'"`
	Items   []*Initializer `parser:"  (@@ (',' @@)*)? ','? '}'"`
	Value   *Expr          `parser:"| @@ )"`
}

// Type is a type as written.
type Type struct {
	Node
	Name string         `parser:"@(Primitive | Ident ('.' Ident)*)"`
	Args *TypeArguments `parser:"@@?"`
	Dims []string       `parser:"(@'[' ']')*"`
}

// TypeArguments is a list in angle brackets, empty for the diamond.
type TypeArguments struct {
	Open bool            `parser:"@'<'"`
	List []*TypeArgument `parser:"(@@ (',' @@)*)? '>'"`
}

// TypeArgument is a type or a wildcard, which is read as its bound.
type TypeArgument struct {
	Wildcard bool  `parser:"( @'?'"`
	Type     *Type `parser:"  (('extends' | 'super') @@)? | @@ )"`
}
