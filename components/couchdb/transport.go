package couchdb

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// transport authorises requests, and repeats those that the server turned away without acting on them.
type transport struct {
	base     *http.Transport
	basic    string
	iam      *iam // nil without an API key
	patience time.Duration
}

// unsentError is the failure of a request that the server has certainly not acted on.
type unsentError struct{ error }

func (e unsentError) Unwrap() error { return e.error }

var (
	errThrottled = unsentError{errors.New("the server kept answering 429 Too Many Requests; lower BATCH_SIZE or raise TIMEOUT")}
	errExpired   = unsentError{errors.New("the server refused the IAM token")}
)

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.MaxInterval = 100*time.Millisecond, 10*time.Second
	attempts, renewed := 0, false
	return backoff.Retry(request.Context(), func() (*http.Response, error) {
		attempts++
		response, err := t.attempt(request, attempts > 1)
		switch {
		case err != nil:
			return nil, backoff.Permanent(err)
		case response.StatusCode == http.StatusTooManyRequests:
			err = errThrottled
		case response.StatusCode == http.StatusUnauthorized && t.iam != nil && !renewed:
			t.iam.forget()
			renewed, err = true, errExpired
		default:
			watchTail(request.Context(), response)
			return response, nil
		}
		_ = response.Body.Close() // nothing in it is needed
		return nil, err
	}, backoff.WithBackOff(pause), backoff.WithMaxElapsedTime(t.patience))
}

func (t *transport) attempt(original *http.Request, again bool) (_ *http.Response, err error) {
	request, authorization := original.Clone(original.Context()), t.basic
	if t.iam != nil {
		if authorization, err = t.iam.header(request.Context()); err != nil {
			return nil, unsentError{err}
		}
	}
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	if again && request.Body != nil {
		if request.GetBody == nil {
			return nil, errThrottled
		}
		if request.Body, err = request.GetBody(); err != nil {
			return nil, unsentError{err}
		}
	}
	return t.base.RoundTrip(request)
}

// iam trades an IBM Cloud API key for tokens.
type iam struct {
	client   *http.Client
	url, key string
	hide     func(secret string)

	mu      sync.Mutex
	token   string
	renewAt time.Time
}

func (a *iam) forget() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.token = ""
}

func (a *iam) header(ctx context.Context) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.token == "" || !time.Now().Before(a.renewAt) {
		if err := a.renew(ctx); err != nil {
			return "", fmt.Errorf("getting an IAM token for API_KEY: %w", err)
		}
	}
	return "Bearer " + a.token, nil
}

const maxShortReply = 1 << 20

func (a *iam) renew(ctx context.Context) error {
	form := url.Values{"grant_type": {"urn:ibm:params:oauth:grant-type:apikey"}, "apikey": {a.key}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.url, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Accept", "application/json")
	response, err := a.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var reply struct {
		Token   string `json:"access_token"`
		Seconds int64  `json:"expires_in"`
		Message string `json:"errorMessage"`
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxShortReply)).Decode(&reply)
	if err != nil || response.StatusCode != http.StatusOK || reply.Token == "" {
		return fmt.Errorf("%s answered %s with no token. %s", a.url, response.Status, reply.Message)
	}
	a.hide(reply.Token)
	a.token, a.renewAt = reply.Token, time.Now().Add(time.Duration(reply.Seconds)*time.Second*4/5)
	return nil
}
