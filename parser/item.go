package parser

import (
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
)

// functionOfElement gives the script's name for each element of a Studio item. Inside mapper data, an element that
// is not listed keeps its own name; elsewhere it is skipped.
var functionOfElement = map[string]string{
	"context": "ContextType", "contextParameter": "addContextParameter",
	"parameters": "addParameters", "routinesParameter": "addRoutinesParameter",
	"node": "addComponent", "jobletNodes": "addComponent", "metadata": "addSchema", "column": "addColumn",
	"connection": "addConnection", "subjob": "addSubjob", "note": "addNote",
	"nodeData": "addMapperData", "uiProperties": "addUiProperties",
	"inputTables": "addInputTable", "varTables": "addVarTable", "outputTables": "addOutputTable",
	"mapperTableEntries": "addColumn", "globalMapKeysValues": "addGlobalMapKey",
	"inputTrees": "addInputTree", "outputTrees": "addOutputTree", "nodes": "addNode", "children": "addNode",
}

// keyOfAttribute lists the attributes whose key is not their name in capitals. "" drops one.
var keyOfAttribute = map[string]string{
	"componentName": "TYPE", "connectorName": "TYPE", "innerJoin": "ISINNERJOIN", "originalLength": "ORIGINALLEHGTH",
	"confirmationNeeded": "CONFIRMATIONNEED", "text": "text", "opaque": "opaque",
	"componentVersion": "", "offsetLabelX": "", "offsetLabelY": "", "posY": "", "sizeX": "", "sizeY": "", "hide": "",
	"usefulColumn": "", "sizeHeight": "", "sizeWidth": "",
	// The lines that tXMLMap's editor draws follow from the expressions.
	"xpath": "", "incomingConnections": "", "outgoingConnections": "", "lookupIncomingConnections": "", "lookupOutgoingConnections": "",
	"filterIncomingConnections": "", "filterOutGoingConnections": "",
}

// itemReader builds the tree that the job's script would have.
type itemReader struct {
	tagReader
	depth int
	keys  map[string]string
}

var errTooDeep = errors.New("elements nest too deeply")

func parseItem(doc *Document, diags *source.Diagnostics) {
	r := itemReader{tagReader: newTagReader(doc.File), keys: map[string]string{}}
	doc.NotAJob = true
	var visit func(*element) error
	visit = func(e *element) error {
		switch e.name {
		case "XMI":
			return r.children(visit)
		case "ProcessType", "JobletProcess":
			doc.NotAJob, doc.IsJoblet = false, e.name == "JobletProcess"
			return r.process(doc.Root, e)
		}
		return r.skip(e)
	}
	root, err := r.next()
	if root != nil {
		err = visit(root)
	}
	if err != nil {
		doc.NotAJob = false
		diags.Errorf(doc.File.Span(r.offset(), r.offset()), "syntax", "this Studio item is damaged (%v): export the job again", err)
	}
}

func (r *itemReader) children(visit func(*element) error) error {
	if r.depth++; r.depth > grammar.MaxDepth {
		return errTooDeep
	}
	for {
		child, err := r.next()
		if child != nil {
			err = visit(child)
		}
		if child == nil || err != nil {
			r.depth--
			return err
		}
	}
}

func (r *itemReader) skip(*element) error { return r.children(r.skip) }

func (r *itemReader) process(root *grammar.Node, e *element) error {
	for _, header := range [][2]string{{"jobType", "JobType"}, {"framework", "Framework"}, {"defaultContext", "DEFAULT_CONTEXT"}} {
		if value := e.get(header[0]); value.Value != "" {
			root.Children = append(root.Children, grammar.NewEntry(header[1], value))
		}
	}
	return r.children(func(child *element) error { return r.function(root, child, false) })
}

func (r *itemReader) function(parent *grammar.Node, e *element, inMapper bool) error {
	name, known := functionOfElement[e.name]
	if !known && (!inMapper || e.name == "connections" || e.name == "inputLoopNodesTables") {
		return r.skip(e)
	} else if !known {
		name = e.name
	}
	n := grammar.NewBlock(name, e.span, r.entries(e)...)
	parent.Children = append(parent.Children, n)
	settings, functions := n, n
	switch name {
	case "addComponent":
		settings = grammar.NewBlock("setSettings", e.span)
		n.Children = []*grammar.Node{grammar.NewBlock("setComponentDefinition", e.span, n.Children...), settings}
	case "addParameters":
		settings, functions = grammar.NewBlock("addElementParameters", e.span), grammar.NewBlock("addRoutinesParameters", e.span)
		n.Children = []*grammar.Node{settings, functions}
	}
	err := r.children(func(child *element) error {
		if child.name == "elementParameter" {
			return r.setting(settings, child)
		}
		return r.function(functions, child, inMapper || name == "addMapperData")
	})
	n.Span.End = r.offset()
	if unique := settings.Child("UNIQUE_NAME"); unique != nil && (name == "addComponent" || name == "addSubjob") {
		settings.Children = slices.DeleteFunc(settings.Children, func(c *grammar.Node) bool { return c == unique })
		holder := n
		if name == "addComponent" {
			holder = n.Children[0]
		}
		holder.Children = slices.Insert(holder.Children, min(1, len(holder.Children)), grammar.NewEntry("NAME", unique.Value))
	}
	return err
}

// upper saves making the same few keys over and over.
func (r *itemReader) upper(name string) string {
	if r.keys[name] == "" {
		r.keys[name] = strings.ToUpper(name)
	}
	return r.keys[name]
}

func (r *itemReader) entries(e *element) []*grammar.Node {
	nodes := make([]*grammar.Node, 0, len(e.attrs))
	for _, attr := range e.attrs {
		key, renamed := keyOfAttribute[attr.name]
		switch value := attr.Text; {
		case attr.name == "posX":
			nodes = append(nodes, grammar.NewEntry("POSITION", source.At(value.Span, value.Value+", "+e.get("posY").Value)))
		case attr.name == "label" && e.name == "connection":
			nodes = append(nodes, grammar.NewEntry("NAME", value))
		case !renamed:
			nodes = append(nodes, grammar.NewEntry(r.upper(attr.name), value))
		case key != "":
			nodes = append(nodes, grammar.NewEntry(key, value))
		}
	}
	return nodes
}

func (r *itemReader) setting(settings *grammar.Node, e *element) error {
	name, field := e.get("name"), e.get("field").Value
	n := &grammar.Node{
		Key: name.Value, KeySpan: name.Span, Span: name.Span, Value: e.get("value"),
		IsBlock: field == "TABLE", Field: field, Hidden: e.get("show").Value == "false",
	}
	settings.Children = append(settings.Children, n)
	return r.children(func(cell *element) error {
		key, value := cell.get("elementRef"), cell.get("value")
		if cell.get("hexValue").Value == "true" {
			if decoded, err := hex.DecodeString(value.Value); err == nil {
				value = source.At(value.Span, string(decoded))
			}
		}
		n.IsBlock = true
		n.Children = append(n.Children, &grammar.Node{Key: key.Value, KeySpan: key.Span, Span: value.Span, Value: value})
		return r.skip(cell)
	})
}
