package transform

import (
	"fmt"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/regex"
)

func extractRegexFields() *component.Spec {
	return &component.Spec{
		Name: "tExtractRegexFields",
		Doc: "Makes a row of each match of a regular expression in a column, whose pieces are the groups." + extractorDoc +
			" A row without a match goes to REJECT, or else counts as dropped. One whose FIELD is null is left out.",
		Settings: extractorSettings(true, component.String("REGEX", "", "The regular expression.").Needed(), component.Inert("REGEX_HELP")),
		Input:    component.Rows,
		Outputs:  canReject, Traits: rowWise, Globals: []component.Global{component.LinesOut},
		Example: component.Example{
			Script: example.Script(example.Rows("order", "2 bolts, 10 nuts"), example.Step{
				Type: "tExtractRegexFields", Columns: "qty:Integer part", Settings: `FIELD: "order", REGEX: "\"([0-9]+) ([a-z]+)\""`,
			}, example.Log),
			Prints: "2|bolts\n10|nuts\n",
		},
		Check: func(n *component.Node) component.Opener {
			e, expression := checkExtractor(n, true), n.Regex("REGEX")
			return func(r *component.Run) (component.Operator, error) {
				x, pattern := e.begin(r), expression.Get(r)
				return component.LaneFunc(func(l *component.Lane) component.Processor {
					m := &matchLane{extraction: x, lane: l, pattern: pattern, carrier: e.carry.For(l), out: l.Main.Emitter(), rejects: l.Rejects(n.Schema, e.die)}
					if m.unmatched = m.rejects; e.die { // a row without a match is never fatal
						m.unmatched = l.Rejects(n.Schema, false)
					}
					return m
				}), nil
			}
		},
	}
}

type matchLane struct {
	*extraction
	lane               *component.Lane
	pattern            *regex.Pattern
	carrier            *component.Carrier
	out                *component.Emitter
	rejects, unmatched *component.Rejects
	groups             []string
}

func (m *matchLane) Process(in *batch.Batch) error {
	before, ok := m.at.claimFor(m.rejects, m.lane, in)
	if !ok {
		return nil
	}
	view, short := m.carrier.View(in)
	for row := range m.lane.Rows(view) {
		if whole := textAt(in.Cols[m.field], row); whole.Valid {
			if err := m.extract(view, row, whole.V, before); err != nil {
				return err
			}
		}
	}
	return placed(m.lane, in, view, short)
}

func (m *matchLane) extract(view *batch.Batch, row int, whole string, before int64) error {
	matcher := m.pattern.Matcher(whole)
	if !matcher.Find() {
		reason := fmt.Errorf("%.80q does not match REGEX", whole)
		return m.unmatched.Add(view, row, reason, "", whole+" doesn't match regex:"+m.pattern.Source)
	}
	for more := true; more; more = matcher.Find() {
		m.groups = m.groups[:0]
		for group := range m.pattern.GroupCount() {
			m.groups = append(m.groups, matcher.Group(group+1).V)
		}
		for _, column := range m.targets {
			view.Cols[column].SetDefault(row)
		}
		err := m.fill(view, row, m.groups)
		for i, column := range m.targets[:min(len(m.targets), len(m.groups))] {
			if !matcher.Group(i+1).Valid && view.Cols[column].Storage == batch.InStrings {
				view.Cols[column].SetDefault(row)
			}
		}
		if err == nil {
			m.out.CopyRow(m.out.Add(view.Origin[row]), view, row)
			m.out.Emit()
		} else if err := rejectExtracted(m.rejects, view, row, err, before); err != nil {
			return err
		}
	}
	return nil
}
