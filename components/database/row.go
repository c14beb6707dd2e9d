package database

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	dieOnError  = component.Flag("DIE_ON_ERROR", false, "Fails at the first row that the database refuses, instead of rejecting it.")
	commitEvery = component.Int("COMMIT_EVERY", "10000", "How many rows make a transaction on the component's own connection; 0 commits at once.")

	parameterSettings = []component.Setting{
		component.Flag("USE_PREPAREDSTATEMENT", false, "Binds the parameters. It is implied when a script gives only the table."),
		component.Table("SET_PREPAREDSTATEMENT_PARAMETERS", "A value for each `?` of the query.",
			component.Plain("PARAMETER_INDEX", "", "Which `?`, counted from 1."),
			component.Plain("PARAMETER_TYPE", "", "Null binds a null. Otherwise the value's own type counts."),
			component.Java("PARAMETER_VALUE", "", "The value.")),
	}
	changeGlobals = []component.Global{
		component.IntGlobal("NB_LINE_INSERTED", "The number of rows that the database inserted."),
		component.IntGlobal("NB_LINE_UPDATED", "The number of rows that the database updated."),
		component.IntGlobal("NB_LINE_DELETED", "The number of rows that the database deleted."),
		component.IntGlobal("NB_LINE_REJECTED", "The number of rows sent to the reject link."),
	}
)

// changes counts what the database says it did.
type changes struct{ inserted, updated, deleted int64 }

func (c *changes) add(more changes) {
	c.inserted, c.updated, c.deleted = c.inserted+more.inserted, c.updated+more.updated, c.deleted+more.deleted
}

func (c *changes) publish(l *ledger) {
	for i, count := range []int64{c.inserted, c.updated, c.deleted, l.settled[rejected]} {
		l.run.SetGlobal(changeGlobals[i].Name, int32(count))
	}
}

// checkParameters returns the rows of the parameter table in the order of their indexes. A null's row has no value.
func checkParameters(n *component.Node) []component.Settings {
	if n.Given("USE_PREPAREDSTATEMENT") && !n.Flag("USE_PREPAREDSTATEMENT") {
		return nil
	}
	rows := n.Table("SET_PREPAREDSTATEMENT_PARAMETERS")
	ordered, seen := slices.Clone(rows), make([]bool, len(rows))
	for i, row := range rows {
		index, err := i+1, error(nil)
		if row.Given("PARAMETER_INDEX") {
			index, err = strconv.Atoi(strings.TrimSpace(row.Plain("PARAMETER_INDEX")))
		}
		if err != nil || index < 1 || index > len(rows) || seen[index-1] {
			row.Invalid("PARAMETER_INDEX", "the indexes must be the numbers from 1 to %d, each once", len(rows))
			continue
		}
		if row.Plain("PARAMETER_TYPE") == "Null" {
			row.Values = nil
		}
		ordered[index-1], seen[index-1] = row, true
	}
	return ordered
}

// RowSpec describes the dialect's Row component. The caller adds an Example.
func (d *Dialect) RowSpec() *component.Spec {
	return d.spec("Row", component.Spec{
		Doc: "Runs a SQL statement, once or for each row. Bind values with parameters instead of adding them to the text.",
		Settings: slices.Concat(SourceSettings, queryTimeout, parameterSettings, []component.Setting{
			component.String("QUERY", "", "The statement.").Needed(), dieOnError, commitEvery,
			component.Flag("PROPAGATE_RECORD_SET", false, "Puts the query's rows in RECORD_SET_COLUMN, for tParseRecordSet."),
			component.ColumnName("RECORD_SET_COLUMN", "An Object column of the schema."),
			component.Choice("USE_NB_LINE", "The variable that counts the changed rows.", "NONE", "NB_LINE_INSERTED", "NB_LINE_UPDATED", "NB_LINE_DELETED"),
			component.Flag("IDENTITY_INSERT", false, "Lets SQL Server take values for TABLE's identity column."),
			component.String("TABLE", "", "The table for IDENTITY_INSERT."),
			component.Flag("USE_TRANSACTION", true, "false commits each statement at once."),
			component.Inert("QUERYSTORE", "USE_NB_LINE_NOTE"), noEncoding,
		}),
		Input: component.MaybeRows, Outputs: []component.Connector{component.Flow, component.Reject},
		Globals: append([]component.Global{queryGlobal}, changeGlobals...),
		Traits:  component.Traits{Effects: external},
		Example: prints("1|bolt\n", newParts, allParts, example.Log),
		Check:   d.checkRow,
	})
}

