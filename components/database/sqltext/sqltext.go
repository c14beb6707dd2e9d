// Package sqltext reads just enough of a SQL statement to find its parameters, its verbs and its SELECT list.
package sqltext

import (
	"slices"
	"strings"
)

// Syntax says how a vendor quotes. The zero value is standard SQL.
type Syntax struct {
	// Backslashes escape inside every string, and # starts a comment, as in MySQL.
	Backslashes bool
	// Brackets quote names, as in SQL Server.
	Brackets bool
	// Dollars quote strings, and backslashes escape in E'...', as in PostgreSQL.
	Dollars bool
}

type tokenKind uint8

const (
	word tokenKind = iota
	quotedName
	literal
	symbol
)

type token struct {
	kind  tokenKind
	text  string
	start int
}

func (t token) is(texts ...string) bool {
	return (t.kind == word || t.kind == symbol) && slices.ContainsFunc(texts, func(text string) bool { return strings.EqualFold(text, t.text) })
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c == '@' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// tokens leaves out white space and comments. What is not closed runs to the end.
func (s Syntax) tokens(sql string) []token {
	var tokens []token
	for at := 0; at < len(sql); {
		rest := sql[at:]
		switch {
		case rest[0] <= ' ':
			at++
		case strings.HasPrefix(rest, "--") || s.Backslashes && rest[0] == '#':
			at += through(rest, 1, "\n")
		case strings.HasPrefix(rest, "/*"):
			at += through(rest, 2, "*/")
		default:
			kind, length := s.next(rest)
			tokens = append(tokens, token{kind, rest[:length], at})
			at += length
		}
	}
	return tokens
}

func (s Syntax) next(text string) (kind tokenKind, length int) {
	switch c := text[0]; {
	case c == '\'':
		return literal, quoted(text, '\'', s.Backslashes)
	case c == '"' && s.Backslashes:
		return literal, quoted(text, '"', true)
	case c == '"' || c == '`':
		return quotedName, quoted(text, c, false)
	case c == '[' && s.Brackets:
		return quotedName, quoted(text, ']', false)
	case s.Dollars && c|0x20 == 'e' && strings.HasPrefix(text[1:], "'"):
		return literal, 1 + quoted(text[1:], '\'', true)
	case !isWordByte(c):
		return symbol, 1
	}
	for length = 1; length < len(text) && isWordByte(text[length]); length++ {
		if s.Dollars && text[0] == '$' && text[length] == '$' {
			return literal, through(text, length+1, text[:length+1])
		}
	}
	return word, length
}

func through(text string, from int, end string) int {
	if i := strings.Index(text[from:], end); i >= 0 {
		return from + i + len(end)
	}
	return len(text)
}

func quoted(text string, closing byte, backslashes bool) int {
	for i := 1; i < len(text); i++ {
		switch {
		case backslashes && text[i] == '\\', text[i] == closing && i+1 < len(text) && text[i+1] == closing:
			i++
		case text[i] == closing:
			return i + 1
		}
	}
	return len(text)
}

// ReplaceParameters replaces each ? with what replacement returns for its position, counted from 0, and ?? with ?,
// as JDBC drivers do. It also returns the number of parameters.
func (s Syntax) ReplaceParameters(sql string, replacement func(position int) string) (string, int) {
	var out strings.Builder
	done, count := 0, 0
	for _, t := range s.tokens(sql) {
		if !t.is("?") || t.start < done {
			continue
		}
		out.WriteString(sql[done:t.start])
		if done = t.start + 1; strings.HasPrefix(sql[done:], "?") {
			out.WriteByte('?')
			done++
		} else {
			out.WriteString(replacement(count))
			count++
		}
	}
	return out.String() + sql[done:], count
}

// Verbs returns the first word of each statement, in capitals. ROLLBACK TO a savepoint is given as SAVEPOINT.
func (s Syntax) Verbs(sql string) []string {
	var verbs []string
	tokens := s.tokens(sql)
	for i, t := range tokens {
		switch {
		case i > 0 && !tokens[i-1].is(";") || t.is(";"):
		case t.is("ROLLBACK") && slices.ContainsFunc(tokens[i:min(i+3, len(tokens))], func(t token) bool { return t.is("TO") }):
			verbs = append(verbs, "SAVEPOINT")
		default:
			verbs = append(verbs, strings.ToUpper(t.text))
		}
	}
	return verbs
}

// Item is one entry of a SELECT list.
type Item struct {
	// Name is the alias or the column's name; it is blank for an expression without an alias.
	Name string
	// Star is true for * and table.*.
	Star bool
}

// SelectList returns what a query selects. It returns nil unless sql is one SELECT, with or without WITH.
func (s Syntax) SelectList(sql string) []Item {
	if verbs := s.Verbs(sql); len(verbs) != 1 || verbs[0] != "SELECT" && verbs[0] != "WITH" {
		return nil
	}
	tokens := outermost(s.tokens(sql))
	start := slices.IndexFunc(tokens, func(t token) bool { return t.is("SELECT", "INSERT", "UPDATE", "DELETE") })
	if start < 0 || !tokens[start].is("SELECT") {
		return nil
	}
	tokens = skipModifiers(tokens[start+1:])
	var items []Item
	from := 0
	for i, t := range tokens {
		if i > 0 && tokens[i-1].is(".", "AS", "DISTINCT") {
			continue
		}
		if t.is("FROM", "INTO", "WHERE", "UNION", "EXCEPT", "INTERSECT", "ORDER", ";") {
			return append(items, item(tokens[from:i]))
		}
		if t.is(",") {
			items, from = append(items, item(tokens[from:i])), i+1
		}
	}
	return append(items, item(tokens[from:]))
}

// outermost leaves the opening bracket in place of whatever stands in brackets.
func outermost(tokens []token) []token {
	var outer []token
	depth := 0
	for _, t := range tokens {
		if depth == 0 {
			outer = append(outer, t)
		}
		if t.is("(", "[", "{") {
			depth++
		} else if t.is(")", "]", "}") && depth > 0 {
			depth--
		}
	}
	return outer
}

func skipModifiers(tokens []token) []token {
	for len(tokens) > 1 {
		switch {
		case tokens[0].is("ALL", "DISTINCT", "PERCENT", "SQL_NO_CACHE", "SQL_CALC_FOUND_ROWS", "STRAIGHT_JOIN"):
			tokens = tokens[1:]
		case tokens[0].is("TOP", "ON") && !tokens[1].is(",", "FROM", "AS"):
			tokens = tokens[2:]
		default:
			return tokens
		}
	}
	return tokens
}

func item(tokens []token) Item {
	n := len(tokens)
	switch {
	case n == 0:
		return Item{}
	case tokens[n-1].is("*"):
		return Item{Star: true}
	case n > 1 && !tokens[n-2].is("AS", ".", "(") && (n > 2 || tokens[0].kind == symbol):
		return Item{}
	case tokens[n-1].kind == word:
		return Item{Name: tokens[n-1].text}
	case tokens[n-1].kind == quotedName:
		return Item{Name: strings.Trim(tokens[n-1].text, "\"`[]")}
	}
	return Item{}
}
