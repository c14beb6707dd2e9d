package database

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// statement is SQL whose parameters are values of a row.
type statement struct {
	sql        string
	parameters []parameter
}

type parameter struct {
	source int
	// asNullFlag binds 1 if the value is null, and 0 if not.
	asNullFlag bool
}

func (s *statement) arguments(args, row []lang.Object) []lang.Object {
	for _, p := range s.parameters {
		switch {
		case !p.asNullFlag:
			args = append(args, row[p.source])
		case row[p.source] == nil:
			args = append(args, int32(1))
		default:
			args = append(args, int32(0))
		}
	}
	return args
}

func (s *statement) run(ctx context.Context, c *Connection, rows ...[]lang.Object) (int64, error) {
	lists := make([][]lang.Object, len(rows))
	for i, row := range rows {
		lists[i] = s.arguments(make([]lang.Object, 0, len(s.parameters)), row)
	}
	return c.session.execEach(ctx, s.sql, lists)
}

// builder writes a statement.
type builder struct {
	statement
	dialect *Dialect
}

func (b *builder) text(sql string) *builder {
	b.sql += sql
	return b
}

func (b *builder) value(c tableColumn) *builder {
	_, count := b.dialect.syntax.ReplaceParameters(c.value, questionMark)
	b.parameters = append(b.parameters, slices.Repeat([]parameter{{source: c.source}}, count)...)
	return b.text(c.value)
}

func (b *builder) each(columns []tableColumn, separator string, write func(tableColumn)) *builder {
	for i, c := range columns {
		if i > 0 {
			b.text(separator)
		}
		write(c)
	}
	return b
}

func (b *builder) names(columns []tableColumn) *builder {
	return b.each(columns, ", ", func(c tableColumn) { b.text(b.dialect.quote(c.Name)) })
}

func (b *builder) assignments(columns []tableColumn) *builder {
	return b.each(columns, ", ", func(c tableColumn) { b.text(b.dialect.quote(c.Name) + " = ").value(c) })
}

// matching says how keys are compared.
type matching struct{ nulls, trimChar bool }

func (b *builder) where(keys []tableColumn, m matching) *builder {
	return b.text(" WHERE ").each(keys, " AND ", func(c tableColumn) {
		name, padded := b.dialect.quote(c.Name), m.trimChar && c.DBType == "CHAR" && b.dialect == oracle()
		if padded {
			name, c.value = "TRIM("+name+")", "TRIM("+c.value+")"
		}
		if !m.nulls {
			b.text(name + " = ").value(c)
			return
		}
		b.text("(" + name + " = ").value(c).text(" OR " + name + " IS NULL AND ? = 1)")
		b.parameters = append(b.parameters, parameter{c.source, true})
	})
}

func (d *Dialect) build(sql string) *builder { return &builder{statement{sql: sql}, d} }

func columnsWhere(columns []tableColumn, keep func(tableColumn) bool) []tableColumn {
	return slices.DeleteFunc(slices.Clone(columns), func(c tableColumn) bool { return !keep(c) })
}

// insertion is an INSERT that may take many rows.
type insertion struct {
	head  string
	tuple statement
	tail  string
}

func (d *Dialect) insertion(verb string, t tableName, columns []tableColumn) insertion {
	tuple := d.build("(")
	tuple.each(columns, ", ", func(c tableColumn) { tuple.value(c) }).text(")")
	return insertion{head: d.build(verb + " INTO " + d.table(t) + " (").names(columns).text(") VALUES ").sql, tuple: tuple.statement}
}

func (i *insertion) single() *statement {
	return &statement{sql: i.head + i.tuple.sql + i.tail, parameters: i.tuple.parameters}
}

// A statement stays within SQL Server's limit of rows, and well within MySQL's smallest usual packet.
const (
	maxInsertRows  = 1000
	maxInsertBytes = 1 << 20
)

func (i *insertion) run(ctx context.Context, c *Connection, rows [][]lang.Object) (inserted int64, err error) {
	most := min(maxInsertRows, c.dialect.maxParameters/max(len(i.tuple.parameters), 1))
	if most < 2 {
		return i.single().run(ctx, c, rows...)
	}
	var args []lang.Object
	for len(rows) > 0 && err == nil {
		count, size := 0, 0
		for args = args[:0]; count < min(most, len(rows)) && size < maxInsertBytes; count++ {
			args, size = i.tuple.arguments(args, rows[count]), size+sizeOf(rows[count])
		}
		var changed int64
		changed, err = c.session.exec(ctx, i.head+strings.Repeat(i.tuple.sql+", ", count-1)+i.tuple.sql+i.tail, args)
		inserted, rows = inserted+changed, rows[count:]
	}
	return inserted, err
}

