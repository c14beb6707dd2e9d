package remote

import (
	"errors"
	"io"
	"time"
)

// Server is a session with a file server. Paths are absolute, and a missing file is [io/fs.ErrNotExist].
type Server interface {
	// Home is the folder that the session starts in.
	Home() string
	// List leaves out . and .., and follows links to files. Its entries need not have a Size or a time.
	List(folder string) ([]Entry, error)
	Stat(path string) (Entry, error)
	// Download writes a file from an offset on.
	Download(path string, offset int64, to io.Writer) error
	Upload(path string, from io.Reader, mode UploadMode) error
	Remove(path string) error
	RemoveFolder(path string) error
	MakeFolder(path string) error
	// Rename replaces the target if there is one.
	Rename(from, to string) error
	Close() error
}

// Entry describes a file or a folder.
type Entry struct {
	Name     string
	Size     int64
	Modified time.Time
	Kind     Kind
}

// Kind says what an Entry is.
type Kind uint8

// The kinds. Other is a device, or a link to anything but a file.
const (
	File Kind = iota
	Folder
	Other
)

// UploadMode says how a file is uploaded.
type UploadMode struct {
	Append bool
	// Text lets an FTP server store the lines with its own endings.
	Text bool
}

// Login is where a server is, and who connects to it.
type Login struct {
	Dialer
	Address, User, Password string
}

// replace renames for servers that refuse to do so over a file. The target is moved aside until the rename is done.
func replace(s Server, rename func(from, to string) error, from, to string) error {
	err := rename(from, to)
	if err == nil {
		return nil
	}
	_, sourceErr := s.Stat(from)
	aside := to + time.Now().Format(".20060102150405.000")
	if target, targetErr := s.Stat(to); sourceErr != nil || targetErr != nil || target.Kind != File || rename(to, aside) != nil {
		return err
	}
	if err := rename(from, to); err != nil {
		return errors.Join(err, rename(aside, to))
	}
	return s.Remove(aside)
}
