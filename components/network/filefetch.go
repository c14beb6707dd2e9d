package network

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/textproto"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/network/remote"
	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/outfile"
)

func fileFetch() *component.Spec {
	const noCookies = "Send a Cookie header instead."
	return action(&component.Spec{
		Name: "tFileFetch",
		Doc:  "Downloads a file over HTTP, HTTPS or FTP.\n\nA download that fails leaves the previous file as it was.",
		Settings: slices.Concat([]component.Setting{
			component.Choice("PROTO", "The protocol; the address decides among these.", "http", "https", "ftp"),
			component.String("URI", "", "The address.").Needed(),
			component.Path("DIRECTORY", "The folder to save in, which is created if it is missing."),
			component.String("FILENAME", "", "The name to save under; blank for the one in the address."),
			component.Flag("MAKEDIRS", false, "Repeats the folders of the address in DIRECTORY."),
			component.Flag("POST", true, "Sends a POST of multipart/form-data instead of a GET."),
			pairTable("COMMON_PARAMS", "The fields of the POST.", "COMMON_PARAMS_NAME", "COMMON_PARAMS_VALUE"),
			component.Flag("UPLOAD", false, "Adds files to the POST."),
			component.Table("FILE_PARAMS", "Those files.", component.String("FILE_PARAMS_NAME", "", "The field.").Needed(), component.Path("FILE_PARAMS_VALUE", "The file."),
				component.String("FILE_PARAMS_CONTENT_TYPE", "", "Its type."), component.String("FILE_PARAMS_CHARSET", "", "Its character set.")),
			component.Flag("ADD_HEADER", false, "Sends HEADERS."),
			pairTable("HEADERS", "The headers.", "HEADER_NAME", "HEADER_VALUE"),
			component.Flag("NEED_AUTH", false, "Uses basic authentication."),
			component.String("AUTH_USERNAME", "", "The user."),
			component.Secret("AUTH_PASSWORD", "The password."),
			component.Flag("REDIRECT", false, "Follows redirects."),
			component.Flag("PRINT", false, "Prints the reply's status and headers."),
			component.Int("TIMEOUT", "30000", "How many milliseconds connecting may take. The server may then stay silent for 10 minutes."),
			dieOnError,
			component.Unsupported("USE_CACHE", "Save the file and read that."), component.Unsupported("PROXY_NTLM", "Use a proxy with basic authentication."),
			component.Unsupported("READ_COOKIE", noCookies), component.Unsupported("SAVE_COOKIE", noCookies),
			component.Unsupported("TRUST_ALL_SERVER", "Name the server's certificate in the environment variable SSL_CERT_FILE."),
			component.Inert("COOKIE_DIR", "COOKIE_POLICY", "SINGLE_COOKIE", "IGNORE_COOKIE", "PROXY_DOMAIN", "SMB_URI", "SMB_DOMAIN", "SMB_USERNAME", "SMB_PASSWORD"),
		}, proxySettings("a proxy: HTTP, or SOCKS5 for FTP")),
		Example: webExample(`{"name":"bolt"}`,
			example.Step{Type: "tFileFetch", Settings: "URI: " + shopURL("/parts/1") + `, POST: "false", DIRECTORY: "\"in\"", FILENAME: "\"part.json\""`, Link: "SUBJOB_OK"},
			example.Step{Type: "tFileInputFullRow", Settings: `FILENAME: "\"in/part.json\""`, Columns: "line"}, example.Log),
	}, func(n *component.Node) func(*component.Run) error { return checkFetch(n).run })
}

// fetch is a checked tFileFetch.
type fetch struct {
	address                      component.Value[*url.URL]
	folder, name, user, password component.Value[string]
	connect                      component.Value[int]
	fields, headers              pairs
	uploads                      []upload
	proxy                        func(*component.Run) *url.URL

	posts, makesFolders, follows, prints bool
}

type upload struct{ field, path, kind, charset component.Value[string] }

func checkFetch(n *component.Node) *fetch {
	n.Choice("PROTO")
	f := &fetch{
		address: checkAddress(n, "URI", "ftp"), folder: n.Path("DIRECTORY"), name: n.StringOrBlank("FILENAME"),
		connect: n.Int("TIMEOUT"), proxy: checkProxy(n, "http"),
		posts: n.Flag("POST"), makesFolders: n.Flag("MAKEDIRS"), follows: n.Flag("REDIRECT"), prints: n.Flag("PRINT"),
	}
	if n.Flag("NEED_AUTH") {
		f.user, f.password = n.StringOrBlank("AUTH_USERNAME"), n.Secret("AUTH_PASSWORD")
	}
	if n.Flag("ADD_HEADER") {
		f.headers = checkPairs(n, "HEADERS")
	}
	if f.posts {
		f.fields = checkPairs(n, "COMMON_PARAMS")
	}
	if f.posts && n.Flag("UPLOAD") {
		for _, row := range n.Table("FILE_PARAMS") {
			f.uploads = append(f.uploads, upload{
				row.String("FILE_PARAMS_NAME"), row.Path("FILE_PARAMS_VALUE"), row.StringOrBlank("FILE_PARAMS_CONTENT_TYPE"), row.StringOrBlank("FILE_PARAMS_CHARSET"),
			})
		}
	}
	return f
}

