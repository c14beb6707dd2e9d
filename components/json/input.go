package json

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
)

var fileInput = &component.Spec{
	Name: "tFileInputJSON",
	Doc:  "Makes a row of each item that a query finds in a JSON file. A column without a query reads the key of its own name." + queryDoc,
	Settings: append([]component.Setting{
		component.Choice("READ_BY", "The language of the queries. Without a loop, row n holds the nth result of each column's JsonPath.",
			"JSONPATH", "XPATH", "JSONPATH_WITHOUTPUT_LOOP"),
		component.Flag("READBYXPATH", true, "What Talend 5 has in place of READ_BY: XPath, or else JsonPath without a loop."),
		pathLoop, tree.Queries("MAPPING_JSONPATH", "For JsonPath: each column's query."), loopAsRoot,
		xpathLoop, tree.Queries("MAPPINGXPATH", "For XPath: each column's query."),
		tree.Queries("MAPPING", "For JsonPath without a loop: each column's query."),
		component.Flag("USEURL", false, "Reads URLPATH instead of FILENAME."),
		component.String("URLPATH", "", "An http, https or file URL.").Needed(),
		component.String("ENCODING", `"UTF-8"`, "The character set, by its Java name."),
		component.Inert("JSON_PATH_VERSION", "JDK_VERSION", "USE_NASHORN"),
	}, tree.FileSettings()...),
	Outputs: []component.Connector{component.Flow, component.Reject},
	Nulls:   component.AnyNulls,
	Globals: []component.Global{tree.Lines},
	Traits:  component.Traits{Mode: component.Parallel},
	Example: component.Example{
		Script: example.Script(example.Step{
			Type: "tFileInputJSON", Columns: "id:Integer city",
			Settings: `FILENAME: "\"orders.json\"", JSON_LOOP_QUERY: "\"$.orders[*]\"",
    MAPPING_JSONPATH { SCHEMA_COLUMN: "city", QUERY: "\"address.city\"" }`,
		}, example.Log),
		Files:  map[string]string{"orders.json": `{"orders": [{"id": 1, "address": {"city": "Lyon"}}, {"id": 2}]}` + "\n"},
		Prints: "1|Lyon\n2|\n",
	},
	Check: checkFileInput,
}

func checkFileInput(n *component.Node) component.Opener {
	options := tree.Options{Language: tree.JSONPathColumns, Table: "MAPPING"}
	language := n.Choice("READ_BY")
	if n.Given("READBYXPATH") && !n.Given("READ_BY") {
		if language = "JSONPATH_WITHOUTPUT_LOOP"; n.Flag("READBYXPATH") {
			language = "XPATH"
		}
	}
	switch language {
	case "JSONPATH":
		options = tree.Options{Language: tree.JSONPath, Loop: pathLoop.Name, Table: "MAPPING_JSONPATH", DollarIsDocument: !n.Flag(loopAsRoot.Name)}
	case "XPATH":
		options = tree.Options{Language: tree.XPathOverJSON, Loop: xpathLoop.Name, Table: "MAPPINGXPATH"}
	}
	if n.Flag("USEURL") {
		return tree.CheckFile(n, checkURL(n), options)
	}
	return tree.CheckFile(n, tree.CheckFileName(n), options)
}

func checkURL(n *component.Node) tree.Origin {
	address, die := component.Parsed(n.Settings, "URLPATH", parseURL), n.Flag("DIE_ON_ERROR")
	return func(r *component.Run) (io.ReadCloser, string, error) {
		target := address.Get(r)
		if target.Scheme == "file" {
			path := r.Env.Path(target.Path + target.Opaque)
			file, err := infile.Open(r, path, die)
			if file == nil {
				return nil, path, err
			}
			return file, path, nil
		}
		name := target.Scheme + "://" + target.Host + target.Path // the rest may hold a secret
		body, err := fetch(r, target)
		if err != nil {
			err = r.MissingFile(name, errors.New(err.Error()), die)
		}
		return body, name, err
	}
}

func parseURL(text string) (*url.URL, error) {
	target, err := url.Parse(text)
	if err != nil || target.Scheme != "http" && target.Scheme != "https" && target.Scheme != "file" {
		return nil, errors.New("this is not an http, https or file URL")
	}
	return target, nil
}

const replyTimeout = 5 * time.Minute

func fetch(r *component.Run, target *url.URL) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(r.Context(), http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ResponseHeaderTimeout: replyTimeout, DisableKeepAlives: true}
	reply, err := (&http.Client{Transport: transport}).Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	} else if reply.StatusCode >= http.StatusMultipleChoices {
		_ = reply.Body.Close()
		return nil, fmt.Errorf("the server answered %s", reply.Status)
	}
	return reply.Body, nil
}
