package tree

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/components/internal/separators"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Shape describes an element or attribute to build. A namespace is an attribute named xmlns or xmlns:PREFIX.
type Shape struct {
	Name string
	// Column fills it, unless it is -1; then Value does, unless it is blank.
	Column               int
	Value                string
	Attributes, Children []*Shape
	// Repeats marks the loop element, which is made for each row, and the groups above it, which are made whenever
	// their values change.
	Repeats bool
}

// BuildOptions say how rows become a tree.
type BuildOptions struct {
	// SkipEmpty leaves out elements that have no content. EmptyAttributes writes a="" for a null, and
	// UnmappedAttributes for an attribute with neither column nor value.
	SkipEmpty, EmptyAttributes, UnmappedAttributes bool
	// EmbedDocuments adds a Document column's root as an element, not as text.
	EmbedDocuments bool
	// Rounds applies the precision of BigDecimal columns.
	Rounds     bool
	Separators separators.Checked
	// GroupBy lists the columns that the rows of one document share; see [Builder.Continues].
	GroupBy []int
	// JSON is set if the tree is for [Builder.JSONText].
	JSON *JSONOptions
}

// JSONOptions are the settings of Talend's JSON trees.
type JSONOptions struct {
	// RemoveRoot leaves out the object that holds the root's name.
	RemoveRoot bool
	// QuoteAll writes numbers and booleans as strings, and QuoteNull does so for the text null.
	QuoteAll, QuoteNull bool
	// AllowEmpty writes "" and null, where Talend otherwise writes [].
	AllowEmpty bool
}

// Template is a checked description of a tree.
type Template struct {
	BuildOptions
	schema   batch.Schema
	defaults []component.Value[lang.Object]
	// spine is the elements from the root to the loop, and keys has the values that start each of them anew.
	spine []*Shape
	keys  [][]groupKey
	used  []int
}

// groupKey is a column of a group, and where its value is below the group's element.
type groupKey struct {
	column int
	path   xmlPath
}

// TemplateSettings declares ROOT, GROUP and LOOP.
func TemplateSettings() []component.Setting {
	cells := []component.Setting{
		component.Plain("PATH", "", "An element's whole path, as in `/orders/order/id`; an attribute's name; a namespace's prefix."),
		component.Plain("COLUMN", "", "The column that fills it."),
		component.Plain("VALUE", "", "Fixed text, for one without a column."),
		component.Choice("ATTRIBUTE", "`main` is an element on the way to the loop, or the loop itself; `branch` any other element; "+
			"`attri` and `ns` an attribute and a namespace of the element before.", "branch", "main", "attri", "ns"),
		component.Plain("ORDER", "", "The place among its siblings, which puts a group or the loop between other elements."),
	}
	return []component.Setting{
		component.Table("ROOT", "The parts that are written once, from the first row.", cells...),
		component.Table("GROUP", "The parts that are written again whenever their values change.", cells...),
		component.Table("LOOP", "The parts that are written for each row, starting with the loop element.", cells...).Needed(),
		component.Inert("MAP", "XMLNODE_OPT_NUM"),
	}
}

// CheckTemplate reads the [TemplateSettings] of a component whose rows have that schema. It returns nil after an error.
func CheckTemplate(n *component.Node, schema batch.Schema, options BuildOptions) *Template {
	r := tableReader{schema: schema, fromStudio: n.Job.FromStudio, orders: map[*Shape]int{}, byPath: map[string]*Shape{}}
	for _, table := range []string{"ROOT", "GROUP", "LOOP"} {
		rows := n.Table(table)
		if len(rows) == 0 && table == "LOOP" {
			return nil
		}
		for i, row := range rows {
			role := row.Choice("ATTRIBUTE")
			if !r.add(row, role, table == "GROUP" && role == "main" || table == "LOOP" && i == 0) {
				return nil
			}
		}
	}
	template := NewTemplate(n, r.root, schema, options)
	if template == nil {
		n.Invalid("LOOP", "each group must hold the next, and the last one the loop element")
	}
	return template
}

type tableReader struct {
	schema        batch.Schema
	fromStudio    bool
	root, current *Shape
	byPath        map[string]*Shape
	orders        map[*Shape]int
	rows          int
}

