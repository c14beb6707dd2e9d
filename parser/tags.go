package parser

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"

	"github.com/jobscript/jobscript/grammar/source"
)

// tagReader gives the tags of an XML file with the position of each attribute's value. Its lexer copies nothing,
// whereas encoding/xml took half the time of checking an item and reports no such positions.
type tagReader struct {
	file  *source.File
	input *parse.Input
	lexer *xml.Lexer
	// empty says that the last start tag was also its own end tag.
	empty bool
	attrs []attribute
}

// element is a start tag. Its attributes hold until the next tag is read.
type element struct {
	name  string
	span  source.Span
	attrs []attribute
}

type attribute struct {
	name string
	source.Text
}

func newTagReader(file *source.File) tagReader {
	input := parse.NewInputBytes(append(make([]byte, 0, len(file.Text)+1), file.Text...))
	return tagReader{file: file, input: input, lexer: xml.NewLexer(input)}
}

func (r *tagReader) offset() int { return min(r.input.Offset(), len(r.file.Text)) }

// next returns the next start tag, or nil at an end tag.
func (r *tagReader) next() (*element, error) {
	if r.empty {
		r.empty = false
		return nil, nil
	}
	var e *element
	for {
		kind, token := r.lexer.Next()
		end := r.offset()
		switch kind {
		case xml.ErrorToken:
			return nil, errors.New("it ends early")
		case xml.EndTagToken:
			return nil, nil
		case xml.StartTagToken:
			span := r.file.Span(end-len(token)+1, end)
			_, local, _ := strings.Cut(span.Text(), ":")
			if e, r.attrs = (&element{name: span.Text(), span: span}), r.attrs[:0]; local != "" {
				e.name = local
			}
		case xml.AttributeToken:
			if err := r.attribute(r.file.Text[end-len(token):end], end); err != nil {
				return nil, err
			}
		case xml.StartTagCloseToken, xml.StartTagCloseVoidToken:
			if e != nil {
				e.attrs, r.empty = r.attrs, kind == xml.StartTagCloseVoidToken
				return e, nil
			}
		}
	}
}

func (r *tagReader) attribute(token string, end int) error {
	quoted := r.lexer.AttrVal()
	if len(quoted) < 2 || quoted[0] != '"' && quoted[0] != '\'' || quoted[len(quoted)-1] != quoted[0] {
		return errors.New("an attribute has no value in quotes")
	}
	name := strings.TrimLeft(token, " \t\r\n")[:len(r.lexer.Text())]
	value := source.UnquoteXML(r.file.Span(end-len(quoted)+1, end-1))
	if !utf8.ValidString(value.Value) {
		return errors.New("it is not UTF-8")
	}
	if !strings.Contains(name, ":") {
		r.attrs = append(r.attrs, attribute{name, value})
	}
	return nil
}

func (e *element) get(name string) source.Text {
	for _, attr := range e.attrs {
		if attr.name == name {
			return attr.Text
		}
	}
	return source.At(e.span, "")
}
