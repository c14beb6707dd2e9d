package network

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jobscript/jobscript/components/network/remote"
	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
)

var knownHostsFile = component.Path("KNOWN_HOSTS",
	"The file that must have the SFTP server's key; blank for ~/.ssh/known_hosts. Talend has no such setting, and accepts any key.").Optional()

func loginSettings() []component.Setting {
	return slices.Concat([]component.Setting{
		component.String("HOST", "", "The server.").Needed(),
		component.Int("PORT", "", "Its port; blank for 21, or 22 with SFTP."),
		component.String("USERNAME", `"anonymous"`, "The user.").Also("USER"),
		component.Secret("PASSWORD", "The password.").Also("PASS"),
		component.Flag("SFTP", false, "Uses SFTP."),
		knownHostsFile,
		component.Choice("AUTH_METHOD", "How to log in to an SFTP server.", "PASSWORD", "PUBLICKEY"),
		component.Path("PRIVATEKEY", "The file with the private key."),
		component.Secret("PASSPHRASE", "That key's passphrase."),
		component.Flag("FTPS", false, "Uses FTP over TLS, for commands and data alike."),
		component.Int("FTPS_PORT", "", "The port for FTPS; blank for PORT, or else 990 if it is IMPLICIT."),
		component.Choice("SECURITY_MODE", "Whether TLS starts at once, or on request.", "IMPLICIT", "EXPLICIT"),
		component.Path("KEYSTORE_FILE", "A PEM file of the certificates to trust; blank for this machine's.").Optional(),
		component.Choice("CONNECT_MODE", "Transfers are always passive; ACTIVE gets a warning.", "PASSIVE", "ACTIVE"),
		component.Choice("LOGON_TYPE", "The kind of FTP login.", "PASSWORD"),
		component.String("ENCODING", `"UTF-8"`, "The character set of the names on an FTP server. Those of SFTP are UTF-8."),
		component.Flag("USE_ENCODING", false, "With SFTP, it needs an ENCODING of UTF-8."),
		component.Int("CONNECTION_TIMEOUT", "0", "How many milliseconds the server may stay silent; 0 means 10 minutes, and 30 seconds to connect."),
		component.Unsupported("CONFIG_CLIENT", "Its parameters are those of a Java library."),
		component.Inert("CLIENT_PARAMETERS", "ACCOUNT", "KEYSTORE_PASS", "FTPS_PROT", "FTPS_PROTECTION_BUFF_SIZE", "REMOTE_VERIFICATION",
			"USE_STRICT_REPLY_PARSING", "IGNORE_FAILURE_AT_QUIT"),
	}, proxySettings("a SOCKS5 proxy"))
}

// session is a login to a file server. One component at a time uses it.
type session struct {
	remote.Server
	sync.Mutex
	address string
	isSFTP  bool
	// folder is where relative paths start.
	folder string
}

// Close says goodbye, to which the server's answer makes no difference.
func (s *session) Close() error {
	_ = s.Server.Close()
	return nil
}

