package database

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

const external = lang.External

var (
	queryGlobal  = component.Global{Name: "QUERY", Type: lang.StringType, Doc: "The statement that was sent."}
	queryTimeout = []component.Setting{
		component.Flag("SET_QUERY_TIMEOUT", false, "Applies QUERY_TIMEOUT_IN_SECONDS."),
		component.Int("QUERY_TIMEOUT_IN_SECONDS", "30", "How long to wait for the server. The connection is closed after that."),
	}
)

// InputSpec describes the dialect's Input component. The caller adds an Example.
func (d *Dialect) InputSpec() *component.Spec {
	return d.spec("Input", component.Spec{
		Doc: "Reads the rows of a query. Columns are matched by position, and a Dynamic column takes those that the schema does not name.",
		Settings: slices.Concat(SourceSettings, queryTimeout, parameterSettings, []component.Setting{
			component.String("QUERY", "", "The query.").Needed(),
			component.Flag("TRIM_ALL_COLUMN", false, "Trims every String."),
			component.Table("TRIM_COLUMN", "The Strings to trim.", component.SchemaColumn, component.Flag("TRIM", false, "Trims this column.")),
			component.Unsupported("IS_CONVERT_XMLTYPE", "Select the column's getClobVal() instead."),
			component.Unsupported("NO_NULL_VALUES", "Use NVL in the query."),
			component.Unsupported("FORCE_CRS", ""),
			component.Inert("TABLE", "QUERYSTORE", "USE_CURSOR", "CURSOR_SIZE", "ENABLE_STREAM", "CONVERT_XMLTYPE", "CRS", "IMPORT"), noEncoding,
		}),
		Nulls:   component.AnyNulls,
		Outputs: []component.Connector{component.Flow},
		Globals: []component.Global{component.LinesOut, queryGlobal},
		Traits:  component.Traits{Mode: component.Parallel, Forgets: true},
		Example: prints("1|bolt\n", newParts, allParts, example.Log),
		Check:   d.checkInput,
	})
}

func checkTimeout(n *component.Node) (seconds component.Value[int]) {
	if n.Flag("SET_QUERY_TIMEOUT") {
		return n.Int("QUERY_TIMEOUT_IN_SECONDS")
	}
	return seconds
}

// limitTo changes the time-out until the returned function is called.
func (c *Connection) limitTo(seconds int) (restore func()) {
	if seconds <= 0 {
		return func() {}
	}
	swap := func(timeout time.Duration) (previous time.Duration) {
		c.mu.Lock()
		defer c.mu.Unlock()
		previous, c.timeout = c.timeout, timeout
		return previous
	}
	previous := swap(time.Duration(seconds) * time.Second)
	return func() { swap(previous) }
}

func (d *Dialect) checkInput(n *component.Node) component.Opener {
	if !slices.ContainsFunc(n.Out, func(l *component.Link) bool { return !l.Kind.IsTrigger() }) {
		n.Warnf(n.Span, "missing-link", "%s has no output link, so its query is not run", n.Name)
		return component.Action(func(*component.Run) error { return nil })
	}
	source := d.Source(n)
	source.mustExist = true
	query, timeout, trims := n.String("QUERY"), checkTimeout(n), make([]bool, len(n.Schema))
	var values []component.Value[lang.Object]
	for _, row := range checkParameters(n) {
		values = append(values, row.Object("PARAMETER_VALUE", nil))
	}
	for i, row := range n.PerColumn("TRIM_COLUMN", n.Schema) {
		trims[i] = n.Flag("TRIM_ALL_COLUMN") || row.Flag("TRIM")
	}
	lintQuery(n, source.dialect, query)
	return func(r *component.Run) (component.Operator, error) {
		sql, args, seconds := query.Get(r), make([]lang.Object, len(values)), timeout.Get(r)
		for i, value := range values {
			args[i] = value.Get(r)
		}
		r.SetGlobal("QUERY", sql)
		c, err := source.Open(r)
		if err != nil {
			return nil, err
		}
		defer c.limitTo(seconds)()
		k, err := c.openCursor(sql, args...)
		if err == nil && len(k.columns) == 0 {
			k.close()
			err = lang.NewThrowable(lang.SQLException, "the statement returns no rows; use a Row component for it")
		}
		if err != nil {
			c.Release()
			return nil, err
		}
		if c.dialect.embedded && othersMayWrite(n) { // a reader would lock the file against the others
			c.mu.Lock()
			k.park()
			c.mu.Unlock()
		}
		op := &input{cursor: k, schema: n.Schema, trims: trims}
		op.match()
		return op, nil
	}
}

// othersMayWrite reports whether anything in the subjob, such as a child job, may write to a database while n reads.
func othersMayWrite(n *component.Node) bool {
	return slices.ContainsFunc(n.Job.Nodes, func(other *component.Node) bool {
		return other.Subjob == n.Subjob && (other.Traits.Effects.Has(external) || other.Traits.Mode == component.RowByRow)
	})
}

