package database

import (
	"slices"
	"sync"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// spec names a component for the dialect, or for every vendor if the dialect is nil.
func (d *Dialect) spec(kind string, s component.Spec) *component.Spec {
	if s.Name, s.Aliases = "tDB"+kind, vendorNames(kind); d != nil {
		s.Name, s.Aliases, s.Example = "t"+d.Name+kind, nil, component.Example{}
	}
	return &s
}

// anyVendor is the dialect of the components that take theirs from their name or settings.
var anyVendor *Dialect

// noEncoding stands for ENCODING, which Studio saves and no driver reads.
var noEncoding = component.Inert("ENCODING")

// ConnectionSpec describes the dialect's Connection component. The caller adds an Example.
func (d *Dialect) ConnectionSpec() *component.Spec {
	return d.spec("Connection", component.Spec{
		Doc: "Opens a database connection for other components to share. Unless AUTO_COMMIT is on, what they write needs a commit.",
		Settings: slices.Concat(LoginSettings, []component.Setting{
			component.Flag("AUTO_COMMIT", false, "Commits each statement at once."),
			component.Flag("IS_USE_AUTO_COMMIT", true, "false leaves the driver's default, which is to commit at once."),
			component.Flag("USE_SHARED_CONNECTION", false, "Shares the connection with the parent and child jobs."),
			component.String("SHARED_CONNECTION_NAME", "", "The name to share it under. The first job that gives a name opens it.").Needed(),
			component.Inert("SHARE_IDENTITY_SETTING"), noEncoding,
		}),
		Example: prints("42\n", openShop,
			example.Step{Type: "tDBInput", Settings: onShared + `QUERY: "\"SELECT 6 * 7\""`, Columns: "answer:Integer"}, example.Log),
		Check: d.checkConnection,
	})
}

func commitsItself(n *component.Node) bool {
	return n.Flag("AUTO_COMMIT") || !n.Flag("IS_USE_AUTO_COMMIT")
}

func (d *Dialect) checkConnection(n *component.Node) component.Opener {
	expandStudioProperties(n)
	source, autoCommit := d.login(n), commitsItself(n)
	var sharedAs component.Value[string]
	if n.Flag("USE_SHARED_CONNECTION") {
		sharedAs = n.String("SHARED_CONNECTION_NAME")
	} else if !autoCommit && (source.dialect == nil || !source.dialect.transactionless) {
		lintUncommitted(n, source.dialect)
	}
	return func(r *component.Run) (component.Operator, error) {
		open := func() (*Connection, error) {
			c, err := source.open(r, autoCommit)
			if err == nil {
				c.name = n.Name
			}
			return c, err
		}
		if sharedAs.IsSet() {
			c, err := lang.Static[registry](r.Env.Process).get(r, sharedAs.Get(r), open)
			if err == nil {
				r.Keep(n.Name, borrowed{c})
			}
			return component.NoEnd{}, err
		}
		r.Keep(n.Name, nil)
		c, err := open()
		if err == nil {
			r.Keep(n.Name, c)
		}
		return component.NoEnd{}, err
	}
}

// registry holds the connections that jobs share by name.
type registry struct {
	mu     sync.Mutex
	byName map[string]*Connection
}

func (g *registry) get(r *component.Run, name string, open func() (*Connection, error)) (*Connection, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if c := g.byName[name]; c != nil && c.usable() {
		return c, nil
	}
	c, err := open()
	if err != nil {
		return nil, err
	}
	if g.byName == nil {
		g.byName = map[string]*Connection{}
	}
	g.byName[name] = c
	r.Env.AtExit(func() { _ = c.Close() }) // it reports what matters itself
	return c, nil
}

func (c *Connection) usable() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.broken == nil
}

// borrowed is a connection that outlives the job.
type borrowed struct{ conn *Connection }

func (borrowed) Close() error { return nil }

func keptConnection(r *component.Run, n *component.Node) *Connection {
	switch kept := r.Resource(n.Name).(type) {
	case *Connection:
		return kept
	case borrowed:
		return kept.conn
	}
	return nil
}
