package couchdb

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
)

func connectionSettings() []component.Setting {
	return []component.Setting{
		component.Inert("DB_VERSION"),
		component.String("HOST", `"localhost"`, "The server's name or address."),
		component.Int("PORT", "5984", "The server's port."),
		component.Flag("USE_SSL", false, "Connects with HTTPS."),
		component.String("DATABASE", "", "The database.").Needed(),
		component.Flag("REQUIRED_AUTHENTICATION", false, "Logs in with USERNAME and PASSWORD."),
		component.String("USERNAME", "", "The user.").Needed(),
		component.Secret("PASSWORD", "The user's password."),
		store.Timeout,
		component.Flag("USE_TRIGGER_REPLICATE", false, "Replicates the database to each of REPLICATE_TARGET_DB on connecting."),
		component.Table("REPLICATE_TARGET_DB", "Where to replicate to.",
			component.String("TARGET_DB_NAME", "", "A database of the same server, or the URL of one elsewhere.").Needed(),
			component.Flag("CONTINUOUS", true, "Keeps replicating, even after the server restarts."),
			component.Flag("CREATE_TARGET", true, "Creates the target if it is missing."),
			component.Flag("CANCEL_REPLICATE", false, "Stops the continuous replication to this target at the end of the job."),
		).Needed(),
		component.String("REPLICATION_URL", "", "The address at which the server reaches itself, if that is not HOST and PORT, as in a container."),
	}
}

// sharedConnectionSettings are those of a component that may use a tCouchDBConnection.
func sharedConnectionSettings() []component.Setting {
	return append([]component.Setting{
		component.Flag("USE_EXISTING_CONNECTION", false, "Uses CONNECTION instead of this component's own server settings."),
		component.ComponentName("CONNECTION", "The tCouchDBConnection."),
	}, connectionSettings()...)
}

func connectionSpec() *component.Spec {
	return &component.Spec{
		Name:     "tCouchDBConnection",
		Doc:      "Opens a CouchDB database for other components to use, and starts its replications.",
		Settings: connectionSettings(),
		Example:  sharedConnectionExample(),
		Check: func(n *component.Node) component.Opener {
			connect := checkOwnConnection(n)
			return component.Action(func(r *component.Run) error {
				db, err := connect(r)
				if err == nil && !r.Env.DryRun {
					_, err = db.exists(r.Context())
				}
				return err
			})
		},
	}
}

func closeSpec() *component.Spec {
	return &component.Spec{
		Name:     "tCouchDBClose",
		Doc:      "Closes a tCouchDBConnection, and cancels the replications that are marked for it. The end of the job does the same.",
		Settings: []component.Setting{component.ComponentName("CONNECTION", "The tCouchDBConnection.")},
		Example:  sharedConnectionExample(),
		Check: func(n *component.Node) component.Opener {
			return component.Action(store.CheckShared(n, "tCouchDBConnection").Close)
		},
	}
}

// connector returns a component's database.
type connector func(*component.Run) (*database, error)

// connection is a database that stays open until tCouchDBClose or the end of the job.
type connection struct {
	*database
	ctx      context.Context
	toCancel []*replication
}

func (c *connection) Close() error {
	var err error
	for _, replication := range c.toCancel {
		err = errors.Join(err, replication.cancel(c.ctx))
	}
	c.toCancel = nil
	return errors.Join(err, c.server.Close())
}

func checkConnection(n *component.Node) connector {
	if !n.Flag("USE_EXISTING_CONNECTION") {
		return checkOwnConnection(n)
	}
	shared := store.CheckShared(n, "tCouchDBConnection")
	return func(r *component.Run) (*database, error) {
		open, err := store.Opened[*connection](r, shared)
		if err != nil {
			return nil, err
		}
		return open.database, nil
	}
}

func checkOwnConnection(n *component.Node) connector {
	host, port, name := n.String("HOST"), n.Int("PORT"), component.Parsed(n.Settings, "DATABASE", databaseName)
	timeout, scheme := store.Positive(n.Settings, "TIMEOUT"), "http://"
	if n.Flag("USE_SSL") {
		scheme = "https://"
	}
	var user, password component.Value[string]
	if n.Flag("REQUIRED_AUTHENTICATION") {
		user, password = n.String("USERNAME"), n.Secret("PASSWORD")
	}
	replicate := checkReplications(n)
	return func(r *component.Run) (*database, error) {
		address, err := store.ParseURL(scheme + net.JoinHostPort(strings.Trim(host.Get(r), "[] "), strconv.Itoa(port.Or(r, 5984))))
		if err != nil {
			return nil, errors.New("HOST must be a name or an address alone; the port goes in PORT, and USE_SSL chooses HTTPS")
		}
		s, err := newServer(r, address, store.Login{Name: user.Get(r), Password: password.Get(r)}, store.Seconds(r, timeout))
		if err != nil {
			return nil, err
		}
		c := &connection{database: s.database(name.Get(r)), ctx: r.Context()}
		store.Share(r, c)
		return c.database, replicate(r, c)
	}
}

// databaseName refuses the names that would address something other than a database. The server judges the rest.
func databaseName(name string) (string, error) {
	if strings.Trim(name, ". ") == "" {
		return "", fmt.Errorf("%q is not the name of a database", name)
	}
	return name, nil
}
