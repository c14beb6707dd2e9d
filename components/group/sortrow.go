package group

import (
	"slices"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/spill"
	"github.com/jobscript/jobscript/interp/text"
)

var sortRow = &component.Spec{
	Name: "tSortRow",
	Doc: "Sorts the rows. Rows that tie keep their order, and null is the smallest value. " +
		"BigDecimals that differ only in scale tie, and the next criterion decides between them; Talend skips it. " +
		"What does not fit in memory is sorted on disk, whatever EXTERNAL says.",
	Settings: []component.Setting{
		component.Table("CRITERIA", "What to sort by, the most significant first.",
			component.ColumnName("COLNAME", "The column."),
			component.Choice("SORT", "`num` and `date` compare values. `alpha` compares text by UTF-16 code units, so Z comes before a, "+
				"and 10 before 9. Left out, it follows the column's type.", "num", "alpha", "date"),
			component.Choice("ORDER", "The direction.", "asc", "desc")),
		component.Inert("EXTERNAL", "TEMPFILE", "CREATEDIR", "EXTERNAL_SORT_BUFFERSIZE"),
	},
	Input:   component.Rows | component.ByName,
	Outputs: []component.Connector{component.Flow},
	Globals: []component.Global{{Name: "SortIn_NB_LINE", Type: component.LinesOut.Type, Doc: "The number of rows.", Counts: component.CountsOutput}},
	Traits:  blocking,
	Example: component.Example{
		Script: example.Script(orders, example.Step{
			Type:     "tSortRow",
			Settings: `CRITERIA { COLNAME: "qty", SORT: "num", ORDER: "desc" }`,
		}, example.Log),
		Prints: "washer|12\nbolt|4\nbolt|3\nbolt|1\n",
	},
	Check: checkSortRow,
}

// criterion is one column of a sort key.
type criterion struct {
	column     int
	descending bool
	// text is set for a column that is not a String but sorts as one.
	text text.Formatter
}

func checkSortRow(n *component.Node) component.Opener {
	var criteria []criterion
	for _, row := range n.Table("CRITERIA") {
		index := row.Column("COLNAME", n.Schema)
		if index < 0 || slices.ContainsFunc(criteria, func(c criterion) bool { return c.column == index }) {
			continue
		}
		c, column := criterion{column: index, descending: row.Choice("ORDER") == "desc"}, &n.Schema[index]
		kind := column.Type.Kind
		hasOrder := kind != lang.KindString && kind != lang.KindObject
		switch mode := row.Choice("SORT"); {
		case mode == "alpha" || !row.Given("SORT") && !hasOrder:
			if column.Type.Same(lang.BytesType) {
				c.text = orNull(text.NewFormatter(column, text.Options{}))
			} else if kind != lang.KindString {
				c.text = patternedText(column)
			}
		case mode == "num" && !hasOrder || mode == "date" && kind != lang.KindDate:
			row.Invalid("SORT", "%s is %s, which cannot be sorted as %s; use alpha, or change its type", column.Name, column.TypeID(), mode)
		}
		criteria = append(criteria, c)
	}
	n.Traits.Partitioning = &component.Partitioning{Kind: component.ByOrder, NewKey: func(*component.Lane) component.KeyFunc {
		return (&sortLane{sorting: &sorting{criteria: criteria}}).appendKey
	}}
	return func(r *component.Run) (component.Operator, error) {
		s := &sorting{holder: newHolder(r), criteria: criteria}
		s.sorter = s.space.NewSorter()
		return s, nil
	}
}

type sorting struct {
	holder
	criteria []criterion
	sorter   *spill.Sorter
	sorted   spill.Source
}

func (s *sorting) NewLane(*component.Lane) component.Processor { return &sortLane{sorting: s} }

// NewReader is first called before any other thread has started.
func (s *sorting) NewReader(l *component.Lane) component.ChunkReader {
	if s.sorted == nil {
		s.sorted = s.sorter.Sorted()
	}
	return spill.NewReader(l, s.codec, s.sorted, l.Node.Schema, l.Main.Send)
}

// sortLane encodes rows with their keys, and hands them to the sorter in the order of the input.
type sortLane struct {
	*sorting
	records        spill.Records
	key, row, text []byte
}

func (l *sortLane) Process(in *batch.Batch) error {
	key, value := l.key, l.row
	for row := range in.Len() {
		key = l.appendKey(key[:0], in, row)
		value = l.codec.AppendRow(value[:0], in.Cols, row)
		l.records.Append(key, value)
	}
	l.key, l.row = key, value
	return nil
}

func (l *sortLane) appendKey(key []byte, in *batch.Batch, row int) []byte {
	for i := range l.criteria {
		c, from := &l.criteria[i], len(key)
		if v := in.Cols[c.column]; c.text == nil {
			key = appendSortable(key, v, row)
		} else {
			l.text = c.text(l.text[:0], v, row)
			key = appendSortableText(key, lang.View(l.text))
		}
		if c.descending {
			invert(key[from:])
		}
	}
	return key
}

// Commit can ignore the cut: after a failure nothing is sorted.
func (l *sortLane) Commit(int64) error {
	if l.sorted == nil {
		l.sorter.Add(&l.records)
	}
	return nil
}
