package migrate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// isPassword reports whether a setting holds a secret. setting is nil for one that no component declares.
func isPassword(setting *component.Setting, e *grammar.Node) bool {
	if setting != nil && setting.Secret || e.Field == "PASSWORD" || e.Field == "HIDDEN_TEXT" {
		return true
	}
	isText := (setting == nil || setting.Kind == component.JavaSetting && !setting.Path) && slices.Contains([]string{"", "TEXT"}, e.Field)
	return isText && namesSecret(e.Key) && e.Value.Value != "true" && e.Value.Value != "false"
}

// namesSecret leaves out the names of what only goes with a secret, such as TOKEN_ENDPOINT.
func namesSecret(name string) bool {
	name = strings.ToLower(name)
	if slices.ContainsFunc([]string{"url", "uri", "endpoint", "file", "path", "type", "column", "name"}, func(end string) bool { return strings.HasSuffix(name, end) }) {
		return false
	}
	return lang.IsSecretName(name) || strings.HasPrefix(name, "pass_") || strings.HasSuffix(name, "authorization") || strings.HasSuffix(name, "api-key")
}

// noteSecretVariables finds the context variables that a job uses as passwords, whatever their names.
func (m *migration) noteSecretVariables(job *component.Job) {
	for syntax := range job.Document.Root.All("addComponent") {
		spec := m.Catalog[syntax.Child("setComponentDefinition").Get("TYPE")]
		for _, e := range syntax.Child("setSettings").Children {
			var setting *component.Setting
			if spec != nil {
				setting = spec.Setting(e.Key)
			}
			if name, isVariable := strings.CutPrefix(strings.TrimSpace(e.Value.Value), "context."); isVariable && !e.Hidden && isPassword(setting, e) {
				m.secretVariables[name] = true
			}
		}
	}
}

// withoutSecrets returns the value of a setting with a lookup in place of each password.
func (c converter) withoutSecrets(owner string, siblings *grammar.Node, setting *component.Setting, e *grammar.Node) string {
	place := secretPlace{file: c.output, at: owner + "." + e.Key, words: []string{c.name, owner, e.Key}}
	before := e.Value.Value
	after := before
	switch {
	case isPassword(setting, e):
		after = c.vault.password(before, place.ofAccount(siblings, e))
	case strings.HasPrefix(before, "{") && json.Valid([]byte(before)):
		after = c.vault.inDocument(before, place)
	case setting == nil || setting.Kind >= component.JavaSetting:
		after = c.vault.inJava(before, place)
	}
	if after != before {
		key := strings.TrimSpace(before)
		c.lookups[key] = append(c.lookups[key], strings.TrimSpace(after))
	}
	return after
}

// cell treats the value of a row as a password if another cell gives it the name of one, as in a table of headers.
func (c converter) cell(owner string, row *grammar.Node, setting *component.Setting, cell *grammar.Node) *grammar.Node {
	for _, other := range row.Children {
		name := strings.Trim(other.Value.Value, `" `)
		isNamed := other != cell && !strings.ContainsAny(name, " (") && (namesSecret(name) || c.secretVariables[name])
		if isNamed && strings.Contains(strings.ToUpper(cell.Key), "VALUE") && strings.HasPrefix(cell.Value.Value, `"`) && other.Key != component.SchemaColumn.Name {
			named := &grammar.Node{Key: name, Value: cell.Value, Field: "PASSWORD"}
			return entry(cell.Key, c.withoutSecrets(owner, nil, nil, named))
		}
	}
	return entry(cell.Key, c.withoutSecrets(owner, nil, setting, cell))
}

// ofAccount makes the components that log in as one user on one host share a variable.
func (p secretPlace) ofAccount(siblings, password *grammar.Node) secretPlace {
	suffix, isLogin := strings.CutPrefix(strings.Replace(password.Key, "PASSWORD", "PASS", 1), "PASS")
	host, hostIsPlain := literal(siblings.Get("HOST" + suffix))
	user, userIsPlain := literal(siblings.Get("USER"+suffix) + siblings.Get("USERNAME"))
	if isLogin && hostIsPlain && userIsPlain && host != "" && user != "" {
		p.words, p.identity = []string{user, "at", host, "password"}, fmt.Sprint(host, " ", siblings.Get("PORT"+suffix), " ", user)
		if !component.IsEncrypted(password.Value.Value) { // the same password encrypts differently each time
			p.identity += " " + password.Value.Value
		}
	}
	return p
}

// literal returns what is between the quotes of Java that is one String literal.
func literal(text string) (inner string, ok bool) {
	tokens := java.Tokens(text)
	if len(tokens) != 1 || len(tokens[0].Text) < 2 || tokens[0].Text[0] != '"' {
		return "", false
	}
	return tokens[0].Text[1 : len(tokens[0].Text)-1], true
}
