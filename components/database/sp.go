package database

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func procedureSpec() *component.Spec {
	return anyVendor.spec("SP", component.Spec{
		Doc: "Calls a stored procedure or function, once or for each row. A failure is always fatal.",
		Settings: slices.Concat(SourceSettings, queryTimeout, []component.Setting{
			component.String("SP_NAME", "", "Its name, as SQL spells it.").Needed(),
			component.Flag("IS_FUNCTION", false, "Puts its result in RETURN."), component.ColumnName("RETURN", "The column for a function's result."),
			component.Table("SP_ARGS", "Its parameters, in order.", component.ColumnName("COLUMN", "The schema's column."),
				component.Choice("TYPE", "The direction. RECORDSET is no parameter: it takes the rows that the call returns.", "IN", "OUT", "INOUT", "RECORDSET"),
				component.Unsupported("ISCUSTOME", "Oracle's object types cannot be bound."), component.Inert("DBTYPE", "CUSTOME_TYPE", "CUSTOMENAME")),
			component.Plain("NLS_LANGUAGE", "NONE", "The language of an Oracle session."), component.Plain("NLS_TERRITORY", "NONE", "Its territory."),
			component.Inert("RETURN_BDTYPE"), noEncoding,
		}),
		Input: component.MaybeRows, Outputs: []component.Connector{component.Flow}, Traits: component.Traits{Effects: external},
		Example: procedureExample(),
		Check:   checkProcedure,
	})
}

// argument is a parameter of a procedure. in is the input's column that gives it, or -1.
type argument struct {
	column  *batch.Column
	in, out int
	sends   bool
}

// call is the SQL that runs a procedure.
type call struct {
	// before sets variables, and after reads them; either may be blank.
	before, main statement
	after        string
}

func checkProcedure(n *component.Node) component.Opener {
	source, name, timeout := anyVendor.Source(n), n.String("SP_NAME"), checkTimeout(n)
	from, recordSet, function := rowSchema(n), -1, n.Flag("IS_FUNCTION")
	var args []argument
	var results []int
	if function {
		results = append(results, n.Column("RETURN", n.Schema))
	}
	for _, row := range n.Table("SP_ARGS") {
		direction := row.Choice("TYPE")
		if direction == "RECORDSET" {
			recordSet = objectColumn(row, "COLUMN", n.Schema)
		} else if i := row.Column("COLUMN", n.Schema); i >= 0 {
			a := argument{column: &n.Schema[i], in: from.Index(n.Schema[i].Name), out: -1, sends: direction != "OUT"}
			if a.sends && a.in < 0 {
				row.Invalid("COLUMN", "the input has no column %s", a.column.Name)
			}
			if direction != "IN" {
				a.out, results = i, append(results, i)
			}
			args = append(args, a)
		}
	}
	if d := source.dialect; d != nil {
		if _, err := d.call("", function, false, args, recordSet >= 0); err != nil {
			n.Invalid("SP_ARGS", "%v", err)
		}
	}
	carry, locale := checkCarry(n, append(slices.Clone(results), recordSet)...), oracleLocale(n)
	return func(r *component.Run) (_ component.Operator, err error) {
		op := &procedure{carrier: carrier{carry.For(r.Lane), r}, results: results, recordSet: recordSet, seconds: timeout.Get(r)}
		op.start(r, from, true)
		if routine := name.Get(r); !r.Env.DryRun {
			if op.conn, err = source.Open(r); err != nil {
				return nil, err
			}
			if err := op.prepare(routine, function, args, locale); err != nil {
				op.conn.Release()
				return nil, err
			}
		}
		return op, nil
	}
}

func oracleLocale(n *component.Node) (settings string) {
	for _, name := range []string{"NLS_LANGUAGE", "NLS_TERRITORY"} {
		if value := n.Plain(name); value != "" && value != "NONE" {
			settings += " " + name + " = " + oracle().literal(value)
		}
	}
	return settings
}

// call writes the SQL. The outputs come back as one row: a function's result, then the OUT parameters.
func (d *Dialect) call(name string, function, isProcedure bool, args []argument, recordSet bool) (c call, err error) {
	var list, outputs, declarations []string
	for i, a := range args {
		variable, text := fmt.Sprintf("@jobscript%d", i), "?"
		binding := &c.main
		switch {
		case a.out < 0:
		case d == oracle():
			return c, errors.New("OUT parameters are not supported for Oracle; call a function")
		case d == postgres() && !a.sends && !isProcedure:
			continue
		case d == postgres() && !a.sends:
			text = "NULL"
		case d == mysql():
			text, binding, outputs = variable, &c.before, append(outputs, variable)
			declarations = append(declarations, variable+" = "+map[bool]string{true: "?", false: "NULL"}[a.sends])
		case d == mssql():
			text, binding, outputs = variable+" OUTPUT", &c.before, append(outputs, variable)
			declarations = append(declarations, variable+" "+d.columnType(a.column)+" = "+map[bool]string{true: "?", false: "NULL"}[a.sends])
		}
		if list = append(list, text); a.sends {
			binding.parameters = append(binding.parameters, parameter{source: a.in})
		}
	}
	return d.finishCall(c, name, strings.Join(list, ", "), function, isProcedure, declarations, outputs, recordSet)
}

