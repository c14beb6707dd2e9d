package components_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"

	"github.com/jobscript/jobscript/components/cratedb/cratedbtest"
	"github.com/jobscript/jobscript/components/network/networktest"
	"github.com/jobscript/jobscript/components/store/storetest"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/check"
	"github.com/jobscript/jobscript/interp/component"
)

// settings lead an example to a server on loopback.
type settings map[string]string

// overrides gives each setting to the components that have it.
func overrides(job *interp.Job, values settings) (set []check.Override) {
	for _, node := range job.Nodes {
		for name, value := range values {
			if node.Spec.Setting(name) != nil {
				set = append(set, check.Override{Component: node.Name, Setting: name, Value: value})
			}
		}
	}
	return set
}

// serve readies the server that a component's example needs, with the data that it expects.
func serve(t *testing.T, spec *component.Spec) settings {
	switch needs := spec.Example.Needs; {
	case spec.Family == "HTTP, mail and FTP":
		return serveNetwork(t)
	case needs == "PostgreSQL":
		return servePostgres(t)
	case needs == "CouchDB" || needs == "Cloudant":
		return serveCouchDB(t, needs == "Cloudant")
	case needs == "CrateDB":
		return serveCrateDB(t, spec.Setting("HTTP_ENDPOINT") != nil)
	case needs == "S3":
		return serveS3(t)
	}
	t.Fatalf("no test server stands for %s", spec.Example.Needs)
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serveNetwork(t *testing.T) settings {
	folder, err := os.Getwd()
	must(t, err)
	servers, err := networktest.Start(folder)
	t.Cleanup(servers.Close)
	must(t, err)
	must(t, os.Mkdir("remote/done", 0o777))
	must(t, os.WriteFile("remote/orders.csv", []byte("bolt;4\n"), 0o666))
	for name, value := range map[string]string{
		"SHOP_URL": servers.Addresses["WEB"], "SMTP_HOST": "127.0.0.1", "SMTP_PORT": servers.Addresses["SMTP"],
		"SFTP_HOST": "127.0.0.1", "SFTP_PORT": servers.Addresses["SFTP"], "SFTP_PASSWORD": networktest.Password,
	} {
		t.Setenv(name, value)
	}
	return nil
}

func freshName() string { return "t" + strings.ToLower(rand.Text()) }

func servePostgres(t *testing.T) settings {
	host, port, _ := net.SplitHostPort(storetest.Server(t, "POSTGRES"))
	password, name := storetest.Server(t, "POSTGRES_PASSWORD"), freshName()
	storetest.Run(t, storetest.Step{Type: "tPostgresqlRow", Settings: fmt.Sprintf(
		`HOST: «%q», PORT: «%q», DBNAME: «"postgres"», USER: «"test"», PASS: «%q», QUERY: «"CREATE DATABASE %s"», DIE_ON_ERROR: true`, host, port, password, name)}).Exits(0)
	return settings{"HOST": strconv.Quote(host), "PORT": strconv.Quote(port), "DBNAME": strconv.Quote(name), "USER": `"test"`, "PASS": strconv.Quote(password)}
}

func post(t *testing.T, method, address, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	must(t, err)
	request.Header.Set("Content-Type", "application/json")
	reply, err := http.DefaultClient.Do(request)
	must(t, err)
	defer reply.Body.Close()
	if reply.StatusCode >= http.StatusMultipleChoices {
		t.Fatal(method, request.URL.Path, reply.Status)
	}
}

// serveCouchDB also stands for Cloudant, which has the same protocol.
func serveCouchDB(t *testing.T, copies bool) settings {
	server, err := url.Parse(storetest.Server(t, "COUCHDB"))
	must(t, err)
	source, password := freshName(), storetest.Server(t, "COUCHDB_PASSWORD")
	post(t, http.MethodPut, server.String()+"/"+source, "")
	post(t, http.MethodPost, server.String()+"/"+source+"/_bulk_docs", `{"docs":[{"size":"M4","stock":4},{"size":"M4","stock":9}]}`)
	t.Setenv("CLOUDANT_URL", "http://"+server.Host)
	database := source
	if copies {
		database = freshName()
	}
	return settings{
		"HOST": strconv.Quote(server.Hostname()), "PORT": server.Port(), "DATABASE": strconv.Quote(database), "DATABASES": strconv.Quote(source),
		"REQUIRED_AUTHENTICATION": "true", "USERNAME": strconv.Quote(server.User.Username()), "PASSWORD": strconv.Quote(password),
	}
}

func serveCrateDB(t *testing.T, overHTTP bool) settings {
	server, err := cratedbtest.Start(cratedbtest.Quirks{})
	must(t, err)
	t.Cleanup(server.Close)
	endpoint := strings.Replace(server.URL, "//", "//"+cratedbtest.User+":"+cratedbtest.Password+"@", 1) + "/_sql"
	post(t, http.MethodPost, endpoint, `{"stmt":"CREATE TABLE doc.parts (name TEXT, stock INTEGER)"}`)
	for _, name := range []string{"nut", "bolt"} {
		post(t, http.MethodPost, endpoint, `{"stmt":"INSERT INTO doc.parts (name) VALUES ('`+name+`')"}`)
	}
	if overHTTP {
		return settings{"HTTP_ENDPOINT": strconv.Quote(endpoint)}
	}
	return settings{"HOST": `"127.0.0.1"`, "PORT": strconv.Itoa(server.Port), "USER": strconv.Quote(cratedbtest.User), "PASS": strconv.Quote(cratedbtest.Password)}
}

func serveS3(t *testing.T) settings {
	bucket := storetest.NewBucket(t)
	bucket.Put("2027/sales.csv", "nut;9\n")
	t.Cleanup(func() { // the example of tS3List looks in every bucket
		must(t, bucket.RemoveObject(context.Background(), bucket.Name, "2027/sales.csv", minio.RemoveObjectOptions{}))
	})
	t.Setenv("AWS_ACCESS_KEY_ID", bucket.KeyID)
	t.Setenv("AWS_SECRET_ACCESS_KEY", bucket.Secret)
	t.Setenv("AWS_SESSION_TOKEN", "")
	return settings{"USE_REGION_ENDPOINT": "true", "REGION_ENDPOINT": strconv.Quote(bucket.URL), "BUCKET": strconv.Quote(bucket.Name)}
}
