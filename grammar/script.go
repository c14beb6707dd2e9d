// Package grammar is the participle grammar of Talend's job script language, and the tree that a job is read into.
package grammar

import (
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/jobscript/jobscript/grammar/source"
)

// Script is a whole file. The grammar is total: what is neither an entry nor a function is a stray token, and the
// lexer balances braces, so a half-written script still has a tree.
type Script struct {
	Items []*Item `parser:"@@*"`
}

// Item is an entry (KEY: value), a function or table (name { items }), or a stray token.
type Item struct {
	Head  lexer.Token `parser:"( @Key"`
	Value lexer.Token `parser:"  @Value?"`
	Open  lexer.Token `parser:"| @Function"`
	Items []*Item     `parser:"  @@*"`
	Close lexer.Token `parser:"  @Close"`
	Stray lexer.Token `parser:"| @(Value | Stray) )"`
}

var scriptParser = sync.OnceValue(func() *participle.Parser[Script] {
	return participle.MustBuild[Script](participle.Lexer(Symbols{
		"Key": keyToken, "Value": valueToken, "Function": functionToken, "Close": closeToken, "Stray": strayToken,
	}))
})

// ParseScript returns the syntax of a script and its comments, adding lexical errors to diags.
func ParseScript(file *source.File, diags *source.Diagnostics) (*Script, []source.Span) {
	s := scanner{file: file, text: file.Text, diags: diags}
	s.scan()
	script, err := ParseTokens(scriptParser(), s.tokens, len(file.Text))
	if err != nil {
		diags.Errorf(file.Span(0, 0), "syntax", "%v", err)
		return &Script{}, s.comments
	}
	return script, s.comments
}
