package network

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/components/tree"
)

// jsonStyle is how tRESTClient sends a Document as JSON. The rules are the Jettison library's, not those of
// Talend's JSON components: attributes are members, namesakes are an array, and text that spells a number is one.
type jsonStyle struct {
	unwraps, quotesAll bool
	arrays             []string
}

type xmlElement struct {
	XMLName    xml.Name
	Attributes []xml.Attr   `xml:",any,attr"`
	Children   []xmlElement `xml:",any"`
	Text       string       `xml:",chardata"`
}

func jsonOf(document string, style jsonStyle) ([]byte, error) {
	decoder := xml.NewDecoder(strings.NewReader(document))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var root xmlElement
	if err := decoder.Decode(&root); err != nil {
		return nil, err
	}
	if !style.unwraps {
		root = xmlElement{Children: []xmlElement{root}}
	}
	return style.appendValue(nil, root), nil
}

func (s jsonStyle) appendValue(dst []byte, e xmlElement) []byte {
	var names []string
	members := map[string][]xmlElement{}
	add := func(member xmlElement) {
		name := member.XMLName.Local
		if members[name] = append(members[name], member); len(members[name]) == 1 {
			names = append(names, name)
		}
	}
	for _, a := range e.Attributes {
		if a.Name.Space != "xmlns" && a.Name.Local != "xmlns" {
			add(xmlElement{XMLName: a.Name, Text: a.Value})
		}
	}
	for _, child := range e.Children {
		add(child)
	}
	if len(names) == 0 {
		return s.appendText(dst, e.Text)
	}
	if strings.TrimSpace(e.Text) != "" {
		add(xmlElement{XMLName: xml.Name{Local: "$"}, Text: e.Text})
	}
	for i, name := range names {
		dst = append(tree.AppendString(append(dst, "{,"[min(i, 1)]), name), ':')
		if len(members[name]) == 1 && !slices.Contains(s.arrays, name) {
			dst = s.appendValue(dst, members[name][0])
			continue
		}
		for j, member := range members[name] {
			dst = s.appendValue(append(dst, "[,"[min(j, 1)]), member)
		}
		dst = append(dst, ']')
	}
	return append(dst, '}')
}

func (s jsonStyle) appendText(dst []byte, text string) []byte {
	isNumber := strings.Trim(text, "-.0123456789") == "" && json.Valid([]byte(text))
	if !s.quotesAll && (isNumber || text == "true" || text == "false") {
		return append(dst, text...)
	}
	return tree.AppendString(dst, text)
}
