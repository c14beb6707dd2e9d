package migrate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/interp/component"
)

// vault gives each password an environment variable. It never writes one.
type vault struct {
	secrets    []*Secret
	byIdentity map[string]*Secret
	taken      map[string]bool
	// passwords are those met so far, to be masked in notes.
	passwords []string
	// routineArguments are where the routines take a password.
	routineArguments map[argument]bool
}

// secretPlace is where a password was.
type secretPlace struct {
	file, at string
	// words make the variable's name.
	words []string
	// identity is the same for the places that share a variable. Blank means those of one file with the same value.
	identity string
}

var notInName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^A-Z0-9]+`) })

func (v *vault) variable(place secretPlace, value string) string {
	identity := cmp.Or(place.identity, place.file+" "+value)
	if v.byIdentity == nil {
		v.byIdentity, v.taken = map[string]*Secret{}, map[string]bool{}
	}
	secret := v.byIdentity[identity]
	if secret == nil {
		first := strings.Trim(notInName().ReplaceAllString(strings.ToUpper(strings.Join(place.words, "_")), "_"), "_")
		if first == "" || first[0] <= '9' {
			first = "SECRET_" + first
		}
		secret = &Secret{Variable: first}
		for n := 2; v.taken[secret.Variable]; n++ {
			secret.Variable = fmt.Sprintf("%s_%d", first, n)
		}
		v.taken[secret.Variable], v.byIdentity[identity], v.secrets = true, secret, append(v.secrets, secret)
	}
	if use := (Use{filepath.ToSlash(place.file), place.at}); !slices.Contains(secret.Uses, use) {
		secret.Uses = append(secret.Uses, use)
	}
	if value = strings.Trim(value, `"`); len(value) >= minMasked && !slices.Contains(v.passwords, value) {
		v.passwords = append(v.passwords, value)
	}
	return secret.Variable
}

// minMasked keeps a password such as "root" from shredding the notes of every job.
const minMasked = 6

func (v *vault) lookup(place secretPlace, value string) string {
	return `System.getenv("` + v.variable(place, value) + `")`
}

// password returns the Java for a setting that is a password. Java that only says where to find one stays.
func (v *vault) password(text string, place secretPlace) string {
	tokens := java.Tokens(text)
	isComputed := slices.ContainsFunc(tokens, func(t java.Token) bool { return t.Text == "(" || t.Text == "." || t.Text == "+" })
	if _, err := java.ParseExpr(text); strings.TrimSpace(text) == "" || text == `""` || text == "null" {
		return text
	} else if err != nil || !isComputed || component.IsEncrypted(text) {
		return v.lookup(place, text)
	}
	return rewrite(text, tokens, func(i int) string {
		isKey := i >= 2 && slices.Contains([]string{"get", "getenv", "getProperty", "getOrDefault"}, tokens[i-2].Text)
		if value, _ := literal(tokens[i].Text); isKey || strings.TrimSpace(value) == "" || value == "Bearer " || value == "Basic " || value == ":" {
			return tokens[i].Text
		}
		return v.lookup(secretPlace{file: place.file, at: place.at, words: place.words}, tokens[i].Text)
	})
}

// holdsSecret reports whether plain text is encrypted by Studio, or has a password inside, as an address may.
func (*vault) holdsSecret(text string) bool {
	return strings.HasPrefix(text, "enc:") || len(passwordsIn(text)) > 0
}

// inDocument replaces the passwords in the JSON that newer components keep their settings in.
func (v *vault) inDocument(text string, place secretPlace) string {
	var document any
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.UseNumber(); decoder.Decode(&document) != nil || !v.inObject(document, "", place) {
		return text
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(document) // it was decoded from JSON
	return strings.TrimSpace(out.String())
}

func (v *vault) inObject(value any, name string, place secretPlace) (changed bool) {
	switch value := value.(type) {
	case []any:
		for _, inner := range value {
			changed = v.inObject(inner, name, place) || changed
		}
	case map[string]any:
		isEncrypted := strings.Contains(fmt.Sprint(value["flags"]), "ENCRYPT")
		for _, key := range slices.Sorted(maps.Keys(value)) {
			text, isText := value[key].(string)
			if !isText {
				changed = v.inObject(value[key], key, place) || changed
				continue
			}
			field := key
			if key == "storedValue" {
				field = name
			}
			at := secretPlace{file: place.file, at: place.at + " " + field, words: append(slices.Clone(place.words[:2]), field)}
			if value[key] = v.inJava(text, at); namesSecret(field) || key == "storedValue" && isEncrypted || strings.HasPrefix(text, "enc:") {
				value[key] = v.password(text, at)
			}
			changed = changed || value[key] != text
		}
	}
	return changed
}

// maskProse hides the passwords in a note.
func (v *vault) maskProse(text string) string {
	if text == "" {
		return ""
	}
	for _, password := range v.passwords {
		text = strings.ReplaceAll(text, password, "****")
	}
	return masked(text, "****")
}
