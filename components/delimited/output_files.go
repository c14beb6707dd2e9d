package delimited

import (
	"archive/zip"
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/outfile"
)

// destination is where an output's bytes go: a file, a series of them, a zip file or a stream.
type destination struct {
	run                       *component.Run
	path                      string
	options                   outfile.Options
	set                       *charset.Charset
	every                     int
	header, zipped, dropEmpty bool

	// files are all put in place at the end, so that a failure leaves no mix of old and new ones.
	files     []*outfile.File
	archive   *zip.Writer
	buffer    *bufio.Writer
	headerDue bool
	rows      int // in the current file
	hadRows   bool
}

func (out *output) begin(stream lang.Object, useStream bool) error {
	if !useStream {
		return out.nextFile()
	}
	w, ok := jdk.WriterOf(out.run.Env, stream)
	if !ok {
		return errors.New("STREAMNAME is not an OutputStream")
	}
	out.options.InPlace = true
	return out.startOn(w, true)
}

func (out *output) nextFile() error {
	path := out.path
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	if out.every > 0 {
		path = stem + strconv.Itoa(len(out.files)) + filepath.Ext(path)
	} else if out.zipped {
		path = stem + ".zip"
	}
	file, err := outfile.Create(out.run, path, out.options)
	if err != nil {
		return err
	}
	out.files, out.rows = append(out.files, file), 0
	if !out.zipped {
		out.run.SetGlobal("FILE_NAME", filepath.ToSlash(file.Path))
		return out.startOn(file, file.Size == 0)
	}
	out.run.SetGlobal("FILE_NAME", filepath.ToSlash(filepath.Join(filepath.Dir(file.Path), filepath.Base(out.path))))
	out.archive = zip.NewWriter(file)
	entry, err := out.archive.CreateHeader(&zip.FileHeader{Name: filepath.Base(out.path), Method: zip.Deflate, Modified: time.Now()})
	if err != nil {
		return err
	}
	return out.startOn(entry, true)
}

func (out *output) startOn(w io.Writer, isEmpty bool) error {
	out.buffer, out.headerDue = bufio.NewWriter(w), out.header && isEmpty
	if isEmpty {
		_, _ = out.buffer.Write(out.set.BOM()) // a bufio.Writer repeats its error
	}
	if schema := out.run.Node.Schema; schema.Dynamic() < 0 {
		return out.writeHeader(schema)
	}
	return nil
}

func (out *output) writeHeader(columns batch.Schema) error {
	if !out.headerDue {
		return nil
	}
	out.headerDue = false
	line, err := outfile.Encode(new([]byte), []byte(out.Header(columns)), out.set, out.run.Env.Policy)
	if err == nil {
		_, err = out.buffer.Write(line)
	}
	return err
}

// write takes encoded rows and where each ends.
func (out *output) write(rows []byte, ends []int, columns batch.Schema) error {
	for written := 0; len(ends) > 0; {
		if out.every > 0 && out.rows == out.every {
			if err := errors.Join(out.buffer.Flush(), out.files[len(out.files)-1].Close()); err != nil {
				return err
			}
			if err := out.nextFile(); err != nil {
				return err
			}
		}
		count := len(ends)
		if out.every > 0 {
			count = min(count, out.every-out.rows)
		}
		if err := out.writeHeader(columns); err != nil {
			return err
		}
		if _, err := out.buffer.Write(rows[written:ends[count-1]]); err != nil {
			return err
		}
		written, ends, out.rows, out.hadRows = ends[count-1], ends[count:], out.rows+count, true
	}
	if out.options.InPlace {
		return out.buffer.Flush()
	}
	return nil
}

// Assemble implements [component.Assembler].
func (d *destination) Assemble(path string) error {
	text, err := os.Open(path)
	if err != nil {
		return err
	}
	defer text.Close()
	// The wrappers keep the copy from going through the small buffer.
	written, err := io.CopyBuffer(struct{ io.Writer }{d.buffer}, struct{ io.Reader }{text}, make([]byte, 256<<10))
	d.hadRows = d.hadRows || written > 0
	return err
}

func (d *destination) finish() error {
	if d.buffer == nil {
		return nil
	}
	err := d.buffer.Flush()
	if d.buffer = nil; d.archive != nil && err == nil {
		err = d.archive.Close()
	}
	return err
}

func (d *destination) End() error {
	if err := d.finish(); err != nil {
		return err
	}
	for _, file := range d.files {
		end := file.Commit
		if d.dropEmpty && !d.hadRows && (!file.Existed || !d.options.Append) {
			end = file.Remove
		}
		if err := end(); err != nil {
			return err
		}
	}
	return nil
}

func (d *destination) Abort() {
	_ = d.finish() // the failure that led here is the one to report
	for _, file := range d.files {
		if d.hadRows {
			file.Abort()
		} else {
			file.Discard()
		}
	}
}
