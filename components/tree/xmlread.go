package tree

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// chunkBytes is how much of a file is read, and handed to a thread, at a time.
const chunkBytes = 128 << 10

// xmlParser builds nodes from the lexer's tokens, and checks that they are well formed. It reads through a window
// that is never overwritten, so the nodes' strings are views of it.
type xmlParser struct {
	nodes *arena
	// dropPrefixes removes namespaces from the document.
	dropPrefixes bool
	// unit, if set, is the path of the elements to stream. Each goes to units, and nothing else is kept but the
	// start tags around it.
	unit  []string
	units []*Node

	source  io.Reader // nil once it has ended
	window  string
	scratch []byte // the lexer writes to its input
	input   *parse.Input
	lexer   *xml.Lexer
	base    position // of the window
	mark    int      // where the current token starts
	counted int      // how far into the window line is right
	line    int

	document, open *Node
	names          []string // of the open elements, as written
	matched        int      // how many of them follow unit
	hasRoot        bool
	attributes     []span
	entities
}

// span is the place in the window of an attribute's name, and of its value with the quotes.
type span struct{ name, nameEnd, value, end int }

func (p *xmlParser) start(source io.Reader, text string, nodes *arena) {
	document := &Node{kind: documentNode}
	*p = xmlParser{
		nodes: nodes, dropPrefixes: p.dropPrefixes, unit: p.unit, scratch: p.scratch, names: p.names[:0], attributes: p.attributes,
		source: source, document: document, open: document,
	}
	p.show(strings.TrimPrefix(text, byteOrderMark))
}

const byteOrderMark = "\uFEFF"

func (p *xmlParser) show(window string) {
	p.window, p.mark, p.counted, p.line = window, 0, 0, p.base.line
	p.scratch = append(slices.Grow(p.scratch[:0], len(window)+1), window...)
	p.input = parse.NewInputBytes(p.scratch)
	p.lexer = xml.NewLexer(p.input)
}

// slide moves the window up to the current token, which ran into its end.
func (p *xmlParser) slide() error {
	rest := p.window[p.mark:]
	window := make([]byte, max(chunkBytes, 2*len(rest)))
	filled := copy(window, rest)
	for filled < len(window) && p.source != nil {
		n, err := p.source.Read(window[filled:])
		if filled += n; errors.Is(err, io.EOF) {
			p.source = nil
		} else if err != nil {
			return err
		}
	}
	p.base = p.base.after(p.window[:p.mark])
	p.show(lang.View(window[:filled]))
	return nil
}

func (p *xmlParser) errorAt(offset int, format string, args ...any) error {
	return p.base.after(p.window[:offset]).malformed("XML", fmt.Sprintf(format, args...))
}

// parseText reads a whole document from a string.
func (p *xmlParser) parseText(text string, nodes *arena) (*Node, error) {
	p.start(nil, text, nodes)
	_, err := p.advance()
	return p.document, err
}

// advance reads to the end of the document or, when streaming, until it has about a chunk of whole units.
func (p *xmlParser) advance() (more bool, err error) {
	for slid := p.window == ""; ; {
		p.mark = p.input.Offset()
		token, _ := p.lexer.Next()
		closer := token
		if token == xml.StartTagToken || token == xml.StartTagPIToken {
			closer = p.lexAttributes()
		}
		end := p.input.Offset()
		if end >= len(p.window) && p.source != nil {
			slid = p.window != ""
			if err := p.slide(); err != nil {
				return false, err
			}
			continue
		}
		if closer == xml.ErrorToken {
			return false, p.finish(end, token != closer)
		}
		if err := p.take(token, closer, p.window[p.mark:end]); err != nil {
			return false, err
		}
		if slid && len(p.units) > 0 && len(p.names) < len(p.unit) {
			return true, nil
		}
	}
}

func (p *xmlParser) lexAttributes() (closer xml.TokenType) {
	p.attributes = append(p.attributes[:0], span{name: p.mark + 1, nameEnd: p.input.Offset()})
	for {
		token, text := p.lexer.Next()
		if token != xml.AttributeToken {
			return token
		}
		end := p.input.Offset()
		name := end - len(text)
		for name < end && p.window[name] <= ' ' {
			name++
		}
		p.attributes = append(p.attributes, span{name, min(name+len(p.lexer.Text()), end), end - len(p.lexer.AttrVal()), end})
	}
}

func (p *xmlParser) finish(at int, inTag bool) error {
	switch {
	case at < len(p.window):
		return p.errorAt(at, "there is a NUL character; if the file is UTF-16, set ENCODING")
	case inTag:
		return p.errorAt(p.mark, "the text ends inside this tag")
	case len(p.names) > 0:
		return p.errorAt(at, "the text ends before </%s>", p.names[len(p.names)-1])
	case !p.hasRoot:
		return p.errorAt(at, "there is no root element")
	}
	return nil
}

