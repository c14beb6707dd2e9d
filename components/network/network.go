// Package network holds the components that speak HTTP, SMTP, FTP and SFTP.
package network

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Specs returns the components of the family.
func Specs() []*component.Spec {
	return []*component.Spec{
		rest(), restClient(), httpRequest(), fileFetch(), sendMail(), ftpConnection(), ftpClose(),
		ftpGet(), ftpPut(), ftpDelete(), ftpRename(), ftpTruncate(), ftpFileList(), ftpFileExist(), ftpFileProperties(), scpPut(),
	}
}

const (
	connectTimeout = 30 * time.Second
	silenceTimeout = 10 * time.Minute
)

// timeout evaluates a setting. Where Talend would wait forever, it returns otherwise.
func timeout(r *component.Run, setting component.Value[int], unit, otherwise time.Duration) time.Duration {
	return cmp.Or(max(0, time.Duration(setting.Get(r))*unit), otherwise)
}

var dieOnError = component.Flag("DIE_ON_ERROR", true, "Fails on an error, instead of reporting it and carrying on.")

// action completes the Spec of a component that acts once, or for each row that passes through it.
func action(spec *component.Spec, check func(*component.Node) func(*component.Run) error) *component.Spec {
	spec.Input, spec.Outputs = component.MaybeRows|component.ByName, []component.Connector{component.Flow}
	spec.Traits.Effects = lang.External | lang.WritesShared | lang.Prints
	spec.Check = func(n *component.Node) component.Opener {
		act, die := check(n), spec.Setting(dieOnError.Name) == nil || n.Flag(dieOnError.Name)
		return component.Action(func(r *component.Run) error { return r.Tolerate(act(r), die) })
	}
	return spec
}

// expectColumns reports the columns of a schema that have the name of one of the component's own, but not its type.
func expectColumns(n *component.Node, schema, own batch.Schema) {
	for _, column := range schema {
		if i := own.Index(column.Name); i >= 0 && !own[i].Type.Boxed().Same(column.Type.Boxed()) {
			n.Errorf(column.Span, "schema-mismatch", "%s: the column %s must be %s", n.Name, column.Name, own[i].TypeID())
		}
	}
}

// within returns the place of a name from a server in a local folder, unless it would lead out of that folder.
func within(folder string, names ...string) (string, error) {
	for _, name := range names {
		if !filepath.IsLocal(name) || name == "." || strings.ContainsAny(name, `/\`) {
			return "", fmt.Errorf("the name %q is refused, since it is no plain name within %s", name, folder)
		}
	}
	return filepath.Join(folder, filepath.Join(names...)), nil
}

func hostPort(host string, port int) string {
	return net.JoinHostPort(strings.Trim(host, "[] "), strconv.Itoa(port))
}

func proxySettings(kind string) []component.Setting {
	return []component.Setting{
		component.Flag("USE_PROXY", false, "Connects through "+kind+"."),
		component.String("PROXY_HOST", "", "Its host.").Needed(),
		component.Int("PROXY_PORT", "", "Its port.").Needed(),
		component.String("PROXY_USERNAME", "", "The user, if it needs one."),
		component.Secret("PROXY_PASSWORD", "That user's password."),
	}
}

// checkProxy reads proxySettings. The function returns nil for no proxy.
func checkProxy(n *component.Node, scheme string) func(*component.Run) *url.URL {
	if !n.Flag("USE_PROXY") {
		return func(*component.Run) *url.URL { return nil }
	}
	host, port, user, password := n.String("PROXY_HOST"), n.Int("PROXY_PORT"), n.StringOrBlank("PROXY_USERNAME"), n.Secret("PROXY_PASSWORD")
	return func(r *component.Run) *url.URL {
		proxy := &url.URL{Scheme: scheme, Host: hostPort(host.Get(r), port.Get(r))}
		if name := user.Get(r); name != "" {
			proxy.User = url.UserPassword(name, password.Get(r))
		}
		return proxy
	}
}

func global(name string, class *lang.Class, doc string) component.Global {
	return component.Global{Name: name, Type: class.Type(), Doc: doc}
}
