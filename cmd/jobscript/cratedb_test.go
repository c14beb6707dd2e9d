package main

import (
	"fmt"
	"os"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/jobscript/jobscript/components/cratedb/cratedbtest"
)

func init() {
	// cratedb starts a stand-in for CrateDB, and writes the way to it in cratedb.properties.
	scriptCommands["cratedb"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		server, err := cratedbtest.Start(cratedbtest.Quirks{})
		ts.Check(err)
		ts.Defer(server.Close)
		ts.Check(os.WriteFile(ts.MkAbs("cratedb.properties"), fmt.Appendf(nil, "host=127.0.0.1\nport=%d\nendpoint=%s\nuser=%s\npassword=%s\n",
			server.Port, server.URL, cratedbtest.User, cratedbtest.Password), 0o600))
	}
}
