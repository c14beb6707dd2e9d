package s3_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/minio/minio-go/v7"

	"github.com/jobscript/jobscript/components/store/storetest"
)

var (
	run  = storetest.Run
	then = storetest.Then
)

func step(b *storetest.Bucket, kind, settings string) storetest.Step {
	return storetest.Step{Type: kind, Settings: fmt.Sprintf(
		"USE_REGION_ENDPOINT: true, REGION_ENDPOINT: «%q», REGION: «DEFAULT», ACCESS_KEY: «%q», SECRET_KEY: «%q», %s", b.URL, b.KeyID, b.Secret, settings)}
}

func object(b *storetest.Bucket, key string) string {
	return fmt.Sprintf("DIE_ON_ERROR: true, BUCKET: «%q», KEY: «%q», ", b.Name, key)
}

func newFile(t *testing.T, content string) (path, setting string) {
	path = filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path, fmt.Sprintf("FILE: «%q», ", path)
}

func wantFile(t *testing.T, path, content string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != content {
		t.Errorf("%s has %.40q (%v), want %.40q", path, got, err, content)
	}
}

func TestRoundTrip(t *testing.T) {
	b := storetest.NewBucket(t)
	const key, shared = "a folder/é+?.csv", "USE_EXISTING_CONNECTION: true, CONNECTION: tS3Connection_1, "
	content := strings.Repeat("bolt;4\n", 2_500_000) // more than one part
	_, from := newFile(t, content)
	to := filepath.Join(t.TempDir(), "new", "copy")
	connect, closing := then(step(b, "tS3Connection", "PATHSTYLEACCESS: true")), storetest.Step{Type: "tS3Close", Settings: "CONNECTION: tS3Connection_1"}
	remove := storetest.Step{Type: "tS3Delete", Settings: shared + object(b, key)}
	run(t, connect, then(storetest.Step{Type: "tS3Put", Settings: shared + object(b, key) + from}),
		then(storetest.Step{Type: "tS3Get", Settings: shared + object(b, key) + fmt.Sprintf("FILE: «%q»", to)}), closing).Exits(0)
	wantFile(t, to, content)
	run(t, connect, then(closing), remove).Exits(1).Says("tS3Connection_1 is not open")
	storetest.Job{Steps: []storetest.Step{connect, remove}, DryRun: true}.Run(t).Exits(0)
	run(t, connect, storetest.Step{Type: "tS3Delete", Settings: shared + object(b, "")}).Exits(1)
	b.Want(key, content)
	run(t, connect, remove).Exits(0)
	b.Want(key, "")
}

func TestList(t *testing.T) {
	b, other := storetest.NewBucket(t), storetest.NewBucket(t)
	for _, key := range []string{"in/b", "in/a/1", "out/c", b.Name} {
		b.Put(key, "xy")
	}
	other.Put("z", "x")
	list := func(settings string) storetest.Step {
		s := step(b, "tS3List", settings)
		s.Link = "ITERATE"
		return s
	}
	show := storetest.Print("tS3List_1", "CURRENT_BUCKET", "CURRENT_KEY", "CURRENT_SIZE")
	both := fmt.Sprintf(`LISTALL: false, BUCKETS { BUCKET_NAME: «%q», OBJECT_PREFIX: «"in/"», BUCKET_NAME: «"absent"», BUCKET_NAME: «%q» }, `, b.Name, other.Name)
	run(t, list(both), show).Exits(3).Prints(b.Name+" in/a/1 2", b.Name+" in/b 2", other.Name+" z 1").Says("NoSuchBucket")
	run(t, list(both+"DIE_ON_ERROR: true"), show).Exits(1).Prints(b.Name+" in/a/1 2", b.Name+" in/b 2")
	run(t, list(fmt.Sprintf("OBJECTS_PREFIX: «%q»", b.Name)), show).Exits(0).Prints(b.Name + " " + b.Name + " 2")
	run(t, then(list(both)), storetest.Print("tS3List_1", "NB_BUCKET", "NB_BUCKET_OBJECT")).Exits(3).Prints("2 3")
}

