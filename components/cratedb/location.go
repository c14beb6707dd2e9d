package cratedb

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"path"
	"strings"

	"github.com/jobscript/jobscript/components/s3"
	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
)

// location is a file as the server finds it: an object, or else a path on its own disk.
type location struct {
	object s3.Object
	path   string
}

func parseLocation(text string) (location, error) {
	if rest, found := strings.CutPrefix(text, "s3://"); found {
		bucket, key, _ := strings.Cut(rest, "/")
		if bucket == "" || key == "" || strings.ContainsAny(bucket, ":@") {
			return location{}, errors.New("write s3://bucket/key, with the keys and the endpoint in their own settings")
		}
		return location{object: s3.Object{Bucket: bucket, Key: key}}, nil
	}
	text = strings.TrimPrefix(text, "file://")
	if !path.IsAbs(text) {
		return location{}, errors.New("it is the server that opens the file, so give an absolute path, or s3://bucket/key")
	}
	return location{path: text}, nil
}

func parseStagingLocation(text string) (location, error) {
	if strings.Contains(text, "*") {
		return location{}, errors.New("the server would take * as a pattern, and load other files too")
	}
	return parseLocation(text)
}

func (l location) onS3() bool { return l.path == "" }

func (l location) String() string {
	if l.onS3() {
		return l.object.String()
	}
	return l.path
}

// uri holds the secret key of an S3 location.
func (l location) uri(config s3.Config) string {
	if !l.onS3() {
		return "file://" + escapePath(l.path)
	}
	uri := "s3://"
	if config.Keys.ID != "" {
		uri += escapeKey(config.Keys.ID) + ":" + escapeKey(config.Keys.Secret) + "@"
	}
	if endpoint := config.Endpoint; endpoint != nil { // a host without a port would be taken for the bucket
		uri += net.JoinHostPort(endpoint.Hostname(), cmp.Or(endpoint.Port(), map[string]string{"http": "80", "https": "443"}[endpoint.Scheme])) + "/"
	}
	return uri + escapePath(l.object.Bucket+"/"+l.object.Key)
}

func escapePath(text string) string {
	return strings.ReplaceAll((&url.URL{Path: text}).EscapedPath(), "%2A", "*")
}

func escapeKey(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

func s3Settings() []component.Setting {
	return []component.Setting{
		component.Flag("USE_AWS_SYSTEM_VARIABLES", false, "COPY mode: takes the two AWS keys from the environment variables of the same names."),
		component.String("AWS_ACCESS_KEY_ID", "", "COPY mode: the access key for S3; blank for anonymous access."),
		component.Secret("AWS_SECRET_ACCESS_KEY", "COPY mode: the secret key for S3."),
		component.String("S3_ENDPOINT", "", "COPY mode: a store other than Amazon's, which both the job and the server can reach at this URL."),
	}
}

func checkS3(n *component.Node, plan *loadPlan) func(*component.Run) (s3.Config, error) {
	fromEnvironment, endpoint := n.Flag("USE_AWS_SYSTEM_VARIABLES"), store.Address(n.Settings, "S3_ENDPOINT", s3.ParseEndpoint)
	var id, secret component.Value[string]
	if !fromEnvironment {
		id, secret = n.String("AWS_ACCESS_KEY_ID"), n.Secret("AWS_SECRET_ACCESS_KEY")
	}
	return func(r *component.Run) (config s3.Config, err error) {
		config = s3.Config{Endpoint: endpoint.Get(r), Keys: s3.Keys{ID: id.Get(r), Secret: secret.Get(r)}, Timeout: store.Seconds(r, plan.timeout)}
		if fromEnvironment {
			config.Keys, err = s3.KeysFromEnvironment()
		}
		r.Hide(config.Keys.Secret)
		r.Hide(escapeKey(config.Keys.Secret))
		switch {
		case config.Keys.SessionToken != "":
			err = errors.New("AWS_SESSION_TOKEN is set, but COPY FROM cannot use temporary credentials")
		case strings.Contains(config.Keys.ID+config.Keys.Secret, ":"):
			err = errors.New("COPY FROM cannot use AWS keys that contain a colon")
		}
		return config, err
	}
}
