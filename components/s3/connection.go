package s3

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
)

func connectionSettings() []component.Setting {
	return []component.Setting{
		component.Choice("CREDENTIAL_PROVIDER", "Where the keys come from: ACCESS_KEY and SECRET_KEY, the AWS_* environment variables, or a profile file.",
			"STATIC_CREDENTIALS", "INHERIT_CREDENTIALS", "PROFILE_CREDENTIALS"),
		component.Flag("INHERIT_CREDENTIALS", false, "The older way to choose the environment variables. The role of an EC2 instance is never used."),
		component.String("ACCESS_KEY", `""`, "The access key; blank for anonymous access."),
		component.Secret("SECRET_KEY", "The secret key."),
		component.Path("PROFILE_PATH", "The credentials file; blank for AWS's usual one.").Optional(),
		component.String("PROFILE_NAME", "", "The profile; blank for the default."),
		component.String("REGION", "", "The region; blank or DEFAULT to ask the store."),
		component.Flag("USE_REGION_ENDPOINT", false, "Connects to REGION_ENDPOINT instead of Amazon."),
		component.String("REGION_ENDPOINT", "", "A host, or a URL such as http://localhost:9000.").Needed(),
		component.Flag("PATHSTYLEACCESS", false, "Puts the bucket in the path even on Amazon. Other stores always get it there."),
		store.Timeout,
		component.Unsupported("ASSUME_ROLE", "Assume the role before the job, and choose INHERIT_CREDENTIALS."),
		component.Unsupported("ENCRYPT", "Use ENABLE_SERVER_SIDE_ENCRYPTION of tS3Put."),
		component.Unsupported("CONFIG_CLIENT", "Use TIMEOUT, and the HTTPS_PROXY environment variable."),
		// Acceleration changes only the route; the others belong to the unsupported options.
		component.Inert("ENABLE_ACCELERATE", "CLIENT_CONFIGURATION", "ARN", "ROLE_SESSION_NAME", "SESSION_DURATION", "SET_STS_ENDPOINT", "STS_ENDPOINT",
			"SIGNING_REGION", "EXTERNALID", "SERIALNUMBER", "TOKENCODE", "TAGS", "POLICY_TABLE", "POLICY", "WEB_IDENTITY_TOKEN_FILE", "WEB_TOKEN_ARN",
			"WEB_TOKEN_ROLE_SESSION_NAME", "KEY_TYPE", "ALGORITHM_SYMMETRIC_MASTER_KEY", "ALGORITHM_ASYMMETRIC_MASTER_KEY", "ENCODING",
			"ENCRYPTED_KEY_CMK", "ENCRYPTED_KEY_BASE64", "ENCRYPTED_KEY_X509", "PUBLIC_KEY", "PRIVATE_KEY"),
	}
}

// userSettings are those of a component that may use a tS3Connection, followed by its own.
func userSettings(own ...component.Setting) []component.Setting {
	return slices.Concat(own, []component.Setting{
		component.Flag("DIE_ON_ERROR", false, "Fails the component on an error, instead of printing it and setting ERROR_MESSAGE."),
		component.Flag("USE_EXISTING_CONNECTION", false, "Uses CONNECTION instead of this component's own keys and endpoint."),
		component.ComponentName("CONNECTION", "The tS3Connection."),
	}, connectionSettings())
}

func connectionSpec() *component.Spec {
	return &component.Spec{
		Name: "tS3Connection",
		Doc:  "Sets up access to S3, or to a store such as MinIO, for other components to use.",
		Settings: append(connectionSettings(),
			component.Flag("CHECK_ACCESSIBILITY", false, "Makes a request at once, to find wrong keys early."),
			component.Choice("CHECK_METHOD", "Lists the account's buckets, or asks about CHECK_BUCKET.", "BY_ACCOUNT_OWNER", "BY_BUCKET_CONFIGURATION"),
			component.String("CHECK_BUCKET", "", "The bucket to ask about.").Needed()),
		Example: roundTrip(),
		Check:   checkS3Connection,
	}
}

