package migrate

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp/workspace"
	"github.com/jobscript/jobscript/parser"
)

// The limits of what is taken from a zip. A workspace of a thousand jobs has 5,000 such files, of 300 MiB in all.
const (
	maxZipFiles = 200_000
	maxZipBytes = 4 << 30
)

// open sets the root, and lists the items under it.
func (m *migration) open() (items []string, cleanUp func(), err error) {
	cleanUp = func() {}
	info, err := os.Stat(m.Source)
	if err != nil {
		return nil, cleanUp, err
	}
	switch source := realPath(m.Source); {
	case info.IsDir():
		if inside, err := filepath.Rel(source, realPath(m.Output)); err == nil && filepath.IsLocal(inside) {
			return nil, cleanUp, fmt.Errorf("%s is inside the workspace, which migrate never changes: choose a folder outside it", m.Output)
		}
		m.root = source
	case filepath.Ext(source) == ".item":
		m.root = filepath.Dir(source)
		return []string{source}, cleanUp, nil
	default:
		scratch, err := os.MkdirTemp("", "jobscript-migrate-")
		if err != nil {
			return nil, cleanUp, err
		}
		cleanUp = func() { _ = os.RemoveAll(scratch) }
		m.root = filepath.Join(scratch, strings.TrimSuffix(filepath.Base(source), ".zip")+"_") // never ".."
		if err := unpack(source, m.root); err != nil {
			return nil, cleanUp, fmt.Errorf("%s: %w", m.Source, err)
		}
	}
	items, err = m.findItems()
	return items, cleanUp, err
}

// realPath follows the symbolic links in the part of a path that exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path) // it fails only without a working directory, and then so does what follows
	if followed, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
		return cmp.Or(followed, path)
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

func (m *migration) findItems() (items []string, err error) {
	err = filepath.WalkDir(m.root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == m.root:
			return err
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || !m.All && holdsBuilds(path)):
			return fs.SkipDir
		case !entry.IsDir() && filepath.Ext(path) == ".item" && !strings.HasPrefix(entry.Name(), "._"): // macOS's side files
			items = append(items, path)
		}
		return nil
	})
	return items, err
}

// holdsBuilds reports whether a folder is where Studio builds a project's jobs, with a copy of each.
func holdsBuilds(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, "..", "process"))
	return filepath.Base(folder) == "poms" && err == nil
}

// unpack takes only the kinds of file that a migration reads.
func unpack(path, folder string) error {
	archive, err := zip.OpenReader(path)
	if errors.Is(err, zip.ErrFormat) {
		return errors.New("this is neither a folder nor a whole zip file")
	} else if err != nil {
		return err
	}
	defer archive.Close()
	var wanted []*zip.File
	var size uint64
	for _, file := range archive.File {
		file.Name = strings.ReplaceAll(file.Name, `\`, "/")
		switch isRead := slices.Contains([]string{".item", ".properties", ".java"}, filepath.Ext(file.Name)) || filepath.Base(file.Name) == workspace.ProjectFile; {
		case !filepath.IsLocal(file.Name) && file.Name != "/":
			return fmt.Errorf("the entry %q would lie outside the folder: export the items again", file.Name)
		case !isRead || !file.Mode().IsRegular():
		case file.UncompressedSize64 > parser.MaxFileSize:
			return fmt.Errorf("the entry %q is larger than %d MiB, the limit for an item", file.Name, parser.MaxFileSize>>20)
		default:
			wanted, size = append(wanted, file), size+file.UncompressedSize64
		}
	}
	if len(wanted) > maxZipFiles || size > maxZipBytes {
		return fmt.Errorf("it expands to more than %d files or %d GiB: unpack it yourself, and give the folder", maxZipFiles, maxZipBytes>>30)
	}
	for _, file := range wanted {
		if err := unpackFile(file, filepath.Join(folder, file.Name)); err != nil {
			return fmt.Errorf("the entry %q: %w", file.Name, err)
		}
	}
	return os.MkdirAll(folder, 0o700)
}

// unpackFile relies on the zip reader, which fails an entry that is longer than it declared.
func unpackFile(file *zip.File, path string) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	data, err := io.ReadAll(content)
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
