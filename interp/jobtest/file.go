// Package jobtest runs the tests that stand beside jobs: each gives a job its inputs, and says what it must produce.
// docs/testing.md describes the file.
package jobtest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Extension ends the name of a test file.
const Extension = ".test.yaml"

var jobExtensions = []string{".job", ".jobscript", ".item"}

// FileOf returns the test file of a job; any other path is returned as it is.
func FileOf(path string) string {
	for _, extension := range jobExtensions {
		if stem, isJob := strings.CutSuffix(path, extension); isJob {
			return stem + Extension
		}
	}
	return path
}

// testCase is one test in a file.
type testCase struct {
	Name       string
	Job        string
	Context    string
	Params     map[string]string
	Env        map[string]string
	LikeTalend string `yaml:"like-talend"`
	Files      map[string]content
	Rows       map[string]content
	Skip       []string
	Expect     expectation
}

type expectation struct {
	Exit   int
	Stdout *content
	Files  map[string]content
	Rows   map[string]content
}

// content is text that is in the test file, or in a file that it names.
type content struct {
	node *yaml.Node
	path string
	// evidence says that Talend wrote the file, so it is never updated.
	evidence bool
}

// UnmarshalYAML implements [yaml.Unmarshaler].
func (c *content) UnmarshalYAML(node *yaml.Node) error {
	if c.node = node; node.Kind == yaml.ScalarNode {
		return nil
	}
	if node.Kind != yaml.MappingNode || len(node.Content) != 2 || node.Content[0].Value != "file" && node.Content[0].Value != "talend" || node.Content[1].Value == "" {
		return fmt.Errorf("line %d: write the text itself, {file: PATH} or {talend: PATH}", node.Line)
	}
	c.path, c.evidence = node.Content[1].Value, node.Content[0].Value == "talend"
	return nil
}

// testFile is a parsed file. Its cases share their nodes with root, so that an update keeps the comments.
type testFile struct {
	path    string // absolute
	root    yaml.Node
	cases   []testCase
	changed bool
}

func readTestFile(path string) (*testFile, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f := &testFile{}
	if f.path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	strict := yaml.NewDecoder(bytes.NewReader(text))
	strict.KnownFields(true)
	var cases []testCase
	switch err := strict.Decode(&cases); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, errors.New(inUsersTerms(err))
	case len(cases) == 0:
		return nil, errors.New("it has no test: write a list, whose items start with - name:")
	case !errors.Is(strict.Decode(new(yaml.Node)), io.EOF):
		return nil, errors.New("it has several documents: remove the --- between the tests")
	}
	if err := yaml.Unmarshal(text, &f.root); err != nil {
		return nil, err
	}
	return f, f.root.Decode(&f.cases)
}

// inUsersTerms takes Go's types out of the library's message.
func inUsersTerms(err error) string {
	message := strings.TrimSpace(strings.NewReplacer("yaml: unmarshal errors:", "", "yaml: ", "", "\n  ", "\n").Replace(err.Error()))
	message = regexp.MustCompile(`field (\S+) not found in type \S+`).ReplaceAllString(message, "a test has no key $1")
	message = regexp.MustCompile(`cannot unmarshal .* into \[\]jobtest\S+`).ReplaceAllString(message, "write a list of tests, whose items start with - name:")
	return regexp.MustCompile(`cannot unmarshal !!(\w+).* into \S+`).ReplaceAllString(message, "a value of the kind $1 cannot stand here")
}

func (f *testFile) beside(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(f.path), path)
}

func (f *testFile) jobOf(c *testCase) (string, error) {
	if c.Job != "" {
		return f.beside(c.Job), nil
	}
	stem := strings.TrimSuffix(f.path, Extension)
	for _, extension := range jobExtensions {
		if _, err := os.Stat(stem + extension); err == nil {
			return stem + extension, nil
		}
	}
	return "", fmt.Errorf("there is no %s.job beside the test: name the job with job: PATH", filepath.Base(stem))
}

func (f *testFile) read(c content) (string, error) {
	switch {
	case c.node == nil: // a key without a value
		return "", nil
	case c.path == "":
		return c.node.Value, nil
	}
	data, err := os.ReadFile(f.beside(c.path))
	return string(data), err
}

func (f *testFile) update(c content, text string) error {
	switch {
	case c.node == nil:
		return errors.New(`give it the value "" to have it filled in`)
	case c.path == "":
		c.node.Value, c.node.Tag, c.node.Style, f.changed = text, "", yaml.LiteralStyle, true
		if !strings.Contains(text, "\n") {
			c.node.Style = yaml.DoubleQuotedStyle
		}
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(f.beside(c.path)), 0o777); err != nil {
		return err
	}
	return os.WriteFile(f.beside(c.path), []byte(text), 0o666)
}

func (f *testFile) save() error {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(&f.root); err != nil {
		return err
	}
	return os.WriteFile(f.path, text.Bytes(), 0o666)
}
