package database

import "github.com/jobscript/jobscript/interp/component"

// createTableConnection returns the setting that names tCreateTable's connection: Studio has one for each vendor.
func createTableConnection(n *component.Node) string {
	if d := dialectOf(n); d != nil && n.Values.Child("CONNECTION") == nil {
		return map[string]string{
			"Postgresql": "CONNECTION_POSTGRE", "Mysql": "CONNECTION_MYSQL", "SQLite": "CONNECTION_SQLITE", "MSSql": "CONNECTION_MSSQL", "Oracle": "CONNECTION_ORACLE",
		}[d.Name]
	}
	return "CONNECTION"
}
