package java

import (
	"errors"
	"fmt"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/jobscript/jobscript/grammar"
)

// SyntaxError is a fault between two byte offsets of the parsed text.
type SyntaxError struct {
	Start, End int
	Message    string
}

func (e *SyntaxError) Error() string { return e.Message }

func build[G any]() func() *participle.Parser[G] {
	return sync.OnceValue(func() *participle.Parser[G] {
		// Only backtracking tells a cast from parentheses, and a declaration from an expression.
		return participle.MustBuild[G](participle.Lexer(symbols), participle.UseLookahead(participle.MaxLookahead))
	})
}

var (
	exprParser    = build[Expr]()
	programParser = build[Program]()
	unitParser    = build[Unit]()
)

// ParseExpr parses an expression. Its strings may span lines, as those of Studio's query fields do.
func ParseExpr(text string) (*Expr, *SyntaxError) {
	tokens, err := scan(text, 0, true)
	if err != nil {
		return nil, err
	}
	if last := len(tokens) - 1; last > 0 && tokens[last].Value == ";" { // harmless where Talend pastes it into an assignment
		tokens = tokens[:last]
	}
	if len(tokens) == 1 && tokens[0].Type == literalToken { // most settings: no need to build the parser
		node := Node{tokens}
		return &Expr{Node: node, Head: &Unary{Node: node, Primary: &Primary{Node: node, Literal: tokens[0].Value}}}, nil
	}
	if len(tokens) == 3 && tokens[0].Type == identToken && tokens[1].Value == "." && tokens[2].Type == identToken { // most mappings
		whole, row, column := Node{tokens}, &Primary{Node: Node{tokens[:1]}, Name: tokens[0].Value}, &Suffix{Node: Node{tokens[1:]}, Name: tokens[2]}
		return &Expr{Node: whole, Head: &Unary{Node: whole, Primary: row, Suffixes: []*Suffix{column}}}, nil
	}
	return parse(exprParser(), tokens, len(text))
}

// ParseProgram parses the statements in text[start:].
func ParseProgram(text string, start int) (*Program, *SyntaxError) {
	tokens, err := scan(text, start, false)
	if err != nil || len(tokens) == 0 {
		return &Program{}, err
	}
	return parse(programParser(), tokens, len(text))
}

// ParseUnit parses a source file or a list of imports.
func ParseUnit(text string) (*Unit, *SyntaxError) {
	tokens, err := scan(text, 0, false)
	if err != nil || len(tokens) == 0 {
		return &Unit{}, err
	}
	return parse(unitParser(), tokens, len(text))
}

// IsBlank reports whether text holds nothing but white space and comments.
func IsBlank(text string) bool {
	s := scanner{text: text}
	return s.skipBlanks() == nil && s.at == len(text)
}

func parse[G any](parser *participle.Parser[G], tokens []lexer.Token, end int) (*G, *SyntaxError) {
	tree, err := grammar.ParseTokens(parser, tokens, end)
	if err == nil {
		return tree, nil
	}
	at := end
	if located, ok := errors.AsType[participle.Error](err); ok {
		at = located.Position().Offset
	}
	for i, token := range tokens {
		if token.Pos.Offset >= at {
			message := fmt.Sprintf("unexpected %.20s in Java code", token.Value)
			if i > 0 && token.Pos.Line > tokens[i-1].Pos.Line && endsOperand(tokens[i-1]) {
				message += "; is a ; or an operator missing before it?"
			}
			return nil, &SyntaxError{token.Pos.Offset, token.Pos.Offset + len(token.Value), message}
		}
	}
	return nil, &SyntaxError{end, end, "the Java code ends too early: an operand, a closing bracket or a ; is missing"}
}

func endsOperand(token lexer.Token) bool {
	return token.Type == identToken || token.Type == literalToken || token.Value == ")" || token.Value == "]"
}
