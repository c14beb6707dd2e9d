package couchdb

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

const defaultPageSize = 20_000

var pageSizeSetting = component.Int("PAGE_SIZE", "20000", "The most rows to ask for in one request.")

func querySettings() []component.Setting {
	return []component.Setting{
		component.Java("STARTKEY", "", `The first key. A String is a JSON string; an array key is new Object[] {"a", 1} or a List.`),
		component.Java("ENDKEY", "", "The last key."),
		component.String("STARTKEY_DOCID", "", "The first document among those with the start key."),
		component.String("ENDKEY_DOCID", "", "The last document among those with the end key."),
		component.Flag("ISREDUCE", false, "Applies the view's reduce function."),
		component.Flag("GROUP", false, "Reduces to a row for each key, instead of to a single row."),
		component.Int("GROUP_LEVEL", "", "How many items of an array key to group by; blank for all."),
		component.Flag("INCLUDE_DOCS", true, "Fills jsonDoc with the document that emitted each row."),
		component.Flag("DESCENDING", false, "Reads backwards. The start key is then the greater one."),
		component.Flag("ADD_OPTION", false, "Adds OPTIONS to the query."),
		component.Table("OPTIONS", "More parameters of the query. They win over the other settings, except that ISREDUCE and GROUP_LEVEL win over them.",
			component.String("PARAMETER", "", "A parameter of CouchDB's views, such as skip or keys.").Needed(),
			component.Java("VALUE", "", "Its value.").Needed()),
		component.Int("LIMIT", "", "The most rows to read; blank for all.").InTalend("10000"),
		pageSizeSetting,
	}
}

// queryPlan holds the settings that become the parameters of a query.
type queryPlan struct {
	options         []option
	limit, pageSize component.Value[int]
}

// option is one parameter. Later ones win.
type option struct {
	name  func(*component.Run) string
	value func(*component.Run) lang.Object
}

func (p *queryPlan) add(name string, value func(*component.Run) lang.Object) {
	p.options = append(p.options, option{func(*component.Run) string { return name }, value})
}

func (p *queryPlan) addFlag(name string, on bool) {
	p.add(name, func(*component.Run) lang.Object { return on })
}

func reduces(n *component.Node) bool { return n.Flag("QUERY_BY_VIEW") && n.Flag("ISREDUCE") }

func checkQuery(n *component.Node) *queryPlan {
	p := &queryPlan{limit: n.Int("LIMIT"), pageSize: store.Positive(n.Settings, "PAGE_SIZE")}
	for _, name := range []string{"STARTKEY", "ENDKEY", "STARTKEY_DOCID", "ENDKEY_DOCID"} {
		if value := n.Object(name, nil); value.IsSet() {
			p.add(strings.ToLower(name), value.Get)
		}
	}
	p.addFlag("include_docs", !reduces(n) && n.Flag("INCLUDE_DOCS"))
	p.addFlag("descending", n.Flag("DESCENDING"))
	if n.Flag("ADD_OPTION") {
		for _, row := range n.Table("OPTIONS") {
			p.options = append(p.options, option{component.Parsed(row, "PARAMETER", optionName).Get, row.Object("VALUE", nil).Get})
		}
	}
	if n.Flag("QUERY_BY_VIEW") {
		p.addFlag("reduce", reduces(n))
	}
	if reduces(n) && n.Flag("GROUP") {
		if level := n.Int("GROUP_LEVEL"); level.IsSet() {
			p.add("group_level", func(r *component.Run) lang.Object { return int64(level.Get(r)) })
		} else {
			p.addFlag("group", true)
		}
	}
	return p
}

// optionName refuses a misspelt parameter, which the server would ignore.
func optionName(name string) (string, error) {
	known := []string{
		"key", "keys", "startkey", "endkey", "startkey_docid", "endkey_docid", "inclusive_end", "limit", "skip", "descending", "sorted",
		"reduce", "group", "group_level", "include_docs", "conflicts", "attachments", "att_encoding_info", "stale", "stable", "update", "update_seq",
	}
	if usual := strings.NewReplacer("_key", "key", "_doc_id", "_docid").Replace(name); slices.Contains(known, usual) {
		return usual, nil
	}
	return "", fmt.Errorf("%q is not a parameter of a view; they are %s", name, strings.Join(known, ", "))
}

func (p *queryPlan) query(r *component.Run, db *database) (*query, error) {
	q := &query{db: db, options: map[string]json.RawMessage{}, limit: p.limit.Or(r, unlimited), pageSize: p.pageSize.Or(r, defaultPageSize)}
	style, err := datesAs(gsonDatePattern, time.Local)
	if err != nil {
		return nil, err
	}
	for _, o := range p.options {
		name, value := o.name(r), o.value(r)
		if value == nil { // as in Talend, a null leaves the parameter out
			continue
		}
		if q.options[name], err = style.AppendObject(nil, value); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	if limit := q.options["limit"]; limit != nil {
		q.limit, err = strconv.Atoi(gjson.ParseBytes(limit).String())
	}
	if err != nil || q.limit < 0 {
		return nil, errors.New("the limit must be a whole number of 0 or more")
	}
	return q, nil
}

// gsonDatePattern is how Talend's CouchDB client writes a date.
const gsonDatePattern = "MMM d, yyyy h:mm:ss a"
