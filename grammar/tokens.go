package grammar

import (
	"errors"
	"io"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// Symbols names the token types of a hand-written scanner for participle. The scanners are hand-written because
// participle's regular-expression lexer is too slow for checking as one types.
type Symbols map[string]lexer.TokenType

// Symbols implements [lexer.Definition].
func (s Symbols) Symbols() map[string]lexer.TokenType { return s }

// Lex implements [lexer.Definition]. It is unused: tokens come through [ParseTokens].
func (Symbols) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

type tokenList struct {
	tokens []lexer.Token
	end    int
}

func (l *tokenList) Next() (lexer.Token, error) {
	if len(l.tokens) == 0 {
		return lexer.EOFToken(lexer.Position{Offset: l.end}), nil
	}
	token := l.tokens[0]
	l.tokens = l.tokens[1:]
	return token, nil
}

// ParseTokens runs a parser over scanned tokens; end is the offset of the end of the text.
func ParseTokens[G any](parser *participle.Parser[G], tokens []lexer.Token, end int) (*G, error) {
	stream, err := lexer.Upgrade(&tokenList{tokens, end})
	if err != nil {
		return nil, err
	}
	return parser.ParseFromLexer(stream)
}
