package outfile

import (
	"bufio"
	"cmp"
	"io"

	"github.com/jobscript/jobscript/interp/component"
)

// Replace makes what write produces the content of a file, or leaves the file as it was.
func Replace(r *component.Run, path string, options Options, write func(io.Writer) error) error {
	file, err := Create(r, path, options)
	if err != nil {
		return err
	}
	defer file.Discard()
	buffered := bufio.NewWriterSize(file, 1<<16)
	if err := cmp.Or(write(buffered), buffered.Flush()); err != nil {
		return err
	}
	return file.Commit()
}
