package files

import (
	"cmp"
	"crypto/md5"
	"encoding/hex"
	"io"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
)

// copyFrom writes out the content of a file.
func copyFrom(r *component.Run, out io.Writer, local string) error {
	file, err := infile.Open(r, local, true)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = copyUntilStopped(r, out, file)
	return err
}

// copyUntilStopped is [io.Copy] that heeds Ctrl-C.
func copyUntilStopped(r *component.Run, out io.Writer, in io.Reader) (total int64, err error) {
	for err == nil {
		size, failed := io.CopyN(out, in, 1<<24)
		total, err = total+size, cmp.Or(failed, r.Context().Err())
	}
	if err == io.EOF {
		err = nil
	}
	return total, err
}

func md5Of(r *component.Run, local string) (string, error) {
	sum := md5.New() //nolint:gosec // Talend's checksum
	err := copyFrom(r, sum, local)
	return hex.EncodeToString(sum.Sum(nil)), err
}
