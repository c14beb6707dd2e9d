package network

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/mail"
	"os"
	"path/filepath"
	"strings"

	gomail "github.com/wneessen/go-mail"
	"golang.org/x/net/http/httpguts"

	"github.com/jobscript/jobscript/components/network/remote"
	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
)

func sendMail() *component.Spec {
	const list = ", between commas or semicolons."
	return action(&component.Spec{
		Name: "tSendMail",
		Doc: "Sends a mail, once or for each row.\n\n" +
			"The mail is in UTF-8, whatever ENCODING says. A password goes out only over SSL or STARTTLS, or to this machine.",
		Settings: []component.Setting{
			component.String("TO", "", "The recipients"+list).Needed(),
			component.String("CC", "", "Those who get a copy"+list),
			component.String("BCC", "", "Those who get one unseen"+list),
			component.String("FROM", "", "The sender.").Needed(),
			component.Flag("NEED_PERSONAL_NAME", false, "Shows PERSONAL_NAME as the sender."),
			component.String("PERSONAL_NAME", "", "The sender's name."),
			component.String("SUBJECT", "", "The subject."),
			component.String("MESSAGE", "", "The text."),
			component.Choice("TEXT_SUBTYPE", "What kind of text it is.", "plain", "html"),
			component.Choice("IMPORTANCE", "The priority.", "Normal", "High", "Low"),
			component.Table("ATTACHMENTS", "What to attach.", component.Path("FILE", "A file, or a folder of files."), component.Inert("CONTENT_TRANSFER_ENCODING")),
			component.Flag("CHECK_ATTACHMENT", true, "Fails if one is missing, instead of leaving it out."),
			pairTable("HEADERS", "Further headers.", "KEY", "VALUE"),
			component.String("SMTP_HOST", "", "The server.").Needed(),
			component.Int("SMTP_PORT", "25", "Its port."),
			component.Flag("SSL", false, "Uses TLS from the start. With STARTTLS on too, it counts only on port 465."),
			component.Flag("STARTTLS", false, "Switches to TLS, and fails if the server cannot."),
			component.Choice("AUTH_MODE", "How to log in.", "NO_AUTH", "BASIC", "OAUTH"),
			component.Flag("NEED_AUTH", false, "In older jobs, the AUTH_MODE BASIC."),
			component.String("AUTH_USERNAME", "", "The user."),
			component.Secret("AUTH_PASSWORD", "The password."),
			component.Secret("TOKEN", "The OAuth 2 token."),
			component.Flag("SET_LOCALHOST", false, "Greets the server as LOCALHOST."),
			component.String("LOCALHOST", `"localhost"`, "This machine's name."),
			store.Timeout, dieOnError,
			component.Unsupported("CONFIGS", "They are properties of JavaMail."),
			component.Inert("ENCODING", "USE_TWO_LINE_TOKEN"),
		},
		Example: mailExample(),
	}, func(n *component.Node) func(*component.Run) error {
		letter, server := checkLetter(n), checkMailServer(n)
		return func(r *component.Run) error {
			message, err := letter.compose(r)
			if err != nil || r.Env.DryRun {
				return err
			}
			return server.send(r, message)
		}
	})
}

// letter is the checked settings of the mail itself.
type letter struct {
	to, cc, bcc, from, name, subject, text component.Value[string]
	attachments                            []component.Value[string]
	headers                                pairs
	kind, priority                         string
	needsAttachments                       bool
}

func checkLetter(n *component.Node) *letter {
	l := &letter{
		to: n.String("TO"), cc: n.StringOrBlank("CC"), bcc: n.StringOrBlank("BCC"), from: n.String("FROM"), subject: n.StringOrBlank("SUBJECT"),
		text: n.StringOrBlank("MESSAGE"), headers: checkPairs(n, "HEADERS"), kind: "text/" + n.Choice("TEXT_SUBTYPE"),
		priority: map[string]string{"High": "1", "Normal": "3", "Low": "5"}[n.Choice("IMPORTANCE")], needsAttachments: n.Flag("CHECK_ATTACHMENT"),
	}
	if n.Flag("NEED_PERSONAL_NAME") {
		l.name = n.StringOrBlank("PERSONAL_NAME")
	}
	for _, row := range n.Table("ATTACHMENTS") {
		l.attachments = append(l.attachments, row.Path("FILE"))
	}
	return l
}

func addresses(setting, list string) ([]*mail.Address, error) {
	if list = strings.Trim(strings.ReplaceAll(list, ";", ","), ", "); list == "" {
		return nil, nil
	}
	parsed, err := mail.ParseAddressList(list)
	if err != nil {
		return nil, fmt.Errorf("%s: %q is not a list of addresses: %w", setting, list, err)
	}
	return parsed, nil
}

