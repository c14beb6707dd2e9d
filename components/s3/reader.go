package s3

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/jobscript/jobscript/interp/component"
)

// Variables lists the environment variables that [Open] reads.
var Variables = []string{
	"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_REGION", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL",
}

// Reader reads one version of an object as if it were a file.
type Reader struct {
	// Version changes when the object does.
	Version string

	run      *component.Run
	client   *Client
	object   Object
	size, at int64
	body     io.ReadCloser // from at on
}

// Open opens s3://BUCKET/KEY, with the keys and the endpoint of the environment.
func Open(r *component.Run, url string) (_ *Reader, err error) {
	f := &Reader{run: r}
	f.object.Bucket, f.object.Key, _ = strings.Cut(strings.TrimPrefix(url, "s3://"), "/")
	config := Config{Region: os.Getenv("AWS_REGION"), Timeout: 10 * time.Minute}
	if config.Keys, err = KeysFromEnvironment(); err != nil {
		return nil, f.object.Failed("reading", err)
	}
	if endpoint := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL")); endpoint != "" {
		if config.Endpoint, err = ParseEndpoint(endpoint); err != nil {
			return nil, fmt.Errorf("AWS_ENDPOINT_URL: %w", err)
		}
	}
	if f.client, err = NewClient(r, config); err != nil {
		return nil, err
	}
	info, err := f.client.StatObject(r.Context(), f.object.Bucket, f.object.Key, minio.StatObjectOptions{})
	if err == nil {
		f.size, f.Version = info.Size, info.ETag
		return f, nil
	}
	if _ = f.Close(); minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil, &fs.PathError{Op: "open", Path: url, Err: syscall.ENOENT}
	}
	return nil, f.object.Failed("reading", err)
}

// Size is the length of the object.
func (f *Reader) Size() int64 { return f.size }

func (f *Reader) get(from, to int64) (io.ReadCloser, error) {
	if from >= to {
		return nil, io.EOF
	}
	var options minio.GetObjectOptions
	if err := errors.Join(options.SetRange(from, to-1), options.SetMatchETag(f.Version)); err != nil {
		return nil, err
	}
	body, _, _, err := minio.Core{Client: f.client.Client}.GetObject(f.run.Context(), f.object.Bucket, f.object.Key, options)
	return body, f.object.Failed("reading", err)
}

func (f *Reader) Read(p []byte) (n int, err error) {
	if f.body == nil {
		if f.body, err = f.get(f.at, f.size); err != nil {
			return 0, err
		}
	}
	n, err = f.body.Read(p)
	if f.at += int64(n); err != nil && f.at < f.size { // not wrapped, or an early end could pass for the end
		err = fmt.Errorf("reading %s stopped after %d of %d bytes: %v", f.object, f.at, f.size, err)
	}
	return n, err
}

// ReadAt makes a request of its own.
func (f *Reader) ReadAt(p []byte, at int64) (int, error) {
	end := min(at+int64(len(p)), f.size)
	body, err := f.get(at, end)
	if err != nil {
		return 0, err
	}
	defer body.Close()
	n, err := io.ReadFull(body, p[:end-at])
	if err != nil {
		return n, fmt.Errorf("reading %s: %v", f.object, err)
	} else if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// Seek implements [io.Seeker].
func (f *Reader) Seek(offset int64, whence int) (int64, error) {
	f.closeBody()
	f.at = offset + map[int]int64{io.SeekCurrent: f.at, io.SeekEnd: f.size}[whence]
	return f.at, nil
}

func (f *Reader) closeBody() {
	if f.body != nil {
		_, f.body = f.body.Close(), nil
	}
}

// Close implements [io.Closer].
func (f *Reader) Close() error {
	f.closeBody()
	return f.client.Close()
}
