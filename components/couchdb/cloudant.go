package couchdb

import (
	"errors"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
)

func cloudantSettings(own ...component.Setting) []component.Setting {
	return append(own,
		component.String("URL", "", "The server, as in https://ACCOUNT.cloudant.com.").Needed(),
		component.String("USERNAME", "", "The user, for an account with legacy credentials."),
		component.Secret("PASSWORD", "The user's password."),
		component.Secret("API_KEY", "An IBM Cloud IAM API key, instead of USERNAME and PASSWORD.").Also("IAM_API_KEY"),
		component.String("IAM_URL", `"https://iam.cloud.ibm.com/identity/token"`, "Where to trade the API key for tokens.").Needed(),
		store.Timeout)
}

func checkCloudant(n *component.Node) func(*component.Run) (*server, error) {
	address, timeout := store.Address(n.Settings, "URL", store.ParseURL), store.Positive(n.Settings, "TIMEOUT")
	user, password, apiKey := n.String("USERNAME"), n.Secret("PASSWORD"), n.Secret("API_KEY")
	tokenURL := store.Address(n.Settings, "IAM_URL", store.ParseURL)
	return func(r *component.Run) (*server, error) {
		login, key := store.Login{Name: user.Get(r), Password: password.Get(r)}, apiKey.Get(r)
		if login.Name != "" && key != "" {
			return nil, errors.New("give USERNAME and PASSWORD, or API_KEY, but not both")
		}
		s, err := newServer(r, address.Get(r), login, store.Seconds(r, timeout))
		if err != nil {
			return nil, err
		}
		if key != "" {
			tokens, _ := store.TakeLogin(r, tokenURL.Get(r))
			s.transport.iam = &iam{client: store.NewClient(s.transport.base), url: tokens.String(), key: key, hide: r.Hide}
		}
		store.Share(r, s)
		return s, nil
	}
}

// isoPattern is for a date column without a pattern of its own.
const isoPattern = "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"
