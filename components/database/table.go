package database

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var tableSettings = []component.Setting{
	component.String("TABLE", "", "The table.").Needed(),
	component.Choice("TABLE_ACTION", "What to do to the table first. DROP_CREATE fails if it is missing, and CLEAR is a DELETE.",
		"NONE", "CREATE", "CREATE_IF_NOT_EXISTS", "DROP_CREATE", "DROP_IF_EXISTS_AND_CREATE", "CLEAR", "TRUNCATE", "TRUNCATE_REUSE_STORAGE"),
	component.Flag("USE_ALTERNATE_SCHEMA", false, "Uses ALTERNATE_SCHEMA instead of the connection's."),
	component.String("ALTERNATE_SCHEMA", "", "The table's schema."),
}

// tableSetting is the table that a component writes to.
type tableSetting struct {
	name, schema component.Value[string]
	action       string
}

func checkTable(n *component.Node) tableSetting {
	t := tableSetting{name: n.String("TABLE"), action: n.Choice("TABLE_ACTION")}
	if n.Flag("USE_ALTERNATE_SCHEMA") {
		t.schema = n.StringOrBlank("ALTERNATE_SCHEMA")
	}
	return t
}

// resolve evaluates the settings; a blank schema is the connection's.
func (t tableSetting) resolve(r *component.Run) tableName {
	return tableName{strings.TrimSpace(t.schema.Get(r)), t.name.Get(r)}
}

func (c *Connection) qualify(t tableName) tableName {
	if schema, name, found := strings.Cut(t.name, "."); found && c.dialect == oracle() { // Talend does not quote it
		return tableName{schema, name}
	}
	if t.schema == "" {
		t.schema = c.schema
	}
	return t
}

// tableColumn is a column of a table, and how a row gives its value.
type tableColumn struct {
	batch.Column
	// source is the position of its value in a row, and value the SQL that stands for it.
	source int
	value  string
	// suffix follows its type in CREATE TABLE.
	suffix                                      string
	updateKey, deleteKey, updatable, insertable bool
}

func tableColumns(schema batch.Schema) []tableColumn {
	columns := make([]tableColumn, len(schema))
	for i, c := range schema {
		c.Name = dbName(&c)
		columns[i] = tableColumn{Column: c, source: i, value: "?", updateKey: c.Key, deleteKey: c.Key, updatable: !c.Key, insertable: true}
	}
	return columns
}

func (c *Connection) exists(t tableName) (bool, error) {
	sql, args := c.dialect.tableExists(c.dialect, t)
	found, err := c.Query(sql, args...)
	return err == nil && found.rows > 0, err
}

// prepareTable carries out a table action, and returns how many rows it deleted. modifier goes before the word TABLE.
func (c *Connection) prepareTable(action string, t tableName, modifier string, columns []tableColumn) (deleted int64, err error) {
	if t.name == "" {
		return 0, errors.New("TABLE is empty")
	}
	name, present := c.dialect.table(t), action == "DROP_CREATE"
	switch action {
	case "NONE":
		return 0, nil
	case "CLEAR":
		return c.Exec("DELETE FROM " + name)
	case "TRUNCATE", "TRUNCATE_REUSE_STORAGE":
		return c.truncate(name)
	case "CREATE_IF_NOT_EXISTS", "DROP_IF_EXISTS_AND_CREATE":
		if present, err = c.exists(t); err != nil || present && action == "CREATE_IF_NOT_EXISTS" {
			return 0, err
		}
	}
	if len(columns) == 0 {
		return 0, errors.New("a table cannot be created from an empty schema")
	}
	if present {
		if _, err := c.Exec("DROP TABLE " + name); err != nil {
			return 0, err
		}
	}
	_, err = c.Exec(c.dialect.createTable(t, modifier, columns))
	return 0, err
}

func (c *Connection) truncate(table string) (int64, error) {
	if c.dialect.embedded {
		return c.Exec("DELETE FROM " + table)
	}
	count, err := c.Query("SELECT COUNT(1) FROM " + table)
	if err == nil {
		_, err = c.Exec("TRUNCATE TABLE " + table)
	}
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(count.first(), 10, 64)
}

func (d *Dialect) createTable(t tableName, modifier string, columns []tableColumn) string {
	var parts, keys []string
	for _, c := range columns {
		part := d.quote(c.Name) + " " + d.columnType(&c.Column) + c.suffix + d.columnDefault(&c.Column)
		if !c.Nullable {
			part += " NOT NULL"
		}
		if parts = append(parts, part); c.Key {
			keys = append(keys, d.quote(c.Name))
		}
	}
	if len(keys) > 0 {
		parts = append(parts, "PRIMARY KEY ("+strings.Join(keys, ", ")+")")
	}
	return "CREATE " + modifier + "TABLE " + d.table(t) + " (" + strings.Join(parts, ", ") + ")"
}

