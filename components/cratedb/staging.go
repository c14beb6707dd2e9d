package cratedb

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/minio/minio-go/v7"

	"github.com/jobscript/jobscript/components/s3"
	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/outfile"
	"github.com/jobscript/jobscript/interp/rows"
)

const stagingBuffer = 256 << 10

// staging is the file that rows are streamed to.
type staging interface {
	io.Writer
	// publish puts the whole file where the server will look for it, and remove deletes it from there.
	publish(context.Context) error
	remove(context.Context) error
	// discard releases what has not been published.
	discard()
}

type localStaging struct{ *outfile.File }

// stageLocally writes to the folder that the server sees as the location's own; "" if both see the same paths.
func stageLocally(r *component.Run, at location, folder string) (staging, error) {
	name := at.path
	if folder != "" {
		name = filepath.Join(folder, path.Base(at.path))
	}
	file, err := outfile.Create(r, name, outfile.Options{})
	if err != nil {
		return nil, err
	}
	return localStaging{file}, nil
}

func (s localStaging) publish(context.Context) error { return s.Commit() }

func (s localStaging) remove(context.Context) error { return os.Remove(s.Path) }

func (s localStaging) discard() { s.Discard() }

// s3Staging collects the rows in a temporary file, from which a part that fails to upload can be sent again.
type s3Staging struct {
	temporary
	client *s3.Client
	object s3.Object
}

func stageOnS3(r *component.Run, at location, config s3.Config) (staging, error) {
	client, err := s3.NewClient(r, config)
	if err != nil {
		return nil, err
	}
	store.Share(r, client)
	file, err := newTemporary()
	if err != nil {
		return nil, err
	}
	return &s3Staging{file, client, at.object}, nil
}

func (s *s3Staging) publish(ctx context.Context) error {
	size, err := s.Seek(0, io.SeekCurrent)
	if err == nil {
		_, err = s.client.PutObject(ctx, s.object.Bucket, s.object.Key, io.NewSectionReader(s, 0, size), size, minio.PutObjectOptions{})
	}
	return s.object.Failed("uploading", err)
}

func (s *s3Staging) remove(ctx context.Context) error {
	return s.object.Failed("deleting", s.client.RemoveObject(ctx, s.object.Bucket, s.object.Key, minio.RemoveObjectOptions{}))
}

type temporary struct{ *os.File }

func newTemporary() (temporary, error) {
	file, err := os.CreateTemp("", "jobscript-cratedb-")
	return temporary{file}, err
}

func (t temporary) discard() { _ = errors.Join(t.Close(), os.Remove(t.Name())) } // nothing in it is needed any more

// lineIndex keeps the row behind each staged line on disk, for the reject link.
type lineIndex struct {
	temporary
	writer *bufio.Writer
	reader *bufio.Reader
	codec  rows.Codec
	record []byte
	line   int64 // the last one read
}

func newLineIndex() (*lineIndex, error) {
	file, err := newTemporary()
	if err != nil {
		return nil, err
	}
	return &lineIndex{temporary: file, writer: bufio.NewWriterSize(file, stagingBuffer)}, nil
}

func (x *lineIndex) add(in *batch.Batch, row int) error {
	x.record = x.codec.AppendRow(append(x.record[:0], 0, 0, 0, 0), in.Cols, row)
	binary.LittleEndian.PutUint32(x.record, uint32(len(x.record)-4))
	_, err := x.writer.Write(x.record)
	return err
}

// read fills the first row of into. Lines are read in rising order, after the last add.
func (x *lineIndex) read(line int64, into *batch.Batch) error {
	if x.reader == nil {
		if err := x.writer.Flush(); err != nil {
			return err
		}
		x.reader = bufio.NewReaderSize(io.NewSectionReader(x, 0, math.MaxInt64), stagingBuffer)
	}
	for ; x.line < line; x.line++ {
		var size [4]byte
		if _, err := io.ReadFull(x.reader, size[:]); err != nil {
			return err
		}
		x.record = batch.Resized(x.record, int(binary.LittleEndian.Uint32(size[:])))
		if _, err := io.ReadFull(x.reader, x.record); err != nil {
			return err
		}
	}
	x.codec.ReadRow(slices.Clone(x.record), into.Cols, 0)
	return nil
}
