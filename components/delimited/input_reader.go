package delimited

import (
	"fmt"
	"sort"
	"strings"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/policy"
	"github.com/jobscript/jobscript/interp/text"
)

// reader turns chunks into batches on one thread. A row's origin is its index in the chunk.
type reader struct {
	*input
	lane    *component.Lane
	rejects *component.Rejects

	part         *part
	raw, decoded []byte
	lines        int64
	first        bool
	tokens       tokens

	all, good *batch.Batch
	texts     []string
	problems  []error // for each row, once one has a problem
	keep      []int32
}

func (in *input) NewReader(l *component.Lane) component.ChunkReader {
	schema := l.Node.Schema
	return &reader{input: in, lane: l, rejects: l.Rejects(schema, in.die), all: batch.New(schema), good: batch.New(schema)}
}

func (r *reader) Claim() (found bool, err error) {
	if !r.lane.Recycles() {
		r.raw, r.decoded = nil, nil
	}
	if r.part, r.raw, r.lines, err = r.claim(r.raw); r.part != nil {
		r.first, r.part.probed = !r.part.probed, true
	}
	return r.part != nil, err
}

func (r *reader) Locate(origin int64) string {
	start := r.tokens.starts[min(int(origin), r.tokens.rows())]
	return fmt.Sprintf("%s:%d", r.part.name, r.lines+countLines(r.tokens.text[:start], &r.dialect)+1)
}

func (r *reader) Emit() error {
	decoded, bad := infile.Decode(&r.decoded, r.raw, r.part.set, r.lane.Env.Policy)
	r.tokens.split(decoded, &r.dialect)
	if r.first {
		if err := r.checkSeparators(r.part, &r.tokens); err != nil {
			return err
		}
	}
	rows, inPart, before := r.tokens.rows(), int64(0), int64(0)
	if r.most >= 0 || r.rejects.Linked() {
		if !r.lane.Sequenced(func() { rows, inPart, before = r.number(rows) }) {
			return nil
		}
	}
	var failure error
	if undecodable := sort.Search(rows, func(row int) bool { return int(r.tokens.starts[row+1]) > bad }); bad >= 0 && undecodable < rows {
		rows, failure = undecodable, infile.NotDecodable(r.part.set)
	}
	r.fill(rows)
	if err := r.send(inPart, before); err != nil {
		return err
	}
	if failure != nil {
		r.lane.Place(int64(rows))
	}
	return failure
}

// number applies the limit, and returns how many rows came before the chunk in its part and in all.
func (r *reader) number(rows int) (kept int, inPart, before int64) {
	inPart, before = r.part.rows, r.numbered
	if most := int64(r.most); most >= 0 {
		if r.csv && r.part.layout != nil { // Talend counts the line of names
			most = max(most-1, 0)
		}
		rows = int(min(int64(rows), most-inPart))
		r.part.full.Store(inPart+int64(rows) == most)
	}
	r.part.rows, r.numbered = inPart+int64(rows), before+int64(rows)
	return rows, inPart, before
}

func (r *reader) flag(row int, problem error) {
	if len(r.problems) == 0 {
		r.problems = batch.Resized(r.problems, r.all.Len())
		clear(r.problems)
	}
	if r.problems[row] == nil {
		r.problems[row] = problem
	}
}

// fill parses the first rows of the chunk, a column at a time.
func (r *reader) fill(rows int) {
	b, expected := r.all, len(r.all.Cols)
	if at := r.lane.Node.Schema.Dynamic(); at >= 0 {
		b.Cols[at].SetLayout(r.part.layout)
		expected += len(r.part.layout) - 1
	}
	b.Resize(rows)
	for row := range b.Origin {
		b.Origin[row] = int64(row)
	}
	r.problems = r.problems[:0]
	r.checkShape(expected)
	for i, v := range b.Cols {
		parser := r.parsers[i]
		switch {
		case v.Storage == batch.InFields:
			clear(v.Null)
			for j, field := range v.Fields {
				clear(field.Null)
				field.Strings = r.fields(field.Strings, i+j, r.trim[i])
			}
		case !parser.KeepsText():
			r.texts = r.fields(r.texts, i, r.trim[i])
			parser.ParseAll(v, r.texts, func(row int, err error) {
				r.flag(row, &text.BadValue{Column: parser.Column, Text: strings.Clone(r.texts[row]), Link: r.link, Err: err})
			})
		case r.lane.Main.Needs(i) || r.rejects.Linked():
			clear(v.Null)
			v.Strings = r.fields(v.Strings, i, r.trim[i])
			for row := 0; r.csv && row < rows; row++ {
				v.Null[row] = r.tokens.width(row) <= i
			}
		}
	}
}

func (r *reader) fields(texts []string, column int, trim bool) []string {
	texts = r.tokens.column(texts, column, r.all.Len())
	for row := 0; trim && row < len(texts); row++ {
		texts[row] = lang.Trim(texts[row])
	}
	return texts
}

var (
	errTooFew  = lang.NewThrowable(lang.RuntimeException, "Column(s) missing")
	errTooMany = lang.NewThrowable(lang.RuntimeException, "Too many columns")
)

// wrongWidth says more than Talend's exception, whose text a reject row carries.
type wrongWidth struct{ found, expected int }

func (w wrongWidth) Error() string {
	return fmt.Sprintf("the row has %d fields, and the schema %d", w.found, w.expected)
}

func (w wrongWidth) Unwrap() error {
	if w.found < w.expected {
		return errTooFew
	}
	return errTooMany
}

func (r *reader) checkShape(expected int) {
	for _, f := range r.tokens.faults {
		if f.row < r.all.Len() && !r.lane.LikeTalend(policy.Quotes) {
			r.flag(f.row, &policy.Strict{Case: policy.Quotes, Err: f.err})
		}
	}
	for row := 0; r.countFields && row < r.all.Len(); row++ {
		if found := r.tokens.width(row); found != expected {
			r.flag(row, wrongWidth{found, expected})
		}
	}
}

// send passes the good rows on and rejects the others.
func (r *reader) send(inPart, before int64) error {
	if len(r.problems) == 0 && r.picked == nil {
		r.read.Add(int64(r.all.Len()))
		r.lane.LastBatch()
		r.lane.Main.Send(r.all)
		return nil
	}
	defer r.sendKept()
	for row := range r.all.Len() {
		if r.picked != nil && !r.picked[inPart+int64(row)] {
			continue
		}
		if r.read.Add(1); len(r.problems) == 0 || r.problems[row] == nil {
			r.keep = append(r.keep, int32(row))
			continue
		}
		if r.lane.BatchRows() == 1 {
			r.sendKept()
		}
		message := ""
		if r.rejects.Linked() {
			message = component.AtLine(r.problems[row], before+int64(row))
		}
		if err := r.rejects.Add(r.all, row, r.problems[row], "", message); err != nil {
			return err
		}
	}
	r.lane.LastBatch()
	return nil
}

func (r *reader) sendKept() {
	if len(r.keep) > 0 {
		r.good.Gather(r.all, r.keep)
		r.keep = r.keep[:0]
		r.lane.Main.Send(r.good)
	}
}
