package network

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/outfile"
)

const contentColumn = "ResponseContent"

func contentSchema(n *component.Node) batch.Schema {
	carried := slices.DeleteFunc(slices.Clone(n.InputSchema()), func(c batch.Column) bool { return c.Name == contentColumn })
	return append(carried, batch.NewColumn(contentColumn, lang.StringType))
}

func httpRequest() *component.Spec {
	return &component.Spec{
		Name: "tHttpRequest",
		Doc: "Makes an HTTP request, once or for each row, and adds the reply as the column ResponseContent.\n\n" +
			"While DIE_ON_ERROR is off, the row of a failed request goes on without a reply, and the run exits 3.",
		Settings: []component.Setting{
			component.String("URI", "", "The address.").Needed(),
			component.Choice("METHOD_CHOSED", "The method.", "POST", "GET"),
			component.Path("POST_PARAMS_FROM_FILE", "The file that is the body of a POST.").Optional(),
			pairTable("HEADERS", "The headers.", "HEADER_NAME", "HEADER_VALUE"),
			component.Flag("OUT_TO_FILE", false, "Also saves the reply."),
			component.Path("OUT_FILE_NAME", "Where it is saved."),
			component.Flag("CREATE_DIRS", true, "Creates that file's folder if it is missing."),
			component.Flag("NEED_AUTHENTICATION", false, "Uses basic authentication."),
			component.String("USR", "", "The user."),
			component.Secret("PWD", "The password."),
			component.Flag("TIMEOUT_SETTING", false, "Uses the two time-outs below."),
			component.Int("CONNECT_TIMEOUT", "30", "How many seconds connecting may take."),
			component.Int("READ_TIMEOUT", "0", "How many seconds the server may stay silent; 0 means 600."),
			component.Flag("DIE_ON_ERROR", false, "Fails if a request does, or gets a status of 300 or more."),
		},
		Input: component.MaybeRows, Outputs: []component.Connector{component.Flow}, DefaultSchema: contentSchema, Traits: webTraits,
		Globals: []component.Global{
			global("CONNECTED", lang.BooleanClass, "Whether the last request got a reply."),
			component.IntGlobal("RESPONSE_CODE", "The status of the last reply."),
		},
		Example: webExample(`{"name":"bolt"}`, example.Step{Type: "tHttpRequest", Settings: `METHOD_CHOSED: "GET", URI: ` + shopURL("/parts/1")}, example.Log),
		Check:   checkHTTPRequest,
	}
}

// pageRequest is a checked tHttpRequest.
type pageRequest struct {
	address                        component.Value[*url.URL]
	method                         string
	headers                        pairs
	bodyFile, file, user, password component.Value[string]
	saving                         outfile.Options
}

func checkHTTPRequest(n *component.Node) component.Opener {
	expectColumns(n, n.Schema, contentSchema(n))
	p := &pageRequest{address: checkAddress(n, "URI"), method: n.Choice("METHOD_CHOSED"), headers: checkPairs(n, "HEADERS")}
	if p.method == http.MethodPost {
		p.bodyFile = optionalPath(n, "POST_PARAMS_FROM_FILE")
	}
	if n.Flag("OUT_TO_FILE") {
		p.file, p.saving.CreateFolders = n.Path("OUT_FILE_NAME"), n.Flag("CREATE_DIRS")
	}
	if n.Flag("NEED_AUTHENTICATION") {
		p.user, p.password = n.StringOrBlank("USR"), n.Secret("PWD")
	}
	var connect, silence component.Value[int]
	if n.Flag("TIMEOUT_SETTING") {
		connect, silence = n.Int("CONNECT_TIMEOUT"), n.Int("READ_TIMEOUT")
	}
	die, from := n.Flag("DIE_ON_ERROR"), n.InputSchema()
	return func(r *component.Run) (component.Operator, error) {
		client := webOptions{connect: timeout(r, connect, time.Second, 0), silence: timeout(r, silence, time.Second, 0), redirects: anyRedirects}.client()
		return &webOperator{client, func(in *batch.Batch) error {
			content, err := p.fetch(r, client)
			switch {
			case err == nil:
			case die || errors.Is(err, errDryRun) || r.Context().Err() != nil:
				return err
			case r.Main.Linked:
				r.SetGlobal("ERROR_MESSAGE", err.Error())
				r.Drop(in.Origin[0], component.LostPart{Err: err})
			default:
				r.Skip(err)
			}
			values := map[string]lang.Object{}
			for i, column := range from {
				values[column.Name] = in.Cols[i].Get(0)
			}
			values[contentColumn] = content
			r.Main.SendNamed(in.Origin[0], values)
			return nil
		}}, nil
	}
}

// fetch returns the reply as a String, which is empty for a refusal and null if there was none.
func (p *pageRequest) fetch(r *component.Run, client *http.Client) (content lang.Object, err error) {
	login := store.Login{Name: p.user.Get(r), Password: p.password.Get(r)}
	c := call{method: p.method, address: p.address.Get(r), headers: p.headers, defaults: map[string]string{"Authorization": login.Header(r)}}
	r.SetGlobal("CONNECTED", false)
	if p.bodyFile.IsSet() {
		if c.body, err = os.ReadFile(p.bodyFile.Get(r)); err != nil {
			return nil, err
		}
		c.defaults["Content-Type"] = formType
	}
	reply, err := c.send(r, client)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	r.SetGlobal("CONNECTED", true)
	r.SetGlobal("RESPONSE_CODE", int32(reply.StatusCode))
	switch err := c.refusal(reply); {
	case err != nil:
		return "", err
	case !p.file.IsSet() && r.Main.Linked:
		return c.text(r, reply)
	case !p.file.IsSet():
		return "", nil
	}
	var text strings.Builder
	err = outfile.Replace(r, p.file.Get(r), p.saving, func(file io.Writer) error {
		if r.Main.Linked {
			file = io.MultiWriter(file, &text)
		}
		_, err := io.Copy(file, reply.Body)
		return c.failed(err)
	})
	return strings.ToValidUTF8(text.String(), "\uFFFD"), err // what is saved need not be text
}
