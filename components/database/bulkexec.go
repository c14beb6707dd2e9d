package database

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	mysqldriver "github.com/go-sql-driver/mysql"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func bulkLoadSettings() []component.Setting {
	return slices.Concat(SourceSettings, tableSettings, bulkFileSettings, []component.Setting{
		component.Choice("DATA_ACTION", "What MySQL does with a row whose key exists.", "INSERT", "REPLACE", "IGNORE"),
		component.Table("FORCENOTNULL", "The columns in which PostgreSQL takes NULLSTRING as text.", component.SchemaColumn,
			component.Flag("FORCENOTNULL", false, "Applies to this column.")),
		component.Unsupported("OIDS", "PostgreSQL no longer has them."), component.Inert("USE_STDIN"),
	})
}

const exampleLoad = onPostgres + createParts + `, FILENAME: "\"parts.csv\""`

func bulkExecSpec() *component.Spec {
	return anyVendor.spec("BulkExec", component.Spec{
		Doc: "Loads a file into a table with PostgreSQL's COPY or MySQL's LOAD DATA. " +
			"A bad row fails the whole load in PostgreSQL; MySQL's warnings are reported as lost data.",
		Settings: bulkLoadSettings(), Globals: changeGlobals[:1], Traits: component.Traits{Effects: external},
		Example: loadExample(),
		Check: func(n *component.Node) component.Opener {
			p := checkBulkLoad(n)
			if i := n.Schema.Dynamic(); i >= 0 {
				n.Errorf(n.Schema[i].Span, "dynamic-column", "%s gets no rows to learn a Dynamic column from; use an OutputBulkExec", n.Name)
			}
			return component.Action(func(r *component.Run) error {
				if r.Env.DryRun {
					return nil
				}
				table, file := p.table.resolve(r), p.file(r)
				c, err := p.source.open(r, false)
				if err != nil {
					return err
				}
				defer c.Release()
				return p.load(r, c, table, file, n.Schema)
			})
		},
	})
}

func outputBulkExecSpec() *component.Spec {
	return anyVendor.spec("OutputBulkExec", component.Spec{
		Doc:      "Writes its rows to a file, with ISO dates, and then loads it as BulkExec does. For PostgreSQL, an Output is as fast and needs no file.",
		Settings: slices.Concat(bulkLoadSettings(), bulkWriteSettings), Input: component.Rows | component.ByName,
		Globals: []component.Global{component.LinesIn, changeGlobals[0]}, Traits: component.Traits{Mode: component.InOrder, Forgets: true},
		Example: needsPostgres(someParts(), then("tDBOutputBulkExec", exampleLoad, "")),
		Check: func(n *component.Node) component.Opener {
			p, options := checkBulkLoad(n), checkBulkWrite(n)
			return func(r *component.Run) (_ component.Operator, err error) {
				if r.Env.DryRun {
					return component.PassThrough, nil
				}
				op := &bulkLoader{plan: p, table: p.table.resolve(r), file: p.file(r), schema: n.Schema}
				if op.conn, err = p.source.open(r, false); err != nil {
					return nil, err
				}
				if op.bulkWriter, err = newBulkWriter(r, op.conn.dialect, op.file, options, true); err != nil {
					op.conn.Release()
					return nil, err
				}
				return op, nil
			}
		},
	})
}

type bulkLoader struct {
	*bulkWriter
	plan   *bulkPlan
	conn   *Connection
	table  tableName
	file   bulkFile
	schema batch.Schema
}

func (b *bulkLoader) Process(in *batch.Batch) error {
	b.schema, _ = batch.Flatten(b.run.Node.Schema, in)
	return b.bulkWriter.Process(in)
}

func (b *bulkLoader) End() error {
	defer b.conn.Release()
	if err := b.bulkWriter.End(); err != nil || b.schema.Dynamic() >= 0 {
		return err
	}
	return b.plan.load(b.run, b.conn, b.table, b.file, b.schema)
}

func (b *bulkLoader) Abort() {
	b.bulkWriter.Abort()
	b.conn.Release()
}

type bulkPlan struct {
	source  *Source
	table   tableSetting
	file    func(*component.Run) bulkFile
	action  string
	notNull []tableColumn
}

func checkBulkLoad(n *component.Node) *bulkPlan {
	source := anyVendor.Source(n)
	p := &bulkPlan{source: source, table: checkTable(n), file: checkBulkFile(n, source.dialect), action: n.Choice("DATA_ACTION")}
	if p.action != "INSERT" && source.dialect == postgres() {
		n.Invalid("DATA_ACTION", "only MySQL has %s", p.action)
	}
	for i, row := range n.PerColumn("FORCENOTNULL", n.Schema) {
		if row.Flag("FORCENOTNULL") {
			p.notNull = append(p.notNull, tableColumns(n.Schema[i:i+1])...)
		}
	}
	return p
}

