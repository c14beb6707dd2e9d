package storetest

import (
	"crypto/rand"
	"io"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// Bucket is one on the test MinIO that a test has to itself.
type Bucket struct {
	*minio.Client
	Name, URL, KeyID, Secret string

	t testing.TB
}

// NewBucket creates a bucket.
func NewBucket(t testing.TB) *Bucket {
	t.Helper()
	b := &Bucket{Name: "t" + strings.ToLower(rand.Text()), URL: Server(t, "MINIO"), KeyID: Server(t, "MINIO_KEY"), Secret: Server(t, "MINIO_SECRET"), t: t}
	var err error
	if b.Client, err = minio.New(strings.TrimPrefix(b.URL, "http://"), &minio.Options{Creds: credentials.NewStaticV4(b.KeyID, b.Secret, "")}); err == nil {
		err = b.MakeBucket(t.Context(), b.Name, minio.MakeBucketOptions{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// Put writes an object.
func (b *Bucket) Put(key, content string) {
	b.t.Helper()
	if _, err := b.PutObject(b.t.Context(), b.Name, key, strings.NewReader(content), int64(len(content)), minio.PutObjectOptions{}); err != nil {
		b.t.Fatal(err)
	}
}

// Want checks an object. One that does not exist is "".
func (b *Bucket) Want(key, content string) {
	b.t.Helper()
	object, err := b.GetObject(b.t.Context(), b.Name, key, minio.GetObjectOptions{})
	if err != nil {
		b.t.Fatal(err)
	}
	defer object.Close()
	if got, err := io.ReadAll(object); string(got) != content || err != nil && minio.ToErrorResponse(err).Code != minio.NoSuchKey {
		b.t.Errorf("%s has %.80q (%v), want %.80q", key, got, err, content)
	}
}