// perRow is what the components that talk to the database for each row have in common.
type perRow struct {
	ledger
	changes
	conn    *Connection // nil in a dry run that has nothing to read
	rejects *component.Rejects
	die     bool
	// accounted says that the component writes its input, so that a failure is followed by the ledger.
	accounted   bool
	commitEvery int64
	// cleanUp runs before the last commit.
	cleanUp func() error
}

func (p *perRow) start(r *component.Run, from batch.Schema, die bool) {
	p.run, p.die, p.rejects = r, die, r.Rejects(from, die)
}

// conclude deals with the outcome of a row, and commits when that is due.
func (p *perRow) conclude(in *batch.Batch, row int, outcome error) error {
	if p.received++; outcome != nil {
		answer := rowFault(outcome)
		if answer == nil {
			return outcome
		}
		p.refuse(p.die, p.rejects.Linked())
		p.run.SetGlobal("ERROR_MESSAGE", answer.message)
		if err := p.rejects.Add(in, row, answer, answer.state, component.AtLine(answer, p.received-1)); err != nil {
			return err
		}
	}
	if p.commitsItself() && p.received%p.commitEvery == 0 {
		return p.conn.commit()
	}
	return nil
}

func (p *perRow) commitsItself() bool { return p.conn != nil && p.conn.name == "" && p.commitEvery > 0 }

// ledgerIf returns nil for a statement that writes no row of the input.
func (p *perRow) ledgerIf(writes bool) *ledger {
	if writes {
		p.accounted = p.run.Node.Input != nil
		return &p.ledger
	}
	return nil
}

func (p *perRow) End() error {
	if p.publish(&p.ledger); p.conn == nil {
		return nil
	}
	if p.cleanUp != nil {
		if err := p.cleanUp(); err != nil {
			return err
		}
	}
	if p.conn.name == "" {
		if err := p.conn.commit(); err != nil {
			return err
		}
	}
	p.conn.Release()
	return nil
}

func (p *perRow) Abort() {
	if p.conn == nil {
		return
	}
	if p.conn.Release(); p.cleanUp != nil && p.conn.name != "" {
		_ = p.cleanUp() // the first failure is the one to report
	}
	p.conn.mu.Lock()
	defer p.conn.mu.Unlock()
	if p.reported = true; p.accounted {
		p.report()
	}
}

// allowIdentity lets SQL Server take values for a table's identity column until the component ends.
func (p *perRow) allowIdentity(table tableName) error {
	if p.conn.dialect != mssql() {
		return nil
	}
	set := func(state string) error {
		_, err := p.conn.Exec("SET IDENTITY_INSERT " + p.conn.dialect.table(table) + state)
		return err
	}
	p.cleanUp = func() error { return set(" OFF") }
	return set(" ON")
}

// carrier sends a row on as the component's schema, with the columns that the database filled in.
type carrier struct {
	*component.Carrier
	run *component.Run
}

func checkCarry(n *component.Node, filled ...int) *component.Carry {
	from := rowSchema(n)
	return n.NewCarry(from, n.Schema, func(i int) int {
		if slices.Contains(filled, i) {
			return -1
		}
		return from.Index(n.Schema[i].Name)
	})
}

// rowSchema is the schema of what a MaybeRows component is given.
func rowSchema(n *component.Node) batch.Schema {
	if n.Input == nil {
		return n.Schema
	}
	return n.Input.Schema
}

func (c carrier) send(in *batch.Batch, fill func(out *batch.Batch) error) error {
	out, err := c.View(in)
	if err == nil {
		err = fill(out)
	}
	if err == nil {
		c.run.Main.Send(out)
	}
	return err
}

type rowOperator struct {
	perRow
	carrier   carrier
	query     func() lang.Object
	args      []func() lang.Object
	recordSet int
	counter   *int64
	seconds   int
}