// resolve returns a remote path that is absolute.
func resolve(base, name string) string {
	if name = strings.ReplaceAll(name, `\`, "/"); path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(base, name)
}

type dialFunc func(*component.Run, remote.Login) (remote.Server, error)

// checkLogin reads loginSettings.
func checkLogin(n *component.Node) func(*component.Run) (*session, error) {
	host, port, user, silence, proxy := n.String("HOST"), n.Int("PORT"), n.String("USERNAME"), n.Int("CONNECTION_TIMEOUT"), checkProxy(n, "socks5")
	isSFTP, usualPort := n.Flag("SFTP"), 21
	var password component.Value[string]
	if !isSFTP || n.Choice("AUTH_METHOD") == "PASSWORD" {
		password = n.Secret("PASSWORD")
	}
	var dial dialFunc
	if isSFTP {
		dial, usualPort = checkSFTP(n), 22
		checkSFTPNames(n)
	} else if dial = checkFTP(n); n.Flag("FTPS") {
		if own := n.Int("FTPS_PORT"); own.IsSet() {
			port = own
		}
		if n.Choice("SECURITY_MODE") == "IMPLICIT" {
			usualPort = 990
		}
	}
	return func(r *component.Run) (*session, error) {
		login := remote.Login{Address: hostPort(host.Get(r), port.Or(r, usualPort)), User: user.Get(r), Password: password.Get(r), Dialer: remote.Dialer{
			Context: r.Context(), Proxy: proxy(r), Connect: timeout(r, silence, time.Millisecond, connectTimeout), Silence: timeout(r, silence, time.Millisecond, silenceTimeout),
		}}
		server, err := dial(r, login)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", login.Address, err)
		}
		return &session{Server: server, address: login.Address, isSFTP: isSFTP, folder: server.Home()}, nil
	}
}

func optionalPath(n *component.Node, name string) (value component.Value[string]) {
	if strings.TrimSpace(n.Plain(name)) != `""` {
		value = n.Path(name)
	}
	return value
}

func checkSFTPNames(n *component.Node) {
	if n.Flag("USE_ENCODING") {
		if names, _ := n.Charset("ENCODING").Constant(); names == nil || !names.IsUTF8() {
			n.Invalid("ENCODING", "SFTP names are supported only in UTF-8")
		}
	}
}

func checkSFTP(n *component.Node) dialFunc {
	knownHosts := optionalPath(n, "KNOWN_HOSTS")
	var key, passphrase component.Value[string]
	if n.Choice("AUTH_METHOD") == "PUBLICKEY" {
		key, passphrase = n.Path("PRIVATEKEY"), n.Secret("PASSPHRASE")
	}
	return func(r *component.Run, login remote.Login) (remote.Server, error) {
		home, _ := os.UserHomeDir()
		return remote.DialSFTP(login, remote.SFTPOptions{
			KnownHosts: knownHosts.Or(r, filepath.Join(home, ".ssh", "known_hosts")), KeyFile: key.Get(r), Passphrase: passphrase.Get(r),
		})
	}
}

func checkFTP(n *component.Node) dialFunc {
	if n.Choice("LOGON_TYPE"); n.Choice("CONNECT_MODE") == "ACTIVE" {
		n.Warnf(n.At("CONNECT_MODE"), "bad-setting", "CONNECT_MODE: jobscript transfers files in passive mode only")
	}
	var trusted component.Value[string]
	names := n.Charset("ENCODING")
	secure, explicit := n.Flag("FTPS"), false
	if secure {
		trusted, explicit = optionalPath(n, "KEYSTORE_FILE"), n.Choice("SECURITY_MODE") == "EXPLICIT"
	}
	return func(r *component.Run, login remote.Login) (remote.Server, error) {
		options := remote.FTPOptions{Names: names.Get(r), Explicit: explicit}
		if secure {
			options.TLS = &tls.Config{}
		}
		if file := trusted.Get(r); file != "" {
			certificates, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			if options.TLS.RootCAs = x509.NewCertPool(); !options.TLS.RootCAs.AppendCertsFromPEM(certificates) {
				return nil, fmt.Errorf("%s holds no PEM certificate: convert a Java keystore with keytool -list -rfc", file)
			}
		}
		return remote.DialFTP(login, options)
	}
}

func ftpConnection() *component.Spec {
	return action(&component.Spec{
		Name: "tFTPConnection", Doc: "Logs in to an FTP, FTPS or SFTP server for other components to use.", Settings: loginSettings(), Example: connectionExample(),
	}, func(n *component.Node) func(*component.Run) error {
		open := checkLogin(n)
		return func(r *component.Run) error {
			s, err := open(r)
			if err == nil {
				store.Share(r, s)
			}
			return err
		}
	})
}

func ftpClose() *component.Spec {
	return action(&component.Spec{
		Name: "tFTPClose", Doc: "Closes a tFTPConnection.", Example: connectionExample(),
		Settings: []component.Setting{component.ComponentName("CONNECTION", "The tFTPConnection."), component.Inert("IGNORE_FAILURE_AT_QUIT")},
	}, func(n *component.Node) func(*component.Run) error {
		return store.CheckShared(n, "tFTPConnection").Close
	})
}
