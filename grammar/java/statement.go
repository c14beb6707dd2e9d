package java

import "github.com/alecthomas/participle/v2/lexer"

// Program is a list of statements, such as a tJava's code.
type Program struct {
	Statements []*Statement `parser:"@@*"`
}

// Statement is any statement.
type Statement struct {
	Node
	Label        string       `parser:"( (?= Ident ':') @Ident ':'"`
	Labeled      *Statement   `parser:"  @@"`
	Declaration  *Declaration `parser:"| @@ ';'"`
	Expr         *Expr        `parser:"| @@ ';'"`
	Block        *Block       `parser:"| @@"`
	If           *If          `parser:"| 'if' @@"`
	For          *For         `parser:"| 'for' @@"`
	While        *While       `parser:"| 'while' @@"`
	Do           *Do          `parser:"| 'do' @@"`
	Switch       *Switch      `parser:"| 'switch' @@"`
	Try          *Try         `parser:"| 'try' @@"`
	Synchronized *While       `parser:"| 'synchronized' @@"`
	Jump         string       `parser:"| @('break' | 'continue')"`
	Target       string       `parser:"  @Ident? ';'"`
	Exit         string       `parser:"| @('return' | 'throw')"`
	Value        *Expr        `parser:"  @@? ';'"`
	Class        string       `parser:"| Modifier* ('class' | 'interface' | 'enum') @Ident (~'{')*"`
	ClassBody    *Braces      `parser:"  @@"`
	Empty        bool         `parser:"| @';' )"`
}

// Block is statements in braces.
type Block struct {
	Open       bool         `parser:"@'{'"`
	Statements []*Statement `parser:"@@* '}'"`
}

// Declaration declares variables of one type.
type Declaration struct {
	Final     bool          `parser:"Annotation* @'final'?"`
	Type      *Type         `parser:"@@"`
	Variables []*Declarator `parser:"@@ (',' @@)*"`
}

// Declarator is one variable of a declaration.
type Declarator struct {
	Name  lexer.Token  `parser:"@Ident"`
	Dims  []string     `parser:"(@'[' ']')*"`
	Value *Initializer `parser:"('=' @@)?"`
}

// If is what follows the keyword.
type If struct {
	Condition *Expr      `parser:"'(' @@ ')'"`
	Then      *Statement `parser:"@@"`
	Else      *Statement `parser:"('else' @@)?"`
}

// While is what follows the keyword.
type While struct {
	Condition *Expr      `parser:"'(' @@ ')'"`
	Body      *Statement `parser:"@@"`
}

// Do is what follows the keyword.
type Do struct {
	Body      *Statement `parser:"@@"`
	Condition *Expr      `parser:"'while' '(' @@ ')' ';'"`
}

// For is what follows the keyword, in either form of the loop.
type For struct {
	Declaration *Declaration `parser:"'(' ( @@"`
	Init        []*Expr      `parser:"    | @@ (',' @@)* )?"`
	Over        *Expr        `parser:"( ':' @@"`
	Condition   *Expr        `parser:"| ';' @@? ';'"`
	Update      []*Expr      `parser:"  (@@ (',' @@)*)? ) ')'"`
	Body        *Statement   `parser:"@@"`
}

// Switch is what follows the keyword.
type Switch struct {
	Value *Expr   `parser:"'(' @@ ')'"`
	Cases []*Case `parser:"'{' @@* '}'"`
}

// Case is one arm of a switch; the default has no labels.
type Case struct {
	Labels     []*Label     `parser:"('case' @@ (',' @@)* | 'default')"`
	Arrow      bool         `parser:"(':' | @'->')"`
	Statements []*Statement `parser:"@@*"`
}

// Label is a constant after case. A bare name stands apart, or NAME -> would be read as a lambda.
type Label struct {
	Name  lexer.Token `parser:"( (?= Ident (':' | '->' | ',')) @Ident"`
	Value *Expr       `parser:"| @@ )"`
}

// Try is what follows the keyword.
type Try struct {
	Resources []*Declaration `parser:"('(' (@@ ';'?)+ ')')?"`
	Body      *Block         `parser:"@@"`
	Catches   []*Catch       `parser:"@@*"`
	Finally   *Block         `parser:"('finally' @@)?"`
}

// Catch is one catch clause.
type Catch struct {
	Types []*Type     `parser:"'catch' '(' 'final'? @@ ('|' @@)*"`
	Name  lexer.Token `parser:"@Ident ')'"`
	Body  *Block      `parser:"@@"`
}
