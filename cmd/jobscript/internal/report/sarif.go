package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"

	"go.lsp.dev/uri"

	"github.com/jobscript/jobscript/grammar/source"
)

// The part of SARIF 2.1.0 that code scanning reads.
type (
	sarifLog struct {
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID string `json:"id"`
	}
	sarifResult struct {
		RuleID  string `json:"ruleId"`
		Level   string `json:"level"`
		Message struct {
			Text string `json:"text"`
		} `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
)

func asSARIF(w io.Writer, diags source.Diagnostics) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name, driver.Rules = "jobscript", []sarifRule{}
	for _, d := range diags {
		if !slices.Contains(driver.Rules, sarifRule{d.Rule}) {
			driver.Rules = append(driver.Rules, sarifRule{d.Rule})
		}
		result := sarifResult{RuleID: d.Rule, Level: [...]string{"error", "warning", "note"}[d.Severity]}
		if result.Message.Text = fullMessage(d); d.Span.IsValid() {
			result.Locations = []sarifLocation{locationOf(placeOf(d.Span))}
		}
		run.Results = append(run.Results, result)
	}
	return writeJSON(w, sarifLog{Version: "2.1.0", Runs: []sarifRun{run}})
}

func locationOf(p place) (location sarifLocation) {
	location.Physical.Artifact.URI = (&url.URL{Path: p.File}).String()
	if filepath.IsAbs(p.File) {
		location.Physical.Artifact.URI = uri.File(p.File).String()
	}
	location.Physical.Region = sarifRegion{p.Line, p.Column, p.EndLine, p.EndColumn}
	return location
}
