package cratedbtest

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// The limits of RETURN SUMMARY.
const (
	maxMessages = 25
	maxLines    = 50
)

var optionPattern = whole(`(shared|header|empty_string_as_null) = (true|false)|(format) = '(csv|json)'|(protocol) = '(https?)'`)

type copyErrors struct {
	Count int   `json:"count"`
	Lines []int `json:"line_numbers"`
}

// copyFrom succeeds whatever becomes of the rows, and has a row of summary for each node and file.
func (s *Server) copyFrom(t *table, names []string, uri, with string) (*result, *refusal) {
	options := map[string]string{"header": "true", "protocol": "https"}
	for option := range strings.SplitSeq(with, ", ") {
		m := optionPattern.FindStringSubmatch(option)
		if m == nil {
			return nil, refuse(4000, "SQLParseException[Setting '%s' is not supported]", option)
		}
		options[m[1]+m[3]+m[5]] = m[2] + m[4] + m[6]
	}
	if _, refused := t.positions(names); refused != nil {
		return nil, refused
	}
	summary := &result{columns: []column{
		{name: "node", kind: "OBJECT"}, {name: "uri", kind: "TEXT"}, {name: "success_count", kind: "BIGINT"}, {name: "error_count", kind: "BIGINT"},
		{name: "errors", kind: "OBJECT"},
	}}
	for node := range s.Nodes + 1 {
		if node > 0 && options["shared"] == "true" {
			break
		}
		files, err := s.read(uri, options["protocol"])
		if node > 0 && !s.SharedDisk {
			files, err = nil, errors.New("No such file or directory") //nolint:staticcheck // the server's words
		}
		about := map[string]any{"name": fmt.Sprint("node", node)}
		if err != nil {
			summary.rows = append(summary.rows, []any{about, uri, nil, nil, map[string]*copyErrors{uri + ": " + err.Error(): {Count: 1}}})
		}
		for name, content := range files {
			stored, failed, reasons := t.load(content, names, options)
			if s.Undercounts {
				stored--
			}
			summary.rows = append(summary.rows, []any{about, name, stored, failed, reasons})
		}
	}
	return summary, nil
}

// read returns the content of each file that a URI names.
func (s *Server) read(uri, protocol string) (map[string]string, error) {
	address, err := url.Parse(uri)
	if err != nil || address.RawQuery != "" || address.Fragment != "" {
		return nil, errors.New("the URI is malformed")
	}
	if address.Scheme == "s3" {
		content, err := readObject(address, protocol)
		if err != nil {
			return nil, err
		}
		return map[string]string{uri: content}, nil
	}
	pattern := address.Path
	if s.Volume != "" {
		inside, _ := filepath.Rel("/data", pattern)
		pattern = filepath.Join(s.Volume, filepath.Clean("/"+inside))
	}
	paths, _ := filepath.Glob(pattern)
	if paths == nil && !strings.Contains(pattern, "*") || address.Scheme != "file" || s.Volume != "" && !strings.HasPrefix(address.Path, "/data/") {
		return nil, errors.New("No such file or directory") //nolint:staticcheck // the server's words
	}
	files := map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files["file://"+filepath.Join(filepath.Dir(address.Path), filepath.Base(path))] = string(content)
	}
	return files, nil
}

func readObject(address *url.URL, protocol string) (string, error) {
	if address.Hostname() != "127.0.0.1" || address.Port() == "" {
		return "", errors.New("this stand-in reads only from a store on loopback")
	}
	secret, _ := address.User.Password()
	client, err := minio.New(address.Host, &minio.Options{
		Creds: credentials.NewStaticV4(address.User.Username(), secret, ""), Secure: protocol == "https", MaxRetries: 1,
	})
	if err != nil {
		return "", err
	}
	bucket, key, _ := strings.Cut(strings.TrimPrefix(address.Path, "/"), "/")
	object, err := client.GetObject(context.Background(), bucket, key, minio.GetObjectOptions{})
	if err != nil {
		return "", err
	}
	defer object.Close()
	content, err := io.ReadAll(object)
	return string(content), err
}

// load splits the lines before it parses them, as CrateDB does.
func (t *table) load(content string, names []string, options map[string]string) (stored, failed int, reasons map[string]*copyErrors) {
	reasons = map[string]*copyErrors{}
	if names == nil {
		for _, c := range t.columns {
			names = append(names, c.name)
		}
	}
	for i, line := range strings.Split(content, "\n") {
		var refused *refusal
		switch line = strings.TrimSuffix(line, "\r"); {
		case line == "":
			continue
		case options["format"] != "csv":
			refused = t.insertJSON(line)
		case i == 0 && options["header"] == "true":
			names = strings.Split(line, ",")
			continue
		default:
			refused = t.insertCSV(line, names, options["empty_string_as_null"] == "true")
		}
		if refused == nil {
			stored++
			continue
		}
		if failed++; reasons[refused.Message] == nil && len(reasons) < maxMessages {
			reasons[refused.Message] = &copyErrors{}
		}
		if known := reasons[refused.Message]; known != nil {
			if known.Count++; known.Count <= maxLines {
				known.Lines = append(known.Lines, i+1)
			}
		}
	}
	return stored, failed, reasons
}

func (t *table) insertJSON(line string) *refusal {
	var object map[string]any
	decoder := json.NewDecoder(strings.NewReader(line))
	if decoder.UseNumber(); decoder.Decode(&object) != nil {
		return refuse(4000, "JSON parser error")
	}
	var names []string
	var values []any
	for name, value := range object {
		names, values = append(names, name), append(values, value)
	}
	return t.insert(names, values)
}

func (t *table) insertCSV(line string, names []string, emptyIsNull bool) *refusal {
	fields, err := csv.NewReader(strings.NewReader(line)).Read()
	if err != nil {
		return refuse(4000, "CSV parser error")
	}
	values := make([]any, len(fields))
	for i, field := range fields {
		if field != "" || !emptyIsNull {
			values[i] = strings.TrimSpace(field)
		}
	}
	return t.insert(names, values)
}