func sizeOf(row []lang.Object) (size int) {
	const perValue = 16
	for _, value := range row {
		switch value := value.(type) {
		case string:
			size += len(value)
		case []byte:
			size += len(value)
		}
	}
	return size + perValue*len(row)
}

// dataAction is the statements of one DATA_ACTION on one table.
type dataAction struct {
	name                 string
	insert               insertion
	update, remove, find *statement
}

var errNoKey = errors.New("the schema needs a key for this DATA_ACTION; mark a column KEY, or use FIELD_OPTIONS")

// newDataAction writes the statements. onDuplicate, if not blank, is MySQL's list of assignments.
func (d *Dialect) newDataAction(name string, t tableName, columns []tableColumn, m matching, onDuplicate string) (*dataAction, error) {
	inserted := columnsWhere(columns, func(c tableColumn) bool { return c.insertable })
	updated := columnsWhere(columns, func(c tableColumn) bool { return c.updatable })
	keys := columnsWhere(columns, func(c tableColumn) bool { return c.updateKey && name != "DELETE" || c.deleteKey && name == "DELETE" })
	a := &dataAction{name: name, insert: d.insertion("INSERT", t, inserted)}
	switch mysqlOnly := slices.Contains(mysqlActions, name); {
	case mysqlOnly && d != mysql():
		return nil, errors.New("only MySQL has the DATA_ACTION " + name)
	case name == "REPLACE":
		a.insert = d.insertion("REPLACE", t, inserted)
	case name == "INSERT_IGNORE":
		a.insert = d.insertion("INSERT IGNORE", t, inserted)
	case mysqlOnly || isInsert(name):
		if mysqlOnly && onDuplicate == "" {
			if len(updated) == 0 {
				updated = inserted // which changes nothing
			}
			b := d.build("")
			onDuplicate = b.each(updated, ", ", func(c tableColumn) {
				b.text(d.quote(c.Name) + " = VALUES(" + d.quote(c.Name) + ")")
			}).sql
		}
		if onDuplicate != "" {
			a.insert.tail = " ON DUPLICATE KEY UPDATE " + onDuplicate
		}
	case len(keys) == 0:
		return nil, errNoKey
	case name == "UPDATE" && len(updated) == 0:
		return nil, errors.New("every column is a key, so there is nothing to update")
	default:
		a.remove = &d.build("DELETE FROM "+d.table(t)).where(keys, m).statement
		a.find = &d.build("SELECT COUNT(1) FROM "+d.table(t)).where(keys, m).statement
		if len(updated) > 0 && name != "INSERT_IF_NOT_EXIST" {
			a.update = &d.build("UPDATE "+d.table(t)+" SET ").assignments(updated).where(keys, m).statement
		}
	}
	return a, nil
}

var mysqlActions = []string{"REPLACE", "INSERT_IGNORE", "INSERT_ON_DUPLICATE_KEY_UPDATE"}

func isInsert(action string) bool { return action == "INSERT" || action == "SINGLE_INSERT" }

func (a *dataAction) run(ctx context.Context, c *Connection, rows [][]lang.Object) (done changes, err error) {
	switch {
	case a.find == nil:
		done.inserted, err = a.insert.run(ctx, c, rows)
	case a.name == "UPDATE":
		done.updated, err = a.update.run(ctx, c, rows...)
	case a.name == "DELETE":
		done.deleted, err = a.remove.run(ctx, c, rows...)
	default:
		insert := a.insert.single()
		for i := 0; i < len(rows) && err == nil; i++ {
			err = a.upsert(ctx, c, insert, rows[i], &done)
		}
	}
	return done, err
}

func (a *dataAction) upsert(ctx context.Context, c *Connection, insert *statement, row []lang.Object, done *changes) error {
	mayExist := true
	counts := a.name != "UPDATE_OR_INSERT" || a.update == nil
	if counts {
		count, err := c.readAll(ctx, a.find.sql, a.find.arguments(nil, row))
		if mayExist = err == nil && count.first() != "0"; err != nil || mayExist && a.update == nil {
			return err
		}
	}
	if mayExist {
		updated, err := a.update.run(ctx, c, row)
		if done.updated += updated; err != nil || updated > 0 || counts {
			return err
		}
	}
	inserted, err := insert.run(ctx, c, row)
	done.inserted += inserted
	return err
}
