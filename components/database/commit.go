package database

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
)

var connectionSetting = component.ComponentName("CONNECTION", "The connection component.")

// studioDocumentSetting is where Studio keeps the settings of a tJDBC component.
var studioDocumentSetting = component.Inert("PROPERTIES", "TYPE", "DBTYPE")

func commitSpec() *component.Spec {
	return endingSpec("Commit", "Commits a shared connection's transaction.", (*Connection).commit, "1|nut\n")
}

func rollbackSpec() *component.Spec {
	return endingSpec("Rollback", "Rolls a shared connection's transaction back.", (*Connection).rollback, "1|bolt\n")
}

func endingSpec(kind, doc string, end func(*Connection) error, printed string) *component.Spec {
	return anyVendor.spec(kind, component.Spec{
		Doc:      doc + " With a row link in, it does so for each row.",
		Settings: []component.Setting{connectionSetting, component.Flag("CLOSE", true, "Closes the connection afterwards."), studioDocumentSetting},
		Input:    component.MaybeRows | component.ByName, Outputs: []component.Connector{component.Flow},
		Traits: component.Traits{Effects: external},
		Example: prints(printed, newParts, then("tDBConnection", onShop+`AUTO_COMMIT: "false"`, ""),
			then("tDBRow", onShared+`QUERY: "\"UPDATE parts SET name = 'nut'\""`, ""), then("tDB"+kind, onShared+`CLOSE: "false"`, ""),
			then("tDBCommit", onShared+`CLOSE: "true"`, ""), allParts, example.Log),
		Check: func(n *component.Node) component.Opener {
			expandStudioProperties(n)
			shared, closes := connectionNode(n, "CONNECTION"), n.Flag("CLOSE")
			if closes && n.Input != nil {
				n.Warnf(n.At("CLOSE"), "closed-connection", "%s closes the connection after the first row; set CLOSE to false, or start it with a trigger", n.Name)
			}
			return component.Action(func(r *component.Run) error {
				c := keptConnection(r, shared)
				if c == nil || c.isClosed() {
					return nil
				}
				if err := end(c); err != nil && (kind == "Commit" || c.usable()) { // losing the connection is a rollback too
					return err
				}
				if closes {
					return c.Close()
				}
				return nil
			})
		},
	})
}

func (c *Connection) isClosed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session == nil
}

// CloseSpec describes the dialect's Close component. The caller adds an Example.
func (d *Dialect) CloseSpec() *component.Spec {
	return d.spec("Close", component.Spec{
		Doc:      "Closes a shared connection. Rows that were not committed are rolled back and reported, except that Oracle commits them.",
		Settings: []component.Setting{connectionSetting, studioDocumentSetting},
		Input:    component.MaybeRows | component.ByName, Outputs: []component.Connector{component.Flow},
		Traits:  component.Traits{Effects: external},
		Example: prints("1|bolt\n", newParts, openShop, then("tDBClose", `CONNECTION: "tDBConnection_1"`, ""), allParts, example.Log),
		Check: func(n *component.Node) component.Opener {
			expandStudioProperties(n)
			var shared *component.Node
			if n.Plain("CONNECTION") != "" || !n.Job.FromStudio {
				shared = connectionNode(n, "CONNECTION")
			}
			return component.Action(func(r *component.Run) error {
				if shared == nil {
					return nil
				}
				c := keptConnection(r, shared)
				if c == nil {
					return nil
				}
				if c.dialect.closeCommits && c.usable() {
					if err := c.commit(); err != nil {
						return err
					}
				}
				return c.Close()
			})
		},
	})
}
