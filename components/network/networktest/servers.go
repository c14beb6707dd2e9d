// Package networktest runs web, mail and file servers on loopback for tests.
package networktest

import (
	"bytes"
	"crypto/ed25519"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// The login that the servers accept.
const User, Password = "etl", "s3cret-word"

// Servers is one server of each kind.
type Servers struct {
	// Addresses has the URL of WEB and OTHER_WEB, and the port of FTP, FTPS, SFTP, SMTP, SMTPS and SILENT.
	Addresses map[string]string

	folder  string
	tls     *tls.Config
	closers []func()
}

// Start serves the files in folder/remote. It writes ca.pem, known_hosts, wrong_hosts and client_key to folder, the last mail to mail.txt,
// and the last web request's address to request.txt.
func Start(folder string) (*Servers, error) {
	s := &Servers{Addresses: map[string]string{}, folder: folder}
	secure := httptest.NewTLSServer(http.HandlerFunc(s.serveWeb))
	plain := httptest.NewServer(http.HandlerFunc(s.serveWeb))
	s.Addresses["WEB"], s.Addresses["OTHER_WEB"] = plain.URL, secure.URL
	s.tls, s.closers = &tls.Config{Certificates: secure.TLS.Certificates}, []func(){secure.Close, plain.Close}
	mail := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &mailbox{folder: folder}, nil }))
	mail.TLSConfig, mail.AllowInsecureAuth = s.tls, true
	return s, errors.Join(
		s.write("ca.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})),
		os.MkdirAll(filepath.Join(folder, "remote"), 0o777),
		s.listen("FTP", each(func(c net.Conn) { s.serveFTP(c) })),
		s.listen("FTPS", each(func(c net.Conn) { s.serveFTP(tls.Server(c, s.tls)) })),
		s.listen("SILENT", each(func(c net.Conn) { _, _ = io.Copy(io.Discard, c) })),
		s.listen("SMTP", func(l net.Listener) { _ = mail.Serve(l) }),
		s.listen("SMTPS", func(l net.Listener) { _ = mail.Serve(tls.NewListener(l, s.tls)) }),
		s.startSFTP(),
	)
}

// Close stops the servers.
func (s *Servers) Close() {
	for _, stop := range s.closers {
		stop()
	}
}

func (s *Servers) write(name string, content []byte) error {
	return os.WriteFile(filepath.Join(s.folder, name), content, 0o600)
}

func (s *Servers) listen(name string, serve func(net.Listener)) error {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		s.Addresses[name], s.closers = strconv.Itoa(l.Addr().(*net.TCPAddr).Port), append(s.closers, func() { _ = l.Close() })
		go serve(l)
	}
	return err
}

func each(serve func(net.Conn)) func(net.Listener) {
	return func(l net.Listener) {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			go func() {
				defer conn.Close()
				serve(conn)
			}()
		}
	}
}

// serveWeb describes the request in its reply, except on a few paths.
func (s *Servers) serveWeb(w http.ResponseWriter, r *http.Request) {
	_ = s.write("request.txt", []byte(r.RequestURI))
	switch r.URL.Path {
	case "/missing":
		http.Error(w, "no such part", http.StatusNotFound)
	case "/moved":
		http.Redirect(w, r, s.Addresses["OTHER_WEB"]+"/files/new.txt", http.StatusFound)
	case "/repost":
		http.Redirect(w, r, s.Addresses["OTHER_WEB"], http.StatusTemporaryRedirect)
	case "/parts/1":
		_, _ = io.WriteString(w, `{"name":"bolt"}`)
	case "/stalls":
		_, _ = io.WriteString(w, "half")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	case "/cut":
		w.Header().Set("Content-Length", "100")
		_, _ = io.WriteString(w, "half")
	case "/json":
		w.Header().Set("Content-Type", "application/json; charset=ISO-8859-1")
		_, _ = io.WriteString(w, "{\"name\":\"\xe9crou\"}")
	default:
		body, _ := io.ReadAll(r.Body)
		user, password, _ := r.BasicAuth()
		_, _ = fmt.Fprintf(w, "%s %s key=%s login=%t %s", r.Method, r.RequestURI, r.Header.Get("X-Api-Key"), user == User && password == Password, body)
	}
}

