package interp

import (
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// concealSecrets keeps the passwords that a job spells out from its diagnostics and their excerpts.
func concealSecrets(job *component.Job) {
	concealByName(job.Document.Root)
	for _, n := range job.Nodes {
		if n.Values == nil {
			continue
		}
		for _, entry := range n.Values.Children {
			if setting := n.Spec.Setting(entry.Key); setting != nil && setting.Secret {
				conceal(entry.Value)
			}
		}
	}
	for _, d := range job.Diagnostics {
		if d.Severity == source.Error && d.Span.IsConcealed() && d.Rule != "syntax" {
			d.Subject, d.Notes, d.Fix = "", nil, nil
			d.Message = `this secret is not a valid value; in a setting it is Java, so text needs quotes of its own: "\"...\""`
		}
	}
}

// concealByName needs no Spec, so it also serves components that are deactivated or unknown.
func concealByName(function *grammar.Node) {
	if function.Key == "addContextParameter" && (function.Get("TYPE") == "id_Password" || lang.IsSecretName(function.Get("NAME"))) {
		function.Text("VALUE").Span.Conceal()
	}
	for _, child := range function.Children {
		switch value := child.Value.Value; {
		case child.IsBlock && child.Key != "addSchema" && child.Key != "addMapperData":
			concealByName(child)
		case value == "" || value == "true" || value == "false":
		case child.Field == "PASSWORD" || function.Key == "setSettings" && child.Field == "" && lang.IsSecretName(child.Key):
			conceal(child.Value)
		}
	}
}

// conceal leaves alone Java that only says where the secret is.
func conceal(java source.Text) {
	for _, prefix := range []string{"context.", "System.getenv(", "globalMap.", "(String)", "((String)"} {
		if strings.HasPrefix(strings.TrimSpace(java.Value), prefix) {
			return
		}
	}
	java.Span.Conceal()
}