func (r *tableReader) add(row component.Settings, role string, repeats bool) bool {
	path := row.Plain("PATH")
	// Studio leaves the names of deleted columns behind, and Talend takes them for no column.
	shape := &Shape{Name: path, Column: r.schema.Index(row.Plain("COLUMN")), Value: unescaped(row.Plain("VALUE")), Repeats: repeats}
	if shape.Column < 0 && row.Plain("COLUMN") != "" && !r.fromStudio {
		row.Column("COLUMN", r.schema)
	}
	r.rows++
	order, err := strconv.Atoi(row.Plain("ORDER"))
	if r.orders[shape] = order; err != nil {
		r.orders[shape] = r.rows
	}
	cut := strings.LastIndexByte(path, '/')
	if role == "ns" {
		shape.Name = strings.TrimSuffix("xmlns:"+path, ":")
	} else if role != "attri" {
		shape.Name = path[cut+1:]
	}
	switch parent := r.byPath[path[:max(cut, 0)]]; {
	case !IsName(shape.Name):
		row.Invalid("PATH", "%q is not an XML name", shape.Name)
		return false
	case (role == "ns" || role == "attri") && r.current != nil:
		r.current.Attributes = append(r.current.Attributes, shape)
		return true
	case r.root == nil && cut == 0:
		r.root = shape
	case parent == nil:
		row.Invalid("PATH", "%s has no parent: an earlier row of ROOT, GROUP or LOOP must hold it", path)
		return false
	default:
		at := slices.IndexFunc(parent.Children, func(sibling *Shape) bool { return repeats && r.orders[sibling] >= r.orders[shape] })
		if at < 0 {
			at = len(parent.Children)
		}
		parent.Children = slices.Insert(parent.Children, at, shape)
	}
	r.current, r.byPath[path] = shape, shape
	return true
}

// unescaped reads a fixed value, which Talend pastes between Java's quotes.
func unescaped(value string) string {
	if text, err := strconv.Unquote(`"` + value + `"`); err == nil {
		return text
	}
	return value
}

// NewTemplate describes a tree by its root. It returns nil unless the elements that repeat lie on one path.
func NewTemplate(n *component.Node, root *Shape, schema batch.Schema, options BuildOptions) *Template {
	t := &Template{BuildOptions: options, schema: schema, defaults: make([]component.Value[lang.Object], len(schema))}
	for next := []*Shape{root}; len(next) > 0; {
		if len(next) > 1 || !next[0].leadsToLoop() {
			return nil
		}
		t.spine = append(t.spine, next[0])
		next = slices.DeleteFunc(slices.Clone(next[0].Children), func(child *Shape) bool { return !child.leadsToLoop() })
	}
	t.keys = make([][]groupKey, len(t.spine))
	for i, shape := range t.spine {
		if shape.Repeats {
			t.keys[i] = shape.appendKeys(nil, nil)
		}
	}
	t.used = root.appendColumns(slices.Clone(options.GroupBy))
	slices.Sort(t.used)
	t.used = slices.Compact(t.used)
	for _, column := range t.used {
		t.defaults[column] = n.Default(&schema[column])
	}
	return t
}

// Columns lists the columns that the tree reads.
func (t *Template) Columns() []int { return t.used }

// LoopsOnRoot reports whether each row makes a root element.
func (t *Template) LoopsOnRoot() bool { return t.spine[0].Repeats }

func (s *Shape) leadsToLoop() bool {
	return s.Repeats || slices.ContainsFunc(s.Children, (*Shape).leadsToLoop)
}

func (s *Shape) appendColumns(columns []int) []int {
	if s.Column >= 0 {
		columns = append(columns, s.Column)
	}
	for _, part := range slices.Concat(s.Attributes, s.Children) {
		columns = part.appendColumns(columns)
	}
	return columns
}

func (s *Shape) appendKeys(keys []groupKey, names []string) []groupKey {
	for _, attribute := range s.Attributes {
		if attribute.Column >= 0 {
			keys = append(keys, groupKey{attribute.Column, xmlPath{names: names, attribute: attribute.Name}})
		}
	}
	if s.Column >= 0 {
		return append(keys, groupKey{s.Column, xmlPath{names: names}})
	}
	for _, child := range s.Children {
		if !child.leadsToLoop() {
			keys = child.appendKeys(keys, append(slices.Clip(names), child.Name))
		}
	}
	return keys
}