// input reads a result on one thread and decodes it on all.
type input struct {
	cursor *cursor
	schema batch.Schema
	trims  []bool
	// places has, for each column of the result, the schema's column that takes it, or -1.
	places  []int
	layout  batch.Schema // of the Dynamic column
	claimed int64
}

func dbName(column *batch.Column) string { return cmp.Or(column.DBName, column.Name) }

// match pairs the result's columns with the schema's.
func (in *input) match() {
	columns, dynamic := in.cursor.columns, in.schema.Dynamic()
	in.places = slices.Repeat([]int{-1}, len(columns))
	if dynamic < 0 || !in.matchByName() {
		after := len(in.schema) - len(columns)
		for i := range columns {
			switch in.places[i] = -1; {
			case i < len(in.schema) && (dynamic < 0 || i < dynamic):
				in.places[i] = i
			case dynamic >= 0:
				in.places[i] = max(dynamic, i+after)
			}
		}
	}
	for i, c := range columns {
		if dynamic >= 0 && in.places[i] == dynamic {
			in.layout = append(in.layout, dynamicField(c, in.cursor.conn.dialect))
		}
	}
}

// matchByName leaves to the Dynamic column what the schema does not name. It fails if the result lacks a name.
func (in *input) matchByName() bool {
	found := 0
	for i, c := range in.cursor.columns {
		named := slices.IndexFunc(in.schema, func(own batch.Column) bool {
			return !own.IsDynamic() && (strings.EqualFold(dbName(&own), c.name) || strings.EqualFold(own.Name, c.name))
		})
		if named < 0 {
			in.places[i] = in.schema.Dynamic()
		} else if !slices.Contains(in.places, named) {
			in.places[i] = named
			found++
		}
	}
	return found == len(in.schema)-1
}

func dynamicField(c resultColumn, d *Dialect) batch.Column {
	field := batch.NewColumn(c.name, c.kind.javaType())
	field.DBType, field.DBMS, field.Length, field.Precision = c.typeName, d.Name, c.length, c.precision
	field.Pattern = map[kind]string{dateKind: dayPattern, timestampKind: secondPattern, instantKind: instantPattern}[c.kind]
	return field
}

func (in *input) NewReader(l *component.Lane) component.ChunkReader {
	r := &inputReader{input: in, lane: l, rows: batch.New(in.schema), targets: make([]target, len(in.places))}
	dynamic, fields := in.schema.Dynamic(), 0
	if dynamic >= 0 {
		r.rows.Cols[dynamic].SetLayout(in.layout)
	}
	for i, place := range in.places {
		if place < 0 {
			continue
		}
		t, from := target{vector: r.rows.Cols[place], name: in.schema[place].Name}, in.cursor.columns[i]
		if place == dynamic {
			t.vector, t.name = t.vector.Fields[fields], from.name
			fields++
		}
		t.decode = reading{from: from, zone: in.cursor.conn.zone, trim: in.trims[place], exact: place == dynamic}.decoder(t.vector.Type)
		r.targets[i] = t
	}
	return r
}

func (in *input) End() error {
	in.Abort()
	return nil
}

func (in *input) Abort() {
	in.cursor.conn.Release()
	in.cursor.close()
}

type inputReader struct {
	*input
	lane    *component.Lane
	chunk   chunk
	first   int64
	rows    *batch.Batch
	targets []target
}

func (r *inputReader) Claim() (bool, error) {
	if !r.lane.Recycles() {
		r.chunk.data = make([]byte, 0, len(r.chunk.data)+len(r.chunk.data)/64)
	}
	err := r.cursor.read(&r.chunk)
	r.first, r.claimed = r.claimed, r.claimed+int64(r.chunk.rows)
	return r.chunk.rows > 0, err
}

func (r *inputReader) Emit() (err error) {
	data := r.chunk.data
	for done := 0; done < r.chunk.rows && err == nil && !r.lane.Stopped(); {
		r.reset(min(r.lane.BatchRows(), r.chunk.rows-done), r.first+int64(done))
		data, err = r.decode(data)
		if done += r.rows.Len(); done == r.chunk.rows {
			r.lane.LastBatch()
		}
		if r.lane.Main.Send(r.rows); err != nil {
			r.lane.Place(r.first + int64(done))
		}
	}
	return err
}

// reset numbers the rows of a batch, and fills the columns that the result does not.
func (r *inputReader) reset(rows int, first int64) {
	r.rows.Resize(rows)
	for row := range rows {
		r.rows.Origin[row] = first + int64(row)
	}
	for i, column := range r.rows.Cols {
		if column.Storage == batch.InFields {
			clear(column.Null)
		} else if !slices.Contains(r.places, i) {
			for row := range rows {
				column.SetDefault(row)
			}
		}
	}
}

// decode fills the batch, or cuts it short of a row that does not fit the schema.
func (r *inputReader) decode(data []byte) (rest []byte, err error) {
	for row := range r.rows.Len() {
		for i := range r.targets {
			text, null, rest := cutValue(data)
			if data = rest; r.targets[i].vector == nil {
				continue
			}
			if err := r.targets[i].set(row, text, null); err != nil {
				r.rows.Resize(row)
				return nil, err
			}
		}
	}
	return data, nil
}