func (l *letter) compose(r *component.Run) (*gomail.Msg, error) {
	from, fromErr := addresses("FROM", l.from.Get(r))
	to, toErr := addresses("TO", l.to.Get(r))
	cc, ccErr := addresses("CC", l.cc.Get(r))
	bcc, bccErr := addresses("BCC", l.bcc.Get(r))
	if err := cmp.Or(fromErr, toErr, ccErr, bccErr); err != nil {
		return nil, err
	} else if len(from) != 1 {
		return nil, errors.New("FROM must be one address")
	}
	from[0].Name = cmp.Or(l.name.Get(r), from[0].Name)
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.FromMailAddress(from[0])
	message.ToMailAddress(to...)
	message.CcMailAddress(cc...)
	message.BccMailAddress(bcc...)
	message.Subject(l.subject.Get(r))
	message.SetGenHeader(gomail.HeaderXPriority, l.priority)
	for name, value := range l.headers.all(r) {
		if !httpguts.ValidHeaderFieldName(name) {
			return nil, fmt.Errorf("HEADERS: %q is no name for a header", name)
		}
		message.SetGenHeader(gomail.Header(name), value)
	}
	message.SetBodyString(gomail.ContentType(l.kind), l.text.Get(r))
	for _, attachment := range l.attachments {
		err := attach(message, attachment.Get(r), true)
		if errors.Is(err, fs.ErrNotExist) && !l.needsAttachments {
			r.Noticef("an attachment is left out: %v", err)
		} else if err != nil {
			return nil, fmt.Errorf("an attachment: %w", err)
		}
	}
	return message, nil
}

// attach reads its files now, so that none can fail once the mail is on its way.
func attach(message *gomail.Msg, path string, enterFolder bool) error {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() && !enterFolder {
		return err
	}
	if info.IsDir() {
		entries, err := os.ReadDir(path)
		for _, entry := range entries {
			err = cmp.Or(err, attach(message, filepath.Join(path, entry.Name()), false))
		}
		return err
	}
	content, err := os.ReadFile(path)
	message.AttachReadSeeker(filepath.Base(path), bytes.NewReader(content))
	return err
}

// mailServer is the checked settings of the connection.
type mailServer struct {
	host, user, secret, greeting component.Value[string]
	port, silence                component.Value[int]
	mode                         string
	ssl, startTLS                bool
}

func checkMailServer(n *component.Node) *mailServer {
	s := &mailServer{
		host: n.String("SMTP_HOST"), port: n.Int("SMTP_PORT"), silence: n.Int("TIMEOUT"), ssl: n.Flag("SSL"), startTLS: n.Flag("STARTTLS"), mode: n.Choice("AUTH_MODE"),
	}
	if !n.Given("AUTH_MODE") && (n.Flag("NEED_AUTH") || !n.Given("NEED_AUTH") && n.Given("AUTH_USERNAME")) {
		s.mode = "BASIC"
	}
	switch s.mode {
	case "BASIC":
		s.user, s.secret = n.String("AUTH_USERNAME"), n.Secret("AUTH_PASSWORD")
	case "OAUTH":
		s.user, s.secret = n.String("AUTH_USERNAME"), n.Secret("TOKEN")
	}
	if n.Flag("SET_LOCALHOST") {
		s.greeting = n.String("LOCALHOST")
	}
	return s
}

func (s *mailServer) send(r *component.Run, message *gomail.Msg) error {
	const implicitPort = 465
	host, port, silence := s.host.Get(r), s.port.Or(r, 25), store.Seconds(r, s.silence)
	implicit := s.ssl && (!s.startTLS || port == implicitPort)
	if s.mode != "NO_AUTH" && !s.ssl && !s.startTLS && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return errors.New("the password would cross the network unencrypted: set STARTTLS or SSL")
	}
	options := []gomail.Option{
		gomail.WithPort(port), gomail.WithTimeout(silence), gomail.WithTLSPolicy(gomail.NoTLS), gomail.WithUsername(s.user.Get(r)), gomail.WithPassword(s.secret.Get(r)),
		gomail.WithDialContextFunc(func(_ context.Context, _, _ string) (net.Conn, error) {
			conn, err := remote.Dialer{Context: r.Context(), Connect: connectTimeout, Silence: silence}.Dial(hostPort(host, port))
			if err == nil && implicit {
				conn = tls.Client(conn, &tls.Config{ServerName: host})
			}
			return conn, err
		}),
	}
	if s.startTLS && !implicit {
		options = append(options, gomail.WithTLSPolicy(gomail.TLSMandatory))
	}
	switch s.mode {
	case "BASIC":
		options = append(options, gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin))
	case "OAUTH":
		options = append(options, gomail.WithSMTPAuth(gomail.SMTPAuthXOAUTH2))
	}
	if s.greeting.IsSet() {
		options = append(options, gomail.WithHELO(s.greeting.Get(r)))
	}
	client, err := gomail.NewClient(host, options...)
	if err == nil {
		err = client.DialAndSendWithContext(r.Context(), message)
	}
	if err != nil && !message.IsDelivered() {
		return fmt.Errorf("%s: %w", hostPort(host, port), err)
	}
	return nil
}
