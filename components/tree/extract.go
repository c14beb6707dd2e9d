package tree

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

// Lines is NB_LINE for a component whose End calls [Extraction.End].
var Lines = component.Global{Name: "NB_LINE", Type: lang.IntegerClass.Type(), Doc: "The number of loop items, bad ones included."}

// Reject is the REJECT connector of a component with that [Options.ErrorField].
func Reject(errorField string) component.Connector {
	connector := component.Reject
	connector.Extra = slices.Concat(batch.Schema{batch.NewColumn(errorField, lang.StringType)}, connector.Extra)
	return connector
}

// Extraction is a Mapping from its component's begin to its end.
type Extraction struct {
	*Mapping
	run       *component.Run
	loopQuery string
	sources   []lang.Opt[string]
	parsers   []*text.Parser
	limit     int64
	items     atomic.Int64
}

// Open evaluates the queries and defaults.
func (m *Mapping) Open(r *component.Run) *Extraction {
	e := &Extraction{Mapping: m, run: r, loopQuery: m.loop.Get(r), limit: int64(m.Limit.Or(r, -1))}
	if e.limit < 0 {
		e.limit = math.MaxInt64
	}
	options := m.Separators.Options(r)
	options.StrictDates, options.EmptyIsZero = m.StrictDates, true
	for i, c := range m.columns {
		source := lang.Opt[string]{V: c.query.Or(r, m.Schema[i].Name), Valid: c.query.IsSet() || m.From == nil}
		parser := text.NewParser(&m.Schema[i], options)
		parser.Default = c.fallback.Get(r)
		e.sources, e.parsers = append(e.sources, source), append(e.parsers, parser)
	}
	return e
}

// End sets NB_LINE.
func (e *Extraction) End() error {
	e.run.SetGlobal(Lines.Name, int32(e.items.Load()))
	return nil
}

func (e *Extraction) compiled() *queries {
	q, err := e.compile(e.loopQuery, e.sources)
	if err != nil {
		panic(&component.Raised{Err: err})
	}
	return q
}

// Extractor sends rows to a lane's main output, and handles the bad ones. The rows' strings may be views of the text
// that it was given.
type Extractor struct {
	*queries
	extraction *Extraction
	lane       *component.Lane
	out        *component.Emitter
	rejects    *component.Rejects
	bad        *batch.Batch
	needed     []int
	// handled counts the rows and rejects so far, which errorMessage quotes.
	handled int64

	nodes          arena
	parser         xmlParser
	items, matches []*Node
}

// For returns the Extractor of a lane. If REJECT is linked, the component should not be Parallel, since errorMessage
// counts rows.
func (e *Extraction) For(l *component.Lane) *Extractor {
	rejected := append(slices.Clip(e.Schema), batch.NewColumn(e.ErrorField, lang.StringType))
	x := &Extractor{
		queries: e.compiled(), extraction: e, lane: l, out: l.Main.Emitter(),
		rejects: l.Rejects(rejected, e.DieOnError), bad: batch.New(rejected),
	}
	x.parser.dropPrefixes = e.IgnoreNamespaces
	for i := range e.Schema {
		if l.Main.Needs(i) || x.rejects.Linked() || e.Schema[i].Type.Kind != lang.KindString {
			x.needed = append(x.needed, i)
		}
	}
	return x
}

// Text makes the rows of one document, which came with a row of From. The error is fatal.
func (x *Extractor) Text(document string, in *batch.Batch, row int) error {
	x.nodes.reset()
	var root *Node
	var err error
	if x.Language != XPath {
		if root, err = parseJSON(document, &x.nodes); err == nil {
			x.items, err = x.loopOverJSON(x.items[:0], root, &x.nodes)
		}
	} else if root, err = x.parser.parseText(document, &x.nodes); err == nil {
		x.items = x.xmlLoops[unwrapped].all(root, x.items[:0])
	}
	if err == nil {
		return x.sendItems(in, row, func() string { return document })
	}
	x.handled++
	bad := x.newBadRow(in.Origin[row], document)
	for i, column := range x.Schema {
		if from := x.From.Index(column.Name); from >= 0 && x.rejects.Linked() && x.From[from].Type.Unboxed().Same(column.Type.Unboxed()) {
			bad.Cols[i].Copy(0, in.Cols[from], row)
		}
	}
	return x.rejects.Add(bad, 0, err, "", component.AtLine(err, x.handled-1))
}

// Handled is the number of rows and bad rows so far.
func (x *Extractor) Handled() int64 { return x.handled }

// Value is Text for a String, a Document or any other value; null makes no rows.
func (x *Extractor) Value(in *batch.Batch, row, column int) error {
	from := in.Cols[column]
	switch {
	case from.Null[row]:
		return nil
	case from.Storage == batch.InStrings:
		return x.Text(from.Strings[row], in, row)
	}
	value := from.Get(row)
	if document, ok := value.(*Document); ok && x.Language == XPath && !x.IgnoreNamespaces {
		x.items = x.xmlLoops[unwrapped].all(document.node, x.items[:0])
		return x.sendItems(in, row, document.String)
	}
	return x.Text(lang.ToString(value), in, row)
}

func (x *Extractor) sendItems(in *batch.Batch, row int, document func() string) error {
	count := min(int64(len(x.items)), x.extraction.limit-x.extraction.items.Load())
	x.extraction.items.Add(count)
	for _, item := range x.items[:count] {
		if err := x.send(item, in.Origin[row], in, row, document); err != nil {
			return err
		}
	}
	return nil
}

func (x *Extractor) newBadRow(origin int64, document string) *batch.Batch {
	x.bad.Resize(0)
	x.bad.AddRow(origin)
	x.bad.Cols[len(x.Schema)].Set(0, document)
	return x.bad
}