func (f *fetch) run(r *component.Run) error {
	address, login := store.TakeLogin(r, f.address.Get(r))
	if f.user.IsSet() {
		login = store.Login{Name: f.user.Get(r), Password: f.password.Get(r)}
	}
	if r.Env.DryRun {
		r.Noticef("%v, so nothing is fetched from %s", errDryRun, address.Host)
		return nil
	} else if address.Scheme == "ftp" {
		return f.overFTP(r, address, login)
	}
	c := call{method: http.MethodGet, address: address, headers: f.headers, defaults: map[string]string{"Authorization": login.Header(r)}}
	if f.posts {
		if err := f.addForm(r, &c); err != nil {
			return err
		}
	}
	options := webOptions{connect: timeout(r, f.connect, time.Millisecond, 0), proxy: f.proxy(r)}
	if options.jar, _ = cookiejar.New(nil); f.follows {
		options.redirects = anyRedirects
	}
	client := options.client()
	defer client.CloseIdleConnections()
	reply, err := c.send(r, client)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if err := c.refusal(reply); err != nil && reply.StatusCode == http.StatusMethodNotAllowed && f.posts {
		return fmt.Errorf("%w; switch POST off", err)
	} else if err != nil {
		return err
	}
	if f.prints {
		var headers strings.Builder
		_ = reply.Header.Write(&headers)
		_, _ = fmt.Fprintf(r.Env.Out, "Status Line: %s %s\n*** Response Header ***\n%s", reply.Proto, reply.Status, &headers)
	}
	return f.save(r, reply.Request.URL, func(file io.Writer) error {
		_, err := io.Copy(file, reply.Body)
		return c.failed(err)
	})
}

func (f *fetch) addForm(r *component.Run, c *call) error {
	var body bytes.Buffer
	form := multipart.NewWriter(&body) // writing to memory cannot fail
	for name, value := range f.fields.all(r) {
		_ = form.WriteField(name, value)
	}
	for _, u := range f.uploads {
		file, parameters := u.path.Get(r), map[string]string{}
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if set := u.charset.Get(r); set != "" {
			parameters["charset"] = set
		}
		part, _ := form.CreatePart(textproto.MIMEHeader{
			"Content-Disposition": {multipart.FileContentDisposition(u.field.Get(r), filepath.Base(file))},
			"Content-Type":        {cmp.Or(mime.FormatMediaType(u.kind.Get(r), parameters), "application/octet-stream")},
		})
		_, _ = part.Write(content)
	}
	_ = form.Close()
	c.method, c.body, c.defaults["Content-Type"] = http.MethodPost, body.Bytes(), form.FormDataContentType()
	return nil
}

func (f *fetch) overFTP(r *component.Run, address *url.URL, login store.Login) error {
	dialer := remote.Dialer{Context: r.Context(), Connect: timeout(r, f.connect, time.Millisecond, connectTimeout), Silence: silenceTimeout, Proxy: f.proxy(r)}
	if dialer.Proxy != nil {
		dialer.Proxy.Scheme = "socks5"
	}
	server, err := remote.DialFTP(remote.Login{
		Dialer: dialer, Address: net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "21")), User: cmp.Or(login.Name, "anonymous"), Password: login.Password,
	}, remote.FTPOptions{})
	if err == nil {
		defer server.Close()
		err = f.save(r, address, func(file io.Writer) error { return server.Download(path.Join(server.Home(), address.Path), 0, file) })
	}
	if err != nil {
		return fmt.Errorf("%s: %w", address.Host, err)
	}
	return nil
}

// save takes names from the address as they are encoded there, as Talend does, but never from its query.
func (f *fetch) save(r *component.Run, address *url.URL, write func(io.Writer) error) error {
	folders, last := path.Split(address.EscapedPath())
	var names []string
	if f.makesFolders {
		names = strings.FieldsFunc(folders, func(c rune) bool { return c == '/' })
	}
	if name := strings.TrimSpace(f.name.Get(r)); name != "" {
		names = append(names, strings.FieldsFunc(name, func(c rune) bool { return c == '/' || c == '\\' })...)
	} else {
		names = append(names, cmp.Or(last, "defaultfilename.txt"))
	}
	target, err := within(strings.TrimSpace(f.folder.Get(r)), names...)
	if err != nil {
		return err
	}
	return outfile.Replace(r, target, outfile.Options{CreateFolders: true}, write)
}
