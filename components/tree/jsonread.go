package tree

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// jsonReader validates JSON with the library's decoder. It keeps the text that the decoder has read, so that values
// are views of it and an error has a line and column.
type jsonReader struct {
	decoder jsontext.Decoder
	source  io.Reader
	kept    []byte
	offset  int64    // of kept
	at      position // of kept
}

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

func (r *jsonReader) start(source io.Reader) {
	r.source, r.kept, r.offset, r.at = source, nil, 0, position{}
	r.decoder.Reset(r, lenient...)
}

func (r *jsonReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if len(r.kept)+n > cap(r.kept) {
		r.kept = append(make([]byte, 0, max(chunkBytes, 2*(len(r.kept)+n))), r.kept...)
	}
	r.kept = append(r.kept, p[:n]...)
	return n, err
}

// release lets go of the text before an offset, and returns it.
func (r *jsonReader) release(offset int64) string {
	text := lang.View(r.kept[:min(offset-r.offset, int64(len(r.kept)))])
	r.kept, r.offset, r.at = r.kept[len(text):], r.offset+int64(len(text)), r.at.after(text)
	return text
}

// value reads the next value, and returns its text and line.
func (r *jsonReader) value() (text string, line int32, err error) {
	raw, err := r.decoder.ReadValue()
	if err != nil {
		return "", 0, r.explain(err)
	}
	end := r.decoder.InputOffset()
	r.release(end - int64(len(raw)))
	line = int32(r.at.line + 1)
	return r.release(end), line, nil
}

func (r *jsonReader) token() (jsontext.Token, error) {
	token, err := r.decoder.ReadToken()
	if err != nil {
		return token, r.explain(err)
	}
	r.release(r.decoder.InputOffset())
	return token, nil
}

// skip passes over a value of any size in flat memory.
func (r *jsonReader) skip() error {
	for depth := r.decoder.StackDepth(); ; {
		if _, err := r.token(); err != nil || r.decoder.StackDepth() <= depth {
			return err
		}
	}
}

// end checks that nothing follows the top value.
func (r *jsonReader) end() error {
	r.release(r.decoder.InputOffset())
	_, err := r.decoder.ReadToken()
	if errors.Is(err, io.EOF) {
		return nil
	} else if _, malformed := errors.AsType[*jsontext.SyntacticError](err); err != nil && !malformed {
		return r.explain(err)
	}
	rest := lang.View(r.kept)
	return r.at.after(rest[:len(rest)-len(strings.TrimLeftFunc(rest, isSpace))]).malformed("JSON",
		"text follows the end of the document; for a document on each line, use tFileInputFullRow and tExtractJSONFields")
}

const (
	endsEarly = "the text ends too early"
	isEmpty   = "the text is empty"
)

func (r *jsonReader) explain(err error) error {
	syntax, malformed := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF) && malformed:
		return r.at.after(lang.View(r.kept)).malformed("JSON", endsEarly)
	case malformed:
		r.release(max(syntax.ByteOffset, r.offset))
		if strings.Contains(syntax.Err.Error(), "max depth") {
			return r.at.malformed("JSON", errTooDeep.Error())
		}
		return r.at.malformed("JSON", syntax.Err.Error())
	case errors.Is(err, io.EOF):
		return r.at.malformed("JSON", isEmpty)
	case errors.Unwrap(err) != nil: // the source's own error
		return errors.Unwrap(err)
	}
	return err
}

// whole reads the only value of the source.
func (r *jsonReader) whole(nodes *arena) (*Node, error) {
	text, _, err := r.value()
	if err == nil {
		err = r.end()
	}
	if err != nil {
		return nil, err
	}
	return nodes.index(text)
}

func isJSON(text string) bool {
	return jsontext.Value(lang.Bytes(text)).IsValid(lenient...)
}

func parseJSON(text string, nodes *arena) (*Node, error) {
	if text = strings.TrimPrefix(text, byteOrderMark); isJSON(text) {
		return nodes.index(text)
	}
	var r jsonReader
	r.start(strings.NewReader(text))
	return r.whole(nodes)
}

// index makes the nodes of a value that the decoder has accepted.
func (a *arena) index(valid string) (*Node, error) {
	holder := a.node(arrayNode, "", "")
	open, key, hasKey, depth := holder, "", false, 0
	for i := 0; i < len(valid); {
		start, k, text := i, numberNode, ""
		switch i++; valid[start] {
		case ' ', '\n', '\r', '\t', ',', ':':
			continue
		case '}', ']':
			open, depth = open.parent, depth-1
			continue
		case '{':
			k = objectNode
		case '[':
			k = arrayNode
		case '"':
			if text, i = a.unquote(valid, start); open.kind == objectNode && !hasKey {
				key, hasKey = text, true
				continue
			}
			k = stringNode
		case 'n':
			k, i = nullNode, start+len("null")
		case 't':
			k, text, i = literalNode, "true", start+len("true")
		case 'f':
			k, text, i = literalNode, "false", start+len("false")
		default:
			for i < len(valid) && valid[i] > ' ' && valid[i] != ',' && valid[i] != '}' && valid[i] != ']' {
				i++
			}
			text = valid[start:i]
		}
		n := open.add(a.node(k, key, text))
		if key, hasKey = "", false; k <= arrayNode {
			if open, depth = n, depth+1; depth > MaxDepth {
				return nil, fmt.Errorf("in the JSON, %w", errTooDeep)
			}
		}
	}
	holder.first.parent = nil
	return holder.first, nil
}

func (a *arena) unquote(valid string, start int) (text string, end int) {
	escaped := false
	for end = start + 1; valid[end] != '"'; end++ {
		if valid[end] == '\\' {
			escaped, end = true, end+1
		}
	}
	if !escaped {
		return valid[start+1 : end], end + 1
	}
	unquoted, _ := jsontext.AppendUnquote(a.Text(), lang.Bytes(valid[start:end+1])) // half a surrogate pair becomes U+FFFD
	return a.Keep(unquoted), end + 1
}

// member returns the value of a key; of repeated keys, the last counts.
func (n *Node) member(key string) *Node {
	if n.kind != objectNode {
		return nil
	}
	child := n.last
	for child != nil && child.name != key {
		child = child.prev
	}
	return child
}

func appendCompacted(text []byte, valid string) []byte {
	value := jsontext.Value(valid)
	_ = value.Compact() // it is valid
	return append(text, value...)
}
