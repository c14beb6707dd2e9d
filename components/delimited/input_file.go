package delimited

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"

	"github.com/jobscript/jobscript/components/s3"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
	"github.com/jobscript/jobscript/interp/paths"
)

// file is an open file or S3 object.
type file interface {
	io.ReadSeekCloser
	io.ReaderAt
	Size() int64
}

// openFile is [infile.Open] that also takes s3://BUCKET/KEY.
func openFile(r *component.Run, path string, dieOnError bool) (file, error) {
	if !paths.IsS3(path) {
		opened, err := infile.Open(r, path, dieOnError)
		if opened == nil {
			return nil, err
		}
		return opened, nil
	}
	object, err := s3.Open(r, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, r.MissingFile(path, err, dieOnError)
	} else if err != nil {
		return nil, err
	}
	return object, nil
}

func (s *inputSettings) stat(r *component.Run) (component.InputFile, error) {
	found := component.InputFile{Path: s.path.Get(r)}
	if paths.IsS3(found.Path) {
		object, err := s3.Open(r, found.Path)
		if err != nil {
			return found, err
		}
		found.Size, found.Version, found.Variables = object.Size(), object.Version, s3.Variables
		return found, object.Close()
	}
	info, err := os.Stat(found.Path)
	if err != nil {
		return found, err
	} else if !info.Mode().IsRegular() {
		return found, fmt.Errorf("%s is not a regular file", found.Path)
	}
	found.Size, found.Version = info.Size(), strconv.FormatInt(info.ModTime().Unix(), 10)
	return found, nil
}
