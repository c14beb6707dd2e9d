package network

import (
	"net/http"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func restSchema(*component.Node) batch.Schema {
	return batch.Schema{batch.NewColumn("Body", lang.StringType), batch.NewColumn("ERROR_CODE", lang.IntegerClass.Type())}
}

func rest() *component.Spec {
	return &component.Spec{
		Name: "tREST",
		Doc:  "Makes one HTTP request, and sends the reply as a row.\n\nThe row has the reply in Body, or for a status of 300 or more that status in ERROR_CODE.",
		Settings: []component.Setting{
			component.String("URL", "", "The address.").Needed(),
			component.Choice("METHOD", "The method.", "GET", "POST", "PUT", "DELETE", "PATCH"),
			pairTable("HEADERS", "The headers.", "NAME", "VALUE"),
			component.String("BODY", "", "The body of a POST, PUT or PATCH."),
			store.Timeout,
		},
		Input: component.MaybeRows, Outputs: []component.Connector{component.Flow}, DefaultSchema: restSchema, Traits: webTraits,
		Example: webExample(`{"name":"bolt"}|`, example.Step{Type: "tREST", Settings: "URL: " + shopURL("/parts/1")}, example.Log),
		Check:   checkREST,
	}
}

func checkREST(n *component.Node) component.Opener {
	expectColumns(n, n.Schema, restSchema(n))
	address, method, headers, silence := checkAddress(n, "URL"), n.Choice("METHOD"), checkPairs(n, "HEADERS"), n.Int("TIMEOUT")
	var body component.Value[string]
	if method != http.MethodGet && method != http.MethodDelete {
		body = n.StringOrBlank("BODY")
	}
	return func(r *component.Run) (component.Operator, error) {
		client := webOptions{silence: store.Seconds(r, silence), redirects: anyRedirects}.client()
		return &webOperator{client, func(in *batch.Batch) error {
			c := call{method: method, address: address.Get(r), headers: headers, body: []byte(body.Get(r))}
			if body.IsSet() {
				c.defaults = map[string]string{"Content-Type": "text/plain"}
			}
			reply, err := c.send(r, client)
			if err != nil {
				return err
			}
			defer reply.Body.Close()
			if err := c.refusal(reply); err != nil {
				r.Noticef("%v", err)
				r.Main.SendNamed(in.Origin[0], map[string]lang.Object{"ERROR_CODE": int32(reply.StatusCode)})
				return nil
			}
			text, err := c.text(r, reply)
			if err == nil {
				r.Main.SendNamed(in.Origin[0], map[string]lang.Object{"Body": text})
			}
			return err
		}}, nil
	}
}