func checkS3Connection(n *component.Node) component.Opener {
	connect, verify := checkOwnClient(n), n.Flag("CHECK_ACCESSIBILITY")
	var bucket component.Value[string]
	if verify && n.Choice("CHECK_METHOD") != "BY_ACCOUNT_OWNER" {
		bucket = n.String("CHECK_BUCKET")
	}
	return component.Action(func(r *component.Run) error {
		client, err := connect(r)
		switch {
		case err != nil || !verify || r.Env.DryRun:
			return err
		case bucket.IsSet():
			var exists bool
			if exists, err = client.BucketExists(r.Context(), bucket.Get(r)); err == nil && !exists {
				err = errors.New("there is no such bucket")
			}
		default:
			_, err = client.ListBuckets(r.Context())
		}
		return Object{Bucket: bucket.Get(r)}.Failed("checking access to", err)
	})
}

func closeSpec() *component.Spec {
	return &component.Spec{
		Name:     "tS3Close",
		Doc:      "Closes a tS3Connection.",
		Settings: []component.Setting{component.ComponentName("CONNECTION", "The tS3Connection.")},
		Example:  roundTrip(),
		Check: func(n *component.Node) component.Opener {
			shared := store.CheckShared(n, "tS3Connection")
			return component.Action(shared.Close)
		},
	}
}

type connector func(*component.Run) (*Client, error)

func checkClient(n *component.Node) connector {
	if !n.Flag("USE_EXISTING_CONNECTION") {
		return checkOwnClient(n)
	}
	shared := store.CheckShared(n, "tS3Connection")
	return func(r *component.Run) (*Client, error) { return store.Opened[*Client](r, shared) }
}

func checkOwnClient(n *component.Node) connector {
	keys, timeout, pathStyle := checkKeys(n), store.Positive(n.Settings, "TIMEOUT"), n.Flag("PATHSTYLEACCESS")
	var region component.Value[string]
	if strings.Trim(n.Plain("REGION"), `" `) != "DEFAULT" {
		region = n.String("REGION")
	}
	var endpoint component.Value[*url.URL]
	if n.Flag("USE_REGION_ENDPOINT") {
		endpoint = store.Address(n.Settings, "REGION_ENDPOINT", ParseEndpoint)
	}
	return func(r *component.Run) (_ *Client, err error) {
		config := Config{Endpoint: endpoint.Get(r), Region: region.Get(r), PathStyle: pathStyle, Timeout: store.Seconds(r, timeout)}
		if config.Keys, err = keys(r); err != nil {
			return nil, err
		}
		client, err := NewClient(r, config)
		if err == nil {
			store.Share(r, client)
		}
		return client, err
	}
}

func checkKeys(n *component.Node) func(*component.Run) (Keys, error) {
	provider := n.Choice("CREDENTIAL_PROVIDER")
	switch {
	case provider == "INHERIT_CREDENTIALS", !n.Given("CREDENTIAL_PROVIDER") && n.Flag("INHERIT_CREDENTIALS"):
		return func(*component.Run) (Keys, error) { return KeysFromEnvironment() }
	case provider == "PROFILE_CREDENTIALS":
		path, name := n.Path("PROFILE_PATH"), n.String("PROFILE_NAME")
		return func(r *component.Run) (Keys, error) {
			value, err := credentials.NewFileAWSCredentials(path.Get(r), name.Get(r)).GetWithContext(nil)
			if err != nil || value.AccessKeyID == "" { // the parser's own message may quote a line of the file
				return Keys{}, fmt.Errorf("found no keys for the profile %q in the credentials file %s", cmp.Or(name.Get(r), "default"), path.Get(r))
			}
			return Keys{value.AccessKeyID, value.SecretAccessKey, value.SessionToken}, nil
		}
	}
	id, secret := n.String("ACCESS_KEY"), n.Secret("SECRET_KEY")
	return func(r *component.Run) (Keys, error) { return Keys{ID: id.Get(r), Secret: secret.Get(r)}, nil }
}

func objectSettings(own ...component.Setting) []component.Setting {
	return userSettings(append([]component.Setting{
		component.String("BUCKET", "", "The bucket.").Needed(), component.String("KEY", "", "The object's key.").Needed(),
	}, own...)...)
}

// objectAction is a component that does one thing to BUCKET and KEY.
func objectAction(n *component.Node, doing string, act func(*component.Run, *Client, Object) error) component.Opener {
	connect, die, bucket, key := checkClient(n), n.Flag("DIE_ON_ERROR"), n.String("BUCKET"), n.String("KEY")
	return component.Action(func(r *component.Run) error {
		client, err := connect(r)
		if err != nil || r.Env.DryRun {
			return err
		}
		object := Object{bucket.Get(r), key.Get(r)}
		return r.Tolerate(object.Failed(doing, act(r, client, object)), die)
	})
}
