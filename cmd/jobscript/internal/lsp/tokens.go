package lsp

import (
	"context"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/grammar/source"
)

// colour is a semantic token type: one more than its place in the legend, and zero for none.
type colour uint8

const (
	asKeyword colour = iota + 1
	asString
	asNumber
	asComment
	asOperator
	asVariable
	asProperty
	asFunction
	asMethod
	asClass
	asStruct
	asParameter
)

func legend() protocol.SemanticTokensLegend {
	return protocol.SemanticTokensLegend{
		TokenTypes:     strings.Fields("keyword string number comment operator variable property function method class struct parameter"),
		TokenModifiers: []string{},
	}
}

var (
	javaColours = [...]colour{
		java.SymbolToken: asOperator, java.NameToken: asVariable, java.KeywordToken: asKeyword,
		java.StringToken: asString, java.NumberToken: asNumber, java.CommentToken: asComment,
	}
	symbolColours = [...]colour{
		componentSymbol: asClass, rowSymbol: asStruct, columnSymbol: asProperty, contextSymbol: asClass, contextVariable: asParameter,
		localSymbol: asVariable, methodSymbol: asMethod, classSymbol: asClass, globalKey: asString, jobSymbol: asClass,
	}
)

// canvas holds the colour of each byte of a file, so that the more exact can be painted over the less.
type canvas []colour

func (c canvas) paint(span source.Span, with colour) {
	for i := span.Start; i < span.End; i++ {
		c[i] = with
	}
}

func (c canvas) paintScript(function *grammar.Node) {
	for _, n := range function.Children {
		if _, isFunction := grammar.Parents[n.Key]; isFunction {
			c.paint(n.KeySpan, asFunction)
		} else {
			c.paint(n.KeySpan, asProperty)
		}
		switch value := n.Value; {
		case n.IsBlock:
			c.paintScript(n)
		case value.Quoting == source.ScriptString:
			c.paint(value.Span.File.Span(value.Span.Start-1, n.Span.End), asString)
		case value.Quoting == source.Bare:
			c.paint(value.Span, asNumber)
		}
	}
}

func (s *server) SemanticTokensFull(_ context.Context, params *protocol.SemanticTokensParams) (*protocol.SemanticTokens, error) {
	a, err := s.analysis(params.TextDocument)
	if err != nil || a.job.Document.IsItem {
		return nil, err
	}
	c := make(canvas, len(a.file.Text))
	c.paintScript(a.job.Document.Root)
	for _, comment := range a.job.Document.Comments {
		c.paint(comment, asComment)
	}
	for _, value := range a.index().java {
		c.paint(value.Span, 0)
		for _, token := range java.Tokens(value.Value) {
			c.paint(value.Slice(token.Start, token.End()), javaColours[token.Kind])
		}
	}
	for _, m := range a.index().mentions {
		c.paint(m.span, symbolColours[m.kind])
	}
	return &protocol.SemanticTokens{Data: c.encode(a.file.Text)}, nil
}

// encode gives each run of one colour within a line as the protocol's five numbers.
func (c canvas) encode(text string) []uint32 {
	data := []uint32{}
	var here, last protocol.Position
	var running colour
	for at, r := range text {
		units := uint32(utf16.RuneLen(r))
		switch {
		case r == '\n':
			here, running, units = protocol.Position{Line: here.Line + 1}, 0, 0
		case r == '\r' || c[at] == 0:
			running = 0
		case c[at] == running:
			data[len(data)-3] += units
		default:
			if here.Line > last.Line {
				last.Character = 0
			}
			data = append(data, here.Line-last.Line, here.Character-last.Character, units, uint32(c[at]-1), 0)
			last, running = here, c[at]
		}
		here.Character += units
	}
	return data
}