func (d *Dialect) checkRow(n *component.Node) component.Opener {
	source := d.Source(n)
	query, every, timeout, counted := n.RowExpr(n.Text("QUERY"), lang.StringType, nil), n.Int("COMMIT_EVERY"), checkTimeout(n), n.Choice("USE_NB_LINE")
	var values []javaValue
	for _, row := range checkParameters(n) {
		values = append(values, javaValue{row.RowExpr("PARAMETER_VALUE", nil)})
	}
	recordSet, die, transactional, crowded := -1, n.Flag("DIE_ON_ERROR"), n.Flag("USE_TRANSACTION"), source.crowded(n)
	if n.Flag("PROPAGATE_RECORD_SET") && n.Output("FLOW") != nil {
		recordSet = objectColumn(n.Settings, "RECORD_SET_COLUMN", n.Schema)
	}
	var identityTable component.Value[string]
	if n.Flag("IDENTITY_INSERT") {
		identityTable = n.String("TABLE")
	}
	var carry *component.Carry
	if n.Output("FLOW") != nil {
		carry = checkCarry(n, recordSet)
	} else {
		carry = n.CarryByName(rowSchema(n), rowSchema(n))
	}
	return func(r *component.Run) (_ component.Operator, err error) {
		op := &rowOperator{carrier: carrier{carry.For(r.Lane), r}, query: javaValue{query}.compile(r), recordSet: recordSet, seconds: timeout.Get(r)}
		op.start(r, rowSchema(n), die)
		op.commitEvery = int64(every.Get(r))
		op.counter = map[string]*int64{"NB_LINE_INSERTED": &op.inserted, "NB_LINE_UPDATED": &op.updated, "NB_LINE_DELETED": &op.deleted}[counted]
		for _, value := range values {
			op.args = append(op.args, value.compile(r))
		}
		if r.Env.DryRun && recordSet < 0 {
			return op, nil
		}
		table := identityTable.Get(r)
		// A statement that runs once needs no transaction, and some, such as VACUUM, refuse one.
		if op.conn, err = source.openWriter(r, op.commitEvery <= 0 || !transactional || n.Input == nil, crowded); err != nil {
			return nil, err
		}
		if table != "" {
			if err := op.allowIdentity(tableName{op.conn.schema, table}); err != nil {
				op.conn.Release()
				return nil, err
			}
		}
		return op, nil
	}
}

// openWriter is open, except that a SQLite file with several writers is not kept locked.
func (s *Source) openWriter(r *component.Run, autoCommit, crowded bool) (*Connection, error) {
	c, err := s.open(r, autoCommit)
	if err == nil && c.name == "" && c.dialect.embedded && crowded && !c.readOnly {
		c.autoCommit = true
	}
	return c, err
}

func (op *rowOperator) Process(in *batch.Batch) error {
	sql, args := lang.ToString(op.query()), make([]lang.Object, len(op.args))
	for i, arg := range op.args {
		args[i] = arg()
	}
	op.run.SetGlobal("QUERY", sql)
	rows, outcome := op.execute(sql, args)
	if outcome != nil && op.run.Node.Input == nil && !op.die && !op.rejects.Linked() && rowFault(outcome) != nil {
		op.run.Skip(outcome) // there is no row to drop
		return nil
	}
	if err := op.conclude(in, 0, outcome); err != nil || outcome != nil {
		return err
	}
	return op.carrier.send(in, func(out *batch.Batch) error {
		if op.recordSet >= 0 {
			out.Cols[op.recordSet].Set(0, rows)
		}
		return nil
	})
}

func (op *rowOperator) execute(sql string, args []lang.Object) (rows *RecordSet, err error) {
	c := op.conn
	if c == nil {
		return nil, nil
	}
	verbs := c.dialect.syntax.Verbs(sql)
	reads := len(verbs) == 1 && verbs[0] == "SELECT"
	if c.readOnly && !reads {
		return &RecordSet{}, nil
	}
	l := op.ledgerIf(slices.ContainsFunc(verbs, func(verb string) bool { return slices.Contains(writingVerbs, verb) }))
	defer c.limitTo(op.seconds)()
	err = c.statement(l, sql, func(ctx context.Context) (err error) {
		if op.recordSet >= 0 {
			rows, err = c.readAll(ctx, sql, args)
			return err
		}
		changed, err := c.session.exec(ctx, sql, args)
		if op.counter != nil && err == nil {
			*op.counter += changed
		}
		return err
	})
	return rows, err
}
