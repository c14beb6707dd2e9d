package database

import (
	"context"
	"encoding/hex"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// copier is a session that has PostgreSQL's COPY.
type copier interface {
	copyFrom(ctx context.Context, sql string, data io.Reader) (int64, error)
}

// copyStatement returns the COPY that does just what inserting the columns would, or "" if there is none.
func (c *Connection) copyStatement(t tableName, columns []tableColumn) (string, error) {
	if c.dialect != postgres() || len(columns) == 0 || slices.ContainsFunc(columns, func(c tableColumn) bool { return c.value != "?" }) {
		return "", nil
	}
	table, names := c.dialect.table(t), c.dialect.build("").names(columns).sql
	// COPY skips rules, and refuses views and row-level security.
	plain, err := c.Query("SELECT 1 FROM pg_class WHERE oid = to_regclass(?) AND relkind IN ('r', 'p') AND NOT relhasrules AND NOT relrowsecurity", table)
	if err != nil || plain.rows == 0 {
		return "", fatalOnly(err)
	}
	whole, err := c.Query("SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(?) AND atttypid IN (20, 21, 23)", table)
	if err != nil {
		return "", fatalOnly(err)
	}
	for _, row := range whole.Texts() { // INSERT rounds 2.0 into an integer column, and COPY refuses it
		if slices.ContainsFunc(columns, func(c tableColumn) bool {
			return c.Name == row[0].V && (batch.StorageOf(c.Type) == batch.InFloats || batch.StorageOf(c.Type) == batch.InDecimals)
		}) {
			return "", nil
		}
	}
	return "COPY " + table + " (" + names + ") FROM STDIN", nil
}

func fatalOnly(err error) error {
	if rowFault(err) != nil {
		return nil
	}
	return err
}

// appendCopyRow spells a row in COPY's text format.
func appendCopyRow(text []byte, columns []*batch.Vector, row int, zone *time.Location) []byte {
	for _, v := range columns {
		switch {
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
			text = appendTimestamp(text, v.Dates[row], zone, true)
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
