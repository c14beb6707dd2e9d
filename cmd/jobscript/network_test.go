package main

import (
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/jobscript/jobscript/components/network/networktest"
)

func init() {
	// network starts web, mail and file servers, and puts the way to each in the environment.
	scriptCommands["network"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		servers, err := networktest.Start(ts.MkAbs("."))
		ts.Defer(servers.Close)
		ts.Check(err)
		for name, address := range servers.Addresses {
			ts.Setenv(name, address)
		}
		ts.Setenv("PASSWORD", networktest.Password)
		ts.Setenv("SSL_CERT_FILE", ts.MkAbs("ca.pem"))
	}
}
