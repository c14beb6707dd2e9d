package java

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/jobscript/jobscript/grammar"
)

const (
	identToken lexer.TokenType = iota + 1
	literalToken
	primitiveToken
	modifierToken
	keywordToken
	annotationToken
	binaryToken
	assignToken
	punctuationToken
)

var symbols = grammar.Symbols{
	"Ident": identToken, "Literal": literalToken, "Primitive": primitiveToken, "Modifier": modifierToken,
	"Annotation": annotationToken, "Binary": binaryToken, "Assign": assignToken,
}

// MaxDepth is how deeply brackets may nest, and MaxTokens the size of the largest piece of Java.
const (
	MaxDepth  = 200
	MaxTokens = 200_000
)

func wordType(word string) lexer.TokenType {
	switch word {
	case "true", "false", "null":
		return literalToken
	case "boolean", "byte", "short", "char", "int", "long", "float", "double", "void":
		return primitiveToken
	case "public", "private", "protected", "static", "final", "abstract", "transient", "volatile", "native", "strictfp":
		return modifierToken
	case "if", "else", "for", "while", "do", "switch", "case", "default", "break", "continue", "return", "throw", "throws",
		"try", "catch", "finally", "new", "instanceof", "class", "interface", "enum", "extends", "implements", "import",
		"package", "this", "super", "synchronized", "assert":
		return keywordToken
	}
	return identToken
}

// IsIdentifier reports whether name can name a variable.
func IsIdentifier(name string) bool {
	s := scanner{text: name}
	return name != "" && !isDigit(name[0]) && s.word() == name && wordType(name) == identToken
}

// operators is searched in order, so longer ones come first. A > always stands alone, since >> may close two lists
// of type arguments.
var operators = []struct {
	text string
	kind lexer.TokenType
}{
	{">>>=", assignToken}, {">>=", assignToken}, {"<<=", assignToken}, {"...", punctuationToken},
	{"==", binaryToken}, {"!=", binaryToken}, {"<=", binaryToken}, {">=", binaryToken}, {"&&", binaryToken}, {"||", binaryToken},
	{"<<", binaryToken}, {"++", punctuationToken}, {"--", punctuationToken}, {"->", punctuationToken}, {"::", punctuationToken},
	{"+=", assignToken}, {"-=", assignToken}, {"*=", assignToken}, {"/=", assignToken}, {"%=", assignToken},
	{"&=", assignToken}, {"|=", assignToken}, {"^=", assignToken}, {"=", assignToken},
}

type scanner struct {
	text      string
	at, line  int
	multiline bool
}

func scan(text string, start int, multiline bool) ([]lexer.Token, *SyntaxError) {
	s := scanner{text: text, at: start, multiline: multiline}
	var tokens []lexer.Token
	for depth := 0; ; {
		if err := s.skipBlanks(); err != nil || s.at == len(text) {
			return tokens, err
		}
		start := s.at
		kind, err := s.token()
		if err != nil {
			return nil, err
		}
		switch text[start] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth > MaxDepth || len(tokens) == MaxTokens {
			return nil, s.errorf(start, "Java code may nest brackets %d deep and hold %d tokens at most", MaxDepth, MaxTokens)
		}
		tokens = append(tokens, lexer.Token{Type: kind, Value: text[start:s.at], Pos: lexer.Position{Offset: start, Line: s.line}})
	}
}

func (s *scanner) errorf(start int, format string, args ...any) *SyntaxError {
	return &SyntaxError{start, min(max(s.at, start+1), len(s.text)), fmt.Sprintf(format, args...)}
}

func (s *scanner) skipBlanks() *SyntaxError {
	for s.at < len(s.text) {
		switch rest := s.text[s.at:]; {
		case rest[0] == '\n':
			s.at, s.line = s.at+1, s.line+1
		case rest[0] <= ' ':
			s.at++
		case strings.HasPrefix(rest, "//"):
			if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
				s.at += end
			} else {
				s.at = len(s.text)
			}
		case strings.HasPrefix(rest, "/*"):
			body, _, closed := strings.Cut(rest[2:], "*/")
			if !closed {
				return s.errorf(s.at, "this comment is never closed")
			}
			s.at += len(body) + 4
		default:
			return nil
		}
	}
	return nil
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func (s *scanner) token() (lexer.TokenType, *SyntaxError) {
	start, rest := s.at, s.text[s.at:]
	switch c := rest[0]; {
	case c == '"' || c == '\'':
		return literalToken, s.quoted()
	case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
		s.number()
		return literalToken, nil
	case c == '@':
		return annotationToken, s.annotation()
	}
	if word := s.word(); word != "" {
		return wordType(word), nil
	}
	for _, op := range operators {
		if op.text[0] == rest[0] && strings.HasPrefix(rest, op.text) {
			s.at += len(op.text)
			return op.kind, nil
		}
	}
	r, size := utf8.DecodeRuneInString(rest)
	s.at += size
	switch {
	case strings.ContainsRune("+-*/%&|^", r):
		return binaryToken, nil
	case strings.ContainsRune("()[]{}<>.,;:?!~", r):
		return punctuationToken, nil
	}
	return 0, s.errorf(start, "%q cannot stand outside a string in Java code", r)
}

func (s *scanner) word() string {
	start := s.at
	for s.at < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[s.at:])
		if !grammar.IsWordCharacter(r) && !unicode.In(r, unicode.Sc, unicode.Mn, unicode.Cf) {
			break
		}
		s.at += size
	}
	return s.text[start:s.at]
}

// number takes everything that could belong to a numeric literal; the checker judges it.
func (s *scanner) number() {
	exponent := byte('e')
	if strings.HasPrefix(s.text[s.at:], "0x") || strings.HasPrefix(s.text[s.at:], "0X") {
		exponent = 'p'
	}
	for s.at++; s.at < len(s.text); s.at++ {
		c := s.text[s.at]
		signed := (c == '+' || c == '-') && s.text[s.at-1]|0x20 == exponent
		if !signed && c != '.' && (c >= utf8.RuneSelf || !grammar.IsWordCharacter(rune(c))) {
			return
		}
	}
}

func (s *scanner) quoted() *SyntaxError {
	start, quote := s.at, s.text[s.at]
	for s.at++; s.at < len(s.text) && (s.multiline || s.text[s.at] != '\n'); s.at++ {
		switch s.text[s.at] {
		case '\\':
			s.at++
		case quote:
			s.at++
			return nil
		}
	}
	return &SyntaxError{start, start + 1, "this Java string is never closed"}
}

// annotation takes a whole annotation as one token, since none changes what a routine does.
func (s *scanner) annotation() *SyntaxError {
	for s.at++; s.word() != "" && strings.HasPrefix(s.text[s.at:], "."); {
		s.at++
	}
	if !strings.HasPrefix(s.text[s.at:], "(") {
		return nil
	}
	for depth := 0; s.at < len(s.text); {
		switch s.text[s.at] {
		case '"':
			if err := s.quoted(); err != nil {
				return err
			}
			continue
		case '(':
			depth++
		case ')':
			depth--
		}
		if s.at++; depth == 0 {
			break
		}
	}
	return nil
}
