package parser

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
)

// scriptReader turns the syntax of a script into the tree, attaching each comment to the node that it is about.
type scriptReader struct {
	file     *source.File
	comments []source.Span
	last     *grammar.Node // the node that ended last
	end      int           // of the last token or comment
	diags    *source.Diagnostics
}

func parseScript(doc *Document, diags *source.Diagnostics) {
	script, comments := grammar.ParseScript(doc.File, diags)
	doc.Comments = comments
	r := scriptReader{file: doc.File, comments: comments, diags: diags}
	r.fill(doc.Root, script.Items, len(doc.File.Text))
}

func (r *scriptReader) span(token lexer.Token) source.Span {
	return r.file.Span(token.Pos.Offset, token.Pos.Offset+len(token.Value))
}

func (r *scriptReader) fill(block *grammar.Node, items []*grammar.Item, end int) {
	r.last = nil
	for i, item := range items {
		switch {
		case item.Stray.Type == 0:
			block.Children = append(block.Children, r.node(item))
		case i == 0 || items[i-1].Stray.Type == 0: // one error for a run of them
			r.reportStray(item.Stray)
		}
	}
	comments, blankBefore := r.takeComments(end)
	if len(comments) > 0 && comments[len(comments)-1] == "" {
		comments = comments[:len(comments)-1]
	}
	if blankBefore && len(comments) > 0 {
		comments = slices.Insert(comments, 0, "")
	}
	block.EndComments = comments
}

func (r *scriptReader) node(item *grammar.Item) *grammar.Node {
	n := &grammar.Node{IsBlock: item.Open.Type != 0}
	head := item.Head
	if n.IsBlock {
		head = item.Open
	}
	key := r.text(head)
	n.Key, n.KeySpan, n.Span = key.Value, key.Span, r.span(head)
	n.Comments, n.BlankBefore = r.takeComments(n.Span.Start)
	r.end = n.Span.End
	switch {
	case n.IsBlock:
		r.fill(n, item.Items, item.Close.Pos.Offset)
		n.Value, n.Span.End = source.At(n.KeySpan, ""), r.span(item.Close).End // a place, in case an entry was expected
	case item.Value.Type == 0:
		r.diags.Errorf(n.KeySpan, "syntax", "%s has no value", n.Key)
		n.Value = source.At(n.KeySpan, "")
	default:
		n.Value, n.Span.End = r.text(item.Value), r.span(item.Value).End
	}
	r.last, r.end = n, n.Span.End
	return n
}

func (r *scriptReader) text(token lexer.Token) source.Text {
	span, raw := r.span(token), token.Value
	switch {
	case strings.HasPrefix(raw, `"`) || strings.HasPrefix(raw, "'"):
		span.Start++
		if len(raw) > 1 && raw[len(raw)-1] == raw[0] {
			span.End--
		}
		return source.Unquote(span)
	case strings.HasPrefix(raw, "^"):
		span.Start++
	}
	return source.Text{Value: span.Text(), Span: span}
}

// takeComments returns the comments before an offset, except one that ends the previous node's line.
func (r *scriptReader) takeComments(before int) (comments []string, blankBefore bool) {
	breaksUntil := func(offset int) int { return strings.Count(r.file.Text[min(r.end, offset):offset], "\n") }
	for len(r.comments) > 0 && r.comments[0].Start < before {
		comment := r.comments[0]
		r.comments = r.comments[1:]
		if breaks := breaksUntil(comment.Start); breaks == 0 && r.last != nil && r.last.LineComment == "" {
			r.last.LineComment = comment.Text()
		} else {
			blankBefore = blankBefore || len(comments) == 0 && breaks > 1
			comments, r.last = append(comments, comment.Text()), nil
		}
		r.end = max(r.end, comment.End)
		next := before
		if len(r.comments) > 0 {
			next = min(next, r.comments[0].Start)
		}
		if len(comments) > 0 && breaksUntil(next) > 1 {
			comments = append(comments, "")
		}
	}
	return comments, blankBefore || len(comments) == 0 && breaksUntil(before) > 1
}

func (r *scriptReader) reportStray(token lexer.Token) {
	span := r.span(token)
	switch {
	case token.Value == "}":
		r.diags.Errorf(span, "syntax", "this } closes nothing: remove it")
	case r.last != nil && r.last.Value.Quoting == source.ScriptString && r.last.Span.End == span.Start:
		r.diags.Errorf(span, "syntax", `the value of %s ended just before this; a quote inside a string is written \"`, r.last.Key)
	default:
		r.diags.Errorf(span, "syntax", `expected KEY: "value" or name { ... }`)
	}
}
