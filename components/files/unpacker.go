package files

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/policy"
)

// unpacker extracts one archive into a staging folder, and then moves its files into place. Every path goes through an
// [os.Root], so not even a symbolic link that is already in the target leads out of it.
type unpacker struct {
	run   *component.Run
	flat  bool
	names *charset.Charset // nil for UTF-8
	limit int64            // 0 for the usual one

	root    *os.Root
	staging string
	written int64
	entries []unpacked
}

type unpacked struct {
	name   string
	staged string // blank for a folder
}

func (u *unpacker) unpack(archive, into string) error {
	file, err := os.Open(archive)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	u.limit = cmp.Or(u.limit, max(alwaysUnpacked, maxExpansion*info.Size()))
	if err := os.MkdirAll(into, 0o777); err != nil {
		return err
	}
	if u.root, err = os.OpenRoot(into); err != nil {
		return err
	}
	defer u.root.Close()
	staging, err := os.MkdirTemp(into, ".unpacking-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	u.staging = filepath.Base(staging)
	if err := u.read(file, info); err != nil {
		return err
	}
	return u.publish()
}

func (u *unpacker) read(file *os.File, info fs.FileInfo) error {
	name := strings.ToLower(info.Name())
	switch path.Ext(name) {
	case ".tar":
		return u.readTar(bufio.NewReader(file))
	case ".gz", ".tgz":
		content, err := gzip.NewReader(file)
		if err != nil {
			return err
		}
		if !strings.HasSuffix(name, ".tgz") && !strings.HasSuffix(name, ".tar.gz") {
			return u.add(stem(info.Name()), time.Time{}, content)
		}
		if err := u.readTar(content); err != nil {
			return err
		}
		return u.copy(io.Discard, content) // the checksum follows the tar's padding
	default:
		return u.readZip(file, info.Size())
	}
}

func (u *unpacker) readTar(content io.Reader) error {
	for archive := tar.NewReader(content); ; {
		header, err := archive.Next()
		switch {
		case err == io.EOF:
			return nil
		case err != nil:
		case header.Size > u.limit-u.written:
			err = u.tooLarge()
		case header.Typeflag == tar.TypeDir:
			err = u.add(header.Name, header.ModTime, nil)
		case header.Typeflag == tar.TypeReg || header.Typeflag == tar.TypeGNUSparse:
			err = u.add(header.Name, header.ModTime, archive)
		case header.Typeflag != tar.TypeXGlobalHeader:
			u.run.Noticef("%q is a link or a device, and is left out", header.Name)
		}
		if err != nil {
			return err
		}
	}
}

func (u *unpacker) readZip(file io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return err
	}
	room := uint64(u.limit)
	for _, member := range archive.File {
		if member.UncompressedSize64 > room {
			return u.tooLarge()
		}
		room -= member.UncompressedSize64
	}
	for _, member := range archive.File {
		if err := u.addZipped(member); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) addZipped(member *zip.File) error {
	const encrypted = 1
	name := member.Name
	if member.NonUTF8 && u.names != nil {
		decoded, _ := u.names.Decode(nil, []byte(name))
		name = string(decoded)
	}
	switch {
	case !utf8.ValidString(name) && !u.run.LikeTalend(policy.Encoding):
		return policy.Refuse(policy.Encoding, `the name %q is not UTF-8: switch USE_ENCODING on and set ENCORDING, for example to "IBM437"`, name)
	case member.Flags&encrypted != 0:
		return fmt.Errorf("%q is encrypted, which is not supported", name)
	case strings.HasSuffix(name, "/") || strings.HasSuffix(name, `\`):
		return u.add(name, member.Modified, nil)
	}
	content, err := member.Open()
	if err != nil {
		return fmt.Errorf("%q: %w", name, err)
	}
	defer content.Close()
	return u.add(strings.ToValidUTF8(name, "?"), member.Modified, content)
}

// add stages one entry; content is nil for a folder.
func (u *unpacker) add(name string, changed time.Time, content io.Reader) error {
	e := unpacked{name: path.Clean(strings.TrimLeft(strings.ReplaceAll(name, `\`, "/"), "/"))}
	switch {
	case !filepath.IsLocal(e.name):
		return fmt.Errorf("the entry %q would land outside the target folder, so the archive is refused", name)
	case len(u.entries) == maxEntries:
		return fmt.Errorf("the archive has more than %d entries", maxEntries)
	case u.flat:
		e.name = path.Base(e.name)
	}
	if content != nil {
		e.staged = path.Join(u.staging, strconv.Itoa(len(u.entries)))
		out, err := u.root.Create(e.staged)
		if err != nil {
			return err
		}
		if err := errors.Join(u.copy(out, content), out.Close(), u.root.Chtimes(e.staged, time.Time{}, changed)); err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
	}
	u.entries = append(u.entries, e)
	return nil
}

func (u *unpacker) copy(out io.Writer, content io.Reader) error {
	size, err := copyUntilStopped(u.run, out, io.LimitReader(content, u.limit-u.written+1))
	if u.written += size; u.written > u.limit {
		return u.tooLarge()
	}
	return err
}

func (u *unpacker) tooLarge() error {
	return fmt.Errorf("the archive unpacks to more than %d MiB: if that is expected, raise MAX_UNPACKED_MB", u.limit>>20)
}

// publish makes all the folders before it replaces any file, since they are what can still be refused.
func (u *unpacker) publish() error {
	for _, e := range u.entries {
		folder := e.name
		if e.staged != "" {
			folder = path.Dir(e.name)
		}
		if err := u.root.MkdirAll(folder, 0o777); err != nil {
			return err
		}
	}
	for _, e := range u.entries {
		if e.staged == "" {
			continue
		}
		var err error
		if previous, missing := u.root.Lstat(e.name); missing == nil && previous.Mode().IsRegular() {
			err = u.root.Chmod(e.staged, previous.Mode())
		}
		if err = errors.Join(err, u.root.Rename(e.staged, e.name)); err != nil {
			return err
		}
	}
	return nil
}
