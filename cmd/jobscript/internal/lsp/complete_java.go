package lsp

import (
	"context"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// javaPrefix is the Java before the cursor. It seldom parses, so it is read backwards as tokens, and only the
// expression before a dot goes to the checker.
type javaPrefix struct {
	text   string
	tokens tokens
	scope  *typed.Scope
}

func (c cursor) javaPrefix(p path) javaPrefix {
	value := p.last().Value
	prefix := javaPrefix{text: value.Value[:value.Index(c.offset)]}
	scope := *c.index().scopeAt(p)
	prefix.tokens, prefix.scope = codeOf(prefix.text), &scope
	scope.Variables = map[string]*typed.Variable{}
	maps.Copy(scope.Variables, c.index().scopeAt(p).Variables)
	for _, sibling := range p.parent().Children { // tJavaFlex's parts share their variables
		if before := append(slices.Clone(p[:len(p)-1]), sibling); sibling.Span.End < value.Span.Start && c.isJava(before) {
			declare(&scope, sibling.Value.Value)
		}
	}
	declare(&scope, prefix.text)
	return prefix
}

// declare adds to a scope whatever looks like the declaration of a variable.
func declare(scope *typed.Scope, text string) {
	ts := codeOf(text)
	for i, name := range ts {
		if name.Kind != java.NameToken || !slices.Contains([]string{"=", ";", ":", ")"}, ts.at(i+1).Text) {
			continue
		}
		start := ts.typeStart(i - 1)
		if start == i {
			continue
		}
		statement := text[ts[start].Start:name.End()]
		if ts[start].Text == "var" {
			statement, _, _ = strings.Cut(text[ts[start].Start:], ";")
		}
		for _, v := range typed.CheckProgram([]source.Text{source.Plain("", statement+";")}, scope, &source.Diagnostics{}).Declared {
			if v.Type != nil {
				scope.Variables[v.Name] = v
			}
		}
	}
}

// opening returns the bracket that token i closes, or -1.
func (ts tokens) opening(i int, opener, closer string) int {
	for depth := 0; i >= 0; i-- {
		if ts[i].Text == closer {
			depth++
		} else if ts[i].Text == opener {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return i
}

// typeStart returns the first token of the type that ends with token end; end+1 if none does.
func (ts tokens) typeStart(end int) int {
	i := end
	for ts.at(i).Text == "]" && ts.at(i-1).Text == "[" {
		i -= 2
	}
	if ts.at(i).Text == ">" {
		i = ts.opening(i, "<", ">") - 1
	}
	if ts.at(i).Kind != java.NameToken && lang.Primitive(ts.at(i).Text) == nil {
		return end + 1
	}
	for ts.at(i-1).Text == "." && ts.at(i-2).Kind == java.NameToken {
		i -= 2
	}
	return i
}

// operandStart returns the first token of the chain of names, calls and indexes that ends with token end.
func (ts tokens) operandStart(end int) int {
	for i := end; i >= 0; i-- {
		switch ts[i].Text {
		case "]":
			i = ts.opening(i, "[", "]")
			continue
		case ")":
			if i = ts.opening(i, "(", ")"); ts.at(i-1).Kind == java.NameToken {
				continue
			}
		}
		switch {
		case ts.at(i-1).Text == "new":
			return i - 1
		case ts.at(i-1).Text != ".":
			return max(i, 0)
		}
		i--
	}
	return 0
}

// receiver returns the Java that ends with token end.
func (j javaPrefix) receiver(end int) string {
	if end < 0 {
		return ""
	}
	return j.text[j.tokens[j.tokens.operandStart(end)].Start:j.tokens[end].End()]
}

// typeOf returns the type whose members follow a receiver, or nil; static says that the receiver is a class.
func (j javaPrefix) typeOf(receiver string) (t *lang.Type, static bool) {
	if e := typed.CheckExpr(source.Plain("", receiver), j.scope, nil, nil, &source.Diagnostics{}).Expr; e != nil {
		return e.Info().Type, false
	}
	if class := j.scope.Class(receiver); class != nil {
		return class.Type(), true
	}
	return nil, false
}

func (j javaPrefix) methods(t *lang.Type, static bool) []*lang.Func {
	if t == nil || t.Class == nil {
		return nil
	}
	return slices.DeleteFunc(j.scope.Methods(t.Class), func(f *lang.Func) bool { return f.Static != static })
}

func (c cursor) completeJava(p path) (proposals []proposal, from int) {
	j, value := c.javaPrefix(p), p.last().Value
	offsetOf := func(at int) int { return min(value.Slice(at, at).Start, c.offset) }
	all, last := java.Tokens(j.text+" "), len(j.tokens)-1 // the blank is taken into a string or comment that is still open
	if open := tokens(all).at(len(all) - 1); open.End() > len(j.text) {
		switch {
		case open.Kind != java.StringToken:
		case j.tokens.isKeyOf("globalMap", last):
			proposals = c.globalKeys()
		case j.tokens.isKeyOf("context", last):
			proposals = contextVariables(j.scope)
		}
		return proposals, offsetOf(open.Start + 1)
	}
	word := wordStart(j.text)
	if word < len(j.text) {
		last--
	}
	if j.tokens.at(last).Text == "." {
		return j.members(j.receiver(last - 1)), offsetOf(word)
	}
	return append(j.names(), c.globalReads()...), offsetOf(word)
}

func (c cursor) globalKeys() (proposals []proposal) {
	keys := c.index().globals.Keys
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		proposals = append(proposals, proposal{label: name, kind: protocol.CompletionItemKindConstant, detail: keys[name][0].Type.String(), doc: keys[name][0].Doc})
	}
	return spelled(proposals, "")
}

// globalReads proposes each key of globalMap as a whole expression with its cast, as Studio does.
func (c cursor) globalReads() []proposal {
	proposals := slices.DeleteFunc(c.globalKeys(), func(key proposal) bool { return key.detail == "null" })
	for i, key := range proposals {
		proposals[i].text = "((" + key.detail + `) globalMap.get(\"` + key.text + `\"))`
	}
	return proposals
}

func contextVariables(scope *typed.Scope) (proposals []proposal) {
	for _, v := range scope.Context {
		proposals = append(proposals, proposal{label: v.Name, kind: protocol.CompletionItemKindVariable, detail: v.Type.String()})
	}
	return proposals
}

func (j javaPrefix) members(receiver string) (proposals []proposal) {
	if row := j.scope.Rows[receiver]; row != nil {
		for _, column := range row.Schema {
			proposals = append(proposals, columnProposal(&column))
		}
		return proposals
	}
	if receiver == "context" {
		return contextVariables(j.scope)
	}
	t, static := j.typeOf(receiver)
	for _, f := range j.methods(t, static) {
		call := proposal{label: f.Name, kind: protocol.CompletionItemKindMethod, detail: f.String(), doc: f.Doc, snippet: f.Name + "()"}
		if len(f.Params) > 0 {
			call.snippet = f.Name + "($1)"
		}
		proposals = append(proposals, call)
	}
	if static {
		proposals = append(proposals, choices(protocol.CompletionItemKindConstant, slices.Sorted(maps.Keys(t.Class.Members().Fields))...)...)
	} else if t != nil && t.Elem != nil {
		proposals = choices(protocol.CompletionItemKindField, "length")
	}
	return proposals
}

func (j javaPrefix) names() []proposal {
	proposals := choices(protocol.CompletionItemKindStruct, slices.Sorted(maps.Keys(j.scope.Rows))...)
	for _, name := range slices.Sorted(maps.Keys(j.scope.Variables)) {
		if v := j.scope.Variables[name]; v.Type != nil {
			proposals = append(proposals, proposal{label: name, kind: protocol.CompletionItemKindVariable, detail: v.Type.String()})
		}
	}
	for _, v := range contextVariables(j.scope) {
		v.label = "context." + v.label
		proposals = append(proposals, v)
	}
	return slices.Concat(proposals,
		choices(protocol.CompletionItemKindVariable, typed.JobVariables()...),
		choices(protocol.CompletionItemKindClass, slices.Compact(slices.Sorted(slices.Values(j.scope.ClassNames())))...))
}

func (s *server) SignatureHelp(_ context.Context, params *protocol.SignatureHelpParams) (*protocol.SignatureHelp, error) {
	c, err := s.cursor(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	p := pathTo(c.job.Document.Root, c.offset)
	if !c.isJava(p) || !p.last().Value.Span.Covers(c.file.Span(c.offset, c.offset)) {
		return nil, nil
	}
	funcs, argument := c.javaPrefix(p).openCall()
	if len(funcs) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(funcs, func(a, b *lang.Func) int { return len(a.Params) - len(b.Params) })
	active := slices.IndexFunc(funcs, func(f *lang.Func) bool { return f.Variadic || len(f.Params) > argument })
	help := &protocol.SignatureHelp{ActiveSignature: new(uint32(max(active, 0))), ActiveParameter: protocol.NewNullable(uint32(argument))}
	for _, f := range funcs {
		help.Signatures = append(help.Signatures, signatureOf(f))
	}
	return help, nil
}

func signatureOf(f *lang.Func) protocol.SignatureInformation {
	signature := protocol.SignatureInformation{Label: f.String(), Documentation: protocol.String(f.Doc)}
	for i, param := range f.Params {
		label := param.Type.String() + " " + param.Name
		if f.Variadic && i == len(f.Params)-1 {
			label = param.Type.Elem.String() + "... " + param.Name
		}
		signature.Parameters = append(signature.Parameters, protocol.ParameterInformation{Label: protocol.String(label)})
	}
	return signature
}

// openCall returns the overloads of the innermost call that is not closed yet, and which argument is being typed.
func (j javaPrefix) openCall() (funcs []*lang.Func, argument int) {
	ts := j.tokens
	for i := len(ts) - 1; i >= 0 && ts[i].Text != ";"; i-- {
		switch {
		case ts[i].Text == ")":
			i = ts.opening(i, "(", ")")
		case ts[i].Text == ",":
			argument++
		case ts[i].Text != "(":
		case ts.at(i-1).Kind != java.NameToken:
			argument = 0
		default:
			return j.overloads(i - 1), argument
		}
	}
	return nil, 0
}

func (j javaPrefix) overloads(name int) []*lang.Func {
	if created, isNew := strings.CutPrefix(j.receiver(name), "new "); isNew && !strings.Contains(created, "(") {
		if class := j.scope.Class(strings.TrimSpace(created)); class != nil {
			return slices.Clone(class.Members().Funcs[lang.Constructor])
		}
	}
	if j.tokens.at(name-1).Text != "." {
		return nil
	}
	return slices.DeleteFunc(j.methods(j.typeOf(j.receiver(name-2))), func(f *lang.Func) bool { return f.Name != j.tokens[name].Text })
}
