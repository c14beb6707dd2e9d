package database

import (
	"bytes"
	"context"
	"encoding/hex"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// copier is a session that has PostgreSQL's COPY.
type copier interface {
	copyFrom(ctx context.Context, sql string, data io.Reader) (int64, error)
}

// copyPlan is a COPY that stands in for an INSERT. The zero value is none.
type copyPlan struct {
	sql string
	// sources gives each column's position in a row. zoneless marks those that would ignore a date's offset, which
	// the server is spared from parsing.
	sources  []int
	zoneless []bool
	// encoders is nil for the text format.
	encoders []binaryEncoder
}

// planCopy returns the COPY that does just what inserting the columns would, if there is one.
func (c *Connection) planCopy(t tableName, columns []tableColumn) (copyPlan, error) {
	if c.dialect != postgres() || len(columns) == 0 || slices.ContainsFunc(columns, func(c tableColumn) bool { return c.value != "?" }) {
		return copyPlan{}, nil
	}
	table := c.dialect.table(t)
	// COPY skips rules, and refuses views and row-level security.
	found, err := c.Query("SELECT attname, typname FROM pg_class c JOIN pg_attribute ON attrelid = c.oid JOIN pg_type t ON t.oid = atttypid "+
		"WHERE c.oid = to_regclass(?) AND relkind IN ('r', 'p') AND NOT relhasrules AND NOT relrowsecurity", table)
	if err != nil || found.rows == 0 {
		return copyPlan{}, fatalOnly(err)
	}
	types := map[string]string{}
	for _, row := range found.Texts() {
		types[row[0].V] = row[1].V
	}
	p := copyPlan{sql: c.dialect.build("COPY " + table + " (").names(columns).text(") FROM STDIN").sql}
	for _, column := range columns {
		target, storage := types[column.Name], batch.StorageOf(column.Type)
		if slices.Contains([]string{"int2", "int4", "int8"}, target) && (storage == batch.InFloats || storage == batch.InDecimals) {
			return copyPlan{}, nil // INSERT rounds 2.0 into an integer column, and COPY refuses it
		}
		p.sources, p.zoneless = append(p.sources, column.source), append(p.zoneless, target == "timestamp" || target == "date")
		p.encoders = append(p.encoders, binaryEncoderFor(column.Type.Kind, target, c.zone))
	}
	if slices.ContainsFunc(p.encoders, func(e binaryEncoder) bool { return e == nil }) {
		p.encoders = nil
	} else {
		p.sql += " (FORMAT binary)"
	}
	return p, nil
}

// stream returns what COPY reads for some encoded rows.
func (p *copyPlan) stream(rows []byte) io.Reader {
	if p.encoders == nil {
		return bytes.NewReader(rows)
	}
	return io.MultiReader(strings.NewReader(binaryHeader), bytes.NewReader(rows), strings.NewReader(binaryTrailer))
}

func fatalOnly(err error) error {
	if rowFault(err) != nil {
		return nil
	}
	return err
}

// appendRow encodes a row for COPY.
func (p *copyPlan) appendRow(text []byte, columns []*batch.Vector, row int, zone *time.Location) []byte {
	if p.encoders != nil {
		return p.appendBinaryRow(text, columns, row)
	}
	for i, source := range p.sources {
		switch v := columns[source]; {
		case v.Null[row]:
			text = append(text, '\\', 'N')
		case v.Storage == batch.InStrings:
			text = appendCopyText(text, v.Strings[row])
		case v.Storage == batch.InInts && v.Type.Kind != lang.KindBoolean && v.Type.Kind != lang.KindChar:
			text = strconv.AppendInt(text, v.Ints[row], 10)
		case v.Type.Kind == lang.KindBoolean:
			text = strconv.AppendBool(text, v.Ints[row] != 0)
		case v.Type.Kind == lang.KindFloat:
			text = lang.AppendFloat(text, v.Floats[row], 32)
		case v.Storage == batch.InFloats:
			text = lang.AppendFloat(text, v.Floats[row], 64)
		case v.Storage == batch.InDecimals:
			text = v.Decimals[row].AppendPlain(text)
		case v.Storage == batch.InDates:
			text = appendTimestamp(text, v.Dates[row], zone, !p.zoneless[i])
		default:
			text = appendCopyObject(text, v.Get(row), zone)
		}
		text = append(text, '\t')
	}
	text[len(text)-1] = '\n'
	return text
}

func appendCopyObject(text []byte, value lang.Object, zone *time.Location) []byte {
	switch value := value.(type) {
	case []byte:
		return hex.AppendEncode(append(text, `\\x`...), value)
	case lang.Date:
		return appendTimestamp(text, value, zone, true)
	}
	return appendCopyText(text, lang.ToString(value))
}

// copyEscapes gives the letter that follows a backslash in place of a byte.
var copyEscapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r'}

func appendCopyText(text []byte, value string) []byte {
	done := 0
	for i := range len(value) {
		if letter := copyEscapes[value[i]]; letter != 0 {
			text, done = append(append(text, value[done:i]...), '\\', letter), i+1
		}
	}
	return append(text, value[done:]...)
}
