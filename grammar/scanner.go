package grammar

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/jobscript/jobscript/grammar/source"
)

const (
	keyToken lexer.TokenType = iota + 1
	valueToken
	functionToken
	closeToken
	strayToken
)

// MaxDepth is how deeply functions may nest. Real jobs need 4, and XML trees a few dozen.
const MaxDepth = 200

// scanner drops commas, which carry no meaning outside a pair of numbers, and balances braces.
type scanner struct {
	file     *source.File
	text     string
	at       int
	tokens   []lexer.Token
	comments []source.Span
	open     []lexer.Token
	diags    *source.Diagnostics
}

func (s *scanner) scan() {
	for s.skipBlanks(); s.at < len(s.text); s.skipBlanks() {
		start := s.at
		switch c := s.text[s.at]; {
		case c == ',':
			s.at++
		case c == '}' && len(s.open) > 0:
			s.at++
			s.open = s.open[:len(s.open)-1]
			s.emit(closeToken, start, s.at)
		case c == '{':
			s.errorf(start, start+1, "this { has no function name before it")
			s.openFunction(start, start)
		case c == '"' || c == '\'':
			s.quoted()
			s.keyOrValue(start)
		case c == '-' && s.digitAt(s.at+1) || s.digitAt(s.at):
			s.numberOrPair()
			s.emit(valueToken, start, s.at)
		case s.word():
			s.keyTail()
			s.keyOrValue(start)
		default:
			_, size := utf8.DecodeRuneInString(s.text[s.at:])
			s.at += size
			s.emit(strayToken, start, s.at)
		}
	}
	s.closeDownTo(0, s.at)
}

func (s *scanner) emit(kind lexer.TokenType, start, end int) {
	s.tokens = append(s.tokens, lexer.Token{Type: kind, Value: s.text[start:end], Pos: lexer.Position{Offset: start}})
}

func (s *scanner) errorf(start, end int, format string, args ...any) {
	s.diags.Errorf(s.file.Span(start, end), "syntax", format, args...)
}

func (s *scanner) skipBlanks() {
	for s.at < len(s.text) {
		start, rest := s.at, s.text[s.at:]
		switch {
		case rest[0] <= ' ':
			s.at++
		case strings.HasPrefix(rest, "\u00a0"): // pasted from a web page
			s.at += len("\u00a0")
		case strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			s.at += len(strings.TrimSuffix(line, "\r"))
			s.comments = append(s.comments, s.file.Span(start, s.at))
		case strings.HasPrefix(rest, "/*"):
			body, _, closed := strings.Cut(rest[2:], "*/")
			s.at = min(s.at+len(body)+4, len(s.text))
			s.comments = append(s.comments, s.file.Span(start, s.at))
			if !closed {
				s.errorf(start, start+2, "this comment is never closed: end it with */")
			}
		default:
			return
		}
	}
}

func (s *scanner) quoted() {
	start, quote := s.at, s.text[s.at]
	for s.at++; s.at < len(s.text); s.at++ {
		switch s.text[s.at] {
		case '\\':
			s.at++
		case quote:
			s.at++
			return
		}
	}
	line, _, _ := strings.Cut(s.text[start:], "\n")
	s.at = start + len(line)
	s.errorf(start, start+1, `this string is never closed; a quote inside a string is written \%c`, quote)
}

func (s *scanner) digitAt(at int) bool { return at < len(s.text) && s.text[at]-'0' <= 9 }

func (s *scanner) number() {
	for s.at++; s.digitAt(s.at) || s.digitAt(s.at+1) && s.text[s.at] == '.'; {
		s.at++
	}
}

func (s *scanner) numberOrPair() {
	s.number()
	rest, hasComma := strings.CutPrefix(strings.TrimLeft(s.text[s.at:], " \t"), ",")
	second := len(s.text) - len(strings.TrimLeft(rest, " \t\r\n"))
	if hasComma && (s.digitAt(second) || s.digitAt(second+1) && s.text[second] == '-') {
		s.at = second
		s.number()
	}
}

func (s *scanner) word() bool {
	start := s.at
	for s.at < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[s.at:])
		if !IsWordCharacter(r) && (r != '^' || s.at > start) {
			break
		}
		s.at += size
	}
	return s.at > start
}

// IsWordCharacter reports whether r may be part of a bare word.
func IsWordCharacter(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// keyTail extends a word over ":word" as long as another colon follows, as in ENCODING:ENCODING_TYPE : "x".
func (s *scanner) keyTail() {
	for strings.HasPrefix(s.text[s.at:], ":") {
		colon := s.at
		s.at++
		if !s.word() || !strings.HasPrefix(strings.TrimLeft(s.text[s.at:], " \t\r\n"), ":") {
			s.at = colon
			return
		}
	}
}

// keyOrValue classifies the word or string just read by what follows it.
func (s *scanner) keyOrValue(start int) {
	end := s.at
	s.skipBlanks()
	afterKey := len(s.tokens) > 0 && s.tokens[len(s.tokens)-1].Type == keyToken
	switch rest := s.text[s.at:]; {
	case strings.HasPrefix(rest, "{"):
		s.openFunction(start, end)
	case strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "="):
		s.at++
		s.emit(keyToken, start, end)
	case !afterKey && len(s.open) > 0 && s.open[len(s.open)-1].Value == "addNote": // notes have no colons
		s.emit(keyToken, start, end)
	default:
		s.emit(valueToken, start, end)
	}
}

// openFunction first closes what a known function cannot be inside of, which is how a missing brace is survived.
func (s *scanner) openFunction(start, end int) {
	if parents, known := Parents[s.text[start:end]]; known {
		depth := len(s.open)
		for depth > 0 && !slices.Contains(parents, s.open[depth-1].Value) {
			depth--
		}
		if depth > 0 || len(parents) == 0 {
			s.closeDownTo(depth, start)
		}
	}
	if len(s.open) == MaxDepth {
		s.errorf(start, end, "functions nest more than %d deep", MaxDepth)
		s.open, s.tokens, s.at = nil, nil, len(s.text)
		return
	}
	s.at++
	s.emit(functionToken, start, end)
	s.open = append(s.open, s.tokens[len(s.tokens)-1])
}

func (s *scanner) closeDownTo(depth, at int) {
	for len(s.open) > depth {
		function := s.open[len(s.open)-1]
		s.open = s.open[:len(s.open)-1]
		line, _ := s.file.Position(at)
		s.errorf(function.Pos.Offset, function.Pos.Offset+len(function.Value),
			"%s is not closed: add a } before line %d", function.Value, line)
		s.emit(closeToken, at, at)
	}
}
