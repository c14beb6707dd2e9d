package java

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// Unit is a source file, or the imports of a component.
type Unit struct {
	Package string    `parser:"('package' @(Ident ('.' Ident)*) ';')?"`
	Imports []*Import `parser:"(@@ | ';')*"`
	Classes []*Class  `parser:"(@@ | ';')*"`
}

// Import is an import declaration. Name ends in .* for a whole package or class.
type Import struct {
	Node
	Static bool   `parser:"'import' @'static'?"`
	Name   string `parser:"@(Ident ('.' (Ident | '*'))*) ';'"`
}

// Class is a top-level type. Only the members of a class are read.
type Class struct {
	Name    lexer.Token `parser:"(Modifier | Annotation)* ( 'class' @Ident (~'{')*"`
	Members []*Member   `parser:"  '{' (@@ | ';')* '}'"`
	Other   *Braces     `parser:"| ('interface' | 'enum') (~'{')* @@ )"`
}

// Member is a method, fields, an initializer block, a constructor or a nested type.
type Member struct {
	Modifiers   []string     `parser:"(@(Modifier | 'synchronized') | Annotation)*"`
	Method      *Method      `parser:"( @@"`
	Fields      *Declaration `parser:"| @@ ';'"`
	Initializer *Braces      `parser:"| @@"`
	Other       *Braces      `parser:"| ('class' | 'interface' | 'enum' | Ident '(') (~'{')* @@ )"`
}

// Method is a method declaration.
type Method struct {
	TypeParams []string     `parser:"('<' @Ident ('extends' (~(',' | '>'))*)? (',' @Ident)* '>'+)?"`
	Result     *Type        `parser:"@@"`
	Name       lexer.Token  `parser:"@Ident"`
	Params     []*Parameter `parser:"'(' (@@ (',' @@)*)? ')' ('throws' (Ident | '.' | ',')+)?"`
	Body       *Braces      `parser:"(@@ | ';')"`
}

// Parameter is one parameter of a method.
type Parameter struct {
	Type     *Type       `parser:"(Annotation | 'final')* @@"`
	Variadic bool        `parser:"@'...'?"`
	Name     lexer.Token `parser:"@Ident"`
	Dims     []string    `parser:"(@'[' ']')*"`
}

// Braces is a block that is skipped, to be parsed only if it is used. Start and End enclose what is between the braces.
type Braces struct {
	Start, End int
}

// Parse implements [participle.Parseable].
func (b *Braces) Parse(tokens *lexer.PeekingLexer) error {
	if tokens.Peek().Value != "{" {
		return participle.NextMatch
	}
	b.Start = tokens.Next().Pos.Offset + 1
	for depth := 1; depth > 0; {
		switch token := tokens.Next(); {
		case token.EOF():
			return &participle.UnexpectedTokenError{Unexpected: *token}
		case token.Value == "{":
			depth++
		case token.Value == "}":
			depth, b.End = depth-1, token.Pos.Offset
		}
	}
	return nil
}
