package database

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// javaValue is an expression that runs for each row; a blank one is null.
type javaValue struct{ unit *typed.Unit }

func (v javaValue) compile(r *component.Run) func() lang.Object {
	if v.unit == nil {
		return func() lang.Object { return nil }
	}
	return lang.As[lang.Object](r.Java.Expr(v.unit))
}

// RecordSet is the whole result of a query, in memory.
type RecordSet struct {
	columns []resultColumn
	zone    *time.Location
	chunk
}

var resultSetClass = lang.NewClass("java.sql.ResultSet")

// JavaClass implements [lang.Instance].
func (s *RecordSet) JavaClass() *lang.Class { return resultSetClass }

// Query returns the rows of a query whose parameters are marked ?.
func (c *Connection) Query(sql string, args ...lang.Object) (rows *RecordSet, err error) {
	err = c.statement(nil, sql, func(ctx context.Context) (err error) {
		rows, err = c.readAll(ctx, sql, args)
		return err
	})
	return rows, err
}

func (c *Connection) readAll(ctx context.Context, sql string, args []lang.Object) (*RecordSet, error) {
	found, err := c.session.query(ctx, sql, args)
	if err != nil {
		return nil, err
	}
	defer found.close()
	s := &RecordSet{columns: found.columns(), zone: c.zone}
	for {
		values, err := found.next()
		if values == nil {
			return s, err
		}
		s.add(values)
	}
}

// Names lists the names of the columns.
func (s *RecordSet) Names() []string {
	names := make([]string, len(s.columns))
	for i, c := range s.columns {
		names[i] = c.name
	}
	return names
}

// Texts returns each value of each row as the server spelled it.
func (s *RecordSet) Texts() [][]lang.Opt[string] {
	rows, data := make([][]lang.Opt[string], s.rows), s.data
	for i := range rows {
		rows[i] = make([]lang.Opt[string], len(s.columns))
		for j := range s.columns {
			text, null, rest := cutValue(data)
			rows[i][j], data = lang.Opt[string]{V: text, Valid: !null}, rest
		}
	}
	return rows
}

// first returns the first value, or "".
func (s *RecordSet) first() string {
	if s.rows == 0 {
		return ""
	}
	text, _, _ := cutValue(s.data)
	return text
}

// target reads one of the set's columns into a vector.
func (s *RecordSet) target(column int, name string, v *batch.Vector) target {
	return target{vector: v, name: name, decode: reading{from: s.columns[column], zone: s.zone}.decoder(v.Type)}
}

// find looks a column up by its name, or by its number counted from 1.
func (s *RecordSet) find(key lang.Object) (int, error) {
	i := slices.IndexFunc(s.columns, func(c resultColumn) bool { return strings.EqualFold(c.name, lang.ToString(key)) })
	if number, ok := key.(int32); ok && int(number) <= len(s.columns) {
		i = int(number) - 1
	}
	if i < 0 {
		return 0, lang.NewThrowable(lang.SQLException, "the record set has no column %s, only %s", lang.ToString(key), strings.Join(s.Names(), ", "))
	}
	return i, nil
}

func objectColumn(s component.Settings, setting string, schema batch.Schema) int {
	i := s.Column(setting, schema)
	if i >= 0 && schema[i].Type.Class != lang.ObjectClass {
		s.Invalid(setting, "the column %s must be an id_Object to hold a record set", schema[i].Name)
	}
	return i
}

func parseRecordSetSpec() *component.Spec {
	return &component.Spec{
		Name: "tParseRecordSet", Doc: "Sends on the rows of a record set that a Row or SP component put in a column.",
		Settings: []component.Setting{
			component.ColumnName("RECORDSET_FIELD", "The input column that holds the record set."),
			component.Table("ATTRIBUTE_TABLE", "Where each column comes from. One without a row takes the set's column of its own name.",
				component.SchemaColumn, component.Java("VALUE", "", "The name of the set's column, or its number. Blank keeps the input's value.")),
		},
		Input: component.Rows, Outputs: []component.Connector{component.Flow}, Globals: []component.Global{component.LinesOut},
		Traits: component.Traits{Mode: component.InOrder},
		Example: prints("bolt\n", newParts,
			example.Step{
				Type: "tDBRow", Columns: "found:Object",
				Settings: onShop + `QUERY: "\"SELECT * FROM parts\"", PROPAGATE_RECORD_SET: "true", RECORD_SET_COLUMN: "found"`,
			},
			example.Step{Type: "tParseRecordSet", Settings: `RECORDSET_FIELD: "found"`, Columns: "name"}, example.Log),
		Check: checkParseRecordSet,
	}
}

func checkParseRecordSet(n *component.Node) component.Opener {
	from := n.InputSchema()
	field, keys := objectColumn(n.Settings, "RECORDSET_FIELD", from), make([]component.Value[lang.Object], len(n.Schema))
	listed, filled := make([]bool, len(n.Schema)), []int{}
	for i, row := range n.PerColumn("ATTRIBUTE_TABLE", n.Schema) {
		if keys[i], listed[i] = row.Object("VALUE", nil), row.Given("VALUE"); keys[i].IsSet() || !listed[i] && from.Index(n.Schema[i].Name) < 0 {
			filled = append(filled, i)
		}
	}
	carry, defaults := checkCarry(n, filled...), n.Defaults(n.Schema)
	return func(r *component.Run) (component.Operator, error) {
		p := &recordSetParser{run: r, field: field, carry: carry, out: r.Main.Emitter()}
		for _, i := range filled {
			p.fills = append(p.fills, fill{column: i, key: keys[i].Or(r, n.Schema[i].Name), fallback: defaults[i].Get(r)})
		}
		return p, nil
	}
}

type recordSetParser struct {
	component.NoEnd
	run   *component.Run
	field int
	carry *component.Carry
	fills []fill
	out   *component.Emitter
}

type fill struct {
	column        int
	key, fallback lang.Object
}

func (p *recordSetParser) Process(in *batch.Batch) error {
	for row := range p.run.Rows(in) {
		set, ok := in.Cols[p.field].Get(row).(*RecordSet)
		if !ok {
			return errors.New("RECORDSET_FIELD holds no record set; set PROPAGATE_RECORD_SET on the component that runs the query")
		}
		if set.rows > 0 {
			if err := p.parse(set, in, row); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *recordSetParser) parse(set *RecordSet, in *batch.Batch, row int) (err error) {
	sources, targets := make([]int, len(p.fills)), make([]target, len(p.fills))
	for i, f := range p.fills {
		if sources[i], err = set.find(f.key); err != nil {
			return err
		}
		targets[i] = set.target(sources[i], p.carry.To[f.column].Name, p.out.Cols[f.column])
	}
	for _, values := range set.Texts() {
		out := p.out.Add(in.Origin[row])
		for i, source := range p.carry.Sources {
			if source >= 0 && in.Cols[source].Storage == p.out.Cols[i].Storage {
				p.out.Cols[i].Copy(out, in.Cols[source], row)
			}
		}
		for i, f := range p.fills {
			if value := values[sources[i]]; !value.Valid && f.fallback != nil {
				targets[i].vector.Set(out, f.fallback)
			} else if err := targets[i].set(out, value.V, !value.Valid); err != nil {
				return err
			}
		}
		if !p.out.Emit() {
			break
		}
	}
	return nil
}
