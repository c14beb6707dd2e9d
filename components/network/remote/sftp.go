package remote

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path"
	"slices"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// SFTPOptions are the settings of SFTP.
type SFTPOptions struct {
	// KnownHosts is the file that must have the server's key.
	KnownHosts string
	// KeyFile, if set, is the private key to log in with.
	KeyFile, Passphrase string
}

type sftpServer struct {
	line   *line
	client *sftp.Client
	home   string
}

// DialSFTP logs in to an SFTP server, once its key has been found among the known hosts.
func DialSFTP(login Login, options SFTPOptions) (_ Server, err error) {
	config := &ssh.ClientConfig{User: login.User}
	if config.Auth, err = options.methods(login.Password); err != nil {
		return nil, err
	}
	if config.HostKeyCallback, config.HostKeyAlgorithms, err = options.hostCheck(login.Address); err != nil {
		return nil, err
	}
	s := &sftpServer{}
	if s.line, err = login.dial(login.Address); err != nil {
		return nil, err
	}
	defer s.busy(&err)()
	conn, channels, requests, err := ssh.NewClientConn(s.line, login.Address, config)
	if err == nil {
		s.client, err = sftp.NewClient(ssh.NewClient(conn, channels, requests))
	}
	if err == nil {
		s.home, err = s.client.Getwd()
	}
	if err != nil {
		_ = s.line.Close()
		return nil, err
	}
	return s, nil
}

func (o SFTPOptions) methods(password string) ([]ssh.AuthMethod, error) {
	if o.KeyFile == "" {
		return []ssh.AuthMethod{ssh.Password(password), ssh.KeyboardInteractive(func(_, _ string, questions []string, _ []bool) ([]string, error) {
			return slices.Repeat([]string{password}, len(questions)), nil
		})}, nil
	}
	text, err := os.ReadFile(o.KeyFile)
	if err != nil {
		return nil, err
	}
	key, err := ssh.ParsePrivateKey(text)
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked {
		key, err = ssh.ParsePrivateKeyWithPassphrase(text, []byte(o.Passphrase))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.KeyFile, err)
	}
	return []ssh.AuthMethod{ssh.PublicKeys(key)}, nil
}

// hostCheck also returns the kinds of key that are known for the host, since it may have others that are not.
func (o SFTPOptions) hostCheck(address string) (check ssh.HostKeyCallback, algorithms []string, err error) {
	known, err := knownhosts.New(o.KnownHosts)
	if errors.Is(err, fs.ErrNotExist) {
		known, err = knownhosts.New()
	}
	if err != nil {
		return nil, nil, err
	}
	nobodys, _ := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize))
	if mismatch, ok := errors.AsType[*knownhosts.KeyError](known(address, &net.TCPAddr{}, nobodys)); ok {
		for _, want := range mismatch.Want {
			if want.Key.Type() == ssh.KeyAlgoRSA {
				algorithms = append(algorithms, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
			}
			algorithms = append(algorithms, want.Key.Type())
		}
	}
	return func(host string, from net.Addr, key ssh.PublicKey) error {
		err := known(host, from, key)
		switch mismatch, ok := errors.AsType[*knownhosts.KeyError](err); {
		case !ok:
			return err
		case len(mismatch.Want) > 0:
			return fmt.Errorf("the server's key %s is not the one in %s:%d; someone may be posing as the server, so ask its owner before you replace that line",
				ssh.FingerprintSHA256(key), o.KnownHosts, mismatch.Want[0].Line)
		}
		return fmt.Errorf("the server is not in %s; if its owner confirms the key %s, add this line: %s",
			o.KnownHosts, ssh.FingerprintSHA256(key), knownhosts.Line([]string{host}, key))
	}, algorithms, nil
}

// busy makes silence a failure until the returned function is called.
func (s *sftpServer) busy(err *error) (done func()) {
	s.line.setIdle(false)
	return func() {
		s.line.setIdle(true)
		*err = s.line.explain(*err) // the library says only that the connection is lost
	}
}

func entryOf(info fs.FileInfo) Entry {
	entry := Entry{Name: info.Name(), Size: info.Size(), Modified: info.ModTime()}
	if info.IsDir() {
		entry.Kind = Folder
	} else if !info.Mode().IsRegular() {
		entry.Kind = Other
	}
	return entry
}

func (s *sftpServer) Home() string { return s.home }

func (s *sftpServer) List(folder string) (_ []Entry, err error) {
	defer s.busy(&err)()
	infos, err := s.client.ReadDir(folder)
	entries := make([]Entry, len(infos))
	for i, info := range infos {
		if entries[i] = entryOf(info); entries[i].Kind == Other {
			if target, err := s.client.Stat(path.Join(folder, info.Name())); err == nil && target.Mode().IsRegular() {
				entries[i] = entryOf(target)
			}
		}
	}
	return entries, err
}

func (s *sftpServer) Stat(file string) (_ Entry, err error) {
	defer s.busy(&err)()
	info, err := s.client.Stat(file)
	if err != nil {
		return Entry{}, err
	}
	return entryOf(info), nil
}

func (s *sftpServer) Download(file string, offset int64, to io.Writer) (err error) {
	defer s.busy(&err)()
	content, err := s.client.Open(file)
	if err != nil {
		return err
	}
	if _, err = content.Seek(offset, io.SeekStart); err == nil {
		_, err = content.WriteTo(to)
	}
	return cmp.Or(err, content.Close())
}

func (s *sftpServer) Upload(file string, from io.Reader, mode UploadMode) (err error) {
	defer s.busy(&err)()
	flags := os.O_WRONLY | os.O_CREATE
	if !mode.Append {
		flags |= os.O_TRUNC
	}
	content, err := s.client.OpenFile(file, flags)
	if err != nil {
		return err
	}
	if mode.Append {
		_, err = content.Seek(0, io.SeekEnd)
	}
	if err == nil {
		_, err = content.ReadFromWithConcurrency(from, 0)
	}
	return cmp.Or(err, content.Close())
}

func (s *sftpServer) Remove(file string) (err error) {
	defer s.busy(&err)()
	return s.client.Remove(file)
}

func (s *sftpServer) RemoveFolder(folder string) (err error) {
	defer s.busy(&err)()
	return s.client.RemoveDirectory(folder)
}

func (s *sftpServer) MakeFolder(folder string) (err error) {
	defer s.busy(&err)()
	return s.client.Mkdir(folder)
}

func (s *sftpServer) Rename(from, to string) error {
	return replace(s, func(from, to string) (err error) {
		defer s.busy(&err)()
		return s.client.Rename(from, to)
	}, from, to)
}

func (s *sftpServer) Close() error { return s.line.Close() }