func (s *Servers) startSFTP() error {
	_, key, _ := ed25519.GenerateKey(nil)
	signer, _ := ssh.NewSignerFromKey(key)
	locked, err := ssh.MarshalPrivateKeyWithPassphrase(key, "", []byte(Password))
	if err != nil {
		return err
	}
	admit := func(c ssh.ConnMetadata, right bool) (*ssh.Permissions, error) {
		if c.User() != User || !right {
			return nil, errors.New("wrong login")
		}
		return &ssh.Permissions{}, nil
	}
	config := &ssh.ServerConfig{
		PasswordCallback: func(c ssh.ConnMetadata, password []byte) (*ssh.Permissions, error) {
			return admit(c, string(password) == Password)
		},
		PublicKeyCallback: func(c ssh.ConnMetadata, offered ssh.PublicKey) (*ssh.Permissions, error) {
			return admit(c, ssh.FingerprintSHA256(offered) == ssh.FingerprintSHA256(signer.PublicKey()))
		},
	}
	config.AddHostKey(signer)
	_, strangers, _ := ed25519.GenerateKey(nil)
	stranger, _ := ssh.NewSignerFromKey(strangers)
	err = s.listen("SFTP", each(func(c net.Conn) { s.serveSFTP(c, config) }))
	host := []string{"127.0.0.1:" + s.Addresses["SFTP"]}
	return errors.Join(err, s.write("client_key", pem.EncodeToMemory(locked)),
		s.write("known_hosts", []byte(knownhosts.Line(host, signer.PublicKey()))), s.write("wrong_hosts", []byte(knownhosts.Line(host, stranger.PublicKey()))))
}

func (s *Servers) serveSFTP(c net.Conn, config *ssh.ServerConfig) {
	_, channels, requests, err := ssh.NewServerConn(c, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for offer := range channels {
		channel, requests, err := offer.Accept()
		if err != nil {
			return
		}
		_ = (<-requests).Reply(true, nil)
		if server, err := sftp.NewServer(stalling{channel}, sftp.WithServerWorkingDirectory(filepath.Join(s.folder, "remote"))); err == nil {
			_ = server.Serve()
		}
	}
}

// stalling stops answering once a request names the folder "stalls".
type stalling struct{ ssh.Channel }

func (s stalling) Read(p []byte) (int, error) {
	n, err := s.Channel.Read(p)
	if bytes.HasSuffix(p[:n], []byte("/stalls")) {
		_, _ = io.Copy(io.Discard, s.Channel)
		return 0, io.EOF
	}
	return n, err
}

// mailbox writes a mail after its envelope.
type mailbox struct {
	folder   string
	envelope []byte
}

func (m *mailbox) AuthMechanisms() []string { return []string{sasl.Plain} }

func (m *mailbox) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if user != User || password != Password {
			return smtp.ErrAuthFailed
		}
		m.envelope = append(m.envelope, "logged in\n"...)
		return nil
	}), nil
}

func (m *mailbox) Mail(string, *smtp.MailOptions) error { return nil }

func (m *mailbox) Rcpt(to string, _ *smtp.RcptOptions) error {
	m.envelope = fmt.Appendf(m.envelope, "recipient %s\n", to)
	return nil
}

func (m *mailbox) Data(r io.Reader) error {
	text, err := io.ReadAll(r)
	return errors.Join(err, os.WriteFile(filepath.Join(m.folder, "mail.txt"), append(m.envelope, text...), 0o600))
}

func (m *mailbox) Reset() {}

func (m *mailbox) Logout() error { return nil }