func (x *Extractor) send(item *Node, origin int64, in *batch.Batch, inRow int, document func() string) error {
	row := x.out.Add(origin)
	for i, c := range x.columns {
		if c.source >= 0 {
			copyValue(x.out.Cols[i], row, in.Cols[c.source], inRow)
		}
	}
	err := x.fill(item, row)
	if x.handled++; err == nil {
		x.out.Emit()
		return nil
	}
	bad := x.newBadRow(origin, document())
	bad.CopyRow(0, x.out.Batch, row)
	cause := err
	if value, ok := errors.AsType[*text.BadValue](err); ok {
		cause = value.Err // these components pass on the parser's own message
	}
	return x.rejects.Add(bad, 0, err, "", component.AtLine(cause, x.handled-1))
}

func copyValue(to *batch.Vector, row int, from *batch.Vector, fromRow int) {
	if to.Storage == batch.InFloats && from.Storage == batch.InInts {
		to.Floats[row] = float64(from.Ints[fromRow])
	} else {
		to.Copy(row, from, fromRow)
	}
}

var errNullItem = errors.New("the loop item is null")

func (x *Extractor) fill(item *Node, row int) (err error) {
	if item.kind == unparsedNode {
		x.nodes.reset()
		if item, err = x.nodes.index(item.text); err != nil {
			return err
		}
	}
	if item.kind == nullNode {
		return errNullItem
	}
	for _, i := range x.needed {
		var value string
		var found bool
		switch column, to := x.paths[i], x.out.Cols[i]; {
		case column.xml != nil:
			var done bool
			if value, found, done = x.readXML(item, i, row); done {
				continue
			}
		case column.json == nil:
			continue
		case x.Language == JSONPathColumns:
			value, found = new(jsonPath).read(item.item(i), &x.nodes, true)
		case x.readsDocument(column):
			value, found = column.json.read(item.top(), &x.nodes, false)
		case to.Type.Kind == lang.KindDouble && column.json.isDefinite() && !column.json.length:
			// The digits give the same Double without being printed in Java's form first.
			if n := column.json.anchor(item); n != nil && n.kind == numberNode {
				value, found = n.text, true
				break
			}
			fallthrough
		default:
			value, found = column.json.read(item, &x.nodes, true)
		}
		if err := x.store(i, row, value, found); err != nil {
			return err
		}
	}
	return nil
}

func (x *Extractor) store(column, row int, value string, found bool) error {
	to, parser := x.out.Cols[column], x.extraction.parsers[column]
	switch {
	case found && to.Storage == batch.InStrings:
		to.Null[row], to.Strings[row] = false, value
	case value != "":
		if err := parser.Parse(to, row, value); err != nil {
			return &text.BadValue{Column: parser.Column, Text: value, Err: err}
		}
	case parser.Default != nil:
		to.Set(row, parser.Default)
	}
	return nil
}

// readXML returns the text of a column; done says that the row already has its value.
func (x *Extractor) readXML(item *Node, column, row int) (value string, found, done bool) {
	path, how, to := x.paths[column].xml, &x.columns[column], x.out.Cols[column]
	if how.isArray {
		if x.matches = path.all(item, x.matches[:0]); len(x.matches) == 0 {
			return "", false, true
		} else if how.getNodes {
			return x.asNodes(path, true), true, false
		}
		list := &lang.List{}
		for _, match := range x.matches {
			list.Items = append(list.Items, strings.Clone(match.value()))
		}
		if to.Storage == batch.InStrings {
			return list.String(), true, false
		}
		to.Set(row, list)
		return "", false, true
	}
	switch match, scalar, isScalar := path.first(item); {
	case match == nil:
		return scalar, isScalar, how.getNodes && !isScalar
	case how.getNodes || to.Type.Class == lang.DocumentClass:
		x.matches = append(x.matches[:0], match)
		return x.asNodes(path, false), true, false
	case match.attributes != nil && match.isNil() && x.Schema[column].Nullable:
		return "", false, true
	case match.first != nil && !match.first.isText() && match.ownText() == "": // Talend asks only for the element's own text
		return "", true, false
	default:
		return match.value(), true, false
	}
}

func (x *Extractor) asNodes(path *xmlPath, asArray bool) string {
	if x.Language == XPath {
		return x.matches[0].XML()
	}
	bare := x.isWhole && path.source == "." && x.matches[0].top().wrapped
	return x.nodes.Keep(appendNodes(x.nodes.Text(), x.matches, asArray, bare))
}

// CheckField is the Check of a component that extracts from the input column that the setting field names.
func CheckField(n *component.Node, field string, options Options) component.Opener {
	options.Schema, options.From, options.DieOnError = n.Schema, n.InputSchema(), n.Flag("DIE_ON_ERROR")
	if options.From == nil {
		return nil
	}
	column, mapping := n.Column(field, options.From), CheckMapping(n, options)
	if column < 0 {
		return nil
	} else if n.Output(component.Reject.Name) != nil || options.Limit.IsSet() {
		n.Traits.Mode = component.InOrder
	} else {
		n.ReadsOnly(n.Input, append(mapping.Copied(), column)...)
	}
	return func(r *component.Run) (component.Operator, error) { return &fieldReader{mapping.Open(r), column}, nil }
}

type fieldReader struct {
	*Extraction
	column int
}

func (f *fieldReader) NewLane(l *component.Lane) component.Processor {
	x := f.For(l)
	return component.ProcessFunc(func(in *batch.Batch) error {
		for row := range l.Rows(in) {
			if err := x.Value(in, row, f.column); err != nil {
				return fmt.Errorf("%s: %w", f.From[f.column].Name, err)
			}
		}
		return nil
	})
}
