package xlsx

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Parts are changed as text, so that whatever this package does not know about stays as it is.

// element is where an element is in a part.
type element struct {
	start, inner, closing, end int
	prefix                     string
	children                   int
}

// find returns the first element of that name for which match, if not nil, holds at its tag.
func find(doc, name string, match func(*scanner) bool) (e element, found bool) {
	s := &scanner{doc: doc}
	for !s.opens(name) || match != nil && !match(s) {
		if !s.next() {
			return e, false
		}
	}
	e = element{start: s.start, inner: s.end, closing: s.end, end: s.end, prefix: s.prefix}
	if s.single {
		return e, true
	}
	for depth := 0; s.next(); {
		switch {
		case s.closing && depth == 0:
			e.closing, e.end = s.start, s.end
			return e, true
		case s.closing:
			depth--
			continue
		case depth == 0:
			e.children++
		}
		if !s.single {
			depth++
		}
	}
	return e, false
}

// without removes an element, if there is one.
func without(doc, name string, match func(*scanner) bool) string {
	if e, found := find(doc, name, match); found {
		return doc[:e.start] + doc[e.end:]
	}
	return doc
}

// prefixed gives markup of ours the namespace prefix that a part uses.
func prefixed(markup, prefix string) string {
	if prefix == "" {
		return markup
	}
	return strings.NewReplacer("</", "</"+prefix, "<", "<"+prefix).Replace(markup)
}

// withAttribute returns a start tag in which an attribute has that value, or is gone if the value is empty.
func withAttribute(tag, name, value string) string {
	if at := strings.Index(tag, " "+name+"="); at >= 0 {
		quote := at + len(name) + 2
		_, rest, _ := strings.Cut(tag[quote+1:], tag[quote:quote+1])
		tag = tag[:at] + rest
	}
	if value == "" {
		return tag
	}
	end := len(strings.TrimRight(tag, "/>"))
	return fmt.Sprintf(`%s %s="%s"%s`, tag[:end], name, value, tag[end:])
}

// opened turns a tag such as <a/> into <a>.
func opened(tag string) string { return strings.TrimRight(tag, "/>") + ">" }

// addChild adds markup at the end of an element, and returns how many children it had before.
func addChild(doc *string, name, markup string) (index int, err error) {
	e, found := find(*doc, name, nil)
	if !found {
		return 0, fmt.Errorf("the workbook is damaged: it has no list of %s", name)
	}
	tag := opened((*doc)[e.start:e.inner])
	if strings.Contains(tag, " count=") {
		tag = withAttribute(tag, "count", strconv.Itoa(e.children+1))
	}
	*doc = (*doc)[:e.start] + tag + (*doc)[e.inner:e.closing] + prefixed(markup+"</"+name+">", e.prefix) + (*doc)[e.end:]
	return e.children, nil
}

// ensure adds an empty element if there is none, before the first tag that has one of the names that must follow it.
func ensure(doc, name string, followers ...string) string {
	if _, found := find(doc, name, nil); found {
		return doc
	}
	for s := (&scanner{doc: doc}); s.next(); {
		if slices.Contains(followers, s.name) && (s.name != "workbook" || s.closing) {
			return doc[:s.start] + "<" + s.prefix + name + "/>" + doc[s.start:]
		}
	}
	return doc
}
