package spill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// File is a temporary file that several threads may write and read at once. It is created at the first write, and has
// no name from then on, so it vanishes however the process ends.
type File struct {
	space  *Space
	create sync.Once
	file   *os.File
	err    error
	size   atomic.Int64
}

// extent is a block of whole records in a file, or else held in memory.
type extent struct {
	at            int64
	size, records int
	held          []byte
}

// NewFile returns an empty file, which is closed when the space is.
func (s *Space) NewFile() *File {
	f := &File{space: s}
	s.own(f.Close)
	return f
}

func (f *File) write(block []byte) extent {
	f.space.stopIfInterrupted()
	f.create.Do(func() { f.file, f.err = createNameless() })
	e, err := extent{at: f.size.Add(int64(len(block))) - int64(len(block)), size: len(block)}, f.err
	if err == nil {
		_, err = f.file.WriteAt(block, e.at)
	}
	if err != nil {
		fail("write", err)
	}
	return e
}

// read appends a block to buffer.
func (f *File) read(buffer []byte, e extent) []byte {
	if e.held != nil {
		return append(buffer, e.held...)
	}
	from := len(buffer)
	buffer = batch.Resized(buffer, from+e.size)
	if _, err := f.file.ReadAt(buffer[from:], e.at); err != nil {
		fail("read", err)
	}
	return buffer
}

func fail(verb string, err error) {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	panic(lang.Halt{Err: fmt.Errorf("the rows do not fit in memory, and jobscript cannot %s a temporary file in %s: %w; "+
		"set TMPDIR to a folder with room, or give a larger --memory", verb, os.TempDir(), err)})
}

// Close gives the disk space back.
func (f *File) Close() {
	if f.file != nil {
		_ = f.file.Close() // nothing in it is needed any more
		f.file = nil
	}
}
