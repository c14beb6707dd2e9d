package java

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

// TokenKind is what an editor makes of a token.
type TokenKind uint8

// The kinds of token.
const (
	SymbolToken TokenKind = iota
	NameToken
	KeywordToken
	StringToken
	NumberToken
	CommentToken
)

// Token is a word, literal, comment or symbol.
type Token struct {
	Kind  TokenKind
	Text  string
	Start int
}

// End is the offset after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// Tokens splits any text, however unfinished. A string or comment that is never closed runs to the end.
func Tokens(text string) []Token {
	var tokens []Token
	for s := (scanner{text: text, multiline: true}); s.at < len(text); {
		start, kind := s.at, CommentToken
		if s.skipBlanks() != nil {
			s.at = len(text)
		}
		if s.at > start {
			start = s.at - len(strings.TrimLeftFunc(text[start:s.at], func(r rune) bool { return r <= ' ' }))
		} else {
			scanned, _ := s.token() // a fault is for the parser to report
			s.at = min(s.at, len(text))
			kind = kindOf(scanned, text[start])
		}
		if s.at > start {
			tokens = append(tokens, Token{kind, text[start:s.at], start})
		}
	}
	return tokens
}

func kindOf(scanned lexer.TokenType, first byte) TokenKind {
	switch {
	case scanned == identToken:
		return NameToken
	case first == '"' || first == '\'':
		return StringToken
	case scanned == literalToken && (isDigit(first) || first == '.'):
		return NumberToken
	case scanned >= literalToken && scanned <= annotationToken:
		return KeywordToken
	}
	return SymbolToken
}
