package cratedb

import (
	"errors"
	"strings"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
)

func httpSettings() []component.Setting {
	return []component.Setting{
		component.String("HTTP_ENDPOINT", "", "HTTP mode: the server, as in http://localhost:4200/_sql.").Needed(),
		component.Int("BATCH_SIZE", "", "HTTP mode: the most rows in one request. It has no default.").Needed(),
		component.String("HTTP_LOGIN", "", "HTTP mode: the user, for Basic authentication."),
		component.Secret("HTTP_PASSWORD", "HTTP mode: the user's password."),
		component.Secret("HTTP_TOKEN", "HTTP mode: a JWT for Bearer authentication, instead of HTTP_LOGIN."),
	}
}

// maxRequestBytes is well below the server's http.max_content_length of 100 MB.
const maxRequestBytes = 32 << 20

func checkHTTPMode(n *component.Node, plan *loadPlan) component.Opener {
	if n.Traits = store.Traits(n); n.Input == nil {
		n.Errorf(n.Span, "missing-link", "%s needs an input link", n.Name)
	}
	address, size := store.Address(n.Settings, "HTTP_ENDPOINT", store.ParseURL), store.Positive(n.Settings, "BATCH_SIZE")
	user, password, token := n.String("HTTP_LOGIN"), n.Secret("HTTP_PASSWORD"), n.Secret("HTTP_TOKEN")
	return func(r *component.Run) (component.Operator, error) {
		server, login := store.TakeLogin(r, address.Get(r))
		if name := user.Get(r); name != "" {
			login = store.Login{Name: name, Password: password.Get(r)}
		}
		server.Path = strings.TrimSuffix(server.Path, "/_sql") + "/_sql"
		e := &endpoint{client: store.NewClient(store.NewTransport(store.Seconds(r, plan.timeout))), url: server.String(), authorization: login.Header(r)}
		if jwt := token.Get(r); jwt != "" {
			if login.Name != "" {
				return nil, errors.New("give HTTP_LOGIN and HTTP_PASSWORD, or HTTP_TOKEN, but not both")
			}
			e.authorization = "Bearer " + jwt
		}
		insert := &bulkInsert{rowEncoder: &rowEncoder{schema: n.Schema, mappings: plan.mappings}, endpoint: e, table: plan.table(r)}
		// One request at a time, so that of two rows with one key it is the first that stays.
		bounds := store.Bounds{Rows: size.Get(r), Bytes: maxRequestBytes, Requests: 1}
		return &httpLoader{store.NewLoader(r, n.Schema, insert, bounds, plan.dieOnError), r, insert}, nil
	}
}

type httpLoader struct {
	*store.Loader
	run    *component.Run
	insert *bulkInsert
}

func (l *httpLoader) End() error {
	defer l.insert.client.CloseIdleConnections()
	if err := l.Loader.End(); err != nil || l.Written == 0 {
		return err
	}
	_, err := l.insert.post(l.run.Context(), refresh(l.insert.table), nil)
	noteStale(l.run, err)
	return nil
}
