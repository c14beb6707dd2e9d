package network

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func responseSchema(*component.Node) batch.Schema {
	return batch.Schema{
		batch.NewColumn("statusCode", lang.IntegerClass.Type()), batch.NewColumn("body", lang.DocumentClass.Type()), batch.NewColumn("string", lang.StringType),
	}
}

func faultSchema() batch.Schema {
	return batch.Schema{batch.NewColumn("errorCode", lang.IntegerClass.Type()), batch.NewColumn("errorMessage", lang.StringType)}
}

func restClient() *component.Spec {
	const noBus = "It needs Talend's ESB runtime."
	return &component.Spec{
		Name: "tRESTClient",
		Doc: "Calls a REST service, once or for each row.\n\n" +
			"The request's body is the input's column `body`, a Document, or else `string`. A reply goes to the RESPONSE link as statusCode, body and string. " +
			"One with a status of 300 or more goes to the FAULT link as errorCode and errorMessage; without that link it is an error.",
		Settings: slices.Concat([]component.Setting{
			component.String("URL", "", "The service's address.").Needed(),
			component.String("PATH", "", "What to add to its path. A ? or # in it is sent as text."),
			component.Choice("METHOD", "The method.", "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"),
			component.Plain("CONTENT_TYPE", "application/xml", "The type of the body. With "+formType+", the body is QUERY."),
			component.Plain("ACCEPT_TYPE", "application/xml", "The type of reply to ask for."),
			pairTable("QUERY", "The query's parameters, which are encoded for you.", "NAME", "VALUE"),
			pairTable("HEADERS", "The headers.", "NAME", "VALUE"),
			component.Flag("NEED_AUTH", false, "Sends credentials."),
			component.Choice("AUTH_TYPE", "Which kind.", "BASIC", "OAUTH2_BEARER"),
			component.String("AUTH_USERNAME", "", "The user."),
			component.Secret("AUTH_PASSWORD", "The password."),
			component.Secret("AUTH_BEARER_TOKEN", "The token."),
			component.Flag("CONVERT_RESPONSE_TO_DOM", true, "Puts the reply, XML or JSON, in body instead of string."),
			component.Flag("WRAP_JSON_RESPONSE", true, "Puts a JSON reply in an element named root."),
			component.Flag("UNWRAP_JSON_REQUEST", false, "Leaves the root element out of a Document that is sent as JSON."),
			component.String("ARRAY_KEYS", "", "The elements that are JSON arrays even if there is only one, between spaces."),
			component.Flag("CONVERT_TYPES_TO_STRINGS", false, "Sends numbers and booleans as JSON strings."),
			component.Flag("FOLLOW_REDIRECTS", false, "Follows redirects on the same host."),
			component.Flag("REDIRECT_NON_SAME_HOST", false, "Also follows them to other hosts, without the job's headers and credentials."),
			component.Flag("MAINTAIN_SESSION", false, "Sends back the cookies that earlier replies set."),
			component.Flag("CHECK_SERVER_IDENTITY", true, "Off, it accepts a trusted certificate that was issued for another host."),
			component.Int("CONNECTION_TIMEOUT", "30", "How many seconds connecting may take."),
			component.Int("RECEIVE_TIMEOUT", "60", "How many seconds the server may stay silent; 0 means 600."),
			component.Flag("DIE_ON_ERROR", true, "Fails if a request does, instead of dropping its row."),
			component.Unsupported("SERVICE_LOCATOR", noBus), component.Unsupported("SERVICE_ACTIVITY_MONITOR", noBus),
			component.Unsupported("USE_BUSINESS_CORRELATION", noBus), component.Unsupported("NEED_AUTHORIZATION", noBus),
			component.Inert("LOG_MESSAGES", "SERVICE_NAMESPACE", "SERVICE_NAME", "ROLE", "CORRELATION_VALUE", "REUSE_SSL_CONNECTION", "DISABLE_CHUNKED_ENCODING",
				"ENABLE_WEBCLIENT_OPERATION_REPORTING", "FORCE_HTTP_VERSION_TO_1_1", "SERVICE_LOCATOR_CUSTOM_PROPERTIES", "SERVICE_ACTIVITY_MONITOR_CUSTOM_PROPERTIES",
				"RECEIVE_TIMEOUT_DESC", "CONNECTION_TIMEOUT_DESC"),
		}, proxySettings("an HTTP proxy")),
		Input: component.MaybeRows, Traits: webTraits,
		Outputs: []component.Connector{{Name: "RESPONSE"}, {Name: "FAULT", Extra: faultSchema()}}, DefaultSchema: responseSchema,
		Globals: []component.Global{global("HEADERS", lang.LookupClass("java.util.Map"), "The headers of the last reply: a List of values for each name, spelled like Content-Type.")},
		Example: webExample(`200||{"name":"bolt"}`, example.Step{
			Type: "tRESTClient", Link: "RESPONSE",
			Settings: "URL: " + shopURL("/parts") + `, PATH: "\"1\"", ACCEPT_TYPE: "application/json", CONVERT_RESPONSE_TO_DOM: "false"`,
		}, example.Log),
		Check: checkRESTClient,
	}
}

