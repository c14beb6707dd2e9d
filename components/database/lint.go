package database

import (
	"slices"
	"strings"

	"github.com/jobscript/jobscript/components/database/sqltext"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

// lintQuery compares a constant query's SELECT list with the schema.
func lintQuery(n *component.Node, d *Dialect, query component.Value[string]) {
	sql, constant := query.Constant()
	if !constant || len(n.Schema) == 0 {
		return
	}
	var syntax sqltext.Syntax
	if d != nil {
		syntax = d.syntax
	}
	items, at := syntax.SelectList(sql), n.At("QUERY")
	switch dynamic := n.Schema.Dynamic(); {
	case items == nil || slices.ContainsFunc(items, func(item sqltext.Item) bool { return item.Star }):
	case dynamic >= 0:
		n.Warnf(at, "dynamic-star", "the query has no *, so the Dynamic column %s will not follow changes to the table", n.Schema[dynamic].Name)
	case len(items) < len(n.Schema):
		n.Warnf(at, "select-mismatch", "the query selects %d columns and the schema has %d, so %s is never filled", len(items), len(n.Schema), n.Schema[len(items)].Name)
	case len(items) > len(n.Schema):
		n.Warnf(at, "select-mismatch", "the query selects %d columns and the schema has %d, so the last are ignored", len(items), len(n.Schema))
	default:
		for i, item := range items {
			named := func(c batch.Column) bool {
				return strings.EqualFold(c.Name, item.Name) || item.Name != "" && strings.EqualFold(c.DBName, item.Name)
			}
			if j := slices.IndexFunc(n.Schema, named); j >= 0 && !named(n.Schema[i]) && !strings.EqualFold(items[j].Name, item.Name) {
				n.Warnf(at, "select-mismatch", "columns are matched by position, so the query's %s fills the schema's %s", item.Name, n.Schema[i].Name)
				return
			}
		}
	}
}

// isA reports whether a component is of one of these kinds, such as Output, whatever its vendor.
func isA(n *component.Node, kinds ...string) bool {
	return slices.ContainsFunc(kinds, func(kind string) bool { return n.Spec.Name == "tDB"+kind })
}

var writingVerbs = []string{"INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE"}

func writes(n *component.Node) bool {
	if isA(n, "Row") {
		query := strings.ToUpper(strings.TrimLeft(studioProperties(n).Get("QUERY"), "\" \t\r\n"))
		return slices.ContainsFunc(writingVerbs, func(verb string) bool { return strings.HasPrefix(query, verb) })
	}
	return isA(n, "Output", "SCD", "BulkExec", "OutputBulkExec")
}

// lintUncommitted warns of a connection that is written through and never committed.
func lintUncommitted(connection *component.Node, d *Dialect) {
	var writer *component.Node
	for _, n := range connection.Job.Nodes {
		switch {
		case !strings.HasPrefix(n.Spec.Name, "tDB") || sharedName(n) != connection.Name:
		case isA(n, "Commit"), isA(n, "Close") && (d == nil || d.closeCommits),
			isA(n, "Row") && strings.Contains(strings.ToUpper(studioProperties(n).Get("QUERY")), "COMMIT"):
			return
		case writer == nil && writes(n):
			writer = n
		}
	}
	if writer != nil {
		connection.Warnf(connection.Span, "uncommitted", "%s writes through %s, which is never committed; add a commit component, or set AUTO_COMMIT",
			writer.Name, connection.Name)
	}
}

// neighbours lists the other components of a subjob that may write while n is open.
func neighbours(n *component.Node) []*component.Node {
	return slices.DeleteFunc(slices.Clone(n.Job.Nodes), func(other *component.Node) bool {
		return other == n || other.Subjob != n.Subjob || !isA(other, "Output", "Row", "SP", "SCD", "Commit", "Rollback")
	})
}

// crowded reports whether other components of the subjob may write to the same SQLite file through another connection.
func (s *Source) crowded(n *component.Node) bool {
	return slices.ContainsFunc(neighbours(n), func(other *component.Node) bool {
		d := dialectOf(other)
		return (d == nil || d.embedded) && (s.shared == nil || sharedName(other) != s.shared.Name)
	})
}
