package jobtest

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

// Null is how a null is written among rows.
const Null = "<null>"

// Rows is the values of a link as text.
type Rows struct {
	Columns []string
	Values  [][]string
}

// Recorder keeps the rows that go along links. The zero value keeps them all.
type Recorder struct {
	// Limit is the most rows to keep of each link, and Wanted says which links to keep any of.
	Limit  int
	Wanted func(*component.Link) bool

	mu    sync.Mutex
	links map[*component.Link]*Rows
}

// Observe is the Observe of a run's options.
func (r *Recorder) Observe(link *component.Link, b *batch.Batch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	rows := r.links[link]
	if rows != nil && r.Limit > 0 && len(rows.Values) >= r.Limit || r.Wanted != nil && !r.Wanted(link) {
		return
	}
	schema, columns := batch.Flatten(link.Schema, b)
	if r.links == nil {
		r.links = map[*component.Link]*Rows{}
	}
	if rows == nil {
		rows = &Rows{Columns: schema.Names()}
		r.links[link] = rows
	}
	formatters := text.Formatters(withPatterns(schema), text.Options{NoExponent: true})
	for row := 0; row < b.Len() && (r.Limit == 0 || len(rows.Values) < r.Limit); row++ {
		values := slices.Repeat([]string{Null}, len(rows.Columns))
		for i := range min(len(schema), len(values)) {
			if !columns[i].Null[row] {
				values[i] = string(formatters[i](nil, columns[i], row))
			}
		}
		rows.Values = append(rows.Values, values)
	}
}

// Rows returns what was kept of a link, or nil if no row went along it. Call it after the run.
func (r *Recorder) Rows(link *component.Link) *Rows { return r.links[link] }

// withPatterns gives a date without a pattern one that shows its time.
func withPatterns(schema batch.Schema) batch.Schema {
	schema = slices.Clone(schema)
	for i := range schema {
		if schema[i].Type.Kind == lang.KindDate {
			schema[i].Pattern = cmp.Or(schema[i].Pattern, text.ContextDatePattern)
		}
	}
	return schema
}

// parseRows reads CSV whose first line names the columns.
func parseRows(text string) (*Rows, error) {
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\uFEFF"))).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("the rows are not CSV with commas: %w", err)
	} else if len(records) == 0 {
		return nil, errors.New("the rows need a first line that names the columns")
	}
	return &Rows{records[0], records[1:]}, nil
}

func (r *Rows) String() string {
	var text strings.Builder
	writer := csv.NewWriter(&text)
	for _, record := range slices.Concat([][]string{r.Columns}, r.Values) {
		if slices.Equal(record, []string{""}) { // an empty line would be no row
			text.WriteString("\"\"\n")
		} else {
			_ = writer.Write(record) // into memory
			writer.Flush()
		}
	}
	return text.String()
}

// positionsIn returns where each of the named columns is among all.
func positionsIn(all, named []string) ([]int, error) {
	positions := make([]int, len(named))
	for i, name := range named {
		if positions[i] = slices.Index(all, name); positions[i] < 0 {
			return nil, fmt.Errorf("there is no column %q; the columns are %s", name, strings.Join(all, ","))
		}
	}
	return positions, nil
}

// only returns the named columns.
func (r *Rows) only(columns []string) (*Rows, error) {
	positions, err := positionsIn(r.Columns, columns)
	if err != nil {
		return nil, err
	}
	picked := &Rows{Columns: columns}
	for _, row := range r.Values {
		values := make([]string, len(positions))
		for i, position := range positions {
			values[i] = row[position]
		}
		picked.Values = append(picked.Values, values)
	}
	return picked, nil
}
