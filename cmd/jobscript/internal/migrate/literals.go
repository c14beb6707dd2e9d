package migrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar/java"
)

// rewrite replaces each String literal.
func rewrite(text string, tokens []java.Token, replace func(token int) string) string {
	var out strings.Builder
	done := 0
	for i, token := range tokens {
		if _, isString := literal(token.Text); isString && token.Kind == java.StringToken {
			out.WriteString(text[done:token.Start] + replace(i))
			done = token.End()
		}
	}
	return out.String() + text[done:]
}

// inJava replaces the literals that the code uses as passwords, and the passwords inside other literals.
func (v *vault) inJava(text string, place secretPlace) string {
	text = v.maskComments(text)
	tokens := java.Tokens(text)
	return rewrite(text, tokens, func(i int) string {
		if name := v.passwordName(tokens, i); name != "" {
			return v.lookup(secretPlace{file: place.file, at: strings.TrimSpace(place.at + " " + name), words: []string{place.words[0], name}}, tokens[i].Text)
		}
		return v.inLiteral(tokens[i].Text, place)
	})
}

func (v *vault) inLiteral(token string, place secretPlace) string {
	var parts []string
	done := 1
	for _, p := range passwordsIn(token) {
		password := token[p.start:p.end]
		lookup := v.lookup(place, password)
		if p.sqlQuote != "" { // the statement may set a password, which must not become "null"
			lookup = fmt.Sprintf(`java.util.Objects.requireNonNull(%s, "%s is not set").replace("%s", "%[3]s%[3]s")`, lookup, v.variable(place, password), p.sqlQuote)
		}
		parts, done = append(parts, `"`+token[done:p.start]+`"`, lookup), p.end
	}
	if parts == nil {
		return token
	} else if rest := token[done:]; rest != `"` {
		parts = append(parts, `"`+rest)
	}
	return "(" + strings.Join(parts, " + ") + ")"
}

// maskComments hides the passwords in code that was commented out.
func (v *vault) maskComments(text string) string {
	const mask = "(removed)"
	for _, token := range slices.Backward(java.Tokens(text)) {
		if token.Kind != java.CommentToken {
			continue
		}
		body := token.Text[len("//"):]
		if strings.HasPrefix(token.Text, "/*") {
			body = strings.TrimSuffix(body, "*/")
		}
		inner := java.Tokens(body)
		hidden := rewrite(body, inner, func(i int) string {
			if v.passwordName(inner, i) != "" {
				return mask
			}
			return inner[i].Text
		})
		start := token.Start + len("//")
		text = text[:start] + masked(hidden, mask) + text[start+len(body):]
	}
	return text
}

// passwordName returns the name under which the code uses a literal as a password, or "".
func (v *vault) passwordName(tokens []java.Token, i int) string {
	at := func(offset int) string {
		if i+offset < 0 || i+offset >= len(tokens) {
			return ""
		}
		return tokens[i+offset].Text
	}
	isWhole := slices.Contains([]string{";", ",", ")"}, at(1)) || at(1) == "." && (at(2) == "toCharArray" || at(2) == "getBytes")
	if len(at(0)) <= len(`"."`) || !isWhole {
		return ""
	}
	name := ""
	switch at(-1) {
	case "=":
		name = at(-2)
	case "return": // String password() { return
		if at(-2) == "{" && at(-3) == ")" && at(-4) == "(" {
			name = at(-5)
		}
	case "(", ",":
		call := callAround(tokens, i)
		switch {
		case slices.Contains(passwordArguments, call) || v.routineArguments[call]:
			return call.method + "_password"
		case call.arguments == 1 && strings.HasPrefix(call.method, "set"):
			name = strings.TrimPrefix(call.method, "set")
		case call.arguments == 1 && call.method == "equals" && at(-3) == ".":
			name = at(-4)
		case call.index == 1 && slices.Contains([]string{"put", "setProperty", "getProperty", "setRequestProperty", "setHeader", "addHeader"}, call.method):
			name, _ = literal(at(-2))
		}
	}
	if !namesPassword(name) {
		return ""
	}
	return name
}

// namesPassword is stricter than namesSecret, since in code a token or a pass is more often something else.
func namesPassword(name string) bool {
	return namesSecret(name) && !slices.Contains([]string{"token", "pass", "bypass"}, strings.ToLower(name))
}

// argument is one place in the calls of a method or constructor.
type argument struct {
	method           string
	index, arguments int
}

// passwordArguments are those of well-known libraries.
var passwordArguments = []argument{
	{"getConnection", 2, 3}, {"getConnection", 1, 2}, {"login", 1, 2}, {"PasswordAuthentication", 1, 2},
	{"UsernamePasswordCredentials", 1, 2}, {"BasicAWSCredentials", 1, 2},
}

// callAround finds which argument of which call, or which parameter of which method, a token is in.
func callAround(tokens []java.Token, i int) argument {
	// commas walks from the token to the bracket that encloses it.
	commas := func(step int) (count, end int) {
		depth := 0
		for end = i + step; end >= 0 && end < len(tokens) && tokens[end].Text != ";"; end += step {
			switch tokens[end].Text {
			case "(", "{", "[":
				depth += step
			case ")", "}", "]":
				depth -= step
			case ",":
				if depth == 0 {
					count++
				}
			}
			if depth < 0 {
				return count, end
			}
		}
		return 0, 0
	}
	before, open := commas(-1)
	if open == 0 || tokens[open].Text != "(" {
		return argument{}
	}
	after, _ := commas(1)
	return argument{tokens[open-1].Text, before, before + 1 + after}
}

// noteParameters finds the parameters of a routine's methods that are named as passwords.
func (v *vault) noteParameters(routine string) {
	tokens := java.Tokens(routine)
	for i := 1; i+1 < len(tokens); i++ {
		if next := tokens[i+1].Text; tokens[i-1].Text == "String" && (next == "," || next == ")") && namesPassword(tokens[i].Text) {
			if parameter := callAround(tokens, i); parameter.method != "" {
				v.routineArguments[parameter] = true
			}
		}
	}
}
