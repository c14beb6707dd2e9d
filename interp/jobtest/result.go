package jobtest

import (
	"encoding/xml"
	"fmt"
	"strings"
	"time"
)

// Result is the outcome of one test, or of a file that could not be read.
type Result struct {
	File, Name string
	Took       time.Duration
	// Problems is empty if the test passed.
	Problems []string
	// Updated names the expectations that were rewritten.
	Updated []string
}

func (r Result) String() string {
	verdict := "ok  "
	if len(r.Problems) > 0 {
		verdict = "FAIL"
	}
	text := strings.TrimSuffix(fmt.Sprintf("%s %s: %s", verdict, r.File, r.Name), ": ") + "\n"
	for _, what := range r.Updated {
		text += "  updated " + what + "\n"
	}
	for _, problem := range r.Problems {
		text += "  " + strings.ReplaceAll(problem, "\n", "\n  ") + "\n"
	}
	return text
}

// Failures counts the tests that failed.
func Failures(results []Result) (failed int) {
	for _, r := range results {
		failed += min(len(r.Problems), 1)
	}
	return failed
}

// JUnit returns the results in the XML that CI servers read.
func JUnit(results []Result) []byte {
	type failure struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
	type test struct {
		Class   string   `xml:"classname,attr"`
		Name    string   `xml:"name,attr"`
		Seconds string   `xml:"time,attr"`
		Failure *failure `xml:"failure"`
	}
	suite := struct {
		XMLName  xml.Name `xml:"testsuite"`
		Name     string   `xml:"name,attr"`
		Count    int      `xml:"tests,attr"`
		Failures int      `xml:"failures,attr"`
		Tests    []test   `xml:"testcase"`
	}{Name: "jobscript", Count: len(results), Failures: Failures(results)}
	for _, r := range results {
		t := test{Class: r.File, Name: r.Name, Seconds: fmt.Sprintf("%.3f", r.Took.Seconds())}
		if len(r.Problems) > 0 {
			first, _, _ := strings.Cut(r.Problems[0], "\n")
			t.Failure = &failure{first, strings.Join(r.Problems, "\n")}
		}
		suite.Tests = append(suite.Tests, t)
	}
	text, _ := xml.MarshalIndent(suite, "", "  ") // these types cannot fail
	return fmt.Appendf(nil, "%s%s\n", xml.Header, text)
}