// columnDefault takes a Java String as a literal, and anything else as SQL.
func (d *Dialect) columnDefault(c *batch.Column) string {
	value := strings.TrimSpace(c.Default.Value)
	if value == "" || value == `""` || strings.EqualFold(value, "null") || strings.HasSuffix(c.DBType, "SERIAL") {
		return ""
	}
	if text, err := strconv.Unquote(value); err == nil && value[0] == '"' {
		if value = text; !strings.HasPrefix(text, "'") {
			value = d.literal(text)
		}
	}
	return " DEFAULT " + value
}

func (d *Dialect) literal(text string) string {
	if d.syntax.Backslashes {
		text = strings.ReplaceAll(text, `\`, `\\`)
	}
	return quoteWith("'", "'")(text)
}

// columnType is the column's database type if it has one that fits the dialect, or else the one for its Java type.
func (d *Dialect) columnType(c *batch.Column) string {
	name := strings.ToUpper(strings.TrimSpace(c.DBType))
	isOneOf := func(names string) bool { return slices.Contains(strings.Fields(names), name) }
	fromDatabase := c.DBMS != ""
	switch {
	case name == "" || fromDatabase && (c.DBMS != d.Name || !isPlainTypeName(name)):
	case fromDatabase && d == mysql() && (isOneOf("ENUM SET NULL BIT") || strings.HasPrefix(name, "UNSIGNED")):
	case isOneOf("CHAR NCHAR BPCHAR CHARACTER VARCHAR NVARCHAR VARCHAR2 NVARCHAR2 BINARY VARBINARY RAW"):
		if c.Length > 0 && c.Length <= max(d.longestVarchar, 8000) {
			return fmt.Sprintf("%s(%d)", name, c.Length)
		}
	case isOneOf("DECIMAL DEC NUMERIC NUMBER"):
		if c.Length > 0 {
			return fmt.Sprintf("%s(%d,%d)", name, c.Length, max(c.Precision, 0))
		}
		return d.types[decimalKind]
	case d == mysql() && fromDatabase && isOneOf("TIME DATETIME TIMESTAMP") && c.Length > 0:
		return fmt.Sprintf("%s(%d)", name, c.Length)
	case d == mysql() && !fromDatabase && isOneOf("FLOAT DOUBLE") && c.Length > 0 && c.Precision > 0:
		return fmt.Sprintf("%s(%d,%d)", name, c.Length, c.Precision)
	default:
		return name
	}
	return d.typeFor(c)
}

// isPlainTypeName keeps what a SQLite file declares as a type, which may be any text, out of a statement.
func isPlainTypeName(name string) bool {
	return !strings.ContainsFunc(name, func(c rune) bool { return c != ' ' && c != '_' && (c < 'A' || c > 'Z') && (c < '0' || c > '9') })
}

func (d *Dialect) typeFor(c *batch.Column) string {
	const keyLength = 255 // MySQL and SQL Server cannot index unbounded text
	switch k := kindOfColumn(c); {
	case c.Type.Kind == lang.KindChar:
		return "CHAR(1)"
	case k == textKind && c.Length > 0 && c.Length <= d.longestVarchar && (c.DBMS == "" || strings.Contains(c.DBType, "CHAR")):
		return fmt.Sprintf("%s(%d)", d.varchar, c.Length)
	case k == textKind && c.Key && (d == mysql() || d == mssql()):
		return fmt.Sprintf("%s(%d)", d.varchar, keyLength)
	case k == decimalKind && c.Length > 0:
		name, _, _ := strings.Cut(d.types[k], "(")
		return fmt.Sprintf("%s(%d,%d)", name, c.Length, max(c.Precision, 0))
	case k == timestampKind && c.DBMS == "" && d == mysql():
		return "DATETIME"
	default:
		return d.types[k]
	}
}

func kindOfColumn(c *batch.Column) kind {
	switch t := c.Type.Boxed(); {
	case t.Kind == lang.KindByte:
		return shortKind
	case t.Kind != lang.KindDate:
		for k := boolKind; k <= bytesKind; k++ {
			if k.javaType().Same(t) {
				return k
			}
		}
		return textKind
	case c.DBMS != "" && c.Pattern == dayPattern:
		return dateKind
	case c.DBMS != "" && c.Pattern == instantPattern:
		return instantKind
	}
	return timestampKind
}
