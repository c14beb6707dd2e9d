package tree

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ohler55/ojg/jp"
)

// jsonPath is a compiled JsonPath in Jayway's dialect. The library parses what is in brackets and evaluates filters;
// the steps are taken here, because the order of the results and what counts as missing have to be Jayway's.
type jsonPath struct {
	source string
	steps  []jp.Frag
	// definite is how many leading steps can have only one result.
	definite int
	rooted   bool // written with $
	length   bool // ends with length()
}

var (
	pathStep = sync.OnceValue(func() *regexp.Regexp {
		const quoted = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`
		return regexp.MustCompile(`^(\.{0,2})(\[\s*\?\((?:` + quoted + `|[^'"])*?\)\s*\]|\[(?:` + quoted + `|[^\]'"])*\]|[^.\[]+)`)
	})
	rootInFilter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\s(=<>]\$[.\[]`) })
)

func compileJSONPath(source string) (*jsonPath, error) {
	rest := strings.TrimSpace(source)
	p := &jsonPath{source: rest, rooted: strings.HasPrefix(rest, "$")}
	if p.rooted || rest == "@" || strings.HasPrefix(rest, "@.") || strings.HasPrefix(rest, "@[") {
		rest = rest[1:]
	} else {
		rest = "." + rest
	}
	for rest != "" {
		match := pathStep().FindStringSubmatch(rest)
		if match == nil || match[1] == "" && match[2][0] != '[' || p.length {
			return nil, fmt.Errorf("%q is not a JsonPath: %q cannot be read", source, rest)
		}
		if rest = rest[len(match[0]):]; match[1] == ".." {
			p.steps = append(p.steps, jp.Descent('.'))
		}
		if err := p.addStep(match[2]); err != nil {
			return nil, fmt.Errorf("%q is not a supported JsonPath: %w", source, err)
		}
	}
	for _, step := range p.steps {
		_, isChild := step.(jp.Child)
		if _, isNth := step.(jp.Nth); !isChild && !isNth {
			break
		}
		p.definite++
	}
	if p.length && !p.isDefinite() {
		return nil, fmt.Errorf("%q is not a supported JsonPath: length() must follow a path with one result", source)
	}
	return p, nil
}

func (p *jsonPath) addStep(text string) error {
	switch {
	case text == "*":
		p.steps = append(p.steps, jp.Wildcard('*'))
	case text == "length()" || text == "size()":
		p.length = true
	case strings.HasSuffix(text, "()"):
		return errors.New("the only function is length()")
	case text[0] != '[':
		p.steps = append(p.steps, jp.Child(text))
	case rootInFilter().MatchString(text):
		return errors.New("a filter cannot refer to $")
	default:
		parsed, err := jp.ParseString("$" + text)
		if err != nil {
			return err
		}
		step := parsed[len(parsed)-1]
		switch step := step.(type) {
		case jp.Union:
			if slices.ContainsFunc(step, func(key any) bool { _, named := key.(string); return named }) {
				return errors.New("give each key a column of its own")
			}
		case jp.Wildcard:
			return p.addStep("*")
		case jp.Child, jp.Nth, jp.Slice, *jp.Filter:
		default:
			return fmt.Errorf("%s is not an index, slice or filter", text)
		}
		p.steps = append(p.steps, step)
	}
	return nil
}

func (p *jsonPath) isDefinite() bool { return p.definite == len(p.steps) }

// anchor follows the definite steps. It returns nil if they lead nowhere.
func (p *jsonPath) anchor(n *Node) *Node { return follow(n, p.steps[:p.definite]) }

func follow(n *Node, steps []jp.Frag) *Node {
	for i := 0; i < len(steps) && n != nil; i++ {
		if key, named := steps[i].(jp.Child); named {
			n = n.member(string(key))
		} else {
			n = n.item(int(steps[i].(jp.Nth)))
		}
	}
	return n
}

// item returns an item of an array; a negative index counts from its end.
func (n *Node) item(index int) *Node {
	if n.kind != arrayNode {
		return nil
	}
	item := n.first
	if index < 0 {
		item = n.last
	}
	for ; item != nil && index > 0; index-- {
		item = item.next
	}
	for ; item != nil && index < -1; index++ {
		item = item.prev
	}
	return item
}

// collect appends the results of some steps. hashed says that objects are in HashMap order.
func collect(results []*Node, n *Node, steps []jp.Frag, hashed bool) []*Node {
	if n == nil {
		return results
	} else if len(steps) == 0 {
		return append(results, n)
	}
	var next []*Node
	switch step := steps[0].(type) {
	case jp.Child, jp.Nth:
		return collect(results, follow(n, steps[:1]), steps[1:], hashed)
	case jp.Descent:
		if _, filters := steps[1].(*jp.Filter); !filters || n.kind == objectNode {
			results = collect(results, n, steps[1:], hashed)
		}
		for _, member := range n.members(hashed) {
			results = collect(results, member, steps, hashed)
		}
	case jp.Wildcard:
		next = n.members(hashed)
	case jp.Union:
		for _, index := range step {
			next = append(next, n.item(int(index.(int64))))
		}
	case jp.Slice:
		next = n.slice(step)
	case *jp.Filter:
		if next = []*Node{n}; n.kind == arrayNode {
			next = n.members(hashed)
		}
		next = slices.DeleteFunc(next, func(item *Node) bool { return !step.Match(item.plain()) })
	}
	for _, item := range next {
		results = collect(results, item, steps[1:], hashed)
	}
	return results
}

func (n *Node) slice(bounds jp.Slice) []*Node {
	if n.kind != arrayNode {
		return nil
	}
	items := n.members(false)
	clamp := func(bound, unset int) int {
		if bound == jp.SliceNotSet {
			return unset
		} else if bound < 0 {
			bound += len(items)
		}
		return min(max(bound, 0), len(items))
	}
	from := clamp(bounds[0], 0)
	return items[from:max(from, clamp(bounds[1], len(items)))]
}

// plain is a value as the library's filters want it.
func (n *Node) plain() any {
	switch n.kind {
	case objectNode:
		members := map[string]any{}
		for child := range n.children() {
			members[child.name] = child.plain()
		}
		return members
	case arrayNode:
		items := []any{}
		for child := range n.children() {
			items = append(items, child.plain())
		}
		return items
	case numberNode:
		if whole, err := strconv.ParseInt(n.text, 10, 64); err == nil {
			return whole
		}
		value, _ := strconv.ParseFloat(n.text, 64)
		return value
	case literalNode:
		return n.text == "true"
	case stringNode:
		return n.text
	}
	return nil
}

// loop appends the items that a loop query makes rows of, given the value after its first from steps.
func (p *jsonPath) loop(items []*Node, n *Node, from int) ([]*Node, error) {
	switch n = follow(n, p.steps[from:p.definite]); {
	case n == nil || n.kind == nullNode && !p.isDefinite():
		return items, p.notFound()
	case !p.isDefinite():
		return collect(items, n, p.steps[p.definite:], false), nil
	case n.kind == arrayNode:
		return slices.AppendSeq(items, n.children()), nil
	}
	return append(items, n), nil
}

// unsplit is the one value that a loop's items came from, or an array of them.
func (p *jsonPath) unsplit(items []*Node, document *Node, nodes *arena) *Node {
	if p.isDefinite() {
		return p.anchor(document)
	}
	array := nodes.node(arrayNode, "", "")
	array.parent = document
	for _, item := range items {
		array.add(nodes.copy(item))
	}
	return array
}

func (p *jsonPath) notFound() error {
	return fmt.Errorf("No results for path: %s", p.source) //nolint:staticcheck // Jayway's words
}

// read returns the text of a column's query; found is false for null and for a path that leads nowhere.
func (p *jsonPath) read(n *Node, nodes *arena, hashed bool) (text string, found bool) {
	switch n = p.anchor(n); {
	case n == nil || n.kind == nullNode:
		return "", false
	case p.length:
		return strconv.Itoa(len(n.members(false))), n.kind <= arrayNode
	case p.isDefinite():
		return nodes.javaText(n, hashed), true
	}
	return nodes.Keep(appendItems(nodes.Text(), collect(nil, n, p.steps[p.definite:], hashed), hashed)), true
}
