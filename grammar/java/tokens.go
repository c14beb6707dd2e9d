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
		start, rest, kind := s.at, text[s.at:], CommentToken
		switch {
		case rest[0] <= ' ':
			s.at++
			continue
		case strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			s.at += len(strings.TrimSuffix(line, "\r"))
		case strings.HasPrefix(rest, "/*"):
			body, _, _ := strings.Cut(rest[2:], "*/")
			s.at += len(body) + len("/**/")
		default:
			scanned, _ := s.token() // a fault is for the parser to report
			kind = kindOf(scanned, rest[0])
		}
		tokens = append(tokens, Token{kind, text[start:min(s.at, len(text))], start})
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