func (d *Dialect) finishCall(c call, name, list string, function, isProcedure bool, declarations, outputs []string, recordSet bool) (call, error) {
	switch invocation := name + "(" + list + ")"; {
	case d.embedded:
		return c, errors.New("SQLite has no stored procedures")
	case d == postgres() && !isProcedure:
		c.main.sql = "SELECT * FROM " + invocation
	case d == mssql():
		if recordSet && (function || len(outputs) > 0) {
			return c, errors.New("for SQL Server, a call can have outputs or a RECORDSET, but not both")
		}
		if function {
			name, declarations, outputs = "@result = "+name, append(declarations, "@result SQL_VARIANT"), append([]string{"@result"}, outputs...)
		}
		if c.main.sql = "EXEC " + name + " " + list; len(outputs) > 0 {
			c.main.sql = "DECLARE " + strings.Join(declarations, ", ") + "; " + c.main.sql + "; SELECT " + strings.Join(outputs, ", ")
		}
		c.main.parameters, c.before = append(c.before.parameters, c.main.parameters...), statement{}
	case d == oracle() && recordSet:
		return c, errors.New("RECORDSET is not supported for Oracle")
	case function:
		c.main.sql = "SELECT " + invocation + " FROM DUAL"
	case d == oracle():
		c.main.sql = "BEGIN " + invocation + "; END;"
	default:
		if c.main.sql = "CALL " + invocation; len(outputs) > 0 {
			c.before.sql, c.after = "SET "+strings.Join(declarations, ", "), "SELECT "+strings.Join(outputs, ", ")
		}
	}
	return c, nil
}

type procedure struct {
	perRow
	call      call
	carrier   carrier
	results   []int
	recordSet int
	seconds   int
}

func (p *procedure) prepare(name string, function bool, args []argument, locale string) (err error) {
	c, isProcedure := p.conn, false
	if c.schema != "" && !strings.Contains(name, ".") {
		name = c.dialect.quote(c.schema) + "." + name
	}
	if c.dialect == oracle() && locale != "" {
		if _, err := c.Exec("ALTER SESSION SET" + locale + " NLS_NUMERIC_CHARACTERS = '.,'"); err != nil {
			return err
		}
	}
	if c.dialect == postgres() && !function {
		found, err := c.Query("SELECT 1 FROM pg_proc, parse_ident(?) AS parts WHERE prokind = 'p' AND proname = parts[cardinality(parts)] AND "+
			"CASE cardinality(parts) WHEN 1 THEN pg_function_is_visible(oid) ELSE pronamespace = to_regnamespace(quote_ident(parts[1])) END", name)
		if isProcedure = err == nil && found.rows > 0; fatalOnly(err) != nil {
			return err
		}
	}
	p.call, err = c.dialect.call(name, function, isProcedure, args, p.recordSet >= 0)
	return err
}

func rowValues(in *batch.Batch, row int) []lang.Object {
	values := make([]lang.Object, len(in.Cols))
	for i, v := range in.Cols {
		values[i] = lang.Detach(v.Get(row))
	}
	return values
}

func (p *procedure) Process(in *batch.Batch) error {
	rows, outputs := &RecordSet{}, &RecordSet{}
	if c := p.conn; c != nil {
		values := rowValues(in, 0)
		defer c.limitTo(p.seconds)()
		outcome := c.statement(p.ledgerIf(p.run.Node.Input != nil && len(p.results) == 0 && p.recordSet < 0), p.call.main.sql, func(ctx context.Context) (err error) {
			rows, outputs, err = p.invoke(ctx, values)
			return err
		})
		if err := p.conclude(in, 0, outcome); err != nil {
			return err
		}
	}
	return p.carrier.send(in, func(out *batch.Batch) error {
		if p.recordSet >= 0 {
			out.Cols[p.recordSet].Set(0, rows)
		}
		return p.fill(out, outputs)
	})
}

func (p *procedure) invoke(ctx context.Context, values []lang.Object) (rows, outputs *RecordSet, err error) {
	c, call := p.conn, &p.call
	if call.before.sql != "" {
		if _, err := c.session.exec(ctx, call.before.sql, call.before.arguments(nil, values)); err != nil {
			return nil, nil, err
		}
	}
	if len(p.results) == 0 && p.recordSet < 0 {
		_, err = c.session.exec(ctx, call.main.sql, call.main.arguments(nil, values))
		return nil, &RecordSet{}, err
	}
	if rows, err = c.readAll(ctx, call.main.sql, call.main.arguments(nil, values)); err != nil || call.after == "" {
		return rows, rows, err
	}
	outputs, err = c.readAll(ctx, call.after, nil)
	return rows, outputs, err
}

func (p *procedure) fill(out *batch.Batch, outputs *RecordSet) error {
	if outputs.rows == 0 {
		return nil
	}
	if len(outputs.columns) < len(p.results) {
		return fmt.Errorf("the call returned %d values for %d outputs", len(outputs.columns), len(p.results))
	}
	values := outputs.Texts()[0]
	for i, column := range p.results {
		t := outputs.target(i, p.run.Node.Schema[column].Name, out.Cols[column])
		if err := t.set(0, values[i].V, !values[i].Valid); err != nil {
			return err
		}
	}
	return nil
}
