package tree

import (
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/ohler55/ojg/jp"
)

// itemSource appends the next loop items of a file, made with the given nodes. It reports whether more may follow.
type itemSource func(items []*Node, nodes *arena) (_ []*Node, more bool, err error)

// items reads a file in flat memory if the queries allow it, and otherwise whole.
func (q *queries) items(file io.Reader) itemSource {
	if q.Language == XPath {
		parser := &xmlParser{dropPrefixes: q.IgnoreNamespaces}
		parser.start(file, "", new(arena))
		if q.planXMLStream(parser) {
			return q.streamXML(parser)
		}
		return inChunks(func() ([]*Node, error) {
			if _, err := parser.advance(); err != nil {
				return nil, err
			}
			return q.xmlLoops[unwrapped].all(parser.document, nil), nil
		})
	}
	reader := new(jsonReader)
	if reader.start(file); q.canStreamJSON() {
		return (&jsonStream{jsonReader: reader, loop: q.jsonLoop}).next
	}
	return inChunks(func() ([]*Node, error) {
		nodes := new(arena)
		value, err := reader.whole(nodes)
		if err != nil {
			return nil, err
		}
		return q.loopOverJSON(nil, value, nodes)
	})
}

func inChunks(load func() ([]*Node, error)) itemSource {
	const chunkItems = 4096
	var rest []*Node
	return func(items []*Node, _ *arena) (_ []*Node, more bool, err error) {
		if rest == nil {
			rest, err = load()
		}
		count := min(len(rest), chunkItems)
		items, rest = append(items, rest[:count]...), rest[count:]
		return items, len(rest) > 0, err
	}
}

// planXMLStream picks the smallest elements below the root that hold all that the columns read.
func (q *queries) planXMLStream(parser *xmlParser) bool {
	loop := q.xmlLoops[unwrapped]
	if loop.expr != nil || loop.ups > 0 || loop.attribute != "" {
		return false
	}
	depth := len(loop.names)
	for _, column := range q.paths {
		if column.xml != nil {
			depth = min(depth, len(loop.names)-column.xml.reach())
		}
	}
	if depth > 1 {
		parser.unit = loop.names[:depth]
	}
	return depth > 1
}

func (q *queries) streamXML(parser *xmlParser) itemSource {
	below := &xmlPath{names: q.xmlLoops[unwrapped].names[len(parser.unit):]}
	return func(items []*Node, nodes *arena) (_ []*Node, more bool, err error) {
		parser.nodes, parser.units = nodes, parser.units[:0]
		more, err = parser.advance()
		for _, unit := range parser.units {
			items = below.all(unit, items)
		}
		return items, more, err
	}
}

// canStreamJSON reports whether the loop goes down some keys to an array, and no column looks outside its item.
func (q *queries) canStreamJSON() bool {
	if q.Language != JSONPath || slices.ContainsFunc(q.paths, q.readsDocument) {
		return false
	}
	loop := q.jsonLoop
	if slices.ContainsFunc(loop.steps[:loop.definite], func(step jp.Frag) bool { _, isNth := step.(jp.Nth); return isNth }) {
		return false
	} else if loop.isDefinite() {
		return true
	}
	switch loop.steps[loop.definite].(type) {
	case jp.Wildcard, *jp.Filter:
		return true
	}
	return false
}

// jsonStream reads the items of the loop's array one by one.
type jsonStream struct {
	*jsonReader
	loop    *jsonPath
	inArray bool
}

func (s *jsonStream) next(items []*Node, nodes *arena) (_ []*Node, more bool, err error) {
	if !s.inArray {
		if err := s.descend(); err != nil {
			return items, false, err
		} else if s.decoder.PeekKind() != '[' {
			return s.single(items, nodes)
		} else if _, err := s.token(); err != nil {
			return items, false, err
		}
		s.inArray = true
	}
	for limit := s.offset + chunkBytes; s.decoder.PeekKind() != ']'; {
		if s.offset > limit {
			return items, true, nil
		} else if items, err = s.item(items, nodes); err != nil {
			return items, false, err
		}
	}
	if _, err := s.token(); err != nil {
		return items, false, err
	}
	return items, false, s.ascend()
}

func (s *jsonStream) item(items []*Node, nodes *arena) ([]*Node, error) {
	text, line, err := s.value()
	if err != nil {
		return items, err
	}
	rest := s.loop.steps[s.loop.definite:]
	if len(rest) == 0 || len(rest) == 1 && rest[0] == jp.Wildcard('*') {
		item := nodes.node(unparsedNode, "", text) // another thread can make its nodes
		item.line = line
		return append(items, item), nil
	}
	item, err := nodes.index(text)
	if err != nil {
		return items, err
	}
	array := nodes.node(arrayNode, "", "")
	array.add(item).line = line
	return collect(items, array, rest, false), nil
}

// single handles a loop whose keys lead to something other than an array.
func (s *jsonStream) single(items []*Node, nodes *arena) (_ []*Node, more bool, err error) {
	text, line, err := s.value()
	if err != nil {
		return items, false, err
	} else if err := s.ascend(); err != nil {
		return items, false, err
	}
	value, err := nodes.index(text)
	if err == nil {
		value.line = line
		items, err = s.loop.loop(items, value, s.loop.definite)
	}
	return items, false, err
}

func (s *jsonStream) descend() error {
	for _, step := range s.loop.steps[:s.loop.definite] {
		token, err := s.token()
		found := false
		if err == nil && token.Kind() == '{' {
			found, err = s.seek(step)
		}
		if err != nil {
			return err
		} else if !found {
			return s.loop.notFound()
		}
	}
	return nil
}

// seek reads up to the value of a key, or else to the end of the object.
func (s *jsonStream) seek(key jp.Frag) (found bool, err error) {
	for {
		var token jsontext.Token
		if token, err = s.token(); err != nil || token.Kind() == '}' {
			return false, err
		} else if jp.Child(token.String()) == key {
			return true, nil
		} else if err := s.skip(); err != nil {
			return false, err
		}
	}
}

func (s *jsonStream) ascend() error {
	for _, step := range slices.Backward(s.loop.steps[:s.loop.definite]) {
		if again, err := s.seek(step); err != nil {
			return err
		} else if again {
			return s.at.malformed("JSON", fmt.Sprintf("the key %q, which the loop follows, is repeated", step))
		}
	}
	return s.end()
}
