package database

import (
	"errors"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

func lastInsertIDSpec() *component.Spec {
	return &component.Spec{
		Name: "tDBLastInsertId", Aliases: []string{"tMysqlLastInsertId", "tMSSqlLastInsertId"},
		Doc:      "Fills the column last_insert_id with the key that the database made for the connection's last insert.",
		Settings: []component.Setting{connectionSetting}, Input: component.Rows, Outputs: []component.Connector{component.Flow},
		Globals: []component.Global{component.LinesIn}, Traits: component.Traits{Effects: external},
		Example: prints("1\n", openShop, someParts(), example.Step{Type: "tDBOutput", Settings: onShared + createParts},
			example.Step{Type: "tDBLastInsertId", Settings: `CONNECTION: "tDBConnection_1"`, Columns: "last_insert_id:Long"}, example.Log),
		Check: checkLastInsertID,
	}
}

func checkLastInsertID(n *component.Node) component.Opener {
	shared, column := connectionNode(n, "CONNECTION"), n.Schema.Index("last_insert_id")
	if column < 0 {
		n.Errorf(n.Span, "schema-mismatch", "the schema of %s needs the column last_insert_id", n.Name)
	}
	carry := checkCarry(n, column)
	return func(r *component.Run) (component.Operator, error) {
		c, err := sharedConnection(r, shared)
		if err != nil {
			return nil, err
		}
		out := carrier{carry.For(r.Lane), r}
		sql := map[*Dialect]string{
			postgres(): "SELECT lastval()", mysql(): "SELECT LAST_INSERT_ID()", sqlite(): "SELECT last_insert_rowid()", mssql(): "SELECT @@IDENTITY",
		}[c.dialect]
		if sql == "" {
			return nil, errNoLastInsertID
		}
		return component.ProcessFunc(func(in *batch.Batch) error {
			return out.send(in, func(row *batch.Batch) error {
				if r.Env.DryRun {
					return nil
				}
				found, err := c.Query(sql)
				if err != nil {
					return err
				}
				t := found.target(0, "last_insert_id", row.Cols[column])
				return t.set(0, found.first(), found.first() == "")
			})
		}), nil
	}
}

var errNoLastInsertID = errors.New("this database has no last insert id; read the sequence with an Input")