// service is a checked tRESTClient.
type service struct {
	address                                component.Value[*url.URL]
	path, user, password, token, arrayKeys component.Value[string]
	method, contentType, accept            string
	query, headers                         pairs
	document, text                         int // columns of the input, or -1
	toDocument, wraps, unwraps, quotesAll  bool
}

func checkService(n *component.Node) *service {
	s := &service{
		address: checkAddress(n, "URL"), path: n.StringOrBlank("PATH"), method: n.Choice("METHOD"),
		contentType: strings.Trim(n.Plain("CONTENT_TYPE"), `"`), accept: strings.Trim(n.Plain("ACCEPT_TYPE"), `"`),
		query: checkPairs(n, "QUERY"), headers: checkPairs(n, "HEADERS"), arrayKeys: n.StringOrBlank("ARRAY_KEYS"),
		document: n.InputSchema().Index("body"), text: n.InputSchema().Index("string"), toDocument: n.Flag("CONVERT_RESPONSE_TO_DOM"),
		wraps: n.Flag("WRAP_JSON_RESPONSE"), unwraps: n.Flag("UNWRAP_JSON_REQUEST"), quotesAll: n.Flag("CONVERT_TYPES_TO_STRINGS"),
	}
	if n.Flag("NEED_AUTH") && n.Choice("AUTH_TYPE") == "BASIC" {
		s.user, s.password = n.StringOrBlank("AUTH_USERNAME"), n.Secret("AUTH_PASSWORD")
	} else if n.Flag("NEED_AUTH") {
		s.token = n.Secret("AUTH_BEARER_TOKEN")
	}
	if strings.HasPrefix(s.accept, "multipart/") {
		n.Invalid("ACCEPT_TYPE", "multipart replies are not supported")
	}
	expectColumns(n, n.OutputSchema("RESPONSE"), responseSchema(n))
	expectColumns(n, n.OutputSchema("FAULT"), faultSchema())
	return s
}

func checkRESTClient(n *component.Node) component.Opener {
	s, proxy, connect, silence := checkService(n), checkProxy(n, "http"), n.Int("CONNECTION_TIMEOUT"), n.Int("RECEIVE_TIMEOUT")
	base, keepsCookies, die := webOptions{anyName: !n.Flag("CHECK_SERVER_IDENTITY")}, n.Flag("MAINTAIN_SESSION"), n.Flag("DIE_ON_ERROR")
	if n.Flag("FOLLOW_REDIRECTS") {
		if base.redirects = sameHostRedirects; n.Flag("REDIRECT_NON_SAME_HOST") {
			base.redirects = anyRedirects
		}
	}
	return func(r *component.Run) (component.Operator, error) {
		options := base
		if options.connect, options.silence, options.proxy = timeout(r, connect, time.Second, 0), timeout(r, silence, time.Second, 0), proxy(r); keepsCookies {
			options.jar, _ = cookiejar.New(nil)
		}
		client, faults := options.client(), r.Output("FAULT")
		return &webOperator{client, func(in *batch.Batch) error {
			err := s.exchange(r, client, in, faults)
			if err == nil || die || errors.Is(err, errDryRun) || r.Context().Err() != nil {
				return err
			}
			r.SetGlobal("ERROR_MESSAGE", err.Error())
			r.Drop(in.Origin[0], err)
			return nil
		}}, nil
	}
}

