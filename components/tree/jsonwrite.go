package tree

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/hashorder"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var mayBeEscaped = func() (table [256]bool) {
	for c := range ' ' {
		table[c] = true
	}
	for _, c := range []byte("\"\\/\x7f\xc2\xe2") {
		table[c] = true
	}
	return table
}()

// AppendString writes a JSON string as json-simple and json-smart do, which also escape / and some punctuation.
func AppendString(text []byte, value string) []byte {
	const hex = "0123456789ABCDEF"
	text, from := append(text, '"'), 0
	for i := 0; i < len(value); i++ {
		if !mayBeEscaped[value[i]] {
			continue
		}
		r, size := utf8.DecodeRuneInString(value[i:])
		if short := strings.IndexByte("\"\\/\b\f\n\r\t", value[i]); short >= 0 {
			text = append(append(text, value[from:i]...), '\\', `"\/bfnrt`[short])
		} else if r <= 0x9F || r>>8 == 0x20 {
			text = append(append(text, value[from:i]...), '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		} else {
			continue
		}
		from = i + size
		i = from - 1
	}
	return append(append(text, value[from:]...), '"')
}

// HashOrder returns the indexes of distinct keys in the order in which a HashMap holds them.
func HashOrder(keys []string) []int {
	hashes := make([]int32, len(keys))
	for i, key := range keys {
		hashes[i] = lang.HashString(key)
	}
	return hashorder.OrderWith(hashes, hashorder.DefaultCapacity, func(i, j int) int { return int(lang.CompareStrings(keys[i], keys[j])) })
}

// members lists the items of an array, or the members of an object with each key once.
func (n *Node) members(hashed bool) []*Node {
	if n.kind != objectNode {
		return slices.Collect(n.children())
	}
	var keys []string
	byKey := map[string]*Node{}
	for child := range n.children() {
		if byKey[child.name] == nil {
			keys = append(keys, child.name)
		}
		byKey[child.name] = child
	}
	members := make([]*Node, len(keys))
	for i, key := range keys {
		members[i] = byKey[key]
	}
	if hashed {
		for i, at := range HashOrder(keys) {
			members[i] = byKey[keys[at]]
		}
	}
	return members
}

// appendNumber writes a number as Java does after json-smart has read it.
func appendNumber(text []byte, number string) []byte {
	const longestDouble = 18
	if isWhole(number) {
		return append(text, number...)
	} else if len(number) <= longestDouble {
		value, _ := strconv.ParseFloat(number, 64) // an overflow is Infinity, as in Java
		return lang.AppendFloat(text, value, 64)
	} else if exact, err := decimal.Parse(number); err == nil {
		return append(text, exact.String()...)
	}
	return append(text, number...)
}

func isWhole(number string) bool {
	for i := range len(number) {
		if number[i] == '.' || number[i] > '9' {
			return false
		}
	}
	return true
}

// appendCompact writes a value as json-smart does. Objects below the loop are HashMaps there.
func appendCompact(text []byte, n *Node, hashed bool) []byte {
	switch n.kind {
	case stringNode:
		return AppendString(text, n.text)
	case numberNode:
		return appendNumber(text, n.text)
	case literalNode:
		return append(text, n.text...)
	case nullNode:
		return append(text, "null"...)
	case arrayNode:
		return appendItems(text, n.members(hashed), hashed)
	}
	text = append(text, '{')
	for i, member := range n.members(hashed) {
		text = appendCompact(append(AppendString(comma(text, i), member.name), ':'), member, hashed)
	}
	return append(text, '}')
}

func appendItems(text []byte, items []*Node, hashed bool) []byte {
	text = append(text, '[')
	for i, item := range items {
		text = appendCompact(comma(text, i), item, hashed)
	}
	return append(text, ']')
}

func comma(text []byte, index int) []byte {
	if index > 0 {
		return append(text, ',')
	}
	return text
}

// javaText is toString of a value that JsonPath returned. Outside the loop an object is a plain Map: {a=1, b=2}.
func (a *arena) javaText(n *Node, hashed bool) string {
	switch {
	case n.kind == stringNode || n.kind == literalNode || n.kind == numberNode && isWhole(n.text):
		return n.text
	case n.kind == objectNode && !hashed:
		var entries []string
		for _, member := range n.members(false) {
			entries = append(entries, member.name+"="+a.javaText(member, false))
		}
		return "{" + strings.Join(entries, ", ") + "}"
	}
	return a.Keep(appendCompact(a.Text(), n, hashed))
}
