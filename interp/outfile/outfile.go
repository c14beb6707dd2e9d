// Package outfile writes output files so that a failure or a kill leaves the previous file intact.
package outfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/paths"
	"github.com/jobscript/jobscript/interp/policy"
)

// Options say how a file is opened.
type Options struct {
	Append bool
	// InPlace writes straight to the file, for a reader that follows it.
	InPlace bool
	// CreateFolders makes the folders that lead to the file.
	CreateFolders bool
	// MustBeNew fails if the file exists, unless appending.
	MustBeNew bool
}

// File is an output that is being written. It is not buffered. End it with Commit, Abort or Remove.
type File struct {
	// Path is the file's name, absolute.
	Path string
	// Existed says that the file was there before; Size is how long it is now.
	Existed bool
	Size    int64

	run      *component.Run
	file     *os.File // nil on a dry run, and once closed
	target   string   // Path with its symbolic links followed, if the file is written aside
	aside    bool
	closed   bool
	cutBack  bool
	baseSize int64
}

// Absolute returns where an output goes. It keeps an S3 address from passing for a folder named "s3:".
func Absolute(r *component.Run, path string) (string, error) {
	if paths.IsS3(path) {
		return "", fmt.Errorf("cannot write %s: write a file, and upload it with tS3Put", path)
	}
	if !filepath.IsLocal(path) {
		return filepath.Abs(path)
	}
	w := lang.Static[workingFolder](r.Env.Process)
	w.once.Do(func() { w.path, w.err = os.Getwd() })
	return filepath.Join(w.path, path), w.err
}

// workingFolder is asked for once in a run, not in each iteration.
type workingFolder struct {
	once sync.Once
	path string
	err  error
}

// Create opens an output. The path has been through --map-path.
func Create(r *component.Run, path string, options Options) (*File, error) {
	absolute, err := Absolute(r, path)
	if err != nil {
		return nil, err
	}
	f := &File{Path: absolute, run: r}
	info, err := os.Stat(absolute)
	switch f.Existed = err == nil; {
	case f.Existed && info.IsDir():
		return nil, lang.NewThrowable(lang.FileNotFound, "%s (Is a directory)", path)
	case f.Existed && options.MustBeNew && !options.Append && info.Mode().IsRegular():
		return nil, lang.NewThrowable(lang.RuntimeException, "%s already exists: remove it, or switch FILE_EXIST_EXCEPTION off to replace it", path)
	case f.Existed && options.Append:
		f.Size, f.baseSize = info.Size(), info.Size()
	}
	if r.Env.DryRun {
		return f, nil
	}
	if err := f.open(info, options); err != nil {
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err
		}
		return nil, lang.NewThrowable(lang.FileNotFound, "cannot write %s: %v", path, err)
	}
	return f, nil
}

func (f *File) open(previous fs.FileInfo, options Options) (err error) {
	if options.CreateFolders && !f.Existed {
		if err := os.MkdirAll(filepath.Dir(followLinks(f.Path)), 0o777); err != nil {
			return err
		}
	}
	device := f.Existed && !previous.Mode().IsRegular() || strings.HasPrefix(f.Path, "/dev/std") || strings.HasPrefix(f.Path, "/dev/fd/")
	protect := !device && !options.InPlace && !f.run.LikeTalend(policy.PartialOutput)
	switch {
	case device:
		f.file, err = os.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		return err
	case options.Append:
		// A job may append in each of many iterations. Without O_NONBLOCK, os would set that flag and clear it again.
		f.cutBack = protect
		f.file, err = os.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_APPEND|syscall.O_NONBLOCK, 0o666)
		return err
	case !protect:
		f.file, err = os.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
		return err
	}
	f.target = followLinks(f.Path)
	mode := fs.FileMode(0o666)
	if f.Existed {
		// A rename would replace even a file that the user has made read-only.
		probe, err := os.OpenFile(f.target, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_, mode = probe.Close(), previous.Mode().Perm()
	}
	if f.file, err = createAside(f.target, mode); err != nil {
		return err
	}
	if f.aside = true; f.Existed {
		copyOwner(f.file, previous)
		_ = f.file.Chmod(mode) // undoes the umask; some file systems have no modes
	}
	return nil
}

// followLinks also follows a link to a file that does not exist yet.
func followLinks(path string) string {
	for range 40 {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return path
}

// createAside uses a name that the next run will try too, so that it clears away what a killed run left.
func createAside(target string, mode fs.FileMode) (*os.File, error) {
	folder, name := filepath.Split(target)
	for attempt := 0; ; attempt++ {
		path := filepath.Join(folder, fmt.Sprintf(".%.200s.writing-%d", name, attempt))
		removeIfAbandoned(path)
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err == nil {
			lock(file)
		}
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

func (f *File) Write(data []byte) (int, error) {
	n, err := len(data), error(nil)
	if !f.run.Env.DryRun {
		n, err = f.file.Write(data)
	}
	f.Size += int64(n)
	return n, f.describe(err)
}

func (f *File) describe(err error) error {
	if err == nil {
		return nil
	}
	if inner := errors.Unwrap(err); inner != nil {
		err = inner
	}
	return lang.NewThrowable(lang.IOException, "cannot write %s: %v", f.Path, err)
}

// Close ends the writing early, so that many files can wait for their Commit without holding descriptors.
func (f *File) Close() error {
	if f.file == nil || f.closed {
		return nil
	}
	f.closed = true
	return f.describe(f.file.Close())
}

// Commit closes the file and puts it in its place.
func (f *File) Commit() error {
	// Closing comes first because a network file system may report a failed write only then.
	err := f.Close()
	if err != nil || f.file == nil {
		return err
	}
	if f.aside {
		err = os.Rename(f.file.Name(), f.target)
	}
	if err == nil {
		f.file = nil
	}
	return f.describe(err)
}

// Abort ends a file whose subjob has failed. The rows so far go to NAME.partial, and an append is cut back.
// It does nothing after Commit, or on a nil File.
func (f *File) Abort() {
	if f == nil || f.file == nil {
		return
	}
	file := f.file
	f.file, _ = nil, file.Close()
	var err error
	switch partial := f.target + ".partial"; {
	case f.aside && f.Size > 0:
		if err = os.Rename(file.Name(), partial); err == nil {
			f.run.Noticef("%s is unchanged; the rows so far are in %s", f.Path, partial)
		}
	case f.aside || f.cutBack && !f.Existed:
		err = os.Remove(file.Name())
	case f.cutBack && f.Size > f.baseSize:
		if err = os.Truncate(f.Path, f.baseSize); err == nil {
			f.run.Noticef("%s was cut back to what it held before", f.Path)
		}
	}
	if err != nil {
		f.run.Noticef("%v", err)
	}
}

// Discard is Abort for a file whose beginning is of no use, such as a workbook or a copy.
func (f *File) Discard() {
	if f != nil && f.aside {
		f.Size = 0
	}
	f.Abort()
}

// Remove ends a file that should not exist at all, deleting the previous one too.
func (f *File) Remove() error {
	if err := f.Commit(); err != nil || f.run.Env.DryRun {
		return err
	}
	if info, err := os.Stat(f.Path); err != nil || !info.Mode().IsRegular() {
		return err
	}
	return os.Remove(f.Path)
}
