package mapper

import "github.com/jobscript/jobscript/interp/component"

func (m *mapping) partitioning() *component.Partitioning {
	p := &component.Partitioning{Kind: component.RowWise}
	for _, l := range m.lookups {
		if l.probesWholeBatch && len(l.keys) > 0 {
			p.Joins = append(p.Joins, component.Join{Link: l.link, Columns: l.Keys, Keys: l.keys, Schema: l.keyColumns})
		}
	}
	return p
}
