package lint

import (
	"strings"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// literalPasswords finds secrets that are spelled out in a setting, or in a context variable that holds one.
func literalPasswords(p *pass) {
	secretVariables := map[string]bool{}
	for _, snippet := range p.Java {
		if snippet.Setting == nil || !snippet.Setting.Secret || snippet.Expr == nil {
			continue
		}
		if text, constant := constantText(snippet.Expr); constant && text != "" {
			p.found.Warnf(snippet.Source.Parts[0].Span, "literal-password",
				`whoever can read this job can read its %s: use System.getenv("NAME"), or a context variable that is supplied at run time`, snippet.Setting.Name)
		} else if variable, ok := typed.Bare(snippet.Expr).(*typed.ContextVar); ok {
			secretVariables[p.Variables[variable.Slot].Name] = true
		}
	}
	for _, context := range p.Contexts {
		for parameter := range context.Syntax.All("addContextParameter") {
			name, value := parameter.Get("NAME"), parameter.Text("VALUE")
			isPassword := parameter.Get("TYPE") == "id_Password"
			text := strings.TrimSpace(component.ContextText(value.Value))
			if !isPassword && !secretVariables[name] || text == "" || text == "null" {
				continue
			}
			if value.Span.Conceal(); !strings.HasPrefix(text, "enc:") && (!isPassword || !p.Document.IsItem || !component.IsEncrypted(text)) {
				p.found.Warnf(value.Span, "literal-password",
					"whoever can read this job can read the secret in context.%s: leave it blank here, and supply it with --context-file", name)
			}
		}
	}
}