func (p *bulkPlan) load(r *component.Run, c *Connection, t tableName, f bulkFile, schema batch.Schema) error {
	if !hasBulk(c.dialect) {
		return errNoBulk
	}
	file, err := infile.Open(r, f.path, true)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it is only read
	t, columns := c.qualify(t), tableColumns(schema)
	if _, err := c.prepareTable(p.table.action, t, "", columns); err != nil {
		return err
	}
	into, account := c.dialect.table(t), &ledger{run: r}
	names := ""
	if len(columns) > 0 {
		names = c.dialect.build(" (").names(columns).text(")").sql
	}
	data := &watchedReader{Reader: infile.Text(file, f.path, f.charset, r.Env.Policy), conn: c}
	var loaded int64
	err = c.atomically(nil, 0, func(ctx context.Context) (err error) {
		if c.dialect == mysql() {
			loaded, err = p.loadData(ctx, r, c, into, names, f.spelledFor(c.dialect), data)
		} else {
			loaded, err = c.session.(copier).copyFrom(ctx, "COPY "+into+names+" FROM STDIN ("+p.copyOptions(f)+")", data)
		}
		if data.failure != nil {
			return &refusal{message: data.failure.Error()}
		} else if err == nil {
			c.await(account, int(loaded))
		}
		return withPlace(err)
	})
	if r.SetGlobal(changeGlobals[0].Name, int32(loaded)); err == nil && c.name == "" {
		err = c.commit()
	}
	if account.settled[unknown] > 0 && c.name == "" {
		account.undone(unknown, account.settled[unknown])
	}
	return err
}

// watchedReader renews the time-out while data flows, and keeps a failure of the file apart from one of the server.
type watchedReader struct {
	io.Reader
	conn    *Connection
	failure error
}

func (w *watchedReader) Read(p []byte) (int, error) {
	w.conn.watch()
	n, err := w.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		w.failure = err
	}
	return n, err
}

// withPlace adds the line at which PostgreSQL's COPY failed.
func withPlace(err error) error {
	if answer := diagnosePostgres(err); answer != nil && answer.where != "" {
		answer.message += "\n  Where: " + answer.where
		return answer
	}
	return err
}

func (p *bulkPlan) copyOptions(f bulkFile) string {
	d := postgres()
	options := fmt.Sprintf("DELIMITER %s, NULL %s, HEADER %t", d.literal(f.separator), d.literal(f.null), f.header)
	if f.quoted {
		options += fmt.Sprintf(", FORMAT csv, QUOTE %s, ESCAPE %s", d.literal(f.quote), d.literal(cmp.Or(f.escape, f.quote)))
	}
	if f.quoted && len(p.notNull) > 0 {
		options += d.build(", FORCE_NOT_NULL (").names(p.notNull).text(")").sql
	}
	return options
}

func (p *bulkPlan) loadData(ctx context.Context, r *component.Run, c *Connection, table, names string, f bulkFile, data io.Reader) (int64, error) {
	d, handler := c.dialect, rand.Text()
	mysqldriver.RegisterReaderHandler(handler, func() io.Reader { return data })
	defer mysqldriver.DeregisterReaderHandler(handler)
	sql := fmt.Sprintf("LOAD DATA LOCAL INFILE 'Reader::%s' %s INTO TABLE %s CHARACTER SET utf8mb4 FIELDS TERMINATED BY %s ENCLOSED BY %s ESCAPED BY %s "+
		"LINES TERMINATED BY %s IGNORE %d LINES%s", handler, strings.TrimPrefix(p.action, "INSERT"), table,
		d.literal(f.separator), d.literal(f.quote), d.literal(f.escape), d.literal(f.ending), batch.Bit(f.header), names)
	loaded, err := c.session.exec(ctx, sql, nil)
	if err != nil {
		return 0, err
	}
	// A local load turns errors into warnings, skipping or changing the rows concerned.
	warnings, err := c.readAll(ctx, "SHOW WARNINGS", nil)
	if err != nil {
		return 0, err
	}
	const duplicateKey = "1062"
	found := slices.DeleteFunc(warnings.Texts(), func(w []lang.Opt[string]) bool {
		return w[0].V == "Note" || p.action == "IGNORE" && w[1].V == duplicateKey
	})
	if len(found) > 0 {
		r.Lose(int64(len(found)), fmt.Errorf("MySQL skipped or changed rows of %s, with at least %d warnings; the first is: %s", f.path, len(found), found[0][2].V))
	}
	return loaded, nil
}