func (s *service) exchange(r *component.Run, client *http.Client, in *batch.Batch, faults *component.Output) error {
	c, err := s.prepare(r, in)
	if err != nil {
		return err
	}
	reply, err := c.send(r, client)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	r.SetGlobal("HEADERS", headerMap(reply.Header))
	text, err := c.text(r, reply)
	switch refusal := c.refusal(reply); {
	case refusal != nil && faults.Linked:
		faults.SendNamed(in.Origin[0], map[string]lang.Object{"errorCode": int32(reply.StatusCode), "errorMessage": cmp.Or(text, "HTTP "+reply.Status)})
		return nil
	case refusal != nil || err != nil:
		return cmp.Or(refusal, err)
	}
	values := map[string]lang.Object{"statusCode": int32(reply.StatusCode), "string": text}
	if s.toDocument && r.Main.Linked && strings.TrimSpace(text) != "" {
		if values["body"], err = s.parse(text, reply.Header.Get("Content-Type")); err != nil {
			return c.failed(fmt.Errorf("the reply is no Document: %w; to read it as text, switch CONVERT_RESPONSE_TO_DOM off", err))
		}
		values["string"] = ""
	}
	r.Main.SendNamed(in.Origin[0], values)
	return nil
}

func headerMap(header http.Header) lang.Object {
	headers := jdk.NewHashMap()
	for name, values := range header {
		headers.Put(name, &lang.List{Items: lang.NewArray(lang.StringType, values).Items})
	}
	return headers
}

func (s *service) parse(text, contentType string) (*tree.Document, error) {
	switch {
	case !strings.Contains(contentType, "json"):
		return tree.ParseDocument(text)
	case strings.HasPrefix(strings.TrimSpace(text), "["):
		text = `{"root":{"root":` + text + "}}"
	case s.wraps:
		text = `{"root":` + text + "}"
	}
	return tree.DocumentFromJSON(text)
}

func (s *service) prepare(r *component.Run, in *batch.Batch) (c call, err error) {
	login := store.Login{Name: s.user.Get(r), Password: s.password.Get(r)}
	c = call{method: s.method, headers: s.headers, defaults: map[string]string{"Accept": s.accept, "Authorization": login.Header(r)}}
	if s.token.IsSet() {
		c.defaults["Authorization"] = "Bearer " + s.token.Get(r)
	}
	if c.address, err = withPath(s.address.Get(r), s.path.Get(r)); err != nil {
		return c, err
	}
	var query []string
	for name, value := range s.query.all(r) {
		query = append(query, url.QueryEscape(name)+"="+url.QueryEscape(value))
	}
	sends := s.method == http.MethodPost || s.method == http.MethodPut || s.method == http.MethodPatch
	if sends && s.contentType == formType {
		c.body, query = []byte(strings.Join(query, "&")), nil
	} else if sends || s.method == http.MethodDelete {
		c.body, err = s.body(r, in)
	}
	if sends || len(c.body) > 0 {
		c.defaults["Content-Type"] = s.contentType
	}
	c.address.RawQuery = strings.Trim(c.address.RawQuery+"&"+strings.Join(query, "&"), "&")
	return c, err
}

// withPath returns a longer address. Whatever more holds, it stays a path below the one that the address has.
func withPath(address *url.URL, more string) (*url.URL, error) {
	longer := *address
	if more == "" {
		return &longer, nil
	}
	longer.Path, longer.RawPath = strings.TrimSuffix(address.Path, "/"), strings.TrimSuffix(address.EscapedPath(), "/")
	for segment := range strings.SplitSeq(strings.TrimPrefix(more, "/"), "/") {
		if plain, err := url.PathUnescape(segment); err == nil {
			segment = plain
		}
		if segment == ".." {
			return nil, errors.New("PATH must not hold .., which would lead out of URL")
		}
		longer.Path += "/" + segment
		longer.RawPath += "/" + strings.ReplaceAll((&url.URL{Path: segment}).EscapedPath(), "/", "%2F")
	}
	return &longer, nil
}

func (s *service) body(r *component.Run, in *batch.Batch) ([]byte, error) {
	for _, column := range []int{s.document, s.text} {
		if column < 0 || in.Cols[column].Null[0] {
			continue
		}
		value := in.Cols[column].Get(0)
		if document, ok := value.(*tree.Document); ok && strings.Contains(s.contentType, "json") {
			return jsonOf(document.String(), jsonStyle{unwraps: s.unwraps, quotesAll: s.quotesAll, arrays: strings.Fields(s.arrayKeys.Get(r))})
		}
		return []byte(lang.ToString(value)), nil
	}
	return nil, nil
}
