package remote

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/textproto"
	"path"

	"github.com/jlaffaye/ftp"

	"github.com/jobscript/jobscript/interp/charset"
)

// FTPOptions are the settings of FTP and FTPS.
type FTPOptions struct {
	// TLS is nil for plain FTP. Explicit starts in plain text and asks for TLS before the login.
	TLS      *tls.Config
	Explicit bool
	// Names is the character set of file names; nil is UTF-8.
	Names *charset.Charset
}

type ftpServer struct {
	conn  *ftp.ServerConn
	names *charset.Charset
	home  string
}

// DialFTP logs in to an FTP or FTPS server. Transfers are passive, and always go to the host that was dialled.
func DialFTP(login Login, options FTPOptions) (Server, error) {
	s := &ftpServer{}
	if options.Names != nil && !options.Names.IsUTF8() {
		s.names = options.Names
	}
	host, _, _ := net.SplitHostPort(login.Address)
	control := true
	settings := []ftp.DialOption{ftp.DialWithDisabledUTF8(s.names != nil), ftp.DialWithDialFunc(func(_, address string) (net.Conn, error) {
		if _, port, _ := net.SplitHostPort(address); login.Proxy != nil {
			address = net.JoinHostPort(host, port) // the library takes the proxy for the server
		}
		conn, err := login.Dial(address)
		if err == nil && options.TLS != nil && (!control || !options.Explicit) {
			conn = tls.Client(conn, options.TLS)
		}
		control = false
		return conn, err
	})}
	if options.TLS != nil {
		// Many servers insist that a transfer resumes the session of the control connection.
		options.TLS.ServerName, options.TLS.ClientSessionCache = host, tls.NewLRUClientSessionCache(0)
		if settings = append(settings, ftp.DialWithTLS(options.TLS)); options.Explicit {
			settings = append(settings, ftp.DialWithExplicitTLS(options.TLS))
		}
	}
	var err error
	if s.conn, err = ftp.Dial(login.Address, settings...); err != nil {
		return nil, err
	}
	if err = s.conn.Login(login.User, login.Password); err == nil {
		s.home, err = s.conn.CurrentDir()
	}
	if err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("logging in as %q: %w", login.User, err)
	}
	return s, nil
}

func (s *ftpServer) encode(name string) string {
	if s.names == nil {
		return name
	}
	encoded, bad := s.names.Encode(nil, []byte(name))
	if bad >= 0 { // question marks would name another file
		return name
	}
	return string(encoded)
}

func (s *ftpServer) decode(name string) string {
	if s.names == nil {
		return name
	}
	decoded, _ := s.names.Decode(nil, []byte(name))
	return string(decoded)
}

// isRefusal tells the server's no from a failure to reach it.
func isRefusal(err error) bool {
	reply, ok := errors.AsType[*textproto.Error](err)
	return ok && reply.Code >= ftp.StatusFileActionIgnored
}

func (s *ftpServer) Home() string { return s.decode(s.home) }

func (s *ftpServer) List(folder string) ([]Entry, error) {
	if err := s.conn.ChangeDir(s.encode(folder)); isRefusal(err) {
		return nil, fmt.Errorf("%w (%w)", fs.ErrNotExist, err)
	} else if err != nil {
		return nil, err
	}
	listed, err := s.conn.List("")
	if err != nil {
		return nil, err
	}
	if !s.conn.IsTimePreciseInList() { // the library passes over the lines that it cannot parse
		if listed, err = s.withUnlisted(listed); err != nil {
			return nil, err
		}
	}
	var entries []Entry
	for _, e := range listed {
		entry := Entry{Name: s.decode(e.Name), Size: int64(e.Size), Modified: e.Time}
		switch {
		case e.Name == "." || e.Name == ".." || e.Type == ftp.EntryTypeFolder && path.IsAbs(e.Name):
			continue
		case e.Type == ftp.EntryTypeFolder:
			entry.Kind = Folder
		case e.Type == ftp.EntryTypeLink:
			if entry.Size, err = s.conn.FileSize(e.Name); err != nil {
				entry.Kind = Other
			}
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func (s *ftpServer) withUnlisted(listed []*ftp.Entry) ([]*ftp.Entry, error) {
	names, err := s.conn.NameList("")
	if err != nil && !isRefusal(err) { // some refuse to list an empty folder
		return nil, err
	}
	known := map[string]bool{}
	for _, e := range listed {
		known[e.Name] = true
	}
	for _, name := range names {
		if name = path.Base(name); !known[name] {
			listed = append(listed, &ftp.Entry{Name: name, Type: ftp.EntryTypeLink})
		}
	}
	return listed, nil
}

func (s *ftpServer) Stat(file string) (Entry, error) {
	size, err := s.conn.FileSize(s.encode(file))
	if err == nil && s.conn.IsGetTimeSupported() {
		modified, err := s.conn.GetTime(s.encode(file))
		if !isRefusal(err) {
			return Entry{Name: path.Base(file), Size: size, Modified: modified}, err
		}
	} else if err != nil && !isRefusal(err) {
		return Entry{}, err
	}
	if file == "/" {
		return Entry{Name: file, Kind: Folder}, nil
	}
	entries, listErr := s.List(path.Dir(file))
	for _, entry := range entries {
		if entry.Name == path.Base(file) {
			return entry, nil
		}
	}
	if err == nil { // a hidden file
		return Entry{Name: path.Base(file), Size: size}, nil
	}
	return Entry{}, cmp.Or(listErr, fs.ErrNotExist)
}

func (s *ftpServer) Download(file string, offset int64, to io.Writer) error {
	content, err := s.conn.RetrFrom(s.encode(file), uint64(offset))
	if err != nil {
		return err
	}
	_, err = io.Copy(to, content)
	return cmp.Or(err, content.Close()) // Close gets the server's word that the file was whole
}

func (s *ftpServer) Upload(file string, from io.Reader, mode UploadMode) (err error) {
	if mode.Text {
		from, mode.Text = WithLineEnds(from, "\r\n")
	}
	if mode.Text {
		if err := s.conn.Type(ftp.TransferTypeASCII); err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, s.conn.Type(ftp.TransferTypeBinary)) }()
	}
	if mode.Append {
		return s.conn.Append(s.encode(file), from)
	}
	return s.conn.Stor(s.encode(file), from)
}

func (s *ftpServer) Remove(file string) error { return s.conn.Delete(s.encode(file)) }

func (s *ftpServer) RemoveFolder(folder string) error { return s.conn.RemoveDir(s.encode(folder)) }

func (s *ftpServer) MakeFolder(folder string) error { return s.conn.MakeDir(s.encode(folder)) }

func (s *ftpServer) Rename(from, to string) error {
	return replace(s, func(from, to string) error { return s.conn.Rename(s.encode(from), s.encode(to)) }, from, to)
}

func (s *ftpServer) Close() error { return s.conn.Quit() }