func (p *xmlParser) take(token, closer xml.TokenType, raw string) error {
	switch token {
	case xml.StartTagToken:
		if err := p.openElement(); err != nil || closer == xml.StartTagCloseToken {
			return err
		} else if closer != xml.StartTagCloseVoidToken {
			return p.errorAt(p.mark, "this tag ends with ?>")
		}
		p.closeElement()
	case xml.EndTagToken:
		name := raw[2 : 2+len(p.lexer.Text())]
		if len(p.names) == 0 {
			return p.errorAt(p.mark, "</%.40s> closes nothing", name)
		} else if open := p.names[len(p.names)-1]; name != open || raw[len(raw)-1] != '>' {
			return p.errorAt(p.mark, "expected </%s>, but found %.40s", open, raw)
		}
		p.closeElement()
	case xml.TextToken:
		if len(p.names) == 0 {
			if rest := strings.TrimLeft(raw, " \t\r\n"); rest != "" {
				return p.errorAt(p.mark+len(raw)-len(rest), "there is text outside the root element")
			}
			return nil
		}
		text, err := p.decode(raw, p.mark, inText)
		p.keep(textNode, text)
		return err
	case xml.CDATAToken:
		return p.enclosed(cdataNode, raw, "<![CDATA[", "]]>")
	case xml.CommentToken:
		return p.enclosed(commentNode, raw, "<!--", "-->")
	case xml.StartTagPIToken:
		if closer != xml.StartTagClosePIToken {
			return p.errorAt(p.mark, "this instruction does not end with ?>")
		} else if p.window[p.mark:p.attributes[0].nameEnd] != "<?xml" {
			p.keep(verbatimNode, raw)
		} else if p.hasRoot {
			return p.errorAt(p.mark, "a second document starts here")
		}
	case xml.DOCTYPEToken:
		if p.hasRoot {
			return p.errorAt(p.mark, "DOCTYPE must come before the root element")
		}
		return p.declareEntities(raw)
	}
	return nil
}

func (p *xmlParser) enclosed(k kind, raw, opening, closing string) error {
	text, closed := strings.CutSuffix(raw[len(opening):], closing)
	if !closed {
		return p.errorAt(p.mark, "this %s has no %s", opening, closing)
	} else if k == cdataNode && len(p.names) == 0 {
		return p.errorAt(p.mark, "there is text outside the root element")
	}
	text, err := p.decode(text, p.mark+len(opening), inSection)
	p.keep(k, text)
	return err
}

// keeping reports whether the current token is inside a unit, or the whole document is wanted.
func (p *xmlParser) keeping() bool { return p.matched == len(p.unit) }

func (p *xmlParser) keep(k kind, text string) {
	if p.keeping() {
		p.open.add(p.nodes.node(k, "", text))
	}
}

func (p *xmlParser) openElement() error {
	depth, name := len(p.names), p.window[p.attributes[0].name:p.attributes[0].nameEnd]
	switch {
	case !IsName(name):
		return p.errorAt(p.mark, "%.40q is not an element name; a < in text is written &lt;", name)
	case depth == 0 && p.hasRoot:
		return p.errorAt(p.mark, "<%s> is a second root element", name)
	case depth == MaxDepth:
		return p.errorAt(p.mark, "%v", errTooDeep)
	}
	if p.names, p.hasRoot = append(p.names, name), true; p.dropPrefixes {
		name = localName(name)
	}
	onPath := !p.keeping() && p.matched == depth && p.unit[depth] == name
	if onPath {
		p.matched++
	}
	nodes := p.nodes
	if !p.keeping() { // an element around the units outlives their chunk
		nodes = &arena{free: make([]Node, len(p.attributes))}
	}
	element := nodes.node(elementNode, name, "")
	if onPath || !p.keeping() {
		element.parent = p.open
	} else {
		p.open.add(element)
	}
	if p.open = element; onPath || p.unit == nil {
		p.line, p.counted = p.line+strings.Count(p.window[p.counted:p.mark], "\n"), p.mark
		element.line = int32(p.line + 1)
	}
	if len(p.attributes) == 1 {
		return nil
	}
	return p.addAttributes(element, nodes)
}

// maxAttributes is the JDK's limit. It bounds the search for a repeated name.
const maxAttributes = 10000

func (p *xmlParser) addAttributes(element *Node, nodes *arena) error {
	if len(p.attributes) > maxAttributes+1 {
		return p.errorAt(p.mark, "an element may have at most %d attributes", maxAttributes)
	}
	for _, at := range p.attributes[1:] {
		name, quoted := p.window[at.name:at.nameEnd], p.window[at.value:at.end]
		switch {
		case !IsName(name):
			return p.errorAt(at.name, "%.40q is not an attribute name", name)
		case len(quoted) < 2 || quoted[0] != '"' && quoted[0] != '\'':
			return p.errorAt(at.name, "the attribute %s needs a value in quotes", name)
		case !p.dropPrefixes && element.attribute(name) != nil:
			return p.errorAt(at.name, "the attribute %s is repeated", name)
		}
		value, err := p.decode(quoted[1:len(quoted)-1], at.value+1, inAttribute)
		if err != nil {
			return err
		}
		if !p.dropPrefixes {
			nodes.setAttribute(element, name, value)
		} else if !isNamespace(name) {
			nodes.setAttribute(element, localName(name), value)
		}
	}
	return nil
}

func (p *xmlParser) closeElement() {
	if p.matched == len(p.names) {
		if p.keeping() {
			p.units = append(p.units, p.open)
		}
		p.matched--
	}
	p.names, p.open = p.names[:len(p.names)-1], p.open.parent
}
