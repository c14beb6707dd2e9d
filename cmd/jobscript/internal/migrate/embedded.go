package migrate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// form is one way in which a text carries a password, which is the pattern's group 1. The text is plain, or as a Java
// literal spells it.
type form struct {
	pattern *regexp.Regexp
	// sqlQuote is the Java spelling of the quote around a password in SQL, where it must be doubled.
	sqlQuote string
}

var forms = sync.OnceValue(func() []form {
	const (
		password = `(?:password|passwd|pwd)`
		key      = `(?:password|passwd|pwd|secret|secret_?(?:access_?)?key|token|api_?key)`
		// property and word leave out placeholders and regular expressions.
		property  = `((?:%[0-9a-f]{2}|[^&;\s"'\\?[(*%<{])[^&;\s"'\\]*)`
		word      = `(?:\\?["'])?([^\s"'\\$%<-][^\s"'\\]*)`
		sqlString = `[NE]?'((?:[^'\s%,)]|'')(?:[^']|'')*)'`
		login     = `\bidentified\s+(?:with\s+\S+\s+)?(?:by|as)\s+(?:password\s+|values\s+)?`
	)
	in := func(sqlQuote string, patterns ...string) (forms []form) {
		for _, pattern := range patterns {
			forms = append(forms, form{regexp.MustCompile(`(?i)` + pattern), sqlQuote})
		}
		return forms
	}
	return slices.Concat(
		in(`'`, login+sqlString, `(?:`+password+`|secret|secret_(?:access_)?key|sas_token)(?:\s+|\s*=\s*|\s*=\s*password\s*\(\s*)`+sqlString),
		in(`\"`, login+`\\?"([^"\\\s][^"\\]*)\\?"`),
		in("", `\b(?:user|connect\s+to|to)\s+\S+\s+identified\s+by\s+([\w$#]+)(?:\s*(?:;|"?$)|\s+\w+\s+\S)`,
			// Addresses and connection properties
			`://[^/:@\s"\\]+:([^/\s"\\]+)@`,
			`(?:jdbc:oracle:\w+:|\bsqlplus\s+(?:-\w+\s+)*|\b(?:sqlldr|expdp|impdp)\s+(?:userid=)?)[\w$#]+/([^@\s"\\]+)`,
			`;\s*`+password+`\s*=\s*\{((?:[^}]|\}\})+)\}`,
			`jdbc:\S*[,(]`+password+`=([^,)&;\s"'\\]+)`,
			`jdbc:\S*[:/]`+password+`=`+property,
			`(?:^"?|[?&]|; *|--|\bexport +|(?:dbname|host|port|user)=\S+ +)\w*`+key+`=`+property,
			// Commands
			`(?:\s--`+password+`|\bsshpass\s+-p)\s+`+word,
			`\b(?:mysql|mariadb)\w*\s[^|;&]*?\s(?-i:-p)`+word,
			`\b(?:sqlcmd|bcp)\s[^|;&]*?\s(?-i:-P)\s*`+word,
			`\bcurl\s(?:[^|;&]*?\s)?(?-i:-u|--user)\s*[^\s:]+:`+word,
			// Headers and bodies
			`(?:^"?|authorization:\s*)(?:bearer|basic) ([\w.~+/-]{16,}=*|[\w+/]+=+)(?:["'\\]|$)`,
			`"\w*`+key+`\\?"\s*:\s*\\?"([^"\\%$<{][^"\\]*)\\?"`,
			`<(?:\w+:)?`+password+`(?:\s[^<>]*)?>([^<>"%${]+)</`,
		))
})

// passwordAt is where a password stands in a text.
type passwordAt struct {
	start, end int
	sqlQuote   string
}

// passwordsIn returns the passwords in a text, in order and without overlaps.
func passwordsIn(text string) (found []passwordAt) {
	if !strings.ContainsAny(text, " \t\n:=<") { // most values are one word
		return nil
	}
	for _, f := range forms() {
		for _, match := range f.pattern.FindAllStringSubmatchIndex(text, -1) {
			if !slices.ContainsFunc(found, func(p passwordAt) bool { return p.start < match[3] && match[2] < p.end }) {
				found = append(found, passwordAt{match[2], match[3], f.sqlQuote})
			}
		}
	}
	slices.SortFunc(found, func(a, b passwordAt) int { return cmp.Compare(a.start, b.start) })
	return found
}

// spelledOut finds a password that a note or a comment gives away.
var spelledOut = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)((?:password|passwd|pwd|secret|token|api_?key|mot de passe)[ \t]*[:=][ \t]*)\S+`)
})

// masked hides the passwords in a text that nothing runs.
func masked(text, mask string) string {
	for _, p := range slices.Backward(passwordsIn(text)) {
		text = text[:p.start] + mask + text[p.end:]
	}
	return spelledOut().ReplaceAllString(text, "${1}"+mask)
}
