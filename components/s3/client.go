// Package s3 holds the components for Amazon S3 and the stores that speak its protocol.
package s3

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
)

// Specs returns the family's components.
func Specs() []*component.Spec {
	return []*component.Spec{connectionSpec(), closeSpec(), getSpec(), putSpec(), listSpec(), deleteSpec()}
}

// Keys are AWS credentials. The zero Keys are anonymous.
type Keys struct{ ID, Secret, SessionToken string }

// KeysFromEnvironment reads AWS's usual variables. Nothing here ever asks an instance metadata service.
func KeysFromEnvironment() (Keys, error) {
	keys := Keys{os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"), os.Getenv("AWS_SESSION_TOKEN")}
	if keys.ID == "" || keys.Secret == "" {
		return Keys{}, errors.New("the environment variables AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY must both be set")
	}
	return keys, nil
}

// Config says how to reach a store.
type Config struct {
	Endpoint  *url.URL // nil for Amazon
	Region    string   // blank to ask the store
	Keys      Keys
	PathStyle bool
	Timeout   time.Duration
}

// Client is a store. Its requests can all be repeated safely, and are after a passing fault.
type Client struct {
	*minio.Client
	transport *http.Transport
}

const attempts = 4

// NewClient makes no request.
func NewClient(r *component.Run, config Config) (*Client, error) {
	r.Hide(config.Keys.Secret)
	r.Hide(config.Keys.SessionToken)
	endpoint := cmp.Or(config.Endpoint, &url.URL{Scheme: "https", Host: "s3.amazonaws.com"})
	transport := store.NewTransport(config.Timeout)
	transport.DisableCompression = true // an object that was stored gzipped must arrive as it is
	options := &minio.Options{
		Creds:  credentials.NewStaticV4(config.Keys.ID, config.Keys.Secret, config.Keys.SessionToken),
		Secure: endpoint.Scheme == "https", Region: config.Region, Transport: transport, MaxRetries: attempts,
	}
	if config.PathStyle {
		options.BucketLookup = minio.BucketLookupPath
	}
	client, err := minio.New(endpoint.Host, options)
	return &Client{client, transport}, err
}

// Close implements [component.Resource].
func (c *Client) Close() error {
	c.transport.CloseIdleConnections()
	return nil
}

// ParseEndpoint reads host, host:port or a URL. Without a scheme it is HTTPS.
func ParseEndpoint(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	endpoint, err := store.ParseURL(text)
	if err == nil && (endpoint.Path != "" || endpoint.User != nil) {
		return nil, errors.New("an endpoint is only a scheme, a host and a port")
	}
	return endpoint, err
}

// Object names an object.
type Object struct{ Bucket, Key string }

func (o Object) String() string { return "s3://" + o.Bucket + "/" + o.Key }

// Failed says what could not be done to the object; nil if err is.
func (o Object) Failed(doing string, err error) error {
	if err == nil {
		return nil
	}
	if code := minio.ToErrorResponse(err).Code; code != "" {
		return fmt.Errorf("%s %s: %w (%s)", doing, o, err, code)
	}
	return fmt.Errorf("%s %s: %w", doing, o, err)
}