func TestFailedDownloadKeepsThePreviousFile(t *testing.T) {
	b := storetest.NewBucket(t)
	b.Put("k", strings.Repeat("new", 1000))
	path, file := newFile(t, "previous")
	run(t, step(b, "tS3Get", object(b, "absent")+file)).Exits(1).Says("s3://"+b.Name+"/absent", "NoSuchKey")
	message := run(t, then(step(b, "tS3Get", object(b, "absent")+file+"DIE_ON_ERROR: false")), storetest.Print("tS3Get_1", "ERROR_MESSAGE")).Exits(3).Stdout
	if !strings.Contains(message, "NoSuchKey") {
		t.Errorf("ERROR_MESSAGE is %s", message)
	}
	cut := storetest.Proxy(t, b.URL, func(w http.ResponseWriter, r *http.Request, pass http.Handler) { storetest.Cut(w, r, pass, 0.5) })
	run(t, step(b, "tS3Get", object(b, "k")+file+fmt.Sprintf(`REGION: «"us-east-1"», REGION_ENDPOINT: «%q»`, cut))).Exits(1).Says("unexpected EOF")
	wantFile(t, path, "previous")
}

func TestUploadIsRepeatedAfterALostConnection(t *testing.T) {
	b := storetest.NewBucket(t)
	var uploads atomic.Int32
	flaky := storetest.Proxy(t, b.URL, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if r.Method == http.MethodPut && uploads.Add(1) == 1 {
			panic(http.ErrAbortHandler)
		}
		pass.ServeHTTP(w, r)
	})
	_, file := newFile(t, "whole")
	run(t, step(b, "tS3Put", object(b, "k")+file+fmt.Sprintf("REGION_ENDPOINT: «%q»", flaky))).Exits(0)
	b.Want("k", "whole")
}

func TestPutOptions(t *testing.T) {
	b := storetest.NewBucket(t)
	_, file := newFile(t, "text")
	for settings, want := range map[string]string{
		"": "", "ENABLE_SERVER_SIDE_ENCRYPTION: true": "AES256", `ENABLE_SERVER_SIDE_ENCRYPTION: true, ENABLE_KMS: true, KMSID: «"test-key"»`: "aws:kms",
	} {
		run(t, step(b, "tS3Put", object(b, "k")+file+settings)).Exits(0)
		if info, err := b.StatObject(t.Context(), b.Name, "k", minio.StatObjectOptions{}); err != nil || info.Metadata.Get("X-Amz-Server-Side-Encryption") != want {
			t.Errorf("%s: the object has %v (%v)", settings, info.Metadata, err)
		}
	}
	watched := storetest.Proxy(t, b.URL, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if acl := r.Header.Get("X-Amz-Acl"); r.Method == http.MethodPut && acl != "bucket-owner-read" {
			t.Errorf("the access is %q", acl)
		}
		pass.ServeHTTP(w, r)
	})
	run(t, step(b, "tS3Put", object(b, "k")+file+fmt.Sprintf("CANNED_ACCESS_CONTROL_LIST: BUCKET_OWNER_READ, REGION_ENDPOINT: «%q»", watched))).Exits(0)
}

func TestCredentials(t *testing.T) {
	b := storetest.NewBucket(t)
	connect := func(settings string) storetest.Outcome {
		return run(t, step(b, "tS3Connection", `CHECK_ACCESSIBILITY: true, SECRET_KEY: «"not-the-one"», `+settings)).Hides("not-the-one", b.Secret)
	}
	connect("").Exits(1).Says("SignatureDoesNotMatch")
	connect("CHECK_ACCESSIBILITY: false").Exits(0)
	connect("ASSUME_ROLE: true").Exits(2).Says("not supported")

	t.Setenv("AWS_SESSION_TOKEN", "")
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	connect("INHERIT_CREDENTIALS: true").Exits(1).Says("must both be set")
	t.Setenv("AWS_ACCESS_KEY_ID", b.KeyID)
	t.Setenv("AWS_SECRET_ACCESS_KEY", b.Secret)
	connect("INHERIT_CREDENTIALS: true").Exits(0)
	const byBucket = "CREDENTIAL_PROVIDER: INHERIT_CREDENTIALS, CHECK_METHOD: BY_BUCKET_CONFIGURATION, CHECK_BUCKET: «%q»"
	connect(fmt.Sprintf(byBucket, b.Name)).Exits(0)
	connect(fmt.Sprintf(byBucket, "absent")).Exits(1).Says("no such bucket")

	path, _ := newFile(t, "[work]\naws_access_key_id = "+b.KeyID+"\naws_secret_access_key = "+b.Secret+"\n")
	const byProfile = "CREDENTIAL_PROVIDER: PROFILE_CREDENTIALS, PROFILE_PATH: «%q», PROFILE_NAME: «%q»"
	connect(fmt.Sprintf(byProfile, path, "work")).Exits(0)
	connect(fmt.Sprintf(byProfile, path, "play")).Exits(1).Says(`no keys for the profile "play"`)
}
